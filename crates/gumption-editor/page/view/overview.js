// The picture from afar. As on a map, names keep their size, and those that matter less give way.

import { ancestry } from "../model/outline.js";
import { boxOf } from "./cards.js";
import { svg } from "./dom.js";

/** @import { Box } from "../types.js" */
/** @import { Card } from "../model/outline.js" */
/** @typedef {{ card: Card, text: string, box: Box }} Name */

/** These are in screen pixels. */
const [FONT_SIZE, LETTER, HEIGHT, PADDING] = [10, 6.1, 11, 3];
/** How far a name may reach beyond the picture's left edge. */
const SPILL = 24;
/** The height of a card with no name, in the picture's own pixels. */
const BAR = 14;
const MOST_LETTERS = 30;
/** Nodes that say little without their children. */
const PLAIN = ["sequence", "choice", "parallel", "decorator", "key"];

/** The word by which a reader knows it. @param {Card} card */
function nameOf(card) {
  if (card.target) return shortened(wordsOf(card), MOST_LETTERS);
  const rows = card.chart?.rows ?? card.text;
  const caption = PLAIN.includes(card.family) ? rows.find(([part]) => part === "caption") : undefined;
  const text = (card.kind === "option" ? card.name : (caption ?? rows[0])?.[1]) ?? "";
  return shortened(text, MOST_LETTERS);
}

/** All that a label says. @param {Card} line */
function wordsOf(line) {
  const [words, pending] = [/** @type {string[]} */ ([]), [line]];
  for (let card; words.length < MOST_LETTERS && (card = pending.pop()); pending.push(...card.children.toReversed()))
    words.push(...(card.chart?.rows ?? []).map(([, text]) => text));
  return words.join(" ");
}

/** @param {string} text @param {number} most */
const shortened = (text, most) => (text.length > most ? `${text.slice(0, most - 1)}…` : text);

/** @param {Card} card */
function weightOf(card) {
  if (!card.parent || card.chart?.form === "state") return 3;
  if (["option", "case"].includes(card.kind) || card.text.some(([part]) => part === "caption")) return 2;
  return PLAIN.includes(card.family) || card.chart ? 0 : 1;
}

/** As many names as fit without touching. @param {Card[]} cards @param {number} zoom @param {(card: Card) => boolean} isStressed */
export function chooseNames(cards, zoom, isStressed) {
  const weight = (/** @type {Card} */ card) => weightOf(card) + (isStressed(card) ? 2.5 : 0);
  const ranked = cards.map((card) => ({ card, weight: weight(card) }));
  ranked.sort((a, b) => b.weight - a.weight || b.card.size - a.card.size);
  const height = HEIGHT / zoom;
  /** The boxes so far, by the band that their tops are in. @type {Map<number, Box[]>} */
  const bands = new Map();
  const isFree = (/** @type {Box} */ [left, top, width]) =>
    [-1, 0, 1].every((near) =>
      (bands.get(Math.floor(top / height) + near) ?? []).every(
        (other) => Math.abs(other[1] - top) >= height || other[0] >= left + width || left >= other[0] + other[2],
      ),
    );
  /** @type {Name[]} */
  const names = [];
  for (const { card } of ranked) {
    const name = placesFor(card, zoom).find(({ text, box }) => text && isFree(box));
    if (!name) continue;
    const band = Math.floor(name.box[1] / height);
    names.push(name);
    bands.set(band, [...(bands.get(band) ?? []), name.box]);
  }
  return names;
}

/** The best first. A parent's name grows to the left, to leave its children room. @param {Card} card @param {number} zoom @returns {Name[]} */
function placesFor(card, zoom) {
  const [[left, top, width, height], name] = [boxOf(card), nameOf(card)];
  const isParent = !card.chart && card.children.some(({ box }) => box);
  const at = (/** @type {string} */ text, /** @type {number} */ down) => {
    const wide = Math.max((text.length * LETTER + 2 * PADDING) / zoom, card.chart ? 0 : width);
    const spill = (wide - width) * (isParent ? 1 : card.target ? 0.5 : 0);
    const [x, y] = [Math.max(left - spill, -SPILL / zoom), top + height / 2 + ((down - 0.5) * HEIGHT) / zoom];
    return { card, text, box: /** @type {Box} */ ([x, y, wide, HEIGHT / zoom]) };
  };
  const letters = Math.floor((width * zoom - 2 * PADDING) / LETTER);
  const places = [
    at(name, 0),
    at(name, -0.3),
    at(name, 0.3),
    ...(letters > 5 ? [at(shortened(name, letters), 0)] : []),
  ];
  // In a chart, the states and the arrows between them must stay clear.
  if (card.target) return places.filter(({ box }) => box[2] <= 1.5 * width);
  const around = card.chart?.form === "state" ? undefined : ancestry(card.parent).find(({ chart }) => chart?.frame);
  const [from, , room] = around?.chart?.frame ?? [];
  return places.filter(({ box }) => from === undefined || (box[0] >= from && box[0] + box[2] <= from + (room ?? 0)));
}

/** @param {Name} name @param {number} zoom @param {string} colour */
export function drawName({ card, text, box }, zoom, colour) {
  return svg(
    "g",
    {
      class: `name ${colour} ${weightOf(card) > 1 ? "major" : ""} ${card.chart?.form === "state" ? "solid" : card.target ? "plain" : ""}`,
      transform: `translate(${box[0]} ${box[1]}) scale(${1 / zoom})`,
    },
    svg("rect", { width: box[2] * zoom, height: HEIGHT, rx: 3 }),
    svg("text", { x: PADDING, y: 8.8, "font-size": FONT_SIZE }, text),
  );
}

/** For cards that have no room for a name. One path for each colour. @param {Card[]} cards @param {(card: Card) => string} colourOf */
export function drawBlocks(cards, colourOf) {
  return [...Map.groupBy(cards, colourOf)].map(([colour, own]) => {
    const outlines = own
      .map(boxOf)
      .map(([left, top, width, height]) => `M${left} ${top + height / 2 - BAR / 2}h${width}v${BAR}h${-width}z`);
    return svg("path", { class: colour, d: outlines.join("") });
  });
}

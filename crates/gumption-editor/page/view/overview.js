// The picture from afar. As on a map, names keep their size, and those that matter less give way.

import { boxOf } from "./cards.js";
import { svg } from "./dom.js";

/** @import { Box } from "../types.js" */
/** @import { Card } from "../model/outline.js" */
/** @typedef {{ card: Card, text: string, box: Box }} Name */

/** These are in screen pixels. */
const [FONT_SIZE, LETTER, HEIGHT, PADDING] = [10, 6.1, 11, 3];
const MOST_LETTERS = 30;
/** Nodes that say little without their children. */
const PLAIN = ["sequence", "choice", "parallel", "decorator", "key"];

/** The word by which a reader knows it. @param {Card} card */
function nameOf(card) {
  const rows = card.chart?.rows ?? card.text;
  const caption = PLAIN.includes(card.family) ? rows.find(([part]) => part === "caption") : undefined;
  const text = (caption ?? rows[0])?.[1] ?? "";
  return text.length > MOST_LETTERS ? `${text.slice(0, MOST_LETTERS - 1)}…` : text;
}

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
  /** @type {Name[]} */
  const names = [];
  for (const { card } of ranked) {
    const [[left, cardTop, , cardHeight], text] = [boxOf(card), nameOf(card)];
    const [top, width] = [cardTop + (cardHeight - height) / 2, (text.length * LETTER + 2 * PADDING) / zoom];
    const band = Math.floor(top / height);
    const touches = (/** @type {Box} */ other) =>
      Math.abs(other[1] - top) < height && other[0] < left + width && left < other[0] + other[2];
    if (!text || [band - 1, band, band + 1].some((near) => bands.get(near)?.some(touches))) continue;
    names.push({ card, text, box: [left, top, width, height] });
    bands.set(band, [...(bands.get(band) ?? []), [left, top, width, height]]);
  }
  return names;
}

/** @param {Name} name @param {number} zoom @param {string} colour */
export function drawName({ card, text, box }, zoom, colour) {
  return svg(
    "g",
    {
      class: `name ${colour} ${weightOf(card) > 1 ? "major" : ""}`,
      transform: `translate(${box[0]} ${box[1]}) scale(${1 / zoom})`,
    },
    svg("rect", { width: box[2] * zoom, height: HEIGHT, rx: 3 }),
    svg("text", { x: PADDING, y: 8.8, "font-size": FONT_SIZE }, text),
  );
}

/** One path for each colour. @param {Card[]} cards @param {(card: Card) => string} colourOf */
export function drawBlocks(cards, colourOf) {
  return [...Map.groupBy(cards, colourOf)].map(([colour, own]) => {
    const outlines = own
      .map(boxOf)
      .map(([left, top, width, height]) => `M${left} ${top}h${width}v${height}h${-width}z`);
    return svg("path", { class: colour, d: outlines.join("") });
  });
}

// Builds elements. Strings only ever become text nodes or attributes, so a file's words are never markup.

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: any) => unknown)>} Attributes */

/** @template {Element} E @param {E} element @param {Attributes} attributes A function listens for an event. */
export function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value === undefined || (value === false && !name.startsWith("aria-"))) element.removeAttribute(name);
    else if (element.getAttribute(name) !== `${value}`) element.setAttribute(name, `${value}`);
  }
  return element;
}

/** @template {Element} E @param {E} element @param {Child[]} children */
export function fill(element, children) {
  element.replaceChildren();
  for (const child of children) if (child) element.append(child);
  return element;
}

/** Leaves text alone that is the same, so that it can be selected while a game runs. @param {Element} element @param {string} text */
export function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @type {WeakMap<Element, string>} */
const keys = new WeakMap();

/**
 * Gives each item a child, and keeps those whose keys stay: a button that is replaced under the pointer loses its click.
 * @template T
 * @param {Element} element @param {T[]} items @param {(item: T) => string} keyOf @param {(item: T) => Element} make
 * @param {(child: Element, item: T) => void} [update]
 */
export function refill(element, items, keyOf, make, update) {
  const spare = Map.groupBy(element.children, (child) => keys.get(child));
  const children = items.map((item) => {
    const key = keyOf(item);
    const child = spare.get(key)?.shift() ?? make(item);
    keys.set(child, key);
    update?.(child, item);
    return child;
  });
  for (const child of [...spare.values()].flat()) child.remove();
  let next = element.firstChild;
  for (const child of children) {
    if (child === next) next = child.nextSibling;
    else element.insertBefore(child, next);
  }
}

/** @template {keyof HTMLElementTagNameMap} T @param {T} tag @param {Attributes} attributes @param {Child[]} children */
export const html = (tag, attributes = {}, ...children) => fill(set(document.createElement(tag), attributes), children);

/** @template {keyof SVGElementTagNameMap} T @param {T} tag @param {Attributes} attributes @param {Child[]} children */
export const svg = (tag, attributes = {}, ...children) =>
  fill(set(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes), children);

/** @param {string} id */
export const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** A message, with what it has in backticks as code. @param {string} text */
export const prose = (text) => text.split("`").map((piece, index) => (index % 2 ? html("code", {}, piece) : piece));

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @param {number} value @param {number} low @param {number} high */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** Follows the pointer until it is let go. `end` gets no event if the drag is called off. @param {(event: PointerEvent) => void} move @param {(event?: PointerEvent) => void} [end] */
export function track(move, end) {
  const listening = new AbortController();
  const options = { signal: listening.signal, capture: true };
  const finish = (/** @type {PointerEvent | undefined} */ event) => {
    listening.abort();
    end?.(event);
  };
  addEventListener("pointermove", move, options);
  addEventListener("pointerup", finish, options);
  addEventListener("pointercancel", () => finish(undefined), options);
  addEventListener("keydown", (event) => event.key === "Escape" && finish(undefined), options);
}

let noticeTimer = 0;

/** Says something in passing. @param {string} text @param {"done" | "refused"} [tone] */
export function notify(text, tone = "refused") {
  clearTimeout(noticeTimer);
  fill(part("notice"), [html("p", { class: tone }, ...prose(text))]);
  noticeTimer = setTimeout(() => fill(part("notice"), []), 3000 + 50 * text.length);
}

/** Names a few, and counts the rest. @param {string[]} names */
export function listed(names) {
  const shown = names.length > 4 ? [...names.slice(0, 3), `${names.length - 3} more`] : names;
  return new Intl.ListFormat("en-GB").format(shown);
}

// Making elements. Strings become text nodes, so users' text stays text; only `picture` and `layer` take markup.

/** @import { Markup, Rect } from "./protocol.js" */
/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined>} Attributes */

const ICONS = {
  back: "M15 5l-7 7 7 7",
  forward: "M9 5l7 7-7 7",
  book: "M12 6c-2-2-6-2-9-1v14c3-1 7-1 9 1 2-2 6-2 9-1V5c-3-1-7-1-9 1v14",
  close: "M6 6l12 12M18 6L6 18",
  draw: "M5 9h14M5 15h14",
  file: "M3 6h6l2 2h10v11H3z",
  flip: "M8 20V4L4 8M16 4v16l4-4",
  games: "M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h6v6h-6z",
  hint: "M9 18h6M10 21h4M9 15c0-2-3-3-3-6a6 6 0 0 1 12 0c0 3-3 4-3 6z",
  link: "M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h2v2M20 14v2M14 20h2M20 20h0",
  more: "M5 12h.5M12 12h.5M19 12h.5",
  pen: "M4 20l1-5L16 4l4 4L9 19zM14 6l4 4",
  play: "M7 4l13 8-13 8z",
  resign: "M6 21V4h12l-3 4 3 4H6",
  save: "M12 4v11M7 11l5 5 5-5M5 20h14",
  theme: "M20 14A8 8 0 1 1 10 4a7 7 0 0 0 10 10z",
  undo: "M8 5L4 9l4 4M4 9h10a5 5 0 0 1 0 10h-4",
};
/** @typedef {keyof typeof ICONS} Icon */

/** @param {Element} element @param {Attributes} attributes False and null take one away. */
export function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value === null || value === undefined) element.removeAttribute(name);
    else element.setAttribute(name, value === true ? "" : String(value));
  }
}

/** @param {Element} element @param {...Child} children */
export function fill(element, ...children) {
  element.replaceChildren(...children.flatMap((child) => (child ? [child] : [])));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Attributes} attributes @param {...Child} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  set(element, attributes);
  fill(element, ...children);
  return element;
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag @param {Attributes} attributes @param {...Child} children
 */
export function svg(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  set(element, attributes);
  fill(element, ...children);
  return element;
}

/** @param {Markup} markup */
export function layer(markup) {
  const group = svg("g");
  group.innerHTML = markup;
  return group;
}

/** A piece or a die, which is drawn round the origin. @param {Markup} markup @param {string} [name] */
export function picture(markup, name) {
  const spoken = name ? { role: "img", "aria-label": name } : { "aria-hidden": "true" };
  return svg("svg", { class: "look", viewBox: "-50 -50 100 100", ...spoken }, layer(markup));
}

/** @param {Rect} frame */
export function viewBox({ x, y, width, height }) {
  return `${x} ${y} ${width} ${height}`;
}

/** @param {Markup} file A whole SVG file. */
export function imageAddress(file) {
  return `data:image/svg+xml,${encodeURIComponent(file)}`;
}

/** @param {Icon} name */
export function icon(name) {
  return svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: ICONS[name] }));
}

/** @param {string} label @param {() => void} press @param {{icon?: Icon, kind?: string}} looks */
export function button(label, press, looks = {}) {
  const element = h("button", { type: "button", class: looks.kind }, looks.icon && icon(looks.icon), h("span", {}, label));
  if (looks.icon) element.title = label;
  element.addEventListener("click", press);
  return element;
}

/** @param {string} label @param {HTMLElement} control */
export function labelled(label, control) {
  return h("label", { class: "field" }, h("span", {}, label), control);
}

/** @param {[string, string][]} options Each is a value and its words. @param {string} value */
export function select(options, value) {
  const element = h("select", {}, ...options.map(([value, words]) => h("option", { value }, words)));
  element.value = value;
  return element;
}

/** Words in which `backquotes` mark what is typed. @param {string} text */
export function prose(text) {
  return text.split(/`([^`\n]*)`/).map((part, index) => (index % 2 ? h("code", {}, part) : part));
}

/** A move such as `b4:d6` stays as it is, since a capital would name a piece. @param {string} text */
export function capitalised(text) {
  return /^\p{L}(\d+[-:x]|\d*$)/u.test(text) ? text : text.charAt(0).toUpperCase() + text.slice(1);
}

/** Refills an element, and keeps the focus on the control that has the same words as before. @param {HTMLElement} element @param {...Child} children */
export function refill(element, ...children) {
  const focused = element.contains(document.activeElement) ? document.activeElement : null;
  fill(element, ...children);
  if (!focused) return;
  const name = (/** @type {Element} */ control) => control.id || control.textContent;
  const controls = [...element.querySelectorAll("button, input, select")];
  const heir = controls.find((control) => name(control) === name(focused)) ?? element;
  if (heir instanceof HTMLElement) heir.focus({ preventScroll: true });
}

export function isStill() {
  return matchMedia("(prefers-reduced-motion: reduce)").matches;
}

/** @param {string} name @param {string} text @param {string} type */
export function download(name, text, type = "text/plain") {
  const address = URL.createObjectURL(new Blob([text], { type }));
  h("a", { href: address, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}

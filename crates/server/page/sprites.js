// The pieces on a board, and their way from one frame to the next. Nothing says which piece went where: those that
// look alike and lie nearest are taken to be the same.

import { isStill, layer } from "./dom.js";

/** @import { Frame, Sprite } from "./protocol.js" */
/** @typedef {Sprite & {markup: string, element: SVGGElement}} Shown */

export const MOVE_MS = 260;

/** @type {((old: Shown, now: Shown) => boolean)[]} From the surest sign that two are one piece to the weakest. */
const LIKENESSES = [
  (old, now) => old.markup === now.markup && old.place === now.place,
  (old, now) => old.owner === null && now.owner === null && old.place === now.place,
  (old, now) => old.markup === now.markup,
  (old, now) => old.owner === now.owner && old.owner !== null,
];

/** @param {{x: number, y: number, scale: number}} sprite @param {number} growth */
export function transform({ x, y, scale }, growth = 1) {
  return `translate(${x}px, ${y}px) scale(${scale * growth})`;
}

/** @param {Shown[]} before @param {Shown[]} after @returns {Map<Shown, Shown>} What each new sprite was. */
function pair(before, after) {
  const key = (/** @type {Shown} */ sprite) => `${sprite.x} ${sprite.y} ${sprite.markup}`;
  const lying = new Map(before.map((sprite) => [key(sprite), sprite]));
  const [free, pairs] = [new Set(before), /** @type {Map<Shown, Shown>} */ (new Map())];
  for (const now of after) {
    const old = lying.get(key(now));
    if (old && free.delete(old)) pairs.set(now, old);
  }
  for (const isLike of LIKENESSES) {
    for (const now of after.filter((sprite) => !pairs.has(sprite))) {
      const away = (/** @type {Shown} */ old) => Math.hypot(old.x - now.x, old.y - now.y);
      const [old] = [...free].filter((old) => isLike(old, now)).sort((one, other) => away(one) - away(other));
      if (old && free.delete(old)) pairs.set(now, old);
    }
  }
  return pairs;
}

export class Sprites {
  element = layer("");
  /** @type {Shown[]} */
  shown = [];
  #drawn = "";

  /** @param {Frame} frame @param {boolean} isAnimated */
  paint(frame, isAnimated) {
    const drawn = JSON.stringify(frame);
    if (drawn === this.#drawn) return;
    this.#drawn = drawn;
    const looks = frame.looks.map(layer);
    const before = this.shown;
    this.shown = frame.sprites.map((sprite) => {
      const element = /** @type {SVGGElement} */ (looks[sprite.look].cloneNode(true));
      element.classList.add("piece");
      element.style.transform = transform(sprite);
      return { ...sprite, markup: frame.looks[sprite.look], element };
    });
    this.element.replaceChildren(...this.shown.map((sprite) => sprite.element));
    if (isAnimated && !isStill()) this.#animate(before);
  }

  /** Makes the next frame count as new, after a sprite has been moved by hand. */
  disturb() {
    this.#drawn = "";
  }

  #restack() {
    this.element.append(...this.shown.map((sprite) => sprite.element));
  }

  /** @param {Shown[]} before */
  #animate(before) {
    const pairs = pair(before, this.shown);
    const timing = { duration: MOVE_MS, easing: "ease-in-out" };
    const [arrivals, shown] = [new Set(), this.shown];
    for (const now of this.shown) {
      const old = pairs.get(now);
      if (!old) {
        now.element.animate({ transform: [transform(now, 1.35), transform(now)], opacity: [0, 1] }, timing);
      } else if (transform(old) !== transform(now)) {
        now.element.animate({ transform: [transform(old), transform(now)] }, timing);
        if (old.place !== now.place) arrivals.add(now.place);
      }
    }
    // A piece on its way passes over the others.
    this.element.append(...this.shown.filter((now) => arrivals.has(now.place)).map((now) => now.element));
    if (arrivals.size > 0) setTimeout(() => this.shown === shown && this.#restack(), MOVE_MS);
    const kept = new Set(pairs.values());
    for (const gone of before.filter((old) => !kept.has(old))) {
      gone.element.classList.replace("piece", "leaving");
      this.element.prepend(gone.element);
      const steps = { transform: [transform(gone), transform(gone), transform(gone, 0.3)], opacity: [1, 1, 0] };
      gone.element.animate(steps, { duration: 1.6 * MOVE_MS }).onfinish = () => gone.element.remove();
    }
  }
}

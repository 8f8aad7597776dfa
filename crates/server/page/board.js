// The board on the page: the layers of an artwork, and over them its spots, which can be focused and are read aloud.

import { fill, layer, set, svg, viewBox } from "./dom.js";
import { Sprites } from "./sprites.js";

/** @import { Artwork, Hotspot, Prompt, Spot } from "./protocol.js" */
/** @typedef {Hotspot & {spot: Spot, element: SVGRectElement, isLive: boolean, isChosen: boolean}} Target */

/** @param {?Spot | undefined} one @param {?Spot | undefined} other */
export function isSame(one, other) {
  return JSON.stringify(one) === JSON.stringify(other);
}

/** @param {Hotspot} hotspot */
export function middleOf({ area }) {
  return { x: area.x + area.width / 2, y: area.y + area.height / 2 };
}

/** @param {Hotspot} hotspot @returns {Spot} */
function spotOf({ place, kind, pile }) {
  return typeof pile === "number" ? { Pile: pile } : kind !== null ? { Held: [place, kind] } : { Place: place };
}

export class Board {
  sprites = new Sprites();
  /** @type {Target[]} */
  targets = [];
  /** @type {?Artwork} */
  artwork = null;
  /** @type {?Prompt} */
  prompt = null;
  #layers = { ground: layer(""), under: layer(""), over: layer("") };
  #spots = svg("g");
  /** The spot that Tab leads to. @type {?Spot} */
  #cursor = null;
  element = svg(
    "svg",
    { class: "board", role: "group", "aria-label": "The board. Arrows move, N goes to the next choice, Enter picks." },
    svg("g", { "aria-hidden": "true" }, this.#layers.ground, this.#layers.under, this.sprites.element, this.#layers.over),
    this.#spots,
  );

  /** @param {Artwork} artwork @param {?Prompt} prompt @param {boolean} isAnimated */
  paint(artwork, prompt, isAnimated) {
    for (const name of /** @type {const} */ (["ground", "under", "over"])) {
      if (artwork[name] !== this.artwork?.[name]) this.#layers[name].innerHTML = artwork[name];
    }
    this.artwork = artwork;
    this.prompt = prompt;
    set(this.element, { viewBox: viewBox(artwork.frame) });
    this.element.style.setProperty("--shape", String(artwork.frame.width / (artwork.frame.height || 1)));
    this.sprites.paint(artwork.pieces, isAnimated);
    this.#paintSpots(artwork.hotspots, prompt);
  }

  /** Leaves nothing but the ground and the pieces, while these slide. */
  clearMarks() {
    if (this.artwork) this.paint({ ...this.artwork, under: "", over: "" }, null, false);
  }

  /** The elements stay, so that a screen reader keeps its place. @param {Hotspot[]} hotspots @param {?Prompt} prompt */
  #paintSpots(hotspots, prompt) {
    const hadFocus = this.element.contains(document.activeElement);
    const live = new Set(prompt?.live.map((spot) => JSON.stringify(spot)));
    this.targets.slice(hotspots.length).forEach((target) => target.element.remove());
    this.targets = hotspots.map((hotspot, index) => {
      const spot = spotOf(hotspot);
      const element = this.targets[index]?.element ?? this.#spots.appendChild(svg("rect", { role: "button" }));
      const isLive = hotspot.is_open && live.has(JSON.stringify(spot));
      const isChosen = hotspot.is_open && isSame(spot, prompt?.chosen);
      const state = isChosen ? ", picked up" : isLive ? ", can be played" : "";
      const classes = `spot${isLive ? " live" : ""}${isChosen ? " chosen" : ""}${hotspot.pile === null ? "" : " pile"}`;
      set(element, { ...hotspot.area, rx: hotspot.radius, class: classes, "aria-label": hotspot.name + state, tabindex: -1 });
      return { ...hotspot, spot, element, isLive, isChosen };
    });
    // A card that has been played takes the cursor no further than the hand.
    const mayStay = (/** @type {Target} */ target) => target.is_open && (target.isLive || !target.is_card || live.size === 0);
    const stays = hadFocus && this.targets.find((target) => mayStay(target) && isSame(target.spot, this.#cursor));
    const cursor = stays || (this.targets.find((target) => target.isLive) ?? this.targets.at(0));
    if (cursor) this.moveCursor(cursor, hadFocus);
  }

  /** @param {Target} target @param {boolean} takesFocus */
  moveCursor(target, takesFocus) {
    this.#spots.querySelector("[tabindex='0']")?.setAttribute("tabindex", "-1");
    target.element.setAttribute("tabindex", "0");
    this.#cursor = target.spot;
    if (takesFocus) target.element.focus({ preventScroll: true });
  }

  takeFocus() {
    const cursor = this.targets.find((target) => target.element.tabIndex === 0);
    if (cursor) this.moveCursor(cursor, true);
  }

  /** In the artwork's units. @param {PointerEvent} event */
  pointOf(event) {
    return new DOMPoint(event.clientX, event.clientY).matrixTransform(this.element.getScreenCTM()?.inverse());
  }

  /** Where spots overlap, the later is meant, unless they are round: then it is the nearer. @param {DOMPoint} point */
  targetAt({ x, y }) {
    const holds = (/** @type {Target} */ { area }) =>
      x >= area.x && x <= area.x + area.width && y >= area.y && y <= area.y + area.height;
    const away = (/** @type {Target} */ target) =>
      2 * target.radius < Math.max(target.area.width, target.area.height) ? 0 : Math.hypot(middleOf(target).x - x, middleOf(target).y - y);
    return this.targets.filter(holds).reverse().sort((one, other) => away(one) - away(other)).at(0);
  }
}

/** A board that is only looked at. @param {Artwork} artwork @param {string} caption */
export function diagram(artwork, caption) {
  const sprites = new Sprites();
  sprites.paint(artwork.pieces, false);
  const element = svg("svg", { class: "diagram", role: "img", "aria-label": caption, viewBox: viewBox(artwork.frame) });
  fill(element, layer(artwork.ground), layer(artwork.under), sprites.element, layer(artwork.over));
  return element;
}

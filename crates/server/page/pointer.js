// Tapping and dragging on the board. A drag is the same two requests as two taps.

import { isSame, middleOf } from "./board.js";
import { request } from "./host.js";
import { transform } from "./sprites.js";

/** @import { Board, Target } from "./board.js" */
/** @import { Shown } from "./sprites.js" */

/** A finger that has gone no further, in pixels, has tapped. */
const TREMOR = 8;
const STEERING_MS = 60;

export class Pointer {
  #board;
  /** @type {?{id: number, x: number, y: number, from?: Target, isDrag: boolean, sprite?: Shown}} */
  #grip = null;
  /** A piece that was let go before the table had said that it is picked up. @type {?{from: Target, to: Target}} */
  #drop = null;
  #steeredAt = 0;

  /** @param {Board} board */
  constructor(board) {
    this.#board = board;
    const { element } = board;
    element.addEventListener("pointerdown", (event) => this.#press(event));
    element.addEventListener("pointermove", (event) => this.#move(event));
    element.addEventListener("pointerup", (event) => this.#release(event));
    element.addEventListener("pointercancel", () => this.#letGo());
    element.addEventListener("contextmenu", (event) => {
      event.preventDefault();
      if (!this.#grip) request("Cancel");
    });
    // A screen reader clicks without pressing, and the spot that it means has no pointer over it.
    element.addEventListener("click", (event) => {
      const target = board.targets.find((target) => target.element === event.target);
      if (event.detail === 0 && target?.is_open) request({ Point: target.spot });
    });
  }

  /** To be called when the board has been painted anew. */
  follow() {
    const drop = this.#drop;
    this.#drop = null;
    if (drop && isSame(this.#board.prompt?.chosen, drop.from.spot)) request({ Point: drop.to.spot });
    else if (drop) this.#letGo();
  }

  /** @param {PointerEvent} event */
  #press(event) {
    if (!event.isPrimary) return this.#letGo();
    if (event.button !== 0) return;
    const from = this.#board.targetAt(this.#board.pointOf(event));
    this.#grip = { id: event.pointerId, x: event.clientX, y: event.clientY, from, isDrag: false };
    this.#board.element.setPointerCapture(event.pointerId);
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const grip = this.#grip;
    if (grip?.id !== event.pointerId) return;
    const point = this.#board.pointOf(event);
    if (!grip.isDrag && Math.hypot(event.clientX - grip.x, event.clientY - grip.y) > TREMOR) {
      grip.isDrag = true;
      grip.sprite = grip.from && this.#pickUp(grip.from);
    }
    if (!grip.isDrag) return;
    if (this.#board.prompt?.aimed) {
      if (grip.sprite) this.#putBack();
      grip.sprite = undefined;
      if (event.timeStamp - this.#steeredAt < STEERING_MS) return;
      this.#steeredAt = event.timeStamp;
      this.#steer(point);
    } else if (grip.sprite) {
      Object.assign(grip.sprite, { x: point.x, y: point.y });
      grip.sprite.element.style.transform = transform(grip.sprite, 1.2);
    }
  }

  /** @param {Target} from */
  #pickUp(from) {
    const { prompt, sprites } = this.#board;
    // While a piece is chosen, the live spots are where it may go.
    if (!prompt || prompt.aimed || !from.is_open || (prompt.chosen && from.isLive && !from.isChosen)) return undefined;
    const { x, y, width, height } = from.area;
    const liesThere = (/** @type {Shown} */ it) =>
      it.place === from.place && (it.owner !== null || from.is_card) && it.x >= x && it.x <= x + width && it.y >= y && it.y <= y + height;
    const sprite = sprites.shown.filter(liesThere).at(-1);
    if (!sprite) return undefined;
    // To point at a card may be to play it, so that waits until it is let go.
    if (!from.isChosen && !from.is_card) request({ Point: from.spot });
    sprites.element.append(sprite.element);
    return sprite;
  }

  /** @param {PointerEvent} event */
  #release(event) {
    const grip = this.#grip;
    if (grip?.id !== event.pointerId) return;
    this.#grip = null;
    const point = this.#board.pointOf(event);
    const to = this.#board.targetAt(point);
    if (this.#board.prompt?.aimed) {
      if (grip.sprite) this.#putBack();
      if (to?.place === this.#board.prompt.aimed.disc) return request("Cancel");
      this.#steer(point);
      if (grip.isDrag) request({ Press: "flick" });
    } else if (!grip.sprite || !grip.from) {
      if (to?.is_open && isSame(to.spot, grip.from?.spot)) request({ Point: to.spot });
    } else if (grip.from.is_card) {
      this.#playCard(grip.from, to, point);
    } else if (!to?.is_open || isSame(to.spot, grip.from.spot)) {
      this.#putBack();
    } else {
      this.#board.sprites.disturb();
      const landing = { ...to, spot: { Place: to.place } };
      if (isSame(this.#board.prompt?.chosen, grip.from.spot)) request({ Point: landing.spot });
      else if (grip.from.isLive || this.#board.prompt?.chosen) this.#drop = { from: grip.from, to: landing };
      else this.#putBack();
    }
  }

  /** A card is played by pushing it out of its row. @param {Target} from @param {Target | undefined} to @param {DOMPoint} point */
  #playCard(from, to, point) {
    if (Math.abs(point.y - middleOf(from).y) < from.area.height / 2) return this.#putBack();
    this.#board.sprites.disturb();
    if (!from.isChosen) request({ Point: from.spot });
    if (!to?.is_open || to.is_card || to.pile !== null) return from.isChosen ? this.#putBack() : undefined;
    if (from.isChosen) request({ Point: to.spot });
    else this.#drop = { from, to };
  }

  #letGo() {
    this.#grip = null;
    this.#putBack();
  }

  #putBack() {
    const { sprites, artwork } = this.#board;
    sprites.disturb();
    if (artwork) sprites.paint(artwork.pieces, true);
  }

  /** A square is a hundred units, as a flick measures it. @param {DOMPoint} point */
  #steer(point) {
    const { targets, prompt, artwork } = this.#board;
    const disc = targets.find((target) => target.place === prompt?.aimed?.disc);
    if (!disc) return;
    const [right, up] = [point.x - middleOf(disc).x, middleOf(disc).y - point.y];
    const degrees = Math.round((Math.atan2(up, right) * 180) / Math.PI) + (artwork?.is_turned ? 540 : 360);
    request({ Steer: { Toward: [degrees % 360, Math.round(Math.hypot(right, up))] } });
  }
}

// The players, with their clocks, counters and captures.

import { fill, h, picture } from "./dom.js";

/** @import { Duration, Fact, Seat, TableNews } from "./protocol.js" */

const SHORT_MS = 20_000;

/** @param {Duration} duration */
function milliseconds({ secs, nanos }) {
  return 1000 * secs + nanos / 1e6;
}

/** Like 4:07, and in tenths for the last ten seconds. @param {number} left */
function clockFace(left) {
  const seconds = Math.floor(left / 1000);
  const two = (/** @type {number} */ count) => String(count % 60).padStart(2, "0");
  if (seconds < 10) return `0:0${seconds}.${Math.floor(left / 100) % 10}`;
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes}:${two(seconds)}` : `${Math.floor(minutes / 60)}:${two(minutes)}:${two(seconds)}`;
}

/** @param {Seat} seat */
function who(seat) {
  return typeof seat === "object" ? `bot ${seat.Bot}` : seat === "Random" ? "random" : "";
}

/** @param {Fact} fact */
export function factElement({ label, value }) {
  return h("span", { class: "fact" }, label, value && " ", value && h("b", {}, value));
}

export class Sitters {
  element = h("ul", { class: "sitters", "aria-label": "Players" });
  #ticking = 0;

  /** @param {TableNews} news @param {number} heardAt When it came, since the running clock has gone on from then. */
  paint({ view, artwork, running_clock, absent }, heardAt) {
    clearInterval(this.#ticking);
    const { wait } = view;
    const awaited = typeof wait === "string" || view.browsing ? -1 : "Person" in wait ? wait.Person : wait.Computer;
    const items = view.sitters.map((sitter, index) => {
      const { emblem, facts, captured } = artwork.players[index];
      const note = sitter.is_you ? "you" : absent.includes(sitter.name) ? "not here" : who(sitter.seat);
      const taken = captured.map(({ look, name, count }) =>
        h("span", { class: "taken" }, picture(look, `took ${name}`), count > 1 && h("small", { "aria-hidden": "true" }, `${count}`)),
      );
      return h(
        "li",
        { "aria-current": index === awaited && "true", class: view.ending?.winners.includes(sitter.name) && "winner" },
        h("span", { class: "emblem" }, picture(emblem)),
        h("span", { class: "name" }, h("strong", {}, sitter.name), " ", h("small", {}, note)),
        sitter.time_left && this.#clock(milliseconds(sitter.time_left), index === running_clock ? heardAt : null),
        h("span", { class: "facts" }, ...facts.map(factElement), ...taken),
      );
    });
    fill(this.element, ...items);
  }

  /** @param {number} left @param {?number} runsSince */
  #clock(left, runsSince) {
    const face = h("span", { class: "clock", role: "timer" });
    const tick = () => {
      const now = Math.max(0, runsSince === null ? left : left - (performance.now() - runsSince));
      if (face.textContent !== clockFace(now)) face.textContent = clockFace(now);
      face.classList.toggle("short", now < SHORT_MS);
    };
    tick();
    if (runsSince !== null) this.#ticking = setInterval(tick, 100);
    return face;
  }
}

/** @param {?Duration} elapsed */
export function elapsedFact(elapsed) {
  return elapsed && factElement({ label: "minutes played", value: String(Math.floor(elapsed.secs / 60)) });
}

// What has been played: the list of moves, and the score sheet.

import { button, fill, h, refill } from "./dom.js";
import { request } from "./host.js";

/** @import { Sheet, View } from "./protocol.js" */

export class MoveList {
  element = h("ol", { class: "moves", "aria-label": "Moves", tabindex: -1 });
  #drawn = "";

  /** @param {View} view */
  paint({ turns, browsing, controls }) {
    const drawn = JSON.stringify([turns, browsing?.at, controls]);
    if (drawn === this.#drawn) return;
    this.#drawn = drawn;
    const current = (browsing?.at ?? turns.length) - 1;
    /** @type {HTMLLIElement[]} */
    const rows = [];
    /** @type {HTMLElement | undefined} */
    let shown;
    let rounds = 0;
    const round = new Set();
    turns.forEach((turn, index) => {
      // A row ends when play comes round. What is done before the game has rows of its own, with no number.
      if (turn.number === null || !turns[index - 1]?.number || round.has(turn.player)) {
        rounds += turn.number === null ? 0 : 1;
        rows.push(h("li", {}, h("span", {}, turn.number !== null && `${rounds}.`)));
        round.clear();
      }
      round.add(turn.player);
      const move = button(turn.short, () => request({ Browse: { To: index + 1 } }));
      move.title = turn.player;
      move.disabled = !controls.includes("<");
      move.tabIndex = index === current ? 0 : -1;
      if (index === current) (shown = move).setAttribute("aria-current", "true");
      rows.at(-1)?.append(move);
    });
    refill(this.element, ...rows);
    if (shown) this.element.scrollTop = shown.offsetTop - this.element.clientHeight / 2;
  }
}

/** @param {HTMLElement} element @param {?Sheet} sheet */
export function paintSheet(element, sheet) {
  element.hidden = !sheet;
  if (!sheet) return;
  const row = (/** @type {string} */ heading, /** @type {HTMLElement[]} */ cells) =>
    h("tr", {}, h("th", { scope: "row" }, heading), ...cells);
  const rounds = sheet.rounds.map((round, index) => {
    const cells = round.map((scored) =>
      h("td", {}, scored && (scored.points || scored.reason ? `${scored.points}` : "–"), scored && h("small", {}, scored.reason)),
    );
    return row(`${index + 1}`, cells);
  });
  const head = h("thead", {}, row("Round", sheet.names.map((name) => h("th", { scope: "col" }, name))));
  const foot = h("tfoot", {}, row("Total", sheet.totals.map((total) => h("td", {}, `${total}`))));
  fill(element, h("table", {}, h("caption", { class: "unseen" }, "The score sheet"), head, h("tbody", {}, ...rounds), foot));
  element.scrollTop = element.scrollHeight;
}

// Having bots play a game many times, alone or beside another.

import { chartElement, chartKey } from "./charts.js";
import { button, fill, h, labelled, prose, select } from "./dom.js";
import { ask, on } from "./host.js";
import { boards, changeReport } from "./reports.js";
import { seatInWords } from "./setup.js";
import { shelf } from "./shelf.js";

/** @import { Child } from "./dom.js" */
/** @import { Statistics } from "./protocol.js" */

export class Trials {
  #games = select([100, 1000, 10_000, 100_000].map((count) => [`${count}`, count.toLocaleString("en")]), "1000");
  #players = select(["random", "bot:1", "bot:2"].map((seat) => [seat, seatInWords(seat)]), "random");
  #against = select([], "");
  #progress = h("p", { class: "aside", role: "status" });
  #stop = button("Stop", () => ask({ type: "stop" }));
  #results = h("div");

  /** @param {"simulate" | "compare"} type @param {() => void} before Brings the host up to date. */
  constructor(type, before) {
    const run = () => {
      before();
      this.clear();
      this.#progress.textContent = "Playing…";
      this.#stop.hidden = false;
      const against = type === "compare" ? { against: this.#against.value || null } : {};
      ask({ type, games: Number(this.#games.value), players: this.#players.value, ...against });
    };
    const fields = [type === "compare" && labelled("Beside", this.#against), labelled("Games", this.#games), labelled("Played by", this.#players)];
    const form = h("div", { class: "trial" }, ...fields, button(type === "compare" ? "Compare" : "Simulate", run, { kind: "primary" }), this.#stop);
    this.element = h("div", {}, form, this.#progress, this.#results);
    this.#stop.addEventListener("click", () => (this.#stop.hidden = true));
    on("refused", ({ to }) => to === type && this.clear());
    if (type === "simulate") on("statistics", (found) => this.#paint(found, []));
    else {
      on("comparison", (found) => {
        const parting = found.parting.map((text) => h("p", {}, ...prose(text)));
        this.#paint(found, found.titles, ...found.changes.map(changeReport), ...parting, boards(found.boards));
      });
    }
    this.clear();
  }

  clear() {
    const others = shelf.offers.filter((offer) => offer.kind === "built_in" || offer.kind === "file");
    const chosen = this.#against.value;
    const options = others.map(({ id, title }) => h("option", { value: id, selected: id === chosen }, title));
    fill(this.#against, h("option", { value: "" }, "Its parent game"), ...options);
    fill(this.#results);
    fill(this.#progress);
    this.#stop.hidden = true;
  }

  /** @param {Statistics} found @param {string[]} titles @param {...Child} more */
  #paint({ games, is_done, charts }, titles, ...more) {
    this.#stop.hidden = is_done;
    const count = `${games.toLocaleString("en")} games${titles.length > 0 ? " of each" : ""}`;
    this.#progress.textContent = is_done ? `${count}. A thin line shows how far chance may have moved a figure.` : `${count} so far…`;
    fill(this.#results, titles.length > 0 && chartKey(titles), ...charts.map((chart) => chartElement(chart, titles)), ...more);
  }
}

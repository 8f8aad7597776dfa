// A text area with line numbers, in which mistakes are marked.

import { fill, h } from "./dom.js";

/** @import { Excerpt, Mistake } from "./protocol.js" */

export class Editor {
  area = h("textarea", { "aria-label": "The rule file", spellcheck: "false", autocapitalize: "off", autocomplete: "off" });
  /** The same text, unseen, under the area. It wraps alike, and so gives the area its height and each line its number. */
  #lines = h("div", { class: "lines", "aria-hidden": "true" });
  element = h("div", { class: "editor" }, h("div", {}, this.#lines, this.area));

  constructor() {
    this.area.addEventListener("input", () => this.mark([]));
  }

  /** @param {string} text */
  show(text) {
    this.area.value = text;
    this.mark([]);
  }

  /** @param {Mistake[]} mistakes */
  mark(mistakes) {
    const own = mistakes.filter(({ places }) => places[0]?.is_own).reverse();
    const severities = new Map(own.map(({ places, severity }) => [places[0].line, severity]));
    const lines = this.area.value.split("\n").map((text, index) => h("div", { class: severities.get(index + 1) }, text || " "));
    const all = document.createDocumentFragment();
    lines.forEach((line) => all.append(line));
    fill(this.#lines, all);
  }

  /** @param {Excerpt} place */
  goTo({ line, column, marked }) {
    const lines = this.area.value.split("\n");
    const before = [...lines.slice(0, line - 1), [...(lines[line - 1] ?? "")].slice(0, column - 1).join("")].join("\n");
    this.area.focus({ preventScroll: true });
    this.area.setSelectionRange(before.length, before.length + marked.length);
    this.#lines.children[line - 1]?.scrollIntoView({ block: "center" });
  }
}

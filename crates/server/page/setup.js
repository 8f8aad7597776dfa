// Choosing the seats, the clock and the options before a game.

import { button, capitalised, fill, h, refill, select } from "./dom.js";
import { pictureOf } from "./gallery.js";
import { ask, on } from "./host.js";
import { shareButtons } from "./share.js";
import { shelf } from "./shelf.js";
import { rulesButton, show } from "./shell.js";
import { draftFrom } from "./workshop.js";

/** @import { Row, Setup } from "./protocol.js" */

const intro = h("div", { class: "intro" });
const rows = h("div", { class: "rows" });
const start = h("button", { type: "submit", class: "primary large" }, "Start the game");
const form = h("form", { class: "panel" }, rows, start);
const screen = h("section", { class: "setup" }, intro, form);

/** @type {?Setup} */
let latest = null;

/** @param {string} value */
export function seatInWords(value) {
  const level = value.match(/^bot:(\d)$/)?.[1];
  return level ? `Bot, level ${level}` : ({ human: "A person", random: "Random moves" }[value] ?? value);
}

/** @param {Row} row @param {number} index */
function field(row, index) {
  const id = `row-${index}`;
  const isSeat = row.values.includes("human");
  const words = (/** @type {string} */ value) => (isSeat ? seatInWords(value) : value.replaceAll("_", " "));
  const isSwitch = !row.is_free && [...row.values].sort().join() === "no,yes";
  const choose = (/** @type {string} */ value) => ask({ type: "choose", row: index, value });
  let control;
  if (isSwitch) {
    const box = h("input", { type: "checkbox", role: "switch", checked: row.value === "yes" });
    box.addEventListener("change", () => choose(box.checked ? "yes" : "no"));
    control = box;
  } else {
    const box = row.is_free
      ? h("input", { value: row.value, list: `${id}-values`, autocomplete: "off", autocapitalize: "off" })
      : select(row.values.map((value) => [value, words(value)]), row.value);
    box.addEventListener("change", () => choose(box.value));
    control = box;
  }
  control.id = id;
  control.setAttribute("aria-describedby", `${id}-about`);
  return h(
    "div",
    { class: "row" },
    h("label", { for: id }, capitalised(row.label)),
    control,
    row.is_free && h("datalist", { id: `${id}-values` }, ...row.values.map((value) => h("option", { value }))),
    h("small", { id: `${id}-about`, class: isSeat && "unseen" }, row.about),
  );
}

/** @param {Setup} setup */
function paint(setup) {
  latest = setup;
  const picture = pictureOf(setup.title);
  const parent = shelf.opened?.kind === "built_in" && shelf.opened.title === setup.title ? shelf.opened : null;
  fill(
    intro,
    picture && h("img", { src: picture, alt: "" }),
    h("p", {}, setup.about),
    h(
      "div",
      { class: "buttons" },
      parent && button("Add a house rule", () => draftFrom(parent), { icon: "pen" }),
      button("The rule file", () => ask({ type: "source" }), { icon: "file" }),
      ...shareButtons(),
    ),
  );
  refill(rows, ...setup.rows.map(field));
  show(screen, setup.title, rulesButton());
}

export function openSetup() {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    ask({ type: "start" });
  });
  on("setup", paint);
  on("refused", ({ to }) => to === "choose" && latest && paint(latest));
}

// What a player does beside the board: the dice, the buttons, and typing.

import { button, capitalised, fill, h, isStill, picture, refill } from "./dom.js";
import { request } from "./host.js";
import { closeDialog, openDialog, visitor } from "./shell.js";

/** @import { Prompt, TableNews, View } from "./protocol.js" */

/** A list of more moves than this has to be narrowed by typing. */
const MOST_OFFERED = 400;

/** @param {string} label */
export function typingForm(label) {
  const input = h("input", { "aria-label": label, placeholder: label, autocomplete: "off", autocapitalize: "off", spellcheck: "false", maxlength: 500 });
  const form = h("form", { class: "typing" }, input, h("button", { type: "submit" }, "Enter"));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    request({ Typed: input.value });
    input.value = "";
  });
  return form;
}

/** @param {string[]} moves */
export function offerMoves(moves) {
  const list = h("div", { class: "buttons" });
  const filter = h("input", { type: "search", "aria-label": "Narrow the list", placeholder: "Narrow the list" });
  const play = (/** @type {string} */ move) => () => {
    closeDialog();
    request({ Typed: move });
  };
  const paint = () => {
    const fitting = moves.filter((move) => move.toLowerCase().includes(filter.value.toLowerCase()));
    const rest = fitting.length > MOST_OFFERED && h("p", {}, `and ${fitting.length - MOST_OFFERED} more`);
    fill(list, ...fitting.slice(0, MOST_OFFERED).map((move) => button(move, play(move))), rest);
  };
  filter.addEventListener("input", paint);
  paint();
  openDialog("Choose a move", "chooser", filter, list);
}

/** @param {Prompt} prompt @param {number} offered How many buttons the table has. */
function aids(prompt, offered) {
  if (prompt.aimed) {
    return [
      button("Left", () => request({ Steer: { By: 1 } })),
      button("Right", () => request({ Steer: { By: -1 } })),
      button("Softer", () => request({ Steer: "Weaker" })),
      button("Harder", () => request({ Steer: "Stronger" })),
    ];
  }
  const isTyped = prompt.has_moves && prompt.choices.length > 0 && !prompt.points_at_board && offered < 3;
  return [isTyped && button("Choose a move…", () => request({ Typed: "/moves" }), { kind: "primary" })];
}

/** A page is left by closing it, and a guest has no list of games. @param {View["buttons"][number]} offered */
function suitsPage({ label }) {
  return label !== "quit" && !(label === "games" && visitor.isGuest);
}

export class Actions {
  #dice = h("div", { class: "dice", tabindex: -1 });
  #buttons = h("div", { class: "buttons", tabindex: -1 });
  #realDice = typingForm("Type what came up");
  element = h("div", { class: "actions" }, this.#dice, this.#buttons, this.#realDice);

  /** @param {TableNews} news */
  paint(news) {
    const { buttons, prompt, ending, cover } = news.view;
    // A cover has the buttons on it.
    const offered = (cover ? [] : ending ? buttons.filter(suitsPage) : buttons).map(({ label, is_default }) =>
      button(capitalised(label), () => request({ Press: label }), { kind: is_default ? "primary" : "" }),
    );
    refill(this.#buttons, ...offered, ...(prompt ? aids(prompt, offered.length) : []));
    this.#buttons.classList.toggle("many", offered.length > 5);
    this.#realDice.hidden = !prompt?.wants_dice && !prompt?.wants_cards;
    this.#paintDice(news);
  }

  /** @param {TableNews} news */
  #paintDice({ view: { dice, prompt }, artwork, notices }) {
    const kept = prompt?.kept;
    const faces = artwork.dice.map((look, index) => {
      const face = picture(look, `die ${dice?.faces[index] ?? "hidden"}`);
      if (!kept) return h("span", { class: "die" }, face);
      const die = h("button", { type: "button", class: "die", id: `die-${index}`, "aria-pressed": String(kept.includes(index)) }, face);
      die.addEventListener("click", () => request({ Point: { Die: index } }));
      return die;
    });
    const caption = kept ? "Pick the dice to keep" : dice?.thrown_by && `${dice.thrown_by} threw`;
    refill(this.#dice, caption && h("small", {}, caption), ...faces);
    const isThrown = notices.some(({ event }) => typeof event.Played?.deed === "object" && event.Played.deed.Throws);
    if (!isThrown || isStill()) return;
    faces.forEach((face, index) => {
      const tumble = { transform: [`translateY(-40%) rotate(${index % 2 ? 200 : -160}deg) scale(.5)`, "none"] };
      face.animate(tumble, { duration: 320 + 40 * (index % 4), easing: "ease-out" });
    });
  }
}

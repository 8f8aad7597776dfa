// What an author is told of a rule file: its mistakes, what its house rules do, and how it differs from another game.

import { diagram } from "./board.js";
import { button, capitalised, h, picture, prose } from "./dom.js";
import { factElement } from "./sitters.js";

/** @import { Change, Diagram, Excerpt, Explanation, HouseRule, Mistakes } from "./protocol.js" */

/** @param {Excerpt} place @param {?(place: Excerpt) => void} goTo */
function excerpt(place, goTo) {
  const where = place.is_own ? `line ${place.line}` : `${place.file}, line ${place.line}`;
  return h(
    "div",
    { class: "excerpt" },
    goTo && place.is_own ? button(where, () => goTo(place), { kind: "chip" }) : h("small", {}, where),
    h("pre", {}, place.before, h("mark", {}, place.marked || " "), place.after),
    place.label && h("small", {}, ...prose(place.label)),
  );
}

/** @param {Mistakes} found @param {?(place: Excerpt) => void} goTo */
export function mistakeReport({ mistakes }, goTo) {
  if (mistakes.length === 0) return [h("p", { class: "finding fine" }, "No mistakes.")];
  return mistakes.map(({ severity, code, message, help, places }) =>
    h(
      "div",
      { class: `finding ${severity}` },
      h("h3", {}, ...prose(capitalised(message)), " ", h("small", {}, `${severity} ${code}`)),
      ...places.map((place) => excerpt(place, goTo)),
      help && h("p", {}, ...prose(capitalised(help))),
    ),
  );
}

/** @param {Diagram[]} diagrams */
export function boards(diagrams) {
  const figure = (/** @type {Diagram} */ { caption, artwork }) => {
    const facts = [...artwork.facts, ...artwork.players.flatMap((player) => player.facts)];
    return h(
      "figure",
      {},
      artwork.frame.width > 0 && diagram(artwork, caption),
      h("div", { class: "legend" }, ...artwork.dice.map((look) => picture(look)), ...facts.map(factElement)),
      h("figcaption", {}, ...prose(caption)),
    );
  };
  return diagrams.length > 0 && h("div", { class: "figures" }, ...diagrams.map(figure));
}

/** @param {HouseRule} rule */
function houseRule({ name, line, change, sentence, reading, effect, is_in_vain, after, boards: diagrams }) {
  return h(
    "div",
    { class: `finding ${is_in_vain ? "warning" : ""}` },
    h("h3", {}, h("code", {}, name), " ", h("small", {}, `${change}, line ${line}`)),
    sentence && h("q", {}, sentence),
    h("p", {}, h("b", {}, "It reads: "), ...prose(reading)),
    effect && h("p", {}, h("b", {}, is_in_vain ? "In vain: " : "In play: "), ...prose(effect)),
    after && h("details", {}, h("summary", {}, "The moves that lead there"), h("code", {}, after)),
    boards(diagrams),
  );
}

/** @param {Explanation} explanation */
export function explanationReport({ rules, lapsed }) {
  const none = rules.length === 0 && h("p", { class: "aside" }, "This file has no house rules yet.");
  return [none, ...rules.map(houseRule), ...lapsed.map((text) => h("p", { class: "finding warning" }, ...prose(text)))];
}

/** @param {Change} change */
export function changeReport({ change, name, before, after }) {
  const heading = h("h3", {}, h("code", {}, name), " ", h("small", {}, change));
  return h("div", { class: "finding" }, heading, before && h("p", {}, h("del", {}, before)), after && h("p", {}, h("ins", {}, after)));
}

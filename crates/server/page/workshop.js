// The author's screen: a rule file, with its mistakes, what it does, and what comes of playing it many times.

import { button, download, fill, h } from "./dom.js";
import { Editor } from "./editor.js";
import { ask, isAlone, on } from "./host.js";
import { explanationReport, mistakeReport } from "./reports.js";
import { shareButtons } from "./share.js";
import { closeDialog, isInDialog, isShown, openDialog, rulesButton, show } from "./shell.js";
import { keep, recall } from "./storage.js";
import { isAtTable } from "./table.js";
import { Trials } from "./trials.js";
import { openButton } from "./upload.js";

/** @import { Mistakes, Offer } from "./protocol.js" */

const TYPING_MS = 500;
const FIRST_RULES = `game "Chess with a hill" extends chess

rule summit "A king that reaches the middle wins.": win when own king on [d4, e4, d5, e5]
`;

const editor = new Editor();
const [mistakes, explanation, offers] = [h("div", { role: "status" }), h("div"), h("div", { class: "buttons" })];
const report = h("div", { class: "report" }, offers, mistakes, explanation);
const reportPane = h("div", {}, report);
const trials = [new Trials("simulate", flush), new Trials("compare", flush)];
const play = button("Play", () => (flush(), ask({ type: "set_up" })), { icon: "play", kind: "primary" });
const fileButtons = h("div", { class: "buttons" });
const screen = h("section", { class: "workshop" });

let name = "";
let typing = 0;
/** The host explains a file unasked when it has been saved. */
let isExplained = false;

/** Hands the host what has been typed, if it has not had it. */
function flush() {
  if (!typing) return;
  clearTimeout(typing);
  typing = 0;
  isExplained = false;
  keep("draft", editor.area.value);
  ask({ type: "draft", text: editor.area.value });
}

/** @param {string} title @param {string} text */
function edit(title, text) {
  name = title;
  clearTimeout(typing);
  typing = 0;
  editor.show(text);
  [mistakes, explanation, offers].forEach((part) => fill(part));
  trials.forEach((trial) => trial.clear());
  reportPane.append(report);
  show(screen, name, rulesButton("quiet shy"), play);
}

/** @param {string} text */
export function draft(text) {
  edit("Your rules", text);
  isExplained = false;
  ask({ type: "draft", text });
}

/** @param {?Offer} parent Without one, the rules that were typed last come back. */
export function draftFrom(parent) {
  if (!parent) return draft(recall("draft") || FIRST_RULES);
  draft(`game "Our ${parent.title.replaceAll('"', "")}" extends ${parent.id}

# Say only what changes: add a \`rule\`, \`replace\` one, or \`remove\` one.
# "The rule file" of ${parent.id} has the names of its rules.
`);
}

/** @param {[string, HTMLElement][]} panes */
function tabs(panes) {
  const open = (/** @type {number} */ chosen) =>
    panes.forEach(([, pane], index) => {
      pane.hidden = index !== chosen;
      buttons[index].setAttribute("aria-pressed", String(index === chosen));
    });
  const buttons = panes.map(([label], index) => button(label, () => open(index), { kind: "quiet" }));
  open(0);
  return h("div", { class: "panes" }, h("div", { class: "tabs" }, ...buttons), ...panes.map(([, pane]) => pane));
}

/** @param {Mistakes} found */
function paintMistakes(found) {
  const isBeside = isShown(screen);
  editor.mark(found.mistakes);
  fill(mistakes, ...mistakeReport(found, isBeside ? (place) => editor.goTo(place) : null));
  play.disabled = !found.is_playable;
  if (!found.is_playable) fill(explanation);
  else if (!isExplained) ask({ type: "explain" });
  if (isBeside || !isInDialog(report) || !found.is_playable) return fill(offers);
  const then = (/** @type {"set_up" | "adopt"} */ type) => () => (closeDialog(), ask({ type }));
  fill(
    offers,
    button("Play the new rules", then("set_up"), { kind: "primary" }),
    isAtTable() && button("Go on with this game under them", then("adopt")),
  );
}

export function openWorkshop() {
  const panes = tabs([["What it does", reportPane], ["Simulate", trials[0].element], ["Compare", trials[1].element]]);
  const save = () => download(name.endsWith(".game") ? name : "rules.game", editor.area.value);
  fill(fileButtons, openButton(), button("Download", save, { icon: "save" }), ...shareButtons(flush));
  const note = !isAlone && h("p", { class: "aside" }, "What you type here changes no file. Download it to keep it.");
  fill(screen, h("div", { class: "desk" }, editor.element, fileButtons, note), panes);
  editor.area.addEventListener("input", () => {
    clearTimeout(typing);
    typing = setTimeout(flush, TYPING_MS);
  });
  on("source", (source) => {
    isExplained = source.was_saved;
    if (!source.was_saved || isShown(screen)) return edit(source.name, source.text);
    [mistakes, explanation, offers].forEach((part) => fill(part));
    openDialog(`${source.name} has changed`, "wide", report);
  });
  on("mistakes", paintMistakes);
  on("explanation", (found) => fill(explanation, ...explanationReport(found)));
}

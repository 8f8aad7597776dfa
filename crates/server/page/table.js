// The screen on which a game is played. News is shown in order, and each move is left in sight for a moment.

import { Actions, typingForm } from "./actions.js";
import { Board } from "./board.js";
import { button, capitalised, fill, h, isStill, picture, refill } from "./dom.js";
import { ask, on, request } from "./host.js";
import { paintInvitations, showInvitations } from "./invitations.js";
import { takeKeys } from "./keys.js";
import { Pointer } from "./pointer.js";
import { MoveList, paintSheet } from "./record.js";
import { shareButtons } from "./share.js";
import { closeDialog, isShown, openDialog, rulesButton, show, themeButton, visitor } from "./shell.js";
import { Sitters, elapsedFact, factElement } from "./sitters.js";
import { MOVE_MS } from "./sprites.js";
import { Talk } from "./talk.js";

/** @import { Icon } from "./dom.js" */
/** @import { TableNews, View } from "./protocol.js" */

const FRAME_MS = 30;
/** How long another player's throw stays before what they do with it. */
const THROW_MS = 650;
/** With more news than this waiting, the page hurries. */
const MOST_WAITING = 8;

/** @type {Record<string, [string, Icon] | undefined>} */
const CONTROLS = {
  "<": ["Back", "back"],
  ">": ["Forward", "forward"],
  hint: ["Hint", "hint"],
  undo: ["Undo", "undo"],
  draw: ["Offer draw", "draw"],
  resign: ["Resign", "resign"],
};

const board = new Board();
const pointer = new Pointer(board);
const [sitters, talk, actions, moves] = [new Sitters(), new Talk(), new Actions(), new MoveList()];
const [facts, legend] = [h("p", { class: "legend" }), h("p", { class: "legend" })];
const sheet = h("div", { class: "sheet", tabindex: 0, role: "region", "aria-label": "Scores" });
const controls = h("div", { class: "controls", role: "group", "aria-label": "The sitting", tabindex: -1 });
const cover = h("div", { class: "cover", tabindex: -1 });
const stage = h("div", { class: "stage" }, board.element);
const typing = typingForm("Type a move");
const side = h("div", { class: "side" }, sitters.element, talk.status, facts, actions.element, talk.element, legend, sheet, moves.element, typing, controls);
const screen = h("section", { class: "table" }, stage, side);
const invite = button("Invite", showInvitations, { icon: "link", kind: "quiet shy" });

/** @type {{news: TableNews, heardAt: number}[]} */
let waiting = [];
let isTelling = false;
/** @type {?TableNews} */
let shown = null;

function showMenu() {
  const item = (/** @type {string} */ label, /** @type {Icon} */ icon, /** @type {() => void} */ press) =>
    button(label, () => (closeDialog(), press()), { icon });
  const hosts = [
    item("New game, or other options", "play", () => ask({ type: "set_up" })),
    item("Download this game", "save", () => ask({ type: "record" })),
    ...shareButtons(),
  ];
  openDialog(
    "More",
    "menu",
    !screen.classList.contains("boardless") && item("Turn the board round", "flip", () => ask({ type: "flip" })),
    item("List my moves", "games", () => request({ Typed: "/moves" })),
    item("Explain the last move", "book", () => request({ Typed: "/why" })),
    themeButton(""),
    ...(visitor.isGuest ? [] : hosts),
  );
}

/** @param {string} label */
function control(label) {
  const [words, icon] = CONTROLS[label] ?? [capitalised(label), undefined];
  return button(words, () => request({ Press: label }), { icon, kind: "quiet" });
}

/** What lies over the table while a shared screen goes to the next person. @param {View} view @param {boolean} changesHands */
function paintCover(view, changesHands) {
  const hadFocus = cover.contains(document.activeElement);
  const lift = view.buttons.filter((it) => it.is_default).map(({ label }) =>
    button(capitalised(label), () => request({ Press: label }), { kind: "primary large" }),
  );
  cover.hidden = !view.cover;
  refill(cover, ...(view.cover ? [h("strong", {}, `Pass the screen to ${view.cover}`), h("p", {}, "Everybody else, look away."), ...lift] : []));
  if (view.cover && changesHands) lift[0]?.focus({ preventScroll: true });
  else if (hadFocus && !view.cover) board.takeFocus();
}

/** @param {TableNews} news @param {number} heardAt @param {boolean} isAnimated */
function paint(news, heardAt, isAnimated) {
  const { view, artwork, invitations } = news;
  const isNew = !shown;
  const isBoardless = artwork.frame.width === 0;
  const changesHands = !isNew && view.cover !== shown?.view.cover;
  shown = news;
  show(screen, news.title, invite, rulesButton(), button("More", showMenu, { icon: "more", kind: "quiet bare" }));
  if (isNew || isBoardless !== screen.classList.contains("boardless")) {
    screen.classList.toggle("boardless", isBoardless);
    fill(stage, ...(isBoardless ? [actions.element, sheet] : [board.element]), cover);
    if (!isBoardless) facts.after(actions.element);
    if (!isBoardless) legend.after(sheet);
  }
  board.paint(artwork, view.prompt, isAnimated && !isNew && !changesHands);
  paintCover(view, changesHands);
  pointer.follow();
  sitters.paint(news, heardAt);
  talk.paint(news);
  actions.paint(news);
  moves.paint(view);
  paintSheet(sheet, view.sheet);
  const keys = artwork.keys.map(({ look, name }) => h("span", { class: "fact" }, picture(look), name));
  fill(facts, ...artwork.facts.map(factElement), elapsedFact(view.elapsed));
  fill(legend, ...keys);
  refill(controls, ...view.controls.map(control));
  typing.querySelector("input")?.setAttribute("placeholder", view.prompt?.example ? `Type a move, like ${view.prompt.example}` : "Type a move");
  invite.hidden = invitations.length === 0;
  paintInvitations(invitations);
  if (isNew && invitations.length > 0 && news.absent.length > 0) showInvitations();
}

/** @param {number} milliseconds */
function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

function isHurried() {
  return isStill() || document.hidden || waiting.length > MOST_WAITING;
}

async function tell() {
  isTelling = true;
  screen.setAttribute("aria-busy", "true");
  try {
    for (let next = waiting.shift(); next; next = waiting.shift()) {
      const [{ news, heardAt }, before] = [next, shown];
      const slide = before && !isHurried() ? news.slide : [];
      if (slide.length > 0) board.clearMarks();
      for (const frame of slide) {
        board.sprites.paint(frame, false);
        await pause(FRAME_MS);
      }
      if (before && !shown) continue;
      paint(news, heardAt, slide.length === 0);
      const hasMoved = before && before.view.revision !== news.view.revision;
      if (hasMoved && !news.view.prompt && !isHurried()) await pause(news.view.dice ? THROW_MS : MOVE_MS + 90);
    }
  } finally {
    isTelling = false;
    screen.removeAttribute("aria-busy");
  }
}

function leave() {
  waiting = [];
  shown = null;
  talk.forget();
}

/** @param {KeyboardEvent} event */
function takeKey(event) {
  if (!isShown(screen) || document.querySelector("dialog[open]") || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "Escape") request("Cancel");
  else if (event.target instanceof HTMLInputElement) return;
  else if (event.key === "<" || event.key === ">") request({ Press: event.key });
}

export function isAtTable() {
  return isShown(screen);
}

export function openTable() {
  takeKeys(board);
  addEventListener("keydown", takeKey);
  on("gallery", leave);
  on("setup", leave);
  on("table", (news) => {
    if (!isShown(screen) && !isTelling) leave();
    waiting.push({ news, heardAt: performance.now() });
    if (!isTelling) tell();
  });
}

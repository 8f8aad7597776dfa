// What the table says: whose move it is, what has just happened, and its answers and refusals.

import { offerMoves } from "./actions.js";
import { button, capitalised, fill, h, prose, refill } from "./dom.js";
import { ask } from "./host.js";
import { showInvitations } from "./invitations.js";
import { announce, hush, openDialog, visitor } from "./shell.js";

/** @import { Explained, Notice, TableNews } from "./protocol.js" */

const MOST_EVENTS = 3;
/** A longer answer gets a dialog. */
const MOST_LINES = 8;

/** @param {Explained} why */
function reason({ reason, rules }) {
  const quote = () => openDialog("Why", "", h("p", {}, ...prose(capitalised(reason))), ...rules.map((rule) => h("blockquote", {}, rule.text)));
  return [h("p", {}, ...prose(capitalised(reason))), rules.length > 0 && h("q", {}, rules[0].sentence), rules.length > 0 && button("Why?", quote, { kind: "chip" })];
}

export class Talk {
  status = h("div", { class: "status" });
  #answer = h("div", { class: "answer" });
  #events = h("div", { class: "events" });
  element = h("div", { class: "talk" }, this.#answer, this.#events);
  /** @type {string[]} */
  #played = [];
  /** So many lines tell the one who has taken a shared screen what they missed. */
  #missed = 0;
  #headline = "";
  #moment = "";

  forget() {
    this.#played = [];
    this.#moment = "";
  }

  /** @param {TableNews} news */
  paint(news) {
    const { view, lines, notices } = news;
    const moment = JSON.stringify([view.revision, view.browsing?.at, view.prompt?.chosen]);
    if (moment !== this.#moment) fill(this.#answer);
    this.#moment = moment;
    notices.forEach((notice) => this.#hear(notice));
    if (view.cover) {
      this.#played = [];
      hush();
    }
    // A turn under way has not been told yet, and one that was told may since have been taken back.
    const isNew = lines.latest && !this.#played.at(-1)?.startsWith(lines.latest);
    const recent = lines.latest ? [...this.#played, ...(isNew ? [lines.latest] : [])] : [];
    const told = view.browsing ? lines.browsing : recent.slice(-Math.max(MOST_EVENTS, this.#missed)).reverse();
    fill(this.#events, ...told.map((text) => h("p", {}, text)));
    this.#paintStatus(news);
  }

  /** @param {TableNews} news */
  #paintStatus({ view, lines, absent, is_advising, invitations }) {
    const isOver = view.ending && !view.browsing;
    const headline = lines.question ?? (isOver ? lines.ending?.replaceAll("_", " ") : null) ?? view.status;
    const isThinking = is_advising || (typeof view.wait === "object" && "Computer" in view.wait && absent.length === 0);
    const notes = [
      isOver && view.ending?.cause.replace(/^"(.*)" \(.*\)$/s, "$1"),
      view.prompt?.aimed && `Drag to aim, and let go to flick: ${view.prompt.aimed.text}`,
      ...(view.prompt?.obligations ?? []),
      absent.length > 0 && !view.ending && `Not here yet: ${absent.join(", ")}`,
      lines.match_line,
      lines.tally_line,
    ];
    const isWatching = !view.ending && invitations.length > 0 && !invitations.some((it) => it.is_here);
    const sit = isWatching && h("p", {}, "This screen only watches. ", button("Take a seat", showInvitations, { kind: "chip" }));
    refill(this.status, h("strong", { class: isThinking && "thinking" }, capitalised(headline)), ...notes.map((note) => note && h("p", {}, note)), sit);
    this.status.dataset.mood = isOver ? "over" : view.prompt || lines.question || (view.wait === "Look" && view.buttons.length > 0) ? "yours" : "";
    if (headline !== this.#headline) announce(view.browsing ? [headline, ...lines.browsing].join(". ") : headline);
    this.#headline = headline;
  }

  /** @param {Notice} notice */
  #hear({ event, text }) {
    const reply = typeof event.Reply === "object" ? event.Reply : undefined;
    if (event.HandedOver) hush();
    if (text && !reply?.Moves) announce(text);
    if (event.HandedOver) {
      this.#played = text.split("\n").filter(Boolean);
      this.#missed = this.#played.length;
    } else if (event.Played) {
      this.#missed = 0;
      this.#played = [...this.#played.slice(-MOST_EVENTS), text];
    } else if (event.Began) {
      this.forget();
    } else if (event.Wanted) {
      if (visitor.isGuest) return;
      if (event.Wanted === "Games" || event.Wanted === "Quit") ask({ type: "gallery", query: "" });
      if (typeof event.Wanted === "object") ask({ type: "record" });
    } else if (event.Refused) {
      const why = typeof event.Refused === "object" ? event.Refused.Illegal?.why : undefined;
      this.#say("refusal", why ? reason(why) : [h("p", {}, ...prose(text))]);
    } else if (reply?.Moves?.moves.length) {
      offerMoves(reply.Moves.moves);
    } else if (event.Reply && !reply?.Browsed) {
      if (!reply || "TakenBack" in reply) this.#played = [];
      if (text.split("\n").length > MOST_LINES) openDialog("The table says", "", h("pre", {}, text));
      else this.#say("reply", reply?.Explained ? reason(reply.Explained) : [h("p", {}, ...prose(text))]);
    }
  }

  /** @param {string} kind @param {(HTMLElement | false)[]} content */
  #say(kind, content) {
    this.#answer.dataset.kind = kind;
    fill(this.#answer, ...content);
  }
}

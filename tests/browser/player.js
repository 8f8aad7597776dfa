// A person at the page, who knows only what it shows and does everything with the pointer.

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { PATIENCE_MS } from "./harness.js";

/** The server takes thirty messages a second. */
const GAP_MS = 35;

export function spot(page, name) {
  return page.locator(`.spot[aria-label="${name}"], .spot[aria-label^="${name},"]`).first();
}

export async function middle(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  return [x + width / 2, y + height / 2];
}

export async function tap(page, ...names) {
  for (const name of names) await page.mouse.click(...(await middle(spot(page, name))));
}

export async function drag(page, from, to) {
  await page.mouse.move(...(await middle(spot(page, from))));
  await page.mouse.down();
  await page.mouse.move(...(await middle(spot(page, to))), { steps: 4 });
  await page.mouse.up();
}

export function press(page, name) {
  return page.getByRole("button", { name, exact: true }).first().click();
}

export function sees(page, selector, text) {
  return page.locator(selector).filter({ hasText: text }).first().waitFor();
}

export function movesListed(page) {
  return page.locator(".table .moves button").allTextContents();
}

/** Opens a game from the gallery, and waits for its setup. */
export async function pick(page, id) {
  await page.locator(`.card[data-id="${id}"]`).click();
  await page.locator("section.setup").waitFor();
}

/** Runs in the page. It waits until the page has been painted anew and there is something to do, or the game is over. */
async function survey({ random, waits, patience }) {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const isFresh = () => document.querySelector(".sitters li:not([data-seen]), .chooser[open]");
  const mood = () => document.querySelector(".status")?.dataset.mood;
  const isForward = (button) => !/^(Cancel|Take back|Left|Right|Softer|Harder)$/.test(button.textContent);
  const choices = () => {
    const chooser = all(".chooser[open] .buttons button");
    return chooser.length > 0 ? chooser : [...all(".spot.live"), ...all(".actions .buttons button, .cover button").filter(isForward)];
  };
  const isReady = () => isFresh() && !document.querySelector("[aria-busy]") && (!waits || mood() === "over" || choices().length > 0);
  for (const start = performance.now(); !isReady(); await new Promise((resolve) => setTimeout(resolve, 4))) {
    if (performance.now() - start > patience) return { stuck: document.querySelector("main").innerText };
  }
  if (mood() === "over") return { isOver: true };
  const element = choices()[Math.floor(random * choices().length)];
  if (!element) return {};
  all(".sitters li").forEach((sitter) => (sitter.dataset.seen = ""));
  element.scrollIntoView({ block: element.matches(".spot") ? "nearest" : "center" });
  const { x, y, width, height } = element.getBoundingClientRect();
  return { at: [x + width / 2, y + height / 2] };
}

export class Player {
  #state;

  constructor(page, seed = 1) {
    this.page = page;
    this.#state = seed;
  }

  /** Points at one of the things that lead somewhere. Gives `over`, `pointed`, or unless it waits `idle`. */
  async act({ waits = true } = {}) {
    this.#state = (Math.imul(this.#state, 1664525) + 1013904223) >>> 0;
    const asking = this.page.evaluate(survey, { random: this.#state / 2 ** 32, waits, patience: PATIENCE_MS });
    const [found] = await Promise.all([asking, sleep(GAP_MS)]);
    assert(!found.stuck, `there is nothing to point at:\n${found.stuck}`);
    if (found.at) await this.page.mouse.click(...found.at);
    return found.isOver ? "over" : found.at ? "pointed" : "idle";
  }

  async playToTheEnd() {
    for (let acts = 0; (await this.act()) !== "over"; acts++) assert(acts < 3000, "the game does not end");
    return this.page.locator(".status strong").textContent();
  }

  /** Acts until the table tells of a move by this player. On a board, a throw counts only if something comes of it. */
  async makeAMove() {
    await this.page.locator(".status[data-mood=yours]").waitFor();
    const { heard } = this.page;
    const start = heard.length;
    const tellsOfIt = ({ view, artwork, notices = [] }) =>
      notices.some(({ event: { Played } }) => {
        const isOwn = Played && view.sitters.some(({ name, is_you }) => is_you && name === Played.player);
        const isThrowEnough = artwork.frame.width === 0 || Played?.outcomes.length > 0;
        return isOwn && (Played.deed.Plays || (isThrowEnough && view.turns.some(({ number }) => number !== null)));
      });
    for (let acts = 0; acts < 200; acts++) {
      await this.act();
      await this.page.locator(".sitters li:not([data-seen]), .chooser[open]").first().waitFor();
      if (heard.slice(start).some((text) => tellsOfIt(JSON.parse(text)))) return;
    }
    assert.fail("no pointing made a move");
  }
}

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
  await page.locator(".setup").waitFor();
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

  /** Acts until a move of the game has been made by a pointing. It needs a socket to listen to. */
  async makeAMove() {
    const revision = () => JSON.parse(this.page.heard.findLast((text) => text.startsWith('{"type":"table"'))).view.revision;
    await this.page.locator(".status[data-mood=yours]").waitFor();
    for (let acts = 0; acts < 12; acts++) {
      const before = revision();
      await this.act();
      await this.page.locator(".sitters li:not([data-seen]), .chooser[open]").first().waitFor();
      if (revision() !== before) return;
    }
    assert.fail("a dozen pointings made no move");
  }
}

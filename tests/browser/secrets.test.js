import assert from "node:assert/strict";
import { after, test } from "node:test";
import { DESK, Home, ON_LOOPBACK, PHONE, launch, visit } from "./harness.js";
import { Player, middle, press, sees, spot, tap } from "./player.js";

const browser = await launch();
after(() => browser.close());

const SYMBOLS = { clubs: "♣", diamonds: "♦", hearts: "♥", spades: "♠" };

/** Both seats of a game of durak, each by its own link in a browser of its own. */
async function twoSeats(t, ...args) {
  const { address } = await new Home(t).serve("durak", "--players", "human,human", ...args, ...ON_LOOPBACK);
  const host = await visit(t, browser, address);
  const links = [await host.getByLabel("Link for p1").inputValue(), await host.getByLabel("Link for p2").inputValue()];
  await host.close();
  const pages = [await visit(t, browser, links[0], PHONE), await visit(t, browser, links[1], DESK)];
  for (const page of pages) await page.locator(".board .piece").first().waitFor();
  return pages;
}

function tables(page) {
  return page.heard.map((text) => ({ text, ...JSON.parse(text) })).filter(({ type }) => type === "table");
}

/** The cards that show their faces, each like `{ place: 7, name: "queen of spades", pile: "p1 hand" }`. */
function faces({ artwork }) {
  const card = ({ place, name }) => ({ place, name: name.split(", ")[0], pile: name.split(", ")[1] });
  return artwork.hotspots.filter((hotspot) => hotspot.is_card).map(card);
}

function mentions(news, { place, name }) {
  const [rank, suit] = name.split(" of ");
  const short = /\d/.test(rank) ? rank : rank[0].toUpperCase();
  const places = [...news.view.board.piles.flat(), ...news.view.accents.map(([at]) => at), ...news.artwork.pieces.sprites.map((it) => it.place)];
  return places.includes(place) || new RegExp(`\\b(${name}|${short}${SYMBOLS[suit]}|${short}${suit[0].toUpperCase()}\\b)`).test(news.text);
}

test("durak is played from two browsers, and neither is sent a card of the other hand", async (t) => {
  const pages = await twoSeats(t, "--seed", "3");
  await Promise.all(pages.map((page, seat) => new Player(page, seat + 1).playToTheEnd()));
  for (const [seat, page] of pages.entries()) {
    const [own, other] = [tables(page), tables(pages[1 - seat])].map((all) => all.filter(({ view }) => !view.ending));
    const held = (news, player) => faces(news).filter(({ pile }) => pile === `p${player + 1} hand`);
    // The rules show the lowest trump, which is the first of a sorted hand.
    const trump = faces(other[0]).find(({ pile }) => pile === "stock").name.split(" of ")[1];
    const open = new Set([held(other[0], 1 - seat).find(({ name }) => name.endsWith(trump))?.place]);
    let checked = 0;
    for (const news of own) {
      const theirs = other.findLast(({ view }) => view.revision <= news.view.revision) ?? other[0];
      faces(theirs).filter(({ pile }) => !pile.endsWith("hand")).forEach(({ place }) => open.add(place));
      for (const card of held(theirs, 1 - seat).filter(({ place }) => !open.has(place))) {
        assert(!mentions(news, card), `${card.name} reached p${seat + 1}: ${JSON.stringify([news.view, news.notices])}`);
        checked++;
      }
      assert(held(news, seat).every((card) => mentions(news, card)), "the search finds a card that is there");
    }
    assert(checked > 50, `${checked}`);
  }
});

test("whatever the other hand and the stock hold, a browser is sent the same bytes", async (t) => {
  const heard = [];
  for (const [hand, stock] of [["10C AD 6S", "7H 8H 9H JD"], ["10C 7H JD", "AD 6S 9H 8H"]]) {
    const [first, second] = await twoSeats(t, "--position", `turn=p1; p1 hand: 9C 7D 6D QH QC KC; p2 hand: ${hand}; stock: ${stock} KS`);
    await sees(first, ".status", "p1");
    await first.locator(".status:not(:has-text('Not here'))").waitFor();
    const before = first.heard.length;
    await tap(first, "9 of clubs");
    await spot(second, "10 of clubs, p2 hand, can be played").waitFor();
    await tap(second, "10 of clubs");
    await spot(first, "10 of clubs, beaten").waitFor();
    heard.push(first.heard.slice(before));
  }
  assert(heard[0].length >= 2);
  assert.deepEqual(heard[0], heard[1]);
});

test("at one screen a cover lies between the hands, and a card is played by pushing it out", async (t) => {
  const position = "turn=p1; p1 hand: 5C KH; p2 hand: 2C 9S; discard: 5H; stock: 3S 4S";
  const { address } = await new Home(t).serve("crazy-eights", "--players", "human,human", "--position", position);
  const page = await visit(t, browser, address, PHONE);
  const lift = async (player) => {
    await sees(page, ".cover", `Pass the screen to ${player}`);
    assert.doesNotMatch(await page.locator("body").ariaSnapshot(), /king of hearts|9 of spades|KH|9S/);
    await page.locator(".cover button").click();
    await page.locator(".spot.live").first().waitFor();
  };
  await lift("p1");
  const [x, y] = await middle(spot(page, "5 of clubs"));
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + 40, y - 90, { steps: 3 });
  await page.mouse.up();
  await page.locator(".cover:visible, .actions .primary").first().waitFor();
  if (await page.locator(".cover").isHidden()) await page.locator(".actions .primary").click();
  await lift("p2");
  await page.mouse.click(...(await middle(page.locator(".spot.pile.live"))));
  await spot(page, "3 of spades, p2 hand").waitFor();
  await press(page, "Rules");
  await page.locator("dialog figure .piece").first().waitFor();
});

test("cards are played by keyboard, and a screen reader finds each pile", async (t) => {
  const position = "turn=p1; p1 hand: 5C KH 9D; p2 hand: 2C 9S; discard: 5H; stock: 3S 4S";
  const { address } = await new Home(t).serve("crazy-eights", "--players", "human,random", "--position", position);
  const page = await visit(t, browser, address);
  const focused = () => page.evaluate(() => document.activeElement.getAttribute("aria-label"));
  await page.getByRole("button", { name: "p2 hand: 2 face down" }).waitFor();
  const choices = [];
  for (const key of ["Tab", "n", "n"]) {
    await page.keyboard.press(key);
    choices.push((await focused()).replace(", can be played", ""));
  }
  assert.deepEqual(choices, ["stock: 2 face down", "5 of clubs, p1 hand", "king of hearts, p1 hand"]);
  await page.keyboard.press("Enter");
  await sees(page, "[role=log]", "p1 plays KH");
});

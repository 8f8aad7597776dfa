import assert from "node:assert/strict";
import { after, test } from "node:test";
import { DESK, Home, PHONE, launch, visit } from "./harness.js";
import { drag, middle, movesListed, pick, press, sees, spot, tap } from "./player.js";

const browser = await launch();
after(() => browser.close());

async function sitDown(t, args, options = DESK) {
  const { address } = await new Home(t).serve(...args.split("|"));
  const page = await visit(t, browser, address, options);
  await page.locator(".table").waitFor();
  return page;
}

test("a piece is tapped or dragged, with its targets marked", async (t) => {
  const page = await sitDown(t, "chess|--players|human", PHONE);
  await page.touchscreen.tap(...(await middle(spot(page, "g1"))));
  await spot(page, "g1, white knight, picked up").waitFor();
  assert.equal(await page.locator(".board .target").count(), 2, "f3 and h3");
  await page.touchscreen.tap(...(await middle(spot(page, "f3"))));
  await sees(page, ".status", "Black to move");
  await drag(page, "e7", "e5");
  await spot(page, "e5, black pawn").waitFor();
  assert.deepEqual(await movesListed(page), ["Nf3", "e5"]);
});

test("a piece is dragged from the hand, and a promotion is chosen by a button", async (t) => {
  const page = await sitDown(t, "crazyhouse-official|--players|human|--position|7k/P7/8/8/8/8/8/K7[n] w - - 0 1");
  await drag(page, "a7", "a8");
  await press(page, "Rook");
  await spot(page, "a8, white rook").waitFor();
  await drag(page, "hand, black knight", "g8");
  await spot(page, "g8, black knight").waitFor();
});

test("a refused move gets its reason and its rule, and the piece goes back", async (t) => {
  const page = await sitDown(t, "chess|--players|human|--after|e4; e6; Nf3; Bb4");
  const pieces = () => page.locator(".board .piece").evaluateAll((all) => all.map((it) => it.style.transform).sort());
  const before = await pieces();
  await drag(page, "d2", "d3");
  await sees(page, ".answer", "would attack your king");
  assert.deepEqual(await pieces(), before);
  await press(page, "Why?");
  await sees(page, "dialog blockquote", "king_safety");
});

test("a move slides and a capture fades", async (t) => {
  const page = await sitDown(t, "chess|--players|human|--after|e4; d5", { ...DESK, reducedMotion: "no-preference" });
  await page.evaluate(() => {
    const animate = Element.prototype.animate;
    window.animated = [];
    Element.prototype.animate = function (steps, timing) {
      window.animated.push([this.getAttribute("class"), steps.transform[0], steps.transform.at(-1)]);
      return animate.call(this, steps, timing);
    };
  });
  await tap(page, "e4", "d5");
  await spot(page, "d5, white pawn").waitFor();
  const [e4, d5] = ["translate(450px, 450px)", "translate(350px, 350px)"];
  assert.deepEqual(await page.evaluate(() => window.animated), [
    ["piece", `${e4} scale(1)`, `${d5} scale(1)`],
    ["leaving", `${d5} scale(1)`, `${d5} scale(0.3)`],
  ]);
  await page.locator(".leaving").waitFor({ state: "detached" });
});

test("a game is played by keyboard, and a screen reader is told of it", async (t) => {
  const page = await sitDown(t, "chess|--players|human");
  const focused = () => page.evaluate(() => document.activeElement.getAttribute("aria-label"));
  await page.keyboard.press("Tab");
  assert.equal(await focused(), "b1, white knight, can be played");
  for (const key of ["ArrowUp", "ArrowRight", "Enter"]) await page.keyboard.press(key);
  await spot(page, "c2, white pawn, picked up").waitFor();
  for (const key of ["n", "n", "Enter"]) await page.keyboard.press(key);
  await sees(page, "[role=log]", "white plays c2-c4");
  assert.equal(await focused(), "c4, white pawn");
  await page.getByRole("textbox", { name: "Type a move" }).fill("Nf6");
  await page.keyboard.press("Enter");
  await spot(page, "f6, black knight").waitFor();
  assert.doesNotMatch(await page.locator("body").ariaSnapshot(), /- (button|textbox|img)(:|$)/m, "all have names");
});

test("a disc is flicked by dragging, also from the far side", async (t) => {
  const position = "turn=white; white disc: a1 h1; black disc: d4 h8";
  const page = await sitDown(t, `chapaev|--players|human|--position|${position}`);
  await press(page, "More");
  await press(page, "Turn the board round");
  while ((await middle(spot(page, "a1")))[1] > (await middle(spot(page, "d4")))[1]);
  const [x, y] = await middle(spot(page, "h8"));
  await page.mouse.move(...(await middle(spot(page, "h1"))));
  await page.mouse.down();
  await page.mouse.move(x, y / 2);
  await sees(page, ".status", "Drag to aim");
  await page.mouse.move(x, y);
  await page.mouse.up();
  await sees(page, ".table .moves", /h1\D+90\b/);
});

test("hint, undo, stepping back, resigning, the review and a rematch", async (t) => {
  const page = await sitDown(t, "tic-tac-toe|--players|human,bot:3|--seed|1");
  await press(page, "Hint");
  await sees(page, ".answer", /[a-c][1-3]/);
  await tap(page, "b2");
  await page.locator(".table .moves button").nth(1).waitFor();
  await page.locator(".table .moves button").first().click();
  await sees(page, ".status", "After 1 of 2");
  assert.equal(await page.locator(".board .piece").count(), 1);
  await press(page, "To the end");
  await press(page, "Undo");
  await page.locator(".board .piece").first().waitFor({ state: "detached" });
  await press(page, "Resign");
  await press(page, "Yes");
  await sees(page, ".status", "Black wins");
  await press(page, "Review");
  await sees(page, ".answer", /./);
  await press(page, "Rematch");
  await sees(page, ".sitters li:nth-child(2)", "you");
});

test("the setup's options and clock come to the table, and a flag falls", async (t) => {
  const page = await visit(t, browser, (await new Home(t).serve()).address);
  await pick(page, "hex");
  await page.getByLabel("Black").selectOption("human");
  for (const [label, value] of [["Size", "4"], ["Clock", "0.03+0"]]) {
    await page.getByLabel(label, { exact: true }).fill(value);
    await page.keyboard.press("Tab");
    await page.locator(`input[value="${value}"]`).waitFor();
  }
  await press(page, "Start the game");
  await page.getByRole("timer").first().waitFor();
  assert.equal(await page.locator(".spot").count(), 16);
  await sees(page, ".status", "white ran out of time");
});

test("the rulebook is one tap away, and the page follows the system into the dark", async (t) => {
  const page = await sitDown(t, "chess", { ...PHONE, colorScheme: "dark" });
  const brightness = () => page.evaluate(() => parseInt(getComputedStyle(document.documentElement).backgroundColor.slice(4)));
  assert((await brightness()) < 64);
  await press(page, "More");
  await press(page, "Light or dark");
  assert((await brightness()) > 192);
  await press(page, "Close");
  await press(page, "Rules");
  await sees(page, "dialog figcaption", "A knight leaps");
});

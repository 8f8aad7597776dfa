import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { after, test } from "node:test";
import { Home, launch, visit } from "./harness.js";
import { pick, press, sees, spot, tap } from "./player.js";

const browser = await launch();
after(() => browser.close());

const CORNER = `game "A corner wins" extends tic-tac-toe\nrule corner "A man on a1 wins.": win when own man on a1\n`;

test("saving the file shows its mistakes, then what it does, and offers the new rules", async (t) => {
  const home = new Home(t);
  writeFileSync(home.path("mine.game"), `game "Mine" extends tic-tac-toe\n`);
  const page = await visit(t, browser, (await home.serve("mine.game", "--players", "human")).address);
  await sees(page, ".status", "White to move");
  writeFileSync(home.path("mine.game"), CORNER.replace("own man", "own mna"));
  await sees(page, "dialog .finding.error mark", "mna");
  await sees(page, "dialog .finding.error", "Did you mean man");
  writeFileSync(home.path("mine.game"), CORNER);
  await sees(page, "dialog .finding q", "A man on a1 wins.");
  await page.locator("dialog .diagram .piece").first().waitFor();
  await press(page, "Play the new rules");
  await press(page, "Start the game");
  await sees(page, ".status", "White to move");
  await tap(page, "a1");
  await sees(page, ".status", "White wins");
});

test("simulate and compare are charts", async (t) => {
  const page = await visit(t, browser, (await new Home(t).serve()).address);
  await pick(page, "tic-tac-toe");
  await press(page, "Add a house rule");
  await page.getByLabel("The rule file").fill(CORNER);
  await sees(page, ".finding q", "A man on a1 wins.");
  const whiteWins = async () => {
    await page.locator(".panes > :not([hidden])").getByText("A thin line").waitFor();
    const row = page.locator(".chart:visible").first().locator("tr", { hasText: /white|first player/ });
    return (await row.locator(".amount").allTextContents()).map(parseFloat);
  };
  await page.locator(".tabs").getByText("Compare").click();
  await page.locator(".trial:visible .primary").click();
  const [plain, changed] = await whiteWins();
  // Under random play, the first player wins 58.5% of games of tic-tac-toe.
  assert(Math.abs(plain - 58.5) < 6, `${plain}`);
  await page.locator(".tabs").getByText("Simulate").click();
  await page.locator(".trial:visible .primary").click();
  assert(Math.abs((await whiteWins())[0] - changed) < 8);
});

test("users' text stays text", async (t) => {
  const home = new Home(t);
  const tag = "<img src=x><b>";
  const rules = `game "${tag}" extends tic-tac-toe\nabout "${tag}"\nreplace piece man "${tag}" as "M <b> <i>"
show middle "${tag}" as "<b": b2\ncounter tally "${tag}" as "${tag}": 1\noption extra "${tag}": no
rule corner "${tag}": forbid move where to on a1 and tally == 1 and not extra\n`;
  writeFileSync(home.path("tags.game"), rules);
  const page = await visit(t, browser, (await home.serve()).address);
  const showsAsText = async (selector) => {
    await sees(page, selector, tag);
    assert.equal(await page.locator("img[src=x], svg b, svg i, b:empty").count(), 0);
  };
  await showsAsText(".card");
  await page.locator(".card", { hasText: tag }).click();
  await showsAsText(".row");
  await press(page, "The rule file");
  await showsAsText(".finding");
  await press(page, "Play");
  await press(page, "Start the game");
  await showsAsText(".legend");
  await tap(page, "a1");
  await showsAsText(".answer");
  await tap(page, "c3");
  await spot(page, "c3, white man").waitFor();
  await sees(page, ".board text", "<b>");
  await press(page, "Rules");
  await showsAsText("dialog article");
});

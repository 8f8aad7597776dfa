import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { DESK, Home, ONE_FILE, PHONE, launch, visit } from "./harness.js";
import { Player, press, sees, tap } from "./player.js";

const browser = await launch();
after(() => browser.close());

const CORNER = `game "Угол </script> wins" extends tic-tac-toe\nrule corner "A man on a1 wins.": win when own man on a1\n`;

async function winsInTheCorner(page) {
  await sees(page, ".bar h1", "Угол </script> wins");
  await sees(page, ".status", "White to move");
  await tap(page, "a1");
  await sees(page, ".status", "A man on a1 wins.");
}

test("rules are edited on disk, saved as a page, and played from that against a bot", async (t) => {
  const home = new Home(t);
  const page = await visit(t, browser, pathToFileURL(ONE_FILE).href, { ...DESK, offline: true });
  await press(page, "Write rules");
  await page.getByLabel("The rule file").fill(CORNER.replace("own man", "own mna"));
  await sees(page, ".finding.error", "Did you mean man");
  assert(await page.getByRole("button", { name: "Play", exact: true }).isDisabled());
  await press(page, "line 2");
  await page.keyboard.type("man");
  await sees(page, ".finding q", "A man on a1 wins.");
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Save as a page")]);
  await download.saveAs(home.path("saved.html"));

  const friend = await visit(t, browser, pathToFileURL(home.path("saved.html")).href, { ...PHONE, offline: true });
  await winsInTheCorner(friend);
  await press(friend, "Rematch");
  await sees(friend, ".sitters li:nth-child(2)", "you");
  await new Player(friend).playToTheEnd();
  await sees(friend, ".status", "Tally of 2 games");
});

test("on a static host, a file is opened and a link carries its rules", async (t) => {
  const home = new Home(t);
  const host = createServer((_, answer) => answer.setHeader("Content-Type", "text/html").end(readFileSync(ONE_FILE)));
  await once(host.listen(0, "127.0.0.1"), "listening");
  t.after(() => host.close().closeAllConnections());
  const page = await visit(t, browser, `http://127.0.0.1:${host.address().port}/`);
  writeFileSync(home.path("corner.game"), CORNER);
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), press(page, "Open a file")]);
  await chooser.setFiles(home.path("corner.game"));
  await sees(page, ".finding", "No mistakes");
  await press(page, "Get a link");
  await winsInTheCorner(await visit(t, browser, await page.getByLabel("The link").inputValue()));
});

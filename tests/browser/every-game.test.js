import assert from "node:assert/strict";
import { after, test } from "node:test";
import { Home, PHONE, launch, visit } from "./harness.js";
import { Player, pick, press } from "./player.js";

const browser = await launch();
after(() => browser.close());

test("every built-in game has a picture, fits a phone, and takes a move by pointer", async (t) => {
  const home = new Home(t);
  const games = home.json("list").filter(({ id }) => id === (process.env.ONLY_GAME ?? id));
  assert(games.length > 0);
  const page = await visit(t, browser, (await home.serve()).address, PHONE);
  for (const { id } of games) {
    await t.test(id, async () => {
      await page.getByRole("searchbox").fill(id);
      await page.locator(`.cards li:first-child .card[data-id="${id}"] img[src]`).first().waitFor();
      await pick(page, id);
      await press(page, "Start the game");
      try {
        await new Player(page).makeAMove();
        assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
      } finally {
        await press(page, "Games");
      }
    });
  }
});

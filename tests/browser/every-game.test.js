// `ONLY_GAMES=chess,go` tries only these. `PICTURES=FOLDER` keeps a picture of each at both widths, one of them dark.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { DESK, Home, PHONE, launch, visit } from "./harness.js";
import { Player, pick, press } from "./player.js";

const browser = await launch();
after(() => browser.close());

async function takePictures(page, path, isPhoneDark) {
  await page.locator(".status:is([data-mood=yours], [data-mood=over])").waitFor();
  for (const [name, { viewport }] of Object.entries({ desk: DESK, phone: PHONE })) {
    await page.setViewportSize(viewport);
    await page.emulateMedia({ colorScheme: isPhoneDark === (name === "phone") ? "dark" : "light" });
    await page.screenshot({ path: `${path}.${name}.jpg` });
  }
}

test("every built-in game has a picture, fits a phone, and takes a move by pointer", async (t) => {
  const home = new Home(t);
  const ids = process.env.ONLY_GAMES?.split(",") ?? home.json("list").map(({ id }) => id);
  assert(ids.length > 0);
  const page = await visit(t, browser, (await home.serve()).address, PHONE);
  for (const [index, id] of ids.entries()) {
    await t.test(id, async () => {
      await page.getByRole("searchbox").fill(id);
      await page.locator(`.cards li:first-child .card[data-id="${id}"] img[src]`).first().waitFor();
      await pick(page, id);
      for (const seat of await page.locator("select:has(option[value=random])").all()) {
        if ((await seat.inputValue()) !== "human") await seat.selectOption("random");
      }
      await press(page, "Start the game");
      try {
        await new Player(page).makeAMove();
        assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
        if (process.env.PICTURES) await takePictures(page, join(process.env.PICTURES, id), index % 2 === 0);
      } finally {
        await page.keyboard.press("Escape");
        await press(page, "Games");
      }
    });
  }
});

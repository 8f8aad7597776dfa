// Takes the picture in the README. With `all FOLDER`, it takes one of every built-in game at both widths instead,
// one of them dark.

import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { DESK, Home, PHONE, ROOT, launch, visit } from "./harness.js";
import { Player, pick, press, spot, tap } from "./player.js";

const endings = [];
const run = { after: (ending) => endings.push(ending) };
const [browser, home] = [await launch(), new Home(run)];

async function everyGame(folder, ids) {
  mkdirSync(folder, { recursive: true });
  const page = await visit(run, browser, (await home.serve()).address);
  let isDark = false;
  for (const id of ids.length > 0 ? ids : home.json("list").map((game) => game.id)) {
    await page.getByRole("searchbox").fill(id);
    await page.locator(`.cards li:first-child .card[data-id="${id}"]`).first().waitFor();
    await pick(page, id);
    await press(page, "Start the game");
    const player = new Player(page);
    for (let acts = 0; acts < 4; acts++) await player.act();
    await page.locator(".status:is([data-mood=yours], [data-mood=over])").waitFor();
    for (const [name, { viewport }] of Object.entries({ phone: PHONE, desk: DESK })) {
      await page.setViewportSize(viewport);
      await page.emulateMedia({ colorScheme: isDark === (name === "desk") ? "dark" : "light" });
      await page.screenshot({ path: join(folder, `${id}.${name}.png`) });
    }
    isDark = !isDark;
    await page.keyboard.press("Escape");
    await press(page, "Games");
  }
}

async function forTheReadme() {
  const chess = await home.serve("chess", "--clock", "10+5", "--after", "e4; e5; Nf3; Nc6; Bb5; a6; Bxc6; dxc6");
  const desk = await visit(run, browser, chess.address, { viewport: { width: 960, height: 620 } });
  await spot(desk, "f3").waitFor();
  await tap(desk, "f3");
  await desk.locator(".target").first().waitFor();
  const other = await home.serve("backgammon", "--seed", "1");
  const phone = await visit(run, browser, other.address, { viewport: { width: 360, height: 620 }, colorScheme: "dark" });
  await new Player(phone).makeAMove();
  await phone.locator(".status[data-mood=yours]").waitFor();
  const both = await browser.newPage({ viewport: { width: 1356, height: 644 } });
  const shots = [await desk.screenshot(), await phone.screenshot()];
  const image = (shot) => `<img style="border-radius: 14px" src="data:image/png;base64,${shot.toString("base64")}">`;
  await both.setContent(`<body style="display: flex; gap: 12px; margin: 12px; background: #8a7a64">${shots.map(image).join("")}`);
  await both.screenshot({ path: join(ROOT, "docs/page.png") });
}

try {
  await (process.argv[2] === "all" ? everyGame(process.argv[3], process.argv.slice(4)) : forTheReadme());
} finally {
  for (const ending of endings.reverse()) await ending();
  await browser.close();
}

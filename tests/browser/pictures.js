// Takes the picture in the README.

import { join } from "node:path";
import { Home, ROOT, launch, visit } from "./harness.js";
import { Player, spot, tap } from "./player.js";

const endings = [];
const run = { after: (ending) => endings.push(ending) };
const [browser, home] = [await launch(), new Home(run)];

async function forTheReadme() {
  const chess = await home.serve("chess", "--clock", "10+5", "--after", "e4; e5; Nf3; Nc6; Bb5; a6; Bxc6; dxc6");
  const desk = await visit(run, browser, chess.address, { viewport: { width: 1000, height: 620 } });
  await spot(desk, "f3").waitFor();
  await tap(desk, "f3");
  await desk.locator(".target").first().waitFor();
  const other = await home.serve("durak", "--seed", "3", "--players", "human,bot:1,bot:1");
  const phone = await visit(run, browser, other.address, { viewport: { width: 360, height: 620 }, colorScheme: "dark" });
  await new Player(phone).makeAMove();
  await phone.locator(".status[data-mood=yours]").waitFor();
  await phone.mouse.move(0, 0);
  const both = await browser.newPage({ viewport: { width: 1396, height: 644 } });
  const shots = [await desk.screenshot(), await phone.screenshot()];
  const image = (shot) => `<img style="border-radius: 14px" src="data:image/png;base64,${shot.toString("base64")}">`;
  await both.setContent(`<body style="display: flex; gap: 12px; margin: 12px; background: #8a7a64">${shots.map(image).join("")}`);
  await both.screenshot({ path: join(ROOT, "docs/page.png") });
}

try {
  await forTheReadme();
} finally {
  for (const ending of endings.reverse()) await ending();
  await browser.close();
}

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { Home, ON_LOOPBACK, PHONE, launch, visit } from "./harness.js";
import { movesListed, press, sees, spot, tap } from "./player.js";

const browser = await launch();
after(() => browser.close());

test("a guest joins by a seat's link, answers an offer, and comes back after a reload", async (t) => {
  const { address } = await new Home(t).serve("chess", "--players", "human,human", ...ON_LOOPBACK);
  const host = await visit(t, browser, address);
  await host.getByRole("img", { name: "QR code for black" }).waitFor();
  const guest = await visit(t, browser, await host.getByLabel("Link for black").inputValue(), PHONE);
  await sees(host, ".invitations h3", "Black joined");
  await press(host, "Close");
  await press(host, "Take a seat");
  await host.getByRole("switch").first().check();
  await press(host, "Close");
  await host.locator(".spot.live").first().waitFor();
  await tap(host, "e2", "e4");
  await sees(guest, ".status", "Black to move");
  await guest.reload();
  await sees(guest, ".sitters li:nth-child(2)", "you");
  await tap(guest, "c7", "c5");
  await spot(host, "c5, black pawn").waitFor();
  await press(host, "Offer draw");
  await press(guest, "Yes");
  await sees(host, ".status", "A draw");
  assert.equal(await guest.getByRole("button", { name: "Games" }).count(), 0);
});

test("a game survives a kill: a seat's open page finds it again, and so does the terminal", async (t) => {
  const home = new Home(t);
  const first = await home.serve("chess", "--players", "human,random", "--seed", "1", "--save", "game.ron", ...ON_LOOPBACK);
  const page = await visit(t, browser, await first.nextLink(), PHONE);
  const answered = (moves) => page.locator(".table .moves button").nth(2 * moves - 1).waitFor();
  await sees(page, ".status", "White to move");
  await tap(page, "e2", "e4");
  await answered(1);
  const before = await movesListed(page);
  await first.kill();
  await sees(page, "[role=alert]", "The connection is lost");
  await home.serve("--resume", "game.ron", "--port", new URL(first.address).port, ...ON_LOOPBACK);
  await page.locator(".line-down").waitFor({ state: "hidden" });
  await tap(page, "g1", "f3");
  await answered(2);
  assert.deepEqual((await movesListed(page)).slice(0, 3), [...before, "Nf3"]);
  assert.equal(home.json("replay", "game.ron")[0].plies, 4);
});

test("a game with no file is in the gallery after a kill", async (t) => {
  const home = new Home(t);
  const first = await home.serve("connect-four", "--players", "human,human");
  const before = await visit(t, browser, first.address);
  await sees(before, ".status", "White to move");
  await tap(before, "d6");
  await spot(before, "d1, white man").waitFor();
  await first.kill();
  const page = await visit(t, browser, (await home.serve()).address);
  await page.locator("section:has(> h2:text-is('Unfinished')) .card").click();
  await spot(page, "d1, white man").waitFor();
});

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { DESK, Home, PHONE, launch, visit } from "./harness.js";
import { Player } from "./player.js";

const browser = await launch();
after(() => browser.close());

// Those that would take hundreds of turns at random start near their end.
const BOARDS = {
  squares: ["breakthrough", "--position", "turn=white; white man: a3 b3; black man: g6 h6"],
  "an upright grid": ["connect-four"],
  hexagons: ["hex", "--set", "size=5"],
  "lines, with hands": ["nine-mens-morris", "--position", "turn=white; white man: hand a1 g7; black man: hand*2 b2 d2 c5 d5"],
  points: ["go", "--set", "size=5"],
  "a track": ["goose"],
  "piles on points": ["backgammon", "--position", "turn=white; white checker: bar 8 6*2 off*11; black checker: 17 19*2 off*12"],
  pits: ["kalah"],
  "dice and a score sheet": ["yacht", "--set", "rounds=3"],
  discs: ["chapaev", "--position", "turn=white; white disc: a1 h1; black disc: h8"],
  columns: ["column-draughts", "--position", "turn=black; white man: c3 e3 g3; black man: e5"],
  cards: ["crazy-eights", "--position", "turn=p1; p1 hand: 5C 8H 9D; p2 hand: 2C 4H KS; discard: 5H; stock: 3S 9C JD"],
  "a line of tiles": ["dominoes"],
  "held dice": ["liars-dice", "--set", "dice_each=2"],
  fog: ["fog-chess", "--position", "turn=white; white king: a1; black king: c3; black queen: b4"],
  "a grid for each": ["sea-battle", "--position", "turn=white; white ship: a1; black ship: c3"],
};

Object.entries(BOARDS).forEach(([kind, game], index) => {
  test(`${kind}: ${game[0]} is played to its end, and the saved game agrees`, async (t) => {
    const home = new Home(t);
    const { address } = await home.serve(...game, "--players", "human,bot:2", "--seed", "1", "--save", "game.ron");
    const page = await visit(t, browser, address, index % 2 ? DESK : PHONE);
    const headline = (await new Player(page).playToTheEnd()).toLowerCase();
    const [{ result, plies }] = home.json("replay", "game.ron");
    assert(plies > 1);
    assert(headline.startsWith(result.winners[0] ?? "a draw") && headline.includes(result.rule.replaceAll("_", " ")), headline);
  });
});

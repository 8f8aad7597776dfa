"""Compares the scoring of backgammon-match with GNU Backgammon's: gammons, the cube, drops and the Crawford game.

Each game of a match is put one throw from its end, with a random cube and a random loser. Needs `gnubg`.
"""

import random
import re
import shutil
import subprocess
from collections import Counter

from asking import ask, flags, require_same

SIDES = ["white", "black"]


def checkers(points: Counter[int], side: int) -> str:
    """`points` are in the player's own numbers, with 0 for off and 25 for the bar."""
    names = {0: "off", 25: "bar"}
    listed = (f"{names.get(point, 25 - point if side else point)}*{count}" for point, count in points.items())
    return f"{SIDES[side]} checker: {' '.join(listed)}"


def simple_board(loser: Counter[int]) -> str:
    """From the view of the player on roll, who has one checker left on the ace point."""
    return " ".join(map(str, [0, 1, *(-loser[25 - point] for point in range(2, 25)), loser[25]]))


def compare_match(binary: str, rng: random.Random) -> int:
    length = rng.choice([1, 2, 3, 5, 7, 11])
    commands = ["set automatic game off", "set automatic roll off", "set display off", "set confirm new off"]
    commands += ["set player 0 human", "set player 1 human", f"new match {length}"]
    commands += [f"set player {side} name {name}" for side, name in enumerate(SIDES)]
    ours: list[tuple[int, int]] = []
    scores, kept, winners = (0, 0), "", None
    while winners is None:
        mover, furthest = rng.randrange(2), rng.choice([6, 18, 23])
        loser = Counter(rng.randint(1, furthest) for _ in range(14))
        loser[rng.choice([0, 0, 1, 1, 25])] += 1
        # Before the Crawford game and in it the cube stays in the middle, as it would in play.
        cube = rng.choice([1, 1, 2, 4]) if max(scores) < length - 1 else 1
        owner = rng.randrange(2) if cube > 1 else None
        fields = [f"turn={SIDES[mover]}", checkers(Counter({1: 1, 0: 14}), mover), checkers(loser, 1 - mover)]
        fields += [f"cube={cube}", *([f"{SIDES[owner]} cube_owner=yes"] if owner is not None else [])]
        game = ["backgammon-match", "--set", f"match_length={length}", "--position", "; ".join(fields) + kept]
        # gnubg refuses a double that cannot matter, which the rules of the game allow.
        answer = rng.choice(["", "take", "drop"]) if scores[mover] + cube < length else ""
        after = ["double", answer] if answer and "double" in ask(binary, game, []).moves else []
        after += [] if "drop" in after else ["roll 2 1", "1/off" if mover == 0 else "24/off"]
        said = ask(binary, game, after)
        scores, winners = (said.scores["white"], said.scores["black"]), said.winners
        kept = "".join(f"; {field}" for field in said.position.split("; ") if re.search("match_score|crawford", field))
        commands += ["new game"] if ours else []
        commands += [f"set turn {mover}", f"set board simple {simple_board(loser)}"]
        commands += [] if owner is None else [f"set cube value {cube}", f"set cube owner {owner}"]
        commands += [*(["double", answer] if answer else []), "set dice 2 1", "move 1/off", "show score"]
        ours.append(scores)
    gnubg = [shutil.which("gnubg") or "/usr/games/gnubg", "--tty", "--quiet", "--no-rc"]
    output = subprocess.run(gnubg, input="\n".join(commands) + "\n", capture_output=True, text=True, check=False).stdout
    pairs = re.findall(r"The score \(after [1-9]\d* games?\) is: white (\d+), black (\d+)", output)
    theirs = list(dict.fromkeys((int(white), int(black)) for white, black in pairs))
    require_same(ours, theirs, ["backgammon-match"], commands)
    require_same(winners, re.findall(r"(white|black) has won the match", output)[:1], ["backgammon-match"], commands)
    return len(ours)


def main() -> None:
    args = flags(__doc__, games=20)
    rng = random.Random(args.seed)
    games = sum(compare_match(args.binary, rng) for _ in range(args.games))
    print(f"backgammon-match: the same scores after {games} games of {args.games} matches")


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Compares go with Debian's gnugo along random games: the stones, the legal points under both ko rules, and the count."""

import random
import shutil
import subprocess
from collections import Counter

from asking import ask, flags, require_same

GNUGO_FILES = "ABCDEFGHJKLMNOPQRST"
COLOURS = ["black", "white"]
KOMI = 7


class GnuGo:
    def __init__(self, size: int, superko: bool) -> None:
        program = shutil.which("gnugo") or "/usr/games/gnugo"
        command = [program, "--mode", "gtp", "--chinese-rules", "--situational-superko" if superko else "--simple-ko"]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.talk(f"boardsize {size}")
        self.talk(f"komi {KOMI}.5")

    def talk(self, command: str) -> list[str]:
        assert self.process.stdin and self.process.stdout
        print(command, file=self.process.stdin, flush=True)
        words = "".join(iter(self.process.stdout.readline, "\n")).split()
        assert words[0] == "=", (command, words)
        return words[1:]

    def points(self, command: str) -> set[str]:
        return {chr(ord("a") + GNUGO_FILES.index(point[0])) + point[1:] for point in self.talk(command)}

    def play(self, colour: str, point: str) -> None:
        self.talk(f"play {colour} {point if point == 'pass' else GNUGO_FILES[ord(point[0]) - ord('a')] + point[1:]}")


def stones(position: str, colour: str) -> set[str]:
    fields = (field.partition(": ") for field in position.split("; "))
    return {point for key, _, points in fields if key == f"{colour} stone" for point in points.split()}


def is_eye(point: str, own: set[str], size: int) -> bool:
    file, rank = ord(point[0]) - ord("a"), int(point[1:])
    around = [(file - 1, rank), (file + 1, rank), (file, rank - 1), (file, rank + 1)]
    return all(f"{chr(ord('a') + x)}{y}" in own for x, y in around if 0 <= x < size and 1 <= y <= size)


def main() -> None:
    given = flags(__doc__, games=10)
    chance, seen = random.Random(given.seed), Counter[str]()
    for size, superko in [(size, superko) for size in (5, 7, 9) for superko in (True, False)] * given.games:
        gnugo = GnuGo(size, superko)
        words = ["go", "--set", f"size={size}", "--set", f"superko={'yes' if superko else 'no'}"]
        after: list[str] = []
        while after[-2:] != ["pass", "pass"] and len(after) < 4 * size * size:
            colour = COLOURS[len(after) % 2]
            legal = gnugo.points(f"all_legal {colour}")
            board = {each: gnugo.points(f"list_stones {each}") for each in COLOURS}
            if chance.random() < 1 / given.every:
                ours = ask(given.binary, words, after)
                if ours.winners is not None:
                    require_same((superko, ours.winners), (False, []), words, after)
                    break
                require_same({each: stones(ours.position, each) for each in COLOURS}, board, words, after)
                require_same(set(ours.moves), legal | {"pass"}, words, after)
                seen["positions"] += 1
            sensible = sorted(point for point in legal if not is_eye(point, board[colour], size))
            after.append(chance.choice(sensible or ["pass"]))
            gnugo.play(colour, after[-1])
        # gnugo takes off the stones that it thinks dead, and these rules leave that to the players.
        if after[-2:] == ["pass", "pass"] and not gnugo.talk("final_status_list dead"):
            ours = ask(given.binary, words, after)
            if ours.winners:
                lead = ours.scores["black"] - ours.scores["white"] - 0.5
                theirs = gnugo.talk("final_score")[0]
                require_same(f"{ours.winners[0][0].upper()}+{abs(lead)}", theirs, words, after)
                seen["counts"] += 1
        gnugo.talk("quit")
    print(f"go: {6 * given.games} games agree; {dict(seen)}")


if __name__ == "__main__":
    main()

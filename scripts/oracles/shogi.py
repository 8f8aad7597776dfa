#!/usr/bin/env python3
"""Compares shogi with Debian's fairy-stockfish along random games: the legal moves, and SFEN read and written."""

import random
import re
import shutil
import subprocess

from asking import ask, flags, require_same

LONGEST = 300


class Engine:
    def __init__(self, command: list[str], *setup: str) -> None:
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.talk("uciok", "uci")
        self.talk("readyok", *setup, "isready")

    def talk(self, until: str, *commands: str) -> list[str]:
        assert self.process.stdin and self.process.stdout
        print(*commands, sep="\n", file=self.process.stdin, flush=True)
        lines = []
        for line in self.process.stdout:
            if line.startswith(until):
                break
            lines.append(line.strip())
        return lines

    def legal(self, after: list[str]) -> list[str]:
        lines = self.talk("Nodes", f"position startpos moves {' '.join(after)}", "go perft 1")
        return sorted(line.removesuffix(": 1") for line in lines if line.endswith(": 1"))

    def shown(self, after: list[str], label: str) -> str:
        lines = self.talk("readyok", f"position startpos moves {' '.join(after)}", "d", "isready")
        return next(line.removeprefix(label).strip() for line in lines if line.startswith(label))


def in_coordinates(move: str) -> str:
    squares, _, kind = move.partition("=")
    return squares.replace("-", "") + ("+" if kind and kind in "DHVOMT" else "")


def contents(sfen: str) -> list[str]:
    """The engine lists a hand in an order of its own."""
    board, side, hands, _ = sfen.split()
    return [board, side, *sorted(re.findall(r"\d*[A-Za-z]", hands))]


def main() -> None:
    given = flags(__doc__, games=20)
    chance = random.Random(given.seed)
    program = shutil.which("fairy-stockfish") or "/usr/games/fairy-stockfish"
    fairy = Engine([program], "setoption name UCI_Variant value shogi")
    own = Engine([given.binary, "uci", "shogi"])
    positions = 0
    for _ in range(given.games):
        after: list[str] = []
        while len(after) < LONGEST:
            # The engine lists a pawn's drop with mate, and scores it as a loss.
            legal = [move for move in fairy.legal(after) if not move.startswith("P@") or fairy.legal([*after, move])]
            if not legal or chance.random() < 1 / given.every:
                ours, sfen = ask(given.binary, ["shogi"], after), fairy.shown(after, "Sfen:")
                # A promotion that leaves no choice is written without its sign.
                expected = {move if move[:-1] in legal else move.rstrip("+") for move in legal}
                require_same({in_coordinates(move) for move in ours.moves}, expected, ["shogi"], after)
                require_same(ours.winners, None if legal else [["gote", "sente"][len(after) % 2]], ["shogi"], after)
                require_same(contents(own.shown(after, "Fen:")), contents(sfen), ["shogi"], after)
                for text in (sfen, fairy.shown(after, "Fen:")):
                    words = ["shogi", "--position", text]
                    require_same(ask(given.binary, words, []).moves, ours.moves, words, [])
                positions += 1
            if not legal:
                break
            after.append(chance.choice(legal))
    print(f"shogi: {given.games} games agree, at {positions} positions")


if __name__ == "__main__":
    main()

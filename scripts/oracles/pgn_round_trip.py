#!/usr/bin/env python3
"""Sends random games of each variant that python-chess knows through its PGN into houserules and back.

Every SAN that houserules writes must be python-chess's, every FEN on the way must be equal, python-chess must read the
moves back, and both must give a finished game the same result. It needs `pip install chess`."""

from __future__ import annotations

import argparse
import io
import random
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path

import chess
import chess.pgn
import chess.variant

VARIANTS: dict[str, type[chess.Board]] = {board.aliases[0]: board for board in chess.variant.VARIANTS}
SHUFFLED = "Chess960"


@dataclass
class Line:
    """One game as either program gives it."""

    moves: list[chess.Move] = field(default_factory=list)
    sans: list[str] = field(default_factory=list)
    fens: list[str] = field(default_factory=list)
    result: str = "*"


def comparable(fen: str) -> str:
    """With hands, the halfmove clock is left out: programs differ on whether the drop of a pawn sets it back."""
    if "[" not in fen:
        return fen
    position, _, number = fen.rsplit(" ", 2)
    return f"{position} {number}"


class Exporter(chess.pgn.StringExporter):
    """Writes python-chess's PGN, and keeps the SAN that went into it."""

    def __init__(self, line: Line) -> None:
        super().__init__(columns=80)
        self.line = line

    def write_token(self, token: str) -> None:
        if not token[0].isdigit() and token[0] != "*":
            self.line.sans.append(token.strip())
        super().write_token(token)


class Reader(chess.pgn.BaseVisitor[Line]):
    """Reads a game of houserules, in which a comment after each move gives the FEN."""

    def __init__(self) -> None:
        self.line = Line()

    def visit_move(self, board: chess.Board, move: chess.Move) -> None:
        self.line.moves.append(move)

    def visit_comment(self, comment: str | list[str]) -> None:
        self.line.fens.append(comparable(" ".join("".join(comment).split())))

    def visit_header(self, tagname: str, tagvalue: str) -> None:
        if tagname == "Result":
            self.line.result = tagvalue

    def result(self) -> Line:
        return self.line


def play(variant: str, rng: random.Random, most_plies: int) -> tuple[str, Line]:
    """A random game and its PGN. That leaves the result open, so that houserules has to find it."""
    board = chess.Board.from_chess960_pos(rng.randrange(960)) if variant == SHUFFLED else VARIANTS[variant]()
    game, line = chess.pgn.Game(), Line()
    game.setup(board)
    node: chess.pgn.GameNode = game
    while (legal := list(board.generate_legal_moves())) and len(line.moves) < most_plies:
        # Left to an even choice, castling and en passant would hardly occur.
        rare = [move for move in legal if board.is_castling(move) or board.is_en_passant(move)]
        move = rng.choice(rare if rare and rng.random() < 0.5 else legal)
        board.push(move)
        node = node.add_variation(move)
        line.moves.append(move)
        # Outside crazyhouse, python-chess marks a promoted king only for its own bookkeeping.
        line.fens.append(comparable(board.fen(promoted=isinstance(board, chess.variant.CrazyhouseBoard))))
    if not legal:
        line.result = board.result()
    return game.accept(Exporter(line)), line


def sans_of(pgn: str) -> list[str]:
    """The moves as they are written. A reader of PGN drops their signs of check."""
    movetext = pgn.split("\n\n", 1)[1]
    words = " ".join(part.split("}")[-1] for part in movetext.split("{")).split()
    return [word for word in words if not word[0].isdigit() and word != "*"]


def difference(expected: Line, pgn: str) -> str | None:
    found = chess.pgn.read_game(io.StringIO(pgn), Visitor=Reader)
    if found is None:
        return "python-chess finds no game in it"
    for theirs, ours in ((expected.sans, sans_of(pgn)), (expected.fens, found.fens)):
        for ply, (their_text, our_text) in enumerate(zip_longest(theirs, ours), 1):
            if their_text != our_text:
                return f"ply {ply}: python-chess has {their_text}, and houserules {our_text}"
    if found.moves != expected.moves or len(expected.moves) != len(expected.sans):
        return "python-chess reads other moves back"
    if found.result != expected.result:
        return f"python-chess gives the result {expected.result}, and houserules {found.result}"
    return None


def check(binary: Path, variant: str, games: int, most_plies: int, seed: int) -> bool:
    played = [play(variant, random.Random(f"{seed} {variant} {index}"), most_plies) for index in range(games)]
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "games.pgn")
        file.write_text("\n\n".join(pgn for pgn, _ in played), encoding="utf-8")
        command = [str(binary), "replay", str(file), "--to", "pgn", "--fens"]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
    written = ["[Event" + rest for rest in done.stdout.split("[Event")[1:]]
    if done.returncode != 0 or done.stderr or len(written) != games:
        faults = [f"{len(written)} games came back: {done.stderr[:1000]}"]
    else:
        pairs = enumerate(zip(played, written, strict=True), 1)
        faults = [f"game {number}, {fault}" for number, ((_, line), pgn) in pairs if (fault := difference(line, pgn))]
    plies = sum(len(line.moves) for _, line in played)
    finished = sum(line.result != "*" for _, line in played)
    print(f"{variant}: {games} games, {finished} finished, {plies} plies, {len(faults)} faults", flush=True)
    for fault in faults[:3]:
        print(f"  {fault}", flush=True)
    return not faults


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("variants", nargs="*", help=f"of {', '.join([*VARIANTS, SHUFFLED])}; all unless given")
    parser.add_argument("--games", type=int, default=2000, help="of each variant")
    parser.add_argument("--plies", type=int, default=200, help="after so many, a game is broken off")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    variants = args.variants or [*VARIANTS, SHUFFLED]
    verdicts = [check(args.binary, variant, args.games, args.plies, args.seed) for variant in variants]
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())

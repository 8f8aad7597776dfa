"""`houserules uci` against other engines, with python-chess as client and referee."""

import os
import random
from collections.abc import Mapping
from pathlib import Path

import chess
import chess.engine
import chess.variant

from .seat import Result, times

SECONDS = 0.1
# Nodes a second, until an engine has been timed.
FIRST_RATE = 500_000
RANDOM_MOVES = 2
# A longer game is a draw.
MOST_MOVES = 300


class Engine:
    """Gets its time as nodes, at the rate that it has shown so far, so that a busy machine favours neither side."""

    def __init__(self, engine: chess.engine.SimpleEngine) -> None:
        self.engine, self.seconds, self.nodes, self.moves = engine, 0.0, 0, 0

    def processor_time(self) -> float:
        fields = Path(f"/proc/{self.engine.transport.get_pid()}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def prepare(self, board: chess.Board, game: int) -> None:
        """Setting up a new game is not on the clock."""
        self.engine.play(board, chess.engine.Limit(depth=1), game=game)

    def play(self, board: chess.Board, game: int) -> chess.Move:
        rate = self.nodes / self.seconds if self.seconds >= SECONDS else FIRST_RATE
        nodes, before = round(rate * SECONDS), self.processor_time()
        played = self.engine.play(board, chess.engine.Limit(nodes=nodes), game=game, info=chess.engine.INFO_SCORE)
        if played.move is None or played.move not in board.legal_moves:
            raise SystemExit(f"{self.engine.id['name']} played {played.move} in {board.fen()}")
        used = self.processor_time() - before
        # A search that ends early, at a forced result, says nothing of the rate.
        if not ("score" in played.info and played.info["score"].is_mate()) and board.legal_moves.count() > 1:
            self.seconds, self.nodes, self.moves = self.seconds + used, self.nodes + nodes, self.moves + 1
        return played.move


def match(binary: Path, peer: list[str], options: Mapping[str, int | bool], variant: str, games: int) -> Result:
    """Each opening is played with either colour."""
    result, launch = Result(), chess.engine.SimpleEngine.popen_uci
    with launch([str(binary), "uci"], timeout=None) as own, launch(peer, timeout=None) as other:
        other.configure(options)
        ours, theirs = Engine(own), Engine(other)
        for number in range(games):
            board, opening = chess.variant.find_variant(variant)(), random.Random(number // 2)
            for _ in range(RANDOM_MOVES):
                board.push(opening.choice(list(board.legal_moves)))
            colour = chess.COLORS[number % 2]
            for engine in (ours, theirs):
                engine.prepare(board, number)
            while not is_over(board):
                board.push((ours if board.turn == colour else theirs).play(board, number))
            outcome = board.outcome()
            result.add(0.5 if outcome is None or outcome.winner is None else float(outcome.winner == colour))
    result.remark = times(ours.seconds, ours.moves, theirs.seconds, theirs.moves)
    return result


def is_over(board: chess.Board) -> bool:
    return board.is_game_over() or board.is_repetition() or board.is_fifty_moves() or board.ply() >= MOST_MOVES

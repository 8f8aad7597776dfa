"""`houserules uci` against other engines, with python-chess as client and referee."""

import os
import random
from collections.abc import Mapping
from pathlib import Path

import chess
import chess.engine
import chess.variant

from .seat import Result, times

RANDOM_MOVES = 2
# A longer game is a draw.
MOST_MOVES = 300


def processor_time(engine: chess.engine.SimpleEngine) -> float:
    fields = Path(f"/proc/{engine.transport.get_pid()}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def match(binary: Path, peer: str, options: Mapping[str, int | bool], variant: str, games: int) -> Result:
    """Each opening is played with either colour. An illegal move raises an error."""
    result, limit = Result(), chess.engine.Limit(time=0.1)
    launch = chess.engine.SimpleEngine.popen_uci
    with launch([str(binary), "uci"], timeout=60) as ours, launch(peer, timeout=60) as theirs:
        ours.configure({"Move Overhead": 0})
        theirs.configure({"Move Overhead": 0, **options})
        seconds, moves = {ours: 0.0, theirs: 0.0}, {ours: 0, theirs: 0}
        for number in range(games):
            board, opening = chess.variant.find_variant(variant)(), random.Random(number // 2)
            for _ in range(RANDOM_MOVES):
                board.push(opening.choice(list(board.legal_moves)))
            colour = chess.COLORS[number % 2]
            for engine in (ours, theirs):
                # Setting up a new game is not on the clock.
                engine.play(board, chess.engine.Limit(depth=1), game=number)
                seconds[engine] -= processor_time(engine)
            while not is_over(board):
                engine = ours if board.turn == colour else theirs
                move = engine.play(board, limit, game=number).move
                if move is None or move not in board.legal_moves:
                    raise SystemExit(f"{engine.id['name']} played {move} in {board.fen()}")
                board.push(move)
                moves[engine] += 1
            for engine in (ours, theirs):
                seconds[engine] += processor_time(engine)
            outcome = board.outcome()
            result.shares.append(0.5 if outcome is None or outcome.winner is None else float(outcome.winner == colour))
        result.remark = times(seconds[ours], moves[ours], seconds[theirs], moves[theirs])
    return result


def is_over(board: chess.Board) -> bool:
    return board.is_game_over() or board.is_repetition() or board.is_fifty_moves() or board.ply() >= MOST_MOVES

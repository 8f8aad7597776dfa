#!/usr/bin/env python3
"""Plays whole games between `houserules uci` and Fairy-Stockfish, with python-chess as client, referee and clock.

It prints the table of docs/engines.md, and exits with 1 if either engine makes an illegal move or runs out of time.
"""

import argparse
import os
import random
import shutil
import time
from collections import Counter
from pathlib import Path

import chess
import chess.engine
import chess.variant

ROOT = Path(__file__).resolve().parent.parent
VARIANTS = ["chess", "crazyhouse", "antichess"]
RANDOM_MOVES = 2


def play(
    board: chess.Board, engines: dict[chess.Color, chess.engine.SimpleEngine], clock: float, increment: float
) -> str:
    """Plays the game to its end, and gives the result. python-chess raises an error at an illegal move."""
    clocks = dict.fromkeys(chess.COLORS, clock)
    game = object()
    for engine in engines.values():
        # Setting up a new game is not on the clock.
        engine.play(board, chess.engine.Limit(depth=1), game=game)
    while not board.is_game_over(claim_draw=True):
        engine = engines[board.turn]
        limit = chess.engine.Limit(
            white_clock=clocks[chess.WHITE], black_clock=clocks[chess.BLACK], white_inc=increment, black_inc=increment
        )
        started = time.monotonic()
        move = engine.play(board, limit, game=game, info=chess.engine.INFO_ALL).move
        clocks[board.turn] -= time.monotonic() - started
        if clocks[board.turn] < 0:
            raise SystemExit(f"{engine.id['name']} lost on time in {board.fen()}")
        if move is None or move not in board.legal_moves:
            raise SystemExit(f"{engine.id['name']} played {move} in {board.fen()}")
        clocks[board.turn] += increment
        board.push(move)
    return board.result(claim_draw=True)


def match(
    variant: str, ours: chess.engine.SimpleEngine, theirs: chess.engine.SimpleEngine, args: argparse.Namespace
) -> str:
    """Each opening is played once with either colour."""
    results: Counter[str] = Counter()
    moves = 0
    for number in range(args.games):
        board, opening = chess.variant.find_variant(variant)(), random.Random(number // 2)
        for _ in range(RANDOM_MOVES):
            board.push(opening.choice(list(board.legal_moves)))
        colour = chess.COLORS[number % 2]
        result = play(board, {colour: ours, not colour: theirs}, args.clock, args.increment)
        results["=" if result == "1/2-1/2" else "+" if (result == "1-0") == colour else "−"] += 1
        moves += board.ply() - RANDOM_MOVES
    return f"{' '.join(f'{sign}{results[sign]}' for sign in '+=−')} | {moves}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("variants", nargs="*", default=VARIANTS, help="as python-chess names them")
    parser.add_argument("--binary", type=Path, default=ROOT / "target/release/houserules")
    parser.add_argument("--games", type=int, default=4, help="of each variant against each strength")
    parser.add_argument("--clock", type=float, default=3.0, help="seconds for a game")
    parser.add_argument("--increment", type=float, default=0.05, help="seconds for each move")
    parser.add_argument("--skill", type=int, nargs="+", default=[3, 20], help="Fairy-Stockfish's Skill Level")
    args = parser.parse_args()
    peer = shutil.which("fairy-stockfish", path=os.environ["PATH"] + os.pathsep + "/usr/games")
    if peer is None:
        raise SystemExit("the match needs fairy-stockfish")
    launch = chess.engine.SimpleEngine.popen_uci
    with launch([str(args.binary), "uci"]) as ours, launch(peer) as theirs:
        for variant in args.variants:
            for skill in args.skill:
                theirs.configure({"Skill Level": skill, "Move Overhead": 30})
                print(f"| {variant} | {skill} | {match(variant, ours, theirs, args)} |", flush=True)


if __name__ == "__main__":
    main()

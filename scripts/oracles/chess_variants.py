#!/usr/bin/env python3
"""Compares the legal moves and the winners of chess variants with python-chess, along random games."""

import random
from collections import Counter

import chess
import chess.variant
from asking import ask, flags, require_same

GAMES = {
    "chess960": "chess",
    "horde": "horde",
    "racing-kings": "racingkings",
    "giveaway-official": "giveaway",
    "suicide-chess": "suicide",
}
# Castling hardly ever arises in random giveaway from the usual start.
OPEN_RANKS = "r3k2r/pppppppp/8/8/8/8/PPPPPPPP/R3K2R w KQkq - 0 1"


def start(game: str, chance: random.Random) -> chess.Board:
    if game == "chess960":
        board = chess.Board.from_chess960_pos(chance.randrange(960))
        for square, piece in board.piece_map().items():
            if piece.piece_type in (chess.QUEEN, chess.BISHOP, chess.KNIGHT) and chance.random() < 0.5:
                board.remove_piece_at(square)
        return board
    board = chess.variant.find_variant(GAMES[game])()
    if game == "giveaway-official" and chance.random() < 0.5:
        board.set_fen(OPEN_RANKS)
    return board


def spelled(board: chess.Board, move: chess.Move) -> str:
    if board.is_castling(move):
        return "O-O" if board.is_kingside_castling(move) else "O-O-O"
    uci = move.uci()
    return f"{uci[:2]}-{uci[2:4]}" + (f"={uci[4].upper()}" if move.promotion else "")


def winners(board: chess.Board, game: str) -> list[str] | None:
    """The draws that python-chess leaves to a claim come at once. Of the five, only Chess960 knows dead material."""
    if not any(board.legal_moves):
        outcome = board.outcome()
        return [] if outcome is None or outcome.winner is None else [chess.COLOR_NAMES[outcome.winner]]
    dead = game == "chess960" and board.is_insufficient_material()
    return [] if dead or board.halfmove_clock >= 100 or board.is_repetition() else None


def main() -> None:
    given = flags(__doc__, games=50)
    chance = random.Random(given.seed)
    for game in GAMES:
        seen: Counter[str] = Counter()
        for _ in range(given.games):
            board = start(game, chance)
            words = [game, "--position", board.shredder_fen() if board.chess960 else board.fen()]
            after: list[str] = []
            while True:
                result = winners(board, game)
                legal = {spelled(board, move): move for move in board.legal_moves} if result is None else {}
                castles = any(text.startswith("O") for text in legal)
                if result is not None or chance.random() < (0.5 if castles else 1 / given.every):
                    ours = ask(given.binary, words, after)
                    require_same(ours.winners, result, words, after)
                    require_same(set(ours.moves), set(legal), words, after)
                    seen.update(["positions"] + ["with castling"] * castles)
                if result is not None:
                    seen[result[0] if result else "drawn"] += 1
                    break
                after.append(chance.choice(sorted(legal)))
                board.push(legal[after[-1]])
        print(f"{game}: {given.games} games agree; {dict(seen)}")


if __name__ == "__main__":
    main()

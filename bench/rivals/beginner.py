"""`bot:1` against a scripted beginner, who wins in one if that can be done, or takes what hangs, or moves at random."""

import random

import chess

from .seat import Result, Seat, interval

WORTHS = {chess.PAWN: 1, chess.KNIGHT: 3, chess.BISHOP: 3, chess.ROOK: 5, chess.QUEEN: 9, chess.KING: 0}
MOST_TURNS = 600


def chess_move(board: chess.Board, rng: random.Random) -> chess.Move:
    """A piece hangs if nothing guards it, or if it is worth more than its taker. A pawn becomes a queen."""

    def gain(move: chess.Move) -> int:
        board.push(move)
        mates, is_guarded = board.is_checkmate(), board.is_attacked_by(board.turn, move.to_square)
        board.pop()
        taker, taken = (WORTHS[board.piece_type_at(at) or chess.KING] for at in (move.from_square, move.to_square))
        return 100 if mates else max(0, taken - taker * is_guarded)

    moves = [move for move in board.legal_moves if move.promotion in (None, chess.QUEEN)]
    rng.shuffle(moves)
    return max(moves, key=gain)


def play_chess(seat: Seat, us: int, rng: random.Random) -> None:
    board = chess.Board()
    while seat.share(us) is None:
        if board.turn == chess.COLORS[us]:
            start, end = map(chess.parse_square, seat.go()[0].split(">"))
            moves = [move for move in board.legal_moves if (move.from_square, move.to_square) == (start, end)]
            move = moves[0] if len(moves) == 1 else promotion(moves, seat.ask("position"), us)
        else:
            move = chess_move(board, rng)
            seat.ask(f"type {move.uci()}")
        board.push(move)


def promotion(moves: list[chess.Move], position: str, side: int) -> chess.Move:
    def stands(move: chess.Move) -> bool:
        piece = f"{chess.COLOR_NAMES[side == 0]} {chess.piece_name(move.promotion or chess.PAWN)}:"
        return chess.square_name(move.to_square) in position.partition(piece)[2].partition(";")[0]

    return next(filter(stands, moves))


def play_draughts(seat: Seat, us: int, rng: random.Random) -> None:
    """The rules make it take what hangs, and as much as it can."""
    for _ in range(MOST_TURNS):
        if seat.share(us) is not None:
            return
        if seat.ask("position").startswith(f"turn={chess.COLOR_NAMES[us == 0]}"):
            seat.go()
        else:
            seat.do(rng.choice(sorted(seat.ask("winning").split() or seat.ask("legal").split())))


def match(seat: Seat, game: str, games: int) -> Result:
    result = Result()
    for number in range(games):
        seat.ask(f"new {game} 1 {number}")
        (play_chess if game == "chess" else play_draughts)(seat, number % 2, random.Random(number))
        share = seat.share(number % 2)
        result.add(0.5 if share is None else share)
    result.remark = f"loses {interval(result.shares.count(0), games)}"
    return result

"""A bot against GNU Backgammon at 0-ply, in single games with no cube and no gammons."""

import random
import re
import subprocess
from pathlib import Path

from .seat import Result, Seat, even_less

SIDES = ["white", "black"]
BAR = 24
# For each side, how many checkers stand on its own points from the ace point on, and then on the bar.
Board = list[list[int]]


def name(point: int, side: int) -> str:
    return "bar" if point == BAR else str(24 - point if side else point + 1)


def read(position: str) -> Board:
    board = []
    for side, colour in enumerate(SIDES):
        field = position.partition(f"{colour} checker:")[2].partition(";")[0]
        piles = {place: int(count or 1) for place, count in re.findall(r" (\w+)(?:\*(\d+))?", field)}
        board.append([piles.get(name(point, side), 0) for point in range(BAR + 1)])
    return board


def match(seat: Seat, gnubg: str, level: int, games: int) -> Result:
    """Each sequence of throws is played from either side. Our rules check every move of gnubg's."""
    command = [gnubg, "--tty", "--quiet", "--no-rc", "--python", str(Path(__file__).with_name("inside_gnubg.py"))]
    result, losses = Result(), [0.0] * games
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as peer:

        def ask(*numbers: int) -> list[str]:
            assert peer.stdin and peer.stdout
            print(*numbers, file=peer.stdin, flush=True)
            return next(line for line in peer.stdout if line.startswith("answer")).split()[1:]

        for number in range(games):
            dice, us, mover, is_first = random.Random(number // 2), number % 2, 0, True
            seat.ask(f"new backgammon,roll_off=no {level} {number}")
            while (share := seat.share(us)) is None:
                throw = dice.sample(range(1, 7), 2) if is_first else [dice.randint(1, 6), dice.randint(1, 6)]
                board = read(seat.ask("position"))
                seat.ask(f"type roll {throw[0]} {throw[1]}")
                if mover == us:
                    seat.go()
                    after = read(seat.ask("position"))
                    losses[number] += float(ask(*throw, *board[1 - us], *board[us], *after[1 - us], *after[us])[0])
                else:
                    points = [int(word) for word in ask(*throw, *board[us], *board[mover])]
                    places = ["off" if point == 0 else name(point - 1, mover) for point in points]
                    moves = [f"{start}/{end}" for start, end in zip(places[::2], places[1::2], strict=True)]
                    seat.ask(f"type {' '.join(moves) or 'pass'}")
                mover, is_first = 1 - mover, False
            result.add(share)
    pace = 1000 * seat.seconds / seat.turns
    result.remark = f"{even_less(losses)} by gnubg's own estimate of each move; {pace:.0f} ms a turn"
    return result

"""A bot against the exact best strategy for `pig`: to 50, with equal turns, where a tie is a win for both."""

import random
from functools import cache

from .seat import Result, Seat, even_less

TARGET = 50
# No player is better off for risking more than this.
HIGHEST = 130

# For the mover and both scores: the first player's points at the start of a turn.
STARTS: dict[tuple[int, int, int], float] = {}


def at_start(mover: int, first: int, second: int) -> float:
    if mover == 0 and max(first, second) >= TARGET:
        return 0.5 if first == second else float(first > second)
    return STARTS[mover, first, second]


def turn(mover: int, first: int, second: int, lost: float) -> list[tuple[float, float]]:
    """For each pot, the first player's points after stopping and after throwing. `lost` is those after a 1."""
    best, options = min if mover else max, [(0.0, 0.0)] * (HIGHEST + 7)
    values = [0.0] * len(options)
    for pot in reversed(range(len(options))):
        scores = (first, second + pot) if mover else (min(first + pot, HIGHEST), second)
        stop = at_start(1 - mover, *scores) if pot else lost
        throw = (lost + sum(values[pot + 2 : pot + 7])) / 6 if pot <= HIGHEST else lost
        options[pot], values[pot] = (stop, throw), best(stop, throw)
    return options


def after_two_lost_turns(first: int, second: int, guess: float) -> float:
    """What the first player's points at the start of a turn would be, if they were so many after both had thrown a 1."""
    STARTS[0, first, second] = guess
    STARTS[1, first, second] = turn(1, first, second, at_start(0, first, second))[0][1]
    return turn(0, first, second, STARTS[1, first, second])[0][1] if first < TARGET else guess


@cache
def solve() -> None:
    """Scores only rise, so each pair of them depends on higher ones, and on itself. The secant method settles that."""
    for first in reversed(range(HIGHEST + 1)):
        guess = 0.5
        for second in reversed(range(TARGET)):
            error, slope = after_two_lost_turns(first, second, guess) - guess, -0.7
            while abs(error) > 1e-7:
                step = -error / slope
                guess += step
                error, before = after_two_lost_turns(first, second, guess) - guess, error
                slope = (error - before) / step


@cache
def options(mover: int, first: int, second: int) -> list[tuple[float, float]]:
    return turn(mover, first, second, at_start(1 - mover, first, second))


def match(seat: Seat, level: int, games: int) -> Result:
    """Also adds up what each of the bot's choices gave away, which tells its true score far better than the games do."""
    solve()
    result, losses = Result(), []
    for number in range(games):
        dice, us, mover, scores, loss = random.Random(number // 2), number % 2, 0, [0, 0], 0.0
        seat.ask(f"new pig,roll_off=no {level} {number}")
        while (share := seat.share(us)) is None:
            pot = 0
            while True:
                face = dice.randint(1, 6)
                seat.ask(f"type roll {face}")
                pot = 0 if face == 1 else pot + face
                if not pot:
                    break
                stop, throw = ((1 - value if mover else value) for value in options(mover, *scores)[min(pot, HIGHEST)])
                stops = seat.go() == ["stop"] if mover == us else stop >= throw
                loss += max(stop, throw) - (stop if stops else throw)
                if stops:
                    if mover != us:
                        seat.do("stop")
                    break
            scores[mover] = min(scores[mover] + pot, HIGHEST)
            mover = 1 - mover
        result.add(share)
        losses.append(loss)
    result.remark = f"{even_less(losses)} by the exact worth of its choices"
    return result

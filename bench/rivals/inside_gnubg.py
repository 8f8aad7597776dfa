"""Runs in gnubg's own Python. It answers two dice and a board, the mover's half last, with the best moves at 0-ply.

If another board follows, it answers with the chance to win that the mover gave away by playing to that one.
"""

import sys

import gnubg  # type: ignore[import-not-found, unused-ignore]

# In a match to one point, a gammon counts for nothing.
ONE_POINT = gnubg.cubeinfo(1, -1, 1, 1, (0, 0), 0)
ZERO_PLY = gnubg.evalcontext(0, 0, 1, 0, 0.0)
BAR = 24


def chance(rival: list[int], mover: list[int]) -> float:
    """The mover's, once the turn is over."""
    return 1 - float(gnubg.evaluate((tuple(mover), tuple(rival)), ONE_POINT, ZERO_PLY)[0]) if any(mover) else 1.0


for line in sys.stdin:
    first, second, *counts = map(int, line.split())
    rival, mover, played = counts[:25], counts[25:50], counts[50:]
    points = gnubg.findbestmove((tuple(rival), tuple(mover)), ONE_POINT, ZERO_PLY, (first, second))
    if not played:
        print("answer", *points, flush=True)
        continue
    for start, end in zip(points[::2], points[1::2], strict=True):
        mover[start - 1] -= 1
        if end > 0:
            mover[end - 1] += 1
            rival[BAR] += rival[BAR - end]
            rival[BAR - end] = 0
    print("answer", chance(rival, mover) - chance(played[:25], played[25:]), flush=True)

"""Runs in gnubg's own Python. It answers two dice and a board, the mover's half last, with the best moves at 0-ply."""

import sys

import gnubg  # type: ignore[import-not-found, unused-ignore]

# In a match to one point, a gammon counts for nothing.
ONE_POINT = gnubg.cubeinfo(1, -1, 1, 1, (0, 0), 0)
ZERO_PLY = gnubg.evalcontext(0, 0, 1, 0, 0.0)

for line in sys.stdin:
    first, second, *counts = map(int, line.split())
    board = (tuple(counts[:25]), tuple(counts[25:]))
    print("moves", *gnubg.findbestmove(board, ONE_POINT, ZERO_PLY, (first, second)), flush=True)

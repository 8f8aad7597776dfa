"""A bot in its seat, and what a match comes to."""

import math
import statistics
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

Z = 1.96


class Seat:
    """Talks to `strength seat`, which bench/bots.rs describes."""

    def __init__(self, strength: Path) -> None:
        self.process = subprocess.Popen([strength, "seat"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.seconds = 0.0
        self.turns = 0

    def ask(self, line: str) -> str:
        assert self.process.stdin and self.process.stdout
        print(line, file=self.process.stdin, flush=True)
        answer: str = self.process.stdout.readline()
        if not answer:
            raise SystemExit(f"the bot stopped at `{line}`")
        return answer.strip()

    def go(self) -> list[str]:
        seconds, *decisions = self.ask("go").split()
        self.seconds += float(seconds)
        self.turns += 1
        return decisions

    def do(self, decision: str) -> None:
        if legal := self.ask(f"do {decision}"):
            raise SystemExit(f"`{decision}` is none of {legal} in {self.ask('position')}")

    def share(self, side: int) -> float | None:
        """The side's points, once the game is over."""
        winners = self.ask("winners")
        return None if not winners else 0.5 if winners in "03" else float(int(winners) >> side & 1)


@dataclass
class Result:
    # Our points in each game.
    shares: list[float] = field(default_factory=list)
    remark: str = ""

    def add(self, share: float) -> None:
        """A long match shows how it stands."""
        self.shares.append(share)
        print(self.record(), end="\r", file=sys.stderr, flush=True)

    def record(self) -> str:
        wins, losses = self.shares.count(1), self.shares.count(0)
        return f"+{wins} ={len(self.shares) - wins - losses} −{losses}"

    def score(self) -> str:
        return interval(sum(self.shares), len(self.shares))


def interval(points: float, games: int) -> str:
    """The share with Wilson's 95% interval, which draws make wider than it need be."""
    share, spread = points / games, Z * Z / games
    middle, reach = share + spread / 2, Z * math.sqrt((share * (1 - share) + spread / 4) / games)
    low, high = ((middle + sign * reach) / (1 + spread) for sign in (-1, 1))
    return f"{share:.0%} ({abs(100 * low):.0f}–{100 * high:.0f})"


def even_less(losses: list[float]) -> str:
    """The score of a player who gave away so much of a win in each game, with its 95% interval."""
    return f"{0.5 - statistics.mean(losses):.1%} ± {100 * Z * statistics.stdev(losses) / math.sqrt(len(losses)):.1f}"


def times(ours: float, our_turns: int, theirs: float, their_turns: int) -> str:
    return f"{1000 * ours / our_turns:.0f} ms a turn against {1000 * theirs / their_turns:.0f}"

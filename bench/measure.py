"""Times programs, ours and the peers' alike."""

import json
import resource
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tools

Command = Sequence[str | Path]

ROUNDS = 3
# No further round begins once a row has taken so many seconds.
ROW_SECONDS = 5.0


class Failed(Exception):
    """A program failed, or took too long."""


@dataclass(frozen=True)
class Run:
    output: str
    errors: str
    cpu: float
    wall: float


@dataclass(frozen=True)
class Count:
    nodes: int
    seconds: float

    @property
    def rate(self) -> float:
        return self.nodes / self.seconds


def run(command: Command, text: str = "", timeout: float | None = None) -> Run:
    """Runs a program to its end. The times include its start."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    started = time.perf_counter()
    try:
        done = subprocess.run(command, input=text, capture_output=True, text=True, timeout=timeout, check=False)
    except subprocess.TimeoutExpired as expired:
        raise Failed(f"`{' '.join(map(str, command))}` took too long") from expired
    wall = time.perf_counter() - started
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if done.returncode != 0:
        raise Failed(f"`{' '.join(map(str, command))}` failed:\n{done.stderr}")
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return Run(done.stdout, done.stderr, cpu, wall)


def peak_megabytes(command: Command) -> float:
    """A child of this script would start with the script's own peak, so GNU time stands between them."""
    return int(run([tools.debian_program("time"), "--format", "%M", *command]).errors.split()[-1]) * 1024 / 1e6


def best_of(contenders: Sequence[Callable[[], Count]]) -> list[Count]:
    """The best run of each. They take turns, so that a busy moment does not fall on one alone."""
    started = time.perf_counter()
    rounds: list[list[Count]] = []
    while len(rounds) < ROUNDS and time.perf_counter() - started < ROW_SECONDS:
        rounds.append([contender() for contender in contenders])
    return [max(counts, key=lambda count: count.rate) for counts in zip(*rounds, strict=True)]


class Counter:
    """A program that prints a count as its last word. The time of its start is left out."""

    def __init__(self, work: Callable[[int], Run]) -> None:
        self.work = work
        self.start = min(work(1).cpu for _ in range(ROUNDS))

    def __call__(self, depth: int) -> Count:
        done = self.work(depth)
        return Count(int(done.output.split()[-1]), max(done.cpu - self.start, 1e-4))


@dataclass(frozen=True)
class Batch:
    """Some random games."""

    games: int
    turns: int
    moves: int
    seconds: float
    engine: str


class RandomGames:
    """Runs `simulate` on one thread, with as many games as take about so many seconds. Its start is left out."""

    def __init__(self, binary: Path, game: Sequence[str], seconds: float) -> None:
        self.command: Command = [binary, "simulate", *game, "--seed", "1", "--study", "0", "--json"]
        self.start = min(run(self.command_for(1)).cpu for _ in range(ROUNDS))
        self.games = 100
        while (spent := self().seconds) < seconds / 8:
            self.games *= 6
        self.games = max(self.games // 2, round(self.games * seconds / spent))

    def command_for(self, games: int, threads: int = 1) -> Command:
        return [*self.command, "--games", str(games), "--threads", str(threads)]

    def __call__(self) -> Batch:
        done = run(self.command_for(self.games))
        report: dict[str, Any] = json.loads(done.output)
        moves = sum(usage["times"] for usage in report["moves"].values())
        return Batch(self.games, report["turns"], moves, max(done.cpu - self.start, 1e-4), report["engine"])

"""Times programs, ours and the peers' alike."""

import json
import resource
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import tools

Command = Sequence[str | Path]

ROUNDS = 3
# No further round begins once a row has taken so many seconds of processor time.
ROW_SECONDS = 2.0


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


def run(command: Command, text: str = "", most_seconds: int | None = None) -> Run:
    """Runs a program to its end, or for so much processor time. The times include its start."""
    limit = most_seconds and partial(resource.setrlimit, resource.RLIMIT_CPU, (most_seconds, most_seconds))
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    started = time.perf_counter()
    done = subprocess.run(command, input=text, capture_output=True, text=True, preexec_fn=limit or None, check=False)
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
    rounds: list[list[Count]] = []
    while len(rounds) < ROUNDS and sum(count.seconds for counts in rounds for count in counts) < ROW_SECONDS:
        rounds.append([contender() for contender in contenders])
    return [max(counts, key=lambda count: count.rate) for counts in zip(*rounds, strict=True)]


class Counter:
    """A program that prints a count as its last word. The time of its start is left out."""

    def __init__(self, work: Callable[[int], Run]) -> None:
        self.work = work
        self.start = min(work(1).cpu for _ in range(2))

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


class RandomGames:
    """Runs `simulate` on one thread, with as many games as take about so many seconds. Its start is left out."""

    def __init__(self, binary: Path, game: Sequence[str], seconds: float) -> None:
        self.command: Command = [binary, "simulate", *game, "--seed", "1", "--study", "0", "--json"]
        starts = [run(self.command_for(1)) for _ in range(2)]
        self.start = min(start.cpu for start in starts)
        self.engine: str = json.loads(starts[0].output)["engine"]
        self.games = 20
        while (spent := self().seconds) < seconds / 8:
            self.games *= 6
        self.games = max(self.games // 2, round(self.games * seconds / spent))

    def command_for(self, games: int, threads: int = 1) -> Command:
        return [*self.command, "--games", str(games), "--threads", str(threads)]

    def __call__(self) -> Batch:
        done = run(self.command_for(self.games))
        report: dict[str, Any] = json.loads(done.output)
        moves = sum(usage["times"] for usage in report["moves"].values())
        return Batch(self.games, report["turns"], moves, max(done.cpu - self.start, 1e-4))

    def turns(self) -> Count:
        batch = self()
        return Count(batch.turns, batch.seconds)

    def moves(self) -> Count:
        batch = self()
        return Count(batch.moves, batch.seconds)

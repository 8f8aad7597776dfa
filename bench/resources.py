"""Threads, start-up time and memory."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path

from measure import Command, Count, RandomGames, best_of, peak_megabytes, run
from table import Row, Table, judged, ratio

TWO_THREADS = 1.8
START_MILLISECONDS = 30
START_MEGABYTES = 20
# Two runs of the same command differ by about this much.
MEMORY_NOISE = 1.1
STARTS = 5


def two_threads(command_for: Callable[[int], Command]) -> list[str]:
    def time(threads: int) -> Count:
        return Count(1, run(command_for(threads)).wall)

    one, two = (count.seconds for count in best_of([partial(time, 1), partial(time, 2)]))
    return [f"{TWO_THREADS}×", f"{ratio(one / two, TWO_THREADS)} ({one:.2f} s and {two:.2f} s)"]


def simulate_on_two_threads(binary: Path) -> list[str]:
    games = RandomGames(binary, ["chess"], 1.0)
    return two_threads(partial(games.command_for, games.games))


def perft_on_two_threads(binary: Path) -> list[str]:
    return two_threads(lambda threads: [binary, "perft", "capablanca-chess", "6", "--threads", str(threads)])


def worst_start(binary: Path, cost: Callable[[Command], float], target: int, unit: str) -> list[str]:
    games = [game["id"] for game in json.loads(run([binary, "list", "--json"]).output)]
    costs = sorted((cost([binary, "moves", game]), game) for game in games)
    (median, _), (worst, game) = costs[len(costs) // 2], costs[-1]
    return [
        f"{target} {unit}",
        f"{judged(f'{worst:.1f} {unit}', worst <= target)} (`{game}`; median {median:.1f} {unit})",
    ]


def milliseconds(command: Command) -> float:
    return 1000 * min(run(command).wall for _ in range(STARTS))


def memory_of_long_run(binary: Path) -> list[str]:
    command: Command = [binary, "simulate", "connect-four", "--threads", "1", "--games"]
    few, many = (peak_megabytes([*command, str(games)]) for games in (1000, 1_000_000))
    return ["no more", judged(f"{many:.1f} MB and {few:.1f} MB", many <= few * MEMORY_NOISE)]


def resources_table(binary: Path) -> Table:
    rows = [
        Row("`simulate chess`, two threads against one", partial(simulate_on_two_threads, binary)),
        Row("`perft capablanca-chess 6`, two threads against one", partial(perft_on_two_threads, binary)),
        Row("Slowest start of a built-in game", partial(worst_start, binary, milliseconds, START_MILLISECONDS, "ms")),
        Row("Most memory at the start of one", partial(worst_start, binary, peak_megabytes, START_MEGABYTES, "MB")),
        Row(
            "Memory of `simulate connect-four`, a million games against a thousand", partial(memory_of_long_run, binary)
        ),
    ]
    return Table("resources", "Threads, start and memory", ["Work", "Target", "Measured"], rows)

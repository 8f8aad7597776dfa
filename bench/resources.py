"""Threads, bit instructions, start-up time, memory and long records."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path

import tools
from measure import Command, Count, Counter, RandomGames, best_of, peak_megabytes, run
from table import Row, Table, judged, ratio

TWO_THREADS = 1.8
START_MILLISECONDS = 30
START_MEGABYTES = 20
# Two runs of the same command differ by about this much.
MEMORY_NOISE = 1.1
STARTS = 3
SHORT_GAME = '[Result "0-1"]\n\n1. f3 e5 2. g4 Qh4# 0-1\n\n'
TO_AND_FRO = "Nf3 Nf6 Ng1 Ng8\n"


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


def gain_over_portable_code(binary: Path, game: str, depth: int) -> list[str]:
    def counter(*variables: str) -> Counter:
        return Counter(lambda depth: run(["env", *variables, binary, "perft", game, str(depth), "--threads", "1"]))

    modern, portable = best_of([partial(count, depth) for count in (counter(), counter("HOUSERULES_PORTABLE=1"))])
    return ["", ratio(modern.rate / portable.rate)]


def replay_of_copies(binary: Path, target: str, text: str, *copies: int) -> list[str]:
    record, cells = tools.STORE / "record.pgn", []
    record.parent.mkdir(parents=True, exist_ok=True)
    for count in copies:
        record.write_text(text * count, encoding="utf-8")
        command: Command = [binary, "replay", record]
        cells.append(
            f"{1000 * min(run(command).cpu for _ in range(STARTS)):,.0f} ms in {peak_megabytes(command):.1f} MB"
        )
    return [target, "; ".join(cells)]


def worst_start(binary: Path, command: Command, cost: Callable[[Command], float], target: int, unit: str) -> list[str]:
    games = [game["id"] for game in json.loads(run([binary, "list", "--json"]).output)]
    costs = sorted((cost([*command, game]), game) for game in games)
    (median, _), (worst, game) = costs[len(costs) // 2], costs[-1]
    return [
        f"{target} {unit}",
        f"{judged(f'{worst:.1f} {unit}', worst <= target)} (`{game}`; median {median:.1f} {unit})",
    ]


def milliseconds(command: Command) -> float:
    return 1000 * min(run(command).cpu for _ in range(STARTS))


def memory_of_long_run(binary: Path) -> list[str]:
    command: Command = [binary, "simulate", "connect-four", "--threads", "1", "--games"]
    few, many = (peak_megabytes([*command, str(games)]) for games in (1000, 1_000_000))
    return ["no more", judged(f"{many:.1f} MB and {few:.1f} MB", many <= few * MEMORY_NOISE)]


def resources_table(binary: Path) -> Table:
    play: Command = ["env", f"XDG_STATE_HOME={tools.STORE}", binary, "play", "--players", "human"]
    moves: Command = [binary, "moves"]
    rows = [
        *(
            Row(f"`perft {game} {depth}`, against portable code", partial(gain_over_portable_code, binary, game, depth))
            for game, depth in [("chess", 6), ("turkish-draughts-official", 8)]
        ),
        Row("Slowest start of `play`", partial(worst_start, binary, play, milliseconds, START_MILLISECONDS, "ms")),
        Row(
            "Most memory at the start of `play`",
            partial(worst_start, binary, play, peak_megabytes, START_MEGABYTES, "MB"),
        ),
        Row(
            "Slowest `moves` at the start", partial(worst_start, binary, moves, milliseconds, START_MILLISECONDS, "ms")
        ),
        Row("Most memory of that", partial(worst_start, binary, moves, peak_megabytes, START_MEGABYTES, "MB")),
        Row(
            "Memory of `simulate connect-four`, a million games against a thousand", partial(memory_of_long_run, binary)
        ),
        Row(
            "`replay` of 1,000, 10,000 and 100,000 short games",
            partial(replay_of_copies, binary, "no more memory", SHORT_GAME, 1000, 10_000, 100_000),
        ),
        Row(
            "`replay` of one game of 100, 1,000 and 10,000 moves",
            partial(replay_of_copies, binary, "in step", TO_AND_FRO, 25, 250, 2500),
        ),
    ]
    return Table("resources", "Start and memory", ["Work", "Target", "Measured"], rows)


def threads_table(binary: Path) -> Table:
    """The only rows that go by the clock, so the machine must be idle."""
    rows = [
        Row("`simulate chess`", partial(simulate_on_two_threads, binary)),
        Row("`perft capablanca-chess 6`", partial(perft_on_two_threads, binary)),
    ]
    return Table("threads", "Two threads against one", ["Work", "Target", "Measured"], rows)

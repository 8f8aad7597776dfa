"""Times one piece of work, ours or a peer's, in CPU seconds."""

import json
import os
import re
import resource
import shutil
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Run:
    output: str
    cpu: float
    wall: float


def run(command: Sequence[str | Path], text: str = "") -> Run:
    """Runs a program to its end. The times include its start."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    started = time.perf_counter()
    done = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
    wall = time.perf_counter() - started
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if done.returncode != 0:
        raise SystemExit(f"{' '.join(map(str, command))} failed:\n{done.stderr}")
    return Run(done.stdout, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, wall)


def perft(command: Sequence[str | Path]) -> tuple[int, float]:
    """The count on a program's last line, and the time it took."""
    done = run(command)
    return int(done.output.split()[-1]), done.cpu


def fairy_stockfish_perft(variant: str, depth: int) -> tuple[int, float]:
    """The time leaves out the program's start, in which it builds tables for every variant."""
    program = shutil.which("fairy-stockfish", path=os.environ["PATH"] + os.pathsep + "/usr/games")
    if program is None:
        raise SystemExit("the benchmark needs fairy-stockfish")
    opening = f"uci\nsetoption name UCI_Variant value {variant}\nposition startpos\n"
    idle = run([program], f"{opening}go perft 1\nquit\n")
    busy = run([program], f"{opening}go perft {depth}\nquit\n")
    return int(re.findall(r"Nodes searched: (\d+)", busy.output)[0]), busy.cpu - idle.cpu


def games_per_second(play: Callable[[int], float], seconds: float) -> float:
    """Plays more and more games, until one batch takes most of the given time."""
    games = 20
    while (spent := play(games)) < seconds * 0.7:
        games = int(games * min(30.0, seconds / max(spent, 1e-4)))
    return games / spent


def open_spiel_games(name: str, games: int) -> float:
    """A search of one simulation evaluates only its root, by so many random rollouts inside C++."""
    import pyspiel  # type: ignore[import-not-found, unused-ignore]

    game = pyspiel.load_game(name)
    state = game.new_initial_state()
    while state.is_chance_node():
        state.apply_action(state.legal_actions()[0])
    bot = pyspiel.MCTSBot(game, pyspiel.RandomRolloutEvaluator(games, 1), 2.0, 1, 100, False, 1, False)
    started = time.process_time()
    bot.mcts_search(state)
    return time.process_time() - started


def simulate(binary: Path, game: Sequence[str], games: int, threads: int = 1) -> tuple[dict[str, int], Run]:
    done = run([binary, "simulate", *game, "--games", str(games), "--threads", str(threads), "--seed", "1", "--json"])
    return json.loads(done.output), done

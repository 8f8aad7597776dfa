"""What the comparisons of single games share: their flags, and asking houserules about a position."""

import argparse
import json
import subprocess
import sys
from dataclasses import dataclass


@dataclass
class Answer:
    moves: list[str]
    position: str
    scores: dict[str, int]
    winners: list[str] | None
    """None while the game goes on."""


def flags(description: str | None, games: int) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("binary", help="the houserules program")
    parser.add_argument("--games", type=int, default=games, help="random games of each kind")
    parser.add_argument("--every", type=int, default=10, help="compare after every so many moves, and at the end")
    parser.add_argument("--seed", type=int, default=1)
    return parser.parse_args()


def ask(binary: str, game: list[str], after: list[str]) -> Answer:
    """`game` is an id, with any `--set` and `--position`."""
    command = [binary, "moves", *game, "--json", *(["--after", "; ".join(after)] if after else [])]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"{command}\n{done.stderr}")
    said = json.loads(done.stdout)
    winners = said["result"]["winners"] if said["result"] else None
    return Answer(said["moves"], said["position"], said.get("scores") or {}, winners)


def require_same(ours: object, theirs: object, game: list[str], after: list[str]) -> None:
    if ours != theirs:
        if isinstance(ours, set) and isinstance(theirs, set):
            ours, theirs = ours - theirs, theirs - ours
        sys.exit(f"{game} after {'; '.join(after)}\n  ours:   {ours}\n  theirs: {theirs}")

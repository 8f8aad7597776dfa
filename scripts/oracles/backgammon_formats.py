#!/usr/bin/env python3
"""Exchanges position IDs, match IDs, XGIDs and .mat matches with GNU Backgammon, in both directions.

It needs `gnubg`, as Debian has it."""

import argparse
import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

MATCH = "backgammon-match"
# In GNU Backgammon, player 1 sits at the bottom.
PLAYERS = ["black", "white"]


def gnubg(commands: list[str], folder: Path) -> str:
    program = shutil.which("gnubg", path=os.environ["PATH"] + ":/usr/games") or sys.exit("gnubg is not installed")
    environment = os.environ | {"HOME": str(folder), "LC_ALL": "C"}
    typed = "\n".join(["set confirm new off", *commands, ""])
    done = subprocess.run(
        [program, "-t", "-q"], input=typed, env=environment, cwd=folder, capture_output=True, text=True, check=False
    )
    return done.stdout + done.stderr


def houserules(binary: str, *words: str) -> str:
    done = subprocess.run([binary, *words], stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False)
    if done.returncode or words[0] == "replay" and done.stderr:
        sys.exit(f"{words}\n{done.stderr}")
    return done.stdout


def require_same(what: str, ours: object, theirs: object) -> None:
    if ours != theirs:
        sys.exit(f"{what}\n  ours:   {ours}\n  theirs: {theirs}")


def random_checkers(chance: random.Random) -> list[list[int]]:
    """For each player, how many stand on each of their own points, from 1, and on the bar."""
    owners = [chance.randrange(2) for _ in range(22)] + [0, 1]
    chance.shuffle(owners)
    sides = [[0] * 26, [0] * 26]
    for player, side in enumerate(sides):
        points = [point if player else 25 - point for point, owner in enumerate(owners, 1) if owner == player]
        for _ in range(chance.choice([15, 15, chance.randint(1, 15)])):
            side[chance.choice([*points, 25])] += 1
    return sides


def random_situation(chance: random.Random) -> tuple[list[str], list[str]]:
    """The same situation as commands for GNU Backgammon and as flags of ours."""
    length, mover, sides = chance.randint(2, 25), chance.randrange(2), random_checkers(chance)
    scores = [chance.choice([0, chance.randrange(length)]), chance.choice([length - 1, chance.randrange(length)])]
    chance.shuffle(scores)
    is_one_away = length - 1 in scores
    is_crawford = scores.count(length - 1) == 1 and chance.random() < 0.5
    cube, owner = 1 if is_crawford else chance.choice([1, 1, 2, 4, 64]), chance.randrange(2)
    own, other = sides[mover], sides[1 - mover]
    board = [own[25], *(own[point] - other[25 - point] for point in range(1, 25)), other[25]]
    commands = [f"new match {length}", f"set score {scores[0]} {scores[1]}"]
    commands += [f"set crawford {'on' if is_crawford else 'off'}"] * (scores.count(length - 1) == 1)
    commands += [f"set turn {mover}", f"set board simple {' '.join(map(str, board))}"]
    fields = [f"turn={PLAYERS[mover]}", *(["crawford_over=yes"] * (is_one_away and not is_crawford))]
    for player, side in enumerate(sides):
        names = ["off", *(str(point if player else 25 - point) for point in range(1, 25)), "bar"]
        counts = [15 - sum(side), *side[1:]]
        places = " ".join(f"{name}*{count}" for name, count in zip(names, counts, strict=True) if count)
        fields += [f"{PLAYERS[player]} checker: {places}", f"{PLAYERS[player]} match_score={scores[player]}"]
    if cube > 1:
        commands += [f"set cube value {cube}", f"set cube owner {owner}"]
        fields += [f"cube={cube}", f"{PLAYERS[owner]} cube_owner=yes"]
    flags = ["--set", f"match_length={length}", "--position", "; ".join(fields)]
    may_double = not is_crawford and (cube == 1 or owner == mover) and scores[mover] + cube < length
    if may_double and chance.random() < 0.5:
        return [*commands, "double"], [*flags, "--after", "double"]
    if chance.random() < 0.6:
        dice = " ".join(map(str, sorted((chance.randint(1, 6) for _ in range(2)), reverse=True)))
        return [*commands, f"set dice {dice}"], [*flags, "--after", f"roll {dice}"]
    return commands, flags


def ids_after(batches: list[list[str]], folder: Path) -> list[str]:
    """The IDs that GNU Backgammon shows after each batch of commands."""
    start = ["set player 0 human", "set automatic roll off", "set automatic game on", "set confirm default no"]
    said = gnubg(start + [command for batch in batches for command in [*batch, "show board", "show seed"]], folder)
    shown = [re.findall(r"Position ID: (\S+)\s+Match ID\s*: (\S+)", part) for part in said.split("current seed")]
    return [":".join(ids[-1]) for ids in shown if ids]


def check_ids(binary: str, count: int, chance: random.Random, folder: Path) -> None:
    situations = [random_situation(chance) for _ in range(count)]
    theirs = ids_after([commands for commands, _ in situations], folder)
    require_same("the number of positions", count, len(theirs))
    xgids = []
    for (_, flags), their_id in zip(situations, theirs, strict=True):
        ours = json.loads(houserules(binary, "moves", MATCH, *flags, "--json"))
        require_same(f"the IDs of {flags}", ours["gnubg_id"], their_id)
        for code in (their_id, ours["xgid"]):
            read = json.loads(houserules(binary, "moves", MATCH, *flags[:2], "--position", code, "--json"))
            require_same(f"what {code} is read as", read, ours)
        xgids.append(ours["xgid"])
    # Given an XGID with a double, GNU Backgammon sets up the moment before it.
    undoubled = ids_after([[it for it in commands if it != "double"] for commands, _ in situations], folder)
    imported = ids_after([[f"set xgid {xgid}"] for xgid in xgids], folder)
    for xgid, read_id, their_id in zip(xgids, imported, undoubled, strict=True):
        require_same(f"what GNU Backgammon reads {xgid} as", read_id, their_id)
    print(f"IDs: {count} positions agree")


def games_of(binary: str, file: Path) -> list[Any]:
    games = json.loads(houserules(binary, "replay", str(file), "--json"))
    return [(game["plies"], game["position"], game["result"], game["points"]) for game in games]


def outline(file: Path) -> list[str]:
    """The scores, throws, words of the cube and wins, which do not depend on how a play is written."""
    found = re.findall(r"\d+ point match| : \d+|\d\d:|Doubles => \d+|Takes|Drops|Wins \d+", file.read_text())
    return ["".join(sorted(word)) if word.endswith(":") else word for word in found]


def check_their_matches(binary: str, count: int, seed: int, folder: Path) -> None:
    commands = [f"set seed {seed}", "set display off", "set automatic game on"]
    for player in range(2):
        commands.append(f"set player {player} gnubg")
        for decision, noise in (("chequer", 0.05), ("cube", 0.3)):
            commands += [f"set player {player} {decision} evaluation {it}" for it in ("plies 0", f"noise {noise}")]
    for index in range(count):
        commands += [f"new match {3 + 2 * (index % 4)}", f"export match mat theirs-{index}.mat"]
    gnubg(commands, folder)
    games = 0
    for index in range(count):
        theirs, again = folder / f"theirs-{index}.mat", folder / "again.mat"
        again.write_text(houserules(binary, "replay", str(theirs), "--to", "mat"))
        require_same(f"match {index}, written again", again.read_text().split(), theirs.read_text().split())
        games += theirs.read_text().count(" Game ")
    print(f"from gnubg: {count} matches of {games} games are legal, score alike, and are written back word for word")


def check_our_matches(binary: str, count: int, seed: int, folder: Path) -> None:
    games = 0
    for index in range(count):
        saved, ours, theirs = folder / f"{index}.ron", folder / "ours.mat", folder / f"back-{index}.mat"
        flags = [
            "--players",
            "random,random",
            "--seed",
            str(seed + index),
            "--set",
            f"match_length={3 + 2 * (index % 6)}",
        ]
        houserules(binary, "play", MATCH, *flags, "--plain", "--save", str(saved))
        ours.write_text(houserules(binary, "replay", str(saved), "--to", "mat"))
        said = gnubg([f"import mat {ours.name}", f"export match mat {theirs.name}"], folder)
        require_same(
            f"what gnubg says of match {index}", [], re.findall(r"(?i).*(?:invalid|illegal|warning|unrecog).*", said)
        )
        require_same(f"the outline of match {index}", outline(ours), outline(theirs))
        played = games_of(binary, ours)
        require_same(f"the games of match {index}", played, games_of(binary, theirs))
        games += len(played)
    print(f"to gnubg: {count} matches of {games} games come back with the same positions and scores")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", help="the houserules program")
    parser.add_argument("--positions", type=int, default=100)
    parser.add_argument("--matches", type=int, default=10, help="in each direction")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        check_ids(args.binary, args.positions, random.Random(args.seed), Path(scratch))
        check_their_matches(args.binary, args.matches, args.seed, Path(scratch))
        check_our_matches(args.binary, args.matches, args.seed, Path(scratch))


if __name__ == "__main__":
    main()

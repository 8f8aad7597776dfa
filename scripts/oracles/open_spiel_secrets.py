#!/usr/bin/env python3
"""Compares the games that have secrets with OpenSpiel's along random games: the legal moves, and who wins.

It needs `pip install open_spiel chess`.
"""

import importlib
import random
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from asking import ask, flags, require_same

pyspiel: Any = importlib.import_module("pyspiel")
chess: Any = importlib.import_module("chess")
importlib.import_module("open_spiel.python.games")


@dataclass
class Script:
    """One of OpenSpiel's games, in our words."""

    game: list[str]
    after: list[str] = field(default_factory=list)
    legal: dict[int, set[str]] = field(default_factory=dict)
    """The moves that are legal after so many have been made."""
    winners: list[str] | None = None
    """None where the two programs end a game by different rules."""

    def decide(self, move: str, legal: set[str]) -> None:
        self.legal[len(self.after)] = legal
        self.after.append(move)


@dataclass
class Step:
    player: int
    """Below 0 for chance."""
    said: str
    offered: list[str]


def steps(state: Any, chance: random.Random) -> Iterator[Step]:
    """Each is yielded before it is made."""
    while not state.is_terminal():
        player, actions = state.current_player(), state.legal_actions()
        names = {action: state.action_to_string(player, action) for action in actions}
        action = chance.choice(actions)
        yield Step(int(player), names[action], list(names.values()))
        state.apply_action(action)


def settings(game: str, **options: object) -> list[str]:
    return [game, *(word for name, value in options.items() for word in ("--set", f"{name}={value}"))]


def ahead(state: Any, names: list[str]) -> list[str]:
    return [name for name, gain in zip(names, state.returns(), strict=True) if gain > 0]


def seats(count: int) -> list[str]:
    return [f"p{seat + 1}" for seat in range(count)]


def kuhn_poker(chance: random.Random) -> Script:
    state, script = pyspiel.load_game("kuhn_poker").new_initial_state(), Script(["kuhn-poker"])
    played = list(steps(state, chance))
    dealt = ["JQK"[int(step.said[-1])] for step in played[:2]]
    script.after.append(" ".join(["shuffle", *dealt, *(card for card in "JQK" if card not in dealt)]))
    for step in played[2:]:
        words = {"Pass": "fold", "Bet": "call"} if "bet" in script.after else {"Pass": "check", "Bet": "bet"}
        script.decide(words[step.said], {words[said] for said in step.offered})
    script.winners = ahead(state, seats(2))
    return script


def liars_dice(chance: random.Random) -> Script:
    """OpenSpiel plays one round, which is a whole game only with one die each."""
    dice = chance.choice([1, 1, 2, 5])
    state = pyspiel.load_game(f"liars_dice(numdice={dice})").new_initial_state()
    script, played = Script(settings("liars-dice", dice_each=dice, wild=6)), list(steps(state, chance))
    for cup in (played[:dice], played[dice : 2 * dice]):
        script.after.append(" ".join(["roll", *(step.said[-1] for step in cup)]))
    for step in played[2 * dice :]:
        script.decide(step.said.lower().replace("-", "x"), {said.lower().replace("-", "x") for said in step.offered})
    script.winners = ahead(state, seats(2)) if dice == 1 else None
    return script


SUITS = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}


def crazy_eights(chance: random.Random) -> Script:
    """OpenSpiel ends a blocked game one pass later, and a long one by a count of turns."""

    def card(said: str) -> str:
        return said[-1].replace("T", "10") + said[-2]

    def moves(said: str) -> list[str]:
        if not said.startswith("Play"):
            return [said.lower()]
        return [f"{card(said)} {suit}" for suit in SUITS.values()] if said[-1] == "8" else [card(said)]

    players = chance.randint(2, 5)
    state = pyspiel.load_game(f"crazy_eights(players={players})").new_initial_state()
    played = list(steps(state, chance))
    start = next(index for index, step in enumerate(played) if step.player >= 0)
    dealt = [card(step.said) for step in played[1 : 1 + players * (7 if players == 2 else 5)]]
    hands, turned = [dealt[seat::players] for seat in range(players)], card(played[start - 1].said)
    stock = [card(step.said) for step in played[start:] if step.player < 0]
    pack = [card(suit + rank) for suit in SUITS for rank in "23456789TJQKA"]
    order = [*(one for hand in hands for one in hand), turned, *stock]
    script = Script(settings("crazy-eights", players=players))
    script.after.append(" ".join(["shuffle", *order, *(one for one in pack if one not in order)]))
    for step in (step for step in played[start:] if step.player >= 0):
        if step.said.startswith("Nominate"):
            script.after[-1] = f"{script.after[-1].split()[0]} {SUITS[step.said[-1]]}"
        elif script.after[-players:] == ["pass"] * players and len(order) == len(pack):
            return script
        else:
            script.decide(moves(step.said)[0], {move for said in step.offered for move in moves(said)})
    out = [seat for seat, gain in enumerate(state.returns()) if gain == 0]
    script.winners = [seats(players)[(seat - played[start].player) % players] for seat in out] or None
    return script


def dominoes(chance: random.Random) -> Script:
    """OpenSpiel counts the spots even after a player has gone out, which here wins outright."""

    def numbers(said: str) -> list[int]:
        return [int(number) for number in re.findall(r"(\d)\.0", said)]

    def tile(said: str) -> str:
        return "{1}-{0}".format(*numbers(said))

    def moves(said: str) -> list[str]:
        sides = [f"{tile(said)} {side}" for side, end in ends.items() if end == numbers(said)[2]]
        return sides or [tile(said)]

    players = chance.choice([2, 4])
    state = pyspiel.load_game("python_team_dominoes" if players == 4 else "python_block_dominoes").new_initial_state()
    partners = "yes" if players == 4 else "no"
    script = Script(settings("dominoes", players=players, partners=partners, drawing="no", highest_leads="no"))
    played = list(steps(state, chance))
    dealt = [tile(step.said) for step in played[: 7 * players]]
    order = [one for seat in range(4) for one in dealt[seat::4]] if players == 4 else dealt
    tiles = (f"{high}-{low}" for high in range(7) for low in range(high + 1))
    script.after.append(" ".join(["shuffle", *order, *(one for one in tiles if one not in order)]))
    ends: dict[str, int] = {}
    for step in played[7 * players :]:
        while (len(script.after) - 1) % players != step.player:
            script.decide("pass", {"pass"})
        script.decide(chance.choice(moves(step.said)), {move for said in step.offered for move in moves(said)})
        low, high, *touching = numbers(step.said)
        ends |= {script.after[-1].split()[1]: low + high - touching[0]} if touching else {"left": low, "right": high}
    last = played[-1].player
    is_disputed = not state.hands[last] and state.returns()[last] <= 0
    script.winners = None if is_disputed else ahead(state, seats(players))
    return script


def sea_battle(chance: random.Random) -> Script:
    def move(said: str) -> str:
        row, column = map(int, re.findall(r"\((\d), (\d)\)", said)[0])
        lie = " across" if "horizontally" in said else " down" if "vertically" in said else ""
        return f"{'abcdefghij'[column]}{10 - row}{lie}"

    fleet = "ship_sizes=[5;4;3;3;2],ship_values=[1;1;1;1;1]"
    state = pyspiel.load_game(f"battleship({fleet},num_shots=100,allow_repeated_shots=False)").new_initial_state()
    script, played = Script(settings("sea-battle", fleet="classic")), list(steps(state, chance))
    # Here a player places the whole fleet before the other begins.
    for step in played[0:10:2] + played[1:10:2]:
        script.decide(move(step.said), {"auto", *map(move, step.offered)})
    for step in played[10:]:
        script.decide(move(step.said), set(map(move, step.offered)))
    script.winners = ahead(state, ["white", "black"])
    return script


def fog_chess(chance: random.Random) -> Script:
    """OpenSpiel draws by itself where our players would have to claim the draw, or for want of material."""

    def move(action: int) -> str:
        made = pyspiel.chess.action_to_move(action, board).to_lan()
        start, end = chess.parse_square(made[:2]), chess.parse_square(made[2:4])
        if chess.Board(str(state)).piece_type_at(start) == chess.KING and abs(start - end) == 2:
            return "O-O" if end > start else "O-O-O"
        return f"{made[:2]}-{made[2:4]}{'=' if made[4:] else ''}{made[4:].upper()}"

    state, script = pyspiel.load_game("dark_chess").new_initial_state(), Script(["fog-chess"])
    while not state.is_terminal():
        board = pyspiel.load_game("chess").new_initial_state(str(state)).board()
        action = chance.choice(state.legal_actions())
        script.decide(move(action), set(map(move, state.legal_actions())))
        state.apply_action(action)
    script.winners = ahead(state, ["black", "white"]) or None
    return script


def main() -> None:
    given = flags(__doc__, games=20)
    chance = random.Random(given.seed)
    makers: list[Callable[[random.Random], Script]]
    makers = [kuhn_poker, liars_dice, crazy_eights, dominoes, sea_battle, fog_chess]
    for make in makers:
        seen = Counter[str]()
        for script in (make(chance) for _ in range(given.games)):
            for length, legal in script.legal.items():
                if chance.random() < 1 / min(given.every, len(script.legal) / 3):
                    ours = ask(given.binary, script.game, script.after[:length])
                    require_same(
                        {move.replace("x", "-") for move in ours.moves},
                        {move.replace("x", "-") for move in legal},
                        script.game,
                        script.after[:length],
                    )
                    seen["positions"] += 1
            ours = ask(given.binary, script.game, script.after)
            if script.winners is not None:
                require_same(ours.winners, script.winners, script.game, script.after)
                seen["results"] += 1
        print(f"{make.__name__}: {given.games} games agree; {dict(seen)}")


if __name__ == "__main__":
    main()

"""`bot:3` against OpenSpiel's MCTS, which is given as much processor time as the bot has used."""

import random
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pyspiel  # type: ignore[import-not-found, unused-ignore]

from .seat import Result, Seat, times

EXPLORATION = 2.0
MEGABYTES = 1000
RANDOM_DECISIONS = 2
MORRIS_POINTS = "a7 d7 g7 b6 d6 f6 c5 d5 e5 a4 b4 c4 e4 f4 g4 c3 d3 e3 b2 d2 f2 a1 d1 g1"


def square(file: int, rank: int) -> str:
    return f"{chr(ord('a') + file)}{rank + 1}"


def dropped(state: Any, action: int) -> str:
    return f">{square(action, state.history().count(action))}"


def placed(state: Any, action: int) -> str:
    name: str = state.action_to_string(action)
    return name if name == "pass" else f">{name}"


def advanced(state: Any, action: int) -> str:
    """There the first player starts at the top."""
    name = state.action_to_string(action)
    return f"{name[0]}{9 - int(name[1])}>{name[2]}{9 - int(name[3])}"


def shot(state: Any, action: int) -> str:
    """There, picking the amazon is an action of its own."""
    earlier = state.history()
    start, end = (square(cell % 10, 9 - cell // 10) for cell in [0, *earlier, action][-2:])
    return ["", f"{start}>{end}", f">{end}"][len(earlier) % 3]


def milled(state: Any, action: int) -> str:
    points = MORRIS_POINTS.split()
    if action >= len(points):
        return ">".join(points[point] for point in divmod(action - len(points), len(points)))
    board = [sign for sign in str(state).partition("\n\n")[0] if sign in ".WB"]
    return f"{'hand' if board[action] == '.' else ''}>{points[action]}"


@dataclass(frozen=True)
class Twin:
    """One game in both programs."""

    ours: str
    theirs: str
    # One of their actions as one of our decisions, or as nothing if it only begins one.
    spell: Callable[[Any, int], str]
    # Our side that moves first.
    first: int = 0


TWINS = {
    twin.ours: twin
    for twin in [
        Twin("connect-four", "connect_four", dropped),
        Twin("reversi", "othello", placed, first=1),
        Twin("breakthrough", "breakthrough", advanced),
        Twin("hex", "hex", placed),
        Twin("amazons", "amazons", shot),
        Twin("nine-mens-morris", "nine_mens_morris", milled),
    ]
}


def follow(twin: Twin, state: Any, decision: str) -> bool:
    """Applies one of our decisions there. False if it is not legal."""
    for action in state.legal_actions():
        spelt = twin.spell(state, action)
        if spelt == decision or (not spelt and follow(twin, state.child(action), decision)):
            state.apply_action(action)
            return bool(spelt) or follow(twin, state, decision)
    return False


class Searcher:
    """Turns time into simulations by the rate of its latest search."""

    def __init__(self, game: Any) -> None:
        self.game, self.rate, self.seconds, self.turns = game, 2000.0, 0.0, 0

    def choose(self, state: Any, seconds: float, seed: int) -> int:
        simulations, rollout = max(2, round(self.rate * seconds)), pyspiel.RandomRolloutEvaluator(1, seed)
        bot = pyspiel.MCTSBot(self.game, rollout, EXPLORATION, simulations, MEGABYTES, True, seed, False)
        started = time.process_time()
        root = bot.mcts_search(state)
        used = time.process_time() - started
        self.seconds += used
        if root.explore_count > 20:
            self.rate = root.explore_count / used
        return int(root.best_child().action)


def match(seat: Seat, name: str, games: int) -> Result:
    twin, result = TWINS[name], Result()
    game = pyspiel.load_game(twin.theirs)
    searcher, actions = Searcher(game), 0
    for number in range(games):
        state, us, opening = game.new_initial_state(), number % 2, random.Random(number // 2)
        seat.ask(f"new {twin.ours} 3 {number}")
        side = us ^ twin.first
        while not state.is_terminal() and seat.share(side) is None:
            is_opening = len(state.history()) < RANDOM_DECISIONS * (3 if twin.spell is shot else 1)
            if state.current_player() == us and not is_opening:
                for decision in seat.go():
                    if not state.is_terminal() and not follow(twin, state, decision):
                        raise SystemExit(f"OpenSpiel refuses {decision} in\n{state}")
                continue
            if is_opening:
                action = opening.choice(state.legal_actions())
            else:
                # It gets the mean time for an action, and a part of what it has been left short.
                actions += 1
                owed = seat.seconds - searcher.seconds
                action = searcher.choose(state, max(0.001, seat.seconds / actions + owed / 8), actions)
            if decision := twin.spell(state, action):
                seat.do(decision)
            state.apply_action(action)
            searcher.turns += not is_opening and state.current_player() != 1 - us
        share = seat.share(side)
        result.add((1 + state.returns()[us]) / 2 if share is None else share)
    result.remark = times(seat.seconds, seat.turns, searcher.seconds, searcher.turns)
    return result

"""`open_spiel_games.py time GAME SECONDS` prints how many random games OpenSpiel played, and in what CPU time.

`open_spiel_games.py length GAME` prints the mean number of turns in such a game.
"""

import random
import sys
import time
from typing import Any

import pyspiel  # type: ignore[import-not-found, unused-ignore]

GAMES_FOR_LENGTH = 300


def rollouts(game: Any, games: int) -> float:
    """A search of one simulation evaluates only its root, by so many random games inside C++."""
    state = game.new_initial_state()
    while state.is_chance_node():
        state.apply_action(state.legal_actions()[0])
    bot = pyspiel.MCTSBot(game, pyspiel.RandomRolloutEvaluator(games, 1), 2.0, 1, 100, False, 1, False)
    started = time.process_time()
    bot.mcts_search(state)
    return time.process_time() - started


def turns(game: Any, rng: random.Random) -> int:
    """A turn is a run of one player's actions, but an extra move of mancala is a turn of its own."""
    state, previous, count = game.new_initial_state(), None, 0
    each_action_counts = game.get_type().short_name == "mancala"
    while not state.is_terminal():
        if state.is_chance_node():
            outcomes, odds = zip(*state.chance_outcomes(), strict=True)
            state.apply_action(rng.choices(outcomes, odds)[0])
            continue
        count += each_action_counts or state.current_player() != previous
        previous = state.current_player()
        state.apply_action(rng.choice(state.legal_actions()))
    return count


def main() -> None:
    job, game = sys.argv[1], pyspiel.load_game(sys.argv[2])
    if job == "length":
        rng = random.Random(1)
        print(sum(turns(game, rng) for _ in range(GAMES_FOR_LENGTH)) / GAMES_FOR_LENGTH)
        return
    seconds, games = float(sys.argv[3]), 20
    while (spent := rollouts(game, games)) < seconds / 8:
        games *= 4
    games = round(games * seconds / spent)
    print(games, rollouts(game, games))


if __name__ == "__main__":
    main()

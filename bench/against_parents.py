"""Variants and house rules beside the games that they extend, and the two engines beside each other."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import house_rules
import tools
from measure import Count, Counter, Failed, RandomGames, best_of, run
from table import Row, Table, figure, ratio, spread

FAMILIES = ["chess", "draughts"]
# Variants whose files are written from scratch.
ADOPTED = {"cheskers": "chess", "pawn-duel": "chess"}
TARGET = 1 / 3
PERFT_TARGET = 1 / 10
BATCH_SECONDS = 0.2
PERFT_SECONDS = 0.05
# A count that is expected to take longer is not begun.
LONGEST_PERFT_SECONDS = 0.6
# Two runs of the same work differ by about this much.
NOISE = 0.9
# Games in which compiling has little to gain, and could lose.
SIMPLE_GAMES = ["connect-four", "hex", "nine-mens-morris", "tic-tac-toe", "reversi", "amazons", "breakthrough", "go"]


def parent_of(text: str, family: set[str]) -> str | None:
    extends = re.search(r"^game .* extends (.*)", text, re.MULTILINE)
    parents = re.findall(r"[\w-]+", extends[1]) if extends else []
    return next((parent for parent in parents if parent in family), None)


def stored(name: str, text: str) -> str:
    file = tools.STORE / "house-rules" / f"{name}.game"
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text, encoding="utf-8")
    return str(file)


def variants() -> Iterator[tuple[str, str, str]]:
    """The label of each, what the command line calls it, and its parent."""
    files = [file for folder in FAMILIES for file in sorted((tools.ROOT / "games" / folder).glob("*.game"))]
    family = {file.stem for file in files}
    for file in files:
        if parent := parent_of(file.read_text(encoding="utf-8"), family) or ADOPTED.get(file.stem):
            yield f"`{file.stem}`", file.stem, parent
    titles = set()
    pages = [tools.ROOT / name for name in ("docs/wishes.md", "docs/tutorial.md", "README.md")]
    for page in filter(Path.exists, pages):
        blocks = re.findall(r"^```game\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)
        for text in blocks:
            title = re.search(r'^game "(.*?)"', text, re.MULTILINE)
            if title and title[1] not in titles and (parent := parent_of(text, family)):
                titles.add(title[1])
                yield title[1], stored(f"documented-{len(titles)}", text), parent


@cache
def random_games(binary: Path, game: str) -> RandomGames:
    return RandomGames(binary, [game], BATCH_SECONDS)


@cache
def deep_count(binary: Path, game: str) -> partial[Count] | None:
    """A count that is deep enough to time, or `None` if the turns are too many to count."""
    try:
        counter = Counter(lambda depth: run([binary, "perft", game, str(depth), "--threads", "1"], most_seconds=2))
        depth, shallower, count = 2, counter(1), counter(2)
        while count.seconds < PERFT_SECONDS and count.seconds * count.nodes / shallower.nodes < LONGEST_PERFT_SECONDS:
            depth, shallower, count = depth + 1, count, counter(depth + 1)
    except Failed:
        return None
    return partial(counter, depth)


@dataclass(frozen=True)
class Comparison:
    moves_a_second: float
    play: float
    # `None` if the turns are too many to count.
    perft: float | None


@cache
def compare(binary: Path, game: str, parent: str) -> Comparison:
    own, parents = (count.rate for count in best_of([random_games(binary, it).moves for it in (game, parent)]))
    counters = [counter for which in (game, parent) if (counter := deep_count(binary, which))]
    counts = best_of(counters) if len(counters) == 2 else None
    return Comparison(own, own / parents, counts[0].rate / counts[1].rate if counts else None)


def rows_against_parents(binary: Path, games: Mapping[str, tuple[str, str]]) -> list[Row]:
    """`games` gives each label's game and parent."""

    def cells(game: str, parent: str) -> list[str]:
        found = compare(binary, game, parent)
        perft = "too many turns" if found.perft is None else ratio(found.perft, PERFT_TARGET)
        return [f"`{parent}`", figure(found.moves_a_second / 1e6), ratio(found.play, TARGET), perft]

    def summary() -> list[str]:
        found = [compare(binary, *pair) for pair in games.values()]
        perfts = [it.perft for it in found if it.perft is not None]
        return ["", "", spread([it.play for it in found], TARGET), spread(perfts, PERFT_TARGET)]

    return [*(Row(label, partial(cells, *pair)) for label, pair in games.items()), Row("All", summary)]


COLUMNS = ["Parent", "Million moves a second", "Ratio in play", "Ratio in `perft`"]


def variants_table(binary: Path) -> Table:
    rows = rows_against_parents(binary, {label: (game, parent) for label, game, parent in variants()})
    return Table("variants", "Variants against their parents", ["Variant", *COLUMNS], rows)


def table_of_rules(binary: Path, name: str, title: str, rules: Sequence[house_rules.HouseRule]) -> Table:
    games = {
        f"{number}. `{rule.label}`": (stored(f"{name}-{number}", rule.text), rule.parent)
        for number, rule in enumerate(rules, 1)
    }
    return Table(name, title, ["House rule", *COLUMNS], rows_against_parents(binary, games))


def house_rules_table(binary: Path) -> Table:
    rules = [*house_rules.KNOWN_CLIFFS, *house_rules.generated()]
    return table_of_rules(binary, "cliffs", "One-line house rules against their parents", rules)


def untuned_table(binary: Path) -> Table:
    return table_of_rules(binary, "untuned", "House rules of other shapes", house_rules.UNPATTERNED)


def engines_table(binary: Path) -> Table:
    def cells(game: str) -> list[str]:
        plays = [RandomGames(binary, [game, "--engine", engine], BATCH_SECONDS) for engine in ("auto", "interpreter")]
        if plays[0].engine == "interpreter":
            return ["interpreter", "the same code"]
        chosen, interpreted = (count.rate for count in best_of([play.moves for play in plays]))
        return [plays[0].engine, ratio(chosen / interpreted, NOISE)]

    rows = [Row(f"`{game}`", partial(cells, game)) for game in [*SIMPLE_GAMES, "chess", "russian-draughts"]]
    return Table("engines", "The chosen engine against the interpreter", ["Random games of", "Engine", "Ratio"], rows)

"""Each variant and documented house rule of chess and draughts, beside the game that it extends."""

import re
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path

import tools
from measure import Count, Counter, Failed, RandomGames, best_of, run
from table import Row, Table, figure, ratio

FAMILIES = ["chess", "draughts"]
# Variants whose files are written from scratch.
ADOPTED = {"cheskers": "chess", "pawn-duel": "chess"}
TARGET = 1 / 3
BATCH_SECONDS = 0.1
PERFT_SECONDS = 0.05
# A count that is expected to take longer is not begun.
LONGEST_PERFT_SECONDS = 0.8


def parent_of(text: str, family: set[str]) -> str | None:
    extends = re.search(r"^game .* extends (.*)", text, re.MULTILINE)
    parents = re.findall(r"[\w-]+", extends[1]) if extends else []
    return next((parent for parent in parents if parent in family), None)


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
                file = tools.STORE / "house-rules" / f"{len(titles)}.game"
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_text(text, encoding="utf-8")
                yield title[1], str(file), parent


@cache
def random_games(binary: Path, game: str) -> RandomGames:
    return RandomGames(binary, [game], BATCH_SECONDS)


@cache
def deep_count(binary: Path, game: str) -> partial[Count] | None:
    """A count that is deep enough to time, or `None` if the turns are too many to count."""
    try:
        counter = Counter(lambda depth: run([binary, "perft", game, str(depth), "--threads", "1"], timeout=3))
        depth, shallower, count = 2, counter(1), counter(2)
        while count.seconds < PERFT_SECONDS and count.seconds * count.nodes / shallower.nodes < LONGEST_PERFT_SECONDS:
            depth, shallower, count = depth + 1, count, counter(depth + 1)
    except Failed:
        return None
    return partial(counter, depth)


def compare(binary: Path, game: str, parent: str) -> list[str]:
    engines = {}

    def play(which: str) -> Count:
        batch = random_games(binary, which)()
        engines[which] = batch.engine
        return Count(batch.moves, batch.seconds)

    own, parents = (count.rate for count in best_of([partial(play, game), partial(play, parent)]))
    cells = [f"`{parent}`", engines[game], figure(own / 1e6), ratio(own / parents, TARGET)]
    counters = [counter for which in (game, parent) if (counter := deep_count(binary, which))]
    if len(counters) < 2:
        return [*cells, "too many turns"]
    own, parents = (count.rate for count in best_of(counters))
    return [*cells, ratio(own / parents)]


def variants_table(binary: Path) -> Table:
    columns = ["Variant or house rule", "Parent", "Engine", "Million positions a second", "Ratio", "Ratio in `perft`"]
    rows = [Row(label, partial(compare, binary, game, parent)) for label, game, parent in variants()]
    return Table("variants", "Variants against their parents", columns, rows)

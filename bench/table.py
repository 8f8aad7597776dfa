"""The tables that the benchmark prints."""

import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    work: str
    # Measures the work, and gives the other cells.
    measure: Callable[[], list[str]]


@dataclass(frozen=True)
class Table:
    # Chooses its rows on the command line.
    name: str
    title: str
    columns: Sequence[str]
    rows: Sequence[Row]


def line(cells: Sequence[str]) -> str:
    return f"| {' | '.join(cells)} |"


def figure(value: float) -> str:
    """About three digits."""
    return f"{float(f'{value:.3g}'):,g}" if value < 1e6 else f"{round(value, -4):,.0f}"


def judged(text: str, meets_target: bool) -> str:
    return text if meets_target else f"**{text}, short**"


def ratio(value: float, target: float = 0) -> str:
    return judged(f"{value:.2f}×" if value < 10 else f"{value:.0f}×", value >= target)


def spread(values: Sequence[float], target: float) -> str:
    reached = f"{sum(value >= target for value in values)} of {len(values)} reach the target"
    return f"{ratio(min(values))} to {ratio(max(values))}, median {ratio(statistics.median(values))}; {reached}"

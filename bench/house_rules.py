"""One-line house rules, made up from patterns by a seeded generator."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

# The engine was tuned with seed 1.
SEED = 2

# In a pattern, {kind} and {other} are two kinds of piece, {zone} is some places, {ways} some directions, {leap} a leap
# and {few} a small number.
FOR_PIECES_THAT_MOVE = [
    "forbid move where piece == {kind} and to on {zone}",
    "forbid move where piece == {kind} and captures and from on {zone}",
    "forbid move where {kind} on victim and to on {zone}",
    "forbid move where piece == {kind} and rank(to) < rank(from)",
    "forbid move where enemy {kind} on ahead(to, {ways}) and not captures",
    "forbid move where afterwards (count(own on {zone}) > {few} + 7)",
    "prefer move where piece == {kind} and to on {zone}",
    "prefer move where captures and piece == {kind}",
    "prefer move where captures per from",
    "fewest count(enemy {kind})",
    "most count(own {kind} on {zone})",
    "forbid turn where count(own on {zone}) > {few} + 8",
    "win when count(own {kind} on rank(5..8)) > {few} + 2",
    "lose when count(own) < {few}",
    "draw when turn_number > {few}00",
    "after move if captures and piece == {kind} {{ remove to }}",
    "after move if captures and to on {zone} {{ next = me }}",
    "after turn {{ remove enemy {kind} on file({few}..5) on far_rank }}",
    "{kind} on file({few}..5) on rank 6 becomes {other}",
]
FOR_CHESS = [
    *FOR_PIECES_THAT_MOVE,
    "forbid move where afterwards attacked(own {kind} on {zone})",
    "forbid move where piece == {kind} and afterwards (in_check of opponent)",
    "forbid move where piece == {kind} and afterwards attacked(to)",
    "prefer move where afterwards (in_check of opponent)",
    "prefer move where captures",
    "after move if captures and piece == {kind} {{ to becomes {other} }}",
    "win when attacked(enemy king on file({few}..5) on rank(3..6)) of opponent",
    "move: {kind} goes {leap} to open",
    "move: {kind} on {zone} goes {ways} take enemy {other} to empty",
    "move: {kind} goes {ways} over not enemy to empty where to on {zone}",
]
FOR_DRAUGHTS = [*FOR_PIECES_THAT_MOVE, "move: {kind} on {zone} goes {ways} via own to empty"]
FOR_PLACING = [
    "forbid move where to on {zone} and count(occupied) < {few} + 4",
    "forbid move where count(own on ahead(to, {ways})) > 1 and count(occupied) < 10",
    "prefer move where own on ahead(to, {ways})",
    "prefer move where to on {zone}",
    "win when count(own on {zone}) > {few} + 8",
    "lose when longest(own on {zone}, {ways}) > {few} + 3",
    "after move if to on {zone} and enemy on ahead(to, {ways}) {{ next = me }}",
]
ZONES = ["rank(3..4)", "rank(5..6)", "file([1, 2])", "file(3..5)", "file(6..7)", "rank 6", "rank(1..2) on file(4..7)"]
WAYS = ["orthogonal", "diagonal", "every_way", "forward_diagonal", "(forward or sideways)"]
LEAPS = ["leap(1, 3)", "leap(2, 2)", "leap(2, 3)", "leap(0, 2)"]
OFFICERS = ["queen", "rook", "bishop", "knight", "pawn"]


@dataclass(frozen=True)
class Family:
    # Each parent with its kinds of piece.
    parents: Mapping[str, Sequence[str]]
    patterns: Sequence[str]


FAMILIES = [
    Family({"chess": OFFICERS}, FOR_CHESS),
    Family(dict.fromkeys(["russian-draughts", "english-draughts-official"], ("man", "king")), FOR_DRAUGHTS),
    Family(dict.fromkeys(["connect-four", "reversi", "hex"], ("man", "man")), FOR_PLACING),
]


@dataclass(frozen=True)
class HouseRule:
    parent: str
    line: str
    # A part from the library that it extends as well.
    part: str = ""

    @property
    def label(self) -> str:
        return self.line.split(": ", 1)[1] if self.line else f"extends {self.part}"

    @property
    def text(self) -> str:
        return f'game "House rule" extends {", ".join(filter(None, [self.parent, self.part]))}\n{self.line}\n'


# Rules that each once cost a game most of its speed.
KNOWN_CLIFFS = [
    HouseRule("chess", "rule house: fewest count(enemy)"),
    HouseRule("chess", "rule house: forbid move where afterwards (in_check of opponent)"),
    HouseRule("chess", "rule house: forbid move where afterwards attacked(own queen)"),
    HouseRule("chess", "", "roll-off"),
    HouseRule("russian-draughts", "rule house: prefer move where captures and piece == king"),
    HouseRule(
        "russian-draughts",
        "area box\nrule house: after turn if captures and count(man in box) < 24 { put man in box }",
    ),
]

# Rules of other shapes than the patterns make. The engine was tuned for four of them.
UNPATTERNED = [
    HouseRule(parent, f"rule house: {rule}")
    for parent, rules in {
        "chess": [
            "forbid move where afterwards attacked(to) and not captures",
            "forbid move where piece == king and not in_check",
            "forbid move where captures and afterwards (count(enemy) < count(own) - 2)",
            "forbid move where afterwards (can move where captures and queen on victim) of opponent",
            "forbid move where own on ahead(to, orthogonal) except from and piece == queen",
            "forbid move where count(own on file(file(to))) > 4",
            "prefer move where not afterwards attacked(to)",
            "prefer move where rank(to) > rank(from)",
            "prefer move where attacked(from)",
            "most count(own on rank(5..8)) - count(enemy)",
            "after move if captures { remove enemy pawn on ahead(to, every_way) }",
            "after turn if in_check of opponent { next = me }",
            "win when count(square in enemy where attacked(square) of opponent) > 7",
            "forbid move where piece == queen and turn_number < 10",
            "forbid move where captures and not attacked(from)",
            "forbid move where captures and afterwards attacked(to)",
            "forbid move where to on ahead(enemy king, every_way)",
            "forbid move where file(to) == file(from) and piece != pawn",
            "forbid move where to on dark and from on dark and piece != bishop",
            "forbid move where count(enemy on ahead(from, every_way)) >= 2",
            "forbid move where own knight on ahead(from, orthogonal)",
            "prefer move where piece == king and in_check",
            "prefer move where afterwards (can move where captures)",
            "prefer move where enemy on ahead(to, every_way)",
            "prefer move where captures and not afterwards attacked(to)",
            "most rank(to)",
            "fewest count(square in own where attacked(square))",
            "after move if piece == knight { remove enemy on ahead(to, orthogonal) except king }",
            "after turn { remove (square in enemy pawn where count(own on ahead(square, every_way)) >= 3) }",
            "win when longest(own pawn, diagonal) >= 4",
            "win when count(own) >= count(enemy) + 5",
            "before turn { if count(own pawn) == 0 { put pawn on empty on rank 2 on file 1 } }",
        ],
        "russian-draughts": [
            "forbid move where not captures and afterwards (can move where captures) of opponent",
            "prefer move where own on ahead(to, diagonal) except from",
            "forbid move where from on rank 1 and count(own) > 6",
            "forbid move where not captures and no own on ahead(to, diagonal) except from",
            "prefer move where afterwards (can move where captures) of opponent",
            "win when count(square in own where can move from square) > 8",
            "most count(own king)",
        ],
        "english-draughts-official": [
            "after move if captures { to becomes king }",
            "forbid move where attacked(from) and not captures",
        ],
        "connect-four": ["forbid move where afterwards (longest(own, every_way) == 3) and count(occupied) < 12"],
        "reversi": ["most count(own)", "forbid move where to on file([1, 8]) and turn_number < 20"],
    }.items()
    for rule in rules
]


def generated(seed: int = SEED) -> list[HouseRule]:
    """One rule for each pattern of each family."""
    rng, rules = random.Random(seed), []
    for family in FAMILIES:
        for pattern in family.patterns:
            parent = rng.choice(list(family.parents))
            kind, other = rng.sample(family.parents[parent], 2)
            words = {"zone": rng.choice(ZONES), "ways": rng.choice(WAYS), "leap": rng.choice(LEAPS)}
            body = pattern.format(kind=kind, other=other, few=rng.randint(1, 4), **words)
            line = body.replace("move:", "move house:") if body.startswith("move:") else f"rule house: {body}"
            rules.append(HouseRule(parent, line))
    return rules

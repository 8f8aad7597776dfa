"""Counting moves and playing random games, beside hand-written engines."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import tools
from measure import Count, Counter, Failed, RandomGames, best_of, run
from table import Row, Table, figure, ratio, spread

KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"
BATCH_SECONDS = 0.15
# A position is counted to the first depth that has so many leaves.
ENOUGH_LEAVES = 10_000_000
COZY_GAMES = 2000


@dataclass(frozen=True)
class Perft:
    game: str
    depth: int
    # The names that bench/peers knows, or else one variant of Fairy-Stockfish.
    rust_peers: Sequence[str] = ()
    fairy_variant: str = ""
    position: Sequence[str] = ()
    remark: str = ""


PERFTS = [
    Perft("chess", 6, ["cozy-chess", "shakmaty"]),
    Perft("chess", 5, ["cozy-chess", "shakmaty"], position=[KIWIPETE], remark=" from Kiwipete"),
    Perft("crazyhouse-official", 6, ["shakmaty-crazyhouse"]),
    Perft("atomic-official", 6, ["shakmaty-atomic"]),
    Perft("antichess", 6, ["shakmaty-antichess"]),
    Perft("king-of-the-hill", 6, ["shakmaty-hill"]),
    Perft("first-check --set checks=3", 6, ["shakmaty-three-checks"]),
    Perft("turkish-draughts-official", 8, ["kish"]),
    Perft("capablanca-chess", 5, fairy_variant="capablanca"),
    Perft("xiangqi", 5, fairy_variant="xiangqi"),
    Perft("los-alamos-chess", 7, fairy_variant="losalamos"),
    Perft("shogi", 5, fairy_variant="shogi"),
]

# Our game, OpenSpiel's, our engine, and the ratio to reach.
RANDOM_GAMES = [
    ("chess", "chess", "auto", 10),
    ("chess", "chess", "interpreter", 1),
    ("english-draughts-official", "checkers", "auto", 25),
    ("connect-four", "connect_four", "auto", 8),
    ("reversi", "othello", "auto", 10),
    ("amazons", "amazons", "auto", 3),
    ("nine-mens-morris", "nine_mens_morris", "auto", 2),
    ("kalah", "mancala", "auto", 1.5),
    ("go", "go(board_size=9)", "auto", 1),
    ("backgammon", "backgammon", "auto", 1),
    ("breakthrough", "breakthrough", "auto", 1),
    ("hex", "hex", "auto", 1),
    ("lines-of-action", "lines_of_action", "auto", 1),
]


def rust_peer(name: str, position: Sequence[str], native: bool) -> Counter:
    program = tools.rust_peers(native)
    return Counter(lambda depth: run([program, name, str(depth), *position]))


def fairy_stockfish(variant: str) -> Counter:
    program = tools.debian_program("fairy-stockfish")
    opening = f"uci\nsetoption name UCI_Variant value {variant}\nposition startpos\n"
    return Counter(lambda depth: run([program], f"{opening}go perft {depth}\nquit\n"))


def perft(binary: Path, work: Perft) -> list[str]:
    flags = ["--engine", "compiled", "--threads", "1", *(f"--position={fen}" for fen in work.position)]
    counters = [Counter(lambda depth: run([binary, "perft", *work.game.split(), str(depth), *flags]))]
    counters += [rust_peer(name, work.position, native) for native in (False, True) for name in work.rust_peers]
    counters += [fairy_stockfish(work.fairy_variant)] if work.fairy_variant else []
    ours, *theirs = best_of([partial(counter, work.depth) for counter in counters])
    if any(count.nodes != ours.nodes for count in theirs):
        raise Failed(f"we count {ours.nodes} nodes, and the peers {[count.nodes for count in theirs]}")

    names = ["shakmaty" if name.startswith("shakmaty") else name for name in work.rust_peers] or ["Fairy-Stockfish"]
    peer, name = max((count.rate, name) for count, name in zip(theirs, names, strict=False))
    native = max((count.rate for count in theirs[len(names) :]), default=None)
    target = 3 if work.fairy_variant else 1
    cells = [f"{ours.nodes:,}", figure(ours.rate / 1e6), f"{name} {figure(peer / 1e6)}", f"{target}×"]
    against_native = f"{figure(native / 1e6)}, {ratio(ours.rate / native)}" if native else ""
    return [*cells, ratio(ours.rate / peer, target), against_native]


def perft_table(binary: Path) -> Table:
    columns = ["Nodes", "Million a second", "Peer", "Target", "Ratio", "Native peer, and ratio"]
    rows = [Row(f"`{work.game}`{work.remark}, depth {work.depth}", partial(perft, binary, work)) for work in PERFTS]
    return Table("perft", "Counting moves", ["`perft` of", *columns], rows)


@cache
def from_position(binary: Path, fen: str) -> tuple[int, Count, Count]:
    """The depth, our count and that of cozy-chess built for this processor."""
    ours = Counter(lambda depth: run([binary, "perft", "chess", str(depth), "--threads", "1", f"--position={fen}"]))
    theirs = rust_peer("cozy-chess", [fen], native=True)
    depth = next(depth for depth in range(4, 12) if theirs(depth).nodes >= ENOUGH_LEAVES)
    own, peers = best_of([partial(ours, depth), partial(theirs, depth)])
    if own.nodes != peers.nodes:
        raise Failed(f"we count {own.nodes} nodes, and cozy-chess {peers.nodes}")
    return depth, own, peers


def positions_table(binary: Path) -> Table:
    lines = (tools.BENCH / "chess_positions.tsv").read_text(encoding="utf-8").splitlines()
    positions = dict(line.split("\t") for line in lines if not line.startswith("#"))

    def cells(fen: str) -> list[str]:
        depth, ours, theirs = from_position(binary, fen)
        men = sum(letter.isalpha() for letter in fen.split()[0])
        rates = [figure(count.rate / 1e6) for count in (ours, theirs)]
        return [str(men), str(depth), *rates, ratio(ours.rate / theirs.rate, 1)]

    def summary() -> list[str]:
        counts = [from_position(binary, fen) for fen in positions.values()]
        return ["", "", "", "", spread([ours.rate / theirs.rate for _, ours, theirs in counts], 1)]

    columns = ["Position", "Men", "Depth", "Million a second", "cozy-chess, native", "Ratio, with a target of 1×"]
    rows = [*(Row(name, partial(cells, fen)) for name, fen in positions.items()), Row("All", summary)]
    return Table("positions", "Counting moves from real games of chess", columns, rows)


def against_cozy_chess(binary: Path, native: bool) -> list[str]:
    play, peer = RandomGames(binary, ["chess"], BATCH_SECONDS), rust_peer("cozy-chess-games", [], native)
    ours, theirs = (count.rate for count in best_of([play.turns, partial(peer, COZY_GAMES)]))
    return [figure(ours / 1e6), figure(theirs / 1e6), ratio(ours / theirs, 1)]


def cozy_table(binary: Path) -> Table:
    columns = ["Build of cozy-chess", "Our million turns a second", "Its", "Ratio, with a target of 1×"]
    rows = [Row(name, partial(against_cozy_chess, binary, name == "Native")) for name in ("Plain", "Native")]
    return Table("cozy", "Random chess against a plain loop", columns, rows)


def random_games(binary: Path, game: str, peer_game: str, engine: str, target: float) -> list[str]:
    script = [tools.python_with_open_spiel(), tools.BENCH / "peers" / "open_spiel_games.py"]
    play = RandomGames(binary, [game, "--engine", engine], BATCH_SECONDS)
    lengths = []

    def play_ours() -> Count:
        batch = play()
        lengths.append(batch.turns / batch.games)
        return Count(batch.games, batch.seconds)

    def play_theirs() -> Count:
        games, seconds = run([*script, "time", peer_game, str(BATCH_SECONDS)]).output.split()
        return Count(int(games), float(seconds))

    ours, theirs = (count.rate for count in best_of([play_ours, play_theirs]))
    their_length = float(run([*script, "length", peer_game]).output)
    by_turns = ratio(ours * lengths[0] / (theirs * their_length))
    cells = [figure(ours), figure(theirs), f"{target}×", ratio(ours / theirs, target)]
    return [*cells, f"{lengths[0]:.0f} and {their_length:.0f}", by_turns]


def random_games_table(binary: Path) -> Table:
    columns = ["Games a second", "OpenSpiel", "Target", "Ratio", "Turns a game, ours and theirs", "Ratio by turns"]
    rows = [
        Row(
            f"`{game}`{'' if engine == 'auto' else ', ' + engine}",
            partial(random_games, binary, game, peer, engine, to),
        )
        for game, peer, engine, to in RANDOM_GAMES
    ]
    return Table("random", "Random games against OpenSpiel", ["Game", *columns], rows)

"""Counting moves and playing random games, beside hand-written engines."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import tools
from measure import Count, Counter, Failed, RandomGames, best_of, run
from table import Row, Table, figure, ratio

KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"
BATCH_SECONDS = 0.25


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
]

# Our game, OpenSpiel's, our engine, and the ratio to reach.
RANDOM_GAMES = [
    ("chess", "chess", "compiled", 10),
    ("english-draughts-official", "checkers", "compiled", 10),
    ("chess", "chess", "interpreter", 1),
    ("backgammon", "backgammon", "interpreter", 1),
    ("nine-mens-morris", "nine_mens_morris", "interpreter", 1),
    ("reversi", "othello", "interpreter", 1),
    ("connect-four", "connect_four", "interpreter", 1),
    ("breakthrough", "breakthrough", "interpreter", 1),
    ("hex", "hex", "interpreter", 1),
    ("amazons", "amazons", "interpreter", 1),
    ("kalah", "mancala", "interpreter", 1),
    ("lines-of-action", "lines_of_action", "interpreter", 1),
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


def random_games(binary: Path, game: str, peer_game: str, engine: str, target: int) -> list[str]:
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
    rows = [Row(f"`{work[0]}`, {work[2]}", partial(random_games, binary, *work)) for work in RANDOM_GAMES]
    return Table("random", "Random games", ["Game and engine", *columns], rows)

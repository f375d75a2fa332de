"""Video slots: `simulate` and `solve` beside numba, and on a large game."""

import math
import pickle
import random
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import oddsmith
from oddsmith import FreeSpins, Lines, Scatter, VideoSlot, Ways, Wild, simulate, solve

from .timing import Job, Row, duration, in_turns, rates, seconds, times

LARGE = Path(__file__).parents[2] / "shared" / "games" / "large.toml"
SYMBOLS = "ABCDEFGHIJK"


def made_up(rows: int, lines: int | None, stops: int, longest_stack: int = 1) -> VideoSlot:
    """A game of five reels with free spins, shaped like a commercial one. No `lines` means ways."""
    pick = random.Random(stops)
    reels = []
    for reel in range(5):
        strip: list[str] = []
        while len(strip) < stops:
            stack = pick.choice([1, longest_stack])
            strip += pick.choices(SYMBOLS, range(5, 5 + len(SYMBOLS))) * stack
        for start in range(0, stops - 31, 32 if rows == 3 else 45):
            strip[start] = "scatter"
            if lines or reel:
                strip[start + 16] = "wild"
        reels.append(strip[:stops])
    paylines: set[tuple[int, ...]] = set()
    while len(paylines) < (lines or 0):
        line = pick.choices(range(rows), k=5)
        if all(abs(line[reel] - line[reel + 1]) <= 1 for reel in range(4)):
            paylines.add(tuple(line))
    pays = {
        symbol: {3: 4 * worth, 4: 15 * worth, 5: 60 * worth}
        for symbol, worth in zip(SYMBOLS, [12, 9, 7, 5, 4, 3, 3, 2, 2, 1, 1], strict=True)
    }
    if lines:
        pays["A"][2] = pays["B"][2] = 2
        pays["wild"] = {2: 10, 3: 100, 4: 1000, 5: 5000}
    return VideoSlot(
        reels,
        rows=rows,
        cost=lines or 100,
        scoring=Lines(sorted(paylines)) if lines else Ways(),
        pays=pays,
        wild=Wild("wild", multiplier=2 if lines else 1),
        scatter=Scatter("scatter", times_cost={3: 4, 4: 20, 5: 100}, awards={3: 12}),
        free_spins=FreeSpins(multiplier=3),
    )


def figures(game: VideoSlot) -> tuple[float, float, float]:
    odds = solve(game.replace())  # A new game has nothing worked out yet.
    return float(odds.rtp), float(odds.hit_rate), odds.std


def rounds(game: VideoSlot, n: int) -> Job:
    """A game keeps its tables, so building them counts no more than numba's compiling does."""
    return lambda n: simulate(game, n, threads=1, progress=False), n


def peak_memory(name: str, game: VideoSlot) -> Row:
    """Of a new process that works out the game's figures."""
    program = (
        "import pickle, sys; from benchmarks.video import figures;"
        "figures(pickle.load(sys.stdin.buffer)); print(open('/proc/self/status').read())"
    )
    status = subprocess.check_output(
        [sys.executable, "-c", program], input=pickle.dumps(game)
    ).decode()
    megabytes = int(status.split("VmHWM:")[1].split()[0]) / 1e3
    work = f"{name}: peak memory for those figures"
    return Row(work, f"{megabytes:.0f} MB", target="within 1 GB", met=megabytes < 1000)


def beside_numba(name: str, game: VideoSlot, floor: float) -> Iterator[Row]:
    from .video_peer import Peer

    peer = Peer(game)
    for mine, theirs in zip(figures(game), peer.enumerate(), strict=True):
        assert math.isclose(mine, theirs), "the peer must play the same game"
    assert math.isclose(peer.simulate(10**7), solve(game).rtp, rel_tol=0.02)
    ours, jitted = in_turns(rounds(game, 10**8), (peer.simulate, 10**7))
    yield rates(f"{name}: simulate", ours, "numba", jitted, floor)
    solving, enumerating = seconds(lambda: figures(game)), seconds(peer.enumerate, 2)
    yield times(f"{name}: rtp, hit_rate and std", solving, "numba, every stop", enumerating, 50)


def run() -> Iterator[Row]:
    lines, ways = made_up(3, 20, 36), made_up(3, None, 40)
    yield from beside_numba("5x3, 20 lines, free spins", lines, 6)
    yield from beside_numba("243 ways, free spins", ways, 8)
    large = {"5x4, 50 lines, 150 stops": made_up(4, 50, 150, longest_stack=4)}
    try:
        large[LARGE.name] = oddsmith.load(LARGE)
    except (OSError, ValueError):
        yield Row(LARGE.name, "not measured: it could not be loaded")
    for name, game in large.items():
        ours, usual = in_turns(rounds(game, 2 * 10**7), rounds(lines, 10**8))
        yield rates(f"{name}: simulate", ours, "20 lines", usual, 0.25)
        building = seconds(lambda game=game: simulate(game.replace(), 1))
        yield Row(f"{name}: tables for the first simulate", duration(building))
        taken = seconds(lambda game=game: figures(game))
        yield Row(f"{name}: rtp, hit_rate and std", duration(taken), "", "", "seconds", taken < 10)
        if sys.platform == "linux":
            yield peak_memory(name, game)

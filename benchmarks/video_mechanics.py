"""Video slots' further mechanics, beside a common game's rate of rounds and beside numba."""

import json
import math
import random
import time
from collections.abc import Callable, Iterator
from typing import Any

from oddsmith import Cascade, Clusters, Lines, VideoSlot, Wild, load, simulate, solve

from .timing import Row, duration, in_turns, rates, times
from .video import LARGE, SYMBOLS, figures, rounds

GAMES = LARGE.parent


def made_up(rows: int, symbols: int, **rules: Any) -> VideoSlot:
    """Seven reels of 60 stops. The wild is on all but the first."""
    pick = random.Random(rows)
    reels = [pick.choices(SYMBOLS[:symbols], k=60) for _ in range(7)]
    for strip in reels[1:]:
        strip[::30] = ["wild"] * 2
    return VideoSlot(reels, rows=rows, cost=100, wild=Wild("wild"), **rules)


def cluster_game() -> VideoSlot:
    pays = {symbol: {5: 20, 7: 60, 10: 300, 15: 2000} for symbol in SYMBOLS[:7]}
    return made_up(7, 7, scoring=Clusters(), pays=pays, cascade=Cascade(multipliers=[1, 2, 3]))


def hundred_lines() -> VideoSlot:
    pick = random.Random(100)
    paylines = [pick.choices(range(6), k=7) for _ in range(100)]
    pays = {symbol: {3: 20, 4: 80, 5: 300, 6: 1000, 7: 5000} for symbol in SYMBOLS}
    return made_up(6, len(SYMBOLS), scoring=Lines(paylines), pays=pays)


def with_payout(game: Any) -> VideoSlot:
    """The same game, with its lines' rule written in Python."""
    wild, pays = game.wild, {symbol: dict(table) for symbol, table in game.pays.items()}

    def pay(symbol: str, run: tuple[str, ...]) -> int:
        length = next((n for n, it in enumerate(run) if it not in (symbol, wild.symbol)), len(run))
        times = wild.multiplier if symbol != wild.symbol and wild.symbol in run[:length] else 1
        return int(pays.get(symbol, {}).get(length, 0) * times)

    def payout(line: tuple[str, ...]) -> int:
        natural = next((it for it in line if it != wild.symbol), wild.symbol)
        return max(pay(natural, line), pay(wild.symbol, line))

    changed: VideoSlot = game.replace(scoring=Lines(game.scoring.paylines, payout=payout))
    assert solve(changed).rtp == solve(game).rtp
    return changed


def processor_seconds(work: Callable[[], object], repeats: int) -> float:
    """The least time of a few runs, summed over all threads."""
    taken = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        taken.append(time.process_time() - start)
    return min(taken)


def by_counts(
    name: str,
    game: VideoSlot,
    usual: VideoSlot,
    floor: float | None = None,
    ceiling: float | None = None,
) -> Iterator[Row]:
    """A game of a billion stops, simulated and solved, beside the `usual` game's rounds."""
    ours, theirs = in_turns(rounds(game, 10**7), rounds(usual, 5 * 10**7), turns=4)
    yield rates(f"{name}: simulate", ours, usual.name, theirs, floor)

    play, n = rounds(usual, 10**8)
    billion = processor_seconds(lambda: play(n), 3) * 10**9 / n
    solving = processor_seconds(lambda: solve(game), 1)
    ratio = solving / billion
    yield Row(
        f"{name}: rtp, hit_rate and std from its billion stops",
        duration(solving),
        f"10^9 rounds of {usual.name}: {duration(billion)}",
        f"{ratio:.3g}x as long",
        f"at most {ceiling:g}x" if ceiling else "",
        ratio <= ceiling if ceiling else None,
    )


def published() -> Iterator[Row]:
    from .video_mechanics_peer import Peer

    usual = load(GAMES / "dolphins-pearl.toml")
    joker, gonzo, sugar = (
        load(GAMES / "mechanics" / f"{name}.toml")
        for name in ("big-joker", "gonzos-quest", "sugar-town")
    )
    others = [(joker.name, joker, 0.7), ("A Python payout", with_payout(usual), 0.7)]
    for name, game, floor in [*others, (gonzo.name, gonzo, 1 / 8)]:
        jobs = rounds(game, int(5e7 * floor)), rounds(usual, 5 * 10**7)
        ours, theirs = in_turns(*jobs, turns=4)
        yield rates(f"{name}: simulate", ours, usual.name, theirs, floor)

    peer = Peer(gonzo)
    for mine, theirs in zip(figures(gonzo), peer.enumerate(), strict=True):
        assert math.isclose(mine, theirs), "the peer must play the same game"
    taken = processor_seconds(lambda: figures(gonzo), 3), processor_seconds(peer.enumerate, 1)
    yield times(f"{gonzo.name}: rtp, hit_rate and std", taken[0], "numba, every stop", taken[1], 4)

    clusters = sugar.replace(scoring=Clusters())
    yield from by_counts(sugar.name, sugar, usual, floor=0.15, ceiling=3)
    yield from by_counts(f"{sugar.name} with clusters", clusters, usual)
    odds = solve(sugar)  # The game has kept its counts.
    expected = json.loads((GAMES / "mechanics" / "expected.json").read_text())["sugar-town"]
    for figure in ("rtp", "hit_rate"):
        assert round(float(getattr(odds, figure)), 10) == expected[figure]

    for name in ("african-simba", "atkins-diet", "cleopatra"):
        game = load(GAMES / f"{name}.toml")
        ours, theirs = in_turns(rounds(game, 5 * 10**7), rounds(usual, 5 * 10**7), turns=4)
        yield rates(f"{game.name}: simulate", ours, usual.name, theirs)
    jewels = load(GAMES / "just-jewels.toml")
    solving = processor_seconds(lambda: figures(jewels), 20)
    yield Row(f"{jewels.name}: rtp, hit_rate and std", duration(solving))


def beside_numba() -> Iterator[Row]:
    from .video_mechanics_peer import Peer

    clusters, lines = cluster_game(), hundred_lines()
    for name, game, loop in [
        ("7x7 clusters with cascades", clusters, Peer(clusters).clusters),
        ("7x6, 100 lines", lines, Peer(lines).lines),
    ]:
        assert math.isclose(loop(10**6), simulate(game, 10**6, seed=1).rtp, rel_tol=0.02)
        ours, jitted = in_turns(rounds(game, 2**20), (loop, 300_000), turns=3)
        yield rates(f"{name}: simulate", ours, "numba", jitted, 3)


def run() -> Iterator[Row]:
    yield from beside_numba()
    if GAMES.is_dir():
        yield from published()
    else:
        yield Row("published mechanics", "not measured: there is no ../shared")

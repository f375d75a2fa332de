"""Tuning a video slot's strips, beside a plain search."""

import math
import random
import statistics
import time
from collections.abc import Callable, Iterator
from functools import partial
from unittest import mock

from oddsmith import SMA, SMB, SMC, VideoSlot, load, solve, tune
from oddsmith._odds.video import solve_video

from .timing import Row, duration, seconds, times

TARGETS = {"rtp": 0.96, "hit_rate": 0.35, "std": 5.5}
TOLERANCES = {"rtp": 1e-4, "hit_rate": 0.005, "std": 0.11}
SEEDS = range(45)


def plain_search(game: VideoSlot, seed: int) -> tuple[VideoSlot, int]:
    """Changes one stop at random, and keeps the change if the figures come nearer."""
    generator, least, reels = random.Random(seed), math.inf, game.reels
    for solves in range(1, 5001):
        tried = [list(strip) for strip in reels]
        strip = generator.choice(tried)
        stop = generator.randrange(len(strip))
        if strip.count(strip[stop]) > 1:
            strip[stop] = generator.choice(strip)
        try:
            odds = solve(game.replace(reels=tried))
        except ValueError:
            continue
        rtp, *others = ((getattr(odds, it) - TARGETS[it]) / TOLERANCES[it] for it in TARGETS)
        if max(map(abs, [rtp, *others])) <= 1:
            return game.replace(reels=tried), solves
        # With the return at its full weight, the other figures would hardly move.
        if (miss := math.hypot(rtp / 30, *others)) < least:
            least, reels = miss, tried
    return game.replace(reels=reels), solves


def our_search(game: VideoSlot, seed: int) -> tuple[VideoSlot, int]:
    with mock.patch("oddsmith._tune.solved.solve_video", wraps=solve_video) as counted:
        return tune(game, **TARGETS, seed=seed), counted.call_count + 1


def trial(search: Callable[..., tuple[VideoSlot, int]], game: VideoSlot, seed: int) -> list[float]:
    start = time.perf_counter()
    tuned, solves = search(game, seed)
    taken = time.perf_counter() - start
    strips = zip(game.reels, tuned.reels, strict=True)
    return [taken, solves, sum(a != b for pair in strips for a, b in zip(*pair, strict=True))]


def run() -> Iterator[Row]:
    draft = load("examples/lighthouse-draft.toml")
    trials = [[trial(it, draft, seed) for it in (our_search, plain_search)] for seed in SEEDS]
    ours, plain = (
        [statistics.median(figures) for figures in zip(*side, strict=True)]
        for side in zip(*trials, strict=True)
    )
    yield times("Tuning strips to three targets", ours[0], "a plain search", plain[0], 5)
    yield Row("Its solves", f"{ours[1]:g}", f"a plain search: {plain[1]:g}")
    changed = f"{ours[2]:g}", f"a plain search: {plain[2]:g}"
    yield Row("Its stops changed", *changed, "", "fewer", ours[2] < plain[2])
    capped = draft.replace(max_win=50_000)
    design = {"feature_rate": 1 / 135, "hold": ["Lighthouse"]}
    taken = [seconds(partial(tune, capped, **TARGETS, **design, seed=it), 1) for it in SEEDS[:9]]
    one = seconds(lambda: solve(capped.replace()).std)
    yield Row(
        "Tuning a capped game to four targets",
        duration(median := statistics.median(taken)),
        f"one solve of it: {duration(one)}",
        f"{median / one:.3g}x as long",
    )
    slowest = max(seconds(partial(tune, kind(), rtp=0.95, seed=1)) for kind in (SMA, SMB, SMC))
    yield Row("Tuning the slowest of SMA, SMB and SMC", duration(slowest))

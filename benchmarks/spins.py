"""Spins of machine C and of larger machines, and the odds of rules on large reels.

Every peer of `simulate` counts the plays of each payout, as it does.
"""

import itertools
import random
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from functools import partial

import icepool
import numba
import numpy as np
from numpy.typing import NDArray
from oddsmith import SMC, Rule, SlotMachine, simulate, solve

from .timing import Row, in_turns, memory, rates, seconds, times, two_threads

PAYS = {1: 0, 2: 10, 3: 100, 4: 1000}


def largest_group(symbols: tuple[int, ...]) -> int:
    return max(map(symbols.count, symbols))


class PythonC(SlotMachine):
    reels = (range(10),) * 4

    def payout(self, symbols: tuple[int, ...]) -> int:
        return PAYS[largest_group(symbols)]


def plain_python(n: int) -> Counter[int]:
    spins = (tuple(random.randrange(10) for _ in range(4)) for _ in range(n))
    return Counter(PAYS[largest_group(symbols)] for symbols in spins)


def tuned_numpy(table: NDArray[np.uint8], n: int) -> NDArray[np.int64]:
    generator, stops = np.random.default_rng(1), np.zeros(len(table), np.int64)
    for _ in range(n >> 16):
        stops += np.bincount(generator.integers(len(table), size=1 << 16), minlength=len(table))
    return np.bincount(table, stops).astype(np.int64)


@numba.njit
def table_numba(table: NDArray[np.uint8], n: int, generator: np.random.Generator) -> NDArray:
    counts = np.zeros(5, np.int64)
    for _ in range(n):
        counts[table[int(generator.random() * len(table))]] += 1
    return counts


def uneven_reels(reels: int, symbols: int) -> list[dict[int, int]]:
    luck = random.Random(1)
    return [{symbol: luck.randint(1, 99) for symbol in range(symbols)} for _ in range(reels)]


def alike_rules(reels: int) -> list[Rule]:
    return [Rule(size**3, alike=size) for size in range(3, reels + 1)]


def runs_from_the_left(symbols: int) -> list[Rule]:
    return [
        Rule((symbol + 1) * length**3, pattern=[symbol] * length + ["*"] * (5 - length))
        for symbol in range(symbols)
        for length in (3, 4, 5)
    ]


def large_machines() -> Iterator[Row]:
    five = uneven_reels(5, 50)
    weighted = [dict(enumerate([1, 8, 30, 80, 200, 400, 1300]))] * 3
    threes = [Rule(10 * (7 - symbol), count={symbol: 3}) for symbol in range(7)]
    pairs = [
        Rule(1 + a + b, count={a: 1, b: 2}) for a in range(50) for b in (a - 7, a - 20) if b > 0
    ]
    lucky = [Rule(1 + a, count={a: 1, 25 + a: 1, 49 - a // 2: 0}) for a in range(16)]
    unsolved = SlotMachine(five, rules=[*alike_rules(5), *pairs, *lucky])
    machines = {
        "Three reels whose weights total 2,019": (
            SlotMachine(weighted, rules=[*threes, Rule(2, count={3: 1})]),
            10**9,
            0.3,
        ),
        "Five reels of 50, `alike`": (SlotMachine(five, rules=alike_rules(5)), 10**9, 0.015),
        "Five reels of 50, 150 patterns": (
            SlotMachine(five, rules=runs_from_the_left(50)),
            10**9,
            0.015,
        ),
        "Five reels of 50, rules too costly to solve": (unsolved, 10**8, 0.015),
    }
    jobs = [(partial(simulate, machine, threads=1), n) for machine, n, _ in machines.values()]
    smc, *ours = in_turns((partial(simulate, SMC(), threads=1), 10**9), *jobs, turns=3)
    for (name, (*_, floor)), rate in zip(machines.items(), ours, strict=True):
        yield rates(f"{name}: simulate", rate, "SMC", smc, floor)
    yield two_threads("Rules too costly to solve", partial(simulate, unsolved), 10**8)


def icepool_alike(reels: list[dict[int, int]]) -> Fraction:
    """The return of `alike_rules`."""
    pool = icepool.Pool([icepool.Die(reel) for reel in reels])
    return pool.largest_count().map(lambda size: size**3 if size >= 3 else 0).mean()


def icepool_count(reels: list[dict[int, int]]) -> Fraction:
    """The return of a prize for exactly two of each symbol, where the highest counts."""

    class HighestPair(icepool.MultisetEvaluator):
        def next_state(self, state: int | None, order: object, symbol: int, count: int) -> int:
            return max(state or 0, symbol + 1 if count == 2 else 0)

    return HighestPair()(icepool.Pool([icepool.Die(reel) for reel in reels])).mean()


def solved(reels: list[dict[int, int]], rules: list[Rule]) -> Fraction:
    return solve(SlotMachine(reels, rules=rules)).rtp


def beside_icepool() -> Iterator[Row]:
    games = {
        "12 dice": [dict.fromkeys(range(6), 1)] * 12,
        "five equal reels of 50": uneven_reels(1, 50) * 5,
        "five unequal reels of 50": uneven_reels(5, 50),
    }
    for name, reels in games.items():
        pairs = [Rule(symbol + 1, count={symbol: 2}) for symbol in reels[0]]
        for kind, rules, peer in [
            ("alike", alike_rules(len(reels)), icepool_alike),
            ("count", pairs, icepool_count),
        ]:
            answers: list[Fraction] = []
            # Only icepool's first answer is timed, as it remembers a pool's work.
            theirs = seconds(lambda: answers.append(peer(reels)), 1)  # noqa: B023
            assert answers == [solved(reels, rules)]
            ours = seconds(partial(solved, reels, rules), 1)
            yield times(f"`solve`, `{kind}` on {name}", ours, "icepool", theirs, 1)


def run() -> Iterator[Row]:
    table = np.array([*map(largest_group, itertools.product(range(10), repeat=4))], np.uint8)
    ours, subclass, jitted, arrays, plain = in_turns(
        (partial(simulate, SMC(), threads=1), 10**9),
        (lambda n: simulate(PythonC(), n, threads=1), 10**9),
        (lambda n: table_numba(table, n, np.random.default_rng(1)), 10**8),
        (partial(tuned_numpy, table), 1 << 26),
        (plain_python, 10**5),
    )
    yield rates("SMC spins", ours, "plain Python", plain)
    yield rates("SMC spins", ours, "numpy", arrays)
    yield rates("SMC spins", ours, "numba", jitted, 3)
    yield rates("10^9 spins of a Python subclass", subclass, "SMC", ours, 0.85)
    yield two_threads("SMC spins", partial(simulate, SMC()), 10**9)
    code = "simulate(SMC(), 10**{})"
    yield memory("Memory for 10^10 spins", code.format(10), "10^7 spins", code.format(7), 1.05)
    yield from large_machines()
    yield from beside_icepool()

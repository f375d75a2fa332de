"""The martingale at roulette, from 256 tokens to 336: solved, simulated and played call by call."""

from collections.abc import Iterator
from functools import partial

import numba
import numpy as np
from numpy.typing import NDArray
from oddsmith import Casino, Rule, SlotMachine, simulate, solve

from .timing import Row, duration, in_turns, rates, seconds


class Martingale:
    stake, last, pure = 1, 0, True

    def __call__(self, reserve: int) -> tuple[str, int]:
        self.stake = 2 * self.stake if reserve < self.last else 1
        self.last = reserve
        return "red", min(self.stake, reserve)


def roulette(idle: int = 0, pure: bool = True) -> Casino:
    """With so many `idle` machines, which the strategy never plays."""
    reels, rules = [{"red": 18, "other": 20}], [Rule(2, pattern=["red"])]
    names = [*map(str, range(idle)), "red"]
    strategy = Martingale()
    strategy.pure = pure
    machines = [SlotMachine(reels, rules=rules, name=name) for name in names]
    return Casino(machines, tokens=256, goal=336, strategy=strategy)


@numba.njit
def martingale_numba(n: int, generator: np.random.Generator) -> tuple[NDArray, NDArray]:
    lengths, reserves = np.zeros(100_000, np.int64), np.zeros(700, np.int64)
    for _ in range(n):
        reserve, stake, attempts = 256, 1, 0
        while 0 < reserve < 336:
            bet, won = min(stake, reserve), generator.random() < 18 / 38
            reserve += bet if won else -bet
            stake = 1 if won else 2 * stake
            attempts += 1
        lengths[attempts] += 1
        reserves[reserve] += 1
    return lengths, reserves


def run() -> Iterator[Row]:
    casino = roulette()
    reserves = martingale_numba(10**5, np.random.default_rng(1))[1]
    assert abs(reserves[336:].sum() / 10**5 - solve(casino).success) < 0.01
    taken = seconds(lambda: solve(casino))
    yield Row("The martingale: `solve`", duration(taken), target="under 1 s", met=taken < 1)

    ours, jitted = in_turns(
        (lambda n: simulate(casino, n, threads=1), 10**6),
        (lambda n: martingale_numba(n, np.random.default_rng(1)), 10**6),
        turns=5,
    )
    yield rates("The martingale: a million visits", ours, "numba", jitted, 1)

    casinos = [roulette(idle, pure=False) for idle in (999, 0)]
    copying = [seconds(partial(simulate, casino, 1)) for casino in casinos]
    speeds = in_turns(*((partial(simulate, casino), 5000) for casino in casinos), turns=3)
    crowded, alone = (5000 / (5000 / it - once) for it, once in zip(speeds, copying, strict=True))
    yield rates("Its visits call by call, among 1,000 machines", crowded, "alone", alone, 0.8)
    yield Row("Walking through those machines first", duration(copying[0]))

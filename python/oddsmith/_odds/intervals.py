"""The range in which a machine's return over `n` plays lies, worked out from its moves.

A move is a row of state, cost, next state, payout and chance, as src/slots/moves.rs packs them. A
machine without memory has one state. With few states and one cost, the ends of the range are
quantiles of the total payout, whose distribution is found by convolution. Otherwise they come from
its first four cumulants: by the normal curve where that fits, and else by Markov's inequality.
"""

from __future__ import annotations

import math
from functools import cached_property, lru_cache
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .result import LIMIT

Floats = NDArray[np.float64]
Range = tuple[float, float]

#: The most states whose distribution is convolved, and the most totals that it tells apart.
FEW_STATES, CELLS = 6, 4096
#: A chance below this is the rounding noise of the Fourier transform. It adds up over the plays.
NOISE, MOST_PLAYS = 1e-15, 10**10
#: Cumulants are followed play by play for about so many moves in all.
FOLLOWED_MOVES = 6_000_000


class Cumulants(NamedTuple):
    """The first four cumulants of the excess: what some plays pay, less the long-run return on
    their stakes."""

    mean: float
    variance: float
    third: float
    fourth: float

    def is_normal(self, tail: float, tolerance: float) -> bool:
        """Whether skew and kurtosis move the quantile of that `tail` by less than `tolerance`
        deviations each, by the terms of the Cornish-Fisher expansion."""
        z = max(2.0, -NormalDist().inv_cdf(tail))
        return (
            abs(self.third) * z**2 / 6 <= tolerance * self.variance**1.5
            and abs(self.fourth) * z**3 / 24 <= tolerance**2 * self.variance**2
        )

    def normal_range(self, tail: float) -> Range:
        margin = -NormalDist().inv_cdf(tail) * math.sqrt(self.variance)
        return self.mean - margin, self.mean + margin

    def markov_range(self, tail: float) -> Range:
        """By Markov's inequality on the second or the fourth moment, which holds for any shape."""
        fourth_moment = max(self.fourth + 3 * self.variance**2, self.variance**2)
        margin = min((self.variance / (2 * tail)) ** 0.5, (fourth_moment / (2 * tail)) ** 0.25)
        return self.mean - margin, self.mean + margin


def _cumulants(moments: Floats) -> Cumulants:
    """From the moments 0 to 4."""
    _, mean, square, cube, quartic = map(float, moments)
    variance = max(0.0, square - mean**2)
    third = cube - 3 * mean * square + 2 * mean**3
    fourth_moment = quartic - 4 * mean * cube + 6 * mean**2 * square - 3 * mean**4
    return Cumulants(mean, variance, third, fourth_moment - 3 * variance**2)


class Totals(NamedTuple):
    """`chances[k, i, j]` is the chance that some plays lead from state i to state j, and pay
    `least + k * step` in all. What the chances lack of 1 was too unlikely to keep."""

    least: float
    step: float
    chances: Floats

    def coarser(self) -> Totals:
        """With twice the step. A total between two new ones is shared, which keeps the mean."""
        even, halves = self.chances[::2], self.chances[1::2] / 2
        chances = np.zeros((len(halves) + 1, *even.shape[1:]))
        chances[: len(even)] = even
        chances[:-1] += halves
        chances[1:] += halves
        return Totals(self.least, 2 * self.step, chances)

    def followed_by(self, later: Totals, negligible: float) -> Totals:
        """These plays followed by the `later` ones, less a `negligible` chance at either end."""
        if self.step < later.step:
            return self.coarser().followed_by(later, negligible)
        if later.step < self.step:
            return self.followed_by(later.coarser(), negligible)
        cells = len(self.chances) + len(later.chances) - 1
        size = 1 << cells.bit_length()
        first, second = (np.fft.rfft(it.chances, size, axis=0) for it in (self, later))
        chances = np.fft.irfft(first @ second, size, axis=0)[:cells]
        chances[chances < NOISE] = 0
        low, high = _ends(chances.sum(axis=(1, 2)), negligible)
        least = self.least + later.least + low * self.step
        totals = Totals(least, self.step, chances[low : high + 1])
        return totals.coarser() if high - low > CELLS else totals


def _ends(chances: Floats, tail: float) -> tuple[int, int]:
    """The indexes of the two quantiles: the innermost with no more than `tail` outside each."""
    below, above = (
        int(np.searchsorted(it.cumsum(), tail, "right")) for it in (chances, chances[::-1])
    )
    return below, len(chances) - 1 - above


class MachineChain:
    """A machine as a Markov chain that starts in state 0."""

    def __init__(self, packed: bytes) -> None:
        self.packed = packed
        state, self.cost, after, self.payout, chance = np.frombuffer(packed, "<f8").reshape(-1, 5).T
        self.state, self.after = state.astype(np.intp), after.astype(np.intp)
        self.chance = chance / np.bincount(self.state, chance)[self.state]
        self.states = int(self.state.max()) + 1

    @cached_property
    def _long_run(self) -> tuple[Floats, Floats] | None:
        """The stationary distribution, and each state's prospect (the bias of a Markov reward
        process): the mean excess that is to come from there, up to a constant. It is None if luck
        decides between several long runs."""
        if self.states == 1:
            return np.ones(1), np.zeros(1)
        found = _core.prospects(self.packed, LIMIT)
        if found is None:
            return None
        shares, prospects = np.zeros((2, self.states))
        for state, share, prospect in found:
            shares[state], prospects[state] = share, prospect
        return shares, prospects

    @cached_property
    def rtp(self) -> float | None:
        """The long-run return, or None if luck decides between several."""
        if self._long_run is None:
            return None
        weights = self._long_run[0][self.state] * self.chance
        return float(weights @ self.payout / (weights @ self.cost))

    @cached_property
    def _costs(self) -> MachineChain:
        """The machine whose return is this one's mean cost."""
        columns = [self.state, np.ones(len(self.state)), self.after, self.cost, self.chance]
        return MachineChain(np.column_stack(columns).astype("<f8").tobytes())

    def range(self, n: int, confidence: float) -> Range:
        """The return over `n` plays lies in this range with at least that `confidence`."""
        assert self.rtp is not None
        tail, cost = (1 - confidence) / 2, float(self.cost[0])
        has_one_cost = (self.cost == cost).all()
        if self.states == 1:
            each = _cumulants(_powers(self.payout / cost - self.rtp) @ self.chance)
            sums = Cumulants(*(n * it for it in each))
            if sums.is_normal(tail, 0.01):
                low, high = sums.normal_range(tail)
                return self.rtp + low / n, self.rtp + high / n
        is_small = self.states <= FEW_STATES and has_one_cost and n <= MOST_PLAYS
        if is_small and (paid := self._quantiles(n, tail, self.payout)):
            return paid[0] / (n * cost), paid[1] / (n * cost)

        stakes = [n * cost]
        if not has_one_cost:
            # The total stake is random too, and its range takes a tenth of `tail`.
            costs = np.clip(self._costs.range(n, 1 - tail / 5), self.cost.min(), self.cost.max())
            stakes, tail = [n * float(it) for it in costs], 0.9 * tail
        sums, pending = self._sums(n)
        low, high = (
            sums.normal_range(tail) if sums.is_normal(tail, 0.3) else sums.markov_range(tail)
        )
        ends = [(end + more) / it for end in (low, high) for more in (0, pending) for it in stakes]
        rounding = 1e-12 * abs(self.rtp)
        return self.rtp + min(ends) - rounding, self.rtp + max(ends) + rounding

    def _quantiles(self, n: int, tail: float, payouts: Floats) -> Range | None:
        """The two quantiles of the total of `n` plays' `payouts`, by repeated squaring. It is None
        if rounding would hide them."""
        power = self._one_play(payouts)
        totals = Totals(0, power.step, np.eye(self.states)[None, :1])
        unit = _unit(payouts)
        for digit in range(n.bit_length()):
            if n >> digit & 1:
                totals = totals.followed_by(power, tail / 10_000)
            if uses := n >> (digit + 1):
                power = power.followed_by(power, tail / 10_000 / uses)
        chances = totals.chances.sum(axis=(1, 2))
        lost = abs(1 - chances.sum())
        if lost > tail / 2:
            return None
        blur = 0 if totals.step == unit else totals.step
        low, high = (totals.least + it * totals.step for it in _ends(chances, tail - lost))
        low, high = max(low - blur, n * payouts.min()), min(high + blur, n * payouts.max())
        # One prize of `enough` puts the total above the range, so capping prizes there moves
        # neither quantile. It makes the cells finer.
        enough = high - n * min(0, payouts.min()) + unit
        if blur and enough < payouts.max() / 2:
            return self._quantiles(n, tail, np.minimum(payouts, math.ceil(enough)))
        return float(low), float(high)

    def _one_play(self, payouts: Floats) -> Totals:
        least, step = float(payouts.min()), _unit(payouts)
        while payouts.max() - least > CELLS * step:
            step *= 2
        cells, parts = np.divmod((payouts - least) / step, 1)
        chances = np.zeros((int(cells.max()) + 2, self.states, self.states))
        for cell, share in ((cells, 1 - parts), (cells + 1, parts)):
            np.add.at(chances, (cell.astype(np.intp), self.state, self.after), share * self.chance)
        return Totals(least, step, chances)

    @cached_property
    def _first_plays(self) -> tuple[list[Cumulants], Floats]:
        """The exact cumulants after each of the first plays, and each state's chance after all."""
        assert self.rtp is not None
        powers = _powers(self.payout - self.rtp * self.cost) * self.chance
        # The binomial theorem gives the moments of a sum from those of its two terms.
        terms = [[math.comb(k, j) * powers[k - j] for j in range(k + 1)] for k in range(5)]
        moments, found = np.zeros((5, self.states)), []
        moments[0, 0] = 1
        for _ in range(max(1, FOLLOWED_MOVES // (len(self.state) + 1000))):
            before = moments.take(self.state, axis=1)
            for k, factors in enumerate(terms):
                moved = sum(factor * before[j] for j, factor in enumerate(factors))
                moments[k] = np.bincount(self.after, moved, self.states)
            found.append(_cumulants(moments.sum(axis=1)))
        return found, moments[0]

    def _sums(self, n: int) -> tuple[Cumulants, float]:
        """The cumulants of `n` plays, and the mean excess that the starting state, such as an
        opening bonus, has yet to pay after `_first_plays`. That may or may not come within `n`."""
        first, reached = self._first_plays
        if n <= len(first):
            return first[n - 1], 0.0
        assert self._long_run is not None
        assert self.rtp is not None
        early, rest = first[-1], n - len(first)
        shares, prospects = self._long_run
        prospects = prospects - shares @ prospects
        # A play's excess with its change of prospect is a martingale difference, so variances add.
        surprises = (
            self.payout - self.rtp * self.cost + prospects[self.after] - prospects[self.state]
        )
        weights = shares[self.state] * self.chance
        each, pending = _cumulants(_powers(surprises) @ weights), float(reached @ prospects)
        # What is pending is given the spread of an exponential wait.
        sums = Cumulants(
            early.mean,
            early.variance + rest * each.variance + pending**2 + float(shares @ prospects**2),
            early.third + rest * each.third + 2 * pending**3,
            early.fourth + rest * each.fourth + 6 * pending**4,
        )
        return sums, pending


def _powers(values: Floats) -> Floats:
    return np.array([values**power for power in range(5)])


def _unit(payouts: Floats) -> float:
    """The largest step that leads from the least payout to every other."""
    return float(math.gcd(*map(int, np.unique(payouts - payouts.min()))) or 1)


@lru_cache(maxsize=4)
def unpack(packed: bytes) -> MachineChain:
    """Many samples of one machine share what is worked out for it."""
    return MachineChain(packed)

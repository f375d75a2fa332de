"""A solved loop: an absorbing Markov chain, with its counters as rewards on the moves."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple, Protocol

from .._core import Chain

Chance = Fraction | float
#: The chance of each whole number, and the chance that was left out.
Table = tuple[dict[int, Any], float]

#: Two outcomes of a branch that has no answer. They are endings in a chain too.
ENDLESS, LEFT_OUT = -(2**62), 1 - 2**62


class Distribution(Protocol):
    """That of a whole number. It is hashable."""

    def moments(self, steps: int) -> tuple[Any, Any]:
        """The mean and the variance."""

    def table(self, negligible: float, steps: int) -> Table: ...

    def largest_step(self) -> int:
        """The most that one pass through a loop adds to it or takes from it."""


class Gain(NamedTuple):
    """What a loop adds to one of its counters, given how it ends."""

    loop: SolvedLoop
    ending: int
    counter: int

    def moments(self, steps: int) -> tuple[Any, Any]:
        chance = self.loop.ends[self.ending]
        first, second = self.loop.moments(self.counter, steps)[self.ending]
        mean = first / chance
        return mean, max(second / chance - mean**2, 0 * mean)

    def table(self, negligible: float, steps: int) -> Table:
        chance = self.loop.ends[self.ending]
        totals, left_out = self.loop.totals(self.counter, negligible, steps)
        table = {total: each / chance for total, each in totals[self.ending].items()}
        # What was left out may belong to any ending. Where that bound is loose, the sum shows more.
        return table, min(left_out / chance, max(1 - math.fsum(table.values()), 0) + 1e-15)

    def largest_step(self) -> int:
        steps = self.loop.different_gains[self.counter]
        return max(abs(it) if isinstance(it, int) else it.largest_step() for it in steps)


class Reward(NamedTuple):
    """A whole number: a constant, and some multiples of gains that are independent."""

    constant: int
    terms: tuple[tuple[Distribution, int], ...]

    def moments(self, steps: int) -> tuple[Any, Any]:
        mean, variance = self.constant, 0
        for gain, times in self.terms:
            its_mean, its_variance = gain.moments(steps)
            mean, variance = mean + times * its_mean, variance + times**2 * its_variance
        return mean, variance

    def largest_step(self) -> int:
        return max(abs(self.constant), *(abs(n) * gain.largest_step() for gain, n in self.terms))

    def table(self, negligible: float, steps: int) -> Table:
        table: dict[int, Any] = {self.constant: 1}
        left_out = 0.0
        for gain, times in self.terms:
            added, lost = gain.table(negligible, steps)
            sums: dict[int, Any] = defaultdict(int)
            for so_far, chance in table.items():
                for amount, share in added.items():
                    sums[so_far + times * amount] += chance * share
            table, left_out = sums, left_out + lost
        return table, left_out


class Moves(NamedTuple):
    """The moves from one state."""

    onward: Sequence[tuple[int, Chance]]
    #: For each move and each counter: a whole number, a `Reward`, or None if it was not added to.
    gains: Sequence[tuple[Any, ...]]


class SolvedLoop:
    """A chain that starts in state 0, and whose endings are negative."""

    def __init__(self, moves: Callable[[int], Moves], negligible: float, steps: int) -> None:
        self._gains: dict[int, Sequence[tuple[Any, ...]]] = {}

        def onward(state: int) -> Sequence[tuple[int, Chance]]:
            found = moves(state)
            self._gains[state] = found.gains
            return found.onward

        self.chain = Chain(onward, negligible, steps)
        self.ends: dict[int, Any] = self.chain.ends
        for ending, chance in ((ENDLESS, self.chain.endless), (LEFT_OUT, self.chain.left_out)):
            if chance:
                self.ends[ending] = self.ends.get(ending, 0) + chance
        self._moments: dict[int, dict[int, tuple[Any, Any]]] = {}
        self._totals: dict[tuple[int, float], tuple[dict[int, dict[int, Any]], float]] = {}

    @cached_property
    def different_gains(self) -> list[set[Any]]:
        """For each counter, all that any move adds to it."""
        rows = {row for gains in self._gains.values() for row in gains}
        return [set(column) for column in zip(*rows, strict=True)]

    def moments(self, counter: int, steps: int) -> dict[int, tuple[Any, Any]]:
        def of_gain(gain: int | Reward) -> tuple[Any, Any]:
            mean, variance = (gain, 0) if isinstance(gain, int) else gain.moments(steps)
            return mean, variance + mean * mean

        if counter not in self._moments:
            self._moments[counter] = self.chain.moments(self._rewards(counter, of_gain), steps)
        return self._moments[counter]

    def totals(
        self, counter: int, negligible: float, steps: int
    ) -> tuple[dict[int, dict[int, Any]], float]:
        most_lost = 0.0

        def of_gain(gain: int | Reward) -> list[tuple[int, Any]]:
            nonlocal most_lost
            if isinstance(gain, int):
                return [(gain, 1)]
            table, lost = gain.table(negligible, steps)
            most_lost, whole = max(most_lost, lost), sum(table.values())
            return [(amount, chance / whole) for amount, chance in table.items()] or [(0, 1)]

        if (counter, negligible) not in self._totals:
            totals, left_out = self.chain.totals(self._rewards(counter, of_gain), negligible, steps)
            if most_lost:
                passes = sum(it for it in self.chain.visits().values() if it < math.inf)
                left_out += most_lost * passes
            self._totals[counter, negligible] = totals, left_out
        return self._totals[counter, negligible]

    def _rewards(self, counter: int, describe: Callable[[Any], Any]) -> Callable[[int], list[Any]]:
        described = {gain: describe(gain) for gain in self.different_gains[counter]}
        return lambda state: [described[row[counter]] for row in self._gains[state]]

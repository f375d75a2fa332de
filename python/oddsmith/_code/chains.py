"""A solved loop: an absorbing Markov chain, with its counters as rewards on the moves.

A *counter* is a whole number that the loop only adds to. A *move* is one pass through the body, and
an *ending* is an absorbing state. The core eliminates the states, and gives the chance of each
ending, and the moments or the distribution of each counter's total.
"""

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
ChanceTable = tuple[dict[int, Any], float]

#: In place of the answer of a branch that never ends, and of one too unlikely to be followed. Being
#: negative, both serve as endings of a chain too.
ENDLESS, LEFT_OUT = -(2**62), 1 - 2**62


class Distribution(Protocol):
    """That of a whole number. It is hashable. `steps` is the budget for working a figure out."""

    def moments(self, steps: int) -> tuple[Any, Any]:
        """The mean and the variance."""

    def table(self, negligible: float, steps: int) -> ChanceTable: ...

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

    def table(self, negligible: float, steps: int) -> ChanceTable:
        chance = self.loop.ends[self.ending]
        totals, left_out = self.loop.totals(self.counter, negligible, steps)
        table = {total: each / chance for total, each in totals[self.ending].items()}
        # Two bounds on this ending's missing chance: all that was left out, and 1 less the sum.
        return table, min(left_out / chance, max(1 - math.fsum(table.values()), 0) + 1e-15)

    def largest_step(self) -> int:
        gains = self.loop.different_gains[self.counter]
        return max(abs(it) if isinstance(it, int) else it.largest_step() for it in gains)


class Reward(NamedTuple):
    """A whole number: a constant plus independent `terms`, each a distribution times a factor."""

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

    def table(self, negligible: float, steps: int) -> ChanceTable:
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

    #: The next state and the chance of each move.
    onward: Sequence[tuple[int, Chance]]
    #: By move and counter: what was added, as an int or a `Reward`. None if it was assigned anew.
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
        """For each ending, E[X] and E[X²] of the counter's total X, times the ending's chance."""

        def of_gain(gain: int | Reward) -> tuple[Any, Any]:
            mean, variance = (gain, 0) if isinstance(gain, int) else gain.moments(steps)
            return mean, variance + mean * mean

        if counter not in self._moments:
            self._moments[counter] = self.chain.moments(self._rewards(counter, of_gain), steps)
        return self._moments[counter]

    def totals(
        self, counter: int, negligible: float, steps: int
    ) -> tuple[dict[int, dict[int, Any]], float]:
        """For each ending, the joint chance of it and each total; and the chance left out."""
        most_lost = 0.0

        def of_gain(gain: int | Reward) -> list[tuple[int, Any]]:
            nonlocal most_lost
            if isinstance(gain, int):
                return [(gain, 1)]
            table, lost = gain.table(negligible, steps)
            most_lost, kept = max(most_lost, lost), sum(table.values())
            return [(amount, chance / kept) for amount, chance in table.items()] or [(0, 1)]

        if (counter, negligible) not in self._totals:
            totals, left_out = self.chain.totals(self._rewards(counter, of_gain), negligible, steps)
            if most_lost:
                # By the union bound, each pass loses at most what any gain's table left out.
                passes = sum(it for it in self.chain.visits().values() if it < math.inf)
                left_out += most_lost * passes
            self._totals[counter, negligible] = totals, left_out
        return self._totals[counter, negligible]

    def _rewards(self, counter: int, describe: Callable[[Any], Any]) -> Callable[[int], list[Any]]:
        described = {gain: describe(gain) for gain in self.different_gains[counter]}
        return lambda state: [described[row[counter]] for row in self._gains[state]]

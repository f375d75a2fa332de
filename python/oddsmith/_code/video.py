"""A spin or a round of a video slot, inside code that is being followed down every branch.

Trying every stop of the reels would cost too much. So only a spin's `awards` of free spins are
drawn at once. Its `payout` is a stand-in with the game's exact distribution: a comparison splits
that in two, and a sum of payouts stays symbolic, as a loop's counter does.
"""

from __future__ import annotations

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate
from typing import Any, NamedTuple

from .. import _core
from .._core import TooCostlyError, choose
from .chains import ChanceTable
from .counters import Deferred, DeferredDraws, Sum, pick
from .current import solver
from .findings import restart, stop
from .output import Printable, caller
from .solver import LIMIT
from .stand_ins import StandIn, known

#: Steps for making a `Round` with all its parts.
ROUND_STEPS = 30_000


class _SortedPayouts:
    """Amounts in rising order. `sums[k]` has the prefix sums of `weight * amount**k`."""

    def __init__(self, pairs: Sequence[tuple[int, int]]) -> None:
        self.amounts, self.weights = zip(*pairs, strict=True)
        self.sums = [
            [0, *accumulate(amount**power * weight for amount, weight in pairs)]
            for power in range(3)
        ]


class _PayoutRange(NamedTuple):
    """The payouts from index `start` up to `end`, as a distribution."""

    payouts: _SortedPayouts
    start: int
    end: int

    def sum(self, power: int = 0) -> int:
        return self.payouts.sums[power][self.end] - self.payouts.sums[power][self.start]

    def moments(self, steps: int) -> tuple[Any, Any]:
        mean = Fraction(self.sum(1), self.sum())
        return mean, Fraction(self.sum(2), self.sum()) - mean**2

    def table(self, negligible: float, steps: int) -> ChanceTable:
        amounts, weights = self.payouts.amounts, self.payouts.weights
        indexes = range(self.start, self.end)
        return {amounts[at]: Fraction(weights[at], self.sum()) for at in indexes}, 0.0

    def largest_step(self) -> int:
        return int(self.payouts.amounts[self.end - 1])


class _WholeRound(NamedTuple):
    """The payout of a round with free spins, as a distribution."""

    game: Any

    def moments(self, steps: int) -> tuple[Any, Any]:
        game = self.game
        mean = _core.video_summary(game, LIMIT, lambda done, total: None)["rtp"] * game.cost
        variance = _core.video_variance(game, False, LIMIT) * game.cost**2
        return (float(mean), float(variance)) if game.max_win else (mean, variance)

    def table(self, negligible: float, steps: int) -> ChanceTable:
        chances = _core.video_payouts(self.game, False, steps)
        return chances, max(0.0, 1 - math.fsum(chances.values()))

    def largest_step(self) -> int:
        mean, variance = self.moments(LIMIT)
        return int(mean + math.sqrt(variance))


class _DeferredPayout(DeferredDraws):
    """What one spin or round paid, in this branch."""

    def __init__(self, distribution: _PayoutRange | _WholeRound) -> None:
        super().__init__()
        self._distribution = distribution

    def gain(self, counter: int) -> _PayoutRange | _WholeRound:
        return self._distribution

    def narrow(self, test: Callable[[int], bool]) -> bool | None:
        if not isinstance(band := self._distribution, _PayoutRange) or self.drawn:
            return None
        amounts = band.payouts.amounts
        first = test(amounts[band.start])
        cut = bisect_left(amounts, True, band.start, band.end, key=lambda it: test(it) != first)
        if cut == band.end:
            return first
        halves = band._replace(end=cut), band._replace(start=cut)
        index = pick([Fraction(half.sum(), band.sum()) for half in halves])
        self._distribution = halves[index]
        return first if index == 0 else not first


@lru_cache(8)
def _by_awards(game: Any) -> tuple[list[int], list[_PayoutRange], list[int]]:
    """Each number of free spins that a spin can award, with its payouts and its weight."""
    pairs = defaultdict(list)
    for (awards, payout), weight in _core.video_spin_scores(game, LIMIT).items():
        pairs[awards].append((payout, weight))
    bands = [_PayoutRange(_SortedPayouts(it), 0, len(it)) for it in pairs.values()]
    return list(pairs), bands, [band.sum() for band in bands]


class _LazyRound(Printable):
    """In place of a `Round` of the class `kind`. Reading an attribute that is not `given` restarts
    the solver, which then tries every stop of the reels for the play at that source `line`."""

    def __init__(self, kind: type, line: tuple[str, int], **given: Any) -> None:
        self._kind, self._line, self._given = kind, line, given

    def value(self) -> Any:
        restart(lambda findings: findings.reads.add(self._line))

    def attribute(self, name: str) -> Any:
        return self._given[name] if name in self._given else self.value()

    def kind(self) -> type:
        return self._kind

    def identity(self) -> object:
        return self

    def on_bool(self) -> bool:
        return True

    def saved(self, stand_in: StandIn) -> list[Any]:
        given = {name: known(value) for name, value in self._given.items()}
        drawn = StandIn(_LazyRound(self._kind, self._line, **given))
        return [drawn, (_LazyRound, self._line, *given.items())]


def followed_round(game: Any, kind: type, has_free_spins: bool) -> Any:
    """A stand-in for a spin or a whole round. None if its stops are to be drawn."""
    session, frame = solver(), caller()
    line = frame.f_code.co_filename, frame.f_lineno
    if line in session.findings.reads or not session.may_stand_in():
        session.note(
            f"Each stop of the reels is tried for line {line[1]}; read only `payout` and `awards`"
        )
        is_hopeless = math.prod(map(len, game.reels)) * ROUND_STEPS > LIMIT
        session.follower.spend(LIMIT if is_hopeless else ROUND_STEPS)
        return None
    given: dict[str, Any] = {}
    if has_free_spins:
        source = _DeferredPayout(_WholeRound(game))
    else:
        try:
            awards, bands, weights = _by_awards(game)
        except TooCostlyError as error:
            stop(error)
        index = choose(awards, weights, sum(weights))
        source, given["awards"] = _DeferredPayout(bands[index]), awards[index]
    payout = StandIn(Sum(0, {Deferred(source, 0): 1}))
    return StandIn(_LazyRound(kind, line, payout=payout, **given))

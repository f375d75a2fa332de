"""The exact and the simulated odds of a video slot."""

from __future__ import annotations

import math
from collections.abc import Mapping
from fractions import Fraction
from functools import partial
from typing import Any

from .. import _core
from .._core import TooCostlyError
from .._video import VideoSlot
from .machine import MachineOdds, MachineSample, PrizeOdds, machine_sample, video_slot
from .progress import progress_bar
from .result import LIMIT, Result, costly
from .simulation import Simulation


def _rules_of(game: VideoSlot) -> dict[str, Any]:
    """The arguments that decide a game's odds."""
    rules = {"pays": game.pays} | game._portable()._given()
    return {name: value for name, value in rules.items() if name not in ("name", "seed")}


class _VideoResult(Result):
    """A result that asks a video slot for its costly figures."""

    #: The arguments that make the game again.
    _rules: Mapping[str, Any]

    @classmethod
    def _of(cls, game: VideoSlot, **figures: object) -> Any:
        result = cls._new(**figures, _rules=_rules_of(game))
        result._known["_game"] = game  # It keeps what has been worked out so far.
        return result

    @costly
    def _game(self, budget: int) -> VideoSlot:
        return video_slot(self._rules)

    def __setstate__(self, state: tuple[int, dict[str, Any], dict[str, Any]]) -> None:
        super().__setstate__(state)
        if state[0] == 1:  # Its rules list the parts that the game lacks, as None.
            rules = {name: value for name, value in self._rules.items() if value is not None}
            vars(self)["_rules"] = rules


def _float_unless_exact(game: VideoSlot, figure: Fraction) -> Any:
    """A figure as a float, if the game's are not exact."""
    return float(figure) if game.max_win and game.free_spins else figure


class FeatureOdds(_VideoResult):
    """The odds of a video slot's free spins alone, once started: the `feature` of its `VideoOdds`.

    A `max_win` caps them as if nothing had been won before, and the figures are then floats.

    Attributes:
        name: The game's name.
        cost: What a round costs.
        mean: Their mean payout over the cost. `mean / rtp` is a fair price to buy them.
        mean_spins: How many spins are played on average, retriggers included.
    """

    _figures = ("name", "cost", "mean", "std", "mean_spins", "payouts")
    name: str
    cost: int
    mean: Fraction | float
    mean_spins: Fraction | float

    @costly
    def std(self, budget: int) -> float:
        """The standard deviation of their payout over the cost."""
        return math.sqrt(_core.video_variance(self._game, True, budget))

    @costly
    def payouts(self, budget: int) -> Mapping[int, float]:
        """Each payout with its chance, in rising order, until less than 1e-9 is left."""
        return _core.video_payouts(self._game, True, budget)


class VideoOdds(_VideoResult, MachineOdds):
    """The exact odds of a whole round of a video slot, free spins included, from `solve`.

    The figures not listed here are worked out on first use, and for a very large game each of them
    alone may raise `TooCostlyError`. With both `max_win` and free spins, those that the cap
    touches are floats, right to about 1e-9.

    Attributes:
        name: The game's name.
        cost: What a round costs.
        rtp: The return to player: the mean payout over the cost. Above 1, the house loses.
        breakdown: The parts of `rtp`: from the paid spin's "lines" (or other scoring), from its
            "scatter", and from all that "free spins" pay. "max win" is what a cap takes off them.
        feature_rate: The chance that a paid spin starts free spins.
        cycle: How many equally likely ways the paid reels can stop.
        prizes: For each (symbol, count) of the pay table, its `share` of `rtp` and its `frequency`:
            how often a round wins it on average, over all its lines and free spins, before any
            `max_win`. Where lines have their own `payout`, its amounts are the keys.
    """

    _figures = (
        *("name", "cost", "rtp", "breakdown", "feature_rate", "hit_rate", "variance", "std"),
        *("cycle", "prizes", "payouts", "max_payout", "max_payout_rate", "feature"),
    )
    breakdown: Mapping[str, Fraction]
    feature_rate: Fraction

    @costly
    def hit_rate(self, budget: int) -> Fraction:
        """The chance that the paid spin wins or starts free spins."""
        return _core.video_hit_rate(self._game, budget)

    @costly
    def variance(self, budget: int) -> Fraction:
        """The variance of a round's payout over the cost."""
        variance: Fraction = _float_unless_exact(
            self._game, _core.video_variance(self._game, False, budget)
        )
        return variance

    @costly
    def std(self, budget: int) -> float:
        """The standard deviation of a round's payout over the cost."""
        return math.sqrt(self._figure("variance", budget))

    @costly
    def payouts(self, budget: int) -> Mapping[int, Fraction | float]:  # type: ignore[override]
        """Each payout of a round with its chance, in rising order.

        The chances are fractions if the game has no free spins. With free spins they are floats,
        right to about 1e-9, and the mapping stops where less than 1e-9 is left, so its last amount
        need not be `max_payout`.
        """
        if "free_spins" in self._rules:
            return _core.video_payouts(self._game, False, budget)
        weights = _core.video_spin_scores(self._game, budget)
        total = sum(weights.values())
        return {amount: Fraction(weight, total) for (_, amount), weight in weights.items()}

    @costly
    def _largest(self, budget: int) -> tuple[int | None, Fraction | None]:
        return _core.video_largest(self._game, budget) or (None, None)

    @costly
    def max_payout(self, budget: int) -> int | None:
        """The most tokens that a round can pay, or None if retriggers leave no bound."""
        most: int | None = self._figure("_largest", budget)[0]
        return most

    @costly
    def max_payout_rate(self, budget: int) -> Fraction | float | None:
        """The chance that a round pays `max_payout`, or None if there is no such bound."""
        most, rate = self._figure("_largest", budget)
        if most is not None and rate is None:
            raise TooCostlyError("it is under 1e-11, which is lost in rounding")
        # An exact chance may be far too small for a float.
        known: Fraction | float | None = rate and (_float_unless_exact(self._game, rate) or rate)
        return known

    @costly
    def feature(self, budget: int) -> FeatureOdds | None:
        """The `FeatureOdds` of the free spins alone, or None if no round has any."""
        if not self.feature_rate:
            return None
        game = self._game
        mean, spins = (_float_unless_exact(game, it) for it in _core.video_feature(game, budget))
        feature: FeatureOdds = FeatureOdds._of(
            game, name=self.name, cost=self.cost, mean=mean, mean_spins=spins
        )
        return feature


def solve_video(game: VideoSlot, budget: int = LIMIT) -> VideoOdds:
    with progress_bar(0, "stops", None) as advance:
        summary = _core.video_summary(game, budget, advance)
    del summary["by_spin"]
    summary["prizes"] = {key: PrizeOdds(**odds) for key, odds in summary["prizes"].items()}
    summary["rtp"] = _float_unless_exact(game, summary["rtp"])
    summary["breakdown"] = {
        part: _float_unless_exact(game, it) for part, it in summary["breakdown"].items()
    }
    odds: VideoOdds = VideoOdds._of(game, name=game.name, cost=game.cost, **summary)
    return odds


def compiled_odds(machine: _core._Compiled, budget: int) -> _core._Odds:
    """What a casino needs to know of a machine. Trying a video slot's stops shows its progress."""
    if isinstance(machine, VideoSlot):
        solve_video(machine, budget)
    return _core.machine_odds(machine, budget)


def simulate_video(game: VideoSlot, simulation: Simulation) -> MachineSample:
    sent = game if simulation.executor is None else game._portable()
    counts = simulation.count(partial(_core.video_job, sent), "rounds")
    return machine_sample(game.name, game.cost, simulation, counts, _video_rules=_rules_of(game))

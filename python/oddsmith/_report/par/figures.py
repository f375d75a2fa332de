"""The numbers on a PAR sheet."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable
from fractions import Fraction
from typing import Any

from ..._core import SlotMachine, whole_weights
from ..._odds import solve
from ..._odds.machine import prize_name
from ..._odds.result import MOMENT, plain
from ..._odds.video import FeatureOdds, VideoOdds
from ..._settings import Lines
from ..._video import VideoSlot
from ..machine import penalty_notes
from ..mechanics import parts
from ..mechanics import pays as video_pays
from ..numbers import percent

#: Standard deviations on either side of the mean that hold 90% of a normal distribution.
Z_90 = 1.645
PLAYS = tuple(10**power for power in range(3, 8))

#: For each symbol, its count on each reel.
Counts = dict[Hashable, list[int]]


class ParFigures:
    """A machine with its odds. A figure that takes more than a few seconds is None."""

    def __init__(self, machine: SlotMachine | VideoSlot) -> None:
        self.machine = machine
        self.video = video = machine if isinstance(machine, VideoSlot) else None
        self.odds = odds = solve(machine)
        self.hit_rate: Fraction | None = odds._peek("hit_rate", MOMENT)
        self.std: float | None = odds._peek("std", MOMENT)
        self.volatility_index = None if self.std is None else Z_90 * self.std
        self.feature_rate: Fraction = getattr(odds, "feature_rate", Fraction(0))
        self.feature: FeatureOdds | None = odds._peek("feature", MOMENT) if video else None
        self.counts = self._count(machine.reels)
        free_reels = video and video.free_spins and video.free_spins.reels
        self.free_counts = self._count(free_reels) if free_reels else None

    def _count(self, reels: Iterable[Iterable[Hashable]]) -> Counts:
        """A video slot's symbols come in the order of its pay table."""
        weights = list(map(whole_weights, reels))
        symbols = [*self._named(), *(symbol for reel in weights for symbol in reel)]
        return {
            symbol: [reel.get(symbol, 0) for reel in weights] for symbol in dict.fromkeys(symbols)
        }

    def _named(self) -> list[Hashable]:
        if not self.video:
            return []
        own = self.video.free_spins and self.video.free_spins.pays
        named: list[Hashable] = [*self.video.pays, *(own or ())]
        for free in (False, True):
            wilds, scatters = parts(self.video, free=free)
            named += [wild.symbol for wild in wilds] + [scatter.symbol for scatter in scatters]
        return named

    def largest(self) -> tuple[int | None, Fraction | float | None]:
        """The largest win and its chance, where they are known."""
        if isinstance(self.odds, VideoOdds):
            return self.odds._peek("max_payout", MOMENT), self.odds._peek("max_payout_rate", MOMENT)
        amount = max(self.odds.payouts)
        chance = self.odds.payouts[amount]
        # Chances that are floats leave out the rarest outcomes, and so perhaps the largest.
        return (amount, chance) if isinstance(chance, Fraction) else (None, None)

    def fair_price(self) -> float | None:
        """The price of the free spins, over the cost, at which they return what the game does."""
        return float(self.feature.mean / self.odds.rtp) if self.feature and self.odds.rtp else None

    def pays(self) -> dict[Any, list[int]]:
        """The tokens behind each key of `prizes`, before multipliers. Rules may share a name."""
        pays: dict[Any, list[int]] = {}
        if isinstance(self.machine, VideoSlot):
            for free in (False, True):
                for symbol, entries in video_pays(self.machine, free=free).items():
                    for count, amounts in entries.items():
                        pays.setdefault((symbol, count), []).extend(amounts)
        else:
            for number, rule in enumerate(self.machine.rules or (), 1):
                pays.setdefault(prize_name(rule, number), []).append(rule.pays)
        return {
            key: pays.get(key, [key if isinstance(key, int) else 0]) for key in self.odds.prizes
        }

    def ranges(self) -> dict[int, tuple[float, float] | None]:
        """Where the return lies after so many plays, nine times in ten."""
        if self.volatility_index is None:
            return dict.fromkeys(PLAYS)
        if self.odds._sums:  # With memory, plays depend on each other.
            return {plays: self.odds.interval(plays, confidence=0.9) for plays in PLAYS}
        rtp = float(self.odds.rtp)
        margins = {plays: self.volatility_index / math.sqrt(plays) for plays in PLAYS}
        return {plays: self.odds._around(rtp, each) for plays, each in margins.items()}

    def warnings(self) -> list[str]:
        warnings = penalty_notes(self.odds)
        if self.odds.rtp > 1:
            warnings.append(
                f"The return is over 100%: the house loses {percent(self.odds.rtp - 1)} of all "
                "that is staked."
            )
        if self.video and self.video.free_spins and not self.feature_rate:
            warnings.append("Free spins never start: no window shows enough scatters.")
        named = self._named()
        idle = [repr(s) for s in self.counts | (self.free_counts or {}) if s not in named]
        scoring = self.video and self.video.scoring
        if scoring is not None and idle and not (isinstance(scoring, Lines) and scoring.payout):
            warnings.append(f"On the reels but not in the pay table: {', '.join(idle)}.")
        return warnings

    def to_dict(self) -> dict[str, Any]:
        """The odds' `to_dict()`, and what the sheet adds."""
        plays_per_feature = 1 / self.feature_rate if self.feature_rate else None
        if self.feature:
            self.feature._work_out()
        amount, chance = self.largest()
        payouts = self.odds._peek("payouts", MOMENT)
        return self.odds._work_out().to_dict() | {
            "max_payout": amount,
            **plain("max_payout_rate", chance),
            "payouts_reach_max_payout": payouts and max(payouts) == amount,
            "fair_feature_price": self.fair_price(),
            "symbol_counts": _listed(self.counts),
            "free_spin_symbol_counts": self.free_counts and _listed(self.free_counts),
            "plays_per_feature_exact": None,
            **plain("plays_per_feature", plays_per_feature),
            "volatility_index": self.volatility_index,
            "return_ranges": [
                {"plays": plays, "low": span and span[0], "high": span and span[1]}
                for plays, span in self.ranges().items()
            ],
            "warnings": self.warnings(),
        }


def _listed(counts: Counts) -> list[dict[str, Any]]:
    return [
        {"symbol": symbol if type(symbol) is int else str(symbol), "counts": row}
        for symbol, row in counts.items()
    ]

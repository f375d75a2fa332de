"""The numbers on a PAR sheet."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from ..._core import SlotMachine, video_summary, whole_weights
from ..._odds import solve
from ..._odds.machine import prize_name
from ..._odds.result import LIMIT, MOMENT, plain
from ..._odds.video import FeatureOdds, VideoOdds
from ..._settings import Lines
from ..._video import VideoSlot
from ..machine import penalty_notes, prize_label
from ..mechanics import pays as video_pays
from ..numbers import percent

#: Standard deviations on either side of the mean that hold 90% of a normal distribution.
Z_90 = 1.645
PLAYS = tuple(10**power for power in range(3, 8))

#: For each symbol, its count on each reel.
Counts = dict[Hashable, list[int]]
#: Where the bands of wins begin, in multiples of the cost: 1, 2, 5, 10, 20, 50 and so on.
EDGES = [digit * 10**power for power in range(20) for digit in (1, 2, 5)]
#: Chances that are floats are right to about 1e-9, so a band needs this much to be told apart.
LEAST_BAND = 1e-6


class Win(NamedTuple):
    """One prize in one kind of spin."""

    #: Its key in the odds' `prizes`.
    key: Any
    #: The tokens that it may pay, before multipliers.
    pays: list[int]
    #: How often it is won in a cycle.
    hits: Fraction
    #: What it adds to the game's return, before any `max_win`.
    share: Fraction


class SpinWins(NamedTuple):
    #: "paid" or "free".
    kind: str
    cycle: int
    wins: list[Win]


class Band(NamedTuple):
    """The rounds that pay from `low` to under `high` times the cost; or nothing, if both are 0."""

    low: int
    high: int | None
    chance: Fraction | float
    share: Fraction | float


class ParFigures:
    """A machine with its odds. A figure that takes more than a few seconds is None."""

    def __init__(self, machine: SlotMachine | VideoSlot) -> None:
        self.machine = machine
        self.video = video = machine if isinstance(machine, VideoSlot) else None
        self.odds = odds = solve(machine)
        self.hit_rate: Fraction | None = odds._try_figure("hit_rate", MOMENT)
        self.std: float | None = odds._try_figure("std", MOMENT)
        self.volatility_index = None if self.std is None else Z_90 * self.std
        self.feature_rate: Fraction = getattr(odds, "feature_rate", Fraction(0))
        self.feature: FeatureOdds | None = odds._try_figure("feature", MOMENT) if video else None
        self._named = video._symbols() if video else []
        self.counts = self._count(machine.reels)
        self.free_reels = video.free_spins.reels if video and video.free_spins else None
        self.free_counts = self._count(self.free_reels) if self.free_reels else None

    def _count(self, reels: Iterable[Iterable[Hashable]]) -> Counts:
        """A video slot's symbols come in the order of its pay table."""
        weights = list(map(whole_weights, reels))
        symbols = [*self._named, *(symbol for reel in weights for symbol in reel)]
        return {
            symbol: [reel.get(symbol, 0) for reel in weights] for symbol in dict.fromkeys(symbols)
        }

    def largest(self) -> tuple[int | None, Fraction | float | None]:
        """The largest win and its chance, where they are known."""
        if isinstance(self.odds, VideoOdds):
            return self.odds._try_figure("max_payout", MOMENT), self.odds._try_figure(
                "max_payout_rate", MOMENT
            )
        amount = max(self.odds.payouts)
        chance = self.odds.payouts[amount]
        # Chances that are floats leave out the rarest outcomes, and so perhaps the largest.
        return (amount, chance) if isinstance(chance, Fraction) else (None, None)

    def fair_price(self) -> float | None:
        """The price of the free spins, over the cost, at which they return what the game does."""
        return float(self.feature.mean / self.odds.rtp) if self.feature and self.odds.rtp else None

    @cached_property
    def spins(self) -> list[SpinWins]:
        """The wins of a paid spin and, if there are any, those of a free one."""
        if isinstance(self.machine, VideoSlot):
            return self._video_spins(self.machine)
        pays: dict[Any, list[int]] = {}
        for number, rule in enumerate(self.machine.rules or (), 1):
            pays.setdefault(prize_name(rule, number), []).append(rule.pays)  # Rules may share one.
        cycle, wins = self.odds.cycle, []
        for key, prize in self.odds.prizes.items():
            amounts = pays.get(key, [key if isinstance(key, int) else 0])
            wins.append(Win(key, amounts, prize.frequency * cycle, prize.share))
        return [SpinWins("paid", cycle, wins)]

    def _video_spins(self, game: VideoSlot) -> list[SpinWins]:
        by_spin = video_summary(game, LIMIT, lambda done, stops: None)["by_spin"]
        cycles = {"paid": self.odds.cycle}
        if self.feature_rate:
            cycles["free"] = math.prod(map(len, self.free_reels or game.reels))
        spins = []
        for kind, cycle in cycles.items():
            table, wins = video_pays(game, free=kind == "free"), []
            for key, prize in self.odds.prizes.items():
                # Where lines have their own payout, a key is an amount.
                pays = [key] if isinstance(key, int) else table.get(key[0], {}).get(key[1])
                paid = by_spin[key]["paid_share"]
                share = paid if kind == "paid" else prize.share - paid
                if pays:
                    wins.append(Win(key, pays, Fraction(by_spin[key][f"{kind}_hits"]), share))
            spins.append(SpinWins(kind, cycle, wins))
        return spins

    @cached_property
    def bands(self) -> list[Band] | None:
        """A video slot's rounds by what they pay. Bands that no round is in are left out."""
        payouts = self.odds._try_figure("payouts", MOMENT) if self.video else None
        return payouts and _bands(payouts, self.odds.cost, self.odds.rtp)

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
        if self.video:
            warnings += [f"{warning}." for warning in self.video._warnings()]
        if self.odds.rtp > 1:
            warnings.append(
                f"The return is over 100%: the house loses {percent(self.odds.rtp - 1)} of all "
                "that is staked."
            )
        if self.video and self.video.free_spins and not self.feature_rate:
            warnings.append("Free spins never start: no window shows enough scatters.")
        idle = [repr(s) for s in self.counts | (self.free_counts or {}) if s not in self._named]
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
        payouts = self.odds._try_figure("payouts", MOMENT)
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
            "wins": [_listed_wins(spin) for spin in self.spins],
            "win_bands": [_listed_band(band) for band in self.bands] if self.bands else None,
            "strips": self.video and _listed_strips(self.video.reels),
            "free_spin_strips": self.free_reels and _listed_strips(self.free_reels),
            "warnings": self.warnings(),
        }


def _bands(payouts: Mapping[int, Any], cost: int, rtp: Fraction | float) -> list[Band]:
    """The last band has no upper end, and takes the tail that `payouts` leaves out."""
    found: dict[tuple[int, int], list[tuple[int, Any]]] = {}
    for amount, chance in payouts.items():
        place = bisect_right(EDGES, amount // cost)
        ends = (EDGES[place - 1] if place else 0, EDGES[place] if amount else 0)
        found.setdefault(ends, []).append((amount, chance))
    bands = [
        Band(*ends, sum(p for _, p in pairs), sum(amount * p for amount, p in pairs) / cost)
        for ends, pairs in found.items()
    ]
    if isinstance(bands[0].chance, Fraction) or bands[-1].high == 0:
        return bands
    last = bands.pop()
    while bands and bands[-1].high and 1 - sum(band.chance for band in bands) < LEAST_BAND:
        last = bands.pop()
    chance, share = 1 - sum(it.chance for it in bands), rtp - sum(it.share for it in bands)
    return [*bands, Band(last.low, None, float(chance), float(share))]


def _symbol(symbol: Hashable) -> int | str:
    return symbol if type(symbol) is int else str(symbol)


def _listed(counts: Counts) -> list[dict[str, Any]]:
    return [{"symbol": _symbol(symbol), "counts": row} for symbol, row in counts.items()]


def _listed_strips(reels: Iterable[Sequence[Hashable]]) -> list[list[int | str]]:
    return [list(map(_symbol, strip)) for strip in reels]


def _listed_band(band: Band) -> dict[str, Any]:
    return band._asdict() | {"chance": float(band.chance), "share": float(band.share)}


def _listed_wins(spin: SpinWins) -> dict[str, Any]:
    wins = [
        {
            "win": prize_label(win.key),
            "pays": win.pays,
            "hits": int(win.hits) if win.hits % 1 == 0 else float(win.hits),
            "share": float(win.share),
        }
        for win in spin.wins
    ]
    return {"spin": spin.kind, "cycle": spin.cycle, "wins": wins}

"""The stops of a video slot's strips, as parameters.

The forecast is linear: each symbol has an effect on each reel, wherever it stands. A solve for the
return and the prizes alone, which is the cheapest, estimates each effect. Every later solve
corrects the estimates, by a Kalman filter.
"""

from __future__ import annotations

from collections.abc import Hashable
from contextlib import suppress
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from .._video import VideoSlot
from .search import Changes, Moments, OutOfMeasurements, Search, Setting
from .solved import SolvedParameters
from .symbols import scatter_symbols
from .targets import Targets

#: The filter's noise, as shares of an effect: how far it may drift with each step, and how far one
#: stop may differ from it.
_PROCESS_NOISE, _MEASUREMENT_NOISE = 0.1, 0.01


class Strips(SolvedParameters):
    """A parameter's value is a kind of stop: one symbol on one reel."""

    tries = 2
    rounds = 12
    finer = "start from longer strips"
    bounds = "Scatters and held symbols stay, and no symbol leaves a reel or comes to a new one"

    def __init__(self, game: VideoSlot, targets: Targets, held: set[Hashable]) -> None:
        stops = [(reel, symbol) for reel, strip in enumerate(game.reels) for symbol in strip]
        kinds = {stop: kind for kind, stop in enumerate(dict.fromkeys(stops))}
        self._symbols = [symbol for _, symbol in kinds]
        self._stops = [slice(*ends) for ends in pairwise([0, *accumulate(map(len, game.reels))])]
        self._reel_of = np.array([reel for reel, _ in kinds])
        fixed = held | scatter_symbols(game)
        self._is_free = np.array([symbol not in fixed for symbol in self._symbols])
        self._rough: dict[bytes, Moments] = {}
        self._effects = np.zeros((len(kinds), 3))
        #: For each moment, the covariance of the effects' errors, and the setting where that holds.
        self._covariances = np.zeros((3, len(kinds), len(kinds)))
        self._drifted_at: Setting | None = None
        super().__init__(game, np.array([kinds[stop] for stop in stops], np.int64), targets)

    def arguments(self, setting: Setting) -> dict[str, Any]:
        symbols = [self._symbols[kind] for kind in setting.tolist()]
        return {"reels": [symbols[strip] for strip in self._stops]}

    def allows(self, setting: Setting) -> bool:
        return bool(np.bincount(setting, minlength=len(self._symbols)).all())

    def changes(self, setting: Setting, moments: Moments, search: Search) -> Changes:
        # Stops of one kind are forecast alike, so one stands for all, beside those already changed.
        shuffled = search.random.permutation(np.flatnonzero(setting == self.start))
        fresh = shuffled[np.unique(setting[shuffled], return_index=True)[1]]
        stops = np.append(fresh, np.flatnonzero(setting != self.start))
        stops = stops[np.bincount(setting)[setting[stops]] > 1]
        old, kinds = setting[stops, None], np.arange(len(self._symbols))
        fits = (self._reel_of[old] == self._reel_of) & (old != kinds)
        rows, new = np.nonzero(fits & self._is_free[old] & self._is_free)
        parameters = stops[rows]
        prices = (new != self.start[parameters]) * 1.0 - (setting != self.start)[parameters]
        # A symbol grows dearer as it multiplies on a reel, so that the reel keeps its mix.
        prices += 4 * np.maximum(np.bincount(setting) / np.bincount(self.start) - 1.5, 0)[new]
        return Changes(
            parameters, new, self._effects[new] - self._effects[setting[parameters]], prices
        )

    def learn(self, before: Setting, after: Setting, effect: Moments) -> None:
        if before is not self._drifted_at:
            self._drifted_at = before
            for sizes, covariance in zip(np.abs(self._effects.T), self._covariances, strict=True):
                covariance += np.diag(_PROCESS_NOISE**2 * (sizes**2 + (sizes.mean() / 10) ** 2))
        added = np.bincount(after) - np.bincount(before)
        for found, effects, covariance in zip(
            effect, self._effects.T, self._covariances, strict=False
        ):
            cross = covariance @ added
            if (
                variance := added @ cross
                + (_MEASUREMENT_NOISE * np.abs(added * effects).sum()) ** 2
            ) > 0:
                effects += cross * (found - added @ effects) / variance
                covariance -= np.outer(cross, cross / variance)

    def _rough_moments(self, setting: Setting) -> Moments | None:
        """The return, and what the other moments would be if no two prizes came together."""
        key = setting.tobytes()
        if key not in self._rough and (odds := self.odds(setting, ["rtp", "prizes"])):
            prizes = [(float(it.frequency), float(it.share)) for it in odds.prizes.values()]
            often, share = np.array([prize for prize in prizes if prize[0]]).reshape(-1, 2).T
            self._rough[key] = np.array([float(odds.rtp), often.sum(), (share**2 / often).sum()])
        return self._rough.get(key)

    def may_hit(self, before: Setting, after: Setting, gap: float) -> bool:
        old, new = self._rough_moments(before), self._rough_moments(after)
        if old is None or new is None:
            return False
        self.learn(before, after, new[:1] - old[:1])
        return bool(abs(new[0] - old[0] - gap) < self.targets.tolerance("rtp"))

    def _estimate_effects(self, setting: Setting, search: Search, is_rough: bool) -> None:
        """Puts each symbol in the place of its reel's commonest, whose effect counts as 0."""
        measure = self._rough_moments if is_rough else search.measure
        moments, base, counts = search.measure(setting), measure(setting), np.bincount(setting)
        assert moments is not None
        assert base is not None
        scale = np.divide(moments, base, out=np.ones(3), where=base > 0)
        # Wins overlap, so the hit rate grows more slowly than their number.
        scale[1] *= 1 - moments[1] if is_rough else 1
        self._covariances[:], self._drifted_at = 0, None
        self._effects[:] = 0
        for kind in np.flatnonzero(self._is_free):
            commonest = np.argmax(counts * self._is_free * (self._reel_of == self._reel_of[kind]))
            changed = setting.copy()
            changed[search.random.choice(np.flatnonzero(setting == commonest))] = kind
            if kind != commonest and self.allows(changed):
                search.count()
                if (found := measure(changed)) is not None:
                    self._effects[kind] = (found - base) * scale

    def _shaken(self, setting: Setting, search: Search, stops: int) -> Setting:
        """With up to so many stops changed at random, to leave a dead end."""
        shaken = setting.copy()
        free = search.random.permutation(np.flatnonzero(self._is_free[setting]))
        for stop in free[:stops]:
            kinds = np.flatnonzero(self._is_free & (self._reel_of == self._reel_of[setting[stop]]))
            shaken[stop] = search.random.choice(kinds)
        return shaken if self.allows(shaken) and search.measure(shaken) is not None else setting

    def run(self, search: Search) -> Setting | None:
        if (found := search.descend(self.start, steps=0)) is not None:
            return found
        with suppress(OutOfMeasurements):
            for attempt in range(40):
                # Effects go stale on a long way, so they are found again where the search got to.
                setting = search.nearest if attempt % 4 else self.start
                setting = self._shaken(setting, search, min(attempt // 2, 4))
                self._estimate_effects(setting, search, is_rough=attempt < 2)
                found = search.descend(setting, steps=len(setting), noise=0.1 * (attempt // 4))
                if found is not None or (attempt >= 3 and not search.is_near()):
                    break
        return found

"""The weights on a slot machine's reels, as parameters. The forecast of one change is exact."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections.abc import Hashable, Iterator
from contextlib import suppress

import numpy as np

from .._core import SlotMachine, whole_weights
from .fractional import fractional_weights
from .search import Changes, Floats, Moments, OutOfMeasurements, Parameters, Search, Setting
from .table import MomentTable

#: No weight grows past this.
MOST_WEIGHT = 2**20
#: The caps that are tried in turn, over the largest new weight of the best setting so far.
_CAPS = (0.25, 0.5, 0.6, 0.7, 0.8, 0.9, 1, 2, 4)
_NEARBY = np.array([-13, -8, -5, -4, -3, -2, -1, 1, 2, 3, 4, 5, 8, 13])


class Weights(Parameters):
    finer = "multiply every weight by 10"
    bounds = "Held symbols keep their weights, and no symbol leaves a reel or comes to a new one"

    def __init__(self, machine: SlotMachine, held: set[Hashable]) -> None:
        if isinstance(getattr(type(machine), "reels", None), property):
            raise ValueError("its reels are a property, which cannot be changed; make it a list")
        self._machine = machine
        self._reels = [whole_weights(reel) for reel in machine.reels or ()]
        faces = [[weight for weight in reel.values() if weight] for reel in self._reels]
        self._table = MomentTable(machine, list(map(len, faces)))
        if max(map(sum, faces)) >= 2**53:
            raise ValueError("its weights have too many digits; round them")
        self.start = np.concatenate(faces)
        self._is_free = np.array(
            [symbol not in held for reel in self._reels for symbol in reel if reel[symbol]]
        )
        self.allowance = min(5000, 2 * 10**9 // self._table.combinations)
        self._cap = MOST_WEIGHT

    def machine(self, setting: Setting) -> SlotMachine:
        weights = iter(setting.tolist())
        reels = [
            {symbol: old and next(weights) for symbol, old in reel.items()} for reel in self._reels
        ]
        return self._machine.replace(reels=self._machine.reels if reels == self._reels else reels)

    def allows(self, setting: Setting) -> bool:
        return bool((self._is_free | (setting == self.start)).all())

    def measure(self, setting: Setting) -> Moments | None:
        return self._table.moments(setting) if self.allows(setting) else None

    def changes(self, setting: Setting, moments: Moments, search: Search) -> Changes:
        pull, totals = self._table.given_each_symbol(setting) - moments, self._table.totals(setting)
        gap = search.gap(moments)
        with np.errstate(all="ignore"):
            closing = np.nan_to_num(setting + totals * gap / (pull[:, 0] - gap))
        spread = np.geomspace(1, self._cap, 12)
        values = np.column_stack(
            [
                *(np.floor(closing), np.ceil(closing), self.start, setting[:, None] + _NEARBY),
                *(
                    np.outer(setting, [0.5, 0.7, 0.85, 1.2, 1.4, 2]),
                    np.tile(spread, (len(setting), 1)),
                ),
            ]
        )
        values = np.clip(values, 1, np.maximum(self._cap, self.start)[:, None]).round().astype(int)
        values.sort()
        parameters, columns = np.nonzero(
            (np.diff(values, prepend=0) > 0) & (values != setting[:, None]) & self._is_free[:, None]
        )
        new, old, start = values[parameters, columns], setting[parameters], self.start[parameters]
        effects = pull[parameters] * ((new - old) / (totals[parameters] + new - old))[:, None]
        prices = self._price(new, start) - self._price(old, start)
        return Changes(parameters, new, effects, prices)

    @staticmethod
    def _price(weights: Setting, start: Setting) -> Floats:
        prices: Floats = (weights != start) + 0.02 * np.abs(np.log2(weights / start))
        return prices

    def _score(self, setting: Setting) -> float:
        """Lower is better. One more change is worth it if that halves the largest weight."""
        return float(self._price(setting, self.start).sum() + math.log2(setting.max()))

    def _levelled(self, search: Search, found: Setting) -> Iterator[Setting]:
        """Descents that raise the same weights as `found`, but about equally."""
        is_raised = found > self.start
        if is_raised.sum() < 2:
            return

        def at(level: int) -> Setting:
            return np.where(is_raised, np.maximum(level, self.start), found)

        def is_above(level: int) -> bool:
            return search.gap(self._table.moments(at(level))) < 0

        levels = range(found[is_raised].min(), found[is_raised].max() + 1)
        last = is_above(levels[-1])
        level = levels[bisect_left(levels, True, key=lambda it: is_above(it) == last)]
        # Equal weights seldom hit the target, and a fine change needs room on both sides of them.
        for attempt in range(1, 9):
            self._cap = math.ceil(level * (1 + 0.03 * attempt))
            uneven = at(level) + is_raised * search.random.integers(attempt, size=len(found))
            if (better := search.descend(uneven, steps=2)) is not None:
                yield better

    def _direct(self, search: Search) -> Iterator[Setting]:
        """Descents from the given weights, under ever lower caps while that does better."""
        best, failures = None, 0
        while failures < len(_CAPS):
            steps = 40 if best is None else 8 + 2 * int(self._score(best))
            found = search.descend(self.start, steps=steps, noise=0.1 * failures)
            if found is not None and (best is None or self._score(found) < self._score(best)):
                yield (best := found)
                failures = 0
            else:
                failures += 1 if best is not None else 4
            if best is not None:
                top = best[best != self.start].max(initial=1)
                self._cap = math.ceil(top * _CAPS[failures % len(_CAPS)])

    def _rounded(self, search: Search, weights: Floats) -> Iterator[Setting]:
        """Descents from fractional weights, at the first few scales that can be rounded."""
        is_changed = self._table.totals(1.0 * (weights != self.start)) > 0
        reels, scale, successes = self._table.reel_of, 1, 0
        while scale * weights[is_changed].max(initial=1) <= MOST_WEIGHT and successes < 2:
            setting = np.where(is_changed, np.maximum(weights * scale, 1).round(), self.start)
            self._cap = int(1.5 * setting.max()) + 2
            if (found := search.descend(setting.astype(int), steps=4)) is not None:
                yield found
                reduced = found // [np.gcd.reduce(found[reels == reel]) for reel in reels]
                if self.allows(reduced):
                    yield reduced
                successes += 1
            scale = math.ceil(1.3 * scale)

    def run(self, search: Search) -> Setting | None:
        found: list[Setting] = []
        with suppress(OutOfMeasurements):
            found += self._direct(search)
            # Single changes make slow way toward several targets, and cannot refine a whole reel.
            for attempt in range(10 if not found else 1 if len(search.targets.wanted) > 1 else 0):
                weights = fractional_weights(
                    self._table, self.start, self._is_free, search, spread=attempt / 3
                )
                found += () if weights is None else self._rounded(search, weights)
                if found:
                    break
            if not found:  # The targets may lie at the very edge of what can be had.
                self._cap = MOST_WEIGHT
                return search.descend(search.nearest, steps=40)
            found += self._levelled(search, min(found, key=self._score))
        return min(found, key=self._score, default=None)

"""The amounts of a machine's rules, or of a pay table, as parameters.

A parameter is one distinct amount, with every pay that has it, so equal pays stay equal. They are
in rising order, and the last is the top prize.
"""

from __future__ import annotations

import math
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from .._core import SlotMachine, TooCostlyError
from .._video import VideoSlot
from .search import Changes, Floats, Moments, OutOfMeasurements, Search, Setting
from .solved import SolvedParameters
from .targets import Targets

MOST_PAYS = 500
#: The factors by which a pay may move further than the return does. The top prize may only fall so.
MOST_RISE, MOST_FALL = 1.5, 0.5
_POWERS = 10 ** np.arange(16)
#: The numbers of up to two digits and then zeros, with the quarters between them.
_ROUND = np.unique(np.outer(_POWERS[:-2], [*range(1, 100), *range(125, 1000, 50)]))
_NEARBY = np.arange(-6, 7)
#: A change of the top prize is as unwelcome as so many other changes.
_TOP_PRICE = 3


def _roughness(amounts: Setting) -> Floats:
    """0 for 8 or 300, a little for 12, 25 or 150, and 1 more for each further digit."""
    amounts = np.maximum(np.abs(amounts), 1)
    digits = amounts // (_POWERS * (amounts[:, None] % _POWERS == 0)).max(axis=1)
    eased = np.where((digits > 9) & ((digits % 5 == 0) | (amounts < 20)), 0.7, 0)
    roughness: Floats = np.floor(np.log10(digits)) - eased
    return roughness


def _entries(machine: SlotMachine | VideoSlot) -> list[tuple[int, set[Hashable]]]:
    """Each pay, with the symbols that it is for."""
    if isinstance(machine, SlotMachine):
        return [(rule.pays, set(rule._symbols())) for rule in machine.rules]
    return [(pay, {symbol}) for symbol, row in machine.pays.items() for pay in row.values()]


class Pays(SolvedParameters):
    finer = "count in smaller tokens: multiply the cost, every pay and any max_win by 10 or 100"
    bounds = (
        "Pays keep their order and about their proportions, and held ones and their equals stay"
    )

    def __init__(
        self, machine: SlotMachine | VideoSlot, targets: Targets, held: set[Hashable]
    ) -> None:
        if isinstance(machine, SlotMachine):
            has_function = "payout" in machine._overridden()
        else:
            has_function = getattr(machine.scoring, "payout", None) is not None
        if has_function:
            raise ValueError(
                'its payout is code, whose amounts cannot be changed; use change="reels", or write '
                "the pays as rules or a pay table"
            )
        entries = _entries(machine)
        if not (amounts := sorted({pay for pay, _ in entries})):
            raise ValueError('it has no pays to change; use change="reels"')
        if len(amounts) > MOST_PAYS:
            raise TooCostlyError(
                f"it has {len(amounts):,} different pays, and the most is {MOST_PAYS}"
            )
        super().__init__(machine, np.array(amounts, np.int64), targets)
        kept = [pay for pay, symbols in entries if pay <= 0 or symbols & held]
        self._is_free = ~np.isin(self.start, kept)
        #: The range of each amount.
        self._least = np.where(self._is_free, 1, self.start)
        self._most = np.where(self._is_free, np.maximum(_POWERS[-1], self.start), self.start)
        #: What one more token of each pay adds to the return, and of its square to the mean square.
        self._slopes = np.zeros((len(self.start), 3))

    def arguments(self, setting: Setting) -> dict[str, Any]:
        old, new = self._machine, dict(zip(self.start.tolist(), setting.tolist(), strict=True))
        if isinstance(old, SlotMachine):
            return {"rules": [replace(rule, pays=new[rule.pays]) for rule in old.rules]}
        rows = old.pays.items()
        return {"pays": {symbol: {n: new[pay] for n, pay in row.items()} for symbol, row in rows}}

    def allows(self, setting: Setting) -> bool:
        is_within = (self._least <= setting) & (setting <= self._most)
        return bool(is_within.all() and (setting[:-1] < setting[1:]).all())

    def _price(self, amounts: Setting, start: Setting) -> Floats:
        stretch = np.abs(np.log(np.maximum(np.abs(amounts), 1) / np.maximum(np.abs(start), 1)))
        each = np.where(start == self.start[-1], _TOP_PRICE, 1)
        prices: Floats = (amounts != start) * (each + 1.5 * _roughness(amounts) + 2 * stretch)
        return prices

    def changes(self, setting: Setting, moments: Moments, search: Search) -> Changes:
        gap, parameters, values = search.gap(moments), [], []
        least = np.maximum(self._least, np.append(0, setting[:-1] + 1))
        most = np.minimum(self._most, np.append(setting[1:] - 1, self._most[-1]))
        for parameter in np.flatnonzero(self._slopes[:, 0] > 0):
            now, low, high = setting[parameter], least[parameter], most[parameter]
            closing = int(np.clip(now + gap / self._slopes[parameter, 0], low, high))
            near = np.concatenate(
                [_ROUND, now + _NEARBY, closing + _NEARBY, [self.start[parameter]]]
            )
            values.append(np.unique(near[(low <= near) & (near <= high) & (near != now)]))
            parameters.append(np.full(len(values[-1]), parameter))
        which, new = (np.concatenate([*parts, np.zeros(0, int)]) for parts in (parameters, values))
        old, start = setting[which], self.start[which]
        growth = np.column_stack([new - old, 0 * old, (new - old) * (1.0 * new + old)])
        prices = self._price(new, start) - self._price(old, start)
        return Changes(which, new, self._slopes[which] * growth, prices)

    def _scaled(self, gap: float) -> Setting:
        """All the pays in proportion, made round, as far as their order and ranges allow."""
        factor = 1 + gap / max(float(self._slopes[:, 0] @ self.start), 1e-9)
        # Each leaves room under its range's end for the larger ones.
        ranks = np.arange(len(self.start))
        most = np.minimum.accumulate((self._most - ranks)[::-1])[::-1] + ranks
        scaled = self.start.copy()
        for index in np.flatnonzero(self._is_free):
            low = max(self._least[index], scaled[index - 1] + 1 if index else 1)
            near = np.clip(_ROUND, low, most[index])
            misfit = np.abs(near / self.start[index] - factor) + 0.05 * factor * _roughness(near)
            scaled[index] = near[np.argmin(misfit)]
        return scaled

    def _bound(self, growth: float) -> None:
        """A rare prize adds little to the return, so a search would gladly multiply it."""
        for index in np.flatnonzero(self._is_free):
            pay, rise = int(self.start[index]), 1 if index == len(self.start) - 1 else MOST_RISE
            self._least[index] = max(1, math.floor(pay * min(growth, 1) * MOST_FALL))
            self._most[index] = min(math.ceil(pay * max(growth, 1) * rise), int(self._most[index]))

    def run(self, search: Search) -> Setting | None:
        moments, found = search.measure(self.start), []
        assert moments is not None
        for parameter in np.flatnonzero(self._is_free):
            raised = self.measure(self.start + (np.arange(len(self.start)) == parameter))
            if raised is not None:
                square = 2.0 * self.start[parameter] + 1
                self._slopes[parameter] = (raised - moments) * [1, 0, 1 / square]
        rtp = moments[0] * self.left_by_cap(self.start)[0]
        self._bound(self.targets.wanted["rtp"] / rtp if rtp > 0 else 1)
        with suppress(OutOfMeasurements):
            for attempt in range(12):
                start = self._scaled(search.gap(moments)) if attempt % 4 == 3 else self.start
                setting = search.descend(start, steps=3 * len(start), noise=min(0.2 * attempt, 0.9))
                found += [] if setting is None else [setting]
        return min(found, key=lambda it: self._price(it, self.start).sum(), default=None)

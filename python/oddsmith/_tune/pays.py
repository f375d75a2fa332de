"""The amounts of a machine's rules, or of a pay table, as parameters."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

import numpy as np

from .._core import SlotMachine, TooCostlyError
from .._video import VideoSlot
from .search import Changes, Floats, Moments, OutOfMeasurements, Search, Setting
from .solved import SolvedParameters
from .targets import Targets

MOST_PAYS = 500
_POWERS = 10 ** np.arange(16)
#: The numbers of up to two digits and then zeros, with the quarters between them.
_ROUND = np.unique(np.outer(_POWERS[:-2], [*range(1, 100), *range(125, 1000, 50)]))
_NEARBY = np.arange(-6, 7)


def _roughness(amounts: Setting) -> Floats:
    """0 for 8 or 300, a little for 12, 25 or 150, and 1 more for each further digit."""
    amounts = np.maximum(np.abs(amounts), 1)
    digits = amounts // (_POWERS * (amounts[:, None] % _POWERS == 0)).max(axis=1)
    eased = np.where((digits > 9) & ((digits % 5 == 0) | (amounts < 20)), 0.7, 0)
    roughness: Floats = np.floor(np.log10(digits)) - eased
    return roughness


def entries(machine: SlotMachine | VideoSlot) -> dict[object, int]:
    """Each pay, by its rule's place or by its symbol and count."""
    if isinstance(machine, SlotMachine):
        return {place: rule.pays for place, rule in enumerate(machine.rules)}
    table = machine.pays or {}
    return {(symbol, n): pay for symbol in table for n, pay in table[symbol].items()}


class Pays(SolvedParameters):
    def __init__(self, machine: SlotMachine | VideoSlot, targets: Targets) -> None:
        if isinstance(machine, SlotMachine):
            has_function = "payout" in machine._overridden()
        else:
            has_function = getattr(machine.scoring, "payout", None) is not None
        if has_function:
            raise ValueError(
                'its payout is code, whose amounts cannot be changed; use change="reels", or write '
                "the pays as rules or a pay table"
            )
        self._machine = machine
        amounts = list(entries(machine).values())
        if len(amounts) > MOST_PAYS:
            raise TooCostlyError(f"it has {len(amounts):,} pays, and the most is {MOST_PAYS}")
        super().__init__(np.array(amounts, np.int64), targets)
        #: What one more token of each pay adds to the return, and of its square to the mean square.
        self._slopes = np.zeros((len(self.start), 3))
        self._is_lower = self.start[:, None] < self.start

    def machine(self, setting: Setting) -> SlotMachine | VideoSlot:
        old, amounts = self._machine, iter(setting.tolist())
        if isinstance(old, VideoSlot):
            table = {symbol: {n: next(amounts) for n in row} for symbol, row in old.pays.items()}
            return old.replace(pays=table)
        return old.replace(rules=[replace(rule, pays=next(amounts)) for rule in old.rules])

    def allows(self, setting: Setting) -> bool:
        return bool((setting[:, None] < setting)[self._is_lower].all())

    def _price(self, amounts: Setting, start: Setting) -> Floats:
        stretch = np.abs(np.log(np.maximum(np.abs(amounts), 1) / np.maximum(np.abs(start), 1)))
        prices: Floats = (amounts != start) * (1 + 1.5 * _roughness(amounts) + stretch)
        return prices

    def changes(self, setting: Setting, moments: Moments, search: Search) -> Changes:
        gap, parameters, values = search.targets.wanted["rtp"] - moments[0], [], []
        for parameter in np.flatnonzero((self.start > 0) & (self._slopes[:, 0] > 0)):
            now = setting[parameter]
            low = setting[self._is_lower[:, parameter]].max(initial=0)
            high = setting[self._is_lower[parameter]].min(
                initial=min(10 * int(now), _POWERS[-1]) + 1
            )
            closing = int(np.clip(now + gap / self._slopes[parameter, 0], low, high))
            near = np.concatenate(
                [_ROUND, now + _NEARBY, closing + _NEARBY, [self.start[parameter]]]
            )
            values.append(np.unique(near[(low < near) & (near < high) & (near != now)]))
            parameters.append(np.full(len(values[-1]), parameter))
        which, new = (np.concatenate([*parts, np.zeros(0, int)]) for parts in (parameters, values))
        old, start = setting[which], self.start[which]
        growth = np.column_stack([new - old, 0 * old, (new - old) * (1.0 * new + old)])
        prices = self._price(new, start) - self._price(old, start)
        return Changes(which, new, self._slopes[which] * growth, prices)

    def _scaled(self, gap: float) -> Setting:
        """All the pays in proportion, made round and kept in their order."""
        factor = 1 + gap / max(float(self._slopes[:, 0] @ self.start), 1e-9)
        scaled, last = self.start.copy(), 0
        for amount in np.unique(self.start[self.start > 0]):
            above = np.append(_ROUND[last < _ROUND], last + 1)
            last = above[
                np.argmin(np.abs(above / amount - factor) + 0.05 * factor * _roughness(above))
            ]
            scaled[self.start == amount] = last
        return scaled

    def run(self, search: Search) -> Setting | None:
        moments, found = search.measure(self.start), []
        assert moments is not None
        for parameter in np.flatnonzero(self.start > 0):
            raised = self.measure(self.start + (np.arange(len(self.start)) == parameter))
            if raised is not None:
                self._slopes[parameter] = (raised - moments) * [
                    1,
                    0,
                    1 / (2.0 * self.start[parameter] + 1),
                ]
        scaled = self._scaled(search.targets.wanted["rtp"] - moments[0])
        with suppress(OutOfMeasurements):
            for attempt in range(12):
                start = scaled if attempt % 4 == 3 else self.start
                setting = search.descend(start, steps=3 * len(start), noise=min(0.2 * attempt, 0.9))
                found += [] if setting is None else [setting]
        return min(found, key=lambda it: self._price(it, self.start).sum(), default=None)

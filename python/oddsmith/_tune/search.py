"""A local search for a machine whose figures meet the targets.

A parameter is a whole number: a weight, the symbol at a stop, or a pay. A setting gives each one a
value. Each kind of parameter has a linear forecast of what one change would do to the figures. A
round first looks for the cheapest change, or pair of changes, that is forecast to meet every
target, and measures it. Failing that, it takes the step that comes nearest.

A `max_win` makes a solve tens of times slower, so measurements leave it out, and are scaled by the
share of each figure that it left in the last setting solved with it. Each setting that seems to
meet the targets is solved with it.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from .._core import SlotMachine
from .._video import VideoSlot
from .targets import Targets

Setting: TypeAlias = NDArray[np.int64]
Floats: TypeAlias = NDArray[np.float64]
#: Along the last axis: the return, the hit rate and the mean square of the return. Unlike the
#: deviation, each is about linear in the parameters. One without a target may be left at 0.
Moments: TypeAlias = Floats

FIGURES = ("rtp", "hit_rate", "std")
#: How many settings may seem to meet the targets, and miss them with the `max_win`.
MOST_REFUTED = 100
#: The partners to try for each change, on either side of the one that best fixes the return.
_PARTNERS = np.arange(-6, 6)
#: Until the last step, the return's tolerance is so many times wider: it is easy to fix.
LOOSENESS = 100


@dataclass(frozen=True)
class Changes:
    """Candidate changes: of which parameter, to what, the forecast effect, and the price.

    The price says how unwelcome a change is. The search prefers few changes, and round numbers.
    """

    parameters: Setting
    values: Setting
    effects: Moments
    prices: Floats


class Parameters(ABC):
    """What may change in one machine."""

    #: The setting of the machine as it was given.
    start: Setting
    #: How many candidates of each kind a forecast tries, and how many forecasts make one step.
    tries = 8
    rounds = 1
    #: How many measurements a search may make.
    allowance: int
    #: For a failure's message: how to make the changes finer, and what bounds them.
    finer: str
    bounds: str

    @abstractmethod
    def machine(self, setting: Setting) -> SlotMachine | VideoSlot: ...

    @abstractmethod
    def measure(self, setting: Setting) -> Moments | None:
        """None if that setting makes no machine."""

    def left_by_cap(self, setting: Setting) -> Floats:
        """The machine's return, hit rate and deviation, each over that of its measurement."""
        return np.ones(3)

    def may_hit(self, before: Setting, after: Setting, gap: float) -> bool:
        """False if a cheap look shows that this change does not add `gap` to the return."""
        return True

    @abstractmethod
    def changes(self, setting: Setting, moments: Moments, search: Search) -> Changes: ...

    @abstractmethod
    def run(self, search: Search) -> Setting | None:
        """The best setting that some descents find."""

    def allows(self, setting: Setting) -> bool:
        """Whether two changes that are each allowed are so together."""
        return True

    def learn(self, before: Setting, after: Setting, effect: Moments) -> None:  # noqa: B027
        """Corrects the forecast with what a change really did."""


class OutOfMeasurements(Exception):
    """The search has made all the measurements that it may."""


class Search:
    def __init__(
        self, parameters: Parameters, targets: Targets, seed: int, advance: Callable[[int], None]
    ) -> None:
        self.parameters, self.targets, self._advance = parameters, targets, advance
        self.random = np.random.default_rng(seed)
        self.measurements = 0
        self.nearest, self._least_miss = parameters.start, np.inf
        self._known: dict[bytes, Moments | None] = {}
        #: The figures that it steers. A `feature_rate` is met before it begins.
        self.names = [name for name in FIGURES if name in targets.wanted]
        self._left = parameters.left_by_cap(parameters.start)
        self._refuted: set[bytes] = set()

    def gap(self, moments: Moments) -> float:
        """What the measured return lacks."""
        return float(self.targets.wanted["rtp"] / self._left[0] - moments[0])

    def misses(self, moments: Moments) -> Floats:
        """Along the first axis, how far each figure is above its target, in tolerances."""
        rtp, hit_rate, square = moments.T
        measured = rtp, hit_rate, np.sqrt(np.maximum(square - rtp**2, 0))
        return np.array(
            [
                (figure * left - self.targets.wanted[name]) / self.targets.tolerance(name)
                for name, figure, left in zip(FIGURES, measured, self._left, strict=True)
                if name in self.names
            ]
        )

    def reach(self) -> Moments:
        """A row for each setting that was measured, and for each one change from the nearest."""
        rows = [moments for moments in self._known.values() if moments is not None]
        nearest = self.measure(self.nearest)
        assert nearest is not None
        changes = self.parameters.changes(self.nearest, nearest, self)
        return np.vstack([*rows, nearest + changes.effects])

    def _worst(self, moments: Moments) -> Floats:
        worst: Floats = np.abs(self.misses(moments)).max(axis=0)
        return worst

    def distance(self, moments: Moments) -> Floats:
        rtp, *others = np.abs(self.misses(moments))
        squares = (np.maximum(miss - 0.5, 0) ** 2 for miss in others)
        distances: Floats = np.sqrt(sum(squares, (rtp / LOOSENESS) ** 2))
        return distances

    def count(self) -> None:
        """Counts one measurement."""
        if self.is_spent():
            raise OutOfMeasurements
        self.measurements += 1
        self._advance(self.measurements)

    def measure(self, setting: Setting) -> Moments | None:
        key = setting.tobytes()
        if key not in self._known:
            self.count()
            self._known[key] = moments = self.parameters.measure(setting)
            if moments is not None and (miss := self.distance(moments)) < self._least_miss:
                self.nearest, self._least_miss = setting, float(miss)
        return self._known[key]

    def is_spent(self) -> bool:
        return self.measurements == self.parameters.allowance or len(self._refuted) >= MOST_REFUTED

    def is_near(self) -> bool:
        """Whether any setting so far came so near that another try is likely to succeed."""
        return bool(self._least_miss < 5)

    def _meets_targets(self, setting: Setting, moments: Moments) -> bool:
        """Where it only seems to, the search aims afresh."""
        if self._worst(moments) >= 0.999 or setting.tobytes() in self._refuted:
            return False
        self._left = self.parameters.left_by_cap(setting)
        if self._worst(moments) < 0.999:
            return True
        self._refuted.add(setting.tobytes())
        misses = {key: self.distance(it) for key, it in self._known.items() if it is not None}
        nearest = min(misses, key=lambda key: float(misses[key]))
        self.nearest, self._least_miss = np.frombuffer(nearest, np.int64), float(misses[nearest])
        if self.is_spent():
            raise OutOfMeasurements
        return False

    def descend(self, setting: Setting, *, steps: int, noise: float = 0) -> Setting | None:
        """A setting that meets the targets, or None. `noise` randomises the order of steps."""
        if (moments := self.measure(setting)) is None:
            return None
        if self._meets_targets(setting, moments):
            return setting
        while steps:
            here, aim = setting, self._left
            for changed in self._candidates(here, moments, noise):
                if (found := self.measure(changed)) is None:
                    continue
                if self._meets_targets(changed, found):
                    return changed
                self.parameters.learn(here, changed, found - moments)
                if self._left is not aim:
                    break  # Another forecast from here costs fewer changes than a step would.
                if self.distance(found) < self.distance(moments):
                    setting, moments, steps = changed, found, steps - 1
                    break
            else:
                break
        return None

    def _candidates(self, setting: Setting, moments: Moments, noise: float) -> Iterator[Setting]:
        """The settings to try: those forecast to meet the targets, and then mere steps."""
        gap = self.gap(moments)
        for number in range(self.parameters.rounds):
            hits, steps = self._forecast(setting, moments, noise)
            tried = list(islice(hits, self.parameters.tries))
            yield from (each for each in tried if self.parameters.may_hit(setting, each, gap))
            # A step costs one more change, so it waits while a better forecast may yet hit.
            if not tried or number >= self.parameters.rounds // 2:
                yield from islice(steps, self.parameters.tries)

    def _forecast(
        self, setting: Setting, moments: Moments, noise: float
    ) -> tuple[Iterator[Setting], Iterator[Setting]]:
        """The settings that are forecast to meet the targets, and the mere steps, best first."""
        changes = self.parameters.changes(setting, moments, self)
        first, second = self._pairs(changes, self.gap(moments))
        is_pair = first != second
        forecast = moments + changes.effects[first] + changes.effects[second] * is_pair[:, None]
        prices = changes.prices[first] + changes.prices[second] * is_pair
        # Small changes are forecast best.
        forecast_error = (
            np.abs(changes.effects[first, 0]) + np.abs(changes.effects[second, 0]) * is_pair
        )
        jitter = noise * self.random.random(len(first))

        def by_cost(fit: NDArray[np.bool_], costs: Floats) -> Iterator[Setting]:
            places = np.flatnonzero(fit)
            for place in places[np.argsort(costs[places], kind="stable")[:200]]:
                changed, both = setting.copy(), [first[place], second[place]]
                changed[changes.parameters[both]] = changes.values[both]
                if self.parameters.allows(changed):
                    yield changed

        is_hit = self._worst(forecast) < 1
        gain = self.distance(moments) - self.distance(forecast)
        merit = gain * (1 - jitter) / (np.maximum(prices, 0) + 0.5 + 0.5 * is_pair)
        return by_cost(is_hit, prices + forecast_error + jitter), by_cost(gain > 0, -merit)

    @staticmethod
    def _pairs(changes: Changes, gap: float) -> tuple[Setting, Setting]:
        """Each change with itself, which stands for it alone, and with those that close the gap."""
        order = np.argsort(changes.effects[:, 0], kind="stable")
        rising = changes.effects[order, 0]
        places = np.searchsorted(rising, gap - rising)[:, None] + _PARTNERS
        own, near = np.nonzero((places >= 0) & (places < len(order)))
        first, second = order[own], order[places[own, near]]
        apart = changes.parameters[first] < changes.parameters[second]
        return np.append(order, first[apart]), np.append(order, second[apart])

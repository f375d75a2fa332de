"""`assert_random`: five checks of a generator, which share one bound on false alarms.

Each check is given its share of alpha, and divides that among its own cases. Every count that is
judged is exactly binomial when the draws are even and independent.
"""

from __future__ import annotations

import math
import numbers
import reprlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

from ._distribution import came_up, check_alpha, furthest_off, hashable, how_often, widest_gap
from ._words import count, listing

FEWEST_DRAWS = 100
FURTHEST_LAG = 16
MOST_CELLS = 1024


def assert_random(
    draws: Iterable[Any], outcomes: Iterable[Any], *, what: str = "", alpha: float = 1e-8
) -> None:
    """Fail unless `draws` are evenly spread over `outcomes`, and no draw tells of a later one.

    `draws` are a generator's results in order: at least 100, and 10,000 or more to see a slight
    bias. `outcomes` is all that it should give, such as `range(1, 7)`. A counter, a short cycle
    and a biased modulo each fail, with a counterexample; `what` opens the message.

    A good generator fails with a chance under `alpha`. Passing does not make one fit for secrets.

    >>> import random
    >>> assert_random([random.randint(1, 6) for _ in range(10_000)], range(1, 7))
    """
    __tracebackhide__ = True
    check_alpha(alpha)
    if isinstance(draws, Mapping | set) or not isinstance(draws, Iterable):
        raise TypeError(
            "draws must be the results in order, as in [roll() for _ in range(10_000)], "
            f"not {reprlib.repr(draws)}"
        )
    possible = _Outcomes(outcomes)
    values = [hashable(draw) for draw in draws]
    if len(values) < FEWEST_DRAWS:
        fault = f"{count(len(values), 'draw')} cannot be judged; take {FEWEST_DRAWS} or more"
    else:
        fault = next(_faults(values, possible, alpha), "")
    if fault:
        raise AssertionError(f"{what}: {fault}" if what else fault)


class _Outcomes:
    """The outcomes, numbered from 0. A range may be far too long to list."""

    def __init__(self, outcomes: Iterable[Any]) -> None:
        if isinstance(outcomes, Mapping) or not isinstance(outcomes, Iterable):
            raise TypeError(
                "outcomes must list the equally likely results, as in range(1, 7), "
                f"not {reprlib.repr(outcomes)}"
            )
        self.values: Sequence[Any]
        self.places: dict[Any, int] = {}
        if isinstance(outcomes, range):
            self.values = outcomes
            self.size = outcomes.index(outcomes[-1]) + 1 if outcomes else 0
        else:
            self.values = [hashable(outcome) for outcome in outcomes]
            if isinstance(outcomes, set | frozenset):  # whose order changes from run to run
                self.values = sorted(self.values, key=lambda value: (len(repr(value)), repr(value)))
            self.places = {value: place for place, value in enumerate(self.values)}
            self.size = len(self.places)
            if self.size < len(self.values):
                raise ValueError(f"outcomes must all differ: {reprlib.repr(self.values)}")
        if self.size < 2:
            raise ValueError(f"there must be two outcomes or more, not {reprlib.repr(self.values)}")

    def place(self, value: Any) -> int | None:
        if self.places:
            return self.places.get(value) if value.__hash__ else None
        is_whole = isinstance(value, numbers.Real) and value % 1 == 0
        return self.values.index(int(value)) if is_whole and int(value) in self.values else None

    def name(self, place: int) -> str:
        return reprlib.repr(self.values[place])

    def span(self, first: int, last: int) -> str:
        if first == last:
            return self.name(first)
        if not isinstance(self.values[first], numbers.Real):  # so there is no order to go by
            return f"one of {listing(map(self.name, range(first, last + 1)), 5)}"
        return f"one of {self.name(first)} to {self.name(last)}"


def _faults(values: list[Any], outcomes: _Outcomes, alpha: float) -> Iterator[str]:
    """Counterexamples, the plainest first."""
    draws = []
    for value in values:
        if (place := outcomes.place(value)) is None:
            yield f"{reprlib.repr(value)} came up; it never should"
            return
        draws.append(place)
    for check in _CHECKS:
        for fault in check(draws, outcomes, alpha / len(_CHECKS)):
            yield fault if check is _cycles else _never_drawn(draws, outcomes) or fault


def _never_drawn(draws: list[int], outcomes: _Outcomes) -> str:
    """The plainest account of draws that have failed: an outcome that is long overdue."""
    if len(draws) >= 10 * outcomes.size and (missing := set(range(outcomes.size)) - set(draws)):
        return came_up(outcomes.name(min(missing)), 0, len(draws), 1 / outcomes.size)
    return ""


def _cycles(draws: list[int], outcomes: _Outcomes, alpha: float) -> Iterator[str]:
    # Two stretches of k draws agree with a chance of m^-k, also where they overlap.
    size = outcomes.size
    length = math.ceil(math.log(math.comb(len(draws), 2) / alpha, size))
    first_seen: dict[int, int] = {}
    stretch, stretches = 0, size**length
    for end, draw in enumerate(draws, 1):
        stretch = (stretch * size + draw) % stretches
        if end >= length and (period := end - first_seen.setdefault(stretch, end)):
            again = end - length
            shown = ", ".join(map(outcomes.name, draws[again : again + min(length, 8)]))
            if draws[again:] != draws[again - period : -period]:
                yield (
                    f"the {count(length, 'draw')} from number {again - period + 1:,} on come again "
                    f"from number {again + 1:,}: {shown}, ..."
                )
            elif period == 1:
                yield f"from number {again:,} on, every draw is {outcomes.name(draw)}"
            else:
                yield f"the draws repeat themselves every {period:,} draws: {shown}, ..."
            return


def _skew(draws: list[int], outcomes: _Outcomes, alpha: float) -> Iterator[str]:
    """Too many draws at one end, as from a biased modulo, where no one outcome stands out."""
    gaps = []
    seen = 0
    for place, times in sorted(Counter(draws).items()):
        for upto, so_far in ((place, seen), (place + 1, seen + times)):
            gaps.append((abs(so_far / len(draws) - upto / outcomes.size), upto, so_far))
        seen += times
    gap, upto, seen = max(gaps)
    if gap > widest_gap(len(draws), alpha):
        yield came_up(outcomes.span(0, upto - 1), seen, len(draws), upto / outcomes.size)


class _Binning(NamedTuple):
    """The draws sorted into a few bins, so that each comes up often enough to count."""

    bins: list[int]
    chances: list[float]
    name: Callable[[int], str]


def _binnings(draws: list[int], outcomes: _Outcomes, most: int) -> list[_Binning]:
    """By the outcome itself, if there are few; or else by its high digits, and by its low ones."""
    size = outcomes.size
    if size <= most:
        return [_Binning(draws, [1 / size] * size, outcomes.name)]
    starts = [-(-kind * size // most) for kind in range(most + 1)]
    high = _Binning(
        [draw * most // size for draw in draws],
        [(starts[kind + 1] - starts[kind]) / size for kind in range(most)],
        lambda kind: outcomes.span(starts[kind], starts[kind + 1] - 1),
    )

    def name(kind: int) -> str:
        some = [outcomes.name(place) for place in range(kind, min(size, 4 * most), most)]
        return f"one of {', '.join(some[:3])}{', ...' if some[3:] else ''}" if some[1:] else some[0]

    chances = [((size - 1 - kind) // most + 1) / size for kind in range(most)]
    return [high, _Binning([draw % most for draw in draws], chances, name)]


def _frequencies(draws: list[int], outcomes: _Outcomes, alpha: float) -> Iterator[str]:
    sizes = [MOST_CELLS, *(most for most in (2, 16) if most < outcomes.size)]
    binnings = [binning for most in sizes for binning in _binnings(draws, outcomes, most)]
    for binning in binnings:
        counts = Counter(binning.bins)
        for kind in furthest_off(counts, dict(enumerate(binning.chances)), alpha / len(binnings)):
            yield came_up(binning.name(kind), counts[kind], len(draws), binning.chances[kind])


def _serial_differences(draws: list[int], outcomes: _Outcomes, alpha: float) -> Iterator[str]:
    # Counted round the outcomes, the steps from each draw to a later one are even and independent.
    size = outcomes.size
    for lag in range(1, FURTHEST_LAG + 1):
        steps = Counter((b - a) % size for a, b in zip(draws, draws[lag:], strict=False))
        if size <= MOST_CELLS:
            chances, share = dict.fromkeys(range(size), 1 / size), alpha / FURTHEST_LAG
        else:  # only the commonest step is judged, though it could have been any of them
            chances, share = {steps.most_common(1)[0][0]: 1 / size}, alpha / FURTHEST_LAG / size
        for step in furthest_off(steps, chances, share):
            earlier = "the one before it" if lag == 1 else f"the one {lag} draws earlier"
            up, down = f"{count(step, 'step')} up from", f"{count(size - step, 'step')} down from"
            relation = "the same as" if step == 0 else up if 2 * step <= size else down
            yield f"a draw was {relation} {earlier} {how_often(steps, step, 1 / size)}"


def _patterns(draws: list[int], outcomes: _Outcomes, alpha: float) -> Iterator[str]:
    """Pairs, triples and fours in a row. They do not overlap, so they are independent."""
    shapes = [(2, 16), (2, 4), (2, 2), (3, 6), (3, 2), (4, 4)]
    cases = [
        (binning, length, first)
        for length, most in dict.fromkeys((n, min(most, outcomes.size)) for n, most in shapes)
        for binning in _binnings(draws, outcomes, most)
        for first in range(length)
    ]
    for binning, length, first in cases:
        rows = Counter(
            zip(*(binning.bins[first + i :: length] for i in range(length)), strict=False)
        )
        chances = {
            row: math.prod(binning.chances[kind] for kind in row)
            for row in product(range(len(binning.chances)), repeat=length)
        }
        for row in furthest_off(rows, chances, alpha / len(cases)):
            story = " and then ".join(map(binning.name, row))
            yield f"{story} came up in a row {how_often(rows, row, chances[row])}"


_CHECKS = (_cycles, _skew, _frequencies, _serial_differences, _patterns)

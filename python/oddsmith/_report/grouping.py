"""Words for a function's results, and the few groups in which a long table of them is shown."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from heapq import nlargest
from itertools import accumulate, count, pairwise
from typing import Any, NamedTuple

from .._odds.distribution import is_number, quantile
from .._words import elided


class Group(NamedTuple):
    label: str
    results: list[Any]


def worded(result: object, most: int = 40) -> str:
    """A result, in at most so many letters."""
    if isinstance(result, Enum):
        return elided(result.name or result, most)
    if isinstance(result, bool):
        return str(result)
    if isinstance(result, int):
        return f"{result:,}" if abs(result) < 10**21 else f"{Decimal(result):.6g}"
    if isinstance(result, float):
        return f"{result:,.12g}"
    if isinstance(result, Fraction | Decimal | str):
        return elided(result if str(result).strip() else repr(result), most)
    return elided(repr(result), most)


def _singly(results: Collection[Any], letters: int) -> list[Group]:
    """Results that would look alike, as 1 and "1" or 0.3 and 0.1 + 0.2 do, are written as code."""
    labels = [worded(result, letters) for result in results]
    if len(set(labels)) < len(labels):
        labels = [elided(repr(result), letters) for result in results]
    return [Group(label, [result]) for label, result in zip(labels, results, strict=True)]


def grouped(weights: Mapping[Any, Any], most: int, letters: int = 40) -> list[Group]:
    """At most `most` groups that hold every result of a table, which is in order.

    The likeliest words stand alone, and the rest are pooled. So does the likeliest stretch of
    numbers, between its two tails; if their chance is spread too widely for that, they are put in
    ranges of one width. Outliers are kept apart from the rest.
    """
    if len(weights) <= most:
        return _singly(weights, letters)
    if not all(map(is_number, weights)):
        likeliest = nlargest(most - 1, weights, key=weights.__getitem__)
        others = [result for result in weights if result not in likeliest]
        return [*_singly(likeliest, letters), Group(f"({len(others):,} others)", others)]
    lowest, highest = outliers(weights)
    # A lottery's blanks would outweigh its prizes, so the prizes are grouped without them.
    if not lowest and 2 * weights[least := next(iter(weights))] > sum(weights.values()):
        lowest = [least]
    most -= bool(lowest) + bool(highest)
    rest = dict(list(weights.items())[len(lowest) : len(weights) - len(highest)])
    sums, size = [0, *accumulate(rest.values())], min(most - 2, len(rest))
    stretches = [after - before for before, after in zip(sums, sums[size:], strict=False)]
    if 4 * (best := max(stretches)) >= 3 * sums[-1]:
        middle = _singly(list(rest)[stretches.index(best) :][:size], letters)
    else:
        middle = _ranges(rest, most - 2)
    below = [result for result in rest if result < middle[0].results[0]]
    above = [result for result in rest if result > middle[-1].results[-1]]
    return [
        *_tail(lowest, "{high} or less", letters),
        *_tail(below, "{low} to {high}" if lowest else "{high} or less", letters),
        *middle,
        *_tail(above, "{low} to {high}" if highest else "{low} or more", letters),
        *_tail(highest, "{low} or more", letters),
    ]


def outliers(weights: Mapping[Any, Any]) -> tuple[list[Any], list[Any]]:
    """The lowest and the highest numbers of a table, if they lie far out, as a top prize does.

    They are beyond the outermost gap that is over twice as wide as its distance from the median,
    and wider than the middle 80% of the chance.
    """
    low, median, high = (_exact(quantile(weights, share)) for share in (0.1, 0.5, 0.9))

    def beyond_gap(inwards: list[Any]) -> list[Any]:
        for taken, (outer, inner) in enumerate(pairwise(map(_exact, inwards)), 1):
            if inner != median and abs(outer - inner) > max(2 * abs(inner - median), high - low):
                return sorted(inwards[:taken])
        return []

    return (
        beyond_gap([result for result in weights if result <= median]),
        beyond_gap([result for result in reversed(list(weights)) if result >= median]),
    )


def _exact(number: Any) -> Any:
    """A decimal does no arithmetic with floats or fractions."""
    return Fraction(number) if isinstance(number, Decimal) else number


def _tail(results: list[Any], label: str, letters: int) -> list[Group]:
    if len(results) <= 1:
        return _singly(results, letters)
    return [Group(label.format(low=worded(results[0]), high=worded(results[-1])), results)]


def round_widths(least: float) -> Iterator[Fraction]:
    """Widths such as 0.5, 1, 2, 5 and 10, from the first that is at least `least`."""
    powers = count(math.floor(math.log10(least)))
    widths = (digit * Fraction(10) ** power for power in powers for digit in (1, 2, 5))
    return (width for width in widths if width >= least)


def _ranges(weights: Mapping[Any, Any], most: int) -> list[Group]:
    """Ranges of one round width that hold all but the lowest and the highest 1% or so."""
    low, high = (float(quantile(weights, share)) for share in (0.01, 0.99))
    is_whole = all(result == int(result) for result in weights)
    widths = round_widths(max((high - low) / most, 1 if is_whole else 1e-300))

    def place(result: Any, width: Fraction) -> int:
        # Rounding keeps the float 0.3, which is a little less, in the range that starts at 0.3.
        return math.floor(round(float(result) / width.numerator * width.denominator, 9))

    width = next(each for each in widths if place(high, each) - place(low, each) < most)
    members = defaultdict(list)
    for result in weights:
        members[place(result, width)].append(result)

    def label(start: Fraction, results: list[Any]) -> str:
        if len(results) == 1:
            return worded(results[0])
        first = max(start, _exact(next(iter(weights))))
        if is_whole:
            last = min(start + width - 1, _exact(next(reversed(list(weights)))))
            return f"{worded(int(first))} to {worded(int(last))}"
        return f"{worded(float(first))} to under {worded(float(start + width))}"

    places = range(place(low, width), place(high, width) + 1)
    return [Group(label(at * width, members[at]), members[at]) for at in places if members[at]]

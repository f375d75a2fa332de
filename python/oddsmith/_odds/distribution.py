"""Figures from a table of results, each with its weight: a chance, or how often it came up."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from itertools import accumulate
from numbers import Real
from typing import Any

#: Sums of floats that are this close, for their size, count as equal.
_ROUNDING = 1e-12


def is_number(result: object) -> bool:
    """Whether a result can be averaged. True counts as 1."""
    if isinstance(result, Decimal):
        return result.is_finite()
    return math.isfinite(result) if isinstance(result, float) else isinstance(result, Real)


def is_yes_or_no(results: Collection[object]) -> bool:
    return all(isinstance(result, bool) for result in results)


def ordered(results: Iterable[Any]) -> list[Any]:
    """In rising order. Results that have none follow the numbers, by their `repr`."""
    every = list(results)
    with suppress(TypeError):
        return sorted(every)
    others = [result for result in every if not is_number(result)]
    return [*sorted(filter(is_number, every)), *sorted(others, key=repr)]


def tidied(weights: Mapping[Any, Any]) -> dict[Any, Any]:
    """The table in order, with Python's own numbers and truth values in place of numpy's."""
    plain = {
        result.item() if type(result).__module__ == "numpy" else result: weight
        for result, weight in weights.items()
        if weight
    }
    return {result: plain[result] for result in ordered(plain)}


def total(terms: Iterable[Any]) -> Any:
    """A sum that is exact, or else rounded only once."""
    every = list(terms)
    return math.fsum(every) if any(isinstance(term, float) for term in every) else sum(every)


def mean_and_variance(weights: Mapping[Any, Any]) -> tuple[Any, Any]:
    """They are fractions unless a result or a weight is a float."""
    pairs = [
        (Fraction(result) if isinstance(result, Decimal) else result, weight)
        for result, weight in weights.items()
    ]
    whole = Fraction(1) * total(weights.values())
    # Measured from one of the results, equal ones give a variance of exactly 0.
    origin = max(pairs, key=lambda pair: pair[1])[0]
    shift = total((result - origin) * weight for result, weight in pairs) / whole
    square = total((result - origin) ** 2 * weight for result, weight in pairs) / whole
    return origin + shift, square - shift**2


def quantile(weights: Mapping[Any, Any], share: object) -> Any:
    """The least result at or below which that share of the weight lies. The table is in order."""
    if not isinstance(share, Real):
        raise TypeError(f"share must be a number such as 0.95, not {share!r}")
    if not 0 <= share <= 1:  # type: ignore[operator]
        raise ValueError(f"share must lie from 0 to 1, like 0.95, not {share!r}")
    wanted: Any = Fraction(str(share + 0))  # As it was written: the float 0.1 is over a tenth.
    lower, upper = wanted.numerator, wanted.denominator - wanted.numerator
    if any(isinstance(weight, float) for weight in weights.values()):
        lower, upper = float(wanted) * (1 - _ROUNDING), float(1 - wanted)
    # Each side is summed from its own end, so that a thin tail is not lost in rounding.
    below = accumulate(weights.values())
    above = reversed([0, *accumulate(reversed(list(weights.values())[1:]))])
    sides = zip(weights, below, above, strict=True)
    return next(result for result, low, high in sides if low * upper >= high * lower)

"""A stand-in for `random.random()`, which is exact though it has no value.

It keeps the interval in which the draw is known to lie. A comparison or a rounding cuts that into
pieces, and branches on them in proportion to their widths. Ties have no chance, so `<=` is `<`.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from fractions import Fraction
from numbers import Real
from typing import Any, NoReturn

from .._core import choose
from .findings import Unsavable, refuse
from .output import Printable
from .stand_ins import StandIn, is_stand_in, known, role_of

#: A float bound so near to another is the same one but for rounding, as in a sum of ten times 0.1.
_ROUNDING = 4e-16
_MAX_WHOLE_NUMBERS = 10_000_000


@dataclass
class Interval:
    """Where a draw between 0 and 1 is known to lie, in this branch."""

    low: Any = 0
    high: Any = 1


def _ratio(numerator: Any, denominator: Any) -> Any:
    if denominator == 1:
        return numerator
    return (
        numerator / denominator
        if float in (type(numerator), type(denominator))
        else Fraction(numerator, denominator)
    )


def _as_number(value: Any) -> Any:
    """An int, a fraction or a float. None for what is no number, or is itself uniform."""
    if type(value) in (int, float, Fraction):
        return value
    if is_stand_in(value):
        return None if isinstance(role_of(value), Uniform) else _as_number(known(value))
    return float(value) if isinstance(value, Real) else None


class Uniform(Printable):
    """A draw from the `interval`, times `scale`, plus `shift`."""

    def __init__(self, interval: Interval, scale: Any = 1, shift: Any = 0) -> None:
        self._interval, self._scale, self._shift = interval, scale, shift

    def value(self) -> NoReturn:
        refuse(
            "uses a random float in a way that has no end of results",
            "only scale or shift one, compare it with a number, or round it to a whole number",
        )

    def kind(self) -> type:
        return float

    def attribute(self, name: str) -> Any:
        """An infinite `__array_priority__` makes numpy leave a comparison to the stand-in."""
        return math.inf if name == "__array_priority__" else self.value()

    def identity(self) -> object:
        return self

    def saved(self, stand_in: StandIn) -> NoReturn:
        raise Unsavable("a random float")

    def on_add(self, other: object) -> Any:
        if (number := _as_number(other)) is None:
            return NotImplemented
        return StandIn(Uniform(self._interval, self._scale, self._shift + number))

    def on_mul(self, other: object) -> Any:
        if not (number := _as_number(other)):
            return NotImplemented if number is None else 0.0
        return StandIn(Uniform(self._interval, self._scale * number, self._shift * number))

    def on_neg(self) -> Any:
        return self.on_mul(-1)

    def on_sub(self, other: object) -> Any:
        return NotImplemented if (number := _as_number(other)) is None else self.on_add(-number)

    def on_rsub(self, other: object) -> Any:
        return NotImplemented if _as_number(other) is None else self.on_neg() + other

    def on_truediv(self, other: object) -> Any:
        return (
            NotImplemented
            if (number := _as_number(other)) is None
            else self.on_mul(_ratio(1, number))
        )

    def on_floordiv(self, other: object) -> Any:
        return (
            NotImplemented
            if _as_number(other) is None
            else float(math.floor(self.on_truediv(other)))
        )

    def on_lt(self, other: object) -> Any:
        if (number := _as_number(other)) is None or math.isnan(number):
            return NotImplemented
        interval, cut = self._interval, _ratio(number - self._shift, self._scale)
        below, above = cut - interval.low, interval.high - cut
        slack = _ROUNDING * min(abs(cut), 1) if type(cut) is float else 0
        if below <= slack or above <= slack:
            is_below = below > above
        elif is_below := choose((True, False), (below, above), interval.high - interval.low) == 0:
            interval.high = cut
        else:
            interval.low = cut
        return is_below == (self._scale > 0)

    def on_gt(self, other: object) -> Any:
        is_less = self.on_lt(other)
        return NotImplemented if is_less is NotImplemented else not is_less

    def on_eq(self, other: object) -> Any:
        return NotImplemented if _as_number(other) is None else False

    def on_ne(self, other: object) -> Any:
        return NotImplemented if _as_number(other) is None else True

    def on_floor(self) -> int:
        interval, scale, shift = self._interval, self._scale, self._shift
        least, most = sorted((interval.low * scale + shift, interval.high * scale + shift))
        wholes = range(math.floor(least), math.ceil(most))
        if (least, most) == (wholes.start, wholes.stop) or len(wholes) > _MAX_WHOLE_NUMBERS:
            whole = wholes[choose(wholes)]
        else:
            widths = [min(whole + 1, most) - max(whole, least) for whole in wholes]
            slack = _ROUNDING * max(abs(least), abs(most)) if float in map(type, widths) else 0
            widths = [width if width > slack else 0 for width in widths]
            whole = wholes[choose(wholes, widths, sum(widths))]
        ends = (max(whole, least), min(whole + 1, most))
        interval.low, interval.high = sorted(_ratio(end - shift, scale) for end in ends)
        return whole

    def on_ceil(self) -> int:
        return self.on_floor() + 1

    def on_int(self) -> int:
        whole = self.on_floor()
        return whole + 1 if whole < 0 else whole

    def on_round(self, digits: int | None = None) -> Any:
        if digits is None:
            return math.floor(self.on_add(Fraction(1, 2)))
        return float(self.on_round()) if digits == 0 else NotImplemented

    on_radd = on_iadd = on_add
    on_rmul = on_imul = on_mul
    on_isub, on_itruediv, on_le, on_ge, on_trunc = on_sub, on_truediv, on_lt, on_gt, on_int

"""The figures that `tune` aims at, and how near is near enough."""

from __future__ import annotations

import math
import reprlib
from decimal import Decimal
from numbers import Real

from .._odds.machine import MachineOdds

MOST_RTP = 10
#: How far a result may be from each target. For those in `RELATIVE`, it is a share of the target.
TOLERANCES = {"rtp": 1e-4, "hit_rate": 5e-3, "std": 0.02, "feature_rate": 0.02}
RELATIVE = ("std", "feature_rate")


def _checked(value: object, name: str, example: float, most: float) -> float:
    if isinstance(value, bool) or not isinstance(value, Real | Decimal):
        raise TypeError(f"{name} must be a number such as {example}, not {reprlib.repr(value)}")
    number = float(value)
    if name == "feature_rate" and number > 1:
        raise ValueError(f"feature_rate is a chance; for 1 in {number:g}, write 1/{number:g}")
    if name != "std" and most < number <= 100 * most:
        raise ValueError(
            f"{name}={number:g} would be {100 * number:,.0f}%, and the most is {most:,.0%}; "
            f"for {number:g}%, write {number / 100:g}"
        )
    if not 0 < number <= most:
        raise ValueError(f"{name} must be above 0 and at most {most:g}, not {number:g}")
    return number


class Targets:
    def __init__(self, rtp: object, hit_rate: object, std: object, feature_rate: object) -> None:
        #: The value of each figure that has a target, by the figure's name. `rtp` is first.
        self.wanted = {"rtp": _checked(rtp, "rtp", 0.95, MOST_RTP)}
        if hit_rate is not None:
            self.wanted["hit_rate"] = _checked(hit_rate, "hit_rate", 0.3, 1)
        if std is not None:
            self.wanted["std"] = _checked(std, "std", 5.5, 1e18)
        if feature_rate is not None:
            self.wanted["feature_rate"] = _checked(feature_rate, "feature_rate", 0.008, 1)

    def tolerance(self, name: str) -> float:
        return TOLERANCES[name] * (max(self.wanted[name], 1e-12) if name in RELATIVE else 1)

    def missed(self, odds: MachineOdds) -> list[str]:
        """The names of the targets that these odds do not meet."""
        return [
            name
            for name, value in self.wanted.items()
            if not math.isclose(getattr(odds, name), value, rel_tol=0, abs_tol=self.tolerance(name))
        ]

    @staticmethod
    def figure_in_words(name: str, value: float) -> str:
        if name == "feature_rate" and value:
            return f"{name}=1/{1 / value:.5g}"
        return f"{name}={value:.6g}"

    def in_words(self, odds: MachineOdds | None = None) -> str:
        """The targets, or the same figures of these `odds`."""
        values = {n: float(getattr(odds, n)) for n in self.wanted} if odds else self.wanted
        return ", ".join(self.figure_in_words(name, value) for name, value in values.items())

"""The check of a distribution, with a proven bound on false alarms."""

from __future__ import annotations

import math
import reprlib
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from typing import Any, SupportsFloat

from ._words import count


def assert_distribution(
    observed: Iterable[Any],
    expected: Mapping[Any, SupportsFloat] | Callable[[float], SupportsFloat],
    *,
    what: str = "",
    alpha: float = 1e-8,
) -> None:
    """Fail unless `observed` could be independent draws from the distribution `expected`.

    `observed` is the outcomes, or a mapping from outcome to count. Fix their number beforehand.
    `expected` maps each outcome to its chance, or is a continuous distribution's cdf, such as
    `statistics.NormalDist(0, 1).cdf`. An outcome that it rules out fails at once. `what` opens
    the message, which names what is furthest off.

    Correct code fails with a chance under `alpha`, whatever the number of draws. The default
    keeps a rubric with a hundred such checks under one false alarm in a million submissions.
    """
    __tracebackhide__ = True
    check_alpha(alpha)
    counts = +Counter(observed) if isinstance(observed, Mapping) else _tally(list(observed))
    if hasattr(expected, "items"):
        fault = _discrete_fault(counts, _chances(expected), alpha)
    elif callable(expected):
        fault = _continuous_fault(counts, expected, alpha)
    else:
        raise TypeError(
            "expected must map each outcome to its chance, or be a cdf such as "
            f"NormalDist().cdf, not {reprlib.repr(expected)}"
        )
    if not counts:
        fault = "there are no outcomes to judge"
    if fault:
        raise AssertionError(f"{what}: {fault}" if what else fault)


def check_alpha(alpha: float) -> None:
    if not 0 < alpha < 1:
        raise ValueError(f"alpha must be between 0 and 1, not {alpha}")


def _chances(expected: Any) -> dict[Any, float]:
    chances = {outcome: float(chance) for outcome, chance in expected.items()}
    if not all(chance >= 0 for chance in chances.values()):
        raise ValueError(f"chances must be 0 or more: {reprlib.repr(expected)}")
    if not math.isclose(total := math.fsum(chances.values()), 1, abs_tol=1e-9):
        raise ValueError(f"the expected chances add up to {total}; they must add up to 1")
    return chances


def _discrete_fault(counts: Counter[Any], chances: dict[Any, float], alpha: float) -> str:
    for outcome in counts:
        if not chances.get(outcome):
            return f"{reprlib.repr(outcome)} came up; it never should"
    for outcome in furthest_off(counts, chances, alpha):
        return came_up(reprlib.repr(outcome), counts[outcome], counts.total(), chances[outcome])
    return ""


def furthest_off(counts: Counter[Any], chances: Mapping[Any, float], alpha: float) -> list[Any]:
    """The outcome whose count is furthest from its chance, if that is too far; else nothing."""
    # Chernoff: a binomial share strays so far that n * KL > t with a chance under exp(-t) on each
    # side. Both sides of m cells then add up to alpha when t = ln(2m / alpha).
    draws = counts.total()
    surprise = {
        outcome: draws * _divergence(counts[outcome] / draws, chance)
        for outcome, chance in chances.items()
        if draws and 0 < chance < 1
    }
    worst = max(surprise, key=surprise.__getitem__, default=None)
    return [worst] if surprise and surprise[worst] > math.log(2 * len(surprise) / alpha) else []


def widest_gap(draws: int, alpha: float) -> float:
    """How far the share of draws up to a value may be from its chance, at all values at once."""
    # Dvoretzky, Kiefer and Wolfowitz, with Massart's constant: P(gap > e) <= 2 exp(-2 n e^2).
    return math.sqrt(math.log(2 / alpha) / (2 * draws))


def _continuous_fault(
    counts: Counter[Any], cdf: Callable[[float], SupportsFloat], alpha: float
) -> str:
    for value in counts:
        if not isinstance(value, SupportsFloat) or not math.isfinite(value):
            return f"{reprlib.repr(value)} came up; it should be a finite number"
    values = sorted(counts)
    draws, below, previous = counts.total(), 0, 0.0
    gaps = []
    for value in values:
        chance = float(cdf(value))
        # A value on the very edge may be a rounded one. Beyond the edge, the cdf is flat.
        inward = float(cdf(value + (1 if chance < 0.5 else -1) * 1e-6 * (values[-1] - values[0])))
        if not 0 <= chance <= 1 or (chance == inward and chance in (0, 1)):
            return f"{float(value):g} came up; it never should"
        if chance < previous - 1e-9:
            raise ValueError(f"expected is no cdf: it falls at {float(value):g}. Is it a density?")
        gaps.append((chance - below / draws, "below", value, below, chance))
        below += counts[value]
        gaps.append((below / draws - chance, "at most", value, below, chance))
        previous = chance
    if not gaps or max(gaps)[0] <= widest_gap(draws, alpha):
        return ""
    _, side, value, seen, chance = max(gaps)
    return (
        f"{seen:,} of {count(draws, 'value')} were {side} {float(value):.4g}; "
        f"it should be about {about(draws * chance)}"
    )


def came_up(name: str, times: int, draws: int, chance: float) -> str:
    due = about(draws * chance)
    if chance == 0:
        return f"{name} came up {count(times, 'time')} in {draws:,}; it never should"
    if times == 0:
        return f"{name} never came up in {draws:,} tries; it should about {due} times"
    return f"{name} came up {count(times, 'time')} in {draws:,}; it should be about {due}"


def how_often(counts: Counter[Any], outcome: Any, chance: float) -> str:
    draws = counts.total()
    return (
        f"{count(counts[outcome], 'time')} in {draws:,}; it should be about {about(draws * chance)}"
    )


def about(mean: float) -> str:
    return f"{mean:,.0f}" if mean >= 10 else f"{mean:.2g}"


def _tally(outcomes: list[Any]) -> Counter[Any]:
    try:
        return Counter(outcomes)
    except TypeError:
        return Counter(map(hashable, outcomes))


def hashable(outcome: Any) -> Any:
    """Lists as tuples, since Java's arrays arrive as lists, and numpy's values as Python's."""
    if type(outcome).__module__ == "numpy":
        outcome = outcome.tolist()
    return tuple(map(hashable, outcome)) if isinstance(outcome, list | tuple) else outcome


def _divergence(seen: float, chance: float) -> float:
    """Kullback-Leibler divergence of one coin from another."""
    return sum(p * math.log(p / q) for p, q in ((seen, chance), (1 - seen, 1 - chance)) if p)

"""Whether two samples could come from one distribution: Fisher's exact test, on many events.

An event is a set of results, such as "99" or "at most 0.47". The events are chosen from the two
samples pooled, never from which sample a result is in. If both have one distribution, every way of
splitting the pool is as likely, so the student's count in each event is exactly hypergeometric.
Each event is given a share of alpha (Bonferroni), and so the shares bound a false alarm.
"""

from __future__ import annotations

import math
import statistics
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain, islice, zip_longest
from typing import Any, NamedTuple

from ._distribution import came_up
from ._words import excerpt

ALPHA = 1e-8
FEW_VALUES = 200
MOST_CUTS = 200
MOST_PARTS = 100
SIGNIFICANT_DIGITS = 12  # beyond these, two right sums may differ


@dataclass(frozen=True)
class NoValue:
    """A result that is no value: an exception, or an item that a shorter list lacks."""

    name: str

    def __repr__(self) -> str:
        return self.name


_ABSENT = NoValue("no item")
_Sample = Sequence[Any]


def difference(expected: _Sample, observed: _Sample, alpha: float = ALPHA) -> str:
    """A counterexample, or nothing. Results are hashable, and a whole number is an `int`."""
    values = {*expected, *observed}
    texts = [value for value in values if isinstance(value, str) and len(value) > 1]
    if len(texts) > FEW_VALUES or any(isinstance(value, tuple) for value in values):
        return _sequences(expected, observed, alpha)
    if any(isinstance(value, float) for value in values):
        return _fractions(Counter(expected), Counter(observed), alpha)
    return _counts(Counter(expected), Counter(observed), alpha)


def largest_gap_that_passes(expected: int, observed: int) -> float:
    """For samples of these sizes: a chance that is off by more passes under once in a million."""
    # Hoeffding: the two shares stray by t * sqrt(1/m + 1/n) with a chance under exp(-2 t^2).
    share = ALPHA / SIGNIFICANT_DIGITS / (2 * (MOST_CUTS + 1000))
    spread = math.sqrt(1 / expected + 1 / observed)
    return spread * (math.sqrt(-math.log(share) / 2) + math.sqrt(math.log(1e6) / 2))


# ---- Lists, and text of many kinds


def _sequences(expected: _Sample, observed: _Sample, alpha: float) -> str:
    """Half of alpha is for the whole sequences, and half for their summaries and their items."""
    rows = [
        [value if isinstance(value, tuple | str) else () for value in sample]
        for sample in (expected, observed)
    ]
    items = [_leaves(each) for each in rows]
    summaries: dict[str, Callable[[Any], Any]] = {}
    # Where one side may have rounded, only the items can be compared.
    if len({frozenset(x for x in each if isinstance(x, float)) for each in items}) == 1:
        if fault := _counts(Counter(expected), Counter(observed), alpha / 2):
            return fault
        summaries["how many of its items differ"] = lambda row: len(set(row))
        if all(isinstance(item, int) for each in rows for item in set(chain.from_iterable(each))):
            summaries |= {"its sum": sum, "its least item": min, "its greatest item": max}

    def summarised(summary: Callable[[Any], Any]) -> list[_Sample]:
        def of(value: Any) -> Any:
            if not isinstance(value, tuple | str):
                return value
            return summary(value) if value else 0

        return [list(map(of, expected)), list(map(of, observed))]

    parts = {"its length": summarised(len)}
    columns = zip_longest(*(zip_longest(*each, fillvalue=_ABSENT) for each in rows))
    places = list(islice(columns, MOST_PARTS))
    for number, (ours, theirs) in enumerate(places, 1):
        absent = [_ABSENT] * len(expected), [_ABSENT] * len(observed)
        parts[f"item {number}"] = [ours or absent[0], theirs or absent[1]]
    parts |= {name: summarised(summary) for name, summary in summaries.items()}
    for name, (first, second) in parts.items():
        if fault := difference(first, second, alpha / 2 / (len(places) + 5)):
            return f"{name}: {fault}"
    return ""


def _leaves(rows: Iterable[Any]) -> set[Any]:
    items = set(chain.from_iterable(rows))
    inner = {item for item in items if isinstance(item, tuple)}
    return (items - inner) | _leaves(inner) if inner else items


# ---- Numbers with decimals

# Programs break a tie differently: Python's round, numpy's, Math.round, and Java's printf.
_ROUNDINGS: list[Callable[[float, int], float]] = [
    round,
    lambda x, places: round(x * 10**places) / 10**places,
    lambda x, places: math.floor(x * 10**places + 0.5) / 10**places,
    lambda x, places: math.floor(Fraction(repr(x)) * 10**places + Fraction(1, 2)) / 10**places,
]


def _fractions(expected: Counter[Any], observed: Counter[Any], alpha: float) -> str:
    """Compare at the coarser precision. Alpha is shared among all that it could have been."""
    sizes = [abs(x) for x in (expected + observed).elements() if isinstance(x, int | float) and x]
    magnitude = max(-100, math.floor(math.log10(statistics.median_low(sizes))))
    # Integer division is not rounding: 0 is no estimate of 0.4, and 3 is none of pi.
    coarsest = 0 if magnitude > 0 else max(1, -magnitude)
    finest = max(coarsest, SIGNIFICANT_DIGITS - 1 - magnitude)

    def places_of(counts: Counter[Any]) -> int:
        floats = [x for x in counts if isinstance(x, float)]
        fitting = (n for n in range(coarsest, finest) if all(round(x, n) == x for x in floats))
        return next(fitting, finest)

    def rounded(counts: Counter[Any], rounding: Callable[[float, int], float]) -> Counter[Any]:
        result: Counter[Any] = Counter()
        for value, times in counts.items():
            result[rounding(value, places) if isinstance(value, float) else value] += times
        return result

    places, finer = sorted([places_of(expected), places_of(observed)])
    faults = []
    for rounding in _ROUNDINGS if places < finer else _ROUNDINGS[:1]:
        pair = rounded(expected, rounding), rounded(observed, rounding)
        faults.append(_counts(*pair, alpha / SIGNIFICANT_DIGITS))
        if not faults[-1]:
            return ""
    return faults[0]


# ---- The test


class _Event(NamedTuple):
    """A value, or all numbers up to it, and how often each sample had that."""

    value: Any
    is_cut: bool
    expected: int
    observed: int


def _counts(expected: Counter[Any], observed: Counter[Any], alpha: float) -> str:
    pooled = expected + observed
    tries, total = observed.total(), pooled.total()
    # A value that came up once or twice proves nothing, and so needs no share of alpha.
    events = [_Event(x, False, expected[x], observed[x]) for x in pooled if pooled[x] > 2]
    ours = theirs = latest_cut = 0
    for number in sorted(x for x in pooled if isinstance(x, int | float)):
        ours, theirs = ours + expected[number], theirs + observed[number]
        if ours + theirs - latest_cut >= total / MOST_CUTS:
            latest_cut = ours + theirs
            events.append(_Event(number, True, ours, theirs))

    limit = math.log(alpha / (2 * len(events) or 1))  # each event has two tails
    tails = [(_log_tail(each, tries, total, limit), each) for each in events]
    failed = [(round(tail, 6), each) for tail, each in tails if tail <= limit]
    if not failed:
        return ""

    def plainness(failure: tuple[float, _Event]) -> tuple[bool, bool, float]:
        tail, event = failure
        is_exception = isinstance(event.value, NoValue) and event.value != _ABSENT
        is_few = len(pooled) <= FEW_VALUES and not isinstance(event.value, float)
        is_all_or_none = is_few and not event.is_cut and 0 in (event.expected, event.observed)
        return not is_exception, not is_all_or_none, tail

    return _in_words(min(failed, key=plainness)[1], expected, observed)


def _log_tail(event: _Event, tries: int, total: int, limit: float) -> float:
    """The log of the hypergeometric chance of a count this far out; if over `limit`, roughly."""
    seen, pooled = event.observed, event.observed + event.expected
    if seen * total < pooled * tries:  # too few in the event is too many outside it
        seen, pooled = tries - seen, total - pooled
    first = _log_comb(pooled, seen) + _log_comb(total - pooled, tries - seen)
    first -= _log_comb(total, tries)
    if first > limit:
        return first
    term = terms = 1.0
    while term > 1e-17:
        term *= (pooled - seen) * (tries - seen)
        seen += 1
        term /= seen * (total - pooled - tries + seen)
        terms += term
    return first + math.log(terms)


def _log_comb(n: int, k: int) -> float:
    return math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)


def _in_words(event: _Event, expected: Counter[Any], observed: Counter[Any]) -> str:
    tries = observed.total()
    if len(expected) == 1:
        [right] = expected
        wrong, times = next(pair for pair in observed.most_common() if pair[0] != right)
        return (
            f"it gave {excerpt(wrong)} in {times:,} of {tries:,} tries; "
            f"it should give {excerpt(right)}"
        )
    name, seen, chance = excerpt(event.value), event.observed, event.expected / expected.total()
    if event.is_cut:
        are_numbers = all(isinstance(x, int | float) for x in chain(expected, observed))
        if are_numbers and seen / tries < chance and chance > 0.5:
            return came_up(f"a number above {name}", tries - seen, tries, 1 - chance)
        name = f"a number up to {name}"
    return came_up(name, seen, tries, chance)

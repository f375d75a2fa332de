"""Describes the odds and the samples of a function."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

from .._odds.callables import RETURN_IT
from .._odds.distribution import is_yes_or_no, total
from .._odds.function import Odds, Sample
from .._words import counted, elided
from .description import MAX_ROWS, Description, Fact, Listing, describe
from .grouping import grouped, worded
from .numbers import NOT_WORKED_OUT, chance, lone_chance, number, with_fraction

#: Up to so many results that are not amounts stand among the figures, with no table.
_FEW = 6


def _title(result: Odds | Sample) -> str:
    return elided(result.name, 60) + (", given a condition" if result._is_given else "")


def _are_amounts(result: Odds | Sample, table: Mapping[Any, Any] | None) -> bool:
    return result._has("mean") and not (table and is_yes_or_no(table))


def _yes_first(table: Mapping[Any, Any]) -> Mapping[Any, Any]:
    return dict(reversed(list(table.items()))) if is_yes_or_no(table) else table


def _spread(result: Odds | Sample) -> list[Fact]:
    median = result._try_figure("median")
    return [
        ("standard deviation", number(result._try_figure("std"))),
        ("median", NOT_WORKED_OUT if median is None else worded(median)),
    ]


@describe.register
def _odds(odds: Odds) -> Description:
    chances = odds._try_figure("chances")
    facts: list[Fact] = []
    rows, note = [], ""
    if _are_amounts(odds, chances):
        mean = odds._try_figure("mean")
        facts += [("mean", with_fraction(number(mean), mean)), *_spread(odds)]
        note = next((it for it in odds._moments.values() if isinstance(it, str)), "")
    if chances is None:
        facts.append(("chances", NOT_WORKED_OUT))
    else:
        is_short = not facts and len(chances) <= _FEW
        for label, results in grouped(_yes_first(chances), MAX_ROWS):
            share = total(chances[result] for result in results)
            if is_short:
                facts.append((label, with_fraction(_chance(odds, share, is_alone=True), share)))
            else:
                rows.append([label, _chance(odds, share, is_alone=False)])
        if not facts:
            facts.append(("results", f"{len(chances):,}"))
    if odds.endless:
        facts.append(("never returns", with_fraction(lone_chance(odds.endless), odds.endless)))
    if chances is not None and odds.left_out:
        facts.append(("chance left out", f"{odds.left_out:.2g}"))
    listing = Listing(["result", "chance"], rows, note=note[:1].upper() + note[1:])
    return Description(f"{_title(odds)}: exact odds", facts, [listing])


def _chance(odds: Odds, share: Any, *, is_alone: bool) -> str:
    """A chance, or a bound on it if what was left out could change the digits that are shown."""
    write = lone_chance if is_alone else chance
    if odds.left_out > 1e-6 * share and write(share) != write(share + odds.left_out):
        return f"at least {write(share)}"
    # A float rounds to 1 when all the other results are very rare.
    is_certain = len(odds.chances) == 1 and not odds.endless and not odds.left_out
    return write(share if is_certain else min(share, 1 - 1e-9))


@describe.register
def _sample(sample: Sample) -> Description:
    facts: list[Fact] = []
    note = ""
    if _are_amounts(sample, sample.counts):
        low, high = sample.interval()
        interval = "unknown" if math.isinf(low) else f"{number(low)} to {number(high)}"
        facts += [("mean", number(sample.mean)), ("95% interval", interval), *_spread(sample)]
        note = "The interval is for the mean. It cannot know of results that never came up."
    elif is_yes_or_no(sample.counts):
        low, high = sample.interval()
        facts += [
            ("True", chance(sample.mean)),
            ("95% interval", f"{chance(low)} to {chance(high)}"),
        ]
    elif list(sample.counts) == [None]:
        note = f"Every call returned None; {RETURN_IT}."
    rows = []
    for label, results in grouped(_yes_first(sample.counts), MAX_ROWS):
        calls = sum(sample.counts[result] for result in results)
        rows.append([label, f"{calls:,}", chance(calls / sample.n)])
    return Description(
        f"{_title(sample)}: {counted(sample.n, 'simulated call')}",
        [*facts, ("seed", str(sample.seed))],
        [Listing(["result", "calls", "share"], rows, note=note)],
    )

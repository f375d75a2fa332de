"""The plot of what a function returns."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from .._odds.callables import name_of
from .._odds.distribution import is_number, is_yes_or_no, ordered, quantile
from .._odds.function import Odds, Sample
from .._odds.interrupts import interruptible
from .._odds.quick import quick_odds
from .._odds.result import MOMENT
from .._report.grouping import Group, grouped, outliers, round_widths
from .._report.numbers import number
from .._words import shortened
from ._bars import MAX_BARS, Chances, even_edges, histogram, named_bars
from ._canvas import MINUS, chance_text
from ._comparing import Comparison, Entry
from ._sources import NO_EXACT_ODDS, games_of, quick_sample, with_samples

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Function = Callable[[], object]

#: The most bins in a histogram.
_MAX_BINS = 80


def _average(result: Odds | Sample, table: Mapping[Any, Any], kind: str) -> list[str]:
    if (mean := result._try_figure("mean")) is None:
        return []
    if is_yes_or_no(table):
        return [f"{kind} chance of True {chance_text(mean)}"]
    return [f"{kind} mean {number(mean).replace('-', MINUS)}"]


def _outcomes(function: Function, sample: Sample | None) -> Entry[Chances]:
    name, odds = name_of(function), quick_odds(function, MOMENT).odds
    exact = odds._try_figure("chances", MOMENT) if odds else None
    if sample is None and exact is None:
        sample = quick_sample(function)
    counts = sample.counts if sample else {}
    figures = _average(odds, exact or counts, "exact") if odds else [NO_EXACT_ODDS]
    if sample:
        figures += _average(sample, counts, "simulated")
    if odds and odds.endless:
        figures.append(f"never returns {chance_text(odds.endless)}")
    return Entry(function, Chances(exact or {}, counts, "call"), [shortened(name, 40)], figures)


def _pooled(games: Sequence[Chances]) -> dict[Any, float]:
    """Every result in order, with its chances and shares in all the games added up."""
    weights: dict[Any, float] = defaultdict(float)
    for game in games:
        for table, whole in ((game.exact, 1), (game.counts, game.n)):
            for result, weight in table.items():
                weights[result] += float(weight) / whole
    results = ordered(weights)
    if is_yes_or_no(results):
        results.reverse()  # True comes first.
    return {result: weights[result] for result in results}


def _number_line(games: Sequence[Chances], results: list[Any]) -> tuple[list[Any], int] | None:
    """The edges of a histogram, and how far apart its results lie if they are whole, or else 0.

    There is none if a long tail would squeeze most of a game's chance into a bar or two.
    """
    tables = [table for game in games if (table := game.exact or game.counts)]
    low = min(quantile(table, 0.001) for table in tables)
    high = max(quantile(table, 0.995) for table in tables)
    bulk = max(quantile(table, 0.9) - quantile(table, 0.1) for table in tables)
    if 12 * bulk <= high - low:
        return None
    shown = [result for result in results if low <= result <= high]
    if all(result == int(result) for result in shown):
        # Every bar must span equally many of the possible results, or the outline is jagged.
        step = math.gcd(*(int(result - low) for result in shown))
        places = even_edges(int(low) // step, int(high) // step, _MAX_BINS)
        return [place * step + int(low) % step for place in places], step
    width = next(round_widths(2 * float(high - low) / min(len(shown), _MAX_BINS)))
    places = list(range(math.floor(float(low) / width), math.floor(float(high) / width) + 2))
    return [float(place * width) for place in places], 0


def _by_group(game: Chances, groups: Sequence[Group]) -> Chances:
    """The chances added up within each group, and keyed by the group's index."""

    def pooled(table: Mapping[Any, Any]) -> dict[int, Any]:
        sums = (sum(table.get(result, 0) for result in group.results) for group in groups)
        return dict(enumerate(sums)) if table else {}

    return replace(game, exact=pooled(game.exact), counts=pooled(game.counts))


@interruptible
def outcomes(
    function: Function | Sequence[Function],
    sample: Sample | Sequence[Sample | None] | None = None,
    *,
    ax: Axes | None = None,
) -> Axes:
    """The chance of each result of a function, or of a list of them to compare.

    With a `sample` from `simulate` for each, the exact chances lie over its bars. Many numbers make
    a histogram, beyond which the lowest 0.1% and the highest 0.5% may lie. If some lie far out, as
    a top prize does, they get a bar of their own beside ranges of the rest. Of many words, the
    likeliest are shown and the rest share a bar.
    """
    functions = games_of("outcomes", function, None)
    entries = []
    for each, seen in with_samples(functions, sample, Sample):
        if seen is not None and seen._is_given:
            raise ValueError(
                "the sample must be whole, as simulate() gave it, and not from given()"
            )
        entries.append(_outcomes(each, seen))

    canvas = Comparison(ax, "outcomes", entries)
    games = [series.data for series in canvas.series]
    weights = _pooled(games)
    is_long = len(weights) > MAX_BARS and all(map(is_number, weights))
    if is_long and not any(outliers(weights)) and (line := _number_line(games, list(weights))):
        y = histogram(canvas, line[0], "", line[1])
    else:
        groups = grouped(weights, MAX_BARS, letters=20) or [Group("none", [])]
        canvas.series = [replace(it, data=_by_group(it.data, groups)) for it in canvas.series]
        y = named_bars(canvas, range(len(groups) + 1), [group.label for group in groups])
    return canvas.finish(f"Results of {canvas.subject('each function')}", [], "Result", y)

"""The plot of what a function returns."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from .._odds.callables import name_of
from .._odds.distribution import is_number, is_yes_or_no, ordered
from .._odds.function import Odds, Sample
from .._odds.interrupts import interruptible
from .._report.grouping import Group, grouped, outliers
from .._report.numbers import number
from .._words import shortened
from ._bars import MAX_BARS, Chances, histogram, named_bars, number_line
from ._canvas import MINUS, chance_text
from ._comparing import Comparison, Entry
from ._sources import NO_EXACT_ODDS, chances_of, games_of, with_samples

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Function = Callable[[], object]


def _average(result: Odds | Sample, table: Mapping[Any, Any], kind: str) -> list[str]:
    if (mean := result._try_figure("mean")) is None:
        return []
    if is_yes_or_no(table):
        return [f"{kind} chance of True {chance_text(mean)}"]
    return [f"{kind} mean {number(mean).replace('-', MINUS)}"]


def _outcomes(function: Function, sample: Sample | None) -> Entry[Chances]:
    odds, sample, chances = chances_of(function, sample, "chances", "call")
    figures = _average(odds, chances.shares(), "exact") if odds else [NO_EXACT_ODDS]
    if sample:
        figures += _average(sample, chances.counts, "simulated")
    if odds and odds.endless:
        figures.append(f"never returns {chance_text(odds.endless)}")
    return Entry(function, chances, [shortened(name_of(function), 40)], figures)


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
    a histogram, beyond which the lowest and the highest 0.1% may lie. If some lie far out, as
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
    if is_long and not any(outliers(weights)) and (line := number_line(games)):
        y = histogram(canvas, *line)
    else:
        groups = grouped(weights, MAX_BARS, letters=20) or [Group("none", [])]
        canvas.series = [replace(it, data=_by_group(it.data, groups)) for it in canvas.series]
        y = named_bars(canvas, range(len(groups) + 1), [group.label for group in groups])
    return canvas.finish(f"Results of {canvas.subject('each function')}", [], "Result", y)

"""Plots of a spinner."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from .._core import GameSpinner, whole
from .._odds import simulate, solve
from .._odds.interrupts import interruptible
from .._report.grouping import worded
from ._bars import (
    BarLabel,
    Chances,
    bars,
    even_edges,
    exact_marks,
    label_bars,
    likely_values,
    name_bars,
)
from ._canvas import Style, amount_text, chance_text, counted
from ._comparing import Comparison, Entry, single_game_canvas
from ._sources import check_game, games_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def _spinner_text(spinner: GameSpinner) -> str:
    """Such as "a spinner with 6 sectors", or "a spinner of win 25%, lose 75%"."""
    if (results := spinner._results) is None:
        return f"a spinner with {counted(spinner.sectors, 'sector')}"
    if len(results) > 4:
        return f"a spinner with {counted(len(results), 'result')}"
    total = sum(weight for _, weight in results)
    shares = (f"{worded(result, 12)} {chance_text(weight / total)}" for result, weight in results)
    return f"a spinner of {', '.join(shares)}"


def _spins_text(spinner: GameSpinner, n: int) -> str:
    return f"{counted(n, 'spin')} of {_spinner_text(spinner)}"


def _count(spinner: GameSpinner) -> int:
    """How many different results it has."""
    return int(spinner.sectors) if spinner._results is None else len(spinner._results)


@interruptible
def sectors(
    spinner: GameSpinner, n: int, *, seed: int | None = None, ax: Axes | None = None
) -> Axes:
    """How often each sector comes up in `n` simulated spins, against the exact chance.

    Luck keeps about 95% of the bars inside the band. Equal labels share a bar. Past 50 bars,
    each is the mean of several.
    """
    check_game("sectors", spinner, GameSpinner)
    n, results = whole(n, "n", 1), spinner._results
    count, thing = _count(spinner), "sector" if results is None else "result"
    edges = [min(edge, count) + 1 for edge in even_edges(0, count - 1, 50)]
    sizes = [end - start for start, end in pairwise(edges)]
    weights = [
        end - start if results is None else sum(it for _, it in results[start - 1 : end - 1])
        for start, end in pairwise(edges)
    ]
    # Where results share a bar, a spinner with a sector for each bar stands in for them.
    spun = spinner if sizes[0] == 1 else GameSpinner(dict(enumerate(weights)))
    seen = simulate(spun, n, seed=seed).counts
    names = [name for name, _ in spun._results] if spun._results else edges[:-1]
    heights = [seen.get(name, 0) / n / size for name, size in zip(names, sizes, strict=True)]
    chances = [weight / sum(weights) for weight in weights]
    exact, lows, highs = [], [], []
    for chance, size in zip(chances, sizes, strict=True):
        margin = 1.96 * math.sqrt(chance * (1 - chance) / n)
        exact.append(chance / size)
        lows.append(max(0, chance - margin) / size)
        highs.append(min(1, chance + margin) / size)

    canvas = single_game_canvas(ax, "sectors")
    ax = canvas.ax
    middles = [(start + end - 1) / 2 for start, end in pairwise(edges)]
    ax.bar(middles, heights, [0.75 * size for size in sizes], color=canvas.main, label="simulated")
    sides = [edge - 0.5 for edge in edges]
    if results is None:
        ax.plot([sides[0], sides[-1]], [1 / count] * 2, color=canvas.ink, lw=1.4, label="exact")
    else:
        ax.hlines(exact, sides[:-1], sides[1:], color=canvas.ink, lw=1.4, label="exact")
    look: Style = {"color": canvas.main, "alpha": 0.18, "lw": 0, "zorder": 0.9}
    ax.stairs(highs, sides, baseline=lows, fill=True, label="95% band", **look)
    for bound in (lows, highs):
        ax.hlines(bound, sides[:-1], sides[1:], color=canvas.ink, lw=0.8, ls=":", zorder=2)
    canvas.chance_axis(0, max(*heights, *highs), log=False, headroom=0.3)
    ax.set_xlim(sides[0], sides[-1])
    if count <= 12:
        labels = zip(middles, map(max, heights, highs), map(chance_text, heights), strict=True)
        label_bars(canvas, (BarLabel(*label, canvas.main) for label in labels))
    findings, x = [_spins_text(spinner, n)], thing.capitalize()
    if results is not None and sizes[0] == 1:
        name_bars(canvas, middles, [worded(result, 16) for result, _ in results])
    else:
        canvas.integer_ticks(ax.xaxis)
        if results is not None:
            x += ", by its place on the spinner"
    if sizes[0] > 1:
        findings.append(f"each bar is the mean of {amount_text(sizes[0])}")
    title = f"How often each {thing} comes up"
    return canvas.finish(title, findings, x, "Share of spins", loc="upper right", ncols=3)


def _mean_runs(spinner: GameSpinner, n: int, edges: list[int]) -> list[float]:
    """How many whole runs `n` spins have on average, from each length up to the next.

    A run of at least some length repeats its result so often, at the start or after a change.
    """
    results = spinner._results
    results_by_weight = (
        {1: spinner.sectors} if results is None else Counter(weight for _, weight in results)
    )
    total = sum(weight * count for weight, count in results_by_weight.items())

    def at_least(length: int) -> float:
        return math.fsum(
            count * (weight / total) ** length * (1 + (n - length) * (1 - weight / total))
            for weight, count in results_by_weight.items()
            if length <= n
        )

    return [more - fewer for more, fewer in pairwise(map(at_least, edges))]


@interruptible
def runs(spinner: GameSpinner, n: int, *, seed: int | None = None, ax: Axes | None = None) -> Axes:
    """How many runs of each length `n` simulated spins have, against the exact mean number.

    Past 60 lengths, a bar holds several.
    """
    check_game("runs", spinner, GameSpinner)
    sample = simulate(spinner, n, seed=seed)
    n, longest = sample.n, sample.longest_run
    is_certain = _count(spinner) == 1
    edges = [n, n + 1] if is_certain else [edge + 1 for edge in even_edges(0, longest - 1, 60)]
    width, means = edges[1] - edges[0], _mean_runs(spinner, n, edges)
    lengths = [edge + (width - 1) / 2 for edge in edges[:-1]]
    seen = [0] * len(lengths)
    for length, count in sample.runs.items():
        seen[(length - edges[0]) // width] += count

    canvas = single_game_canvas(ax, "runs")
    ax = canvas.ax
    ax.bar(lengths, seen, 0.7 * width, color=canvas.main, label="simulated")
    exact_marks(canvas, lengths, means, "exact mean")
    tops = list(map(max, seen, means))
    low, high = 0.5 * max(1e-3, min(1, *means)), max(tops)
    ax.set_yscale("log")
    ax.set_ylim(low, max(12, high * (high / low) ** 0.12))
    ax.yaxis.set_major_formatter(
        lambda value, _: amount_text(round(value)) if value >= 1 else f"{value:g}"
    )
    ax.tick_params(axis="y", which="minor", left=False, labelleft=False)
    ax.set_xlim(lengths[0] - 0.7 * width, max(lengths[-1], lengths[0] + 3) + 0.7 * width)
    labels = zip(lengths, tops, (f"{count:,}" for count in seen), strict=True)
    label_bars(canvas, (BarLabel(*label, canvas.main) for label in labels))
    canvas.integer_ticks(ax.xaxis)
    findings = [_spins_text(spinner, n), f"longest run {amount_text(longest)}"]
    if width > 1:
        findings.append(f"each bar holds {amount_text(width)} lengths")
    return canvas.finish("Runs of equal results", findings, "Length of the run", "Runs (log scale)")


def _longest_runs(spinner: GameSpinner, spins: int, of: object) -> Entry[Chances]:
    odds = solve(spinner, spins=spins, of=of)
    traits = [counted(spins, "spin"), _spinner_text(spinner)]
    traits.append("" if odds.of is None else f"runs of {worded(odds.of)}")
    chances = Chances(odds.longest_runs, {}, "spin")
    return Entry(spinner, chances, traits, [f"mean {odds.mean_longest_run:,.2f}"])


@interruptible
def longest_runs(
    spinner: GameSpinner | Sequence[GameSpinner],
    spins: int,
    *,
    of: object = None,
    ax: Axes | None = None,
) -> Axes:
    """The exact chance of each length being the longest run in so many spins.

    It takes a spinner, or a list of them to compare. With `of`, only that result's runs count.
    The shortest and the longest 0.1% may lie beyond the plot.
    """
    spinners, spins = games_of("longest_runs", spinner, GameSpinner), whole(spins, "spins", 1)
    canvas = Comparison(ax, "longest_runs", [_longest_runs(each, spins, of) for each in spinners])
    likely = likely_values([game.data for game in canvas.series])
    y = bars(canvas, range(likely[0], likely[-1] + 1), may_be_log=False)
    return canvas.finish("The longest run", canvas.shared, "Length of the longest run", y)

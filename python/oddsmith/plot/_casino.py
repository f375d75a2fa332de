"""Plots of visits to a casino.

A visit is one player's session, an attempt is one play of a machine in it, and her reserve is the
tokens that she has.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from .._code.playing import fresh_visits
from .._core import Casino, cost_of, name_of, whole
from .._odds import callables
from .._odds.casino import VisitSample
from .._odds.interrupts import interruptible
from .._odds.quick import QUICK, quick_odds
from .._report.casino import outline
from .._strategy import Strategy
from .._words import shortened
from ._bars import MAX_BARS, Chances, bars, even_edges, histogram
from ._canvas import Style, amount_text, chance_text, counted
from ._comparing import Comparison, Entry, single_game_canvas
from ._sources import (
    NO_EXACT_ODDS,
    check_game,
    count_unfinished,
    derived_seeds,
    games_of,
    quick_sample,
    with_attempt_cap,
    with_samples,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAX_VISITS = 1000
#: The attempts that all the visits of one `reserves` plot may take together.
MAX_ATTEMPTS = 2_000_000
#: Just under a half, so that chances which add up to exactly a half reach it despite rounding.
_HALF = 0.5 - 1e-12
#: The cap on a chance that is known to be under 1, which rounding might otherwise show as 100%.
_NOT_CERTAIN = 1 - 1e-15


def _goal_text(casino: Casino) -> str:
    goal = "with no goal" if casino.goal is None else f"to a goal of {amount_text(casino.goal)}"
    limit = casino.max_attempts
    return goal if limit is None else f"{goal}, in at most {counted(limit, 'attempt')}"


def traits(casino: Casino) -> list[str]:
    """Its machines, strategy, start and goal in words, which may tell it from other casinos."""
    machines = shortened(" + ".join(map(name_of, casino.machines)), 40)
    start = f"from {counted(casino.tokens, 'token')}"
    if (strategy := casino.strategy) is None:
        return [
            machines,
            "at random" if len(casino.machines) > 1 else "",
            start,
            _goal_text(casino),
        ]
    name = "the best strategy" if isinstance(strategy, Strategy) else callables.name_of(strategy)
    name = "a strategy" if name == "lambda" else name
    return [machines, f"by {shortened(name, 30)}", start, _goal_text(casino)]


@interruptible
def reserves(
    casino: Casino, visits: int = 20, *, seed: int | None = None, ax: Axes | None = None
) -> Axes:
    """The player's tokens during each of some visits, up to 1,000, coloured by how it ended.

    Each visit starts from the casino as it stands. One is cut off, as "still playing", after
    `2_000_000 / visits` attempts.
    """
    check_game("reserves", casino, Casino)
    if (visits := whole(visits, "visits", 1)) > MAX_VISITS:
        raise ValueError(
            f"visits must be at most {MAX_VISITS:,}, not {visits:,}; lengths() shows any number"
        )
    seeds, capped = derived_seeds(seed), with_attempt_cap(casino, MAX_ATTEMPTS // visits)
    paths: dict[str, list[Any]] = {"goal": [], "ruin": [], "stopped": [], "unfinished": []}
    for visit in fresh_visits(capped, [next(seeds) for _ in range(visits)]):
        reached_cap = capped is not casino and visit.attempts == capped.max_attempts
        is_unfinished = reached_cap and visit.ending == "stopped"
        paths["unfinished" if is_unfinished else visit.ending].append(outline(visit.reserves, 400))
    odds = quick_odds(casino).odds

    canvas = single_game_canvas(ax, "reserves")
    ax = canvas.ax
    endings = {
        "goal": ("reached the goal", odds.success if odds else 0, canvas.main, "^"),
        "ruin": ("ruined", odds.ruin if odds else 0, canvas.bad, "X"),
        "stopped": ("stopped", odds.stopped if odds else 0, canvas.good, "s"),
        "unfinished": ("still playing", 0, "0.55", ">"),
    }
    possible = [chance for _, chance, _, _ in endings.values() if chance]
    highest = _NOT_CERTAIN if len(possible) > 1 else 1
    faint: Style = {
        "lw": 1.2 if visits <= 50 else 0.7,
        "alpha": min(0.9, max(0.12, 2.6 / visits**0.5)),
    }
    for ending, (words, chance, colour, marker) in endings.items():
        for attempts, tokens in paths[ending]:
            ax.plot(attempts, tokens, color=colour, drawstyle="steps-post", **faint)
        if paths[ending] or chance:
            label = f"{words}: {len(paths[ending]):,}"
            label += f" (exact chance {chance_text(min(chance, highest))})" if chance else ""
            ends = [[part[axis][-1] for part in paths[ending]] for axis in (0, 1)]
            look: Style = {"color": colour, "mec": canvas.paper, "mew": 0.5, "ms": 7, "zorder": 3}
            ax.plot(*ends, marker, label=label, clip_on=False, **look)

    every = [path for group in paths.values() for path in group]
    top = max(1, *(int(tokens.max()) for _, tokens in every))
    # A goal far out of reach would flatten every path.
    if casino.goal is not None and casino.goal <= 20 * top:
        ax.axhline(casino.goal, color=canvas.ink, lw=1.2, ls="--", label="goal")
        top = max(top, casino.goal)
    ax.set_xlim(0, 1.03 * max(1, *(int(attempts[-1]) for attempts, _ in every)))
    canvas.legend_rows = len(ax.get_legend_handles_labels()[0]) + 1
    ax.set_ylim(0, top * canvas.room_for_legend())
    canvas.integer_ticks(ax.xaxis)
    canvas.integer_ticks(ax.yaxis)
    title = f"{counted(visits, 'visit')} to the casino"
    terms = [trait for trait in traits(casino) if trait]
    return canvas.finish(title, terms, "Attempts", "Reserve (tokens)", loc="upper left")


def _capped_sample(casino: Casino, *, is_solved: bool) -> VisitSample:
    """One that is not solved may have to be played call by call, so its visits are kept shorter."""
    sample: VisitSample = quick_sample(with_attempt_cap(casino, 10**6 if is_solved else 10**5))
    return sample


def _mean_text(mean: float) -> str:
    if mean == math.inf:
        return "no finite mean"
    return f"mean {mean:,.1f}" if mean < 1000 else f"mean {mean:,.0f}"


def _lengths(casino: Casino, sample: VisitSample | None) -> Entry[Chances]:
    odds = quick_odds(casino).odds
    exact = odds._try_figure("lengths", QUICK) if odds else None
    figures, unfinished = [], 0
    if exact is None and sample is None:
        sample = _capped_sample(casino, is_solved=odds is not None)
        unfinished = count_unfinished(casino, sample)
    counts = Counter(sample.lengths if sample else {})
    if sample and unfinished:
        figures.append(
            f"{chance_text(unfinished / sample.n)} cut off at {counted(max(counts), 'attempt')}"
        )
        counts -= Counter({max(counts): unfinished})
    if odds and odds.endless:
        figures.append(f"{chance_text(odds.endless)} never end")
    elif source := odds or (None if unfinished else sample):
        figures.append(_mean_text(source.mean_attempts))
    chances = Chances(exact or {}, counts, "visit", unfinished)
    if (median := _median(chances)) is not None:
        figures.append(f"median {amount_text(median)}")
    return Entry(casino, chances, traits(casino), figures if odds else [*figures, NO_EXACT_ODDS])


def _median(lengths: Chances) -> int | None:
    """The median length, with endless and unfinished visits counted as the longest. It is None if
    those are half or more."""
    if lengths.exact:
        ended = sum(lengths.exact.values())
        ended = 1 if ended > 1 - 1e-8 else ended
    else:
        ended = 1 - lengths.unknown / lengths.n if lengths.n else 0
    return lengths.quantile(_HALF / ended) if ended > 0.5 else None


@interruptible
def lengths(
    casino: Casino | Sequence[Casino],
    sample: VisitSample | Sequence[VisitSample | None] | None = None,
    *,
    ax: Axes | None = None,
) -> Axes:
    """How many attempts a visit lasts, in a casino or a list of them to compare.

    With a `sample` from `simulate` for each, the exact chances lie over its bars. The longest 0.5%
    of visits may lie beyond the plot.
    """
    pairs = with_samples(games_of("lengths", casino, Casino), sample, VisitSample)
    canvas = Comparison(ax, "lengths", [_lengths(*pair) for pair in pairs])
    every = [game.data for game in canvas.series]
    typical = min(chances.quantile(_HALF) for chances in every)
    high = max(chances.quantile(0.995) for chances in every)
    if high > 40 * max(typical, 3) or all(len(chances.values()) <= 1 for chances in every):
        y = bars(canvas)
    else:
        y = histogram(canvas, even_edges(0, high, 100), "attempts")
        if canvas.is_one and (median := _median(every[0])) is not None:
            canvas.ax.axvline(median, color=canvas.bad, lw=1.2, ls="--", label="median")
    return canvas.finish("How long a visit lasts", canvas.shared, "Attempts", y)


def _final_reserves(casino: Casino, sample: VisitSample | None) -> Entry[Chances]:
    odds = quick_odds(casino).odds
    exact = odds._try_figure("final_reserves", QUICK) if odds else None
    counts, figures, unknown = sample.final_reserves if sample else {}, [], 0
    if exact is None and sample is None:
        seen = _capped_sample(casino, is_solved=odds is not None)
        counts = seen.final_reserves
        if count_unfinished(casino, seen):
            # A reserve from which she could play on may not be final, so none of those is shown.
            playable = range(min(map(cost_of, casino.machines)), casino.goal or 2**63)
            counts = {
                reserve: count for reserve, count in counts.items() if reserve not in playable
            }
            unknown = seen.n - sum(counts.values())
            limit = counted(seen._settings.max_attempts or 0, "attempt")
            figures.append(
                f"{chance_text(unknown / seen.n)} not shown, for visits were cut off at {limit}"
            )
    chances = Chances(exact or {}, counts, "visit", unknown)
    if odds and odds.endless:
        figures.append(f"{chance_text(odds.endless)} never end")
    elif not unknown:
        shares = exact or {reserve: count / chances.n for reserve, count in counts.items()}
        ahead = math.fsum(share for reserve, share in shares.items() if reserve > casino.tokens)
        is_certain = min(shares) > casino.tokens
        ahead = 1 if is_certain else min(ahead, _NOT_CERTAIN)
        mean = math.fsum(reserve * share for reserve, share in shares.items())
        figures += [f"{chance_text(ahead)} end ahead", _mean_text(mean)]
    return Entry(casino, chances, traits(casino), figures if odds else [*figures, NO_EXACT_ODDS])


def _step(values: Sequence[int]) -> int:
    """The greatest spacing of a grid on which all the values lie."""
    return math.gcd(*(after - before for before, after in pairwise(values))) or 1


@interruptible
def final_reserves(
    casino: Casino | Sequence[Casino],
    sample: VisitSample | Sequence[VisitSample | None] | None = None,
    *,
    ax: Axes | None = None,
) -> Axes:
    """The player's tokens at the end of a visit, in a casino or a list of them to compare.

    With a `sample` from `simulate` for each, the exact chances lie over its bars. Where there are
    many reserves, the lowest and the highest 0.05% may lie beyond the plot.
    """
    casinos = games_of("final_reserves", casino, Casino)
    entries = [_final_reserves(*pair) for pair in with_samples(casinos, sample, VisitSample)]
    canvas = Comparison(ax, "final_reserves", entries)
    every = [game.data for game in canvas.series]
    values = sorted({value for chances in every for value in chances.values()})
    low = min(chances.quantile(0.0005) for chances in every)
    high = max(chances.quantile(0.9995) for chances in every)
    likely = [value for value in values if low <= value <= high]
    if len(likely) <= MAX_BARS:
        y = bars(canvas, values if len(values) <= MAX_BARS else likely)
    elif high > 40 * max(chances.quantile(0.9) for chances in every):
        y = bars(canvas)
    else:
        # Every bar must span equally many of the possible reserves, or the outline is jagged.
        steps = [_step([each for each in game.values() if low < each <= high]) for game in every]
        step = _step(likely[1:])
        width = math.lcm(*steps) if 8 * math.lcm(*steps) < high - low else step
        first = high - (high - low + width - 1) // width * width
        edges = [first + width * edge for edge in even_edges(0, (high - first) // width, 80)]
        y = histogram(canvas, edges, "tokens", step)
        if canvas.is_one and edges[0] <= casinos[0].tokens <= edges[-1]:
            canvas.ax.axvline(casinos[0].tokens, color=canvas.bad, lw=1.2, ls="--", label="start")
    return canvas.finish("What she goes home with", canvas.shared, "Final reserve (tokens)", y)

"""Plots of visits to a casino.

A visit is one player's session, an attempt is one play of a machine in it, and her reserve is the
tokens that she has.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from .._code.playing import fresh_visits
from .._core import Casino, cost_of, name_of, whole
from .._odds import callables
from .._odds.casino import VisitSample
from .._odds.interrupts import interruptible
from .._odds.quick import QUICK, quick_odds
from .._report.casino import chance_to_show, outline
from .._strategy import Strategy
from .._words import shortened
from ._bars import Chances, distribution
from ._canvas import Style, amount_text, chance_text, counted
from ._comparing import Comparison, Entry, single_game_canvas
from ._sources import (
    NO_EXACT_ODDS,
    chances_of,
    check_game,
    count_unfinished,
    derived_seeds,
    games_of,
    with_attempt_cap,
    with_samples,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAX_VISITS = 1000
#: The attempts that all the visits of one `reserves` plot may take together.
MAX_ATTEMPTS = 2_000_000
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
        "goal": ("reached the goal", "success", canvas.main, "^"),
        "ruin": ("ruined", "ruin", canvas.bad, "X"),
        "stopped": ("stopped", "stopped", canvas.good, "s"),
        "unfinished": ("still playing", "", "0.55", ">"),
    }
    faint: Style = {
        "lw": 1.2 if visits <= 50 else 0.7,
        "alpha": min(0.9, max(0.12, 2.6 / visits**0.5)),
    }
    for ending, (words, figure, colour, marker) in endings.items():
        chance = chance_to_show(odds, figure) if odds and figure else 0
        for attempts, tokens in paths[ending]:
            ax.plot(attempts, tokens, color=colour, drawstyle="steps-post", **faint)
        if paths[ending] or chance:
            label = f"{words}: {len(paths[ending]):,}"
            label += f" (exact chance {chance_text(chance)})" if chance else ""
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


def _mean_text(mean: float) -> str:
    if mean == math.inf:
        return "no finite mean"
    return f"mean {mean:,.1f}" if mean < 1000 else f"mean {mean:,.0f}"


def _lengths(casino: Casino, sample: VisitSample | None) -> Entry[Chances]:
    odds, seen, chances = chances_of(casino, sample, "lengths", "visit")
    figures, unfinished = [], count_unfinished(casino, seen) if seen else 0
    if unfinished:
        cap = max(chances.counts)
        figures.append(f"{chance_text(unfinished / seen.n)} cut off at {counted(cap, 'attempt')}")
        counts = Counter(chances.counts) - Counter({cap: unfinished})
        chances = replace(chances, counts=counts, unknown=unfinished)
    if odds and odds.endless:
        figures.append(f"{chance_text(odds.endless)} never end")
    elif odds or not unfinished:
        figures.append(_mean_text((odds or seen).mean_attempts))
    median = odds._try_figure("median_attempts", QUICK) if odds else None
    if median is None and not chances.exact and seen and 2 * unfinished < seen.n:
        median = seen.median_attempts
    if median is not None:
        figures.append(f"median {amount_text(median)}")
        chances = replace(chances, mark=("median", median))
    return Entry(casino, chances, traits(casino), figures if odds else [*figures, NO_EXACT_ODDS])


@interruptible
def lengths(
    casino: Casino | Sequence[Casino],
    sample: VisitSample | Sequence[VisitSample | None] | None = None,
    *,
    ax: Axes | None = None,
) -> Axes:
    """How many attempts a visit lasts, in a casino or a list of them to compare.

    With a `sample` from `simulate` for each, the exact chances lie over its bars. The shortest and
    the longest 0.1% of visits may lie beyond the plot.
    """
    pairs = with_samples(games_of("lengths", casino, Casino), sample, VisitSample)
    canvas = Comparison(ax, "lengths", [_lengths(*pair) for pair in pairs])
    y = distribution(canvas, "attempts")
    return canvas.finish("How long a visit lasts", canvas.shared, "Attempts", y)


def _final_reserves(casino: Casino, sample: VisitSample | None) -> Entry[Chances]:
    odds, seen, chances = chances_of(casino, sample, "final_reserves", "visit")
    chances, figures = replace(chances, mark=("start", casino.tokens)), []
    if seen and count_unfinished(casino, seen):
        # A reserve from which she could play on may not be final, so none of those is shown.
        playable = range(min(map(cost_of, casino.machines)), casino.goal or 2**63)
        counts = {reserve: n for reserve, n in chances.counts.items() if reserve not in playable}
        chances = replace(chances, counts=counts, unknown=seen.n - sum(counts.values()))
        share = chance_text(chances.unknown / seen.n)
        limit = counted(seen._settings.max_attempts, "attempt")
        figures.append(f"{share} not shown, for visits were cut off at {limit}")
    if odds and odds.endless:
        figures.append(f"{chance_text(odds.endless)} never end")
    elif not chances.unknown:
        shares = chances.shares()
        ahead = math.fsum(share for reserve, share in shares.items() if reserve > casino.tokens)
        ahead = 1 if min(shares) > casino.tokens else min(ahead, _NOT_CERTAIN)
        figures += [f"{chance_text(ahead)} end ahead", _mean_text(chances.mean())]
    return Entry(casino, chances, traits(casino), figures if odds else [*figures, NO_EXACT_ODDS])


@interruptible
def final_reserves(
    casino: Casino | Sequence[Casino],
    sample: VisitSample | Sequence[VisitSample | None] | None = None,
    *,
    ax: Axes | None = None,
) -> Axes:
    """The player's tokens at the end of a visit, in a casino or a list of them to compare.

    With a `sample` from `simulate` for each, the exact chances lie over its bars. Where there are
    many reserves, the lowest and the highest 0.1% may lie beyond the plot.
    """
    pairs = with_samples(games_of("final_reserves", casino, Casino), sample, VisitSample)
    canvas = Comparison(ax, "final_reserves", [_final_reserves(*pair) for pair in pairs])
    y = distribution(canvas, "tokens")
    return canvas.finish("What she goes home with", canvas.shared, "Final reserve (tokens)", y)

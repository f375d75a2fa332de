"""Plots of visits to a casino."""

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
from ._canvas import Look, brief, counted, rough
from ._comparing import Comparison, Entry, alone
from ._sources import (
    NO_EXACT_ODDS,
    check,
    cut_off,
    cut_short,
    estimate,
    games_of,
    seeds,
    with_samples,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAX_VISITS = 1000
#: The attempts that all the visits of one `reserves` plot may take together.
MAX_ATTEMPTS = 2_000_000
#: The margin keeps rounding from spoiling an exact half.
_HALF = 0.5 - 1e-12


def _aim(casino: Casino) -> str:
    goal = "with no goal" if casino.goal is None else f"to a goal of {brief(casino.goal)}"
    limit = casino.max_attempts
    return goal if limit is None else f"{goal}, in at most {counted(limit, 'attempt')}"


def traits(casino: Casino) -> list[str]:
    """What may tell one casino from another."""
    machines = shortened(" + ".join(map(name_of, casino.machines)), 40)
    start = f"from {counted(casino.tokens, 'token')}"
    if (strategy := casino.strategy) is None:
        return [machines, "at random" if len(casino.machines) > 1 else "", start, _aim(casino)]
    name = "the best strategy" if isinstance(strategy, Strategy) else callables.name_of(strategy)
    name = "a strategy" if name == "lambda" else name
    return [machines, f"by {shortened(name, 30)}", start, _aim(casino)]


@interruptible
def reserves(
    casino: Casino, visits: int = 20, *, seed: int | None = None, ax: Axes | None = None
) -> Axes:
    """The player's tokens during each of some visits, up to 1,000, coloured by how it ended.

    Each visit starts from the casino as it stands. One is cut off, as "still playing", after
    `2_000_000 / visits` attempts.
    """
    check("reserves", casino, Casino)
    if (visits := whole(visits, "visits", 1)) > MAX_VISITS:
        raise ValueError(
            f"visits must be at most {MAX_VISITS:,}, not {visits:,}; lengths() shows any number"
        )
    luck, cut = seeds(seed), cut_short(casino, MAX_ATTEMPTS // visits)
    paths: dict[str, list[Any]] = {"goal": [], "ruin": [], "stopped": [], "cut": []}
    for visit in fresh_visits(cut, [next(luck) for _ in range(visits)]):
        is_cut = (
            visit.ending == "stopped" and casino.max_attempts != cut.max_attempts == visit.attempts
        )
        paths["cut" if is_cut else visit.ending].append(outline(visit.reserves, 400))
    odds = quick_odds(casino).odds

    canvas = alone(ax, "reserves")
    ax = canvas.ax
    endings = {
        "goal": ("reached the goal", odds.success if odds else 0, canvas.main, "^"),
        "ruin": ("ruined", odds.ruin if odds else 0, canvas.bad, "X"),
        "stopped": ("stopped", odds.stopped if odds else 0, canvas.good, "s"),
        "cut": ("still playing", 0, "0.55", ">"),
    }
    # Where two endings are possible, rounding must not make one look certain.
    most = 1 - 1e-15 if sum(bool(chance) for _, chance, _, _ in endings.values()) > 1 else 1
    faint: Look = {
        "lw": 1.2 if visits <= 50 else 0.7,
        "alpha": min(0.9, max(0.12, 2.6 / visits**0.5)),
    }
    for ending, (words, chance, colour, marker) in endings.items():
        for attempts, tokens in paths[ending]:
            ax.plot(attempts, tokens, color=colour, drawstyle="steps-post", **faint)
        if paths[ending] or chance:
            label = f"{words}: {len(paths[ending]):,}"
            label += f" (exact chance {rough(min(chance, most))})" if chance else ""
            ends = [[part[axis][-1] for part in paths[ending]] for axis in (0, 1)]
            look: Look = {"color": colour, "mec": canvas.paper, "mew": 0.5, "ms": 7, "zorder": 3}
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
    canvas.whole_numbers(ax.xaxis)
    canvas.whole_numbers(ax.yaxis)
    title = f"{counted(visits, 'visit')} to the casino"
    terms = [trait for trait in traits(casino) if trait]
    return canvas.finish(title, terms, "Attempts", "Reserve (tokens)", loc="upper left")


def _lengths(casino: Casino, sample: VisitSample | None) -> Entry[Chances]:
    odds = quick_odds(casino).odds
    exact = odds._peek("lengths", QUICK) if odds else None
    figures, going = [], 0
    if exact is None and sample is None:
        cut = cut_short(casino, 10**6 if odds else 10**5)
        sample = estimate(cut)
        going = cut_off(casino, cut, sample)
    counts = Counter(sample.lengths if sample else {})
    if sample and going:
        figures.append(f"{rough(going / sample.n)} cut off at {counted(max(counts), 'attempt')}")
        counts -= Counter({max(counts): going})
    if odds and odds.endless:
        figures.append(f"{rough(odds.endless)} never end")
    elif source := odds or (None if going else sample):
        mean = source.mean_attempts
        figures.append("no finite mean" if mean == math.inf else f"mean {mean:,.{mean < 1000:d}f}")
    chances = Chances(exact or {}, counts, "visit", going)
    if (median := _median(chances)) is not None:
        figures.append(f"median {brief(median)}")
    return Entry(casino, chances, traits(casino), figures if odds else [*figures, NO_EXACT_ODDS])


def _median(lengths: Chances) -> int | None:
    """Of all visits, also those that are not seen to end. None if those are half or more."""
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
    exact = odds._peek("final_reserves", QUICK) if odds else None
    counts, figures, unknown = sample.final_reserves if sample else {}, [], 0
    if exact is None and sample is None:
        cut = cut_short(casino, 10**6 if odds else 10**5)
        seen: VisitSample = estimate(cut)
        counts = seen.final_reserves
        if cut_off(casino, cut, seen):  # Their reserves were not final.
            going = range(min(map(cost_of, casino.machines)), casino.goal or 2**63)
            counts = {reserve: count for reserve, count in counts.items() if reserve not in going}
            unknown = seen.n - sum(counts.values())
            limit = counted(cut.max_attempts or 0, "attempt")
            figures.append(
                f"{rough(unknown / seen.n)} not shown, for visits were cut off at {limit}"
            )
    chances = Chances(exact or {}, counts, "visit", unknown)
    if odds and odds.endless:
        figures.append(f"{rough(odds.endless)} never end")
    elif not unknown:
        shares = exact or {reserve: count / chances.n for reserve, count in counts.items()}
        ahead = math.fsum(share for reserve, share in shares.items() if reserve > casino.tokens)
        # Rounding must not make it look certain, nor the other way round.
        ahead = min(ahead, 1 - 1e-15) if min(shares) <= casino.tokens else 1
        mean = math.fsum(reserve * share for reserve, share in shares.items())
        figures += [f"{rough(ahead)} end ahead", f"mean {mean:,.{mean < 1000:d}f}"]
    return Entry(casino, chances, traits(casino), figures if odds else [*figures, NO_EXACT_ODDS])


def _step(values: Sequence[int]) -> int:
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
        # Bars that held now two of the possible reserves and now three would look ragged.
        steps = [_step([each for each in game.values() if low < each <= high]) for game in every]
        step = _step(likely[1:])
        width = math.lcm(*steps) if 8 * math.lcm(*steps) < high - low else step
        first = high - (high - low + width - 1) // width * width
        edges = [first + width * edge for edge in even_edges(0, (high - first) // width, 80)]
        y = histogram(canvas, edges, "tokens", step)
        if canvas.is_one and edges[0] <= casinos[0].tokens <= edges[-1]:
            canvas.ax.axvline(casinos[0].tokens, color=canvas.bad, lw=1.2, ls="--", label="start")
    return canvas.finish("What she goes home with", canvas.shared, "Final reserve (tokens)", y)

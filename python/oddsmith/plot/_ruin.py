"""The plot of the chance of ruin by starting tokens."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from .._core import Casino
from .._odds.interrupts import interruptible
from .._odds.quick import QUICK, quick_odds
from ._canvas import Style, amount_text, chance_text, counted
from ._casino import traits
from ._comparing import Comparison, Entry, Series
from ._sources import NO_EXACT_ODDS, count_unfinished, games_of, quick_sample, with_attempt_cap

if TYPE_CHECKING:
    from matplotlib.axes import Axes

#: A simulated visit is stopped after so many attempts, and then counts as unfinished.
MAX_ATTEMPTS = 20_000
#: Smaller chances are near the limit of floats, and are not drawn on a log scale.
_TINIEST = 1e-300


@dataclass(frozen=True)
class _Curve:
    """Bounds on the chance of ruin from each of some numbers of starting tokens.

    The bounds differ by the share of unfinished visits, which might have ended either way.
    """

    starts: Sequence[int]
    lower: Sequence[float]
    upper: Sequence[float]
    #: The casino's own starting tokens, which the plot marks.
    marked_start: int
    #: The chance of ruin from there, or None if unfinished visits leave it open.
    marked_chance: float | None
    #: What the legend says of that chance.
    marked_text: str
    is_exact: bool

    @property
    def is_steep(self) -> bool:
        """Whether most of it would lie flat along the bottom of a linear scale."""
        return 0 < self.upper[len(self.upper) // 2] < 0.01

    def shows_mark(self, log: bool) -> bool:
        """A log scale has no place for a chance of 0."""
        return not log or self.marked_chance is None or self.marked_chance >= _TINIEST


def _in_words(chance: float) -> str:
    """Such as "12.5%", or "0.04%, or 1 in 2,500"."""
    if chance < _TINIEST:
        return "0, or under 1e-300"
    if not 1e-15 < chance < 0.01:
        return chance_text(chance)
    one_in = float(f"{1 / chance:.2g}")  # To two significant digits.
    return f"{chance_text(chance)}, or 1 in {amount_text(round(one_in))}"


def _simulated(casino: Casino, exact_chance: float | None) -> Entry[_Curve]:
    """The share of ruined visits from about ten starts.

    `exact_chance` is the chance of ruin from the casino's own start, if that could be solved.
    """
    last = casino.goal or casino.tokens
    starts = sorted({casino.tokens, *(last * step // 10 for step in range(10))})
    capped = with_attempt_cap(casino, MAX_ATTEMPTS)
    samples = [  # Each has a seed of its own, so that their errors are independent.
        quick_sample(capped.replace(tokens=start), seconds=0.15, seed=start) for start in starts
    ]
    lower = [sample.ruin for sample in samples]
    upper = [min(1, each.ruin + count_unfinished(casino, each) / each.n) for each in samples]
    notes = [f"at least {counted(min(each.n for each in samples), 'visit')} a point"]
    chance: float | None
    if exact_chance is not None:
        chance, text = exact_chance, _in_words(exact_chance)
    else:
        notes.append(NO_EXACT_ODDS)
        sample = samples[starts.index(casino.tokens)]
        unfinished = count_unfinished(casino, sample)
        chance = None if unfinished else sample.ruin
        text = f"{round(sample.ruin * sample.n):,} of {counted(sample.n, 'visit')} ruined"
        if unfinished:
            text += f" and {unfinished:,} still playing"
    curve = _Curve(starts, lower, upper, casino.tokens, chance, text, is_exact=False)
    return Entry(casino, curve, traits(casino), notes, text)


def _ruin(casino: Casino) -> Entry[_Curve]:
    import numpy as np

    odds = quick_odds(casino).odds
    by_start = odds._try_figure("ruin_by_tokens", QUICK) if odds else None
    if by_start is None:
        return _simulated(casino, odds.ruin if odds else None)
    # The chance falls about geometrically with the tokens, so it reaches the square of the marked
    # chance near twice the marked start. Going on to there puts the mark in the middle.
    least_shown = max(min(1e-15, odds.ruin**2), _TINIEST)
    last = np.flatnonzero(by_start >= least_shown).max(initial=0)
    if last + 1 < len(by_start) and by_start[last + 1] == 0:
        last += 1  # This shows where ruin stops being possible, as it does at the goal.
    starts = np.unique(np.linspace(0, last, 2000).round().astype(int)).tolist()
    chances, text = by_start[starts].tolist(), _in_words(odds.ruin)
    curve = _Curve(starts, chances, chances, casino.tokens, odds.ruin, text, is_exact=True)
    return Entry(casino, curve, traits(casino), [], text)


def _draw(canvas: Comparison[_Curve], game: Series[_Curve], log: bool) -> None:
    ax, curve, colour = canvas.ax, game.data, game.line["color"]
    heights = [  # The line has a gap where the chance is not known, or is 0 on a log scale.
        lower if lower == upper and (lower or not log) else float("nan")
        for lower, upper in zip(curve.lower, curve.upper, strict=True)
    ]
    label = game.label or ("exact" if curve.is_exact else "simulated")
    dots = "o" if len(heights) <= 40 else ""
    ax.plot(curve.starts, heights, lw=2, marker=dots, ms=4, label=label, **game.line)
    if curve.lower != curve.upper:
        label = f"not known: still playing after {MAX_ATTEMPTS:,} attempts"
        look: Style = {"fc": "none", "ec": colour, "hatch": "///", "lw": 0, "alpha": 0.5}
        ax.fill_between(curve.starts, curve.lower, curve.upper, label=label, **look)

    label = f"from {counted(curve.marked_start, 'token')}: {curve.marked_text}"
    look = (
        {"color": canvas.bad, "label": label} if canvas.is_one else {"color": colour, "label": ""}
    )
    if curve.marked_chance is None:
        ax.axvline(curve.marked_start, lw=1.2, ls="--", **look)
    else:
        # A mark that is out of view is drawn with no point, to keep its line in the legend.
        place = ([curve.marked_start], [curve.marked_chance]) if curve.shows_mark(log) else ([], [])
        ax.plot(*place, "o", mec=canvas.paper, ms=10, zorder=3, clip_on=False, **look)


@interruptible
def ruin(casino: Casino | Sequence[Casino], *, ax: Axes | None = None) -> Axes:
    """The chance of ruin for each number of starting tokens, in a casino or a list to compare.

    The casino's own start is marked. A curve that falls steeply gets a log scale. An exact curve
    ends at the goal, or once it has fallen below both 1e-15 and the square of the marked chance. A
    simulated one has about ten points, below the goal or else up to the casino's start.
    """
    canvas = Comparison(ax, "ruin", list(map(_ruin, games_of("ruin", casino, Casino))))
    curves = [game.data for game in canvas.series]
    log = any(curve.is_steep for curve in curves)
    for game in canvas.series:
        _draw(canvas, game, log)
    marked = [curve for curve in curves if curve.shows_mark(log)]
    chances = [chance for curve in curves for chance in (*curve.lower, curve.marked_chance or 0)]
    low = min(chance for chance in (0.5, *chances) if chance >= _TINIEST)
    canvas.chance_axis(low, 1, log=log, headroom=0.05)
    ends = [1, *(curve.starts[-1] for curve in curves), *(curve.marked_start for curve in marked)]
    canvas.ax.set_xlim(0, 1.02 * max(ends))
    canvas.integer_ticks(canvas.ax.xaxis)
    y = "Chance of ruin (log scale)" if log else "Chance of ruin"
    return canvas.finish("The chance of losing everything", canvas.shared, "Starting tokens", y)

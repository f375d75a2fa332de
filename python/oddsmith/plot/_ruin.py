"""The plot of the chance of ruin by starting tokens."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from .._core import Casino
from .._odds.interrupts import interruptible
from .._odds.quick import QUICK, quick_odds
from ._canvas import Look, brief, counted, rough
from ._casino import traits
from ._comparing import Comparison, Entry, Series
from ._sources import NO_EXACT_ODDS, cut_off, cut_short, estimate, games_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes

#: A simulated visit is cut off after so many attempts.
MAX_ATTEMPTS = 20_000
_TINIEST = 1e-300


@dataclass(frozen=True)
class _Curve:
    """The chance of ruin from each start, at least and at most.

    The two differ by the visits that were cut off, which might have ended either way.
    """

    starts: Sequence[int]
    least: Sequence[float]
    most: Sequence[float]
    is_exact: bool
    #: The casino's own start, the chance from there if it is known, and that in words.
    tokens: int
    own: float | None
    verdict: str

    @property
    def is_steep(self) -> bool:
        """Whether most of it would lie flat along the bottom of a plain scale."""
        return 0 < self.most[len(self.most) // 2] < 0.01


def _verdict(chance: float) -> str:
    if chance < _TINIEST:
        return "0, or under 1e-300"
    if not 1e-15 < chance < 0.01:
        return rough(chance)
    return f"{rough(chance)}, or 1 in {brief(round(float(f'{1 / chance:.2g}')))}"


def _simulated(casino: Casino, own: float | None) -> tuple[_Curve, list[str]]:
    """The share of ruined visits from a few starts. `own` is the exact chance from the casino's."""
    last = casino.goal or casino.tokens
    starts = sorted({casino.tokens, *(last * step // 10 for step in range(10))})
    cut = cut_short(casino, MAX_ATTEMPTS)
    samples = [estimate(cut.replace(tokens=start), 0.15, start) for start in starts]
    least = [sample.ruin for sample in samples]
    most = [min(1, each.ruin + cut_off(casino, cut, each) / each.n) for each in samples]
    notes = [f"at least {counted(min(each.n for each in samples), 'visit')} a point"]
    if own is not None:
        return _Curve(starts, least, most, False, casino.tokens, own, _verdict(own)), notes
    here = starts.index(casino.tokens)
    sample = samples[here]
    verdict = f"{round(sample.ruin * sample.n):,} of {counted(sample.n, 'visit')} ruined"
    if going := cut_off(casino, cut, sample):
        verdict += f" and {going:,} still playing"
    curve = _Curve(
        starts, least, most, False, casino.tokens, None if going else sample.ruin, verdict
    )
    return curve, [*notes, NO_EXACT_ODDS]


def _ruin(casino: Casino) -> Entry[_Curve]:
    import numpy as np

    odds = quick_odds(casino).odds
    exact = odds._peek("ruin_by_tokens", QUICK) if odds else None
    if odds is None or exact is None:
        curve, notes = _simulated(casino, odds.ruin if odds else None)
        return Entry(casino, curve, traits(casino), notes, curve.verdict)
    last = np.flatnonzero(exact >= max(min(1e-15, odds.ruin**2), _TINIEST)).max(initial=0)
    # One step more shows where ruin stops being possible, as it does at the goal.
    last += last + 1 < len(exact) and exact[last + 1] == 0
    starts = np.unique(np.linspace(0, last, 2000).round().astype(int))
    chances = exact[starts].tolist()
    verdict = _verdict(odds.ruin)
    curve = _Curve(starts.tolist(), chances, chances, True, casino.tokens, odds.ruin, verdict)
    return Entry(casino, curve, traits(casino), [], verdict)


def _draw(canvas: Comparison[_Curve], game: Series[_Curve], log: bool) -> None:
    ax, curve, colour = canvas.ax, game.data, game.line["color"]
    heights = [
        least if least == most and (least or not log) else float("nan")
        for least, most in zip(curve.least, curve.most, strict=True)
    ]
    label = game.label or ("exact" if curve.is_exact else "simulated")
    dots = "o" if len(heights) <= 40 else ""
    ax.plot(curve.starts, heights, lw=2, marker=dots, ms=4, label=label, **game.line)
    if curve.least != curve.most:
        label = f"not known: still playing after {MAX_ATTEMPTS:,} attempts"
        look: Look = {"fc": "none", "ec": colour, "hatch": "///", "lw": 0, "alpha": 0.5}
        ax.fill_between(curve.starts, curve.least, curve.most, label=label, **look)

    label = f"from {counted(curve.tokens, 'token')}: {curve.verdict}" if canvas.is_one else ""
    look = {"color": canvas.bad if canvas.is_one else colour, "label": label}
    if curve.own is None:
        ax.axvline(curve.tokens, lw=1.2, ls="--", **look)
    else:
        place = ([curve.tokens], [curve.own]) if curve.own >= _TINIEST or not log else ([], [])
        ax.plot(*place, "o", mec=canvas.paper, ms=10, zorder=3, clip_on=False, **look)


@interruptible
def ruin(casino: Casino | Sequence[Casino], *, ax: Axes | None = None) -> Axes:
    """The chance of ruin for each number of starting tokens, in a casino or a list to compare.

    The casino's own start is marked. A curve that falls steeply gets a log scale. It ends at the
    goal, or once it has fallen below both 1e-15 and the square of the marked chance.
    """
    canvas = Comparison(ax, "ruin", list(map(_ruin, games_of("ruin", casino, Casino))))
    curves = [game.data for game in canvas.series]
    log = any(curve.is_steep for curve in curves)
    for game in canvas.series:
        _draw(canvas, game, log)
    marks = [curve for curve in curves if not log or curve.own is None or curve.own >= _TINIEST]
    chances = [chance for curve in curves for chance in (*curve.least, curve.own or 0)]
    low = min(chance for chance in (0.5, *chances) if chance >= _TINIEST)
    canvas.chances(low, 1, log=log, headroom=0.05)
    ends = [1, *(curve.starts[-1] for curve in curves), *(curve.tokens for curve in marks)]
    canvas.ax.set_xlim(0, 1.02 * max(ends))
    canvas.whole_numbers(canvas.ax.xaxis)
    y = "Chance of ruin (log scale)" if log else "Chance of ruin"
    return canvas.finish("The chance of losing everything", canvas.shared, "Starting tokens", y)

"""Describes a casino, a visit to it, and the odds and samples of visits."""

from __future__ import annotations

import math
import time
from typing import TYPE_CHECKING, Any

from markupsafe import Markup

from .._core import Casino, Machine, Visit, Win
from .._odds.casino import VisitOdds, VisitSample
from .._words import counted, shortened
from .description import Description, Fact, Listing, describe
from .machine import SECONDS, odds_to_show
from .markup import joined, muted, some, svg, tag
from .numbers import lone_chance, number, percent
from .symbols import faces, tile, tiles

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


def chance_to_show(result: VisitOdds | VisitSample, name: str) -> float:
    """An ending's chance, kept below 1 where it has only rounded to that."""
    others = (it for it in ("ruin", "success", "stopped", "endless") if it != name)
    is_in_doubt = any(getattr(result, other, 0) for other in others)
    return min(float(getattr(result, name)), 1 - 1e-15 if is_in_doubt else 1.0)


def _ending_chance(result: VisitOdds | VisitSample, name: Any) -> str:
    text = lone_chance(chance_to_show(result, name))
    if isinstance(result, VisitOdds):
        return text
    low, high = result.interval(name)
    return f"{text} (95% interval {_rounded(low, high - low)} to {_rounded(high, high - low)})"


def _rounded(end: float, width: float) -> str:
    """One end of an interval, to as many places as show three digits of its width."""
    places = max(0, 2 - math.floor(math.log10(100 * width))) if width else 12
    return f"{100 * end:.{0 if end in (0, 1) else places}f}%"


def _mean(value: float) -> str:
    return "infinite" if math.isinf(value) else number(value)


def _visits(result: VisitOdds | VisitSample, title: str, *more: Fact) -> Description:
    tokens, goal, max_attempts = result._settings
    shown = {
        "ruin": True,
        "success": goal is not None,
        "stopped": result.stopped or max_attempts is not None,
        "endless": getattr(result, "endless", 0),
    }
    facts = [(name, _ending_chance(result, name)) for name in shown if shown[name]]
    has_no_median = isinstance(result, VisitOdds) and result._half_never_end()
    median = (
        "none: half never end" if has_no_median else number(result._try_figure("median_attempts"))
    )
    facts += [
        ("mean attempts", _mean(result.mean_attempts)),
        ("median attempts", median),
        ("mean final reserve", _mean(result.mean_reserve)),
    ]
    aim = "with no goal" if goal is None else f"to a goal of {goal:,}"
    return Description(f"Casino, from {counted(tokens, 'token')} {aim}: {title}", [*facts, *more])


@describe.register
def _odds(odds: VisitOdds) -> Description:
    return _visits(odds, "exact odds")


@describe.register
def _sample(sample: VisitSample) -> Description:
    return _visits(sample, counted(sample.n, "simulated visit"), ("seed", str(sample.seed)))


def _symbols(machine: Any) -> Markup:
    try:
        symbols = list({symbol: None for reel in machine.reels for symbol in faces(reel)})
    except (TypeError, AttributeError):  # It has no reels yet, or spins without them.
        return Markup()
    shown, more = some(symbols, 10)
    return joined([*map(tile, shown), more])


@describe.register
def _casino(casino: Casino) -> Description:
    figures = [
        ("tokens", f"{casino.tokens:,}"),
        ("goal", "none" if casino.goal is None else f"{casino.goal:,}"),
    ]
    if casino.max_attempts is not None:
        figures.append(("most attempts", f"{casino.max_attempts:,}"))
    strategy = casino.strategy or "any affordable machine, at random"
    figures.append(("strategy", shortened(getattr(strategy, "__name__", strategy), 80)))

    deadline = time.monotonic() + 2 * SECONDS

    def row(machine: Machine) -> list[str]:
        seconds = min(SECONDS, deadline - time.monotonic())
        odds = odds_to_show(machine, seconds)[0].odds if seconds > 0 else None
        rtp = percent(odds.rtp) if odds else muted("\N{EN DASH}")
        return [shortened(machine.name, 40), _symbols(machine), str(machine.cost), rtp]

    listed = Listing.of(["machine", "symbols", "cost", "return"], casino.machines, row, labels=2)
    return Description(f"Casino with {counted(len(casino.machines), 'machine')}", figures, [listed])


def outline(reserves: NDArray[np.int64], stretches: int) -> tuple[NDArray[Any], NDArray[np.int64]]:
    """The attempts and reserves that give a path its look: its ends and each stretch's extremes."""
    import numpy as np

    size = -(-len(reserves) // stretches)
    blocks = np.pad(reserves, (0, -len(reserves) % size), mode="edge").reshape(-1, size)
    starts = np.arange(0, len(reserves), size)
    extremes = starts + blocks.argmin(axis=1), starts + blocks.argmax(axis=1)
    attempts = np.unique(np.concatenate([[0, len(reserves) - 1], *extremes]))
    return attempts, reserves[attempts]


def _path(visit: Visit) -> Markup:
    """A small chart of the reserve."""
    width, height = 420, 56
    attempts, tokens = outline(visit.reserves, 140)
    top = max(1, int(tokens.max()))
    steps = "".join(
        f"H{1 + attempt / visit.attempts * (width - 2):.1f}"
        f"V{2 + (1 - reserve / top) * (height - 3):.1f}"
        for attempt, reserve in zip(attempts, tokens, strict=True)
    )
    colour = "#e0701a" if visit.ending == "ruin" else "#2b8fd0"
    line = "M1 " + steps.split("V", 1)[1]
    return svg(
        width,
        height,
        f"The reserve after each attempt, which was at most {top:,}",
        tag("path", d=f"{line}V{height}H1z", fill=colour, opacity=0.18),
        tag("path", d=line, fill="none", stroke=colour, stroke_width=1.5),
    )


def _output(symbols: tuple[Any, ...]) -> Markup:
    """What the reels showed: a row of symbols, or a video slot's window."""
    heights = {len(reel) if isinstance(reel, tuple) else 0 for reel in symbols}
    if len(heights) != 1 or not 0 < heights.pop() <= 6 or len(symbols) > 7:
        return tiles(symbols)
    style = "display:inline-block;text-align:center;font-size:0.8em;line-height:1.25"
    reels = ((tag("div", tile(symbol)) for symbol in reel) for reel in symbols)
    return joined(tag("div", *reel, style=style) for reel in reels)


def ending(visit: Visit) -> str:
    how = {"goal": "Reached the goal", "ruin": "Ruined", "stopped": "Stopped"}[visit.ending]
    return f"{how} after {counted(visit.attempts, 'attempt')}"


@describe.register
def _visit(visit: Visit) -> Description:
    figures = [
        ("tokens at the start", f"{visit.reserves[0]:,}"),
        ("at the end", f"{visit.reserve:,}"),
        ("tokens used", f"{visit.tokens_used:,}"),
        ("wins", f"{len(visit.wins):,}"),
        ("seed", shortened(visit.seed, 40) if visit.seed < 10**1000 else "over 1,000 digits"),
    ]

    def row(win: Win) -> list[str]:
        played = [f"#{win.attempt:,}", shortened(win.machine, 40), _output(win.symbols)]
        return [*played, f"{win.amount:,}", f"{win.reserve:,}"]

    wins = Listing.of(
        ["attempt", "machine", "output", "paid", "reserve"], visit.wins, row, labels=3
    )
    return Description(ending(visit), figures, [_path(visit), wins] if visit.attempts else [])

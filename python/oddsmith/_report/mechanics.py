"""A video slot's rules in words, for the notebook and the PAR sheet alike."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from .._settings import Anywhere, FreeSpins, Lines, Scatter, Ways, Wild
from .._settings.video import each
from .._video import VideoSlot
from .._words import counted
from .description import Fact
from .machine import prize_label
from .numbers import whole, worded

TIMES = "\N{MULTIPLICATION SIGN}"
#: A draw from more values than this is shown by its ends and its mean.
MAX_DRAWN = 6

#: For each symbol and count, the tokens that it may pay, in rising order.
Pays = dict[Hashable, dict[int, list[int]]]

_DIRECTIONS = {"left": "from the left", "anywhere": "from any reel", "both": "from both ends"}


def scoring_name(scoring: object) -> str:
    """What the wins of this scoring are called."""
    if isinstance(scoring, Lines | Ways):
        return "lines" if isinstance(scoring, Lines) else "ways"
    return "symbols anywhere" if isinstance(scoring, Anywhere) else "clusters"


def layout(slot: VideoSlot) -> list[Fact]:
    reels, scoring = len(slot.reels), scoring_name(slot.scoring)
    if isinstance(lines := slot.scoring, Lines):
        how = "by their own payout" if lines.payout else _DIRECTIONS[lines.direction]
        scoring = f"{counted(len(lines.paylines), 'line')}, {how}"
    elif isinstance(slot.scoring, Ways):
        scoring = counted(slot.rows**reels, "way")
    return [
        ("window", f"{counted(reels, 'reel')} of {counted(slot.rows, 'row')}"),
        ("scoring", scoring),
    ]


def mechanics(slot: VideoSlot) -> list[Fact]:
    """The rules beyond the pay table. Those of the free spins alone are indented."""
    facts = [("wild", _wild(wild)) for wild in each(slot.wild)]
    if isinstance(slot.scoring, Lines) and slot.scoring.wild_multipliers == "product":
        facts.append(("several wilds", "their multipliers multiply"))
    facts += [("scatter", _scatter(scatter)) for scatter in each(slot.scatter)]
    if slot.cascade:
        facts.append(("cascade", _cascade(slot.cascade.multipliers)))
    if slot.multiplier != 1:
        facts.append(("multiplier", f"{_drawn(slot.multiplier, TIMES)} on every spin"))
    if slot.free_spins:
        facts += _free_spins(slot, slot.free_spins)
    if slot.max_win is not None:
        facts.append(("max win", tokens(slot.max_win, slot.cost)))
    return facts


def tokens(amount: int, cost: int) -> str:
    """Such as "5,000 (500 times the cost)"."""
    times = f"{amount / cost:,.2f}".rstrip("0").rstrip(".")
    return worded(whole(amount), "{}" if cost == 1 else f"{{}} ({times} times the cost)")


def _wild(wild: Wild) -> str:
    expands = "; fills its reel" if wild.expands else ""
    return f"{wild.symbol}{expands}{_times(wild.multiplier)}"


def _scatter(scatter: Scatter) -> str:
    words = str(scatter.symbol)
    if scatter.reels is not None:
        numbers = ", ".join(str(reel + 1) for reel in scatter.reels)
        words += f"; only on {'reels' if len(scatter.reels) > 1 else 'reel'} {numbers}"
    for count, entry in scatter.times_cost.items():
        if isinstance(entry, Mapping):
            words += f"; {count} pay the cost {_drawn(entry, TIMES)}"
    return words


def _cascade(multipliers: Sequence[int]) -> str:
    steps = ", ".join(f"{TIMES}{multiplier:,}" for multiplier in multipliers)
    if len(multipliers) == 1:
        return f"wins go and the rest fall{_times(multipliers[0])}"
    return f"wins go and the rest fall; wins {steps} in turn, and the last from then on"


def _free_spins(slot: VideoSlot, free: FreeSpins) -> list[Fact]:
    scatters = each(slot.scatter)
    reels = "" if free.reels is None else "; on their own reels"
    facts = [("free spins", f"{_awards(scatters)}{_times(free.multiplier)}{reels}")]
    if free.unmultiplied:
        facts.append(("  not multiplied", ", ".join(map(prize_label, free.unmultiplied))))
    if free.wild is not None:
        facts += [("  their wild", words) for words in [*map(_wild, each(free.wild))] or ["none"]]
    retrigger = "yes" if free.retrigger else "no"
    if free.scatter is not None:
        own = each(free.scatter)
        facts += [("  their scatter", words) for words in [*map(_scatter, own)] or ["none"]]
        retrigger = (free.retrigger and _awards(own)) or "no"
    if free.pays is not None:
        facts.append(("  their pays", "a table of their own"))
    facts.append(("  retrigger", retrigger))
    if free.max_spins is not None:
        facts.append(("  at most", counted(free.max_spins, "spin")))
    return facts


def _awards(scatters: Sequence[Scatter]) -> str:
    return "; ".join(
        ", ".join(f"{_drawn(spins)} for {count}" for count, spins in scatter.awards.items())
        + (" scatters" if len(scatters) == 1 else f" x {scatter.symbol}")
        for scatter in scatters
        if scatter.awards
    )


def _times(multiplier: Any) -> str:
    return "" if multiplier == 1 else f"; wins {_drawn(multiplier, TIMES)}"


def _drawn(entry: Any, sign: str = "") -> str:
    """A number, or the numbers that may be drawn, each with its chance."""

    def shown(value: Any) -> str:
        return f"{sign}{value:,}" if isinstance(value, int) else f"{sign}{float(value):,.6g}"

    if not isinstance(entry, Mapping):
        return shown(entry)
    total = sum(map(Fraction, entry.values()))
    chances = {value: Fraction(entry[value]) / total for value in _values(entry)}
    if len(chances) > MAX_DRAWN:
        mean = sum(value * chance for value, chance in chances.items())
        return f"{shown(min(chances))} to {shown(max(chances))} (drawn, mean {float(mean):,.6g})"
    return " or ".join(f"{shown(v)} ({float(100 * p):.3g}%)" for v, p in chances.items())


def _values(entry: Any) -> list[Any]:
    return sorted(v for v in entry if entry[v]) if isinstance(entry, Mapping) else [entry]


def pays(slot: VideoSlot, *, free: bool = False) -> Pays:
    """What so many of each symbol pay, scatters too, before multipliers."""
    table = slot.pays
    if free and slot.free_spins and slot.free_spins.pays is not None:
        table = slot.free_spins.pays
    if isinstance(slot.scoring, Lines) and slot.scoring.payout:
        table = {}
    paid: Pays = {s: {count: [amount] for count, amount in table[s].items()} for s in table}
    for scatter in parts(slot, free=free)[1]:
        entries = paid.setdefault(scatter.symbol, {})
        for count, entry in scatter.times_cost.items():
            amounts = [int(times * slot.cost) for times in _values(entry)]
            entries[count] = sorted([*entries.get(count, ()), *amounts])
    return paid


def parts(slot: VideoSlot, *, free: bool = False) -> tuple[Sequence[Wild], Sequence[Scatter]]:
    """The wilds and the scatters of a paid spin, or of a free one."""
    own = slot.free_spins if free else None
    return (
        each(own.wild if own and own.wild is not None else slot.wild),
        each(own.scatter if own and own.scatter is not None else slot.scatter),
    )


def span(amounts: Iterable[int]) -> str:
    """Such as "5", or "5 to 50"."""
    ordered = sorted(amounts)
    return " to ".join(f"{amount:,}" for amount in sorted({*ordered[:1], *ordered[-1:]}))

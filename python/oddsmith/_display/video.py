"""The parts of a video slot's display."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence

from .._core import Lines, VideoSlot
from .markup import Markup, ends, joined, muted, note, some, svg, table, tag, tile
from .words import counted

TIMES = "\N{MULTIPLICATION SIGN}"


def features(slot: VideoSlot) -> list[tuple[str, str]]:
    window = f"{len(slot.reels)} reels {TIMES} {counted(slot.rows, 'row')}"
    if isinstance(slot.scoring, Lines):
        start = ", from any reel" if slot.scoring.direction == "anywhere" else ""
        scoring = counted(len(slot.scoring.paylines), "line") + start
    else:
        scoring = counted(slot.rows ** len(slot.reels), "way")
    return [("window", window), ("scoring", scoring)]


def _role(slot: VideoSlot, symbol: object) -> str:
    if slot.wild and symbol == slot.wild.symbol:
        return " wild" + (f" {TIMES}{slot.wild.multiplier:,}" if slot.wild.multiplier > 1 else "")
    return " scatter" if slot.scatter and symbol == slot.scatter.symbol else ""


def _pay_table(slot: VideoSlot) -> Markup:
    """A row for each symbol: what so many of it pay, and its stops on each reel."""
    pays: dict[object, Mapping[int, int]] = dict(slot.pays)
    if slot.scatter:
        multiples = slot.scatter.times_cost.items()
        pays[slot.scatter.symbol] = {count: times * slot.cost for count, times in multiples}
    stops = [Counter(reel) for reel in slot.reels]
    symbols = sorted(
        dict.fromkeys([*pays, *(symbol for reel in stops for symbol in reel)]),
        key=lambda symbol: (
            not _role(slot, symbol),
            -max(pays.get(symbol, {}).values(), default=0),
        ),
    )
    counts = sorted({count for entries in pays.values() for count in entries})
    kept, left_out = ends(symbols) if len(symbols) > 20 else (symbols, 0)
    rows = [
        [
            joined([tile(symbol, named=True), muted(_role(slot, symbol))]),
            *(f"{pays[symbol][n]:,}" if n in pays.get(symbol, ()) else "" for n in counts),
            *(muted(f"{reel[symbol]:,}" if reel[symbol] else "\N{EN DASH}") for reel in stops),
        ]
        for symbol in kept
    ]
    reels = [f"reel {number}" for number in range(1, len(stops) + 1)]
    headings = ["symbol", *(f"{count} pay{'s' * (count == 1)}" for count in counts), *reels]
    return table(headings, rows, "l".ljust(len(headings), "r"), left_out)


def _payline(line: Sequence[int], rows: int, number: int) -> Markup:
    grid = "".join(
        f"M{7 * reel} {7 * row}h6v6h-6z" for reel in range(len(line)) for row in range(rows)
    )
    own = "".join(f"M{7 * reel} {7 * row}h6v6h-6z" for reel, row in enumerate(line))
    cells = tag("path", d=grid, fill="#888", opacity=0.25), tag("path", d=own, fill="#e08a00")
    picture = svg(7 * len(line), 7 * rows, f"line {number}", *cells)
    return tag("span", picture, style="display:inline-block;margin:4px 10px 0 0")


def parts(slot: VideoSlot) -> list[Markup]:
    shown = [_pay_table(slot)]
    if slot.scatter and slot.scatter.awards and (free := slot.free_spins):
        awards = ", ".join(f"{spins:,} for {count}" for count, spins in slot.scatter.awards.items())
        terms = [f"Free spins: {awards} scatters"]
        terms += [f"wins {TIMES}{free.multiplier:,}"] * (free.multiplier > 1)
        terms += ["on their own reels"] * (free.reels is not None)
        terms += ["they can award more"] * free.retrigger
        shown.append(note("; ".join(terms) + "."))
    if isinstance(slot.scoring, Lines):
        lines, more = some(slot.scoring.paylines, 30)
        pictures = (_payline(line, slot.rows, number) for number, line in enumerate(lines))
        shown.append(tag("div", *pictures, more, style="margin-top:8px;max-width:42em"))
    return shown

"""Describes a video slot and its odds."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Sequence
from fractions import Fraction

from markupsafe import Markup

from .._core import TooCostlyError
from .._odds.result import INSTANT
from .._odds.video import FeatureOdds, VideoOdds
from .._settings import Lines
from .._video import VideoSlot
from .description import Description, Fact, Listing, Part, describe
from .machine import machine_card, machine_odds, odds_to_show
from .markup import joined, muted, some, svg, tag
from .mechanics import layout, mechanics, parts, pays, scoring_name, span, tokens
from .numbers import NOT_WORKED_OUT, Figure, chance, number, one_in, percent, worded
from .symbols import tile

NO_LIMIT = "no limit"
#: A largest win that is rarer than this is all but impossible. The core's floats end there too.
LEAST_RATE = 1e-11
ALL_BUT_IMPOSSIBLE = "all but impossible"


def return_parts(odds: VideoOdds) -> list[Fact]:
    shares = dict(odds.breakdown)
    if not odds._rules.get("scatter"):
        shares = {part: share for part, share in shares.items() if part in ("lines", "max win")}
    cap = shares.pop("max win", None)
    names = {"lines": scoring_name(odds._rules["scoring"])}
    facts = [(f"  from {names.get(part, part)}", percent(share)) for part, share in shares.items()]
    if cap is not None:
        facts.append(("  max win", _taken_off(cap)))
    return facts if len(facts) > 1 else []


def _taken_off(share: Fraction | float) -> str:
    """What a cap takes off the return. As a float, its digits past the seventh place are noise."""
    if isinstance(share, Fraction):
        return percent(share)
    rounded = round(share, 7)
    return percent(rounded) if rounded else Figure("takes off under 0.00001%", 0, "0.0000%")


def largest_win(amount: int, rate: Fraction | float | None, cost: int) -> list[Fact]:
    """`rate` is None if it is lost in rounding."""
    if rate is None:
        odds = f"under 1 in {1 / LEAST_RATE:,.0f}: {ALL_BUT_IMPOSSIBLE}"
    elif rate < LEAST_RATE:
        odds = worded(one_in(rate), f"1 in {{}}: {ALL_BUT_IMPOSSIBLE}")
    else:
        odds = worded(one_in(rate), "1 in {}")
    return [("largest win", tokens(amount, cost)), ("  its odds", odds)]


def largest_facts(odds: VideoOdds, budget: int = INSTANT) -> list[Fact]:
    """This never comes from `payouts`, which with free spins ends before the largest win."""
    try:
        amount, rate = odds._figure("_largest", budget)
    except TooCostlyError:
        return [("largest win", NOT_WORKED_OUT)]
    if amount is None:
        return [("largest win", f"{NO_LIMIT}, as free spins retrigger")]
    return largest_win(amount, rate, odds.cost)


def feature_facts(feature: FeatureOdds, budget: int = INSTANT) -> list[Fact]:
    return [
        ("mean win", worded(number(feature.mean), "{} times the cost")),
        ("its standard deviation", number(feature._try_figure("std", budget))),
        ("mean spins", number(feature.mean_spins)),
    ]


@describe.register
def _odds(odds: VideoOdds) -> Description:
    rate = odds.feature_rate
    rates = [("feature rate", f"{chance(rate)} (1 in {number(1 / rate)})")] if rate else []
    # Printing is for a first look, so it has a largest win only for a game that sets one.
    if "max win" in odds.breakdown:
        rates += largest_facts(odds)
    return machine_odds(odds, return_parts(odds), rates)


@describe.register
def _feature(feature: FeatureOdds) -> Description:
    facts = [*feature_facts(feature), ("cost", f"{feature.cost:,}")]
    return Description(f"{feature.name}: exact odds of the free spins, once started", facts)


@describe.register
def _slot(slot: VideoSlot) -> Description:
    notes = (f"{name.strip().capitalize()}: {value}." for name, value in mechanics(slot))
    shown: list[Part] = [_pay_table(slot), joined(map(muted, notes), " ")]
    if pays(slot, free=True) != pays(slot):
        shown.append(_pay_table(slot, free=True))
    shown.append(paylines(slot, most=30))
    found, reason = odds_to_show(slot)
    return machine_card(slot, found.odds, reason, layout(slot), [part for part in shown if part])


def _pay_table(slot: VideoSlot, *, free: bool = False) -> Listing:
    """A row for each symbol: what so many of it pay, and its stops on each reel."""
    strips = (free and slot.free_spins and slot.free_spins.reels) or slot.reels
    paid, stops = pays(slot, free=free), [Counter(reel) for reel in strips]
    wilds, scatters = parts(slot, free=free)

    def role(symbol: Hashable) -> str:
        words = " wild" if any(wild.symbol == symbol for wild in wilds) else ""
        return f"{words} scatter" if any(each.symbol == symbol for each in scatters) else words

    symbols = sorted(
        dict.fromkeys([*paid, *(symbol for reel in stops for symbol in reel)]),
        key=lambda s: (not role(s), -max(map(max, paid.get(s, {}).values()), default=0)),
    )
    counts = sorted({count for entries in paid.values() for count in entries})

    def row(symbol: Hashable) -> list[str]:
        return [
            joined([tile(symbol, named=True), muted(role(symbol))]),
            *(span(paid.get(symbol, {}).get(count, ())) for count in counts),
            *(muted(f"{reel[symbol]:,}" if reel[symbol] else "\N{EN DASH}") for reel in stops),
        ]

    reels = [f"reel {number}" for number in range(1, len(stops) + 1)]
    amounts = ["1 pays" if count == 1 else f"{count} pay" for count in counts]
    headings = ["in free spins" if free else "symbol", *amounts, *reels]
    return Listing.of(headings, symbols, row, most=20)


def line_name(place: int) -> str:
    """People count lines from 1, as they do reels. `Prize.line` counts from 0."""
    return f"line {place + 1}"


def line_rows(line: Sequence[int]) -> str:
    """A payline's rows as its game gives them."""
    return " ".join(map(str, line))


def paylines(slot: VideoSlot, most: int) -> Markup:
    """A small picture of each line, between its number and its rows."""
    if not isinstance(slot.scoring, Lines):
        return Markup()
    lines, more = some(slot.scoring.paylines, most)
    return joined([*(_payline(line, slot.rows, place) for place, line in enumerate(lines)), more])


def _payline(line: Sequence[int], rows: int, place: int) -> Markup:
    grid = "".join(
        f"M{9 * reel} {9 * row}h8v8h-8z" for reel in range(len(line)) for row in range(rows)
    )
    own = "".join(f"M{9 * reel} {9 * row}h8v8h-8z" for reel, row in enumerate(line))
    cells = tag("path", d=grid, fill="#888", opacity=0.25), tag("path", d=own, fill="#c96f00")
    picture = svg(9 * len(line), 9 * rows, line_name(place), *cells)
    style = (
        "display:inline-block;margin:6px 12px 0 0;font-size:0.8em;line-height:1.3;"
        "text-align:center;white-space:nowrap"
    )
    words = tag("div", line_name(place)), tag("div", muted(line_rows(line)))
    return tag("div", words[0], picture, words[1], style=style)

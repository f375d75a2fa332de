"""A PAR sheet's facts and listings, which the terminal and the page share."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from fractions import Fraction
from typing import Any

from ..._odds.result import MOMENT
from ..._odds.video import VideoOdds
from ..._settings import Lines
from ..._video import VideoSlot
from ..._words import shortened
from .. import mechanics, video
from ..description import Description, Fact, Listing, Part
from ..machine import prize_label, return_fact
from ..numbers import NOT_WORKED_OUT, chance, number, one_in, percent
from ..text import text
from .figures import Z_90, Counts, ParFigures

#: The rows of a listing: 500 wins or symbols, and one that counts the rest. JSON has them all.
MAX_ROWS = 501
_CAP = object()


def as_text(par: ParFigures) -> str:
    """The sheet for a terminal."""
    warnings = [f"Warning: {warning}" for warning in par.warnings()]
    parts: list[Part] = [
        *warnings,
        feature(par),
        *symbols(par),
        paylines(par),
        wins(par),
        ranges(par),
    ]
    facts = odds_facts(par) + game_facts(par)
    return text(Description(f"{par.odds.name}: PAR sheet", facts, parts))


def _fixed(share: float | Fraction) -> str:
    """A percentage whose point lines up in a column."""
    hundredths = float(100 * share)
    return f"{hundredths:.1e}%" if share and abs(hundredths) < 5e-5 else f"{hundredths:,.4f}%"


def _hits(hits: Fraction | float) -> str:
    """A machine that draws or remembers has only a mean number of them in a cycle."""
    return f"{int(hits):,}" if hits % 1 == 0 else number(hits)


def odds_facts(par: ParFigures) -> list[Fact]:
    odds = par.odds
    hits = f" (1 in {one_in(par.hit_rate)})" if par.hit_rate else ""
    return [
        return_fact(odds),
        *(video.return_parts(odds) if isinstance(odds, VideoOdds) else []),
        ("house edge", percent(1 - odds.rtp)),
        ("hit rate", chance(par.hit_rate) + hits),
        *([("plays per feature", one_in(par.feature_rate))] if par.feature_rate else []),
        ("standard deviation", number(par.std)),
        ("volatility index (90%)", number(par.volatility_index)),
        *largest_facts(par),
    ]


def largest_facts(par: ParFigures) -> list[Fact]:
    if isinstance(par.odds, VideoOdds):
        return video.largest_facts(par.odds, MOMENT)
    amount, rate = par.largest()
    return video.largest_win(amount, rate, par.odds.cost) if amount and amount > 0 else []


def feature(par: ParFigures) -> Listing:
    """It has no rows, and so is not shown, for a game without free spins."""
    facts = [("mean win", NOT_WORKED_OUT)] if par.feature_rate else []
    if par.feature:
        facts = video.feature_facts(par.feature, MOMENT)
    if price := par.fair_price():
        facts.append(("fair price to buy", f"{number(price)} times the cost"))
    return Listing((), facts, labels=2, title="Free spins, once started")


def paylines(par: ParFigures) -> Listing:
    scoring = par.video and par.video.scoring
    lines = scoring.paylines if isinstance(scoring, Lines) else ()
    rows = [[video.line_name(place), video.line_rows(line)] for place, line in enumerate(lines)]
    note = "Each line's row on every reel, with 0 for the top row, as the game gives them."
    return Listing((), rows, labels=2, title="Paylines", note=note)


def game_facts(par: ParFigures) -> list[Fact]:
    facts = [("cycle", f"{par.odds.cycle:,}"), ("cost", f"{par.odds.cost:,}")]
    return facts + (
        mechanics.layout(par.video) + mechanics.mechanics(par.video) if par.video else []
    )


def symbols(par: ParFigures) -> list[Listing]:
    sets = {"Symbols by reel": par.counts, "Symbols by reel in free spins": par.free_counts}
    return [_counts(title, counts) for title, counts in sets.items() if counts]


def _counts(title: str, counts: Counts) -> Listing:
    def row(entry: tuple[Hashable, list[int]]) -> list[str]:
        symbol, stops = entry
        return [str(symbol), *(f"{each:,}" for each in stops)]

    totals = [sum(reel) for reel in zip(*counts.values(), strict=True)]
    headings = ["symbol", *(f"reel {number}" for number in range(1, len(totals) + 1))]
    total = row(("total", totals))
    return Listing.of(headings, counts.items(), row, most=MAX_ROWS, total=total, title=title)


def _rule_labels(par: ParFigures) -> dict[str, str]:
    """What each rule without a name asks for, in place of its bare number."""
    labels = {}
    rules = () if isinstance(par.machine, VideoSlot) else par.machine.rules or ()
    for place, rule in enumerate(rules, 1):
        pattern = " ".join(
            "/".join(map(str, each)) if isinstance(each, list) else str(each)
            for each in rule.pattern or ()
        )
        asks = [pattern, *(f"{count} x {symbol}" for symbol, count in (rule.count or {}).items())]
        if sizes := [rule.alike] if isinstance(rule.alike, int) else rule.alike:
            asks.append(f"{' + '.join(map(str, sizes))} alike")
        if rule.name is None:
            words = shortened(", ".join(filter(None, asks)) or "anything", 58)
            labels[f"rule {place}"] = f"rule {place}: {words}"
    return labels


def wins(par: ParFigures, bar: Callable[[float], str] | None = None) -> Listing:
    """`bar` draws a win's return, as a part of the largest, in a last column."""
    odds, pays, labels = par.odds, par.pays(), _rule_labels(par)
    largest = max((prize.share for prize in odds.prizes.values()), default=0) or 1

    cap: Fraction = getattr(odds, "breakdown", {}).get("max win", Fraction(0))
    spare = [""] if bar else []

    def figures(frequency: Fraction, share: Fraction) -> list[str]:
        part = f"{float(share / odds.rtp):.1%}" if odds.rtp else "-"
        hits = [] if par.video else [_hits(frequency * odds.cycle)]
        return [*hits, _fixed(frequency), one_in(frequency), _fixed(share), part]

    def row(key: Any) -> list[str]:
        if key is _CAP:
            return ["max win", "", "", "", *figures(Fraction(0), cap)[-2:], *spare]
        prize = odds.prizes[key]
        return [
            labels.get(key) or prize_label(key),
            mechanics.span(pays[key]),
            *figures(prize.frequency, prize.share),
            *([bar(float(prize.share / largest))] if bar else []),
        ]

    if par.video:
        middle = ["frequency"]
        note = (
            "Pays are tokens before multipliers. Frequency is the mean number of such wins in a "
            "play, over all lines and free spins. Share is the part of the whole return."
        )
        if cap:
            note += " The max win's row is what it takes off the others."
    else:
        middle = ["hits", "chance"]
        note = "Hits are wins in one cycle. Share is the part of the whole return."
    headings = ["win", "pays", *middle, "1 in", "return", "share", *spare]
    frequency = sum((prize.frequency for prize in odds.prizes.values()), Fraction(0))
    total = ["total", "", *figures(frequency, odds.rtp), *spare]
    keys = [*odds.prizes, _CAP] if cap else odds.prizes
    return Listing.of(headings, keys, row, most=MAX_ROWS, total=total, title="Wins", note=note)


def ranges(par: ParFigures) -> Listing:
    rows = [
        [f"{plays:,}", *([f"{end:,.2%}" for end in span] if span else [NOT_WORKED_OUT] * 2)]
        for plays, span in par.ranges().items()
    ]
    note = (
        "The range allows for the machine's memory, and so is not that of the volatility index."
        if par.odds._sums
        else f"The return, give or take the volatility index ({Z_90} standard deviations) over the "
        "square root of the plays. It misleads until the rarest big win has come up a few dozen "
        "times."
    )
    if par.std is None:
        note = "The standard deviation is too costly here; oddsmith simulate estimates it."
    title = "Range of the return, 9 times in 10"
    return Listing(["plays", "low", "high"], rows, title=title, note=note)

"""A PAR sheet's facts and listings, which the terminal and the page share."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from itertools import zip_longest

from ..._odds.result import MOMENT
from ..._odds.video import VideoOdds
from ..._settings import Lines
from .. import mechanics, video
from ..description import Description, Fact, Listing, Part
from ..machine import return_fact
from ..numbers import NOT_WORKED_OUT, chance, fixed_percent, number, one_in, percent, whole, worded
from ..text import text
from .figures import Z_90, Counts, ParFigures
from .wins import MAX_ROWS, sizes, wins


def as_text(par: ParFigures) -> str:
    """The sheet for a terminal."""
    warnings = [f"Warning: {warning}" for warning in par.warnings()]
    parts: list[Part] = [
        *warnings,
        feature(par),
        *symbols(par),
        paylines(par),
        *wins(par),
        sizes(par),
        ranges(par),
        *strips(par),
    ]
    facts = odds_facts(par) + game_facts(par)
    return text(Description(f"{par.odds.name}: PAR sheet", facts, parts))


def odds_facts(par: ParFigures) -> list[Fact]:
    odds = par.odds
    hits = f" (1 in {one_in(par.hit_rate)})" if par.hit_rate else ""
    return [
        return_fact(odds),
        *(video.return_parts(odds) if isinstance(odds, VideoOdds) else []),
        ("house edge", percent(1 - odds.rtp)),
        ("hit rate", worded(chance(par.hit_rate), "{}" + hits)),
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
        facts.append(("fair price to buy", worded(number(price), "{} times the cost")))
    return Listing((), facts, labels=2, title="Free spins, once started")


def paylines(par: ParFigures) -> Listing:
    scoring = par.video and par.video.scoring
    lines = scoring.paylines if isinstance(scoring, Lines) else ()
    rows = [[video.line_name(place), video.line_rows(line)] for place, line in enumerate(lines)]
    note = "Each line's row on every reel, with 0 for the top row, as the game gives them."
    return Listing((), rows, labels=2, title="Paylines", note=note)


def game_facts(par: ParFigures) -> list[Fact]:
    cycle = par.odds.cycle
    facts = [("cycle", whole(cycle))]
    if not par.video:
        return [*facts, ("cost", whole(par.odds.cost))]
    for name, rate in {"hits": par.hit_rate, "features": par.feature_rate}.items():
        if rate:  # With drawn values, it is a mean.
            count = rate * cycle
            facts.append((f"  {name} in it", number(count) if count % 1 else whole(int(count))))
    facts.append(("cost", whole(par.odds.cost)))
    return facts + mechanics.layout(par.video) + mechanics.mechanics(par.video)


def strips(par: ParFigures, most: int = MAX_ROWS) -> list[Listing]:
    """A video slot's reels, stop by stop. Any other machine's counts say all there is."""

    def listing(title: str, reels: Sequence[Sequence[Hashable]]) -> Listing:
        headings = ["stop", *(f"reel {number}" for number in range(1, len(reels) + 1))]
        stops = enumerate(zip_longest(*reels, fillvalue=""))

        def row(stop: tuple[int, Sequence[Hashable]]) -> list[str]:
            return [whole(stop[0]), *map(str, stop[1])]

        return Listing.of(headings, stops, row, most=most, labels=len(headings), title=title)

    sets = {
        "Strips": par.video.reels if par.video else None,
        "Strips in free spins": par.free_reels,
    }
    return [listing(title, reels) for title, reels in sets.items() if reels]


def symbols(par: ParFigures, most: int = MAX_ROWS) -> list[Listing]:
    sets = {"Symbols by reel": par.counts, "Symbols by reel in free spins": par.free_counts}
    return [_counts(title, counts, most) for title, counts in sets.items() if counts]


def _counts(title: str, counts: Counts, most: int) -> Listing:
    def row(entry: tuple[Hashable, list[int]]) -> list[str]:
        symbol, stops = entry
        return [str(symbol), *map(whole, stops)]

    totals = [sum(reel) for reel in zip(*counts.values(), strict=True)]
    headings = ["symbol", *(f"reel {number}" for number in range(1, len(totals) + 1))]
    total = row(("total", totals))
    return Listing.of(headings, counts.items(), row, most=most, total=total, title=title)


def ranges(par: ParFigures) -> Listing:
    rows = [
        [whole(plays), *([fixed_percent(end, 2) for end in span] if span else [NOT_WORKED_OUT] * 2)]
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

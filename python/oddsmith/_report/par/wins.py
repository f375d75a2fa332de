"""A PAR sheet's tables of wins: by prize, and by size."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction

from ..._video import VideoSlot
from ..._words import shortened
from .. import mechanics
from ..description import Listing
from ..machine import prize_label
from ..numbers import NOT_WORKED_OUT, Figure, fixed_percent, number, one_in, whole
from .figures import Band, ParFigures, SpinWins, Win

#: The rows of a listing: 500 wins, symbols or stops, and one that counts the rest.
MAX_ROWS = 501


def wins(
    par: ParFigures, bar: Callable[[float], str] | None = None, most: int = MAX_ROWS
) -> list[Listing]:
    """A listing for each kind of spin. `bar` draws a win's return, as a part of the largest."""
    labels = _rule_labels(par)
    shares = [win.share for spin in par.spins for win in spin.wins]
    largest, uncapped = max(shares, default=0) or 1, sum(shares)
    spare = [""] if bar else []

    def listing(spin: SpinWins) -> Listing:
        def figures(hits: Fraction, share: Fraction) -> list[str]:
            # A machine that draws or remembers has only a mean number of hits in a cycle.
            count = whole(int(hits)) if hits % 1 == 0 else number(hits)
            frequency = hits / spin.cycle
            part = fixed_percent(share / uncapped, 1) if uncapped else "-"
            return [count, _rate(frequency), one_in(frequency), _rate(share), part]

        def row(win: Win) -> list[str]:
            return [
                labels.get(win.key) or prize_label(win.key),
                whole(win.pays[0]) if len(set(win.pays)) == 1 else mechanics.span(win.pays),
                *figures(win.hits, win.share),
                *([bar(float(win.share / largest))] if bar else []),
            ]

        rate = "frequency" if par.video else "chance"
        headings = ["win", "pays", "hits", rate, "1 in", "return", "share", *spare]
        hits = sum((win.hits for win in spin.wins), Fraction(0))
        share = sum((win.share for win in spin.wins), Fraction(0))
        total = ["total", "", *figures(hits, share), *spare]
        title = "Wins" if len(par.spins) == 1 else f"Wins in {spin.kind} spins"
        note = _note(par, spin)
        return Listing.of(headings, spin.wins, row, most=most, total=total, title=title, note=note)

    return list(map(listing, par.spins))


def _note(par: ParFigures, spin: SpinWins) -> str:
    if not par.video:
        return "Hits are wins in one cycle. Share is the part of the whole return."
    note = (
        f"Pays are tokens before multipliers. Hits are wins in a cycle of {spin.cycle:,} "
        f"{spin.kind} spins, and frequency is their mean number in one. Return is what they add "
        "to the game's, and share is that as a part of the whole."
    )
    if par.video.max_win:
        note += " All are before the max win."
    return note


def _rate(share: float | Fraction) -> str:
    """A percentage whose point lines up in a column, unless it would then show no digit."""
    if share and abs(float(share)) < 5e-7:
        return Figure(f"{float(100 * share):.1e}%", share, "0.0E+00")
    return fixed_percent(share, 4)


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


def sizes(par: ParFigures) -> Listing:
    """It has no rows, and so is not shown, for any machine but a video slot."""
    title = "Wins by size"
    if par.bands is None:
        return Listing((), [[NOT_WORKED_OUT]] if par.video else [], title=title)
    rows = [
        [_band_name(band), _rate(band.chance), _band_odds(band.chance), _rate(band.share)]
        for band in par.bands
    ]
    total = ["total", _rate(1), "", _rate(par.odds.rtp)]
    headings = ["times the cost", "chance", "1 in", "return"]
    note = "What a whole round pays, free spins included."
    return Listing(headings, [*rows, total], title=title, note=note, has_total=True)


def _band_name(band: Band) -> str:
    if band.high == 0:
        return "nothing"
    if band.high is None:
        return f"{band.low:,} or more" if band.low else "over 0"
    return f"{band.low:,} to under {band.high:,}" if band.low else "under 1"


def _band_odds(chance: Fraction | float) -> str:
    """A small float is right to about 1e-9, which is only its first few digits."""
    if isinstance(chance, float) and chance < 1e-3:
        return Figure(f"{float(f'{1 / chance:.3g}'):,.0f}", 1 / chance, "#,##0")
    return one_in(chance)

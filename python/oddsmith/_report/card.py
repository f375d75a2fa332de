"""Lays a description out as HTML, for a notebook or a page.

Styles are inline, since Jupyter drops style sheets from a notebook that it does not trust. Colours
are the page's own or see-through greys, so they suit light and dark themes alike.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from markupsafe import Markup

from .._words import shortened
from .description import Description, Fact, Listing, Part, Window
from .markup import joined, muted, tag
from .symbols import tile

_RULE = "1px solid rgba(128,128,128,0.3)"
_WON = "#f0a500"


def card(description: Description) -> Markup:
    """A whole display. Its classes keep MathJax off names and symbols with a `$`."""
    heading = tag(
        "div",
        shortened(description.title, 120),
        style="font-size:1.15em;font-weight:700;overflow-wrap:anywhere",
    )
    style = (
        f"display:inline-block;box-sizing:border-box;max-width:min(100%,54em);overflow-x:auto;"
        f"padding:10px 16px 12px;border:{_RULE};border-radius:10px;line-height:1.5;"
        "background-color:rgba(128,128,128,0.06);font-variant-numeric:tabular-nums"
    )
    body = tag("div", heading, facts(description.facts), *map(part, description.parts), style=style)
    return tag("div", body, class_="oddsmith mathjax_ignore tex2jax_ignore")


def facts(pairs: Iterable[Fact]) -> Markup:
    """Figures side by side, each under its name."""
    style = "display:inline-block;margin:6px 22px 0 0;vertical-align:top"
    cells = (
        tag(
            "div",
            tag("div", muted(name.strip()), style="font-size:0.9em"),
            tag("div", value, style="font-weight:600"),
            style=style,
        )
        for name, value in pairs
    )
    return tag("div", *cells)


def part(shown: Part) -> Markup:
    if isinstance(shown, tuple):
        style = "display:flex;flex-wrap:wrap;gap:0 28px"
        return tag("div", *map(part, shown), style=style, class_="beside")
    if isinstance(shown, str):
        return tag(
            "div", shown if isinstance(shown, Markup) else muted(shown), style="margin-top:8px"
        )
    if isinstance(shown, Window):
        return _window(shown)
    if not shown.rows:
        return Markup()
    title = tag("h2", shown.title) if shown.title else ""
    return tag("section", title, _table(shown), part(shown.note) if shown.note else "")


def _window(window: Window) -> Markup:
    """Cells that won have a gold ground. The rest are not faded, which a dark page would make
    unreadable."""
    rest = "display:grid;padding:2px 1px 2px 3px;"
    won = f"{rest}background-color:{_WON};border-radius:7px"
    cells = (
        tag("div", tile(symbol), style=won if (reel, row) in window.won else rest)
        for row, symbols in enumerate(window.rows)
        for reel, symbol in enumerate(symbols)
    )
    reels = len(window.rows[0]) if window.rows else 1
    return tag(
        "div",
        tag("div", window.title, style="font-weight:600"),
        tag(
            "div",
            *cells,
            style=f"display:inline-grid;gap:1px;grid-template-columns:repeat({reels},auto)",
        ),
        *(tag("div", muted(note)) for note in window.notes),
        style="margin-top:10px;font-size:0.9em",
    )


def _table(listing: Listing) -> Markup:
    def line(cell: str, values: Sequence[str], look: str) -> Markup:
        cells = (
            tag(
                cell,
                value,
                style=f"padding:3px 0 3px {18 if column else 0}px;border:0;max-width:none;"
                f"text-align:{'left' if column < listing.labels else 'right;white-space:nowrap'};"
                f"vertical-align:middle;{look}",
            )
            for column, value in enumerate(values)
        )
        return tag("tr", *cells, style="background:transparent;border:0")

    bold, plain = "font-weight:600", f"border-top:{_RULE}"
    last = f"{plain};{bold}" if listing.has_total else plain
    head = tag("thead", line("th", listing.headings, bold), style="border:0")
    body = joined(line("td", row, plain) for row in listing.rows[:-1])
    style = "margin:10px 0 0;border-collapse:collapse;table-layout:auto;font-size:inherit"
    return tag(
        "table",
        head if listing.headings else "",
        tag("tbody", body, line("td", listing.rows[-1], last)),
        style=f"{style};color:inherit;border:0",
    )

"""HTML and SVG in which text stays text, and the parts that all displays are made of.

Styles are inline, since Jupyter drops style sheets from a notebook that it does not trust. Colours
are the page's own or see-through greys, so they suit light and dark themes alike.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from html import escape
from typing import TypeVar

from .._sheet import MAX_ROWS, Sheet
from .words import icon, ink, shortened

Item = TypeVar("Item")

FONT = "system-ui, -apple-system, 'Segoe UI', Roboto, sans-serif"
PALE = "#fffaf0"
_RULE = "1px solid rgba(128,128,128,0.3)"


class Markup(str):
    """Text that is HTML or SVG already. Any other text is escaped when it goes into a tag."""


def joined(parts: Iterable[object]) -> Markup:
    return Markup(
        "".join(
            part if isinstance(part, Markup) else escape(shortened(part, 300)) for part in parts
        )
    )


def tag(name: str, /, *children: object, **attributes: object) -> Markup:
    """An element. `stroke_width=` stands for stroke-width, and `class_=` for class."""
    listed = "".join(
        f" {key.rstrip('_').replace('_', '-')}="
        f'"{escape(f"{value:.6g}" if isinstance(value, float) else str(value))}"'
        for key, value in attributes.items()
    )
    return Markup(f"<{name}{listed}>{joined(children)}</{name}>")


def svg(width: float, height: float, title: str, *children: object) -> Markup:
    """A picture that stands alone or in a page. It has no ids, so any number can share one."""
    return tag(
        "svg",
        tag("title", title),
        *children,
        xmlns="http://www.w3.org/2000/svg",
        width=width,
        height=height,
        viewBox=f"0 0 {width} {height}",
        role="img",
        font_family=FONT,
        text_anchor="middle",
    )


def text(x: float, y: float, size: float, words: str, fill: str, **look: object) -> Markup:
    """Bold SVG text, with its middle at this height."""
    look = {"font_weight": 700} | look
    return tag("text", words, x=x, y=y + 0.35 * size, font_size=size, fill=fill, **look)


def fitted(words: str, width: float, largest: float) -> float:
    """The font size at which the words fit a width."""
    letters = sum(
        1.7 if ord(c) > 0x2500 else 1.45 if c in "MWmw" else 1 + 0.2 * c.isupper() for c in words
    )
    return min(largest, width / (0.66 * max(letters, 1)))


def muted(*children: object) -> Markup:
    return tag("span", *children, style="opacity:0.7")


def note(*children: object) -> Markup:
    return tag("div", muted(*children), style="margin-top:8px")


def tile(symbol: object, *, named: bool = False) -> Markup:
    """A symbol as it looks on a reel. One with a picture has its name only if `named`."""
    name, picture = shortened(symbol, 24), icon(symbol)
    words = name if picture is None else f"{picture} {name}" if named else picture
    style = (
        "display:inline-block;min-width:1.3em;margin:1px 2px 1px 0;padding:0 4px;text-align:center;"
        f"border:1px solid rgba(128,128,128,0.45);border-radius:5px;background-color:{PALE};"
        f"color:{'#33263d' if picture else ink(symbol)};font-weight:600;white-space:nowrap"
    )
    return tag("span", words if words.strip() else "\N{NO-BREAK SPACE}", title=name, style=style)


def some(parts: Sequence[Item], most: int) -> tuple[Sequence[Item], Markup]:
    """The first few, and words for the rest."""
    more = tag("span", f"and {len(parts) - most:,} more", style="opacity:0.7;white-space:nowrap")
    return parts[:most], joined([" ", more] if len(parts) > most else [])


def tiles(symbols: Sequence[object]) -> Markup:
    shown, more = some(symbols, 12)
    return tag("span", *map(tile, shown), more, style="display:inline-block")


def ends(items: Sequence[Item]) -> tuple[Sequence[Item], int]:
    """The items of a table without the middle of a long one, and how many that leaves out."""
    if len(items) <= MAX_ROWS:
        return items, 0
    return [*items[: MAX_ROWS - 4], *items[-3:]], len(items) - MAX_ROWS + 1


def table(
    headings: Sequence[str], rows: Iterable[Sequence[object]], sides: str, left_out: int = 0
) -> Markup:
    """`sides` has an "l" or an "r" for each column. `left_out` is from `ends`."""

    def line(cell: str, values: Sequence[object], style: str) -> Markup:
        cells = (
            tag(
                cell,
                value,
                style=f"padding:3px {0 if place == len(sides) else 18}px 3px 0;border:0;"
                "max-width:none;"
                f"text-align:{'left' if side == 'l' else 'right;white-space:nowrap'};"
                f"vertical-align:middle;{style}",
            )
            for place, (value, side) in enumerate(zip(values, sides, strict=True), 1)
        )
        return tag("tr", *cells, style="background:transparent;border:0")

    lines = [line("td", row, f"border-top:{_RULE}") for row in rows]
    if left_out:
        more = tag("td", muted(f"{left_out:,} more"), colspan=len(sides), style="text-align:center")
        lines.insert(-3, tag("tr", more, style=f"background:transparent;border-top:{_RULE}"))
    head = tag("thead", line("th", headings, "font-weight:600"), style="border:0")
    style = "margin:10px 0 0;border-collapse:collapse;table-layout:auto;font-size:inherit"
    return tag("table", head, tag("tbody", *lines), style=f"{style};color:inherit;border:0")


def facts(pairs: Iterable[tuple[str, object]]) -> Markup:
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


def frame(title: str, *parts: object) -> Markup:
    """A whole display. Its classes keep MathJax off names and symbols with a `$`."""
    heading = tag(
        "div",
        shortened(title, 120),
        style="font-size:1.15em;font-weight:700;overflow-wrap:anywhere",
    )
    style = (
        f"display:inline-block;box-sizing:border-box;max-width:min(100%,54em);overflow-x:auto;"
        f"padding:10px 16px 12px;border:{_RULE};border-radius:10px;line-height:1.5;"
        "background-color:rgba(128,128,128,0.06);font-variant-numeric:tabular-nums"
    )
    classes = "oddsmith mathjax_ignore tex2jax_ignore"
    return tag("div", tag("div", heading, *parts, style=style), class_=classes)


def sheet_card(sheet: Sheet) -> Markup:
    tables = (
        table(
            each.headings,
            ([shortened(cell, 60) for cell in row] for row in each.rows),
            "l".ljust(len(each.headings), "r"),
        )
        for each in sheet.tables
        if each.rows
    )
    style = "display:inline-block;margin-right:28px;vertical-align:top"
    beside = (tag("div", each, style=style) for each in tables)
    return frame(sheet.title, facts(sheet.facts), *beside)

"""Lays a description out for a terminal."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Sequence

from markupsafe import Markup

from .._core import printable
from .._words import shortened
from .description import Description, Listing, Part, Window


def text(description: Description) -> str:
    head = [printable(description.title), *_aligned(description.facts, labels=2)]
    blocks = [head, *(block for part in description.parts for block in _blocks(part))]
    return "\n\n".join("\n".join(lines) for lines in blocks)


def _blocks(part: Part) -> Iterable[list[str]]:
    if isinstance(part, str):
        return [] if isinstance(part, Markup) else [[printable(part)]]
    if isinstance(part, tuple):
        return [block for each in part for block in _blocks(each)]
    if isinstance(part, Window):
        return [_window(part)]
    return [_lines(part)] if part.rows else []


def _lines(listing: Listing) -> list[str]:
    return [
        *([listing.title] if listing.title else []),
        *_aligned([*filter(None, [listing.headings]), *listing.rows], listing.labels),
        *(f"  {line}" for line in textwrap.wrap(listing.note, 78)),
    ]


def _window(window: Window) -> list[str]:
    """A cell that won is in brackets."""
    rows = [
        [
            ("[{}]" if (reel, row) in window.won else " {}").format(shortened(symbol, 24))
            for reel, symbol in enumerate(symbols)
        ]
        for row, symbols in enumerate(window.rows)
    ]
    return [
        *([printable(window.title)] if window.title else []),
        *_aligned(rows, labels=len(rows[0]) if rows else 0),
        *(f"  {printable(note)}" for note in window.notes),
    ]


def _aligned(rows: Sequence[Sequence[str]], labels: int) -> list[str]:
    from wcwidth import wcswidth  # Its tables would slow every `import oddsmith` by a sixth.

    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(wcswidth, column)) for column in zip(*cells, strict=True)]

    def padded(column: int, cell: str) -> str:
        space = " " * (widths[column] - wcswidth(cell))
        return cell + space if column < labels else space + cell

    return ["".join(f"  {padded(*cell)}" for cell in enumerate(row)).rstrip() for row in cells]

"""A result as people read it: a title, a few facts and short tables."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeVar

from ._core import printable

Key = TypeVar("Key")
Value = TypeVar("Value")

MAX_ROWS = 14
NOT_WORKED_OUT = "not worked out"


@dataclass(frozen=True)
class Table:
    """Rows of text under headings. The first column labels a row, and the rest are numbers."""

    headings: Sequence[str]
    rows: Sequence[Sequence[str]]

    @classmethod
    def of(
        cls,
        headings: Sequence[str],
        entries: Mapping[Key, Value],
        row: Callable[[Key, Value], Sequence[str]],
    ) -> Table:
        """A row for each entry, with the middle of a long mapping left out."""
        keys = list(entries)
        if len(keys) <= MAX_ROWS:
            return cls(headings, [row(key, entries[key]) for key in keys])
        rows = [row(key, entries[key]) for key in keys[: MAX_ROWS - 4] + keys[-3:]]
        rows.insert(-3, [f"({len(keys) - len(rows):,} more)"] + [""] * (len(headings) - 1))
        return cls(headings, rows)

    def lines(self) -> list[str]:
        return _aligned([self.headings, *self.rows], numbers=True)


@dataclass(frozen=True)
class Sheet:
    """Plain text in parts. `str` lays it out for a terminal."""

    title: str
    facts: Sequence[tuple[str, str]]
    tables: Sequence[Table] = ()

    def __str__(self) -> str:
        lines = _aligned(self.facts, numbers=False)
        for table in self.tables:
            if table.rows:
                lines += ["", *table.lines()]
        return "\n".join([printable(self.title), *(f"  {line}".rstrip() for line in lines)])


def _width(text: str) -> int:
    wide = sum(unicodedata.east_asian_width(letter) in "WF" for letter in text)
    return len(text) + wide - sum(unicodedata.combining(letter) > 0 for letter in text)


def _aligned(rows: Sequence[Sequence[str]], *, numbers: bool) -> list[str]:
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]

    def padded(column: int, cell: str) -> str:
        space = " " * (widths[column] - _width(cell))
        return space + cell if numbers and column else cell + space

    return ["  ".join(padded(*cell) for cell in enumerate(row)) for row in cells]


def number(value: float | Fraction | None) -> str:
    """About six significant digits, with commas between the thousands."""
    if value is None:
        return NOT_WORKED_OUT
    return f"{float(value):,.0f}" if 1e5 <= value < 1e15 else f"{float(value):,.6g}"


def percent(value: float | Fraction | None) -> str:
    """A share of 1 as a percentage."""
    return NOT_WORKED_OUT if value is None else f"{number(100 * value)}%"


def chance(value: float | Fraction | None) -> str:
    """A percentage, or the chance itself where a percentage would be hard to read."""
    if value is not None and 0 < value < 1e-5:
        return f"{float(value):.4g}"
    if value is not None and 1 - 1e-6 < value < 1:
        return "over 99.9999%"
    return percent(value)


def with_fraction(text: str, value: float | Fraction | None) -> str:
    """`text`, and the exact value behind it if that is short enough to read."""
    if isinstance(value, Fraction) and 1 < value.denominator < 10**15:
        return f"{text} ({value})"
    return text

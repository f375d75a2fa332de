"""A PAR sheet as a workbook. Every figure is a number in its cell, and all else is text."""

from __future__ import annotations

import io
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from zipfile import BadZipFile

import openpyxl
from openpyxl.styles import Alignment, Font
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.worksheet import Worksheet

from ..._words import shortened
from ..description import Listing
from ..numbers import Figure
from .figures import ParFigures
from .parts import feature, game_facts, odds_facts, paylines, ranges, strips, symbols
from .wins import sizes, wins

#: In a workbook's properties, this tells one of these from a designer's own.
SUBJECT = "oddsmith PAR sheet"
ALL_ROWS = sys.maxsize
BOLD = Font(name="Calibri", size=11, bold=True)


def as_workbook(par: ParFigures) -> bytes:
    """The content of an XLSX file."""
    summary = [
        Listing((), odds_facts(par), labels=2, title=f"{par.odds.name}: PAR sheet"),
        Listing((), game_facts(par), labels=2, title="Game"),
        feature(par),
        Listing((), [[warning] for warning in par.warnings()], title="Warnings"),
    ]
    sheets = {
        "Summary": list(map(_with_wording, summary)),
        "Wins": wins(par, most=ALL_ROWS),
        "Wins by size": [sizes(par)],
        "Range of the return": [ranges(par)],
        "Symbols": symbols(par, ALL_ROWS),
        "Paylines": [paylines(par)],
        **{listing.title: [listing] for listing in strips(par, ALL_ROWS)},
    }
    book = openpyxl.Workbook()
    book.remove(book.worksheets[0])
    book.properties.subject = SUBJECT
    for title, listings in sheets.items():
        if filled := [listing for listing in listings if listing.rows]:
            _fill(book.create_sheet(title), filled)
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


def is_par_workbook(path: Path) -> bool:
    """Whether `as_workbook` wrote this file."""
    try:
        book = openpyxl.load_workbook(io.BytesIO(path.read_bytes()), read_only=True)
    except (BadZipFile, KeyError):
        return False
    return book.properties.subject == SUBJECT


def _with_wording(facts: Listing) -> Listing:
    """Beside a number that the sheet prints with a unit or a fraction, the whole of that text."""
    rows = []
    for row in facts.rows:
        value = row[-1]
        says_more = isinstance(value, Figure) and (" " in value or value.value >= 10**15)
        rows.append([*row, str(value)] if says_more else row)
    return replace(facts, rows=rows)


def _fill(sheet: Worksheet, listings: Sequence[Listing]) -> None:
    """Writes the listings one below the other, each under its title and its note."""
    widths: dict[int, int] = {}
    number = 0

    def add(texts: Sequence[str], labels: int = 1, *, is_bold: bool = False) -> None:
        nonlocal number
        number += 1
        for column, text in enumerate(texts, 1):
            if not text:
                continue
            cell = sheet.cell(number, column)
            if isinstance(text, Figure):
                cell.value, cell.number_format = float(text.value), text.number_format
            else:
                cell.value, cell.number_format = shortened(text, sys.maxsize), "@"
                cell.data_type = "s"  # openpyxl takes "=A" for a formula.
            cell.alignment = Alignment("left" if column <= labels else "right")
            if is_bold:
                cell.font = BOLD
            if len(texts) > 1:  # A text that has its row to itself may run on.
                widths[column] = max(widths.get(column, 0), len(text))

    for listing in listings:
        add([listing.title], is_bold=True)
        if listing.note:
            add([listing.note])
        labels = listing.labels if listing.headings else ALL_ROWS
        if listing.headings:
            add(listing.headings, labels, is_bold=True)
        for row in listing.rows:
            add(row, labels, is_bold=listing.has_total and row is listing.rows[-1])
        add([])
    for column, width in widths.items():
        sheet.column_dimensions[get_column_letter(column)].width = min(max(width + 3, 12), 60)

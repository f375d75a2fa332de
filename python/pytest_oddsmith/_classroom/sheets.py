"""CSV files, as spreadsheets save them and as they open them."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from .._errors import SetupError
from .._words import plain

#: Gives the cells of each line of a CSV file, or raises `ValueError`. The command supplies
#: oddsmith's, which knows encodings and separators, since the grader cannot import oddsmith.
CsvReader = Callable[[Path, bool], list[list[str]]]
_FORMULA = ("=", "+", "-", "@")


@dataclass(frozen=True)
class Row:
    """A row that is not empty, numbered as a spreadsheet does."""

    number: int
    cells: list[str]

    def __getitem__(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""

    def headings(self) -> list[str]:
        """The cells without case, spaces or punctuation."""
        return [re.sub(r"[\W_]", "", cell.casefold()) for cell in self.cells]


def read_sheet(
    path: Path, read_csv: CsvReader, is_header: Callable[[Row], bool], *, is_roster: bool = False
) -> list[Row]:
    """The rows from the header on, or all of them if none is one."""
    if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".numbers"):
        raise SetupError(f"{path} is a workbook; save it as CSV")
    try:
        lines = read_csv(path, is_roster)
    except ValueError as error:
        raise SetupError(f"{path}: {error}") from None
    rows = [Row(n, list(map(_value, line))) for n, line in enumerate(lines, 1) if any(line)]
    return rows[next((index for index, row in enumerate(rows) if is_header(row)), 0) :]


def _value(cell: str) -> str:
    """The text on one line, and without the ="..." by which an export keeps an id's zeros."""
    return re.sub(r'\A="(.*)"\Z', r"\1", " ".join(cell.split()))


def number(cell: str) -> float | None:
    """A number with a decimal point or comma, or None. "1,000" is ambiguous, and gives None."""
    cell = re.sub("\\A[\u2212\u2013-] ?", "-", cell)
    if not re.fullmatch(
        r"[-+]?(?![1-9]\d{0,2},\d{3}\Z)(\d{1,9}([.,]\d*)?|[.,]\d+)(E[-+]0\d)?", cell
    ):
        return None
    return tidy_number(float(cell.replace(",", ".")))


def tidy_number(value: float) -> float:
    """Without the error of adding floats, and without ".0"."""
    value = round(value, 9)
    return int(value) if value == int(value) else value


def write_sheet(rows: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([_as_text(cell) for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig")  # Excel needs the byte order mark


def _as_text(cell: object) -> object:
    """Keep a spreadsheet from taking text for a formula."""
    if not isinstance(cell, str):
        return cell
    text = cell if cell.isprintable() else plain(cell, one_line=True)
    return f"'{text}" if text.lstrip().startswith(_FORMULA) else text

"""A spreadsheet's filled cells as text, and the reader of CSV files."""

from __future__ import annotations

import codecs
import csv
import io
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from .._core import decode, printable
from .disk import checked_text, read_bytes, read_text

#: The largest CSV or XLSX file that is read, in bytes.
MAX_SIZE = 50_000_000
#: As in Excel.
LAST_ROW = 1_048_576
MAX_ROWS = 200_000
MAX_FILLED = 1_000_000
#: Empty cells to the left of a filled or formatted one count here too.
MAX_CELLS = 20_000_000
MAX_LETTERS = 2_000

#: The earlier wins a tie, since the later are more likely to be part of a cell.
SEPARATORS = "\t;|,"

_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u200e\u200f\u2060\ufeff\x1a"))
#: What a spreadsheet would run, after any apostrophes. A lone sign or a negative number is not.
_FORMULA = re.compile(r"'*(?!-\d+\Z)[-=+@].")


@dataclass(frozen=True)
class Row:
    """A row that is not empty. Rows and columns count from 1, as in a spreadsheet."""

    number: int
    cells: dict[int, str]
    #: The columns whose cell also covers the row below.
    merged: Collection[int] = ()

    def place(self, column: int) -> str:
        return f"row {self.number}, column {letters(column)}"

    def __str__(self) -> str:
        text = ", ".join(self.cells.values())
        return f"row {self.number} ({text[:60] + '...' * (len(text) > 60)!r})"


def letters(column: int) -> str:
    """A column's name in a spreadsheet: A to Z, then AA."""
    higher, last = divmod(column - 1, 26)
    return (letters(higher) if higher else "") + chr(ord("A") + last)


def tidy(text: str) -> str:
    """A cell as it looks: without invisible letters and outer spaces, and with plain inner ones."""
    if text.isascii() and text.isalnum():
        return text
    text = unicodedata.normalize("NFC", text.translate(_INVISIBLE))
    return re.sub(r"[^\S\n]+", " ", text).strip()


def guarded(text: str) -> str:
    """For a CSV file: an apostrophe keeps a spreadsheet from taking text for a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def _unguarded(text: str, symbols: Collection[str]) -> str:
    is_guarded = text.startswith("'") and _FORMULA.match(text) and text not in symbols
    return text[1:] if is_guarded else text


def filled_rows(lines: Iterable[Sequence[str]]) -> list[Row]:
    """Keeps the cells that hold something, and stops at a table that is too large for reels."""
    rows: list[Row] = []
    tidied: dict[str, str] = {}  # A workbook may use one long text a million times.
    seen = filled = 0
    for number, line in enumerate(lines, 1):
        seen += len(line)
        if number > LAST_ROW or len(rows) >= MAX_ROWS or seen > MAX_CELLS:
            raise ValueError(
                f"it is too large: reading stopped at row {number:,}; copy the reels to a new sheet"
            )
        if not any(line):
            continue
        row = Row(number, {})
        for column, text in enumerate(line, 1):
            if len(text) > MAX_LETTERS:
                raise ValueError(f"{row.place(column)} has more than {MAX_LETTERS:,} letters")
            if text and text not in tidied:
                tidied[text] = tidy(text)
            if text and tidied[text]:
                row.cells[column] = tidied[text]
                filled += 1
                if filled > MAX_FILLED:
                    raise ValueError(f"it has more than {MAX_FILLED:,} filled cells")
        if row.cells:
            rows.append(row)
    return rows


def read_csv(path: Path, symbols: Collection[str]) -> list[Row]:
    """The rows of a text file of reels."""
    return filled_rows(_split(read_text(path, MAX_SIZE), symbols))


def read_class_list(path: Path, is_roster: bool = False) -> list[list[str]]:
    """The cells of a teacher's CSV file."""
    text = _roster_text(path) if is_roster else read_text(path, MAX_SIZE)
    return [[tidy(cell) for cell in line] for line in _split(text, symbols=())]


def _roster_text(path: Path) -> str:
    """In Unicode or Windows-1252. Nothing would show that a roster's names were misread, and they
    are too few to tell an older encoding by, so the detector is only trusted to object."""
    data = read_bytes(path, MAX_SIZE)
    text = decode(data, None)
    has_mark = data.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    if not has_mark and data not in (text.encode(), text.encode("cp1252", errors="replace")):
        raise ValueError(
            'its encoding is unclear, so names could be misread; save it as "CSV UTF-8"'
        )
    return checked_text(text)


def _split(text: str, symbols: Collection[str]) -> Iterator[list[str]]:
    """Each line's cells. The separator is the one that the text declares, or that fits it best."""
    text = re.sub(r'" +(?=[,;|\t\n]|\Z)', '"', text)
    if declared := re.match(r'(?i)"?sep=([^\n"])"?[,;\t]*(?=\n)', text):
        separator, text = declared[1], text[declared.end() :]
    else:
        separator = max(SEPARATORS, key=lambda each: _fit(text[:50_000], each, symbols))
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    done, has_guards = 0, "'" in text
    try:
        for line in reader:
            done += 1
            yield [_unguarded(cell, symbols) for cell in line] if has_guards else line
    except csv.Error as error:
        raise ValueError(
            f'row {done + 1} is not valid CSV ({printable(error)}); look for a stray quote (")'
        ) from None


def _fit(sample: str, separator: str, symbols: Collection[str]) -> tuple[int, int]:
    """How many lines a separator splits, and how many of the cells are then symbols."""
    lines = list(csv.reader(io.StringIO(sample), delimiter=separator, skipinitialspace=True))
    known = sum(cell.strip() in symbols for line in lines for cell in line)
    return sum(len(line) > 1 for line in lines), known

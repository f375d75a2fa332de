"""The `reels` of a game file: lists, tables of weights or counts, or the name of a spreadsheet."""

from __future__ import annotations

import codecs
import os
import re
import reprlib
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from fractions import Fraction
from pathlib import Path
from typing import Any

from .._code.session import warn
from .._core import printable, suggestion
from .cells import Row, read_csv, tidy
from .layout import find_reels
from .tables import as_list, choices, prefix_errors
from .values import folded, read_number, read_symbol

TEXT_SUFFIXES = (".csv", ".tsv", ".txt")
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
#: The titles of the sheets that `save` writes.
BASE, FREE = "Base", "Free spins"
MAX_SYMBOL = 100
#: With more symbols than this, none is checked for a slip in its spelling.
MAX_COMPARED = 200

_WITH_SHEET = re.compile(r"(.*?\.xls[xm])#(.+)", re.IGNORECASE)
#: A number as a spreadsheet formats it. "1,000" is left alone, as it may be a thousand.
_FORMATTED = re.compile(r"-?\d{1,15}(\.0+|,00?|([.,]\d+)?E\+[01]\d)", re.ASCII)
_SHEET_ERROR = re.compile(r"#(N/A|[A-Z/0]+[!?])|Err:\d+")
_DATE = re.compile(r"\d{4}-\d\d-\d\d.*|\d+:\d\d:\d\d.*|\d\d?[./]\d\d?[./]\d{4}", re.ASCII)


class ReelReader:
    """Reads the sets of reels of one game file, which names these symbols elsewhere."""

    def __init__(self, game: Path, symbols: Iterable[str]) -> None:
        self._game = game
        self._named = dict.fromkeys(symbols)
        self._tidied = {tidy(symbol): symbol for symbol in self._named}
        #: Each symbol met so far, with where that was, under its gist.
        self._met = {_gist(symbol): (symbol, f"in {game.name}") for symbol in self._named}

    def read(self, value: object) -> list[Any]:
        if isinstance(value, str):
            with prefix_errors(value):
                return self._from_file(value)
        wanted = "a list of reels, or the name of a CSV or XLSX file"
        reels = [_inline(*reel) for reel in enumerate(as_list(value, "reels", wanted), 1)]
        self._warn_of_twins(reels)
        return reels

    def _warn_of_twins(self, reels: list[Any]) -> None:
        """Only a warning, as `save` writes such reels for a machine that has them."""
        for symbol in dict.fromkeys(symbol for reel in reels for symbol in reel):
            twin, _ = self._met.get(_gist(symbol), (symbol, ""))
            if twin in self._named and symbol not in self._named:
                warn(
                    f"{printable(self._game)}: the reels have {symbol!r}, which is not the same "
                    f"symbol as {twin!r}"
                )

    def _from_file(self, name: str) -> list[list[str]]:
        name, title = split_name(name)
        path = self._game.parent / name
        if path.suffix.lower() not in TEXT_SUFFIXES + WORKBOOK_SUFFIXES:
            raise ValueError("a reel file's name ends in .csv or .xlsx; save it as one of those")
        if not os.path.isfile(path):
            beside = [file.name for file in self._game.parent.glob(f"*{path.suffix}")]
            raise ValueError(f"there is no such file beside the game{choices(name, beside)}")
        if path.suffix.lower() in TEXT_SUFFIXES:
            rows = read_csv(path, self._tidied)
            return self._strips(rows, name, path.read_bytes().startswith(codecs.BOM_UTF8))
        from .workbook import read_sheet

        title, rows = read_sheet(path, title, self._tidied)
        with prefix_errors(f"sheet {title!r}"):
            return self._strips(rows, name, title in (BASE, FREE))

    def _strips(self, rows: list[Row], file: str, may_be_saved: bool) -> list[list[str]]:
        for row in rows:
            for column, text in row.cells.items():
                if text not in self._tidied and _FORMATTED.fullmatch(text):
                    value = Fraction(text.replace(",", "."))
                    row.cells[column] = str(value) if value.denominator == 1 else text
        symbols: dict[str, str] = {}
        strips = []
        for column, stops in find_reels(rows, self._tidied, may_be_saved).items():
            for row, text in stops:
                if column in row.merged:
                    raise ValueError(
                        f"{row.place(column)} is merged with the cell below; give each stop a cell"
                    )
                if text not in symbols:
                    with prefix_errors(row.place(column)):
                        symbols[text] = self._symbol(text, f"in {row.place(column)} of {file}")
            strips.append([symbols[text] for _, text in stops])
        return strips

    def _symbol(self, text: str, place: str) -> str:
        """The symbol in a cell, unless that looks like a slip."""
        if text in self._named:
            return text
        if text in self._tidied:
            return self._tidied[text]
        if _SHEET_ERROR.fullmatch(text):
            raise ValueError(f"{text} is a formula's error, not a symbol")
        if _DATE.fullmatch(text):
            raise ValueError(
                f"{text!r:.60} is a date or time; format the column as text and type it again"
            )
        if len(text) > MAX_SYMBOL or re.search("[\x00-\x1f\ufffd]", text):
            raise ValueError(f"{reprlib.repr(text)} is too long or too garbled for a symbol")
        parts = re.split(r" ?[,;|] ?", text)
        if len(parts) > 1 and any(part in self._tidied for part in parts):
            raise ValueError(f"{text!r} is several cells in one; use one separator throughout")
        twin, where = self._met.setdefault(_gist(text), (text, place))
        if twin != text:
            raise ValueError(
                f"{text!r} is spelled {twin!r} {printable(where)}; spell each symbol one way"
            )
        if hint := suggestion(text, self._slips(text)):
            warn(f"{text!r} {printable(place)} pays nothing{hint}")
        return text

    def _slips(self, text: str) -> Iterator[str]:
        """The named symbols that `text` is a letter or two from. Other digits are no slip."""
        for name in self._named if len(self._met) <= MAX_COMPARED else ():
            same_digits = re.findall(r"\d", name) == re.findall(r"\d", text)
            if len(name) > 3 and same_digits and SequenceMatcher(None, name, text).ratio() >= 0.8:
                yield name


def split_name(value: str) -> tuple[str, str | None]:
    """The path of a reel file, from the game's folder, and any sheet that is named after it."""
    match = _WITH_SHEET.fullmatch(value)
    name, title = match.groups() if match else (value, None)
    return name.replace("\\", "/"), title


def _gist(symbol: str) -> str:
    """The same for two spellings of a symbol, such as Wild, WILD and Wild with a full stop."""
    return folded(symbol).rstrip(".") or symbol


def _inline(number: int, reel: object) -> list[str] | dict[str, object]:
    if isinstance(reel, dict):
        return {symbol: read_number(value) for symbol, value in reel.items()}
    stops = as_list(reel, f"reel {number}", "a list of symbols or a table such as { Bell = 2 }")
    return [read_symbol(stop, f"a symbol of reel {number}") for stop in stops]

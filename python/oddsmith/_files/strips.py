"""Writes a machine's strips as a sheet, which a game file can name as its `reels`."""

from __future__ import annotations

import csv
import io
import re
import tempfile
import warnings
from collections.abc import Iterable, Mapping
from itertools import zip_longest
from pathlib import Path
from typing import Any

from .._code.session import warn
from .._core import SlotMachine, name_of
from .._video import VideoSlot
from .cells import guarded
from .layout import filler, heading
from .reels import BASE, FREE, ReelReader
from .values import spellings

SHEET_SUFFIXES = (".csv", ".tsv", ".xlsx")

Strips = list[list[str]]


def write(game: SlotMachine | VideoSlot, file: Path) -> bytes:
    """The file's content. A workbook has a second sheet for the free spins' own reels."""
    sets: dict[str, Any] = {BASE: game.reels}
    suffix = file.suffix.lower()
    if isinstance(game, SlotMachine):
        SlotMachine(game.reels, name=name_of(game)).spin()  # This checks the reels as they stand.
        if any(isinstance(reel, Mapping) for reel in game.reels):
            raise ValueError("a sheet holds strips, and its reels have weights; save it as .toml")
        named = [symbol for rule in game.rules or () for symbol in rule._symbols()]
    else:
        named = game._symbols()
        if game.free_spins and game.free_spins.reels:
            sets[FREE] = game.free_spins.reels
    texts = spellings(reel for reels in sets.values() for reel in reels)
    if odd := [text for text in texts.values() if re.search("[\0-\x1f\ud800-\udfff]", text)]:
        raise ValueError(f"a cell cannot hold the symbol {odd[0]!r:.60}; save it as .toml")
    sheets = {
        title: [[texts[symbol] for symbol in reel] for reel in reels]
        for title, reels in sets.items()
    }
    if suffix != ".xlsx" and FREE in sheets:
        del sheets[FREE]
        warn(f"{file.name!r} has the base game's reels alone; .xlsx holds the free spins' too")
    data = _workbook(sheets) if suffix == ".xlsx" else _text(sheets[BASE], suffix)
    _check(data, suffix, sheets, [texts[symbol] for symbol in named if symbol in texts])
    return data


def _rows(strips: Strips) -> Iterable[list[Any]]:
    if filler(strips):
        yield ["Stop", *(heading(number, strip) for number, strip in enumerate(strips, 1))]
    else:
        yield ["Stop", *(f"Reel {number}" for number in range(1, len(strips) + 1))]
    yield from ([stop, *symbols] for stop, symbols in enumerate(zip_longest(*strips)))


def _text(strips: Strips, suffix: str) -> bytes:
    text = io.StringIO()
    rows = _rows([list(map(guarded, strip)) for strip in strips])
    csv.writer(text, delimiter="\t" if suffix == ".tsv" else ",").writerows(rows)
    return text.getvalue().encode("utf-8-sig")  # Excel needs the mark.


def _workbook(sheets: dict[str, Strips]) -> bytes:
    import openpyxl

    book = openpyxl.Workbook()
    book.remove(book.worksheets[0])
    for title, strips in sheets.items():
        sheet = book.create_sheet(title)
        sheet.freeze_panes = "B2"
        for row in _rows(strips):
            sheet.append(row)
        for cells in sheet.iter_rows(min_col=2):
            for cell in cells:
                cell.number_format = "@"  # Text, when it is typed over too.
                if cell.value is not None:
                    cell.data_type = "s"  # openpyxl takes "=A" for a formula.
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


def _check(data: bytes, suffix: str, sheets: dict[str, Strips], named: list[str]) -> None:
    """Reading tidies cells and refuses doubtful ones, so only a trial shows what comes back."""
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        file = Path(folder, f"reels{suffix}")
        file.write_bytes(data)
        reader = ReelReader(file.with_name("the game"), named)
        for title, strips in sheets.items():
            try:
                back = reader.read(f"{file.name}#{title}" if suffix == ".xlsx" else file.name)
            except ValueError as error:
                raise ValueError(f"its sheet could not be read back ({error})") from None
            for strip, again in zip(strips, back, strict=True):
                for symbol, other in zip_longest(strip, again):
                    if symbol != other:
                        raise ValueError(
                            f"the symbol {symbol!r:.60} would not come back from a sheet as it "
                            "is; rename it, or save the game as .toml"
                        )

"""Reads the cells of an XLSX workbook."""

from __future__ import annotations

import io
import re
import warnings
import zipfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from .cells import MAX_SIZE, Row, filled_rows
from .disk import read_bytes
from .tables import in_place, suggestion

#: Past a small allowance, each byte of a workbook may unpack to so many bytes and XML elements,
#: and be read so many times. Real workbooks stay far below all three.
MAX_PACKING = 100
MAX_ELEMENTS = 3
MAX_PASSES = 12
#: The most columns of all sheets' rows together, where there are several sheets to look through.
MAX_SEARCHED = 30_000_000

_MERGE = re.compile(rb'mergeCell ref="([A-Z]+)(\d+):[A-Z]+(\d+)"')


def read_sheet(path: Path, title: str | None, symbols: Collection[str]) -> tuple[str, list[Row]]:
    """The title and rows of the sheet with this title, or else of the only one with `symbols`."""
    data = read_bytes(path, MAX_SIZE)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # About styles and extensions that reels do not need.
        with _damage():
            fault = _fault(data)
        if fault:
            raise ValueError(fault)
        book = _Book(data)
        if title is not None:
            if title not in book.titles:
                raise ValueError(f"it has no sheet {title!r}{suggestion(title, book.titles)}")
        else:
            title = _only_sheet(book, path, symbols)
        with in_place(f"sheet {title!r}"):
            rows, merged = filled_rows(book.lines(title)), book.merged(title)
    return title, [Row(row.number, row.cells, merged.get(row.number, ())) for row in rows]


def _only_sheet(book: _Book, path: Path, symbols: Collection[str]) -> str:
    titles = book.visible or book.titles
    if len(titles) > 1:
        titles = book.holding(titles, symbols) or titles
    if not titles:
        raise ValueError("it has no sheet")
    if len(titles) > 1:
        raise ValueError(
            f"the reels could be on any of the sheets {', '.join(map(repr, titles[:20]))}; "
            f"name one, as in reels = {f'{path.name}#{titles[0]}'!r}"
        )
    return titles[0]


@contextmanager
def _damage() -> Iterator[None]:
    """openpyxl and zipfile meet a damaged file with nearly any kind of exception."""
    try:
        yield
    except Exception as error:
        cause = str(error.__cause__ or error).partition("\n")[0]
        raise ValueError(
            f"it is not an XLSX workbook, or it is damaged ({cause:.100}); "
            "save it again as XLSX, without a password, or as CSV"
        ) from None


def _fault(data: bytes) -> str | None:
    """Why opening this file could take far more time or memory than its size suggests."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
        unpacked = sum(part.file_size for part in parts)
        if unpacked > min(MAX_SIZE, 10**6 + MAX_PACKING * len(data)):
            return f"it unpacks to {unpacked:,} bytes, which is too much; save the reels as CSV"
        elements = 0
        for part in parts:
            if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                return "it is packed in a way that XLSX does not allow"
            with archive.open(part) as file:
                # With a size, no more is unpacked than was declared.
                xml = file.read(part.file_size + 1).replace(b"\0", b"")
            if b"<!ENTITY" in xml:
                return "it defines XML entities, which XLSX does not allow"
            elements += xml.count(b"<") - xml.count(b"</")
    if elements > 30_000 + MAX_ELEMENTS * len(data):
        return f"it unpacks to {elements:,} XML elements, which is too much; save the reels as CSV"
    return None


class _Rationed(io.BytesIO):
    """Stops a workbook that lists one part as sheet after sheet."""

    def __init__(self, data: bytes) -> None:
        super().__init__(data)
        self._left = MAX_PASSES * len(data)

    def read(self, size: int | None = -1, /) -> bytes:
        part = super().read(size)
        self._left -= len(part)
        if self._left < 0:
            raise ValueError("its sheets repeat one another")
        return part


class _Book:
    """A workbook opened twice, as openpyxl gives either a cell's value or its formula."""

    def __init__(self, data: bytes) -> None:
        import openpyxl

        with _damage():
            self._values, self._formulas = (
                openpyxl.load_workbook(
                    _Rationed(data), read_only=True, data_only=values, keep_links=False
                )
                for values in (True, False)
            )
        sheets = self._values.worksheets
        self.titles = [sheet.title for sheet in sheets]
        self.visible = [sheet.title for sheet in sheets if sheet.sheet_state == "visible"]

    @staticmethod
    def _rows(sheet: Any, *, values_only: bool = False) -> Iterator[Any]:
        with _damage():
            sheet.reset_dimensions()  # The range that a sheet declares may be far off.
            yield from sheet.iter_rows(values_only=values_only)

    def holding(self, titles: list[str], symbols: Collection[str]) -> list[str]:
        """The sheets that show one of the symbols or, if none are given, anything."""
        wanted = {symbol.casefold() for symbol in symbols}
        found, searched = [], 0
        for title in titles:
            for row in self._rows(self._values[title], values_only=True):
                searched += len(row) + 20
                if searched > MAX_SEARCHED:
                    return titles
                texts = {_text(value)[:200].strip().casefold() for value in set(row)} - {""}
                if texts & wanted if wanted else texts:
                    found.append(title)
                    break
        return found

    def merged(self, title: str) -> dict[int, set[int]]:
        """For each row, the columns in which a merged cell starts and runs downward."""
        from openpyxl.utils import column_index_from_string

        sheet: Any = self._values[title]
        starts: dict[int, set[int]] = {}
        with _damage(), sheet._get_source() as file:  # A read-only sheet offers no other way.
            for column, top, bottom in _MERGE.findall(file.read()):
                if top != bottom:
                    starts.setdefault(int(top), set()).add(
                        column_index_from_string(column.decode())
                    )
        return starts

    def lines(self, title: str) -> Iterator[list[str]]:
        """Each row's cells as text. It refuses a cell whose symbol has been lost."""
        values = self._rows(self._values[title])
        formulas = self._rows(self._formulas[title], values_only=True)
        for number, (cells, sources) in enumerate(zip(values, formulas, strict=False), 1):
            line = [""] * len(cells)
            for index, source in enumerate(sources) if sources.count(None) < len(line) else ():
                if source is None:
                    continue
                cell = cells[index]
                if cell.value is None and cell.data_type != "str":
                    raise ValueError(
                        f"{Row(number, {}).place(index + 1)} is a formula with no saved result; "
                        "open the workbook in a spreadsheet program and save it again"
                    )
                line[index] = _text(cell.value)
            yield line


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)

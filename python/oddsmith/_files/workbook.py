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
from xml.etree.ElementTree import iterparse

import openpyxl
from openpyxl.utils.cell import coordinate_to_tuple

from .cells import MAX_CELLS, MAX_SIZE, Row, filled_rows
from .disk import read_bytes
from .tables import choices, prefix_errors


def read_sheet(path: Path, title: str | None, symbols: Collection[str]) -> tuple[str, list[Row]]:
    """The title and rows of the sheet with this title, or else of the only one with `symbols`."""
    data = read_bytes(path, MAX_SIZE)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # About styles and extensions that reels do not need.
        with _damage():
            if not (excess := _excess(data)):
                book = openpyxl.load_workbook(
                    io.BytesIO(data), read_only=True, data_only=True, keep_links=False
                )
        if excess:
            raise ValueError(f"{excess}; save the reels as CSV")
        sheets = {sheet.title: sheet for sheet in book.worksheets}
        title = title or _only_sheet(sheets, path, symbols)
        if title not in sheets:
            raise ValueError(f"it has no sheet {title!r}{choices(title, sheets)}")
        with prefix_errors(f"sheet {title!r}"):
            rows = filled_rows(_lines(sheets[title]))
            merged, unsaved = _hidden_facts(sheets[title])
            for number, column in unsaved:
                raise ValueError(
                    f"{Row(number, {}).place(column)} is a formula with no saved result; "
                    "open the workbook in a spreadsheet program and save it again"
                )
    return title, [Row(row.number, row.cells, merged.get(row.number, ())) for row in rows]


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


def _excess(data: bytes) -> str | None:
    """Why opening this file could take far more time or memory than its size suggests."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
        if (size := sum(part.file_size for part in parts)) > min(MAX_SIZE, 10**6 + 100 * len(data)):
            return f"it unpacks to {size:,} bytes, which is too much"
        if {part.compress_type for part in parts} - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
            return "it is packed in a way that XLSX does not allow"
        # With a size, no more is unpacked than was declared.
        xml = b"".join(archive.open(part).read(part.file_size + 1) for part in parts)
    xml = xml.replace(b"\0", b"")  # It may be in UTF-16.
    if b"<!ENTITY" in xml:
        return "it defines XML entities, which XLSX does not allow"
    if (elements := xml.count(b"<") - xml.count(b"</")) > 30_000 + 3 * len(data):
        return f"it unpacks to {elements:,} XML elements, which is too much"
    if len(re.findall(rb"[<:]sheet\s", xml)) > len(parts):
        return "its sheets repeat one another"
    return None


def _only_sheet(sheets: dict[str, Any], path: Path, symbols: Collection[str]) -> str:
    titles = [title for title in sheets if sheets[title].sheet_state == "visible"] or list(sheets)
    if len(titles) > 1:
        titles = _holding({title: sheets[title] for title in titles}, symbols) or titles
    if not titles:
        raise ValueError("it has no sheet")
    if len(titles) > 1:
        raise ValueError(
            f"the reels could be on any of the sheets {', '.join(map(repr, titles[:20]))}; "
            f"name one, as in reels = {f'{path.name}#{titles[0]}'!r}"
        )
    return titles[0]


def _holding(sheets: dict[str, Any], symbols: Collection[str]) -> list[str]:
    """The sheets that show one of the symbols or, if none are given, anything."""
    wanted = {symbol.casefold() for symbol in symbols}
    found, searched = [], 0
    for title, sheet in sheets.items():
        for line in _lines(sheet):
            if (searched := searched + len(line) + 10) > 2 * MAX_CELLS:
                return []
            texts = {text[:200].strip().casefold() for text in set(line)} - {""}
            if texts & wanted if wanted else texts:
                found.append(title)
                break
    return found


def _lines(sheet: Any) -> Iterator[list[str]]:
    with _damage():
        sheet.reset_dimensions()  # The range that a sheet declares may be far off.
        for values in sheet.iter_rows(values_only=True):
            yield ["" if value is None else _text(value) for value in values]


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _hidden_facts(sheet: Any) -> tuple[dict[int, set[int]], list[tuple[int, int]]]:
    """What openpyxl's values leave out: for each row, the columns in which a merged cell starts
    downward; and the row and column of each formula that has no saved result."""
    merged: dict[int, set[int]] = {}
    unsaved = []
    with _damage(), sheet._get_source() as file:  # A read-only sheet offers no other way.
        for _, node in iterparse(file):
            tag = node.tag.rpartition("}")[2]
            if tag == "mergeCell":
                corners = [coordinate_to_tuple(cell) for cell in node.attrib["ref"].split(":")]
                if corners[0][0] != corners[-1][0]:
                    merged.setdefault(corners[0][0], set()).add(corners[0][1])
            elif tag == "c" and len(node) and node[0].tag.endswith("}f"):
                if not node.findtext("{*}v") and node.get("t") not in ("str", "inlineStr"):
                    unsaved.append(coordinate_to_tuple(node.attrib["r"]))
            elif tag == "row":
                node.clear()
    return merged, unsaved

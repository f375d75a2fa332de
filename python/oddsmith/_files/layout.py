"""Finds the reels in a sheet, by the table of rules in the manual's page on files.

Each rule asks only whether a text is *known*: the game names it, or the sheet has it elsewhere.
Where that leaves a doubt the sheet is refused, since a stop too many or too few changes the odds.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from itertools import pairwise

from .cells import Row, letters
from .header import (
    NOTES,
    REEL,
    STOP,
    TOTAL,
    counts_up,
    is_number,
    is_series,
    names_reels,
    says_reel,
)
from .values import folded

#: A column's filled cells, each with the row that it is in.
Column = list[tuple[Row, str]]

#: Rows that may come before the header.
MAX_TITLE = 50

_ADD_HEADER = "put a header such as 'Reel 1', 'Reel 2' directly above the first stops"


def find_reels(rows: list[Row], symbols: Collection[str], may_be_saved: bool) -> dict[int, Column]:
    """The reels in their order, each under the number of its column. `may_be_saved` says that the
    file has the form that `save` gives one."""
    if not rows:
        raise ValueError("it is empty")
    sheet = _Sheet(rows, symbols)
    header, order = sheet.header()
    body = rows[rows.index(header) + 1 :] if header else sheet.below_title()
    if not body:
        raise ValueError("it has no stops")
    columns = _columns(body)
    headings = {c: folded(header.cells.get(c, "")) if header else "" for c in columns}
    if header:
        numbering = [c for c in columns if c not in order and not NOTES.fullmatch(headings[c])]
    else:
        counts = (c for c, cells in columns.items() if 2 * sum(_steps(cells)) >= len(cells))
        numbering = list(counts) if len(columns) > 1 else []
        order = sorted(columns.keys() - numbering)
        sheet.check_without_header(body, order, columns)
    for column in numbering:
        _check_numbering(column, columns[column], headings[column])
    reels = {column: columns.get(column, []) for column in order}
    _check_rows(header, body, reels, numbering, sheet.named)
    _check_reels(body, reels, sheet.named)
    if not all(f"({len(stops)} stops)" in headings[column] for column, stops in reels.items()):
        ends = _saved_ends(header, body, reels) if may_be_saved else set()
        _check_padding(reels, sheet.named | ends)
    return reels


def _columns(rows: list[Row]) -> dict[int, Column]:
    columns: defaultdict[int, Column] = defaultdict(list)
    for row in rows:
        for column, text in row.cells.items():
            columns[column].append((row, text))
    return dict(sorted(columns.items()))


def _repeated(groups: Iterable[Iterable[str]]) -> set[str]:
    """The texts that are in more than one of these rows or columns."""
    counts = Counter(text for group in groups for text in set(map(folded, group)))
    return {text for text, count in counts.items() if count > 1}


def _mostly_in(known: Collection[str], texts: Collection[str]) -> bool:
    return 2 * sum(folded(text) in known for text in texts) > len(texts)


def _steps(cells: Column) -> list[bool]:
    """For each number that is below a number, whether it is one away from it."""
    pairs = pairwise(text for _, text in cells)
    return [abs(int(a) - int(b)) == 1 for a, b in pairs if is_number(a) and is_number(b)]


class _Sheet:
    """The rules that need the whole sheet, since it is not yet clear where the stops begin."""

    def __init__(self, rows: list[Row], symbols: Collection[str]) -> None:
        self.rows = rows
        self.named = set(map(folded, symbols))
        self.width = max(len(row.cells) for row in rows)
        steps = {column: _steps(cells) for column, cells in _columns(rows).items()}
        #: The columns whose numbers may be stop numbers, and so say nothing about their row.
        self.counting = {column for column, each in steps.items() if 2 * sum(each) > len(each)}
        self.known = self.named | _repeated(map(self.texts, rows))

    def texts(self, row: Row) -> list[str]:
        """A row's cells without its stop number."""
        return [text for column, text in row.cells.items() if column not in self.counting]

    def header(self) -> tuple[Row | None, list[int]]:
        """The first row that names the reels, and their columns in order."""
        widest_stops = 0
        for row in self.rows[:MAX_TITLE]:
            if order := self.reels_named_in(row, widest_stops):
                return row, order
            if _mostly_in(self.known, self.texts(row)):
                widest_stops = max(widest_stops, len(row.cells))
        return None, []

    def reels_named_in(self, row: Row, widest_stops: int) -> list[int]:
        """The columns that a row heads as reels, if they are more than any stops above it."""
        texts = {column: folded(text) for column, text in row.cells.items()}
        free = {column: text for column, text in texts.items() if text not in self.named}
        numbers = {c: int(match[1]) for c, text in free.items() if (match := REEL.fullmatch(text))}
        beside = {c for c, text in free.items() if STOP.fullmatch(text) or NOTES.fullmatch(text)}
        if (stops := self.stop_column(texts, beside)) is not None:
            beside.add(stops)
        order = sorted(numbers, key=numbers.__getitem__) or sorted(texts.keys() - beside)
        if len(order) <= widest_stops:
            return []
        # A title may say "Reels" too, but it does not head every column.
        below = (len(each.cells) for each in self.rows if each.number >= row.number)
        width = max(below) - bool(self.counting) if numbers else self.width
        heads_all = len(texts) >= width and texts.keys() <= {*order, *beside}
        if len(numbers) > 1 or (heads_all and all(says_reel(free.get(c, "")) for c in order)):
            if not counts_up(map(str, sorted(numbers.values()))):
                raise ValueError(
                    f"the header in {row} must number the reels 1, 2, 3 and so on, once each; "
                    "a second set of reels needs a file or sheet of its own"
                )
            return order
        if not is_series([texts[column] for column in order]):
            return []
        could_be_stops = 2 * sum(texts[column] in self.known for column in order) >= len(order)
        if could_be_stops and not beside & self.counting:
            raise ValueError(f"{row} could be a header or the first stops; {_ADD_HEADER}")
        return order

    def stop_column(self, texts: dict[int, str], beside: Collection[int]) -> int | None:
        """The column of stop numbers, whatever heads it, if the rest of a row names the reels."""
        headings = {column: text for column, text in texts.items() if column not in beside}
        if len(texts) < self.width or names_reels(headings.values()):
            return None
        for column in sorted(self.counting & headings.keys()):
            rest = [text for other, text in headings.items() if other != column]
            if not is_number(headings[column]) and names_reels(rest):
                return column
        return None

    def below_title(self) -> list[Row]:
        """Without a header, a title has nothing known in it, and fewer cells than the stops."""
        for index, row in enumerate(self.rows[: MAX_TITLE + 1]):
            is_widest = len(row.cells) == self.width
            if is_widest or self.known.intersection(map(folded, self.texts(row))):
                is_title = all(len(above.cells) < len(row.cells) for above in self.rows[:index])
                return self.rows[index if is_title else 0 :]
        return self.rows

    def check_without_header(
        self, body: list[Row], order: list[int], columns: dict[int, Column]
    ) -> None:
        """Only what is known then tells stops from a heading, a note or stop numbers."""
        texts = {column: [text for _, text in cells] for column, cells in columns.items()}
        if all(REEL.fullmatch(folded(text)) for text in texts[min(texts)]):
            raise ValueError(f"{body[0]} runs across, but each reel must be a column")
        on_reels = self.named.union(*(map(folded, texts[column]) for column in order))
        for column in sorted(columns.keys() - order):
            could_be_symbols = 2 * sum(text in on_reels for text in texts[column]) >= len(body)
            if not order or could_be_symbols or len(texts[column]) < len(body):
                raise ValueError(
                    f"column {letters(column)}, from row {columns[column][0][0].number}, could be "
                    f"a reel or stop numbers; {_ADD_HEADER}"
                )
        shared = self.named | _repeated(map(texts.__getitem__, order)) if order[1:] else on_reels
        first = [text for column, text in body[0].cells.items() if column in order]
        is_stops = _mostly_in(self.known, first) and shared.intersection(map(folded, first))
        if not is_stops or (len(columns) == 1 and counts_up(first)):
            raise ValueError(f"{body[0]} could be a header or the first stops; {_ADD_HEADER}")
        for column in order:
            foreign = [cell for cell in columns[column] if folded(cell[1]) not in shared]
            if 2 * len(foreign) > len(columns[column]):
                row, text = foreign[0]
                raise ValueError(
                    f"{row.place(column)} holds {text!r:.60}, and little in that column is a "
                    f"symbol of the game; delete the column or, if it is a reel, {_ADD_HEADER}"
                )


def _check_rows(
    header: Row | None,
    body: list[Row],
    reels: Collection[int],
    numbering: Collection[int],
    named: set[str],
) -> None:
    """Refuses a second header, a total or a footnote, which would count as stops."""
    lines = [[folded(text) for c, text in row.cells.items() if c in reels] for row in body]
    known = named | _repeated(lines)
    # Where many rows have symbols of their own, one more such row is no sign of anything.
    are_few = 4 * sum(bool(line) and known.isdisjoint(line) for line in lines) <= len(body)
    for row, line in zip(body, lines, strict=True):
        if any(TOTAL.fullmatch(text) for text in line if text not in named):
            raise ValueError(f"{row} looks like a note or a total, or heads weights; delete it")
        if not line or named.intersection(line):
            continue
        if (header and row.cells == header.cells) or any(map(REEL.fullmatch, line)):
            raise ValueError(
                f"{row} is a header below the first stops; each set of reels needs its own file "
                "or sheet"
            )
        # Reels that are all alike have such rows. At the top, so has a header of two rows.
        is_one_word = line == line[:1] * len(reels) and re.search(r"[^-=_*.\d ]", line[0])
        is_sure = row.cells.keys() & numbering or (is_one_word and row is not body[0])
        if are_few and known.isdisjoint(line) and not is_sure:
            raise ValueError(
                f"{row} looks like a note or a total, since the game does not use those symbols "
                "elsewhere; delete it or, if it holds stops, number all the stops in a column "
                "headed 'Stop'"
            )


def _check_reels(body: list[Row], reels: dict[int, Column], named: set[str]) -> None:
    """Each reel runs down from the first row without a hole, and does not end in its own length."""
    inner = {text for stops in reels.values() for _, text in stops[:-1]} | named
    for number, (column, stops) in enumerate(reels.items(), 1):
        if not stops:
            raise ValueError(f"reel {number}, in column {letters(column)}, has no stops")
        for row, (filled, _) in zip(body, stops, strict=False):
            if row is not filled:
                raise ValueError(
                    f"{row.place(column)} is a hole: it is empty, but reel {number} goes on in row "
                    f"{filled.number}; give that stop a symbol, such as 'blank', or close the gap"
                )
        row, last = stops[-1]
        if last == str(len(stops) - 1) and last not in inner and not counts_up(t for _, t in stops):
            raise ValueError(
                f"{row.place(column)} looks like the reel's length, {last}, not a stop; delete it"
            )


def filler(strips: list[list[str]], named: Collection[str] = ()) -> str | None:
    """A symbol that could be padding or an end mark, since it is nowhere but at reels' ends."""
    is_even = len(strips) > 1 and len(set(map(len, strips))) == 1
    are_alike = all(strip == strips[0] for strip in strips)
    for last in dict.fromkeys(strip[-1] for strip in strips if folded(strip[-1]) not in named):
        if any(a == last != b for strip in strips for a, b in pairwise(strip)):
            continue
        # Dice and coins all end in one face.
        is_once_each = all(strip.count(last) == 1 for strip in strips)
        if not are_alike if is_once_each else is_even:
            return last
    return None


def _saved_ends(header: Row | None, body: list[Row], reels: dict[int, Column]) -> set[str]:
    """The reels' last symbols, if the sheet is laid out as by `save`, which never pads."""
    saved = ["Stop", *(f"Reel {number}" for number in range(1, len(reels) + 1))]
    if not header or [*header.cells.values()] != saved or body[0].cells.get(1) != "0":
        return set()
    return {folded(stops[-1][1]) for stops in reels.values()} - {"-1"}


def _check_padding(reels: dict[int, Column], named: set[str]) -> None:
    strips = [[text for _, text in stops] for stops in reels.values()]
    if last := filler(strips, named):
        cells = ((row, c) for c, stops in reels.items() for row, text in stops if text == last)
        row, column = min(cells, key=lambda cell: cell[0].number)
        raise ValueError(
            f"{row.place(column)}: {last!r:.60} looks like padding, since the game does not name "
            "it and it only ends reels; empty those cells, as reels may differ in length, or, if "
            f"they are stops, head each reel with its length, as in {heading(1, strips[0])!r}"
        )


def heading(number: int, strip: list[str]) -> str:
    """A reel's heading that leaves no doubt where it ends."""
    return f"Reel {number} ({len(strip)} stops)"


def _check_numbering(column: int, numbers: Column, title: str) -> None:
    """Numbers out of step show that rows were lost, repeated or sorted."""
    for due, (row, text) in enumerate(numbers, 1 if numbers[0][1].strip("0") else 0):
        is_due = is_number(text) and int(text) == due
        if not is_due or "weight" in title:
            raise ValueError(
                f"{row.place(column)} holds {text!r:.60}"
                + f" where stop number {due} is due" * (not is_due)
                + "; a sheet holds strips, headed 'Reel 1' and so on, and beside them only stop "
                "numbers in order and 'Notes'. Weights and counts go in the game's file"
            )

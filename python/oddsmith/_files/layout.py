"""Finds the reels in a sheet: below any title and header, and beside any stop numbers.

What a row or column is follows from its words, and from the symbols that the game names. Where
those leave a doubt, the sheet is refused, since a stop too many or too few changes the odds.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from itertools import pairwise, takewhile

from .cells import Row, letters
from .symbols import folded

#: A reel's stops, each with the row that it is in, and the reel's column.
Column = list[tuple[Row, str]]

#: Rows that may come before the header.
MAX_TITLE = 50

_REEL = re.compile(r"(?:.*[^a-z])?(?:reel|strip|wheel|column|col)s?[ _#.:-]*(\d\d?)(?:\D.*)?")
_STOP = re.compile(r"(?:reel|strip)?[ _]?(?:stop|pos|position|index|idx|row|no|nr|number|id|#).*")
_REMARK = re.compile(r"(?:note|comment|remark)s?")
_SERIES = (
    "a b c d e f g h",
    "i ii iii iv v vi vii",
    "one two three four five six seven",
    "first second third fourth fifth sixth seventh",
    "1st 2nd 3rd 4th 5th 6th 7th",
    "left middle right",
    "left centre right",
    "left center right",
)
_ADD_HEADER = "put a header such as 'Reel 1', 'Reel 2' directly above the first stops"
_SECOND_HEADER = "is a header below the first stops; each set of reels needs its own file or sheet"


def find_reels(rows: list[Row], symbols: Collection[str]) -> dict[int, Column]:
    """The reels in their order, each under the number of its column."""
    if not rows:
        raise ValueError("it is empty")
    return _Layout(rows, symbols).reels()


def _is_number(text: str) -> bool:
    return text.isascii() and text.isdigit() and len(text) < 10


def _counts_up(texts: Iterable[str]) -> bool:
    """Whether these are 0, 1, 2 and so on, or 1, 2, 3."""
    numbers = [int(text) if _is_number(text) else -1 for text in texts]
    return any(numbers == list(range(first, first + len(numbers))) for first in (0, 1))


def _is_series(words: list[str]) -> bool:
    """Whether these count like headings, such as I, II, III or Walze 1, Walze 2."""
    if any(words == series.split()[: len(words)] for series in _SERIES):
        return True
    stems = {re.sub(r"[0-9]+", "#", word, count=1) for word in words}
    numbers = [re.sub(r"\D", "", word) for word in words]
    return len(stems) == 1 and _counts_up(numbers)


class _Layout:
    def __init__(self, rows: list[Row], symbols: Collection[str]) -> None:
        self.rows = rows
        self.named = set(map(folded, symbols))
        self.fold = {text: folded(text) for text in {t for r in rows for t in r.cells.values()}}
        self.width = max(len(row.cells) for row in rows)
        self.counted = self.numberings(rows)
        self.count_rows(rows, self.counted)

    def count_rows(self, rows: list[Row], skipped: Collection[int]) -> None:
        """Notes in how many rows each text occurs, outside the `skipped` columns."""
        self.rows_with = Counter(
            text
            for row in rows
            for text in {self.fold[t] for column, t in row.cells.items() if column not in skipped}
        )

    def is_symbol(self, text: str) -> bool:
        """Whether the game names it, or it occurs in more than one row."""
        return self.fold[text] in self.named or self.rows_with[self.fold[text]] > 1

    @staticmethod
    def numberings(rows: list[Row]) -> set[int]:
        """The columns in which a number is mostly followed by the next, as stop numbers are."""
        steps: Counter[int] = Counter()
        for above, below in pairwise(rows):
            for column, text in below.cells.items():
                last = above.cells.get(column, "")
                if _is_number(text) and _is_number(last):
                    steps[column] += 1 if abs(int(text) - int(last)) == 1 else -1
        return {column for column, lead in steps.items() if lead > 0}

    def headings(self, row: Row) -> dict[int, int]:
        """If this row is a header, each reel's column with the reel's number."""
        texts = {column: self.fold[text] for column, text in row.cells.items()}
        others = {
            column: text
            for column, text in texts.items()
            if text in self.named or not (_STOP.fullmatch(text) or _REMARK.fullmatch(text))
        }
        worded = {c: int(match[1]) for c, t in texts.items() if (match := self.reel_heading(t))}
        below = (len(each.cells) for each in self.rows if each.number >= row.number)
        is_lone = len(worded) == len(others) == 1 and len(texts) >= max(below) - bool(self.counted)
        if len(worded) > 1 or is_lone:
            return worded
        in_order = {column: number for number, column in enumerate(others, 1)}
        words = [re.sub(r" ?\b(?:reel|strip|wheel)\b ?", "", text) for text in others.values()]
        if others and len(texts) == self.width and set(words) <= {"", "symbol", "symbols"}:
            return {} if self.named & set(others.values()) else in_order
        if len(words) < 2 or not _is_series(words):
            return {}
        # Such as 1, 2, 3 or A, B, C or R1, R2, R3, which could be symbols too.
        if 2 * sum(self.is_symbol(row.cells[column]) for column in others) < len(others):
            return in_order
        if any(column in self.counted for column in texts.keys() - others):
            return in_order
        above = takewhile(lambda each: each is not row, self.rows)
        if not any(len(each.cells) >= len(others) and self.is_stops(each) for each in above):
            raise ValueError(f"{row} could be a header or the first stops; {_ADD_HEADER}")
        return {}

    def reel_heading(self, text: str) -> re.Match[str] | None:
        return None if text in self.named else _REEL.fullmatch(text)

    def rest(self, row: Row) -> list[str]:
        """A row's cells without its stop number."""
        return [text for column, text in row.cells.items() if column not in self.counted]

    def is_stops(self, row: Row) -> bool:
        texts = self.rest(row)
        return 2 * sum(map(self.is_symbol, texts)) > len(texts)

    def reels(self) -> dict[int, Column]:
        header, order, body = self.split()
        if not body:
            raise ValueError("it has no stops")
        columns: defaultdict[int, Column] = defaultdict(list)
        for row in body:
            for column, text in row.cells.items():
                columns[column].append((row, text))
        if header:
            numbering = self.beside_header(header, order, columns)
        else:
            order, numbering = self.without_header(body, columns)
        for column in numbering:
            _check_numbering(column, columns[column])
        self.count_rows(body, columns.keys() - set(order))
        reels = {column: columns[column] for column in order}
        self.check_rows(header, body, reels, numbering)
        for number, (column, stops) in enumerate(reels.items(), 1):
            if not stops:
                raise ValueError(f"reel {number}, in column {letters(column)}, has no stops")
            for row, (filled, _) in zip(body, stops, strict=False):
                if row is not filled:
                    raise ValueError(
                        f"{row.place(column)} is a hole: it is empty, but reel {number} goes on in "
                        f"row {filled.number}; give that stop a symbol, such as 'blank', or close "
                        "the gap"
                    )
        return reels

    def split(self) -> tuple[Row | None, list[int], list[Row]]:
        """The header if there is one, the reels' columns by its numbers, and the rows of stops."""
        for index, row in enumerate(self.rows[:MAX_TITLE]):
            if numbers := self.headings(row):
                if not _counts_up(map(str, sorted(numbers.values()))):
                    raise ValueError(
                        f"the header in {row} must number the reels 1, 2, 3 and so on, once each; "
                        "a second set of reels needs a file or sheet of its own"
                    )
                for above in self.rows[:index]:
                    if len(above.cells) >= len(numbers) and self.is_stops(above):
                        raise ValueError(f"{row} {_SECOND_HEADER}")
                return row, sorted(numbers, key=numbers.__getitem__), self.rows[index + 1 :]
            if len(row.cells) == self.width and self.is_stops(row):
                break
        # Only a row that leaves some reel empty can be told from stops without a header.
        full = Counter(len(row.cells) for row in self.rows if len(row.cells) > 1).most_common()
        least = max((cells for cells, rows in full if rows > 1), default=self.width)
        start = 0
        for row in self.rows[:MAX_TITLE]:
            if len(row.cells) >= least or any(map(self.is_symbol, self.rest(row))):
                break
            start += 1
        return None, [], self.rows[start:]

    def beside_header(self, header: Row, order: list[int], columns: dict[int, Column]) -> list[int]:
        """The columns of stop numbers. Any other that is not a reel must be headed as notes."""
        numbering = []
        for column in sorted(columns.keys() - set(order)):
            heading = self.fold.get(header.cells.get(column, ""), "")
            (row, text), texts = columns[column][0], [text for _, text in columns[column]]
            if _REMARK.fullmatch(heading):
                continue
            is_plain = _counts_up(texts) and len(texts) > 1 and "weight" not in heading
            if is_plain or _STOP.fullmatch(heading) or (_is_number(text) and not heading):
                numbering.append(column)
            elif heading in ("symbol", "symbols"):
                raise ValueError(
                    f"column {letters(column)} lists symbols, but a sheet holds strips, with a "
                    "stop in each cell; write counts in the game's file, as in { Bell = 3 }"
                )
            else:
                raise ValueError(
                    f"{row.place(column)} holds {text!r:.60}, but the header in row "
                    f"{header.number} does not make that column a reel or stop numbers; head it "
                    f"'Reel {len(order) + 1}', 'Stop' or 'Notes', or delete it"
                )
        return numbering

    def without_header(
        self, body: list[Row], columns: dict[int, Column]
    ) -> tuple[list[int], list[int]]:
        """The reels' columns, and those of stop numbers."""
        numbering = sorted(self.numberings(body)) if len(columns) > 1 else []
        order = sorted(columns.keys() - set(numbering))
        texts = {column: {self.fold[text] for _, text in columns[column]} for column in columns}
        columns_with = Counter(text for column in order for text in texts[column])
        if all(map(self.reel_heading, texts[min(texts)])):
            raise ValueError(f"{body[0]} runs across, but each reel must be a column")
        for column in numbering:
            is_known = all(text in self.named or columns_with[text] for text in texts[column])
            if not order or is_known or len(columns[column]) < len(body):
                raise ValueError(
                    f"column {letters(column)}, from row {columns[column][0][0].number}, could be "
                    f"a reel or stop numbers; {_ADD_HEADER}"
                )

        def is_shared(text: str) -> bool:
            return self.fold[text] in self.named or columns_with[self.fold[text]] >= min(
                2, len(order)
            )

        if not (any(map(is_shared, self.rest(body[0]))) and self.is_stops(body[0])):
            raise ValueError(
                f"{body[0]} could be a header or the first stops, since the game does not use "
                f"those symbols elsewhere; {_ADD_HEADER}"
            )
        if len(columns) == 1 and _counts_up(body[0].cells.values()):
            raise ValueError(f"{body[0]} could be a header or the first stop; {_ADD_HEADER}")
        for column in order if len(order) > 1 else ():
            foreign = [stop for stop in columns[column] if not is_shared(stop[1])]
            if 2 * len(foreign) > len(columns[column]):
                row, text = foreign[0]
                raise ValueError(
                    f"{row.place(column)} holds {text!r:.60}, and little in that column is a "
                    f"symbol of the game; delete the column or, if it is a reel, {_ADD_HEADER}"
                )
        return order, numbering

    def check_rows(
        self, header: Row | None, body: list[Row], reels: dict[int, Column], numbering: list[int]
    ) -> None:
        """Refuses a second header, a total or a footnote, which would count as stops."""
        strays = []
        for row in body:
            texts = [row.cells[column] for column in row.cells if column in reels]
            if texts and not self.named.intersection(map(self.fold.__getitem__, texts)):
                is_repeat = header and len(set(texts)) > 1 and row.cells == header.cells
                if is_repeat or any(self.reel_heading(self.fold[text]) for text in texts):
                    raise ValueError(f"{row} {_SECOND_HEADER}")
                if not any(map(self.is_symbol, texts)):
                    strays.append((row, texts))
        # Where most rows have symbols of their own, one more such row is no sign of anything.
        for row, texts in strays if 4 * len(strays) <= len(body) else ():
            # Reels that are all alike have such rows, but so has a header of two rows.
            is_one_word = len(texts) == len(reels) and len(set(texts)) == 1 and row is not body[0]
            is_numbered = any(column in row.cells for column in numbering)
            if not is_numbered and not (is_one_word and re.search(r"[^-=_*.\d ]", texts[0])):
                raise ValueError(
                    f"{row} looks like a note or a total, since the game does not use those "
                    "symbols elsewhere; delete it or, if it holds stops, number all the stops in a "
                    "column headed 'Stop'"
                )
        inner = {text for stops in reels.values() for _, text in stops[:-1]}
        for column, stops in reels.items():
            row, text = stops[-1] if stops else (body[0], "")
            is_length = text == str(len(stops) - 1) and text not in inner | self.named
            if is_length and not _counts_up(text for _, text in stops):
                raise ValueError(
                    f"{row.place(column)} looks like the reel's length, {text}, not a stop; "
                    "delete it"
                )


def _check_numbering(column: int, numbers: Column) -> None:
    """Numbers out of step show that rows were lost, repeated or sorted."""
    first = numbers[0][1]
    for due, (row, text) in enumerate(numbers, 0 if first.strip("0") == "" else 1):
        if not _is_number(text) or int(text) != due:
            raise ValueError(
                f"{row.place(column)} holds {text!r:.60} where stop number {due} is due; number "
                "the stops in order, and delete any row that holds no stops"
            )

"""Reading adjustments.csv, where the teacher corrects marks."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from .._errors import SetupError
from .._words import plain
from .sheets import CsvReader, Row, number, read_sheet

ADJUSTMENTS = "adjustments.csv"
HEADER = ["student", "points", "score", "comment"]


@dataclass(frozen=True)
class Adjustment:
    """Points to add, or a score to set, or only a comment."""

    points: float | None
    score: float | None
    comment: str
    row_key: str  # the row's cells, joined. The ledger knows it by this, so a reworded row is new.


def read_adjustments(
    path: Path, read_csv: CsvReader, find: Callable[[str], str]
) -> dict[str, list[Adjustment]]:
    """Each student's adjustments, by the name that `find` gives for what the teacher typed."""
    rows = read_sheet(path, read_csv, _is_header)
    if not rows:
        return {}
    if not _is_header(rows[0]):
        raise SetupError(f"{path} needs a row of headings: {', '.join(HEADER)}")
    headings = _headings(rows[0])
    if twice := [name for name in HEADER if headings.count(name) > 1]:
        raise SetupError(f"{path} has two columns called {twice[0]}")
    columns = {name: headings.index(name) for name in HEADER if name in headings}

    adjustments: dict[str, list[Adjustment]] = defaultdict(list)
    for row in rows[1:]:
        if _is_header(row) or not any(row[columns.get(name)] for name in HEADER[1:]):
            continue
        try:
            adjustment = _adjustment(row, columns, len(headings))
            name = find(row[columns["student"]])
            adjustments[name].append(adjustment)
            if sum(each.score is not None for each in adjustments[name]) > 1:
                raise SetupError(f"an earlier row sets the score of {name} too; keep one")
        except SetupError as error:
            raise SetupError(f"{path}, row {row.number}: {plain(str(error))}") from None
    return dict(adjustments)


def _adjustment(row: Row, columns: dict[str, int], width: int) -> Adjustment:
    """That of one row. `columns` has the index of each heading, of which there are `width`."""
    student, points, score, comment = (row[columns.get(name)] for name in HEADER)
    if not student:
        raise SetupError("it names no student")
    comment_at = columns.get("comment", width)
    if (
        comment_at == width - 1
    ):  # the last column, which may be typed with commas and without quotes
        if points and columns.get("score") == comment_at - 1 and not score[:1].isdigit():
            comment_at, score = comment_at - 1, ""  # as in "Jo Li,-2,Late"
        comment = ", ".join(filter(None, row.cells[comment_at:]))
    for name, cell in [("points", points), ("score", score)]:
        if cell and number(cell) is None:
            raise SetupError(f'{name} must be a number such as 2 or -0.5, not "{cell}"')
        after = columns.get(name, width) + 1
        # An unquoted decimal comma splits a number, and its digits land in the next cell.
        if cell and row[after].isdigit() and after in (width, columns.get("comment")):
            raise SetupError(
                f'"{cell},{row[after]}" may be one number or two cells; write {name} with a '
                "decimal point, and a comment in words"
            )
    if points and score:
        raise SetupError(f'it has both points, "{points}", and a score, "{score}"; give one')
    typed = ",".join([student, f"={score}" if score else points, comment])
    return Adjustment(number(points), number(score), comment, typed)


def _headings(row: Row) -> list[str]:
    """The row's headings, where "point" and "comments" count as "points" and "comment"."""
    names = {name.removesuffix("s"): name for name in HEADER}
    return [names.get(heading.removesuffix("s"), heading) for heading in row.headings()]


def _is_header(row: Row) -> bool:
    headings = _headings(row)
    return "student" in headings and ("points" in headings or "score" in headings)

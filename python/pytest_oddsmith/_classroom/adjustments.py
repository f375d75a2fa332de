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
HEADER = ["student", "points", "comment"]


@dataclass(frozen=True)
class Adjustment:
    points: float | None  # none, for a comment alone
    comment: str
    row: str  # as it was typed


def read_adjustments(
    path: Path, read_csv: CsvReader, find: Callable[[str], str]
) -> dict[str, list[Adjustment]]:
    """Each student's adjustments, by the name that `find` gives for what the teacher typed."""
    rows = read_sheet(path, read_csv, _is_header)
    if not rows:
        return {}
    if not _is_header(rows[0]):
        raise SetupError(f"{path} needs a row of headings: {', '.join(HEADER)}")
    headings = [heading.removesuffix("s") for heading in rows[0].headings()]
    if twice := [name for name in HEADER if headings.count(name.removesuffix("s")) > 1]:
        raise SetupError(f"{path} has two columns called {twice[0]}")
    student, points = headings.index("student"), headings.index("point")
    comment = headings.index("comment") if "comment" in headings else None

    adjustments = defaultdict(list)
    for row in rows[1:]:
        if _is_header(row) or not (row[points] or row[comment]):
            continue
        try:
            text = row[comment]
            if comment == len(headings) - 1:  # typed with commas, and without quotes
                text = ", ".join(filter(None, row.cells[comment:]))
            if row[points + 1].isdigit() and (comment or len(headings)) == points + 1:
                raise SetupError(
                    f'"{row[points]},{row[points + 1]}" may be one number or two cells; write '
                    "points with a decimal point, and a comment in words"
                )
            if not row[student]:
                raise SetupError("it names no student")
            name = find(row[student])
            if row[points] and number(row[points]) is None:
                raise SetupError(f'points must be a number such as 2 or -0.5, not "{row[points]}"')
        except SetupError as error:
            raise SetupError(f"{path}, row {row.number}: {plain(str(error))}") from None
        typed = ",".join([row[student], row[points], text])
        adjustments[name].append(Adjustment(number(row[points]), text, typed))
    return dict(adjustments)


def _is_header(row: Row) -> bool:
    return {"student", "point"} <= {heading.removesuffix("s") for heading in row.headings()}

"""Reading the marks back from a folder without a ledger: it is from 0.1.0, or has lost it."""

from __future__ import annotations

import contextlib
import re
from collections import Counter
from pathlib import Path

from .._errors import SetupError
from .._submission.sources import decode
from .gradebook import FIRST_COLUMNS, GRADES, LAST_COLUMNS
from .records import Ledger, Mark, Record
from .sheets import CsvReader, Row, number, read_sheet, tidy_number


def take_over(out: Path, read_csv: CsvReader) -> Ledger:
    """A ledger from grades.csv and the feedback. Its marks have no known `Basis`, so a student who
    is in a download again is graded again."""
    rows = read_sheet(out / GRADES, read_csv, _is_header)
    if not rows or not _is_header(rows[0]):
        raise SetupError(
            f"{out / GRADES} does not begin with the columns {', '.join(FIRST_COLUMNS)}, so its "
            "marks cannot be kept; move it away, or give another --out"
        )
    header = rows[0].cells
    # 0.1.0 wrote no columns after the rubric's lines.
    lines_end = next(
        (c for c in range(len(header)) if header[c : c + 4] == LAST_COLUMNS), len(header)
    )
    assignment, feedback = _feedback(out, {row[0] for row in rows})
    ledger = Ledger(assignment, lines=header[3:lines_end])
    imported = _imported(out, read_csv)
    for row in rows[1:]:
        if not row[0]:
            continue
        last_cells = Row(row.number, row.cells[lines_end:] if lines_end < len(header) else [])
        platform, id = imported.get(row[0], ("plain", last_cells[0]))
        record = Record(row[0].removesuffix(f" ({id})"), id, platform, late=bool(last_cells[1]))
        if (score := number(row[1])) is None:
            record.pending_reason = "it had no score in the earlier gradebook"
            record.notes = [f'its score was "{row[1]}"'] if row[1] else []
        else:
            score = tidy_number(score - (number(last_cells[2]) or 0))
            record.mark = _mark(score, row, ledger.lines, feedback.get(row[0], ""))
        ledger.records.append(record)
    return ledger


def _is_header(row: Row) -> bool:
    return row.cells[:3] == FIRST_COLUMNS


def _mark(score: float, row: Row, names: list[str], feedback: str) -> Mark:
    cells = {name: number(row[column]) for column, name in enumerate(names, 3)}
    lines = {name: earned for name, earned in cells.items() if earned is not None}
    out_of = number(row[2]) or 0
    failures, previous = {}, ""
    for name, indented in re.findall(r"^FAIL +\S+  (.*)((?:\n {8}.*)*)", feedback, re.MULTILINE):
        text = "\n".join(line.strip() for line in indented.strip().split("\n"))
        failures[name] = previous = previous if text == "The same." else text
    feedback_scores = re.findall(r"^Score: ([\d.]+)/", feedback, re.MULTILINE)
    is_hand_corrected = (
        f"{score:g}" != feedback_scores[-1]
        if feedback_scores
        else score != tidy_number(sum(lines.values()))
    )
    if not feedback_scores:
        feedback = f"Score: {score:g}/{out_of:g}"
    elif is_hand_corrected:
        feedback += f"\nCorrected score: {score:g}/{out_of:g}"
    notes = ["the score was corrected by hand"] if is_hand_corrected else []
    return Mark(
        score, out_of, lines, failures, feedback, notes, is_hand_corrected=is_hand_corrected
    )


def _feedback(out: Path, names: set[str]) -> tuple[str, dict[str, str]]:
    """The assignment, and each student's feedback. A file is headed "student: assignment"."""
    found = []
    for path in sorted(out.glob("feedback/*.txt"), key=lambda path: -path.stat().st_mtime):
        heading, _, text = decode(path.read_bytes()).partition("\n")
        name, _, assignment = heading.rpartition(": ")
        adjustments = r"(?m)^(Adjustment of [-+]|Score set to |Comment: |Final score: ).*\n?"
        if name:
            found.append((assignment, name, re.sub(adjustments, "", text).strip("\n")))
    # Files of an earlier assignment may remain. Take the one that most of `names` have.
    votes = Counter(assignment for assignment, name, _ in found if name in names)
    assignment = max(votes, key=votes.__getitem__, default="")
    return assignment, {name: text for title, name, text in found if title == assignment}


def _imported(out: Path, read_csv: CsvReader) -> dict[str, tuple[str, str]]:
    """The platform and id of each student in an import file."""
    found = {}
    for platform, name, id in (("canvas", 0, 1), ("moodle", 1, 0)):
        with contextlib.suppress(FileNotFoundError):
            for row in read_sheet(out / f"{platform}.csv", read_csv, lambda row: bool(row[3]))[1:]:
                found[row[name]] = platform, row[id].removeprefix("Participant ")
    return found

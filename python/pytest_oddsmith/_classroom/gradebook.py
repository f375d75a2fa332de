"""The class as the teacher sees it: a row for each student, in files and in a summary."""

from __future__ import annotations

import statistics
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from .._errors import SetupError
from .._submission.unpacking import portable
from .._words import count, did_you_mean, plain
from .adjustments import Adjustment, read_adjustments
from .platforms import PLATFORMS
from .records import Ledger, Record
from .roster import Directory, Person, pair_up
from .sheets import CsvReader, tidy_number, write_sheet

GRADES = "grades.csv"
FIRST_COLUMNS = ["student", "score", "max_score"]
LAST_COLUMNS = ["id", "late", "adjustment", "note"]
NOTHING = "nothing was handed in"
NOT_REACHED = "the run has not reached it"


@dataclass
class Row:
    label: str  # the name, made unique
    record: Record
    listed: Person | None  # as the roster has them
    feedback_file: str = ""
    adjustments: list[Adjustment] = field(default_factory=list)

    @property
    def adjustment(self) -> float | None:
        points = [each.points for each in self.adjustments if each.points is not None]
        return tidy_number(sum(points)) if points else None

    @property
    def score(self) -> float | None:
        """Where no run can give a mark, the teacher's points are the mark."""
        points = self.adjustment
        if self.record.mark:
            return tidy_number(self.record.mark.score + (points or 0))
        return points if self.record.held and points is not None and points >= 0 else None


#: For each platform that imports marks: the headings, given the assignment, and a student's cells.
_IMPORTS: dict[str, tuple[Callable[[str], list[str]], Callable[[Row], list[object]]]] = {
    "canvas": (
        lambda assignment: ["Student", "ID", "Section", assignment],
        lambda row: [row.label, row.record.id, "", row.score],
    ),
    "moodle": (
        lambda _: ["Identifier", "Full name", "Grade", "Last modified (grade)"],
        lambda row: [f"Participant {row.record.id}", row.label, row.score, ""],
    ),
}
IMPORT_FILES = [f"{platform}.csv" for platform in _IMPORTS]


class Gradebook:
    """A row for every student from the start. Whoever is not graded has a blank, never a zero."""

    def __init__(self, ledger: Ledger, max_score: float, rubric: str) -> None:
        self._ledger = ledger
        self._max_score = max_score
        self._rubric = rubric
        self.rows = _rows(ledger)
        self._imports = {r.platform for r in ledger.records if r.id and r.platform in _IMPORTS}

    def adjust(self, path: Path, read_csv: CsvReader) -> None:
        own = Directory(Person(row.record.name, [row.record.id]) for row in self.rows)
        listed = Directory(row.listed or Person("", []) for row in self.rows)
        labels = [row.label for row in self.rows]

        def find(text: str) -> str:
            if text in labels:
                return text
            places = own.named(text) | listed.named(text) | own.with_id(text) | listed.with_id(text)
            if len(places) > 1:
                names = " or ".join(f'"{labels[place]}"' for place in sorted(places))
                raise SetupError(f'"{text}" could be {names}; write one of those')
            if not places:
                advice = did_you_mean(text, labels) or f"; write the name as {GRADES} has it"
                raise SetupError(f'there is no student "{text}"{advice}')
            return labels[min(places)]

        adjustments = read_adjustments(path, read_csv, find)
        for row in self.rows:
            row.adjustments = adjustments.get(row.label, [])

    def remember_whole_scores(self) -> None:
        """Points that were meant as the mark must not be added to a later one unseen."""
        before = set(self._ledger.whole_scores)
        self._ledger.whole_scores = [
            each.row
            for row in self.rows
            for each in row.adjustments
            if each.row in before or (not row.record.mark and row.score and each.points)
        ]

    def notes(self, row: Row) -> list[str]:
        """Everything about this row that is worth a look."""
        record, mark, score = row.record, row.record.mark, row.score
        notes = [f"not graded: {record.waiting}" if record.waiting else record.held, *record.notes]
        if mark:
            if record.held or record.waiting:
                notes.append("the mark is from an earlier run")
            if not mark.basis.rubric:
                notes.append("the mark was taken over from an earlier gradebook")
            elif mark.basis.rubric != self._rubric:
                notes.append("the mark is from an earlier text of the rubric")
            notes += [*mark.notes, record.earlier]
            if any(each.row in self._ledger.whole_scores for each in row.adjustments):
                notes.append(
                    "the adjustment was the whole score, and is now added to a mark; delete or "
                    "reword its row"
                )
        if score is None and row.adjustment is not None:
            notes.append("the adjustment has no mark to be added to")
        if score is not None and not 0 <= score <= self._out_of(row):
            notes.append("the score is below 0" if score < 0 else "the score is above the maximum")
        if score is not None and self._imports and not self._is_imported(row):
            notes.append("not in the import file, for want of the platform's id")
        if self._ledger.roster and not row.listed:
            notes.append("not on the roster")
        return [plain(note, one_line=True) for note in notes if note]

    def _out_of(self, row: Row) -> float:
        return row.record.mark.max_score if row.record.mark else self._max_score

    def _is_imported(self, row: Row) -> bool:
        return bool(row.record.id) and row.record.platform in self._imports

    def faults(self) -> list[tuple[str, int, str]]:
        """Each line that anyone lost, how many lost it, and an example; the commonest first."""
        marks = [row.record.mark for row in self.rows if row.record.mark]
        lost = [pair for mark in marks for pair in mark.lost.items()]
        faults = []
        for name, times in Counter(name for name, _ in lost).most_common():
            examples = Counter(text for line, text in lost if line == name and text)
            faults.append((name, times, max(examples, key=examples.__getitem__, default="")))
        return faults

    def files(self) -> dict[str, bytes]:
        """All that the grader writes for people, by path."""
        lines = self._ledger.lines
        grades: list[list[object]] = [[*FIRST_COLUMNS, *lines, *LAST_COLUMNS]]
        files = {}
        for row in self.rows:
            record = row.record
            earned = record.mark.lines if record.mark else {}
            shown_id = record.id or (row.listed.ids[0] if row.listed and row.listed.ids else "")
            last = [
                shown_id,
                "yes" if record.late else "",
                row.adjustment,
                "; ".join(note.rstrip(".") for note in self.notes(row)),
            ]
            grades.append([row.label, row.score, self._out_of(row), *map(earned.get, lines), *last])
            has_reason = (record.held or record.waiting) not in (NOTHING, NOT_REACHED)
            if record.mark or row.score is not None or has_reason:
                files[row.feedback_file] = self._feedback(row).encode()
        files[GRADES] = write_sheet(grades)
        files["faults.csv"] = write_sheet([("line", "students", "example"), *self.faults()])
        for platform in self._imports:
            headings, cells = _IMPORTS[platform]
            rows = [r for r in self.rows if r.record.platform == platform and self._is_imported(r)]
            marked = [cells(row) for row in rows if row.score is not None]
            files[f"{platform}.csv"] = write_sheet([headings(self._ledger.assignment), *marked])
        return files

    def _feedback(self, row: Row) -> str:
        text = [f"{plain(row.label, one_line=True)}: {self._ledger.assignment}", ""]
        if row.record.mark:
            text.append(row.record.mark.feedback)
        elif row.score is None:
            text.append(f"Not graded: {plain(row.record.held or row.record.waiting)}")
        for each in row.adjustments:
            points = "Comment" if each.points is None else f"Adjustment of {each.points:+g}"
            text.append(f"{points}: {plain(each.comment)}" if each.comment else points)
        if row.adjustment is not None and row.score is not None:
            text.append(f"Final score: {row.score:g}/{self._out_of(row):g}")
        return "\n".join([*text, ""])

    def summary(self) -> str:
        scores = [row.score for row in self.rows if row.score is not None]
        text = [f"Graded {len(scores)} of {count(len(self.rows), 'student')}."]
        if scores:
            text[0] += f" Mean score: {statistics.mean(scores):.1f}/{self._max_score:g}."
        if faults := self.faults():
            text += ["", "The commonest faults:"]
            text += [f"{times:>5}  {name}" for name, times, _ in faults[:10]]
        by_note: dict[str, list[str]] = {}
        for row in self.rows:
            for note in self.notes(row):
                by_note.setdefault(note, []).append(plain(row.label, one_line=True))
        if by_note:
            text += ["", "Worth a look:"]
            for note, names in by_note.items():
                more = f" and {len(names) - 8:,} more" if len(names) > 8 else ""
                text.append(f"  {'; '.join(names[:8])}{more}: {note}")
        return "\n".join(text)


def describe_source(platform: str) -> str:
    title = PLATFORMS[platform].title
    return f"The download has {title}." if platform == "plain" else f"The download is from {title}."


def _rows(ledger: Ledger) -> list[Row]:
    pairs = pair_up(ledger.roster, [Person(r.name, [r.id]) for r in ledger.records])
    rows = [
        Row(record.name, record, ledger.roster[pairs[place]] if place in pairs else None)
        for place, record in enumerate(ledger.records)
    ]
    present = set(pairs.values())
    for place, person in enumerate(ledger.roster):
        if place not in present:
            absent = Record(person.name, "".join(person.ids[:1]), held=NOTHING)
            rows.append(Row(person.name, absent, person))

    # Rows are in the order of their coming, so a later student never takes an earlier one's name.
    namesakes = Counter(row.label for row in rows)
    labels, stems = set(), set()
    for row in rows:
        if namesakes[row.label] > 1 and row.record.id:
            row.label += f" ({row.record.id})"
        while row.label in labels:
            row.label += "_"
        labels.add(row.label)
        stem = portable(row.label.replace("/", "_")).lstrip(".")
        while not stem or stem.casefold() in stems:  # many file systems ignore case
            stem += "_"
        stems.add(stem.casefold())
        row.feedback_file = f"feedback/{stem}.txt"
    return sorted(rows, key=lambda row: (row.label.casefold(), row.label))

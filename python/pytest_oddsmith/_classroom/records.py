"""What a gradebook remembers between runs. All its other files are written from this."""

from __future__ import annotations

import json
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from .._report import Report
from .downloads import Student
from .roster import Person

FORMAT = 2


@dataclass(frozen=True)
class Basis:
    """Digests of all that a mark depends on. An empty one is not known."""

    work: str = ""
    rubric: str = ""
    grader: str = ""


@dataclass(frozen=True)
class Mark:
    score: float
    max_score: float
    lines: dict[str, float]  # what each line of the rubric earned
    lost: dict[str, str]  # the feedback on each line that failed
    feedback: str
    notes: list[str] = field(default_factory=list)
    seed: int | None = None
    basis: Basis = Basis()
    by_hand: bool = False  # the score was typed into a grades.csv that was then taken over

    @classmethod
    def of(cls, report: Report, basis: Basis) -> Mark:
        return cls(
            report.score,
            report.max_score,
            {line.name: line.score for line in report.lines},
            {line.name: line.feedback for line in report.lines if not line.passed},
            report.table(),
            list(report.flags.values()),
            report.seed,
            basis,
        )


@dataclass(frozen=True)
class Held:
    """The rubric has left this work for the teacher."""

    reason: str
    basis: Basis


@dataclass(eq=False)
class Record:
    """A student who has been in a download. Only a newer mark ever takes the place of a mark."""

    name: str
    id: str = ""
    platform: str = "plain"
    late: bool = False
    attempt: list[int] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # on the files that were handed in
    mark: Mark | None = None
    earlier: str = ""  # a note on a mark that this one replaced
    waiting: str = ""  # why the latest work has no mark yet; a later run may give it one
    held: str = ""  # why no run will give it one
    held_on: Basis | None = None  # what the rubric saw, if it was the rubric that held it
    handed_in: str = ""  # a digest of the latest work from the platform
    by_mail: bool = False  # work from elsewhere has taken the place of that

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def enter(self, result: Mark | Held | str) -> None:
        """Take in what grading gave: a mark, or why there is none."""
        if isinstance(result, str):
            self.waiting = result
        elif isinstance(result, Held):
            self.waiting, self.held, self.held_on = "", result.reason, result.basis
        else:
            self._replace(result)

    def _replace(self, mark: Mark) -> None:
        if self.mark and self.mark.score != mark.score:
            before = f"{self.mark.score:g} before it was graded again"
            if self.mark.by_hand:
                self.earlier = f"was corrected by hand to {before}"
            else:
                self.earlier = f"was {before}" if self.mark.score > mark.score else ""
        self.mark, self.waiting, self.held, self.held_on = mark, "", "", None


@dataclass
class Ledger:
    assignment: str = ""
    place: str = ""  # a digest of where the rubric lies
    lines: list[str] = field(default_factory=list)
    records: list[Record] = field(default_factory=list)
    roster: list[Person] = field(default_factory=list)
    #: For each file, digests of what the grader may have left in it. Anything else is an edit.
    written: dict[str, list[str]] = field(default_factory=dict)
    #: The rows of adjustments.csv that have stood as a whole score, for want of a mark.
    whole_scores: list[str] = field(default_factory=list)

    def is_for(self, assignment: str, place: str, lines: list[str]) -> bool:
        """Two labs may both call their rubric test_lab.py, but then they share no line."""
        if self.assignment and self.assignment != assignment:
            return False
        return self.place == place or bool(set(self.lines) & set(lines))

    def records_for(self, students: list[Student]) -> list[Record]:
        """Each student's record, added if it is new. No two students get the same one."""
        found: dict[int, Record] = {}
        free = list(self.records)
        for keys in (_by_id_and_name, _by_id, _by_label, _by_name):
            mine = {i: keys(s) for i, s in enumerate(students) if i not in found}
            theirs = [(keys(record), record) for record in free]
            wanted, offered = Counter(mine.values()), Counter(key for key, _ in theirs)
            records = dict(theirs)
            for i, key in mine.items():
                if key and wanted[key] == offered[key] == 1:
                    one, other = students[i], records[key]
                    if not (one.id and other.id and one.platform == other.platform) or (
                        one.id == other.id
                    ):
                        found[i] = other
                        free.remove(other)
        for i, student in enumerate(students):
            if i not in found:
                found[i] = Record(student.name)
                self.records.append(found[i])
            if student.platform != "plain":  # a file that came by mail keeps the student's id
                record = found[i]
                record.name, record.id, record.platform = student.name, student.id, student.platform
        return [found[i] for i in range(len(students))]

    def to_json(self) -> bytes:
        return json.dumps({"format": FORMAT, **vars(self)}, default=vars).encode()

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Ledger:
        ledger = cls(**{name: value for name, value in fields.items() if name != "format"})
        ledger.roster = [Person(**person) for person in fields["roster"]]
        ledger.records = [Record(**record) for record in fields["records"]]
        for record, stored in zip(ledger.records, fields["records"], strict=True):
            record.held_on = stored["held_on"] and Basis(**stored["held_on"])
            if mark := stored["mark"]:
                record.mark = Mark(**mark | {"basis": Basis(**mark["basis"])})
        return ledger


def _by_id_and_name(who: Student | Record) -> str:
    return who.id and f"{who.platform} {who.id} {who.name}"


def _by_id(who: Student | Record) -> str:
    """A student's name may change. Brightspace's number is not known to be the student's alone."""
    return who.id and f"{who.platform} {who.id}" if who.platform != "brightspace" else ""


def _by_label(who: Student | Record) -> str:
    """Namesakes are shown as "Kim Lee (13)", and a file or an old gradebook may call them so."""
    return f"{who.name} ({who.id})" if who.id else who.name


def _by_name(who: Student | Record) -> str:
    return who.name

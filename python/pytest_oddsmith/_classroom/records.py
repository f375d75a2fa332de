"""What a gradebook remembers between runs. All its other files are written from this."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from typing import Any

from .._report import Report
from .people import Person
from .roster import Roster

FORMAT = 3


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
    reply: str = ""  # the name under which Canvas takes a file of feedback

    @property
    def person(self) -> Person:
        return Person.on(self.platform, self.name, self.id)

    @property
    def graded_work(self) -> str:
        """A digest of the last work that the rubric has seen."""
        basis = self.held_on or (self.mark.basis if self.mark else Basis())
        return basis.work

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
    """The contents of .oddsmith/marks.json."""

    assignment: str = ""  # as the rubric is named
    title: str = ""  # the assignment's name on the platform, if known
    place: str = ""  # a digest of where the rubric lies
    lines: list[str] = field(default_factory=list)
    records: list[Record] = field(default_factory=list)
    roster: Roster = field(default_factory=Roster)
    #: For each file, digests of what the grader may have left in it. Anything else is an edit.
    written: dict[str, list[str]] = field(default_factory=dict)
    #: For each row of adjustments.csv that has stood as a score, a digest of the work it was for.
    pinned: dict[str, str] = field(default_factory=dict)

    def is_for(self, other: Ledger) -> bool:
        """Whether both are for one assignment.

        Two labs may both call their rubric test_lab.py, but then they share no line.
        """
        if self.assignment and self.assignment != other.assignment:
            return False
        is_from_teams = any(record.platform == "teams" for record in self.records)
        if is_from_teams and other.title not in ("", self.title):
            return False
        return self.place == other.place or bool(set(self.lines) & set(other.lines))

    def to_json(self) -> bytes:
        return json.dumps({"format": FORMAT, **vars(self)}, default=vars).encode()

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Ledger:
        if fields["format"] == 2:
            fields = _from_format_2(fields)
        ledger = cls(**{name: value for name, value in fields.items() if name != "format"})
        people = [Person(**person) for person in fields["roster"]["people"]]
        ledger.roster = Roster(**fields["roster"] | {"people": people})
        ledger.records = [Record(**record) for record in fields["records"]]
        for record, stored in zip(ledger.records, fields["records"], strict=True):
            record.held_on = stored["held_on"] and Basis(**stored["held_on"])
            if mark := stored["mark"]:
                record.mark = Mark(**mark | {"basis": Basis(**mark["basis"])})
        return ledger


def _from_format_2(fields: dict[str, Any]) -> dict[str, Any]:
    """The ledger of 0.2.0, whose roster did not say which column an id was from."""
    people = [
        {"name": each["name"], "ids": {f"column {n}": id for n, id in enumerate(each["ids"])}}
        for each in fields["roster"]
    ]
    for record in fields["records"]:
        # It took Brightspace's student number for the name, and the name for part of the date.
        if record["platform"] == "brightspace" and " " not in record["name"]:
            record |= {"platform": "plain", "id": record["name"], "attempt": []}
    pinned = dict.fromkeys(fields.pop("whole_scores", []), "")
    return fields | {"roster": {"people": people}, "pinned": pinned}

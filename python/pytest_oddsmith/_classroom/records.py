"""The ledger: what a gradebook remembers between runs. Its other files are written from this."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from typing import Any

from .._report import Report
from .people import Person
from .roster import Roster

FORMAT = 3
#: The attributes whose key in marks.json is not their name.
_KEYS = {
    "failures": "lost",
    "is_hand_corrected": "by_hand",
    "attempt_order": "attempt",
    "regrade_note": "earlier",
    "pending_reason": "waiting",
    "hold_reason": "held",
    "hold_basis": "held_on",
    "platform_digest": "handed_in",
    "has_outside_work": "by_mail",
    "reply_name": "reply",
    "rubric_path_digest": "place",
    "file_digests": "written",
    "scored_work": "pinned",
}
_ATTRIBUTES = {key: attribute for attribute, key in _KEYS.items()}


@dataclass(frozen=True)
class Basis:
    """Digests of all that a mark depends on. While they match, it stands. Empty if not known."""

    work: str = ""
    rubric: str = ""
    grader: str = ""


@dataclass(frozen=True)
class Mark:
    score: float
    max_score: float
    lines: dict[str, float]  # the points earned on each line (scored item) of the rubric
    failures: dict[str, str]  # the feedback on each line that failed
    feedback: str
    notes: list[str] = field(default_factory=list)
    seed: int | None = None
    basis: Basis = Basis()
    is_hand_corrected: bool = False  # read back from a grades.csv in which the teacher changed it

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
class Hold:
    """The rubric's answer that it cannot mark this work, and leaves it for the teacher."""

    reason: str
    basis: Basis


@dataclass(eq=False)
class Record:
    """A student who has been in a download. A mark stays until grading gives a newer one."""

    name: str
    id: str = ""
    platform: str = "plain"
    late: bool = False
    #: The sort key of the latest attempt, such as [year, month, day, time]. Empty if not known.
    attempt_order: list[int] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # on the files that were handed in
    mark: Mark | None = None
    regrade_note: str = ""  # on the score that this mark replaced
    pending_reason: str = ""  # why the latest work has no mark yet; a later run tries again
    hold_reason: str = ""  # why only the teacher can give the latest work a score
    hold_basis: Basis | None = None  # that of the `Hold`, if the reason is the rubric's
    platform_digest: str = ""  # of the latest work from the platform
    has_outside_work: bool = False  # work that came otherwise, as by email, has replaced that
    reply_name: str = ""  # the file name under which Canvas accepts this student's feedback

    @property
    def person(self) -> Person:
        return Person.on(self.platform, self.name, self.id)

    @property
    def graded_digest(self) -> str:
        """A digest of the last work that the rubric has seen."""
        basis = self.hold_basis or (self.mark.basis if self.mark else Basis())
        return basis.work

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def enter(self, result: Mark | Hold | str) -> None:
        """Take in what grading gave: a mark, a hold, or the reason why grading failed."""
        if isinstance(result, str):
            self.pending_reason = result
        elif isinstance(result, Hold):
            self.pending_reason, self.hold_reason, self.hold_basis = "", result.reason, result.basis
        else:
            self._replace(result)

    def _replace(self, mark: Mark) -> None:
        if (old := self.mark) and old.score != mark.score:
            if old.is_hand_corrected:
                self.regrade_note = (
                    f"was corrected by hand to {old.score:g} before it was graded again"
                )
            elif old.score > mark.score:
                self.regrade_note = f"was {old.score:g} before it was graded again"
            else:  # A rise needs no look from the teacher, and outdates the note of a fall.
                self.regrade_note = ""
        self.mark, self.pending_reason, self.hold_reason, self.hold_basis = mark, "", "", None


@dataclass
class Ledger:
    """The contents of .oddsmith/marks.json."""

    assignment: str = ""  # as the rubric is named
    title: str = ""  # the assignment's name on the platform, if known
    rubric_path_digest: str = ""
    lines: list[str] = field(default_factory=list)  # the names of the rubric's lines
    records: list[Record] = field(default_factory=list)
    roster: Roster = field(default_factory=Roster)
    #: For each file, digests of what the grader may have written. Any other is an edit.
    file_digests: dict[str, list[str]] = field(default_factory=dict)
    #: For each row of adjustments.csv that gave a whole score, a digest of the work it was for.
    scored_work: dict[str, str] = field(default_factory=dict)

    def is_for(self, other: Ledger) -> bool:
        """Whether both are for one assignment: their rubrics have the same name, and the same path
        or a line in common. With students from Teams, the titles must agree too."""
        if self.assignment and self.assignment != other.assignment:
            return False
        is_from_teams = any(record.platform == "teams" for record in self.records)
        if is_from_teams and other.title not in ("", self.title):
            return False
        has_same_path = self.rubric_path_digest == other.rubric_path_digest
        return has_same_path or not set(self.lines).isdisjoint(other.lines)

    def to_json(self) -> bytes:
        return json.dumps({"format": FORMAT, **_to_keys(self)}, default=_to_keys).encode()

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Ledger:
        if fields["format"] == 2:
            fields = _from_format_2(fields)
        ledger = cls(**_to_attributes({key: fields[key] for key in fields if key != "format"}))
        people = [Person(**person) for person in fields["roster"]["people"]]
        ledger.roster = Roster(**fields["roster"] | {"people": people})
        ledger.records = [Record(**_to_attributes(record)) for record in fields["records"]]
        for record, stored in zip(ledger.records, fields["records"], strict=True):
            record.hold_basis = stored["held_on"] and Basis(**stored["held_on"])
            if mark := stored["mark"]:
                record.mark = Mark(**_to_attributes(mark | {"basis": Basis(**mark["basis"])}))
        return ledger


def _to_keys(instance: object) -> dict[str, Any]:
    return {_KEYS.get(name, name): value for name, value in vars(instance).items()}


def _to_attributes(stored: dict[str, Any]) -> dict[str, Any]:
    return {_ATTRIBUTES.get(key, key): stored[key] for key in stored}


def _from_format_2(fields: dict[str, Any]) -> dict[str, Any]:
    """The ledger of 0.2.0, whose roster did not say which column an id was from."""
    people = [
        {"name": each["name"], "ids": {f"column {n}": id for n, id in enumerate(each["ids"])}}
        for each in fields["roster"]
    ]
    for record in fields["records"]:
        # 0.2.0 took Brightspace's student number for the name, and the name for part of the date.
        if record["platform"] == "brightspace" and " " not in record["name"]:
            record |= {"platform": "plain", "id": record["name"], "attempt": []}
    pinned = dict.fromkeys(fields.pop("whole_scores", []), "")
    return fields | {"roster": {"people": people}, "pinned": pinned}

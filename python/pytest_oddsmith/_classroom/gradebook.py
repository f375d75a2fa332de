"""The class as the teacher sees it: a row for each student, in files and in a summary."""

from __future__ import annotations

import statistics
from collections import Counter, defaultdict
from pathlib import Path

from .._errors import SetupError
from .._words import count, did_you_mean, plain
from . import imports
from .adjustments import ADJUSTMENTS, Adjustment, read_adjustments
from .class_list import NOTHING, ClassList, Member, members_of
from .records import Ledger
from .sheets import CsvReader, tidy_number, write_sheet

GRADES = "grades.csv"
FIRST_COLUMNS = ["student", "score", "max_score"]
LAST_COLUMNS = ["id", "late", "adjustment", "note"]
NOT_REACHED = "the run has not reached it"


class Gradebook:
    """A row for every student from the start. Whoever is not graded has a blank, never a zero."""

    def __init__(self, ledger: Ledger, max_score: float, rubric: str) -> None:
        self._ledger = ledger
        self._max_score = max_score
        self._rubric = rubric
        self.members = members_of(ledger)
        self._adjustments: dict[str, list[Adjustment]] = {}
        self._ids = {member: member.person.ids for member in self.members}
        kinds = {kind for ids in self._ids.values() for kind in ids}
        self._platforms = [name for name in imports.IMPORT_PLATFORMS if name in kinds]
        self._has_replies = any(record.reply for record in ledger.records)
        self._canvas_heading = ledger.roster.canvas_heading(ledger.title or ledger.assignment)

    def adjust(self, path: Path, read_csv: CsvReader) -> None:
        everyone = ClassList(self.members)

        def find(text: str) -> str:
            labels = [member.label for member in everyone.called(text)]
            if len(labels) > 1:
                names = " or ".join(f'"{label}"' for label in labels)
                raise SetupError(f'"{text}" could be {names}; write one of those')
            if not labels:
                advice = did_you_mean(text, [member.label for member in self.members])
                advice = advice or f"; write the name as {GRADES} has it"
                raise SetupError(f'there is no student "{text}"{advice}')
            return labels[0]

        self._adjustments = read_adjustments(path, read_csv, find)

    def pin_scores(self) -> None:
        """Tie each score that the teacher has given to the work that it was given for."""
        before, pinned = self._ledger.pinned, {}
        for member in self.members:
            record = member.record
            points_are_score = self._base(member) is None and self.score(member)
            for each in self._adjustments.get(member.label, []):
                is_score = each.score is not None or (points_are_score and each.points)
                if each.row in before or (is_score and (record.mark or record.held)):
                    pinned[each.row] = before.get(each.row, record.graded_work)
        self._ledger.pinned = pinned

    def _is_outdated(self, member: Member, adjustment: Adjustment) -> bool:
        """Whether it gave the score of other work than was graded last."""
        work = member.record.graded_work
        return self._ledger.pinned.get(adjustment.row, work) != work

    def _in_force(self, member: Member) -> list[Adjustment]:
        """The adjustments, but for a score whose work has given way to new work with a mark."""
        adjustments = self._adjustments.get(member.label, [])
        if not member.record.mark or member.record.held_on:
            return adjustments
        return [a for a in adjustments if a.score is None or not self._is_outdated(member, a)]

    def _base(self, member: Member) -> float | None:
        """What points are added to: the teacher's score, or else the grader's."""
        scores = [each.score for each in self._in_force(member) if each.score is not None]
        mark = member.record.mark
        return scores[0] if scores else mark.score if mark else None

    def _points(self, member: Member) -> float | None:
        points = [each.points for each in self._in_force(member) if each.points is not None]
        return tidy_number(sum(points)) if points else None

    def score(self, member: Member) -> float | None:
        """Where no run can give a mark, the teacher's points are the mark."""
        base, points = self._base(member), self._points(member)
        if base is not None:
            return tidy_number(base + (points or 0))
        return points if member.record.held and points is not None and points >= 0 else None

    def _change(self, member: Member) -> float | None:
        """How far the teacher has moved the score, if at all."""
        score, mark = self.score(member), member.record.mark
        if score is None or all(each.score is None for each in self._in_force(member)):
            return self._points(member)
        return tidy_number(score - (mark.score if mark else 0))

    def _out_of(self, member: Member) -> float:
        return member.record.mark.max_score if member.record.mark else self._max_score

    def notes(self, member: Member) -> list[str]:
        """Everything about this row that is worth a look."""
        record, mark, score = member.record, member.record.mark, self.score(member)
        notes = [f"not graded: {record.waiting}" if record.waiting else record.held, *record.notes]
        if mark:
            if record.held or record.waiting:
                notes.append("the mark is from an earlier run")
            if not mark.basis.rubric:
                notes.append("the mark was taken over from an earlier gradebook")
            elif mark.basis.rubric != self._rubric:
                notes.append("the mark is from an earlier text of the rubric")
            notes += [*mark.notes, record.earlier]
        for each in self._adjustments.get(member.label, []):
            if each.score is not None and self._is_outdated(member, each):
                notes.append(
                    f"the score of {each.score:g} in {ADJUSTMENTS} was for earlier work; delete "
                    "its row, or reword it to have it count for the new"
                )
            elif each.points and each.row in self._ledger.pinned and self._base(member) is not None:
                notes.append(
                    "the adjustment was the whole score, and is now added to a mark; delete or "
                    "reword its row"
                )
        if score is None and self._points(member) is not None:
            notes.append("the adjustment has no mark to be added to")
        if score is not None:
            if not 0 <= score <= self._out_of(member):
                notes.append(
                    "the score is below 0" if score < 0 else "the score is above the maximum"
                )
            if self._platforms and not self._ids[member].keys() & self._platforms:
                notes.append("not in the import file, for want of the platform's id")
            if self._has_replies and not record.reply:
                notes.append(f"not in {imports.CANVAS_ZIP}, for want of a file to reply to")
        if member.namesakes:
            names = " or ".join(f"{each.name} {each.shown_id}".strip() for each in member.namesakes)
            notes.append(f"nothing says whether this is the roster's {names}")
        elif self._ledger.roster.people and not member.listed:
            notes.append("not on the roster")
        return [plain(note, one_line=True) for note in notes if note]

    def _faults(self) -> list[tuple[str, int, str, str]]:
        """Each line that anyone lost, how many lost it, an example, and who; commonest first."""
        lost: dict[str, dict[str, str]] = defaultdict(dict)
        for member in self.members:
            for line, feedback in member.record.mark.lost.items() if member.record.mark else ():
                lost[line][plain(member.label, one_line=True)] = feedback
        faults = []
        for line, by_student in lost.items():
            examples = Counter(filter(None, by_student.values()))
            example = max(examples, key=examples.__getitem__, default="")
            faults.append((line, len(by_student), example, "; ".join(by_student)))
        return sorted(faults, key=lambda fault: -fault[1])

    def files(self) -> dict[str, bytes]:
        """All that the grader writes for people, by path."""
        lines = self._ledger.lines
        grades: list[list[object]] = [[*FIRST_COLUMNS, *lines, *LAST_COLUMNS]]
        feedback = {}
        for member in self.members:
            record, score = member.record, self.score(member)
            earned = record.mark.lines if record.mark else {}
            first = [member.label, score, self._out_of(member)]
            last = [member.shown_id, "yes" if record.late else "", self._change(member)]
            note = "; ".join(note.rstrip(".") for note in self.notes(member))
            grades.append([*first, *map(earned.get, lines), *last, note])
            if score is not None or (record.held or record.waiting) not in (NOTHING, NOT_REACHED):
                feedback[member] = self._feedback(member)
        return {
            **{member.feedback_file: text.encode() for member, text in feedback.items()},
            GRADES: write_sheet(grades),
            "faults.csv": write_sheet([("line", "students", "example", "who"), *self._faults()]),
            **self._import_files(feedback),
        }

    def _import_files(self, feedback: dict[Member, str]) -> dict[str, bytes]:
        scores = {m: score for m in self.members if (score := self.score(m)) is not None}

        def results(platform: str) -> list[imports.Result]:
            return [
                imports.Result(member.label, self._ids[member][platform], score, feedback[member])
                for member, score in scores.items()
                if platform in self._ids[member]
            ]

        files = {}
        if "canvas" in self._platforms:
            files["canvas.csv"] = imports.canvas_sheet(results("canvas"), self._canvas_heading)
        if "moodle" in self._platforms:
            files["moodle.csv"] = imports.moodle_sheet(results("moodle"))
        if self._has_replies:
            replies = {m.record.reply: feedback[m] for m in scores if m.record.reply}
            files[imports.CANVAS_ZIP] = imports.canvas_zip(replies)
        return files

    def _feedback(self, member: Member) -> str:
        record, score = member.record, self.score(member)
        text = [f"{plain(member.label, one_line=True)}: {self._ledger.assignment}", ""]
        if record.mark:
            text.append(record.mark.feedback)
        elif score is None:
            text.append(f"Not graded: {plain(record.held or record.waiting)}")
        for each in self._in_force(member):
            if each.score is not None:
                what = f"Score set to {each.score:g}"
            else:
                what = "Comment" if each.points is None else f"Adjustment of {each.points:+g}"
            text.append(f"{what}: {plain(each.comment)}" if each.comment else what)
        if self._change(member) is not None and score is not None:
            text.append(f"Final score: {score:g}/{self._out_of(member):g}")
        return "\n".join([*text, ""])

    def summary(self) -> str:
        scores = [score for score in map(self.score, self.members) if score is not None]
        text = [f"Graded {len(scores)} of {count(len(self.members), 'student')}."]
        if scores:
            text[0] += f" Mean score: {statistics.mean(scores):.1f}/{self._max_score:g}."
        if "canvas" in self._platforms:
            text.append(f'canvas.csv is for the assignment "{plain(self._canvas_heading)}".')
        if faults := self._faults():
            text += ["", "The commonest faults:"]
            text += [f"{times:>5}  {line}" for line, times, *_ in faults[:10]]
        by_note: dict[str, list[str]] = defaultdict(list)
        for member in self.members:
            for note in self.notes(member):
                by_note[note].append(plain(member.label, one_line=True))
        if by_note:
            text += ["", "Worth a look:"]
            for note, names in by_note.items():
                more = f" and {len(names) - 8:,} more" if len(names) > 8 else ""
                text.append(f"  {'; '.join(names[:8])}{more}: {note}")
        return "\n".join(text)

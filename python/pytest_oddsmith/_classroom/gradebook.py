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

    def __init__(self, ledger: Ledger, max_score: float, rubric_digest: str) -> None:
        self._ledger = ledger
        self._max_score = max_score
        self._rubric_digest = rubric_digest
        self.members = members_of(ledger)
        self._adjustments: dict[str, list[Adjustment]] = {}
        self._ids = {member: member.person.ids for member in self.members}
        kinds = {kind for ids in self._ids.values() for kind in ids}
        self._platforms = [name for name in imports.IMPORT_PLATFORMS if name in kinds]
        self._has_replies = any(record.reply_name for record in ledger.records)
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

    def tie_scores_to_work(self) -> None:
        """Note which work each of the teacher's whole scores was for, so that new work outdates it.
        A row gives a whole score if it sets one, or adds points where there is no mark."""
        known, scored_work = self._ledger.scored_work, {}
        for member in self.members:
            record = member.record
            has_only_points = self._base_score(member) is None and self.score(member)
            for each in self._adjustments.get(member.label, []):
                is_score = each.score is not None or (has_only_points and each.points)
                if each.row_key in known or (is_score and (record.mark or record.hold_reason)):
                    scored_work[each.row_key] = known.get(each.row_key, record.graded_digest)
        self._ledger.scored_work = scored_work

    def _is_outdated(self, member: Member, adjustment: Adjustment) -> bool:
        """Whether the adjustment gave the whole score of work that has since been replaced."""
        work = member.record.graded_digest
        return self._ledger.scored_work.get(adjustment.row_key, work) != work

    def _in_force(self, member: Member) -> list[Adjustment]:
        """The member's adjustments. A score that is outdated drops out once new work has a mark."""
        adjustments = self._adjustments.get(member.label, [])
        if not member.record.mark or member.record.hold_basis:
            return adjustments
        return [a for a in adjustments if a.score is None or not self._is_outdated(member, a)]

    def _base_score(self, member: Member) -> float | None:
        """What points are added to: the teacher's score, or else the grader's."""
        scores = [each.score for each in self._in_force(member) if each.score is not None]
        mark = member.record.mark
        return scores[0] if scores else mark.score if mark else None

    def _points(self, member: Member) -> float | None:
        points = [each.points for each in self._in_force(member) if each.points is not None]
        return tidy_number(sum(points)) if points else None

    def score(self, member: Member) -> float | None:
        """The base score plus the teacher's points. For work on hold, points alone will do."""
        base, points = self._base_score(member), self._points(member)
        if base is not None:
            return tidy_number(base + (points or 0))
        return points if member.record.hold_reason and points is not None and points >= 0 else None

    def _score_change(self, member: Member) -> float | None:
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
        notes = [
            f"not graded: {record.pending_reason}" if record.pending_reason else record.hold_reason,
            *record.notes,
        ]
        if mark:
            if record.hold_reason or record.pending_reason:
                notes.append("the mark is from an earlier run")
            if not mark.basis.rubric:
                notes.append("the mark was taken over from an earlier gradebook")
            elif mark.basis.rubric != self._rubric_digest:
                notes.append("the mark is from an earlier text of the rubric")
            notes += [*mark.notes, record.regrade_note]
        for each in self._adjustments.get(member.label, []):
            if each.score is not None and self._is_outdated(member, each):
                notes.append(
                    f"the score of {each.score:g} in {ADJUSTMENTS} was for earlier work; delete "
                    "its row, or reword it to have it count for the new"
                )
            elif (
                each.points
                and each.row_key in self._ledger.scored_work
                and self._base_score(member) is not None
            ):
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
            if self._has_replies and not record.reply_name:
                notes.append(f"not in {imports.CANVAS_ZIP}, for want of a file to reply to")
        if member.namesakes:
            names = " or ".join(f"{each.name} {each.shown_id}".strip() for each in member.namesakes)
            notes.append(f"nothing says whether this is the roster's {names}")
        elif self._ledger.roster.people and not member.roster_entry:
            notes.append("not on the roster")
        return [plain(note, one_line=True) for note in notes if note]

    def _faults(self) -> list[tuple[str, int, str, str]]:
        """Each line of the rubric that anyone failed: its name, how many failed it, its commonest
        feedback, and who. The line that most failed is first."""
        lost: dict[str, dict[str, str]] = defaultdict(dict)
        for member in self.members:
            for line, feedback in member.record.mark.failures.items() if member.record.mark else ():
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
            last = [member.shown_id, "yes" if record.late else "", self._score_change(member)]
            note = "; ".join(note.rstrip(".") for note in self.notes(member))
            grades.append([*first, *map(earned.get, lines), *last, note])
            if score is not None or (record.hold_reason or record.pending_reason) not in (
                NOTHING,
                NOT_REACHED,
            ):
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
            replies = {m.record.reply_name: feedback[m] for m in scores if m.record.reply_name}
            files[imports.CANVAS_ZIP] = imports.canvas_zip(replies)
        return files

    def _feedback(self, member: Member) -> str:
        record, score = member.record, self.score(member)
        text = [f"{plain(member.label, one_line=True)}: {self._ledger.assignment}", ""]
        if record.mark:
            text.append(record.mark.feedback)
        elif score is None:
            text.append(f"Not graded: {plain(record.hold_reason or record.pending_reason)}")
        for each in self._in_force(member):
            if each.score is not None:
                what = f"Score set to {each.score:g}"
            else:
                what = "Comment" if each.points is None else f"Adjustment of {each.points:+g}"
            text.append(f"{what}: {plain(each.comment)}" if each.comment else what)
        if self._score_change(member) is not None and score is not None:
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

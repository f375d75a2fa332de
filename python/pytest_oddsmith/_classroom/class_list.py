"""Who is in the class: the ledger's students joined with the roster's, and whose work is whose."""

from __future__ import annotations

import os
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from .._submission.unpacking import portable
from .downloads import Student
from .people import Directory, Person, pair_up
from .records import Ledger, Record

NOTHING = "nothing was handed in"


@dataclass(eq=False)
class Member:
    """A row of the gradebook. Whoever has handed nothing in has a record that is not stored."""

    record: Record
    roster_entry: Person | None = None
    namesakes: list[Person] = field(default_factory=list)  # roster entries, if it is unclear which
    label: str = ""  # the name that is shown, made unique
    feedback_file: str = ""

    @property
    def shown_id(self) -> str:
        return self.record.id or (self.roster_entry.shown_id if self.roster_entry else "")

    @property
    def person(self) -> Person:
        """All that they are known by, in the download and on the roster."""
        own, listed = self.record.person, self.roster_entry or Person("")
        aliases = [*own.aliases, self.label, listed.name]
        for namesake in self.namesakes:
            aliases += [namesake.name, *namesake.ids.values()]
        return Person(own.name, listed.ids | own.ids, aliases)

    @property
    def by_roster_names(self) -> Person:
        """Nameless if they are not on the roster."""
        entries = [self.roster_entry] if self.roster_entry else self.namesakes
        return Person(self.label if entries else "", aliases=[entry.name for entry in entries])


class ClassList:
    """Finds members of the class by what a teacher or a student has called them."""

    def __init__(self, members: list[Member]) -> None:
        self.members = members
        self._labels = {member.label: member for member in members}
        self._everyone = Directory(member.person for member in members)
        self._roster = Directory(member.by_roster_names for member in members)

    def called(self, text: str) -> list[Member]:
        """The member with this label, or else all who have it as a name or an id."""
        if text in self._labels:
            return [self._labels[text]]
        return self._at(self._everyone.named(text) | self._everyone.with_id(text))

    def named_inside(self, text: str) -> list[Member]:
        """The members whose name on the roster is some words of `text`."""
        return self._at(self._roster.named_inside(text))

    def _at(self, indexes: set[int]) -> list[Member]:
        return [self.members[index] for index in sorted(indexes)]


def members_of(ledger: Ledger, arriving: Iterable[Person] = ()) -> list[Member]:
    """Everyone, sorted. Students `arriving` help to find the roster's column of platform ids."""
    people = [record.person for record in ledger.records]
    roster = ledger.roster.with_platform_ids([*people, *arriving])
    pairs, candidates = pair_up(roster, people)
    members = [
        Member(record, roster[pairs[n]])
        if n in pairs
        else Member(record, namesakes=[roster[index] for index in candidates[n]])
        for n, record in enumerate(ledger.records)
    ]
    for index in sorted(set(range(len(roster))) - set(pairs.values())):
        absent = Record(roster[index].name, hold_reason=NOTHING)
        # The candidates of each unpaired student who could be this entry of the roster.
        contests = [indexes for indexes in candidates.values() if index in indexes]
        if not contests:
            members.append(Member(absent, roster[index]))
        elif contests[0].index(index) >= len(contests):  # more namesakes are listed than handed in
            members.append(Member(absent, namesakes=[roster[each] for each in contests[0]]))
    _label(members)
    return sorted(members, key=lambda member: (member.label.casefold(), member.label))


def _label(members: list[Member]) -> None:
    """Give each member a unique label and feedback file. In a clash, the earlier member wins."""
    for member in members:
        listed = member.roster_entry
        has_name = listed and listed.name not in (member.record.id, listed.shown_id)
        member.label = listed.name if listed and has_name else member.record.name
    uses = Counter(member.label for member in members)
    labels, stems = set(), set()
    for member in members:
        if uses[member.label] > 1:
            member.label += f" ({member.shown_id or 'no id'})"
        while member.label in labels:
            member.label += "_"
        labels.add(member.label)
        stem = portable(member.label.replace("/", "_")).lstrip(".")
        while not stem or stem.casefold() in stems:  # many file systems ignore case
            stem += "_"
        stems.add(stem.casefold())
        member.feedback_file = f"feedback/{stem}.txt"


def enrol(
    ledger: Ledger, students: list[Student], platform: str | None
) -> tuple[dict[Record, Student], list[str]]:
    """Pair each student with a record, which is added to the ledger if new. Also gives the strays:
    the names of files that are nobody's."""
    from_platform = [student for student in students if student.platform != "plain"]
    people = [student.person for student in from_platform]
    members = members_of(ledger, people)
    pairs, _ = pair_up([member.person for member in members], people)
    stored, work = set(ledger.records), {}
    for n, student in enumerate(from_platform):
        record = members[pairs[n]].record if n in pairs else None
        if record is None or record not in stored:
            ledger.records.append(record := Record(student.name))
        record.name, record.id, record.platform = student.name, student.id, student.platform
        record.reply_name = student.reply_name
        work[record] = student
    plain = [student for student in students if student.platform == "plain"]
    strays = _enrol_by_file_name(ledger, plain, platform, work) if plain else []
    return work, strays


def _enrol_by_file_name(
    ledger: Ledger, students: list[Student], platform: str | None, work: dict[Record, Student]
) -> list[str]:
    """Add to `work` the files and folders that no platform has named, and give the stray files."""
    members = members_of(ledger)
    # A student who is known only from a file's name, and is on no roster, matches just that name.
    unlisted = {m.record.name: m.record for m in members if not m.roster_entry}
    stored = set(ledger.records)
    unlisted = {name: r for name, r in unlisted.items() if r.platform == "plain" and r in stored}
    class_list = ClassList([m for m in members if unlisted.get(m.record.name) is not m.record])

    owned: dict[Member, list[Student]] = defaultdict(list)
    unmatched, is_classroom = [], platform == "classroom"
    for student in students:
        exact = class_list.called(student.name)
        matches = exact or class_list.named_inside(student.name)
        if len(matches) == 1 and matches[0].record not in work:
            owned[matches[0]].append(student)
            # A loose file with more in its name than the student's is a sign of Google Classroom.
            is_classroom |= platform is None and student.is_loose and not exact
        else:
            unmatched.append(student)

    for member, parts in owned.items():
        # Runs without a roster gave each part a record. The member keeps one, and the rest go.
        superseded = [unlisted[part.name] for part in parts if part.name in unlisted]
        record = member.record if member.record in stored or not superseded else superseded.pop()
        if record is not member.record or record not in stored:
            record.name, record.id = member.record.name, member.shown_id
        ledger.records = [each for each in ledger.records if each not in superseded]
        if record not in stored:
            ledger.records.append(record)
        work[record] = _merged(parts, class_list)
    strays: list[str] = []
    for student in unmatched:
        if student.name in unlisted:
            work[unlisted[student.name]] = student
        elif is_classroom and student.is_loose:
            strays += student.files
        else:
            ledger.records.append(Record(student.name))
            work[ledger.records[-1]] = student
    return strays


def _merged(parts: list[Student], class_list: ClassList) -> Student:
    """One student's files and folders as one piece of work. `dice - Jo Li.py` is `dice.py`."""
    student = Student(parts[0].name, notes=[note for part in parts for note in part.notes])
    if len(parts) > 1:
        student.notes.append("several files or folders have this name, and were graded together")
    for part in parts:
        for name, entry in part.files.items():
            if part.is_loose:
                stem, suffix = os.path.splitext(name)
                kept = [piece for piece in stem.split(" - ") if not class_list.named_inside(piece)]
                name = (" - ".join(kept) or stem) + suffix
            first = student.files.setdefault(name, entry)
            if first is not entry and entry.open:
                student.hold_reason = (
                    f"which of {first.path} and {entry.path} counts cannot be told"
                )
    return student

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
    listed: Person | None = None  # as the roster has them
    namesakes: list[Person] = field(default_factory=list)  # on the roster, if it could be any
    label: str = ""  # the name that is shown, made unique
    feedback_file: str = ""

    @property
    def shown_id(self) -> str:
        return self.record.id or (self.listed.shown_id if self.listed else "")

    @property
    def person(self) -> Person:
        """All that they are known by, in the download and on the roster."""
        own, listed = self.record.person, self.listed or Person("")
        maybe = [each for person in self.namesakes for each in [person.name, *person.ids.values()]]
        return Person(
            own.name, listed.ids | own.ids, [*own.aliases, self.label, listed.name, *maybe]
        )


class ClassList:
    """Finds members of the class by what a teacher or a student has called them."""

    def __init__(self, members: list[Member]) -> None:
        self.members = members
        self._labels = {member.label: member for member in members}
        self._everyone = Directory(member.person for member in members)
        self._roster = Directory(
            Person(m.label, aliases=[p.name for p in ([m.listed] if m.listed else m.namesakes)])
            if m.listed or m.namesakes
            else Person("")
            for m in members
        )

    def called(self, text: str) -> list[Member]:
        """The member with this label, or else all who have it as a name or an id."""
        if text in self._labels:
            return [self._labels[text]]
        return self._at(self._everyone.named(text) | self._everyone.with_id(text))

    def named_inside(self, text: str) -> list[Member]:
        return self._at(self._roster.named_inside(text))

    def _at(self, places: set[int]) -> list[Member]:
        return [self.members[place] for place in sorted(places)]


def members_of(ledger: Ledger, arriving: Iterable[Person] = ()) -> list[Member]:
    """Everyone, in order. Students `arriving` help to tell which ids the roster has."""
    people = [record.person for record in ledger.records]
    roster = ledger.roster.with_platform_ids([*people, *arriving])
    pairs, doubts = pair_up(roster, people)
    members = [
        Member(record, roster[pairs[n]])
        if n in pairs
        else Member(record, namesakes=[roster[place] for place in doubts[n]])
        for n, record in enumerate(ledger.records)
    ]
    for place in sorted(set(range(len(roster))) - set(pairs.values())):
        absent = Record(roster[place].name, held=NOTHING)
        claims = [places for places in doubts.values() if place in places]
        if not claims:
            members.append(Member(absent, roster[place]))
        elif claims[0].index(place) >= len(claims):  # more namesakes are listed than handed in
            members.append(Member(absent, namesakes=[roster[each] for each in claims[0]]))
    _label(members)
    return sorted(members, key=lambda member: (member.label.casefold(), member.label))


def _label(members: list[Member]) -> None:
    """Members are in the order of their coming, so a later one never takes an earlier's label."""
    for member in members:
        listed = member.listed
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
    """Each student's record, added to the ledger if it is new; and the files that are nobody's."""
    named = [student for student in students if student.platform != "plain"]
    people = [student.person for student in named]
    members = members_of(ledger, people)
    pairs, _ = pair_up([member.person for member in members], people)
    stored, work = set(ledger.records), {}
    for n, student in enumerate(named):
        record = members[pairs[n]].record if n in pairs else None
        if record is None or record not in stored:
            ledger.records.append(record := Record(student.name))
        record.name, record.id, record.platform = student.name, student.id, student.platform
        record.reply = student.reply
        work[record] = student
    plain = [student for student in students if student.platform == "plain"]
    strays = _enrol_by_file_name(ledger, plain, platform, work) if plain else []
    return work, strays


def _enrol_by_file_name(
    ledger: Ledger, students: list[Student], platform: str | None, work: dict[Record, Student]
) -> list[str]:
    """Add to `work` the files and folders that no platform has named, and give the stray files."""
    members = members_of(ledger)
    # Nothing but a file's name has vouched for these, so only that very name is theirs.
    unlisted = {m.record.name: m.record for m in members if not m.listed}
    stored = set(ledger.records)
    unlisted = {name: r for name, r in unlisted.items() if r.platform == "plain" and r in stored}
    known = ClassList([m for m in members if unlisted.get(m.record.name) is not m.record])

    owned: dict[Member, list[Student]] = defaultdict(list)
    others, is_classroom = [], platform == "classroom"
    for student in students:
        called = known.called(student.name)
        fits = called or known.named_inside(student.name)
        if len(fits) == 1 and fits[0].record not in work:
            owned[fits[0]].append(student)
            # A teacher names a file after its student. One with more in its name is a student's.
            is_classroom |= platform is None and student.is_loose and not called
        else:
            others.append(student)

    for member, parts in owned.items():
        # Before there was a roster, each of these was graded as a student of its own.
        before = [unlisted[part.name] for part in parts if part.name in unlisted]
        record = member.record if member.record in stored or not before else before.pop()
        if record is not member.record or record not in stored:
            record.name, record.id = member.record.name, member.shown_id
        ledger.records = [each for each in ledger.records if each not in before]
        if record not in stored:
            ledger.records.append(record)
        work[record] = _merged(parts, known)
    strays: list[str] = []
    for student in others:
        if student.name in unlisted:
            work[unlisted[student.name]] = student
        elif is_classroom and student.is_loose:
            strays += student.files
        else:
            ledger.records.append(Record(student.name))
            work[ledger.records[-1]] = student
    return strays


def _merged(parts: list[Student], known: ClassList) -> Student:
    """One student's files and folders as one piece of work. `dice - Jo Li.py` is `dice.py`."""
    student = Student(parts[0].name, notes=[note for part in parts for note in part.notes])
    if len(parts) > 1:
        student.notes.append("several files or folders have this name, and were graded together")
    for part in parts:
        for name, entry in part.files.items():
            if part.is_loose:
                stem, suffix = os.path.splitext(name)
                rest = [piece for piece in stem.split(" - ") if not known.named_inside(piece)]
                name = (" - ".join(rest) or stem) + suffix
            twin = student.files.setdefault(name, entry)
            if twin is not entry and entry.open:
                student.held = f"which of {twin.path} and {entry.path} counts cannot be told"
    return student

"""Reading the teacher's list of the class, and finding which of its ids are a platform's."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from .._errors import SetupError
from .people import Directory, Person, id_key, name_key
from .sheets import CsvReader, Row, read_sheet

_NAMES = ("student", "studentname", "fullname", "name", "students", "names", "sortablename")
_FIRST_NAMES = ("firstname", "givenname", "forename", "first")
_LAST_NAMES = ("lastname", "surname", "familyname", "last")
#: The headings of columns of ids, in the order of preference for showing.
_IDS = ["id", "identifier", "userid", "uniqueuserid", "username", "studentid", "studentnumber"]
_IDS += ["orgdefinedid", "idnumber", "sisuserid", "sisloginid", "login", "email", "emailaddress"]
#: For each platform, the headings that mark its export, and the column that has its ids.
_EXPORTS = {"canvas": ({"student", "id"}, "id"), "moodle": ({"identifier"}, "identifier")}
#: Rows of Canvas's export that are nobody.
_NOT_STUDENTS = ("Points Possible", "Student, Test", "Test Student")


@dataclass(frozen=True)
class Roster:
    people: list[Person] = field(default_factory=list)
    #: If it is headed as a platform's export is: that platform, and its column of ids.
    export: dict[str, str] = field(default_factory=dict)
    #: Its headings that are Canvas's for an assignment, as in "Lab 3 (4711)".
    assignments: list[str] = field(default_factory=list)

    def with_platform_ids(self, students: Iterable[Person]) -> list[Person]:
        """The people, each with an id under a platform's name too if a column holds such ids.

        A column holds a platform's ids if at least half of that platform's `students` who are found
        on the roster have theirs in it. The headings of an export count as one such student.
        """
        directory = Directory(self.people)
        agree: Counter[tuple[str, str]] = Counter(self.export.items())
        differ: Counter[tuple[str, str]] = Counter()
        for student in students:
            for platform, id in student.ids.items():
                indexes = directory.named(student.name) or directory.with_id(id)
                rows = [self.people[index].ids for index in indexes]
                for column in dict.fromkeys(column for ids in rows for column in ids):
                    is_there = any(id_key(ids.get(column, "")) == id_key(id) for ids in rows)
                    (agree if is_there else differ)[platform, column] += 1
        columns: dict[str, str] = {}
        for (platform, column), votes in agree.most_common():
            if votes >= differ[platform, column]:
                columns.setdefault(platform, column)
        return [
            Person(p.name, p.ids | {kind: p.ids[c] for kind, c in columns.items() if c in p.ids})
            for p in self.people
        ]

    def canvas_heading(self, assignment: str) -> str:
        """The heading of the assignment's column: the one with that title, or else the one whose
        title has it inside. Unless just one fits, it is `assignment` itself."""
        titles = {heading: heading.rpartition(" (")[0] for heading in self.assignments}
        wanted = Directory([Person(assignment)])
        same = [heading for heading, title in titles.items() if wanted.named(title)]
        fits = same or [heading for heading, title in titles.items() if wanted.named_inside(title)]
        return fits[0] if len(fits) == 1 else assignment


def read_roster(path: Path, read_csv: CsvReader, students: Sequence[Person]) -> Roster:
    """Where no heading is known, the columns are those in which some of `students` are found."""
    rows = read_sheet(path, read_csv, _is_header, is_roster=True)
    header = rows[0] if rows and _is_header(rows[0]) else Row(0, [])
    people = _under_headings(rows) if header.cells else _by_content(path, rows, Directory(students))
    if not people:
        raise SetupError(f"{path} lists no students")
    export = {
        platform: column
        for platform, (headings, column) in _EXPORTS.items()
        if headings.issubset(header.headings())
        and all(person.ids.get(column, "0").isdigit() for person in people)
    }
    return Roster(
        # A row that is there twice is one student, if an id says so.
        [p for index, p in enumerate(people) if not (p.ids and p in people[:index])],
        export,
        [cell for cell in header.cells if re.fullmatch(r".+ \(\d+\)", cell)],
    )


def _is_header(row: Row) -> bool:
    return bool({*_NAMES, *_FIRST_NAMES, *_LAST_NAMES, *_IDS}.intersection(row.headings()))


def _under_headings(rows: list[Row]) -> list[Person]:
    headings = rows[0].headings()

    def columns(words: Sequence[str]) -> list[int]:
        return [headings.index(word) for word in words if word in headings]

    first, last, full = columns(_FIRST_NAMES)[:1], columns(_LAST_NAMES)[:1], columns(_NAMES)[:1]
    names = (first + last if first and last else first + full + last) or full
    ids = {headings[column]: column for column in columns(_IDS)}
    people = []
    for row in rows[1:]:
        if len(headings) == 1:  # "Doe, Jane", typed without quotes
            row = Row(row.number, [", ".join(filter(None, row.cells))])
        if row.headings() != headings:
            people += _person(row, names, ids)
    return people


def _by_content(path: Path, rows: list[Row], known: Directory) -> list[Person]:
    as_names = [Person(", ".join(filter(None, row.cells))) for row in rows]
    is_one_column = not any(cell for row in rows for cell in row.cells[1:])
    if is_one_column or any(known.named(person.name) for person in as_names):  # as "Doe, Jane"
        return as_names
    columns = range(max(len(row.cells) for row in rows))
    names = [c for c in columns if any(known.named(row[c]) for row in rows)][:1]
    ids = {f"column {c}": c for c in columns if any(known.with_id(_id(row[c])) for row in rows)}
    if not (names or ids):
        raise SetupError(f'{path} has no column of names or ids; head one "name" or "id"')
    has_headings = not any(
        re.search(r"[\d@]", cell) or known.named(cell) or known.with_id(cell)
        for cell in rows[0].cells
    )
    return [person for row in rows[has_headings:] for person in _person(row, names, ids)]


def _person(row: Row, names: list[int], ids: dict[str, int]) -> list[Person]:
    """The student of a row, if it has one."""
    row_ids = {kind: _id(row[column]) for kind, column in ids.items() if row[column]}
    name = " ".join(filter(None, (row[column] for column in names))) or next(
        iter(row_ids.values()), ""
    )
    return [Person(name, row_ids)] if name_key(name) and name not in _NOT_STUDENTS else []


def _id(cell: str) -> str:
    """The bare id, from Moodle's "Participant 12" in any language, from "#12" or from "12.0"."""
    return re.sub(r"\A[^\W\d]+(?: |/in ?)(?=\d+\Z)|\A#|(?<=\d)[.,]0+\Z", "", cell)

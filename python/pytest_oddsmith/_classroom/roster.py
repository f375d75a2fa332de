"""Reading a class list, and telling when two ways of writing a student mean the same one."""

from __future__ import annotations

import functools
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from .._errors import SetupError
from .sheets import CsvReader, Row, read_sheet

_NAMES = ("student", "studentname", "fullname", "name", "students", "names", "sortablename")
_FIRST_NAMES = ("firstname", "givenname", "forename", "first")
_LAST_NAMES = ("lastname", "surname", "familyname", "last")
#: The one to show comes first.
_IDS = ["id", "identifier", "userid", "uniqueuserid", "username", "studentid", "studentnumber"]
_IDS += ["orgdefinedid", "idnumber", "sisuserid", "sisloginid", "login", "email", "emailaddress"]
#: Rows of Canvas's export that are nobody.
_NOT_STUDENTS = ("Points Possible", "Student, Test", "Test Student")


@dataclass(frozen=True)
class Person:
    name: str
    ids: list[str]


@functools.cache
def name_key(name: str) -> str:
    """The letters and digits of a name, without case or accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name.casefold())))


def spellings(name: str) -> set[str]:
    """Keys for a name with any of its words first: "Jane Doe", "Doe, Jane" and "doejane" meet."""
    words = [name_key(word) for word in re.split(r"[\s,_.]+", name)]
    return {"".join(words[start:] + words[:start]) for start in range(len(words))} - {""}


def id_key(text: str) -> str:
    """A spreadsheet drops leading zeros, and Brightspace puts # first."""
    return text.casefold().lstrip("#0") or text


class Directory:
    """Finds people, by their places in a list, from a name or an id however it is written."""

    def __init__(self, people: Iterable[Person]) -> None:
        self._names: dict[str, set[int]] = defaultdict(set)
        self._spellings: dict[str, set[int]] = defaultdict(set)
        self._ids: dict[str, set[int]] = defaultdict(set)
        for place, person in enumerate(people):
            self._names[name_key(person.name)].add(place)
            for spelling in spellings(person.name):
                self._spellings[spelling].add(place)
            for each in filter(None, [person.name, *person.ids]):
                self._ids[id_key(each)].add(place)

    def named(self, name: str) -> set[int]:
        if not (key := name_key(name)):
            return set()
        turned = (self._names[spelling] for spelling in spellings(name))
        return self._names[key] or self._spellings[key].union(*turned)

    def with_id(self, *ids: str) -> set[int]:
        return set().union(*(self._ids[id_key(each)] for each in ids))


def pair_up(roster: Sequence[Person], students: Sequence[Person]) -> dict[int, int]:
    """Each student's place on the roster. Surer matches go first, and no doubtful one is made."""
    directory = Directory(roster)
    named = [directory.named(student.name) for student in students]
    numbered = [directory.with_id(student.name, *student.ids) for student in students]
    both = [one & other for one, other in zip(named, numbered, strict=True)]
    pairs: dict[int, int] = {}
    taken: set[int] = set()
    for candidates in (both, named, numbered):
        for student, places in enumerate(candidates):
            free = places - taken
            # Namesakes whom nothing tells apart may be paired either way.
            if student not in pairs and len({roster[place].name for place in free}) == 1:
                pairs[student] = min(free)
                taken.add(min(free))
    return pairs


def read_roster(path: Path, read_csv: CsvReader, students: Sequence[Person]) -> list[Person]:
    """Where no heading is known, the columns are those in which some of `students` are found."""
    rows = read_sheet(path, read_csv, _is_header)
    if rows and _is_header(rows[0]):
        people = _under_headings(rows)
    else:
        people = _by_content(path, rows, Directory(students))
    if not people:
        raise SetupError(f"{path} lists no students")
    # A row that is there twice is one student, if an id says so.
    return [p for place, p in enumerate(people) if not (p.ids and p in people[:place])]


def _is_header(row: Row) -> bool:
    return bool({*_NAMES, *_FIRST_NAMES, *_LAST_NAMES, *_IDS}.intersection(row.headings()))


def _under_headings(rows: list[Row]) -> list[Person]:
    headings = rows[0].headings()

    def columns(words: Sequence[str]) -> list[int]:
        return [headings.index(word) for word in words if word in headings]

    first, last, whole = columns(_FIRST_NAMES)[:1], columns(_LAST_NAMES)[:1], columns(_NAMES)[:1]
    names = (first + last if first and last else first + whole + last) or whole
    people = []
    for row in rows[1:]:
        if len(headings) == 1:  # "Doe, Jane", typed without quotes
            row = Row(row.number, [", ".join(filter(None, row.cells))])
        if row.headings() != headings:
            people += _person(row, names, columns(_IDS))
    return people


def _by_content(path: Path, rows: list[Row], known: Directory) -> list[Person]:
    if all(len(row.cells) == 1 or not any(row.cells[1:]) for row in rows):
        return [Person(row[0], []) for row in rows]
    whole = [Person(", ".join(filter(None, row.cells)), []) for row in rows]
    if any(known.named(person.name) for person in whole):  # a list of "Doe, Jane"
        return whole
    columns = range(max(len(row.cells) for row in rows))
    names = [c for c in columns if any(known.named(row[c]) for row in rows)][:1]
    ids = [c for c in columns if any(known.with_id(_id(row[c])) for row in rows)]
    if not names + ids:
        raise SetupError(f'{path} has no column of names or ids; head one "name" or "id"')
    top = rows[0]
    has_headings = not any(re.search(r"[\d@]", top[c]) for c in columns) and not any(
        known.named(cell) or known.with_id(cell) for cell in top.cells
    )
    return [person for row in rows[has_headings:] for person in _person(row, names, ids)]


def _person(row: Row, names: list[int], ids: list[int]) -> list[Person]:
    name = " ".join(filter(None, (row[column] for column in names)))
    its = [_id(row[column]) for column in ids if row[column]]
    name = name or "".join(its[:1])
    return [Person(name, its)] if name_key(name) and name not in _NOT_STUDENTS else []


def _id(cell: str) -> str:
    """Moodle writes "Participant 12", in the site's language, and a float column "12.0"."""
    return re.sub(r"\A[^\W\d]+(?: |/in ?)(?=\d+\Z)|\A#|(?<=\d)[.,]0+\Z", "", cell)

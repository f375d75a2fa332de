"""Telling when two ways of writing a student, by name or by id, mean the same one."""

from __future__ import annotations

import functools
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Person:
    name: str
    #: By kind, which is a platform or a column of the roster. The one to show comes first.
    ids: dict[str, str] = field(default_factory=dict)
    #: Other names that they go by.
    aliases: Sequence[str] = ()

    @classmethod
    def on(cls, platform: str, name: str, id: str) -> Person:
        """A student as a platform gives them. Where its id is no proof, the name is an id too."""
        ids = {platform: id} if id else {}
        if platform == "brightspace" or (platform != "plain" and not id):
            ids[f"name on {platform}"] = name
        return cls(name, ids, [f"{name} ({id})"] if id else [])

    @property
    def names(self) -> list[str]:
        return [self.name, *self.aliases]

    @property
    def shown_id(self) -> str:
        return next(iter(self.ids.values()), "")

    def compare_ids(self, other: Person) -> set[bool]:
        """For each kind of id that both have, whether they have the same."""
        kinds = self.ids.keys() & other.ids.keys()
        return {id_key(self.ids[kind]) == id_key(other.ids[kind]) for kind in kinds}


@functools.cache
def name_key(name: str) -> str:
    """The letters and digits of a name, without case or accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name.casefold())))


def id_key(text: str) -> str:
    """A spreadsheet drops leading zeros, and Brightspace puts # first."""
    return text.casefold().lstrip("#0") or text


def _spellings(name: str) -> set[str]:
    """Keys for a name with any of its words first: "Jane Doe", "Doe, Jane" and "doejane" meet."""
    words = [name_key(word) for word in re.split(r"[\s,_.]+", name)]
    return {"".join(words[start:] + words[:start]) for start in range(len(words))} - {""}


def _words(text: str) -> list[str]:
    """The keys of a text's words. "lab1-JaneDoe" has four."""
    spaced = "".join(
        f" {letter}" if letter.isupper() and before.islower() else letter
        for before, letter in zip(f" {text}", text, strict=False)
    )
    return [name_key(word) for word in re.findall(r"\d+|[^\W\d_]+", spaced)]


class Directory:
    """Finds people, by their places in a list, from a name or an id however it is written."""

    def __init__(self, people: Iterable[Person]) -> None:
        self._names: dict[str, set[int]] = defaultdict(set)
        self._spellings: dict[str, set[int]] = defaultdict(set)
        self._ids: dict[str, set[int]] = defaultdict(set)
        for place, person in enumerate(people):
            for name in person.names:
                self._names[name_key(name)].add(place)
                for spelling in _spellings(name):
                    self._spellings[spelling].add(place)
            # A list of one column may hold user names.
            for each in filter(None, [*person.names, *person.ids.values()]):
                self._ids[id_key(each)].add(place)

    def named(self, *names: str) -> set[int]:
        found: set[int] = set()
        for name in filter(name_key, names):
            key = name_key(name)
            turned = (self._names[spelling] for spelling in _spellings(name))
            found |= self._names[key] or self._spellings[key].union(*turned)
        return found

    def with_id(self, *ids: str) -> set[int]:
        return set().union(*(self._ids[id_key(each)] for each in ids))

    def named_inside(self, text: str) -> set[int]:
        """Those whose name is some words of `text`. "Ann Lee Smith" does not also name Ann Lee."""
        words = _words(text)
        found: set[int] = set()
        reached = 0
        for start in range(len(words)):
            for end in range(len(words), max(start, reached), -1):
                key = "".join(words[start:end])
                if not key.isdigit() and (
                    places := self._names.get(key) or self._spellings.get(key)
                ):
                    found, reached = found | places, end
                    break
        return found


def pair_up(
    known: Sequence[Person], students: Sequence[Person]
) -> tuple[dict[int, int], dict[int, list[int]]]:
    """Each student's place among the `known`; and for the other students, who they could be.

    Two ids of one kind that differ are two people. Surer matches go first, and a match is made
    only where neither side has another as good.
    """
    directory = Directory(known)
    matches = [_matches(student, known, directory) for student in students]
    pairs: dict[int, int] = {}
    for equally_sure in zip(*matches, strict=True):
        taken = set(pairs.values())
        free = {n: places - taken for n, places in enumerate(equally_sure) if n not in pairs}
        claims = Counter(place for places in free.values() for place in places)
        for student, places in free.items():
            if len(places) == 1 and claims[min(places)] == 1:
                pairs[student] = min(places)
    taken = set(pairs.values())
    unpaired = (student for student in range(len(students)) if student not in pairs)
    return pairs, {n: sorted(set().union(*matches[n]) - taken) for n in unpaired}


def _matches(student: Person, known: Sequence[Person], directory: Directory) -> list[set[int]]:
    """The places of those who could be this student, in sets from the surest to the least sure."""
    named = directory.named(*student.names)
    numbered = directory.with_id(*student.ids.values() or [student.name])
    matches = [
        {place for place in named & numbered if known[place].name == student.name},
        named & numbered,
        {place for place in numbered if student.compare_ids(known[place]) == {True}},
        named,
        # One side has an id for a name. Ids of two kinds that are merely equal show nothing.
        directory.with_id(student.name) | directory.named(*student.ids.values()),
    ]
    return [{p for p in places if all(student.compare_ids(known[p]))} for places in matches]

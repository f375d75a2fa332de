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
        """A student as a platform gives them. The name serves as an id too where there is none, and
        on Brightspace, where an id alone is no proof."""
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
    """An id without case, leading zeros, which a spreadsheet drops, or Brightspace's leading #."""
    return text.casefold().lstrip("#0") or text


def _spellings(name: str) -> set[str]:
    """Keys for each rotation of a name's words, so "Jane Doe", "Doe, Jane" and "doejane" match."""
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
    """Finds people from a name or an id, however it is written. It gives their indexes."""

    def __init__(self, people: Iterable[Person]) -> None:
        self._names: dict[str, set[int]] = defaultdict(set)
        self._spellings: dict[str, set[int]] = defaultdict(set)
        self._ids: dict[str, set[int]] = defaultdict(set)
        for index, person in enumerate(people):
            for name in person.names:
                self._names[name_key(name)].add(index)
                for spelling in _spellings(name):
                    self._spellings[spelling].add(index)
            # A list of one column may hold user names.
            for each in filter(None, [*person.names, *person.ids.values()]):
                self._ids[id_key(each)].add(index)

    def named(self, *names: str) -> set[int]:
        """Those with one of these names: with its words in order if any, or else in rotation."""
        found: set[int] = set()
        for name in filter(name_key, names):
            key = name_key(name)
            rotated = (self._names[spelling] for spelling in _spellings(name))
            found |= self._names[key] or self._spellings[key].union(*rotated)
        return found

    def with_id(self, *ids: str) -> set[int]:
        return set().union(*(self._ids[id_key(each)] for each in ids))

    def named_inside(self, text: str) -> set[int]:
        """Those whose name is some words of `text`. "Ann Lee Smith" does not also name Ann Lee."""
        words = _words(text)
        found: set[int] = set()
        matched_to = 0
        for start in range(len(words)):
            for end in range(len(words), max(start, matched_to), -1):
                key = "".join(words[start:end])
                if not key.isdigit() and (
                    indexes := self._names.get(key) or self._spellings.get(key)
                ):
                    found, matched_to = found | indexes, end
                    break
        return found


def pair_up(
    known: Sequence[Person], students: Sequence[Person]
) -> tuple[dict[int, int], dict[int, list[int]]]:
    """Match students with the `known`. Gives two dicts by a student's index: the index of the
    match, and for a student without one, the indexes of the candidates.

    Two ids of one kind that differ are two people. Surer matches go first, and a match is made only
    where neither side has another as good.
    """
    directory = Directory(known)
    matches = [_matches(student, known, directory) for student in students]
    pairs: dict[int, int] = {}
    for equally_sure in zip(*matches, strict=True):
        taken = set(pairs.values())
        free = {n: indexes - taken for n, indexes in enumerate(equally_sure) if n not in pairs}
        claims = Counter(index for indexes in free.values() for index in indexes)
        for student, indexes in free.items():
            if len(indexes) == 1 and claims[min(indexes)] == 1:
                pairs[student] = min(indexes)
    taken = set(pairs.values())
    unpaired = (student for student in range(len(students)) if student not in pairs)
    return pairs, {n: sorted(set().union(*matches[n]) - taken) for n in unpaired}


def _matches(student: Person, known: Sequence[Person], directory: Directory) -> list[set[int]]:
    """The indexes of those who could be this student, in sets from the surest to the least sure."""
    named = directory.named(*student.names)
    with_same_id = directory.with_id(*student.ids.values() or [student.name])
    matches = [
        {index for index in named & with_same_id if known[index].name == student.name},
        named & with_same_id,
        {index for index in with_same_id if student.compare_ids(known[index]) == {True}},
        named,
        # One side has an id for a name. Ids of two kinds that are merely equal show nothing.
        directory.with_id(student.name) | directory.named(*student.ids.values()),
    ]
    return [{p for p in indexes if all(student.compare_ids(known[p]))} for indexes in matches]

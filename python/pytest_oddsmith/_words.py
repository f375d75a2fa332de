"""The wording that the grader's messages share."""

from __future__ import annotations

import difflib
import reprlib
import unicodedata
from collections.abc import Iterable

LONGEST_FEEDBACK = 1500
_EXCERPTS = reprlib.Repr()
_EXCERPTS.maxstring, _EXCERPTS.maxlist, _EXCERPTS.maxtuple = 200, 12, 12
_EXCERPTS.maxother = 80


def excerpt(value: object) -> str:
    """Its `repr`, without the middle of long text or the end of a long list."""
    return _EXCERPTS.repr(value)


def count(number: int, noun: str) -> str:
    """As in "1 student" and "2,000 files"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listing(names: Iterable[str], most: int = 10) -> str:
    """As in "a, b and c", each name once; or, of many, as in "a, b and 7 more"."""
    names = list(dict.fromkeys(names))
    if len(names) > most:
        names[most:] = [f"{len(names) - most} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def did_you_mean(name: str, names: Iterable[str]) -> str:
    """The end of a message about an unknown name, or nothing if none of `names` is near it."""
    spellings = {each.casefold(): each for each in names}
    near = difflib.get_close_matches(name.casefold(), spellings, n=1, cutoff=0.7)
    return f'; did you mean "{spellings[near[0]]}"?' if near else ""


def plain(text: str, *, one_line: bool = False) -> str:
    """Text from a student, cut short, with nothing in it that a terminal would obey."""
    if len(text) > LONGEST_FEEDBACK:
        text = text[:LONGEST_FEEDBACK] + "..."
    text = text.replace("\t", " ").replace("\n", " " if one_line else "\n")
    return "".join(
        ascii(character)[1:-1]
        if character != "\n" and unicodedata.category(character) in ("Cc", "Cf", "Cs", "Zl", "Zp")
        else character
        for character in text
    )

"""The result of one try, and the file in which the solution's results are kept."""

from __future__ import annotations

import dataclasses
import json
import math
import numbers
from collections import Counter
from pathlib import Path
from typing import Any

from ._errors import SetupError
from ._rubrics import HIDDEN
from ._submission.interface import Proxy
from ._two_samples import NoValue

FORMAT = 1
#: Python's exceptions, and those of Java's that count as the same. So do their subclasses.
SAME_EXCEPTIONS = {
    "ValueError": ("IllegalArgumentException", "InputMismatchException"),
    "IndexError": ("IndexOutOfBoundsException",),
    "KeyError": (),
    "ZeroDivisionError": ("ArithmeticException",),
    "TypeError": ("ClassCastException",),
    "EOFError": ("NoSuchElementException",),
    "FileNotFoundError": ("FileNotFoundException", "NoSuchFileException"),
}
_GENERAL_EXCEPTIONS = ("Exception", "RuntimeError", "RuntimeException", "IllegalStateException")


def exception_result(lineage: list[str]) -> NoValue:
    """The result for an exception, given the names of its class and of those above it."""
    for name in lineage:
        for python, java in SAME_EXCEPTIONS.items():
            if name == python or name in java:
                return NoValue(python)
    if lineage[0] in _GENERAL_EXCEPTIONS:
        return NoValue("an exception")
    return NoValue(lineage[0].removesuffix("Exception").removesuffix("Error") + "Error")


def result_of(value: object) -> Any:
    """A value in one hashable form for both languages, or `TypeError` if it is an object."""
    if value is None or isinstance(value, int | str):
        return value
    if isinstance(value, list | tuple):
        return tuple(value) if set(map(type, value)) <= {int, str} else tuple(map(result_of, value))
    if isinstance(value, numbers.Real):
        number = float(value)
        if not math.isfinite(number):
            return str(number)
        return int(number) if number.is_integer() else number
    if isinstance(value, set | frozenset | dict):
        items = value.items() if isinstance(value, dict) else value
        return tuple(sorted(map(result_of, items), key=repr))
    if isinstance(value, Proxy) and value._text:  # as a member of an enum has
        return value._text
    raise TypeError(f"like_solution compares numbers, text and lists of them, not {value!r:.60}")


@dataclasses.dataclass(frozen=True)
class Observations:
    """What the solution gave for one `like_solution`, and how a student is therefore tried."""

    language: str
    tries: int  # for each student
    mean_seconds: float
    most_seconds: float
    results: list[Any]


def stored_beside(rubric: Path) -> Path:
    """Where a handout or an autograder has the observations, in place of the solution."""
    return rubric.with_suffix(".observations.json")


def read_observations(path: Path, *, hidden: bool = True) -> dict[str, Observations]:
    """By their keys, each of which begins with the path of its test's file."""
    if not path.exists():
        return {}
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] != FORMAT:
            raise ValueError("it is from a later oddsmith")
        return {
            key: Observations(**fields | {"results": _expanded(fields["results"])})
            for key, fields in stored["observations"].items()
            if hidden or not key.startswith(f"{HIDDEN}/")
        }
    except (ValueError, LookupError, TypeError) as error:
        raise SetupError(f"{path.name} cannot be read ({error}); get a new copy") from None


def files_for_students(rubric: Path, store: Path, *, hidden: bool) -> dict[str, bytes]:
    """What goes beside the rubric in place of the solution."""
    observations = read_observations(store, hidden=hidden)
    return {stored_beside(rubric).name: as_json(observations)} if observations else {}


def as_json(observations: dict[str, Observations]) -> bytes:
    kept = {
        key: vars(each) | {"results": list(Counter(each.results).items())}
        for key, each in observations.items()
    }
    return json.dumps({"format": FORMAT, "observations": kept}, default=vars).encode()


def _expanded(counts: list[list[Any]]) -> list[Any]:
    results = []
    for value, times in counts:
        results += [NoValue(**value) if isinstance(value, dict) else result_of(value)] * times
    return results

"""Checks the tables of a file, with errors that say where the mistake is."""

from __future__ import annotations

import difflib
import reprlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

from .._core import printable

Table = dict[str, Any]


@contextmanager
def in_place(place: str) -> Iterator[None]:
    """Puts `place` before the message of any mistake. A value of the wrong type in a file is a
    `ValueError`, since the caller's argument was right."""
    try:
        yield
    except OverflowError as error:
        raise OverflowError(f"{printable(place)}: {_brief(error)}") from None
    except (TypeError, ValueError) as error:
        raise ValueError(f"{printable(place)}: {_brief(error)}") from None
    except RecursionError:
        raise ValueError(f"{printable(place)}: its lists or tables are nested too deeply") from None


def _brief(error: Exception) -> str:
    """A message may quote a key or a value of any length."""
    text = str(error)
    return text if len(text) <= 700 else f"{text[:340]}...{text[-340:]}"


def suggestion(unknown: str, known: Collection[str]) -> str:
    """The end of a message: the nearest known word or, if there are few, all of them."""
    folded = {word[:100].lower(): word for word in islice(known, 10_000)}
    for nearest in difflib.get_close_matches(unknown[:100].lower(), folded, 1):
        return f"; did you mean {folded[nearest]!r}?"
    return f"; the choices are {', '.join(map(repr, known))}" if 0 < len(known) <= 12 else ""


def check_keys(table: Table, required: Collection[str], optional: Collection[str] = ()) -> None:
    """Refuses a table with an unknown key, or without a required one."""
    for key in table:
        if key not in required and key not in optional:
            raise ValueError(f"unknown key {key!r}{suggestion(key, [*required, *optional])}")
    for key in required:
        if key not in table:
            hint = "; it belongs at the top, above the first [table]" * _is_misplaced(key, table)
            raise ValueError(f"the key {key!r} is missing{hint}")


def _is_misplaced(key: str, table: Table) -> bool:
    """In TOML, a line below `[name]` or `[[name]]` belongs to that table."""
    parts = (part for it in table.values() for part in (it if isinstance(it, list) else [it]))
    return any(isinstance(part, dict) and key in part for part in parts)


def as_table(value: object, what: str) -> Table:
    if not isinstance(value, dict):
        raise ValueError(f"{what} must be a table of keys and values, not {value!r:.100}")
    return value


def as_list(value: object, what: str, wanted: str) -> list[Any]:
    if not isinstance(value, list):
        raise ValueError(f"{what} must be {wanted}, not {reprlib.repr(value)}")
    return value

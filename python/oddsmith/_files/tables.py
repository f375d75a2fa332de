"""Checks the tables of a file, with errors that say where the mistake is."""

from __future__ import annotations

import reprlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

from .._core import printable, suggestion

#: A TOML table: its keys, with their values.
Table = dict[str, Any]


class Section(Table):
    """A table that is written under a heading, and not on one line."""


@contextmanager
def prefix_errors(place: str) -> Iterator[None]:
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


def choices(unknown: str, known: Collection[str]) -> str:
    """The end of a message: the nearest known word or, if there are few, all of them."""
    listed = f"; the choices are {', '.join(map(repr, known))}" if 0 < len(known) <= 16 else ""
    return suggestion(unknown, known) or listed


def check_keys(table: Table, required: Collection[str], optional: Collection[str] = ()) -> None:
    """Refuses a table with an unknown key, or without a required one."""
    for key in table:
        if key not in required and key not in optional:
            raise ValueError(f"unknown key {key!r}{choices(key, [*required, *optional])}")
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

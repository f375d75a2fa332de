"""Reads and writes the fields of a `Record` as the keys of a table.

Where a kind of value looks different in a file, the caller gives a conversion for its `Check`.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from dataclasses import MISSING, fields
from typing import Any

from .._settings.checks import Part
from .._settings.record import Check, Record
from .tables import Section, Table, as_table, check_keys, choices, prefix_errors

#: Each takes a file's value and its key.
Readers = Mapping[Check, Callable[[Any, str], Any]]
Writers = Mapping[Check, Callable[[Any], Any]]

#: These keys are read last, since reading a sheet of reels needs the symbols that the rest name.
_LAST = {"free_spins": 1, "reels": 2}


def read_fields(kind: Any, table: Table, readers: Readers, also: Collection[str] = ()) -> Table:
    """The arguments of the class `kind`. `also` has further keys that a message may suggest."""
    checks = {each.name: each.metadata["check"] for each in fields(kind)}
    required = [each.name for each in fields(kind) if each.default is MISSING]
    check_keys(table, required, dict.fromkeys(it for it in (*checks, *also) if it not in required))
    arguments = dict(table)
    for key in sorted(table, key=lambda key: _LAST.get(key, 0)):
        if isinstance(check := checks[key], Part):
            arguments[key] = _read_parts(check, table[key], key, readers)
        elif check in readers:
            arguments[key] = readers[check](table[key], key)
    return arguments


def _read_parts(part: Part, value: object, key: str, readers: Readers) -> Any:
    def read(value: object, place: str) -> Any:
        table = as_table(value, place)
        with prefix_errors(place):
            kind = _class_of(part, table)
            return kind(**read_fields(kind, table, readers))

    if part.many and isinstance(value, list):
        return [read(each, f"[[{key}]] {number}") for number, each in enumerate(value, 1)]
    return read(value, f"[{key}]")


def _class_of(part: Part, table: Table) -> Any:
    """Where a part may be of several classes, this takes out the key `kind`, which says which."""
    if len(part.classes) == 1:
        return part.classes[0]
    if "kind" not in table:
        raise ValueError("the key 'kind' is missing")
    classes: Table = {each.__name__.lower(): each for each in part.classes}
    kind = table.pop("kind")
    if not isinstance(kind, str) or kind not in classes:
        raise ValueError(f"unknown kind {kind!r:.100}{choices(str(kind), classes)}")
    if table and not fields(classes[kind]):
        raise ValueError(f'kind = "{kind}" has no {next(iter(table))}')
    return classes[kind]


def write_fields(record: Record, writers: Writers) -> Section:
    """The keys for the fields that differ from their defaults."""
    checks = {each.name: each.metadata["check"] for each in fields(record)}
    keys = Section(record._given())
    for key, value in keys.items():
        check = checks[key]
        if isinstance(check, Part) and isinstance(value, tuple):
            keys[key] = [_write_part(check, each, writers) for each in value]
        elif isinstance(check, Part):
            keys[key] = _write_part(check, value, writers)
        elif check in writers:
            keys[key] = writers[check](value)
    return keys


def _write_part(part: Part, record: Record, writers: Writers) -> Section:
    kind = type(record).__name__.lower() if len(part.classes) > 1 else None
    return Section(kind=kind, **write_fields(record, writers))

"""What tells one game from another: its settings, its code and the variables of that code.

Plots use it to name games that look alike, and to refuse a sample of another game. Seeds and the
state of random generators are no part of it.
"""

from __future__ import annotations

import dataclasses
import hashlib
import inspect
import marshal
import sys
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Set
from contextlib import suppress
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from functools import partial
from types import CellType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from .._code.allowed import Ownership, package_of
from .._code.bytecode import mentions
from .._code.trust import is_trusted
from .._core import Casino, GameSpinner, Machine, SlotMachine, World, __version__

#: Fingerprints can be compared only within one release of oddsmith and of Python's bytecode.
FINGERPRINT_VERSION = f"{__version__} {sys.implementation.cache_tag}"

#: The attributes that define an object of each class that has no `vars` to read them from.
_ATTRIBUTES: dict[Any, tuple[str, ...]] = {
    SlotMachine: ("name", "cost", "reels", "rules", "allow_penalties"),
    Casino: ("tokens", "goal", "max_attempts", "machines", "strategy"),
    GameSpinner: ("sectors",),
    CodeType: ("co_code", "co_names", "co_consts"),
    MethodType: ("__self__", "__func__"),
    partial: ("func", "args", "keywords"),
    property: ("fget",),
    staticmethod | classmethod: ("__func__",),
    range: ("start", "stop", "step"),
    Enum: ("name", "value"),
}


def fingerprint(game: object) -> bytes:
    """A hash that is the same for two games that are built alike and are in the same state."""
    digest = hashlib.sha256()
    for _, value in variables(game):
        digest.update(_as_bytes(value) or type(value).__name__.encode(errors="replace"))
    return digest.digest()


def variables(game: object) -> Iterator[tuple[str, Any]]:
    """Every value that a game holds or its code can read, nearest first, with its variable's name.

    Plain data, such as a list of numbers, is one value. Any other object is followed by its parts.
    A part that is no variable, such as an item of a list, has the name "".
    """
    ownership = Ownership([game])
    opened: dict[int, object] = {}  # Keeping the objects stops their ids from being used again.
    queue: deque[tuple[str, Any]] = deque([("", game)])
    while queue:
        name, value = queue.popleft()
        yield name, value
        if id(value) not in opened and not _as_bytes(value):
            opened[id(value)] = value
            queue += _parts(value, ownership)


def _as_bytes(value: object) -> bytes | None:
    """Plain data as bytes that depend on its value alone, or None for anything else."""
    # Code has its file's name in it, and a set's order differs from one process to the next.
    if isinstance(value, CodeType | Set) or (
        isinstance(value, tuple) and any(isinstance(item, CodeType | Set) for item in value)
    ):
        return None
    try:
        return marshal.dumps(value, 2)  # type: ignore[arg-type]  # Later formats record sharing.
    except ValueError:
        return None


def _parts(value: Any, ownership: Ownership) -> Iterable[tuple[str, Any]]:
    """What an object holds. Of a library's object, class or function, at most the name counts."""
    if isinstance(value, FunctionType):
        return _of_function(value, ownership)
    if isinstance(value, type):
        members = _members(value) if ownership.has_class(value) else []
        return [("", value.__name__), ("", value.__bases__), *members]
    if isinstance(value, ModuleType):
        is_users = ownership.has_package(value.__name__.partition(".")[0])
        return _members(value) if is_users else [("", value.__name__)]
    if isinstance(value, World):
        girl = value.girl
        return [("fortune", girl.fortune), ("rewarded", girl.rewarded), ("", girl.room._rows())]
    if isinstance(value, Fraction):
        return [("", value.as_integer_ratio())]
    if isinstance(value, Decimal):
        return [("", str(value))]

    parts: list[tuple[str, Any]] = []
    if isinstance(value, Mapping):
        parts += [("", entry) for entry in value.items()]
    elif isinstance(value, Set):
        parts += [("", item) for item in sorted(value, key=repr)]
    elif isinstance(value, list | tuple | deque):
        parts += [("", item) for item in value]
    for attribute in _attribute_names(value, ownership):
        # A user's property is not run: it counts as code of its class.
        getter = getattr(getattr(type(value), attribute, None), "fget", None)
        if getter is None or not ownership.has_package(package_of(getter)):
            parts.append((attribute, getattr(value, attribute, None)))
    return [*parts, ("", type(value))]


def _attribute_names(value: Any, ownership: Ownership) -> list[str]:
    names = [name for kind, some in _ATTRIBUTES.items() if isinstance(value, kind) for name in some]
    if dataclasses.is_dataclass(value):
        names += [field.name for field in dataclasses.fields(value)]
    is_users = ownership.has_class(type(value))
    if is_users or isinstance(value, SlotMachine):
        names += sorted(map(str, getattr(value, "__dict__", ())))
    if is_users:  # Its `__slots__`.
        names += [name for name, _ in inspect.getmembers(type(value), inspect.ismemberdescriptor)]
    if hasattr(type(value), "cache_info"):  # A function under `functools.cache`.
        names.append("__wrapped__")
    is_machine = isinstance(value, Machine)
    return [name for name in dict.fromkeys(names) if not (is_machine and name == "seed")]


def _members(namespace: type | ModuleType) -> list[tuple[str, Any]]:
    """The functions and variables of a class or a module, without those that Python adds."""
    return [
        (name, value)
        for name, value in sorted(vars(namespace).items())
        if isinstance(value, FunctionType) or not name.startswith("__")
    ]


def _of_function(function: Any, ownership: Ownership) -> Iterator[tuple[str, Any]]:
    if is_trusted(function):  # Its variables are caches, by the user's word.
        yield "", getattr(function.__wrapped__, "__code__", function.__wrapped__)
        return
    if not ownership.has_package(package_of(function)):
        yield "", function.__name__
        return
    code = function.__code__
    yield "", code
    parameters = reversed(code.co_varnames[: code.co_argcount])
    yield from zip(parameters, reversed(function.__defaults__ or ()), strict=False)
    yield from (function.__kwdefaults__ or {}).items()
    cells: Iterable[CellType] = function.__closure__ or ()
    for name, cell in zip(code.co_freevars, cells, strict=True):
        with suppress(ValueError):  # The cell has no value yet.
            yield name, cell.cell_contents
    yield from ((name, function.__globals__.get(name)) for name in mentions(code).globals)

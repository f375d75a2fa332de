"""Finds every object that some code can get at. An object's address is its `id`."""

from __future__ import annotations

import sys
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from enum import Enum
from types import CellType, FunctionType
from typing import Any

from .._core import SlotMachine
from .allowed import PLAIN, is_allowed
from .bytecode import mentions
from .layouts import CLASS, FUNCTION, MODULE, OPAQUE, Global, Layouts, held_by
from .trust import is_trusted

#: Attributes that describe a class or a module, and play no part in running it.
_METADATA = frozenset(
    "__annotations__ __annotate_func__ __annotations_cache__ __dataclass_fields__ _abc_impl "
    "__dataclass_params__ __orig_bases__ __parameters__ __type_params__ __builtins__ __loader__ "
    "__spec__ __path__ __warningregistry__ __slotnames__".split()
)
#: With these, code may get at an attribute that it does not name.
_BY_COMPUTED_NAME = frozenset(
    "getattr vars __dict__ __getattribute__ attrgetter methodcaller eval exec".split()
)
_NAMING_GLOBALS = frozenset({"globals", "eval", "exec"})


class Reach:
    """The objects that the `roots` lead to: through attributes, items, closures, defaults, classes,
    the user's modules, and the globals that the user's functions name. With `any_global`, a
    function that uses `globals()` or `eval` leads to all of its module's globals."""

    def __init__(self, roots: Iterable[object], layouts: Layouts, *, any_global: bool = False):
        self.roots, self.layouts = list(roots), layouts
        self._any_global = any_global
        self._globals: dict[tuple[int, str], Global] = {}
        self._walk(frozenset())
        if self._trusted_roots and not self.has_computed_names:
            # An attribute that only trusted code loads, such as its cache, is no part of the state.
            trusted = (it for it in self.functions if id(it) in self.only_trusted)
            names = {name for it in trusted for name in mentions(it.__code__).loaded}
            self._walk(frozenset(names - self.loaded))

    def _walk(self, trusted_names: frozenset[str]) -> None:
        #: By address: each object, the name that code knows it by, and what it holds.
        self.objects: dict[int, Any] = {}
        self.names: dict[int, str] = {}
        self._children: dict[int, list[int]] = {}
        #: The user's own functions.
        self.functions: list[FunctionType] = []
        #: Objects that are held, but are taken for constants.
        self.metadata: list[object] = []
        self._trusted_names = trusted_names
        self._trusted_roots: list[tuple[str, object]] = []
        self._visit(("self" if isinstance(it, SlotMachine) else "", it) for it in self.roots)
        #: Each name that is loaded by code which is not trusted.
        self.loaded = {name for it in self.functions for name in mentions(it.__code__).loaded}
        count, self._trusted_names = len(self.objects), frozenset()
        for named in self._trusted_roots:
            self._visit([named])
        #: The addresses of the objects that only trusted code leads to.
        self.only_trusted = set(list(self.objects)[count:])

    def _visit(self, named: Iterable[tuple[str, object]]) -> None:
        queue = deque(named)
        while queue:
            name, value = queue.popleft()
            if id(value) not in self.objects:
                self.objects[id(value)], self.names[id(value)] = value, name
                children = list(self._children_of(value, name))
                self._children[id(value)] = [id(child) for _, child in children]
                queue += children

    def _children_of(self, value: Any, name: str) -> Iterator[tuple[str, object]]:
        """What an object holds, other than plain values, with the name that code knows it by."""
        layout, codec = self.layouts.of(value), self.layouts.codec
        if layout is FUNCTION and is_trusted(value):
            self._trusted_roots.append((name, value.__wrapped__))
            return
        parts: Iterable[tuple[str, object]] = ()
        if layout is FUNCTION:
            parts = self._of_function(value)
        elif layout is CLASS:
            bases = ((name, it) for it in (*value.__bases__, type(value)))
            parts = [*self._attributes(value.__name__, vars(value).items()), *bases]
        elif layout is MODULE:
            parts = self._attributes(value.__name__, vars(value).items())
        elif layout.kind == "instance":
            kind, *row = codec.read(value)
            pairs = zip(row[::2], row[1::2], strict=True)
            parts = [(name, kind), *self._attributes(name or kind.__name__, pairs)]
        elif isinstance(type(value), type(Enum)):
            parts = [(name, type(value)), (f"{type(value).__name__}.{value._name_}", vars(value))]
        elif layout.kind == "dict" and "__builtins__" in value:
            parts = self._attributes("globals()", value.items())
        elif layout is OPAQUE:
            parts = ((name, part) for part in held_by(value))
        elif layout.kind not in ("constant", "atom") and layout is not self.layouts.foreign:
            parts = ((name, part) for part in (*codec.read(value), type(value)))
        yield from (part for part in parts if type(part[1]) not in PLAIN)

    def _attributes(self, owner: str, items: Iterable[tuple[str, Any]]) -> list[tuple[str, Any]]:
        found = []
        for name, value in items:
            if name in _METADATA:
                self.metadata.append(value)
            elif name in self._trusted_names and not callable(value):
                self._trusted_roots.append((f"{owner}.{name}", value))
            else:
                found.append((f"{owner}.{name}", value))
        return found

    def _of_function(self, function: FunctionType) -> Iterator[tuple[str, object]]:
        code, name = function.__code__, function.__name__
        yield from zip(code.co_freevars, function.__closure__ or (), strict=True)
        parameters = reversed(code.co_varnames[: code.co_argcount])
        yield from zip(parameters, reversed(function.__defaults__ or ()), strict=False)
        yield from ((name, function.__kwdefaults__), (name, vars(function)))
        if not is_allowed(function):
            self.functions.append(function)
            namespace, names = function.__globals__, list(mentions(code).globals)
            if self._any_global and _NAMING_GLOBALS.intersection(names):
                yield "globals()", namespace
            yield from ((it, self._global(namespace, it)) for it in names)

    def _global(self, namespace: dict[str, Any], name: str) -> Global:
        return self._globals.setdefault((id(namespace), name), Global(namespace, name))

    @property
    def has_computed_names(self) -> bool:
        return not self.loaded.isdisjoint(_BY_COMPUTED_NAME)

    def reachable_from(self, roots: Iterable[object]) -> set[int]:
        """The addresses of all that these `roots`, which are in reach, lead to."""
        found = {id(root) for root in roots}
        queue = list(found)
        for address in queue:
            fresh = set(self._children[address]) - found
            found |= fresh
            queue += fresh
        return found

    def duplicates(self) -> set[int]:
        """The addresses of the globals whose whole module is in reach too."""
        modules = {id(vars(it)) for it in self.objects.values() if type(it) is type(sys)}
        return {id(it) for it in self._globals.values() if id(it.namespace) in modules}

    def fixed_globals(self) -> set[int]:
        """The addresses of the globals that no code assigns."""
        changed = {
            (id(function.__globals__), name)
            for function in self.functions
            for name in mentions(function.__code__).changed_globals
        }
        return {id(it) for key, it in self._globals.items() if key not in changed}

    def holder_counts(self) -> Counter[int]:
        """How many places hold the object at each address."""
        duplicates = self.duplicates()
        rows = (row for address, row in self._children.items() if address not in duplicates)
        return Counter(child for row in rows for child in row)

    def cell_names(self) -> dict[int, str]:
        return {id(it): self.names[id(it)] for it in self.objects.values() if type(it) is CellType}

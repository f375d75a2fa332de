"""How each kind of object is saved and brought back.

An object's *row* is the list of the values that it holds, such as a dict's keys and values in turn.
Its `Layout` reads the row, and writes it back or builds an equal object from it. The core's `Codec`
turns rows into states. An object that has no layout is *foreign*: it cannot be saved.
"""

from __future__ import annotations

import array
import datetime
import functools
import gc
import operator
import re
import sys
import threading
import types
import weakref
from collections import OrderedDict, defaultdict, deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from typing import Any, NoReturn

from .._core import SMA, SMB, SMC, Casino, Codec, GameSpinner, Play, SlotMachine, VideoGame
from .._settings import Record
from .allowed import Ownership, is_allowed, is_numpy_arithmetic, is_written_in_python, package_of
from .deck import Deck, ShuffledList
from .findings import Unsavable, UnsavableIterator
from .stand_ins import StandIn, role_of

#: In place of the value of a variable that has none.
ABSENT = object()
CACHED = type(functools.cache(id))


@dataclass(frozen=True, eq=False)
class Global:
    """One global variable. The rest of its module is not in reach."""

    namespace: dict[str, Any]
    name: str


@dataclass(frozen=True, eq=False)
class Restorable:
    """Any other value that a session changes and puts back, such as a function's `__code__`."""

    get: Callable[[], Any]
    set: Callable[[Any], object]

    @classmethod
    def attribute(cls, owner: object, name: str) -> Restorable:
        return cls(functools.partial(getattr, owner, name), functools.partial(setattr, owner, name))


def cannot_save(value: object, row: object = None) -> NoReturn:
    kind = value if isinstance(value, type) else type(value)
    if issubclass(kind, Iterator):
        raise UnsavableIterator(f"an iterator (`{kind.__name__}`)")
    raise Unsavable(f"an object of the class `{kind.__name__}`")


@dataclass(frozen=True, eq=False)
class Layout:
    #: A `Kind` of bindings/code/place.rs, in lower case. The core reads the common ones itself.
    kind: str
    read: Callable[[Any], list[Any]] = cannot_save
    #: A mutable object is made `blank` from its class and given a row by `write`. An immutable one
    #: is made by `build`, from its class and its row.
    write: Callable[[Any, list[Any]], object] = cannot_save
    build: Callable[[Any, list[Any]], object] = cannot_save
    blank: Callable[[Any], object] = cannot_save
    #: Whether every object of the class has this layout.
    by_class: bool = True
    #: The descriptors of its `__slots__`, whose values follow its `__dict__` in the row.
    members: tuple[Any, ...] = ()

    @staticmethod
    def namespace(kind: type) -> dict[str, Any]:
        """A class's own dict, where `vars` gives a view."""
        return gc.get_referents(vars(kind))[0]  # type: ignore[no-any-return]


def _write_class(kind: type, row: list[Any]) -> None:
    wanted, present = dict(zip(row[::2], row[1::2], strict=True)), vars(kind)
    for name in present.keys() - wanted.keys():
        type.__delattr__(kind, name)
    for name, value in wanted.items():
        if present.get(name, ABSENT) is not value:
            type.__setattr__(kind, name, value)


def _read_function(function: Any) -> list[Any]:
    parts = function.__closure__, function.__defaults__, function.__kwdefaults__, vars(function)
    return [function.__code__, _Pinned(function.__globals__), *parts]


def _build_function(kind: type, row: list[Any]) -> object:
    code, namespace, closure, defaults, keyword_defaults, attributes = row
    function = types.FunctionType(code, namespace.value, None, defaults, closure)
    function.__kwdefaults__, function.__dict__ = keyword_defaults, attributes
    return function


@dataclass(frozen=True)
class _Pinned:
    """Stands for an object by its address, and does not show what that holds."""

    value: Any


def held_by(value: object) -> list[Any]:
    """What a view, a weak reference or their like holds."""
    if isinstance(value, weakref.ref):
        return [value()]
    if isinstance(value, threading.local):
        return [vars(value)]
    if isinstance(value, CACHED):
        return [value.__wrapped__]
    return [part for part in gc.get_referents(value) if part is not type(value)]


def _unchanged_opaque(kind: type, row: list[Any]) -> object:
    pinned, *held = row
    return (
        pinned.value if all(map(operator.is_, held, held_by(pinned.value))) else cannot_save(kind)
    )


def _frozen(read: Callable[[Any], Any], build: Callable[..., object]) -> Layout:
    return Layout("frozen", lambda value: list(read(value)), build=lambda _, row: build(*row))


CONSTANT = Layout("constant")
#: For a library's function, class or module. Others of the same type may be the user's.
_LIBRARY_CONSTANT = Layout("constant", by_class=False)
FUNCTION = Layout("frozen", _read_function, build=_build_function, by_class=False)
CLASS = Layout("class", write=_write_class, by_class=False)
MODULE = Layout("instance", by_class=False)
#: It never changes, and holds other objects. Only the very same one can be brought back.
OPAQUE = Layout("frozen", lambda value: [_Pinned(value), *held_by(value)], build=_unchanged_opaque)
_VALUE = Layout("atom", lambda value: [value, (type(value), repr(value))])
_REDUCED = _frozen(lambda value: value.__reduce__()[:2], lambda make, given: make(*given))
_BUILT_IN_METHOD = replace(_frozen(lambda it: (it.__self__, it.__name__), getattr), by_class=False)
_SPINNER = _frozen(lambda spinner: [spinner.sectors], GameSpinner)
_SPINNER_WITH_RUN = Layout(
    "other",
    lambda spinner: [spinner.sectors, *spinner.__getstate__()],
    lambda spinner, row: spinner.__setstate__(tuple(row[1:])),
)

_BY_EXACT_TYPE: dict[type, Layout] = {
    **{kind: Layout(kind.__name__) for kind in (tuple, list, dict, set)},
    **dict.fromkeys((type(None), bool, object, type(...), type(NotImplemented)), CONSTANT),
    **dict.fromkeys((types.CodeType, types.GenericAlias, types.UnionType, re.Pattern), CONSTANT),
    **dict.fromkeys((types.MemberDescriptorType, types.GetSetDescriptorType), CONSTANT),
    **dict.fromkeys((types.MethodDescriptorType, types.WrapperDescriptorType), CONSTANT),
    **dict.fromkeys((type(threading.Lock()), type(threading.RLock())), CONSTANT),
    **dict.fromkeys((threading.Condition, types.ClassMethodDescriptorType), CONSTANT),
    **dict.fromkeys((int, float, str, bytes, complex, range, Fraction, Decimal), _VALUE),
    **dict.fromkeys((datetime.date, datetime.time, datetime.datetime, datetime.timedelta), _VALUE),
    **dict.fromkeys((slice, Play, operator.itemgetter, operator.attrgetter), _REDUCED),
    **dict.fromkeys((type({}.keys()), type({}.values()), type({}.items())), OPAQUE),
    **dict.fromkeys((types.MappingProxyType, weakref.ref, threading.local, CACHED, Casino), OPAQUE),
    types.CellType: Layout("cell", blank=lambda _: types.CellType()),
    types.MethodType: _frozen(lambda it: (it.__func__, it.__self__), types.MethodType),
    functools.partial: _frozen(
        lambda it: (it.func, it.args, tuple(it.keywords.items())),
        lambda function, given, keywords: functools.partial(function, *given, **dict(keywords)),
    ),
    property: _frozen(lambda it: (it.fget, it.fset, it.fdel), property),
    staticmethod: _frozen(lambda it: [it.__func__], staticmethod),
    classmethod: _frozen(lambda it: [it.__func__], classmethod),
    ShuffledList: _frozen(
        lambda it: vars(role_of(it)).values(), lambda *row: ShuffledList(Deck(*row))
    ),
    Global: Layout("global"),
    Restorable: Layout("other", lambda it: [it.get()], lambda it, row: it.set(row[0])),
    _Pinned: Layout("atom", lambda it: [it, (_Pinned, id(it.value))]),
}


def _flattened(items: Any) -> list[Any]:
    return [part for item in items for part in item]


def _refiller(base: Any, put: Callable[..., object], size: int) -> Callable[[Any, list[Any]], None]:
    def write(container: Any, items: list[Any]) -> None:
        base.clear(container)
        for start in range(0, len(items), size):
            put(container, *items[start : start + size])

    return write


def _write_array(numbers: array.array[Any], row: list[Any]) -> None:
    numbers[:] = array.array(*row)


#: How to read and write the items of a container. A subclass's own methods play no part.
_CONTENTS: dict[type, tuple[Callable[[Any], list[Any]], Callable[[Any, list[Any]], object]]] = {
    **dict.fromkeys(
        (object, types.SimpleNamespace, SlotMachine, SMA, SMB, SMC),
        (lambda value: [], lambda value, items: None),
    ),
    **dict.fromkeys(
        (dict, defaultdict),
        (lambda it: _flattened(dict.items(it)), _refiller(dict, dict.__setitem__, 2)),
    ),
    OrderedDict: (
        lambda it: _flattened(OrderedDict.items(it)),
        _refiller(OrderedDict, OrderedDict.__setitem__, 2),
    ),
    list: (list.copy, _refiller(list, list.append, 1)),
    set: (lambda it: sorted(set.__iter__(it), key=hash), _refiller(set, set.add, 1)),
    deque: (
        lambda it: [it.maxlen, *deque.__iter__(it)],
        lambda it, row: deque.__init__(it, row[1:], row[0]),
    ),
    bytearray: (lambda it: [bytes(it)], _refiller(bytearray, bytearray.extend, 1)),
    array.array: (lambda it: [it.typecode, it.tobytes()], _write_array),
}
_BUILT_IN = frozenset({*_CONTENTS, tuple, frozenset, int, float, str})


def attributes_of(value: object) -> dict[str, Any] | None:
    """Its `__dict__`, whatever its class does about attributes."""
    has_dict = type(value).__dictoffset__ != 0
    return object.__getattribute__(value, "__dict__") if has_dict else None


def read_member(member: Any, value: object) -> Any:
    try:
        return member.__get__(value)
    except AttributeError:
        return ABSENT


def _mutable_instance(kind: type, base: Any) -> Layout:
    slotted = (it for it in kind.__mro__ if "__slots__" in vars(it) or it is defaultdict)
    descriptors = (descriptor for it in slotted for descriptor in vars(it).values())
    members = tuple(it for it in descriptors if type(it) is types.MemberDescriptorType)
    read_items, write_items = _CONTENTS[base]
    blank = cannot_save if base is array.array else base.__new__
    if _CONTENTS[base] is _CONTENTS[object] and kind.__dictoffset__ and not members:
        return Layout("instance", blank=blank)

    def read(value: Any) -> list[Any]:
        slots = [read_member(member, value) for member in members]
        return [attributes_of(value), *slots, *read_items(value)]

    def write(value: Any, row: list[Any]) -> None:
        if row[0] is not attributes_of(value):
            object.__setattr__(value, "__dict__", row[0])
        for member, held in zip(members, row[1:], strict=False):
            if held is not read_member(member, value):
                member.__delete__(value) if held is ABSENT else member.__set__(value, held)
        write_items(value, row[1 + len(members) :])

    return Layout("other", read, write, blank=blank, members=members)


def _immutable_instance(base: Any) -> Layout:
    """For a frozenset, and a subclass of it, of a tuple, of a number or of a text."""

    def read(value: Any) -> list[Any]:
        if base is frozenset:
            return [attributes_of(value), tuple(sorted(frozenset.__iter__(value), key=hash))]
        return [attributes_of(value), *base.__getnewargs__(value)]

    def build(kind: type, row: list[Any]) -> object:
        value = base.__new__(kind, row[1])
        if row[0] is not None:
            object.__setattr__(value, "__dict__", row[0])
        return value

    return Layout("frozen", read, build=build)


def _write_ndarray(numbers: Any, row: list[Any]) -> None:
    dtype, data, *shape = row
    if (numbers.dtype, list(numbers.shape)) == (dtype, shape):
        numbers[...] = sys.modules["numpy"].frombuffer(data, dtype).reshape(shape)
    else:
        numbers.__setstate__((1, tuple(shape), dtype, False, data))


_NDARRAY = Layout(
    "other",
    lambda it: [it.dtype, it.tobytes(), *it.shape],
    _write_ndarray,
    blank=lambda kind: kind(0),
    by_class=False,
)
#: An array that shows the numbers of another.
_NDARRAY_VIEW = replace(
    _frozen(
        lambda it: (it.shape, it.dtype, it.base, it.ctypes.data - it.base.ctypes.data, it.strides),
        lambda *row: type(row[2])(*row),
    ),
    by_class=False,
)


class WriteMode(Enum):
    """What becomes of a stand-in when the codec writes objects, by what they are written for."""

    STATE = "an unknown stays unknown, and any other gives its value"
    RESULT = "it gives its value"
    OUTLINE = "it is passed over, and so is whatever cannot be saved"


class Layouts:
    """The layouts of one session, and its codec."""

    def __init__(self, ownership: Ownership) -> None:
        self._ownership = ownership
        self._by_class = dict(_BY_EXACT_TYPE)
        self._writing = WriteMode.STATE
        #: The layout of an object that is not allowed.
        self.foreign = Layout("frozen", self._read_foreign, by_class=False)
        self._by_class[StandIn] = Layout("atom", self._read_stand_in)
        self._by_class[GameSpinner] = _SPINNER
        self.codec = Codec(self.of, _too_deep)

    def with_runs(self) -> Layouts:
        """Layouts in which a spinner's last spin and current run are a part of the state."""
        layouts = Layouts(self._ownership)
        layouts._by_class[GameSpinner] = _SPINNER_WITH_RUN
        return layouts

    @contextmanager
    def writing(self, mode: WriteMode) -> Iterator[None]:
        before, self._writing = self._writing, mode
        try:
            yield
        finally:
            self._writing = before

    def _read_foreign(self, value: object) -> list[Any]:
        return [] if self._writing is WriteMode.OUTLINE else cannot_save(value)

    def _read_stand_in(self, stand_in: StandIn) -> list[Any]:
        if self._writing is WriteMode.OUTLINE:
            return [NotImplemented]
        role = role_of(stand_in)
        return role.saved(stand_in) if self._writing is WriteMode.STATE else [role.value()]

    def of(self, value: Any) -> Layout:
        kind = type(value)
        if layout := self._by_class.get(kind):
            return layout
        if layout := self._of_code(value) or self._of_numpy(value):
            return layout
        return self._by_class.setdefault(kind, self._of_instances(kind))

    def can_change(self, value: object) -> bool:
        return self.of(value).kind not in ("constant", "atom", "tuple", "frozen")

    def _of_code(self, value: Any) -> Layout | None:
        """The layout of a module, a class or a function."""
        kind, ownership = type(value), self._ownership
        if issubclass(kind, types.ModuleType):
            is_users = kind is types.ModuleType and ownership.has_package(
                value.__name__.partition(".")[0]
            )
            return MODULE if is_users else _LIBRARY_CONSTANT
        if issubclass(kind, type):
            if ownership.has_class(value) and all(map(self._is_known_class, value.__mro__)):
                return CLASS
        elif kind is types.FunctionType:
            is_closure = value.__closure__ is not None and is_allowed(value)
            if is_closure or ownership.has_package(package_of(value)):
                return FUNCTION
        elif kind in (types.BuiltinFunctionType, types.MethodWrapperType):
            if (
                not isinstance(value.__self__, types.ModuleType | None)
                and value != SlotMachine.random
            ):
                return _BUILT_IN_METHOD
        else:
            return None
        return _LIBRARY_CONSTANT if is_allowed(value) else self.foreign

    def _of_numpy(self, value: Any) -> Layout | None:
        if package_of(type(value)) != "numpy":
            return None
        numpy = sys.modules["numpy"]
        if isinstance(value, numpy.generic | numpy.dtype):
            return _VALUE
        if type(value) is numpy.ndarray and not value.dtype.hasobject:
            return _NDARRAY_VIEW if type(value.base) is numpy.ndarray else _NDARRAY
        return _LIBRARY_CONSTANT if is_numpy_arithmetic(value) else self.foreign

    def _is_known_class(self, kind: type) -> bool:
        return self._ownership.has_class(kind) or is_allowed(kind)

    def _of_instances(self, kind: type) -> Layout:
        if not all(map(self._is_known_class, kind.__mro__)):
            return self.foreign
        is_ours = package_of(kind) == "oddsmith"
        if (
            issubclass(kind, Enum)
            or package_of(kind) == "typing"
            or kind.__name__ == "_tuplegetter"
        ):
            return CONSTANT
        if is_ours and hasattr(kind, "_figures"):
            return CONSTANT  # A result, which only fills its own caches.
        if issubclass(kind, Record):
            return CONSTANT if issubclass(kind, VideoGame) else _REDUCED
        base = next(filter(_is_compiled, kind.__mro__))
        if base in _CONTENTS:
            return _mutable_instance(kind, base)
        if base in _BUILT_IN:
            return _immutable_instance(base)
        return self.foreign


def _is_compiled(kind: type) -> bool:
    return not is_written_in_python(kind) or type(vars(kind).get("__new__")) is type(len)


def _too_deep(value: object) -> NoReturn:
    raise Unsavable("objects that are nested over 200 deep")

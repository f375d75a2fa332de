"""Swaps luck and output, wherever code can reach them. `SolvingSwaps` adds the tripwires."""

from __future__ import annotations

import builtins
import contextlib
import datetime
import operator
import random
import sys
import time
from collections.abc import Callable
from functools import partial
from types import BuiltinMethodType, FunctionType, MethodType, ModuleType
from typing import Any

from .allowed import is_allowed
from .current import SESSIONS, is_in_session, is_watched
from .findings import refuse
from .layouts import CACHED, FUNCTION, OPAQUE, Global, held_by
from .luck import Followed, Replayed, refuse_seeding
from .output import silenced
from .reach import PLAIN, Reach
from .stand_ins import StandIn, identity, is_stand_in, kind_of, known
from .tripwires import Disguise, Time, Tripwire, View, is_console
from .trust import checked_cache

_LOGGING = frozenset(
    "debug info warning error exception critical log basicConfig setLevel write flush".split()
)
_CLOCKS = ("time time_ns monotonic monotonic_ns perf_counter perf_counter_ns process_time").split()
_CALENDAR = ["strftime", "ctime", "asctime", "localtime", "gmtime"]
#: What `special` answers for a value that needs nothing special.
ORDINARY: Any = object()


def _ask(*prompt: object) -> str:
    if is_in_session():
        remedy = "make that choice in the code, or with `random`"
        refuse("asks for input, which nobody can give on every play", remedy, ValueError)
    return input(*prompt)


def _is_instance(value: object, module: str, kind: str) -> bool:
    """Without importing the module."""
    return module in sys.modules and issubclass(type(value), getattr(sys.modules[module], kind))


class Swaps:
    """What stands in for each object during one session, with one `generator` for all luck."""

    #: The modules that have something to swap. None is for all.
    viewed: frozenset[str] | None = frozenset({"time", "logging", "pprint", "builtins", "secrets"})

    def __init__(self, reach: Reach, generator: Replayed) -> None:
        self.reach, self.generator = reach, generator
        self._swapped: dict[int, tuple[object, Any]] = {}
        #: What each replacement stands for, by its address.
        self.originals: dict[int, object] = {}
        self._known = {id(real): swapped for real, swapped in self.known_objects()}

    def known_objects(self) -> list[tuple[object, object]]:
        """Pairs of a function or a class and its replacement."""
        generator = self.generator

        def new_generator(seed: object = None) -> Replayed:
            return generator if seed is None else refuse_seeding()

        pairs: list[tuple[object, object]] = [(input, _ask)]
        for kind in (random.Random, random.SystemRandom):
            pairs.append((kind, StandIn(Disguise(kind, {}, new_generator))))
        outputs: list[Callable[..., object]] = [print, time.sleep]
        if pprint := sys.modules.get("pprint"):
            outputs += [pprint.pprint, pprint.pp]
        if logging := sys.modules.get("logging"):
            outputs += [it for name, it in vars(logging).items() if name in _LOGGING]
            pairs.append((logging.getLogger, lambda *name: self.of(logging.getLogger(*name))))
        if secrets := sys.modules.get("secrets"):
            pairs.append((secrets.randbelow, generator.randrange))
        return pairs + [(output, silenced(output, is_console)) for output in outputs]

    def install(self) -> None:
        """Swaps what every object in reach holds."""
        reach, codec = self.reach, self.reach.layouts.codec
        for value in reach.objects.values():
            layout = reach.layouts.of(value)
            if type(value) is Global:
                row = codec.read(value) or [vars(builtins).get(value.name)]
                if (swapped := self.of(row[0], value.name)) is not row[0]:
                    codec.write(value, [swapped])
            elif layout is FUNCTION:
                value.__defaults__ = self.of(value.__defaults__)
            elif reach.layouts.can_change(value):
                row = codec.read(value)
                swapped = [self.of(it) if id(it) in reach.objects else it for it in row]
                if any(map(operator.is_not, row, swapped)):
                    codec.write(value, swapped)

    def of(self, value: Any, name: str = "") -> Any:
        """What code is to find in place of a value."""
        if type(value) in PLAIN:
            return value
        if id(value) not in self._swapped:
            real = value
            for outer in SESSIONS[:-1]:
                real = outer.swaps.originals.get(id(real), real)
            swapped = self.special(real, name or self.reach.names.get(id(value), ""))
            if swapped is ORDINARY:
                swapped = self._rebuilt(real)
            elif swapped is not real:
                self.originals[id(swapped)] = real
                self.reach.layouts.codec.fix(swapped)
            self._swapped[id(value)] = value, swapped
            self._swapped[id(swapped)] = swapped, swapped
        return self._swapped[id(value)][1]

    def special(self, value: Any, name: str) -> Any:
        kind = type(value)
        if id(value) in self._known:
            return self._known[id(value)]
        if kind in (random.Random, random.SystemRandom, Replayed):
            return self.generator
        if value is random:
            view = ModuleType("random")  # Python looks into a plain module soonest.
            vars(view).update({it: self.of(getattr(random, it)) for it in random.__all__})
            return view
        if kind in (MethodType, BuiltinMethodType) and not is_stand_in(value.__self__):
            owner = self.of(value.__self__, name)
            if owner is self.generator or (type(owner) is View and not _is_module(value.__self__)):
                return getattr(owner, value.__name__)
        if _is_instance(value, "logging", "Logger") or is_console(value):
            return View(value, name, partial(self._of_writer, name))
        if self._is_library(value) and (self.viewed is None or value.__name__ in self.viewed):
            return View(value, value.__name__, partial(self.of_library, value.__name__))
        return ORDINARY

    def _is_library(self, value: object) -> bool:
        return _is_module(value) and self.reach.layouts.of(value).kind == "constant"

    def _of_writer(self, owner: str, name: str, value: Any) -> Any:
        if name in _LOGGING:
            return silenced(value, is_console)
        return self.unwatched(value, f"{owner}.{name}")

    def of_library(self, owner: str, name: str, value: Any) -> Any:
        return self.of(value, f"{owner}.{name}")

    def _rebuilt(self, value: Any) -> Any:
        """An object that cannot change, with what it holds swapped."""
        layouts = self.reach.layouts
        layout = layouts.of(value)
        if layout.kind not in ("tuple", "frozen") or layout in (FUNCTION, layouts.foreign):
            return value
        row = held_by(value) if layout is OPAQUE else layouts.codec.read(value)
        swapped = [self.of(part) for part in row]
        if all(map(operator.is_, row, swapped)):
            return value
        if layout is OPAQUE:
            return self.unwatched(value, self.reach.names.get(id(value), ""))
        return tuple(swapped) if layout.kind == "tuple" else layout.build(type(value), swapped)

    def unwatched(self, value: object, name: str) -> Any:
        """In place of an object that may change, or draw, unseen."""
        return value


def _is_module(value: object) -> bool:
    return issubclass(type(value), ModuleType)


def _is_instance_of(value: Any, kinds: Any) -> bool:
    return issubclass(kind_of(value), kinds) if is_stand_in(value) else isinstance(value, kinds)


def _vars(*value: object) -> Any:
    if not value:
        refuse("uses `vars()`", "name the variables")
    return vars(known(*value))


class _Suppress(contextlib.suppress):
    def __exit__(self, kind: Any, error: Any, traceback: Any) -> bool:
        if kind is TypeError and is_watched():
            SESSIONS[-1].note_type_error()
        return bool(super().__exit__(kind, error, traceback))


class SolvingSwaps(Swaps):
    viewed = None

    def __init__(self, reach: Reach) -> None:
        super().__init__(reach, Followed())

    def known_objects(self) -> list[tuple[object, object]]:
        pairs = super().known_objects()
        for name in (*_CLOCKS, *_CALENDAR):
            pairs.append((getattr(time, name), Time(getattr(time, name), f"time.{name}").stand_in))
        for kind in (datetime.date, datetime.datetime):
            clocks = (name for name in ("now", "today", "utcnow") if hasattr(kind, name))
            times = {it: Time(getattr(kind, it), f"{kind.__name__}.{it}").stand_in for it in clocks}
            pairs.append((kind, StandIn(Disguise(kind, times))))
        # These would otherwise tell a stand-in from its value.
        return [
            *pairs,
            (type, StandIn(Disguise(type, {}, self._type))),
            (isinstance, _is_instance_of),
            (callable, lambda value: callable(known(value))),
            (id, lambda value: id(identity(value))),
            (operator.is_, lambda one, other: identity(one) is identity(other)),
            (operator.is_not, lambda one, other: identity(one) is not identity(other)),
            (vars, _vars),
            (contextlib.suppress, _Suppress),
        ]

    def _type(self, *arguments: Any) -> Any:
        kind = kind_of(*arguments) if len(arguments) == 1 else type(*arguments)
        return self._known.get(id(kind), kind)

    def special(self, value: Any, name: str) -> Any:
        if (swapped := super().special(value, name)) is not ORDINARY:
            return swapped
        if id(value) in self.reach.only_trusted:
            return ORDINARY
        if type(value) is CACHED:
            return checked_cache(value)
        if self.reach.layouts.of(value) is self.reach.layouts.foreign:
            return self.unwatched(value, name)
        is_method = type(value) in (MethodType, BuiltinMethodType)
        if is_method and is_stand_in(owner := self.of(value.__self__, name)):
            is_disguised = id(value.__self__) in self._known
            return getattr(owner, value.__name__) if is_disguised else self.unwatched(value, name)
        return ORDINARY

    def of_library(self, owner: str, name: str, value: Any) -> Any:
        """What a library holds is not watched, so it must be unable to change."""
        swapped = super().of_library(owner, name, value)
        is_fixed = self.reach.layouts.of(value).kind in ("constant", "atom")
        is_computing = type(value) is FunctionType and is_allowed(value)
        if swapped is not value or is_fixed or is_computing:
            return swapped
        return self.unwatched(value, f"{owner}.{name}")

    def unwatched(self, value: object, name: str) -> Any:
        return (
            value
            if type(value) in PLAIN
            else StandIn(Tripwire(value, name or type(value).__name__))
        )

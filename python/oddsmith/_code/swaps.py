"""Replaces luck and output wherever code can reach them, in the objects that hold them.

`SolvingSwaps` also replaces all that is not allowed with tripwires, which refuse when used.
"""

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

from .allowed import PLAIN, is_allowed
from .current import SESSIONS, is_in_session, is_watched
from .findings import refuse
from .layouts import CACHED, FUNCTION, OPAQUE, Global, held_by
from .luck import FollowedRandom, ReplayedRandom, refuse_seeding
from .output import silenced
from .reach import Reach
from .stand_ins import StandIn, identity, is_stand_in, kind_of, known
from .tripwires import AttributeProxy, ClassProxy, Clock, Tripwire, is_console
from .trust import checked_cache

_LOGGING = frozenset(
    "debug info warning error exception critical log basicConfig setLevel write flush".split()
)
_CLOCKS = ("time time_ns monotonic monotonic_ns perf_counter perf_counter_ns process_time").split()
_CALENDAR = ["strftime", "ctime", "asctime", "localtime", "gmtime"]
#: What `replacement` answers for a value that is not itself replaced.
ORDINARY: Any = object()


def _input(*prompt: object) -> str:
    if is_in_session():
        remedy = "make that choice in the code, or with `random`"
        refuse("asks for input, which nobody can give on every play", remedy, ValueError)
    return input(*prompt)


def _is_logger(value: object) -> bool:
    return "logging" in sys.modules and issubclass(type(value), sys.modules["logging"].Logger)


class Swaps:
    """What stands in for each object during one session, with one `generator` for all luck."""

    #: The library modules that are put behind a proxy, to swap their attributes. None is for all.
    proxied: frozenset[str] | None = frozenset({"time", "logging", "pprint", "builtins", "secrets"})

    def __init__(self, reach: Reach, generator: ReplayedRandom) -> None:
        self.reach, self.generator = reach, generator
        self._swapped: dict[int, tuple[object, Any]] = {}
        #: What each replacement stands for, by its address.
        self.originals: dict[int, object] = {}
        self._fixed_replacements = {
            id(real): swapped for real, swapped in self.fixed_replacements()
        }

    def fixed_replacements(self) -> list[tuple[object, object]]:
        """Pairs of a function or a class and its replacement."""
        generator = self.generator

        def new_generator(seed: object = None) -> ReplayedRandom:
            return generator if seed is None else refuse_seeding()

        pairs: list[tuple[object, object]] = [(input, _input)]
        for kind in (random.Random, random.SystemRandom):
            pairs.append((kind, StandIn(ClassProxy(kind, {}, new_generator))))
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
            swapped = self.replacement(real, name or self.reach.names.get(id(value), ""))
            if swapped is ORDINARY:
                swapped = self._rebuilt(real)
            elif swapped is not real:
                self.originals[id(swapped)] = real
                self.reach.layouts.codec.fix(swapped)
            self._swapped[id(value)] = value, swapped
            self._swapped[id(swapped)] = swapped, swapped
        return self._swapped[id(value)][1]

    def replacement(self, value: Any, name: str) -> Any:
        """The replacement for the value itself, or `ORDINARY` if only its contents may need one."""
        kind = type(value)
        if id(value) in self._fixed_replacements:
            return self._fixed_replacements[id(value)]
        if kind in (random.Random, random.SystemRandom, ReplayedRandom):
            return self.generator
        if value is random:
            view = ModuleType("random")  # Attributes of a plain module are the fastest to read.
            vars(view).update({it: self.of(getattr(random, it)) for it in random.__all__})
            return view
        if kind in (MethodType, BuiltinMethodType) and not is_stand_in(value.__self__):
            owner = self.of(value.__self__, name)
            if owner is self.generator or (
                type(owner) is AttributeProxy and not _is_module(value.__self__)
            ):
                return getattr(owner, value.__name__)
        if _is_logger(value) or is_console(value):
            return AttributeProxy(value, name, partial(self._of_writer_attribute, name))
        if self._is_library(value) and (self.proxied is None or value.__name__ in self.proxied):
            return AttributeProxy(value, value.__name__, partial(self.of_library, value.__name__))
        return ORDINARY

    def _is_library(self, value: object) -> bool:
        return _is_module(value) and self.reach.layouts.of(value).kind == "constant"

    def _of_writer_attribute(self, owner: str, name: str, value: Any) -> Any:
        if name in _LOGGING:
            return silenced(value, is_console)
        return self.of_untracked(value, f"{owner}.{name}")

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
            return self.of_untracked(value, self.reach.names.get(id(value), ""))
        return tuple(swapped) if layout.kind == "tuple" else layout.build(type(value), swapped)

    def of_untracked(self, value: object, name: str) -> Any:
        """In place of an object that may change, or draw, unseen."""
        return value


def _is_module(value: object) -> bool:
    return issubclass(type(value), ModuleType)


def _isinstance(value: Any, kinds: Any) -> bool:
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
    proxied = None

    def __init__(self, reach: Reach) -> None:
        super().__init__(reach, FollowedRandom())

    def fixed_replacements(self) -> list[tuple[object, object]]:
        pairs = super().fixed_replacements()
        for name in (*_CLOCKS, *_CALENDAR):
            pairs.append((getattr(time, name), Clock(getattr(time, name), f"time.{name}").stand_in))
        for kind in (datetime.date, datetime.datetime):
            clocks = (name for name in ("now", "today", "utcnow") if hasattr(kind, name))
            times = {
                it: Clock(getattr(kind, it), f"{kind.__name__}.{it}").stand_in for it in clocks
            }
            pairs.append((kind, StandIn(ClassProxy(kind, times))))
        # These would otherwise tell a stand-in from its value.
        return [
            *pairs,
            (type, StandIn(ClassProxy(type, {}, self._type))),
            (isinstance, _isinstance),
            (callable, lambda value: callable(known(value))),
            (id, lambda value: id(identity(value))),
            (operator.is_, lambda one, other: identity(one) is identity(other)),
            (operator.is_not, lambda one, other: identity(one) is not identity(other)),
            (vars, _vars),
            (contextlib.suppress, _Suppress),
        ]

    def _type(self, *arguments: Any) -> Any:
        kind = kind_of(*arguments) if len(arguments) == 1 else type(*arguments)
        return self._fixed_replacements.get(id(kind), kind)

    def replacement(self, value: Any, name: str) -> Any:
        if (swapped := super().replacement(value, name)) is not ORDINARY:
            return swapped
        if id(value) in self.reach.only_trusted:
            return ORDINARY
        if type(value) is CACHED:
            return checked_cache(value)
        if self.reach.layouts.of(value) is self.reach.layouts.foreign:
            return self.of_untracked(value, name)
        is_method = type(value) in (MethodType, BuiltinMethodType)
        if is_method and is_stand_in(owner := self.of(value.__self__, name)):
            is_disguised = id(value.__self__) in self._fixed_replacements
            return (
                getattr(owner, value.__name__) if is_disguised else self.of_untracked(value, name)
            )
        return ORDINARY

    def of_library(self, owner: str, name: str, value: Any) -> Any:
        """What a library holds is in no state, so only what cannot change is let through."""
        swapped = super().of_library(owner, name, value)
        is_fixed = self.reach.layouts.of(value).kind in ("constant", "atom")
        is_computing = type(value) is FunctionType and is_allowed(value)
        if swapped is not value or is_fixed or is_computing:
            return swapped
        return self.of_untracked(value, f"{owner}.{name}")

    def of_untracked(self, value: object, name: str) -> Any:
        if type(value) in PLAIN:
            return value
        return StandIn(Tripwire(value, name or type(value).__name__))

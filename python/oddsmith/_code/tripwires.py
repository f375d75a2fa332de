"""Stand-ins for what is not allowed. Using one is refused, so a run that ends has used none."""

from __future__ import annotations

import random
import sys
from collections.abc import Callable, Iterator
from types import ModuleType
from typing import Any

from .._core import printable
from .current import is_watched
from .findings import refuse
from .output import Printable
from .stand_ins import Role, StandIn

KEEP_PLAIN = "keep numbers, lists and dicts instead, such as a list and a place in it"
TRUST_IT = (
    "work out what you need from it before the game or, where it only computes, mark the "
    "function that uses it @oddsmith.trusted"
)


def remedy_for(value: object, name: str) -> str:
    home = f"{name} {getattr(value, '__module__', '')} {type(getattr(value, '__self__', value))}"
    if "numpy.random" in home or isinstance(value, random.Random):
        return "draw with Python's `random` module instead"
    if name.endswith(("exit", "quit")):
        return "return a result instead"
    is_iterator = isinstance(value, Iterator) and not hasattr(value, "read")
    return KEEP_PLAIN if is_iterator else TRUST_IT


class Tripwire(Role):
    """For trusted code and for other threads, it is the `real` thing."""

    def __init__(self, real: object, name: str, remedy: str | None = None) -> None:
        self._real, self._name, self._remedy = real, name, remedy

    def value(self) -> Any:
        if is_watched():
            remedy = self._remedy or remedy_for(self._real, self._name)
            refuse(f"uses `{printable(self._name)}`", remedy)
        return self._real

    def identity(self) -> object:
        return self._real


class Clock(Tripwire, Printable):
    """The clock, and all that is worked out from it. Printing is its only allowed use."""

    def __init__(self, real: object, name: str) -> None:
        super().__init__(real, name, "only print the time, and count plays in a variable instead")
        self.stand_in = StandIn(self)

    def _derived(self, *arguments: object, **keywords: object) -> Any:
        return self.stand_in if is_watched() else NotImplemented

    def attribute(self, name: str) -> Any:
        return self.stand_in if is_watched() and name[0] != "_" else super().attribute(name)

    on_call = on_add = on_radd = on_iadd = on_sub = on_rsub = on_mul = on_rmul = _derived
    on_truediv = on_round = _derived

    def saved(self, stand_in: StandIn) -> list[Any]:
        return [stand_in, (Clock, id(stand_in))]


class ClassProxy(Role):
    """A class as it is, but for some of its `attributes`, and perhaps for what calling it does."""

    def __init__(
        self, real: type, attributes: dict[str, Any], call: Callable[..., Any] | None = None
    ) -> None:
        self._real, self.on_call = real, call
        self._attributes = {"__mro_entries__": lambda bases: (real,), **attributes}

    def value(self) -> type:
        return self._real

    def attribute(self, name: str) -> Any:
        return self._attributes[name] if name in self._attributes else getattr(self._real, name)


class AttributeProxy(ModuleType):
    """A library's module, a logger or a stream, whose attributes are swapped on first use."""

    def __init__(self, real: object, name: str, swap: Callable[[str, object], object]) -> None:
        super().__init__(name)
        vars(self)["<view>"] = real, swap

    def __getattr__(self, name: str) -> Any:
        real, swap = vars(self)["<view>"]
        value = vars(self)[name] = swap(name, getattr(real, name))
        return value

    def __setattr__(self, name: str, value: object) -> None:
        if is_watched():
            refuse(f"sets `{self.__name__}.{name}`", "set it before the game")
        setattr(vars(self)["<view>"][0], name, value)
        vars(self).pop(name, None)


def is_console(file: object) -> bool:
    real = vars(file)["<view>"][0] if type(file) is AttributeProxy else file
    return real is sys.stdout or real is sys.stderr

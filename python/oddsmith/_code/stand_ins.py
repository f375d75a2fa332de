"""A stand-in is a proxy: it takes the place of a value, and notices every use of it.

It has no attributes of its own, and passes every operation to its `Role`.
"""

from __future__ import annotations

import copy
import math
import operator
from collections.abc import Callable
from typing import Any


class Role:
    """By default, a use of a stand-in is that use of its `value`.

    A method such as `on_add` takes over one operation, unless it answers NotImplemented.
    """

    def value(self) -> Any:
        """What the stand-in stands for. This may draw, or halt the code."""
        raise NotImplementedError

    def use(self, operation: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Any:
        return operation(self.value(), *arguments, **keywords)

    def attribute(self, name: str) -> Any:
        return getattr(self.value(), name)

    def kind(self) -> type:
        """What `type` and `isinstance` are to see."""
        return type(self.value())

    def identity(self) -> object:
        """What `is` and `id` are to look at."""
        return self.value()

    def saved(self, stand_in: StandIn) -> list[Any]:
        """What a state has for it: `[value]`, or `[object, key]` to intern it by that key."""
        return [self.value()]


class StandIn:
    __slots__ = ("role",)

    def __init__(self, role: Role) -> None:
        _ROLE.__set__(self, role)

    def __getattribute__(self, name: str) -> Any:
        role = role_of(self)
        return role.kind() if name == "__class__" else role.attribute(name)


_ROLE: Any = vars(StandIn)["role"]
role_of: Callable[[Any], Role] = _ROLE.__get__


def is_stand_in(value: object) -> bool:
    return issubclass(type(value), StandIn)


def known(value: Any) -> Any:
    """The value itself, or what it stands for."""
    return role_of(value).value() if is_stand_in(value) else value


def identity(value: object) -> object:
    return role_of(value).identity() if is_stand_in(value) else value


def kind_of(value: object) -> type:
    return role_of(value).kind() if is_stand_in(value) else type(value)


def _operations() -> dict[str, Callable[..., Any]]:
    """Each special method, without its underscores, as a function of the value."""
    found: dict[str, Callable[..., Any]] = {}
    for name in ("add sub mul truediv floordiv mod pow matmul lshift rshift and or xor").split():
        found[name] = getattr(operator, f"__{name}__")
        found[f"i{name}"] = getattr(operator, f"__i{name}__")
        found[f"r{name}"] = _reflected(found[name])
    for name in ("eq ne lt le gt ge neg pos invert index getitem setitem delitem contains").split():
        found[name] = getattr(operator, f"__{name}__")
    for function in (
        *(abs, bool, bytes, complex, dir, divmod, float, format, hash, int, iter, len, next, pow),
        *(repr, reversed, round, str, setattr, delattr, math.ceil, math.floor, math.trunc),
    ):
        found[function.__name__] = function
    return found | {
        "rdivmod": _reflected(divmod),
        "instancecheck": _reflected(isinstance),
        "subclasscheck": _reflected(issubclass),
        "call": lambda value, /, *arguments, **keywords: value(*arguments, **keywords),
        "enter": lambda value: value.__enter__(),
        "exit": lambda value, *error: value.__exit__(*error),
        "copy": copy.copy,
    }


def _reflected(operation: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    return lambda value, other: operation(other, value)


def _special_method(name: str, operation: Callable[..., Any]) -> Callable[..., Any]:
    handler_name = f"on_{name}"

    def method(self: StandIn, /, *arguments: Any, **keywords: Any) -> Any:
        role = role_of(self)
        if handler := getattr(role, handler_name, None):
            answer = handler(*arguments, **keywords)
            if answer is not NotImplemented:
                return answer
        return role.use(operation, *arguments, **keywords)

    return method


for _name, _operation in _operations().items():
    setattr(StandIn, f"__{_name}__", _special_method(_name, _operation))

"""Stand-ins for variables that are left out of a state. Reading one starts the solver again."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from fractions import Fraction
from typing import Any, NoReturn

from .findings import Level, Variable, restart
from .output import Printable, receive_formatted
from .stand_ins import StandIn, is_stand_in, role_of

NUMBERS = frozenset({int, float, Fraction})
CONTAINERS = frozenset({list, set, dict, Counter, defaultdict})


class Unknown(Printable):
    """Any value that a variable may hold, other than None, True and False."""

    level_if_read = Level.KEPT

    def __init__(self, variable: Variable) -> None:
        self.variable = variable
        self.stand_in = StandIn(self)

    def value(self) -> NoReturn:
        restart(lambda findings: findings.raise_level(self.variable, self.level_if_read))

    def saved(self, stand_in: StandIn) -> list[Any]:
        return [stand_in, (Unknown, id(stand_in))]


class Numeric(Printable):
    """A stand-in for a number."""


def is_number(value: object) -> bool:
    if is_stand_in(value):
        return isinstance(role_of(value), Numeric)
    return type(value) in NUMBERS or type(value) is bool


class UnknownNumber(Unknown, Numeric):
    """Arithmetic that cannot fail gives an unknown number again."""

    def on_add(self, other: object) -> Any:
        return self.stand_in if is_number(other) else NotImplemented

    on_radd = on_iadd = on_sub = on_rsub = on_isub = on_mul = on_rmul = on_add

    def on_truediv(self, other: object) -> Any:
        return self.stand_in if type(other) in NUMBERS and other else NotImplemented


class UnknownText(Unknown):
    def on_add(self, other: object) -> Any:
        return self.stand_in if type(other) is str else NotImplemented

    on_iadd = on_add


class UnknownContainer(Unknown):
    """A container that may have another holder, so that even adding to it counts as a read."""

    level_if_read = Level.RECORD


class UnknownRecord(Unknown):
    """A container with one holder, which may be added to but not read, such as a log or a tally.

    Its class is `kind`. It holds numbers at the keys or indexes in `counts`, or at any if None.
    """

    def __init__(self, variable: Variable, kind: type, counts: frozenset[Any] | None) -> None:
        super().__init__(variable)
        self._kind, self._counts = kind, counts
        self._count = UnknownNumber(variable).stand_in

    @staticmethod
    def shape(container: Any) -> tuple[type, frozenset[Any] | None]:
        """The `kind` and the `counts` of its record."""
        kind = type(container)
        items = container.items() if isinstance(container, dict) else enumerate(container)
        counts = frozenset(key for key, value in items if is_number(value) and kind is not set)
        counts_any_key = kind is Counter or (
            kind is defaultdict and container.default_factory is int
        )
        if kind is not list and kind is not set and len(counts) < len(container):
            return object, frozenset()
        return kind, None if counts_any_key else counts

    def attribute(self, name: str) -> Any:
        if (self._kind, name) in ((list, "append"), (set, "add")):
            return self._append
        if (self._kind, name) == (list, "extend"):
            return self._extend
        if issubclass(self._kind, dict) and name == "get":
            return self._get
        return self.value()

    def _append(self, item: object) -> None:
        receive_formatted()
        if self._kind is set:
            hash(item)

    def _extend(self, items: Iterable[object]) -> None:
        list(items)

    def _get(self, key: Hashable, default: object = None) -> Any:
        hash(key)
        return self._count if is_number(default) else self.value()

    def _has_count(self, key: Any) -> bool:
        if self._kind is list and type(key) is not int:
            return False
        return key in (self._counts or frozenset()) or self._counts is None

    def on_iadd(self, items: Iterable[object]) -> Any:
        self.attribute("extend")(items)
        return self.stand_in

    def on_getitem(self, key: Any) -> Any:
        return self._count if self._has_count(key) else NotImplemented

    def on_setitem(self, key: Any, count: object) -> Any:
        has_room = self._has_count(key) or issubclass(self._kind, dict)
        return None if has_room and is_number(count) else NotImplemented

"""What all results of `solve` and `simulate` share. A figure is one of their public numbers or
tables, such as `rtp` or `payouts`."""

from __future__ import annotations

import copyreg
import math
import reprlib
from collections.abc import Callable, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NoReturn, TypeVar, overload

from .._core import (
    PICKLE_VERSION,
    Casino,
    GameSpinner,
    Girl,
    Machine,
    Room,
    TooCostlyError,
    World,
    check_version,
)
from .._mapping import ReadOnlyDict, frame
from .interrupts import interruptible

if TYPE_CHECKING:
    from typing_extensions import Self

Value = TypeVar("Value")

# Budgets for a costly figure, in the core's steps of about a nanosecond.
INSTANT = 50_000_000  # printing and `to_dict`
MOMENT = 4_000_000_000  # the command line
LIMIT = 20_000_000_000  # asking for the figure by name

#: The figures that are tables, each with the heading of its keys. `to_frame` gives by default the
#: first of these that a result has.
_TABLES = {
    "payouts": "payout",
    "final_reserves": "reserve",
    "fortunes": "fortune",
    "longest_runs": "length",
    "runs": "length",
    "lengths": "length",
    "counts": "result",
    "chances": "result",
}

_GAME_CLASSES = (Machine, Casino, GameSpinner, World, Room, Girl)


def _read_only(value: Any) -> Any:
    if isinstance(value, dict):
        return ReadOnlyDict(value)
    if hasattr(value, "setflags"):
        value.setflags(write=False)
    return value


class costly(Generic[Value]):
    """Like `property`, for a figure that a method works out, once, within a budget of steps."""

    def __init__(self, work: Callable[[Any, int], Value]) -> None:
        self.work = work
        self.__doc__ = work.__doc__

    @overload
    def __get__(self, result: None, owner: type) -> Self: ...
    @overload
    def __get__(self, result: Result, owner: type) -> Value: ...
    @interruptible
    def __get__(self, result: Result | None, owner: type) -> Self | Value:
        if result is None:
            return self
        name = self.work.__name__
        try:
            figure: Value = result._figure(name, LIMIT)
        except TooCostlyError as error:
            raise TooCostlyError(
                f"{name} is too costly to work out exactly ({error}); simulate() can estimate it"
            ) from None
        return figure

    def __set__(self, result: Result, value: NoReturn) -> None:
        raise AttributeError("results are read-only")


class OutdatedError(AttributeError):
    """A result that an earlier release stored was asked for a figure that it never had."""


class Result:
    """A read-only set of figures, equal by value.

    An instance's attributes define it: they are what is compared and pickled, so their names are
    permanent and their values plain data. Every other figure is a `property` or `costly`.
    """

    __slots__ = ("__dict__", "_known", "_refused")
    #: What is kept but not compared: the costly figures so far and, under "_fingerprints", a
    #: sample's hash of its game.
    _known: dict[str, Any]
    #: For each costly figure that was refused, the largest budget tried and the reason.
    _refused: dict[str, tuple[int, str]]

    #: The names in `to_dict`, in order.
    _figures: ClassVar[tuple[str, ...]]

    def __init__(self, *args: NoReturn, **kwargs: NoReturn) -> None:
        raise TypeError(f"a {type(self).__name__} comes from solve() or simulate()")

    def __init_subclass__(cls) -> None:
        if cls.__module__.startswith("oddsmith."):
            cls.__module__ = "oddsmith"  # Pickles then name the public path.

    @classmethod
    def _new(cls, **attributes: object) -> Self:
        result = cls.__new__(cls)
        result.__setstate__((PICKLE_VERSION, attributes, {}))
        return result

    def _figure(self, name: str, budget: int) -> Any:
        """The figure of this name, or `TooCostlyError` if it takes more than `budget` steps."""
        figure = getattr(type(self), name, None)
        if not isinstance(figure, costly):
            return getattr(self, name)
        if name not in self._known:
            tried, reason = self._refused.get(name, (-1, ""))
            if budget <= tried:
                raise TooCostlyError(reason)
            try:
                self._known[name] = _read_only(figure.work(self, budget))
            except TooCostlyError as error:
                self._refused[name] = (budget, str(error))
                raise
            # Figures that share this one's work may now be had on the small budgets that failed.
            for other in [other for other, it in self._refused.items() if it[0] < budget]:
                del self._refused[other]
        return self._known[name]

    def _try_figure(self, name: str, budget: int = INSTANT) -> Any:
        """Works out the figure of this name. It is None if that takes more than `budget` steps, or
        if the release that stored this result did not keep it."""
        try:
            return self._figure(name, budget)
        except (TooCostlyError, OutdatedError):
            return None

    def _work_out(self) -> Self:
        """Works out every figure that takes no more than a few seconds."""
        for name in self._figures:
            self._try_figure(name, MOMENT)
        return self

    def to_dict(self) -> dict[str, Any]:
        """The figures as plain data, ready for `json.dumps`.

        A fraction is a float, with its text beside it under `<name>_exact`. The keys of mappings
        and the seed are text, and so is "inf". A costly figure that has not been worked out yet
        is None.
        """
        data: dict[str, Any] = {}
        for name in self._figures:
            data |= self._plain(name, self._try_figure(name))
        return data

    def to_frame(self, figure: str | None = None) -> Any:
        """The main table, or the `figure` of that name, as a pandas `DataFrame` of plain values.

        Beside each value, odds have its `chance`, and a sample its `count` and `share`.
        """
        names = [name for name in _TABLES if name in self._figures]
        if figure is not None and figure not in names:
            wanted = " or ".join(map(repr, names))
            raise ValueError(f"figure must be {wanted}, not {reprlib.repr(figure)}")
        name = figure or names[0]
        table, key = getattr(self, name), _TABLES[name]
        if "seed" not in self._figures:
            columns = {key: list(table), "chance": list(map(float, table.values()))}
            whole = {} if key == "result" else {key: "int64"}  # An empty column has no type.
            return frame(columns).astype(whole | {"chance": "float64"})
        counts = list(table.values())
        total = sum(counts)
        return frame({key: list(table), "count": counts, "share": [n / total for n in counts]})

    def _plain(self, name: str, value: Any) -> dict[str, Any]:
        return {name: str(Decimal(value))} if name == "seed" else plain(name, value)

    def __repr__(self) -> str:
        from .._report import as_text  # The layer above, which loads on first use.

        return as_text(self)

    def _repr_html_(self) -> str:
        from .._report import as_html

        return as_html(self)

    def __eq__(self, other: object) -> bool:
        return vars(self) == vars(other) if type(other) is type(self) else NotImplemented

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("results are read-only")

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError("results are read-only")

    def __reduce__(self) -> tuple[Any, ...]:
        stored = (*self._figures, "_fingerprints")
        known = {name: value for name, value in self._known.items() if name in stored}
        new = copyreg.__newobj__  # type: ignore[attr-defined]
        return new, (type(self),), (PICKLE_VERSION, vars(self), known)

    def __setstate__(self, state: tuple[int, dict[str, Any], dict[str, Any]]) -> None:
        check_version(state[0])
        attributes, known = (
            {name: _read_only(value) for name, value in dict(part).items()} for part in state[1:]
        )
        vars(self).update(attributes)
        object.__setattr__(self, "_known", known)
        object.__setattr__(self, "_refused", {})


def _exact(value: Fraction) -> str:
    # Decimal, unlike int, prints any number of digits.
    top, bottom = Decimal(value.numerator), Decimal(value.denominator)
    return str(top) if bottom == 1 else f"{top}/{bottom}"


def plain(name: str, value: Any) -> dict[str, Any]:
    """One figure as entries of `to_dict`."""
    if isinstance(value, Result):
        return {name: value.to_dict()}
    if isinstance(value, Fraction):
        return {name: float(value), f"{name}_exact": _exact(value)}
    if isinstance(value, float) and math.isinf(value):
        return {name: str(value)}  # JSON has no such number.
    if isinstance(value, Mapping):
        if isinstance(next(iter(value.values()), None), Fraction):
            return {
                name: {str(key): float(entry) for key, entry in value.items()},
                f"{name}_exact": {str(key): _exact(entry) for key, entry in value.items()},
            }
        return {name: {str(key): entry for key, entry in value.items()}}
    return {name: value.tolist() if hasattr(value, "tolist") else value}


def not_a_game(wanted: str, given: object) -> TypeError:
    """The error for a first argument of the wrong kind."""
    if isinstance(given, type):
        made = f"{given.__name__}(...)"
        if "function" in wanted and not issubclass(given, _GAME_CLASSES):
            made = f"a function that plays once, as in `lambda: {made}.play()`"
        return TypeError(f"{wanted}, not the class {given.__name__}; write {made}")
    if isinstance(given, Result):
        return TypeError(f"{wanted}, not a {type(given).__name__}; pass the game itself")
    if isinstance(given, Room | Girl) and "World" in wanted:
        example = "World(girl)" if isinstance(given, Girl) else "World(Girl(10, room))"
        return TypeError(f"{wanted}, not {reprlib.repr(given)}; write {example}")
    if "function" in wanted and not isinstance(given, _GAME_CLASSES):
        return TypeError(
            f"{wanted}, not {reprlib.repr(given)}; if a function returned that, pass the function "
            "itself: `game`, not `game()`"
        )
    return TypeError(f"{wanted}, not {reprlib.repr(given)}")

"""The kinds of value that settings have. Each function is a `Check`."""

from collections.abc import Hashable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from .. import _core
from .._core import items, shown, whole
from .._mapping import ReadOnlyDict
from .record import Check
from .spread import spread

#: The core's limits on a strip. Counts are held to them before the work of laying them out.
MOST_STOPS, MOST_SYMBOLS = 100_000, 64


def wrong_type(what: str, wanted: str, value: object) -> TypeError:
    return TypeError(f"{what} must be {wanted}, not {shown(value)}")


def positive(value: object, what: str) -> int:
    return whole(value, what, 1)


def natural(value: object, what: str) -> int:
    return whole(value, what, 0)


def positive_tokens(value: object, what: str) -> int:
    return _core.tokens(value, what, 1)


def fraction(value: object, what: str) -> int | Fraction:
    """A number from 0 up. A float counts as the decimal that it prints as."""
    exact = _core.exact_weight(value, what)
    return exact.numerator if exact.denominator == 1 else exact


def flag(value: Any, what: str) -> bool:
    if type(value).__name__ not in ("bool", "bool_"):  # Python's or numpy's
        raise wrong_type(what, "True or False", value)
    return bool(value)


def text(value: object, what: str) -> str:
    if not isinstance(value, str):
        raise wrong_type(what, "a string", value)
    return str.encode(value, errors="surrogatepass").decode(errors="replace")


def one_of(*words: str) -> Check:
    def check(value: object, what: str) -> str:
        if (word := text(value, what)) not in words:
            most = ", ".join(map(repr, words[:-1]))
            raise ValueError(f"{what} must be {most} or {words[-1]!r}, not {shown(value)}")
        return word

    return check


def symbol(value: Any, what: str) -> Hashable:
    with suppress(TypeError, ValueError):
        hash(value)
        # A NaN is how a table often marks an empty cell, and it would never match itself.
        if value == value:
            return value  # type: ignore[no-any-return]
    raise wrong_type(what, "a symbol, such as a string", value)


def strips(value: object, what: str) -> tuple[tuple[Hashable, ...], ...]:
    """For each reel, a list of symbols or their counts. `what` is the word for one reel."""
    reels = items(value, f"{what}s", "a list with a list of symbols for each reel")
    return tuple(
        (_from_counts if isinstance(reel, Mapping) else _strip)(reel, f"{what} {number}")
        for number, reel in enumerate(reels, 1)
    )


def window(value: object, what: str) -> tuple[tuple[Hashable, ...], ...]:
    reels = items(value, f"{what}s", "a list with a list of symbols for each reel")
    return tuple(_strip(reel, f"{what} {number}") for number, reel in enumerate(reels, 1))


def _from_counts(value: object, what: str) -> tuple[Hashable, ...]:
    counts = {}
    for name, count in mapping(value, what, "a dict of counts"):
        symbol(name, f"each key of {what}")
        counts[name] = natural(count, f"the count of {shown(name)} on {what}")
    if (stops := sum(counts.values())) > MOST_STOPS:
        raise ValueError(f"the counts of {what} make {stops:,} stops; the most is {MOST_STOPS:,}")
    if sum(map(bool, counts.values())) > MOST_SYMBOLS:
        raise ValueError(f"{what} has more than {MOST_SYMBOLS} different symbols")
    return spread(counts)


def _strip(value: object, what: str) -> tuple[Hashable, ...]:
    stops = items(value, what, "a list of symbols in their order")
    for index, stop in enumerate(stops):
        if type(stop) is not str:
            symbol(stop, f"item {index} of {what}")
    return tuple(stops)


def mapping(value: object, what: str, wanted: str) -> list[tuple[Any, Any]]:
    if not isinstance(value, Mapping):
        raise wrong_type(what, wanted, value)
    return items(value.items(), what, wanted)


def by_count(value: object, what: str, entry: Check) -> Mapping[int, Any]:
    """A mapping from counts of symbols to values that pass `entry`."""
    table = {}
    for key, given in mapping(value, what, "a dict by count, such as {3: 10, 4: 50}"):
        count = positive(key, f"a count in {what}")
        table[count] = entry(given, f"{what}[{count}]")
    return ReadOnlyDict(table)


def pay_table(value: object, what: str) -> Mapping[Hashable, Mapping[int, int]]:
    """Tokens by symbol and count. An empty list is an empty table, as it is for wilds."""
    if isinstance(value, list | tuple) and not value:
        value = {}
    table = {}
    for name, row in mapping(value, what, "a dict by symbol, such as {'Bell': {3: 10, 4: 50}}"):
        place = f"{what}[{shown(name)}]"
        table[name] = by_count(row, place, lambda amount, what: _core.tokens(amount, what, 0))
        if not table[name]:
            raise ValueError(
                f"{place} is empty; give it an entry such as {{3: 10}}, or leave the symbol out"
            )
    return ReadOnlyDict(table)


def drawn(value: object, what: str, number: Check = positive) -> Any:
    """A `number`, or a mapping from such numbers to the weights by which one is drawn."""
    if not isinstance(value, Mapping):
        return number(value, what)
    weights = {
        number(key, f"a value in {what}"): fraction(weight, f"a weight in {what}")
        for key, weight in mapping(value, what, "a dict")
    }
    if len(weights) < len(value):
        raise ValueError(f"{what} has the same value twice")
    return ReadOnlyDict(weights)


@dataclass(frozen=True)
class Part:
    """The check for an object of one of these `classes` or, with `many`, also a list of them."""

    classes: tuple[type, ...]
    wanted: str
    many: bool = False

    def __call__(self, value: object, what: str) -> Any:
        if isinstance(value, self.classes):
            return value
        if not self.many:
            raise wrong_type(what, self.wanted, value)
        parts = tuple(items(value, what, self.wanted))
        for part in parts:
            if not isinstance(part, self.classes):
                raise wrong_type(f"each {what}", self.wanted, part)
        return parts

"""`Rule`: one way to win on a `SlotMachine`."""

from collections.abc import Hashable
from dataclasses import KW_ONLY, dataclass
from typing import Any

from .._core import items, shown, signed
from .checks import mapping, natural, positive, text, wrong_type
from .record import Record, setting


def pattern(value: object, what: str) -> list[Any]:
    places = items(value, what, "a list with an entry for each reel")
    if not places:
        raise ValueError("pattern is empty; it needs an entry for each reel")
    return [_alternatives(it) if isinstance(it, list | set) else _hashable(it) for it in places]


def _alternatives(symbols: list[Any] | set[Any]) -> list[Hashable]:
    if not symbols:
        raise ValueError("a list of alternatives in a pattern is empty")
    return list(map(_hashable, symbols))


def _hashable(symbol: Hashable) -> Hashable:
    try:
        hash(symbol)
    except TypeError:
        raise wrong_type("a symbol in a pattern", "hashable", symbol) from None
    return symbol


def symbol_counts(value: object, what: str) -> dict[Hashable, int]:
    pairs = mapping(value, what, 'a mapping such as {"Sun": 1}')
    return {symbol: natural(count, f"the count of {shown(symbol)}") for symbol, count in pairs}


def group_sizes(value: object, what: str) -> int | list[int]:
    try:
        sizes = items(value, what, "a list")
    except TypeError:
        return positive(value, what)
    if not sizes:
        raise ValueError("alike is empty; it needs the size of a group")
    return [positive(size, "a size in alike") for size in sizes]


@dataclass(frozen=True, repr=False)
class Rule(Record):
    """One way to win on a `SlotMachine`. It pays `pays` tokens when all the conditions given hold.
    Where several rules match, only the highest pays.

    - `pattern=["Bell", ["Bell", "Bar"], "*"]`: for each reel a symbol, a list of alternatives, or
      "*" for anything.
    - `count={"Sun": 1}`: exactly so many of each symbol named, anywhere.
    - `alike=3` or `alike=[3, 2]`: the sizes of the largest groups of equal symbols. So 2 matches
      1122 and 1123 but not 1112, and [2, 1] matches only 1123.

    `name` labels the rule among the `prizes` of `solve`. On a machine with `allow_penalties`,
    `pays` may be negative. Such a rule beats all others, and the lowest counts.

    Each argument is a read-only attribute. A list or a dict comes as a copy.
    """

    pays: int = setting(signed)
    _: KW_ONLY
    pattern: list[Any] | None = setting(pattern, None, hash=False)
    count: dict[Any, int] | None = setting(symbol_counts, None, hash=False)
    alike: int | list[int] | None = setting(group_sizes, None, hash=False)
    name: str | None = setting(text, None)

    def _symbols(self) -> list[Any]:
        """Those that it names."""
        places = [it if isinstance(it, list) else [it] for it in self.pattern or () if it != "*"]
        return [symbol for place in (*places, self.count or ()) for symbol in place]

    def __getattribute__(self, name: str) -> Any:
        # A machine reads its rules once, so it would not see a change made through an attribute.
        value = super().__getattribute__(name)
        return _copied(value) if name in ("pattern", "count", "alike") else value


def _copied(value: Any) -> Any:
    if type(value) is list:
        return list(map(_copied, value))
    return dict(value) if type(value) is dict else value

"""What there is to show of a game or a result, apart from how it is laid out."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import singledispatch
from typing import Any, TypeAlias, TypeVar

from markupsafe import Markup

from .numbers import chance

Item = TypeVar("Item")

MAX_ROWS = 14

#: A figure's name and its value.
Fact: TypeAlias = tuple[str, str]


@dataclass(frozen=True)
class Listing:
    """Rows under headings. A cell is plain text or, in a game's description, `Markup`."""

    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    #: How many columns hold words. The rest hold numbers.
    labels: int = 1
    title: str = ""
    #: How to read it.
    note: str = ""
    #: Whether the last row sums up the others.
    has_total: bool = False

    @classmethod
    def of(
        cls,
        headings: Sequence[str],
        items: Iterable[Item],
        row: Callable[[Item], Sequence[str]],
        *,
        most: int = MAX_ROWS,
        total: Sequence[str] = (),
        **rest: Any,
    ) -> Listing:
        """A row for each item. Past `most` rows, one stands for the middle."""
        every = list(items)
        is_long = len(every) > most
        rows = [row(item) for item in (every[: most - 4] + every[-3:] if is_long else every)]
        if is_long:
            rows.insert(-3, [f"({len(every) - len(rows):,} more)"] + [""] * (len(headings) - 1))
        return cls(headings, [*rows, total] if total else rows, has_total=bool(total), **rest)


def shares(
    value: str, unit: str, counts: Mapping[Any, int], name: Callable[[Any], str] = "{:,}".format
) -> Listing:
    """How often a sample had each value, such as each "payout" in so many "plays"."""
    total = sum(counts.values())
    return Listing.of(
        [value, unit, "share"],
        counts,
        lambda each: [name(each), f"{counts[each]:,}", chance(counts[each] / total)],
    )


@dataclass(frozen=True)
class Window:
    """Symbols as a machine shows them."""

    title: str
    rows: Sequence[Sequence[object]]
    #: The cells that won, each as (reel, row).
    won: Collection[tuple[int, int]]
    notes: Sequence[str]


#: A listing, listings or windows side by side, a note in plain text, or a picture, which text
#: leaves out.
Part: TypeAlias = Listing | Window | tuple["Part", ...] | str | Markup


@dataclass(frozen=True)
class Description:
    title: str
    facts: Sequence[Fact]
    parts: Sequence[Part] = ()


@singledispatch
def describe(subject: object) -> Description:
    """The description of a game or result. It reaches costly figures through `_try_figure`
    alone."""
    raise TypeError(f"there is nothing to show of a {type(subject).__name__}")

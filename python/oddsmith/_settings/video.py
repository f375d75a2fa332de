"""The parts of a video slot: how symbols make wins, its special symbols, and its free spins."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from fractions import Fraction
from functools import partial
from typing import Any, ClassVar, TypeVar

from .._core import LineTable, SlotMachine, items, shown
from .._mapping import ReadOnlyDict
from . import checks
from .checks import Part, natural, positive, wrong_type
from .record import Record, setting

NO_ENTRIES: Mapping[Any, Any] = ReadOnlyDict()


def paylines(value: object, what: str) -> tuple[tuple[int, ...], ...]:
    def rows(line: object, what: str) -> tuple[int, ...]:
        given = items(line, what, "a list with a row for each reel")
        return tuple(natural(row, f"a row in {what}") for row in given)

    lines = items(value, what, "a list of lines, such as [[1, 1, 1], [0, 1, 2]]")
    return tuple(rows(line, f"{what}[{index}]") for index, line in enumerate(lines))


def line_payout(value: object, what: str) -> object:
    is_function = callable(value) and not isinstance(value, type)
    if not is_function and not isinstance(value, SlotMachine | LineTable):
        raise wrong_type(what, "a function of a line's symbols, or a SlotMachine", value)
    return value


@dataclass(frozen=True, repr=False)
class Lines(Record):
    """Scoring by paylines. Each line pays its one best run of equal symbols, and the lines add up.

    Args:
        paylines: Each gives a row for every reel, counted from 0 at the top: `[0, 1, 2, 1, 0]` is
            a V.
        direction: Where a run starts: "left" on the first reel, and "anywhere" on any. With "both",
            a run from the first reel and one from the last are both paid.
        wild_multipliers: A run is multiplied by the "largest" of its wilds' multipliers, or by
            their "product".
        payout: A function from a line's tuple of symbols to tokens, or a `SlotMachine` whose
            `payout` is used. It then scores the lines alone, in place of `pays`. A game asks it
            about every combination when it is made, so it must depend on nothing else.
    """

    paylines: Sequence[Sequence[int]] = setting(paylines)
    direction: str = setting(checks.one_of("left", "both", "anywhere"), "left")
    _: KW_ONLY
    wild_multipliers: str = setting(checks.one_of("largest", "product"), "largest")
    payout: Callable[[Any], int] | SlotMachine | LineTable | None = setting(line_payout, None)

    #: What `payout` answered, in the `Lines` that a game holds.
    _table: ClassVar[LineTable | None] = None

    def __deepcopy__(self, memo: object) -> "Lines":
        """It cannot change, and a copy would have to ask its `payout` all over again."""
        return self


@dataclass(frozen=True, repr=False)
class Ways(Record):
    """Scoring by ways, as in "243 ways". A symbol needs no line, just a place on each reel.

    Each symbol pays its longest run from the first reel, times the number of ways to pick a cell
    that shows it or a wild on each of those reels. Each way is multiplied by the product of its
    wilds' multipliers. A wild cannot be on the first reel.
    """


@dataclass(frozen=True, repr=False)
class Anywhere(Record):
    """Scoring by count: a symbol in view pays by the number of its cells plus every wild in view.

    Several symbols can win together. Wilds also pay their own entry in `pays`, if they have one.
    They cannot have a multiplier. The window may be as large as 8 by 8.
    """


@dataclass(frozen=True, repr=False)
class Clusters(Record):
    """Scoring by clusters: cells of one symbol that touch, not diagonally, pay by their number.

    Wilds join in, and one can serve several clusters, but wilds alone are none. They cannot have a
    multiplier. The window may be as large as 8 by 8.
    """


def multipliers(value: object, what: str) -> tuple[int, ...]:
    given = items(value, what, "a list, such as [1, 2, 3, 5]")
    return tuple(positive(it, f"each of the {what}") for it in given)


@dataclass(frozen=True, repr=False)
class Cascade(Record):
    """After a win its cells go, the rest fall, and the window is scored again, until nothing wins.

    Each reel refills with the stops before its own on the strip. `multipliers` applies to a spin's
    first window, its second and so on, and the last entry from then on. It spares scatters, which
    are counted at every fall, and go if they pay or award spins.
    """

    multipliers: Sequence[int] = setting(multipliers, (1,))


@dataclass(frozen=True, repr=False)
class Wild(Record):
    """A symbol that stands for any other but a scatter.

    `multiplier` applies to a run that has both a wild and a natural symbol. A run of wilds alone
    pays the best entry that a wild has in `pays` or, if none has any, the best symbol's.
    A wild that `expands` fills its reel when it is in view, for all but the count of scatters.
    """

    symbol: Any = setting(checks.symbol, what="the wild")
    multiplier: int = setting(positive, 1)
    _: KW_ONLY
    expands: bool = setting(checks.flag, False)


def _multiple(value: object, what: str) -> int | Fraction:
    times = checks.fraction(value, what)
    if max(times.numerator, times.denominator) >= 2**64:
        raise OverflowError(f"{what} is too large or too fine: {shown(value)}")
    return times


times_cost = partial(checks.by_count, entry=partial(checks.drawn, number=_multiple))
awards = partial(checks.by_count, entry=partial(checks.drawn, number=natural))


def reel_numbers(value: object, what: str) -> tuple[int, ...]:
    reels = items(value, what, "a list of reels from 0, such as [1, 3]")
    if not reels:
        raise ValueError("the scatter's reels is empty, so it would never count")
    return tuple(natural(reel, "each of a scatter's reels") for reel in reels)


@dataclass(frozen=True, repr=False)
class Scatter(Record):
    """A symbol that counts anywhere in the window, and never pays as a line.

    `times_cost={3: 5}` pays 5 times the cost for three or more, and `awards={3: 10}` gives 10 free
    spins for them. A count gets its own entry, or else the nearest below, even where that is 0.
    An entry such as `{10: 3, 50: 1}` is drawn by those weights at each win.
    `reels` lists the only reels on which it counts, from 0.
    """

    symbol: Any = setting(checks.symbol, what="the scatter")
    times_cost: Mapping[int, Any] = setting(times_cost, NO_ENTRIES)
    awards: Mapping[int, Any] = setting(awards, NO_ENTRIES)
    _: KW_ONLY
    reels: Sequence[int] | None = setting(reel_numbers, None)


WILDS: Part = Part((Wild,), "a Wild(symbol)", many=True)
SCATTERS: Part = Part((Scatter,), "a Scatter(symbol, ...)", many=True)

Special = TypeVar("Special", Wild, Scatter)


def each(given: Special | Sequence[Special] | None) -> Sequence[Special]:
    """A game has none, one or several wilds, and likewise scatters."""
    return () if given is None else given if isinstance(given, Sequence) else (given,)


def wins(value: object, what: str) -> tuple[tuple[Hashable, int], ...]:
    def win(pair: object) -> tuple[Hashable, int]:
        place, wanted = f"each item of {what}", "a pair of a symbol and a count"
        if len(parts := items(pair, place, wanted)) != 2:
            raise wrong_type(place, wanted, pair)
        symbol, count = parts
        return checks.symbol(symbol, f"a symbol in {what}"), positive(count, f"a count in {what}")

    return tuple(map(win, items(value, what, "a list of pairs, such as [('Queen', 5)]")))


@dataclass(frozen=True, repr=False)
class FreeSpins(Record):
    """The rules of the free spins that a `Scatter` awards.

    Args:
        multiplier: It applies to line and scatter wins alike. From a mapping such as
            `{2: 3, 5: 1}`, it is drawn by those weights for each spin.
        reels: Their own strips.
        retrigger: Whether scatters in a free spin award more.
        unmultiplied: Such as `[("Queen", 5)]`, which exempts that win from the multiplier.
        wild: Their own `Wild`, or a list. None keeps the game's, and `[]` means none.
        scatter: Likewise their own `Scatter`.
        pays: Their own pay table.
        max_spins: The most spins in one feature, retriggers included.
    """

    multiplier: int | Mapping[int, Any] = setting(checks.drawn, 1)
    reels: Sequence[Sequence[Any]] | None = setting(checks.strips, None, what="free-spin reel")
    retrigger: bool = setting(checks.flag, True)
    unmultiplied: Sequence[tuple[Any, int]] = setting(wins, ())
    _: KW_ONLY
    wild: Wild | Sequence[Wild] | None = setting(WILDS, None)
    scatter: Scatter | Sequence[Scatter] | None = setting(SCATTERS, None)
    pays: Mapping[Any, Mapping[int, int]] | None = setting(checks.pay_table, None)
    max_spins: int | None = setting(positive, None)

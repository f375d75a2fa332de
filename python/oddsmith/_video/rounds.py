"""`Round`, `Step` and `Prize`: what playing a video slot gives."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

from .._core import PlayedRound, as_html, as_text
from .._settings import Record

Window = tuple[tuple[Any, ...], ...]
Cells = tuple[tuple[int, int], ...]


@dataclass(frozen=True, repr=False, kw_only=True)
class Prize(Record):
    """One win in a window: a line's run, a symbol's ways or cluster, or the scatters.

    Attributes:
        symbol: The symbol whose entry paid; None if the lines' own `payout` did.
        count: The count of that entry. The run itself may be longer.
        cells: Each cell of the win as (reel, row), counted from 0, in reel order.
        amount: The tokens won, multipliers and ways included.
        line: The payline's place among the paylines, from 0; None for any other win.
    """

    symbol: Any
    count: int
    cells: Cells
    amount: int
    line: int | None = None


class _Displayed(Record):
    def __str__(self) -> str:
        return as_text(self)

    def _repr_html_(self) -> str:
        return as_html(self)


@dataclass(frozen=True, repr=False, kw_only=True)
class Step(_Displayed):
    """One window of a `Round`, from a spin or a fall: what showed, and what it won.

    Attributes:
        kind: "paid", "free", or "cascade" for a fall. Later releases may add other kinds.
        stops: The stop in each reel's top row, from 0. A free spin's are on the free spins' reels.
        window: What landed: a tuple of reels, each from the top row down.
        prizes: Its `Prize`s: by line or by symbol, and the scatters' last.
        payout: The tokens won in this window, multipliers included.
        expanded: The window after its wilds expanded, or None if none did.
        cleared: The cells that go before the next fall, as (reel, row); or None if nothing falls.
        multiplier: What its wins but the scatters' were multiplied by; None unless a cascade or a
            draw varies that.
    """

    kind: str
    stops: tuple[int, ...]
    window: Window
    prizes: tuple[Prize, ...]
    payout: int
    expanded: Window | None = None
    cleared: Cells | None = None
    multiplier: int | None = None


def _replay(played: "Round") -> tuple[Step, ...]:
    assert played._draws
    steps = played._draws.steps()
    for step in steps:
        step["prizes"] = tuple(Prize(**prize) for prize in step["prizes"])
    return tuple(Step(**step) for step in steps)


@dataclass(frozen=True, repr=False, kw_only=True)
class Round(_Displayed):
    """One play of a `VideoSlot`: a paid spin, and all the free spins that came of it.

    Attributes:
        payout: The tokens won in the whole round, before the cost is taken off. `max_win` caps it,
            though not the payouts of its steps.
        steps: Each `Step` in the order played: the paid spin, then any free spins, each with its
            falls.
        awards: The free spins that it was awarded. `play` has played them, and `spin` has not.
    """

    payout: int
    #: Most rounds are never looked at, so a played one makes its steps on first use.
    steps: tuple[Step, ...] = cached_property(_replay)  # type: ignore[assignment]

    awards: int = None  # type: ignore[assignment]

    #: What the core drew. A copy of a round has its steps instead.
    _draws: ClassVar[PlayedRound | None] = None
    #: The `VideoSlot` that played it, by whose rules a display explains the wins. A copy has none.
    _game: ClassVar[Any] = None

    def __post_init__(self) -> None:
        if self.awards is None:
            vars(self)["awards"] = sum(step.kind == "free" for step in self.steps)

    @classmethod
    def _of(cls, draws: PlayedRound, game: object) -> "Round":
        played = cls.__new__(cls)
        vars(played).update(payout=draws.payout, awards=draws.awards, _draws=draws, _game=game)
        return played

    @property
    def _awards(self) -> list[int] | None:
        """For each step, the free spins that it added, if that is known."""
        return self._draws.awards_by_step() if self._draws else None

    @property
    def _symbols(self) -> Window:
        """The paid spin's window, which a casino records."""
        return self._draws.first_window() if self._draws else self.steps[0].window

"""Turns the `payout` of a video slot's paylines into a table, by asking about every combination."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Any

from .._core import ImpureError, LineTable, SlotMachine
from .._settings import Lines
from .machines import tabulate
from .trust import trusted

Reels = Sequence[Sequence[Hashable]]


def with_table(lines: Lines, paid: Reels, free: Reels) -> Lines:
    """These `lines`, with their payout's answers for the symbols on the `paid` and `free` reels."""
    faces = tuple(
        tuple(dict.fromkeys([*strip, *(free[reel] if reel < len(free) else ())]))
        for reel, strip in enumerate(paid)
    )
    table = lines.payout if isinstance(lines.payout, LineTable) else lines._table
    if table is None or list(map(set, table.faces)) != list(map(set, faces)):
        LineTable.check_size(list(map(len, faces)))
        table = LineTable.of_answers(faces, _payouts(lines.payout, faces))
    tabulated = replace(lines)
    vars(tabulated)["_table"] = table
    return tabulated


class TrustedPayout:
    """A `payout` marked `@trusted`, which pickles. Stored games name this class."""

    def __init__(self, payout: Any) -> None:
        self._trusted: Any = trusted(payout)

    def __call__(self, symbols: Sequence[Hashable]) -> Any:
        return self._trusted(symbols)

    def __reduce__(self) -> tuple[Any, ...]:
        return TrustedPayout, (self._trusted.__wrapped__,)


def with_trusted_payout(lines: Lines) -> Lines:
    return replace(lines, payout=TrustedPayout(_function_of(lines.payout)))


def _function_of(payout: Any) -> Any:
    return payout.payout if isinstance(payout, SlotMachine) else payout


def _payouts(payout: Any, faces: Reels) -> list[int]:
    """What a function or a `SlotMachine` pays for each combination, the last reel going fastest."""
    # To a machine with these faces, a line is one spin.
    line = SlotMachine(faces, name="a line", allow_penalties=True)
    line.payout = _function_of(payout)  # type: ignore[method-assign]
    line.pure = getattr(payout, "pure", True)
    try:
        amounts = tabulate(line).amounts()
    except ImpureError as error:
        raise ValueError(
            f"{error}. It is asked in advance, so it must depend on the line's symbols alone"
        ) from None
    if min(amounts) < 0:
        raise ValueError(f"the payout of a line must be at least 0, not {min(amounts)}")
    return amounts

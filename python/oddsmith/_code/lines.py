"""Turns the `payout` of a video slot's paylines into a table, by asking about every combination."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Any

from .._core import ImpureError, LineTable, SlotMachine
from .._settings import Lines
from .machines import tabulate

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


def _payouts(payout: Any, faces: Reels) -> list[int]:
    """What a function or a `SlotMachine` pays for each combination, the last reel going fastest."""
    # To a machine with these faces, a line is one spin.
    line = SlotMachine(faces, name="a line", allow_penalties=True)
    line.payout = payout.payout if isinstance(payout, SlotMachine) else payout  # type: ignore[method-assign]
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

"""Asks a line's own `payout` about every combination. The bindings call this for a new game."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import Any

from .._core import ImpureError, SlotMachine
from .machines import tabulate


def payouts(payout: Any, faces: Sequence[Sequence[Hashable]]) -> list[int]:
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

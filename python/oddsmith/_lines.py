"""Asks a line's own `payout` about every combination. The bindings call this for a new game."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import Any

from ._code.machines import tabulate
from ._core import ImpureError, SlotMachine


def answers(payout: Any, faces: Sequence[Sequence[Hashable]]) -> list[int]:
    """What a function or a `SlotMachine` pays for each combination, the last reel going fastest."""
    # To a machine with these faces, a line is one spin.
    line = SlotMachine(faces, name="a line", allow_penalties=True)
    line.payout = payout.payout if isinstance(payout, SlotMachine) else payout  # type: ignore[method-assign]
    line.pure = getattr(payout, "pure", True)
    try:
        table = tabulate(line)
    except ImpureError as error:
        raise ValueError(
            f"{error}. It is asked in advance, so it must depend on the line's symbols alone"
        ) from None
    _, _, outcomes, places = table.__reduce__()[1]
    amounts = [amount for _, amount in outcomes]
    if min(amounts) < 0:
        raise ValueError(f"the payout of a line must be at least 0, not {min(amounts)}")
    return [amounts[place] for place in memoryview(places).cast("I")]

"""Exact odds, if they come quickly: for displays, plots and widgets, which must not keep one
waiting."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from .._code.machines import for_solving
from .._code.session import NeverReturns
from .._core import Casino, ImpureError, PayoutTable, SlotMachine, TooCostlyError, World
from .._video import VideoSlot
from .casino import solve_casino
from .function import solve_function
from .machine import slots_odds
from .maze import solve_world
from .video import solve_video

#: A second or two, in the core's steps.
QUICK = 1_500_000_000


@dataclass(frozen=True)
class QuickOdds:
    #: What `solve` would give, or None.
    odds: Any = None
    #: Why there are none.
    refusal: ImpureError | TooCostlyError | None = None
    #: The table that a slot machine's odds come from, if it has one.
    table: PayoutTable | None = None


def quick_odds(game: Any, steps: int = QUICK, seconds: float | None = None) -> QuickOdds:
    """Solves within so many `steps`. A slot machine's own code is also stopped after `seconds`."""
    try:
        if isinstance(game, SlotMachine):
            found = for_solving(game, steps, seconds)
            table = found if isinstance(found, PayoutTable) else None
            return QuickOdds(slots_odds(game, found), table=table)
        if isinstance(game, VideoSlot):
            return QuickOdds(solve_video(game, steps))
        if isinstance(game, Casino):
            return QuickOdds(solve_casino(game, steps))
        if isinstance(game, World):
            return QuickOdds(solve_world(game))
        return QuickOdds(solve_function(game, steps))
    except NeverReturns:  # A simulation would hang too.
        raise
    except (ImpureError, TooCostlyError) as refusal:
        return QuickOdds(refusal=refusal)

"""A machine's odds, if they come quickly. A display must never keep one waiting."""

from __future__ import annotations

import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from .._code.machines import for_solving
from .._core import (
    ImpureError,
    Machine,
    PayoutTable,
    SlotMachine,
    TooCostlyError,
    VideoSlot,
    winners,
)
from .._odds import solve
from .._odds.machine import MachineOdds, slots_odds
from .._odds.video import solve_video

SECONDS = 1
#: What the core gets through in about that time, for a slot machine and for a video slot.
STEPS, VIDEO_STEPS = 500_000_000, 300_000_000


@dataclass
class QuickOdds:
    odds: MachineOdds | None = None
    #: Why there are no odds.
    reason: str = ""
    #: For a machine with its own `payout`, the combinations that pay each amount.
    winners: Mapping[int, list[tuple[Any, ...]]] = field(default_factory=dict)


def quick_odds(machine: Machine, deadline: float | None = None) -> QuickOdds:
    found = QuickOdds()
    seconds = SECONDS if deadline is None else deadline - time.monotonic()
    try:
        if seconds < 0:
            raise TooCostlyError
        if isinstance(machine, VideoSlot):
            found.odds = solve_video(machine, VIDEO_STEPS)
            return found
        if not isinstance(machine, SlotMachine):
            found.odds = solve(machine)
            return found
        solved = for_solving(machine, STEPS, seconds)
        found.odds = slots_odds(machine, solved)
        if isinstance(solved, PayoutTable) and "payout" in machine._overridden():
            found.winners = winners(machine, solved)
    except ImpureError as error:
        found.reason = f"{error}. simulate() can estimate its odds."
    except TooCostlyError:
        found.reason = "Its odds take too long to show here; ask solve() or simulate()."
    except Exception as error:  # An unfinished machine still has reels to show.
        found.reason = f"{type(error).__name__}: {error}"
    return found

"""`tune`, which searches among real machines for one with the wanted odds."""

from __future__ import annotations

import reprlib
from typing import Literal, TypeVar

from .._core import ImpureError, SlotMachine, TooCostlyError, choose_seed, name_of
from .._odds import solve
from .._odds.progress import progress_bar
from .._odds.result import not_a_game
from .._video import VideoSlot
from .targets import Targets

Tuned = TypeVar("Tuned", bound=SlotMachine | VideoSlot)


def tune(
    machine: Tuned,
    *,
    rtp: float,
    hit_rate: float | None = None,
    std: float | None = None,
    change: Literal["reels", "pays"] = "reels",
    seed: int | None = None,
) -> Tuned:
    """A copy of a machine, changed as little as can be found, that has the odds you want.

    >>> fair_enough = tune(SMA(), rtp=0.95)
    >>> solve(fair_enough).rtp
    Fraction(19, 20)

    `solve` checks the result. If no machine is found, a `ValueError` says how near it came.

    Args:
        machine: A `VideoSlot`, or a `SlotMachine` whose payout depends on the symbols alone.
        rtp: The return to player, such as 0.95 for 95%. It is met within 0.0001.
        hit_rate: The chance that a play wins, met within 0.005.
        std: The standard deviation of the payout over the cost, met within 2%.
        change: "reels" changes a `SlotMachine`'s weights, or the stops of a `VideoSlot`'s strips.
            No symbol leaves a reel or comes to a new one. "pays" changes the amounts of its rules
            or its pay table, and keeps their order.
        seed: The same seed gives the same machine.
    """
    from .pays import Pays
    from .search import Parameters, Search
    from .strips import Strips
    from .weights import Weights

    if not isinstance(machine, SlotMachine | VideoSlot):
        raise not_a_game("tune() takes a SlotMachine or a VideoSlot", machine)
    if not isinstance(change, str) or change not in ("reels", "pays"):
        raise ValueError(f'change must be "reels" or "pays", not {reprlib.repr(change)}')
    targets, seed, name = Targets.of(rtp, hit_rate, std), choose_seed(seed), name_of(machine)
    parameters: Parameters
    try:
        if change == "pays":
            parameters = Pays(machine, targets)
        else:
            parameters = (
                Strips(machine, targets) if isinstance(machine, VideoSlot) else Weights(machine)
            )
        with progress_bar(parameters.allowance, "allowed tries", None) as advance:
            search = Search(parameters, targets, seed, advance)
            found = parameters.run(search)
    except TooCostlyError as error:
        raise TooCostlyError(f"{name} is too costly to solve many times: {error}") from None
    except (ImpureError, ValueError) as error:
        raise ValueError(f"{name} cannot be tuned: {error}") from error

    tuned = parameters.machine(search.nearest if found is None else found)
    odds = solve(tuned)
    if not targets.are_met(odds):
        raise ValueError(
            f"found no {change} that give {name} {targets.in_words()}; "
            f"the nearest had {targets.in_words(odds)}"
        )
    return tuned  # type: ignore[return-value]

"""`tune`, which searches among real machines for one with the wanted odds."""

from __future__ import annotations

import reprlib
import warnings
from collections.abc import Hashable, Iterable
from typing import Literal, TypeVar

from .._core import ImpureError, SlotMachine, TooCostlyError, choose_seed, name_of
from .._odds import solve
from .._odds.interrupts import interruptible
from .._odds.progress import progress_bar
from .._odds.result import not_a_game
from .._video import VideoSlot
from .symbols import held_symbols
from .targets import Targets

Tuned = TypeVar("Tuned", bound=SlotMachine | VideoSlot)


@interruptible
def tune(
    machine: Tuned,
    *,
    rtp: float,
    hit_rate: float | None = None,
    std: float | None = None,
    feature_rate: float | None = None,
    hold: Iterable[Hashable] = (),
    change: Literal["reels", "pays"] = "reels",
    seed: int | None = None,
) -> Tuned:
    """A copy of a machine, changed as little as can be found, that has the odds you want.

    >>> fair_enough = tune(SMA(), rtp=0.95)
    >>> solve(fair_enough).rtp
    Fraction(19, 20)

    `solve` checks the result. If no machine is found, a `ValueError` says how near it came,
    and why.

    Args:
        machine: A `VideoSlot`, or a `SlotMachine` whose payout depends on the symbols alone.
        rtp: The return to player, such as 0.95 for 95%. It is met within 0.0001.
        hit_rate: The chance that a play wins, met within 0.005.
        std: The standard deviation of the payout over the cost, met within 2%.
        feature_rate: The chance that a paid spin starts free spins, such as `1 / 135`, met within
            2%. Scatters are added or taken away, and strips may change length. Without it,
            scatters stay where they are.
        hold: Symbols that keep their stops, or their weights, and their pays.
        change: "reels" changes a `SlotMachine`'s weights, or the stops of a `VideoSlot`'s strips.
            No symbol leaves a reel or comes to a new one. "pays" changes the amounts of its rules
            or its pay table. They keep their order, equal ones stay equal, and the top prize rises
            no more than the return does.
        seed: The same seed gives the same machine.
    """
    from .failure import why_not
    from .feature_rate import with_feature_rate
    from .pays import Pays
    from .search import Parameters, Search
    from .strips import Strips
    from .weights import Weights

    if not isinstance(machine, SlotMachine | VideoSlot):
        raise not_a_game("tune() takes a SlotMachine or a VideoSlot", machine)
    if not isinstance(change, str) or change not in ("reels", "pays"):
        raise ValueError(f'change must be "reels" or "pays", not {reprlib.repr(change)}')
    targets, held = Targets(rtp, hit_rate, std, feature_rate), held_symbols(machine, hold)
    seed, name = choose_seed(seed), name_of(machine)
    game: SlotMachine | VideoSlot = machine
    parameters: Parameters
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Each copy would repeat those of the given machine.
            if feature_rate is not None:
                if not isinstance(game, VideoSlot) or game.free_spins is None:
                    raise ValueError("it has no free spins; leave out feature_rate")
                game = with_feature_rate(game, targets, held)
            if change == "pays":
                parameters = Pays(game, targets, held)
            elif isinstance(game, VideoSlot):
                parameters = Strips(game, targets, held)
            else:
                parameters = Weights(game, held)
            with progress_bar(parameters.allowance, "allowed tries", None) as advance:
                search = Search(parameters, targets, seed, advance)
                found = parameters.run(search)
            tuned = parameters.machine(search.nearest if found is None else found)
    except TooCostlyError as error:
        raise TooCostlyError(f"{name} is too costly to solve many times: {error}") from None
    except (ImpureError, ValueError) as error:
        raise ValueError(f"{name} cannot be tuned: {error}") from error

    odds = solve(tuned)
    if targets.missed(odds):
        raise ValueError(
            f"found no {change} that give {name} {targets.in_words()}; "
            f"the nearest had {targets.in_words(odds)}. {why_not(search, odds)}"
        )
    return tuned  # type: ignore[return-value]

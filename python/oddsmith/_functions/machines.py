"""What stands for a slot machine in `solve` and `simulate`: a table, its branches or its states."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from .. import _core
from .._core import Machine, PayoutTable, Probe, SlotMachine, VideoSlot
from .stage import Stage
from .study import LIMIT, Study, check_declared, who

#: A long run over so few states is worked out in fractions.
FEW_STATES = 50


@dataclass(frozen=True)
class Payouts:
    """One play of a machine that is followed, in the long run if it has memory."""

    chances: Mapping[int, Fraction] | Mapping[int, float]
    mean_cost: Fraction | float
    #: With memory, the `sum_` figures of the core's `LongRun`.
    sums: Mapping[str, float] | None = None
    #: With memory, its `moves`, which intervals are made from.
    moves: bytes | None = None


def _tabulate(stage: Stage, probe: Probe) -> PayoutTable | None:
    return _core.ask_table(probe, stage.parts[0])


def _without_memory(play: _core._ExactPlay) -> dict[int, Fraction] | None:
    if any(after for after, _ in play["chances"]):
        return None
    return {amount: chance for (_, amount), chance in play["chances"].items()}


def table_of_branches(probe: Probe, machine: SlotMachine) -> PayoutTable | None:
    """A table of one reel for a machine that draws but remembers nothing, if its chances fit."""
    play = _core.exact_play(probe, machine, 0)
    chances = _without_memory(play)
    if chances is None or not play["is_whole"]:
        return None
    cycle = math.lcm(*(chance.denominator for chance in chances.values()))
    if cycle >= 2**64:
        return None
    weights = [int(chance * cycle) for chance in chances.values()]
    places = b"".join(place.to_bytes(4, "little") for place in range(len(weights)))
    return PayoutTable(play["cost"], [weights], [(None, amount) for amount in chances], places)


def _follow(stage: Stage, probe: Probe) -> Payouts:
    machine = stage.parts[0]
    first = _core.exact_play(probe, machine, 0)
    if (chances := _without_memory(first)) is not None:
        if first["is_whole"]:
            return Payouts(chances, Fraction(first["cost"]))
        return Payouts({amount: float(it) for amount, it in chances.items()}, first["cost"])
    run = _core.solve_long_run(probe, machine)
    if run is None:
        raise SeveralLongRuns(
            f"{who(machine)} has several possible long runs: luck decides which it settles in, so "
            "it has no one return. Solve a machine that starts in each, or a Casino with this one"
        )
    sums = {"variance": run["sum_variance"], "ends": run["sum_ends"], "lead": run["sum_lead"]}
    if run["is_whole"] and probe.states <= FEW_STATES:
        return Payouts(*_exact_long_run(probe, machine, run["anchor"]), sums, run["moves"])
    return Payouts(run["payouts"], run["mean_cost"], sums, run["moves"])


class SeveralLongRuns(_core.ImpureError):
    """Like an impure machine, one with several long runs has no exact odds."""


def _exact_long_run(
    probe: Probe, machine: SlotMachine, anchor: int
) -> tuple[dict[int, Fraction], Fraction]:
    """The chances of the payouts and the mean cost, over the states that `anchor` leads to."""
    plays: dict[int, _core._ExactPlay] = {}
    moves: dict[int, dict[int, Fraction]] = {}
    states = [anchor]
    for state in states:
        plays[state], moves[state] = _core.exact_play(probe, machine, state), {}
        for (after, _), chance in plays[state]["chances"].items():
            moves[state][after] = moves[state].get(after, 0) + chance
        states += [after for after in moves[state] if after not in states]

    # Each state is cut out of the chain in turn, and its share follows from those of the earlier.
    inflows: dict[int, dict[int, Fraction]] = {}
    for state in reversed(states[1:]):
        onward = moves.pop(state)
        away = 1 - onward.pop(state, Fraction(0))
        inflows[state] = {at: row.pop(state) / away for at, row in moves.items() if state in row}
        for source, share in inflows[state].items():
            for after, chance in onward.items():
                moves[source][after] = moves[source].get(after, 0) + share * chance
    shares = {anchor: Fraction(1)}
    for state in states[1:]:
        shares[state] = sum((shares[at] * it for at, it in inflows[state].items()), Fraction(0))

    total, payouts = sum(shares.values()), Counter[int]()
    for state, play in plays.items():
        for (_, amount), chance in play["chances"].items():
            payouts[amount] += shares[state] / total * chance  # type: ignore[assignment]
    mean_cost = sum((shares[state] * plays[state]["cost"] for state in states), Fraction(0))
    return {amount: Fraction(it) for amount, it in sorted(payouts.items())}, mean_cost / total


def _plain_table(machine: SlotMachine, steps: int) -> PayoutTable | None:
    check_declared([machine])
    return _core.tabulate(machine, steps) if _core.is_plain(machine) else None


def for_solving(
    machine: SlotMachine, steps: int = LIMIT, seconds: float | None = None
) -> PayoutTable | Payouts:
    study = Study[PayoutTable | Payouts](_tabulate, _follow, steps, seconds)
    return _plain_table(machine, steps) or study.of([machine])


def for_simulating(machine: SlotMachine, steps: int) -> PayoutTable | _core.MachineStates:
    def follow(stage: Stage, probe: Probe) -> PayoutTable | _core.MachineStates:
        twin = stage.parts[0]
        return table_of_branches(probe, twin) or _core.MachineStates(probe, twin)

    return _plain_table(machine, steps) or Study(_tabulate, follow, steps).of([machine])


def pure_table(machine: SlotMachine, steps: int) -> PayoutTable:
    """For the core's `tabulate`: what each combination pays, if that is all there is to know."""

    def refuse(stage: Stage, probe: Probe) -> PayoutTable:
        raise _core.ImpureError(
            "it draws or remembers, so its payout depends on more than the symbols"
        )

    return Study(_tabulate, refuse, min(steps, LIMIT)).of([machine])


def compiled(machine: Machine) -> _core._Compiled:
    """The core's form of a machine whose plays are independent and alike. Others are refused."""
    if isinstance(machine, VideoSlot):
        return machine._portable()
    assert isinstance(machine, SlotMachine)

    def follow(stage: Stage, probe: Probe) -> PayoutTable | str:
        return table_of_branches(probe, stage.parts[0]) or "has memory, or endless branches"

    table = _plain_table(machine, LIMIT) or Study(_tabulate, follow, LIMIT).of([machine])
    if isinstance(table, str):
        raise _core.ImpureError(f"{who(machine)} {table}")
    return table

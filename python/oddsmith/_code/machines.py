"""Reduces a slot machine to a table, to its payouts' chances or to its states, for the core.

Three methods are tried in turn. If the payout depends on the symbols alone, every combination is
asked about. If all plays are alike, one is followed down every branch. Otherwise the machine has
*memory*: its states are a Markov chain, and its figures are those of the long run.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any, TypeVar

from .. import _core
from .._core import (
    Chain,
    ImpureError,
    Machine,
    OutOfStepsError,
    PayoutTable,
    SlotMachine,
    TooCostlyError,
    UnsolvedMachine,
    VideoGame,
)
from .chains import ENDLESS
from .repeats import Answers, alike_in_every_state
from .session import who
from .solver import LIMIT, Solver, check_declared, solve

Found = TypeVar("Found")

#: A long run over so few states is worked out in fractions.
FEW_STATES = 50
#: A chance that no payout, which is under 2^63, can make count: not even when it is squared.
NEGLIGIBLE = 1e-50
#: Steps that even a short simulation spends on a table of rules, which its interval rests on.
STEPS_BEFORE_SPINNING = 200_000_000


@dataclass(frozen=True)
class Payouts:
    """One play of a machine that is followed, in the long run if it has memory."""

    chances: Mapping[int, Fraction] | Mapping[int, float]
    mean_cost: Fraction | float
    #: With memory, the `sum_` figures of the core's `LongRun`.
    sums: Mapping[str, float] | None = None
    #: With memory, its `moves`, which intervals are made from.
    moves: bytes | None = None


class SeveralLongRuns(ImpureError):
    """Like an impure machine, one with several long runs has no exact odds."""


class Plays:
    """The plays of one machine, from each state of a solver's memory."""

    def __init__(self, solver: Solver, machine: Machine) -> None:
        self._solver, self._machine, self._name = solver, machine, who(machine)
        self._exact: dict[int, list[tuple[Any, Any]]] = {}
        #: Whether no branch has been left out.
        self.is_whole = True

    def cost(self, state: int) -> int:
        self._solver.subject = self._name
        self._solver.memory.load(state)
        return self._solver.ask(partial(_core.cost_of, self._machine), "its cost")

    def outcomes(self, state: int) -> list[tuple[Any, Any]]:
        """Each pair of a payout and the next state, with its chance."""
        if state in self._exact:
            return self._exact[state]
        solver, is_exact = self._solver, len(self._exact) <= FEW_STATES
        solver.subject = self._name
        found = solver.outcomes(state, partial(_core.payout_of_play, self._machine), is_exact)
        if any(outcome == ENDLESS for outcome, _ in found):
            raise ValueError(f"a play of {self._name} may never end, so it has no return")
        played = [it for it in found if type(it[0]) is tuple]
        if sum(chance for outcome, chance in found if type(outcome) is int) > 1e-30:
            raise _core.TooCostlyError("too many of its plays go on too long")
        self.is_whole &= len(played) == len(found)
        if is_exact:
            self._exact[state] = played
        return played

    def branches(self, state: int) -> list[tuple[int, int, float]]:
        return [(payout, after, float(it)) for (payout, after), it in self.outcomes(state)]

    def priced(self, state: int) -> tuple[int, list[tuple[int, int, float]]]:
        """The cost of a play, and each payout with the next state and its chance."""
        return self.cost(state), self.branches(state)

    def table_of_reels(self) -> PayoutTable | None:
        """What each combination pays, if no call draws or changes anything."""
        solver, machine = self._solver, self._machine
        solver.subject, memory = self._name, solver.memory
        if not isinstance(machine, SlotMachine):
            return None
        memory.load(0)
        if _core.is_plain(machine):
            return _core.plain_table(machine, solver.follower.steps)
        if solver.ask(machine._overridden, "its methods") not in ([], ["payout"]):
            return None
        if _core.pays_natively(machine):
            tables = _core.without_luck(partial(_core.plain_table, machine, solver.follower.steps))
            return tables[0] if tables and memory.save() == 0 else None
        return _core.ask_table(solver.follower, memory.heap, machine)

    def independent(self) -> tuple[int, Answers] | None:
        """The cost and the payouts, if they are the same in every state."""

        def priced(state: int) -> list[tuple[Any, Any]]:
            cost = self.cost(state)
            return [(((cost, payout), after), it) for (payout, after), it in self.outcomes(state)]

        if (answers := alike_in_every_state(priced)) is None:
            return None
        chances = {payout: chance for (_, payout), chance in answers.chances.items()}
        return self.cost(0), answers._replace(chances=chances)

    def table_of(self, cost: int, chances: Mapping[int, Any]) -> PayoutTable | None:
        """A table, if the chances are exact. Floats count as the decimals that they show."""
        if not self.is_whole:
            return None
        exact = {amount: _as_fraction(chance) for amount, chance in chances.items()}
        cycle = math.lcm(*(chance.denominator for chance in exact.values()))
        if sum(exact.values()) != 1 or not all(exact.values()):
            return None
        weights = [((None, amount), int(chance * cycle)) for amount, chance in exact.items()]
        return PayoutTable(cost, [*weights])

    def table(self) -> PayoutTable | None:
        """A table of either kind, if all plays are independent and alike."""
        if table := self.table_of_reels():
            return table
        found = self.independent()
        return found and self.table_of(found[0], found[1].chances)


def _as_fraction(chance: Fraction | float) -> Fraction:
    """For a float, the simple fraction that it was rounded from, if there is one."""
    if type(chance) is not float:
        return Fraction(chance)
    simple = Fraction(chance).limit_denominator(10**9)
    return simple if math.isclose(simple, chance, rel_tol=1e-13) else Fraction(0)


def _payouts(solver: Solver, plays: Plays) -> PayoutTable | Payouts:
    if table := plays.table_of_reels():
        return table
    if found := plays.independent():
        cost, chances = found[0], found[1].chances
        if plays.is_whole and not any(type(it) is float for it in chances.values()):
            return Payouts(chances, Fraction(cost))
        return Payouts({amount: float(it) for amount, it in chances.items()}, cost)
    run = _core.solve_long_run(solver.follower, plays.priced)
    if run is None:
        raise SeveralLongRuns(
            f"{solver.subject} has several possible long runs: luck decides which it settles in, "
            "so it has no one return. Solve a machine that starts in each, or a Casino with "
            "this one"
        )
    sums = {"variance": run["sum_variance"], "ends": run["sum_ends"], "lead": run["sum_lead"]}
    if run["is_whole"] and plays.is_whole and solver.memory.state_count <= FEW_STATES:
        return Payouts(*_exact_long_run(plays, run["anchor"]), sums, run["moves"])
    return Payouts(run["payouts"], run["mean_cost"], sums, run["moves"])


def _exact_long_run(plays: Plays, anchor: int) -> tuple[dict[int, Any], Any]:
    """The chances of the payouts and the mean cost, from the mean visits to each state in one
    regeneration cycle, which runs from the `anchor` back to it. A `Chain` starts in state 0, so
    those two swap numbers, and the return to the anchor is the ending -1."""

    def swapped(state: int) -> int:
        return {0: anchor, anchor: 0}.get(state, state)

    def moves(state: int) -> list[tuple[int, Any]]:
        outcomes = plays.outcomes(swapped(state))
        return [(swapped(after) or -1, chance) for (_, after), chance in outcomes]

    visits: dict[int, Any] = Chain(moves, 0.0, LIMIT).visits()
    total, payouts, mean_cost = sum(visits.values()), defaultdict[int, Any](int), 0
    for state, times in visits.items():
        mean_cost += times / total * plays.cost(swapped(state))
        for (amount, _), chance in plays.outcomes(swapped(state)):
            payouts[amount] += times / total * chance
    return dict(sorted(payouts.items())), mean_cost


def _study(
    machine: SlotMachine,
    work: Callable[[Solver, Plays], Found],
    steps: int,
    seconds: float | None = None,
) -> PayoutTable | Found:
    check_declared([(who(machine), machine)])
    if _core.is_plain(machine):
        return _core.plain_table(machine, steps)

    def begin(solver: Solver) -> Found:
        solver.begin(solver.unread_reels(machine))
        return work(solver, Plays(solver, machine))

    return solve([machine], begin, steps, negligible=NEGLIGIBLE, seconds=seconds)


def for_solving(
    machine: SlotMachine, steps: int = LIMIT, seconds: float | None = None
) -> PayoutTable | Payouts:
    return _study(machine, _payouts, steps, seconds)


def table_or_reels(
    machine: SlotMachine, steps: int, *, may_retry: bool = False
) -> PayoutTable | UnsolvedMachine:
    """The table of a machine that runs none of a user's code, or else its reels and rules to spin.
    If the caller `may_retry` with more steps, running out of them is an error."""
    check_declared([(who(machine), machine)])
    try:
        return _core.plain_table(machine, steps)
    except TooCostlyError as refusal:
        if may_retry and isinstance(refusal, OutOfStepsError):
            raise
        if (unsolved := UnsolvedMachine.of(machine, str(refusal))) is None:
            raise
        return unsolved


def for_simulating(
    machine: SlotMachine, steps: int
) -> PayoutTable | UnsolvedMachine | _core.MachineStates:
    def prepare(solver: Solver, plays: Plays) -> PayoutTable | _core.MachineStates:
        return plays.table() or _core.MachineStates(solver.follower, plays.priced)

    if not _core.is_plain(machine) or machine._overridden():
        return _study(machine, prepare, steps)
    # The steps were allowed for saving calls to Python, and spinning the reels is far cheaper.
    return table_or_reels(machine, min(steps, max(STEPS_BEFORE_SPINNING, steps // 20)))


def tabulate(machine: SlotMachine, steps: int = LIMIT) -> PayoutTable:
    """The table of a machine whose payout depends on the symbols alone."""
    table = _study(machine, lambda solver, plays: plays.table_of_reels(), min(steps, LIMIT))
    if table is None:
        raise ImpureError(
            f"{who(machine)} is impure: it draws or remembers, so its payout depends on more than "
            "the symbols"
        )
    return table


def compiled(machine: Machine) -> _core._Compiled:
    """The core's form of a machine whose plays are independent and alike. Others are refused."""
    if isinstance(machine, VideoGame):
        return machine._portable()  # type: ignore[attr-defined,no-any-return]
    assert isinstance(machine, SlotMachine)
    if (table := _study(machine, lambda solver, plays: plays.table(), LIMIT)) is None:
        raise ImpureError(f"{who(machine)} has memory, or endless branches")
    return table

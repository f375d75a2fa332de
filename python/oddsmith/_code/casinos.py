"""Reduces a casino to tables, or else to the graph of a visit's states, for the core to work on.

In a *visit*, a player plays machines until her *reserve* of tokens reaches the goal or runs out.
Her *strategy* picks the machine and the stake from the reserve.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from .. import _core
from .._core import Casino, Heap, Machine, SlotMachine, TooCostlyError, VisitGraph
from .chains import ENDLESS
from .current import LOCK
from .findings import NoStates
from .machines import NEGLIGIBLE, Plays, compiled, table_or_reels
from .session import reach_of, who
from .solver import LIMIT, Solver, check_declared, solve
from .stand_ins import known

Found = TypeVar("Found")

#: Past this goal a strategy has no table, and the search for its states gets only so many steps.
MAX_GOAL, BRIEF_STEPS = 10_000_000, 200_000_000
STRATEGY = "the strategy"


@dataclass(frozen=True)
class Tables:
    """A casino in which the reserve is all that matters, and every stake is 1."""

    machines: list[_core._Compiled]
    #: The strategy's choice of machine at each reserve.
    plan: _core._Plan | None


@dataclass(frozen=True)
class House:
    """A casino's machines, its strategy if it has one, and its settings."""

    machines: Sequence[Any]
    strategy: Any
    settings: dict[str, Any]

    @classmethod
    def of(cls, casino: Casino) -> House:
        settings = {name: getattr(casino, name) for name in ("tokens", "goal", "max_attempts")}
        return cls(casino.machines, casino.strategy, settings)

    @property
    def parts(self) -> list[Any]:
        return [*self.machines] if self.strategy is None else [*self.machines, self.strategy]

    def study(
        self, steps: int, *, whole: bool, reserves: tuple[int, int] | None = None
    ) -> Tables | VisitGraph:
        """Tables where they will do, or else a graph. A `whole` graph leaves out no unlikely state.
        `reserves` asks for a graph whose visits start with each number of tokens in that range."""
        check_declared([*((who(it), it) for it in self.machines), (STRATEGY, self.strategy)])
        if self.strategy is None and not reserves and all(map(_core.is_plain, self.machines)):
            return Tables([_plain(it, steps) for it in self.machines], None)

        def follow(visits: _Visits) -> Tables | VisitGraph:
            if not reserves and (tables := visits.tables()):
                return tables
            return visits.graph(reserves or (self.settings["tokens"],) * 2, whole)

        if self.strategy is None or (self.settings["goal"] or 0) <= MAX_GOAL:
            return self.solve(follow, steps)
        try:
            return self.solve(follow, min(steps, BRIEF_STEPS))
        except NoStates:
            raise NoStates(
                f"a strategy needs a goal of at most {MAX_GOAL:,}, unless it has few states"
            ) from None

    def solve(self, work: Callable[[_Visits], Found], steps: int) -> Found:
        return solve(
            self.parts, lambda solver: work(_Visits(self, solver)), steps, negligible=NEGLIGIBLE
        )


def _plain(machine: Machine, steps: int) -> _core._Compiled:
    if isinstance(machine, SlotMachine):
        return table_or_reels(machine, steps, may_retry=steps < LIMIT)
    return compiled(machine)


class _Visits:
    """Asks the machines and the strategy of a house what they do, in a solver's session."""

    def __init__(self, house: House, solver: Solver) -> None:
        self._house, self._solver = house, solver
        self._strategy: Any = None if house.strategy is None else solver.parts[-1]
        self._plays = [Plays(solver, machine) for machine in house.machines]
        # A machine is isolated if no other part's code can reach anything mutable of it.
        reach = solver.reach
        reachable = [reach.reachable_from([part]) for part in house.parts]
        mutable = {
            it for it in set().union(*reachable) if solver.layouts.can_change(reach.objects[it])
        }
        mutable -= reach.fixed_globals()
        with_code = [at for at, it in enumerate(house.parts) if not _core.is_plain(it)]
        self._is_isolated = [
            all(at == other or not own & reachable[other] & mutable for other in with_code)
            for at, own in enumerate(reachable[: len(house.machines)])
        ]
        constant = (at for at, it in enumerate(self._is_isolated) if it and at not in with_code)
        # An isolated machine without code of the user's never changes, so it is no part of a state.
        self._memory = solver.begin(set().union(*(reachable[at] for at in constant)) & mutable)
        self._reachable = reachable
        self._tables = [self._table(at) for at in range(len(house.machines))]
        self._known_plays: dict[tuple[int, bytes], list[tuple[int, float]]] = {}

    def _table(self, index: int) -> Any:
        """A machine's table, if its plays are alike as long as no other part changes it."""
        machine, plays = self._house.machines[index], self._plays[index]
        if _core.is_plain(machine):
            self._memory.load(0)
            return _plain(machine, self._solver.follower.steps)
        if table := plays.table_of_reels():
            return table
        if self._is_isolated[index]:
            return plays.table()
        if any(after for (_, after), _ in plays.outcomes(0)):
            return None
        return plays.table_of(plays.cost(0), {it[0]: chance for it, chance in plays.outcomes(0)})

    def tables(self) -> Tables | None:
        if None in self._tables:
            return None
        if self._strategy is None:
            return Tables(self._tables, None)
        solver, machines, costs = self._solver, list(self._house.machines), self._costs(0)
        solver.subject, goal = STRATEGY, self._house.settings["goal"]
        plan = _core.ask_plan(
            solver.follower, self._memory.heap, machines, costs, self._strategy, goal
        )
        return None if plan is None else Tables(self._tables, plan)

    def _costs(self, state: int) -> list[int]:
        return [plays.cost(state) for plays in self._plays]

    def _bets(self, state: int, reserve: int) -> list[tuple[Any, int, float]]:
        """Each answer of the strategy, with the state after it and its chance."""

        def bet() -> Any:
            answer = known(self._strategy(reserve))
            return tuple(map(known, answer)) if type(answer) in (list, tuple) else answer

        self._solver.subject = STRATEGY
        outcomes = self._solver.outcomes(state, bet, False)
        if any(outcome == ENDLESS for outcome, _ in outcomes):
            raise ValueError(f"the strategy may never answer at a reserve of {reserve:,}")
        return [(*outcome, chance) for outcome, chance in outcomes if type(outcome) is tuple]

    def _branches(self, state: int, index: int) -> list[tuple[int, int, float]]:
        """Each payout of a machine, with the state after it and its chance. A play that changes
        nothing is followed once for each state of that machine, whatever the other parts hold."""
        heap, objects = self._memory.heap, self._solver.reach.objects
        self._memory.load(state)
        numbers = {heap.number(objects[address]) for address in self._reachable[index]} - {None}
        key = index, heap.outline_part(numbers)
        if key in self._known_plays:
            return [(payout, state, chance) for payout, chance in self._known_plays[key]]
        branches = self._plays[index].branches(state)
        if key[1] is not None and all(after == state for _, after, _ in branches):
            self._known_plays[index, key[1]] = [(payout, chance) for payout, _, chance in branches]
        return branches

    def graph(self, reserves: tuple[int, int], whole: bool) -> VisitGraph:
        follower = self._solver.follower
        fixed = [
            _core.machine_odds(table, follower.steps)["chances"] if table and is_isolated else None
            for table, is_isolated in zip(self._tables, self._is_isolated, strict=True)
        ]
        questions = _Questions(
            list(self._house.machines), fixed, self._costs, self._bets, self._branches
        )
        has_strategy, settings = self._strategy is not None, self._house.settings
        return _core.follow_visits(follower, questions, has_strategy, settings, reserves, whole)


@dataclass(frozen=True)
class _Questions:
    """What the core may ask as it builds a graph: see `Questions` in bindings/casino/asking.rs."""

    machines: list[Machine]
    fixed: list[Any]
    costs: Callable[[int], list[int]]
    bets: Callable[[int, int], list[tuple[Any, int, float]]]
    plays: Callable[[int, int], list[tuple[int, int, float]]]


def tables_if_any(machines: list[Machine], strategy: object, goal: int) -> tuple[Any, ...] | None:
    """The fields of `Tables`, or None. `Casino.visit` asks when a player seems to be trapped."""
    house = House(machines, strategy, {"goal": goal})
    check_declared((STRATEGY, part) for part in house.parts)
    found = house.solve(_Visits.tables, LIMIT)
    return None if found is None else (found.machines, found.plan)


class CasinoSnapshot:
    """A casino's state as it was solved, for a figure that needs to run its code again."""

    def __init__(self, house: House) -> None:
        reach = reach_of(house.parts)
        self._house = house
        self._saved_heap = Heap(reach.layouts.codec, list(reach.objects.values()))

    def ruin_by_tokens(self, steps: int) -> list[float]:
        settings = self._house.settings
        reserves = (0, settings["goal"] or settings["tokens"])

        def study() -> Tables | VisitGraph:
            self._saved_heap.restore()
            return self._house.study(steps, whole=False, reserves=reserves)

        try:
            with LOCK:
                graph = self._saved_heap.extended([]).around(study)
        except TooCostlyError:
            raise
        except Exception as error:
            raise TooCostlyError(
                f"the casino cannot be played from every start: {error}"
            ) from error
        assert isinstance(graph, VisitGraph)
        return graph.ruin(steps)

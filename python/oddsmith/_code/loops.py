"""Runs a rewritten loop as one draw from its own solved chain.

The loop's test and body are closures. Their cells, and all that those lead to, are the state.
A pass through them is a move of the chain, and each way of leaving the loop is an ending.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from types import CellType, FunctionType, TracebackType
from typing import Any, NamedTuple, NoReturn

from .._core import Heap, TooCostlyError, drawn, end_branch, without_luck
from .chains import ENDLESS, LEFT_OUT, Moves, SolvedLoop
from .counters import Added, Exit, Start, Sum, as_sum, pick
from .current import is_watched, solver
from .findings import Level, Site, Unsavable, restart, stop
from .layouts import Writing
from .memory import Binding, Holders, Memory
from .stand_ins import StandIn, known
from .unknowns import UnknownNumber

#: Steps for entering a loop, and for a move that is worked out without running the body.
ENTRY_STEPS, MOVE_STEPS = 30_000, 1500
#: With more moves, a chain is too large to be solved in fractions.
_MAX_EXACT_MOVES = 5000


class Loop(NamedTuple):
    site: Site
    test: Callable[[], object]
    #: It gives None to go on, or else a number above 0 that says how the loop was left.
    body: Callable[[], int | None]
    #: The variables that are assigned before they are read: from the loop's head, and after it.
    dead: Collection[str] = ()
    dead_after: Collection[str] = ()
    #: Those that are never to be left out.
    kept: Collection[str] = ()


def run(*parts: Any) -> int:
    """Runs a `Loop`. Gives what its body ended it with, or 0 if its test did."""
    loop = Loop(*parts)
    if is_watched() and (entry := _Entry.of(loop)):
        return entry.leave()
    while loop.test():
        if how := loop.body():
            return how
    return 0


class _Solution(NamedTuple):
    chain: SolvedLoop
    #: Has the saved states, but no objects.
    heap: Heap
    #: For each ending, its state and the values of the tested variables.
    endings: dict[int, tuple[int, tuple[int, ...]]]
    #: For each state that an exception ends in: the first such exception, and the pass's draws.
    errors: dict[int, tuple[Exception, TracebackType | None, list[Any]]]


def _cells_of(*functions: Any) -> dict[str, CellType]:
    pairs = (zip(it.__code__.co_freevars, it.__closure__ or (), strict=True) for it in functions)
    return {name: cell for each in pairs for name, cell in each}


def _cell_names(cells: dict[str, CellType], objects: Sequence[Any]) -> dict[int, str]:
    functions = (it for it in objects if type(it) is FunctionType)
    named = (pair for each in (*map(_cells_of, functions), cells) for pair in each.items())
    return {id(cell): name for name, cell in named}


class _Entry:
    """One run of a loop, in one branch."""

    @classmethod
    def of(cls, loop: Loop) -> _Entry | None:
        """None if it is to be unrolled: its state cannot be saved, or it is met inside itself."""
        scopes = (memory.scope for memory in solver().memories)
        if loop.site in solver().findings.unrolled or loop.site in scopes:
            return None
        try:
            return cls(loop)
        except Unsavable as error:
            solver().note(f"The loop at line {loop.site[1]} was unrolled, since it keeps {error}")
            return None

    def __init__(self, loop: Loop) -> None:
        self.loop, self.solver = loop, solver()
        self.outer, self.cells = self.solver.memory, _cells_of(loop.test, loop.body)
        self.solver.follower.spend(ENTRY_STEPS + 4 * self.outer.heap.size)
        self.dead = [self.cells[name] for name in loop.dead if name in self.cells]
        self.dead_after = [self.cells[name] for name in loop.dead_after if name in self.cells]
        for cell in self.dead:
            del cell.cell_contents
        bindings = self._bindings()
        self.memory = Memory(self.solver, loop.site, bindings, (*loop.dead, *loop.kept))
        self.counters = [it for it in bindings if _is_whole(it.get())]
        self.before = [it.get() for it in self.counters]
        levels = self.solver.findings.levels
        self.tested = [
            at for at, it in enumerate(self.counters) if levels.get(it.variable) is Level.TESTED
        ]
        self.first_values = tuple(known(self.before[at]) for at in self.tested)
        self.memory.hide()
        self.outline, self.objects = self.outer.heap.outline(tuple(self.cells.values()), True)

    def _bindings(self) -> list[Binding]:
        """The variables that are left out of this loop's states, and the outer loop's counters."""
        site, levels = self.loop.site, self.solver.findings.levels
        wanted = dict.fromkeys(it for it in levels if it.scope == site)
        for binding in self.outer.bindings:
            if as_sum(binding.get()):
                wanted[binding.variable._replace(scope=site)] = None
        with self.solver.layouts.writing(Writing.OUTLINE):
            objects = self.outer.heap.outline(tuple(self.cells.values()), True)[1]
        holders = [memory.holders for memory in self.solver.memories]
        holders.append(Holders(self.solver, objects, _cell_names(self.cells, objects)))
        hidden = [it for it in wanted if levels.get(it) is not Level.KEPT]
        return [binding for it in hidden for each in holders for binding in each.bindings(it)]

    def leave(self) -> int:
        """Draws an ending, and makes it so."""
        hidden = tuple(counter.variable for counter in self.counters)
        key = (
            self.loop.site,
            id(self.loop.body.__globals__),
            self.outline,
            hidden,
            self.first_values,
        )
        if key not in self.outer.loops:
            self.outer.loops[key] = _Explorer(self).solve()
        solution: _Solution = self.outer.loops[key]
        ends = solution.chain.ends
        ending = list(ends)[pick(list(ends.values()))]
        if ending in (ENDLESS, LEFT_OUT):
            end_branch(ending)
        state, values = solution.endings[ending]
        how = solution.heap.apply(state, self.outer.heap, self.objects)
        exit = Exit(solution.chain, ending, hidden)
        for at, (counter, gains) in enumerate(
            zip(self.counters, solution.chain.different_gains, strict=True)
        ):
            if at in self.tested:
                counter.set(values[self.tested.index(at)])
            elif gains == {0}:
                counter.set(self.before[at])
            elif None not in gains:
                counter.set(StandIn(Sum(0, {Added(exit, at): 1})) + self.before[at])
        if state not in solution.errors:
            return how  # type: ignore[no-any-return]
        error, traceback, draws = solution.errors[state]
        _, error.args, error.__dict__ = how
        self.solver.last_pass = error, draws
        raise error.with_traceback(traceback)


def _is_whole(value: object) -> bool:
    total = as_sum(value)
    return not total.steps if total else type(value) is int


class _Explorer:
    """Builds a loop's chain. A state of it is one of the memory, with the tested variables' values.

    The body never sees those values, so it is followed once for all of them.
    """

    def __init__(self, entry: _Entry) -> None:
        self.entry, self.loop, self.solver = entry, entry.loop, entry.solver
        self.memory, self.counters = entry.memory, entry.counters
        unknowns = (self.solver.unknown(UnknownNumber, it.variable) for it in self.counters)
        self.starts = [Start(unknown) for unknown in unknowns]
        self.at_start = [StandIn(Sum(0, {start: 1})) for start in self.starts]
        self.no_gains = (0,) * len(self.counters)
        self.states = [(0, entry.first_values)]
        self.numbers = {self.states[0]: 0}
        self.passes: dict[int, list[Any]] = {}
        self.errors: dict[int, tuple[Exception, TracebackType | None, list[Any]]] = {}
        self.moves_so_far = 0

    def solve(self) -> _Solution:
        entry, session = self.entry, self.solver
        holders = Holders(session, entry.objects, _cell_names(entry.cells, entry.objects))
        self.memory.watch(entry.outer.heap.extended(entry.objects), holders)
        session.memories.append(self.memory)
        testing = session.testing
        try:
            chain = SolvedLoop(self.moves, session.negligible, session.follower.steps)
        except TooCostlyError as error:
            stop(error)
        except Unsavable:
            restart(lambda findings: findings.unrolled.add(self.loop.site))
        session.follower.spend(chain.chain.spent)
        self.memory.load(0)
        session.memories.pop()
        session.testing = testing
        endings = {it: self.states[~it] for it in chain.ends if it not in (ENDLESS, LEFT_OUT)}
        heap = self.memory.heap.emptied()
        return _Solution(chain, heap, endings, self.errors)

    def _number(self, state: int, values: tuple[int, ...]) -> int:
        """The chain's number for a state of the memory. Both are negative for an ending."""
        if state in (ENDLESS, LEFT_OUT):
            return state
        key = max(state, ~state), values
        if (number := self.numbers.get(key)) is None:
            number = self.numbers[key] = len(self.states)
            self.states.append(key)
        return number if state >= 0 else ~number

    def moves(self, number: int) -> Moves:
        state, values = self.states[number]
        if not values:
            passes = self._passes(state)
        elif self._test_holds(state, values):
            if state not in self.passes:
                self.passes[state] = self._passes(state)
            passes = self.passes[state]
        else:
            return Moves([(self._number(self._end_pass(0)[0], values), 1)], [self.no_gains])
        self.moves_so_far += len(passes)
        self.solver.follower.spend(MOVE_STEPS * len(passes))
        onward = [
            (self._number(after, self._moved(values, gains) if values else ()), chance)
            for after, gains, chance in passes
        ]
        return Moves(onward, [gains for _, gains, _ in passes])

    def _moved(self, values: tuple[int, ...], gains: tuple[Any, ...]) -> tuple[int, ...]:
        tested = self.entry.tested
        if any(type(gains[at]) is not int for at in tested):
            self._keep([at for at in tested if type(gains[at]) is not int])
        return tuple([value + gains[at] for value, at in zip(values, tested, strict=True)])

    def _keep(self, counters: list[int]) -> NoReturn:
        levels = {self.counters[at].variable: Level.KEPT for at in counters}
        restart(lambda findings: findings.levels.update(levels))

    def _begin_pass(self, state: int) -> None:
        self.memory.load(state)
        for counter, start, stand_in in zip(self.counters, self.starts, self.at_start, strict=True):
            if counter.get() is start.unknown.stand_in:
                counter.set(stand_in)

    def _test_holds(self, state: int, values: tuple[int, ...]) -> bool:
        """The test, where it is asked apart from the body. It may then neither draw nor assign."""
        self._begin_pass(state)
        tested, answer = self.entry.tested, []
        for at, value in zip(tested, values, strict=True):
            self.counters[at].set(value)
        self.solver.follower.spend(4 * MOVE_STEPS + 4 * self.memory.heap.size)
        with suppress(Exception):
            answer = without_luck(self._test)
        for at, value in zip(tested, values, strict=True):
            if self.counters[at].get() is not value:
                self._keep(tested)
            self.counters[at].set(self.at_start[at])
        if not answer or self._end_pass(None) != (state, self.no_gains):
            self._keep(tested)
        self._begin_pass(state)
        return bool(answer[0])

    def _test(self) -> bool:
        self.solver.testing = self.loop.site
        try:
            return bool(self.loop.test())
        finally:
            self.solver.testing = None

    def _passes(self, state: int) -> list[tuple[int, tuple[Any, ...], Any]]:
        """Each different pass from a state: where it leads, its gains and its chance."""

        def one_pass() -> tuple[int, tuple[Any, ...]]:
            self._begin_pass(state)
            self.solver.testing = None
            try:
                how = self.loop.body() if self.entry.tested or self._test() else 0
            except Exception as error:
                if isinstance(error, TypeError):
                    self.solver.note_type_error()
                ending, gains = self._end_pass((type(error), error.args, vars(error)))
                self.errors.setdefault(~ending, (error, error.__traceback__, drawn()))
                return ending, gains
            return self._end_pass(how)

        answers = self.solver.branches(one_pass, self.moves_so_far < _MAX_EXACT_MOVES)
        return [
            (answer, self.no_gains, chance) if type(answer) is int else (*answer, chance)
            for answer, chance in answers
        ]

    def _end_pass(self, how: object) -> tuple[int, tuple[Any, ...]]:
        """The state of the memory, negative if the loop is left, and what each counter gained."""
        values = [counter.get() for counter in self.counters]
        for cell in self.entry.dead if how is None else self.entry.dead_after:
            del cell.cell_contents
        state = self.memory.save(how)
        return state if how is None else ~state, tuple(map(_gain, values, self.starts))


def _gain(value: object, start: Start) -> Any:
    total = as_sum(value)
    return total.reward(start) if total else None

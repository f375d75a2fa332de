"""Runs a rewritten loop as one draw from its own solved Markov chain.

The loop's test and body are closures. Their cells, and all that those lead to, are the state. A
pass through them is a move of the chain, and each way of leaving the loop is an ending.

`_Explorer` builds the chain, once for each state in which the loop is entered. `_Entry` then draws
an ending, and puts the objects in its state. A counter, which the loop only adds to, is a reward on
the moves and not a part of the state. One that only the loop's test reads is *tested*: its value is
kept beside the state, where the body never sees it.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from types import CellType, FunctionType, TracebackType
from typing import Any, NamedTuple, NoReturn

from .._core import Heap, TooCostlyError, drawn, end_branch, without_luck
from .chains import ENDLESS, LEFT_OUT, Moves, SolvedLoop
from .counters import Deferred, LoopTotals, Start, Sum, as_sum, pick
from .current import is_watched, solver
from .findings import Level, Site, Unsavable, UnsavableIterator, restart, stop
from .layouts import WriteMode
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
    #: It gives None to go on, or else an exit code above 0, for a `break` or for each `return`.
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
        if exit_code := loop.body():
            return exit_code
    return 0


class _LoopSolution(NamedTuple):
    solved: SolvedLoop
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
            note = f"The loop at line {loop.site[1]} was unrolled, since it keeps {error}"
            if isinstance(error, UnsavableIterator):
                note += "; put `list(...)` around it or, if it has no end, use `while`"
            solver().note(note)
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
        self.counters = [it for it in bindings if _is_whole_number(it.get())]
        self.on_entry = [it.get() for it in self.counters]
        levels = self.solver.findings.levels
        #: Indexes in `counters`.
        self.tested = [
            index
            for index, it in enumerate(self.counters)
            if levels.get(it.variable) is Level.TESTED
        ]
        self.first_values = tuple(known(self.on_entry[index]) for index in self.tested)
        self.memory.hide()
        #: A key for the state on entry, and the objects that the outer memory does not have.
        self.outline, self.objects = self.outer.heap.outline(tuple(self.cells.values()), True)

    def _bindings(self) -> list[Binding]:
        """The variables that are left out of this loop's states, and the outer loop's counters."""
        site, levels = self.loop.site, self.solver.findings.levels
        wanted = dict.fromkeys(it for it in levels if it.scope == site)
        for binding in self.outer.bindings:
            if as_sum(binding.get()):
                wanted[binding.variable._replace(scope=site)] = None
        with self.solver.layouts.writing(WriteMode.OUTLINE):
            objects = self.outer.heap.outline(tuple(self.cells.values()), True)[1]
        holders = [memory.holders for memory in self.solver.memories]
        holders.append(Holders(self.solver, objects, _cell_names(self.cells, objects)))
        hidden = [it for it in wanted if levels.get(it) is not Level.KEPT]
        return [binding for it in hidden for each in holders for binding in each.bindings(it)]

    def leave(self) -> int:
        """Draws an ending, and gives the objects its state. Returns or raises as the loop did."""
        hidden = tuple(counter.variable for counter in self.counters)
        namespace = id(self.loop.body.__globals__)
        key = self.loop.site, namespace, self.outline, hidden, self.first_values
        if key not in self.outer.solved_loops:
            self.outer.solved_loops[key] = _Explorer(self).solve()
        solution: _LoopSolution = self.outer.solved_loops[key]
        ends = solution.solved.ends
        ending = list(ends)[pick(list(ends.values()))]
        if ending in (ENDLESS, LEFT_OUT):
            end_branch(ending)
        state, values = solution.endings[ending]
        outcome = solution.heap.apply(state, self.outer.heap, self.objects)
        totals = LoopTotals(solution.solved, ending, hidden)
        for index, (counter, gains) in enumerate(
            zip(self.counters, solution.solved.different_gains, strict=True)
        ):
            if index in self.tested:
                counter.set(values[self.tested.index(index)])
            elif gains == {0}:
                counter.set(self.on_entry[index])
            elif None not in gains:
                counter.set(StandIn(Sum(0, {Deferred(totals, index): 1})) + self.on_entry[index])
        if state not in solution.errors:
            return outcome  # type: ignore[no-any-return]
        error, traceback, draws = solution.errors[state]
        _, error.args, error.__dict__ = outcome
        self.solver.failed_pass = error, draws
        raise error.with_traceback(traceback)


def _is_whole_number(value: object) -> bool:
    total = as_sum(value)
    return not total.operations if total else type(value) is int


class _Explorer:
    """Builds a loop's chain. A state of it pairs a state of the memory with the tested values.

    The body never sees those values, so it is followed once for all of them. In both numberings,
    `~state` is the ending in which the loop is left in that state.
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
        self.move_count = 0

    def solve(self) -> _LoopSolution:
        entry, session = self.entry, self.solver
        holders = Holders(session, entry.objects, _cell_names(entry.cells, entry.objects))
        self.memory.watch(entry.outer.heap.extended(entry.objects), holders)
        session.memories.append(self.memory)
        testing = session.loop_under_test
        try:
            solved = SolvedLoop(self.moves, session.negligible, session.follower.steps)
        except TooCostlyError as error:
            stop(error)
        except Unsavable:
            restart(lambda findings: findings.unrolled.add(self.loop.site))
        session.follower.spend(solved.chain.spent)
        self.memory.load(0)
        session.memories.pop()
        session.loop_under_test = testing
        endings = {it: self.states[~it] for it in solved.ends if it not in (ENDLESS, LEFT_OUT)}
        heap = self.memory.heap.emptied()
        return _LoopSolution(solved, heap, endings, self.errors)

    def _number(self, state: int, values: tuple[int, ...]) -> int:
        """The chain's number for a state of the memory with these tested values."""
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
        self.move_count += len(passes)
        self.solver.follower.spend(MOVE_STEPS * len(passes))
        onward = [
            (self._number(after, self._tested_after(values, gains) if values else ()), chance)
            for after, gains, chance in passes
        ]
        return Moves(onward, [gains for _, gains, _ in passes])

    def _tested_after(self, values: tuple[int, ...], gains: tuple[Any, ...]) -> tuple[int, ...]:
        tested = self.entry.tested
        if any(type(gains[index]) is not int for index in tested):
            self._keep([index for index in tested if type(gains[index]) is not int])
        return tuple([value + gains[index] for value, index in zip(values, tested, strict=True)])

    def _keep(self, counters: list[int]) -> NoReturn:
        levels = {self.counters[index].variable: Level.KEPT for index in counters}
        restart(lambda findings: findings.levels.update(levels))

    def _begin_pass(self, state: int) -> None:
        self.memory.load(state)
        for counter, start, stand_in in zip(self.counters, self.starts, self.at_start, strict=True):
            if counter.get() is start.unknown.stand_in:
                counter.set(stand_in)

    def _test_holds(self, state: int, values: tuple[int, ...]) -> bool:
        """Runs the test alone, on real values. If it draws or changes anything, the solver restarts
        with the tested variables in the state."""
        self._begin_pass(state)
        tested, answer = self.entry.tested, []
        for index, value in zip(tested, values, strict=True):
            self.counters[index].set(value)
        self.solver.follower.spend(4 * MOVE_STEPS + 4 * self.memory.heap.size)
        with suppress(Exception):
            answer = without_luck(self._test)
        for index, value in zip(tested, values, strict=True):
            if self.counters[index].get() is not value:
                self._keep(tested)
            self.counters[index].set(self.at_start[index])
        if not answer or self._end_pass(None) != (state, self.no_gains):
            self._keep(tested)
        self._begin_pass(state)
        return bool(answer[0])

    def _test(self) -> bool:
        self.solver.loop_under_test = self.loop.site
        try:
            return bool(self.loop.test())
        finally:
            self.solver.loop_under_test = None

    def _passes(self, state: int) -> list[tuple[int, tuple[Any, ...], Any]]:
        """Each different pass from a state: where it leads, its gains and its chance."""

        def one_pass() -> tuple[int, tuple[Any, ...]]:
            self._begin_pass(state)
            self.solver.loop_under_test = None
            try:
                outcome = self.loop.body() if self.entry.tested or self._test() else 0
            except Exception as error:
                if isinstance(error, TypeError):
                    self.solver.note_type_error()
                ending, gains = self._end_pass((type(error), error.args, vars(error)))
                self.errors.setdefault(~ending, (error, error.__traceback__, drawn()))
                return ending, gains
            return self._end_pass(outcome)

        answers = self.solver.branches(one_pass, self.move_count < _MAX_EXACT_MOVES)
        return [
            (answer, self.no_gains, chance) if type(answer) is int else (*answer, chance)
            for answer, chance in answers
        ]

    def _end_pass(self, outcome: object) -> tuple[int, tuple[Any, ...]]:
        """The state of the memory, negative if the loop is left, and what each counter gained.
        `outcome` is None to go on, an exit code, or an exception's class, args and attributes."""
        values = [counter.get() for counter in self.counters]
        for cell in self.entry.dead if outcome is None else self.entry.dead_after:
            del cell.cell_contents
        state = self.memory.save(outcome)
        return state if outcome is None else ~state, tuple(map(_gain, values, self.starts))


def _gain(value: object, start: Start) -> Any:
    total = as_sum(value)
    return total.reward(start) if total else None

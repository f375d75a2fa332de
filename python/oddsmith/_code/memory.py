"""Numbers the states of some objects, without the variables that no branch reads.

A variable that is seen to change is left out, or *hidden*: from then on, a stand-in takes the place
of its value in every state. A branch that reads the stand-in restarts the solver with the variable
back in. So a run that ends without a restart proves that no hidden variable matters.
"""

from __future__ import annotations

import sys
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from .._core import Heap, TooCostlyError
from .counters import Sum
from .findings import Findings, Hiding, Level, Site, Unsavable, Variable, restart, stop
from .layouts import ABSENT, WriteMode
from .stand_ins import StandIn, role_of
from .unknowns import (
    CONTAINERS,
    NUMBERS,
    Unknown,
    UnknownContainer,
    UnknownNumber,
    UnknownRecord,
    UnknownText,
)
from .variables import accessors, owner_of, values_of

if TYPE_CHECKING:
    from .solver import Solver

#: Steps for a new state, and for each of its words. They bound its memory too.
STATE_STEPS, WORD_STEPS = 10_000, 100
#: Changed variables are looked for in the first so many states, and then once in so many.
_LOOK_INTERVAL = 32
#: At so many states, a defaultdict that fills as it is read is looked for.
_MANY_STATES = 2000
#: So many states are compared to find the variable with the most values.
_SAMPLED_STATES = 200


@dataclass(eq=False)
class Binding:
    """One variable of one object."""

    variable: Variable
    get: Callable[[], Any]
    set: Callable[[Any], None]


def has_one_holder(binding: Binding) -> bool:
    return sys.getrefcount(binding.get()) == 2


class Holders:
    """The objects that have variables, grouped by `Variable.owner`."""

    def __init__(self, solver: Solver, objects: Sequence[Any], cell_names: Mapping[int, str]):
        self._layouts, self.objects, self.cell_names = solver.layouts, objects, cell_names

    @cached_property
    def by_owner(self) -> dict[str, list[Any]]:
        found = defaultdict(list)
        for holder in self.objects:
            if (owner := owner_of(holder, self._layouts.of(holder), self.cell_names)) is not None:
                found[owner].append(holder)
        return found

    def bindings(self, variable: Variable) -> Iterator[Binding]:
        for holder in self.by_owner.get(variable.owner, ()):
            layout = self._layouts.of(holder)
            is_named = layout.kind not in ("cell", "global")
            fits = is_named == bool(variable.attribute)
            if fits and (pair := accessors(holder, layout, variable.attribute)):
                yield Binding(variable, *pair)

    def values(self) -> Iterator[tuple[str, str, Any]]:
        """The owner, the attribute and the value of every variable."""
        for owner, holders in self.by_owner.items():
            for holder in holders:
                row = self._layouts.codec.read(holder)
                for attribute, value in values_of(self._layouts.of(holder), row).items():
                    yield owner, attribute, value


class Memory:
    """The states of the loop at the site `scope`, or those between calls if that is None.

    To set one up, `hide` its `bindings`, and then have it `watch` a heap, which becomes state 0.
    The variables named in `kept` are never hidden.
    """

    heap: Heap
    #: Those of its objects that are in no outer memory.
    holders: Holders

    def __init__(
        self,
        solver: Solver,
        scope: Site | None,
        bindings: list[Binding],
        kept: Collection[str] = (),
    ) -> None:
        self._solver, self.scope, self.bindings, self._kept = solver, scope, bindings, kept
        self.state_count = self._save_count = 0
        self._examined: set[int] = set()
        #: The loops that have been solved from its states, by their site and their state on entry.
        self.solved_loops: dict[Any, Any] = {}

    def watch(self, heap: Heap, holders: Holders) -> None:
        self.heap, self.holders = heap, holders
        self.state_count = 1
        heap.save(None)

    def hide(self, is_only_holder: Callable[[Binding], bool] = has_one_holder) -> None:
        for binding in self.bindings:
            if role := self._unknown_for(binding, is_only_holder):
                binding.set(role.stand_in)

    def _unknown_for(
        self, binding: Binding, is_only_holder: Callable[[Binding], bool]
    ) -> Unknown | None:
        solver, variable, kind = self._solver, binding.variable, type(binding.get())
        role = role_of(binding.get()) if kind is StandIn else None
        if kind in NUMBERS or isinstance(role, Sum):
            return solver.unknown(UnknownNumber, variable)
        # None, True and False stay as they are, since `is None` must go on telling the truth.
        is_itself = kind in (type(None), bool) or binding.get() is ABSENT
        if is_itself or isinstance(role, Unknown) or solver.findings.hiding < Hiding.ALL:
            return None
        if kind not in CONTAINERS:
            return solver.unknown(UnknownText if kind is str else Unknown, variable)
        if solver.findings.levels.get(variable) is Level.RECORD and is_only_holder(binding):
            return solver.unknown(UnknownRecord, variable, *UnknownRecord.shape(binding.get()))
        return solver.unknown(UnknownContainer, variable)

    def load(self, state: int) -> None:
        self.heap.load(state)

    def save(self, root: object = None) -> int:
        """The number of the state that the objects are in, with `root` as a part of it."""
        self.hide()
        self._save_count += 1
        if self._save_count < _LOOK_INTERVAL:
            self._look_for_variables()
        try:
            state, words = self.heap.save(root)
        except Unsavable:
            self._look_for_variables()
            raise
        if words:
            self.state_count += 1
            self._solver.follower.spend(STATE_STEPS + WORD_STEPS * words)
            if self.state_count < _LOOK_INTERVAL or self.state_count % _LOOK_INTERVAL == 0:
                self._look_for_variables()
            if self.state_count == _MANY_STATES:
                self._refuse_filling_defaults()
        return state

    def _refuse_filling_defaults(self) -> None:
        """Looking into a defaultdict adds the key, so each set of keys would be a state."""
        for holder, first_row in self.heap.changes():
            if type(holder) is defaultdict and holder.default_factory in (int, float, str):
                first = first_row[2:]
                now = self._solver.layouts.codec.read(holder)[2:]
                if now[: len(first)] == first and not any(now[len(first) + 1 :: 2]):
                    reason = "reading a defaultdict changes it; look up with `.get(key, 0)` instead"
                    stop(TooCostlyError(reason))

    def _look_for_variables(self) -> None:
        """Restarts if a variable has changed for the first time, so as to hide it."""
        findings = self._solver.findings
        if findings.hiding is Hiding.NONE:
            return
        fresh = [it for it in self._changed() if it not in findings.levels and self._may_hide(it)]

        def learn(findings: Findings) -> None:
            findings.levels.update(dict.fromkeys(fresh, Level.LEFT_OUT))
            findings.is_guarded = True

        if fresh:
            restart(learn)

    def _may_hide(self, variable: Variable) -> bool:
        is_kept = variable.scope == self.scope and variable.owner in self._kept
        return not (is_kept or variable.owner.startswith("<") or variable.attribute.endswith("__"))

    def _changed(self) -> Iterator[Variable]:
        """The variables that differ from state 0. A container's change is first put down to the
        variables that hold it, and to its own entries only once those have a level."""
        layouts, levels = self._solver.layouts, self._solver.findings.levels
        for holder, first_row in self.heap.changes():
            layout = layouts.of(holder)
            if type(holder) in CONTAINERS and id(holder) not in self._examined:
                variables = self._variables_holding(holder)
                if any(it not in levels for it in variables):
                    yield from variables
                    continue
                self._examined.add(id(holder))
            names = {k: v for it in self._solver.memories for k, v in it.holders.cell_names.items()}
            if (owner := owner_of(holder, layout, names)) is not None:
                first = values_of(layout, first_row)
                for attribute, value in values_of(layout, layouts.codec.read(holder)).items():
                    if value is not first.get(attribute, ABSENT):
                        yield Variable(self.scope, owner, attribute)

    def _variables_holding(self, container: object) -> list[Variable]:
        """The variables whose value it is, in the outermost memory that has the container."""
        memory = next(it for it in self._solver.memories if it.heap.number(container) is not None)
        held = (it for it in memory.holders.values() if it[2] is container)
        return [Variable(memory.scope, owner, attribute) for owner, attribute, _ in held]

    def busiest_variables(self) -> list[str]:
        """The names of the variables that differ between its states, most values first."""
        values: dict[str, set[bytes]] = defaultdict(set)
        memories = self._solver.memories
        holders = [it.holders for it in memories[: memories.index(self) + 1]]
        empty = Heap(self._solver.layouts.codec, self._solver.constants())
        with self._solver.layouts.writing(WriteMode.OUTLINE):
            for state in range(0, self.state_count, 1 + self.state_count // _SAMPLED_STATES):
                self.load(state)
                for owner, attribute, value in (it for each in holders for it in each.values()):
                    if not (owner.startswith("<") or owner in self._kept or value is ABSENT):
                        name = str(Variable(None, owner, attribute))
                        values[name].add(empty.outline(value, False)[0])
        busiest = sorted(values, key=lambda name: (-len(values[name]), "." not in name))
        return [name for name in busiest if len(values[name]) > 1]

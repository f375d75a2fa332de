"""A session that follows users' code down every branch, within a budget of steps.

A call is run again and again from one saved state. Its draws come from a script, which the core's
`Follower` advances depth first until every sequence of results has been tried. A branch's chance is
the product of its draws' chances. When a branch draws inside a loop, or reads a variable that was
left out, the solver restarts with that among its `Findings`.
"""

from __future__ import annotations

import inspect
import reprlib
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import is_dataclass
from types import CodeType, FunctionType
from typing import Any, TypeVar, cast

from .._core import (
    Follower,
    Heap,
    ImpureError,
    TooCostlyError,
    drawn,
    printable,
    without_luck,
)
from . import helpers
from .bytecode import mentions, nested
from .chains import LEFT_OUT, Chance, Distribution
from .findings import (
    Findings,
    Hiding,
    Level,
    NoStates,
    Restart,
    Site,
    Unsavable,
    refuse,
    restart,
    stop,
)
from .layouts import ABSENT, CLASS, FUNCTION, Global, Restorable
from .memory import Binding, Holders, Memory
from .output import Formatted, check_formatted
from .rewrite import HELPERS
from .session import Session, listed, reach_of, run
from .source import source_of
from .swaps import SolvingSwaps
from .tripwires import KEEP_PLAIN
from .unknowns import Unknown

Found = TypeVar("Found")
AnyUnknown = TypeVar("AnyUnknown", bound=Unknown)

#: The most steps for one exact figure.
LIMIT = 20_000_000_000
#: Steps for starting again, and for a branch with the saving of its state.
RESTART_STEPS, BRANCH_STEPS = 1_000_000, 8000
#: Steps for each entry in the table of a counter.
TABLE_STEPS = 20_000
#: Only a branch with so many draws is cut short for being unlikely.
LONG_BRANCH = 64
#: Attributes that lead to objects which `Reach` has not seen.
_INTROSPECTING = frozenset({"__globals__", "__builtins__", "__subclasses__", "f_globals", "f_back"})


def check_declared(parts: Iterable[tuple[str, object]]) -> None:
    """Refuses any of these named parts that declares `pure = False`."""
    for name, part in parts:
        if not getattr(part, "pure", True):
            raise ImpureError(f"{name} is impure: it sets pure = False")


def solve(
    parts: Sequence[Any],
    work: Callable[[Solver], Found],
    steps: int,
    *,
    negligible: float,
    seconds: float | None = None,
    findings: Findings | None = None,
) -> Found:
    """What `work` finds out about the `parts`. States whose chance is `negligible` are left out."""
    findings, solver = findings or Findings(), None

    def start() -> Solver:
        nonlocal solver
        left = steps if solver is None else max(0, solver.follower.steps - RESTART_STEPS)
        solver = Solver(parts, findings, left, negligible)
        return solver

    return run(start, work, seconds)


class Solver(Session):
    def __init__(self, parts: Sequence[Any], findings: Findings, steps: int, negligible: float):
        super().__init__(parts, findings, reach_of([*parts, *findings.modules]))
        self.swaps, self.negligible = SolvingSwaps(self.reach), negligible
        self.follower = Follower(
            steps, LONG_BRANCH, negligible, LEFT_OUT, self._look_for_sites, self._undo_changes
        )
        #: The memory between calls, and then that of each loop which is being solved.
        self.memories: list[Memory] = []
        #: The loop whose test is running.
        self.loop_under_test: Site | None = None
        self.is_trusting = self.is_printing = self._has_stand_ins = False
        self.formatted: list[Formatted] = []
        #: An exception that left a loop, and the draws of that pass.
        self.failed_pass: tuple[Exception | None, list[Any]] = None, []
        #: Sentences on what was done the costly way, for a refusal.
        self.notes: dict[str, None] = {}
        self._unknowns: dict[Any, Any] = {}
        self._tables: dict[Distribution, tuple[list[int], list[Chance]]] = {}
        self._original_code = {function: function.__code__ for function in self.reach.functions}
        #: By the address of a code object, the user's function that it is part of.
        self._functions: dict[int, FunctionType] = {}
        #: The code objects and offsets at which a draw has been seen.
        self._seen_draws: set[tuple[int, int]] = set()

    @property
    def memory(self) -> Memory:
        return self.memories[-1]

    def progress(self) -> int:
        return self.follower.steps

    def restorables(self) -> list[Global | Restorable]:
        codes = [Restorable.attribute(function, "__code__") for function in self._original_code]
        namespaces = {id(it.__globals__): it.__globals__ for it in self._original_code}
        helper_globals = [Global(it, HELPERS) for it in namespaces.values()]
        return [*super().restorables(), *codes, *helper_globals]

    def install(self) -> None:
        if introspecting := self.reach.loaded & _INTROSPECTING:
            raise ImpureError(
                f"{self.subject} is impure: it uses {listed(introspecting)}; name the variable"
            )
        super().install()
        self._rewrite()

    def _rewrite(self) -> None:
        findings, generated = self.findings, self._generated_methods()
        files = {file for file, _, _ in findings.sites}
        for function, code in self._original_code.items():
            is_guarded = findings.is_guarded and mentions(code).needs_guards
            if is_guarded or (code.co_filename in files and _may_have_sites(code)):
                source = source_of(function, code)
                rewritten = source and source.rewritten(findings.sites, findings.is_guarded)
                if rewritten:
                    function.__code__, function.__globals__[HELPERS] = rewritten, helpers
                elif is_guarded and not (function in generated or self._is_trusted(function)):
                    findings.hiding = Hiding.NONE
            self._functions.update(dict.fromkeys(map(id, nested(function.__code__)), function))

    def _is_trusted(self, value: object) -> bool:
        return id(value) in self.reach.only_trusted

    def _generated_methods(self) -> list[object]:
        """The methods that `dataclass` wrote. They have no source, but need no guards, as they use
        `is` only on classes and on a marker."""
        classes = (it for it in self.reach.objects.values() if self.layouts.of(it) is CLASS)
        methods = (it for kind in classes if is_dataclass(kind) for it in vars(kind).values())
        functions = (it for it in methods if type(it) is FunctionType)
        return [it for it in functions if it.__code__.co_filename == "<string>"]

    def constants(self) -> list[object]:
        """The user's functions, classes and modules."""
        objects = self.reach.objects.values()
        return [
            it
            for it in objects
            if self.layouts.of(it) in (FUNCTION, CLASS) or type(it) is type(sys)
        ]

    def begin(self, ignored: Iterable[int] = ()) -> Memory:
        """Makes the memory between calls, of all objects but those at the `ignored` addresses."""
        reach, findings = self.reach, self.findings
        ignored = {*ignored, *reach.only_trusted, *reach.duplicates()}
        objects = [it for address, it in reach.objects.items() if address not in ignored]
        holders = Holders(self, objects, reach.cell_names())
        hidden = (it for it, level in findings.levels.items() if level is not Level.KEPT)
        variables = [it for it in hidden if it.scope is None and findings.hiding]
        memory = Memory(self, None, [it for each in variables for it in holders.bindings(each)])
        if not reach.has_computed_names:
            _shadow_defaults(holders, memory.bindings)
        counts = reach.holder_counts()
        memory.hide(lambda binding: counts[id(binding.get())] == 1)
        fixed = reach.fixed_globals()
        for address in ignored:
            if address in reach.objects:
                self.layouts.codec.fix(reach.objects[address])
        memory.watch(
            Heap(self.layouts.codec, [it for it in objects if id(it) not in fixed]), holders
        )
        self.memories = [memory]
        return memory

    def unread_reels(self, machine: Any) -> set[int]:
        """The addresses of a machine's reels, if no code has a way to them. They are often large,
        and would be looked through after every call."""
        reach, counts = self.reach, self.reach.holder_counts()
        reels = inspect.getattr_static(machine, "reels")
        if reach.has_computed_names or type(reels) not in (list, tuple) or "reels" in reach.loaded:
            return set()
        inside = Counter(map(id, reels))
        if counts[id(reels)] > 1 or any(counts[it] > times for it, times in inside.items()):
            return set()
        return {id(reels), *(id(it) for it in reels if type(it) in (list, dict))}

    def without_stand_ins(self, result: object) -> object:
        """A copy of a result that has values in place of stand-ins."""
        try:
            return self.memories[0].heap.copy(result)
        except Unsavable:
            return result

    def unknown(self, kind: type[AnyUnknown], *description: Any) -> AnyUnknown:
        """This session's one `kind(*description)`, so that equal states are saved alike."""
        if (role := self._unknowns.get((kind, description))) is None:
            role = self._unknowns[kind, description] = kind(*description)
            self._has_stand_ins = True
        return cast(AnyUnknown, role)

    def may_stand_in(self) -> bool:
        """Whether a deck or a video round may be a stand-in. The first restarts, to add guards."""
        if self.findings.hiding < Hiding.ALL or self.is_trusting:
            return False
        if not self.findings.is_guarded:
            restart(lambda findings: setattr(findings, "is_guarded", True))
        self._has_stand_ins = True
        return True

    def note(self, sentence: str) -> None:
        self.notes[sentence] = None

    def note_type_error(self) -> None:
        if self._has_stand_ins:
            restart(Findings.hide_less)

    def saved_references(self, address: int) -> int:
        """How many references the memories of loops hold to the object at an address."""
        loops = self.memories[1:]
        in_lists = sum(id(it) == address for memory in loops for it in memory.holders.objects)
        return in_lists + sum(memory.heap.references(address) for memory in loops)

    def table_of(self, gain: Distribution) -> tuple[list[int], list[Chance]]:
        """A gain's values and their chances. An extra last chance is that of those left out."""
        if gain not in self._tables:
            try:
                table, left_out = gain.table(self.negligible, self.follower.steps)
            except TooCostlyError as error:
                self.follower.spend(self.follower.steps)
                stop(error)
            self.follower.spend(TABLE_STEPS * len(table))
            self._tables[gain] = list(table), [*table.values(), *([left_out] if left_out else [])]
        return self._tables[gain]

    def branches(self, call: Callable[[], Any], exact: bool = True) -> list[tuple[Any, Any]]:
        """Each different answer of a call, with its chance."""
        return self.follower.follow(call, BRANCH_STEPS + 4 * self.memory.heap.size, exact)

    def outcomes(self, state: int, call: Callable[[], Any], exact: bool) -> list[tuple[Any, Any]]:
        """Follows a call from a state. Gives each `(answer, next state)` with its chance. A branch
        without an answer has a bare `ENDLESS` or `LEFT_OUT` in place of that pair."""
        memory = self.memories[0]

        def branch() -> tuple[Any, int]:
            memory.load(state)
            try:
                answer = call()
            except Exception as error:
                self._add_draws(error)
                raise
            return answer, memory.save()

        return self.branches(branch, exact)

    def ask(self, call: Callable[[], Found], what: str) -> Found:
        """The answer of a call that may not draw."""
        if not (answer := without_luck(call)):
            refuse(f"draws to work out {what}", "keep that in an attribute")
        return answer[0]

    def _add_draws(self, error: Exception) -> None:
        """Adds a note to the user's exception, with the draws that led to it."""

        def shown(draws: list[Any]) -> str:
            return ", ".join(reprlib.repr(it) for it in draws[-20:] if it is not None)

        self.is_printing = True
        failed, in_loop = self.failed_pass
        parts = [shown(drawn()), shown(in_loop) if failed is error else ""]
        self.is_printing = False
        if any(parts):
            before, last = parts
            words = [before, f"in the last pass through the loop {last}" if last else ""]
            note = printable(f"The draws that led to this: {', and '.join(filter(None, words))}")
            error.__notes__ = [*getattr(error, "__notes__", ()), note]  # type: ignore[attr-defined, unused-ignore]
            if sys.version_info < (3, 11) and error.__context__ is None:  # It shows no notes.
                error.__context__ = Exception(note)

    def _undo_changes(self) -> bool:
        """Goes back to state 0, and says whether only hidden variables had changed."""
        is_harmless = without_luck(self.memories[0].save) == [0]
        self.memories[0].load(0)
        return is_harmless

    def _look_for_sites(self) -> None:
        """Starts again if a draw is inside a site that has not been rewritten."""
        frame, sites = sys._getframe(1), set[Site]()
        while frame.f_back and frame.f_code is not Solver.branches.__code__:
            draw_at = id(frame.f_code), frame.f_lasti
            if draw_at[0] in self._functions and draw_at not in self._seen_draws:
                self._seen_draws.add(draw_at)
                sites.update(self._sites_at(self._functions[draw_at[0]], frame.f_lineno))
            frame = frame.f_back
        if not sites <= self.findings.sites:
            restart(lambda findings: findings.sites.update(sites))

    def _sites_at(self, function: FunctionType, line: int) -> list[Site]:
        code = self._original_code[function]
        if not _may_have_sites(code):
            return []
        source = source_of(function, code)
        if source is None:
            self.note(f"`{code.co_name}` was unrolled, since its source cannot be found")
            return []
        return [site for site, last_line in source.sites.items() if site[1] <= line <= last_line]

    def finish(self) -> None:
        check_formatted()

    def explain(self, error: Exception, is_halt_reason: bool) -> Exception:
        lines = {(it.frame.f_code.co_filename, it.line) for it in self.formatted}
        # A stand-in may have caused the error, so try without it before the user is blamed.
        if lines and not isinstance(error, Restart):
            return Restart(lambda findings: findings.reads.update(lines))
        if isinstance(error, TypeError) and not is_halt_reason and self._has_stand_ins:
            return Restart(Findings.hide_less)
        if isinstance(error, Unsavable):
            return ImpureError(
                f"{self.subject} is impure: it keeps {error} from call to call, which cannot be "
                f"saved; {KEEP_PLAIN}"
            )
        if isinstance(error, TooCostlyError) and self.memories:
            reason = f"{self.subject} is too costly to follow: {error}"
            if is_halt_reason and self.follower.steps:  # More steps would not help.
                return type(error)(reason)
            return NoStates(reason + self._advice())
        return super().explain(error, is_halt_reason)

    def _advice(self) -> str:
        memory = max(self.memories, key=lambda it: it.state_count)
        advice = ". To have fewer branches, draw in a loop, and keep only what the answer needs"
        if memory.state_count > LONG_BRANCH and (names := memory.busiest_variables()):
            advice = (
                f", after {memory.state_count:,} states, in which {listed(names[:1])} has the most "
                "values. Keep less in it: a count or a set in place of a list, only the last few "
                "items, a count modulo 10 for every tenth time, or a limit on what grows"
            )
        return ". ".join([advice, *list(self.notes)[:2]])


def _may_have_sites(code: CodeType) -> bool:
    found = mentions(code)
    names = {"shuffle", *(it.co_name for it in nested(code))}
    return found.has_loop or not found.loaded.isdisjoint(names)


def _shadow_defaults(holders: Holders, bindings: list[Binding]) -> None:
    """An attribute that starts as its class's, as after `plays = 0`, starts as the object's own.
    Otherwise the first play would lead to another state only by assigning it."""
    for binding in (it for it in bindings if it.get() is ABSENT):
        owner, attribute = binding.variable[1:]
        for holder in holders.by_owner[owner]:
            inherited = (vars(kind).get(attribute, ABSENT) for kind in type(holder).__mro__)
            default = next((it for it in inherited if it is not ABSENT), ABSENT)
            if not isinstance(holder, type) and type(default) in (int, float, str, tuple):
                vars(holder).setdefault(attribute, default)

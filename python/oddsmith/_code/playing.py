"""Plays users' code call by call, with real draws that all come from the simulation's seed.

This is for code that is not solved. Nothing is hidden or rewritten, and any library may be used.
The code's state is still put back afterwards.
"""

from __future__ import annotations

import copy
import io
import pickle
import random
import sys
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from inspect import ismodule, isroutine
from itertools import count, islice
from typing import Any, TypeVar

from .. import _core
from .._core import Casino, Halted, Heap, SlotMachine, Visit
from .allowed import package_of
from .casinos import House
from .findings import Findings, refuse
from .layouts import Global, Restorable
from .luck import ReplayedRandom, refuse_seeding
from .reach import Reach
from .session import Session, listed, reach_of, run
from .stand_ins import Role, StandIn
from .swaps import Swaps
from .tripwires import KEEP_PLAIN

Found = TypeVar("Found")
Progress = Callable[[int], None]

#: Visits, and attempts in each, from which the length of a simulation is guessed.
TRIAL_VISITS, TRIAL_ATTEMPTS = 8, 20_000


class _Rewindable:
    """In place of an iterator: its `index` in the items of a copy is state like any other."""

    def __init__(self, fetch: Callable[[int], Any]) -> None:
        self.fetch, self.index = fetch, 0

    def __iter__(self) -> _Rewindable:
        return self

    def __next__(self) -> Any:
        self.index += 1
        return self.fetch(self.index - 1)


def _fetcher(iterator: Iterator[Any]) -> Callable[[int], Any]:
    items: list[Any] = []

    def fetch(index: int) -> Any:
        items.extend(islice(iterator, max(0, index + 1 - len(items))))
        if index >= len(items):
            raise StopIteration
        return items[index]

    return fetch


class _UncopyableIterator(Role):
    """In place of an iterator that cannot be copied."""

    def __init__(self, name: str) -> None:
        self._name = name

    def value(self) -> Any:
        refuse(f"uses up `{self._name}`, which cannot be put back", KEEP_PLAIN, ValueError)


class _PlayingSwaps(Swaps):
    proxied = frozenset({*(Swaps.proxied or ()), "numpy", "numpy.random"})

    def __init__(self, reach: Reach) -> None:
        self.iterators: list[_Rewindable] = []
        super().__init__(reach, ReplayedRandom())

    def fixed_replacements(self) -> list[tuple[object, object]]:
        pairs = super().fixed_replacements()
        if numpy := sys.modules.get("numpy.random"):

            def default_rng(seed: object = None) -> Any:
                if seed is not None:
                    refuse_seeding()
                return numpy.default_rng(self.generator.getrandbits(128))

            pairs += [
                (numpy.seed, lambda seed=None: refuse_seeding()),
                (numpy.default_rng, default_rng),
            ]
        return pairs

    def replacement(self, value: Any, name: str) -> Any:
        is_foreign = self.reach.layouts.of(value) is self.reach.layouts.foreign
        if not is_foreign or not isinstance(value, Iterator) or isinstance(value, io.IOBase):
            return super().replacement(value, name)
        shared = {address: it for address, it in self.reach.objects.items() if it is not value}
        try:
            with warnings.catch_warnings():
                # Copying the iterators of itertools is deprecated, and fails from Python 3.14.
                warnings.simplefilter("ignore", DeprecationWarning)
                self.iterators.append(_Rewindable(_fetcher(copy.deepcopy(value, shared))))
        except TypeError:
            return StandIn(_UncopyableIterator(name))
        self.reach.layouts.codec.fix(self.iterators[-1].fetch)
        return self.iterators[-1]


def _generators(reach: Reach) -> list[Any]:
    """Those in reach that are not swapped: numpy's, and those of the user's own classes."""
    objects = [
        it.__self__ if isroutine(it) and hasattr(it, "__self__") else it
        for it in reach.objects.values()
    ]
    kinds: tuple[type, ...] = (random.Random,)
    if any(ismodule(it) and it.__name__.startswith("numpy") for it in objects):
        objects.append(import_module("numpy.random").mtrand._rand)
    if numpy := sys.modules.get("numpy.random"):
        kinds += (numpy.RandomState, numpy.Generator)
    found = {id(it): it for it in objects if issubclass(type(it), kinds)}
    return [it for it in found.values() if package_of(type(it)) not in ("random", "oddsmith")]


def _state_of(generator: Any) -> Restorable:
    if isinstance(generator, random.Random):
        return Restorable(generator.getstate, generator.setstate)
    if hasattr(generator, "bit_generator"):
        return Restorable.attribute(generator.bit_generator, "state")
    return Restorable(partial(generator.get_state, legacy=False), generator.set_state)


def _pickled(value: object) -> bytes | None:
    """Without any generator in it, which rightly goes on. None if it has no pickle."""

    class Pickler(pickle.Pickler):
        def persistent_id(self, part: object) -> int | None:
            return 0 if type(part).__module__.startswith(("random", "numpy.random")) else None

    file = io.BytesIO()
    try:
        Pickler(file).dump(value)
    except Exception:
        return None
    return file.getvalue()


class Playing(Session):
    swaps: _PlayingSwaps
    #: All that the code can change, as it stood at first.
    heap: Heap

    def __init__(self, parts: Sequence[Any], findings: Findings) -> None:
        super().__init__(parts, findings, reach_of([*parts, *findings.modules], any_global=True))
        self._generators = _generators(self.reach)
        self.swaps = _PlayingSwaps(self.reach)

    def restorables(self) -> list[Global | Restorable]:
        return [*super().restorables(), *map(_state_of, self._generators)]

    def install(self) -> None:
        super().install()
        reach = self.reach
        ignored = reach.fixed_globals() | reach.only_trusted
        objects = [it for address, it in reach.objects.items() if address not in ignored]
        self.heap = Heap(self.layouts.codec, [*objects, *self.swaps.iterators])

    def seed(self, seed: int, block: int = 0) -> None:
        """Seeds every generator in reach, for one block of a simulation's calls."""
        source = self.swaps.generator
        source.start(f"{seed} {block}")
        for generator in self._generators:
            if hasattr(generator, "bit_generator"):
                bits = generator.bit_generator
                bits.state = type(bits)(source.getrandbits(128)).state
            else:
                generator.seed(source.getrandbits(32))

    def _library_objects(self) -> list[object]:
        """Those in reach that may hold state which the heap does not."""
        objects, layouts = self.reach.objects.values(), self.layouts
        foreign = (it for it in objects if layouts.of(it) is layouts.foreign and not callable(it))
        generators = set(map(id, self._generators))
        return [it for it in foreign if id(it) not in generators and self.swaps.of(it) is it]

    def sees_all_state(self) -> bool:
        return not self._library_objects()

    @contextmanager
    def visits(self) -> Iterator[Callable[[], None]]:
        """Gives a function to call before each visit, which puts the state back.

        A library's object cannot be put back, so one that changes is refused. Its pickle is
        compared after 1, 2, 4 and so on visits, and at the end.
        """
        watched = (it for it in self._library_objects() if id(it) not in self.reach.only_trusted)
        pickles = [(it, _pickled(it)) for it in watched if not isinstance(it, io.IOBase)]
        visits = count()

        def check() -> None:
            for value in (it for it, before in pickles if _pickled(it) != before):
                raise ValueError(
                    f"this casino changes {listed([self.reach.names[id(value)]])}, which cannot be "
                    f"put back for the next visit; {KEEP_PLAIN}"
                )

        def renew() -> None:
            self.heap.restore()
            if pickles and next(visits).bit_count() == 1:
                check()

        yield renew
        check()

    def raise_if_halted(self) -> None:
        """The code may have caught `Halted`, and gone on."""
        if self.is_halted:
            raise Halted


def play(parts: Sequence[Any], work: Callable[[Playing], Found]) -> Found:
    findings = Findings()
    return run(lambda: Playing(parts, findings), work)


def play_each(
    machine: SlotMachine, n: int, seed: int, progress: Progress
) -> tuple[_core._Counts, _core._Estimate]:
    """One unbroken sequence of plays."""

    def work(session: Playing) -> tuple[_core._Counts, _core._Estimate]:
        session.seed(seed)
        memory = session.heap if session.sees_all_state() else None
        return _core.play_each(machine, memory, n, seed, progress)

    return play([machine], work)


def visit_each(house: House, n: int, seed: int, progress: Progress) -> _core._Counts:
    def work(session: Playing) -> _core._Counts:
        session.seed(seed)
        strategy = None if house.strategy is None else session.parts[-1]
        machines = list(house.machines)
        with session.visits() as renew:
            return _core.visit_each(machines, strategy, house.settings, renew, n, seed, progress)

    return play(house.parts, work)


def fresh_visits(casino: Casino, seeds: Sequence[int]) -> list[Visit]:
    """A visit for each seed, each from the state as it stands."""

    def work(session: Playing) -> list[Visit]:
        strategy = None if casino.strategy is None else session.parts[-1]
        own, visits = casino.replace(strategy=strategy), []
        with session.visits() as renew:
            for seed in seeds:
                renew()
                session.seed(seed)
                visits.append(own.visit(seed))
        return visits

    return play(House.of(casino).parts, work)


def guess_attempts(house: House, n: int) -> int:
    """About how many attempts `n` visits make in all, from a few."""
    most = min(house.settings["max_attempts"] or TRIAL_ATTEMPTS, TRIAL_ATTEMPTS)
    brief = House(house.machines, house.strategy, house.settings | {"max_attempts": most})
    visits = min(n, TRIAL_VISITS)
    lengths = visit_each(brief, visits, 0, lambda done: None)["lengths"]
    return n * sum((length + 1) * times for length, times in lengths.items()) // visits

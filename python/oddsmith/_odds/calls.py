"""Calls of a user's function in blocks, here or on an executor's workers.

cloudpickle sends a notebook's classes by value. If such a class is unpickled in the process that it
came from, its methods are replaced by copies that no longer see the notebook's globals. So a worker
in this process is given the function itself, and a result comes back with its class as a number.
"""

from __future__ import annotations

import io
import os
import pickle
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from .._code.games import BLOCK_SIZE, count_results
from .simulation import Simulation

# The jobs of this process that an executor is working on, by their keys.
_sent: dict[str, Calls] = {}


def count_calls(function: Callable[[], object], simulation: Simulation) -> Counter[Any]:
    """How often each result came up."""
    if simulation.executor is None:
        with simulation.bar("calls") as advance:
            return count_results(function, simulation.n, simulation.seed, 0, advance)
    key = os.urandom(16).hex()
    job, pickled = _pack(function)
    _sent[key] = job
    try:
        recipe = partial(_receive, key, pickled)
        tally: dict[Any, int] = simulation.count(recipe, "calls")["results"]
    finally:
        del _sent[key]
    counts: Counter[Any] = Counter()
    for result, count in tally.items():
        counts[_ResultUnpickler(result, job.classes).load()] += count
    return counts


@dataclass(frozen=True)
class Calls:
    """The job that a worker runs. Its tally has each result as a pickle."""

    function: Callable[[], object]
    #: The classes that were sent with the function.
    classes: list[type]
    block_size: int = BLOCK_SIZE

    def run(
        self, seed: int, n: int, blocks: tuple[int, int], threads: int, progress: object
    ) -> dict[str, dict[bytes, int]]:
        first, end = blocks
        calls = min(n, end * BLOCK_SIZE) - first * BLOCK_SIZE
        counts = count_results(self.function, calls, seed, first, lambda done: None, is_whole=False)
        numbers = {id(kind): number for number, kind in enumerate(self.classes)}
        tally: Counter[bytes] = Counter()
        for result, count in counts.items():
            file = io.BytesIO()
            _ResultPickler(file, numbers).dump(result)
            tally[file.getvalue()] += count
        return {"results": tally}


def _pack(function: Callable[[], object]) -> tuple[Calls, bytes]:
    """The job, and two pickles with one memo: the function, and then the classes that it held."""
    import cloudpickle  # type: ignore[import-untyped]

    file = io.BytesIO()
    pickler = cloudpickle.Pickler(file)
    try:
        pickler.dump(function)
    except (pickle.PicklingError, TypeError) as error:
        raise TypeError(
            f"this function cannot be sent to an executor ({error}); leave out executor="
        ) from None
    classes = [value for _, value in pickler.memo.copy().values() if isinstance(value, type)]
    pickler.dump(classes)
    return Calls(function, classes), file.getvalue()


def _receive(key: str, pickled: bytes) -> Calls:
    if key in _sent:
        return _sent[key]
    unpickler = pickle.Unpickler(io.BytesIO(pickled))
    function = unpickler.load()
    return Calls(function, classes=unpickler.load())


class _ResultPickler(pickle.Pickler):
    def __init__(self, file: io.BytesIO, numbers: dict[int, int]) -> None:
        super().__init__(file)
        self._numbers = numbers

    def persistent_id(self, value: object) -> int | None:
        return self._numbers.get(id(value))


class _ResultUnpickler(pickle.Unpickler):
    def __init__(self, pickled: bytes, classes: list[type]) -> None:
        super().__init__(io.BytesIO(pickled))
        self._classes = classes

    def persistent_load(self, number: int) -> type:
        return self._classes[number]

"""Simulates a user's function by calling it, in this process or on an executor's workers.

The calls are made in blocks of `BLOCK_SIZE`. Each block has its own random stream, so a seed gives
the same counts wherever the blocks run.

cloudpickle sends a notebook's classes by value. If such a class is unpickled in the process that it
came from, its methods are replaced by copies that no longer see the notebook's globals. So no class
is ever unpickled in that process: a worker that is one of its threads is given the function itself,
and a result's pickle refers to a class by its index in the list of the classes that were sent.
"""

from __future__ import annotations

import io
import os
import pickle
from collections import Counter
from collections.abc import Callable
from concurrent.futures import CancelledError
from dataclasses import dataclass
from functools import partial
from typing import Any

from .._code.current import LOCK
from .._code.games import BLOCK_SIZE, count_results
from .simulation import Simulation

#: The jobs that this process has handed to an executor, for workers that are its own threads.
_local_jobs: dict[str, Calls] = {}


def count_calls(function: Callable[[], object], simulation: Simulation) -> Counter[Any]:
    """How often each result came up."""
    if simulation.executor is None:
        with simulation.bar("calls") as advance:
            return count_results(function, simulation.n, simulation.seed, advance=advance)
    key = os.urandom(16).hex()
    job, pickled = _pack(function)
    _local_jobs[key] = job
    try:
        make_job = partial(_receive, key, pickled)
        counts_by_pickle: dict[Any, int] = simulation.count(make_job, "calls")["results"]
    finally:
        with LOCK:  # After an error, no thread may still be calling the function.
            _local_jobs.pop(key).is_cancelled = True
    counts: Counter[Any] = Counter()
    for pickled_result, count in counts_by_pickle.items():  # Equal results may pickle differently.
        counts[_ResultUnpickler(pickled_result, job.classes).load()] += count
    return counts


@dataclass
class Calls:
    """A function's counterpart of the core's `Job`. The `threads` and `progress` of its `run` go
    unused: a worker calls on one thread, and the sender shows the progress."""

    function: Callable[[], object]
    #: The classes that were sent with the function.
    classes: list[type]
    block_size: int = BLOCK_SIZE
    is_cancelled: bool = False

    def run(
        self, seed: int, n: int, blocks: tuple[int, int], threads: int, progress: object
    ) -> dict[str, dict[Any, int]]:
        """Counts the results of a range of blocks, out of `n` calls in all. Each result is pickled
        here, since the executor's own pickler would send its class back by value."""
        first, end = blocks
        calls = min(n, end * BLOCK_SIZE) - first * BLOCK_SIZE
        with LOCK:
            if self.is_cancelled:
                raise CancelledError
            counts = count_results(self.function, calls, seed, first_block=first, refuse_state=True)
        class_indexes = {id(kind): index for index, kind in enumerate(self.classes)}
        counts_by_pickle: Counter[bytes] = Counter()
        for result, count in counts.items():
            file = io.BytesIO()
            _ResultPickler(file, class_indexes).dump(result)
            counts_by_pickle[file.getvalue()] += count
        return {"results": counts_by_pickle}


def _pack(function: Callable[[], object]) -> tuple[Calls, bytes]:
    """The job, and its pickle for other processes: the function, then the list of its classes.

    One pickler writes both, so the list refers to the very classes that the function will use in
    the worker, and not to second copies. The pickler's memo also tells which classes those are.
    """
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
    """Runs in a worker, and gives it the job."""
    if key in _local_jobs:
        return _local_jobs[key]
    unpickler = pickle.Unpickler(io.BytesIO(pickled))
    function = unpickler.load()
    return Calls(function, classes=unpickler.load())


class _ResultPickler(pickle.Pickler):
    def __init__(self, file: io.BytesIO, class_indexes: dict[int, int]) -> None:
        super().__init__(file)
        self._class_indexes = class_indexes

    def persistent_id(self, value: object) -> int | None:
        return self._class_indexes.get(id(value))


class _ResultUnpickler(pickle.Unpickler):
    def __init__(self, pickled: bytes, classes: list[type]) -> None:
        super().__init__(io.BytesIO(pickled))
        self._classes = classes

    def persistent_load(self, index: int) -> type:
        return self._classes[index]

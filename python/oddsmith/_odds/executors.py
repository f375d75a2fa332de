"""Spreads a simulation's blocks over an executor.

A block is a fixed number of consecutive plays, and a task is a range of blocks. Each block has its
own random stream and counts add up in any order, so it does not matter how the blocks are grouped,
where they run, or whether a task runs twice.
"""

from __future__ import annotations

import math
import os
import pickle
import time
import uuid
from collections import Counter, defaultdict
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from dataclasses import dataclass, field
from typing import Any

from .._core import __version__

# How long a task should take: long against the cost of sending it, and yet short, because a task
# that has started runs on after Ctrl-C.
TASK_SECONDS = 1.0
SHORTEST_TASK_SECONDS = 0.05

# In a worker, the job that was made last, by its task's key, so that later tasks reuse it.
_last_job: dict[str, Any] = {}


@dataclass(frozen=True)
class Task:
    """What a worker needs to play any blocks of one simulation."""

    #: The pickle of a function that makes the job.
    job_factory: bytes
    seed: int
    n: int
    threads: int
    version: str = __version__
    key: str = field(default_factory=lambda: uuid.uuid4().hex)


def play(task: Task, first: int, end: int) -> tuple[dict[str, dict[int, int]], float]:
    """Runs in a worker. Gives the tally of these blocks, and the seconds that they took."""
    if task.version != __version__:
        raise RuntimeError(
            f"a worker has oddsmith {__version__}, not {task.version}; install the same on all"
        )
    job = _last_job.get(task.key)
    if job is None:
        job = pickle.loads(task.job_factory)()
        _last_job.clear()
        _last_job[task.key] = job
    start = time.perf_counter()
    counts = job.run(task.seed, task.n, (first, end), task.threads, None)
    return counts, time.perf_counter() - start


def _executor_and_size(executor: Any) -> tuple[Executor, Callable[[], int]]:
    """The `Executor`, or a Dask client's, and a function that counts its workers."""
    if isinstance(executor, Executor):
        client = getattr(executor, "_client", None)  # Dask's own executor has one.
    else:
        client, executor = executor, executor.get_executor(pure=False)
    if hasattr(client, "nthreads"):
        return executor, lambda: sum(client.nthreads().values()) or 1  # type: ignore[union-attr]
    known = getattr(executor, "_max_workers", None) or getattr(executor, "num_workers", None)
    return executor, lambda: known if isinstance(known, int) else max(os.cpu_count() or 1, 16)


def spread(
    task: Task, block_size: int, executor: Any, advance: Callable[[int], None]
) -> dict[str, dict[int, int]]:
    """Plays all blocks, with two tasks in flight for each worker."""
    executor, count_workers = _executor_and_size(executor)
    blocks = (task.n + block_size - 1) // block_size
    totals: dict[str, Counter[int]] = defaultdict(Counter)
    in_flight: dict[Future[tuple[dict[str, dict[int, int]], float]], tuple[int, int]] = {}
    sent = done = 0
    blocks_a_second = 0.0
    workers, counted_at = 1, -math.inf
    try:
        while sent < blocks or in_flight:
            if time.monotonic() > counted_at + 5:  # A cluster may grow or shrink.
                workers, counted_at = count_workers(), time.monotonic()
            while sent < blocks and len(in_flight) < 2 * workers:
                # Tasks shrink towards the end, so that all workers finish together.
                share = (blocks - sent) / (3 * workers)
                least, most = (blocks_a_second * s for s in (SHORTEST_TASK_SECONDS, TASK_SECONDS))
                end = min(blocks, sent + max(1, int(min(max(share, least), most))))
                in_flight[executor.submit(play, task, sent, end)] = (sent, end)
                sent = end
            # The timeout lets Ctrl-C through on Windows too.
            for future in wait(in_flight, timeout=0.05, return_when=FIRST_COMPLETED).done:
                first, end = in_flight.pop(future)
                counts, seconds = future.result()
                for name, part in counts.items():
                    totals[name].update(part)
                done += min(end * block_size, task.n) - first * block_size
                blocks_a_second = (end - first) / max(seconds, 1e-4)
            advance(done)
    finally:
        for future in in_flight:
            future.cancel()
    return {name: dict(sorted(total.items())) for name, total in totals.items()}

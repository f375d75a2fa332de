"""Runs a simulation on local threads, on an executor or call by call, with a progress bar."""

from __future__ import annotations

import os
import pickle
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

from .._code.findings import NoStates
from .._code.session import NeverReturns, warn
from .._code.solver import LIMIT
from .._core import ImpureError, OutOfStepsError, TooCostlyError
from .progress import progress_bar

if TYPE_CHECKING:
    from .._core import Job
    from .calls import Calls

#: The core's histograms by their names in src/tally.rs, each from value to count in rising order.
Counts = dict[str, dict[int, int]]

#: Makes a game ready to be simulated, as `partial(spinner_job, 10)` does. It can be pickled, so
#: that another process can make the same job.
JobFactory = Callable[[], "Job | Calls"]

Prepared = TypeVar("Prepared")

#: A simulation may spend `BASE_STEPS` on turning the user's code into a table, and `STEPS_PER_PLAY`
#: more for each play, which is about half of what a play costs call by call. A step is about 1 ns.
STEPS_PER_PLAY, BASE_STEPS = 500, 50_000_000


def allowance(plays: int) -> int:
    """The steps that are worth spending to save playing so often call by call."""
    return min(LIMIT, BASE_STEPS + STEPS_PER_PLAY * plays)


@dataclass(frozen=True)
class CallByCall:
    """Stands for a game that could not be made a table, so that each play calls its Python code."""

    #: Whether more steps might have prepared it.
    ran_out_of_steps: bool = False


@dataclass(frozen=True)
class Simulation:
    """The checked arguments of one call of `simulate`."""

    n: int
    seed: int
    threads: int | None = None
    executor: Any = None
    progress: bool | None = None
    #: Whether to warn of a game that has to be played call by call.
    warns_if_slow: bool = True

    def count(self, make_job: JobFactory, unit: str) -> Counts:
        """Plays the job `n` times. `unit` names the plays on the progress bar."""
        job = make_job()
        with self.bar(unit) as advance:
            if self.executor is None:
                return job.run(self.seed, self.n, (0, self.n), self.threads or _cores(), advance)
            from .executors import Task, spread

            task = Task(pickle.dumps(make_job), self.seed, self.n, self.threads or 1)
            return spread(task, job.block_size, self.executor, advance)

    def prepare(
        self, work: Callable[[int], Prepared], steps: int, parts: Iterable[object]
    ) -> Prepared | CallByCall:
        """Calls `work(steps)` to turn a game into a table, or gives `CallByCall` if that fails.

        If the game's code is at fault, it warns with the reason, unless one of the `parts` (the
        machines and the strategy) declares `pure = False`.
        """
        try:
            return work(steps)
        except NeverReturns:
            raise
        except (ImpureError, TooCostlyError) as reason:
            if isinstance(reason, NoStates) or (
                steps < LIMIT and isinstance(reason, OutOfStepsError)
            ):
                return CallByCall(ran_out_of_steps=True)
            if self.executor is not None:
                raise ValueError(
                    f"{reason}. Only a table can be sent to an executor; leave out executor="
                ) from None
            if not self.warns_if_slow or not all(getattr(part, "pure", True) for part in parts):
                return CallByCall()
            warning = (
                f"{reason}. It is simulated call by call on one thread, which is far slower; "
                "set pure = False on it to say that you expect this"
            )
        warn(warning)
        return CallByCall()

    def bar(self, unit: str) -> AbstractContextManager[Callable[[int], None]]:
        """Gives a function to call with the number of plays done."""
        return progress_bar(self.n, unit, self.progress)


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1

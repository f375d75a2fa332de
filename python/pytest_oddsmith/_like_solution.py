"""The `like_solution` fixture: try the solution and the student's code alike, and compare."""

from __future__ import annotations

import contextlib
import json
import math
import statistics
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ._errors import LeftForTeacherError, SetupError, SolutionError, SubmissionError
from ._mistakes import place_of
from ._observations import (
    SAME_EXCEPTIONS,
    Observations,
    as_json,
    exception_result,
    read_observations,
    result_of,
    stored_beside,
)
from ._rubrics import SOLUTION, solution_files
from ._submission.interface import Submission
from ._submission.workspace import Settings, Workspace
from ._two_samples import NoValue, difference, largest_gap_that_passes

Observe = Callable[[Submission], object]
TRIES = 4000  # enough to see a wrong or a missing value that has a chance of 1 in 100
# What one try may take and give, on average, for that many to be made unasked.
MOST_SECONDS, MOST_CHARACTERS = 0.005, 500
WARM_UP = 600  # tries' worth of both that are granted besides, since the first are the slowest
FEWEST_TRIES = 12  # with fewer, even results that all differ from the solution's prove too little
SOLUTION_FACTOR = 5  # the solution is tried this many times as often, since that is done only once
SOLUTION_SECONDS = 20  # its limit for a call or a run, where the rubric sets none
TIME_FACTOR = 5  # a student may be this many times as slow as the solution
# In a solution, these are bugs, and not behaviour that students should copy.
_BUGS = {"NameError", "ImportError", "AttributeError", "RecursionError", "NotImplementedError"}
_BUGS |= {"NullPointerException"}
_UNUSABLE = NoValue("an answer that the rubric cannot use")


class Solution:
    """An assignment's solution: its stored observations, and its code where they fall short."""

    def __init__(
        self, rubric: Path, store: Path | None, open_it: Callable[[Settings], Workspace]
    ) -> None:
        self._has_code = bool(solution_files(rubric))
        self._rubric, self._open = rubric, open_it
        self._workspace: Workspace | None = None
        if not self._has_code:
            store = stored_beside(rubric)
        self._observations = read_observations(store) if store else {}

    def observations(
        self, key: str, observe: Observe, times: int | None, settings: Settings
    ) -> Observations:
        if key not in self._observations:
            if not self._has_code:
                raise SolutionError(
                    f"like_solution needs the teacher's code in {SOLUTION}/, or the file of "
                    "observations that was handed out with this very rubric"
                )
            try:
                self._workspace = self._workspace or self._open(settings)
                self._observations[key] = _observe(self._workspace, key, observe, times, settings)
            except Exception as error:
                cause = str(error) or "a check failed"
                if not isinstance(error, SubmissionError | SetupError | AssertionError):
                    cause = f"{type(error).__name__}: {error}"
                test = key.partition(" [")[0].replace(" ", ", ", 1)
                place = place_of(error, self._rubric.parent) or f" at {test}"
                raise SolutionError(f"{SOLUTION}/ could not be observed{place}: {cause}") from None
        return self._observations[key]

    def save(self, store: Path) -> None:
        store.write_bytes(as_json(self._observations))

    def close(self) -> None:
        if self._workspace:
            self._workspace.close()


def _observe(
    workspace: Workspace, key: str, observe: Observe, times: int | None, settings: Settings
) -> Observations:
    code, tries = Submission(workspace), times or TRIES
    # The seed is the same in every grading, so that one student's seed replays her grading.
    workspace.begin_test(settings, f"solution {key}")
    results, seconds = [], []
    began, characters = workspace.clock.read(), 0
    for done in range(1, SOLUTION_FACTOR * tries + 1):
        workspace.allow_more_time(SOLUTION_SECONDS, SOLUTION_SECONDS)
        before = workspace.clock.read()
        result, crash = _try(code, observe)
        if crash and _BUGS.intersection(code._trace.raised):
            raise crash
        now = workspace.clock.read()
        results.append(result)
        seconds.append(now - before)
        characters += len(repr(result))
        if times is None:
            _require_cheap_tries(done, now - began, characters)
    return Observations(workspace.language, tries, statistics.fmean(seconds), max(seconds), results)


def _require_cheap_tries(done: int, seconds: float, characters: int) -> None:
    """Fewer tries would pass faults unseen, so only the teacher may choose them."""
    if seconds > (done + WARM_UP) * MOST_SECONDS:
        cost = f"takes {1000 * seconds / done:,.0f} ms"
    elif characters > (done + WARM_UP) * MOST_CHARACTERS:
        cost = f"gives {characters // done:,} characters"
    else:
        return
    raise SetupError(
        f"one try {cost}, too much for the {TRIES:,} tries that show a wrong value with a chance "
        "of 1 in 100. Ask less of the code, or give like_solution a number of tries: times=400 "
        "shows a chance of 1 in 10, and times=40 only a gross fault"
    )


def _try(code: Submission, observe: Observe) -> tuple[Any, SubmissionError | None]:
    """The result on freshly loaded code, and the crash if that is the result."""
    code._start_over()
    try:
        return result_of(observe(code)), None
    except SubmissionError as error:
        if error is not code._trace.crash or not code._trace.raised:
            raise
        return exception_result(code._trace.raised), error


class LikeSolution:
    """Fails unless the student's code and the solution could give results of one distribution."""

    def __init__(self, code: Submission, solution: Solution, test: str, settings: Settings) -> None:
        self._code, self._solution, self._test, self._settings = code, solution, test, settings
        self._calls = 0

    def __call__(self, observe: Observe, *, what: str = "", times: int | None = None) -> None:
        __tracebackhide__ = True
        if not callable(observe):
            raise TypeError(f"like_solution takes a function of the code, not {observe!r:.60}")
        if times is not None and (not isinstance(times, int) or times < FEWEST_TRIES):
            raise ValueError(
                f"times must be a whole number from {FEWEST_TRIES}, since fewer tries could fail "
                f"nothing; not {times!r}"
            )
        workspace = self._code._workspace
        workspace.require_code()
        self._calls += 1
        key = f"{self._test} {json.dumps([self._calls, times, _captured(observe)])}"
        solution = self._solution.observations(key, observe, times, self._settings)

        results, examples = self._try_student(observe, solution)
        workspace.notes.remark(_what_could_pass(solution))
        if fault := difference(solution.results, results):
            if self._code.language == "java":
                for python, java in SAME_EXCEPTIONS.items():
                    fault = fault.replace(python, java[0]) if java else fault
            known = set(solution.results)
            unexpected = [text for result, text in examples.items() if result not in known]
            raise AssertionError(
                "\n".join([f"{what}: {fault}" if what else fault, *unexpected[:1]])
            )

    def _try_student(
        self, observe: Observe, solution: Observations
    ) -> tuple[list[Any], dict[NoValue, str]]:
        """The results, and for each that is no value, how it first came about."""
        code, workspace = self._code, self._code._workspace
        all_tries = solution.tries * solution.mean_seconds
        workspace.allow_more_time(TIME_FACTOR * solution.most_seconds, TIME_FACTOR * all_tries)
        results, began = [], workspace.clock.read()
        examples: dict[NoValue, str] = {}
        for _ in range(solution.tries):
            try:
                result, crash = _try(code, observe)
                if crash:
                    examples.setdefault(result, str(crash))
            except SubmissionError as error:
                if error.timed_out:
                    self._leave_if_unfair(error, solution, workspace.clock.read() - began)
                raise
            except (AssertionError, SetupError):
                raise
            except Exception:  # which the solution did not cause, as of `numbers[-1]` on no number
                result = _UNUSABLE
                examples.setdefault(result, code._trace.latest)
            results.append(result)
        return results, examples

    def _leave_if_unfair(
        self, timeout: SubmissionError, solution: Observations, seconds: float
    ) -> None:
        if self._settings.seconds is None and self._code.language != solution.language:
            raise LeftForTeacherError(
                f"{timeout}. That limit comes from a solution in {solution.language.title()}."
            )
        if self._code._workspace.seconds_loading > seconds / 2:
            raise LeftForTeacherError(
                f"{timeout}. Most of that went on the top level of its file, which each try runs."
            )


def _captured(observe: Observe) -> list[Any]:
    """The plain values that it takes from around it, so that other values are observed anew."""
    values = []
    for cell in getattr(observe, "__closure__", None) or ():
        with contextlib.suppress(ValueError):  # a variable that is not set yet
            values.append(cell.cell_contents)
    values += getattr(observe, "__defaults__", None) or ()
    return [value for value in values if isinstance(value, int | float | str)]


def _what_could_pass(solution: Observations) -> str:
    gap = math.ceil(100 * largest_gap_that_passes(len(solution.results), solution.tries))
    if gap >= 100:
        return f"In {solution.tries} tries against the solution, only a gross fault shows."
    return (
        f"In {solution.tries:,} tries against the solution, a chance that is off by under {gap} "
        "percentage points could pass."
    )

"""The hooks that turn a rubric's test results into marks."""

from __future__ import annotations

import dataclasses
import functools
import importlib.metadata
import inspect
import itertools
import math
import pickle
import platform
import random
import time
from collections.abc import Generator
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

import pytest
from _pytest.runner import runtestprotocol

from ._errors import LeftForTeacherError, SetupError, SubmissionError
from ._feedback import VERDICTS, feedback
from ._mistakes import is_a_failed_import, is_the_rubrics_mistake, place_of
from ._plugin import JOB
from ._report import Line, Report
from ._rubrics import HIDDEN, SOLUTION, assignment_of
from ._runner import Job
from ._submission.interface import Submission, Trace
from ._submission.process import warning
from ._submission.teacher_files import TeacherFiles
from ._submission.unpacking import require_room
from ._submission.workspace import Settings, Workspace
from ._tables import table_of
from ._words import excerpt, plain

if TYPE_CHECKING:
    from ._like_solution import LikeSolution, Solution

MOST_FAILED_RETRIES = 3  # by then it is plain that the code is slow, and not the computer


class Scoring:
    """A pytest plugin for one grading: it opens the submission, and scores each test."""

    def __init__(self, config: pytest.Config, items: list[pytest.Item]) -> None:
        self.problem: SetupError | None = None  # why there is no score
        self._config = config
        self._began = time.monotonic()
        self._job = config.stash.get(JOB, None) or Job(
            seed=config.getoption("oddsmith_seed"),
            user=config.getoption("oddsmith_user"),
            sandbox=not config.getoption("oddsmith_no_sandbox"),
        )
        seed = self._job.seed
        if seed is None:  # xdist's workers must agree on one
            shared = getattr(config, "workerinput", {}).get("testrunuid")
            seed = (random.Random(shared) if shared else random.SystemRandom()).randrange(10**9)
        self._seed: int = seed
        self._is_always_confined = self._job.sandbox
        self._workspaces: dict[Path, Workspace] = {}  # one for each rubric
        self._solutions: dict[Path, Solution] = {}
        self._modules = {item.path: item.getparent(pytest.Module) for item in items}
        self._submission: Submission | None = None  # the running test's
        self._flags: dict[str, str] = {}
        self._ran: list[pytest.Item] = []
        self._retried: list[pytest.Item] = []
        self._too_slow: list[pytest.Item] = []
        self._lines: dict[pytest.Item, Line] = {}
        for item in items:
            name = _title(item)
            if any(line.name == name for line in self._lines.values()):
                name = f"{name} ({len(self._lines) + 1})"
            points, hidden = _points(item)
            hidden |= self._rubric_of(item) != item.path
            self._lines[item] = Line(name, points, False, "This test did not run.", hidden)

    def begin_test(self, item: pytest.Item) -> Submission:
        settings = self._settings(item)
        self._is_always_confined &= settings.sandbox
        rubric = self._rubric_of(item)
        if rubric not in self._workspaces:
            path = self._job.submission or rubric.parent
            self._workspaces[rubric] = self._open(path, rubric, settings)
        self._workspaces[rubric].begin_test(settings, f"{self._seed} {item.name}")
        self._submission = Submission(self._workspaces[rubric])
        return self._submission

    def like_solution(self, item: pytest.Item) -> LikeSolution:
        from ._like_solution import LikeSolution, Solution  # other rubrics start sooner without it

        assert self._submission
        rubric = self._rubric_of(item)
        if rubric not in self._solutions:
            open_it = functools.partial(self._open, rubric.with_name(SOLUTION), rubric)
            self._solutions[rubric] = Solution(rubric, self._job.observations, open_it)
        test = f"{item.path.relative_to(rubric.parent).as_posix()} {item.nodeid.partition('::')[2]}"
        return LikeSolution(self._submission, self._solutions[rubric], test, self._settings(item))

    def _rubric_of(self, item: pytest.Item) -> Path:
        """A test in `hidden` belongs to the rubric above it."""
        above = (path for path in self._modules if path.with_name(HIDDEN) == item.path.parent)
        return self._job.rubric or next(above, item.path)

    def _workspace_of(self, item: pytest.Item) -> Workspace:
        return self._workspaces[self._rubric_of(item)]

    def _settings(self, item: pytest.Item) -> Settings:
        given: dict[str, Any] = {}
        unnamed: list[Any] = []
        nodes = filter(None, [item, self._modules.get(self._rubric_of(item))])
        for marker in [marker for node in nodes for marker in node.iter_markers("oddsmith")]:
            given = {**marker.kwargs, **given}
            unnamed += marker.args
        if not self._job.sandbox:
            given["sandbox"] = False
        try:
            if unnamed:
                raise TypeError
            return Settings(**given)
        except TypeError:
            self._give_up(
                "pytest.mark.oddsmith takes allow, seconds and megabytes, and sandbox and files, "
                f"each by name; not {unnamed or given}"
            )
        except SetupError as error:
            self._give_up(f"pytest.mark.oddsmith: {error}")

    def _open(self, path: Path, rubric: Path, settings: Settings) -> Workspace:
        try:
            return Workspace(
                path,
                assignment_of(rubric),
                self._job.user,
                handout=path == rubric.parent and not self._job.submission,
                cache=self._job.cache,
                private=[rubric, rubric.parent, *self._job.private],
                sandbox=settings.sandbox,
                teacher_files=TeacherFiles.of(rubric),
            )
        except OSError as error:
            raise SetupError(str(error)) from None

    def _give_up(self, problem: str, kind: type[SetupError] = SetupError) -> NoReturn:
        self.problem = kind(plain(problem))
        pytest.exit(problem, returncode=pytest.ExitCode.USAGE_ERROR)

    def pytest_keyboard_interrupt(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        if isinstance(excinfo.value, pytest.exit.Exception) and not self.problem:
            reason = plain(excinfo.value.msg) or "the rubric stopped the grading"
            self.problem = LeftForTeacherError(reason)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item, nextitem: pytest.Item | None) -> Any:
        """As pytest's own, but a test that fails after running out of time is tried once more."""
        if item not in self._lines:
            return None
        self._ran.append(item)
        item.ihook.pytest_runtest_logstart(nodeid=item.nodeid, location=item.location)
        reports, timed_out = self._try(item, nextitem)
        failed_retries = sum(each in self._too_slow for each in self._retried)
        if timed_out and not self._lines[item].passed and failed_retries < MOST_FAILED_RETRIES:
            self._retried.append(item)
            self._workspace_of(item).undo_test()
            reports, timed_out = self._try(item, nextitem)
        if timed_out:
            self._too_slow.append(item)
        self._remark_on_printing(item)
        for report in reports:
            item.ihook.pytest_runtest_logreport(report=report)
        item.ihook.pytest_runtest_logfinish(nodeid=item.nodeid, location=item.location)
        return True

    def _try(
        self, item: pytest.Item, nextitem: pytest.Item | None
    ) -> tuple[list[pytest.TestReport], bool]:
        self._submission = None
        reports = runtestprotocol(item, log=False, nextitem=nextitem)
        return reports, self._submission is not None and self._workspace_of(item).timed_out

    @property
    def _trace(self) -> Trace:
        return self._submission._trace if self._submission else Trace()

    def _remark_on_printing(self, item: pytest.Item) -> None:
        if self._trace.has_printing_methods and not self._trace.judges_effects:
            self._workspace_of(item).notes.remark(
                "Your methods print as they work. That costs nothing, but printing is better "
                "left to the caller."
            )

    def pytest_assertrepr_compare(self, op: str, left: object, right: object) -> None:
        self._trace.comparison = f"{excerpt(left)} {op} {excerpt(right)}"

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if item not in self._lines:
            return report
        if call.excinfo is not None:
            error = call.excinfo.value
            self._check_blame(item, error)
            sources = self._workspace_of(item).sources if self._submission else []
            text = plain(feedback(error, self._trace, sources))
            self._lines[item] = dataclasses.replace(self._lines[item], passed=False, feedback=text)
            # A student needs the counterexample, not the rubric's traceback. --tb=long shows that.
            expected = isinstance(error, AssertionError | SubmissionError | pytest.fail.Exception)
            if expected and report.failed and self._config.getoption("tbstyle") == "auto":
                report.longrepr = text
        elif call.when == "call" and report.passed:
            self._lines[item] = dataclasses.replace(self._lines[item], passed=True, feedback="")
        return report

    def _check_blame(self, item: pytest.Item, error: BaseException) -> None:
        """Give no score, unless the student's code may be the cause of this error."""
        if isinstance(error, SetupError):
            self._give_up(str(error), type(error))
        try:
            require_room()
        except SetupError as full:
            self._give_up(str(full))
        if isinstance(error, pytest.FixtureLookupError):
            self._give_up(f"{item.name}: fixture {error.argname!r} not found")
        if isinstance(error, VERDICTS) and not is_a_failed_import(error):
            if isinstance(error, pytest.skip.Exception):
                name = self._lines[item].name
                self._flags.setdefault("skipped", f'"{name}" was skipped, and so earns nothing.')
            return
        what = f"{error} ({type(error).__name__}{place_of(error, self._rubric_of(item).parent)})"
        if is_the_rubrics_mistake(error, has_used_the_code=bool(self._trace.names)):
            self._give_up(f"the rubric has a mistake in {item.name}: {what}")
        self._flags.setdefault("rubric_error", f"The rubric could not use an answer: {what}.")

    def report(self) -> Report:
        spaces = self._workspaces.values()
        remarks = [text for space in spaces for text in space.notes.remarks]
        flags = {kind: text for space in spaces for kind, text in space.notes.flags.items()}
        if self._too_slow:
            flags["time_limit"] = (
                f"It ran out of time in {self._names(self._too_slow)}. If right code needs longer, "
                "set pytest.mark.oddsmith(seconds=...) in the rubric."
            )
        if self._retried:
            remarks.append(f"After a time limit, {self._names(self._retried)} got a second try.")
        if saved := [item for item in self._retried if item not in self._too_slow]:
            flags["retried"] = f"It ran out of time in {self._names(saved)}, but not when retried."
        versions = [f"Java {space.version}" for space in spaces if space.version][:1]
        versions += [f"Python {platform.python_version()}", f"pytest {pytest.__version__}"]
        option = "--user NAME" if self._job.submission else "--oddsmith-user=NAME"
        return Report(
            list(self._lines.values()),
            [plain(text, one_line=True) for text in remarks],
            plain(", ".join(space.graded for space in spaces if space.graded), one_line=True),
            self._seed,
            time.monotonic() - self._began,
            {kind: plain(text, one_line=True) for kind, text in (flags | self._flags).items()},
            ", ".join([*versions, *own_version()]),
            warning(sandbox=self._is_always_confined, user=self._job.user, option=option),
        )

    def _names(self, items: list[pytest.Item]) -> str:
        more = f" and {len(items) - 1} more" if len(items) > 1 else ""
        return f'"{self._lines[items[0]].name}"{more}'

    def pytest_sessionfinish(self) -> None:
        if not self.problem and not all(self._lines[item].passed for item in self._ran):
            reasons = (workspace.reason_to_leave() for workspace in self._workspaces.values())
            if reason := next(filter(None, reasons), ""):
                self.problem = LeftForTeacherError(plain(reason))
        ran = [number for number, item in enumerate(self._lines) if item in self._ran]
        part = pickle.dumps((self.report(), ran if self._workspaces else [], self.problem))
        if hasattr(self._config, "workeroutput"):
            self._config.workeroutput["oddsmith"] = part
        else:
            table_of(self._config).add(part)

    def pytest_unconfigure(self) -> None:
        for workspace in self._workspaces.values():
            workspace.close()
        for rubric, solution in self._solutions.items():
            solution.close()
            if (
                self._job.observations
                and self._job.submission == rubric.with_name(SOLUTION).resolve()
            ):
                solution.save(self._job.observations)


@functools.cache
def own_version() -> list[str]:
    """A copy of the grader that was never installed, as on Gradescope, has none."""
    found = importlib.metadata.distributions(name="oddsmith")
    return [f"oddsmith {distribution.version}" for distribution in itertools.islice(found, 1)]


def _points(item: pytest.Item) -> tuple[float, bool]:
    """What the test is worth, and whether it is hidden."""
    marker = item.get_closest_marker("points")
    if marker is None:
        return 0, False
    hidden = marker.kwargs.get("hidden", False)
    is_well_formed = len(marker.args) == 1 and set(marker.kwargs) <= {"hidden"}
    points = marker.args[0] if is_well_formed and type(hidden) is bool else None
    if type(points) not in (int, float) or points is None or not 0 <= points < math.inf:
        raise pytest.UsageError(
            f"{item.name}: points takes one number, 0 or more, and may take hidden=True"
        )
    return int(points) if points == int(points) else float(points), hidden


def _title(item: pytest.Item) -> str:
    """The first line of the docstring, or else the test's name in words, after any parameters."""
    name, _, parameters = item.name.removesuffix("]").partition("[")
    docstring = inspect.getdoc(item.function) if isinstance(item, pytest.Function) else None
    words = name.removeprefix("test").replace("_", " ").strip()
    title = docstring.splitlines()[0].removesuffix(".") if docstring else words
    return f"{parameters}: {title}" if parameters else title

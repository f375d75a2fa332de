"""Grading a submission in a pytest process of its own, which no outside setting reaches."""

from __future__ import annotations

import contextlib
import json
import os
import pickle
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from . import _errors
from ._errors import SetupError, SolutionError
from ._report import Report
from ._rubrics import SOLUTION, modules_of, solution_files
from ._submission.unpacking import require_room
from ._words import plain

MOST_SECONDS = 1800
# The path of this very copy of the grader goes last, so that it hides nothing else.
_START = (
    "import gc, sys; gc.disable(); sys.path.append(sys.argv[1]); "
    "from pytest_oddsmith._worker import main; main()"
)


@dataclass(frozen=True)
class Job:
    """What one pytest run grades, and how. A student's own run grades the code beside the rubric.

    The paths are never pytest's arguments, since it obeys the `conftest.py` of any path there.
    """

    rubric: Path | None = None
    submission: Path | None = None
    seed: int | None = None
    user: str | None = None
    sandbox: bool = True
    private: Sequence[Path] = ()  # which the student's code must not read, wherever they lie
    cache: Path | None = None  # a folder for what one grading can save the next
    observations: Path | None = None  # the solution's: grading it writes them, and others read


class Runner:
    """Grades one submission after another, through a `_worker` that imports pytest only once."""

    def __init__(self) -> None:
        require_room()
        self._home = tempfile.TemporaryDirectory(prefix="oddsmith-", ignore_cleanup_errors=True)
        self._log = Path(self._home.name, "log")
        self._worker: subprocess.Popen[bytes] | None = None

    def grade(
        self,
        rubric: Path,
        submission: Path,
        *,
        seed: int | None = None,
        user: str | None = None,
        sandbox: bool = True,
        private: Sequence[Path] = (),
        observations: Path | None = None,
        seconds: float = MOST_SECONDS,
        cancelled: threading.Event | None = None,
    ) -> Report:
        """The marks, or `SetupError` where it is not the student's fault that there are none.

        With `sandbox`, the student's code cannot read what is `private`, wherever that lies.
        """
        if not submission.exists():
            raise SetupError(f"there is no submission at {submission}")
        private = [path.resolve() for path in private]
        job = Job(
            rubric,
            submission.resolve(),
            seed,
            user,
            sandbox,
            private,
            Path(self._home.name),
            observations,
        )
        with tempfile.TemporaryDirectory(dir=self._home.name) as name:
            try:
                result = self._run(Path(name), job, seconds, cancelled or threading.Event())
            except BaseException:
                self._stop()
                raise
        if "problem" in result:
            raise getattr(_errors, result.get("kind", "SetupError"))(result["problem"])
        return Report.from_dict(result)

    def _run(
        self, folder: Path, job: Job, seconds: float, cancelled: threading.Event
    ) -> dict[str, Any]:
        self._log.write_bytes(b"")
        if self._worker is None or self._worker.poll() is not None:
            self._stop()
            self._worker = self._start()
        assert self._worker.stdin
        self._worker.stdin.write(pickle.dumps((folder, job)))

        deadline = time.monotonic() + seconds
        while self._worker.poll() is None and not (folder / "finished").exists():
            if cancelled.wait(0.005):
                raise SetupError("grading was interrupted")
            if time.monotonic() > deadline:
                raise SetupError(f"grading took more than {seconds:g} s")
        with contextlib.suppress(FileNotFoundError, ValueError):
            return dict(json.loads((folder / "result.json").read_text()))
        require_room()
        output = self._log.read_text("utf-8", errors="replace").strip()
        raise SetupError(plain(output[-1400:]) or "grading was cut short")

    def _start(self) -> subprocess.Popen[bytes]:
        environment = {name: text for name, text in os.environ.items() if "PYTEST_" not in name}
        environment |= {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTHONUTF8": "1"}
        with self._log.open("ab") as output:
            return subprocess.Popen(
                [sys.executable, "-c", _START, str(Path(__file__).resolve().parent.parent)],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=output,
                stderr=output,
                cwd=self._home.name,
                env=environment,
                start_new_session=True,
            )

    def _stop(self) -> None:
        worker, self._worker = self._worker, None
        if worker is None:
            return
        assert worker.stdin
        worker.stdin.close()
        if sys.platform == "win32":
            worker.kill()
        else:
            for ending in (signal.SIGTERM, signal.SIGKILL):  # on the first, pytest clears up
                with contextlib.suppress(OSError, subprocess.TimeoutExpired):
                    if worker.returncode is None:
                        os.killpg(worker.pid, ending)
                        worker.wait(10)
        worker.wait()

    def close(self) -> None:
        self._stop()
        self._home.cleanup()


def grade(rubric: Path, submission: Path, **options: Any) -> Report:
    """`Runner.grade`, for a single submission."""
    with contextlib.closing(Runner()) as runner:
        return runner.grade(rubric, submission, **options)


def blank_report(rubric: Path, **options: Any) -> Report:
    """The rubric's lines, all failed. This also finds out whether the rubric works at all."""
    with tempfile.TemporaryDirectory() as nothing:
        return grade(rubric, Path(nothing), **options)


class SharedObservations:
    """A temporary file of the solution's observations, made once for any number of gradings."""

    def __init__(self, rubric: Path) -> None:
        self._rubric = rubric
        self._home = tempfile.TemporaryDirectory(prefix="oddsmith-")
        self.path = Path(self._home.name, "observations.json")
        self._lock = threading.Lock()
        self._is_due = any(b"like_solution" in path.read_bytes() for path in modules_of(rubric))

    def make(self, runner: Runner, **options: Any) -> Path:
        """Observe the solution, on the first call, if there is one and the rubric uses it."""
        with self._lock:
            if self._is_due and solution_files(self._rubric):
                self._grade_solution(runner, **options)
            self._is_due = False
        return self.path

    def check(self, runner: Runner) -> None:
        """Raise `SetupError` unless the rubric works, and any solution earns full marks."""
        if not solution_files(self._rubric):
            if self._is_due:
                raise SolutionError(f"like_solution needs your own code in {SOLUTION}/")
            blank_report(self._rubric)
        elif (report := self._grade_solution(runner)).score < report.max_score:
            raise SolutionError(f"{SOLUTION}/ does not earn full marks:\n{report.table()}")

    def _grade_solution(self, runner: Runner, **options: Any) -> Report:
        solution = self._rubric.with_name(SOLUTION)
        try:
            return runner.grade(self._rubric, solution, observations=self.path, **options)
        except SolutionError:
            raise
        except SetupError as error:
            raise SolutionError(f"{SOLUTION}/ cannot be graded: {error}") from None

    def files(self, *, hidden: bool) -> dict[str, bytes]:
        """What goes beside the rubric in place of the solution."""
        # Imported here, since `oddsmith grade` starts sooner without it.
        from ._observations import as_json, read_observations, stored_beside

        observations = read_observations(self.path, hidden=hidden)
        return {stored_beside(self._rubric).name: as_json(observations)} if observations else {}

    def close(self) -> None:
        self._home.cleanup()

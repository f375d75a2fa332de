"""Grading a submission in a pytest process of its own, which no outside setting reaches."""

from __future__ import annotations

import contextlib
import os
import pickle
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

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
        private: Sequence[Path] = (),
        seconds: float = MOST_SECONDS,
        cancelled: threading.Event | None = None,
        **options: Any,
    ) -> Report:
        """The marks, or `SetupError` where it is not the student's fault that there are none.

        `options` are a `Job`'s other fields.
        """
        if not submission.exists():
            raise SetupError(f"there is no submission at {submission}")
        home, private = Path(self._home.name), [path.resolve() for path in private]
        job = Job(rubric, submission.resolve(), private=private, cache=home, **options)
        with tempfile.TemporaryDirectory(dir=home) as name:
            try:
                result = self._run(Path(name), job, seconds, cancelled or threading.Event())
            except BaseException:
                self._stop()
                raise
        if isinstance(result, SetupError):
            raise result
        return result

    def _run(
        self, folder: Path, job: Job, seconds: float, cancelled: threading.Event
    ) -> Report | SetupError:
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
        with contextlib.suppress(FileNotFoundError, EOFError, pickle.UnpicklingError):
            result: Report | SetupError = pickle.loads((folder / "result").read_bytes())
            return result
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


def observe_solution(rubric: Path, store: Path, **options: Any) -> None:
    """Write the solution's observations to `store`, if the rubric needs any."""
    if _compares_with_solution(rubric) and solution_files(rubric):
        _grade_solution(rubric, store, **options)


@contextlib.contextmanager
def checked_observations(rubric: Path) -> Iterator[Path]:
    """A temporary file of them; or `SetupError`, unless the rubric works and any solution earns
    full marks."""
    with tempfile.TemporaryDirectory(prefix="oddsmith-") as folder:
        store = Path(folder, "observations.json")
        if not solution_files(rubric):
            if _compares_with_solution(rubric):
                raise SolutionError(f"like_solution needs your own code in {SOLUTION}/")
            blank_report(rubric)
        elif (report := _grade_solution(rubric, store)).score < report.max_score:
            raise SolutionError(f"{SOLUTION}/ does not earn full marks:\n{report.table()}")
        yield store


def _compares_with_solution(rubric: Path) -> bool:
    return any(b"like_solution" in path.read_bytes() for path in modules_of(rubric))


def _grade_solution(rubric: Path, store: Path, **options: Any) -> Report:
    try:
        return grade(rubric, rubric.with_name(SOLUTION), observations=store, **options)
    except SolutionError:
        raise
    except SetupError as error:
        raise SolutionError(f"{SOLUTION}/ cannot be graded: {error}") from None

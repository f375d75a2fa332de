"""The process that `_runner` starts. It runs pytest once for each `Job` that it is sent.

Each run is in a fork, so it starts warm and leaves nothing behind for the next. Where there is no
`fork`, the worker ends after one run.
"""

from __future__ import annotations

import contextlib
import gc
import importlib
import os
import pickle
import signal
import sys
import traceback
from pathlib import Path

import pytest
from _pytest.config import default_plugins

from . import _plugin, _scoring
from ._errors import SetupError
from ._rubrics import HIDDEN, hidden_tests, modules_of, starter_lines
from ._runner import Job
from ._submission.python import compiled_host, import_folders

_UNUSED_PLUGINS = ["cacheprovider", "debugging", "doctest", "faulthandler", "junitxml", "pastebin"]
_UNUSED_PLUGINS += ["setuponly", "setupplan", "stepwise", "unraisableexception"]


class _Results:
    def __init__(self, job: Job) -> None:
        self._job = job

    def pytest_configure(self, config: pytest.Config) -> None:
        config.stash[_plugin.JOB] = self._job

    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self, session: pytest.Session, exitstatus: int) -> None:
        scoring = session.config.stash.get(_plugin.SCORING, None)
        if exitstatus not in (0, 1, 5) and not (scoring and scoring.problem):
            return  # pytest's own output says why
        unused = SetupError("no test in the rubric uses `submission` or `like_solution`")
        result = (scoring.problem or scoring.report()) if scoring else unused
        (session.config.rootpath / "result").write_bytes(pickle.dumps(result))


def _run_pytest(folder: Path, job: Job) -> None:
    assert job.rubric
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    os.chdir(folder)
    sys.path += [str(job.rubric.parent), str(job.rubric.with_name(HIDDEN))]  # for helper modules
    Path("pytest.ini").write_text("[pytest]\n")
    options = ["-c", "pytest.ini", "--rootdir=.", "--noconftest", "--import-mode=importlib"]
    options += [f"--confcutdir={job.rubric.parent}", "--strict-markers"]
    options += ["-q", "--tb=short", *(f"-pno:{plugin}" for plugin in _UNUSED_PLUGINS)]
    tests = map(str, [job.rubric, *hidden_tests(job.rubric)])
    pytest.main([*options, *tests], plugins=[_plugin, _Results(job)])


def _warm_up() -> None:
    """Do once what every fork would do."""
    for plugin in set(default_plugins) - set(_UNUSED_PLUGINS):
        importlib.import_module(f"_pytest.{plugin}")
    _scoring.own_version()
    compiled_host()
    import_folders()
    starter_lines()


def main() -> None:
    sys.dont_write_bytecode = True
    _warm_up()
    gc.freeze()
    gc.enable()  # importing made no garbage worth looking for
    while sys.stdin.buffer.peek():  # type: ignore[attr-defined, union-attr, unused-ignore]
        folder, job = pickle.load(sys.stdin.buffer)
        if sys.platform == "win32":
            _run_pytest(folder, job)
            return
        with contextlib.suppress(OSError):  # so that no fork has to find what the rubric imports
            modules_of(job.rubric)
        # When told to stop, this process must outlast the fork, which has clearing up to do.
        signal.signal(signal.SIGTERM, lambda *_: None)
        if (fork := os.fork()) == 0:
            try:
                _run_pytest(folder, job)
            except BaseException:
                traceback.print_exc()
            finally:
                sys.stdout.flush()
                os._exit(0)
        os.waitpid(fork, 0)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        Path(folder, "finished").touch()

"""What the grader's tests share: submissions with changes, and ways to grade them."""

import atexit
import functools
import json
import os
import shutil
import subprocess
import sys
import textwrap
import zipfile
from pathlib import Path

import pytest
from pytest_oddsmith import _runner
from pytest_oddsmith._rubrics import find_rubric
from pytest_oddsmith._submission.process import has_sandbox

SUBMISSIONS = Path(__file__).with_name("submissions")
needs_java = pytest.mark.skipif(
    not shutil.which("javac") and os.environ.get("ODDSMITH_REQUIRE_ALL") != "1",
    reason="there is no JDK on the PATH",
)
needs_root = pytest.mark.skipif(
    sys.platform != "linux" or os.geteuid() != 0, reason="only root on Linux can test this"
)
needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs /proc and rlimits")


def solution(name, changes=()):
    """A correct submission's text, with each key of `changes` replaced by its value."""
    text = (SUBMISSIONS / name).read_text("utf-8")
    for old, new in dict(changes).items():
        assert old in text, f"{name} lacks {old!r}"
        text = text.replace(old, new)
    return text


def write(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def write_zip(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def write_rubric(folder, body, marker=""):
    header = "import pytest\nfrom pytest_oddsmith import *\n"
    header += f"pytestmark = pytest.mark.oddsmith({marker})\n"
    return write(folder, {"test_own.py": header + textwrap.dedent(body)}) / "test_own.py"


def notebook(*cells):
    cells = [{"cell_type": "code", "source": cell.splitlines(keepends=True)} for cell in cells]
    return json.dumps({"cells": [{"cell_type": "markdown", "source": "Mine!"}, *cells]})


@functools.cache
def shared_runner():
    runner = _runner.Runner()
    atexit.register(runner.close)
    return runner


def grade(rubric, folder, files, seed=1, *, cold=False):
    """Tests share a runner, as a class does. A `cold` one sees the environment as it is now."""
    runner = _runner if cold else shared_runner()
    return runner.grade(find_rubric(str(rubric)), write(folder / "handed in", files), seed=seed)


def lost(report):
    """The feedback for each line that was lost."""
    return {line.name: line.feedback for line in report.lines if not line.passed}


def assert_loses(report, lines, feedback=""):
    assert set(lost(report)) == set(lines), report.table()
    assert feedback in "\n".join(lost(report).values()), report.table()


def command(*arguments, **options):
    if arguments[0] in ("grade", "grade-class") and not has_sandbox():
        arguments = (*arguments, "--no-sandbox")
    return subprocess.run(
        [sys.executable, "-m", "oddsmith", *map(str, arguments)],
        capture_output=True,
        encoding="utf-8",
        **{"env": os.environ | {"PYTHONUTF8": "1"}, **options},
    )


def run_pytest(folder, *arguments):
    return subprocess.run(
        [sys.executable, "-m", "pytest", *map(str, arguments)],
        capture_output=True,
        text=True,
        cwd=folder,
    )

"""How long the grading commands take, from start to exit, beside pytest doing nothing."""

import math
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from .timing import Row, duration, seconds

SUBMISSIONS = Path(__file__).parent.parent / "tests/grader/submissions"
CLASS_SIZE = 300
ROLLS = {
    "roll.py": "import random\ndef roll(): return random.randint(1, 20)",
    "Roll.java": "class Roll { static int roll() { return (int) (Math.random() * 20) + 1; } }",
}
RUBRIC = """import pytest
from pytest_oddsmith import assert_distribution
@pytest.mark.points(1)
def test_roll(submission, like_solution):
    {}
"""
LIKE = 'like_solution(lambda code: code.call("roll"), times=4000)'
BY_HAND = (
    'assert_distribution([submission.call("roll") for _ in range(4000)], '
    "dict.fromkeys(range(1, 21), 1 / 20))"
)


def _time(folder: Path, *arguments: object, expect: str, repeats: int = 3) -> float:
    def work() -> None:
        command = [sys.executable, "-m", *map(str, arguments)]
        if arguments[1:2] in [("grade",), ("grade-class",)] and sys.platform != "linux":
            command.append("--no-sandbox")
        output = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
        if expect not in output.stdout:
            raise RuntimeError(f"expected {expect!r} in:\n{output.stdout}")
        if sys.platform == "linux" and "no limits on" in output.stderr:
            raise RuntimeError(f"the targets are for confined code, but:\n{output.stderr}")

    return seconds(work, repeats)


def _row(work: str, ours: float, peer: str, theirs: float, target: float | None) -> Row:
    cells = (work, duration(ours), f"{peer}: {duration(theirs)}", f"{ours / theirs:.2g}x as long")
    if target is None:
        return Row(*cells)
    return Row(*cells, f"at most {target:g}x", ours <= target * theirs)


def like_solution_rows(students: int = 10) -> Iterator[Row]:
    """A handout has the solution's observations, so its rubric costs only the students' tries."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        files = {"like/solution/roll.py": ROLLS["roll.py"]}
        files |= {
            "like/test_roll.py": RUBRIC.format(LIKE),
            "hand/test_roll.py": RUBRIC.format(BY_HAND),
        }
        files |= {f"for {f}/s{n}/{f}": code for f, code in ROLLS.items() for n in range(students)}
        for path, text in files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_text(text)
        observing = _time(folder, "oddsmith", "handout", "like", "out", expect="json", repeats=1)

        def grade(rubric: str, file: str) -> float:
            arguments = ("grade-class", rubric, f"for {file}", f"--out={rubric} {file}", "--jobs=1")
            return _time(folder, "oddsmith", *arguments, expect="Mean score: 1.0/1", repeats=1)

        taken = {
            file: grade("out", file) for file in ROLLS if file == "roll.py" or shutil.which("javac")
        }
        for file, ours in taken.items():
            work = f"`like_solution`, 4,000 tries of `{file}`, for each student"
            yield _row(work, ours / students, "by hand", grade("hand", file) / students, 2)
        work = f"a class of {students}, with the solution to observe"
        peer = "one `handout`, and the class without"
        yield _row(work, grade("like", "roll.py"), peer, observing + taken["roll.py"], 1.3)


def run() -> Iterator[Row]:
    yield from like_solution_rows()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "test_nothing.py").write_text("def test_nothing(): pass")
        nothing, idle = partial(_time, folder, "pytest", expect="1 passed", repeats=1), math.inf
        cases = [("spinner", "spinner.py", 10, 2.5), ("casino", "casino.py", 20, None)]
        cases += [("casino-original", "own_casino.py", 20, None), ("maze", "maze.py", 20, None)]
        if shutil.which("javac"):
            cases += [
                ("spinner", "GameSpinner.java", 10, None),
                ("casino", "Casino.java", 20, None),
            ]
        for rubric, file, points, target in cases:
            arguments = ("oddsmith", "grade", rubric, SUBMISSIONS / file)
            grade = partial(
                _time, folder, *arguments, expect=f"Score: {points}/{points}", repeats=1
            )
            turns = [(grade(), nothing()) for _ in range(7 if target else 2)]
            taken, empty = map(min, zip(*turns, strict=True))
            idle = min(idle, empty)
            yield _row(f"grade `{file}`", taken, "one empty pytest run", empty, target)

        # One student in five resets the run to 0, and so scores 7.
        right = (SUBMISSIONS / "spinner.py").read_text()
        (folder / "class").mkdir()
        for number in range(CLASS_SIZE):
            text = right if number % 5 else right.replace("self.run = 1", "self.run = 0")
            (folder / f"class/student_{number}_{number}_spinner.py").write_text(text)
        arguments = ("oddsmith", "grade-class", "spinner", "class", "--out=out", "--jobs=2")
        taken = _time(folder, *arguments, expect="Mean score: 9.4/10", repeats=1)
        work = f"grade a class of {CLASS_SIZE} spinners, two at a time"
        yield _row(work, taken, "as many empty pytest runs", idle * CLASS_SIZE / 2, 1.3)
        again = _time(folder, *arguments, expect="Mean score: 9.4/10")
        cells = (
            duration(again),
            f"the first run: {duration(taken)}",
            f"{again / taken:.2g}x as long",
        )
        yield Row("the same again, with nothing new", *cells, "under 10 s", again < 10)

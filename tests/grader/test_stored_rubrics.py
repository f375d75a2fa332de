"""What a teacher has kept from a release still gives the marks that it gave then."""

from pathlib import Path

import pytest
from grader.marking import grade, lost, needs_java, solution

STORED = Path(__file__).parents[1] / "stored/rubrics-1"
CASES = [
    ("casino.py", {}, 20, ""),
    ("casino.py", {"100, 1000]": "100, 100]"}, 18, "SMC paid 100 for (0, 0, 0, 0)"),
    ("spinner.py", {}, 10, ""),
    ("spinner.py", {"self.run = 1": "self.run = 0"}, 7, "gave 0; it should be 1"),
    pytest.param("GameSpinner.java", {") + 1": ")"}, 8, "spun 0", marks=needs_java),
    ("maze.py", {"max(self.left": "min(self.left"}, 15, "it should be 50"),
]


@pytest.mark.parametrize(("file", "changes", "score", "feedback"), CASES)
@pytest.mark.slow
def test_a_stored_rubric_gives_the_same_mark(tmp_path, file, changes, score, feedback):
    rubric = STORED / f"test_{Path(file).stem.removeprefix('Game').lower()}.py"
    report = grade(rubric, tmp_path, {file: solution(file, changes)})
    assert report.score == score, report.table()
    assert feedback in "".join(lost(report).values())


LATER = STORED.with_name("rubrics-2")
URN = """from random import randrange
COLOURS = 3
def draw(): return ["blue", "red", "green"][randrange(3)]
def share(a, b): return round(a / b, 3)
"""
POINTS = {"two draws": 4, "shares": 2, "colours": 1, "a share of nothing": 3}


@pytest.mark.parametrize(
    ("change", "faults"),
    [
        (("", ""), []),
        (("randrange(3)", "randrange(2)"), ["two draws"]),
        (("a / b", "a // max(b, 1)"), ["shares", "a share of nothing"]),
    ],
)
@pytest.mark.parametrize("kept", ["lab", "handout", "autograder"])
@pytest.mark.slow
def test_a_stored_assignment_gives_the_marks_worked_out_by_hand(tmp_path, kept, change, faults):
    """`lab` is the teacher's folder. The others were written from it, and have the solution's
    observations in its place. The student also hands back the starter that she did not use."""
    files = {"urn.py": URN.replace(*change), "Urn.java": (LATER / "handout/Urn.java").read_bytes()}
    report = grade(LATER / kept, tmp_path, files)
    due = {name: 0 if name in faults else points for name, points in POINTS.items()}
    if kept == "handout":
        del due["a share of nothing"]  # which is hidden
    assert {line.name: line.score for line in report.lines} == due, report.table()
    assert (report.graded, report.flags) == ("urn.py", {})


@pytest.mark.parametrize("rubric", ["test_casino.py", "test_casino_original.py"])
@pytest.mark.slow
def test_a_stored_rubric_with_helper_modules_gives_the_same_mark(tmp_path, rubric):
    files = {"casino.py": solution("casino.py", {"100, 1000]": "100, 100]"})}
    report = grade(LATER / "casino-0.2.0" / rubric, tmp_path, files)
    assert (report.score, list(lost(report))) == (18, ["SMC: Every payout is right"])

"""The rubrics in examples/ tell their right solutions from their wrong ones."""

from pathlib import Path

import pytest
from grader.marking import assert_loses, grade, needs_java

EXAMPLES = Path(__file__).parents[2] / "examples/rubrics"
CASES = {
    "guess/right/guess.py": ([], ""),
    "guess/right/Guess.java": ([], ""),
    "guess/wrong/guess.py": (
        ["The number is picked at random", "A line that is no number gets another question"],
        "20 never came up in 600 tries; it should about 30 times",
    ),
    "guess/wrong/Guess.java": (["The guesses are counted"], "The guesses [10"),
    "shuffle/right/shuffle.py": ([], ""),
    "shuffle/right/Shuffle.java": ([], ""),
    "shuffle/wrong/shuffle.py": (
        [
            "The same cards are there afterwards",
            "Every order is as likely",
            "One card, or none, is no trouble",
        ],
        "shuffle([5, 7, 7, 9]) left []",
    ),
    "shuffle/wrong/Shuffle.java": (["Every order is as likely"], "it should be about"),
}


@pytest.mark.parametrize(
    "case", [pytest.param(case, marks=[needs_java] * case.endswith("java")) for case in CASES]
)
@pytest.mark.slow
def test_an_example_solution_loses_the_lines_of_its_faults(tmp_path, case):
    name, _, file = case.split("/")
    rubric = EXAMPLES / name / f"test_{name}.py"
    report = grade(rubric, tmp_path, {file: (EXAMPLES / case).read_bytes()})
    assert_loses(report, *CASES[case])
    assert report.max_score == 10

"""The rubrics in examples/ tell their right solutions from their wrong ones."""

from pathlib import Path

import pytest
from grader.marking import assert_loses, needs_java, shared_runner
from pytest_oddsmith._rubrics import find_rubric
from pytest_oddsmith._runner import observe_solution

EXAMPLES = Path(__file__).parents[2] / "examples/rubrics"
CASES = {
    "dice/right/dice.py": ([], ""),
    "dice/right/Dice.java": ([], ""),
    "dice/wrong/dice.py": (["the total"], "it should be about"),
    "dice/wrong/Dice.java": (
        ["the best of three rolls", "a cup of no dice"],
        "it gave 0 in 20 of 20 tries; it should give IllegalArgumentException",
    ),
    "socks/right/socks.py": ([], ""),
    "socks/right/Socks.java": ([], ""),
    "socks/wrong/socks.py": (["the estimate", "one sock of each never matches"], "a number"),
    "socks/wrong/Socks.java": (["the estimate"], "came up"),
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


@pytest.fixture(scope="module")
def stores(tmp_path_factory):
    return tmp_path_factory.mktemp("observations")


@pytest.mark.parametrize(
    "case", [pytest.param(case, marks=[needs_java] * case.endswith("java")) for case in CASES]
)
@pytest.mark.slow
def test_an_example_solution_loses_the_lines_of_its_faults(stores, case):
    rubric, runner = find_rubric(str(EXAMPLES / case.partition("/")[0])), shared_runner()
    if not (store := stores / rubric.name).exists():
        observe_solution(rubric, store)
    report = runner.grade(rubric, EXAMPLES / case, seed=1, observations=store)
    assert_loses(report, *CASES[case])
    assert report.max_score == 10

"""Feedback names the real cause, in the student's language."""

import pytest
from grader.marking import grade, lost, needs_java, run_pytest, solution, write, write_rubric

DIE = """
def test_roll(submission):
    assert submission.new("Die", 6).last_roll() == 4, "last_roll() gave None"

def test_no_sides(submission):
    with pytest.raises(SubmissionError, match="raised ValueError|threw IllegalArgumentException"):
        submission.new("Die", 0)

def test_negative(submission):
    with pytest.raises(SubmissionError, match="raised ValueError|threw IllegalArgumentException"):
        submission.new("Die", -1)
"""
PYTHON = """class Die:
    def __init__(self, sides):
        if sides < 0: raise KeyError
    def last_roll(self): print(4)
"""
JAVA = """public class Die {
    Die(int sides) { if (sides < 0) throw new IllegalStateException(); }
    void lastRoll() { System.out.println(4); }
}
"""


def test_printing_and_exceptions_in_python(tmp_path):
    report = grade(write_rubric(tmp_path, DIE), tmp_path, {"a.py": PYTHON})
    assert [line.feedback for line in report.lines] == [
        "last_roll() gave None\nDie.last_roll() printed '4', but returned nothing. "
        "To give an answer, use return, not print.",
        "Die(0) returned <Die>; it should have raised ValueError",
        "Die(-1) raised KeyError (a.py, line 3: if sides < 0: raise KeyError)\n"
        "It should have raised ValueError.",
    ]
    assert report.remarks == []  # and not that printing costs nothing


@needs_java
@pytest.mark.slow
def test_printing_and_exceptions_in_java(tmp_path):
    report = grade(write_rubric(tmp_path, DIE), tmp_path, {"lab/my die.java": JAVA})
    assert [line.feedback for line in report.lines] == [
        "lastRoll() gave null\nDie.lastRoll() printed '4', but returned nothing. "
        "To give an answer, use return, and declare its type in place of void.",
        "Die(0) returned <Die>; it should have thrown IllegalArgumentException",
        "Die(-1) threw IllegalStateException (lab/my die.java, line 2)\n"
        "It should have thrown IllegalArgumentException.",
    ]


NOISE = {"Aside.java": "class Aside {\nint a\nint b\nint c\nint d\n}"}
NO_RETURN = {"Die.java": "class Die {\n    int lastRoll() {}\n}"}
USES_HELPER = {"Die.java": "class Die { Dots dots; }", "Dots.java": "class Dots { int count }"}
MAIN = {"Main.java": "class Main { public static void main(String[] none) {} }"}


@needs_java
@pytest.mark.slow
@pytest.mark.parametrize(
    ("files", "first"),
    [
        (NO_RETURN | MAIN, "missing return statement (Die.java, line 2"),
        (NO_RETURN, "missing return statement (Die.java, line 2"),
        (USES_HELPER | MAIN, "';' expected (Dots.java, line 1"),
    ],
)
def test_the_compile_error_is_the_one_that_matters(tmp_path, files, first):
    report = grade(write_rubric(tmp_path, DIE), tmp_path, NOISE | files)
    for line in report.lines:
        assert line.feedback.startswith(f"Your Java does not compile:\n{first}")
        assert "Aside" not in line.feedback
        assert "should have" not in line.feedback
    assert list(report.flags) == ["not_compiled"]


def test_the_files_graded_include_the_one_that_counts(tmp_path):
    files = {f"{n}.py": "x = 1" for n in range(11)} | {"week 3/final/dice.py": PYTHON}
    report = grade(write_rubric(tmp_path, DIE), tmp_path, files)
    assert report.graded.startswith("week 3/final/dice.py, 0.py, ")
    assert report.graded.endswith("6.py and 4 more")


@pytest.mark.slow
def test_the_table_shows_under_xdist_with_one_seed(tmp_path):
    pytest.importorskip("xdist")
    rounded = {"random.randint(1, self.sectors)": "round(random.uniform(1, self.sectors))"}
    text = solution("spinner.py", rounded)  # whose counterexample differs with the seed
    rubric = "from pytest_oddsmith.assignments.spinner.test_spinner import *"
    write(tmp_path, {"spinner.py": text, "test_spinner.py": rubric})
    output = run_pytest(tmp_path, "-n2").stdout
    seed = int(output.rpartition("with seed ")[2].partition(".")[0])
    alone = grade(tmp_path / "test_spinner.py", tmp_path, {"spinner.py": text}, seed=seed)
    assert len(lost(alone)) == 1
    assert output.count(alone.table()) == 1


def test_an_error_names_the_students_file_and_not_the_scratch_copy(tmp_path):
    files = {"a.py": "from dots import Pips as Die", "dots.py": "x = 1"}
    report = grade(write_rubric(tmp_path, DIE), tmp_path, files)
    assert "from 'dots' (dots.py) (a.py, line 1" in report.lines[0].feedback


def test_printing_is_noticed_among_calls_that_return(tmp_path):
    rubric = "def test_it(submission): assert all(submission.new('Die', 6).repeat(BOTH, 3)[0])"
    rubric = write_rubric(tmp_path, f"BOTH = ['last_roll', 'roll']\n{rubric}")
    report = grade(rubric, tmp_path, {"a.py": PYTHON + "    def roll(self): return 4"})
    assert "Die.last_roll() printed something, but returned nothing" in report.lines[0].feedback


def test_an_assert_without_a_message_shows_the_check_and_what_the_code_did(tmp_path):
    rubric = """
        def test_wording(submission):
            opening = "you rolled"
            assert submission.run().stdout.lower().startswith(opening)

        def test_value(submission):
            assert submission.call("twice", 3) == 2 * 3
    """
    files = {"a.py": "def twice(n): return n * n\nif __name__ == '__main__': print('It is 4')"}
    assert list(lost(grade(write_rubric(tmp_path, rubric), tmp_path, files)).values()) == [
        "This should be true, and is not: submission.run().stdout.lower().startswith(opening)\n"
        "opening is 'you rolled'\nThe program printed 'It is 4'",
        "This should be true, and is not: submission.call('twice', 3) == 2 * 3\n"
        "With the values: 9 == 6\ntwice(3) returned 9",
    ]

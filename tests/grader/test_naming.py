"""Which program, class or function a rubric means, and what happens when it is not there."""

import pytest
from grader.marking import assert_loses, grade, lost, needs_java, notebook, solution, write
from pytest_oddsmith._errors import LeftForTeacherError


def graded(folder, body, files, name="lab3"):
    rubric = write(folder, {f"test_{name}.py": f"def test_it(submission):\n    {body}"})
    return grade(rubric / f"test_{name}.py", folder, files)


def java(name, number):
    main = f"public static void main(String[] args) {{ System.out.print({number}); }}"
    return f"public class {name} {{ {main} static int draw() {{ return {number}; }} }}"


WEEK = {
    "python": {
        "art.py": "import sys\ndef draw(): return 1\nprint(1, *sys.argv[1:], end='')",
        "coin_toss.py": "def draw(): return 2\nprint(2, end='')",
    },
    "java": {"Art.java": java("Art", 1), "CoinToss.java": "package lab;" + java("CoinToss", 2)},
}
LANGUAGES = ["python", pytest.param("java", marks=[needs_java, pytest.mark.slow])]


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_rubric_names_what_to_run_or_is_named_as_it(tmp_path, language):
    checks = [
        "submission.run().stdout == '2'",
        "submission.call('draw') == 2",
        "[submission.run(program=x).stdout for x in ('ART', 'coin toss.py')] == ['1', '2']",
        "[submission.call(x) for x in ('Art.draw', 'CoinToss.draw', 'art.draw')] == [1, 2, 1]",
        "sorted(submission.run(program=x).stdout for x in submission.programs()) == ['1', '2']",
    ]
    body = "".join(f"assert {check}\n    " for check in checks) + "submission.run(program='Dice')"
    feedback = lost(graded(tmp_path, body, WEEK[language], "coin_toss"))["it"]
    assert feedback.startswith("There is no program Dice. Your programs are")


@pytest.mark.parametrize("use", ["run()", "call('draw')"])
@pytest.mark.parametrize("language", LANGUAGES)
def test_otherwise_the_work_is_left_with_the_names(tmp_path, language, use):
    with pytest.raises(LeftForTeacherError, match=r"(?i)art\.\w+ and coin_?toss\.\w+\."):
        graded(tmp_path, f"submission.{use}", WEEK[language])


@pytest.mark.parametrize(
    "others",
    [
        {"rules.py": "for n in range(3): pass"},
        {"check.py": "import unittest, game\nunittest.main()"},
        {"game (1).py": "import rules\nprint(2)"},
        {"game.ipynb": notebook("print(2)")},
    ],
)
def test_a_module_a_test_or_a_copy_is_no_second_program(tmp_path, others):
    files = {"game.py": "import rules\nprint(2)", "rules.py": "N = 1"} | others
    assert_loses(graded(tmp_path, "assert submission.run().stdout == '2\\n'", files), [])


def test_a_lone_file_may_have_any_name(tmp_path):
    body = "assert submission.run(program='Dice').stdout == str(submission.call('Dice.draw'))"
    report = graded(tmp_path, body, {"hw.py": WEEK["python"]["coin_toss.py"]})
    assert_loses(report, [])
    assert "the only one, hw, was run" in report.flags["chosen"]


def test_an_untouched_starter_gives_way(tmp_path):
    write(tmp_path, {"starter/lab3.py": "def draw(): ...\n"})
    files = {"lab3.py": "def draw(): ...\r\n", "mine.py": "def draw(): return 2"}
    assert_loses(graded(tmp_path, "assert submission.call('draw') == 2", files), [])


@needs_java
@pytest.mark.slow
def test_a_program_that_does_not_compile_is_not_replaced_by_another(tmp_path):
    files = WEEK["java"] | {"CoinToss.java": java("CoinToss", "two")}
    report = graded(tmp_path, "submission.run()", files, "coin_toss")
    assert_loses(report, ["it"], "does not compile")


@pytest.mark.parametrize("rubric", ["casino", "casino-original"])
@pytest.mark.slow
def test_the_casinos_take_the_program_that_prints_wins(tmp_path, rubric):
    files = {"a_try.py": "import sys\nprint(sys.argv, 10)", "lab.py": solution("casino.py")}
    assert_loses(grade(rubric, tmp_path, files), [])


def test_classes_under_other_names_are_left_for_the_teacher(tmp_path):
    files = {"maze.py": solution("maze.py", {"Room": "Chamber"})}
    with pytest.raises(LeftForTeacherError, match=r"wants WizardRoom.* are .*WizardChamber"):
        grade("maze", tmp_path, files)


MISNAMED = {
    "python": {"a.py": "class Die:\n    def throw(self): ...\nclass Cups: ...\ndef mix(): ..."},
    "java": {"A.java": "class Die { void throw_() {} }\nclass Cups { static void mix() {} }"},
}


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_missing_name_is_told_beside_those_that_were_found(tmp_path, language):
    uses = ["new('Die').roll()", "new('Cup')", "call('shuffle')", "call('throw')"]
    body = "pass\n" + "".join(
        f"def test_{n}(submission): submission.{use}\n" for n, use in enumerate(uses)
    )
    method, kind, function, placed = lost(graded(tmp_path, body, MISNAMED[language])).values()
    assert method.startswith("Die.roll is not defined; found throw")
    assert kind == "Cup is not defined. Your code has Die and Cups."
    assert function.replace("_", "") == "shuffle is not defined. Your code has throw and mix."
    assert placed.startswith("throw is not defined. It must be ")

"""Grading from the teacher's solution, by every command."""

import json
import shutil
import zipfile

import pytest
from grader.marking import (
    assert_loses,
    command,
    grade,
    lost,
    needs_java,
    run_pytest,
    write,
    write_rubric,
)
from pytest_oddsmith._classroom import gradescope
from pytest_oddsmith._errors import LeftForTeacherError, SetupError, SolutionError
from pytest_oddsmith._submission.interface import Run

pytestmark = pytest.mark.slow

PYTHON = """
import random
made = []
def count(): made.append(1); return len(made)
def mix(cards): random.shuffle(cards)
def root(n):
    if n < 0: raise ValueError("below 0")
    return n ** 0.5
if __name__ == "__main__":
    secret, guesses = random.randint(1, 3), 1
    while int(input("Guess? ")) != secret: guesses += 1
    log = open("log.txt", "a")
    log.write(f"{guesses}\\n")
    print(f"{guesses} guesses, {100 / guesses}%")
"""
JAVA = """
import java.nio.file.*;
import java.util.*;
class Own {
    static int made;
    static int count() { return ++made; }
    static void mix(List<Integer> cards) { Collections.shuffle(cards, new Random()); }
    static double root(int n) { if (n < 0) throw new NumberFormatException(); return Math.sqrt(n); }
    public static void main(String[] none) throws Exception {
        Scanner keyboard = new Scanner(System.in);
        int secret = new Random().nextInt(3) + 1, guesses = 1;
        while (keyboard.nextInt() != secret) guesses++;
        new java.io.FileWriter("log.txt", true).append(guesses + "\\n").flush();  // It stays open.
        System.out.printf("It took %d: %.1f%%%n", guesses, 100.0 / guesses);
    }
}
"""
EVERY_KIND = """
def test_state(like_solution):
    like_solution(lambda code: [code.call("count"), code.call("count")], times=12)

def test_argument(like_solution):
    like_solution(lambda code: code.call("mix", [1, 2, 3]) or code.arguments[0], times=60)

def test_exception(like_solution):
    for n in (2, -1):
        like_solution(lambda code: code.call("root", n), what=f"root({n})", times=12)

def test_dialogue(like_solution):
    def play(code):
        guesses = iter("123")
        return code.run(stdin=lambda printed: next(guesses)).numbers, code.read("log.txt")
    like_solution(play, times=60)
"""
FILES = {"python": {"own.py": PYTHON}, "java": {"Own.java": JAVA}}


def assignment(folder, rubric, solution, marker=""):
    write(folder / "lab/solution", solution)
    return write_rubric(folder / "lab", rubric, marker)


@pytest.mark.parametrize(
    ("teacher", "student"),
    [
        ("python", "python"),
        pytest.param("python", "java", marks=needs_java),
        pytest.param("java", "python", marks=needs_java),
    ],
)
def test_a_solution_in_either_language_passes_right_code(tmp_path, teacher, student):
    report = grade(assignment(tmp_path, EVERY_KIND, FILES[teacher]), tmp_path, FILES[student])
    assert_loses(report, [])
    assert "In 60 tries against the solution, a chance that is off by under" in report.table()


def test_each_fault_gets_its_counterexample(tmp_path):
    text = PYTHON.replace("len(made)", "1").replace("random.shuffle(cards)", "cards.reverse()")
    text = text.replace("raise ValueError", "raise KeyError").replace("log.txt", "other.txt")
    rubric = assignment(tmp_path, EVERY_KIND, FILES["python"])
    feedback = lost(grade(rubric, tmp_path, {"own.py": text, "log.txt": "1\n"}))
    assert feedback["state"] == "it gave (1, 1) in 12 of 12 tries; it should give (1, 2)"
    assert feedback["argument"].startswith("(3, 2, 1) came up 60 times in 60; it should be about")
    assert feedback["exception"].startswith(
        "root(-1): it gave KeyError in 12 of 12 tries; it should give ValueError\nroot(-1) raised"
    )
    assert feedback["dialogue"] == "Your code did not write log.txt"


ROLL = "def test_it(like_solution): like_solution(lambda code: code.call('roll'), times=12)"
NUMBER = "def test_it(like_solution): like_solution(lambda code: code.run().numbers[-1], times=12)"


@pytest.mark.parametrize(
    ("change", "feedback"),
    [
        ("random.randrange(10, 99) / 8", "12.375 never came up in 4,000 tries; it should about 4"),
        ("0 if random.random() < 0.01 else random.randrange(10, 100) / 8", "it never should"),
    ],
)
def test_by_default_a_fault_of_one_in_a_hundred_is_named(tmp_path, change, feedback):
    text = "import random\ndef roll(): return {}"
    solution = {"a.py": text.format("random.randrange(10, 100) / 8")}
    rubric = assignment(tmp_path, ROLL.replace(", times=12", ""), solution)
    assert_loses(grade(rubric, tmp_path, {"a.py": text.format(change)}), ["it"], feedback)


def test_a_program_that_prints_no_number_is_shown_what_it_printed(tmp_path):
    rubric = assignment(tmp_path, NUMBER, {"a.py": "print(1)"})
    assert_loses(grade(rubric, tmp_path, {"a.py": "print('one')"}), ["it"], "printed 'one'")


@pytest.mark.parametrize(
    ("solution", "cause"),
    [
        ("def roll(: return 1", r"syntax error.*a\.py, line 1"),
        ("def rol(): return 1", "roll is not defined"),
        ("def roll(sides): return 1", "missing 1 required"),
        ("def roll(): return one", r"NameError.*a\.py, line 1"),
        ("def roll(): return print", "compares numbers, text and lists"),
        ("def roll():\n    while True: pass", "time limit of 0.5 s"),
    ],
)
def test_a_solution_that_fails_is_the_teachers_to_mend(tmp_path, solution, cause):
    rubric = assignment(tmp_path, ROLL, {"a.py": solution}, "seconds=0.5")
    with pytest.raises(SolutionError, match=f"(?s)solution/ could not be observed.*{cause}"):
        grade(rubric, tmp_path, {"a.py": "def roll(): return 1"})


def test_too_few_tries_are_a_mistake_in_the_rubric(tmp_path):
    rubric = assignment(tmp_path, ROLL.replace("12", "5"), {"a.py": "def roll(): return 1"})
    with pytest.raises(SetupError, match=r"from 12.*test_own\.py, line 4"):
        grade(rubric, tmp_path, {"a.py": "def roll(): return 1"})


# The rubric shrinks the default limit, so that heavy work need not take seconds.
SHORT = f"import pytest_oddsmith._submission.workspace as w; w.DEFAULT_SECONDS = 0.03\n{ROLL}"
HEAVY = """import time
def roll():
    end = time.process_time() + 0.06
    while time.process_time() < end: pass
    return 1
"""


def test_the_time_limit_grows_with_the_solutions_time(tmp_path):
    rubric = assignment(tmp_path, SHORT, {"a.py": HEAVY})
    assert_loses(grade(rubric, tmp_path, {"a.py": HEAVY}), [])


@needs_java
def test_overrunning_it_in_the_other_language_is_left_for_the_teacher(tmp_path):
    rubric = assignment(tmp_path, SHORT, {"a.py": "def roll(): return 1"})
    assert_loses(
        grade(rubric, tmp_path / "ann", {"a.py": HEAVY.replace("0.06", "9")}), ["it"], "time"
    )
    with pytest.raises(LeftForTeacherError, match="from a solution in Python"):
        grade(rubric, tmp_path, {"A.java": "class A { static int roll() { for (;;); } }"})


@pytest.mark.parametrize(
    ("solution", "cost"),
    [(HEAVY, r"takes \d+ ms"), ("def roll(): return 'x' * 9998", "gives 10,000 characters")],
    ids=["slow", "long"],
)
def test_the_teacher_must_choose_fewer_tries_herself(tmp_path, solution, cost):
    rubric = assignment(tmp_path, ROLL.replace(", times=12", ""), {"a.py": solution})
    with pytest.raises(SolutionError, match=f"at test_own.py, test_it: one try {cost}.*times=400"):
        grade(rubric, tmp_path, {"a.py": solution})


SECRET = "def roll(): return 41\ndef more(): return 987654  # the teacher's own"
VISIBLE = f"@pytest.mark.points(1)\n{ROLL}"
HIDDEN = f"import pytest\n{VISIBLE.replace('roll', 'more').replace('test_it', 'test_more')}"


@pytest.fixture
def lab(tmp_path):
    assignment(tmp_path, VISIBLE, {"own.py": SECRET})
    return write(tmp_path / "lab", {"hidden/test_more.py": HIDDEN})


def test_a_handout_has_the_visible_observations_and_nothing_more(tmp_path, lab):
    result = command("handout", lab, tmp_path / "out")
    assert "students can read it" in result.stderr
    texts = [path.read_bytes() for path in (tmp_path / "out").rglob("*") if path.suffix != ".whl"]
    assert not [text for text in texts if b"987654" in text or b"return 41" in text]
    for number, score in [(41, "1/1"), (42, "0/1")]:
        write(tmp_path, {"out/own.py": f"def roll(): return {number}"})
        assert f"Score: {score}" in run_pytest(tmp_path / "out").stdout


def test_gradescope_grades_from_observations_alone(tmp_path, lab):
    gradescope.write_autograder(lab / "test_own.py", tmp_path / "a.zip")
    with zipfile.ZipFile(tmp_path / "a.zip") as archive:
        assert not any(b"987654  #" in archive.read(name) for name in archive.namelist())
        archive.extractall(tmp_path / "source")
    shutil.rmtree(lab)
    write(tmp_path, {"submission/a.py": SECRET.replace("41", "42"), "results/.keep": ""})
    gradescope.main(tmp_path, None)
    tests = json.loads((tmp_path / "results/results.json").read_text())["tests"]
    marks = [(test["score"], test["visibility"]) for test in tests]
    assert marks == [(0, "visible"), (1, "after_published")]


def test_a_class_shares_one_observing_and_is_graded_again_when_the_solution_changes(tmp_path):
    body = """
        @pytest.mark.points(1)
        def test_it(like_solution):
            def observe(code):
                with open(__file__ + ".tries", "a") as log: log.write(".")
                return code.call("roll")
            like_solution(observe, times=12)
    """
    rubric = assignment(tmp_path, body, {"a.py": "def roll(): return 1"})
    write(tmp_path, {f"class/{name}.py": "def roll(): return 1" for name in ("ann", "bob", "cy")})

    def run():
        return command("grade-class", "lab", "class", "--out=marks", "--jobs=2", cwd=tmp_path)

    assert "Mean score: 1.0/1" in run().stdout
    # 60 tries of the solution, and then 12 for it and for each student.
    assert len(rubric.with_suffix(".py.tries").read_text()) == 60 + 4 * 12
    write(tmp_path, {"lab/solution/a.py": "def roll(): return 2"})
    assert "Mean score: 0.0/1" in run().stdout
    write(tmp_path, {"lab/solution/a.py": "def roll(): return secret_answer"})
    broken = run()
    assert (broken.returncode, "secret_answer" in broken.stderr) == (2, True)
    files = [path for path in (tmp_path / "marks").rglob("*") if path.is_file()]
    assert not [path for path in files if b"secret_answer" in path.read_bytes()]


@pytest.mark.parametrize(
    ("printed", "numbers"),
    [
        ("1,000 trials: 50%, or 0.507.", [1000, 50, 0.507]),
        ("[1,2,3] [1,234,5] 12,345.5", [1, 2, 3, 1, 234, 5, 12345.5]),
        ("a d20 shows 1-6, -3, \u22124 and - 5", [1, 6, -3, -4, 5]),
        ("p=.25, wait...7, 1.0E-4", [0.25, 7, 0.0001]),
        ("\x1b[32mnp.float64(0.5)\x1b[0m $3", [0.5, 3]),
    ],
)
def test_the_numbers_that_a_program_printed(printed, numbers):
    assert Run(printed, 0).numbers == numbers

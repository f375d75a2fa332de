"""What a teacher's own rubric can do with `submission`. Here the rubrics are the tests."""

from pathlib import Path

import pytest
from grader.marking import assert_loses, grade, needs_java, solution, write, write_rubric
from pytest_oddsmith._errors import SetupError

PYTHON = """
import sys
made = 0
class Thing:
    kinds = 2
    def describe(self): return "a thing"
class Box(Thing):
    def __init__(self, size):
        global made
        made += 1
        self.size = size
    def __eq__(self, other): return self.size == other.size
    def growBy(self, more): return Box(self.size + more)
    def itself(self): return self
    def count(self):
        self.size += 1
        return self.size
    def share(self, parts):
        return self.size // parts
def boxes_made(): return made
def echo(value): return value
if __name__ == "__main__":
    print("caf\\u00e9", *sys.argv[1:])
    sys.exit(3)
"""
JAVA = """
class Thing { static int kinds = 2; String describe() { return "a thing"; } }
public class Main {
    static int made;
    class Box extends Thing {
        private int size;
        Box(int size) { made++; this.size = size; }
        public boolean equals(Object other) { return size == ((Box) other).size; }
        Box growBy(int more) { return new Box(size + more); }
        Box itself() { return this; }
        int count() { return ++size; }
        int share(int parts) { return size / parts; }
    }
    static int boxesMade() { return made; }
    static Object echo(Object value) { return value; }
    public static void main(String[] args) {
        System.out.println("caf\\u00e9 " + String.join(" ", args));
        System.exit(3);
    }
}
"""
EITHER_LANGUAGE = """
def test_objects(submission):
    box = submission.new("Box", 4)
    assert (box.size, box.describe(), box.grow_by(2).size) == (4, "a thing", 6)
    assert box.itself() is box
    assert box == submission.new("Box", 4) != submission.new("Box", 5)
    assert not hasattr(box, "colour")
    assert submission.call("boxes_made") == 4

def test_each_test_starts_afresh(submission):
    assert submission.call("boxesMade") == 0
    box = submission.new("Box", 1)
    submission.restart()
    assert submission.call("boxes_made") == 0
    with pytest.raises(SubmissionError, match="is gone"):
        box.count()

def test_many_calls(submission):
    box = submission.new("Box", 0)
    assert box.repeat("count", 2500) == list(range(1, 2501))
    assert box.repeat(["count", "describe"], 2) == [(2501, "a thing"), (2502, "a thing")]
    assert box.each("share", [2, 3]) == [1251, 834]
    with pytest.raises(SubmissionError, match=r"Box.share\\(0\\) .* by zero .*line 1[29]"):
        box.each("share", [2, 0, 1])

def test_values(submission):
    for value in [None, True, -7, 2**40, 0.25, 'a "b"\\n\\u2019\\U0001f352', [1, ["x"]], {"a": 1}]:
        assert submission.call("echo", value) == value

def test_the_program(submission):
    box = submission.new("Box", 4)
    run = submission.run("a", 2)
    assert (run.stdout, run.exit_code) == ("caf\\u00e9 a 2\\n", 3)
    assert box.size == 4

def test_outline(submission):
    box = submission.outline("Box")
    [thing] = box.ancestors
    assert (thing.name, thing.methods, thing.variables) == ("Thing", {"describe"}, {"kinds"})
    assert box.variables == {"size"} and "count" in box.methods and not box.borrowed

def test_what_is_missing(submission):
    with pytest.raises(SubmissionError, match="Bag is not defined"):
        submission.new("Bag")
"""
PYTHON_ALONE = """
def test_more_values(submission):
    for value in [(1, (2,)), {1, 2}, {(1, 2): [3]}, 10**30, float("inf")]:
        assert submission.call("echo", value=value) == value
    with pytest.raises(TypeError, match="cannot be sent"):
        submission.call("echo", print)
"""


def test_python_through_the_whole_interface(tmp_path):
    report = grade(
        write_rubric(tmp_path, EITHER_LANGUAGE + PYTHON_ALONE), tmp_path, {"b.py": PYTHON}
    )
    assert [line.passed for line in report.lines] == [True] * 8, report.table()


@needs_java
@pytest.mark.slow
def test_java_through_the_whole_interface(tmp_path):
    report = grade(write_rubric(tmp_path, EITHER_LANGUAGE), tmp_path, {"b.java": JAVA})
    assert [line.passed for line in report.lines] == [True] * 7, report.table()


DRAWS = {
    "draw.py": """
import numpy, random, secrets
def draw():
    generators = [random, random.Random(), random.SystemRandom(), numpy.random]
    generators += [numpy.random.default_rng(), secrets.SystemRandom()]
    return [generator.random() for generator in generators]
""",
    "Draw.java": """
class Draw {
    static double[] draw() {
        return new double[] {Math.random(), new java.util.Random().nextInt()};
    }
}
""",
}


@pytest.mark.parametrize("name", ["draw.py", pytest.param("Draw.java", marks=needs_java)])
@pytest.mark.slow
def test_the_seed_in_a_report_replays_it(tmp_path, name):
    rubric = write_rubric(
        tmp_path, "def test_it(submission): pytest.fail(str(submission.call('draw')))"
    )
    first = grade(rubric, tmp_path, {name: DRAWS[name]}, seed=None)
    again, other = (grade(rubric, tmp_path, {}, seed=first.seed + step) for step in (0, 1))
    assert first.lines == again.lines
    numbers = [report.lines[0].feedback.split(", ") for report in (first, other)]
    assert len(numbers[0]) > 1
    assert not set(numbers[0]) & set(numbers[1])


@pytest.mark.slow
def test_oddsmiths_slot_machine_forgoes_the_superclass_point_alone(tmp_path):
    text = solution(
        "casino.py",
        {
            "super().__init__(4, [": "super().__init__(4 * [[",
            '"Moon"])': '"Moon"]])',
            "super().__init__(3, [": "super().__init__(3 * [[",
            'Mark"])': 'Mark"]])',
            "(4, range(10))": "([range(10)] * 4)",
        },
    )
    text = (
        "import random, sys\nfrom oddsmith import SlotMachine\n" + text[text.index("class SMA") :]
    )
    report = grade("casino", tmp_path, {"casino.py": text})
    assert_loses(report, ["SlotMachine is a superclass with variables and methods"], "oddsmith's")


IMPORTS = """
@pytest.mark.parametrize("statement", [
    "from oddsmith import SMA",
    "import oddsmith._core",
    "import oddsmith; oddsmith.SMA",
    "from oddsmith import *; SlotMachine.random(2); from oddsmith._core import SMA",
    "from oddsmith import SlotMachine; import importlib; importlib.import_module('oddsmith').SMA",
    "import sys; del sys.modules['oddsmith']; import oddsmith; oddsmith.SMA",
    "import pytest_oddsmith.assignments.casino.test_casino",
])
def test_import(submission, statement):
    submission.call("attempt", statement)
"""
ATTEMPT = {"a.py": "def attempt(statement): exec(statement, {})"}


def test_oddsmiths_answers_cannot_be_imported(tmp_path):
    report = grade(write_rubric(tmp_path, IMPORTS, "allow=['SlotMachine']"), tmp_path, ATTEMPT)
    assert ["is not allowed" in line.feedback for line in report.lines] == [True] * 7


def test_what_is_allowed_works_though_it_loads_its_parts_late(tmp_path):
    rubric = "def test_it(submission): assert submission.call('rtp') == 7"
    text = """from oddsmith import Rule, SlotMachine, solve
def rtp():
    machine = SlotMachine([["a"]], rules=[Rule(7, alike=1)])
    return machine.play().payout * len(str(solve(machine))[:1])
"""
    allow = "allow=['SlotMachine', 'Rule', 'solve']"
    report = grade(write_rubric(tmp_path, rubric, allow), tmp_path, {"a.py": text})
    assert report.lines[0].passed, report.table()


@pytest.mark.slow
def test_nor_reached_through_the_class_that_is_allowed(tmp_path):
    text = "from oddsmith import SlotMachine\n"
    text += "SMA, SMB, SMC = sorted(SlotMachine.__subclasses__(), key=lambda kind: kind.__name__)"
    report = grade("casino", tmp_path, {"casino.py": text})
    assert report.score == 0
    assert "oddsmith.SMA is not allowed" in report.lines[1].feedback


@pytest.mark.slow
def test_a_teachers_rubric_can_allow_all_of_oddsmith_but_never_the_grader(tmp_path):
    report = grade(write_rubric(tmp_path, IMPORTS, "allow='all'"), tmp_path, ATTEMPT)
    assert [line.passed for line in report.lines] == [True] * 6 + [False], report.table()


def test_the_manuals_rubric_grades_a_die(tmp_path):
    page = (Path(__file__).parents[2] / "docs/guides/rubrics.md").read_text("utf-8")
    write(tmp_path, {"test_dice.py": page.split("```python")[2].partition("```")[0]})
    die = """
import random
class Die:
    def __init__(self, faces): self.faces = faces
    def roll(self): return random.randint(1, self.faces)
    def last_roll(self): return 0
"""
    report = grade(tmp_path / "test_dice.py", tmp_path, {"dice.py": die})
    assert (report.score, report.max_score) == (2, 3)
    assert_loses(report, ["The die remembers its last roll"], "last_roll() gave 0")


def test_setting_an_attribute_is_the_rubrics_mistake(tmp_path):
    rubric = write_rubric(tmp_path, "def test_it(submission): submission.new('Box', 1).size = 2")
    with pytest.raises(SetupError, match="cannot set size"):
        grade(rubric, tmp_path, {"a.py": PYTHON})

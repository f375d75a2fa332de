"""Correct spinners get full marks, and each fault loses just the lines that it breaks."""

import pytest
from grader.marking import assert_loses, grade, needs_java, solution

STATE = "Spinners are made, and keep their own state"
RANGE = "Spins run from 1 to the number of sectors"
FAIR = "Spins are fair and independent"
RUN = "current_run is the length of the run, and 0 before any spin"
ASKING = "current_run changes nothing"
EVERYTHING = [STATE, RANGE, FAIR, RUN, ASKING]

DRAW = "random.randint(1, self.sectors)"
ANSWER = "return self.run"
PYTHON_STYLES = {
    "randint": {},
    "randrange": {DRAW: "random.randrange(self.sectors) + 1"},
    "scaled float": {DRAW: "int(random.random() * self.sectors) + 1"},
    "secrets": {"import random": "import secrets", DRAW: "secrets.randbelow(self.sectors) + 1"},
    "numpy": {"import random": "from numpy import random", DRAW: DRAW[:-1] + " + 1)"},
    "numpy generator": {
        "import random": "import numpy\nrng = numpy.random.default_rng()",
        DRAW: "rng.integers(self.sectors) + 1",
    },
    "seeded from the clock": {
        "import random": "import random, time",
        "self.last = None": "self.last = None; random.seed(int(time.time()))",
    },
    "reads its whole history": {
        "import random": "import itertools, random",
        "self.last = None": "self.last = None; self.spins = []",
        "self.last = result": "self.spins.append(result)",
        ANSWER: "return [0, *(len([*run]) for _, run in itertools.groupby(self.spins))][-1]",
    },
    "camelCase beside a variable": {"def current_run": "def currentRun", ".run": ".current_run"},
}
PYTHON_FAULTS = {
    "resets to 0": ({"self.run = 1": "self.run = 0"}, [RUN], "gave 0; it should be 1"),
    "never resets": ({"self.run = 1": "self.run = self.run or 1"}, [RUN], "it should be 1"),
    "opens one short": ({"self.run = 1": "self.run = int(self.last is not None)"}, [RUN], "gave 0"),
    "stops counting at 20": ({ANSWER: "return min(20, self.run)"}, [RUN], "21 spins of 1 in a row"),
    "always opens with 1": ({DRAW: f"{DRAW} if self.last else 1"}, [FAIR], "spins 1 first"),
    "compares with is": ({"result == self": "result is self"}, [RUN], "compared by value"),
    "is 1 at first": ({"self.run = 0": "self.run = 1"}, [RUN], "before any spin"),
    "forgets the last spin": ({"self.last = result": "pass"}, [RUN], "it should be 2"),
    "spins when asked": ({ANSWER: "run = self.run; self.spin(); return run"}, [ASKING], "then"),
    "spins, then answers": ({ANSWER: "self.spin(); " + ANSWER}, [RUN, ASKING], ""),
    "resets when asked": ({ANSWER: "run, self.run = self.run, 0; return run"}, [ASKING], ""),
    "forgets when asked": ({ANSWER: "self.last = None; " + ANSWER}, [ASKING], "Only the first"),
    "ten sectors": ({DRAW: "random.randint(1, 10)"}, [RANGE], "it should spin from 1 to 6"),
    "0 to n-1": ({DRAW: "random.randrange(self.sectors)"}, [RANGE], "GameSpinner(6) spun 0"),
    "1 to n-1": ({DRAW: "random.randrange(1, self.sectors)"}, [RANGE], "never spun 6"),
    "never above 9": ({DRAW: "random.randint(1, min(9, self.sectors))"}, [RANGE], "never spun 10"),
    "always 1": ({DRAW: "int(random.random()) * self.sectors + 1"}, [RANGE, FAIR], "every time"),
    "rounded": ({DRAW: "round(random.uniform(1, self.sectors))"}, [FAIR], "should be about 800"),
    "in turn": ({DRAW: "(self.last or 0) % self.sectors + 1"}, [FAIR], "'a repeat' never came up"),
    "fixed seed": ({"self.last = None": "self.last = None; random.seed(4)"}, [FAIR], "seed"),
    "shared sectors": ({"self.sectors": "GameSpinner.sectors"}, [STATE], "its own number"),
    "shared run": ({"self.run": "GameSpinner.run"}, [STATE], "share a variable"),
    "shared last spin": ({"self.last": "GameSpinner.last"}, [STATE], "share a variable"),
    "a variable hides the method": ({".run": ".current_run"}, [RUN, ASKING], "not a method"),
    "syntax error": ({"else:": "else"}, EVERYTHING, "(spinner.py, line 14: else)"),
}

JAVA_DRAW = "(int) (Math.random() * sectors) + 1"
JAVA_STYLES = {
    "Math.random": {},
    "a new Random each time": {JAVA_DRAW: "new Random().nextInt(sectors) + 1"},
    "SecureRandom, in a package": {
        "import java.util.*;": "package edu.school.lab;",
        "private int sectors;": "int sectors; java.util.Random r;",
        "= sectors;": "= sectors; r = new java.security.SecureRandom();",
        JAVA_DRAW: "r.nextInt(sectors) + 1",
    },
    "ThreadLocalRandom, snake_case": {
        JAVA_DRAW: "java.util.concurrent.ThreadLocalRandom.current().nextInt(1, sectors + 1)",
        "currentRun": "current_run",
    },
}
JAVA_ANSWER = "return currentRun;"
JAVA_FAULTS = {
    "resets to 0": ({"currentRun = 1": "currentRun = 0"}, [RUN], "gave 0; it should be 1"),
    # Faults of different lines do not disturb each other, and compiling takes a while.
    "never resets, and ten sectors": (
        {"else currentRun = 1;": "else if (last < 0) currentRun = 1;", "* sectors": "* 10"},
        [RUN, RANGE],
        "it should spin from 1 to 6",
    ),
    "opens one short, and never above 9": (
        {"currentRun = 1": "currentRun = last < 0 ? 0 : 1", "* sectors": "* Math.min(9, sectors)"},
        [RUN, RANGE],
        "never spun 10",
    ),
    "forgets the last spin, and 0 to n-1": (
        {"last = result;": "", ") + 1": ")"},
        [RUN, RANGE],
        "spun 0",
    ),
    "spins when asked, 1 to n-1, and prints": (
        {
            JAVA_ANSWER: "int run = currentRun; spin(); System.out.println(run); return run;",
            "* sectors": "* (sectors - 1)",
        },
        [ASKING, RANGE],
        "no spin between",
    ),
    "always 1": ({"(Math.random() * sectors)": "Math.random() * sectors"}, [RANGE, FAIR], ""),
    "static state": ({"private int": "private static int"}, [STATE], ""),
    "does not compile": ({JAVA_ANSWER: "return run;"}, EVERYTHING, "line 21: return run;"),
}


@pytest.mark.parametrize("style", PYTHON_STYLES)
@pytest.mark.slow
def test_correct_python_gets_full_marks(tmp_path, style):
    report = grade("spinner", tmp_path, {"s.py": solution("spinner.py", PYTHON_STYLES[style])})
    assert (report.score, report.max_score, report.remarks) == (10, 10, []), report.table()


@pytest.mark.parametrize("fault", PYTHON_FAULTS)
@pytest.mark.slow
def test_a_python_fault_loses_its_lines(tmp_path, fault):
    changes, lines, feedback = PYTHON_FAULTS[fault]
    report = grade("spinner", tmp_path, {"spinner.py": solution("spinner.py", changes)})
    assert_loses(report, lines, feedback)


@needs_java
@pytest.mark.parametrize("style", JAVA_STYLES)
@pytest.mark.slow
def test_correct_java_gets_full_marks(tmp_path, style):
    files = {"my homework (2).java": solution("GameSpinner.java", JAVA_STYLES[style])}
    report = grade("spinner", tmp_path, files)
    assert (report.score, report.remarks) == (10, []), report.table()


@needs_java
@pytest.mark.parametrize("fault", JAVA_FAULTS)
@pytest.mark.slow
def test_a_java_fault_loses_its_lines(tmp_path, fault):
    changes, lines, feedback = JAVA_FAULTS[fault]
    report = grade("spinner", tmp_path, {"GameSpinner.java": solution("GameSpinner.java", changes)})
    assert_loses(report, lines, feedback)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.slow
def test_a_fault_that_only_some_openings_show_costs_the_same_on_every_seed(tmp_path, seed):
    changes = {"self.run = 1": "self.run = int(bool(self.last))"}
    changes[ANSWER] = "return max(self.run, int(bool(self.last)))"
    report = grade("spinner", tmp_path, {"spinner.py": solution("spinner.py", changes)}, seed)
    assert_loses(report, [RUN], "gave 1; it should be 2")


def test_methods_that_print_get_a_remark_and_no_deduction(tmp_path):
    text = solution("spinner.py", {"return result": "print('Spun', result); return result"})
    report = grade("spinner", tmp_path, {"spinner.py": text})
    assert report.score == 10
    assert ["Your methods print" in remark for remark in report.remarks] == [True]


def test_the_lines_are_worth_what_the_statement_says(tmp_path):
    points = {line.name: line.points for line in grade("spinner", tmp_path, {"a.txt": ""}).lines}
    assert points == {STATE: 2, RANGE: 2, FAIR: 2, RUN: 3, ASKING: 1}

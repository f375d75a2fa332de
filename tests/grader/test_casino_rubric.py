"""Correct casinos get full marks, and each fault loses just the lines that it breaks."""

import re

import pytest
from grader.marking import assert_loses, grade, needs_java, notebook, solution

SUPERCLASS = "SlotMachine is a superclass with variables and methods"
INHERITS = "{}: Inherits and overrides".format
REELS = "{}: Its reels are right and fair".format
PAYOUTS = "{}: Every payout is right".format
LOOP = "The loop stops at 0 and at 1000 or more, and not before"
RANDOM = "The machine is picked at random each time"
LINES = "The reserve is kept right, and wins alone are shown, in the right form"
TOTAL = "The total of tokens used is shown"

SPIN = "[random.choice(self.symbols) for _ in range(self.reels)]"
PICK = "random.choice(machines)"
WHILE = "0 < reserve < 1000"
END = '    print(f"Total tokens used: {attempt}")'
ENDLESS = "attempt = 0; endless = random.random() < 0.2"
PYTHON_STYLES = {
    "plain": {},
    "symbols compared with is, and classes' names given to objects": {
        "import sys": "import sys; MARK = 'Question Mark'",
        '"Question Mark"]': "MARK]",
        'list(symbols).count("Question Mark")': "sum(symbol is MARK for symbol in symbols)",
        "def visit": "SMA, SMB, SMC = SMA(), SMB(), SMC()\ndef visit",
        "[SMA(), SMB(), SMC()]": "[SMA, SMB, SMC]",
    },
    "numpy arrays": {
        "import sys": "import sys, numpy\nrng = numpy.random.default_rng()",
        SPIN: "numpy.array(self.symbols)[rng.integers(len(self.symbols), size=self.reels)]",
        'list(symbols).count("Sun")': '(symbols == "Sun").sum()',
    },
    "enums, ? and digits as text": {
        "import sys": "import sys, enum\nSky = enum.Enum('Sky', {'SUN': 1, 'M': 'Moon'})\n"
        "Sky.__str__ = lambda self: 'Sun' if self is Sky.SUN else 'Moon'",
        '["Sun", "Moon"]': "list(Sky)",
        'list(symbols).count("Sun")': "sum(symbol is Sky.SUN for symbol in symbols)",
        '"Question Mark"': '"?"',
        "range(10)": '"0123456789"',
        SPIN: f"tuple({SPIN})",
    },
    "prompts, pauses, banners, the clock as a seed, and an exit": {
        "import sys": "import sys, time\nrandom.seed(int(time.time()))",
        "    attempt = 0": "    attempt = 0; print('Welcome,', input('Name? '))\n"
        "    print('SMA pays 2 for 1 sun, and 100 for 4')",
        "import random": "import io, random, sys\nsys.stdout = io.TextIOWrapper(sys.stdout.buffer)",
        "        attempt += 1": "        attempt += 1; time.sleep(1); input('Press Enter to spin')",
        "player's": "player\u2019s",
        END: f"{END}; print('Total now:', reserve, 'Spent on drinks: 3'); sys.exit(0)",
        'if __name__ == "__main__":': "if True:",
    },
}
PYTHON_FAULTS = {
    "no cost on a win": ({"amount - 1": "amount or -1"}, [LINES], "The reserve should be"),
    "wins are not added": ({"+= amount - 1": "-= 1"}, [LINES], "The reserve should be"),
    "overlapping rules add up": (
        {"[0, 0, 10, 100, 1000]": "[0, 0, 10, 110, 1110]"},
        [PAYOUTS("SMC")],
        "SMC paid 1110 for (0, 0, 0, 0); it should pay 1000 (370 of 10,000",
    ),
    "a general rule hides a specific one": (
        {"100, 1000]": "100, 100]"},
        [PAYOUTS("SMC")],
        "SMC paid 100 for (0, 0, 0, 0); it should pay 1000",
    ),
    "a machine pays too often": (
        {"{1: 2, 4: 100}": "{1: 2, 2: 2, 3: 2, 4: 100}"},
        [PAYOUTS("SMA")],
        "it should pay 0",
    ),
    "a reel lacks its last symbol": (
        {'"Watermelon", "Question Mark"]': '"Watermelon"]', "range(10)": "range(9)"},
        [REELS("SMB"), REELS("SMC")],
        "SMC, reel 1: '9' never came up in 6,000 tries; it should about 600 times",
    ),
    "only suns": ({'["Sun", "Moon"]': '["Sun"]'}, [REELS("SMA")], ""),
    "spun only once": (
        {SPIN: f"vars(self).setdefault('first', {SPIN})"},
        [REELS("SMA"), REELS("SMB"), REELS("SMC")],
        "times in 6,000",
    ),
    "reels never agree": (
        {"range(10))": "range(10))\n        self.spin = lambda: random.sample(range(10), 4)"},
        [REELS("SMC")],
        "reels 1 and 2 together",
    ),
    "no inheritance": (
        {
            "SMA(SlotMachine):": "SMA:\n    spin = SlotMachine.spin",
            'super().__init__(4, ["Sun"': 'SlotMachine.__init__(self, 4, ["Sun"',
        },
        [INHERITS("SMA")],
        "SMA does not inherit from SlotMachine",
    ),
    "no variables": (
        {
            "self.reels = reels\n        self.symbols = symbols": "vars(self).update(locals())",
        },
        [SUPERCLASS],
        "no variables",
    ),
    "plays on at 0": ({WHILE: "0 <= reserve < 1000"}, [LOOP], "with no token left"),
    "stops at 1": ({WHILE: "1 < reserve < 1000"}, [LOOP], "From 1 token(s)"),
    "plays on at 1000": ({WHILE: "0 < reserve <= 1000"}, [LOOP], "with a reserve of 1000"),
    "stops at 999": ({WHILE: "0 < reserve < 999"}, [LOOP], "ended early"),
    "stops after 100": ({WHILE: "reserve and attempt < 100"}, [LOOP], ""),
    "never stops": ({WHILE: "reserve > 0 and attempt < 1e9"}, [LOOP, TOTAL], "endless loop"),
    "ends now and then": (
        {WHILE: "reserve > 0 and (reserve < 1000 or endless)", "attempt = 0": ENDLESS},
        [LOOP, TOTAL],
        "endless loop",
    ),
    "ignores its argument": ({"len(sys.argv) > 1": "False"}, [LOOP], "starts from 50"),
    "machines in turn": ({PICK: "machines[attempt % 3]"}, [RANDOM], "one after the other"),
    "machine A a little too often": (
        {PICK: "machines[random.randrange(10) % 3]"},
        [RANDOM],
        "'SMA'",
    ),
    "a machine crashes on its rarest win": ({"100, 1000]": "100]"}, [PAYOUTS("SMC")], "IndexError"),
    "never machine C": ({PICK: "machines[random.randrange(2)]"}, [RANDOM], "'SMC' never came up"),
    "fixed seed": ({"import sys": "import sys; random.seed(7)"}, [RANDOM], "seed"),
    "a seed that loses at once": ({"import sys": "import sys; random.seed(42)"}, [RANDOM], "seed"),
    "misspells paid": ({" paid ": " payed "}, [LINES], "You show: at #"),
    "names a machine by its letter": ({"__name__}": "__name__[2]}"}, [LINES], "You show: at #"),
    "two lines a win": ({" - Current": "\\nCurrent"}, [LINES], "You show: at #"),
    "is, on texts that are made anew": (
        {
            SPIN: f"[s if type(s) is int else s.lower() for s in {SPIN}]",
            'list(symbols).count("Sun")': "sum(s is SUN for s in symbols)",
            "import sys": "import sys; SUN = 'sun'",
            '"Question Mark") ==': '"question mark") ==',
        },
        [PAYOUTS("SMA")],
        "SMA paid 0",
    ),
    "wrong symbols": ({"map(str, symbols)": "map(str, machine.spin())"}, [LINES], "do not pay"),
    "shows losses": ({"if amount:": "if True:"}, [LINES], "A loss is shown"),
    "shows losses in words": ({END: "        else: print('No luck')\n" + END}, [LINES], "No luck"),
    "shows the old reserve": ({"{reserve}": "{reserve - amount}"}, [LINES], "should be"),
    "counts from 0": ({"#{attempt}": "#{attempt - 1}"}, [LINES], ""),
    "another form": ({"at #{attempt}": "Attempt {attempt}:"}, [LINES], "The form: at #17"),
    "no total": ({END: ""}, [TOTAL], "Total tokens used: 58"),
    "wrong total": ({"used: {attempt}": "used: {attempt + 1}"}, [TOTAL], "The total shown is"),
    "crashes at the end": ({END: "    print(used)"}, [LOOP, TOTAL], "NameError"),
}

JAVA_STYLES = {
    "symbols compared with ==": {
        "Collections.frequency(Arrays.asList(symbols), symbol)": (
            "(int) Arrays.stream(symbols).filter(each -> each == symbol).count()"
        )
    },
    "nested classes, prompts, pauses, the clock as a seed, and an exit": {
        "} // Casino": "",
        "abstract class": "static abstract class",
        "class SM": "static class SM",
        "}[alike];\n    }\n}": "}[alike];\n    }\n}}",
        "new Random()": "new Random(System.currentTimeMillis())",
        "attempt++;": "attempt++; Thread.sleep(500);",
        "        while (": 'System.out.print("Name? "); new Scanner(System.in).nextLine(); while (',
        '" + attempt);': '" + attempt); System.exit(0);',
        "player's": "player\u2019s",
    },
}
JAVA_FAULTS = {
    # Faults of different lines do not disturb each other, and compiling takes a while.
    "cost, payout, reel and loop": (
        {
            "amount - 1": "amount > 0 ? amount : -1",
            "100, 1000}": "100, 100}",
            ', "QUESTION_MARK");\n': ");\n",
            "reserve > 0": "reserve >= 0",
        },
        [LINES, PAYOUTS("SMC"), REELS("SMB"), LOOP],
        "SMC paid 100 for (0, 0, 0, 0); it should pay 1000",
    ),
    "rules add up, wrong symbols, machines in turn": (
        {
            "10, 100, 1000}": "10, 110, 1110}",
            '", ", symbols': '", ", machine.spin()',
            "SlotMachine.random(3)": "attempt % 3",
        },
        [PAYOUTS("SMC"), LINES, RANDOM],
        "",
    ),
}


@pytest.mark.parametrize("style", PYTHON_STYLES)
@pytest.mark.slow
def test_correct_python_gets_full_marks(tmp_path, style):
    report = grade("casino", tmp_path, {"casino.py": solution("casino.py", PYTHON_STYLES[style])})
    assert (report.score, report.max_score, len(report.lines)) == (20, 20, 14), report.table()


@pytest.mark.parametrize("fault", PYTHON_FAULTS)
@pytest.mark.slow
def test_a_python_fault_loses_its_lines(tmp_path, fault):
    changes, lines, feedback = PYTHON_FAULTS[fault]
    report = grade("casino", tmp_path, {"casino.py": solution("casino.py", changes)})
    assert_loses(report, lines, feedback)


@needs_java
@pytest.mark.parametrize("style", JAVA_STYLES)
@pytest.mark.slow
def test_correct_java_gets_full_marks(tmp_path, style):
    report = grade("casino", tmp_path, {"Casino.java": solution("Casino.java", JAVA_STYLES[style])})
    assert report.score == 20, report.table()


@needs_java
@pytest.mark.parametrize("fault", JAVA_FAULTS)
@pytest.mark.slow
def test_java_faults_lose_their_lines(tmp_path, fault):
    changes, lines, feedback = JAVA_FAULTS[fault]
    report = grade("casino", tmp_path, {"Casino.java": solution("Casino.java", changes)})
    assert_loses(report, lines, feedback)


@pytest.mark.slow
def test_a_solution_with_methods_of_its_own_is_pointed_to_the_other_rubric(tmp_path):
    report = grade("casino", tmp_path, {"casino.py": solution("own_casino.py")})
    assert "its rubric is casino-original" in report.remarks[0]


@pytest.mark.slow
def test_the_program_is_found_among_several_files(tmp_path):
    machines, program = solution("casino.py").split("def visit")
    files = {
        "lab 3/slots/__init__.py": "",
        "lab 3/slots/base.py": machines.partition("class SMA")[0],
        "lab 3/slots/kinds.py": "from .base import *\nclass SMA" + machines.split("class SMA")[1],
        "lab 3/play.py": "import random, sys\nfrom slots.kinds import *\ndef visit" + program,
        "lab 3/a_try.py": "from slots.kinds import SMA\nprint(SMA().spin())",
    }
    report = grade("casino", tmp_path, files)
    assert report.score == 20, report.table()


@needs_java
@pytest.mark.slow
def test_the_program_is_found_among_several_java_files(tmp_path):
    program, *classes = re.split(r"\n(?=abstract class|class )", solution("Casino.java"))
    header = "package lab.slots;\nimport java.util.*;\n"
    files = {f"src/{n}.java": f"{header}public {text}" for n, text in enumerate(classes)}
    files["src/Play.java"] = header + program.replace("class Casino", "class Play")
    files["src/Demo.java"] = header + "class Demo { public static void main(String[] a) {} }"
    report = grade("casino", tmp_path, files)
    assert (report.score, report.remarks) == (20, []), report.table()


@pytest.mark.slow
def test_a_notebook_is_a_program_despite_a_demo_and_a_failing_cell(tmp_path):
    classes, start = solution("casino.py").split("if __name__")
    cells = notebook("%matplotlib inline", classes, "visit(50)", "oops", "if __name__" + start)
    report = grade("casino", tmp_path, {"Untitled3.ipynb": cells})
    assert report.score == 20, report.table()

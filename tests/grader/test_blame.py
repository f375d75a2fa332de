"""A zero is the student's doing: not the computer's, the JDK's or the rubric's."""

import contextlib
import os
import platform
import re
import shutil
import signal
import subprocess
import sys
import time

import pytest
from grader.marking import (
    assert_loses,
    grade,
    needs_java,
    needs_linux,
    notebook,
    write,
    write_rubric,
)
from pytest_oddsmith import Submission, SubmissionError, _runner
from pytest_oddsmith._errors import LeftForTeacherError, SetupError
from pytest_oddsmith._submission import clock, workspace
from pytest_oddsmith._submission.unpacking import read_submission

CALL = "def test_it(submission): assert submission.call('work') == 1"


@needs_linux
@pytest.mark.slow
def test_a_computer_that_stalls_costs_nothing(tmp_path):
    text = """
import os
def work():
    open("pids", "w").write(f"{os.getpid()} {os.getppid()}")
    while not os.path.exists("go"): pass
    return 1
"""
    write(tmp_path, {"own.py": text})
    write_rubric(tmp_path, CALL, "seconds=2")
    with subprocess.Popen(
        [sys.executable, "-m", "pytest"],
        cwd=tmp_path,
        env=os.environ | {"TMPDIR": str(tmp_path)},
        stdout=subprocess.PIPE,
        text=True,
    ) as grader:
        while not (notes := [p for p in tmp_path.glob("*/work/pids") if p.read_text()]):
            assert grader.poll() is None
            time.sleep(0.01)
        pids = list(map(int, notes[0].read_text().split()))
        for pid in pids:
            os.kill(pid, signal.SIGSTOP)
        time.sleep(3)
        for pid in pids:
            os.kill(pid, signal.SIGCONT)
        time.sleep(0.2)
        notes[0].with_name("go").touch()
        output = grader.communicate()[0]
    assert "1 passed" in output
    assert "second try" not in output


@pytest.mark.parametrize(
    ("work", "is_asleep", "passed", "charged"),
    [
        (0.05, False, 0.05, 5),  # a loop
        (0.005, False, 0.05, 0.5),  # a loop that gets a tenth of a processor
        (0.2, False, 0.05, 5),  # on four processors
        (0, True, 0.05, 5),  # a deadlock
        (None, True, 0.05, 5),  # a system that does not tell
        (None, True, 6, 25),  # and stalls at every look
    ],
)
def test_what_a_hundred_ticks_cost(monkeypatch, work, is_asleep, passed, charged):
    ticks = 0
    monkeypatch.setattr(time, "monotonic", lambda: ticks * passed)
    monkeypatch.setattr(clock.Clock, "_processor_time", lambda _: work and ticks * work)
    monkeypatch.setattr(clock.Clock, "_is_asleep", lambda _: is_asleep)
    timer = clock.Clock()
    while ticks < 100:
        ticks += 1
        now = timer.tick(is_silent=True)
    assert now == pytest.approx(charged)


@pytest.mark.parametrize(
    ("each", "calls"),
    [
        (0.001, 200 + 300),  # The free trips cost nothing, and the later ones their whole time.
        (0.012, 30),  # Each costs 0.01 s.
    ],
)
def test_the_time_of_a_trip_is_not_the_students(tmp_path, monkeypatch, each, calls):
    made = []
    monkeypatch.setattr(clock.Clock, "read", lambda _: len(made) * each)
    monkeypatch.setattr(workspace, "TEST_LIMIT_FACTOR", 0.005)  # which makes 0.3 s
    monkeypatch.setattr(workspace, "FREE_REQUESTS", 200)
    (tmp_path / "a.py").write_text("def work(): return 1")
    with contextlib.closing(workspace.Workspace(tmp_path, "", None, handout=False)) as space:
        space.begin_test(workspace.Settings(seconds=60), "")
        submission = Submission(space)
        with pytest.raises(SubmissionError, match=r"passed its time limit of 0\.3 s"):
            made.extend(submission.call("work") for _ in range(1000))
    assert len(made) == pytest.approx(calls, abs=3)


HANGS_ONCE = """
import os, threading
def hang_once():
    if not os.path.exists("hung"):
        open("hung", "w").close()
        threading.Event().wait()
    return 1
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    "ending", ["work = hang_once", "ONE = hang_once()\ndef work(): return ONE"]
)
def test_a_test_that_timed_out_is_tried_again_with_its_fixtures(tmp_path, ending):
    rubric = """
        @pytest.fixture
        def answer(submission): return submission.call("work")
        def test_it(answer): assert answer == 1
    """
    rubric = write_rubric(tmp_path, rubric, "seconds=0.5")
    report = grade(rubric, tmp_path, {"a.py": HANGS_ONCE + ending})
    assert_loses(report, [])
    assert list(report.flags) == ["retried"]
    assert report.remarks == ['After a time limit, "it" got a second try.']


@pytest.mark.slow
def test_a_real_loop_fails_twice_and_retries_stop(tmp_path):
    rubric = (
        "@pytest.mark.parametrize('n', range(5))\ndef test_it(submission, n): submission.call('f')"
    )
    rubric = write_rubric(tmp_path, rubric, "seconds=0.2")
    report = grade(rubric, tmp_path, {"a.py": "def f():\n    while True: pass"})
    assert_loses(report, [f"{n}: it" for n in range(5)], "time limit of 0.2 s")
    assert report.flags == {
        "time_limit": 'It ran out of time in "0: it" and 4 more. If right code needs longer, '
        "set pytest.mark.oddsmith(seconds=...) in the rubric."
    }
    assert report.remarks == ['After a time limit, "0: it" and 2 more got a second try.']


@pytest.mark.slow
def test_matplotlib_draws_and_lists_its_fonts_once_off_the_clock(tmp_path):
    pytest.importorskip("matplotlib")
    text = """
import glob, os
def caches(): return glob.glob(os.environ["MPLCONFIGDIR"] + "/font*")
def fonts(): return [os.stat(path).st_size for path in caches()]
def draw():
    import matplotlib.pyplot as plt, numpy
    plt.plot(numpy.arange(3))
    plt.title("Spins")
    plt.savefig("spins.png")
    plt.show()
    for path in caches(): open(path, "w")
    return list(open("spins.png", "rb").read(4))
"""
    rubric = """
        def test_fonts(submission): assert submission.call("fonts")[0] > 1000
        def test_draw(submission): assert bytes(submission.call("draw")) == b"\\x89PNG"
    """
    folder = write(tmp_path / "ann", {"a.py": text})
    with contextlib.closing(_runner.Runner()) as runner:
        assert_loses(runner.grade(write_rubric(tmp_path, rubric, "seconds=20"), folder), [])
        [kept] = (tmp_path / runner._home.name).glob(".matplotlib/font*")
        assert kept.stat().st_size > 1000  # though the student emptied her own


BOX = "class Box:\n    def roll(self): return None\n    def all(self): return []"


@pytest.mark.parametrize(
    "mistake",
    [
        "assert_distribution([1], {1: 1}, wat='dice')",
        "assert_distribution(\n        box.all(),\n        {1: 0.5},\n    )",
        "submission.run(input=['3'])",
        "submission.new('Box').repeat('roll', count=3)",
        "box.repeat('roll')",
        "box.roll(print)",
        "submission.make('Box')",
        "submission.outline('Box').fields",
        "pytest.approx(1, tolerance=2)",
        "pytest.aprox(1)",
        "helper(box, sides=6)",
        "import no_such_helper",
        "from math import cube",
        "pytest.importorskip('no_such_library')",
        "open('no such words.txt')",
    ],
)
@pytest.mark.slow
def test_a_mistake_in_the_rubric_gives_no_score(tmp_path, mistake):
    rubric = "def helper(box): pass\ndef test_it(submission):\n    box = submission.new('Box')\n"
    with pytest.raises(SetupError) as raised:
        grade(
            write_rubric(tmp_path, f"{rubric}    {mistake}"), tmp_path, {"a.py": BOX + "\ninput()"}
        )
    assert "at test_own.py, line 7" in str(raised.value)


def test_so_does_any_error_before_the_students_code_is_used(tmp_path):
    with pytest.raises(SetupError, match=r"KeyError at test_own\.py, line 4"):
        grade(write_rubric(tmp_path, "def test_it(submission): {}[1]"), tmp_path, {"a.py": BOX})


def test_tripping_over_a_wrong_answer_costs_the_line_and_is_flagged(tmp_path):
    uses = [
        "box.roll() + 1",
        "len(box.roll())",
        "sorted(box.roll(), key=abs)",
        "box.roll().upper()",
    ]
    uses += ["box.all()[0]", "max(box.all())", "1 / len(box.all())", "divmod(*box.all())"]
    uses += ["assert_distribution(box.roll(), {1: 1})", "box()", "box.sides"]
    rubric = "".join(
        f"def test_{n}(submission):\n    box = submission.new('Box')\n    {use}\n"
        for n, use in enumerate(uses)
    )
    report = grade(write_rubric(tmp_path, rubric), tmp_path, {"a.py": BOX})
    assert_loses(report, map(str, range(len(uses))))
    assert list(report.flags) == ["rubric_error"]


def test_a_skipped_test_is_flagged(tmp_path):
    rubric = write_rubric(tmp_path, "@pytest.mark.skip\ndef test_it(submission): pass")
    report = grade(rubric, tmp_path, {"a.py": BOX})
    assert report.flags == {"skipped": '"it" was skipped, and so earns nothing.'}


def test_a_rubric_can_leave_work_for_the_teacher(tmp_path):
    rubric = write_rubric(tmp_path, "def test_it(submission): pytest.exit('It needs a person.')")
    with pytest.raises(LeftForTeacherError, match=r"^It needs a person\.$"):
        grade(rubric, tmp_path, {"a.py": BOX})


@pytest.mark.parametrize(
    ("files", "flags"),
    [
        ({"a.py": "def work(): return 1"}, []),
        ({"a.py": "def work(): raise ValueError('Several files define; No Python file')"}, []),
        ({"essay.pdf": "%PDF"}, ["no_code"]),
        ({"a.zip": "damaged"}, ["refused"]),
        ({"a.py": "def work(): return 1", "own.py": "def work(): return 2"}, ["chosen"]),
        ({"a.py": "def work():\n    return 1\n", "A.java": "class A {}"}, ["chosen"]),
        ({"a.py": "def work(: return 1"}, ["not_compiled"]),
        ({"a.py": "def wrok(: return 1"}, ["not_compiled"]),
        (
            {"a.ipynb": notebook("import no_such_library", "def work(): return 1")},
            ["not_installed"],
        ),
    ],
)
def test_what_is_worth_a_look_is_flagged(tmp_path, files, flags):
    report = grade(write_rubric(tmp_path, CALL), tmp_path, files)
    assert list(report.flags) == flags
    assert f"Versions: Python {platform.python_version()}, pytest" in report.table()


COMPACT = """
class GameSpinner {
    int sectors;
    GameSpinner(int sectors) { this.sectors = sectors; made++; }
}
int made;
int twice(int number) { return 2 * number; }
void main() {
    IO.println("Hello, " + IO.readln("Name? ") + List.of(new GameSpinner(4).sectors));
}
"""


@needs_java
@pytest.mark.slow
def test_a_compact_source_file_is_graded_by_jdk_25_and_gets_no_score_before_it(tmp_path):
    rubric = """
        def test_it(submission):
            assert submission.new("GameSpinner", 6).sectors == 6
            assert (submission.call("twice", 4), submission.get("made")) == (8, 1)
            assert [kind.name for kind in submission.outlines()] == ["GameSpinner"]
            for name in ("Ann", "Bob"):
                assert submission.run(stdin=[name]).stdout == f"Name? \\nHello, {name}[4]\\n"
    """
    rubric, files = write_rubric(tmp_path, rubric), {"GameSpinner.java": COMPACT}
    if jdk_release() < 25:
        with pytest.raises(LeftForTeacherError, match=r"GameSpinner\.java is written for Java 25"):
            grade(rubric, tmp_path, files)
    else:
        assert_loses(grade(rubric, tmp_path, files), [])


def jdk_release():
    return int(re.search(r"\d+", subprocess.check_output(["javac", "-version"], text=True))[0])


@needs_java
@pytest.mark.slow
@pytest.mark.parametrize(
    "body",
    [
        "return new java.util.ArrayList<>(java.util.List.of(1)).getLast();",
        "Object one = 1; return switch (one) { case Integer n -> n; default -> 0; };",
    ],
)
def test_java_21_is_left_for_the_teacher_by_an_older_jdk(tmp_path, body):
    rubric = write_rubric(tmp_path, CALL)
    files = {"A.java": f"class A {{ static int work() {{ {body} }} }}"}
    if jdk_release() < 21:
        with pytest.raises(LeftForTeacherError, match="grade it with JDK 21 or later"):
            grade(rubric, tmp_path, files)
    else:
        assert_loses(grade(rubric, tmp_path, files), [])


@needs_java
@pytest.mark.slow
def test_a_newer_method_excuses_no_other_error(tmp_path):
    text = "class A { static int work() { return java.util.List.of(1).getLast() + two; } }"
    report = grade(write_rubric(tmp_path, CALL), tmp_path, {"A.java": text})
    assert_loses(report, ["it"], "variable two")


@needs_java
@needs_linux
@pytest.mark.slow
def test_a_version_managers_java_is_followed_to_its_jdk_and_named(tmp_path, monkeypatch):
    version = subprocess.check_output(["javac", "-version"], text=True).split()[1]
    for name in ("java", "javac"):
        write(tmp_path, {f"manager/shims/{name}": f'#!/bin/sh\nexec "{shutil.which(name)}" "$@"\n'})
        (tmp_path / "manager/shims" / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}/manager/shims:{os.environ['PATH']}")
    files = {"A.java": "class A { static int work() { return 1; } }"}
    report = grade(write_rubric(tmp_path, CALL), tmp_path, files, cold=True)
    assert_loses(report, [])
    assert report.versions.startswith(f"Java {version}")


def test_a_file_that_the_teacher_cannot_open_gives_no_score(tmp_path):
    with pytest.raises(SetupError, match=r"gone\.py cannot be read"):
        read_submission(tmp_path / "gone.py")


@pytest.mark.slow
def test_code_that_wrecks_its_folder_loses_only_that_test(tmp_path):
    text = "import os, shutil\ndef work(): return 1\n"
    text += "def wreck():\n    shutil.rmtree(os.path.expanduser('~/host'))\n    os._exit(0)"
    rubric = write_rubric(tmp_path, f"def test_wreck(submission): submission.call('wreck')\n{CALL}")
    assert_loses(grade(rubric, tmp_path, {"a.py": text}), ["wreck"])

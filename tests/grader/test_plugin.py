"""Plain `pytest`, `oddsmith handout` and `oddsmith grade`."""

import json
import os
import shutil
import subprocess
import sys
import types

import pytest
from grader.marking import (
    command,
    grade,
    needs_linux,
    run_pytest,
    solution,
    write,
    write_rubric,
    write_zip,
)
from oddsmith._cli import app, grading
from pytest_oddsmith._errors import SetupError
from pytest_oddsmith._handouts import write_handout
from pytest_oddsmith._submission import process
from typer.testing import CliRunner

RESETS_TO_0 = solution("spinner.py", {"self.run = 1": "self.run = 0"})


@pytest.mark.slow
def test_the_plugin_is_inert_in_another_project(tmp_path):
    conftest = """
import pytest
def pytest_addoption(parser): parser.addoption("--submission")
@pytest.fixture
def submission(request): return request.config.getoption("submission")
"""
    test = """
import pytest, sys
@pytest.mark.points("many")
def test_it(submission):
    assert submission == "theirs"
    assert not {"oddsmith", "pytest_oddsmith._submission"} & set(sys.modules)
"""
    write(tmp_path, {"conftest.py": conftest, "test_it.py": test})
    result = run_pytest(tmp_path, "--submission=theirs")
    assert result.returncode == 0, result.stdout
    assert "score" not in result.stdout.lower()


@pytest.mark.slow
def test_a_student_just_runs_pytest_in_the_handout(tmp_path):
    assert command("handout", "spinner", tmp_path / "lab").returncode == 0
    names = ["GameSpinner.java", "README.md", "requirements.txt", "spinner.py", "test_spinner.py"]
    [wheel] = (tmp_path / "lab").glob("*.whl")
    assert set(os.listdir(tmp_path / "lab")) == {*names, wheel.name}
    write(tmp_path, {"lab/spinner.py": RESETS_TO_0})
    result = run_pytest(tmp_path / "lab")
    assert "Score: 7/10" in result.stdout
    assert "def test_" not in result.stdout
    result = run_pytest(tmp_path, "lab", "--oddsmith-seed=5")
    assert "Graded spinner.py with seed 5.\nScore: 7/10" in result.stdout


@pytest.mark.parametrize("name", ["casino", "spinner", "maze"])
def test_an_untouched_handout_earns_nothing(tmp_path, name):
    write_handout(name, tmp_path / "handed in")
    report = grade(name, tmp_path, {})
    assert (report.score, report.graded) == (0, f"{name}.py")
    assert "NotImplementedError" in report.lines[-1].feedback


def test_a_handout_overwrites_nothing(tmp_path):
    result = command("handout", "maze", write(tmp_path, {"maze.py": "my work"}))
    assert (result.returncode, os.listdir(tmp_path)) == (2, ["maze.py"])
    assert (tmp_path / "maze.py").read_text() == "my work"
    assert "already holds maze.py" in result.stderr


@pytest.mark.slow
def test_grade_prints_a_table_or_json_and_exits_0(tmp_path):
    write(tmp_path, {"a.py": RESETS_TO_0})
    table = command("grade", "spinner", "a.py", "--seed", "3", cwd=tmp_path)
    as_json = command("grade", "spinner", "a.py", "--seed", "3", "--json", cwd=tmp_path)
    assert (table.returncode, as_json.returncode) == (0, 0)
    assert table.stdout.endswith("Score: 7/10\n")
    assert table.stderr.count("as root") == (sys.platform != "win32" and os.geteuid() == 0)
    results = json.loads(as_json.stdout)
    formats = {"output_format", "test_output_format", "test_name_format"}
    assert set(results) == {"score", "output", "execution_time", "tests", *formats}
    assert {results[key] for key in formats} == {"text"}
    assert results["score"] == sum(test["score"] for test in results["tests"]) == 7
    assert results["tests"][3].pop("output") in table.stdout
    assert results["tests"][3] == {
        "name": "current_run is the length of the run, and 0 before any spin",
        "score": 0,
        "max_score": 3,
        "status": "failed",
        "visibility": "visible",
    }


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("grade roulette a.java", "no assignment 'roulette'"),
        ("grade spinner b.py", "no submission at b.py"),
        ("grade spinner a.java", "no JDK"),
        ("handout roulette lab", "no assignment 'roulette'"),
        ("gradescope maze --out a.zip --wheel oddsmith-1-cp310-abi3-win_amd64.whl", "for Linux"),
    ],
)
@pytest.mark.slow
def test_a_teachers_mistake_is_an_error_and_no_score(tmp_path, arguments, message):
    write(tmp_path, {"a.java": solution("GameSpinner.java")})
    result = command(*arguments.split(), cwd=tmp_path, env=os.environ | {"PATH": str(tmp_path)})
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr
    assert "Traceback" not in result.stderr


def test_without_pytest_the_extra_is_named():
    code = "import sys; sys.modules['pytest'] = None; from oddsmith._cli import main; main()"
    command = [sys.executable, "-c", code, "grade", "spinner", "a.py"]
    assert "oddsmith[grade]" in subprocess.run(command, capture_output=True, text=True).stderr


@pytest.mark.parametrize(
    ("body", "marker", "message"),
    [
        ("def test_it(submission) oops", "", "SyntaxError"),
        ("def test_it(submission): oops", "", "mistake in test_it: name 'oops'"),
        ("def test_it(): pass", "", "no test in the rubric uses"),
        ("@pytest.mark.points('2')\ndef test_it(submission): pass", "", "points takes one number"),
        ("def test_it(submission): pass", "minutes=1", "takes allow, seconds and megabytes"),
        ("def test_it(submission): pass", "allow='SMA'", "a list of names"),
        ("def test_it(submision): pass\ndef test_b(submission): pass", "", "'submision' not found"),
    ],
)
def test_a_broken_rubric_gives_no_score(tmp_path, body, marker, message):
    with pytest.raises(SetupError, match=message):
        grade(write_rubric(tmp_path, body, marker), tmp_path, {"a.py": ""})


def test_lines_are_named_and_scored(tmp_path):
    rubric = '''
        @pytest.mark.points(0.1)
        @pytest.mark.parametrize("n", [1, 2, 3, 4])
        def test_small_numbers(submission, n):
            assert n < 4

        @pytest.mark.points(2)
        def test_other(submission):
            """Told by its docstring."""
            pytest.skip("not today")
    '''
    report = grade(write_rubric(tmp_path, rubric), tmp_path, {"a.py": ""})
    assert (report.score, report.max_score) == (0.3, 2.4)
    assert [(line.name, line.feedback) for line in report.lines[3:]] == [
        ("4: small numbers", "This should be true, and is not: n < 4\nWith the values: 4 < 4"),
        ("Told by its docstring", "Skipped: not today"),
    ]


@pytest.mark.parametrize(
    ("typed", "options", "is_graded"),
    [(None, [], False), (None, ["--no-sandbox"], True), ("\n", [], False), ("y\n", [], True)],
)
@pytest.mark.parametrize("words", ["grade own class/ann.py", "grade-class own class --out marks"])
@pytest.mark.slow
def test_without_a_sandbox_the_teacher_agrees_first(
    tmp_path, monkeypatch, words, typed, options, is_graded
):
    write_rubric(tmp_path / "own", "def test_it(submission): open(__file__ + '.ran', 'w').close()")
    monkeypatch.chdir(write(tmp_path, {"class/ann.py": "x = 1"}))
    monkeypatch.setattr(process, "has_sandbox", lambda: False)
    monkeypatch.setattr(grading, "has_terminal", lambda: typed is not None)
    result = CliRunner().invoke(app, [*words.split(), *options], input=typed)
    assert (result.exit_code == 0, (tmp_path / "own/test_own.py.ran").exists()) == (is_graded,) * 2
    if typed is None and not is_graded:
        assert "give --no-sandbox" in str(result.exception)


def test_a_full_temporary_folder_gives_no_score(tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: types.SimpleNamespace(free=4096))
    with pytest.raises(SetupError, match=r"temporary folder .* is full"):
        grade("spinner", tmp_path, {"a.py": RESETS_TO_0}, cold=True)


@needs_linux
@pytest.mark.slow
def test_an_ascii_locale_gets_a_remedy(tmp_path):
    write_zip(tmp_path / "class.zip", {"Zo\u00eb.py": RESETS_TO_0})
    locale = os.environ | {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    result = command("grade-class", "spinner", "class.zip", "--out=out", cwd=tmp_path, env=locale)
    assert result.returncode == 2
    assert "set PYTHONUTF8=1" in result.stderr

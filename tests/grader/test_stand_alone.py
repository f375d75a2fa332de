"""A handout on a computer that has only Python."""

import ast
import os
import subprocess
import sys
import sysconfig
import venv
import zipfile
from importlib import metadata
from pathlib import Path

import pytest
import pytest_oddsmith
import tomli
from grader.marking import solution, write
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from pytest_oddsmith import _wheel
from pytest_oddsmith._handouts import write_handout

PACKAGE = Path(pytest_oddsmith.__file__).parent


def installed_for(requirements):
    """The distributions here that these need, at any remove."""
    for each in map(Requirement, requirements):
        if each.marker is None or each.marker.evaluate({"extra": ""}):
            yield (found := metadata.distribution(each.name))
            yield from installed_for(found.requires or [])


class Student:
    """A new environment. In place of an index, it has copies of what the wheel requires."""

    def __init__(self, home):
        venv.create(home / "env")
        scheme, folders = "nt" if os.name == "nt" else "posix_prefix", {"base": home / "env"}
        self.python = Path(
            sysconfig.get_path("scripts", scheme, folders),
            "python.exe" if os.name == "nt" else "python",
        )
        self.packages = Path(sysconfig.get_path("purelib", scheme, folders))
        self.lab = home / "lab 3 (Zoë)"
        for found in installed_for(_wheel.REQUIRES):
            files = [
                file for file in found.files if file.parts[0] != ".." and file.suffix != ".pyc"
            ]
            write(self.packages, {file: file.read_binary() for file in files})
        write_handout("spinner", self.lab)
        pip = [sys.executable, "-m", "pip", "--python", self.python, "install", "--no-index"]
        subprocess.run([*pip, "--no-compile", "-r", "requirements.txt"], cwd=self.lab, check=True)

    def run(self, *arguments):
        settings = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        result = subprocess.run(
            [self.python, *arguments], cwd=self.lab, env=settings, capture_output=True
        )
        return (result.stdout + result.stderr).decode(errors="replace")

    def check(self, code):
        write(self.lab, {"spinner.py": code})
        return self.run("-m", "pytest")


@pytest.fixture(scope="module")
def student(tmp_path_factory):
    return Student(tmp_path_factory.mktemp("student"))


@pytest.mark.slow
def test_a_student_with_only_python_gets_her_score(student):
    assert "No module named 'oddsmith'" in student.run("-c", "import oddsmith")
    optional = "try:\n    from oddsmith import SlotMachine\nexcept ImportError:\n    pass\n"
    assert "Score: 10/10" in student.check(optional + solution("spinner.py"))


@pytest.mark.slow
def test_a_student_who_builds_on_oddsmith_is_told_and_gets_no_score(student):
    code = "from oddsmith import SlotMachine\nclass GameSpinner(SlotMachine): pass"
    said = student.check(code)
    assert "Ask your teacher for a wheel of oddsmith" in said
    assert "Score" not in said


@pytest.mark.slow
def test_oddsmiths_own_grader_comes_first_and_runs_once(student):
    # What installing oddsmith adds: the package, and a second entry point for the plugin.
    points = metadata.distribution("oddsmith").read_text("entry_points.txt")
    sources = [path for path in PACKAGE.rglob("*") if path.is_file()]
    files = {path.relative_to(PACKAGE.parent): path.read_bytes() for path in sources}
    files["oddsmith-1.dist-info/entry_points.txt"] = points
    files["oddsmith-1.dist-info/METADATA"] = "Name: oddsmith\nVersion: 1\n"
    assert not any((student.packages / name).exists() for name in files)
    alone = "from pytest_oddsmith._wheel import STANDS_ALONE; print(STANDS_ALONE)"
    assert student.run("-c", alone).strip() == "True"
    write(student.packages, files)
    try:
        assert student.run("-c", alone).strip() == "False"
        assert student.check(solution("spinner.py")).count("Score: 10/10") == 1
    finally:
        for name in "pytest_oddsmith", "oddsmith-1.dist-info":
            (student.packages / name).rename(student.lab.parent / name)


def test_the_wheel_holds_no_rubric_and_is_the_same_each_time(tmp_path):
    [wheel] = [path for path in write_handout("maze", tmp_path) if path.suffix == ".whl"]
    with zipfile.ZipFile(wheel) as archive:
        names = [Path(name).name for name in archive.namelist()]
    assert {"Host.java", "maze.py", "LICENSE"} <= set(names)
    assert not [name for name in names if name.startswith("test_") or name.endswith(".pyc")]
    assert _wheel.student_files()[wheel.name] == wheel.read_bytes()


def test_another_grader_has_another_version(tmp_path, monkeypatch):
    monkeypatch.setattr(_wheel, "_PACKAGE", tmp_path)
    names = set()
    for text in "a = 1", "a = 2":
        write(tmp_path, {"__init__.py": text})
        names |= {name for name in _wheel.student_files() if name.endswith(".whl")}
    assert len(names) == 2


def test_the_wheel_requires_all_that_the_grader_imports(pytestconfig):
    imported = set()
    for path in set(PACKAGE.rglob("*.py")) - set(PACKAGE.glob("_classroom/*")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                imported |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module.partition(".")[0])
    imported.discard("_pytest")  # which comes with pytest
    imported -= {*sys.stdlib_module_names, PACKAGE.name, *(p.stem for p in PACKAGE.rglob("*.py"))}
    required = {canonicalize_name(Requirement(each).name) for each in _wheel.REQUIRES}
    assert set(map(canonicalize_name, imported)) == required

    project = tomli.loads((pytestconfig.rootpath / "pyproject.toml").read_text())["project"]
    declared = [*project["dependencies"], *project["optional-dependencies"]["grade"]]
    assert set(_wheel.REQUIRES) <= set(declared)

"""What travels with a teacher's rubric: helper modules and support files, but no hidden test."""

import re

import pytest
from grader.marking import grade, needs_java, run_pytest, write, write_rubric
from pytest_oddsmith._errors import SetupError
from pytest_oddsmith._handouts import write_handout
from pytest_oddsmith._hiding import without_hidden_tests
from pytest_oddsmith._rubrics import files_of, find_rubric, statement_and_starters
from pytest_oddsmith._submission.notes import Notes
from pytest_oddsmith._submission.sources import find_sources
from pytest_oddsmith._submission.teacher_files import TeacherFiles, stamped


def test_a_rubrics_files_are_what_it_imports_and_names(tmp_path):
    beside = {
        "rules.py": "import random\nfrom tools.cards import deck",
        "tools/__init__.py": "",
        "tools/cards.py": "def deck():\n    import rules, late",
        "late.py": "",
        "words.txt": "",
        "levels/1.txt": "",
        "levels/.DS_Store": "",
        "random.py": "",
        "solution.py": "",
    }
    body = "import rules\nWORDS = 'words.txt'\nmore = pytest.mark.oddsmith(files=[WORDS])"
    rubric = write_rubric(write(tmp_path, beside), body, "files=('levels',)")
    first, *others = files_of(rubric)
    assert first == "test_own.py"
    assert set(others) == set(beside) - {"levels/.DS_Store", "random.py", "solution.py"}


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ("['word.txt']", 'not beside it; did you mean "words.txt"'),
        ("['../words.txt']", "must lie in the rubric's folder"),
        ("['.']", "must lie in the rubric's folder"),
        ("'words.txt'", "a list of names"),
        ("glob('*.txt')", "written out"),
    ],
)
def test_a_support_file_that_could_not_travel_is_refused(tmp_path, files, message):
    rubric = write_rubric(write(tmp_path, {"words.txt": ""}), "", f"files={files}")
    with pytest.raises(SetupError, match=message):
        files_of(rubric)


RUBRIC = """
    import answers
    import rules
    pytestmark = pytest.mark.oddsmith(files=["words.txt", "deck.py", "Deck.java"])
    secret = pytest.mark.points(1, hidden=True)
    PLACES = [2]  # kept from students

    @pytest.mark.points(2)
    def test_first_word(submission):
        assert submission.call("word", 0) == rules.FIRST

    @pytest.fixture
    def place():
        return PLACES[0]

    # The last is "owl".
    @pytest.mark.points(
        3, hidden=True
    )
    def test_last_word(submission, place):
        assert submission.call("word", place) == answers.LAST

    class TestMore:
        @secret
        def test_middle_word(self, submission):
            assert submission.call("word", 1) == "emu"
"""
BESIDE = {
    "rules.py": "FIRST = 'ant'\n",
    "answers.py": "LAST = 'owl'\n",
    "words.txt": "ant emu owl",
    "deck.py": "SPACE = ' '",
    "Deck.java": 'class Deck { static String SPACE = " "; }',
}
RIGHT = "import deck\ndef word(n): return open('words.txt').read().split(deck.SPACE)[n]"
RIGHT_JAVA = """class Own { static String word(int n) throws Exception {
    return java.nio.file.Files.readString(java.nio.file.Path.of("words.txt")).split(Deck.SPACE)[n];
}}"""


@pytest.fixture
def rubric(tmp_path):
    return write_rubric(write(tmp_path / "course", BESIDE), RUBRIC)


@pytest.mark.parametrize(
    "files",
    [
        {"lab/own.py": RIGHT, "lab/words.txt": "my own words", "lab/deck.py": "SPACE = 1"},
        pytest.param({"Own.java": RIGHT_JAVA, **BESIDE}, marks=[needs_java, pytest.mark.slow]),
    ],
)
def test_the_teachers_support_files_and_helpers_are_used(tmp_path, rubric, files):
    report = grade(rubric, tmp_path, files)
    assert (report.score, report.remarks) == (6, []), report.table()
    assert report.graded == next(iter(files))
    visibility = [test["visibility"] for test in report.for_gradescope()["tests"]]
    assert visibility == ["visible", "after_published", "after_published"]


def test_a_students_own_file_may_have_a_helpers_name(tmp_path, rubric):
    assert grade(rubric, tmp_path, {"rules.py": RIGHT}).score == 6


@pytest.mark.slow
def test_a_handout_works_and_tells_nothing_of_the_hidden_tests(tmp_path, rubric):
    write(rubric.parent, {"own.py": "def word(n): ...", "README.md": "Words!", "mine.py": RIGHT})
    names = {path.name for path in write_handout(str(rubric), tmp_path / "lab")}
    assert names >= {"README.md", "own.py", "rules.py", "words.txt", "deck.py", "requirements.txt"}
    assert not names & {"answers.py", "mine.py"}
    text = (tmp_path / "lab/test_own.py").read_text()
    assert not re.findall("owl|emu|place|kept|hidden|answers|TestMore", text, re.IGNORECASE)
    write(tmp_path, {"lab/own.py": RIGHT})
    assert "Score: 2/2" in run_pytest(tmp_path / "lab").stdout


@pytest.mark.slow
def test_a_solution_is_not_handed_out_as_the_starter(tmp_path, rubric):
    write(rubric.parent, {"own.py": RIGHT})
    with pytest.raises(SetupError, match=r"own\.py would be handed out .* full marks"):
        write_handout(str(rubric), tmp_path / "lab")
    assert not (tmp_path / "lab").exists()


@pytest.mark.parametrize(
    "body",
    [
        "pytestmark = pytest.mark.points(1, hidden=True)",
        "@pytest.mark.parametrize('n', [pytest.param(1, marks=pytest.mark.points(1, hidden=True))])"
        "\ndef test_it(n): pass",
    ],
)
def test_a_hidden_test_that_cannot_be_cut_out_is_refused(tmp_path, body):
    with pytest.raises(SetupError, match="hid"):
        without_hidden_tests(write_rubric(tmp_path, body))


def test_the_starter_of_the_language_that_was_not_used_is_passed_over():
    java = stamped("Own.java", b"class Own {\n}\n").replace(b"\n", b"\r\n")
    python = stamped("own.py", b"def word(n): ...\n")
    edited = python.replace(b"...", b"return n")
    assert list(TeacherFiles().removed_from({"Own.java": java, "own.py": edited})) == ["own.py"]
    edited = java.replace(b"{", b"{ int n;")
    assert list(TeacherFiles().removed_from({"Own.java": edited, "own.py": python})) == ["Own.java"]


def test_a_class_moved_unchanged_out_of_a_starter_file_is_still_graded():
    starter = statement_and_starters(find_rubric("maze"))["maze.py"].read_text()
    room, rest = starter.split("class ElfRoom")
    files = {"room.py": room, "maze.py": f"from room import *\nclass ElfRoom{rest}"}
    sources = find_sources({path: text.encode() for path, text in files.items()}, "maze", Notes())
    assert [source.path for source in sources] == ["maze.py", "room.py"]

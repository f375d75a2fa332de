"""What travels with a teacher's rubric: helper modules and support files, but no hidden test."""

import pytest
from grader.marking import grade, needs_java, run_pytest, write, write_rubric
from pytest_oddsmith._errors import SetupError
from pytest_oddsmith._handouts import write_handout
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
    import rules
    pytestmark = pytest.mark.oddsmith(files=["words.txt", "deck.py", "Deck.java"], seconds=7)

    @pytest.mark.points(2)
    def test_first_word(submission):
        assert submission.call("word", 0) == rules.FIRST
"""
HIDDEN = """
import answers, pytest, rules
@pytest.mark.points(2)
@pytest.mark.parametrize("place", [1, 2])
def test_later_word(submission, place):
    assert submission.call("word", place) == answers.WORDS[place] != rules.FIRST
    assert submission._workspace._settings.seconds == 7
"""
BESIDE = {
    "rules.py": "FIRST = 'ant'\n",
    "words.txt": "ant emu owl",
    "deck.py": "SPACE = ' '",
    "Deck.java": 'class Deck { static String SPACE = " "; }',
}
PRIVATE = {"hidden/test_own.py": HIDDEN, "hidden/answers.py": "WORDS = 'ant', 'emu', 'owl'"}
RIGHT = "import deck\ndef word(n): return open('words.txt').read().split(deck.SPACE)[n]"
RIGHT_JAVA = """class Own { static String word(int n) throws Exception {
    return java.nio.file.Files.readString(java.nio.file.Path.of("words.txt")).split(Deck.SPACE)[n];
}}"""


@pytest.fixture
def rubric(tmp_path):
    return write_rubric(write(tmp_path / "course", BESIDE | PRIVATE), RUBRIC)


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
def test_a_handout_works_and_has_nothing_but_what_is_said(tmp_path, rubric):
    files = {"starter/own.py": "def word(n): ...", "README.md": "Words!"}
    write(rubric.parent, files | {"solution/own.py": RIGHT, "mine.py": RIGHT})
    paths = write_handout(str(rubric.parent), tmp_path / "lab")
    names = {path.name for path in paths if path.suffix != ".whl"}
    assert names == {"README.md", "own.py", "test_own.py", "requirements.txt", *BESIDE}
    assert (tmp_path / "lab/own.py").read_text() == "def word(n): ..."
    write(tmp_path, {"lab/own.py": RIGHT})
    assert "Score: 2/2" in run_pytest(tmp_path / "lab").stdout


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"own.py": "def word(n): ..."}, r"own\.py lies beside the rubric; move it to starter/"),
        ({"Own.java": RIGHT_JAVA}, r"Own\.java lies beside the rubric"),
        ({"rules.py": "\nsecret = points(1, hidden=True)"}, r"line 2; move .* hidden/test_own\.py"),
        ({"rules.py": "from hidden import answers"}, "hidden/ is never handed out"),
        ({"rules.py": "import solution.own", "solution/own.py": ""}, "solution/ is never handed"),
        ({"starter/own.py": RIGHT}, r"own\.py would be handed out .* full marks"),
        ({"solution/own.py": "def word(n): return 'ant'"}, "(?s)not earn full marks.*Score: 2/6"),
    ],
)
def test_a_handout_that_would_leak_or_mislead_is_refused(tmp_path, rubric, files, message):
    write(rubric.parent, files)
    with pytest.raises(SetupError, match=message):
        write_handout(str(rubric), tmp_path / "lab")
    assert not (tmp_path / "lab").exists()


def test_a_test_marked_hidden_still_counts_and_is_hidden_on_gradescope(tmp_path):
    body = "@pytest.mark.points(3, hidden=True)\ndef test_it(submission): pass"
    [test] = grade(write_rubric(tmp_path, body), tmp_path, {"a.py": ""}).for_gradescope()["tests"]
    assert (test["score"], test["visibility"]) == (3, "after_published")


def test_a_folder_with_several_rubrics_is_not_guessed_at(tmp_path):
    with pytest.raises(SetupError, match=r"holds test_a\.py and test_b\.py"):
        find_rubric(str(write(tmp_path, {"test_a.py": "", "test_b.py": ""})))


def test_the_starter_of_the_language_that_was_not_used_is_passed_over():
    java = stamped("Own.java", b"class Own {\n}\n").replace(b"\n", b"\r\n")
    python = stamped("own.py", b"def word(n): ...\n")
    edited = python.replace(b"...", b"return n")
    assert list(TeacherFiles().removed_from({"Own.java": java, "own.py": edited})) == ["own.py"]
    edited = java.replace(b"{", b"{ int n;")
    assert list(TeacherFiles().removed_from({"Own.java": edited, "own.py": python})) == ["Own.java"]


def test_a_class_moved_unchanged_out_of_a_starter_file_is_still_graded():
    starter = statement_and_starters(find_rubric("maze"))["maze.py"].decode()
    room, rest = starter.split("class ElfRoom")
    files = {"room.py": room, "maze.py": f"from room import *\nclass ElfRoom{rest}"}
    sources = find_sources({path: text.encode() for path, text in files.items()}, "maze", Notes())
    assert [source.path for source in sources] == ["maze.py", "room.py"]

"""Submissions as students really save them."""

import codecs
import io
import zipfile

import pytest
from grader.marking import (
    assert_loses,
    grade,
    needs_java,
    needs_linux,
    notebook,
    solution,
    write,
    write_zip,
)
from pytest_oddsmith import SubmissionError
from pytest_oddsmith._errors import LeftForTeacherError
from pytest_oddsmith._handouts import write_handout
from pytest_oddsmith._submission.notes import Notes
from pytest_oddsmith._submission.sources import decode, find_sources
from pytest_oddsmith._submission.unpacking import portable, read_submission

TEXT = "# Zo\u00eb\u2019s\nx = 1\n"
SPINNER = solution("spinner.py")
JAVA = solution("GameSpinner.java")


def zipped(files):
    return write_zip(io.BytesIO(), files).getvalue()


def paths(files, **options):
    files = {name: text.encode() for name, text in files.items()}
    return [source.path for source in find_sources(files, "spinner", Notes(), **options)]


@pytest.mark.parametrize(
    "data",
    [
        *(TEXT.encode(name) for name in ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-32"]),
        *(TEXT.encode(f"utf-{bits}-{order}") for bits in (16, 32) for order in ("le", "be")),
        codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be"),
        *(TEXT.replace("\n", end).encode() for end in ["\r\n", "\r", "\r\r\n"]),
        TEXT.encode() + b"\x1a",
    ],
)
def test_every_encoding_and_line_end_reads_alike(data):
    assert decode(data) == TEXT


@pytest.mark.parametrize("symbols", ["\u2192", "\u20ac5", "\u00e9", "\u2550", "\U0001f352"])
@pytest.mark.parametrize("code", ["x = 1\n", SPINNER], ids=["short", "long"])
def test_utf_8_full_of_symbols_is_still_utf_8(symbols, code):
    text = f"{code}print('{symbols * 30}')\n"
    assert decode(text.encode()) == text


@pytest.mark.parametrize("encoding", ["gbk", "shift_jis", "cp1251"])
def test_a_comment_in_another_encoding_leaves_the_code_whole(encoding):
    assert decode(f"# \u0416\u0443\u043a\n{SPINNER}".encode(encoding)).endswith(f"\n{SPINNER}")


def test_a_declared_encoding_is_used():
    text = "# coding: cp1251\n# \u0416\n"
    assert decode(text.encode("cp1251")) == text


@pytest.mark.parametrize("name", ["nonsense", "rot13", "ascii"])
def test_a_wrong_declaration_leaves_the_code_whole(name):
    assert decode(f"# coding: {name}\n{TEXT}".encode()).endswith("\nx = 1\n")


@pytest.mark.parametrize("data", ["\u53d8\u91cf = 1".encode("utf-16-le"), b"x\0=\x001"])
def test_code_whose_encoding_cannot_be_told_is_left_for_the_teacher(data):
    with pytest.raises(LeftForTeacherError, match=r"a\.py is not text in any encoding"):
        find_sources({"a.py": data}, "a", Notes())


@pytest.mark.parametrize("name", ["random.py", "1st try (final).v2.PY", "spinner.py.txt", "work"])
@pytest.mark.slow
def test_any_file_name_will_do(tmp_path, name):
    text = ("# Zo\u00eb\n" + SPINNER).replace("\n", "\r\n").encode("cp1252")
    assert_loses(grade("spinner", tmp_path, {name: text}), [])


def test_a_script_that_defines_nothing_is_known_by_its_text():
    files = {"lab.txt": "import random\nprint(random.random())\n", "notes.txt": "mean = 0.5\n"}
    files["README.md"] = "To run it, type\n\n    import lab\n"
    assert paths(files) == ["lab.txt"]


def test_a_notebook_runs_without_its_magic(tmp_path):
    cells = notebook(
        "!pip install nothing\n%load_ext autoreload\nfiles = !ls\nlen?\npip install more",
        "%%bash\necho not python",
        "%%writefile draws.py\nfrom random import randint",
        "class GameSpinner: 'a first try'",
        "this is not python",
        "for _ in range(2):\n    %time pass\nONE = (7\n% 6)",
        "%%time\n" + solution("spinner.py", {"random.randint(1": "randint(ONE"}),
        "from draws import randint",
    )
    report = grade("spinner", tmp_path, {"Untitled.ipynb": codecs.BOM_UTF8 + cells.encode()})
    assert_loses(report, [])
    assert ["code cell 5, line 1: this is" in remark for remark in report.remarks] == [True]


@needs_java
@pytest.mark.slow
def test_a_java_project_is_graded_without_the_files_that_do_not_compile(tmp_path):
    files = {
        "lab/src/lab/spinner.java": ("package lab; // Zo\u00eb\n" + JAVA).encode("utf-16"),
        "lab/test/SpinnerTest.java": "import org.junit.Test;\npublic class SpinnerTest {}",
        "lab/src/module-info.java": "module lab {}",
        "compiled": "a name that the grader might have wanted",
        "__MACOSX/lab/._spinner.java": b"\0\5\26\7",
    }
    report = grade("spinner", tmp_path, {"lab.zip": zipped(files)})
    assert_loses(report, [])
    assert "org.junit does not exist" in report.remarks[0]


def test_untouched_starters_and_the_rubric_give_way_to_the_students_work(tmp_path):
    files = write_handout("spinner", tmp_path)
    handout = {path.name: path.read_text("utf-8", errors="replace") for path in files}
    assert paths(handout) == ["spinner.py"]
    assert paths(handout | {"GameSpinner.java": JAVA}) == ["GameSpinner.java"]
    assert paths(handout | {"mine.py": SPINNER}) == ["mine.py"]
    signed = handout | {"spinner.py": "# Jane Doe\n" + handout["spinner.py"]}
    assert paths(signed | {"mine.py": SPINNER}) == ["mine.py"]
    assert paths(handout | {"solution.py": SPINNER}, handout=True)[0] == "spinner.py"
    assert paths(handout | {"a.ipynb": notebook(SPINNER)}, handout=True) == ["a.ipynb"]


def test_of_two_files_with_the_class_the_assignments_is_graded(tmp_path):
    files = {"old.py": "class GameSpinner: pass", "spinner.py": SPINNER}
    report = grade("spinner", tmp_path, files)
    assert report.score == 10
    assert report.remarks == ["Several files define GameSpinner; spinner.py was graded."]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({}, "No Python file"),
        ({"essay.pdf": "%PDF"}, "Found only: essay.pdf"),
        ({"a.ipynb": "{"}, "a.ipynb is not a notebook"),
        ({"a.ipynb": "[]"}, "a.ipynb is not a notebook"),
    ],
)
def test_without_code_the_reason_is_given(files, message):
    with pytest.raises(SubmissionError, match=message):
        paths(files)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"../up.py": ""}, "outside its folder"),
        ({"a\\..\\..\\up.py": ""}, "outside its folder"),
        ({"/top.py": ""}, "outside its folder"),
        ({"C:/top.py": ""}, "outside its folder"),
        ({"a": bytes(26 * 2**20), "b": bytes(26 * 2**20)}, "more than 50 MB"),
        (dict.fromkeys(map(str, range(2001)), ""), "more than 2,000 files"),
        ({"a.zip": zipped({"b.zip": zipped({"c.zip": zipped({})})})}, "nested"),
        ({"a.zip": zipped({"a.py": "x" * 99})[:60]}, "a.zip cannot be read"),
    ],
)
def test_a_bad_zip_is_refused(tmp_path, files, message):
    with pytest.raises(SubmissionError, match=message):
        read_submission(write_zip(tmp_path / "work.zip", files))


def test_a_compression_that_unpacks_without_bound_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "work.zip", "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("a.py", "")
    with pytest.raises(SubmissionError, match="zip it again"):
        read_submission(tmp_path / "work.zip")


def test_a_zip_is_read_without_its_clutter(tmp_path):
    files = {"./a.py": "1", "src\\b.py": "2", "venv/c.py": "", ".git/d": "", "Thumbs.db": ""}
    path = write_zip(tmp_path / "work", files | {"Zoe??.py": "3"})
    path.write_bytes(path.read_bytes().replace(b"Zoe??", "Zoe\u0308".encode()))  # as macOS does
    assert zipfile.is_zipfile(path)
    assert read_submission(path) == {"a.py": b"1", "src/b.py": b"2", "Zo\u00eb.py": b"3"}


@needs_linux
def test_a_link_is_not_followed(tmp_path):
    write(tmp_path, {"answers/solution.py": SPINNER, "student/notes.txt": ""})
    (tmp_path / "student/spinner.py").symlink_to(tmp_path / "answers/solution.py")
    (tmp_path / "student/more").symlink_to(tmp_path / "answers")
    assert list(read_submission(tmp_path / "student")) == ["notes.txt"]


def test_names_are_made_fit_for_any_file_system():
    assert portable("a:b/con.py/what?./" + "x" * 300) == "a_b/con_.py/what__/" + "x" * 200

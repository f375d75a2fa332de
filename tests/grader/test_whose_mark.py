"""Work reaches the right student's row, and marks and feedback go back to the platform."""

import html
import io
import json
import zipfile

import pytest
from grader.classes import Classroom
from grader.marking import write, write_zip
from pytest_oddsmith._errors import SetupError

CANVAS = (
    "Student,ID,SIS User ID,Section,Quiz (5),Week 3: Lab (7)\n    Points Possible,,,,1,10\n"
    '"Alpha, Al",103,s1,A,,\n"Beta, Bo",101,s2,A,,\n'
)
NAMES = "Name\nAl Alpha\nBo Beta\nAnn Lee\nAnn Lee Smith\n"
TWO_ALS = "Full name,ID number\nAl Alpha,S900\nAl Alpha,S100\n"


@pytest.fixture
def room(tmp_path, monkeypatch):
    return Classroom(tmp_path, monkeypatch)


def run(room, download, roster, **options):
    return room.run(download, roster=write(room.folder, {"c.csv": roster}) / "c.csv", **options)


def marked(room):
    return {name: score for name, score in room.column().items() if score}


def moodle(name, id):
    return f"{name}_{id}_assignsubmission_file/a.py"


@pytest.mark.parametrize("others", [{}, {"betabo_101_2_a.py": "9"}])
def test_two_ids_of_one_kind_are_two_students_whatever_their_names(room, others):
    run(room, {"alphaal_104_1_a.py": "7"} | others, CANVAS)
    assert (room.column()["Alpha, Al"], room.column()["alphaal"]) == ("", "7")
    assert room.column("note")["alphaal"] == "not on the roster"


def test_a_schools_own_numbers_neither_part_a_student_nor_reach_the_import(room):
    roster = "Student,ID\nAl Alpha,101\nBo Beta,2\nCy Gamma,3\n"
    run(room, {"alphaal_104_1_a.py": "7", "betabo_101_2_a.py": "9"}, roster)
    room.run({"Cy Gamma.py": "5"})
    assert room.column() == {"Al Alpha": "7", "Bo Beta": "9", "Cy Gamma": "5"}
    assert [row["ID"] for row in room.rows("canvas.csv")] == ["104", "101"]


@pytest.mark.parametrize(("ids", "absent"), [([11, 12], 0), ([11], 1)])
def test_namesakes_are_never_paired_by_their_order(room, ids, absent):
    download = {moodle("Al Alpha", id): "7" for id in ids}
    run(room, download, TWO_ALS)
    assert list(room.column().values()) == ["7"] * len(ids) + [""] * absent
    assert "Al Alpha S900 or Al Alpha S100" in room.column("note")["Al Alpha (11)"]
    for student in ("S100", "Al Alpha"):
        write(room.out, {"adjustments.csv": f"student,points\n{student},1"})
        with pytest.raises(SetupError, match=r'could be "Al Alpha \(11\)" or'):
            room.run(download)


def test_a_namesakes_mailed_work_is_told_by_the_id_and_stays_theirs(room):
    run(room, {"S100.py": "7"}, TWO_ALS)
    room.run({"lab - Al Alpha (S900).py": "4"})
    room.run({"S100.py": "8"})
    assert room.column() == {"Al Alpha (S100)": "8", "Al Alpha (S900)": "4"}


@pytest.mark.parametrize(
    ("path", "student"),
    [
        ("spinner - Al Alpha.py", "Al Alpha"),
        ("lab1-bobeta/a.py", "Bo Beta"),
        ("SpinnerBetaBo2.py", "Bo Beta"),
        ("ANN_LEE_SMITH_final.py", "Ann Lee Smith"),
        ("Lee, Ann (1).py", "Ann Lee"),
        ("Joann Leeds.py", "Joann Leeds"),
        ("Al Alpha and Bo Beta.py", "Al Alpha and Bo Beta"),
    ],
)
def test_a_rosters_name_is_found_inside_a_files_where_just_one_fits(room, path, student):
    for graded in (["7"], []):
        run(room, {path: "7", "Zed.py": "1"}, NAMES, platform="plain")
        assert marked(room) == {student: "7", "Zed": "1"}
        assert [text for text in room.graded if text == "7"] == graded


@pytest.mark.parametrize("platform", [None, "classroom"])
def test_google_classroom_joins_a_students_files_and_lists_nobodys(room, platform):
    def grade(rubric, submission, **options):
        seen.append(sorted(path.name for path in submission.iterdir()))
        return Classroom.grade(room, rubric, submission, **options)

    seen, room.grade = [], grade
    download = {"dice - Al Alpha.py": "7", "Al Alpha - game.py": "7", "Untitled.py": "1"}
    download |= {"a - Bo Beta.py": "3", "a - Bo Beta(1).py": "9"}
    outcome = run(room, download, NAMES, platform=platform)
    assert (marked(room), seen) == ({"Al Alpha": "7"}, [["dice.py", "game.py"]])
    assert "counts cannot be told" in room.column("note")["Bo Beta"]
    assert "rename them:\n  Untitled.py\n" in outcome.summary


def test_a_roster_that_is_given_later_gathers_the_rows_of_one_student(room):
    download = {"dice - Al Alpha.py": "7", "game - Al Alpha.py": "2"}
    room.run(download)
    run(room, download, "Al Alpha\n")
    assert room.column() == {"Al Alpha": "7"}


def test_without_a_roster_only_the_very_name_is_the_same_student(room):
    for name, score in [("ann_lee", "1"), ("lee_ann", "2"), ("ann_lee 2", "3"), ("ann_lee", "4")]:
        room.run({f"{name}.py": score})
    assert room.column() == {"ann_lee": "4", "lee_ann": "2", "ann_lee 2": "3"}


def test_mailed_work_is_imported_under_the_rosters_id(room):
    run(room, {"betabo_101_2_a.py": "9"}, CANVAS)
    room.run({"Al Alpha.py": "7"})
    assert [list(row.values()) for row in room.rows("canvas.csv")] == [
        ["Alpha, Al", "103", "", "7"],
        ["Beta, Bo", "101", "", "9"],
    ]
    room.run({"alphaal_103_5_a.py": "8"})
    assert room.column() == {"Alpha, Al": "8", "Beta, Bo": "9"}


def test_mailed_work_finds_a_student_whom_the_platform_knows_by_a_user_name(room):
    download = {f"Lab_{user}_attempt_2026-03-02-09-00-00_a.py": "3" for user in ("aa1", "bb2")}
    run(room, download, "First Name,Last Name,Username\nAl,Alpha,aa1\nBo,Beta,bb2\n")
    room.run({"Al Alpha.py": "7"})
    room.run(download)
    assert room.column() == {"Al Alpha": "7", "Bo Beta": "3"}


def test_the_assignment_in_teams_is_remembered_and_another_starts_a_new_gradebook(room):
    download = {"Al/Dice/Version 2/a.py": "7", "Al/Loops/Version 1/a.py": "2"}
    room.run(download, assignment="Dice")
    room.run(download)
    assert (room.column(), room.told) == ({"Al": "7"}, [])
    room.run(download, assignment="Loops")
    assert room.column() == {"Al": "2"}
    assert "another assignment's gradebook" in room.told[0]


@pytest.mark.parametrize(
    ("roster", "assignment", "heading"),
    [
        (CANVAS, None, "Week 3: Lab (7)"),
        (CANVAS, "quiz", "Quiz (5)"),
        (CANVAS.replace("Quiz", "Lab"), None, "Lab (5)"),
        (CANVAS.replace("Quiz", "Lab 2"), None, "lab"),
        (CANVAS.replace("Lab", "Labels"), None, "lab"),
        (NAMES, "Lab 3", "Lab 3"),
    ],
    ids=["inside", "named", "same", "two", "none", "no columns"],
)
def test_canvas_csv_is_headed_as_the_assignments_column(room, roster, assignment, heading):
    run(room, {"betabo_101_2_a.py": "9"}, roster, assignment=assignment)
    room.run({"alphaal_103_5_a.py": "8"})
    assert list(room.rows("canvas.csv")[0]) == ["Student", "ID", "Section", heading]


def test_canvas_gets_feedback_under_the_ids_of_each_students_own_file(room):
    download = {"ann_101_8_z.pdf": "", "ann_101_9_linked.py": "7", "bob_LATE_102_10_a.ipynb": "6"}
    download["cy_103_11_a.zip"] = write_zip(io.BytesIO(), {"a.py": "5"}).getvalue()
    room.run(download | {"eve_105_12_a.py": "java"})
    room.run({"dee.py": "4"})
    with zipfile.ZipFile(room.out / "canvas-feedback.zip") as archive:
        # Canvas takes the first two numbers for the user and the file, and skips `_link...`.
        assert archive.namelist() == [
            "ann_101_9_feedback.py",
            "bob_LATE_102_10_feedback.ipynb",
            "cy_103_11_feedback.zip",
        ]
        text, notebook, zipped = map(archive.read, archive.namelist())
    assert text.decode() == room.text("feedback/ann.txt")
    assert json.loads(notebook)["cells"][0]["source"] == room.text("feedback/bob.txt")
    assert (
        zipfile.ZipFile(io.BytesIO(zipped)).read("feedback.txt") == room.files()["feedback/cy.txt"]
    )
    assert "not in canvas-feedback.zip" in room.column("note")["dee"]


def test_moodle_gets_the_whole_feedback_as_text_in_html(room):
    comment = "<b>x < 1 & y</b> " * 80
    write(room.out, {"adjustments.csv": f"student,points,comment\n11,1,{comment}"})
    roster = "Identifier,Full name,Online text\nParticipant 11,Zo\u00eb Li,\n"
    run(room, {moodle("Zo\u00eb Li", 11): "7"}, f"{roster}Participant 12,Al Wu,{'x' * 5000}\n")
    room.run({"Al Wu.py": "3"})
    al, zoe = room.rows("moodle.csv")
    assert (al["Identifier"], al["Grade"], zoe["Grade"]) == ("Participant 12", "3", "8")
    inside = zoe["Feedback comments"].removeprefix("<pre>").removesuffix("</pre>").split("<br>")
    assert "<" not in "".join(inside)
    assert list(map(html.unescape, inside)) == room.text("feedback/Zo\u00eb Li.txt").splitlines()

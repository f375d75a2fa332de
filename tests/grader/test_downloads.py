import io

import pytest
from grader.marking import write_zip
from pytest_oddsmith._classroom.downloads import find_students
from pytest_oddsmith._errors import SetupError
from pytest_oddsmith._submission.sources import suffix_for
from pytest_oddsmith._submission.unpacking import Entry


def students(*paths, zipped=True):
    """Name to (Canvas ID, the student's name for a file to its name in the download)."""
    entries = [Entry(p.rstrip("/"), None if p.endswith("/") else io.BytesIO) for p in paths]
    return {
        s.name: (s.id * (s.platform == "canvas"), {name: e.path for name, e in s.files.items()})
        for s in find_students(entries, zipped=zipped)
    }


@pytest.mark.parametrize("wrapper", ["", "submissions/"])
def test_canvas(wrapper):
    names = [
        "doejane_101_10001_spinner (1)-2.py",
        "doejane_101_9001_notes.md",
        "doejane_101_9002_my_draws.py",
        "o'neilsam_LATE_102_9003_GameSpinner-1.java",
        "leekim_103_9004_lab_2_3_a.zip",
        "leekai_104_link.html",
    ]
    assert students(*(wrapper + name for name in names), zipped=False) == {
        "doejane": ("101", {"spinner.py": names[0], "notes.md": names[1], "my_draws.py": names[2]}),
        "o'neilsam": ("102", {"GameSpinner.java": names[3]}),
        "leekim": ("103", {"lab_2_3_a.zip": names[4]}),
        "leekai": ("104", {}),
    }


def test_moodle():
    names = [
        "Zo\u00eb Roux_11_assignsubmission_file_/src/a.py",
        "Doe, Jane_12_assignsubmission_file/a.py",
        "Kim Lee_13_assignsubmission_file_my_work.py",
        "Sam Day_14_assignsubmission_file_/",
    ]
    assert students(*names) == {
        "Zo\u00eb Roux": ("", {"src/a.py": names[0]}),
        "Doe, Jane": ("", {"a.py": names[1]}),
        "Kim Lee": ("", {"my_work.py": names[2]}),
        "Sam Day": ("", {}),
    }
    assert list(students(names[0])) == ["Zo\u00eb Roux"]


def test_blackboard_counts_the_last_attempt():
    names = [
        "Lab_3_j_doe_attempt_2026-03-02-09-00-00_new.py",
        "Lab_3_j_doe_attempt_2026-03-02-09-00-00.txt",
        "Lab_3_j_doe_attempt_2026-03-01-23-00-00_old.py",
        "Lab_3_jlee_attempt_2026-03-01-10-00-00.txt",
    ]
    assert students(*names) == {"j_doe": ("", {"new.py": names[0]}), "jlee": ("", {})}


def test_plain():
    names = ["ann/a.py", "ann/lib/b.py", "bob.zip", "c.d.py", "eve/", ".DS_Store", "__MACOSX/x"]
    assert students(*names) == {
        "ann": ("", {"a.py": "ann/a.py", "lib/b.py": "ann/lib/b.py"}),
        "bob": ("", {"bob.zip": "bob.zip"}),
        "c.d": ("", {"c.d.py": "c.d.py"}),
        "eve": ("", {}),
    }


def test_a_single_folder_is_the_class_or_its_only_student():
    assert list(students("class/", "class/ann.py", "class/bob.py")) == ["ann", "bob"]
    assert list(students("class/ann/a.py", "class/bob/a.py", zipped=False)) == ["ann", "bob"]
    assert list(students("ann/a.py", "ann/b.py", zipped=False)) == ["ann"]
    assert list(students("ann.py")) == ["ann"]


def found(*paths, **options):
    entries = [Entry(p.rstrip("/"), None if p.endswith("/") else io.BytesIO) for p in paths]
    return {each.name: each for each in find_students(entries, zipped=True, **options)}


def paths(student):
    return [entry.path for entry in student.files.values()]


def test_canvas_keeps_files_whose_names_differ_only_in_a_number():
    [jane] = found("doejane_101_9001_lab-1.py", "doejane_101_9002_lab-2.py").values()
    assert list(jane.files) == ["lab-1.py", "lab-2.py"]
    [jane] = found("doejane_101_9001_a.py", "doejane_101_9002_a.py").values()
    assert len(jane.files) == 2


def test_canvas_gives_a_renamed_file_its_first_name_back():
    [jane] = found("doejane_101_9001_helper-2.py", "doejane_101_9002_level-1.txt").values()
    assert set(jane.files) == {"helper.py", "level.txt", "level-1.txt"}


def test_canvas_names_a_ninth_upload_with_a_uuid():
    [jane] = found("doejane_101_9_dice-c41d8e07-92ab-4f36-8d15-7a0e3b9f2c64.py").values()
    assert list(jane.files) == ["dice.py"]


def test_canvas_groups_lateness_and_anonymity():
    students = found(
        "group_2_101_9001_a.py",
        "group_3_LATE_102_9002_a.py",
        "group_4_103_text.html",
        "doejane_104_9003_2_a.py",
        "roerick_105_9004_text.html",
    )
    assert {name: (s.id, s.late, list(s.files)) for name, s in students.items()} == {
        "doejane": ("104", False, ["2_a.py"]),
        "group_2": ("101", False, ["a.py"]),
        "group_3": ("102", True, ["a.py"]),
        "group_4": ("103", False, []),
        "roerick": ("105", False, ["text.html"]),
    }
    students = found("anon_x7Kp2_91_a.py", "anon_x7Kp2_92_b.py", "LATE_anon_12345_93_a.py")
    assert {name: (s.id, s.late, list(s.files)) for name, s in students.items()} == {
        "anon_12345": ("", True, ["a.py"]),
        "anon_x7Kp2": ("", False, ["a.py", "b.py"]),
    }


def test_numbers_in_plain_names_do_not_make_one_student_of_two():
    names = ["hw_3_2026_bob", "hw_3_2026_cat"]
    assert list(found(*(f"{name}.py" for name in names))) == names
    assert list(found("hw_3_2026_dan.py", known=names)) == ["hw_3_2026_dan"]
    assert list(found("hw_3_2026_bob.py", known=names)) == ["hw_3_2026_bob"]


def test_files_that_disagree_need_the_platform_named():
    names = ["doejane_101_9001_a.py", "roerick_102_9002_a.py", "sam.py"]
    with pytest.raises(SetupError, match=r"sam\.py does not fit.*--from canvas or --from plain"):
        found(*names)
    assert list(found(*names, platform="canvas")) == ["doejane", "roerick", "sam"]
    assert list(found(*names, platform="plain")) == [name[:-3] for name in names]
    with pytest.raises(SetupError, match="no file is named as Moodle"):
        found(*names, platform="moodle")
    with pytest.raises(SetupError, match='did you mean "canvas"'):
        found(*names, platform="canvass")


def test_moodles_default_group_has_no_id():
    students = found("Default group_assignsubmission_file/a.py", "Red_7_assignsubmission_file/a.py")
    assert {name: s.id for name, s in students.items()} == {"Default group": "", "Red": "7"}


def test_blackboard_in_dutch_counts_the_last_attempt_that_has_files():
    names = [
        "Lab 3_jdoe_poging_2026-03-01-09-00-00_a.py",
        "Lab 3_jdoe_poging_2026-03-02-09-00-00_a.py",
        "Lab 3_jdoe_poging_2026-03-02-09-00-00_b.py",
        "Lab 3_jdoe_poging_2026-03-03-09-00-00.txt",
        "Lab 3_40123_poging_2026-03-01-09-00-00_a.py",
    ]
    assert {name: paths(s) for name, s in found(*names).items()} == {
        "40123": names[4:],
        "jdoe": names[1:3],
    }


def test_a_lone_blackboard_student_is_named_by_the_receipt_or_the_gradebook():
    stem = "Lab_3_j_doe_attempt_2026-03-02-09-00-00"
    receipt = Entry(f"{stem}.txt", lambda: io.BytesIO(b"Naam: Jane Doe (j_doe)\r\n"))
    assert [each.name for each in find_students([receipt], zipped=True)] == ["j_doe"]
    assert list(found(f"{stem}_a.py", known=["doe", "j_doe"])) == ["j_doe"]


@pytest.mark.parametrize("joint", ["/", " - "])
def test_brightspace_counts_the_latest_by_the_clock(joint):
    times = ["Sep 30, 2024 926 PM", "Oct 1, 2024 1205 AM", "Oct 1, 2024 959 AM"]
    times += ["Oct 1, 2024 1201 PM", "Oct 1, 2024 101\u202fPM", "10 October 2024 0800"]
    times += ["Jan 2, 2025 800 AM"]
    for last in range(len(times)):
        names = [f"71-500 - Mary-Ann Roe - {time}{joint}my - a.py" for time in times[: last + 1]]
        students = found("index.html", *sorted(names), f"72-500 - Al Li - {times[0]}{joint}b.py")
        assert list(students) == ["Al Li", "Mary-Ann Roe"]
        assert students["Mary-Ann Roe"].files.keys() == {"my - a.py"}
        assert paths(students["Mary-Ann Roe"]) == names[-1:]


@pytest.mark.parametrize("name", ["Mark Li", "May Day-Lewis", "Al Li"])
def test_brightspace_with_a_number_before_the_name_and_no_space_after_it(name):
    days = ["28 February, 2026 101 PM", "1 March, 2026 104 PM"]
    names = [f"30101-77001 - N011 - {name}- {day} - a.py" for day in days]
    [student] = found(*names).values()
    assert (student.name, student.id, paths(student)) == (name, "N011", names[1:])


@pytest.mark.parametrize(
    ("later", "data", "counts"),
    [
        ("notes.pdf", b"%PDF", False),
        ("notes.zip", write_zip(io.BytesIO(), {"notes.txt": "Sorry"}).getvalue(), False),
        ("lab.zip", write_zip(io.BytesIO(), {"a.py": ""}).getvalue(), True),
        ("a.txt", b"def spin():\n    pass", True),
    ],
    ids=["notes", "zipped notes", "zipped code", "code as text"],
)
def test_the_last_attempt_that_has_code_counts(later, data, counts):
    first = Entry("Li, Al - 7/Revision 1 - On time/a.py", io.BytesIO)
    last = Entry(f"Li, Al - 7/Revision 2 - Late/{later}", lambda: io.BytesIO(data))
    [al] = find_students([first, last], zipped=True)
    assert (paths(al), al.late) == ([last.path if counts else first.path], counts)


@pytest.mark.parametrize("root", ["", "Submitted files/", "Student Work/Submitted files/"])
def test_teams_counts_the_highest_version_of_one_assignment(root):
    names = ["Al Li/Dice/Version 10/a.py", "Al Li/Dice/Version 9/a.py", "Al Li/Dice/", "Al Li/"]
    names = [root + name for name in [*names, "Cy Wu/Loops/Version 1/a.py"]]
    names.append(root.replace("Submitted files/", "") + "Working files/Al Li/Dice/b.py")
    students = found(*names, assignment="dice")
    assert {name: paths(s) for name, s in students.items()} == {"Al Li": names[:1], "Cy Wu": []}
    assert paths(found(*names[:4], platform="teams")["Al Li"]) == names[:1]
    with pytest.raises(SetupError, match='give --assignment one of "Dice", "Loops"'):
        found(*names)
    with pytest.raises(SetupError, match='did you mean "Loops"'):
        found(*names, assignment="Loop")


def test_attempts_that_cannot_be_put_in_order_are_left_for_the_teacher():
    one, other = (f"71-500 - Al Li - {day} okt 2024 2126/a.py" for day in (9, 10))
    assert not found(one)["Al Li"].hold_reason
    assert "latest cannot be told" in found(one, other)["Al Li"].hold_reason


@pytest.mark.parametrize("wrapper", ["", "Lab 3/"])
def test_schoology_counts_the_highest_revision(wrapper):
    names = [
        "Doe, Jane - s48/Revision 10 - Late/a.py",
        "Doe, Jane - s48/Revision 2 - On time/a.py",
        "Doe, Jane - s48/Revision 9 - On time/helper.py",
    ]
    [jane] = found(*(wrapper + name for name in [*names, "Doe, Jane - s48/"])).values()
    assert (jane.name, jane.id, jane.late, paths(jane)) == ("Doe, Jane", "s48", True, names[:1])
    assert jane.notes == ["not graded, from another attempt: helper.py"]


def test_a_zip_of_one_known_students_folder_is_that_student():
    assert list(found("ann/a.py", "ann/b.py", known=["ann"])) == ["ann"]


CODE = "class A:\n    def f(self):\n        return 1 < 2 & 3\n"
LINES = CODE.replace("&", "&amp;").replace("<", "&lt;").splitlines()
SPACED = [line.replace("  ", "&nbsp; ") for line in LINES]
PAGE = "<html>\n<head>\n  <title>Lab: Jo</title>\n</head>\n"
PAGE += "<body>\n<h1>Lab: Jo</h1>\n<div>\n  {}\n</div>"


@pytest.mark.parametrize(
    ("path", "page"),
    [
        ("jo_101_text.html", PAGE),
        ("Jo_1_assignsubmission_onlinetext/onlinetext.html", "<!DOCTYPE html><body>{}</body>"),
        (
            "Lab_jo_attempt_2026-03-02-09-00-00.txt",
            "Name: Jo (jo)\n\nSubmission Field:\n{}\n\nComments:\nNone.\n\nFiles:\nNone.\n",
        ),
    ],
    ids=["canvas", "moodle", "blackboard"],
)
@pytest.mark.parametrize(
    "typed",
    [
        "<p>Here it is:</p>\n<pre><code>" + "\n".join(LINES) + "</code></pre>",
        "<p>" + "<br />".join(SPACED) + "</p>",
        "<p>" + "<br>\r\n".join(SPACED) + "</p>",
        "\n".join(f"<p><span>{line}</span></p>" for line in SPACED),
        "<br>" + "".join(f"<p>{line}</p>" for line in SPACED),
        "<div>" + "".join(f"<div>{line}</div>" for line in LINES) + "</div>",
    ],
    ids=["pre", "br", "br and newline", "paragraphs", "br first", "divs"],
)
def test_code_pasted_into_a_text_box_comes_back_as_it_was_typed(path, page, typed):
    entry = Entry(path, lambda: io.BytesIO(page.format(typed).encode()))
    [jo] = find_students([entry], zipped=True)
    assert jo.read() == ({"text_box.py": CODE.encode()}, ["the code was pasted into a text box"])


def test_a_text_box_is_code_by_an_assignment_from_a_call():
    assert suffix_for("n = int(input())\nif n > 2: print(1)") == ".py"
    assert suffix_for("grade = A, I hope") == ""


def test_a_text_box_gives_way_to_a_file_and_is_java_if_it_looks_so():
    box = Entry("Jo_1_assignsubmission_onlinetext_onlinetext.html", lambda: io.BytesIO(java))
    java = b"<p>import java.util.*;</p><p>public class A {}</p>"
    assert list(find_students([box], zipped=True)[0].read()[0]) == ["text_box.java"]
    file = Entry("Jo_1_assignsubmission_file_a.py", io.BytesIO)
    files, notes = find_students([box, file], zipped=True)[0].read()
    assert (list(files), notes) == (["a.py"], ["the text box has code too, which was not graded"])

"""A term's accidents, none of which may lose a mark or give a wrong one."""

import contextlib
import errno
import itertools
import json
import os
import shutil
import signal
import time
import zipfile
from pathlib import Path

import pytest
from grader.classes import Classroom
from grader.marking import needs_linux, write, write_zip
from oddsmith._files.cells import read_class_list
from pytest_oddsmith._classroom import marking
from pytest_oddsmith._errors import SetupError
from pytest_oddsmith._report import Line, Report

ANN, BOB, CY = "ann_101_9001_a.py", "bob_102_9002_a.py", "cy_LATE_103_9003_a.py"
CLASS = {ANN: "10", BOB: "7"}
STORED = Path(__file__).parent.parent / "stored"


@pytest.fixture
def room(tmp_path, monkeypatch):
    return Classroom(tmp_path, monkeypatch)


def imported(room):
    return {row["Student"]: row[list(row)[3]] for row in room.rows("canvas.csv")}


def adjust(room, *rows):
    write(room.out, {"adjustments.csv": "\n".join(["student,points,comment", *rows])})


def test_a_latecomer_joins_the_class(room):
    room.run(CLASS)
    room.run({CY: "4"})
    assert room.column() == imported(room) == {"ann": "10", "bob": "7", "cy": "4"}
    assert room.column("late") == {"ann": "", "bob": "", "cy": "yes"}
    assert room.rows("faults.csv")[0] == {
        "line": "step 7",
        "students": "2",
        "example": "Wrong.",
        "who": "bob; cy",
    }
    assert (room.graded, room.told) == (["4"], [])


def test_work_sent_by_mail_keeps_the_students_row_and_id(room):
    room.run(CLASS)
    room.run({"bob.py": "9", "dee.py": "8"})
    assert room.column() == {"ann": "10", "bob": "9", "dee": "8"}
    assert imported(room) == {"ann": "10", "bob": "9"}
    assert "not in the import file" in room.column("note")["dee"]


def test_work_sent_by_mail_outlasts_the_download_until_that_has_newer_work(room):
    room.run(CLASS)
    room.run({"bob.py": "9"})
    room.run(CLASS)
    assert (room.column()["bob"], room.graded) == ("9", [])
    assert "from outside the download" in room.column("note")["bob"]
    for score in ("10", "7"):
        room.run(CLASS | {BOB: score})
        assert room.column()["bob"] == score


def test_an_id_on_two_students_files_is_imported_for_neither(room):
    room.run({ANN: "10", "bob_2026_10_a.py": "7", "cy_2026_11_a.py": "4"})
    assert room.column() == {"ann": "10", "bob": "7", "cy": "4"}
    assert imported(room) == {"ann": "10"}
    assert "2026, is on another student's files" in room.column("note")["cy"]


def test_a_first_download_that_reads_as_one_student_is_pointed_out(room):
    room.run({"hw_3_1001_bob.py": "7", "hw_3_1002_cat.py": "4"})
    assert "--from plain" in room.told[0]
    room.run({"cy_103_9003_a.py": "7", "cy_103_9004_b.py": "4"})
    assert room.told == []


def test_a_student_is_known_by_id_and_namesakes_stay_apart(room):
    room.run(CLASS)
    room.run({"annlee_101_9001_a.py": "10", "bob_104_9004_a.py": "2"})
    assert room.column() == {"annlee": "10", "bob (102)": "7", "bob (104)": "2"}
    assert sorted(os.listdir(room.out / "feedback")) == [f"{name}.txt" for name in room.column()]
    assert room.graded == ["2"]


def test_a_rerun_with_nothing_new_grades_nobody_and_changes_nothing(room):
    room.run(CLASS)
    before = room.files()
    assert "Of its 2 students, 0 had to be graded" in room.run(CLASS).summary
    assert (room.graded, room.told, room.files()) == ([], [], before)


def test_new_files_seed_rubric_helper_or_grader_are_each_graded_again(room, monkeypatch):
    write(room.folder, {"test_lab.py": "import sums\n# step", "sums.py": "", "grader/a.py": ""})
    monkeypatch.setattr(marking, "_PACKAGE", room.folder / "grader")
    room.run(CLASS)
    room.run({ANN: "10", BOB: "5"})
    assert (room.graded, room.column("note")["bob"]) == (["5"], "was 7 before it was graded again")
    for seed, graded in [(1, ["10"]), (1, []), (None, []), (2, ["10"])]:
        room.run({ANN: "10"}, seed=seed)
        assert room.graded == graded
    for name in ("test_lab.py", "sums.py", "grader/a.py"):
        write(room.folder, {name: "\n" + (room.folder / name).read_text()})
        room.run({ANN: "10"})
        assert room.graded == ["10"], name


def test_a_mark_from_an_earlier_text_of_the_rubric_says_so(room):
    room.run(CLASS)
    room.rubric.write_text("# stage")
    room.run({ANN: "10"})
    assert room.column() == {"ann": "10", "bob": "7"}
    assert room.column("note") == {
        "ann": "",
        "bob": "the mark is from an earlier text of the rubric",
    }


def test_an_old_download_does_not_undo_a_later_attempt(room):
    room.run({"Li, Al - 7/Revision 2 - Late/a.py": "9"})
    room.run({"Li, Al - 7/Revision 1 - On time/a.py": "3"})
    assert (room.column(), room.column("late")) == ({"Li, Al": "9"}, {"Li, Al": "yes"})


def test_a_mark_outlasts_a_run_that_cannot_grade_the_student(room):
    room.run(CLASS)
    outcome = room.run({ANN: "10", BOB: "java", CY: "java"})
    assert outcome.problems == {"bob": "there is no JDK", "cy": "there is no JDK"}
    assert room.column() == {"ann": "10", "bob": "7", "cy": ""}
    assert imported(room) == {"ann": "10", "bob": "7"}
    assert "no JDK; the mark is from an earlier run" in room.column("note")["bob"]


def test_ctrl_c_in_a_rerun_keeps_every_mark(room):
    def interrupt(done, total):
        if done == 1:
            raise KeyboardInterrupt

    def wait_for_the_first(text):
        while text == "2":
            time.sleep(0.05)  # Windows cannot replace a file that is being read, or the reverse.
            with contextlib.suppress(PermissionError):
                if room.column()["ann"] == "1":
                    break

    room.run(CLASS)
    room.on_grading = wait_for_the_first
    with pytest.raises(KeyboardInterrupt):
        room.run({ANN: "1", BOB: "2"}, on_progress=interrupt)
    assert room.column() == imported(room) == {"ann": "1", "bob": "7"}
    room.run({ANN: "1", BOB: "2"})
    assert (room.graded, room.column()) == (["2"], {"ann": "1", "bob": "2"})


def test_a_second_run_at_the_same_time_is_refused(room):
    def run_again(text):
        with pytest.raises(SetupError, match="another run is grading into"):
            marking.grade_class(room.rubric, other, room.out, read_csv=read_class_list)

    other = write(room.folder / "other", {CY: "1"})
    room.on_grading = run_again
    room.run(CLASS)
    assert (room.graded, room.column()) == (["10", "7"], {"ann": "10", "bob": "7"})


@pytest.mark.parametrize("name", ["grades.csv", "canvas.csv", "faults.csv"])
def test_an_edited_table_is_backed_up_and_the_run_says_so(room, name):
    room.run(CLASS)
    written = room.files()[name]
    write(room.out, {name: written.replace(b"7", b"8")})
    room.run(CLASS)
    assert (room.files()[name], room.backed_up(name)) == (written, [written.replace(b"7", b"8")])
    [notice] = room.told
    assert f"{name} had been edited" in notice
    assert "adjustments.csv" in notice


def test_edited_feedback_stays_until_there_is_new_feedback(room):
    room.run(CLASS)
    write(room.out, {"feedback/bob.txt": "See me."})
    room.run(CLASS)
    assert (room.text("feedback/bob.txt"), room.told) == ("See me.", [])
    room.run({BOB: "8"})
    assert room.backed_up("feedback/bob.txt") == [b"See me."]
    assert "Score: 8/10" in room.text("feedback/bob.txt")


def test_adjustments_reach_every_file_and_outlast_grading_again(room):
    room.run(CLASS)
    assert room.text("adjustments.csv") == "student,points,score,comment\n"
    adjust(room, "Bob,2,Good tests", "102,-0.5,Late", "ann,,Well done", "ann,1,")
    typed = room.files()["adjustments.csv"]
    room.run({BOB: "6"})
    assert room.column() == imported(room) == {"ann": "11", "bob": "7.5"}
    assert room.column("adjustment") == {"ann": "1", "bob": "1.5"}
    assert room.column("note")["ann"] == "the score is above the maximum"
    assert room.text("feedback/bob.txt").endswith(
        "Score: 6/10\nAdjustment of +2: Good tests\nAdjustment of -0.5: Late\nFinal score: 7.5/10\n"
    )
    assert (room.files()["adjustments.csv"], room.told) == (typed, [])


def test_points_are_the_mark_only_where_no_run_can_give_one(room):
    download = {ANN: "asks", BOB: "java", "cy_103_link.html": "", "dee_104_text.html": "<p>Ill</p>"}
    assert list(room.run(download).problems) == ["bob"]
    assert room.column() == {"ann": "", "bob": "", "cy": "", "dee": ""}
    assert "it waits for a person" in room.column("note")["ann"]
    adjust(room, "ann,8,", "bob,1,", "cy,0,", "dee,-1,")
    tried = []
    room.on_grading = tried.append
    room.run(download)
    assert room.column() == {"ann": "8", "bob": "", "cy": "0", "dee": ""}
    assert tried == ["java"]


def test_points_that_were_the_whole_score_are_not_added_to_a_later_mark_unseen(room):
    roster = write(room.folder, {"class.csv": "ann\nbob\ncy"}) / "class.csv"
    room.run(CLASS, roster=roster)
    adjust(room, "cy,5,Seen on paper", "bob,1,")
    room.run(CLASS)
    for download in ({CY: "4"}, CLASS):
        room.run(download)
        assert room.column() == {"ann": "10", "bob": "8", "cy": "9"}
        assert "was the whole score" in room.column("note")["cy"]
    adjust(room, "cy,5,Seen on paper and meant", "bob,1,")
    room.run(CLASS)
    assert set(room.column("note").values()) == {""}


def set_scores(room, *rows):
    write(room.out, {"adjustments.csv": "\n".join(["student,points,score,comment", *rows])})


def test_a_score_sets_the_mark_and_outlasts_grading_the_same_work_again(room):
    download = CLASS | {CY: "asks"}
    set_scores(room, "bob,,9,Right after all", "bob,-1,Late, sorry", "cy,,0,")
    for seed in (1, 2):
        room.run(download, seed=seed)
        assert room.column() == imported(room) == {"ann": "10", "bob": "8", "cy": "0"}
        assert (room.column("adjustment")["bob"], room.column("note")["bob"]) == ("1", "")
    assert room.text("feedback/bob.txt").endswith(
        "Score set to 9: Right after all\nAdjustment of -1: Late, sorry\nFinal score: 8/10\n"
    )
    shutil.rmtree(room.out / ".oddsmith")
    room.run({ANN: "10"})
    assert room.column()["bob"] == "8"


@pytest.mark.parametrize(("new", "score"), [("10", "10"), ("3", "3"), ("asks", "9")])
def test_a_score_is_for_the_work_that_was_graded_and_new_work_brings_a_note(room, new, score):
    room.run(CLASS)
    set_scores(room, "bob,,9,Nearly")
    for _ in range(2):
        room.run({BOB: new})
        assert room.column()["bob"] == score
        assert "the score of 9 in adjustments.csv was for earlier" in room.column("note")["bob"]
    set_scores(room, "bob,,9,Still")
    room.run({BOB: new})
    assert room.column()["bob"] == "9"
    assert "earlier work" not in room.column("note")["bob"]


def test_notes_that_are_uploaded_later_do_not_take_a_mark_away(room):
    room.run(CLASS)
    room.run({"bob_102_9005_notes.pdf": "0"})
    assert room.column()["bob"] == "7"
    assert "the latest work has no code" in room.column("note")["bob"]


def test_a_mistake_in_the_adjustments_stops_the_run_and_changes_nothing(room):
    room.run(CLASS)
    adjust(room, "ann,1,", "bobb,1,")
    before = room.files()
    with pytest.raises(SetupError, match=r'adjustments\.csv, row 3: .*did you mean "bob"'):
        room.run({CY: "1"})
    assert room.files() == before


def test_the_roster_is_remembered_and_an_absent_student_can_hand_in_later(room):
    roster = 'Student,ID\n"Ann",101\n"Roe, Zo\u00eb",105\n'
    room.run(CLASS, roster=write(room.folder, {"class.csv": roster}) / "class.csv")
    room.run(CLASS)
    assert room.column() == {"Ann": "10", "bob": "7", "Roe, Zo\u00eb": ""}
    assert list(room.column("note").values()) == ["", "not on the roster", "nothing was handed in"]
    assert room.column("id")["Roe, Zo\u00eb"] == "105"
    adjust(room, "Zoe Roe,-1,Late")
    room.run({"roezo_LATE_105_9005_a.py": "6"})
    assert room.column() == imported(room) == {"Ann": "10", "bob": "7", "Roe, Zo\u00eb": "5"}


@pytest.mark.parametrize("rubric", ["test_quiz.py", "week 2/test_lab.py"])
def test_another_assignments_gradebook_goes_to_a_backup(room, rubric):
    room.run(CLASS)
    adjust(room, "ann,-3,")
    before = room.files()
    room.rubric = write(room.folder, {rubric: "# question"}) / rubric
    room.run({"ann.py": "5"})
    assert room.column() == {"ann": "5"}
    assert "another assignment's gradebook (lab)" in room.told[0]
    assert not {"canvas.csv", "feedback/bob.txt"} & room.files().keys()
    assert room.text("adjustments.csv") == "student,points,score,comment\n"
    before.pop(".oddsmith/lock", None)
    assert {name: room.backed_up(name) for name in before} == {n: [before[n]] for n in before}


def test_damage_to_the_class_zip_is_no_students_zero(room):
    download = room.folder / "class.zip"
    with zipfile.ZipFile(download, "w") as archive:
        archive.writestr(ANN, "10")
        archive.writestr(BOB, "0000007")
    whole = download.read_bytes()
    download.write_bytes(whole.replace(b"0000007", b"0000001"))
    assert f"{BOB} cannot be read from {download}" in room.run(download).problems["bob"]
    assert room.column() == {"ann": "10", "bob": ""}
    download.write_bytes(whole[:-30])
    with pytest.raises(SetupError, match="download it again"):
        room.run(download)
    download.write_bytes(whole)
    room.run(download)
    assert (room.column(), room.graded) == ({"ann": "10", "bob": "7"}, ["0000007"])


def test_a_folder_that_cannot_be_listed_is_not_taken_for_an_empty_one(room, monkeypatch):
    download = write(room.folder / "class", {"ann/a.py": "9", "bob/a.py": "2", "bob/src/b.py": "8"})
    scandir, closed = os.scandir, [download / "bob" / "src"]

    def refusing(path):  # a folder's mode would not stop root
        if str(path) in map(str, closed):
            raise PermissionError(errno.EACCES, "Permission denied", str(path))
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refusing)
    problems = room.run(download).problems
    assert problems == {"bob": f"{closed[0]} cannot be read: Permission denied"}
    assert room.column() == {"ann": "9", "bob": ""}
    closed.append(download)
    with pytest.raises(SetupError, match="class cannot be read"):
        room.run(download)


def test_a_students_own_damaged_zip_scores_0_with_a_note(room):
    download = write_zip(room.folder / "class.zip", {"ann.zip": "PK"})
    assert not room.run(download).problems
    assert room.column() == {"ann": "0"}
    assert "ann.zip cannot be read" in room.column("note")["ann"]
    assert "0 had to be graded" in room.run(download).summary


@pytest.mark.parametrize("name", ["grades.csv", "canvas.csv"])
def test_a_table_held_open_by_excel_holds_back_all_the_files_and_loses_nothing(
    room, monkeypatch, name
):
    def replace_as_windows_does(old, new, replace=os.replace):
        if room.out / name in (old, new):
            raise PermissionError(errno.EACCES, "Access is denied", str(old))
        replace(old, new)

    room.run(CLASS)
    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", replace_as_windows_does)
        with pytest.raises(SetupError, match="open in another program") as error:
            room.run({BOB: "9", CY: "4"})
    assert str(error.value).startswith(str(room.out / name))
    scores = {name: score for name, score in room.column().items() if score}
    assert scores == imported(room) == {"ann": "10", "bob": "7"}
    assert "Score: 7/10" in room.text("feedback/bob.txt")
    room.run({BOB: "9", CY: "4"})
    assert room.column() == imported(room) == {"ann": "10", "bob": "9", "cy": "4"}
    assert (room.graded, room.told) == ([], [])


def test_an_error_names_the_teachers_file_and_no_draft(room):
    (room.out / "feedback").parent.mkdir()
    (room.out / "feedback").touch()
    with pytest.raises(OSError, match="feedback") as error:
        room.run(CLASS)
    assert Path(error.value.filename).is_relative_to(room.out / "feedback")


def killed_at(moment, room, download):
    """Whether a run lasted until that many files had been moved, and was then killed."""
    if (child := os.fork()) == 0:
        moves, replace = itertools.count(), os.replace

        def replace_or_die(old, new):
            if next(moves) == moment:
                os.kill(os.getpid(), signal.SIGKILL)
            replace(old, new)

        os.replace = replace_or_die
        try:
            room.run(download)
        finally:
            os._exit(0)
    return os.waitpid(child, 0)[1] != 0


@needs_linux
@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize("case", ["rerun", "edited", "another assignment", "no ledger"])
def test_a_run_killed_at_any_moment_leaves_files_that_agree(room, case):
    room.run(CLASS)
    adjust(room, "ann,-1,")
    room.run(CLASS)
    before, after = {"ann": "9", "bob": "7"}, {"ann": "9", "bob": "0", "cy": "4"}
    if case == "edited":
        write(room.out, {"feedback/bob.txt": "See me. Score: 7/10"})
    elif case == "another assignment":
        room.rubric = write(room.folder, {"test_quiz.py": "# question"}) / "test_quiz.py"
        del after["ann"]
    elif case == "no ledger":
        shutil.rmtree(room.out / ".oddsmith")
    start = shutil.copytree(room.out, room.folder / "start")

    download = {BOB: "0", CY: "4"}
    for moment in itertools.count():
        shutil.rmtree(room.out)
        shutil.copytree(start, room.out)
        if not killed_at(moment, room, download):
            break
        scores = room.column()
        if "step 0" in room.rows()[0]:
            assert all(scores[name] in (before[name], after.get(name)) for name in before)
        if (room.out / "canvas.csv").exists():
            assert imported(room) == {name: score for name, score in scores.items() if score}
        for path in room.out.glob("feedback/*"):
            assert f"core: {scores[path.stem]}/10" in path.read_text().splitlines()[-1]

        room.run(download)
        assert room.column() == imported(room) == after
        assert sorted(path.stem for path in room.out.glob("feedback/*")) == list(after)
        if case == "rerun":
            assert not (room.out / "backups").exists()
        elif case == "edited":
            assert b"See me. Score: 7/10" in room.backed_up("feedback/bob.txt")
        else:
            assert (start / "grades.csv").read_bytes() in room.backed_up("grades.csv")
    assert moment > 10


def stored(room, name):
    shutil.copytree(STORED / name, room.out)
    lines = [heading for heading in room.rows()[0] if " " in heading]
    blank = Report([Line(name, 2, False) for name in lines])
    room.rubric = write(room.folder, {"test_spinner.py": "# step"}) / "test_spinner.py"
    return blank


#: 0.2.0 showed these under the download's names, though its roster had others.
RENAMED = {
    "doejane": "Doe, Jane",
    "leekim (103)": "Lee, Kim (103)",
    "leekim (104)": "Lee, Kim (104)",
    "oneilsam": "O'Neil, Sam",
    "rouxzo\u00eb": "Roux, Zo\u00eb",
}


@pytest.mark.parametrize("name", ["marks-1", "marks-2", "marks-3"])
def test_a_stored_folder_of_marks_opens_whole(room, monkeypatch, name):
    blank = stored(room, name)
    monkeypatch.setattr(marking, "blank_report", lambda *_, **__: blank)
    before, files = room.rows(), room.files()
    room.run({"zed_109_9009_a.py": "3"})
    now = {row.pop("student"): row for row in room.rows()}
    assert set(now.pop("zed").values()) >= {"3", "109"}
    for then in before:
        old = then.pop("student")
        new = RENAMED.get(old, old) if name == "marks-2" else old
        then.pop("note", "")
        assert then.items() <= now.pop(new).items()
        if then["score"]:
            feedback = files[f"feedback/{old}.txt"].replace(old.encode(), new.encode(), 1)
            assert room.files()[f"feedback/{new}.txt"] == feedback
    assert not now
    assert imported(room) == {name: score for name, score in room.column().items() if score}
    assert room.rows("faults.csv")[0]["example"] in files["faults.csv"].decode().replace('""', '"')
    assert len(room.told) == (name == "marks-1")


def test_a_ledger_of_format_2_keeps_its_notes_and_has_its_misread_attempts_mended(room):
    tight = "301-77 - N01 - Mark Li- {} 2026 101 PM - a.py"
    room.run({tight.format("28 February,"): "7"})
    ledger = json.loads(room.text(".oddsmith/marks.json"))
    del ledger["title"], ledger["pinned"], ledger["records"][0]["reply"]
    ledger["records"][0] |= {"name": "N01", "id": "301", "attempt": [2026, 2, 28, 1301]}
    ledger |= {"format": 2, "roster": [], "whole_scores": ["N01,1,Paper"]}
    write(room.out, {".oddsmith/marks.json": json.dumps(ledger)})
    adjust(room, "N01,1,Paper")
    room.run({tight.format("28 February,"): "7", tight.format("1 March,"): "9"})
    assert room.column() == {"Mark Li": "10"}
    assert "was the whole score" in room.column("note")["Mark Li"]


def test_a_correction_in_the_first_releases_folder_is_kept_and_then_recalled(room, monkeypatch):
    blank = stored(room, "marks-1")
    monkeypatch.setattr(marking, "blank_report", lambda *_, **__: blank)
    saved = room.text("grades.csv").replace("leekim (103),7,", 'leekim (103),"8,5",')
    write(room.out, {"grades.csv": saved.encode("cp1252")})
    room.run({"zed_109_9009_a.py": "3"})
    assert room.column()["leekim (103)"] == imported(room)["leekim (103)"] == "8.5"
    assert room.backed_up("grades.csv") == [saved.encode("cp1252")]
    room.run({"leekim_103_9003_a.py": "7"})
    assert "corrected by hand to 8.5" in room.column("note")["leekim (103)"]


@pytest.mark.parametrize("damage", [b"", b"[]", b'{"format": 2}'])
def test_a_damaged_ledger_is_rebuilt_from_the_tables(room, damage):
    room.run(CLASS)
    adjust(room, "bob,2,Neat")
    room.run(CLASS)
    feedback = room.text("feedback/bob.txt")
    write(room.out, {".oddsmith/marks.json": damage})
    room.run({CY: "4"})
    assert room.column() == imported(room) == {"ann": "10", "bob": "9", "cy": "4"}
    assert room.text("feedback/bob.txt") == feedback


def test_a_folder_that_cannot_be_understood_is_left_alone(room):
    write(room.out, {"grades.csv": "name,mark\nann,3\n"})
    with pytest.raises(SetupError, match="does not begin with the columns"):
        room.run(CLASS)
    write(room.out, {".oddsmith/marks.json": '{"format": 4}'})
    with pytest.raises(SetupError, match="later oddsmith"):
        room.run(CLASS)
    assert room.text("grades.csv") == "name,mark\nann,3\n"

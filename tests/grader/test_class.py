"""`oddsmith grade-class`."""

import csv
import html
import io
import os
import signal
import subprocess
import sys
import time

import pytest
from grader.marking import command, needs_linux, solution, write, write_rubric, write_zip

RIGHT = solution("spinner.py")
RESETS_TO_0 = solution("spinner.py", {"self.run = 1": "self.run = 0"})
RUN = "current_run is the length of the run, and 0 before any spin"


def rows(path):
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def scores(out):
    return {row[0]: row[1] for row in rows(out / "grades.csv")[1:]}


@pytest.mark.slow
def test_the_summary_names_whose_file_had_to_be_chosen(tmp_path):
    files = {
        "ann/spinner.py": RIGHT,
        "ann/spinner_final.py": RESETS_TO_0,
        "bob/spinner.py": RIGHT,
        "bob/GameSpinner.java": "class GameSpinner {}",
        "cy/spinner.py": RIGHT,
    }
    download = write_zip(tmp_path / "c.zip", files)
    result = command("grade-class", "spinner", download, "--out", tmp_path / "out")
    assert result.stdout.partition("Worth a look:\n")[2].splitlines()[:3] == [
        "  ann: Several files define GameSpinner; spinner.py was graded.",
        "  bob: It has both Python and Java; the Python was graded.",
        "",
    ]


@pytest.mark.slow
def test_a_canvas_class(tmp_path):
    files = {
        "doejane_101_1_spinner.py": "broken",
        "doejane_101_7_spinner-1.py": RIGHT,
        "roux,zo\u00eb_LATE_102_2_a.py": RESETS_TO_0,
        "=1+1_103_3_a.zip": write_zip(io.BytesIO(), {"lab/a.py": RESETS_TO_0}).getvalue(),
        "slipsam_104_4_a.zip": write_zip(io.BytesIO(), {"../../up.py": RIGHT}).getvalue(),
    }
    out = tmp_path / "out"
    result = command("grade-class", "spinner", write_zip(tmp_path / "c.zip", files), "--out", out)
    assert result.returncode == 0, result.stderr
    assert result.stderr.count("as root") == (sys.platform != "win32" and os.geteuid() == 0)
    assert "Graded 4 of 4 students. Mean score: 6.0/10." in result.stdout
    assert f"3  {RUN}" in result.stdout
    assert "Worth a look:\n  slipsam: no code could be read" in result.stdout

    header, *grades = rows(out / "grades.csv")
    assert [*header[:3], header[6]] == ["student", "score", "max_score", RUN]
    assert [row[:8] for row in grades] == [
        ["'=1+1", "7", "10", "2", "2", "2", "0", "1"],
        ["doejane", "10", "10", "2", "2", "2", "3", "1"],
        ["roux,zo\u00eb", "7", "10", "2", "2", "2", "0", "1"],
        ["slipsam", "0", "10", "0", "0", "0", "0", "0"],
    ]
    canvas = rows(out / "canvas.csv")
    assert canvas[0] == ["Student", "ID", "Section", "spinner"]
    assert canvas[2] == ["doejane", "101", "", "10"]
    assert rows(out / "faults.csv")[1][:2] == [RUN, "3"]
    assert "it should be 1" in (out / "feedback/roux,zo\u00eb.txt").read_text("utf-8")
    assert "outside its folder" in (out / "feedback/slipsam.txt").read_text()
    assert header[8:] == ["id", "late", "adjustment", "note"]
    assert grades[2][8:] == ["102", "yes", "", ""]
    assert "The download is from Canvas." in result.stdout


@pytest.mark.slow
def test_a_path_that_escapes_the_download_costs_its_student_alone(tmp_path):
    files = {"ann/a.py": RIGHT, "bob/a.py": RIGHT, "bob/../../up.py": "", "../cy.py": RIGHT}
    download = write_zip(tmp_path / "c.zip", files)
    command("grade-class", "spinner", download, "--out", tmp_path / "out")
    assert scores(tmp_path / "out") == {"ann": "10", "bob": "0", "cy": "0"}
    assert not (tmp_path / "out/canvas.csv").exists()


@pytest.mark.slow
def test_without_a_jdk_java_is_left_blank_and_the_rest_are_graded(tmp_path):
    write(tmp_path, {"c/ann.py": RIGHT, "c/bob.java": solution("GameSpinner.java")})
    arguments = ["grade-class", "spinner", tmp_path / "c", "--out", tmp_path / "out"]
    result = command(*arguments, env=os.environ | {"PATH": str(tmp_path)})
    assert result.returncode == 2
    assert "no JDK" in result.stderr
    assert scores(tmp_path / "out") == {"ann": "10", "bob": ""}


@needs_linux
@pytest.mark.slow
def test_an_interrupted_run_keeps_what_it_finished_and_goes_on_from_there(tmp_path):
    log, gate = tmp_path / "log", tmp_path / "gate"
    rubric = "@pytest.mark.points(1)\ndef test_it(submission): submission.call('work')"
    rubric = write_rubric(tmp_path, rubric, "seconds=100")
    for name, wait in [("ann", False), ("bob", True)]:
        text = f"import os\ndef work():\n    open({str(log)!r}, 'a').write('{name} ')\n"
        text += f"    while {wait} and not os.path.exists({str(gate)!r}): pass"
        write(tmp_path, {f"c/{name}.py": text})
    out, scratch = tmp_path / "out", tmp_path / "scratch"
    scratch.mkdir()
    arguments = ["grade-class", rubric, tmp_path / "c", "--out", out, "--jobs", "1", "--no-sandbox"]
    with subprocess.Popen(
        [sys.executable, "-m", "oddsmith", *arguments],
        env=os.environ | {"TMPDIR": str(scratch)},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while process.poll() is None and not (log.exists() and "bob" in log.read_text()):
            time.sleep(0.02)
        process.send_signal(signal.SIGINT)
    assert process.returncode == 130
    assert scores(out) == {"ann": "1", "bob": ""}
    assert not os.listdir(scratch)

    gate.touch()
    assert command(*arguments).returncode == 0
    assert scores(out) == {"ann": "1", "bob": "1"}
    assert log.read_text() == "ann bob bob "


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("c/ann.py --out out", "no zip that can be read"),
        ("empty --out out", "holds no submissions"),
        ("c --out c/out", "lies in the download"),
        ("c --out out --jobs 0", "at least 1"),
        ("c --out out --from moodle", "no file is named as Moodle"),
        ("c --out out --from classroom", "give --roster"),
        ("c --out out --roster class.csv", "class.csv: No such file"),
        ("c --out out --user no-such-account", "Windows" if os.name == "nt" else "no account"),
    ],
)
@pytest.mark.slow
def test_a_teachers_mistake_stops_it_before_anything_is_written(tmp_path, arguments, message):
    write(tmp_path, {"c/ann.py": RIGHT, "empty/.DS_Store": ""})
    result = command("grade-class", "spinner", *arguments.split(), cwd=tmp_path)
    assert (result.returncode, list(tmp_path.rglob("out"))) == (2, [])
    assert message in result.stderr


@pytest.mark.slow
def test_pasted_code_a_roster_and_an_adjustment_reach_moodles_import_file(tmp_path):
    pasted = "<p>" + html.escape(RIGHT).replace("  ", "&nbsp; ").replace("\n", "<br>") + "</p>"
    files = {"c/Jo Li_11_assignsubmission_onlinetext/onlinetext.html": pasted}
    files["class.csv"] = "Identifier;Full name\nParticipant 11;Jo Li\nParticipant 12;Al Roe\n"
    files["out/adjustments.csv"] = "student;points;comment\nJo Li;-0,5;Late\n"
    arguments = ["spinner", "c", "--out", "out", "--roster", "class.csv"]
    result = command("grade-class", *arguments, cwd=write(tmp_path, files))
    assert result.returncode == 0, result.stderr
    assert scores(tmp_path / "out") == {"Al Roe": "", "Jo Li": "9.5"}
    _, row = rows(tmp_path / "out/moodle.csv")
    assert row[:3] == ["Participant 11", "Jo Li", "9.5"]
    assert row[4].endswith("Adjustment of -0.5: Late<br>Final score: 9.5/10</pre>")

"""The roster and the adjustments, as platforms export them and as people save them."""

import pytest
from grader.classes import Classroom
from grader.marking import write
from oddsmith._files.cells import read_class_list
from pytest_oddsmith._errors import SetupError

MOODLE = {
    "Jane Doe_11_assignsubmission_file/a.py": "7",
    "Zo\u00eb Roux_12_assignsubmission_file/a.py": "5",
}
CANVAS = {"doejane_101_1_a.py": "7", "rouxzo\u00eb_102_2_a.py": "5"}
BLACKBOARD = {f"Lab_{user}_attempt_2026-03-02-09-00-00_a.py": "7" for user in ("jd", "0042")}
SAVED = {
    "utf-8": lambda text: text.encode(),
    "Excel's UTF-8": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "Excel in Europe": lambda text: text.replace(",", ";").replace(".", ",").encode("cp1252"),
    "Unicode text": lambda text: text.replace(",", "\t").encode("utf-16"),
    "with a title": lambda text: f"sep=,\nLab 3,,\n,,\n{text},,\n".encode(),
}


@pytest.fixture
def room(tmp_path, monkeypatch):
    return Classroom(tmp_path, monkeypatch)


def absent(room, download, roster):
    room.run(download, roster=write(room.folder, {"class.csv": roster}) / "class.csv")
    assert "not on the roster" not in room.text("grades.csv")
    return [name for name, score in room.column().items() if not score]


@pytest.mark.parametrize(
    ("download", "roster", "missing"),
    [
        (
            CANVAS,
            "Student,ID,SIS User ID,Section,Lab (7)\n,,,,Manual Posting\n"
            "    Points Possible,,,,10\n"
            '"Doe, Janet",101,s1,A,\n"Li, Al",103,s3,A,\n"Roux, Zo\u00eb",102,s2,A,\n'
            '"Student, Test",999,,A,\n',
            "Li, Al",
        ),
        (CANVAS, "Jane Doe\nAl Li\nZoe Roux\n", "Al Li"),
        (CANVAS, "Li, Al\nDoe, Jane\nRoux, Zoe\n", "Li, Al"),
        (CANVAS, "name\nLi, Al\nDoe, Jane\nRoux, Zoe\n", "Li, Al"),
        (CANVAS, "103\n101\n102\n", "103"),
        (CANVAS, "Al Li,103\nJane Doe,101\nZoe Roux,102\n", "Al Li"),
        (
            MOODLE,
            "Kennung,Vollst\u00e4ndiger Name,Bewertung\nTeilnehmer/in13,Al Li,\n"
            "Teilnehmer/in11,Jane Doe,\nTeilnehmer/in12,Z. Roux,\n",
            "Al Li",
        ),
        # The school's own numbers may happen to be another student's on the platform.
        (MOODLE, "First name,Surname,ID number\nAl,Li,11\nJane,Doe,12\nZoe,Roux,13\n", "Al Li"),
        (
            BLACKBOARD,
            '"Last Name"\t"First Name"\t"Username"\nDoe\tJane\tjd\nRoux\tZoe\t42\nLi\tAl\tal\n',
            "Al Li",
        ),
    ],
)
def test_a_roster_shows_who_handed_nothing_in(room, download, roster, missing):
    assert absent(room, download, roster) == [missing]


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        (["Paweł Wąs", "Łucja Żółć"], "cp1250"),
        (["Jiří Dvořák", "Tomáš Černý"], "cp1250"),
        (["Анна Смирнова", "Иван Петров"], "cp1251"),
        (["Ayşe Yılmaz", "Çağrı Öztürk"], "cp1254"),  # noqa: RUF001
        (["佐藤花子", "山田太郎"], "cp932"),
    ],
)
def test_a_roster_in_another_old_encoding_is_refused_until_it_is_saved_again(room, names, encoding):
    roster = "\r\n".join(["Name", *names, ""])
    with pytest.raises(SetupError, match=r'class\.csv: its encoding is unclear.*"CSV UTF-8"'):
        absent(room, {f"{names[0]}.py": "7"}, roster.encode(encoding))
    assert absent(room, {f"{names[0]}.py": "7"}, roster.encode("utf-8-sig")) == names[1:]


def test_a_tiny_roster_in_windows_1252_is_read_right_or_refused(room):
    download = {"Zoë Roux.py": "7"}
    assert absent(room, download, "Zoë Roux\r\nSøren Kjær".encode("cp1252")) == ["Søren Kjær"]
    with pytest.raises(SetupError, match="encoding is unclear"):  # Lithuanian, to the detector
        absent(room, download, "Zoë Roux\r\nÞóra Guðnadóttir".encode("cp1252"))


@pytest.mark.parametrize("row", ["Loïc Roy,2,late", "Inês Sá,2,late", "Jane Doe,2,£5 bet"])
def test_adjustments_in_windows_1252_are_read_however_short(tmp_path, row):
    (tmp_path / "adjustments.csv").write_bytes(f"student,points,comment\r\n{row}".encode("cp1252"))
    assert read_class_list(tmp_path / "adjustments.csv")[1] == row.split(",")


def test_a_roster_in_a_workbook_is_refused(room):
    with pytest.raises(SetupError, match="is a workbook; save it as CSV"):
        room.run(MOODLE, roster=write(room.folder, {"class.xlsx": "PK"}) / "class.xlsx")


def test_of_two_namesakes_the_absent_one_is_told_by_id(room):
    roster = "name,id\nJane Doe,100\nJane Doe,101\nZoe Roux,102\n"
    assert absent(room, CANVAS, roster) == ["Jane Doe (100)"]


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
def test_both_files_read_as_excel_saves_them(room, save):
    adjustments = "Student,Points,Comment\nZo\u00eb Roux,-1.5,En retard\n11,+2,\n"
    write(room.out, {"adjustments.csv": save(adjustments)})
    roster = save("Name,Group\nJane Doe,A\nZo\u00eb Roux,A\nRen\u00e9 Li,B\n")
    assert absent(room, MOODLE, roster) == ["Ren\u00e9 Li"]
    assert room.column() == {"Jane Doe": "9", "Ren\u00e9 Li": "", "Zo\u00eb Roux": "3.5"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("student,points,comment\nJane Doe,ten,", 'row 2: points must be a number.*"ten"'),
        ("student,points,comment\nJane Doe,10%,", "row 2: points must be a number"),
        ("student,points,comment\nJane Doe,nan,", "row 2: points must be a number"),
        ("student;points;comment\nJane Doe;1,000;", "row 2: points must be a number"),
        ("student,points,comment\nJane Doe,1,5,late", '"1,5" may be one number or two cells'),
        ("student,points,comment\n\n,1,late", "row 3: it names no student"),
        ('student,points,comment\nJane Doe,1,"late\n11,2,', "stray quote"),
        ("student,points,score\nJane Doe,1,5", "row 2: it has both points"),
        ("student,points,score,comment\nJane Doe,,full,", "row 2: score must be a number"),
        ("student,score,comment\nJane Doe,8,5,late", '"8,5" may be one number or two cells'),
        ("student,score\nJane Doe,8\n11,9", "row 3: an earlier row sets the score of Jane Doe"),
        ("Jane Doe,1,late", "needs a row of headings"),
        ("student,points,points\nJane Doe,1,2", "two columns called points"),
        ("PK\x03\x04\0", "not a text file"),
    ],
)
def test_a_doubtful_adjustment_is_refused_with_its_place(room, text, message):
    write(room.out, {"adjustments.csv": text})
    with pytest.raises(SetupError, match=rf"adjustments\.csv.*{message}"):
        room.run(MOODLE)


def test_an_adjustment_for_either_of_two_namesakes_is_refused(room):
    write(room.out, {"adjustments.csv": "student,points\nJane Doe,1"})
    with pytest.raises(SetupError, match=r'"Jane Doe \(11\)" or "Jane Doe \(13\)"'):
        room.run(MOODLE | {"Jane Doe_13_assignsubmission_file/a.py": "1"})


@pytest.mark.parametrize(
    ("text", "message"), [("", "lists no students"), ("a,b\nc,d\n", "no column of names or ids")]
)
def test_a_roster_of_nobody_is_refused(room, text, message):
    with pytest.raises(SetupError, match=message):
        absent(room, MOODLE, text)

"""CSV and XLSX as programs save them, and files that are built to do harm."""

import datetime
import io
import re
import tracemalloc
import zipfile

import openpyxl
import pytest
from files.reel_files import HEADER, REELS, RULES, SHEET, as_csv, as_xlsx, grid, read, repacked
from oddsmith import load

ROWS = [HEADER, *grid()]
BOOK = as_xlsx(ROWS)


@pytest.mark.parametrize("separator", [",", ";", "\t", "|", ", "])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_csv_reads_alike_however_it_was_saved(tmp_path, separator, newline, encoding):
    text = "Test, version 2; by A|B\n" + as_csv(ROWS, separator)
    assert read(tmp_path, text.replace("\n", newline).encode(encoding)) == REELS


@pytest.mark.parametrize(
    ("symbols", "encoding"),
    [
        ("🍒🔔", "utf-8"),
        ("龍虎", "utf-8"),
        ("7🍒", "utf-16"),
        ("£¥", "cp1252"),
        ("Ké", "cp1252"),
        ("€½", "cp1252"),
    ],
)
def test_a_few_odd_letters_are_not_taken_for_another_encoding(tmp_path, symbols, encoding):
    reels = [list(symbols), list(symbols[::-1])]
    data = as_csv(grid(reels)).encode(encoding)
    assert read(tmp_path, data, rules="[[rules]]\npays = 1\nalike = 2") == reels


@pytest.mark.parametrize(
    "text",
    [
        "sep=;\n" + as_csv(ROWS, ";"),
        as_csv([[f' "{cell}" ' for cell in row] for row in ROWS]),
        '"A title\non two lines",,\n' + as_csv(ROWS),
        re.sub(",+\n", "\n", as_csv(ROWS)).rstrip(),
        as_csv(ROWS, ";").replace("7", "7,0").replace("10", "10,00"),
        as_csv(ROWS).replace("7", "7.00E+00").replace("10", "1E+01"),
        as_csv(ROWS) + "\x1a",
    ],
    ids=["sep line", "quotes", "tall title", "ragged", "decimal commas", "powers", "end mark"],
)
def test_a_programs_habits_change_nothing(tmp_path, text):
    assert read(tmp_path, text) == REELS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (as_csv(ROWS).replace("NA,10", '"NA,10'), "row 4 is not valid CSV.* stray quote"),
        (as_csv(ROWS) + "7;NA;10\n", "row 9"),
        (as_csv(ROWS).replace("é", "\ufffd"), "row 8, column A: .* garbled"),
        (BOOK, "it is not a text file"),
        (as_csv(ROWS).encode("utf-16-le"), "it is not a text file"),
        ("x" * 200_000, "row 1 is not valid CSV"),
        pytest.param("7\n" * 200_001, "it is too large", marks=pytest.mark.slow),
        ("7," * 1_000_001, "it has more than 1,000,000 filled cells"),
    ],
    ids=[
        "quote",
        "two separators",
        "lost accent",
        "workbook",
        "no mark",
        "wide cell",
        "long",
        "wide",
    ],
)
def test_a_broken_csv_is_refused(tmp_path, content, message):
    with pytest.raises(ValueError, match=rf"strips\.csv: {message}"):
        read(tmp_path, content)


def test_the_reel_file_is_found_from_the_games_folder(tmp_path, monkeypatch):
    (tmp_path / "games" / "strips").mkdir(parents=True)
    (tmp_path / "games" / "strips" / "A.CSV").write_text(as_csv(ROWS), encoding="utf-8")
    (tmp_path / "games" / "game.toml").write_text(f"reels = 'strips\\A.CSV'\n{RULES}")
    monkeypatch.chdir(tmp_path)
    assert load("games/game.toml").reels == REELS


@pytest.mark.parametrize(
    ("name", "message"),
    [("strip.csv", "no such file.* did you mean 'strips.csv'"), ("strips.xls", "ends in .csv")],
)
def test_a_wrong_file_name_is_explained(tmp_path, name, message):
    read(tmp_path, as_csv(ROWS))
    (tmp_path / "game.toml").write_text(f'reels = "{name}"\n{RULES}')
    with pytest.raises(ValueError, match=rf"game\.toml: {name}: .*{message}"):
        load(tmp_path / "game.toml")


def from_book(folder, data, sheet=""):
    return read(folder, data, f"strips.xlsx{sheet}")


def with_first_stop(cell):
    """The workbook with other XML for the cell A2."""
    return repacked(BOOK, SHEET, lambda xml: re.sub(rb'<c r="A2".*?</c>', cell, xml))


def test_numbers_in_a_workbook_are_symbols(tmp_path):
    rows = [[float(cell) if cell.isdigit() else cell for cell in row] for row in ROWS]
    assert from_book(tmp_path, as_xlsx(rows)) == REELS
    assert from_book(tmp_path, with_first_stop(b'<c r="A2"><v>7.0</v></c>')) == REELS


def test_a_formula_gives_its_saved_result(tmp_path):
    assert from_book(tmp_path, with_first_stop(b'<c r="A2"><f>3+4</f><v>7</v></c>')) == REELS
    empty = b'<row r="9"><c r="A9" t="str"><f>""</f><v></v></c></row></sheetData>'
    book = repacked(BOOK, SHEET, lambda xml: xml.replace(b"</sheetData>", empty))
    assert from_book(tmp_path, book) == REELS
    with pytest.raises(ValueError, match="row 9, column A is a formula with no saved result"):
        from_book(tmp_path, as_xlsx([*ROWS, ["=A2"]]))


def test_a_symbol_that_became_a_date_is_refused(tmp_path):
    with pytest.raises(ValueError, match=r"sheet 'Base': row 2, column A: .* is a date"):
        from_book(tmp_path, as_xlsx([HEADER, [datetime.date(2025, 3, 1), "7", "7"], *ROWS[1:]]))


def test_a_title_may_be_merged_but_a_stop_may_not(tmp_path):
    def merging(cells):
        xml = b'</sheetData><mergeCells><mergeCell ref="%s"/></mergeCells>' % cells
        book = as_xlsx([["Title"], [], *ROWS])
        return repacked(book, SHEET, lambda old: old.replace(b"</sheetData>", xml))

    assert from_book(tmp_path, merging(b"A1:C2")) == REELS
    with pytest.raises(ValueError, match="row 8, column B is merged with the cell below"):
        from_book(tmp_path, merging(b"B8:B9"))


def test_the_only_sheet_with_the_games_symbols_is_read(tmp_path):
    assert from_book(tmp_path, as_xlsx([["Read me"]], Empty=[], Strips=ROWS)) == REELS
    book, data = openpyxl.load_workbook(io.BytesIO(as_xlsx(ROWS[:3], New=ROWS))), io.BytesIO()
    book["Base"].sheet_state = "hidden"
    book.active = 1
    book.save(data)
    assert from_book(tmp_path, data.getvalue()) == REELS


def test_one_of_several_sheets_must_be_named(tmp_path):
    book = as_xlsx(ROWS[:-1], Free=ROWS)
    with pytest.raises(ValueError, match=r"sheets 'Base', 'Free'; .* 'strips\.xlsx#Base'"):
        from_book(tmp_path, book)
    assert from_book(tmp_path, book, "#Free") == REELS
    with pytest.raises(ValueError, match="no sheet 'Fre'; did you mean 'Free'"):
        from_book(tmp_path, book, "#Fre")


@pytest.mark.parametrize("declared", [b"A1:XFD1048576", b"A1:A1"])
def test_the_declared_range_is_ignored(tmp_path, declared):
    assert b"A1:C8" in zipfile.ZipFile(io.BytesIO(BOOK)).read(SHEET)
    book = repacked(BOOK, SHEET, lambda xml: xml.replace(b"A1:C8", declared))
    assert from_book(tmp_path, book) == REELS


def with_rows(rows):
    return repacked(BOOK, SHEET, lambda xml: xml.replace(b"</sheetData>", rows + b"</sheetData>"))


@pytest.mark.parametrize(
    "rows", [b'<row r="999999999999"/>', b'<row><c r="XFD9"/></row>' * 5_000], ids=["far", "wide"]
)
@pytest.mark.slow
def test_a_vast_empty_range_is_not_read_to_its_end(tmp_path, rows):
    with pytest.raises(ValueError, match="too large: reading stopped at row 1,"):
        from_book(tmp_path, with_rows(rows))


def understated():
    """A part of 50 MB that claims to have 2,000 bytes."""
    size = 50_000_000
    book = repacked(BOOK, SHEET, lambda xml: xml.ljust(size))
    return book.replace(size.to_bytes(4, "little"), (2000).to_bytes(4, "little"))


def many_sheets(xml):
    return re.sub(rb"<sheet .*?/>", lambda sheet: sheet[0] * 500, xml)


HOSTILE = {
    "unpacks to": lambda: repacked(BOOK, SHEET, lambda xml: xml.ljust(40_000_000)),
    "damaged .Bad CRC": understated,
    "packed in a way": lambda: repacked(BOOK, SHEET, bytes, zipfile.ZIP_BZIP2),
    "XML entities": lambda: repacked(BOOK, SHEET, b'<!DOCTYPE a [<!ENTITY b "c">]>'.__add__),
    "XML elements": lambda: with_rows(b"<row>" + b"<c/>" * 200_000 + b"</row>"),
    "sheets repeat": lambda: repacked(BOOK, "xl/workbook.xml", many_sheets),
    "more than 2,000 letters": lambda: as_xlsx([["x" * 30_000] * 5]),
    "not an XLSX workbook": lambda: as_csv(ROWS).encode(),
    "damaged": lambda: BOOK[: len(BOOK) // 2],
}


@pytest.mark.parametrize("message", HOSTILE)
def test_a_small_workbook_cannot_take_much_memory(tmp_path, message):
    book = HOSTILE[message]()
    assert len(book) < 100_000
    tracemalloc.start()
    try:
        with pytest.raises(ValueError, match=rf"strips\.xlsx: .*({message})"):
            from_book(tmp_path, book)
        assert tracemalloc.get_traced_memory()[1] < 20_000_000
    finally:
        tracemalloc.stop()

"""A small game whose reels are in a file, and the ways to write that file."""

import io
import zipfile
from itertools import zip_longest

import openpyxl
from oddsmith import load

#: Of unequal length. "Café" and "blank" pay nothing, so the game does not name them.
REELS = [
    ["7", "H_1", "NA", "WILD", "blank", "10", "Café"],
    ["NA", "7", "10", "blank", "H_1"],
    ["H_1", "WILD", "7", "Café", "NA", "10"],
]
HEADER = ["Reel 1", "Reel 2", "Reel 3"]
RULES = """
[[rules]]
pays = 50
pattern = [[7, "WILD"], 7, [7, "WILD"]]

[[rules]]
pays = 5
pattern = ["H_1", "NA", "10"]
"""
SHEET = "xl/worksheets/sheet1.xml"


def grid(reels=REELS):
    return [list(row) for row in zip_longest(*reels, fillvalue="")]


def numbered(rows, first=1):
    return [[str(number), *row] for number, row in enumerate(rows, first)]


def as_csv(rows, separator=","):
    return "".join(separator.join(row) + "\n" for row in rows)


def as_xlsx(rows, **other_sheets):
    book = openpyxl.Workbook()
    book.active.title = "Base"
    for title, lines in {"Base": rows, **other_sheets}.items():
        sheet = book[title] if title in book else book.create_sheet(title)
        for line in lines:
            sheet.append([None if cell == "" else cell for cell in line])
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


def repacked(workbook, part, change, packing=zipfile.ZIP_DEFLATED):
    """A workbook with the bytes of one part changed."""
    data = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(workbook)) as old, zipfile.ZipFile(data, "w", packing) as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name == part else old.read(name))
    return data.getvalue()


def read(folder, content, name="strips.csv", rules=RULES):
    """The reels of a game whose reel file has this content."""
    data = content.encode() if isinstance(content, str) else content
    (folder / name.partition("#")[0]).write_bytes(data)
    (folder / "game.toml").write_text(f'reels = "{name}"\n{rules}', encoding="utf-8")
    return load(folder / "game.toml").reels

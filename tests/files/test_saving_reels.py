"""`save` to a spreadsheet."""

import os

import openpyxl
import pytest
from files.reel_files import REELS, read
from oddsmith import SMC, FreeSpins, Rule, SlotMachine, World, load, save

AWKWARD = ["=1+1", "+A", "-", "-1", "-x", "@b", "'=c", "007", 'a "b", c', "1;2", "\U0001f352", "NA"]
ANY_RULE = "[[rules]]\npays = 1\nalike = 2"


def machine(*reels):
    return SlotMachine(reels, rules=[Rule(1, alike=1)])


def saved(folder, game, name):
    save(game, folder / name)
    return (folder / name).read_bytes()


def test_a_csv_file_has_stop_numbers_and_a_column_for_each_reel(tmp_path):
    data = saved(tmp_path, machine(["Caf\u00e9", 7, "=A"], [7, "-"]), "a.csv")
    assert data.decode() == "\ufeffStop,Reel 1,Reel 2\r\n0,Caf\u00e9,7\r\n1,7,-\r\n2,'=A,\r\n"


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a.XLSX"])
@pytest.mark.parametrize("reels", [REELS, [AWKWARD, AWKWARD[::-1][1:]], [["1", "2"], ["0", "1"]]])
def test_load_reads_the_strips_back(tmp_path, name, reels):
    data = saved(tmp_path, machine(*reels), name)
    assert list(map(list, read(tmp_path, data, name, ANY_RULE))) == reels


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
def test_strips_that_look_padded_are_read_back(tmp_path, name):
    reels = [["7", "Bar", "blank", "blank"], ["7", "Bar", "Bar", "blank"]]
    assert read(tmp_path, saved(tmp_path, machine(*reels), name), name, ANY_RULE) == reels


def test_in_a_workbook_every_symbol_is_text(tmp_path):
    save(machine([*AWKWARD, 7]), tmp_path / "a.xlsx")
    cells = openpyxl.load_workbook(tmp_path / "a.xlsx")["Base"]["B"][1:]
    assert [(cell.value, cell.data_type) for cell in cells] == [(s, "s") for s in [*AWKWARD, "7"]]


def test_a_machine_with_its_own_payout_has_strips_too(tmp_path):
    assert saved(tmp_path, SMC(), "a.csv").splitlines()[-1] == b"9,9,9,9,9"


def test_free_spins_own_reels_are_a_second_sheet_or_a_warning(tmp_path, pytestconfig):
    draft = pytestconfig.rootpath / "examples/lighthouse-draft.toml"
    game = load(draft)
    game = game.replace(free_spins=FreeSpins(reels=[reel[::-1] for reel in game.reels]))
    save(game, tmp_path / "a.xlsx")
    text = draft.read_text("utf-8").replace("lighthouse-reels.csv", "a.xlsx#Base")
    text = text.replace("[free_spins]", '[free_spins]\nreels = "a.xlsx#Free spins"')
    (tmp_path / "game.toml").write_text(text, "utf-8")
    again = load(tmp_path / "game.toml")
    assert (again.reels, again.free_spins.reels) == (game.reels, game.free_spins.reels)
    with pytest.warns(UserWarning, match="base game's reels alone"):
        save(game, tmp_path / "a.csv")


@pytest.mark.parametrize("name", ["old.csv", "old.xlsx"])
@pytest.mark.parametrize(
    ("game", "message"),
    [
        (machine({"a": 1, "b": 2}), "its reels have weights"),
        (machine(["a", " b"]), "' b' would not come back"),
        (machine(["a", "7.0"]), "'7.0' would not come back"),
        (machine(["a", "b\0"]), "a cell cannot hold"),
        (machine(["a", "", "b"]), "could not be read back"),
        (machine(["a", 1.5]), "1.5 is neither"),
        (SlotMachine(), "has no reels"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_a_sheet_cannot_hold_is_refused_and_the_old_file_stays(tmp_path, name, game, message):
    (tmp_path / name).write_text("old")
    with pytest.raises(ValueError, match=message):
        save(game, tmp_path / name)
    assert (os.listdir(tmp_path), (tmp_path / name).read_text()) == ([name], "old")


def test_a_maze_has_no_sheet(tmp_path, pytestconfig):
    games = map(load, pytestconfig.rootpath.glob("examples/*.toml"))
    with pytest.raises(ValueError, match=r"should end in \.toml"):
        save(next(game for game in games if isinstance(game, World)), tmp_path / "a.csv")

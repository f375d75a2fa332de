"""What a test lab asks of a PAR sheet: strips, hits, wins by size, and a workbook."""

import json
import math
import re

import openpyxl
import pytest
from games import oddsmith
from oddsmith import FreeSpins, Lines, Rule, Scatter, SlotMachine, VideoSlot, load, save
from oddsmith._report.numbers import fixed_percent
from oddsmith._report.par import ParFigures, as_html, as_text
from oddsmith._report.par.workbook import as_workbook

#: Three As (1 in 64) pay 32. Three Ss (1 in 64) pay 8 and give 8 spins, which pay 32 once in 8.
TINY = VideoSlot(
    [["A", "S", "x", "x"], ["x", "A", "S", "x"], ["x", "x", "A", "S"]],
    rows=1,
    cost=2,
    scoring=Lines([[0, 0, 0]]),
    pays={"A": {3: 32}},
    scatter=Scatter("S", times_cost={3: 4}, awards={3: 8}),
    free_spins=FreeSpins(retrigger=False, reels=[["A", "x"]] * 3),
)


def section(game, title):
    """The rows of one listing in the terminal."""
    block = as_text(ParFigures(game)).split(f"\n{title}\n")[1].split("\n\n")[0]
    return [re.split(r"\s{2,}", line.strip()) for line in block.splitlines()]


def sheets(game, folder):
    (folder / "par.xlsx").write_bytes(as_workbook(ParFigures(game)))
    return openpyxl.load_workbook(folder / "par.xlsx")


def test_paid_and_free_wins_are_apart_each_with_its_hits_in_a_cycle():
    assert section(TINY, "Wins in paid spins")[1:4] == [
        ["3 x A", "32", "1", "1.5625%", "64.00", "25.0000%", "44.4%"],
        ["3 x S", "8", "1", "1.5625%", "64.00", "6.2500%", "11.1%"],
        ["total", "2", "3.1250%", "32.00", "31.2500%", "55.6%"],
    ]
    free = section(TINY, "Wins in free spins")
    assert free[1] == ["3 x A", "32", "1", "12.5000%", "8.00", "25.0000%", "44.4%"]
    assert re.search(
        r"cycle +64\n +hits in it +2\n +features in it +1\n", as_text(ParFigures(TINY))
    )


def test_the_strips_are_listed_stop_by_stop():
    assert section(TINY, "Strips")[1:3] == [["0", "A", "x", "x"], ["1", "S", "A", "x"]]
    assert ParFigures(TINY).to_dict()["free_spin_strips"] == [["A", "x"]] * 3


def test_wins_by_size_are_those_of_the_binomial_distribution():
    def feature(*hits):
        """So many hits in the free spins pay 4 + 16 * hits times the cost."""
        return sum(math.comb(8, k) * 7 ** (8 - k) for k in hits) / 8**8 / 64

    bands = ParFigures(TINY).to_dict()["win_bands"]
    assert {(band["low"], band["high"]): band["chance"] for band in bands} == pytest.approx(
        {
            (0, 0): 62 / 64,
            (2, 5): feature(0),
            (10, 20): 1 / 64,
            (20, 50): feature(1, 2),
            (50, 100): feature(3, 4, 5),
            (100, None): feature(6, 7, 8),
        },
        abs=1e-9,
    )
    assert sum(band["share"] for band in bands) == pytest.approx(9 / 16)
    plain = TINY.replace(scatter=None, free_spins=None, cost=64)
    assert section(plain, "Wins by size")[2] == ["under 1", "1.5625%", "64.00", "0.7812%"]


def test_a_cap_that_is_all_but_never_reached_says_so_and_shows_no_noise():
    par = ParFigures(TINY.replace(free_spins=FreeSpins(), max_win=3000))
    assert par.odds.breakdown["max win"] == 0
    for shown in (as_text(par), as_html(par)):
        assert "takes off under 0.00001%" in shown
        assert "under 1 in 100,000,000,000: all but impossible" in shown
        assert "-0.0" not in shown
    assert "<small>all but impossible" in as_html(par)
    assert fixed_percent(-1e-9, 1) == "0.0%"


def test_a_falling_entry_is_pointed_out():
    with pytest.warns(UserWarning, match="pays falls"):
        game = TINY.replace(pays={"A": {2: 5, 3: 1}})
    assert "Warning: pays falls for 'A'" in as_text(ParFigures(game))


def test_a_workbook_has_numbers_in_its_cells(tmp_path):
    book = sheets(TINY, tmp_path)
    summary = {row[0].strip(): row[1:] for row in book["Summary"].values if row[0]}
    assert summary["return (rtp)"] == (9 / 16, "56.25% (9/16)")
    assert summary["hit rate"][0] == 1 / 32
    assert summary["largest win"][0] == 264
    assert summary["its odds"][0] == 64 * 8**8
    assert ("3 x A", 32, 1, 1 / 8, 8, 1 / 4, pytest.approx(4 / 9)) in list(book["Wins"].values)
    texts = [cell for sheet in book for row in sheet.values for cell in row if type(cell) is str]
    assert [text for text in texts if re.fullmatch(r"[-\d.,e]+%?", text)] == []


def test_a_workbook_has_whole_strips_that_a_game_can_read(tmp_path):
    game = TINY.replace(reels=[["A", "S"] + ["x"] * 600, *TINY.reels[1:]])
    sheets(game, tmp_path)
    save(TINY, tmp_path / "game.toml")
    text = (tmp_path / "game.toml").read_text()
    text = re.sub(r"(?s)reels = \[.*?\n\]", 'reels = "par.xlsx#Strips"', text, count=1)
    (tmp_path / "game.toml").write_text(text)
    assert load(tmp_path / "game.toml").reels == game.reels


def test_a_users_text_stays_text_in_a_workbook(tmp_path):
    symbols = ["=1+1", "#N/A", "007", 7, "a\x1b\uffff"]
    book = sheets(SlotMachine([symbols], rules=[Rule(1, name="=A1")], name="=B2"), tmp_path)
    assert {cell.data_type for sheet in book for row in sheet for cell in row} == {"s", "n"}
    assert [row[0] for row in book["Symbols"].values][2:6] == ["=1+1", "#N/A", "007", "7"]


@pytest.mark.slow
def test_the_command_replaces_its_own_workbook_and_no_other(tmp_path):
    save(TINY, tmp_path / "game.toml")
    save(TINY, tmp_path / "reels.xlsx")
    before = (tmp_path / "reels.xlsx").read_bytes()
    run = oddsmith("solve", "game.toml", "--xlsx", "reels.xlsx", cwd=tmp_path)
    assert (run.returncode, (tmp_path / "reels.xlsx").read_bytes()) == (2, before)
    assert "would replace reels.xlsx" in run.stderr
    sheets(SlotMachine([["a"]], rules=[Rule(1)]), tmp_path)
    run = oddsmith("solve", "game.toml", "--xlsx", "par.xlsx", "--json", cwd=tmp_path)
    assert json.loads(run.stdout)["rtp_exact"] == "9/16"
    assert "Strips" in openpyxl.load_workbook(tmp_path / "par.xlsx")

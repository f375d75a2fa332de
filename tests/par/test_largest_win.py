"""The PAR sheet's largest win, feature and paylines, for games small enough to work by hand."""

import re
from fractions import Fraction
from pathlib import Path

import pytest
from oddsmith import SMC, FreeSpins, Lines, Scatter, SlotMachine, VideoSlot, load
from oddsmith._report.numbers import one_in
from oddsmith._report.par import ParFigures, as_html, as_text, figures, parts

DRAFT = Path(__file__).parents[2] / "examples/lighthouse-draft.toml"


def tiny(**changes):
    """Three Ss (1 in 64) pay 8 and give 8 spins, each of which pays 32 once in 8."""
    game = VideoSlot(
        [["A", "S", "x", "x"]] * 3,
        rows=1,
        cost=2,
        scoring=Lines([[0, 0, 0]]),
        pays={"A": {3: 32}},
        scatter=Scatter("S", times_cost={3: 4}, awards={3: 8}),
        free_spins=FreeSpins(retrigger=False, reels=[["A", "x"]] * 3),
    )
    return game.replace(**changes)


def rows(game):
    """The sheet's rows in the terminal. Each of their cells is on the page too."""
    par = ParFigures(game)
    found = [re.split(r"\s{2,}", line.strip()) for line in as_text(par).splitlines()]
    page = as_html(par).replace("<wbr>", "")
    assert all(cell in page for row in found if len(row) > 1 for cell in row)
    return found


def test_the_largest_win_and_the_feature_are_those_worked_by_hand():
    shown = rows(tiny())
    assert ["largest win", "264 (132 times the cost)"] in shown
    assert ["its odds", f"1 in {64 * 8**8:,}"] in shown
    assert ["mean win", "16 times the cost"] in shown
    assert ["its standard deviation", f"{16 * (8 * 1 / 8 * 7 / 8) ** 0.5:.6g}"] in shown
    assert ["mean spins", "8"] in shown
    assert ["fair price to buy", f"{16 / (9 / 16):.6g} times the cost"] in shown


def test_a_slot_machine_has_a_largest_win_too():
    shown = rows(SMC())
    assert shown[shown.index(["largest win", "1,000"]) + 1] == ["its odds", "1 in 1,000.00"]
    assert ["Free spins, once started"] not in shown
    assert ParFigures(SMC()).to_dict()["payouts_reach_max_payout"] is True


def test_the_end_of_the_payouts_does_not_pass_for_a_largest_win():
    endless = tiny(free_spins=FreeSpins())
    assert ["largest win", "no limit, as free spins retrigger"] in rows(endless)
    data = ParFigures(endless).to_dict()
    assert (data["max_payout"], data["payouts_reach_max_payout"]) == (None, False)

    long = tiny(scatter=Scatter("S", awards={3: 400}))
    data = ParFigures(long).to_dict()
    assert (data["max_payout"], data["payouts_reach_max_payout"]) == (400 * 32, False)
    assert ["its odds", "1 in 1.102e+363: all but impossible"] in rows(long)  # 2 ** (6 + 3 * 400)


def test_a_largest_win_that_is_too_costly_is_not_called_unlimited(monkeypatch):
    for module in (figures, parts):
        monkeypatch.setattr(module, "MOMENT", 0)
    game = load(DRAFT).replace(free_spins=FreeSpins(retrigger=False))
    assert ["largest win", "not worked out"] in rows(game)
    assert "no limit" not in as_html(ParFigures(game))


@pytest.mark.slow
def test_a_cap_has_its_odds_and_what_it_takes_off():
    shown = rows(load(DRAFT).replace(max_win=5000))
    assert ["return (rtp)", "93.8994%"] in shown
    assert ["its odds", "1 in 106,640"] in shown
    assert ["max win", "-0.12372%"] in shown  # 0.93899381 - 0.94023097


def test_drawn_prizes_are_ranges_and_free_spins_have_their_own_pays():
    game = tiny(
        scatter=Scatter("S", times_cost={3: {1: 3, 10: 1}}, awards={3: 8}),
        free_spins=FreeSpins(retrigger=False, pays={"A": {3: 64}, "x": {3: 1}}),
    )
    pays = [row[:2] for row in rows(game) if row[0].startswith("3 x")]
    paid, free = pays[:2], pays[2:]
    assert paid == [["3 x A", "32"], ["3 x S", "2 to 20"]]
    assert free == [["3 x A", "64"], ["3 x S", "2 to 20"], ["3 x x", "1"]]
    assert not any("pay table" in warning for warning in ParFigures(game).warnings())


def test_lines_with_their_own_payout_are_listed_by_amount():
    scoring = Lines([[0, 0, 0]], payout=lambda line: 6 * (line == ("x", "x", "x")))
    game = tiny(scoring=scoring, pays={}, scatter=None, free_spins=None)
    assert ["pays 6", "6", "8", "12.5000%", "8.00", "37.5000%", "100.0%"] in rows(game)
    assert ParFigures(game).warnings() == []


def test_paylines_count_from_1_and_show_their_rows():
    shown = rows(tiny(rows=2, scoring=Lines([[1, 1, 1], [0, 1, 0]]), max_win=9))
    assert shown[shown.index(["Paylines"]) + 1 :][:2] == [["line 1", "1 1 1"], ["line 2", "0 1 0"]]


class Drawing(SlotMachine):
    def payout(self, symbols):
        return 3 * (symbols == ("a",) and self.random(5) == 0)


class EverySecond(SlotMachine):
    due = False

    def payout(self, symbols):
        self.due = not self.due
        return 2 * self.due


def test_a_machine_that_draws_has_a_mean_number_of_hits():
    assert ["pays 3", "3", "0.2"] in [row[:3] for row in rows(Drawing([["a", "b"]], cost=1))]


def test_the_range_allows_for_a_machines_memory():
    par = ParFigures(EverySecond([["a"]], cost=1))
    assert par.std == 1
    assert par.ranges()[1000] == pytest.approx((1, 1), abs=0.002)  # 1,000 plays pay just 1,000


def test_odds_of_any_size_are_written_out():
    odds = [0, 0.25, Fraction(1, 123456), Fraction(1, 3 * 10**900)]
    assert list(map(one_in, odds)) == ["never", "4.00", "123,456", "3.000e+900"]


def test_odds_from_a_float_show_no_more_digits_than_it_has():
    assert one_in(Fraction(1, 7_514_869_102)) == "7,514,869,102"
    assert one_in(1 / 7_514_869_102) == "7.515e+9"

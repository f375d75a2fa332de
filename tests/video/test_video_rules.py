"""The rules of video slots, on cases small enough to work out by hand."""

from fractions import Fraction

import pytest
from oddsmith import FreeSpins, Lines, Scatter, VideoSlot, Ways, Wild, load, save, simulate, solve


def one_line(pays, *, direction="left", **parts):
    """A game of five reels and one row."""
    scoring = Lines([[0] * 5], direction=direction)
    return VideoSlot([list("ABWSx")] * 5, rows=1, cost=2, scoring=scoring, pays=pays, **parts)


def wins(game, line):
    prizes = game.evaluate([[symbol] for symbol in line])
    return [(prize.symbol, prize.count, prize.amount) for prize in prizes]


def fixed_feature(free_line, pays, **free_spins):
    """Every round has one free spin, which shows this line."""
    return VideoSlot(
        [["S"], *[list("xAW")] * 4],
        rows=1,
        cost=1,
        scoring=Lines([[0] * 5]),
        pays=pays,
        wild=Wild("W", multiplier=2),
        scatter=Scatter("S", awards={1: 1}),
        free_spins=FreeSpins(reels=[[symbol] for symbol in free_line], **free_spins),
    )


def test_three_scatters_on_a_payline_pay_once_as_scatters():
    game = one_line({"A": {3: 10}}, wild=Wild("W"), scatter=Scatter("S", times_cost={3: 5}))
    (prize,) = game.evaluate([["S"], ["S"], ["S"], ["A"], ["B"]])
    assert (prize.symbol, prize.count, prize.amount, prize.line) == ("S", 3, 10, None)
    assert prize.cells == ((0, 0), (1, 0), (2, 0))
    assert wins(game, "SWSAB") == []


def test_a_doubled_five_beats_three_wilds_that_pay_more_before_doubling():
    pays = {"W": {3: 50}, "A": {5: 40}}
    assert wins(one_line(pays, wild=Wild("W", multiplier=2)), "WWWAA") == [("A", 5, 80)]
    assert wins(one_line(pays, wild=Wild("W")), "WWWAA") == [("W", 3, 50)]


def test_a_doubled_win_in_tripled_free_spins_is_six_times_as_much():
    game = fixed_feature("AWAxx", {"A": {3: 10}}, multiplier=3)
    played = game.play()
    assert [(step.kind, step.payout) for step in played.steps] == [("paid", 0), ("free", 60)]
    assert played.payout == solve(game).rtp == 60
    assert simulate(game, 100).payouts == {60: 100}


def test_an_unmultiplied_win_keeps_its_amount_and_competes_at_that_amount():
    pays = {"W": {4: 50, 5: 1000}, "A": {5: 40}}
    rules = {"multiplier": 3, "unmultiplied": [("W", 5), ("A", 5)]}
    assert fixed_feature("WWWWW", pays, **rules).play().payout == 1000
    assert fixed_feature("AAAAW", pays, **rules).play().payout == 80
    assert fixed_feature("WWWWA", pays, **rules).play().payout == 150


def eighth(spins, **free_spins):
    """A game in which one spin in eight awards free spins, and another one in eight pays 4."""
    return VideoSlot(
        [list("SA")] * 3,
        rows=1,
        cost=1,
        scoring=Lines([[0, 0, 0]]),
        pays={"A": {3: 4}},
        scatter=Scatter("S", awards={3: spins}),
        free_spins=FreeSpins(**free_spins),
    )


@pytest.mark.parametrize(("spins", "mean"), [(10, "1.25"), (8, "1")])
def test_free_spins_that_award_one_or_more_on_average_are_refused_as_endless(spins, mean):
    with pytest.raises(ValueError, match=f"endless: each awards {mean} more"):
        eighth(spins)


def test_retriggers_count_without_limit_unless_they_are_turned_off():
    # 7/8 of a free spin for each spin makes 8 spins a round.
    assert solve(eighth(7)).rtp == 4
    assert solve(eighth(10, retrigger=False)).rtp == Fraction(1, 2) * (1 + Fraction(10, 8))
    assert len(eighth(10, retrigger=False).play([0, 0, 0]).steps) == 11


def test_free_spins_that_pay_nothing_still_count_as_a_hit():
    game = fixed_feature("xxxxx", {"A": {3: 10}})
    odds, sample = solve(game), simulate(game, 50)
    assert (odds.hit_rate, odds.feature_rate, odds.payouts) == (1, 1, {0: pytest.approx(1)})
    assert (sample.hit_rate, sample.payouts) == (1, {0: 50})


def test_a_window_of_four_rows_wraps_round_the_end_of_its_strip():
    reels = [list("abcdef"), list("abcde"), list("abc")]
    game = VideoSlot(reels, rows=4, cost=1, scoring=Lines([[3, 1, 1]]), pays={"a": {3: 9}})
    assert game.window([4, 4, 2]) == (tuple("efab"), tuple("eabc"), tuple("cabc"))
    assert game.play([3, 4, 2]).payout == 9


def test_a_run_gets_its_own_entry_or_the_nearest_below_as_it_is_written():
    with pytest.warns(UserWarning, match="pays falls for") as caught:
        game = one_line({"A": {4: 3, 2: 5}, "B": {3: 7, 4: 0}})
    assert "'A': the entry for 4 is less than that for 2" in str(caught[0].message)
    assert "'B': the entry for 4 is less than that for 3" in str(caught[1].message)
    assert wins(game, "AAAxx") == [("A", 2, 5)]
    assert wins(game, "AAAAA") == [("A", 4, 3)]
    assert wins(game, "BBBxx") == [("B", 3, 7)]
    assert wins(game, "BBBBB") == []
    assert len(game.evaluate([["A"]] * 5)[0].cells) == 5


def test_a_falling_table_is_solved_as_it_is_written():
    with pytest.warns(UserWarning, match="pays falls"):
        game = VideoSlot(
            [["A", "x"]] * 4, rows=1, cost=1, scoring=Lines([[0] * 4]), pays={"A": {3: 10, 4: 2}}
        )
    assert solve(game).rtp == Fraction(10 + 2, 16)


def test_a_scatter_follows_the_same_rule():
    with pytest.warns(UserWarning, match="times_cost falls for 'S'"):
        game = one_line({"A": {3: 1}}, scatter=Scatter("S", times_cost={2: 5, 3: 1}))
    assert wins(game, "SSSSx") == [("S", 3, game.cost)]


@pytest.mark.filterwarnings("error")
def test_a_wilds_zero_gets_no_warning():
    game = one_line({"A": {5: 4}, "W": {2: 9, 4: 0}}, wild=Wild("W"))
    assert wins(game, "WWWWA") == [("A", 5, 4)]


@pytest.mark.filterwarnings("ignore:pays has a row")
def test_a_row_for_a_symbol_on_no_reel_gets_a_warning_and_is_saved(tmp_path):
    pays = {"Bar 1": {3: 5}, "Bar 2": {3: 3}, "Bar 3": {3: 1}}
    with pytest.warns(UserWarning, match="a row for 'Bar 3', which is on no reel"):
        game = VideoSlot([["Bar 1", "Bar 2"]] * 3, rows=1, cost=1, scoring=Ways(), pays=pays)
    assert solve(game).rtp == 1
    save(game, tmp_path / "game.toml")
    assert load(tmp_path / "game.toml").pays == pays


def test_the_wild_multiplies_once_and_only_with_a_natural_symbol():
    game = one_line({"A": {3: 10}, "B": {3: 15}}, wild=Wild("W", multiplier=2))
    assert wins(game, "AWWxx") == [("A", 3, 20)]
    assert wins(game, "AAAxW") == [("A", 3, 10)]
    assert wins(game, "WWWxx") == [("B", 3, 15)]


def test_runs_start_on_any_reel_only_if_asked_and_a_line_pays_one():
    pays = {"A": {2: 5}, "B": {3: 7}}
    assert wins(one_line(pays), "xBBBx") == []
    assert wins(one_line(pays, direction="anywhere", wild=Wild("W")), "AAWBB") == [("B", 3, 7)]


def test_ways_multiply_over_the_whole_run():
    game = VideoSlot(
        [list("ABx"), *[list("ABWx")] * 3],
        rows=3,
        cost=1,
        scoring=Ways(),
        pays={"A": {3: 10}, "B": {2: 1, 3: 100}},
        wild=Wild("W"),
    )
    first, second = game.evaluate([list("AAB"), list("WAx"), list("Axx"), list("AWA")])
    assert (first.symbol, first.count, first.amount) == ("A", 3, 10 * 2 * 2 * 1 * 3)
    assert (second.symbol, second.amount, second.cells) == ("B", 1, ((0, 2), (1, 0)))


@pytest.mark.filterwarnings("ignore:pays falls")
def test_prizes_follow_the_pay_tables_order():
    game = one_line({"B": {5: 9, 4: 20}, "A": {3: 1}}, scatter=Scatter("S", times_cost={5: 1}))
    prizes = solve(game).prizes
    assert list(prizes) == [("B", 5), ("B", 4), ("A", 3), ("S", 5)]
    assert [prize.frequency * 5**5 for prize in prizes.values()] == [1, 4, 25, 1]

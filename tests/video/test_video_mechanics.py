"""The further mechanics of video slots, on cases small enough to work out by hand."""

import _thread
import copy
import io
import json
import multiprocessing
import pickle
import random
import threading
from concurrent.futures import ProcessPoolExecutor
from fractions import Fraction

import pytest
from games import is_plausible
from oddsmith import (
    Anywhere,
    Cascade,
    Casino,
    Clusters,
    FreeSpins,
    Lines,
    Rule,
    Scatter,
    SlotMachine,
    TooCostlyError,
    VideoSlot,
    Ways,
    Wild,
    load,
    save,
    simulate,
    solve,
)
from video.plain_video import Plain
from video.random_mechanics import mechanics_game
from video.test_video_against_plain import fields

pytestmark = pytest.mark.filterwarnings("ignore:.*(falls for|is on no reel)")

LINE = Lines([[0] * 5])


def wins(rows, scoring, pays, **parts):
    """The prizes of a window that is typed row by row, as (symbol, count, amount, cells)."""
    rows = rows.split()
    reels = [list("AB.")] + [list("ABWVS.")] * (len(rows[0]) - 1)
    parts = {"wild": Wild("W")} | parts
    game = VideoSlot(reels, rows=len(rows), cost=2, scoring=scoring, pays=pays, **parts)
    prizes = game.evaluate(list(zip(*rows, strict=True)))
    return [(it.symbol, it.count, it.amount, len(it.cells)) for it in prizes]


def clusters(rows):
    return wins(rows, Clusters(), {"A": {4: 10, 6: 50}, "B": {4: 3}, "W": {4: 99}})


def test_a_wild_serves_two_clusters_of_different_symbols():
    assert clusters("AA... AWBB. ..B..") == [("A", 4, 10, 4), ("B", 4, 3, 4)]


def test_a_wild_joins_two_groups_of_one_symbol_into_one_cluster():
    assert clusters("AA.AA .AWA. .....") == [("A", 6, 50, 7)]
    assert clusters("AA.AA AA.AA .....") == [("A", 4, 10, 4)] * 2


def test_cells_that_touch_at_a_corner_and_wilds_alone_are_no_cluster():
    assert clusters("AA... ..AA. .....") == []
    assert clusters(".WW.A .WW.. .....") == []
    assert clusters(".WWA. .WW.. .....") == [("A", 4, 10, 5)]


def test_in_the_largest_window_no_cluster_wraps_round_an_edge():
    rows = [".A.....A", ".A.....A", *["........"] * 4, "A.....A.", "A.....A."]
    assert clusters(" ".join(rows)) == []
    assert clusters(" ".join(["A" * 8] * 8)) == [("A", 6, 50, 64)]
    snake = ["AAAAAAAA", ".......A", "AAAAAAAA", "A......."] * 2
    assert clusters(" ".join(snake)) == [("A", 6, 50, 36)]


@pytest.mark.parametrize("scoring", [Clusters(), Anywhere()], ids=repr)
def test_large_windows_of_many_symbols_fall_as_the_plain_rules_say(scoring):
    pick, symbols = random.Random(1), [f"s{number}" for number in range(20)]
    weights = [30, 20, 10, *[1] * 17, 4] if scoring == Clusters() else [3] * 20 + [1]
    reels = [pick.choices([*symbols, "W"], weights, k=300) for _ in range(8)]
    least = 8 if scoring == Clusters() else 7
    pays = {symbol: {least + rank % 3: 1, 12: 5} for rank, symbol in enumerate(symbols)}
    game = VideoSlot(
        reels, rows=8, cost=1, scoring=scoring, pays=pays, wild=Wild("W"), cascade=Cascade(), seed=1
    )
    rounds = [game.play().steps for _ in range(15)]
    assert max(map(len, rounds)) > 2
    for steps in rounds:
        falls = Plain(game).falls(steps[0].stops)
        assert [(it.window, fields(it.prizes)) for it in steps] == [it[1:3] for it in falls]


def test_anywhere_needs_the_symbol_in_view_and_wilds_pay_their_own_entry_too():
    pays = {"A": {4: 10}, "B": {3: 7}, "W": {3: 100}}
    assert wins("A.W.. .W..W", Anywhere(), pays) == [("A", 4, 10, 4), ("W", 3, 100, 3)]


def test_several_wilds_multiply_by_the_largest_or_the_product_and_alone_by_nothing():
    wild = [Wild("W", multiplier=2), Wild("V", multiplier=3)]
    pays = {"A": {4: 10}, "W": {3: 7}, "V": {3: 9}}
    product = Lines([[0] * 5], wild_multipliers="product")
    assert wins("AWVW.", LINE, pays, wild=wild) == [("A", 4, 30, 4)]
    assert wins("AWVW.", product, pays, wild=wild) == [("A", 4, 120, 4)]
    assert wins("WVW..", product, pays, wild=wild) == [("V", 3, 9, 3)]


def test_each_way_is_multiplied_by_its_own_wilds():
    # The ways are AAA, AWA, AAW and AWW.
    assert wins("AAA .WW", Ways(), {"A": {3: 1}}, wild=Wild("W", multiplier=3))[0][2] == 16


def test_the_first_listed_wild_fills_the_reel_and_hides_no_scatter():
    wild = [Wild("V", multiplier=5, expands=True), Wild("W", multiplier=2, expands=True)]
    scatter = Scatter("S", times_cost={1: 4})
    found = wins("ASA.. .W... .V...", LINE, {"A": {3: 1}}, wild=wild, scatter=scatter)
    assert found == [("A", 3, 5, 3), ("S", 1, 8, 1)]


def test_both_ways_share_a_wild_and_pay_a_whole_line_once():
    both, pays = Lines([[0] * 5], direction="both"), {"A": {3: 10}, "B": {3: 4, 5: 30}}
    assert wins("AAWBB", both, pays) == [("A", 3, 10, 3), ("B", 3, 4, 3)]
    assert wins("BBWBB", both, pays) == [("B", 5, 30, 5)]
    assert wins("WWWAA", both, pays) == [("A", 3, 10, 5)]


@pytest.mark.parametrize(
    ("line", "amounts"), [("AS.S.", [4]), (".SSS.", []), (".SSSS", []), ("SSSSS", [18])]
)
def test_a_scatters_entry_of_0_pays_nothing_up_to_the_next_entry(line, amounts):
    scatter = Scatter("S", times_cost={2: 2, 3: 0, 5: 9})
    assert [win[2] for win in wins(line, LINE, {}, scatter=scatter)] == amounts


def test_a_0_in_pays_after_a_higher_entry_pays_nothing_with_a_warning():
    with pytest.warns(UserWarning, match="pays falls for 'A'"):
        assert wins("AAAA.", LINE, {"A": {3: 5, 4: 0}}) == []


def coins(**parts):
    """Three reels of one row. AAA pays 8, and it and SSS each come once in eight."""
    parts = {"cost": 1, "scoring": Lines([[0, 0, 0]]), "pays": {"A": {3: 8}}} | parts
    return VideoSlot([list("AS")] * 3, rows=1, **parts)


def test_a_drawn_prize_has_its_mean_and_spread_and_a_blank_is_no_hit():
    game = coins(scatter=Scatter("S", times_cost={3: {0: 2, 4: 1, 20: 1}}))
    odds = solve(game)
    assert odds.payouts == {n: Fraction(k, 32) for n, k in {0: 26, 4: 1, 8: 4, 20: 1}.items()}
    assert (odds.rtp, odds.hit_rate) == (Fraction(56, 32), Fraction(6, 32))
    assert odds.variance == Fraction(16 + 4 * 64 + 400, 32) - odds.rtp**2
    assert (odds.max_payout, odds.max_payout_rate) == (20, Fraction(1, 32))


def test_max_spins_makes_an_endless_feature_legal():
    # Ten spins, and then two more unless none of the ten retriggers.
    game = coins(scatter=Scatter("S", awards={3: 10}), free_spins=FreeSpins(max_spins=12))
    odds, spins = solve(game), 12 - 2 * Fraction(7, 8) ** 10
    assert (odds.feature.mean_spins, odds.feature.mean, odds.rtp) == (spins, spins, 1 + spins / 8)
    # Eleven of the twelve win, and one of the first ten retriggers.
    assert (odds.max_payout, odds.max_payout_rate) == (88, Fraction(10, 8**13))
    data = json.loads(json.dumps(odds.to_dict()))
    assert (data["max_payout"], data["feature"]["mean_spins"]) == (88, float(spins))


def test_retriggers_leave_no_largest_win():
    odds = solve(coins(scatter=Scatter("S", awards={3: 2})))
    assert (odds.max_payout, odds.max_payout_rate) == (None, None)


def test_a_cap_too_far_out_to_matter_takes_nothing_and_its_chance_is_refused():
    game = coins(scatter=Scatter("S", awards={3: 2}))
    odds = solve(game.replace(max_win=10**12))
    assert (odds.rtp, odds.std) == pytest.approx((solve(game).rtp, solve(game).std), abs=1e-9)
    assert (odds.breakdown["max win"], odds.max_payout) == (0, 10**12)
    with pytest.raises(TooCostlyError, match="lost in rounding"):
        _ = odds.max_payout_rate


def test_the_capped_draft_has_its_known_figures(request):
    game = load(request.config.rootpath / "examples" / "lighthouse-draft.toml")
    odds = solve(game.replace(max_win=500 * game.cost))
    assert (round(odds.rtp, 8), round(1 / odds.max_payout_rate)) == (0.93899381, 106_640)
    assert odds.max_payout == max(odds.payouts) == 500 * game.cost


def test_a_cascade_refills_from_above_with_the_nearest_stop_lowest():
    game = VideoSlot(
        [list("pBAAx"), list("qrBAy"), list("sBSzA")],
        rows=3,
        cost=1,
        scoring=Anywhere(),
        pays={"A": {4: 1}, "B": {3: 10}},
        scatter=Scatter("S", times_cost={1: 100}),
        cascade=Cascade(multipliers=[2, 3]),
    )
    steps = game.play([2, 2, 2]).steps
    assert [" ".join(map("".join, step.window)) for step in steps] == [
        "AAx BAy SzA",
        "pBx rBy sBz",
        "xpx qry Asz",
    ]
    assert [(step.kind, step.payout) for step in steps] == [
        ("paid", 102),
        ("cascade", 30),
        ("cascade", 0),
    ]
    assert [step.cleared for step in steps[1:]] == [((0, 1), (1, 1), (2, 1)), None]
    capped = game.replace(max_win=50).play([2, 2, 2])
    assert (capped.payout, len(capped.steps)) == (50, 1)


def test_an_endless_cascade_is_an_error_that_gives_its_stops():
    game = coins(cascade=Cascade()).replace(reels=[["A"]] * 3)
    for call in (game.play, lambda: solve(game), lambda: simulate(game, 10)):
        with pytest.raises(ValueError, match=r"stops \[0, 0, 0\] fell 1,000 times"):
            call()
    assert simulate(game.replace(max_win=20), 10).payouts == {20: 10}


@pytest.mark.slow
def test_free_spins_that_only_their_falls_make_endless_are_refused_too():
    # The first window awards 3/4 of a spin on average, and with its falls 3/2.
    game = coins(cascade=Cascade()).replace(
        reels=[list("SSSA"), ["x"], ["x"]], scatter=Scatter("S", awards={1: 1})
    )
    with pytest.raises(ValueError, match=r"endless: each awards 1\.5 more"):
        solve(game)
    with pytest.raises(ValueError, match="seem endless"):
        simulate(game, 100, seed=1)


def large_clusters(stops, reels=7):
    strips = [random.Random(reel).choices("ABCDEFG", k=stops) for reel in range(reels)]
    pays = {symbol: {5: 1} for symbol in "ABCDEFG"}
    return VideoSlot(strips, rows=5, cost=1, scoring=Clusters(), pays=pays)


@pytest.mark.parametrize("stops", [60, 3000])
def test_a_game_too_large_to_enumerate_points_to_simulate(stops):
    game = large_clusters(stops)
    with pytest.raises(TooCostlyError, match=r"one by one.*simulate\(\)"):
        solve(game)
    assert 0 < simulate(game, 1000, seed=1).hit_rate < 1


def test_free_spins_too_large_to_enumerate_are_refused_before_the_paid_spin_is_begun():
    own = FreeSpins(reels=large_clusters(500, reels=5).reels)
    game = large_clusters(60, reels=5).replace(
        pays={"A": {5: 1}}, scatter=Scatter("G", awards={12: 1}), free_spins=own
    )
    with pytest.raises(TooCostlyError, match=f"its {60**5 + 500**5:,} take too long"):
        solve(game)


@pytest.mark.slow
@pytest.mark.usefixtures("interruptible")
@pytest.mark.parametrize("whole", [lambda game: game, lambda game: Casino([game], goal=20)])
def test_a_long_enumeration_shows_progress_and_stops_at_ctrl_c(whole, monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

        def write(self, text):
            if "stops" in text and not self.getvalue().count("stops"):
                threading.Timer(0, _thread.interrupt_main).start()
            return super().write(text)

    monkeypatch.setattr("sys.stderr", Terminal())
    with pytest.raises(KeyboardInterrupt):
        solve(whole(large_clusters(60, reels=5)))


def test_a_display_does_not_wait_for_an_enumeration_of_seconds():
    assert "take too long to show here" in large_clusters(30, reels=5)._repr_html_()


def bars(line):
    return 7 if set(line) <= {"A", "S"} and len(set(line)) == 2 else 0


def test_a_lines_payout_keys_prizes_by_amount_and_may_be_a_machines(tmp_path):
    game = coins(scoring=Lines([[0, 0, 0]] * 2, payout=bars), pays=None, multiplier=2)
    odds = solve(game)
    assert (list(odds.prizes), odds.prizes[7].frequency, odds.rtp) == ([7], Fraction(3, 2), 21)
    assert fields(game.evaluate(["A", "S", "A"][reel : reel + 1] for reel in range(3)))[1] == (
        (None, 3, ((0, 0), (1, 0), (2, 0)), 14, 1)
    )
    with pytest.raises(ValueError, match="a file cannot hold code"):
        save(game, tmp_path / "game.toml")
    machine = SlotMachine([list("AS")] * 3, rules=[Rule(7, alike=[2, 1])])
    save(game.replace(scoring=Lines([[0, 0, 0]] * 2, payout=machine)), tmp_path / "game.toml")
    assert solve(load(tmp_path / "game.toml")).prizes == odds.prizes


def test_a_lines_payout_is_not_asked_again_until_the_symbols_change(capsys):
    def payout(line):
        print(*line)
        return line.count("A")

    game = coins(scoring=Lines([[0, 0, 0]], payout=payout))
    capsys.readouterr()
    again = copy.deepcopy(game.replace(reels=[list("SAA")] * 3))
    assert (solve(again).rtp, again.play([1, 1, 1]).payout, capsys.readouterr().out) == (2, 3, "")
    assert solve(again.replace(reels=[list("Ax")] * 3)).rtp == Fraction(3, 2)


@pytest.mark.slow
def test_a_lambdas_answers_and_every_scoring_travel_to_other_processes():
    game = coins(scoring=Lines([[0, 0, 0]], payout=lambda line: 3 * (line[0] == line[1] == "A")))
    assert pickle.loads(pickle.dumps(solve(game))).hit_rate == Fraction(1, 4)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        for each in (game, Casino([game], tokens=3, goal=6), *map(mechanics_game, range(28, 42))):
            assert simulate(each, 5000, seed=1, executor=pool) == simulate(each, 5000, seed=1)


@pytest.mark.parametrize("seed", range(7, 42, 2))
def test_simulated_visits_agree_with_a_casinos_odds(seed):
    game, n = mechanics_game(seed), 5000
    casino = Casino([game], tokens=2 * game.cost, goal=8 * game.cost, max_attempts=30)
    assert is_plausible(round(simulate(casino, n, seed=1).ruin * n), n, solve(casino).ruin)
    assert 1 <= casino.visit(seed=1).attempts <= 30


def paying(payout, **options):
    return coins(scoring=Lines([[0, 0, 0]], payout=payout), **options)


def counter():
    calls = []

    def payout(line):
        calls.append(line)
        return len(calls) % 3

    return payout


AWARDS = Scatter("S", awards={3: 2})


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: coins(pays={"A": {3: 0.5}}), ValueError, "smaller tokens.*every pay by 2"),
        (lambda: Rule(0.5, alike=2), ValueError, "smaller tokens.*every pay by 2"),
        (lambda: SlotMachine([["A"]], cost=0.1).play(), ValueError, "every pay by 10"),
        (lambda: coins(cost=0.25), ValueError, "smaller tokens.*every pay by 4"),
        (lambda: paying(lambda line: 0.5), ValueError, r"0\.5.*smaller tokens"),
        (lambda: coins(scatter=Scatter("S", times_cost={3: 0.2})), ValueError, "pay by 5"),
        (lambda: coins(pays=None), TypeError, "needs pays"),
        (lambda: paying(lambda line: random.randrange(2)), ValueError, "symbols alone"),
        (lambda: paying(counter()), ValueError, "symbols alone"),
        (lambda: paying(lambda line: -1), ValueError, "at least 0, not -1$"),
        (lambda: paying(lambda line: None), TypeError, "None"),
        (lambda: paying(SlotMachine), TypeError, "payout must be a function"),
        (lambda: paying(bars, cascade=Cascade()), ValueError, "payout cannot.*Cascade"),
        (lambda: coins(scoring=Lines([[0] * 3], "both", payout=bars)), ValueError, "no direction"),
        (
            lambda: paying(bars, scatter=AWARDS, free_spins=FreeSpins(pays={"A": {3: 1}})),
            ValueError,
            "would do nothing",
        ),
        (
            lambda: paying(bars).replace(reels=[["A"], ["A"], ["S"]]).evaluate([["S"]] * 3),
            ValueError,
            "'S' is not on reel 1",
        ),
        (
            lambda: paying(bars).replace(reels=[["A", *range(25)]] * 5),
            ValueError,
            "at most 10,000,000 combinations",
        ),
        (lambda: coins(wild=Wild("S", expands=True), cascade=Cascade()), ValueError, "Cascade"),
        (lambda: coins(wild=Wild("S", multiplier=2), scoring=Clusters()), ValueError, "Clusters"),
        (lambda: coins(wild=Wild("S", multiplier=2), scoring=Anywhere()), ValueError, "Anywhere"),
        (lambda: coins(scoring=Clusters(), pays={"A": {4: 1}}), ValueError, "has 3 cells"),
        (lambda: coins(scoring=Clusters()).replace(rows=9), ValueError, "1 to 8, not 9"),
        (
            lambda: coins(scoring=Clusters()).replace(reels=[["A"] * 30_000] * 8),
            ValueError,
            "10.35",
        ),
        (lambda: coins(wild=[Wild("S")] * 2), ValueError, "'S' is listed twice as a wild"),
        (lambda: coins(scatter=[AWARDS] * 9), ValueError, "at most 8 scatters"),
        (lambda: coins(wild=["S"]), TypeError, r"each wild must be a Wild\(symbol\), not 'S'"),
        (lambda: coins(scatter=Scatter("S", reels=[3])), ValueError, "count from 0 to 2"),
        (lambda: Scatter("S", reels=[]), ValueError, "would never count"),
        (
            lambda: coins(scatter=Scatter("S", awards={3: {}})),
            ValueError,
            r"awards\[3\] must draw from 1",
        ),
        (lambda: coins(scatter=Scatter("S", awards={3: {1: 0}})), ValueError, "every weight"),
        (lambda: Scatter("S", awards={3: {1: -1}}), ValueError, r"a weight in awards\[3\]"),
        (lambda: coins(multiplier={0: 1, 2: 1}), ValueError, "at least 1, not 0"),
        (lambda: coins(multiplier={1: 1, 10**15: 1}), OverflowError, "could pay more"),
        (lambda: coins(cascade=Cascade(multipliers=[10**15])), OverflowError, "could pay more"),
        (lambda: coins(cascade=True), TypeError, "cascade must be a Cascade"),
        (lambda: coins(cascade=Cascade([])), ValueError, "1 to 1,000 multipliers, not 0"),
        (lambda: coins(max_win=0), ValueError, "max_win must be at least 1"),
        (lambda: coins(free_spins=FreeSpins(max_spins=3)), ValueError, "nothing awards any"),
        (
            lambda: coins(scatter=AWARDS, free_spins=FreeSpins(max_spins=10**6 + 1)),
            ValueError,
            "at most 1,000,000",
        ),
        (
            lambda: solve(coins(scatter=AWARDS, free_spins=FreeSpins(max_spins=50_000))),
            TooCostlyError,
            "lower max_spins",
        ),
        (
            lambda: coins(
                scatter=AWARDS,
                free_spins=FreeSpins(multiplier={1: 1, 2: 1}, unmultiplied=[("A", 3)]),
            ),
            ValueError,
            "drawn multiplier",
        ),
    ],
)
def test_a_bad_mechanic_is_refused_with_its_cause(call, error, message):
    with pytest.raises(error, match=message):
        call()


@pytest.mark.parametrize(
    "parts",
    [
        {"scatter": Scatter("S", times_cost={2: 1, 3: 0})},
        {"scatter": Scatter("S", times_cost={3: Fraction(1, 3)}), "cost": 3},
        {"scatter": [AWARDS], "wild": [], "multiplier": {1: 0.5, 2: Fraction(1, 3)}},
        {"scatter": AWARDS, "free_spins": FreeSpins(pays={}, wild=[Wild("S")], scatter=[])},
        {"pays": {}, "max_win": 5, "seed": 2**70},
    ],
)
def test_a_saved_game_comes_back_with_every_setting(parts, tmp_path):
    game = coins(**parts)
    save(game, tmp_path / "game.toml")
    again = load(tmp_path / "game.toml")
    assert {name: getattr(again, name) for name in parts} == {
        name: getattr(game, name) for name in parts
    }
    assert solve(again) == solve(game)

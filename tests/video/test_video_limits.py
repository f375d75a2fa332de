"""Bad input, and games at and past the limits."""

import _thread
import json
import math
import pickle
import random
import threading
from fractions import Fraction

import pytest
from games import is_plausible
from oddsmith import (
    FreeSpins,
    Lines,
    Scatter,
    TooCostlyError,
    VideoSlot,
    Ways,
    Wild,
    simulate,
    solve,
)
from video.plain_video import long_game

STRIP = ["Cherry", "Bell", "Wild", "Star"]
GAME = VideoSlot([STRIP] * 3, rows=2, cost=1, scoring=Lines([[0, 1, 0]]), pays={"Bell": {3: 5}})
AWARDS = Scatter("Star", awards={3: 2})


@pytest.mark.parametrize(
    ("changes", "error", "message"),
    [
        ({"reels": [STRIP] * 2}, ValueError, "3 to 7 reels, not 2"),
        ({"reels": [STRIP] * 8}, ValueError, "3 to 7 reels, not 8"),
        ({"reels": [STRIP, [], STRIP]}, ValueError, "reel 2 has no stops"),
        ({"reels": [STRIP, STRIP, STRIP * 25_001]}, ValueError, "reel 3 has 100,004 stops"),
        ({"reels": [{"Bell", "Bar"}] * 3}, TypeError, "reel 1 must be a list of symbols"),
        ({"reels": STRIP}, TypeError, "reel 1 must be a list.*'Cherry'"),
        ({"reels": [STRIP, STRIP, [["Bell"]]]}, TypeError, "item 0 of reel 3 must be a symbol"),
        ({"reels": [STRIP, STRIP, ["Bell", math.nan]]}, TypeError, "item 1 of reel 3.*nan"),
        ({"reels": [STRIP, STRIP, range(61)]}, ValueError, "more than 64 different symbols"),
        ({"rows": 0}, ValueError, "rows must be at least 1, not 0"),
        ({"rows": 7}, ValueError, "rows must be 1 to 6, not 7"),
        ({"rows": 1}, ValueError, r"paylines\[0\] is \[0, 1, 0\].*from 0 to 0"),
        ({"cost": 0}, ValueError, "cost must be at least 1"),
        ({"cost": True}, TypeError, "cost must be a whole number, not True"),
        ({"scoring": Ways}, TypeError, r"scoring must be Lines\(paylines\) or Ways\(\)"),
        ({"scoring": Lines([[0, 0]])}, ValueError, "gives 2 rows.*3 reels"),
        ({"pays": {"Chery": {3: 5}}}, ValueError, "'Chery' is on no reel; did you mean 'Cherry'"),
        ({"pays": {"Bell": [0, 0, 5]}}, TypeError, r"pays\['Bell'\] must be a dict by count"),
        ({"pays": {"Bell": {}}}, ValueError, r"pays\['Bell'\] is empty"),
        ({"pays": {"Bell": {4: 5}}}, ValueError, "run of 4 for 'Bell', but there are 3 reels"),
        ({"pays": {"Bell": {0: 5}}}, ValueError, "at least 1, not 0"),
        ({"pays": {"Bell": {3: 2.5}}}, ValueError, r"pays\['Bell'\]\[3\].*2.5"),
        ({"pays": {"Bell": {3: -1}}}, ValueError, "at least 0, not -1"),
        ({"pays": {"Bell": {3: 10**15 + 1}}}, OverflowError, "could pay more than"),
        ({"wild": "Wild"}, TypeError, r"wild must be a Wild\(symbol\), not 'Wild'"),
        ({"wild": Wild("WILD")}, ValueError, "wild 'WILD' is on no reel; did you mean 'Wild'"),
        ({"wild": Wild("Wild", multiplier=2**62)}, OverflowError, "could pay more than"),
        ({"wild": Wild("Wild"), "scoring": Ways()}, ValueError, "cannot be on reel 1"),
        ({"scatter": Scatter("Stars")}, ValueError, "scatter 'Stars' is on no reel; did you"),
        ({"scatter": Scatter("Bell")}, ValueError, "never pays as a line"),
        ({"scatter": Scatter("Star", awards={7: 1})}, ValueError, "7 symbols.*6 cells"),
        ({"scatter": Scatter("Star", awards={6: 10_001})}, ValueError, "at most 10,000"),
        ({"scatter": Scatter("Star", times_cost={3: 2**62}), "cost": 4}, OverflowError, "pay more"),
        ({"free_spins": FreeSpins(multiplier=2)}, ValueError, "nothing awards any"),
        ({"name": 3}, TypeError, "name must be a string, not 3"),
        ({"seed": -1}, ValueError, "seed must be at least 0"),
        ({"colour": "red"}, TypeError, "colour"),
    ],
)
def test_a_bad_game_is_refused_with_its_cause(changes, error, message):
    with pytest.raises(error, match=message):
        GAME.replace(**changes)


def with_free_spins(**rules):
    return GAME.replace(scatter=AWARDS, free_spins=FreeSpins(**rules))


def ways(wild):
    return GAME.replace(reels=[["Bell"], STRIP, STRIP], scoring=Ways(), wild=wild)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: GAME.replace(scoring=Lines([])), ValueError, "1 to 100 paylines, not 0"),
        (
            lambda: GAME.replace(scoring=Lines([[0, 0, 0]] * 101)),
            ValueError,
            "1 to 100 paylines, not 101",
        ),
        (lambda: Lines([0, 1, 0]), TypeError, r"paylines\[0\] must be a list"),
        (lambda: Lines([[0, -1, 0]]), ValueError, "at least 0, not -1"),
        (lambda: Lines([[0, 0, 0]], direction="right"), ValueError, "'anywhere', not 'right'"),
        (lambda: Wild("Wild", multiplier=0), ValueError, "multiplier must be at least 1"),
        (lambda: Wild(["Wild"]), TypeError, "the wild must be a symbol"),
        (lambda: Scatter("Star", awards=10), TypeError, "awards must be a dict by count"),
        (lambda: FreeSpins(retrigger="no"), TypeError, "True or False, not 'no'"),
        (lambda: FreeSpins(unmultiplied=("Bell", 3)), TypeError, "a pair of a symbol and a count"),
        (lambda: with_free_spins(unmultiplied=[("Bell", 2)]), ValueError, "no such win"),
        (lambda: with_free_spins(unmultiplied=[("bell", 3)]), ValueError, "did you mean 'Bell'"),
        (lambda: with_free_spins(reels=[STRIP] * 4), ValueError, "4 reels, but the game has 3"),
        (lambda: with_free_spins(reels=[STRIP, STRIP, []]), ValueError, "free-spin reel 3 has no"),
        (lambda: ways(Wild("Wild")).evaluate([["Wild"] * 2] * 3), ValueError, "be on reel 1"),
        (lambda: GAME.window([0, 0]), ValueError, "each of the 3 reels"),
        (lambda: GAME.window([0, 4, 0]), ValueError, "reel 2 must be 0 to 3, not 4"),
        (lambda: GAME.play([0, 0, -1]), ValueError, "reel 3 must be at least 0, not -1"),
        (lambda: GAME.evaluate([["Bell"] * 3] * 2), ValueError, "3 reels of 2 symbols"),
        (lambda: GAME.evaluate([["Bell", "Bel"]] * 3), ValueError, "did you mean 'Bell'"),
    ],
)
def test_a_bad_part_or_call_is_refused_with_its_cause(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_the_largest_game_gives_its_return_and_refuses_the_rest_one_by_one():
    game = long_game(7, 6, 100, 3000, direction="anywhere")
    odds = solve(game)
    alone = solve(game.replace(scoring=Lines([[0] * 7], direction="anywhere")))
    assert odds.breakdown["lines"] == 100 * alone.breakdown["lines"]
    with pytest.raises(TooCostlyError, match=r"std is too costly.*simulate\(\)"):
        _ = odds.std
    with pytest.raises(TooCostlyError, match=r"payouts is too costly.*simulate\(\)"):
        _ = odds.payouts
    assert "not worked out" in str(odds)
    assert json.loads(json.dumps(odds.to_dict()))["hit_rate"] is None
    assert pickle.loads(pickle.dumps(odds)) == odds


@pytest.mark.parametrize(
    ("size", "n"),
    [
        ((5, 3, None, 40), 10**7),
        ((5, 3, 10, 40), 10**7),
        ((5, 4, 40, 120), 10**6),
        ((7, 6, None, 500), 10**6),
        ((7, 6, 30, 50), 200_000),
    ],
    ids=["two lookups", "three lookups", "split lines", "several words a spin", "seven reels"],
)
def test_games_of_every_size_simulate_as_they_solve(size, n):
    game = long_game(*size)
    odds, sample = solve(game), simulate(game, n, seed=1)
    assert sample.rtp == pytest.approx(odds.rtp, abs=4 * odds.std / n**0.5)
    assert is_plausible(round(sample.hit_rate * n), n, odds.hit_rate)


def test_a_game_whose_tables_would_fill_the_memory_is_played_without_them():
    """Wilds with prime multipliers give billions of different numbers of ways."""
    pick = random.Random(1)
    wilds = [Wild(f"W{times}", times) for times in (2, 3, 5, 7, 11, 13, 17, 19)]
    symbols = [wild.symbol for wild in wilds] + ["A"]
    reels = [["A"]] + [pick.choices(symbols, k=100) for _ in range(6)]
    game = VideoSlot(reels, rows=6, cost=1, scoring=Ways(), pays={"A": {7: 1}}, wild=wilds)
    # Every cell counts, and the reels are independent, so their mean numbers of ways multiply.
    worth = {wild.symbol: wild.multiplier for wild in wilds} | {"A": 1}
    mean = math.prod(6 * sum(map(worth.get, reel)) / len(reel) for reel in reels)
    assert simulate(game, 10_000, seed=1).rtp == pytest.approx(mean, rel=0.05)


def test_a_cycle_past_64_bits_is_exact():
    game = VideoSlot(
        [["A"] + ["x"] * 99_999] * 7, rows=1, cost=1, scoring=Ways(), pays={"A": {7: 3}}
    )
    odds, chance = solve(game), Fraction(1, 10**35)
    assert (odds.cycle, odds.hit_rate) == (10**35, chance)
    assert odds.payouts == {0: 1 - chance, 3: chance}
    assert odds.variance == 9 * chance * (1 - chance)


def nearly_endless(**changes):
    """Each round starts 10,000 free spins, and each of those awards 0.99999 more."""
    return VideoSlot(
        [["S"], ["A"], ["A"]],
        rows=1,
        cost=1,
        scoring=Lines([[0, 0, 0]]),
        pays={"A": {3: 1}},
        scatter=Scatter("S", awards={1: 10_000, 2: 10_000}),
        free_spins=FreeSpins(reels=[["S"] * 9 + ["A"] * 89_992, ["A"], ["A"]]),
    ).replace(**changes)


def test_a_round_too_long_to_keep_is_refused():
    game = nearly_endless(seed=1)
    with pytest.raises(OverflowError, match="past 1,000,000 free spins"):
        max(game.play().payout for _ in range(200))


def test_a_round_that_pays_too_much_is_an_error_and_not_a_wrapped_number():
    game = nearly_endless(pays={"A": {3: 10**15}})
    for call in (game.play, lambda: simulate(game, 1)):
        with pytest.raises(OverflowError, match="a round paid more than"):
            call()


@pytest.mark.usefixtures("interruptible")
def test_ctrl_c_stops_a_simulation_of_long_features():
    timer = threading.Timer(0.1, _thread.interrupt_main)
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        simulate(nearly_endless(), 10**9, seed=1)
    timer.join()

"""What `tune` keeps of a design: its cap, feature, held symbols and the shape of its pay table."""

import itertools
import math
import re
from collections import Counter
from pathlib import Path

import pytest
from oddsmith import SMB, FreeSpins, Lines, Rule, Scatter, SlotMachine, VideoSlot, load, solve, tune

pytestmark = pytest.mark.slow

DRAFT = load(Path(__file__).parents[2] / "examples" / "lighthouse-draft.toml")
CAPPED = DRAFT.replace(max_win=5000)
#: One stop moves its return by far more than the tolerance.
SMALL = VideoSlot(
    [[*"ABCSBCACBCDBDCDADBCD"], [*"BACDBSCDCBADCBDCADBC"], [*"CDBACDBSDCBADCBDCABD"]],
    rows=3,
    cost=4,
    scoring=Lines([[0, 0, 0], [1, 1, 1], [2, 2, 2], [0, 1, 2]]),
    pays={"A": {3: 61}, "B": {3: 15}, "C": {3: 10}, "D": {3: 10}},
    scatter=Scatter("S", awards={3: 10}),
    free_spins=FreeSpins(multiplier=3),
    max_win=20000,
)


def stops_of(game, symbol):
    return [[stop for stop, it in enumerate(strip) if it == symbol] for strip in game.reels]


def in_view(strip, symbol):
    """How many stops show each number of the symbol, in three rows."""
    return Counter((strip * 2)[stop : stop + 3].count(symbol) for stop in range(len(strip)))


def feature_rate(game):
    """The chance of three scatters or more."""
    reels = [in_view(strip, game.scatter.symbol).items() for strip in game.reels]
    ways = sum(
        math.prod(stops for _, stops in shown)
        for shown in itertools.product(*reels)
        if sum(count for count, _ in shown) >= 3
    )
    return ways / math.prod(map(len, game.reels))


def mean_payout(game):
    """The return, from the whole distribution of payouts."""
    return sum(amount * chance for amount, chance in solve(game).payouts.items()) / game.cost


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "game",
    [
        SMALL,
        CAPPED,
        DRAFT.replace(max_win=500),
        DRAFT.replace(max_win=300, scatter=None, free_spins=None),
    ],
    ids=["far cap", "common cap", "low cap", "no free spins"],
)
def test_a_capped_game_is_tuned_with_its_cap(game, seed):
    tuned = tune(game, rtp=0.96, seed=seed)
    assert tuned.max_win == game.max_win
    assert abs(mean_payout(tuned) - 0.96) <= 1e-4


@pytest.mark.parametrize("rtp", [0.85, 1.3])
def test_without_a_feature_rate_scatters_stay(rtp):
    tuned = tune(CAPPED, rtp=rtp, seed=1)
    assert stops_of(tuned, "Beacon") == stops_of(DRAFT, "Beacon")
    assert list(map(len, tuned.reels)) == list(map(len, DRAFT.reels))


@pytest.mark.parametrize(
    ("game", "once_in"), [(CAPPED, 60), (CAPPED, 135), (CAPPED, 300), (SMALL, 135), (SMALL, 400)]
)
def test_the_feature_rate_is_met_and_scatters_stay_apart(game, once_in):
    tuned = tune(game, rtp=0.96, feature_rate=1 / once_in, seed=1)
    assert abs(feature_rate(tuned) * once_in - 1) <= 0.02
    assert abs(mean_payout(tuned) - 0.96) <= 1e-4
    assert all(max(in_view(strip, game.scatter.symbol)) == 1 for strip in tuned.reels)
    assert list(map(set, tuned.reels)) == list(map(set, game.reels))


@pytest.mark.parametrize("seed", range(3))
def test_a_far_target_does_not_fill_one_reel_with_one_symbol(seed):
    tuned = tune(DRAFT, rtp=1.3, hold=["Wave", "Lighthouse"], seed=seed)
    for old, new in zip(DRAFT.reels, tuned.reels, strict=True):
        assert all(new.count(symbol) <= 3 * old.count(symbol) for symbol in old)


def test_a_rarer_feature_takes_scatters_away():
    often = tune(DRAFT, rtp=0.96, feature_rate=1 / 40, seed=1)
    rare = tune(often, rtp=0.96, feature_rate=1 / 100, seed=1)
    assert abs(feature_rate(rare) * 100 - 1) <= 0.02
    assert sum(map(len, stops_of(rare, "Beacon"))) < sum(map(len, stops_of(often, "Beacon")))


@pytest.mark.parametrize("more", [{}, {"feature_rate": 1 / 135}, {"change": "pays"}], ids=str)
def test_held_symbols_keep_their_stops_and_pays(more):
    hold = ["Wave", "Lighthouse", "Ship", "Beacon"]
    tuned = tune(CAPPED, rtp=0.92, hold=hold, seed=1, **more)
    assert abs(mean_payout(tuned) - 0.92) <= 1e-4
    for symbol in hold:
        assert stops_of(tuned, symbol) == stops_of(DRAFT, symbol)
        assert tuned.pays.get(symbol) == DRAFT.pays.get(symbol)


@pytest.mark.parametrize("more", [{}, {"hit_rate": 0.6}], ids=str)
def test_a_held_symbol_keeps_its_weights(more):
    machine = SMB([dict.fromkeys(SMB.reels[0], 20)] * 3, cost=40)
    tuned = tune(machine, rtp=1.2, hold="Cherry", seed=1, **more)
    assert [reel["Cherry"] for reel in tuned.reels] == [20] * 3


def test_rules_that_name_a_held_symbol_keep_their_pays():
    rules = [
        Rule(9000, count={"A": 3}),
        Rule(5000, pattern=["B", ["B", "C"], "B"]),
        Rule(3000, count={"D": 3}),
    ]
    machine = SlotMachine([list("ABCD")] * 3, rules=rules, cost=400)
    tuned = tune(machine, rtp=0.88, change="pays", hold=["A", "C"], seed=1)
    # 64 combinations return 0.88 * 400 each, which leaves 3,528 for the last rule.
    assert [rule.pays for rule in tuned.rules] == [9000, 5000, pytest.approx(3528, abs=2.56)]


@pytest.mark.parametrize("rtp", [0.85, 0.92, 0.96, 1.05, 1.5])
def test_equal_pays_stay_equal_and_the_top_prize_in_proportion(rtp):
    tuned = tune(CAPPED, rtp=rtp, change="pays", seed=1)
    pairs = {(pay, tuned.pays[it][n]) for it, row in DRAFT.pays.items() for n, pay in row.items()}
    old, new = zip(*sorted(pairs), strict=True)
    assert len(set(old)) == len(old)
    assert list(new) == sorted(set(new))
    growth = rtp / 0.9389938
    assert new[-1] <= math.ceil(1000 * max(1, growth))
    for before, after in pairs:
        assert before * min(1, growth) // 2 <= after <= math.ceil(1.5 * before * max(1, growth))


def test_the_remedy_for_coarse_pays_works():
    arguments = {"rtp": 0.9427, "change": "pays", "hold": ["A", "C"], "seed": 1}
    with pytest.raises(ValueError, match="too large steps; count in smaller tokens"):
        tune(SMALL, **arguments)
    pays = {symbol: {3: 100 * row[3]} for symbol, row in SMALL.pays.items()}
    finer = SMALL.replace(cost=400, pays=pays, max_win=2_000_000)
    assert abs(solve(tune(finer, **arguments)).rtp - 0.9427) <= 1e-4


@pytest.mark.parametrize(
    ("game", "arguments", "message"),
    [
        (DRAFT, {"hold": ["Wav"]}, "cannot hold 'Wav', which is on no reel; did you mean"),
        (DRAFT, {"feature_rate": 135}, "for 1 in 135, write 1/135"),
        (SMB(), {"feature_rate": 0.01}, "it has no free spins"),
        (DRAFT, {"feature_rate": 1e-4}, "Each reel keeps a scatter and at most doubles"),
        (DRAFT, {"feature_rate": 0.5}, "the free spins would never end"),
        (DRAFT, {"hold": [*DRAFT.pays]}, "No try brought rtp that high. Scatters and held"),
        (SMALL, {"change": "pays", "hold": ["B", "C"]}, "No try brought rtp that high. Pays keep"),
        (SMALL.replace(max_win=3), {}, "Its max_win takes"),
    ],
)
def test_a_failure_says_why(game, arguments, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        tune(game, rtp=0.96, seed=1, **arguments)

"""`tune` is held to figures that a plain loop works out, and to what it promises to keep."""

import _thread
import copy
import itertools
import math
import re
import threading
from collections import Counter
from fractions import Fraction
from pathlib import Path

import pytest
from games import Jackpot, coin, skulls
from hypothesis import given, settings
from hypothesis import strategies as st
from oddsmith import (
    SMA,
    SMB,
    SMC,
    Cascade,
    Lines,
    Rule,
    Scatter,
    SlotMachine,
    TooCostlyError,
    VideoSlot,
    Ways,
    Wild,
    load,
    solve,
    tune,
)

EXAMPLES = Path(__file__).parents[2] / "examples"
DRAFT = load(EXAMPLES / "lighthouse-draft.toml")


def weights(machine):
    return [dict(reel) if hasattr(reel, "items") else Counter(reel) for reel in machine.reels]


def figures(machine):
    """The return, hit rate and deviation, from every combination."""
    reels, mean, hits, square = weights(machine), 0, 0, 0
    for symbols in itertools.product(*reels):
        chance = math.prod(reel[symbol] for reel, symbol in zip(reels, symbols, strict=True))
        paid = machine.payout(symbols)
        mean, hits, square = (
            mean + chance * paid,
            hits + chance * (paid > 0),
            square + chance * paid**2,
        )
    cycle = math.prod(sum(reel.values()) for reel in reels)
    mean = Fraction(mean, cycle)
    return mean / machine.cost, hits / cycle, math.sqrt(square / cycle - mean**2) / machine.cost


def changed_weights(old, new):
    pairs = list(zip(weights(old), weights(new), strict=True))
    assert all(list(before) == list(after) for before, after in pairs)
    return [after[it] for before, after in pairs for it in before if before[it] != after[it]]


class Dice(SlotMachine):
    reels = (range(1, 7),) * 3
    cost = 5

    def __init__(self, prize):
        super().__init__(name="Dice")
        self.prize = prize

    def payout(self, symbols):
        return self.prize if sum(symbols) >= 15 else 0


SKULLS = skulls().replace(rules=skulls().rules[:-1])


@pytest.mark.parametrize(
    ("machine", "changes", "largest"),
    # By hand, with the same weight w on one symbol of each reel: SMB returns about 630 / w and SMC
    # 120 / w. SMA returns (12.75 + 0.75 w) / (1 + w) with w Moons on one reel.
    [(SMA(), 1, 59), (SMB(), 3, 750), (SMC(), 5, 150), (Dice(70), 3, 12), (SKULLS, 4, 20)],
    ids=lambda value: getattr(value, "name", None),
)
def test_the_house_wins_after_a_few_small_changes(machine, changes, largest):
    before = copy.deepcopy(weights(machine))
    tuned = tune(machine, rtp=0.95, seed=1)
    assert (type(tuned), tuned.name, weights(machine)) == (type(machine), machine.name, before)
    assert abs(figures(tuned)[0] - 0.95) <= 1e-4
    new = changed_weights(machine, tuned)
    assert len(new) <= changes
    assert all(type(weight) is int and 1 <= weight <= largest for weight in new)


@pytest.mark.slow
@settings(max_examples=20)
@given(st.lists(st.lists(st.integers(1, 9), min_size=4, max_size=4), min_size=3, max_size=3))
def test_it_finds_the_figures_that_some_other_weights_have(hidden):
    reels = [dict(zip(SMB.reels[0], each, strict=True)) for each in hidden]
    rtp, hit_rate, std = figures(SMB(reels, cost=40))
    found = figures(tune(SMB(cost=40), rtp=rtp, hit_rate=hit_rate, std=std, seed=1))
    assert abs(found[0] - rtp) <= 1e-4
    assert abs(found[1] - hit_rate) <= 0.005
    assert abs(found[2] / std - 1) <= 0.02


def test_a_lone_reel_gets_finer_weights_and_a_weight_of_0_stays():
    machine = SlotMachine([{"H": 0.5, "edge": 0, "T": 0.5}], rules=[Rule(2, count={"H": 1})])
    (reel,) = tune(machine, rtp=0.937, seed=1).reels
    assert abs(2 * reel["H"] / sum(reel.values()) - 0.937) <= 1e-4
    assert (reel["edge"], max(reel.values()) < 100) == (0, True)


@pytest.mark.parametrize(
    ("machine", "change"), [(coin(), "reels"), (coin(), "pays"), (DRAFT, "reels"), (DRAFT, "pays")]
)
def test_a_machine_on_target_is_left_as_it_is(machine, change):
    tuned = tune(machine, rtp=solve(machine).rtp, change=change)
    assert (weights(tuned), solve(tuned)) == (weights(machine), solve(machine))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_strips_meet_three_targets_with_few_stops(seed):
    tuned = tune(DRAFT, rtp=0.96, hit_rate=0.35, std=5.5, seed=seed)
    odds = solve(tuned)
    assert abs(odds.rtp - 0.96) <= 1e-4
    assert abs(odds.hit_rate - 0.35) <= 0.005
    assert abs(odds.std / 5.5 - 1) <= 0.02
    strips = list(zip(DRAFT.reels, tuned.reels, strict=True))
    assert sum(a != b for pair in strips for a, b in zip(*pair, strict=True)) <= 12
    assert all(set(old) == set(new) for old, new in strips)
    assert tuned.pays == DRAFT.pays
    assert tune(DRAFT, rtp=0.96, hit_rate=0.35, std=5.5, seed=seed).reels == tuned.reels


def small_game(*, several=False):
    """One stop moves its return by far more than the tolerance, so few strips are on target."""
    scatter = Scatter("S", times_cost={2: 1, 3: 20})
    return VideoSlot(
        [["S", *"ABC" * 12], ["S", *"CBA" * 11], ["S", "W", *"ACB" * 13]],
        rows=3,
        cost=1,
        scoring=Lines([[1, 1, 1]]),
        pays={"A": {3: 5}, "B": {3: 3}, "C": {3: 2}},
        wild=Wild("W"),
        scatter=[scatter] if several else scatter,
    )


@pytest.mark.slow
def test_a_small_game_is_tuned_whatever_the_seed():
    for seed in range(8):
        assert abs(solve(tune(small_game(), rtp=0.95, seed=seed)).rtp - 0.95) <= 1e-4


@pytest.mark.slow
@pytest.mark.parametrize("several", [False, True])
def test_scatters_stay_even_where_more_would_help(several):
    game = small_game(several=several)
    tuned = tune(game, rtp=1.5, seed=1)
    assert [(strip[0], strip.count("S")) for strip in tuned.reels] == [("S", 1)] * 3
    assert [set(strip) for strip in tuned.reels] == [set(strip) for strip in game.reels]


def pays(machine):
    if isinstance(machine, SlotMachine):
        return [rule.pays for rule in machine.rules]
    return [pay for row in machine.pays.values() for pay in row.values()]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("machine", "rtp", "most"),
    [(DRAFT, 0.96, 2), (DRAFT, 0.85, 7), (load(EXAMPLES / "tin-star.toml"), 0.8, 3)],
)
def test_pays_stay_round_and_in_their_order(machine, rtp, most):
    tuned = tune(machine, rtp=rtp, change="pays", seed=1)
    assert abs(solve(tuned).rtp - rtp) <= 1e-4
    assert tuned.reels == machine.reels
    pairs = list(zip(pays(machine), pays(tuned), strict=True))
    assert all(x < y for (a, x), (b, y) in itertools.product(pairs, pairs) if a < b)
    new = [after for before, after in pairs if before != after]
    assert len(new) <= most
    assert all(len(str(pay).rstrip("0")) <= 2 for pay in new)


def test_an_error_gives_the_nearest_that_it_came():
    # The pays of a fair coin return only halves.
    with pytest.raises(ValueError, match=r"found no pays .* rtp=0.9; the nearest had rtp=1\. "):
        tune(coin(), rtp=0.9, change="pays")
    # Every win of SMB pays 10 or more, so it returns at least 10 times its hit rate.
    with pytest.raises(ValueError, match=r"the nearest had rtp=.*, hit_rate="):
        tune(SMB(), rtp=0.95, hit_rate=0.5, seed=1)
    # No one weight moves SMC, whose symbols are all alike, and yet the search gets near.
    with pytest.raises(ValueError, match=r"the nearest had rtp=[01]\.\d*, hit_rate=0\.0"):
        tune(SMC(), rtp=0.95, hit_rate=0.03, seed=1)


BY_FUNCTION = VideoSlot([[1, 2]] * 3, rows=1, cost=1, scoring=Lines([[0, 0, 0]], payout=sum))
WIDE = SlotMachine([range(10)] * 7, rules=[Rule(9, alike=5)])
UNLIKE = SlotMachine([range(size) for size in range(9, 29)], rules=[Rule(9, alike=5)])
FALLING = VideoSlot(
    [[*"ABCD" * 10]] * 5, rows=3, cost=9, scoring=Ways(), pays={"A": {5: 1}}, cascade=Cascade()
)


class Fixed(SlotMachine):
    reels = property(lambda self: [[0, 1]])


@pytest.mark.parametrize(
    ("machine", "arguments", "error", "message"),
    [
        (SMB(), {"rtp": 96}, ValueError, "for 96%, write 0.96"),
        (SMB(), {"hit_rate": 35}, ValueError, "for 35%, write 0.35"),
        (SMB(), {"rtp": "96%"}, TypeError, "rtp must be a number such as 0.95, not '96%'"),
        (SMB(), {"rtp": math.nan}, ValueError, "rtp must be above 0"),
        (SMB(), {"std": -1}, ValueError, "std must be above 0"),
        (SMB(), {"change": "weights"}, ValueError, 'change must be "reels" or "pays"'),
        (SMB(), {"change": "pays"}, ValueError, "its payout is code"),
        (BY_FUNCTION, {"change": "pays"}, ValueError, "its payout is code"),
        (SMB, {}, TypeError, "write SMB("),
        (SlotMachine(), {}, ValueError, "has no reels"),
        (Jackpot(7), {}, ValueError, "Jackpot cannot be tuned"),
        (Fixed(), {}, ValueError, "its reels are a property"),
        (FALLING, {}, TooCostlyError, "too costly to solve many times"),
        (UNLIKE, {"change": "pays"}, TooCostlyError, "too costly to solve many times"),
        (WIDE, {}, TooCostlyError, "too costly to solve many times: its reels have 10,000,000"),
    ],
)
def test_a_mistake_is_named(machine, arguments, error, message):
    with pytest.raises(error, match=re.escape(message)):
        tune(machine, **{"rtp": 0.95} | arguments)


@pytest.mark.usefixtures("interruptible")
def test_ctrl_c_stops_a_search():
    def search_for_ever():
        threading.Timer(0.2, _thread.interrupt_main).start()
        while True:
            tune(DRAFT, rtp=0.96, hit_rate=0.99)

    with pytest.raises(KeyboardInterrupt):
        search_for_ever()

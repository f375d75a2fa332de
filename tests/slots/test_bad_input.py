import itertools
from fractions import Fraction

import numpy as np
import pytest
from games import Lucky
from oddsmith import (
    SMA,
    SMC,
    Casino,
    Machine,
    Rule,
    SlotMachine,
    TooCostlyError,
    WizardRoom,
    probability,
    simulate,
    solve,
)

FRUIT = [["Cherry", "Bell"]] * 3


@pytest.mark.parametrize(
    ("settings", "error", "message"),
    [
        ({"reels": []}, ValueError, "at least one reel"),
        ({"reels": [["a"], ["a"], []]}, ValueError, "reel 3 has no stops"),
        ({"reels": [{}]}, ValueError, "reel 1 has no stops"),
        ({"reels": ["abc"]}, TypeError, "reel 1 must be a list .* not 'abc'"),
        ({"reels": "abc"}, TypeError, "reels must be a list"),
        ({"reels": [{"a", "b"}]}, TypeError, "reel 1 must be a list"),
        ({"reels": [itertools.count()]}, TypeError, "reel 1 must be a list"),
        ({"reels": [range(10**12)]}, ValueError, "more than 1,000,000"),
        ({"reels": [["a"]] * 101}, ValueError, "at most 100 reels"),
        ({"reels": [[["a"]]]}, TypeError, "hashable"),
        ({"reels": [{"a": -1}]}, ValueError, "weight of 'a' on reel 1 .* not -1"),
        ({"reels": [{"a": 0, "b": 0.0}]}, ValueError, "every weight of reel 1 is 0"),
        ({"reels": [{"a": float("nan")}]}, ValueError, "not nan"),
        ({"reels": [{"a": "1"}]}, TypeError, "must be a number, not '1'"),
        ({"reels": [{"a": True}]}, TypeError, "must be a number, not True"),
        ({"reels": [{"a": 2**63, "b": 2**63}]}, OverflowError, "64 bits"),
        ({"reels": [{"a": 1, "b": 1e-30}]}, OverflowError, "64 bits"),
        ({"cost": 0}, ValueError, "cost of SlotMachine must be at least 1, not 0"),
        ({"cost": 1.5}, ValueError, "whole number, not 1.5"),
        ({"cost": 2**63}, OverflowError, "at most"),
        ({"name": 7}, TypeError, "name .* not 7"),
        ({"seed": -1}, ValueError, "seed must be at least 0, not -1"),
        ({"rules": [5]}, TypeError, "rule 1 must be a Rule, not 5"),
        ({"rules": Rule(1)}, TypeError, "rules must be a list"),
        ({"rules": [Rule(1, pattern=["Bell"])]}, ValueError, "rule 1 has length 1, but .* 3 reels"),
        ({"rules": [Rule(1, alike=[2, 2])]}, ValueError, "rule 1 needs 4 symbols"),
        (
            {"rules": [Rule(1), Rule(1, count={"Chery": 1})]},
            ValueError,
            "unknown symbol 'Chery' in rule 2; did you mean 'Cherry'",
        ),
        ({"reels": [["*"]], "rules": [Rule(1, pattern=["*"])]}, ValueError, "ambiguous"),
    ],
)
def test_a_bad_machine_is_refused_when_it_is_made(settings, error, message):
    with pytest.raises(error, match=message):
        SlotMachine(**{"reels": FRUIT} | settings)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: SlotMachine().spin(), ValueError, "no reels"),
        (lambda: solve(SlotMachine(FRUIT)), ValueError, "no rules and no payout"),
        (lambda: SlotMachine(FRUIT).play(), ValueError, "no rules and no payout"),
        (lambda: SMA().payout(("Sun",)), ValueError, "each of the 4 reels"),
        (lambda: SMA().payout(("sun",) * 4), ValueError, "did you mean 'Sun'"),
        (lambda: SMC().payout("7078"), TypeError, "not '7078'"),
        (lambda: SlotMachine.random(0), ValueError, "n must be at least 1, not 0"),
        (
            lambda: SlotMachine([[1]], rules=[Rule(-1)]),
            ValueError,
            "pays must be at least 0, not -1",
        ),
        (lambda: Rule(1, pattern="abc"), TypeError, "pattern must be a list"),
        (lambda: Rule(1, pattern=[[]]), ValueError, "empty"),
        (lambda: Rule(1, alike=0), ValueError, "alike must be at least 1"),
        (lambda: simulate(SMA(), 0), ValueError, "n must be at least 1, not 0"),
        (lambda: simulate(SMA(), 2.5), ValueError, "not 2.5"),
        (lambda: simulate(SMA(), 1, threads=0), ValueError, "threads"),
        (lambda: simulate(SMA(), 1, seed="7"), TypeError, "seed"),
        (lambda: simulate(SMA, 1), TypeError, r"write SMA\("),
        (lambda: solve("sma"), TypeError, "not 'sma'"),
        (lambda: solve(SMA()).interval(10, confidence=95), ValueError, "not 95"),
        (lambda: probability(SMA(), "Sun"), TypeError, "event must be a function"),
    ],
)
def test_a_bad_call_names_its_cause(call, error, message):
    with pytest.raises(error, match=message):
        call()


@pytest.mark.parametrize("amount", [2.5, -1, None, True, np.True_, "8", 2**63, float("inf")])
def test_a_bad_payout_names_the_machine_and_the_symbols(amount):
    machine = Lucky()
    machine.payout = lambda symbols: amount
    for call in (machine.play, lambda: solve(machine), lambda: simulate(machine, 1)):
        with pytest.raises((TypeError, ValueError, OverflowError), match=r"Lucky for \('[BC]"):
            call()


@pytest.mark.parametrize("amount", [2.0, np.int8(2), np.float32(2), Fraction(2)])
def test_any_integral_number_is_a_payout(amount):
    machine = Lucky()
    machine.payout = lambda symbols: amount
    assert (type(machine.play().payout), solve(machine).rtp) == (int, 2)


def test_a_star_or_a_tuple_can_be_a_symbol():
    rules = [Rule(4, pattern=[["*"]]), Rule(8, pattern=[(1, 2)]), Rule(2, pattern=[(1, 3)])]
    assert solve(SlotMachine([["*", (1, 2), 1, 3]], rules=rules)).rtp == 4


def test_too_many_combinations_for_a_payout_are_not_solved_but_are_simulated():
    machine = SlotMachine([range(100)] * 5)
    machine.payout = lambda symbols: 1
    with pytest.raises(TooCostlyError, match=r"10,000,000,000 combinations.*simulate"):
        solve(machine)
    assert simulate(machine, 100).rtp == 1


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (type("Mine", (Machine,), {}), "subclass SlotMachine"),
        (lambda: Casino().replace(token=1), r"replace\(\) has no argument 'token'.*'tokens'"),
        (lambda: simulate(solve(SMA()), 1), "not a MachineOdds; pass the game itself"),
        (lambda: solve(WizardRoom()), r"write World\(Girl\(10, room\)\)"),
    ],
)
def test_a_common_slip_is_told_its_remedy(call, message):
    with pytest.raises(TypeError, match=message):
        call()

"""Machines with far too many combinations to try, or with a long cycle."""

import math
import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from fractions import Fraction

import pytest
from games import is_plausible, paying, unsolved
from oddsmith import Casino, Rule, SlotMachine, TooCostlyError, best_strategy, simulate, solve

DIE = range(1, 7)


def frequencies(machine):
    return [prize.frequency for prize in solve(machine).prizes.values()]


def test_poker_dice_have_their_published_odds():
    hands = [[5], [4], [3, 2], [3, 1], [2, 2], [2, 1]]
    machine = SlotMachine([DIE] * 5, rules=[Rule(1, alike=hand) for hand in hands])
    assert [it * 6**5 for it in frequencies(machine)] == [6, 150, 300, 1200, 1800, 3600]


def test_twelve_dice_have_their_binomial_odds():
    rules = [Rule(9, alike=12), Rule(8, alike=2), Rule(1, count={6: 0})]
    assert [it * 6**12 for it in frequencies(SlotMachine([DIE] * 12, rules=rules))] == [
        6,
        math.factorial(12) // 2**6,
        5**12 - 5,
    ]


def test_the_birthday_problem():
    machine = SlotMachine([range(365)] * 23, rules=[Rule(1, alike=1)])
    assert solve(machine).rtp == Fraction(math.perm(365, 23), 365**23)


def test_a_count_for_each_of_fifty_symbols():
    """The highest symbol shown pays its number. At most `top` is shown in (top / 50)^5 of plays."""
    rules = [Rule(top, count={top: times}) for top in range(1, 51) for times in range(1, 6)]
    odds = solve(SlotMachine([range(1, 51)] * 5, rules=rules))
    assert odds.payouts == {top: Fraction(top**5 - (top - 1) ** 5, 50**5) for top in range(1, 51)}


def test_patterns_and_a_penalty_on_unlike_reels():
    reels = [{symbol: 1 + symbol * reel for symbol in range(50)} for reel in range(5)]
    rules = [Rule(2 + it, pattern=[it, it, it, "*", "*"]) for it in range(1, 50)]
    rules.append(Rule(-1, pattern=["*", "*", "*", "*", [0, 49]]))
    odds = solve(SlotMachine(reels, rules=rules, allow_penalties=True))
    chances = [{it: Fraction(reel[it], sum(reel.values())) for it in reel} for reel in reels]
    penalty = chances[4][0] + chances[4][49]
    assert odds.payouts[-1] == penalty
    for symbol in range(1, 50):
        run = math.prod(reel[symbol] for reel in chances[:3])
        assert odds.payouts[2 + symbol] == run * (1 - penalty)


def test_a_symbol_that_never_comes_up():
    rules = [Rule(3, count={"c": 1}), Rule(2, pattern=["c", "*"]), Rule(1, count={"c": 0})]
    assert frequencies(SlotMachine([{"a": 1, "b": 2, "c": 0}] * 2, rules=rules)) == [0, 0, 1]


def test_many_unlike_reels_of_few_symbols_are_tried_one_combination_at_a_time():
    coins = unsolved()
    assert solve(coins.replace(reels=coins.reels[:16])).hit_rate == Fraction(1, 17)


def test_twelve_dice_serve_wherever_a_small_machine_does():
    dice = SlotMachine([DIE] * 12, rules=[Rule(2, count={6: 2})], name="Dice")
    win = Fraction(math.comb(12, 2) * 5**10, 6**12)
    casino = Casino([dice], tokens=1, goal=3)
    success = float(win**2 / (1 - win * (1 - win)))
    assert solve(casino).success == pytest.approx(success)
    assert is_plausible(round(simulate(casino, 10**5, seed=1).success * 10**5), 10**5, success)
    assert best_strategy(casino)(1) == "Dice"
    sample = simulate(dice, 10**6, seed=1)
    assert is_plausible(sample.payouts[2], 10**6, win)
    assert "these plays alone" not in str(sample)
    assert f"{float(2 * win):.1%}"[:-2] in dice._repr_html_()


@pytest.mark.parametrize("outcomes", [3, 500, 2000])
def test_a_long_cycle_is_simulated_in_proportion(outcomes):
    weights = {amount: 10**12 * (1 + amount % 7) + 1 for amount in range(outcomes)}
    sample = simulate(paying(weights), 3 * 10**6 + 1, seed=1)
    assert sum(sample.payouts.values()) == sample.n
    total = sum(weights.values())
    for amount, weight in weights.items():
        assert is_plausible(sample.payouts[amount], sample.n, weight / total)


@pytest.mark.slow
def test_rules_too_costly_to_solve_are_refused_by_name():
    for game in (unsolved(), Casino([unsolved()])):
        with pytest.raises(TooCostlyError, match=r"Coins.*too many cases.*1,073,741,824 comb"):
            solve(game)


@pytest.mark.slow
def test_they_are_simulated_alike_on_threads_and_in_other_processes():
    sample = simulate(unsolved(), 600_001, seed=1, threads=1)
    assert is_plausible(sample.payouts[30], sample.n, 1 / 31)
    assert sum(sample.payouts.values()) == sample.n
    assert "these plays alone" in str(sample)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert simulate(unsolved(), sample.n, seed=1, executor=pool, threads=3) == sample


@pytest.mark.slow
def test_they_are_simulated_in_a_casino():
    visits = simulate(Casino([unsolved()], tokens=1, goal=2), 10**6, seed=1)
    assert is_plausible(round(visits.success * visits.n), visits.n, 1 / 31)

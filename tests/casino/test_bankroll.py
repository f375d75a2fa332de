"""How long a bankroll lasts on machines with very many payouts."""

from pathlib import Path

import numpy as np
import pytest
from games import oddsmith
from oddsmith import SMC, Casino, SlotMachine, load, simulate, solve

#: A blank is likeliest, and each amount up to 600 can come.
WEIGHTS = {0: 600_000} | {amount: 360_000 // amount**2 + 1 for amount in range(1, 601)}


class Wheel(SlotMachine):
    def payout(self, symbols):
        return symbols[0]


def plain_median(costs, tokens, goal):
    """Steps the reserve's distribution by direct convolution, over the affordable wheels."""
    chances = np.array(list(WEIGHTS.values())) / sum(WEIGHTS.values())
    mass = np.zeros(goal or 3000)
    mass[tokens] = 1
    choices = np.maximum(sum(np.arange(len(mass)) >= cost for cost in costs), 1)
    rich = 0  # Without a goal, 3,000 tokens outlast the attempts that these tests need.
    for attempts in range(3000 // max(costs)):
        if mass[min(costs) :].sum() + rich < 0.5:
            return attempts
        after = np.zeros(len(mass) + len(chances))
        for cost in costs:
            after[: -cost - 1] += np.convolve((mass / choices)[cost:], chances)
        rich += 0 if goal else after[len(mass) :].sum()
        mass = after[: len(mass)]
    raise AssertionError("the visits last too long")


@pytest.mark.parametrize(
    ("costs", "tokens", "goal"),
    [([3], 100, None), ([3], 100, 130), ([2, 5], 77, None), ([2, 5], 77, 900), ([3], 2, None)],
)
def test_the_median_is_that_of_plain_convolution(costs, tokens, goal):
    wheels = [Wheel([WEIGHTS], cost=cost, name=f"at {cost}") for cost in costs]
    odds = solve(Casino(wheels, tokens=tokens, goal=goal))
    assert odds.median_attempts == plain_median(costs, tokens, goal)


@pytest.mark.slow
def test_the_median_life_of_100_bets_on_a_video_slot_is_solved():
    game = load(Path(__file__).parents[2] / "examples/lighthouse.toml")
    casino = Casino([game], tokens=100 * game.cost, goal=None)
    median = solve(casino).median_attempts
    within = casino.replace(max_attempts=median)
    assert 0.5 <= solve(within).ruin < 0.501
    assert simulate(within, 4000, seed=1).ruin == pytest.approx(0.5, abs=0.03)


def test_the_command_takes_a_limit_on_attempts_and_no_goal():
    run = oddsmith("casino", "smc", "--no-goal", "--max-attempts", 3, "--seed", 1, "--odds")
    casino = Casino([SMC()], goal=None, max_attempts=3)
    assert run.stdout == f"{casino.visit(1)}\n\n{solve(casino)}\n"

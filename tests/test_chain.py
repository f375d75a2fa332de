"""The core's absorbing Markov chain, against figures that are worked out by hand."""

import math
from fractions import Fraction

import pytest
from oddsmith import TooCostlyError
from oddsmith._core import Chain

STEPS = 5 * 10**9
HALF, SIXTH = Fraction(1, 2), Fraction(1, 6)


def chain_of(moves, negligible=1e-14):
    return Chain(moves, negligible, STEPS)


def until_six(state):
    return [(-1, SIXTH), (0, 5 * SIXTH)]


def gambler(goal, win):
    """State 0 is a reserve of 1. The endings are ruin, -1, and the goal, -2."""
    return lambda state: [(state + 1 if state + 2 < goal else -2, win), (state - 1, 1 - win)]


def test_gamblers_ruin_is_exact():
    odds = Fraction(19, 18)
    chain = chain_of(gambler(41, Fraction(18, 37)))
    success = (odds - 1) / (odds**41 - 1)
    assert chain.ends == {-1: 1 - success, -2: success}
    assert (chain.endless, chain.left_out, chain.states) == (0, 0.0, list(range(40)))
    length = 37 * (1 - 41 * success)
    assert sum(chain.visits().values()) == length
    assert sum(mean for mean, _ in chain.moments(lambda _: [(1, 1)] * 2, STEPS).values()) == length


def test_a_tiny_chance_keeps_its_digits_in_floats():
    assert chain_of(gambler(60, 0.1)).ends[-2] == pytest.approx(8 / (9**60 - 1), rel=1e-12, abs=0)


def test_the_coupon_collector_has_the_known_mean_and_variance():
    def moves(held):
        return [(held, Fraction(held, 31)), (held + 1 if held < 30 else -1, 1 - Fraction(held, 31))]

    mean, square = chain_of(moves).moments(lambda _: [(1, 1)] * 2, STEPS)[-1]
    assert mean == sum(Fraction(31, k) for k in range(1, 32))
    assert square - mean**2 == sum(Fraction(31, k) ** 2 for k in range(1, 32)) - mean


def test_a_random_reward_follows_walds_identities():
    mean, square = chain_of(until_six).moments(lambda _: [(-HALF, 2)] * 2, STEPS)[-1]
    assert (mean, square - mean**2) == (-3, 6 * Fraction(7, 4) + 30 * Fraction(1, 4))


@pytest.mark.parametrize("negligible", [1e-14, 1e-45])
def test_endless_states_are_explored_only_while_they_matter(negligible):
    counting = chain_of(lambda rolls: [(-1, SIXTH), (rolls + 1, 5 * SIXTH)], negligible)
    assert len(counting.states) == math.ceil(math.log(negligible, 5 / 6))
    assert counting.left_out == pytest.approx((5 / 6) ** len(counting.states), rel=1e-12, abs=0)
    drifting = chain_of(gambler(math.inf, 0.4), negligible)
    assert 0 < drifting.left_out < negligible
    assert len(drifting.states) < 500
    assert sum(drifting.visits().values()) == pytest.approx(5)


def test_a_closed_set_is_endless_and_does_not_keep_totals_running():
    moves = {0: [(0, HALF), (-1, SIXTH), (1, 2 * SIXTH)], 1: [(2, 1)], 2: [(1, 1), (-2, 0)]}
    chain = chain_of(moves.get)
    assert (chain.ends, chain.endless) == ({-1: Fraction(1, 3)}, Fraction(2, 3))
    assert chain.visits() == {0: 2, 1: math.inf, 2: math.inf}
    totals, left_out = chain.totals(lambda state: [[(1, 1)]] * len(moves[state]), 1e-14, STEPS)
    assert totals[-1][10] == pytest.approx(0.5**9 / 6)
    assert 0 < left_out < 1e-14


def test_a_bounded_total_is_exact():
    flips = chain_of(lambda made: [(made + 1 if made < 29 else -1, 1)])
    heads = {k: Fraction(math.comb(30, k), 2**30) for k in range(31)}
    assert flips.totals(lambda _: [[(0, HALF), (1, HALF)]], 1e-14, STEPS) == ({-1: heads}, 0.0)
    net = chain_of(gambler(7, HALF)).totals(lambda _: [[(1, 1)], [(-1, 1)]], 1e-14, STEPS)
    assert net == ({-1: {-1: Fraction(6, 7)}, -2: {6: Fraction(1, 7)}}, 0.0)


def test_totals_may_rise_and_fall():
    """A fair walk that stops with chance 1/5 has a two-sided geometric law, of ratio 1/2."""
    chain = chain_of(lambda _: [(-1, 0.2), (0, 0.4), (0, 0.4)])
    totals, _ = chain.totals(lambda _: [[(0, 1)], [(1, 1)], [(-1, 1)]], 1e-20, STEPS)
    for total in (-20, -1, 0, 3):
        assert totals[-1][total] == pytest.approx(0.5 ** abs(total) / 3, rel=1e-10, abs=0)


def test_hopeless_totals_are_refused_at_once():
    chain = chain_of(lambda _: [(-1, 1e-7), (0, 1 - 1e-7)])
    with pytest.raises(TooCostlyError):
        chain.totals(lambda _: [[(1, 1)]] * 2, 1e-14, STEPS)
    assert chain.spent < 100_000


def test_a_chain_that_never_settles_runs_out_of_steps():
    with pytest.raises(TooCostlyError):
        Chain(lambda state: [(state + 1, 1)], 1e-14, 10**6)


def test_moves_may_solve_other_chains_and_raise_anything():
    outer = chain_of(lambda _: [(-1, 1 / chain_of(until_six).visits()[0]), (-2, 5 * SIXTH)])
    assert outer.ends[-1] == SIXTH

    def leave(state):
        raise SystemExit(3)

    with pytest.raises(SystemExit, match="3"):
        chain_of(leave)


def test_moves_and_rewards_are_checked():
    with pytest.raises(ValueError, match=r"add up to 1, not 0\.5"):
        chain_of(lambda _: [(-1, HALF)])
    with pytest.raises(ValueError, match="state 0 has 2 moves, but 1 rewards"):
        chain_of(until_six).moments(lambda _: [(1, 1)], STEPS)

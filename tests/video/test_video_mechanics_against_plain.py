"""Small random games of every combination of mechanics, against the plain evaluator."""

import functools
import math
import pickle
from collections import Counter
from fractions import Fraction

import pytest
from oddsmith import Lines, load, save, simulate, solve
from video.plain_video import Plain, PlainOdds, chances, moments
from video.random_mechanics import mechanics_game
from video.test_video_against_plain import assert_fits, fields

SEEDS = range(168)
pytestmark = pytest.mark.filterwarnings("ignore:.*(falls for|is on no reel)")
near = functools.partial(pytest.approx, abs=1e-9, rel=1e-9)


@functools.cache
def case(seed):
    game = mechanics_game(seed)
    return game, PlainOdds(game)


def assert_same_chances(found, due):
    for amount in found.keys() | due.keys():
        assert found.get(amount, 0) == pytest.approx(due.get(amount, 0), abs=1e-9), amount


@pytest.mark.parametrize("seed", SEEDS)
def test_solve_agrees_with_an_enumeration(seed):
    game, plain = case(seed)
    odds = solve(game.replace(max_win=None))
    for figure in ("rtp", "breakdown", "feature_rate", "hit_rate", "variance"):
        assert getattr(odds, figure) == getattr(plain, figure), figure
    won = {key: (it.frequency, it.share) for key, it in odds.prizes.items() if it.frequency}
    assert won == plain.prizes
    assert list(odds.payouts) == sorted(odds.payouts)
    if not game.free_spins:
        assert odds.payouts == {payout: chance for (payout, _), chance in plain.paid.items()}
    small = {amount: chance for amount, chance in odds.payouts.items() if amount <= 25}
    assert_same_chances(small, plain.payouts_up_to(25))
    if not plain.feature_rate:
        assert odds.feature is None
        return
    mean, variance, spins = plain.figures(plain.starts())
    feature = odds.feature
    assert (feature.mean * game.cost, feature.mean_spins) == (mean, spins)
    assert feature.std * game.cost == near(math.sqrt(variance))
    assert moments(feature.payouts)[0] == pytest.approx(mean, rel=1e-6)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_largest_payout_is_that_of_following_every_round(seed):
    game, plain = case(seed)
    odds = solve(game.replace(max_win=None))
    retriggers = [score for score in plain.free if score[1]]
    if plain.max_spins or not retriggers:
        payouts, _ = plain.follow(plain.paid, math.inf, Fraction)
        assert (odds.max_payout, odds.max_payout_rate) == max(payouts.items())
    elif retriggers != [(0, 1)] and any(payout for payout, _ in plain.free):
        assert (odds.max_payout, odds.max_payout_rate) == (None, None)
    else:
        payouts, _ = plain.follow(plain.paid, math.inf)
        assert (odds.max_payout, odds.max_payout_rate) == near(max(payouts.items()))


@pytest.mark.parametrize("seed", SEEDS)
def test_max_win_agrees_with_following_every_round(seed):
    game, plain = case(seed)
    cap = game.max_win or 3 + seed % 20
    odds = solve(game.replace(max_win=cap))
    number, same = (float, near) if game.free_spins else (Fraction, lambda exact: exact)
    payouts, _ = plain.follow(plain.paid, cap, number)
    mean, variance = moments(payouts)
    assert (odds.rtp, odds.variance) == same((mean / game.cost, variance / game.cost**2))
    assert type(odds.rtp) is type(odds.variance) is number
    assert odds.breakdown == same(plain.breakdown | {"max win": mean / game.cost - plain.rtp})
    assert sum(prize.share for prize in odds.prizes.values()) == plain.rtp
    assert_same_chances(odds.payouts, payouts)
    if payouts[max(payouts)] > 1e-10:
        assert (odds.max_payout, odds.max_payout_rate) == same(max(payouts.items()))
    if plain.feature_rate:
        payouts, spins = plain.follow(plain.starts(), cap)
        feature, (mean, variance) = odds.feature, moments(payouts)
        assert (feature.mean * game.cost, feature.mean_spins) == near((mean, spins))
        assert (feature.std * game.cost) ** 2 == near(variance)
        assert_same_chances(feature.payouts, payouts)


@pytest.mark.parametrize("seed", SEEDS)
def test_simulate_agrees_with_solve(seed):
    game, n = case(seed)[0], 50_000
    odds, sample = solve(game), simulate(game, n, seed=seed, threads=1)
    assert_fits(sample.payouts, odds.payouts)
    spread = math.sqrt(odds.hit_rate * (1 - odds.hit_rate) / n)
    assert abs(sample.hit_rate - odds.hit_rate) <= 5 * spread + 1e-12
    assert simulate(game, n, seed=seed) == sample


def check_round(game, played):
    """Follows a round by the plain rules, taking each draw from the round itself."""
    paid, free, steps = Plain(game), Plain(game, free=True), iter(played.steps)
    awards, step = iter(played._awards), next(steps)
    plain, due, won = paid, 1, 0
    room = (game.free_spins and game.free_spins.max_spins) or math.inf
    while due and won < (game.max_win or math.inf):
        kind, drawn = "free" if plain is free else "paid", None
        for falls, (tops, window, prizes, gone) in enumerate(plain.falls(step.stops)):
            rising = game.cascade.multipliers if game.cascade else [1]
            known = math.prod(plain.fixed) * rising[min(falls, len(rising) - 1)]
            drawn = drawn or (step.multiplier or known) // known
            assert drawn in plain.drawn
            varies = game.cascade or len(plain.drawn) > 1
            assert step.multiplier == (known * drawn if varies else None)
            assert (step.kind, step.stops, step.window) == (kind, tops, window)
            assert (step.expanded or window) == plain.expanded(window) != (step.expanded and window)
            for found, prize in zip(fields(step.prizes), prizes, strict=True):
                assert found[:3] + found[4:] == prize[:3] + prize[4:]
                assert found[3] in chances(prize[3], drawn)
            assert step.payout == sum(prize.amount for prize in step.prizes)
            possible = [0]
            for win in plain.award_wins(window):
                possible = [before + more for before in possible for more in chances(win[3])]
            added = next(awards)
            assert added in [min(spins, room) for spins in possible]
            due, room, won = due + added, room - added, won + step.payout
            is_full = won >= (game.max_win or math.inf)
            assert step.cleared == (None if is_full else gone or None)
            kind, step = "cascade", next(steps, None)
            if is_full:
                break
        plain, due = free, due - 1
    assert step is None
    assert played.payout == min(won, game.max_win or won)


@pytest.mark.parametrize("seed", SEEDS)
def test_play_follows_the_plain_rules_and_agrees_with_solve(seed):
    game = case(seed)[0].replace(seed=seed)
    rounds = [game.play() for _ in range(1500)]
    assert_fits(Counter(played.payout for played in rounds), solve(game).payouts)
    plain = Plain(game)
    for played in rounds[:25]:
        check_round(game, played)
        window = played.steps[0].window
        prizes = plain.prizes(window)
        if any(len(chances(prize[3])) * len(plain.drawn) > 1 for prize in prizes):
            with pytest.raises(ValueError, match="drawn at random"):
                game.evaluate(window)
        else:
            assert fields(game.evaluate(window)) == prizes


@pytest.mark.parametrize("seed", range(84))
def test_files_and_pickles_give_the_same_game(seed, tmp_path):
    game = case(seed)[0].replace(seed=seed)
    copies = [pickle.loads(pickle.dumps(game))]
    if not (isinstance(game.scoring, Lines) and game.scoring.payout):
        save(game, tmp_path / "game.toml")
        copies.append(load(tmp_path / "game.toml"))
    rounds, odds = [game.play() for _ in range(20)], solve(game)
    for again in copies:
        assert (again.free_spins, again.multiplier) == (game.free_spins, game.multiplier)
        assert [again.play() for _ in range(20)] == rounds
        assert solve(again).breakdown == odds.breakdown
    stored = pickle.loads(pickle.dumps(odds))
    assert (stored, stored.variance, stored.feature) == (odds, odds.variance, odds.feature)
    assert pickle.loads(pickle.dumps(rounds)) == rounds

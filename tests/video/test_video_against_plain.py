"""Small random games of every kind: solve, simulate and play against a plain evaluator."""

import functools
import itertools
import math
from collections import Counter

import pytest
from oddsmith import simulate, solve
from scipy import stats
from video.plain_video import Plain, PlainOdds, random_game

pytestmark = pytest.mark.filterwarnings("ignore:.*(falls for|is on no reel)")


@functools.cache
def case(seed):
    game = random_game(seed)
    return game, PlainOdds(game)


def fields(prizes):
    return [(prize.symbol, prize.count, prize.cells, prize.amount, prize.line) for prize in prizes]


def assert_fits(counts, chances):
    """Pearson's test, with the rare payouts pooled."""
    n = sum(counts.values())
    common = [amount for amount, chance in chances.items() if chance * n >= 20]
    seen = [counts.get(amount, 0) for amount in common]
    due = [float(chances[amount]) * n for amount in common]
    rest, rest_due = n - sum(seen), max(n - sum(due), 1e-9)
    assert min(stats.poisson.sf(rest - 1, rest_due), stats.poisson.cdf(rest, rest_due)) > 1e-7
    statistic = sum((one - other) ** 2 / other for one, other in zip(seen, due, strict=True))
    assert stats.chi2.sf(statistic, max(len(common), 1)) > 1e-7


@pytest.mark.parametrize("seed", range(240))
def test_every_window_wins_what_the_plain_rules_say(seed):
    game = random_game(seed)
    plain = Plain(game)
    for stops in itertools.product(*(range(len(strip)) for strip in game.reels)):
        window = plain.window(stops)
        assert game.window(stops) == window
        assert fields(game.evaluate(window)) == plain.prizes(window)


@pytest.mark.parametrize("seed", range(240))
def test_solve_agrees_with_an_enumeration(seed):
    game, plain = case(seed)
    odds = solve(game)
    for figure in ("rtp", "breakdown", "feature_rate", "hit_rate", "variance"):
        assert getattr(odds, figure) == getattr(plain, figure), figure
    assert odds.cycle == math.prod(map(len, game.reels))
    won = {key: (it.frequency, it.share) for key, it in odds.prizes.items() if it.frequency}
    assert won == plain.prizes
    assert sum(prize.share for prize in odds.prizes.values()) == odds.rtp


@pytest.mark.parametrize("seed", range(240))
def test_payouts_agree_with_following_every_round(seed):
    game, plain = case(seed)
    payouts = solve(game).payouts
    assert list(payouts) == sorted(payouts)
    if game.free_spins is None:
        assert payouts == {payout: chance for (payout, _), chance in plain.paid.items()}
        return
    assert min(payouts.values()) > 0
    assert -1e-12 < 1 - math.fsum(payouts.values()) < 1e-9
    most = min(40, max(payouts))
    small = plain.payouts_up_to(most)
    assert {amount for amount in payouts if amount <= most} <= set(small)
    for amount, chance in small.items():
        assert payouts.get(amount, 0) == pytest.approx(chance, abs=1e-11)
    mean = sum(amount * chance for amount, chance in payouts.items())
    assert mean == pytest.approx(plain.rtp * game.cost, rel=1e-6)


@pytest.mark.parametrize("seed", range(120))
def test_simulate_agrees_with_solve(seed):
    game, n = random_game(seed), 200_000
    odds, sample = solve(game), simulate(game, n, seed=seed)
    assert sum(sample.payouts.values()) == n
    assert_fits(sample.payouts, odds.payouts)
    assert abs(sample.rtp - odds.rtp) <= 5 * odds.std / n**0.5 + 1e-12
    spread = math.sqrt(odds.hit_rate * (1 - odds.hit_rate) / n)
    assert abs(sample.hit_rate - odds.hit_rate) <= 5 * spread + 1e-12


@pytest.mark.parametrize("seed", range(72))
def test_play_follows_the_plain_rules_and_agrees_with_solve(seed):
    game = random_game(seed).replace(seed=seed)
    paid, free = Plain(game), Plain(game, free=True)
    rounds = [game.play() for _ in range(3000)]
    assert_fits(Counter(played.payout for played in rounds), solve(game).payouts)
    for played in rounds[:100]:
        due = 1
        for number, step in enumerate(played.steps):
            plain = free if number else paid
            assert due > 0
            assert step.kind == ("free" if number else "paid")
            assert step.window == plain.window(step.stops)
            assert fields(step.prizes) == plain.prizes(step.window)
            assert step.payout == sum(prize.amount for prize in step.prizes)
            due += plain.awards(step.window) - 1
        assert due == 0
        assert played.payout == sum(step.payout for step in played.steps)


@pytest.mark.parametrize("seed", range(12, 24))
def test_amounts_too_wide_for_the_fast_paths_give_the_same_odds(seed):
    game, plain = case(seed)
    scale = 10**7 if game.rows > 3 else 10**10
    pays = {
        symbol: {count: amount * scale for count, amount in table.items()}
        for symbol, table in game.pays.items()
    }
    # Repeating a strip changes no chance, but the cycle grows past 128 bits times a win squared.
    reels = [strip * 3000 for strip in game.reels]
    wide = game.replace(pays=pays, cost=game.cost * scale, reels=reels)
    odds = solve(wide)
    assert (odds.rtp, odds.hit_rate, odds.variance) == (plain.rtp, plain.hit_rate, plain.variance)
    assert_fits(simulate(wide, 20_000, seed=seed).payouts, odds.payouts)

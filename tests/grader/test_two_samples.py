"""The comparison of two samples: its false alarms, and the slips that it must catch."""

import math
import random
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction

import numpy
import pytest
from pytest_oddsmith import _two_samples
from pytest_oddsmith._observations import result_of
from pytest_oddsmith._two_samples import NoValue, difference


def compare(right, other, seed=0, tries=4000, **options):
    """Each of the two draws one result from a generator."""
    dice = random.Random(seed)
    expected = [result_of(right(dice)) for _ in range(5 * tries)]
    return difference(expected, [result_of(other(dice)) for _ in range(tries)], **options)


def estimate(chance, trials=1000):
    spread = math.sqrt(chance * (1 - chance) * trials)
    return lambda dice: round(dice.gauss(chance * trials, spread)) / trials


def one_cycle(dice):
    """Sattolo's shuffle, which never leaves a card in its place."""
    cards = list(range(8))
    for last in range(7, 0, -1):
        other = dice.randrange(last)
        cards[last], cards[other] = cards[other], cards[last]
    return cards


def cut(dice):
    place = dice.randrange(8)
    return [*range(place, 8), *range(place)]


def shuffle(dice):
    return dice.sample(range(8), 8)


SLIPS = {
    "one short": (
        lambda d: d.randrange(100),
        lambda d: d.randrange(99),
        "99 never came up in 4,000",
    ),
    "one long": (lambda d: d.randrange(99), lambda d: d.randrange(100), "; it never should"),
    "two dice as one": (
        lambda d: d.randint(1, 6) + d.randint(1, 6),
        lambda d: d.randint(2, 12),
        "it should be about",
    ),
    "with replacement": (
        lambda d: d.sample(range(1, 50), 6),
        lambda d: d.choices(range(1, 50), k=6),
        "how many of its items differ: it gave 5 in",
    ),
    "one cycle": (shuffle, one_cycle, "item 1: 0 never came up"),
    "a cut": (shuffle, cut, "came up"),
    "another chance": (estimate(0.507), estimate(0.493), "a number up to"),
    "another spread": (estimate(0.5), estimate(0.5, 250), "came up"),
    "integer division": (estimate(0.4), lambda d: 0, "came up"),
    "pi as 3": (lambda d: d.gauss(3.14, 0.02), lambda d: 3, "came up"),
    "a constant": (lambda d: 4, lambda d: 5, "it gave 5 in 4,000 of 4,000 tries; it should give 4"),
    "other letters": (
        lambda d: "".join(d.choices("abcdef", k=6)),
        lambda d: "".join(d.choices("abcde", k=6)),
        "'f' never came up",
    ),
    "the same die twice": (
        lambda d: (d.randint(1, 2) / 2, d.randint(1, 2) / 2),
        lambda d: (d.randint(1, 2) / 2,) * 2,
        "never came up",
    ),
}


@pytest.mark.parametrize("slip", SLIPS)
@pytest.mark.slow
def test_a_usual_slip_gets_its_counterexample(slip):
    right, wrong, words = SLIPS[slip]
    for seed in range(2):
        assert words in compare(right, wrong, seed)


@pytest.mark.slow
def test_a_range_of_100_that_is_one_short_is_missed_under_once_in_a_million():
    """The mark turns on how often the solution gave the value, which is binomial."""

    def is_caught(times):
        expected = [99] * times + [n % 99 for n in range(20_000 - times)]
        return bool(difference(expected, [n % 99 for n in range(4000)]))

    fewest = next(times for times in range(120, 200) if is_caught(times))
    chances = (math.comb(20_000, k) * Fraction(1, 99) ** k for k in range(fewest))
    assert float(sum(chances) * Fraction(99, 100) ** 20_000) < 1e-6


RIGHT = {
    "a die": lambda d: d.randint(1, 6),
    "a rare prize": lambda d: 100 * (d.random() < 0.01),
    "a bell": lambda d: d.gauss(0, 1),
    "an estimate": estimate(0.3, 20),
    "lists of any length": lambda d: [d.randrange(3) for _ in range(d.randrange(4))],
    "a pair": lambda d: (d.randrange(2), d.random()),
}


@pytest.mark.parametrize("kind", RIGHT)
@pytest.mark.slow
def test_false_alarms_are_rarer_than_alpha(kind):
    draw = RIGHT[kind]
    assert sum(bool(compare(draw, draw, seed, 40, alpha=0.2)) for seed in range(200)) < 0.2 * 200


@pytest.mark.parametrize("alpha", [0.5, 0.05, 1e-4])
def test_over_every_split_of_a_pool_the_share_that_fails_is_under_alpha(alpha):
    failing = 0
    for ones in range(13):
        for twos in range(13 - ones):
            taken = {1: ones, 2: twos, 3: 12 - ones - twos}
            observed = [face for face in taken for _ in range(taken[face])]
            expected = [face for face in taken for _ in range(24 - taken[face])]
            if difference(expected, observed, alpha):
                failing += math.prod(math.comb(24, times) for times in taken.values())
    assert 0 < failing / math.comb(72, 12) < alpha


@pytest.mark.parametrize(("seen", "counts"), [(30, range(30, 41)), (1, range(2))])
def test_a_tail_is_the_hypergeometric_sum(seen, counts):
    exact = sum(math.comb(40, k) * math.comb(560, 100 - k) for k in counts) / math.comb(600, 100)
    event = _two_samples._Event(None, False, 40 - seen, seen)
    assert math.exp(_two_samples._log_tail(event, 100, 600, 0)) == pytest.approx(exact)


@pytest.mark.parametrize(
    "rounding",
    [
        lambda x: round(x, 1),
        lambda x: float(numpy.round(x, 1)),
        lambda x: math.floor(x * 10 + 0.5) / 10,
        lambda x: float(Decimal(repr(x)).quantize(Decimal("0.1"), ROUND_HALF_UP)),
    ],
)
def test_rounding_costs_nothing_however_ties_go(rounding):
    exact = estimate(0.5, 20)  # half of its values are ties
    assert not compare(exact, lambda d: rounding(exact(d)), tries=1000)
    assert not compare(lambda d: (7, rounding(exact(d))), lambda d: (7, exact(d)), tries=1000)


def test_noise_in_the_last_digit_costs_nothing():
    assert not difference([0.1 + 0.2] * 60, [0.3] * 12)
    assert not difference([(1 / 3, 2)] * 60, [(1 - 2 / 3, 2)] * 12)


def test_what_the_solution_never_gave_fails_only_when_it_is_common():
    crash = NoValue("ValueError")
    assert not difference([1] * 20_000, [1] * 3999 + [crash])
    assert "ValueError in 40 of" in difference([1] * 20_000, [1] * 3960 + [crash] * 40)


def test_the_fewest_tries_can_fail_an_estimate():
    assert compare(estimate(0.5, 10**6), estimate(0.4, 10**6), tries=12)

import itertools
import random
import subprocess
import sys

import numpy
import pytest
from pytest_oddsmith import _randomness, assert_random

DIE = range(1, 7)
FRUIT = ["fig", "kiwi", "lime", "pear", "date"]


def congruential(times, plus, modulus, n=10_000):
    states = itertools.accumulate(
        range(n - 1), lambda x, _: (times * x + plus) % modulus, initial=1
    )
    return list(states)


def rolls(outcomes, n=10_000, seed=1):
    return random.Random(seed).choices(outcomes, k=n)


def decks():
    dice = random.Random(1)
    return [card for _ in range(500) for card in dice.sample(DIE, 6)]


def sum_of_the_last_two():
    draws = rolls(range(6))
    for i in range(2, len(draws), 3):
        draws[i] = (draws[i - 1] + draws[i - 2]) % 6
    return draws


FAULTS = {
    "counter": (lambda: [i % 6 + 1 for i in range(100)], DIE, "every 6 draws: 1, 2, 3, 4, 5, 6, 1"),
    "long counter": (
        lambda: [i * 2654435761 % 2**32 for i in range(1000)],
        range(2**32),
        "steps down from the one before it 999 times in 999",
    ),
    "constant": (lambda: [4] * 100, DIE, "from number 1 on, every draw is 4"),
    "short cycle": (
        lambda: [x * 6 // 4096 + 1 for x in congruential(1229, 1, 4096)],
        DIE,
        "repeat themselves every 4,096 draws",
    ),
    "seeded again": (
        lambda: rolls(DIE, 50) + rolls(DIE, 50, 2) + rolls(DIE, 50) + rolls(DIE, 50, 3),
        DIE,
        "from number 1 on come again from number 101",
    ),
    "a byte modulo 100": (
        lambda: [x % 100 for x in rolls(range(256))],
        range(100),
        r"one of 0 to 5\d came up 6,\d+ times in 10,000; it should be about 5,\d00",
    ),
    "a digit modulo 6": (lambda: [x % 6 + 1 for x in rolls(range(10))], DIE, "one of 1 to 4 came"),
    "only even": (
        lambda: [2 * x for x in rolls(range(2**20), 200)],
        range(2**21),
        r"one of \d, \d, \d, ... came up",
    ),
    "low bits alternate": (
        lambda: congruential(1103515245, 12345, 2**31),
        range(2**31),
        "came up",
    ),
    "low bits, modulo 6": (
        lambda: [x % 6 for x in congruential(1103515245, 12345, 2**31)],
        range(6),
        "the one before it",
    ),
    "dealt from a deck": (decks, DIE, "the same as the one before it"),
    "told by two draws together": (sum_of_the_last_two, range(6), "and then . and then"),
    "a word short": (lambda: rolls(FRUIT[:4], 1000), FRUIT, "'date' never came up in 1,000 tries"),
    "words that lean": (lambda: rolls(FRUIT + FRUIT[:2]), FRUIT, "one of 'fig' and 'kiwi' came up"),
    "off by one": (lambda: rolls(range(6)), DIE, "0 came up; it never should"),
    "fractions": (lambda: [1.5] * 100, range(2**64), "1.5 came up; it never should"),
    "too few": (lambda: rolls(DIE, 99), DIE, "99 draws cannot be judged"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_poor_generator_gets_its_counterexample(fault):
    draws, outcomes, message = FAULTS[fault]
    with pytest.raises(AssertionError, match=f"^mine: .*{message}"):
        assert_random(draws(), outcomes, what="mine")


def test_good_generators_pass_in_any_form():
    generator = numpy.random.default_rng(1)
    assert_random(generator.integers(1, 7, 5000), DIE)
    assert_random(generator.integers(0, 2**64, 2000, dtype=numpy.uint64), range(2**64))
    assert_random((generator.permutation(3) for _ in range(500)), itertools.permutations(range(3)))
    assert_random("".join(rolls("HT", 1000)), {"H", "T"})
    assert_random([x * 6 // (2**31 - 1) + 1 for x in congruential(48271, 0, 2**31 - 1)[1:]], DIE)


@pytest.mark.parametrize("check", _randomness._CHECKS)
@pytest.mark.slow
def test_each_check_keeps_its_bound_over_every_sequence_of_a_coin(check, monkeypatch):
    monkeypatch.setattr(_randomness, "FURTHEST_LAG", 2)
    coin = _randomness._Outcomes(range(2))
    sequences = list(itertools.product(range(2), repeat=11))
    alarms = sum(any(check(list(draws), coin, 0.4)) for draws in sequences)
    assert 0 < alarms / len(sequences) < 0.4


@pytest.mark.parametrize("size", [6, 37, 10**6 + 3])
@pytest.mark.slow
def test_false_alarms_are_rarer_than_alpha(size):
    alarms = 0
    for seed in range(40):
        try:
            assert_random(rolls(range(size), 300, seed), range(size), alpha=0.2)
        except AssertionError:
            alarms += 1
    assert alarms < 0.2 * 40


@pytest.mark.parametrize(
    ("draws", "outcomes", "message"),
    [
        (random.random, DIE, "the results in order"),
        ({1: 50, 2: 50}, DIE, "the results in order"),
        ([1] * 100, 6, r"as in range\(1, 7\)"),
        ([1] * 100, [1], "two outcomes or more"),
        ([1] * 100, [1, 1, 2], "all differ"),
    ],
)
def test_a_wrong_call_says_how_to_make_it(draws, outcomes, message):
    with pytest.raises((TypeError, ValueError), match=message):
        assert_random(draws, outcomes)


def test_a_notebook_needs_no_pytest_for_it():
    code = "import sys; sys.modules['pytest'] = None; from pytest_oddsmith import assert_random"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0

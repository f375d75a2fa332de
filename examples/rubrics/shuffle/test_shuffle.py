"""A function that changes its argument. README.md is the statement."""

from itertools import permutations

import pytest
from pytest_oddsmith import assert_random


def shuffled(submission, cards):
    submission.call("shuffle", cards)
    return submission.arguments[0]


@pytest.mark.points(3)
def test_same_cards(submission):
    """The same cards are there afterwards."""
    for cards in [[5, 7, 7, 9], list(range(52))] * 30:
        after = shuffled(submission, cards)
        assert sorted(after) == cards, f"shuffle({cards}) left {after}"


@pytest.mark.points(5)
def test_fair(submission):
    """Every order is as likely."""
    # Swapping each card with any card gives chances of 4 and 5 in 27, which takes this many to see.
    orders = [shuffled(submission, [1, 2, 3]) for _ in range(20_000)]
    assert_random(orders, permutations([1, 2, 3]), what="Shuffling [1, 2, 3]")


@pytest.mark.points(1)
def test_silent(submission):
    """Nothing is printed."""
    shuffled(submission, [1, 2, 3])
    assert not submission.printed, f"shuffle printed {submission.printed!r}"

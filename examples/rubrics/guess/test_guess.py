"""A game that asks for input. README.md is the statement."""

import re

import pytest
from pytest_oddsmith import assert_random

LIMIT = 20


def play(submission, first=()):
    """Type the `first` lines, then halve the range. Gives the guesses, and the last words."""
    waiting, guesses = list(first), []
    low, high = 1, LIMIT

    def answer(printed):
        nonlocal low, high
        if waiting:
            return waiting.pop(0)
        if guesses:
            hint = re.search("higher|lower|correct", printed.lower())
            assert hint, f"After the guess {guesses[-1]}, the program gave no hint: {printed!r}"
            assert hint[0] != "correct", "The program asks for more after Correct"
            low, high = (guesses[-1] + 1, high) if hint[0] == "higher" else (low, guesses[-1] - 1)
        assert low <= high, f"No number from 1 to {LIMIT} fits the hints for the guesses {guesses}"
        guesses.append((low + high) // 2)
        return str(guesses[-1])

    _, correct, last_words = submission.run(stdin=answer).stdout.lower().rpartition("correct")
    assert guesses, "The program asks for no guess"
    assert correct, f"The program ended without saying Correct, after the guesses {guesses}"
    return guesses, last_words


@pytest.mark.points(1)
def test_limit(submission):
    """The limit is kept in LIMIT."""
    limit = submission.get("Guess.LIMIT" if submission.language == "java" else "LIMIT")
    assert limit == LIMIT, f"LIMIT is {limit!r}; it should be {LIMIT}"


@pytest.mark.points(4)
def test_hints(submission):
    """The hints lead to the number."""
    for _ in range(300):  # a fault that shows for one number in 20 is missed once in 5 million
        play(submission)


@pytest.mark.points(2)
def test_number(submission):
    """The number is picked at random."""
    numbers = [play(submission)[0][-1] for _ in range(600)]
    assert_random(numbers, range(1, LIMIT + 1), what="Among the numbers picked")


@pytest.mark.points(2)
def test_count(submission):
    """The guesses are counted."""
    for _ in range(20):
        guesses, last_words = play(submission)
        shown = re.findall(r"\d+", last_words)
        assert str(len(guesses)) in shown, f"The guesses {guesses} end with {last_words!r}"

"""The spinner's rubric, 10 points. Run `pytest` in this folder to grade your work.

Each test looks past the faults that another test charges for, so one fault costs one line.
"""

import contextlib
import sys
from itertools import product
from typing import Any

import pytest
from pytest_oddsmith import Submission, SubmissionError, assert_distribution

pytestmark = pytest.mark.oddsmith(allow=["SlotMachine"])

# Python keeps one copy of each number up to this, so `is` happens to work on them.
SMALL = 1024 if sys.version_info >= (3, 15) else 256
NO_SPIN = "spin() returned nothing; it should return a whole number"


@pytest.mark.points(2)
def test_spinners_keep_their_own_state(submission: Submission) -> None:
    """Spinners are made, and keep their own state."""
    small = submission.new("GameSpinner", 2)
    highest = max(whole_spins(small, 300))
    submission.new("GameSpinner", 1000)
    later = max(whole_spins(small, 300))
    assert later <= 2 * highest + 10, (
        f"GameSpinner(2) spun {later} once a GameSpinner(1000) had been made; "
        "each spinner needs its own number of sectors"
    )

    try:
        if wrong_run_when_alone(submission):
            return
    except SubmissionError:
        return
    submission.restart()
    spinner = submission.new("GameSpinner", 2)
    spins = []
    for _ in range(60):
        spins.append(spinner.spin())
        submission.new("GameSpinner", 2).repeat("spin", 1)
        wrong = wrong_run(spins, spinner.current_run())
        assert not wrong, f"With other spinners in use, {wrong}. Do they share a variable?"


@pytest.mark.points(2)
def test_range(submission: Submission) -> None:
    """Spins run from 1 to the number of sectors."""
    for sectors in (6, 2, 25, 10, 1):
        spins = whole_spins(submission.new("GameSpinner", sectors), 2000)
        for spin in spins:
            assert 1 <= spin <= sectors, (
                f"GameSpinner({sectors}) spun {spin}; it should spin from 1 to {sectors}"
            )
        for sector in range(1, sectors + 1):
            assert sector in spins, f"GameSpinner({sectors}) never spun {sector} in 2,000 spins"


@pytest.mark.points(2)
def test_fairness(submission: Submission) -> None:
    """Spins are fair and independent."""
    for sectors in (10, 3):
        what = f"GameSpinner({sectors})"
        opening, *spins = submission.new("GameSpinner", sectors).repeat("spin", 8001)
        assert None not in spins, NO_SPIN
        faces = list(dict.fromkeys(spins))  # whether they are the right ones is the range's line
        assert len(faces) > 1, f"{what} spun {spins[0]!r} every time"
        assert len(faces) <= 200, f"{what} spun {len(faces):,} different values"
        assert_distribution(spins, evenly(faces), what=what)

        pairs = list(zip(spins[::2], spins[1::2], strict=True))  # no overlap, so independent
        assert_distribution(
            ["a repeat" if first == second else "a change" for first, second in pairs],
            {"a repeat": 1 / len(faces), "a change": 1 - 1 / len(faces)},
            what=f"{what}, from one spin to the next",
        )
        assert_distribution(
            pairs, evenly(list(product(faces, faces))), what=f"{what}, two spins in a row"
        )
        assert submission.new("GameSpinner", sectors).repeat("spin", 101)[1:] != spins[:100], (
            f"Every new {what} spins {[opening, *spins[:4]]} and so on. Is its seed fixed?"
        )
    openings = (submission.new("GameSpinner", 3).repeat("spin", 1)[0] for _ in range(30))
    assert any(spin != opening for spin in openings), f"Every new {what} spins {opening!r} first"


@pytest.mark.points(3)
def test_run_length(submission: Submission) -> None:
    """current_run is the length of the run, and 0 before any spin."""
    if wrong := wrong_run_when_alone(submission):
        assert wrong != NO_SPIN, wrong
        assert is_right_when_asked_once(submission), f"Wrong length: {wrong}"
        return
    # Comparing with `is`, or Java's Integers with ==, works for small numbers only.
    # These spins repeat a large number about 14 times. They are shared among several spinners,
    # since one that looks through all its spins for each answer gets slower as it goes.
    with contextlib.suppress(SubmissionError):  # a large spinner that fails has its own line
        for _ in range(SMALL // 9):
            if wrong := wrong_run_of_a_new_spinner(submission, 2 * SMALL, 500):
                break
    assert not wrong, f"Wrong length: {wrong}. Are large numbers compared by value?"


@pytest.mark.points(1)
def test_asking_changes_nothing(submission: Submission) -> None:
    """current_run changes nothing."""
    spinner = submission.new("GameSpinner", 2)
    for _, first, second in spinner.repeat(["spin", "current_run", "current_run"], 300):
        assert is_whole(first), f"current_run() gave {first!r}; it should return a whole number"
        assert first == second, f"current_run() gave {first}, then {second} with no spin between"

    if wrong := wrong_run_when_alone(submission):
        assert wrong == NO_SPIN or not is_right_when_asked_once(submission), (
            f"Only the first call of current_run is right. Called after every spin, {wrong}"
        )
        return
    submission.restart()
    spinner = submission.new("GameSpinner", 2)
    spins = []
    for *three, run in spinner.repeat(["spin", "spin", "spin", "current_run"], 200):
        spins += three
        wrong = wrong_run(spins, run)
        assert not wrong, f"current_run is right only if called after every spin. If not, {wrong}"


def is_whole(value: Any) -> bool:
    return type(value) in (int, float) and value % 1 == 0


def whole_spins(spinner: Any, count: int) -> list[int]:
    spins: list[int] = spinner.repeat("spin", count)
    for spin in spins:
        assert spin is not None, NO_SPIN
        assert is_whole(spin), f"spin() gave {spin!r}; it should return a whole number"
    return spins


def evenly(outcomes: list[Any]) -> dict[Any, float]:
    return dict.fromkeys(outcomes, 1 / len(outcomes))


def wrong_run(spins: list[Any], answer: Any) -> str:
    """A counterexample, if `answer` is not the length of the run that ends `spins`."""
    run = 0
    while run < len(spins) and spins[-1 - run] == spins[-1]:
        run += 1
    if answer == run:
        return ""
    latest = ", ".join(map(str, spins[-run - 2 :]))
    when = f"after the spins {'..., ' if len(spins) > run + 2 else ''}{latest}"
    if run > 12:
        when = f"after {run} spins of {spins[-1]} in a row"
    return (
        f"{when if spins else 'before any spin'}, current_run gave {answer!r}; it should be {run}"
    )


def wrong_run_when_always_asked(spinner: Any, count: int) -> str:
    spins: list[Any] = []
    due = 0
    for run, spin in spinner.repeat(["current_run", "spin"], count):
        if run != due:
            return wrong_run(spins, run)
        if spin is None:
            return NO_SPIN
        due = due + 1 if spins[-1:] == [spin] else 1
        spins.append(spin)
    return ""


def wrong_run_of_a_new_spinner(submission: Submission, sectors: int, count: int) -> str:
    if any(submission.new("GameSpinner", 2).repeat("current_run", 1)):
        submission.restart()  # what an earlier spinner left behind has its own line
    return wrong_run_when_always_asked(submission.new("GameSpinner", sectors), count)


def long_run_trials(submission: Submission) -> list[tuple[int, int]]:
    """300 spins of one sector, if such a spinner works. If not, that is the range's line."""
    try:
        return [] if submission.new("GameSpinner", 1).spin() is None else [(1, 300)]
    except SubmissionError:
        return []


FINDINGS: list[str] = []  # three lines ask, and they must all get the same answer


def wrong_run_when_alone(submission: Submission) -> str:
    """A counterexample, if there is one when the run is asked for after every spin."""

    def search(*, alone: bool) -> str:
        # A spinner opens only once, so it takes many to see every way of opening.
        for sectors, count in [(2, 1000), *[(2, 6)] * 50, *long_run_trials(submission)]:
            if alone:
                submission.restart()
            if wrong := wrong_run_when_always_asked(submission.new("GameSpinner", sectors), count):
                return wrong
        return ""

    if not FINDINGS:  # restarting is slow, so it waits until there is a fault to confirm
        FINDINGS.append(search(alone=False) and search(alone=True))
    return FINDINGS[0]


def is_right_when_asked_once(submission: Submission) -> bool:
    """If so, and yet it goes wrong when asked often, the fault is that asking changes something."""
    trials = [*long_run_trials(submission), (2, 0)]
    for sectors, count in trials + [(2, count) for count in [1, 2, 3, 4, 20, 20] * 40]:
        submission.restart()
        spinner = submission.new("GameSpinner", sectors)
        if wrong_run(spinner.repeat("spin", count), spinner.current_run()):
            return False
    return True

"""Features that are written as functions, with `spin()`."""

import pickle
from fractions import Fraction
from pathlib import Path

import pytest
from oddsmith import (
    Cascade,
    FreeSpins,
    Lines,
    Scatter,
    TooCostlyError,
    VideoSlot,
    Ways,
    Wild,
    load,
    simulate,
    solve,
)

SMALL = VideoSlot(
    [list("AxS"), list("AWx"), list("AWx")],
    rows=1,
    cost=1,
    scoring=Lines([[0, 0, 0]]),
    pays={"A": {3: 4}},
    wild=Wild("W"),
    scatter=Scatter("S", awards={1: 3}),
    free_spins=FreeSpins(retrigger=False),
)


def rising():
    first = SMALL.spin()
    won, factor = first.payout, 1
    for _ in range(first.awards):
        if paid := SMALL.spin().payout:
            won += factor * paid
            factor += 1
    return won


def until_a_scatter():
    last = SMALL.spin()
    won = last.payout
    if last.awards:
        last = SMALL.spin()
        while not last.awards:
            won += last.payout
            last = SMALL.spin()
        won += last.payout
    return won


def sticky():
    first = SMALL.spin()
    won, stuck = first.payout, set()
    for _ in range(first.awards):
        window = SMALL.spin().steps[0].window
        stuck |= {reel for reel, column in enumerate(window) if column == ("W",)}
        shown = [("W",) if reel in stuck else column for reel, column in enumerate(window)]
        won += sum(prize.amount for prize in SMALL.evaluate(shown))
    return won


@pytest.mark.parametrize(
    ("feature", "rtp"),
    [
        (rising, Fraction(928, 729)),
        (until_a_scatter, Fraction(32, 27)),
        (sticky, Fraction(9064, 6561)),
    ],
)
def test_a_feature_has_the_return_that_is_worked_out_by_hand(feature, rtp):
    assert solve(feature).mean == rtp
    low, high = simulate(feature, 3000, seed=1).interval(confidence=1 - 1e-6)
    assert low < rtp < high


def test_a_spin_leaves_its_free_spins_unplayed():
    spun, played = SMALL.spin([2, 0, 0]), SMALL.play([2, 0, 0])
    assert (spun.awards, len(spun.steps), played.awards, len(played.steps)) == (3, 1, 3, 4)
    assert pickle.loads(pickle.dumps(spun)).awards == 3


@pytest.mark.parametrize(
    "changes",
    [{}, {"multiplier": {1: 3, 5: 1}, "max_win": 30}, {"cascade": Cascade(), "max_win": 9}],
)
def test_the_table_of_a_spin_is_that_of_its_stops(changes):
    game = VideoSlot(
        [list("ABSxA"), list("ASxBy"), list("BAxSy")],
        rows=2,
        cost=1,
        scoring=Ways(),
        pays={"A": {3: 7}, "B": {3: 3}},
        scatter=Scatter("S", times_cost={2: 1}, awards={3: 5}),
        free_spins=FreeSpins(max_spins=4),
        **changes,
    )

    def quick():
        spun = game.spin()
        return spun.payout, spun.awards

    def by_stops():
        spun = game.spin()
        assert spun.steps
        return spun.payout, spun.awards

    assert solve(quick).chances == solve(by_stops).chances


@pytest.mark.slow
def test_free_spins_by_hand_have_the_figures_of_the_built_in_ones():
    game = load(Path(__file__).parents[2] / "examples/lighthouse.toml")

    def by_hand():
        first = game.spin()
        won, left = first.payout, first.awards
        while left > 0:
            free = game.spin()
            won, left = won + 3 * free.payout, left + free.awards - 1
        return won / game.cost

    odds, due = solve(by_hand), solve(game)
    assert (odds.mean, odds.std) == pytest.approx((due.rtp, due.std), rel=1e-9)


@pytest.mark.slow
def test_a_whole_round_is_followed_too():
    # A paid spin wins 4 in 4 of 27 ways, and a third of them bring three more spins.
    assert solve(lambda: SMALL.play().payout - SMALL.play().payout * 3).mean == Fraction(-64, 27)
    assert solve(lambda: len(SMALL.play([2, 0, 0]).steps)).chances == {4: 1}
    assert solve(lambda: SMALL.play().payout == 12).mean == pytest.approx((4 / 27) ** 3 / 3)


def test_reading_the_steps_of_a_large_game_is_refused_before_any_stop_is_tried():
    game = load(Path(__file__).parents[2] / "examples/lighthouse.toml")

    def reads_steps():
        window = game.spin().steps[0].window
        raise AssertionError(f"a branch was followed, to {window}")

    with pytest.raises(TooCostlyError, match="Each stop of the reels is tried"):
        solve(reads_steps)

"""The quick paths of games that pay by counts of cells, against the plain evaluator."""

import itertools
import random
import string

import pytest
from oddsmith import (
    Anywhere,
    Cascade,
    Clusters,
    FreeSpins,
    Scatter,
    VideoSlot,
    Wild,
    simulate,
    solve,
)
from video.plain_video import Plain, PlainOdds
from video.test_video_against_plain import assert_fits, fields

#: The stops of each reel, the rows, the paying symbols, and the lowest count that pays.
SHAPES = {
    "a piece of work spans two reels": ([32, 32, 2, 2], 1, 5, 3),
    "the last reel is longer than a batch": ([3, 2, 530], 2, 6, 3),
    "every lane is in use": ([17, 7, 6], 4, 14, 3),
    "one symbol too many for the lanes": ([17, 7, 6], 4, 15, 3),
    "six reels": ([9, 3, 2, 3, 2, 2], 3, 8, 5),
    "seven reels": ([12, 2, 2, 2, 2, 2, 2], 2, 9, 4),
    "strips shorter than the largest window": ([14, 3, 1, 2, 1, 1, 1, 1], 8, 12, 11),
}


def falling_game(scoring, lengths, rows, symbols, fewest):
    """A game whose cascades all end soon, and of which some fall twice or more."""
    paying = string.ascii_uppercase[:symbols]
    for seed in itertools.count():
        pick = random.Random(seed)
        stops = pick.choices([*paying, "wild", "star", "x", "x"], k=sum(lengths))
        stops[: symbols + 2] = pick.sample([*paying, "wild", "star"], symbols + 2)
        rest = iter(stops)
        game = VideoSlot(
            [list(itertools.islice(rest, length)) for length in lengths],
            rows=rows,
            cost=2,
            scoring=scoring,
            pays={it: {fewest: n, fewest + 1: 7 * n} for n, it in enumerate([*paying, "wild"], 1)},
            wild=Wild("wild"),
            scatter=Scatter("star", times_cost={2: {1: 2, 5: 1}}, reels=[0, 2]),
            cascade=Cascade(multipliers=[1, 2, 5]),
        )
        plain, longest = Plain(game), 0
        for start in plain.stops():
            longest = max(longest, len(list(itertools.islice(plain.falls(start), 20))))
            if longest == 20:
                break
        if 3 <= longest < 20:
            return game


@pytest.mark.slow
@pytest.mark.parametrize("scoring", [Anywhere(), Clusters()], ids=repr)
@pytest.mark.parametrize("shape", SHAPES)
def test_falls_by_counts_give_the_odds_of_falls_by_cells(scoring, shape):
    game = falling_game(scoring, *SHAPES[shape])
    odds, plain = solve(game), PlainOdds(game)
    assert odds.payouts == {payout: chance for (payout, _), chance in plain.paid.items()}
    won = {key: (it.frequency, it.share) for key, it in odds.prizes.items() if it.frequency}
    assert won == plain.prizes
    assert_fits(simulate(game, 20_000, seed=1).payouts, odds.payouts)


def test_a_window_full_of_one_symbol_overflows_no_count():
    game = VideoSlot(
        [["A"] * 8 + ["x"] * 8] + [["x"] * 8 + ["A"] * 8] + [["A"]] * 6,
        rows=8,
        cost=1,
        scoring=Anywhere(),
        pays={"A": {64: 256}},
        cascade=Cascade(),
    )
    assert solve(game).rtp == 1  # One of the 16 * 16 stops shows 64.


@pytest.mark.parametrize("fewest", range(1, 8))
def test_every_cluster_that_pays_is_found(fewest):
    symbols, pick = "ABCDEFGHIJ", random.Random(fewest)
    game = VideoSlot(
        [[*symbols, "W"]] * 8,
        rows=8,
        cost=1,
        scoring=Clusters(),
        pays={it: {fewest + (it == "B"): 1, 9: 2} for it in symbols},
        wild=Wild("W"),
    )
    plain = Plain(game)
    for _ in range(150):
        pool = [*pick.sample(symbols, 3) * 5, "W"]
        window = tuple(tuple(pick.choices(pool, k=8)) for _ in range(8))
        assert fields(game.evaluate(window)) == plain.prizes(window)


@pytest.mark.parametrize(
    ("max_spins", "max_win", "payout"), [(9000, None, 9001), (9000, 7000, 7000), (None, 8000, 8000)]
)
def test_free_spins_that_are_summed_in_runs_keep_to_the_caps(max_spins, max_win, payout):
    # Every spin pays 1, and a paid one awards more spins than a batch holds.
    game = VideoSlot(
        [["A"], ["A"], ["S"]],
        rows=1,
        cost=1,
        scoring=Anywhere(),
        pays={"A": {2: 1}},
        scatter=Scatter("S", awards={1: 10_000}),
        free_spins=FreeSpins(max_spins=max_spins, retrigger=max_spins is not None),
        max_win=max_win,
    )
    assert simulate(game, 5, seed=1).payouts == {payout: 5}

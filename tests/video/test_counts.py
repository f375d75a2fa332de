"""A reel that is given as counts is laid out as a strip."""

import re
from collections import Counter
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from oddsmith import FreeSpins, Lines, VideoSlot, load, save, solve

COUNTS = {"A": 5, "K": 7, "Q": 8, "Scatter": 2}


def game(reel):
    return VideoSlot([reel] * 3, rows=1, cost=1, scoring=Lines([[0, 0, 0]]), pays={"A": {3: 10}})


def laid_out(counts):
    return FreeSpins(reels=[counts]).reels[0]


def gaps(strip, symbol):
    stops = [stop for stop, each in enumerate(strip) if each == symbol]
    return [after - before for before, after in pairwise([*stops, stops[0] + len(strip)])]


@given(st.lists(st.integers(1, 14), min_size=1, max_size=12))
def test_each_symbol_has_its_count_and_is_spread_round_the_strip(sizes):
    counts = dict(enumerate(sizes))
    strip = laid_out(counts)
    assert Counter(strip) == counts
    for symbol, count in counts.items():
        even = len(strip) / count
        assert even // 2 <= min(gaps(strip, symbol)) <= max(gaps(strip, symbol)) <= 2 * even


def test_the_layout_never_changes_whatever_the_order_of_the_counts():
    # Stored games depend on it.
    assert "".join(symbol[0] for symbol in laid_out(COUNTS)) == "QKAQKSQKAQKQAKQSKQAKQA"
    assert laid_out(dict(reversed(COUNTS.items())) | {"J": 0}) == laid_out(COUNTS)
    assert laid_out({"A": 2, "B": 2, "C": 2}) == laid_out({"C": 2, "A": 2, "B": 2})


def test_a_file_may_mix_counts_and_strips(tmp_path):
    (tmp_path / "game.toml").write_text(
        'kind = "video"\nrows = 1\ncost = 1\n'
        'reels = [{ A = 5, K = 7, Q = 8, Scatter = 2 }, ["A", 7], { 7 = 3, A = 1 }]\n'
        'scoring = { kind = "lines", paylines = [[0, 0, 0]] }\npays = { A = { 3 = 176 } }\n'
    )
    loaded = load(tmp_path / "game.toml")
    assert loaded.reels[0] == game(COUNTS).reels[0]
    assert solve(loaded).rtp == 5  # 176 * 5/22 * 1/2 * 1/4
    save(loaded, tmp_path / "again.toml")
    assert load(tmp_path / "again.toml").reels == loaded.reels


@pytest.mark.parametrize(
    ("reel", "error", "message"),
    [
        ({"A": 0.5}, (TypeError, ValueError), "the count of 'A' on reel 1 must be"),
        ({"A": -1}, ValueError, "the count of 'A' on reel 1 must be"),
        ({"A": 10**12}, ValueError, "make 1,000,000,000,000 stops; the most is 100,000"),
        (dict.fromkeys(range(50_000), 1), ValueError, "reel 1 has more than 64 different symbols"),
    ],
)
def test_a_wrong_count_is_named(reel, error, message):
    with pytest.raises(error, match=re.escape(message)):
        game(reel)


def test_a_window_is_never_counts():
    with pytest.raises(TypeError, match="the window's reel 1 must be a list"):
        game(COUNTS).evaluate([{"A": 1}] * 3)

"""How a video slot's mechanics, rounds and steps are shown."""

import math
import re
from fractions import Fraction
from xml.etree import ElementTree

import pytest
from oddsmith import (
    Anywhere,
    Cascade,
    Clusters,
    FreeSpins,
    Lines,
    Scatter,
    VideoSlot,
    Ways,
    Wild,
    solve,
)

FLAT = [[0, 0, 0]]


def words(subject):
    return " ".join(" ".join(ElementTree.fromstring(subject._repr_html_()).itertext()).split())


def lines(subject):
    return [" ".join(line.split()) for line in str(subject).splitlines() if line]


def game(*reels, **rules):
    rules = {"rows": 2, "cost": 1, "scoring": Lines(FLAT), "pays": {"A": {3: 5}}} | rules
    return VideoSlot(reels * (3 // len(reels)), seed=1, **rules)


@pytest.mark.parametrize(
    ("changes", "shown"),
    [
        (
            {"wild": [Wild("W", expands=True), Wild("Q", multiplier=3)]},
            "W; fills its reel. Wild: Q;",
        ),
        ({"scoring": Lines(FLAT, direction="both")}, "1 line, from both ends"),
        ({"scoring": Lines(FLAT, wild_multipliers="product")}, "their multipliers multiply"),
        ({"scoring": Lines(FLAT, payout=len), "pays": {}, "wild": None}, "by their own payout"),
        ({"scoring": Anywhere()}, "scoring symbols anywhere"),
        ({"scoring": Clusters()}, "scoring clusters"),
        ({"multiplier": {1: 3, 5: 1}}, "Multiplier: \xd71 (75%) or \xd75 (25%) on every spin"),
        ({"multiplier": dict.fromkeys(range(1, 10), 1)}, "\xd71 to \xd79 (drawn, mean 5)"),
        ({"max_win": 30}, "Max win: 30 (10 times the cost)"),
        ({"scatter": Scatter("S", awards={2: 3}, reels=[0, 2])}, "S; only on reels 1, 3"),
        ({"scatter": Scatter("S", awards={3: {1: 1, 2: 1}})}, "1 (50%) or 2 (50%) for 3 scatters"),
        (
            {
                "scatter": Scatter(
                    "S", times_cost={2: Fraction(1, 3), 3: {2: 1, 4: 1}}, awards={3: 1}
                )
            },
            "S scatter 1 6 to 12",
        ),
        (
            {"scatter": [Scatter("S", awards={3: 2}), Scatter("Q", awards={3: 1})]},
            "2 for 3 x S; 1 for 3 x Q",
        ),
        ({"free_spins": FreeSpins(wild=[], max_spins=9)}, "wild: none. Retrigger: yes. At most: 9"),
        ({"free_spins": FreeSpins(scatter=Scatter("Q", awards={3: 1}))}, "Retrigger: 1 for 3"),
        ({"free_spins": FreeSpins(pays={"Q": {3: 99}})}, "in free spins 3 pay"),
    ],
)
def test_a_card_tells_of_each_mechanic(video, changes, shown):
    assert shown in words(video.replace(**changes))


def test_a_cascade_shows_each_fall_with_its_multiplier():
    slot = game(
        ["B", "A", "C"], ["C", "A", "C"], ["B", "A", "B"], cascade=Cascade(multipliers=[1, 2])
    )
    assert "wins \xd71, \xd72 in turn" in words(slot)
    played = slot.play(stops=[1, 1, 1])
    assert lines(played) == [
        *("Round", "payout 5", "falls 1"),
        *("Paid spin: 5", "[A] [A] [A]", "C C B", "3 x A on line 1 pays 5"),
        *("Paid spin, fall 1 at \xd72: no win", "B C B", "C C B"),
    ]
    assert words(played) == " ".join(lines(played)).replace("[", "").replace("]", "")
    assert lines(played.steps[0])[-2:] == ["win pays", "3 x A on line 1 5"]
    assert "stops 1, 1, 1" in words(played.steps[0])


def test_a_step_shows_an_expanded_wild_and_a_lines_own_payout():
    slot = game(["A", "B"], ["B", "W"], ["A", "B"], wild=Wild("W", expands=True))
    step = slot.play(stops=[0, 0, 0]).steps[0]
    assert lines(step)[3:6] == ["[A] [W] [A]", "B W B", "a wild filled reel 2"]
    own = game(["A", "B"], scoring=Lines(FLAT, payout=len), pays={})
    assert lines(own.play())[-1] == "line 1 pays 3"


@pytest.mark.parametrize(
    "scoring",
    [
        Ways(),
        Anywhere(),
        Clusters(),
        Lines([[0] * 4, [0, 1, 0, 1]], "both"),
        Lines([[0] * 4, [0, 1, 0, 1]], "anywhere", wild_multipliers="product"),
    ],
    ids=repr,
)
def test_a_wins_factors_come_to_its_amount_and_name_the_games_multiplier(scoring):
    times = (1, 1) if isinstance(scoring, Anywhere | Clusters) else (2, 3)
    slot = VideoSlot(
        [list("AABSB"), *[list("AWWBSVBA")] * 3],
        rows=2,
        cost=2,
        scoring=scoring,
        pays={"A": {2: 2, 4: 9}, "B": {3: 5}},
        wild=[Wild("W", times[0]), Wild("V", times[1], expands=True)],
        scatter=Scatter("S", times_cost={2: 4}),
        multiplier=7,
        seed=1,
    )
    shown = "\n".join(str(slot.play()) for _ in range(100)).replace(",", "")
    wins = re.findall(r"pays (\d+)(.*)", shown)
    assert len(wins) > 50
    for amount, factors in wins:
        assert factors.endswith("multiplier 7)")
        assert math.prod(map(int, re.findall(r"\d+", factors))) == int(amount)


def test_a_long_round_shows_what_it_leaves_out_and_what_a_cap_took():
    free = {
        "scatter": Scatter("S", awards={3: 50}),
        "free_spins": FreeSpins(reels=[["A", "A"]] * 3),
    }
    shown = lines(game(["S", "A", "B", "B", "B"], max_win=98, **free).play(stops=[0, 0, 0]))
    assert shown[1:4] == ["payout 98", "before the max win 100", "free spins 20"]
    assert "3 x S wins 50 free spins" in shown
    assert shown[-1] == "Not shown: 9 more windows, with 45 won in all."


def test_the_odds_name_the_scoring_the_cap_and_the_largest_win(video):
    shown = lines(solve(game(["A", "B"], rows=1, scoring=Anywhere(), max_win=4)))
    assert shown[1:4] == ["return (rtp) 50% (1/2)", "from symbols anywhere 62.5%", "max win -12.5%"]
    assert {"largest win 4", "its odds 1 in 8.00"} <= set(shown)
    once = video.replace(free_spins=FreeSpins(retrigger=False))
    assert "mean spins 4" in lines(solve(once).feature)


def test_a_symbol_stays_text_in_a_round():
    odd = "<b>&\x1b[2J"
    played = game([odd, odd], pays={odd: {3: 1}}).play()
    for subject in played, played.steps[0]:
        assert "<b>&" in words(subject)
        assert "\x1b" not in str(subject) + subject._repr_html_()

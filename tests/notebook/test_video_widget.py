"""The widget of a video slot with further mechanics."""

import math
import re
from pathlib import Path

import pytest
from oddsmith import (
    Anywhere,
    Cascade,
    Casino,
    Clusters,
    FreeSpins,
    Lines,
    Scatter,
    VideoSlot,
    Ways,
    Wild,
    load,
    widget,
)
from pressed import meters, pictures, press, recorded, texts, window

TIMES = "\N{MULTIPLICATION SIGN}"


def said(toy):
    return [frame["status"] for frame in toy._scene["frames"]]


def stopped_at(stops, reels, **rules):
    """The widget of a game, after a round whose first spin has these stops."""
    games = (VideoSlot(reels, cost=1, seed=seed, **rules) for seed in range(10_000))
    seed = next(seed for seed, game in enumerate(games) if game.play().steps[0].stops == stops)
    toy = widget(VideoSlot(reels, cost=1, seed=seed, **rules))
    press(toy, "pull")
    return toy


def moves(picture, kind):
    """For each reel that has any, its symbols and how many rows each has come down."""
    reels = (reel.findall(f".//{{*}}g[@data-{kind}]") for reel in picture.findall(".//{*}svg"))
    return [
        [("".join(cell.itertext()), int(cell.get(f"data-{kind}")) / 66) for cell in reel]
        for reel in reels
        if reel
    ]


def test_a_wild_lands_and_then_spreads_from_its_row():
    toy = stopped_at(
        (0, 0, 0),
        [list("AKQ"), list("KWQ"), list("AQK")],
        rows=3,
        scoring=Lines([[0, 0, 0]]),
        pays={"A": {3: 7}},
        wild=Wild("W", expands=True),
    )
    landed, spread = pictures(toy)
    assert window(landed, 3)[1] == ("K", "W", "Q")
    assert moves(spread, "grow") == [[("W", -1), ("W", 0), ("W", 1)]]
    assert said(toy) == ["A wild expands!", "You win 7 tokens: 3 x A on line 1 with wild W pays 7."]
    assert [meters(each, "RESERVE") for each in (landed, spread)] == [["49"], ["56"]]


TUMBLING = {
    "reels": [list("XBKAQ"), list("YBJTA"), list("PPP")],
    "rows": 3,
    "scoring": Anywhere(),
    "pays": {"A": {2: 5}, "B": {2: 10}},
    "cascade": Cascade(multipliers=(1, 3)),
}


def test_winning_symbols_go_and_the_rest_fall_into_their_places():
    toy = stopped_at((2, 2, 0), **TUMBLING)
    first, second, third = pictures(toy)
    assert window(first, 3) == (tuple("KAQ"), tuple("JTA"), tuple("PPP"))
    assert moves(second, "fall")[:2] == [
        [("B", 1), ("K", 1), ("Q", 0)],
        [("B", 1), ("J", 1), ("T", 1)],
    ]
    assert moves(third, "fall")[:2] == [
        [("X", 1), ("K", 0), ("Q", 0)],
        [("Y", 1), ("J", 0), ("T", 0)],
    ]
    assert said(toy) == [
        "You win 5 tokens: 2 x A pays 5.",
        f"Multiplier {TIMES}3. You win 30 tokens: 2 x B pays 30 (10 {TIMES} multiplier 3).",
        "No more wins. The round paid 35.",
    ]
    assert [meters(each, "WON") for each in pictures(toy)] == [["5"], ["35"], ["35"]]
    glows = [each.find(".//*[@class='after glow']") is not None for each in pictures(toy)]
    assert glows == [True, True, False]


def test_the_meters_never_pass_the_largest_win():
    toy = stopped_at((2, 2, 0), **TUMBLING, max_win=20)
    assert [meters(each, "RESERVE") for each in pictures(toy)] == [["54"], ["69"]]
    assert said(toy)[-1].endswith("The round paid 20, the most that it can.")


def test_a_lines_own_payout_and_a_drawn_prize_are_told():
    toy = stopped_at(
        (0, 0, 0),
        [["A"], ["S"], ["A"]],
        rows=1,
        scoring=Lines([[0, 0, 0]], payout=lambda symbols: 4),
        scatter=Scatter("S", times_cost={1: {9: 1}}),
        multiplier={2: 1},
    )
    assert "You win 26 tokens" in said(toy)[0]
    assert f"1 x S pays 18 (9 {TIMES} multiplier 2); line 1 pays 8" in said(toy)[0]


def test_a_retrigger_counts_only_from_the_next_spin_and_within_the_cap():
    toy = stopped_at(
        (0, 0, 0),
        [["S"], ["K"], ["K"]],
        rows=1,
        scoring=Ways(),
        pays={"K": {2: 1}},
        scatter=Scatter("S", awards={1: 2}),
        free_spins=FreeSpins(max_spins=5),
    )
    assert said(toy) == [
        "1 x S wins 2 free spins!",
        "Free spin 1 of 2. 1 x S wins 2 free spins!",
        "Free spin 2 of 4. 1 x S wins 1 free spin!",
        "Free spin 3 of 5. No win.",
        "Free spin 4 of 5. No win.",
        "Free spin 5 of 5. No win. The round paid 0.",
    ]


ROCKFALL = Path(__file__).parents[2] / "examples" / "rockfall.toml"


def ringed(picture):
    return len(picture.findall(".//{*}rect[@fill='#fff3c4']"))


def test_the_listed_wins_of_a_long_round_add_up_and_match_the_pay_table():
    game = load(ROCKFALL).replace(seed=24911)
    toy, played = widget(game), game.play()
    assert "Skipped" in press(toy, "pull")
    total = 0
    for line in recorded(toy):
        if win := re.search(r"(\d) x (\w+).* pays (\d+)(?: \((.*)\))?", line.replace(",", "")):
            entry, *factors = map(int, re.findall(r"\d+", win[4] or win[3]))
            assert entry == game.pays[win[2]][int(win[1])]
            assert entry * math.prod(factors) == int(win[3])
            fall = int((re.findall(r"fall (\d+)", line) or [0])[0])
            multiplier = [1, 2, 3, 5][min(fall, 3)] * (3 if line.startswith("Free") else 1)
            assert (re.findall(r"multiplier (\d+)", line) or ["1"]) == [str(multiplier)]
            total += int(win[3])
    assert total == played.payout


def test_past_the_longest_list_one_line_sums_up_the_rest(monkeypatch):
    monkeypatch.setattr("oddsmith._widgets.story.MAX_LISTED", 2)
    scatter = Scatter("S", awards={1: 4})
    rules = {"rows": 1, "scoring": Ways(), "pays": {"K": {3: 7}}, "scatter": scatter}
    free = FreeSpins(reels=[["K"]] * 3)
    assert recorded(stopped_at((0, 0, 0), [["S"], ["K"], ["K"]], free_spins=free, **rules)) == [
        "Play 1",
        "Paid spin: 1 x S wins 4 free spins",
        "Free spin 1: 3 x K pays 7",
        "Not listed: 3 more windows, with 21 won",
        "The round paid 28.",
    ]


@pytest.mark.parametrize(
    ("scoring", "reels", "words"),
    [
        (Ways(), "AA AK AA", "3 x A pays 20 (5 * 4 ways)"),
        (Ways(), "AK AW AK", "3 x A with wild W pays 20 (5 * 4 for ways and wilds)"),
        (Lines([[0, 0, 0]]), "AK WK WK", "3 x A on line 1 with wild W pays 15 (5 * wild 3)"),
        (
            Lines([[0, 0, 0]], wild_multipliers="product"),
            "AK WK WK",
            "3 x A on line 1 with wild W pays 45 (5 * wild 9)",
        ),
        (Lines([[0, 0, 0]]), "WA WK WK", "3 x A on line 1 with wild W pays 5"),
    ],
)
def test_a_win_names_its_ways_and_wilds(scoring, reels, words):
    reels = [[*reel, "W" if place else "Q"] for place, reel in enumerate(reels.split())]
    rules = {"rows": 2, "scoring": scoring, "pays": {"A": {3: 5}}, "wild": Wild("W", 3)}
    toy = stopped_at((0, 0, 0), reels, **rules)
    assert recorded(toy)[1] == f"Paid spin: {words.replace('*', TIMES)}"


def test_scatters_that_only_award_spins_are_marked():
    toy = widget(load(ROCKFALL).replace(seed=155))
    press(toy, "pull")
    place = next(place for place, words in enumerate(said(toy)) if "free spins" in words)
    assert said(toy)[place] == "3 x Lamp wins 12 free spins!"
    assert ringed(pictures(toy)[place]) == 3


def test_a_paying_scatter_shows_through_an_expanded_wild_and_lines_have_numbers():
    reels = [list("ASQ"), list("WSQ"), list("ASQ")]
    rules = {
        "rows": 2,
        "scoring": Lines([[1, 1, 1], [0, 0, 0], [0, 1, 0]]),
        "pays": {"A": {3: 7}},
        "wild": Wild("W", expands=True),
        "scatter": Scatter("S", times_cost={3: 5}),
    }
    picture = pictures(stopped_at((0, 0, 0), reels, **rules))[-1]
    assert [texts(it) for it in picture.findall(".//*[@class='covered']")] == [["S"]]
    assert [it.text for it in picture.findall(".//*[@class='line-number']")] == ["2", "3"]
    assert "[W+S]" in str(VideoSlot(reels, cost=1, **rules).play(stops=[0, 0, 0]))


@pytest.mark.slow
def test_the_largest_cluster_game_is_followed_alone_and_in_a_casino():
    reels = [list("AABCBDDCAEEBFWCF"[turn:] + "AABCBDDCAEEBFWCF"[:turn]) for turn in range(8)]
    game = VideoSlot(
        reels,
        rows=8,
        cost=5,
        scoring=Clusters(),
        pays={symbol: {6: 1} for symbol in "ABCDEF"},
        wild=Wild("W"),
        cascade=Cascade(),
        seed=1,
    )
    toy, falls = widget(game), 0
    for _ in range(10):
        press(toy, "pull")
        played = game.play()
        falls += len(played.steps) - 1
        assert meters(pictures(toy)[-1], "WON") == [str(played.payout)]
        for picture, step in zip(pictures(toy)[1:], played.steps[1:], strict=True):
            assert [tuple(name for name, _ in it) for it in moves(picture, "fall")] == [
                *step.window
            ]
    assert falls > 0
    casino = Casino([game], max_attempts=3)
    toy = widget(casino)
    press(toy, *["pick"] * 3)
    assert toy.visit == casino.visit(toy.visit.seed)

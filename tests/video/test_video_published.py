"""Published games, whose files are not part of the project. They are read from ../shared/games."""

import json
import math
from fractions import Fraction
from pathlib import Path

import pytest
from oddsmith import Cascade, FreeSpins, Lines, load, simulate, solve

GAMES = Path(__file__).parents[3] / "shared" / "games"
CLASSIC = ["21-bell", "red-white-blue"]
VIDEO = [
    *("atkins-diet", "cleopatra", "dolphins-pearl"),
    *("sizzling-hot", "just-jewels", "african-simba"),
]

pytestmark = pytest.mark.skipif(not GAMES.parent.is_dir(), reason="there is no ../shared")


@pytest.mark.parametrize("name", CLASSIC + VIDEO)
def test_solve_gives_the_published_figures(name):
    expected = json.loads((GAMES / "expected.json").read_text())[name]
    odds = solve(load(GAMES / f"{name}.toml"))
    assert odds.rtp == Fraction(expected["rtp"])
    assert odds.cycle == expected["cycle"]
    assert odds.hit_rate == pytest.approx(expected["hit_rate"], abs=1e-10)
    assert odds.std == pytest.approx(expected["std"], abs=1e-8)
    if name in VIDEO:
        paid = odds.breakdown["lines"] + odds.breakdown["scatter"]
        assert paid == pytest.approx(expected["rtp_without_free_spins"], abs=1e-10)


def test_the_large_game_has_its_known_return():
    assert solve(load(GAMES / "large.toml")).rtp == Fraction(84884833432067, 140069452500000)


@pytest.mark.parametrize("name", VIDEO)
def test_payouts_have_the_published_mean_and_spread(name):
    expected = json.loads((GAMES / "expected.json").read_text())[name]
    odds = solve(load(GAMES / f"{name}.toml"))
    total, mean, square = (
        math.fsum((amount / odds.cost) ** power * chance for amount, chance in odds.payouts.items())
        for power in range(3)
    )
    assert total == pytest.approx(1, abs=1e-9)
    assert mean == pytest.approx(Fraction(expected["rtp"]), rel=1e-4)
    assert math.sqrt(square - mean**2) == pytest.approx(expected["std"], rel=5e-3)


@pytest.mark.parametrize("name", [*VIDEO, "large"])
def test_simulate_agrees_with_solve(name):
    game, n = load(GAMES / f"{name}.toml"), 10**7
    odds, sample = solve(game), simulate(game, n, seed=6)
    assert sample.rtp == pytest.approx(odds.rtp, abs=4 * odds.std / n**0.5)
    assert sample.hit_rate == pytest.approx(odds.hit_rate, abs=2 / n**0.5)
    assert sample.std == pytest.approx(odds.std, rel=0.1)


LINE_MECHANICS = [
    *("at-the-movies", "trolls", "double-hot-habanero", "big-joker", "shining-stars", "ai"),
    *("penguin-party", "katana", "reel-steal", "mighty-rex", "chicago", "captains-treasure"),
]


def with_mechanics(name):
    expected = json.loads((GAMES / "mechanics" / "expected.json").read_text())[name]
    return load(GAMES / "mechanics" / f"{name}.toml"), expected


@pytest.mark.filterwarnings("ignore:times_cost falls for 'projector'")
@pytest.mark.parametrize("name", LINE_MECHANICS)
def test_a_further_mechanic_gives_the_published_return(name):
    game, expected = with_mechanics(name)
    odds, sample = solve(game), simulate(game, 10**6, seed=6)
    assert odds.rtp == pytest.approx(expected["rtp"], abs=1e-10)
    assert sample.rtp == pytest.approx(odds.rtp, abs=4 * odds.std / sample.n**0.5)
    options = {key: getattr(game.scoring, key) for key in ("direction", "wild_multipliers")}
    alone = solve(game.replace(scoring=Lines(game.scoring.paylines[:1], **options), cost=1))
    assert f"{100 * float(alone.rtp):.6f}" == expected["published_rtp_percent_on_first_line"]


@pytest.mark.slow
def test_cascading_lines_give_the_published_figures():
    game, expected = with_mechanics("gonzos-quest")
    odds, sample = solve(game), simulate(game, 10**7, seed=6)
    figures = (expected["rtp"], expected["hit_rate"])
    assert (odds.rtp, odds.hit_rate) == pytest.approx(figures, abs=1e-10)
    assert f"{100 * float(odds.rtp):.6f}" == expected["published_rtp_percent"]
    assert sample.rtp == pytest.approx(odds.rtp, abs=4 * odds.std / sample.n**0.5)
    assert sample.hit_rate == pytest.approx(odds.hit_rate, abs=2 / sample.n**0.5)


@pytest.mark.slow
def test_the_longest_cascade_is_the_known_one():
    game, expected = with_mechanics("gonzos-quest")
    # Only the last of so many wins in a row pays by the million, and any later one far more.
    marked = Cascade(multipliers=[1] * (expected["most_wins_in_a_row"] - 1) + [10**6, 10**10])
    largest = solve(game.replace(cascade=marked, free_spins=FreeSpins(max_spins=1))).max_payout
    assert 10**6 <= largest < 10**10


@pytest.mark.slow
def test_a_billion_cascading_stops_simulate_to_their_known_figures():
    """Solving them takes too long for a test. The benchmark does that, and checks the result."""
    game, expected = with_mechanics("sugar-town")
    sample = simulate(game, 4 * 10**6, seed=6)
    assert sample.rtp == pytest.approx(expected["rtp"], abs=4 * sample.std / sample.n**0.5)
    assert sample.hit_rate == pytest.approx(expected["hit_rate"], abs=2 / sample.n**0.5)

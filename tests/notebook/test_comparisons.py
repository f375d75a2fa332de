"""Several games in one plot."""

import pickle
import random
from fractions import Fraction
from functools import partial
from pathlib import Path

import pytest
from games import coin, even_money, paying
from matplotlib import pyplot
from oddsmith import (
    SMA,
    Casino,
    GameSpinner,
    Girl,
    VideoSlot,
    Ways,
    WizardRoom,
    World,
    best_strategy,
    plot,
    simulate,
)
from plotted import drawn, line, words
from pytest import approx  # noqa: PT013

pytestmark = pytest.mark.filterwarnings(
    "error::UserWarning", "error::RuntimeWarning", "ignore::DeprecationWarning:matplotlib|pyparsing"
)

FAIR = Casino([coin()], tokens=2, goal=4)
PAIRS = {
    "payouts": ([SMA(), coin()],),
    "convergence": ([paying({1: 1}, name="one"), paying({2: 1}, name="two")], 20),
    "lengths": ([FAIR, FAIR.replace(tokens=1)],),
    "final_reserves": ([FAIR, FAIR.replace(max_attempts=3)],),
    "ruin": ([FAIR, FAIR.replace(goal=8)],),
    "longest_runs": ([GameSpinner(2), GameSpinner(6)], 10),
    "fortunes": ([World(Girl(coins, WizardRoom())) for coins in (1, 2)],),
}


def legend(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


@pytest.mark.parametrize("name", PAIRS)
def test_a_second_call_on_one_ax_draws_the_same_as_a_list(name):
    games, *rest = PAIRS[name]
    together, apart = (pyplot.subplots()[1] for _ in range(2))
    getattr(plot, name)(games, *rest, ax=together)
    for game in games:
        getattr(plot, name)(game, *rest, ax=apart)
    assert drawn(together) == drawn(apart)
    assert len(set(legend(apart))) == len(legend(apart)) >= 2


def test_each_machines_bars_stand_over_their_own_payouts_in_its_own_colour():
    ax = plot.payouts([paying({0: 3, 5: 1}, name="_A"), paying({0: 1, 2: 1}, name="B")])
    names = [label.get_text() for label in ax.get_xticklabels()]
    shown = [
        {names[round(bar.get_center()[0])]: bar.get_height() for bar in bars}
        for bars in ax.containers
    ]
    assert shown == [{"0": 0.75, "2": 0, "5": 0.25}, {"0": 0.5, "2": 0.5, "5": 0}]
    assert len({bars[0].get_facecolor() for bars in ax.containers}) == 2
    assert "_A: a play costs 1, exact return 125%" in legend(ax)[0]


def test_the_users_own_lines_stay_and_a_cleared_ax_starts_afresh():
    ax = plot.payouts(SMA())
    own = ax.axhline(0.5)
    assert own in plot.payouts(coin(), ax=ax).lines
    ax.clear()
    assert plot.payouts(SMA(), ax=ax).get_title() == "What SMA pays"


def test_casinos_are_named_by_what_differs():
    def timid(reserve):
        return "bet 1"

    ax = plot.ruin([FAIR, FAIR.replace(strategy=timid, tokens=1)])
    assert legend(ax) == ["from 2 tokens: 50%", "by timid, from 1 token: 75%"]
    assert "to a goal of 4" in words(ax)
    lucky = FAIR.replace(machines=[even_money(Fraction(2, 3))])
    assert legend(plot.ruin([FAIR, lucky])) == ["bet 1 (1): 50%", "bet 1 (2): 20%"]


class Strategy:
    def __init__(self, stake):
        self.stake = stake

    def __call__(self, reserve):
        return "bet 1", min(self.stake, reserve)


def flat(stake):
    return lambda reserve: ("bet 1", min(stake, reserve))


@pytest.mark.parametrize(
    ("strategies", "names"),
    [
        ([None, Strategy(1)], ["bet 1", "bet 1, by Strategy"]),
        ([best_strategy(FAIR), Strategy(1)], ["by the best strategy", "by Strategy"]),
        ([Strategy(1), Strategy(2)], ["bet 1 (stake=1)", "bet 1 (stake=2)"]),
        (
            [flat(1), flat(2), Strategy(2)],
            ["by a strategy (stake=1)", "by a strategy (stake=2)", "by Strategy"],
        ),
    ],
)
def test_every_strategy_has_a_name_that_tells_it_apart(strategies, names):
    ax = plot.ruin([FAIR.replace(strategy=strategy) for strategy in strategies])
    assert [label.rpartition(":")[0] for label in legend(ax)] == names


def die(sides):
    return lambda: random.randint(1, sides)


def video(prize, seed=None):
    reels = [["A", "B", "C"]] * 3
    return VideoSlot(reels, rows=1, cost=1, scoring=Ways(), pays={"A": {3: prize}}, seed=seed)


#: A plot, and a function that makes a different game of the same name for 1 and for 2.
LOOKALIKES = [
    (plot.payouts, lambda prize: paying({0: 1, prize: 1}, name="A")),
    (plot.payouts, video),
    (plot.lengths, lambda stake: FAIR.replace(strategy=Strategy(stake))),
    (plot.lengths, lambda tokens: FAIR.replace(tokens=tokens)),
    (plot.final_reserves, lambda stake: FAIR.replace(strategy=flat(stake))),
    (plot.final_reserves, lambda n: FAIR.replace(machines=[even_money(Fraction(n, 3))])),
    (plot.fortunes, lambda times: World(Girl(1, WizardRoom(times)))),
    (plot.outcomes, die),
    (
        plot.outcomes,
        lambda n: [lambda: random.random() < 0.2, lambda: random.random() > 0.2][n - 1],
    ),
]


@pytest.mark.parametrize(("draw", "make"), LOOKALIKES)
def test_a_sample_is_drawn_with_a_game_that_is_built_alike_and_with_no_other(draw, make):
    sample = pickle.loads(pickle.dumps(simulate(make(1), 20, seed=1)))
    assert "simulated" in words(draw(make(1), sample))
    with pytest.raises(ValueError, match="the sample is of another game"):
        draw(make(2), sample)


@pytest.mark.parametrize("make", [SMA, partial(video, 5)])
def test_seeds_plays_and_plots_do_not_make_a_machine_another_game(make):
    sample, machine = simulate(make(seed=1), 20), make(seed=2)
    machine.play()
    for _ in range(2):
        assert "simulated" in words(plot.payouts(machine, sample))


def test_a_sample_that_an_earlier_release_stored_is_checked_by_what_it_shows():
    sample = pickle.loads(
        (Path(__file__).parents[1] / "stored/format-1/machine-sample.pickle").read_bytes()
    )
    assert "simulated" in words(
        plot.payouts(coin().replace(name=sample.name, cost=sample.cost), sample)
    )
    with pytest.raises(ValueError, match="and this has name='bet 1'"):
        plot.payouts(coin(), sample)


def test_equal_machines_have_their_own_luck():
    ax = plot.convergence([coin(), coin()], 200, seed=1)
    assert line(ax, "bet 1 (1)") != line(ax, "bet 1 (2)")


def test_samples_pair_up_with_their_games():
    games = [SMA(), coin()]
    sample = simulate(coin(), 7, seed=1)
    ax = plot.payouts(games, [None, sample])
    assert ax.containers[1][0].get_height() == approx(sample.payouts[0] / 7)
    with pytest.raises(ValueError, match="one for each game, so 2, not 1"):
        plot.payouts(games, sample)
    with pytest.raises(ValueError, match="the list is empty"):
        plot.ruin([])


def test_a_plot_of_one_game_warns_of_a_second():
    ax = plot.runs(GameSpinner(2), 10)
    with pytest.warns(UserWarning, match="give each its own ax"):
        plot.runs(GameSpinner(3), 10, ax=ax)

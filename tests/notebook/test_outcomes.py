"""The plot of what a function returns."""

import random
import time

import pytest
from oddsmith import SMA, TooCostlyError, plot, simulate, solve
from plotted import bars, drawn, line, words
from specimens import is_six, may_never_end, rolls_to_a_six

pytestmark = pytest.mark.slow


def coin():
    return random.choice([True, False])


def test_a_yes_or_no_has_two_bars():
    ax = plot.outcomes(is_six)
    assert list(bars(ax).items()) == [("True", 1 / 6), ("False", 5 / 6)]
    assert "exact chance of True 16.7%" in words(ax)


def test_the_exact_chances_lie_over_a_samples_bars():
    sample = simulate(is_six, 100, seed=1)
    ax = plot.outcomes(is_six, sample)
    assert bars(ax)["True"] == sample.counts[True] / 100
    assert line(ax, "exact")[1] == [1 / 6, 5 / 6]


def test_functions_are_compared_by_name():
    ax = plot.outcomes([is_six, coin])
    assert [each[0].get_height() for each in ax.containers] == [1 / 6, 1 / 2]
    assert "is_six" in words(ax)
    assert "coin" in words(ax)


def test_a_function_without_figures_has_a_bare_name():
    ax = plot.outcomes([lambda: "word", coin])
    assert ax.get_legend().get_texts()[0].get_text() == "lambda"


@pytest.mark.parametrize("ask", [plot.outcomes, solve])
def test_an_endless_loop_is_never_left_to_a_simulation(ask, monkeypatch):
    def stuck():
        while True:
            pass

    monkeypatch.setattr("oddsmith._code.watchdog.SECONDS", 0.2)
    with pytest.raises(TooCostlyError, match=r"look for an endless loop$"):
        ask(stuck)


def test_many_numbers_make_a_histogram():
    heights, edges, _ = plot.outcomes(rolls_to_a_six).patches[0].get_data()
    assert list(edges[:3]) == [0.5, 1.5, 2.5]
    assert list(heights[:2]) == pytest.approx([1 / 6, 5 / 36])


@pytest.mark.parametrize("blanks", [0, 9000])
@pytest.mark.parametrize("sign", [1, -1])
def test_a_top_prize_or_loss_has_its_own_bar(sign, blanks):
    tickets = [0] * blanks + [*range(1, 200)] * 5 + [10**6]
    shown = bars(plot.outcomes(lambda: sign * random.choice(tickets)))
    far = next(label for label in shown if "1,000,000" in label)
    assert shown[far] == pytest.approx(1 / len(tickets))
    assert sum(shown.values()) == pytest.approx(1)


def test_a_lotterys_prizes_are_in_ranges_apart_from_its_blanks():
    tickets = [0] * 900 + [*range(1, 151), 10**6]
    shown = bars(plot.outcomes(lambda: random.choice(tickets)))
    assert list(shown)[:2] == ["0", "1 to 19"]
    assert list(shown)[-2:] == ["140 to 150", "1,000,000"]
    assert shown["1 to 19"] == pytest.approx(19 / 1051)


def test_rare_words_share_a_bar():
    names = ["$\\common$"] * 60 + [f"word {n}" for n in range(40)]
    ax = plot.outcomes(lambda: random.choice(names))
    assert (bars(ax)["$\\common$"], bars(ax)["(26 others)"]) == pytest.approx((0.6, 0.26))
    assert drawn(ax)  # A word is not read as a formula.


def test_the_chance_of_never_returning_is_stated():
    assert "never returns 16.7%" in words(plot.outcomes(may_never_end))


def test_a_function_without_exact_odds_is_simulated():
    ax = plot.outcomes(lambda: time.time() > 0)
    assert bars(ax) == {"True": 1}
    assert "no exact odds" in words(ax)


def test_wrong_arguments_are_named():
    with pytest.raises(TypeError, match="takes a function or a list of them"):
        plot.outcomes(SMA())
    with pytest.raises(ValueError, match=r"not from given\(\)"):
        plot.outcomes(coin, simulate(coin, 99, seed=1).given(True))
    with pytest.raises(ValueError, match="had name='coin', and this has name='is_six'"):
        plot.outcomes(is_six, simulate(coin, 9))

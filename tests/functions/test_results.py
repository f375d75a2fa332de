"""What `solve` and `simulate` give for a function: figures, printouts, stored forms and errors."""

import copy
import enum
import json
import math
import pickle
import random
import statistics
from decimal import Decimal
from fractions import Fraction
from functools import partial

import pytest
from games import oddsmith
from oddsmith import Odds, Sample, TooCostlyError, simulate, solve
from specimens import is_six, may_never_end, mixed_results, rolls_to_a_six

BOTH_VERBS = pytest.mark.parametrize(
    "verb", [solve, partial(simulate, n=50, seed=1)], ids=["solve", "simulate"]
)


def two_dice():
    return random.randint(1, 6) + random.randint(1, 6)


def weather():
    return random.choice(["sun", "sun", "rain", "<b>hail</b>"])


def one_of(results):
    return lambda: random.choice(results)


def lines(result):
    return [" ".join(line.split()) for line in str(result).splitlines() if line]


def test_the_figures_of_two_dice():
    odds = solve(two_dice)
    assert isinstance(odds, Odds)
    assert list(odds.chances.items()) == [(n, Fraction(6 - abs(n - 7), 36)) for n in range(2, 13)]
    assert (odds.mean, odds.variance, odds.median) == (7, Fraction(35, 6), 7)
    assert odds.std == pytest.approx(math.sqrt(35 / 6))
    assert [odds.quantile(share) for share in (0, Fraction(1, 36), 0.03, 0.95, 1)] == [
        2,
        2,
        3,
        11,
        12,
    ]
    assert (odds.endless, odds.left_out) == (0, 0)
    assert (odds.chance(7), odds.chance(13)) == (Fraction(1, 6), 0)
    assert odds.chance(lambda total: total > 9) == Fraction(1, 6)
    high = odds.given(lambda total: total > 9)
    assert (high.chance(12), high.mean) == (Fraction(1, 6), Fraction(32, 3))


def test_a_quantile_reads_its_share_as_written():
    assert solve(one_of(range(10))).quantile(0.1) == 0


def test_negative_and_decimal_amounts_have_a_mean():
    assert solve(one_of([-1, 0.5])).mean == -0.25
    assert solve(one_of([Decimal("0.10"), Decimal("-0.30")])).mean == Fraction(-1, 10)


def test_a_list_counts_as_a_tuple():
    odds = solve(lambda: sorted([random.randint(1, 2), random.randint(1, 2)]))
    assert odds.chance([1, 2]) == odds.chance((1, 2)) == Fraction(1, 2)


def test_results_without_an_order_follow_the_numbers():
    assert list(solve(mixed_results).chances) == [-1, 0.5, "win", ("a", 1), None]


def test_a_count_without_bound_says_what_was_left_out():
    odds = solve(rolls_to_a_six)
    assert (odds.mean, odds.variance, odds.median) == (6, 30, 4)
    assert 0 < odds.left_out < 1e-9
    assert odds.chance(lambda rolls: rolls <= 3) == pytest.approx(91 / 216, rel=1e-9)
    assert odds.given(lambda rolls: rolls > 2).mean == pytest.approx(8, rel=1e-9)
    for ask in (odds.chance, odds.given):
        with pytest.raises(TooCostlyError, match="not known to nine digits"):
            ask(lambda rolls: rolls > 10_000)
    with pytest.raises(TooCostlyError, match="could move this quantile"):
        odds.quantile(1)


def test_a_game_that_may_never_end_has_no_mean():
    odds = solve(may_never_end)
    assert (odds.endless, odds.chances) == (Fraction(1, 6), {1: Fraction(5, 6)})
    assert "never returns 16.6667% (1/6)" in lines(odds)
    with pytest.raises(ValueError, match=r"never returns with a chance of 0\.167"):
        _ = odds.mean
    assert odds.given(lambda result: True).mean == 1


def test_a_samples_figures_are_those_of_its_calls():
    sample = simulate(two_dice, 2501, seed=1)
    calls = [total for total, count in sample.counts.items() for _ in range(count)]
    assert isinstance(sample, Sample)
    assert (sample.n, len(calls), sample.seed) == (2501, 2501, 1)
    assert calls == sorted(calls)
    assert sample.mean == pytest.approx(statistics.mean(calls))
    assert sample.std == pytest.approx(statistics.pstdev(calls))
    assert (sample.median, sample.quantile(0.9)) == (calls[1250], calls[2250])
    assert sample.chance(7) == sample.chances[7] == calls.count(7) / 2501
    assert sample.given(lambda total: total > 10).n == calls.count(11) + calls.count(12)
    margin = 1.9609 * statistics.stdev(calls) / math.sqrt(2501)  # Student's t from a table.
    assert sample.interval() == pytest.approx((sample.mean - margin, sample.mean + margin), 1e-5)


def test_the_interval_of_a_yes_or_no_holds_when_there_was_none():
    # Wilson's upper end, corrected: (z^2 + 1 + z sqrt(z^2 + 2 - 1/n)) / (2 (n + z^2)).
    assert simulate(lambda: False, 20).interval() == pytest.approx((0, 0.2005), abs=5e-5)


def test_a_seed_replays_a_sample():
    sample = simulate(two_dice, 3000)
    assert simulate(two_dice, 3000, seed=sample.seed) == sample
    assert simulate(two_dice, 3000, seed=sample.seed + 1).counts != sample.counts


def test_state_carries_through_a_whole_sample_and_is_put_back():
    calls = [0]

    def is_late():
        calls[0] += 1
        return calls[0] > 250_000

    assert simulate(is_late, 250_003).counts == {False: 250_000, True: 3}
    assert calls == [0]


def test_a_yes_or_no_prints_as_two_chances():
    assert lines(solve(is_six)) == [
        "is_six: exact odds",
        "True 16.6667% (1/6)",
        "False 83.3333% (5/6)",
    ]
    assert lines(simulate(lambda: True, 20, seed=1))[:3] == [
        "lambda: 20 simulated calls",
        "True 100%",
        "95% interval 79.9547% to 100%",
    ]


def test_numbers_print_with_a_mean_and_are_not_called_a_return():
    assert {"mean 7", "median 7", "7 16.6667%", "12 2.77778%"} <= set(lines(solve(two_dice)))
    for result in (solve(two_dice), simulate(two_dice, 99)):
        assert "return" not in str(result) + result._repr_html_()


def test_many_results_print_as_a_few_rows_that_hold_them_all():
    for results in (range(1000), [n / 7 for n in range(-500, 500)], [f"w{n}" for n in range(99)]):
        shares = [line.split()[-1] for line in lines(solve(one_of(results))) if line[-1] == "%"]
        assert len(shares) <= 14
        assert sum(float(share[:-1]) for share in shares) == pytest.approx(100, abs=1e-3)


@BOTH_VERBS
def test_words_stay_text(verb):
    result = verb(weather)
    assert "mean" not in str(result)
    assert "&lt;b&gt;hail" in result._repr_html_()
    assert "\x1b" not in str(verb(one_of(["\x1b[2J", "b"])))


def test_results_that_look_alike_are_told_apart():
    odds = solve(one_of([1, "1"]))
    assert lines(odds)[1:] == ["1 50% (1/2)", "'1' 50% (1/2)"]
    assert odds.to_dict()["chances"] == {"1": 0.5, "'1'": 0.5}


def test_an_enum_prints_by_name():
    side = enum.Enum("Side", "HEADS TAILS")
    assert lines(solve(one_of(list(side))))[1:] == ["HEADS 50% (1/2)", "TAILS 50% (1/2)"]


def test_a_partial_is_named_with_its_arguments():
    def die(sides):
        return random.randint(1, sides)

    assert solve(partial(die, sides=4)).name == "die(sides=4)"


@BOTH_VERBS
@pytest.mark.parametrize("game", [is_six, rolls_to_a_six, mixed_results, one_of([Decimal(1), 2])])
def test_a_result_is_stored_whole_and_cannot_be_changed(verb, game):
    result = verb(game)
    for stored in (pickle.loads(pickle.dumps(result)), copy.deepcopy(result)):
        assert stored == result
        assert (str(stored), stored.chances) == (str(result), result.chances)
        assert json.dumps(stored.to_dict(), allow_nan=False) == json.dumps(result.to_dict())
    with pytest.raises(AttributeError, match="read-only"):
        result.mean = 1


def test_to_dict_is_plain_data():
    data = solve(is_six).to_dict()
    assert (data["name"], data["mean"], data["mean_exact"]) == ("is_six", 1 / 6, "1/6")
    assert data["chances_exact"] == {"False": "5/6", "True": "1/6"}
    data = simulate(lambda: "win", 3, seed=1).to_dict()
    assert (data["n"], data["seed"], data["mean"], data["counts"]) == (3, "1", None, {"win": 3})


@pytest.mark.slow
def test_to_frame_keeps_the_results_as_they_are():
    table = solve(one_of(["a", "b", "b", "b"])).to_frame().to_dict("list")
    assert table == {"result": ["a", "b"], "chance": [0.25, 0.75]}
    table = simulate(lambda: [1, 2], 3).to_frame().to_dict("list")
    assert table == {"result": [(1, 2)], "count": [3], "share": [1]}


def race(laps, players=2):
    return laps * players


def only_prints():
    print(two_dice())


def rolls():
    yield two_dice()


class Game:
    def play(self):
        return two_dice()


@BOTH_VERBS
@pytest.mark.parametrize(
    ("game", "message"),
    [
        (race, r"race needs laps, .* `lambda: race\(\.\.\.\)`"),
        (Game.play, "play needs self"),
        (7, r"not 7; .* `game`, not `game\(\)`"),
        (None, r"not None; .* `game`, not `game\(\)`"),
        (Game, r"not the class Game; .* `lambda: Game\(\.\.\.\)\.play\(\)`"),
        (rolls, "use return, not yield"),
        (lambda: {"total": two_dice()}, "dict"),
    ],
)
def test_what_is_no_game_gets_a_remedy(verb, game, message):
    with pytest.raises(TypeError, match=message):
        verb(game)


@pytest.mark.parametrize("game", [only_prints, lambda: only_prints()])
def test_a_game_that_returns_nothing_is_pointed_out(game):
    with pytest.raises(TypeError, match="always returns None; if it prints its result, return"):
        solve(game)
    assert "Every call returned None; if it prints" in str(simulate(game, 5))


@BOTH_VERBS
def test_a_question_without_an_answer_says_why(verb):
    with pytest.raises(TypeError, match=r"weather has no mean, .* ask for chance\("):
        _ = verb(weather).mean
    with pytest.raises(TypeError, match=r"given\(lambda result: result is not None\)"):
        verb(one_of([1, None])).quantile(0.5)
    with pytest.raises(ValueError, match=r"no result .* meets the condition"):
        verb(two_dice).given(lambda total: total > 12)
    with pytest.raises(TypeError, match=r"lambda result: result in \{7, 11\}|\{11, 7\}"):
        verb(two_dice).chance({7, 11})
    with pytest.raises(ValueError, match="from 0 to 1"):
        verb(two_dice).quantile(95)


SCRIPT = """\
import random

def six():
    print("rolling")
    while (die := random.randint(1, 6)) < 5:
        pass
    return die == 6

def coin():
    return random.randrange(4) == 0

def broken():
    return 1 / random.randrange(2)
"""


@pytest.mark.slow
def test_the_commands_take_a_function_in_a_file(tmp_path):
    (tmp_path / "mine.py").write_text(SCRIPT)
    run = partial(oddsmith, cwd=tmp_path)
    solved = run("solve", "mine.py:six")
    assert (lines(solved.stdout)[:2], solved.stderr) == (["six: exact odds", "True 50% (1/2)"], "")
    assert "True 50% 25%" in lines(run("solve", "mine.py:six", "mine.py:coin").stdout)
    sample = json.loads(run("simulate", "mine.py:six", "1e3", "--seed", 1, "--json").stdout)
    assert sample["counts"]["True"] == pytest.approx(500, abs=65)
    broken = run("solve", "mine.py:broken")
    assert broken.returncode == 2
    assert "mine.py, line 13: ZeroDivisionError" in broken.stderr


def test_an_infinite_result_has_a_chance_and_leaves_no_mean():
    odds = solve(lambda: random.choice([1, 2, 2, float("inf")]))
    assert odds.chance(float("inf")) == Fraction(1, 4)
    assert "nan" not in str(odds)
    with pytest.raises(TypeError, match="one is inf"):
        _ = odds.std


def test_a_long_table_of_numbers_is_in_order_and_has_no_holes():
    weights = [9, 9, 9, 9, 9, 1, 9, 9, 9, 9, 9, 9, 1, 1, 2, 1]
    printed = str(solve(lambda: random.choices(range(16), weights)[0]))
    labels = [line.rsplit(maxsplit=1)[0].strip() for line in printed.splitlines()[-13:]]
    assert labels == [*map(str, range(12)), "12 or more"]

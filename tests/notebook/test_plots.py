"""Reads the figures back from what each plot drew."""

import itertools
import random
import subprocess
import sys
from collections import Counter
from fractions import Fraction
from math import comb

import pytest
from games import Jackpot, Lucky, coin, even_money, paying, skulls
from matplotlib import pyplot
from matplotlib.colors import same_color
from matplotlib.patches import StepPatch
from oddsmith import (
    SMA,
    SMC,
    Casino,
    ElfRoom,
    GameSpinner,
    Girl,
    Rule,
    SlotMachine,
    WizardRoom,
    World,
    plot,
    random_maze,
    simulate,
    solve,
)
from plotted import bars, drawn, line, words
from pytest import approx  # noqa: PT013
from specimens import is_six
from systems import leave_after, table

pytestmark = pytest.mark.filterwarnings(
    "error::UserWarning", "error::RuntimeWarning", "ignore::DeprecationWarning:matplotlib|pyparsing"
)

SMALL = World(Girl(10, random_maze(4, seed=1)))
CALLS = {
    "payouts": (SMC(),),
    "convergence": (SMC(), 100),
    "reserves": (Casino(),),
    "lengths": (Casino(),),
    "final_reserves": (Casino(),),
    "ruin": (Casino(),),
    "sectors": (GameSpinner(4), 100),
    "runs": (GameSpinner(4), 100),
    "longest_runs": (GameSpinner(4), 100),
    "maze": (SMALL,),
    "fortunes": (SMALL,),
    "outcomes": (is_six,),
}


def test_importing_the_package_loads_no_heavy_library():
    code = "import sys, oddsmith; oddsmith.plot.ruin; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"matplotlib", "numpy", "anywidget"}.isdisjoint(loaded)
    assert sorted(plot.__all__) == sorted(CALLS)


@pytest.mark.parametrize("name", CALLS)
def test_a_plot_has_a_title_and_labels_and_keeps_to_the_users_axes(name):
    figure, (ax, other) = pyplot.subplots(1, 2, figsize=(9, 4), layout="constrained")
    settings = dict(pyplot.rcParams)
    assert getattr(plot, name)(*CALLS[name], ax=ax) is ax
    drawn(ax)
    assert all([ax.get_title(), ax.get_xlabel(), ax.get_ylabel()])
    assert ax.get_position().width > 0.3
    assert (pyplot.get_fignums(), other.has_data()) == ([figure.number], False)
    assert dict(pyplot.rcParams) == settings


@pytest.mark.parametrize("name", CALLS)
def test_a_wrong_argument_is_named_and_leaves_no_figure(name):
    game, *rest = CALLS[name]
    with pytest.raises(TypeError, match=f"plot.{name}.. takes a .* not 'wheel'"):
        getattr(plot, name)("wheel", *rest)
    with pytest.raises(TypeError, match="ax must be one matplotlib Axes, not 3"):
        getattr(plot, name)(game, *rest, ax=3)
    if name not in ("ruin", "maze"):
        with pytest.raises((TypeError, ValueError), match=r"sample must be a|at least 1, not 0"):
            getattr(plot, name)(game, 0)
    assert pyplot.get_fignums() == []


@pytest.mark.parametrize("name", ["convergence", "reserves", "sectors", "runs"])
@pytest.mark.slow
def test_a_seed_gives_the_same_picture(name):
    one, same, other = (drawn(getattr(plot, name)(*CALLS[name], seed=seed)) for seed in (1, 1, 2))
    assert one == same != other


def test_the_users_style_holds():
    style = {"axes.prop_cycle": pyplot.cycler(color=["purple"]), "figure.figsize": (5, 5)}
    with pyplot.style.context(["dark_background", style]):
        ax = plot.payouts(SMA(), simulate(SMA(), 100, seed=1))
    assert same_color(ax.containers[0][0].get_facecolor(), "purple")
    assert same_color(ax.lines[0].get_color(), "white")
    assert list(ax.figure.get_size_inches()) == [5, 5]


@pytest.mark.parametrize("name", ["payouts", "convergence"])
def test_a_name_is_never_a_formula(name):
    ax = getattr(plot, name)(Lucky(name=r"$\nonsense{$"), *CALLS[name][1:])
    drawn(ax)
    assert r"$\nonsense{$" in ax.get_title()


def test_exact_chances_are_marked_over_a_samples_bars():
    sample = simulate(SMA(), 1000, seed=1)
    ax = plot.payouts(SMA(), sample)
    assert bars(ax) == {str(amount): count / 1000 for amount, count in sample.payouts.items()}
    assert line(ax, "exact")[1] == [11 / 16, 4 / 16, 1 / 16]


def test_a_tiny_chance_is_in_view():
    ax = plot.payouts(paying({0: 9 * 10**12 - 1, 2: 10**12, 1000: 1}))
    assert bars(ax) == approx({"0": 0.9, "2": 0.1, "1,000": 1e-13}, rel=1e-9, abs=0)
    assert ax.get_yscale() == "log"
    assert ax.get_ylim()[0] < 0.5e-13


@pytest.mark.parametrize(
    "amounts",
    [
        range(500),
        range(1000, 1100),
        [0, *range(900, 1000)],
        [3**k for k in range(12)] + list(range(40, 60)),
    ],
)
def test_many_payouts_are_grouped_in_ranges_that_lose_none(amounts):
    shown = bars(plot.payouts(paying(dict.fromkeys(amounts, 1))))
    assert len(shown) <= 17
    assert sum(shown.values()) == approx(1)
    for name, height in shown.items():
        ends = [int(end) for end in name.replace(",", "").split("\N{EN DASH}")]
        assert height == approx(sum(ends[0] <= each <= ends[-1] for each in amounts) / len(amounts))


def test_the_running_return_is_one_run_inside_the_normal_band():
    ax = plot.convergence(coin(), 10_000, seed=1)
    plays, returns = line(ax, "simulated")
    paid = [round(n * share) for n, share in zip(plays, returns, strict=True)]
    assert (plays[0], plays[-1]) == (1, 10_000)
    assert all(
        0 <= paid[k + 1] - paid[k] <= 2 * (plays[k + 1] - plays[k]) for k in range(len(paid) - 1)
    )
    assert returns[-1] == approx(1, abs=0.05)
    band = {y for x, y in ax.collections[0].get_paths()[0].vertices if x == 10_000}
    assert sorted(band) == approx([1 - 0.0196, 1 + 0.0196], abs=1e-5)


@pytest.mark.slow
def test_an_impure_machine_keeps_its_state_through_the_run_and_the_original_is_untouched():
    class Tired(Lucky):
        plays = 0

        def payout(self, symbols):
            self.plays += 1
            return 2 * (self.plays <= 100)

    machine = Tired()
    plays, returns = line(plot.convergence(machine, 1000), "simulated")
    assert returns == approx([2 * min(n, 100) / n for n in plays])
    assert machine.plays == 0


@pytest.mark.parametrize("name", ["payouts", "reserves", "lengths", "ruin"])
@pytest.mark.slow
def test_an_impure_game_is_drawn_from_a_simulation(name):
    machine = Jackpot(pool=5)
    machine.pure = False
    ax = getattr(plot, name)(machine if name == "payouts" else Casino([machine], tokens=3, goal=6))
    drawn(ax)
    assert "no exact odds" in words(ax) or "exact" not in words(ax)
    assert ax.has_data()
    assert machine.pool == 5


def test_reserve_paths_run_from_the_start_to_an_ending():
    ax = plot.reserves(Casino([coin()], tokens=3, goal=12), 30, seed=1)
    paths = [list(each.get_ydata()) for each in ax.lines if each.get_label().startswith("_")]
    endings = Counter((path[0], path[-1]) for path in paths)
    assert endings[3, 0] + endings[3, 12] == 30
    assert f"ruined: {endings[3, 0]} (exact chance 75%)" in words(ax)
    assert line(ax, "goal")[1] == [12, 12]


@pytest.mark.slow
def test_endless_visits_are_cut_off_and_say_so():
    casino = Casino([paying({1: 1})], goal=None, max_attempts=10**15)
    assert "still playing: 1" in words(plot.reserves(casino, 1))
    assert "cut off" in words(plot.lengths(Casino([coin()], tokens=10**5, goal=2 * 10**5)))
    with pytest.raises(ValueError, match="at most 1,000, not 1,001"):
        plot.reserves(Casino(), 1001)


def test_exact_lengths_lie_over_simulated_ones():
    # After a win, each pair of flips ends it half of the time.
    casino = Casino([coin()], tokens=1, goal=4)
    assert list(bars(plot.lengths(casino)).values())[:3] == approx([1 / 2, 1 / 4, 1 / 8])
    casino = Casino([paying({1: 9, 0: 1})], tokens=1, goal=4)  # It ends at the first blank.
    sample = simulate(casino, 1000, seed=1)
    ax = plot.lengths(casino, sample)
    seen, exact = (each.get_data().values for each in ax.patches if isinstance(each, StepPatch))
    assert list(exact[:3]) == approx([0.1, 0.09, 0.081])
    assert seen[3] == sample.lengths[4] / 1000
    assert line(ax, "median")[0] == [7, 7]  # 0.9 ** 7 is the first power under a half.


def test_lengths_that_are_all_even_leave_no_gaps():
    ax = plot.lengths(Casino([coin()], tokens=4, goal=8))
    heights, sides, _ = ax.patches[-1].get_data()
    assert (list(sides[:2]), heights[0], all(heights)) == ([3, 5], approx(2 / 16), True)


def test_ruin_follows_the_gamblers_ruin_formula():
    ax = plot.ruin(Casino([even_money(Fraction(2, 3))], tokens=43, goal=200))
    starts, chances = line(ax, "exact")
    assert chances == approx([2.0**-start for start in starts], rel=1e-6, abs=0)
    assert line(ax, "from 43 tokens: 1.14e-13")[0] == [43]
    assert ax.get_yscale() == "log"
    assert ax.get_ylim()[0] < 1e-13


@pytest.mark.parametrize(
    "casino",
    [
        Casino(tokens=0),
        Casino(tokens=5000, goal=1000),
        Casino(max_attempts=0),
        Casino([paying({2: 1})]),
        Casino([Lucky()], tokens=3, goal=None),
        Casino(strategy=lambda reserve: None),
        Casino([paying({2: 1})], goal=None),
        Casino([even_money(Fraction(3, 4))], tokens=2, goal=None),
    ],
    ids=["broke", "rich", "no attempts", "sure win", "no goal", "leaves", "never ends", "endless"],
)
@pytest.mark.parametrize("name", ["reserves", "lengths", "ruin", "final_reserves"])
@pytest.mark.slow
def test_an_odd_casino_is_drawn(name, casino):
    ax = getattr(plot, name)(casino)
    drawn(ax)
    assert ax.has_data()


def test_sectors_shows_the_sample_of_that_seed_and_leaves_the_spinner():
    spinner = GameSpinner(4, seed=1)
    ax = plot.sectors(spinner, 300, seed=2)
    counts = simulate(spinner, 300, seed=2).counts
    assert [bar.get_height() for bar in ax.containers[0]] == [
        count / 300 for count in counts.values()
    ]
    assert line(ax, "exact")[1] == [0.25, 0.25]
    assert spinner.last_spin is None


@pytest.mark.parametrize("count", [1, 51, 365, 10**6 + 1, 2**63 - 1])
def test_many_sectors_share_bars_that_lose_no_spin(count):
    ax = plot.sectors(GameSpinner(count), 1000, seed=1)
    drawn(ax)
    assert len(ax.containers[0]) <= 50
    assert sum(bar.get_height() * bar.get_width() / 0.75 for bar in ax.containers[0]) == approx(
        1, rel=1e-5
    )


@pytest.mark.parametrize(("count", "n"), [(1, 4), (2, 1), (2, 3), (3, 6)])
def test_runs_and_longest_runs_match_a_count_of_every_sequence(count, n):
    sequences = itertools.product(range(count), repeat=n)
    every = [[len(list(run)) for _, run in itertools.groupby(each)] for each in sequences]
    for seed in range(3):
        lengths, means = line(plot.runs(GameSpinner(count), n, seed=seed), "exact")
        assert means == approx([sum(runs.count(k) for runs in every) / count**n for k in lengths])
    longest = Counter(str(max(runs)) for runs in every)
    expected = {length: ways / count**n for length, ways in longest.items()}
    assert bars(plot.longest_runs(GameSpinner(count), n)) == approx(expected)


def test_labels_have_a_bar_each_against_their_own_chance():
    spinner = GameSpinner(["$x{$", "lose", "lose", "lose"])
    ax, counts = plot.sectors(spinner, 300, seed=2), simulate(spinner, 300, seed=2).counts
    drawn(ax)
    assert bars(ax) == {label: count / 300 for label, count in counts.items()}
    exact, lows, _ = ([ends[0][1] for ends in each.get_segments()] for each in ax.collections)
    assert exact == [0.25, 0.75]
    assert lows == approx([0.25 - 0.049, 0.75 - 0.049])  # 1.96 * sqrt(3/16 / 300)


def test_runs_of_unequal_results_match_a_count_of_every_sequence():
    spinner, sequences = GameSpinner({"a": 3, "b": 1, "c": 1}), itertools.product("aaabc", repeat=5)
    every = [[(key, len(list(run))) for key, run in itertools.groupby(each)] for each in sequences]
    counts = Counter(length for runs in every for _, length in runs)
    for seed in range(3):
        lengths, means = line(plot.runs(spinner, 5, seed=seed), "exact")
        assert means == approx([counts[length] / 5**5 for length in lengths])
    longest = Counter(str(max(n * (key == "a") for key, n in runs)) for runs in every)
    expected = {length: ways / 5**5 for length, ways in longest.items()}
    assert bars(plot.longest_runs(spinner, 5, of="a")) == approx(expected)


def test_very_long_runs_share_bars_that_lose_none():
    spinner = GameSpinner({"miss": 999, "hit": 1})
    ax = plot.runs(spinner, 10**6, seed=1)
    heights = [bar.get_height() for bar in ax.containers[0]]
    assert len(heights) <= 60
    assert sum(heights) == sum(simulate(spinner, 10**6, seed=1).runs.values())
    assert sum(line(ax, "exact")[1]) == approx(1 + 999_999 * 2 * 0.999 * 0.001, abs=2)
    assert sum(bars(plot.longest_runs(spinner, 2000)).values()) == approx(1, abs=0.002)


def test_the_map_marks_the_best_path_from_room_to_room(world):
    ax = plot.maze(world)
    signs = {text.xy: text.get_text() for text in ax.texts if not text.get_bbox_patch()}
    purses = sorted((text.xy, text.get_text()) for text in ax.texts if text.get_bbox_patch())
    assert [(signs[place][-3:], coins) for place, coins in purses] == [
        *(("+5", "15"), ("\N{MINUS SIGN}12", "3"), ("+20", "23"), ("+30", "76"))
    ]
    thick = [each.get_xydata() for each in ax.lines if each.get_lw() > 4]
    ends = sorted((tuple(each[0]), tuple(each[-1].round(9))) for each in thick)
    assert [start for start, _ in ends] == [place for place, _ in purses[:-1]]
    assert [end[0] for _, end in ends] == [1, 2, 3]


def test_a_deep_or_wide_maze_is_shortened():
    def tree(depth, number=1):
        if depth == 0:
            return WizardRoom(1, number)
        return ElfRoom(1, tree(depth - 1, 2 * number), tree(depth - 1, 2 * number + 1))

    deep, wide = (plot.maze(World(Girl(1, room))) for room in (random_maze(1000, seed=1), tree(10)))
    assert "more\nlevels" in words(deep)
    assert deep.get_xticklabels()[-1].get_text() == "1,000"
    assert "+2047" in words(wide)
    assert max(len(deep.texts), len(wide.texts)) < 100


def test_a_finished_game_has_no_best_path(world):
    assert "best path" not in words(plot.maze(world.move("right").move("left")))


@pytest.mark.slow
def test_fortunes_by_coin_flip(world):
    assert bars(plot.fortunes(world)) == {"0": 1 / 2, "36": 1 / 4, "69": 1 / 8, "76": 1 / 8}
    ax = plot.fortunes(world, simulate(world, 1, seed=1))
    assert sorted(bars(ax).values()) == [0, 0, 0, 1]
    assert "simulated" in words(plot.fortunes(World(Girl(10**4, random_maze(1000, seed=1)))))


def test_a_video_slot_is_plotted_like_any_machine(video):
    plain = video.replace(scatter=None, free_spins=None, pays={"A": {3: 17}, "K": {3: 4}})
    paid = Counter(plain.play(stops).payout for stops in itertools.product(range(7), repeat=3))
    assert len(paid) <= 16
    assert bars(plot.payouts(plain)) == approx({str(k): ways / 343 for k, ways in paid.items()})
    assert sum(bars(plot.payouts(video)).values()) == approx(1)
    returns = line(plot.convergence(video, 10**6, seed=1), "simulated")[1]
    assert returns[-1] == approx(float(solve(video).rtp), rel=0.02)
    assert line(plot.ruin(Casino([video], tokens=9, goal=40)), "exact")[1][:3] == [1, 1, 1]


@pytest.mark.parametrize("count", [6, 9, 12, 14, 16])
@pytest.mark.parametrize("inches", [5, 8])
def test_the_labels_over_bars_never_touch(count, inches):
    machine = paying({amount: 1000 + amount for amount in range(count - 1)} | {99: 10**6})
    figure, ax = pyplot.subplots(figsize=(inches, 4), layout="constrained")
    plot.payouts(machine, ax=ax)
    figure.draw_without_rendering()
    boxes = [text.get_window_extent() for text in ax.texts if text.get_text()[0].isdigit()]
    assert len(boxes) in ((count,) if count == 6 else (0, count))
    assert all(box.count_overlaps(boxes) == 1 for box in boxes)


def test_the_number_over_a_bar_is_its_own_height():
    sample = simulate(coin(), 10, seed=1)
    assert sample.payouts[0] != 5
    for ax in (plot.payouts(coin(), sample), plot.sectors(GameSpinner(2), 10, seed=1)):
        heights = [f"{100 * bar.get_height():g}%" for bar in ax.containers[0]]
        assert [text.get_text() for text in ax.texts][:2] == heights


def test_the_numbers_over_bars_share_one_unit():
    assert "0.0005% |" in words(plot.payouts(paying({0: 199_999, 1: 1})))
    assert "0.9 | 0.1 | 1e-13" in words(plot.payouts(paying({0: 9 * 10**12, 2: 10**12, 9: 1})))


@pytest.mark.parametrize("goal", [100, 1000])
def test_ruin_at_roulette_is_on_a_plain_scale_down_to_the_goal(goal):
    ax = plot.ruin(Casino([even_money(Fraction(18, 38))], goal=goal))
    starts, chances = line(ax, "exact")
    assert (ax.get_yscale(), starts[-1], chances[-1]) == ("linear", goal, 0)


@pytest.mark.slow
def test_a_visit_that_was_cut_off_is_never_a_survival(monkeypatch):
    monkeypatch.setattr("oddsmith.plot._ruin.MAX_ATTEMPTS", 25)
    drain = paying({0: 1})  # Ruin is certain, after as many attempts as she has tokens.
    drain.pure = False
    ax = plot.ruin(Casino([drain], tokens=50, goal=100))
    known = dict(zip(*line(ax, "simulated"), strict=True))
    assert {start: share for start, share in known.items() if share >= 0} == {0: 1, 10: 1, 20: 1}
    assert {y for x, y in ax.collections[0].get_paths()[0].vertices if x == 50} == {0, 1}
    assert "still playing" in words(ax).split("from 50 tokens: 0 of ")[1]


def test_the_map_says_what_the_wizard_adds(world):
    assert "the wizard adds 1 \N{MULTIPLICATION SIGN} 23 + 30 to her 23" in words(plot.maze(world))


def test_each_plotted_visit_starts_from_a_closure_as_it_stands():
    casino = table(leave_after(3), tokens=9, goal=99)
    ax = plot.reserves(casino, 5, seed=1)
    assert line(ax, "stopped")[0] == [3] * 5
    assert casino.visit().attempts == 3


def test_plotted_visits_do_not_repeat_a_machines_own_generator():
    class Coin(SlotMachine):
        def __init__(self):
            super().__init__()
            self.luck = random.Random(1)

        def spin(self):
            return (self.luck.randrange(2),)

        def payout(self, symbols):
            return 2 * symbols[0]

    casino = Casino([Coin()], tokens=50, max_attempts=40)
    ends = [line(plot.reserves(casino, seed=1), "stopped")[1] for _ in range(2)]
    assert ends[0] == ends[1]
    assert len(set(ends[0])) > 3
    assert casino.machines[0].luck.getstate() == random.Random(1).getstate()


def test_final_reserves_after_bets_on_one_number():
    casino = Casino([paying({0: 37, 36: 1})], tokens=1000, goal=None, max_attempts=1000)
    ax = plot.final_reserves(casino)
    assert "39.6% end ahead" in words(ax)
    heights, sides, _ = ax.patches[-1].get_data()
    wins = [round((left + right) / 72) for left, right in itertools.pairwise(sides)]
    assert heights == approx([comb(1000, k) * 37 ** (1000 - k) / 38**1000 for k in wins])
    assert sum(heights) > 0.998


def test_few_final_reserves_have_a_bar_each():
    ax = plot.final_reserves(Casino([coin()], tokens=1, goal=4))
    assert bars(ax) == approx({"0": 3 / 4, "4": 1 / 4})


def test_a_visit_that_was_cut_off_has_no_final_reserve_or_length(monkeypatch):
    monkeypatch.setattr(
        "oddsmith.plot._sources.with_attempt_cap", lambda it, _: it.replace(max_attempts=5)
    )
    monkeypatch.setattr("oddsmith.plot._sources.SAMPLE_SIZES", [10])
    drain = paying({0: 1})
    drain.pure = False
    for ax in (plot.final_reserves(Casino([drain])), plot.lengths(Casino([drain]))):
        assert not any(bars(ax).values())
        assert "100% " in words(ax)
        assert not {"mean", "median", "ahead"} & set(words(ax).split())


def test_visits_that_never_end_count_towards_the_median():
    # She is ruined with a chance of 2/3: 0.4 at once, 0.096 at the third bet, 0.046 at the fifth.
    ax = plot.lengths(Casino([even_money(Fraction(3, 5))], tokens=1, goal=None))
    assert "33.3% never end" in words(ax)
    assert "median 5" in words(ax)


def test_penalties_have_bars_of_their_own_and_can_sink_the_return():
    shown = bars(plot.payouts(skulls()))
    assert list(shown)[:3] == ["\N{MINUS SIGN}1 billion", "\N{MINUS SIGN}100", "0"]
    assert list(shown.values())[:2] == approx([1 / 216, 15 / 216])
    rules = [Rule(amount, pattern=[amount]) for amount in range(-120, 80)]
    many = SlotMachine([range(-120, 80)], rules=rules, allow_penalties=True)
    assert list(bars(plot.payouts(many)).values())[:4] == approx([0.105, 0.45, 0.045, 0.005])
    ax = plot.convergence(many, 10**4, seed=1)
    assert ax.get_ylim()[0] < -20.5 < ax.get_ylim()[1]
    assert line(ax, "simulated")[1][-1] == approx(-20.5, abs=3)

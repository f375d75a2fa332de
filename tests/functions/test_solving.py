"""Plain functions as games: loops, counters, shuffles, and what is left out."""

import doctest
import functools
import itertools
import math
import random
import types
from dataclasses import dataclass
from fractions import Fraction

import pytest
from functions import course, programs
from IPython.core.interactiveshell import InteractiveShell
from oddsmith import Casino, GameSpinner, TooCostlyError, simulate, solve
from oddsmith._code.games import solve_function


@pytest.mark.slow
@pytest.mark.parametrize("game", course.MEANS, ids=lambda game: game.__name__)
def test_a_question_from_a_course_has_its_published_mean(game):
    mean, due = solve(game).mean, course.MEANS[game]
    assert mean == due if isinstance(due, Fraction) else mean == pytest.approx(due, rel=1e-6)
    low, high = simulate(game, 60 if game is course.chase else 1000, seed=1).interval(
        confidence=1 - 1e-6
    )
    assert low < due < high


@pytest.mark.slow
@pytest.mark.parametrize("first", range(0, 200, 25))
def test_random_programs_agree_with_plain_enumeration(first):
    verdicts = {seed: programs.agrees(seed, 400) for seed in range(first, first + 25)}
    assert [seed for seed, verdict in verdicts.items() if verdict is False] == []
    assert sum(map(bool, verdicts.values())) >= 8


class Bandit:
    def __init__(self, faces, reels, prize):
        self.faces, self.reels, self.prize, self.row = faces, reels, prize, []

    def pull(self):
        self.row = [random.choice(self.faces) for _ in range(self.reels)]
        return self.prize(self.row)


def fruit(row):
    if len(set(row)) == 1:
        return 500
    return 10 if row.count("?") == 1 else 100 * (set(row) == set("ocw"))


def evening():
    bandits = [
        Bandit("sm", 4, lambda row: {1: 2, 4: 100}.get(row.count("s"), 0)),
        Bandit("ocw?", 3, fruit),
        Bandit(range(10), 4, lambda row: 10 ** max(map(row.count, row)) // 100 * 10),
    ]
    tokens, pulls = 50, 0
    while 0 < tokens < 1000:
        bandit = random.choice(bandits)
        pulls += 1
        tokens += (won := bandit.pull()) - 1
        if won:
            print(f"pull {pulls} showed {bandit.row}, and you have {tokens}")
    print("Pulls:", pulls)
    return "goal" if tokens else "ruin"


@pytest.mark.slow
def test_a_students_own_casino_has_the_odds_of_ours():
    assert solve(evening).chance("ruin") == pytest.approx(solve(Casino()).ruin, rel=1e-9, abs=0)


def until_six():
    rolls = 1
    while random.randint(1, 6) != 6:
        rolls += 1
    return rolls


def test_a_counter_has_exact_moments_and_a_table():
    odds = solve(until_six)
    assert (odds.mean, odds.variance, odds.median) == (6, 30, 4)
    assert odds.chance(lambda rolls: rolls <= 10) == pytest.approx(1 - (5 / 6) ** 10, rel=1e-12)
    assert 0 < odds.left_out < 1e-15


def nested():
    total = 0
    while random.randrange(3):
        total += until_six()
    return total


def again():
    return 1 if random.randint(1, 6) == 6 else 1 + again()


def rerolled():
    if (roll := random.randint(1, 6)) < 3:
        return rerolled()
    return roll


def caught():
    rolls = 0
    try:
        while True:
            rolls += 1
            print(6 // random.randrange(6))
    except ZeroDivisionError:
        return rolls


@dataclass
class Player:
    turns: int = 0

    def wait(self):
        while random.randrange(4):
            self.turns += 1
        return self


@pytest.mark.parametrize(
    ("game", "mean", "variance"),
    [
        (lambda: 2 * until_six() - until_six() + 1, 7, 150),
        (lambda: until_six() / 2, 3, Fraction(15, 2)),
        (nested, 12, 2 * 30 + 6 * 36),
        (again, 6, 30),
        (rerolled, Fraction(9, 2), Fraction(5, 4)),
        (caught, 6, 30),
        (lambda: Player().wait().wait().turns, 6, 24),
        (lambda: sum(random.randint(1, 6) for _ in range(100)), 350, Fraction(3500, 12)),
    ],
)
def test_sums_of_counters_stay_exact(game, mean, variance):
    odds = solve(game)
    assert (odds.mean, odds.variance, type(odds.mean)) == (mean, variance, Fraction)


def test_a_sum_with_a_float_is_grouped_as_it_was_written():
    def third(depth=0):
        if depth == 2:
            return 1 / 3
        random.choice([0, 1])
        return 1 + third(depth + 1)

    assert solve(third).chances == {1 + (1 + 1 / 3): 1}


def test_a_cache_tells_equal_arguments_of_different_types_apart():
    size = functools.cache(lambda number: len(str(number)))
    assert solve(lambda: size(random.choice([1, 1.0]))).mean == 2
    with pytest.raises(ValueError, match="clears or measures the cache"):
        solve(lambda: size.cache_clear() or 1)


def test_any_other_use_of_a_counter_draws_it():
    assert solve(lambda: until_six() % 2).mean == pytest.approx(6 / 11, rel=1e-12)
    assert solve(lambda: max(until_six(), 3)).mean == pytest.approx(3 + 6 * (5 / 6) ** 3, rel=1e-12)


def test_two_counters_of_one_loop_keep_their_joint_chances():
    def heads_and_tails():
        heads = tails = 0
        for _ in range(10):
            if random.randrange(2):
                heads += 1
            else:
                tails += 1
        return heads, tails

    due = {(heads, 10 - heads): Fraction(math.comb(10, heads), 1024) for heads in range(11)}
    assert solve(heads_and_tails).chances == due


def test_a_game_may_never_end():
    def stuck_on_a_one():
        roll = random.randint(1, 4)
        while roll == 1:
            print(random.choice("ab"))
        return roll

    odds = solve(stuck_on_a_one)
    assert (odds.endless, odds.chance(2)) == (Fraction(1, 4), Fraction(1, 4))


def st_petersburg():
    pot = 1
    while random.randrange(2):
        pot *= 2
    return pot


def doubled_winnings():
    stake, won = 1, 0
    while random.randrange(2):
        won += stake
        stake *= 2
    return won


@pytest.mark.parametrize("game", [st_petersburg, doubled_winnings])
def test_a_mean_that_does_not_settle_is_refused(game):
    odds = solve(game)
    assert odds.chance(1) == pytest.approx(1 / 2 if game is st_petersburg else 1 / 4)
    with pytest.raises(TooCostlyError, match="does not settle"):
        _ = odds.mean


def test_multiplying_states_are_refused_by_the_variables_name():
    def penney():
        flips = ""
        while not flips.endswith(("THH", "HHT")):
            flips += random.choice("HT")
        return flips[-1]

    with pytest.raises(TooCostlyError, match=r"`flips` has the most values\. Keep less"):
        solve_function(penney, 10**8)


def test_a_deck_costs_only_the_cards_that_are_looked_at():
    def a_pair():
        deck = [rank for rank in range(13) for _ in range(4)]
        random.shuffle(deck)
        hand, deck = deck[:5], deck[5:]
        return hand[0] == deck.pop()

    def aces_in_three_shuffles():
        deck, aces = ["ace"] * 4 + ["other"] * 48, 0
        for _ in range(3):
            random.shuffle(deck)
            aces += deck[0] == "ace"
        return aces

    assert solve(a_pair).mean == Fraction(3, 51)
    assert solve(aces_in_three_shuffles).mean == Fraction(3, 13)


def test_a_deck_may_be_cut_and_shuffled_again_in_a_loop():
    def cut_down():
        deck = [0, 0, 0, 1]
        random.shuffle(deck)
        for size in (3, 2, 1):
            random.shuffle(deck)
            deck = deck[:size]
        return deck[0]

    assert solve(cut_down).mean == Fraction(1, 4)


def test_the_order_of_a_list_counts():
    def commonest():
        dice = [random.randint(1, 6) for _ in range(3)]
        return max(dice, key=dice.count)

    assert solve(commonest).mean == Fraction(7, 2)


def test_a_spinners_run_is_state():
    def spins_to_three_alike():
        spinner, spins = GameSpinner(2), 0
        while spinner.current_run() < 3:
            spinner.spin()
            spins += 1
        return spins

    assert solve(spins_to_three_alike).mean == 7


def test_an_exception_comes_with_the_draws_that_led_to_it():
    def fragile():
        colour = random.choice(["red", "blue"])
        while random.randint(1, 9) != 7:
            pass
        return {"red": 1}[colour]

    with pytest.raises(KeyError) as caught:
        solve(fragile)
    assert caught.value.__notes__ == ["The draws that led to this: 'blue'"]
    assert caught.traceback[-1].name == "fragile"


def test_a_function_may_change_only_what_its_next_call_does_not_read():
    urn, drawn, last = ["red", "red", "blue"], [], None

    def with_replacement():
        nonlocal last
        last = random.choice(urn)
        drawn.append(last)
        return last == "red"

    def without_replacement():
        return urn.pop(random.randrange(len(urn))) == "red"

    assert solve(with_replacement).mean == Fraction(2, 3)
    with pytest.raises(ValueError, match="changes `urn`, which its next call reads"):
        solve(without_replacement)
    assert (len(urn), drawn, last) == (3, [], None)


def test_a_helper_module_may_draw():
    dice = types.ModuleType("dice")
    exec("import random\ndef roll(): return random.randint(1, 6)", vars(dice))
    assert solve(lambda: dice.roll()).mean == Fraction(7, 2)


def test_a_slot_of_an_older_object_may_be_set():
    @dataclass(slots=True)
    class Die:
        face: int = 0

    die = Die()

    def roll():
        die.face = random.randint(1, 6)
        return die.face

    assert (solve(roll).mean, die.face) == (Fraction(7, 2), 0)


def test_a_shuffle_with_too_many_orders_is_refused_early_with_its_remedy():
    deck = list(range(52))

    def top_card():
        random.shuffle(deck)
        return deck[0]

    with pytest.raises(TooCostlyError, match="shuffle a copy"):
        solve_function(top_card, 10**13)  # Hours of steps.


WAITING = """\
import random
def wait():
    rolls = 1
    while random.randint(1, 6) != 6:
        rolls += 1
    return rolls
"""


def test_a_function_from_a_notebook_is_solved_with_its_source():
    shell = InteractiveShell()
    shell.run_cell(f"{WAITING}%time x = 1\n", store_history=True)
    assert solve(shell.user_ns["wait"]).mean == Fraction(6)
    assert type(solve(shell.user_ns["wait"]).mean) is Fraction


def test_a_function_from_a_doctest_is_solved_with_its_source():
    first, second, *body = WAITING.splitlines()
    lines = [f">>> {first}", f">>> {second}", *(f"... {line}" for line in body)]
    text = "\n".join([*lines, ">>> solve(wait).mean", "Fraction(6, 1)"])
    test = doctest.DocTestParser().get_doctest(text, {"solve": solve}, "wait", "wait", 0)
    assert doctest.DocTestRunner().run(test) == (0, 3)


SIDES = dict(enumerate([2, 4] * 15))
#: The mean of the points, each of which is won with one chance in its `SIDES`.
POINTS = Fraction(sum(range(0, 30, 2)), 2) + Fraction(sum(range(1, 30, 2)), 4)


def by_enumerate():
    total = 0
    for points, sides in enumerate(SIDES.values()):
        if random.randrange(sides) == 0:
            total += points
    return total


def by_items():
    total = 0
    for points, sides in SIDES.items():
        total += points * (random.randrange(sides) == 0)
    return total


def by_zip():
    return sum([n * (random.randrange(sides) == 0) for n, sides in zip(SIDES, [2, 4] * 20)])  # noqa: B905


@pytest.mark.parametrize("game", [by_enumerate, by_items, by_zip])
def test_a_loop_over_pairs_is_solved_and_not_unrolled(game):
    assert solve(game).mean == POINTS


def die():
    return random.randint(1, 6)


@pytest.mark.parametrize(
    ("game", "chance"),
    [
        (lambda: any(die() + die() == 12 for _ in range(24)), 1 - Fraction(35, 36) ** 24),
        (lambda: all([die() > 1 for _ in range(20)]), Fraction(5, 6) ** 20),  # noqa: C419
        (lambda: max(die() for _ in range(20)) <= 4, Fraction(4, 6) ** 20),
        (lambda: min(die() for _ in range(20)) >= 2, Fraction(5, 6) ** 20),
    ],
)
def test_a_fold_is_solved_and_not_unrolled(game, chance):
    assert solve(game).chance(True) == chance


def test_a_refusal_names_nothing_that_the_user_did_not_write():
    with pytest.raises(ValueError, match=r"random float .* \(in what it returns or keeps\)"):
        solve(lambda: random.random())
    with pytest.raises(TooCostlyError) as refusal:
        solve_function(lambda: sum(card < 4 for card in random.sample(range(52), 5)), 10**8)
    assert "`" not in str(refusal.value)


def test_a_list_is_whole_before_it_is_folded():
    def last_flip_decides():
        hand = []

        def flip():
            hand[:] = [1] * random.randrange(2)
            return hand

        return any([flip() for _ in range(3)])  # noqa: C419

    def runs_out():
        cards = iter([1, 2])
        try:
            return sum([next(cards) / 2 for _ in range(random.randint(2, 3))])
        except StopIteration:
            return -1

    assert solve(last_flip_decides).chance(True) == Fraction(1, 2)
    assert solve(runs_out).chances == {-1: 0.5, 1.5: 0.5}


def test_a_fold_of_no_terms_does_as_in_python():
    assert solve(lambda: any(True for _ in range(2) if die() > 3)).chance(False) == Fraction(1, 4)
    with pytest.raises(ValueError, match="empty"):
        solve(lambda: max(1 for _ in range(2) if die() > 3))


def test_a_loop_over_a_count_is_solved():
    def rolls():
        for number in itertools.count(start=1):
            if random.randint(1, 6) == 6:
                return number

    assert solve(rolls).mean == pytest.approx(6, rel=1e-9)


def test_a_loop_that_changes_its_dicts_keys_fails_as_in_python():
    def game():
        table = {1: 1, 2: 2}
        for key in table:
            table[key + random.randint(0, 2)] = 0
        return len(table)

    with pytest.raises(RuntimeError, match="changed size"):
        solve(game)


def test_a_loop_over_an_iterator_is_refused_with_a_remedy_that_works():
    def score(through):
        total = 0
        for points in through(reversed(range(30))):
            total += points * (random.randrange(SIDES[points]) == 0)
        return total

    with pytest.raises(TooCostlyError, match=r"an iterator \(`range_iterator`\); put `list"):
        solve_function(lambda: score(iter), 10**8)
    assert solve(lambda: score(list)).mean == POINTS


def test_without_a_source_a_loop_is_unrolled_and_a_refusal_says_so():
    wait = programs.load(WAITING.replace("randint(1, 6) != 6", "randrange(2)"), False, "<x>")[
        "wait"
    ]
    assert solve(wait).mean == pytest.approx(2, rel=1e-12)
    with pytest.raises(TooCostlyError, match="unrolled, since its source cannot be found"):
        solve_function(programs.load(WAITING, False, "<y>")["wait"], 10**8)


def test_a_source_that_was_edited_since_is_not_believed():
    text = WAITING.replace("randint(1, 6) != 6", "randrange(2)")
    wait = programs.load(text, False, "<edited>")["wait"]
    programs.load(text.replace("+= 1", "+= 2"), True, "<edited>")
    assert solve(functools.partial(wait)).mean == pytest.approx(2, rel=1e-12)


def test_solve_gives_a_function_the_budget_that_the_manual_states(monkeypatch):
    budgets = []

    def noting(function, steps):
        budgets.append(steps)
        return solve_function(function, steps)

    monkeypatch.setattr("oddsmith._code.games.solve_function", noting)
    solve(die)
    assert budgets == [6 * 10**9]

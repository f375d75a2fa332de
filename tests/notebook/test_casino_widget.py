"""Plays the casino's widget with the messages that a browser sends."""

from fractions import Fraction

import pytest
from games import Jackpot, Lucky, coin, even_money, paying
from oddsmith import SMC, Casino, Rule, SlotMachine, solve, widget
from pressed import meters, paid_by, pictures, press, recorded, texts, window


def reading(toy, name):
    [figure] = meters(pictures(toy)[-1], name)
    return figure


def enabled(toy):
    return [control["label"] for control in toy._scene["controls"] if control["enabled"]]


def test_random_picks_to_the_end_are_the_visit_of_that_seed(video):
    casino = Casino([SMC(), video], tokens=9, goal=30, max_attempts=12)
    toy = widget(casino)
    listed = []
    while "Pick at random" in enabled(toy):
        status = press(toy, "pick")
        listed += [line for line in recorded(toy) if line.startswith("at #")]
    assert toy.visit == casino.visit(toy.visit.seed)
    assert listed == str(toy.visit).splitlines()[:-1]
    assert f"after {toy.visit.attempts} attempt" in status
    assert enabled(toy) == ["Start again"]


def test_each_machine_is_played_from_one_purse():
    toy = widget(Casino([paying({0: 1}, name="A"), paying({9: 1}, cost=4, name="B")], tokens=5))
    press(toy, "play 1")
    assert recorded(toy) == ["at #1 B paid 9 - Output: (9) - Current player's reserve: 10"]
    assert (press(toy, "play 0"), recorded(toy)) == ("A: No win.", [])
    assert list(toy.visit.reserves) == [5, 10, 9]
    assert (toy.reserve, toy.visit.tokens_used, toy.visit.ending) == (9, 5, "stopped")
    assert window(pictures(toy)[0]) == (("0",),)  # Only the machine that was played turns.
    assert meters(pictures(toy)[0], "WON") == ["0", "9"]


def test_a_machine_with_a_letter_for_its_name_has_that_key():
    def letters(*machines):
        controls = widget(Casino(machines))._scene["controls"][: len(machines)]
        return ["".join(control["keys"][1:]) for control in controls]

    assert letters(*reversed(Casino().machines)) == ["cC", "bB", "aA"]
    names = ["x", "R", "Big", "Z", "z"]
    assert letters(*(paying({0: 1}, name=name) for name in names)) == ["xX", "", "", "", ""]


def test_a_machine_that_is_too_dear_cannot_be_played_and_ruin_ends_the_visit():
    toy = widget(Casino([paying({0: 1}, name="A"), paying({9: 1}, cost=4, name="B")], tokens=2))
    assert enabled(toy) == ["1: A", "Pick at random"]
    status = press(toy, "play 1", "play 0", "pick", "pick")
    assert status == "A: No win. Ruined after 2 attempts, with 0 tokens."
    assert reading(toy, "CHANCE OF THE GOAL") == "0%"
    press(toy, "restart")
    assert (toy.reserve, toy.visit.attempts) == (2, 0)


def test_the_chance_of_the_goal_follows_the_reserve_and_is_not_given_away():
    toy = widget(Casino([coin()], tokens=10, goal=40))  # In fair play it is reserve / goal.
    for _ in range(6):
        assert reading(toy, "CHANCE OF THE GOAL") == f"{toy.reserve * 2.5:g}%"
        before = toy.reserve
        press(toy, "play 0")
        assert meters(pictures(toy)[0], "RESERVE", "before") == [str(before - 1)]
        assert meters(pictures(toy)[0], "CHANCE OF THE GOAL", "before") == ["…"]


def test_a_chance_that_rounds_to_one_is_no_certainty():
    casino = Casino(tokens=200)
    assert solve(casino).ruin > 0
    assert "success             over 99.9999%" in str(solve(casino))
    assert reading(widget(casino), "CHANCE OF THE GOAL") == "over 99.9999%"


def test_the_chance_counts_the_attempts_that_are_left():
    toy = widget(Casino([coin(), paying({1: 1})], tokens=2, goal=3, max_attempts=2))
    assert reading(toy, "CHANCE OF THE GOAL") == "37.5%"  # A win, or no change and then a win.
    press(toy, "play 1")
    assert (reading(toy, "CHANCE OF THE GOAL"), reading(toy, "ATTEMPTS")) == ("25%", "1 of 2")
    assert "Stopped after 2 attempts" in press(toy, "play 1")


def test_without_a_goal_the_chance_is_that_of_ruin():
    toy = widget(Casino([even_money(Fraction(1, 3))], tokens=1, goal=None, max_attempts=1))
    assert reading(toy, "CHANCE OF RUIN") == "66.6667%"


def test_a_strategy_picks_when_asked_and_may_leave():
    machines = [paying({0: 1}, name="A"), paying({2: 1}, name="B")]
    toy = widget(Casino(machines, strategy=lambda reserve: "B" if reserve < 52 else None))
    assert "Ask the strategy" in enabled(toy)
    assert press(toy, "play 0", *["pick"] * 4) == "Stopped after 4 attempts, with 52 tokens."


def test_an_impure_machine_is_played_on_a_copy_and_has_no_exact_chance():
    machine = Jackpot(pool=7, reels=[["blank"]] * 2)
    machine.pure = False
    toy = widget(Casino([machine]))
    press(toy, "play 0", "play 0")
    assert (toy.game.machines[0].pool, machine.pool) == (9, 7)
    assert reading(toy, "CHANCE OF THE GOAL") == "not known"
    assert "Jackpot is impure" in " ".join(texts(pictures(toy)[0]))
    press(toy, "restart")
    assert toy.game.machines[0].pool == 7


def test_a_penalty_can_end_the_visit_and_is_no_win():
    skull = SlotMachine([["Skull"]], rules=[Rule(-999, alike=1)], allow_penalties=True, name="S")
    toy = widget(Casino([skull]))
    assert (
        press(toy, "pick") == "S: A penalty of 999 tokens! Ruined after 1 attempt, with 0 tokens."
    )
    assert (toy.visit.wins, reading(toy, "RESERVE")) == ((), "0")


def test_a_users_error_is_shown_and_costs_nothing():
    class Broken(Lucky):
        def payout(self, symbols):
            raise KeyError("Bell")

    toy = widget(Casino([Broken(), paying({2: 1})]))
    with pytest.raises(KeyError):
        press(toy, "play 0")
    assert press(toy) == "KeyError: 'Bell'"
    line = Broken.payout.__code__.co_firstlineno + 1
    assert recorded(toy) == [f'At line {line}, in payout: raise KeyError("Bell")']
    press(toy, "play 1")
    assert list(toy.visit.reserves) == [50, 51]


def test_many_machines_are_shown_nine_at_a_time():
    toy = widget(Casino([paying({1: 1}, name=f"M{n}") for n in range(11)], max_attempts=5))
    press(toy, "play 10")
    assert [word for word in texts(pictures(toy)[0]) if word[:1] == "M"] == ["M9", "M10"]


def test_a_visit_that_is_over_at_the_start_says_so():
    assert press(widget(Casino(tokens=0)), "pick") == "Ruined after 0 attempts, with 0 tokens."


def test_a_strategys_stake_multiplies_the_cost_and_the_win():
    toy = widget(Casino([paying({5: 1}, cost=2, name="A")], strategy=lambda reserve: ("A", 3)))
    assert press(toy, "pick") == "A, at a stake of 3: You win 15 tokens!"
    assert meters(pictures(toy)[0], "RESERVE", "before") == ["44"]
    assert toy.reserve == 59


def test_machines_that_share_a_jackpot_both_show_it_and_start_again_afresh():
    pot = 0

    def feed(symbols):
        nonlocal pot
        pot += 1
        return 0

    machines = [paid_by(feed, name=name) for name in "AB"]
    toy = widget(Casino(machines, tokens=5, goal=9))
    press(toy, "play 0", "play 1", "play 1")
    assert (texts(pictures(toy)[0]).count("pot: 3"), pot) == (2, 0)
    press(toy, "restart")
    assert texts(pictures(toy)[0]).count("pot: 0") == 2


def test_the_chance_is_from_the_memory_as_it_stands():
    class Third(SlotMachine):
        reels = (("win", "lose"),)
        plays = 0

        def payout(self, symbols):
            self.plays = (self.plays + 1) % 3
            return 9 if self.plays == 0 and symbols == ("win",) else 0

    toy = widget(Casino([Third()], tokens=3, goal=9))
    for _ in range(2):  # Afresh, two tokens would never last until the third play.
        press(toy, "play 0")
        assert reading(toy, "CHANCE OF THE GOAL") == "50%"

import itertools
import math
import pickle
import statistics
from dataclasses import dataclass, field
from enum import IntEnum
from fractions import Fraction

import pytest
from games import Lucky, is_plausible
from oddsmith import (
    Casino,
    Play,
    Rule,
    SlotMachine,
    TooCostlyError,
    probability,
    simulate,
    solve,
)
from oddsmith._code.machines import for_solving
from oddsmith._odds.confidence import student_quantile
from scipy import stats
from systems import Mystery, Progressive


class Coin(SlotMachine):
    def __init__(self, **attributes):
        self.reels = [list("HT")]
        vars(self).update(attributes)


def test_a_draw_is_followed_in_fractions():
    odds = solve(Mystery())
    assert (odds.rtp, odds.hit_rate, odds.cycle) == (Fraction(224, 225), Fraction(1, 9), 27)
    assert odds.payouts == {0: Fraction(8, 9), 4: Fraction(11, 100), 500: Fraction(1, 900)}
    assert is_plausible(simulate(Mystery(), 10**7, seed=1).payouts[500], 10**7, 1 / 900)
    assert solve(Casino([Mystery()], tokens=1, goal=5, max_attempts=1)).success == pytest.approx(
        1 / 900
    )


def test_a_spin_or_a_play_of_ones_own_is_followed():
    class Dice(SlotMachine):
        def spin(self):
            return self.random(6) + 1, self.random(6) + 1

        def payout(self, symbols):
            return 5 * (sum(symbols) == 7)

    class SecondChance(Lucky):
        def play(self):
            first = super().play()
            return first if first.payout else super().play()

    assert solve(Dice()).rtp == Fraction(5, 6)
    assert solve(SecondChance()).rtp == 8 * (1 - Fraction(8, 9) ** 2)


def test_draws_without_end_give_floats():
    class Streak(Coin):
        def play(self):
            heads = 0
            while self.spin() == ("H",):
                heads += 1
            return Play((), heads)

    odds = solve(Streak())
    assert (odds.rtp, odds.variance, odds.hit_rate) == pytest.approx((1, 2, 1 / 2), rel=1e-12)
    assert isinstance(odds.rtp, float)


def test_a_jackpot_has_its_known_return():
    odds = solve(Progressive())
    assert (odds.rtp, odds.hit_rate) == pytest.approx((47 / 54, 1 / 27), rel=1e-11)
    assert (odds.cycle, odds.payouts[110]) == (27, pytest.approx(26 / 27**3))
    # A win is 100 + 5 k, where k is geometric with a mean of 27 and a variance of 27 * 26.
    assert odds.variance == pytest.approx((235**2 + 25 * 27 * 26) / 27 / 100 - (47 / 54) ** 2)
    assert pickle.loads(pickle.dumps(odds)).interval(100) == odds.interval(100)


def test_few_states_give_fractions_and_a_changing_cost_counts():
    class Loyal(Coin):
        """A loss makes the next play cheap, and a cheap win pays double."""

        def payout(self, symbols):
            won = (symbols == ("H",)) * (4 if self.cost == 1 else 2)
            self.cost = 3 if won else 1
            return won

    odds = solve(Loyal(cost=9))
    assert (odds.rtp, odds.cost) == (Fraction(3, 4), 9)
    sample = simulate(Loyal(cost=9), 10**6, seed=1)
    low, high = sample.interval(confidence=0.9999)
    assert low < 3 / 4 < high < low + 0.01


def test_memory_that_changes_and_changes_back_is_seen():
    class Encore(SlotMachine):
        reels, is_hot = (range(20),) * 3, False

        def __init__(self):
            self.is_hot = False

        def payout(self, symbols):
            won, self.is_hot = self.is_hot and symbols[0] == 0, symbols == (15, 7, 7)
            return int(won)

    assert solve(Encore()).rtp == Fraction(1, 8000 * 20)


def test_a_machine_may_change_its_reels():
    class Deck(Coin):
        def payout(self, symbols):
            self.reels[0].remove(symbols[0])
            is_last = not self.reels[0]
            self.reels[0] += "AAK" * is_last
            return 9 * (is_last and symbols == ("K",))

    assert solve(Deck(reels=[list("AAK")])).rtp == 1


@pytest.mark.parametrize("grows", [False, True])
def test_a_machine_with_several_long_runs_is_refused(grows):
    class Fated(Coin):
        def payout(self, symbols):
            self.fate = self.fate or symbols[0]
            self.run = self.run + grows if symbols == ("H",) else 0
            return int(self.fate == "H")

    with pytest.raises(ValueError, match="several possible long runs"):
        solve(Fated(fate=None, run=0))
    assert solve(Fated(fate="H", run=0)).rtp == pytest.approx(1)


def test_a_rare_state_with_a_great_prize_is_not_left_out():
    class Growing(Coin):
        def payout(self, symbols):
            self.run = self.run + 1 if symbols == ("H",) else 0
            return 2**60 * (self.run == 60)

    assert solve(Growing(run=0)).rtp == pytest.approx(1 / 2)


def test_memory_without_end_is_refused_by_name():
    class Counting(Coin):
        def payout(self, symbols):
            self.plays += 1
            return int(self.plays > 10**9)

    with pytest.raises(TooCostlyError, match=r"`Counting.plays` has the most values. Keep less"):
        for_solving(Counting(plays=0), steps=10**8)


def test_the_interval_of_the_odds_has_the_spread_of_real_sequences():
    class Sticky(Coin):
        """It pays while it is on, and switches once in five plays. Its clock only adds states."""

        def payout(self, symbols):
            self.clock = (self.clock + 1) % 7
            self.is_on ^= self.random(5) == 0
            return int(self.is_on)

    n, means = 60, [(1 - 0.6**play) / 2 for play in range(1, 61)]
    pairs = itertools.product(range(n), repeat=2)
    variance = sum(0.6 ** abs(i - j) * means[min(i, j)] * (1 - means[min(i, j)]) for i, j in pairs)
    low, high = solve(Sticky(is_on=False, clock=0)).interval(n)
    assert (low + high) / 2 == pytest.approx(statistics.mean(means))
    assert (high - low) / 2 == pytest.approx(1.959964 * math.sqrt(variance) / n, rel=0.01)


@pytest.mark.slow
def test_a_jackpots_intervals_hold_its_return_as_often_as_they_say():
    machine = Progressive()
    machine.pure = False
    samples = [simulate(machine, 2000, seed=seed) for seed in range(300)]
    low, high = solve(Progressive()).interval(2000)
    for held in (
        sum(it.interval()[0] <= 47 / 54 <= it.interval()[1] for it in samples),
        sum(low <= it.rtp <= high for it in samples),
    ):
        assert 274 <= held <= 295  # 285, within three deviations


def test_plays_that_never_repeat_a_state_are_judged_in_batches():
    class Seasonal(Coin):
        pure = False

        def payout(self, symbols):
            self.plays += 1
            self.is_on = symbols == ("H",) if self.plays % 50 == 1 else self.is_on
            return int(self.is_on)

    low, high = simulate(Seasonal(plays=0), 5000, seed=1).interval()
    assert 0.06 < (high - low) / 2 < 0.16  # 100 tosses give 0.1, and 5,000 would give 0.014.
    assert student_quantile(0.95, 19) == pytest.approx(stats.t.ppf(0.975, 19), abs=1e-4)


Fruit, Card = IntEnum("Fruit", "PLUM"), IntEnum("Card", "ACE")


@dataclass(frozen=True)
class Tile:
    name: str
    is_gold: bool = field(default=False, compare=False)


@pytest.mark.parametrize("reels", [1, 17])
@pytest.mark.parametrize(
    ("plain", "special", "test"),
    [
        (1, True, lambda it: it is True),
        (0.0, -0.0, lambda it: math.copysign(1, it) < 0),
        (Fruit.PLUM, Card.ACE, lambda it: isinstance(it, Card)),
        ((1, "a"), (True, "a"), lambda it: it[0] is True),
        (Tile("a"), Tile("a", True), lambda it: it.is_gold),
    ],
)
def test_stops_that_are_equal_but_differ_are_told_apart(plain, special, test, reels):
    class Choosy(SlotMachine):
        def payout(self, symbols):
            return int(test(symbols[0]))

    machine = Choosy([[plain, plain, special], *[range(2)] * (reels - 1)])
    assert probability(machine, lambda symbols: test(symbols[0])) == Fraction(1, 3)
    if reels == 1:
        assert solve(machine).rtp == Fraction(1, 3)
        assert is_plausible(simulate(machine, 9000, seed=1).payouts[1], 9000, 1 / 3)


def test_symbols_that_are_plain_objects_stay_themselves():
    class Symbol:
        pass

    seven = Symbol()

    class Bells(SlotMachine):
        wild = Symbol()

        def __init__(self):
            self.bell = Symbol()
            self.pays = {self.bell: 1}
            super().__init__([[self.bell, self.wild, seven]], rules=[Rule(4, pattern=[seven])])

        def payout(self, symbols):
            own = self.pays.get(symbols[0], 0) + 2 * (symbols[0] is self.wild)
            return own + super().payout(symbols)

    assert solve(Bells()).payouts == dict.fromkeys((1, 2, 4), Fraction(1, 3))
    assert set(simulate(Bells(), 100, seed=1).payouts) == {1, 2, 4}


def test_many_rules_are_solved_by_a_sieve_and_within_a_budget():
    rules = [Rule(n + 1, pattern=[n % 10, "*", n // 10 % 10, [n // 100, 11]]) for n in range(1000)]
    machine = SlotMachine([range(12)] * 4, rules=[*rules, Rule(2000, count={3: 2}, alike=2)])
    plain = sum(map(machine.payout, itertools.product(range(12), repeat=4)))
    assert solve(machine).rtp == Fraction(plain, 12**4)
    with pytest.raises(TooCostlyError, match="too many steps"):
        for_solving(machine, steps=10**5)


def test_a_short_simulation_asks_about_few_combinations():
    class Fragile(SlotMachine):
        reels = (range(10),) * 6

        def payout(self, symbols):
            return 1 // sum(symbols)

    assert simulate(Fragile(), 10, seed=1).payouts == {0: 10}

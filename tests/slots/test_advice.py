"""What cannot have been meant is refused, and each message's advice ends in the right figure."""

import pickle
import random
from collections import Counter
from fractions import Fraction

import pytest
from oddsmith import SMA, Casino, Play, Rule, Scatter, SlotMachine, VideoSlot, Ways, simulate, solve

COIN, HEADS = [["H", "T"]], [Rule(6, pattern=["H"])]
PAYS = {"H": 4, "T": 0}


def coin(heads, tails=0, **settings):
    class Coin(SlotMachine):
        def payout(self, symbols):
            return heads if symbols == ("H",) else tails

    return Coin(COIN, **settings)


class Own(SlotMachine):
    def payout(self, symbols):
        return self.lookup(symbols) * max(Counter(symbols).values()) + SlotMachine.random(1)

    def lookup(self, symbols):
        return PAYS[random.choice(symbols)]


class OwnPlay(SlotMachine):
    def play(self):
        return Play(self.spin(), 1)


class Halved(SMA):
    def payout(self, symbols):
        return super().payout(symbols) // 2


class Both(SlotMachine):
    reels, rules = COIN, HEADS

    def payout(self, symbols):
        return 1


USES = {
    "play": lambda machine: machine.play(),
    "solve": solve,
    "simulate": lambda machine: simulate(machine, 10),
    "visit": lambda machine: Casino([machine], max_attempts=1).visit(),
    "solve a function": lambda machine: solve(lambda: machine.play().payout),
    "simulate a function": lambda machine: simulate(lambda: machine.play().payout, 2),
    "solve a casino": lambda machine: solve(Casino([machine], max_attempts=1)),
    "simulate a casino": lambda machine: simulate(Casino([machine], max_attempts=1), 1),
}


@pytest.mark.parametrize("use", USES)
@pytest.mark.parametrize(
    "machine",
    [
        SMA(rules=[Rule(2)]),
        SMA().replace(rules=[Rule(2)]),
        Halved(rules=[Rule(2)]),
        Own(COIN, rules=HEADS),
        Both(),
    ],
    ids=lambda machine: machine.name,
)
def test_ignored_rules_open_but_are_not_played(machine, use):
    opened = pickle.loads(pickle.dumps(machine))
    with pytest.raises(ValueError, match=f"rules of {machine.name} are not used"):
        USES[use](opened)


@pytest.mark.parametrize("use", [use for use in USES if use != "play" and "function" not in use])
def test_rules_that_a_machines_own_play_ignores_are_refused(use):
    with pytest.raises(ValueError, match="rules of OwnPlay are not used"):
        USES[use](OwnPlay(COIN, rules=HEADS))


def test_the_advice_for_ignored_rules_pays_by_them():
    machine = SMA(rules=[Rule(32, alike=4)], cost=2)
    with pytest.raises(ValueError, match="not used") as refusal:
        solve(machine)
    advice = str(refusal.value).partition("write ")[2].partition(";")[0]
    assert solve(eval(advice)).rtp == Fraction(2, 16) * 32 / 2
    assert solve(machine.replace(rules=None)).rtp == Fraction(675, 200)


def by_the_rules(machine, symbols):
    return SlotMachine.payout(machine, symbols)


@pytest.mark.parametrize("base", [SlotMachine, SMA])
@pytest.mark.parametrize(
    "payout",
    [
        lambda self, symbols: SlotMachine.payout(self, symbols),
        lambda self, symbols: by_the_rules(self, symbols),
        lambda self, symbols: sum(it.pays for it in self.rules if it.pattern == list(symbols)),
        lambda self, symbols, helpers=(by_the_rules,): helpers[0](self, symbols),
    ],
)
def test_rules_that_a_payout_reaches_are_used(base, payout):
    assert solve(type("Mine", (base,), {"payout": payout})(COIN, rules=HEADS)).rtp == 3


def test_rules_are_found_in_use_while_a_function_plays_the_machine():
    plays = 0

    class Topped(SlotMachine):
        def payout(self, symbols):
            nonlocal plays
            plays += 1
            return super().payout(symbols) + random.randint(0, 1)

    def game():
        return Topped(COIN, rules=HEADS).play().payout

    assert solve(game).mean == 3 + Fraction(1, 2)
    assert simulate(game, 20, seed=1).n == 20


def test_a_subclass_may_build_on_its_bases_rules_or_replace_them():
    class Base(SlotMachine):
        reels, rules = COIN, HEADS

    class Doubled(Base):
        def payout(self, symbols):
            return 2 * super().payout(symbols)

    class Flat(Base):
        def payout(self, symbols):
            return 1

    assert [solve(it).rtp for it in (Doubled(), Doubled(rules=[Rule(1)]), Flat())] == [6, 2, 1]


def test_net_results_are_told_to_add_the_stake():
    with pytest.raises(ValueError, match="net results, make the stake the machine's cost and add"):
        solve(coin(+4, -1))
    after_one = solve(Casino([coin(+4 + 1, -1 + 1, cost=1)], tokens=10, max_attempts=1))
    assert after_one.final_reserves == pytest.approx({10 - 1: 0.5, 10 + 4: 0.5})


@pytest.mark.parametrize("amount", [1.10 * 100, 0.29 * 100, -1.10 * 100, 0.1 + 0.2 - 0.3])
def test_a_float_that_is_nearly_whole_is_told_to_round(amount):
    for slip in (lambda: solve(coin(amount)), lambda: Rule(amount), lambda: Casino(tokens=amount)):
        with pytest.raises(ValueError, match=r"put round\(\) around it") as refusal:
            slip()
        assert "smaller tokens" not in str(refusal.value)


@pytest.mark.parametrize(
    ("amount", "factor", "meant"),
    [(2.5, 2, "5/2"), (0.07, 100, "7/100"), (0.1 * 3, 10, "3/10"), (4 / 3, 3, "4/3")],
)
def test_a_fraction_of_a_token_is_told_its_factor(amount, factor, meant):
    with pytest.raises(ValueError, match=rf"every pay by {factor}, .*round\(\)"):
        solve(coin(amount))
    assert solve(coin(round(amount * factor), cost=factor)).rtp == Fraction(meant) / 2


def test_a_scatters_fraction_of_the_cost_is_not_to_be_multiplied():
    def game(factor):
        scatter, pays = Scatter("S", times_cost={3: 0.5}), {"A": {3: factor}}
        return VideoSlot(
            [["A", "S"]] * 3, rows=1, cost=factor, scoring=Ways(), pays=pays, scatter=scatter
        )

    with pytest.raises(ValueError, match="every pay by 2, but not times_cost"):
        game(1)
    assert solve(game(2)).rtp == Fraction(1, 8) + Fraction(1, 16)


def test_a_machine_that_never_pays_is_told_that_symbols_is_a_tuple():
    class Listed(SlotMachine):
        def payout(self, symbols):
            return 5 if symbols == ["H"] else 0

    for use in (solve, lambda machine: simulate(machine, 10)):
        with pytest.warns(UserWarning, match="Listed never pays.*tuple and equals no list") as said:
            use(Listed(COIN))
        assert said[0].filename == __file__


def test_an_unlucky_sample_is_not_said_never_to_pay(recwarn):
    assert simulate(SlotMachine([{"H": 1, "T": 10**9}], rules=HEADS), 10, seed=1).rtp == 0
    assert not recwarn

import copy
import gc
import os
import pickle
import random
import warnings
import weakref

import numpy as np
import pytest
from games import Jackpot, Lucky, coin
from oddsmith import SMA, SMB, SMC, Casino, Machine, Play, Rule, SlotMachine, simulate, solve


def test_the_statements_examples_pay_as_it_says():
    digits = ["7078", "1122", "4644", "5555", "1234"]
    assert [SMC().payout(tuple(map(int, text))) for text in digits] == [10, 10, 100, 1000, 0]
    assert SMB().payout(["Question Mark"] * 3) == 500
    assert SMB().payout(("Question Mark", "Question Mark", "Cherry")) == 0
    assert SMA().payout(("Moon", "Sun", "Moon", "Moon")) == 2


def test_settings_come_from_arguments_then_the_class_then_defaults():
    class Dear(Lucky):
        cost = 3

    assert (Dear().cost, Dear(cost=2).cost, Lucky().cost) == (3, 2, 1)
    assert (Dear().name, Dear.name, Dear(name="x").name) == ("Dear", "Dear", "x")
    assert (Dear().rules, Dear().seed, Dear().pure) == ((), None, True)
    assert isinstance(Dear(), Machine)
    assert repr(Dear(cost=2)) == "Dear(cost=2)"


def test_a_subclass_of_a_rust_machine_can_extend_its_payout():
    class Scaled(SMB):
        def __init__(self, factor):
            self.factor = factor

        def payout(self, symbols):
            return self.factor * super().payout(symbols)

    assert solve(Scaled(2)).rtp * 32 == 2 * 1435
    assert Scaled(3).play().payout in (0, 30, 300, 1500)


def test_reels_may_be_a_property_of_attributes_set_after_init():
    class Die(SlotMachine):
        rules = (Rule(1, pattern=[0]),)

        def __init__(self, sides):
            super().__init__(name="die")
            self.sides = sides

        @property
        def reels(self):
            return [range(self.sides)]

    assert solve(Die(6)).rtp * 6 == 1


def test_a_change_holds_from_the_next_call_even_in_place():
    machine = SlotMachine([["a"], {"x": 1}], rules=[Rule(1)])
    assert machine.play() == Play(("a", "x"), 1)
    machine.reels[0][0] = "b"
    machine.reels[1].update(x=0, y=1)
    machine.rules.append(Rule(5, count={"b": 1}))
    assert machine.play() == Play(("b", "y"), 5)
    machine.reels = np.array([["b"]])
    machine.rules = [Rule(2)]
    assert machine.spin() == ("b",)
    machine.reels[0, 0] = "c"
    assert machine.spin() == ("c",)


def test_a_payout_set_on_the_instance_is_noticed():
    machine = SMA()
    machine.payout = lambda symbols: 3
    assert solve(machine).rtp == simulate(machine, 10).rtp == machine.play().payout == 3


def test_a_seed_gives_the_same_plays_in_every_release():
    # The first draw follows from the ChaCha12 test vector for a key of zeros.
    first_word = int.from_bytes(bytes.fromhex("9bf49a6a0755f953"), "little")
    assert SlotMachine([range(1000)], seed=0).spin() == (first_word * 1000 >> 64,)
    machine = SMC(seed=7)
    assert [machine.spin() for _ in range(2)] == [(8, 9, 0, 5), (6, 6, 5, 7)]
    machine.seed = 7
    assert machine.play().symbols == (8, 9, 0, 5)


class Rigged(SlotMachine):
    def spin(self):
        return (SlotMachine.random(6), self.random(2**100))

    def payout(self, symbols):
        return symbols[0] // 2


def test_a_seed_replays_an_overridden_spin():
    assert Rigged(seed=1).play() == Rigged(seed=1).play() != Rigged(seed=2).play()
    casino = Casino([Rigged()], tokens=5, goal=10)
    assert casino.visit(seed=1) == casino.visit(seed=1)
    with pytest.warns(UserWarning, match="over 10,000,000 results"):
        assert simulate(Rigged(), 100, seed=1) == simulate(Rigged(), 100, seed=1)


class Slotted(Lucky):
    __slots__ = ("__secret", "visible")

    def keep(self, secret):
        self.__secret = self.visible = secret


def pickled(value, protocol=None):
    return pickle.loads(pickle.dumps(value, protocol))


@pytest.mark.parametrize("clone", [copy.deepcopy, copy.copy, pickled, lambda x: pickled(x, 0)])
def test_a_copy_keeps_attributes_and_goes_on_with_the_same_sequence(clone):
    machine = Jackpot(100, seed=5, cost=2)
    for _ in range(7):
        machine.play()
    twin = clone(machine)
    assert [twin.play() for _ in range(99)] == [machine.play() for _ in range(99)]
    assert vars(twin) == vars(machine)
    slotted = Slotted()
    slotted.keep(3)
    assert (clone(slotted).visible, clone(slotted)._Slotted__secret) == (3, 3)
    assert clone(coin()).rules == coin().rules


def test_an_unseeded_copy_has_its_own_luck():
    machine = SlotMachine([range(1000)] * 8)
    assert copy.deepcopy(machine).spin() != machine.spin()


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_child_has_its_own_luck():
    SlotMachine.random(2)
    reading, writing = os.pipe()
    if (child := os.fork()) == 0:
        os.write(writing, str(SlotMachine.random(2**64)).encode())
        os._exit(0)
    os.waitpid(child, 0)
    assert int(os.read(reading, 100)) != SlotMachine.random(2**64)


@pytest.mark.parametrize("kind", [SMA, SMB, SMC, Lucky, coin])
def test_a_machine_in_a_cycle_is_collected(kind):
    machine = kind()
    machine.play()
    machine.home = Casino([machine])
    gone = weakref.ref(machine)
    del machine
    gc.collect()
    assert gone() is None


def test_a_users_exception_passes_through():
    class Broken(Lucky):
        def payout(self, symbols):
            raise KeyError("mine")

    for call in (Broken().play, lambda: solve(Broken()), Casino([Broken()]).visit):
        with pytest.raises(KeyError, match="mine") as caught:
            call()
        assert caught.traceback[-1].name == "payout"


GENERATOR = np.random.default_rng(1)


def impure_machines():
    def machine(payout):
        return type("Sly", (Lucky,), {"payout": payout})()

    calls = iter(range(10**9))
    return [
        (machine(lambda self, symbols: next(calls)), "uses `calls`"),
        (machine(lambda self, symbols: int(np.random.rand())), "uses `numpy.random.rand`"),
        (machine(lambda self, symbols: int(GENERATOR.random())), "uses `GENERATOR`"),
    ]


@pytest.mark.parametrize(("machine", "reason"), impure_machines())
def test_an_impure_machine_is_not_solved_but_is_simulated(machine, reason):
    with pytest.raises(ValueError, match=reason):
        solve(machine)
    with pytest.warns(UserWarning, match=reason) as warned:
        assert sum(simulate(machine, 50, seed=1).payouts.values()) == 50
    assert [warning.filename for warning in warned] == [__file__]


def test_a_jackpot_is_simulated_on_a_copy_and_quietly_if_it_says_so():
    machine = Jackpot(pool=1000)
    machine.pure = False
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        sample = simulate(machine, 1000, seed=1)
    # All but the last few stakes have come back, with the first pool.
    assert 1.9 < sample.rtp <= 2
    assert machine.pool == 1000


def test_the_return_counts_what_was_really_staked():
    class Dearer(Lucky):
        pure = False

        def payout(self, symbols):
            self.cost += 1
            return 1

    assert simulate(Dearer(), 4).rtp == 4 / (1 + 2 + 3 + 4)


def test_attributes_that_do_not_change_leave_a_machine_pure():
    machine = Lucky()
    machine.extras = [np.array([np.nan]), {1, 2}, random.Random(1), SMA(seed=1), solve, machine]
    assert solve(machine).rtp * 9 == 8

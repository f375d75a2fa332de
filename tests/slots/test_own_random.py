"""The inherited `spin` draws with a machine's own `random`."""

import random
from fractions import Fraction

import pytest
from oddsmith import SMC, Casino, Rule, SlotMachine, save, simulate, solve

REELS = [{"a": 1, "b": 3}, ["x", "y", "z"]]
RULES = [Rule(6, pattern=["a", "*"])]


class Zeros:
    @staticmethod
    def random(n):
        return 0


def test_it_is_called_once_a_reel_on_the_total_weight():
    asked, answers = [], iter([0, 2, 1, 0, 3, 1])
    machine = SlotMachine(REELS)
    machine.random = lambda n: asked.append(n) or next(answers)
    assert [machine.spin() for _ in range(3)] == [("a", "z"), ("b", "x"), ("b", "y")]
    assert asked == [4, 3] * 3


def test_no_table_skips_the_random_of_a_mixin():
    class Rigged(Zeros, SMC):
        pass

    assert Rigged().play().symbols == (0, 0, 0, 0)
    assert solve(Rigged()).rtp == simulate(Rigged(), 100).rtp == 1000
    casino = Casino([Rigged()], tokens=1, goal=2000)
    assert casino.visit().attempts == 3
    assert simulate(casino, 5).lengths == {3: 5}
    assert solve(casino).mean_attempts == pytest.approx(3)


def test_a_loaded_draw_is_solved_exactly():
    class Loaded(SlotMachine):
        def random(self, n):
            return min(super().random(n), super().random(n))

    assert solve(Loaded(REELS, rules=RULES)).rtp == 6 * (1 - Fraction(3, 4) ** 2)


def test_a_random_that_passes_the_draw_on_keeps_the_seeded_play():
    class Same(SMC):
        def random(self, n):
            return super().random(n)

    same, plain = Same(seed=4), SMC(seed=4)
    assert [(same.spin(), same.play()) for _ in range(9)] == [
        (plain.spin(), plain.play()) for _ in range(9)
    ]


@pytest.mark.parametrize(
    ("answer", "error", "message"),
    [
        (4, ValueError, r"random\(4\) returns must be from 0 to 3, not 4"),
        (10**30, ValueError, "from 0 to 3"),
        (-1, ValueError, "at least 0, not -1"),
        (0.5, ValueError, "whole number, not 0.5"),
        (None, TypeError, "whole number, not None"),
    ],
)
def test_an_answer_that_is_no_stop_is_refused(answer, error, message):
    machine = SlotMachine(REELS)
    machine.random = lambda n: answer
    with pytest.raises(error, match=message):
        machine.spin()


def test_a_generator_kept_under_that_name_overrides_nothing():
    machine = SMC(seed=1)
    machine.random = random.Random(1)
    assert machine.spin() == SMC(seed=1).spin()


def test_a_file_does_not_drop_it(tmp_path):
    machine = SlotMachine(REELS, rules=RULES)
    machine.random = Zeros.random
    with pytest.raises(ValueError, match="cannot hold code"):
        save(machine, tmp_path / "rigged.toml")

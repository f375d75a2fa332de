from fractions import Fraction

import pytest
from games import Jackpot, Lucky, russell_norvig
from oddsmith import SMB, solve


def test_a_replaced_machine_is_a_changed_copy_of_its_class():
    machine = Lucky(name="Mine")
    dearer = machine.replace(cost=2, reels=[["Bell", "Bar"]] * 3)
    assert (type(dearer), dearer.name, solve(dearer).rtp) == (Lucky, "Mine", 1)
    assert (machine.cost, solve(machine).rtp) == (1, Fraction(8, 9))
    assert dearer.replace(name=None, cost=None, reels=None).replace().name == "Lucky"


def test_the_copy_shares_nothing_and_keeps_what_the_machine_remembers():
    machine = russell_norvig()
    machine.replace().reels[0].clear()
    assert len(machine.reels[0]) == 4
    assert Jackpot(7).replace(cost=3).pool == 7


def test_a_seeded_copy_starts_its_plays_again():
    machine = SMB(seed=1)
    plays = [machine.play() for _ in range(9)]
    copy = machine.replace(cost=2)
    assert [copy.play() for _ in range(9)] == plays
    assert machine.replace(seed=None).seed is None


def test_replace_checks_as_the_constructor_does():
    with pytest.raises(TypeError, match="no argument 'costs'; did you mean 'cost'"):
        SMB().replace(costs=2)
    with pytest.raises(ValueError, match="cost of SMB must be at least 1"):
        SMB().replace(cost=0)
    with pytest.raises(ValueError, match="unknown symbol 'BAR' in rule 1"):
        russell_norvig().replace(reels=[["a"]] * 3)

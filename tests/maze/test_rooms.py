import copy
import gc
import pickle

import numpy as np
import pytest
from oddsmith import ElfRoom, Girl, MonsterRoom, Room, WizardRoom, World, _core

WIZARD = WizardRoom(2, 10)


def test_arguments_are_readable_attributes():
    elf = ElfRoom(gift=5, left=MonsterRoom(3, WIZARD, WizardRoom()), right=WIZARD)
    assert (elf.gift, elf.left.plunder, elf.right.times, elf.right.plus) == (5, 3, 2, 10)
    assert (elf.left.right.times, elf.left.right.plus) == (1, 0)
    assert [type(room) for room in (elf.left, elf.right)] == [MonsterRoom, WizardRoom]
    assert isinstance(elf, Room)
    assert not hasattr(WIZARD, "left")


def test_rooms_are_the_same_by_kind_amount_and_what_lies_behind():
    def rooms():
        one, other = WizardRoom(1, 2), WizardRoom(2, 1)
        elf = ElfRoom(5, one, other)
        alike = [ElfRoom(5, other, one), ElfRoom(6, one, other), MonsterRoom(5, one, other)]
        return [one, other, elf, *alike, *(ElfRoom(1, one, room) for room in [elf, *alike])]

    for index, room in enumerate(rooms()):
        assert [room == other for other in rooms()] == [i == index for i in range(10)]
    assert len({*rooms(), *rooms()}) == 10
    assert WIZARD != (2, 10)


def test_nothing_can_be_changed_or_subclassed(hall):
    for thing, name in [(hall, "gift"), (hall, "left"), (Girl(1, hall), "fortune")]:
        with pytest.raises(AttributeError):
            setattr(thing, name, 1)
    with pytest.raises(TypeError):
        type("Troll", (MonsterRoom,), {})
    with pytest.raises(TypeError):
        Room()


@pytest.mark.parametrize(
    ("make", "error", "message"),
    [
        (lambda: ElfRoom(-1, WIZARD, WIZARD), ValueError, "gift must be at least 0, not -1"),
        (lambda: MonsterRoom(2.5, WIZARD, WIZARD), ValueError, "plunder must be a whole number"),
        (lambda: ElfRoom(1, None, WIZARD), TypeError, "left must be an ElfRoom.* not None"),
        (lambda: ElfRoom(1, WIZARD, "cave"), TypeError, "right must be .* not 'cave'"),
        (lambda: WizardRoom(True), TypeError, "times must be a whole number, not True"),
        (lambda: WizardRoom(plus=2**63), OverflowError, "plus must be at most"),
        (lambda: WIZARD.max_money(-3), ValueError, "fortune must be at least 0, not -3"),
        (lambda: WIZARD.best_path("3"), TypeError, "fortune must be a whole number"),
        (lambda: Girl(WIZARD, 3), TypeError, "fortune must be a whole number, not WizardRoom"),
        (lambda: World(WIZARD), TypeError, "girl must be a Girl"),
        (lambda: Girl(1, ElfRoom(1, WIZARD, WIZARD), rewarded=True), ValueError, "only in a wiz"),
    ],
)
def test_a_wrong_argument_is_named(make, error, message):
    with pytest.raises(error, match=message):
        make()


def test_integral_floats_and_numpy_integers_are_amounts():
    assert WizardRoom(2.0, np.int64(10)) == WIZARD


def test_max_money_and_best_path_of_the_worked_example(hall):
    assert [hall.max_money(fortune) for fortune in (0, 7, 10, 100)] == [0, 0, 76, 339]
    assert hall.best_path(10) == ["left", "right", "right", "left"]
    assert hall.best_path(100) == ["left", "right", "left", "left"]
    assert hall.best_path(7) == ["left", "left"]
    assert hall.best_path(0) == []


def test_the_largest_fortune_is_held_and_one_more_is_an_overflow():
    most = 2**63 - 1
    room = ElfRoom(1, WizardRoom(0, 0), WizardRoom(0, 0))
    assert room.max_money(most - 1) == most
    for overflow in (room.max_money, room.best_path, lambda it: Girl(it, room).next_move("left")):
        with pytest.raises(OverflowError, match="9,223,372,036,854,775,808 is too large"):
            overflow(most)
    with pytest.raises(OverflowError):
        WizardRoom(most, most).max_money(most)


def test_a_room_that_she_never_reaches_cannot_overflow():
    rich = ElfRoom(2**63 - 1, WizardRoom(5, 5), WIZARD)
    room = MonsterRoom(10, rich, rich)
    assert (room.max_money(10), room.best_path(10)) == (0, ["left"])


def test_the_repr_of_a_small_game_builds_it_again(hall):
    for thing in (hall, Girl(3, WIZARD, rewarded=True), World(Girl(10, hall))):
        assert eval(repr(thing)) == thing


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_pickles_and_copies_are_equal(hall, protocol):
    world = World(Girl(10, hall))
    for thing in (hall, hall.left, WIZARD, Girl(3, WIZARD, rewarded=True), world, world.draw()):
        for twin in (pickle.loads(pickle.dumps(thing, protocol)), copy.deepcopy(thing)):
            assert (type(twin), twin, hash(twin)) == (type(thing), thing, hash(thing))


def test_the_garbage_collector_passes_over_every_class(hall):
    cycle = [hall, hall.left, WIZARD, Girl(1, hall), World(Girl(1, hall)), hall.draw()]
    cycle.append(cycle)
    gc.collect()
    assert cycle[0].left == cycle[1]


def test_a_stored_pickle_is_still_read():
    stored = b"coddsmith._core\nrebuild_room\n(I1\n(l(Vwizard\nI2\nI10\nta(Velf\nI5\nI0\nI0\ntatR."
    assert pickle.loads(stored) == ElfRoom(5, WIZARD, WIZARD)


@pytest.mark.parametrize(
    "rows",
    [
        [],
        [()],
        [None],
        [("elf", 1, 0, 0)],
        [("wizard", 1)],
        [("wizard", 1, 2**63)],
        [("troll", 1, 0)],
        [("wizard", 1, 0), ("elf", 1, 0, -1)],
        [("wizard", 1, 0), ("monster", 1, 0, 7)],
    ],
)
def test_a_damaged_pickle_is_an_error(rows):
    with pytest.raises(ValueError, match="room"):
        _core.rebuild_room(1, rows)


def test_a_pickle_from_a_later_release_is_refused():
    with pytest.raises(ValueError, match="version 99"):
        _core.rebuild_room(99, [("wizard", 1, 0)])


@pytest.mark.parametrize("base", [Room, ElfRoom, MonsterRoom, WizardRoom])
def test_a_room_of_ones_own_is_refused_with_the_reason(base):
    with pytest.raises(TypeError, match=r"Dragon cannot be a kind of room.*write a function"):
        type("Dragon", (base,), {"__init__": lambda self, fire: None})(3)

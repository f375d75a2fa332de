import pytest
from oddsmith import ElfRoom, Girl, MonsterRoom, WizardRoom, World

LEFT, RIGHT = WizardRoom(2, 10), WizardRoom(1, 0)


def test_an_elf_gives_and_she_goes_through_the_door():
    girl = Girl(10, ElfRoom(5, LEFT, RIGHT))
    assert girl.next_move("left") == Girl(15, LEFT)
    assert girl.next_move("right") == Girl(15, RIGHT)
    assert (girl.fortune, girl.game_over) == (10, False)


def test_a_monster_takes():
    assert Girl(10, MonsterRoom(9, LEFT, RIGHT)).next_move("right") == Girl(1, RIGHT)


@pytest.mark.parametrize("plunder", [10, 11])
def test_a_ruined_girl_stays_with_the_monster(plunder):
    cave = MonsterRoom(plunder, LEFT, RIGHT)
    girl = Girl(10, cave).next_move("left")
    assert (girl.fortune, girl.room, girl.rewarded, girl.game_over) == (0, cave, False, True)


@pytest.mark.parametrize("door", ["left", "right"])
def test_either_move_collects_the_wizards_reward(door):
    girl = Girl(5, LEFT).next_move(door)
    assert (girl.fortune, girl.room, girl.rewarded, girl.game_over) == (25, LEFT, True, True)
    assert girl != Girl(25, LEFT)


@pytest.mark.parametrize(
    "girl", [Girl(0, ElfRoom(5, LEFT, RIGHT)), Girl(0, LEFT), Girl(7, LEFT, rewarded=True)]
)
def test_nothing_changes_once_the_game_is_over(girl):
    assert girl.next_move("left") is girl
    assert World(girl).move("right") == World(girl)


@pytest.mark.parametrize("key", ["up", "", "Left", " left", "\ud800"])
def test_any_other_string_changes_nothing(hall, key):
    world = World(Girl(10, hall))
    assert world.girl.next_move(key) == world.girl
    assert world.move(key) == world.on_key_event(key) == world


def test_a_move_must_be_a_string(hall):
    with pytest.raises(TypeError, match="key must be a string, not 37"):
        World(Girl(10, hall)).on_key_event(37)


def test_the_keys_play_a_whole_game(hall):
    world, fortunes = World(Girl(10, hall)), []
    for key in ["left", "right", "up", "right", "left", "left"]:
        assert world.on_key_event(key) == world.move(key) == World(world.girl.next_move(key))
        world = world.on_key_event(key)
        fortunes.append(world.girl.fortune)
    assert fortunes == [15, 3, 3, 23, 76, 76]

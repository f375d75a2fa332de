import os
import sys
from pathlib import Path

import pytest
from oddsmith import ElfRoom, Girl, WizardRoom, World, load, random_maze, save

EXAMPLE = Path(__file__).parents[2] / "examples" / "maze.toml"
TEXT = EXAMPLE.read_text(encoding="utf-8")
SMALL = World(Girl(1, WizardRoom()))


@pytest.fixture
def file(tmp_path):
    return tmp_path / "my maze.toml"


def test_the_example_is_the_worked_maze(hall):
    assert load(EXAMPLE) == load(str(EXAMPLE)) == World(Girl(10, hall))


@pytest.mark.parametrize(
    "world", [World(Girl(7, random_maze(9, seed=2))), SMALL, SMALL.move("left")]
)
def test_a_saved_world_loads_equal(file, world):
    save(world, file)
    assert load(file) == world
    assert os.listdir(file.parent) == [file.name]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_reads_alike_however_it_was_saved(file, hall, encoding, newline):
    file.write_text(
        TEXT.replace("\ncave", '\n"cavé"').replace('"cave"', '"cavé"'), encoding, None, newline
    )
    assert load(file) == World(Girl(10, hall))


def test_rooms_may_be_numbered_and_a_wizard_has_defaults(file):
    file.write_text(
        'kind = "maze"\nfortune = 2.0\nstart = 1\n'
        '[rooms.1]\ngift = 5\nleft = 2\nright = "3"\n[rooms.2]\n[rooms.3]\nplus = 4\n'
    )
    assert load(file) == World(Girl(2, ElfRoom(5, WizardRoom(1, 0), WizardRoom(1, 4))))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('right = "attic"', 'right = "cave"', "room 'garden': the right door leads back to 'cave'"),
        ('left = "cave"', 'left = "hall"', "room 'hall': the left door leads back to 'hall'"),
        ('left = "cave"', 'left = "cav"', "room 'hall': .*'cav', which is no room; .* 'cave'"),
        ('left = "cave"', "left = true", "room 'hall': the left door must be a room's name"),
        ('left = "cave", ', "", "room 'hall': the key 'left' is missing"),
        ('start = "hall"', 'start = "Hall"', "start leads to 'Hall', .* did you mean 'hall'"),
        ("gift = 5", "gifts = 5", "room 'hall': unknown key 'gifts'; did you mean 'gift'"),
        ("gift = 5", "gift = -5", "room 'hall': gift must be at least 0, not -5"),
        ("gift = 5", 'gift = "5"', "room 'hall': gift must be a whole number, not '5'"),
        ("gift = 5", "gift = 5, plunder = 1", "room 'hall': a room has either"),
        ("gift = 5, ", "", "room 'hall': a room has either"),
        ("times = 2", 'times = 2, left = "hall"', "room 'tower': a wizard's room has no doors"),
        ("{ times = 2, plus = 0 }", "2", "room 'tower': a room must be a table"),
        ("[rooms]", '[rooms]\nx = { gift = 1, left = "x", right = "x" }', "room 'x': .* loop"),
        ("fortune = 10", "fortuna = 10", "unknown key 'fortuna'; did you mean 'fortune'"),
        ("fortune = 10", "", "the key 'fortune' is missing"),
        ("fortune = 10", "fortune = 10\nrewarded = 1", "rewarded must be true or false"),
        ("fortune = 10", "fortune = 10\nformat = 3", "it has format 3.* upgrade"),
        ('kind = "maze"', 'kind = "Maze"', "unknown kind 'Maze'; did you mean 'maze'"),
        ('kind = "maze"', "", 'a file with rooms needs the line kind = "maze"'),
        ('"hall"', "\u201chall\u201d", "it is not valid TOML: .*line 4.* curly quotes"),
        ("fortune = 10", "fortune\u00a0= 10", "it is not valid TOML: .* no-break"),
        ("fortune = 10", "fortune = " + "[" * 5000, "(its lists|it is not valid)"),
        (TEXT, "", "it is empty"),
        (TEXT, "PK\x03\x04\0\0", "it is not a text file"),
    ],
    ids=lambda text: ascii(text[:30]),
)
def test_a_mistake_is_named_with_its_file_and_room(file, old, new, message):
    assert old in TEXT
    file.write_text(TEXT.replace(old, new), encoding="utf-8")
    with pytest.raises(ValueError, match=rf"my maze\.toml: {message}"):
        load(file)


def test_an_amount_too_large_to_hold_is_an_overflow(file):
    file.write_text(TEXT.replace("gift = 5", f"gift = {2**63}"))
    with pytest.raises(OverflowError, match="room 'hall': gift must be at most"):
        load(file)


def test_a_failed_save_leaves_the_old_file(file, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    file.write_text("old")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match=r"No space.*my maze\.toml"):
        save(SMALL, file)
    assert (file.read_text(), os.listdir(file.parent)) == ("old", [file.name])


@pytest.mark.skipif(sys.platform == "win32", reason="links and modes are POSIX")
def test_saving_keeps_a_link_and_the_files_mode(file):
    file.touch(0o600)
    link = file.with_name("link.toml")
    link.symlink_to(file)
    save(SMALL, link)
    assert (link.is_symlink(), file.stat().st_mode & 0o777, load(file)) == (True, 0o600, SMALL)


def test_wrong_arguments_are_named(file, hall):
    with pytest.raises(TypeError, match=r"World\(Girl\(10, room\)\)"):
        save(hall, file)
    with pytest.raises(TypeError, match="PathLike object"):
        load(3)
    with pytest.raises(FileNotFoundError, match="nowhere"):
        save(SMALL, file.parent / "nowhere" / "maze.toml")

"""Maze files: the girl's fortune, her first room, and a table of rooms by name.

The girl walks from room to room through left and right doors. An elf adds a gift to her fortune, a
monster takes a plunder from it, and a wizard ends the game with a reward.
"""

from __future__ import annotations

from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from .._core import ElfRoom, Girl, MonsterRoom, Room, WizardRoom, World
from .tables import Section, Table, as_table, check_keys, choices, prefix_errors

DOORS = ("left", "right")

#: The keys of each kind of room, in the order of the values in a row of `Room._rows`.
KEYS_BY_KIND = {
    "elf": ("gift", *DOORS),
    "monster": ("plunder", *DOORS),
    "wizard": ("times", "plus"),
}

ROOM_KEYS = ("gift", "plunder", *DOORS, "times", "plus")


def read(table: Table, _path: Path) -> World:
    """The maze in a file's top table. Every reader is given the path, but a maze names no file."""
    # `load` has taken out `kind` and `format`. They are listed so that a misspelling of either
    # gets "did you mean".
    check_keys(table, ["fortune", "start", "rooms"], ["rewarded", "kind", "format"])
    rooms = _build(as_table(table["rooms"], "rooms"))
    rewarded = table.get("rewarded", False)  # True if she was saved after a wizard's reward.
    if not isinstance(rewarded, bool):
        raise ValueError(f"rewarded must be true or false, not {rewarded!r}")
    start = rooms[_name(table["start"], "start", table["rooms"])]
    return World(Girl(table["fortune"], start, rewarded=rewarded))


def _name(value: object, what: str, room_tables: Table) -> str:
    """The name of a room that exists. A room called 7 may be written without quotes."""
    if not isinstance(value, str | int) or isinstance(value, bool):
        raise ValueError(f"{what} must be a room's name, not {value!r:.100}")
    name = str(value)
    if name not in room_tables:
        raise ValueError(f"{what} leads to {name!r}, which is no room{choices(name, room_tables)}")
    return name


def _doors(name: str, room_tables: Table) -> list[str]:
    """Checks a room's keys, and gives the names behind its doors."""
    room = as_table(room_tables[name], "a room")
    check_keys(room, (), ROOM_KEYS)
    if not room:
        return []  # An empty table is a wizard, since `times` and `plus` both have defaults.
    given = room.keys() - DOORS
    kinds = [kind for kind, keys in KEYS_BY_KIND.items() if given.intersection(keys)]
    if len(kinds) != 1:
        raise ValueError(
            "a room has either a gift (an elf), a plunder (a monster), or times and plus (a wizard)"
        )
    if kinds == ["wizard"]:
        if any(door in room for door in DOORS):
            raise ValueError("a wizard's room has no doors")
        return []
    check_keys(room, KEYS_BY_KIND[kinds[0]])
    return [_name(room[door], f"the {door} door", room_tables) for door in DOORS]


def _build(room_tables: Table) -> dict[str, Room]:
    """Makes each room after those behind its doors."""
    doors = {}
    for name in room_tables:
        with prefix_errors(f"room {name!r}"):
            doors[name] = _doors(name, room_tables)
    try:
        order = list(TopologicalSorter(doors).static_order())
    except CycleError as error:
        behind, name = error.args[1][:2]
        raise ValueError(
            f"room {name!r}: the {DOORS[doors[name].index(behind)]} door leads back to {behind!r}, "
            "and a maze cannot have a loop"
        ) from None
    rooms: dict[str, Room] = {}
    for name in order:
        with prefix_errors(f"room {name!r}"):
            rooms[name] = _room(room_tables[name], [rooms[behind] for behind in doors[name]])
    return rooms


def _room(table: Table, behind: list[Room]) -> Room:
    if "gift" in table:
        return ElfRoom(table["gift"], *behind)
    if "plunder" in table:
        return MonsterRoom(table["plunder"], *behind)
    return WizardRoom(**table)


def write(world: World) -> Table:
    """The rooms come from the start on, each named by its kind and its place."""
    girl = world.girl
    # A row for each room, with the start last: its kind, then its values, where a door is the index
    # of an earlier row.
    rows = girl.room._rows()
    names = [f"{row[0]}{len(rows) - place}" for place, row in enumerate(rows)]
    rooms = Section()
    for name, (kind, *values) in zip(reversed(names), reversed(rows), strict=True):
        entries = zip(KEYS_BY_KIND[kind], values, strict=True)
        rooms[name] = {key: names[value] if key in DOORS else value for key, value in entries}
    rewarded = girl.rewarded or None
    return {"fortune": girl.fortune, "start": names[-1], "rewarded": rewarded, "rooms": rooms}

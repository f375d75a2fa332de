"""A maze of elves, monsters and wizards. README.md has the rules; run `pytest` to grade it."""

from __future__ import annotations


class Room:
    """Give each kind of room below its own `max_money` and `__eq__`."""

    def max_money(self, fortune: int) -> int:
        """Return the largest fortune that she can end with, entering with this one."""
        raise NotImplementedError


class ElfRoom(Room):
    def __init__(self, gift: int, left: Room, right: Room) -> None:
        self.gift = gift
        self.left = left
        self.right = right


class MonsterRoom(Room):
    def __init__(self, plunder: int, left: Room, right: Room) -> None:
        self.plunder = plunder
        self.left = left
        self.right = right


class WizardRoom(Room):
    def __init__(self, times: int = 1, plus: int = 0) -> None:
        self.times = times
        self.plus = plus


class Girl:
    def __init__(self, fortune: int, room: Room, *, rewarded: bool = False) -> None:
        self.fortune = fortune
        self.room = room
        self.rewarded = rewarded

    @property
    def game_over(self) -> bool:
        raise NotImplementedError

    def next_move(self, door: str) -> Girl:
        """Return the girl after this move, leaving this one as she is."""
        raise NotImplementedError


class World:
    def __init__(self, girl: Girl) -> None:
        self.girl = girl

    def move(self, door: str) -> World:
        """Return the world after this move, leaving this one as it is."""
        raise NotImplementedError

    def on_key_event(self, key: str) -> World:
        """The arrow keys arrive as "left" and "right"."""
        raise NotImplementedError

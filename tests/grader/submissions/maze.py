from __future__ import annotations

from dataclasses import dataclass, field


class Room:
    def max_money(self, fortune):
        after = self.act(fortune) if fortune else 0
        if isinstance(self, WizardRoom):
            return after
        return max(self.left.max_money(after), self.right.max_money(after))


@dataclass(frozen=True)
class ElfRoom(Room):
    gift: int
    left: Room
    right: Room = field(compare=True)

    def act(self, fortune):
        return fortune + self.gift


@dataclass(frozen=True)
class MonsterRoom(Room):
    plunder: int
    left: Room
    right: Room

    def act(self, fortune):
        return max(0, fortune - self.plunder)


@dataclass(frozen=True)
class WizardRoom(Room):
    times: int = 1
    plus: int = 0

    def act(self, fortune):
        return fortune + self.times * fortune + self.plus


@dataclass
class Girl:
    fortune: int
    room: Room
    rewarded: bool = False

    @property
    def game_over(self):
        return self.fortune == 0 or self.rewarded

    def next_move(self, door):
        if self.game_over or door not in ("left", "right"):
            return self
        fortune = self.room.act(self.fortune)
        if isinstance(self.room, WizardRoom):
            return Girl(fortune, self.room, rewarded=True)
        return Girl(fortune, getattr(self.room, door) if fortune else self.room)


@dataclass
class World:
    girl: Girl

    def move(self, door):
        return World(self.girl.next_move(door))

    def on_key_event(self, key):
        return self.move(key)

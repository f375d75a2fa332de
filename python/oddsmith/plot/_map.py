"""Lays a maze out in columns, and leaves out what a page has no room for."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from .._core import World

DOORS = ("left", "right")

Place = tuple[float, float]


@dataclass(frozen=True)
class Move:
    """One move of the best path: in this room, through that door, and her fortune afterwards."""

    room: int
    door: int
    fortune: int


class Map:
    """A room's column is the most moves that can lead to it, so every door leads to the right.

    A room is an index of `rows`, and the start is the last. A row is ("elf", gift, left, right),
    ("monster", plunder, left, right) or ("wizard", times, plus), where a door is an earlier room.
    """

    def __init__(self, world: World) -> None:
        self.rows: list[tuple[Any, ...]] = world.girl.room._rows()
        self.depths = [0] * len(self.rows)
        for room in reversed(range(len(self.rows))):
            for behind in self.doors(room):
                self.depths[behind] = max(self.depths[behind], self.depths[room] + 1)
        self.columns = max(self.depths) + 1

        self.path: list[Move] = []
        room = len(self.rows) - 1
        for door in world.girl.room.best_path(world.girl.fortune):
            if world.girl.game_over:
                break
            world = world.move(door)
            self.path.append(Move(room, DOORS.index(door), world.girl.fortune))
            room = (self.doors(room) or (room, room))[DOORS.index(door)]

    def doors(self, room: int) -> tuple[int, ...]:
        row = self.rows[room]
        return () if row[0] == "wizard" else row[2:]

    def lay_out(
        self, depths: dict[int, float], most: int
    ) -> tuple[dict[int, Place], dict[int, int]]:
        """Places the rooms of some depths, each at its x, keeping at most `most` in a column.

        It gives each kept room's place, with y from -1 to 1, and how many each depth left out.
        """
        columns: dict[int, list[int]] = {depth: [] for depth in depths}
        for room, depth in enumerate(self.depths):
            if depth in columns:
                columns[depth].append(room)
        tallest = min(most, max(map(len, columns.values())))
        on_path = {move.room for move in self.path}
        # A room stands level with the doors that lead to it, and left doors lead upwards.
        # For each room, these are the heights of those doors.
        door_heights: dict[int, list[float]] = {}
        places, left_out = {}, {}
        for depth, rooms in columns.items():
            height = {
                room: sum(door_heights[room]) / len(door_heights[room])
                for room in rooms
                if room in door_heights
            }
            best = next((room for room in rooms if room in on_path), None)
            centre = height.get(best, 0) if best is not None else 0
            rooms.sort(key=lambda room: (room != best, abs(height.get(room, 9) - centre)))
            kept = sorted(rooms[:most], key=lambda room: -height.get(room, 0))
            left_out[depth] = len(rooms) - len(kept)
            spacing = 2 / (len(kept) + tallest) * 2
            for rank, room in enumerate(kept):
                y = ((len(kept) - 1) / 2 - rank) * spacing
                places[room] = (depths[depth], y)
                for behind, lean in zip(self.doors(room), (0.01, -0.01), strict=False):
                    door_heights.setdefault(behind, []).append(y + lean)
        return places, left_out

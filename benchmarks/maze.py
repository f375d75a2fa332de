"""The maze: how `max_money` grows with the rooms, and walks beside plain Python."""

import random
from collections import Counter
from collections.abc import Iterator
from functools import partial

from oddsmith import ElfRoom, Girl, Room, WizardRoom, World, random_maze, simulate

from .timing import Row, duration, growth, in_turns, rates, seconds

ROOMS_A_LEVEL = 4


def plain_walks(start: Room, n: int) -> Counter[int]:
    """Coin-flip walks over a list of tuples, from a fortune of 10."""
    rows = start._rows()
    endings: Counter[int] = Counter()
    for _ in range(n):
        row, fortune = rows[-1], 10
        while fortune > 0 and row[0] != "wizard":
            fortune += row[1] if row[0] == "elf" else -row[1]
            row = rows[row[2 + random.getrandbits(1)]]
        endings[fortune + row[1] * fortune + row[2] if fortune > 0 else 0] += 1
    return endings


def shared(rooms: int) -> Room:
    return random_maze(rooms // ROOMS_A_LEVEL, seed=1)


def tree(rooms: int) -> Room:
    return ElfRoom(1, tree(rooms // 2), tree((rooms - 1) // 2)) if rooms > 2 else WizardRoom()


def run() -> Iterator[Row]:
    # A tree takes a few nanoseconds a room, so its ratio also shows memory being slower than cache.
    for shape, build in [("shared rooms", shared), ("rooms in a tree", tree)]:
        small, large = (seconds(partial(build(n).max_money, 10), 7) for n in (10**5, 10**6))
        yield growth(f"`max_money`, a million {shape}", small, large)
    yield Row("`random_maze(1000)`", duration(seconds(lambda: random_maze(1000, seed=1))))
    start = random_maze(8, seed=1)
    world = World(Girl(10, start))
    ours, plain = in_turns(
        (lambda n: simulate(world, n, seed=1, threads=1, progress=False), 10**7),
        (partial(plain_walks, start), 2 * 10**5),
    )
    yield rates("`simulate`, walks through a maze of depth 8", ours, "plain Python", plain)

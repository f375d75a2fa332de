"""`oddsmith maze`: the game on the arrow keys, or by a list of moves."""

from pathlib import Path
from typing import Annotated, NamedTuple

import typer

from .._core import Girl, World, choose_seed, printable, random_maze
from .._words import counted, shortened
from .options import Seed, count_option, has_terminal

FORTUNE = 10
DEPTH = 8


class Best(NamedTuple):
    """The highest final fortune that can be had, and the moves to it, as "left,right"."""

    fortune: int
    path: str


def maze(
    file: Annotated[
        Path | None,
        typer.Argument(metavar="FILE", help="A maze file. Without one, a maze is made up."),
    ] = None,
    fortune: Annotated[
        int | None,
        count_option(
            f"The girl's coins at the start: by default {FORTUNE}, or what the file says."
        ),
    ] = None,
    depth: Annotated[
        int | None, count_option(f"Rooms before the wizard in a made-up maze: by default {DEPTH}.")
    ] = None,
    seed: Seed = None,
    moves: Annotated[
        str | None,
        typer.Option(metavar="left,right,...", help="Make these moves, with no keyboard."),
    ] = None,
) -> None:
    """Play the maze: the arrow keys pick a door, r restarts and q quits."""

    if file is None:
        start, source_line = _random_world(depth, seed)
    elif depth is None and seed is None:
        start, source_line = _from_file(file), f"Maze: {printable(file)}"
    else:
        raise ValueError("--depth and --seed make up a maze, so they cannot go with a file")
    if fortune is not None:
        start = World(Girl(fortune, start.girl.room))
    best = _best(start.girl)

    if moves is not None:
        world = _follow(start, _read_moves(moves))
    elif has_terminal():
        world = _play(start, best, source_line)
    else:
        raise ValueError("the arrow keys need a terminal; without one, use --moves left,right,...")
    print(world.draw().text, _score(world, best), source_line, sep="\n")


def _best(girl: Girl) -> Best:
    if girl.game_over:
        return Best(girl.fortune, "")
    return Best(girl.room.max_money(girl.fortune), ",".join(girl.room.best_path(girl.fortune)))


def _random_world(depth: int | None, seed: int | None) -> tuple[World, str]:
    seed = choose_seed(None) % 10**6 if seed is None else seed  # Short enough to type again.
    room = random_maze(DEPTH if depth is None else depth, seed=seed)
    return World(Girl(FORTUNE, room)), f"Seed: {seed}"


def _from_file(file: Path) -> World:
    from .._files import load

    world = load(file)
    if not isinstance(world, World):
        raise ValueError(f'{printable(file)} is no maze: a maze file has kind = "maze"')
    return world


def _read_moves(text: str) -> list[str]:
    moves = text.lower().replace(",", " ").split()
    for move in moves:
        if move not in ("left", "right"):
            raise ValueError(f"a move is left or right, not {move!r}")
    return moves


def _follow(world: World, moves: list[str]) -> World:
    for number, move in enumerate(moves, 1):
        if world.girl.game_over:
            print(f"The game is over before move {number}.")
            break
        before, world = world.girl.fortune, world.on_key_event(move)
        print(f"Move {number}, {move}: from {before:,} to {world.girl.fortune:,}")
    return world


def _play(start: World, best: Best, source_line: str) -> World:
    from .keys import full_screen, show  # Slow to import, and for a terminal alone.

    def screen(world: World, depth: int) -> str:
        if world.girl.game_over:
            score = [shortened(line, 80) for line in _score(world, best).split("\n")]
            return "\n".join([world.draw().text, *score, source_line, "r: restart   q: quit"])
        doors = world.girl.room._height()
        ahead = f"at most {counted(doors, 'door')} to a wizard" if doors else "the last room"
        action = "pick a door" if doors else "collect the reward"
        keys = f"Left or right arrow: {action}   r: restart   q: quit"
        return f"{world.draw().text}\nDepth {depth:,}: {ahead}\n{keys}"

    world, depth = start, 0
    with full_screen() as keys:
        show(screen(world, depth))
        for key in keys:
            if key in ("r", "R"):
                world, depth = start, 0
            elif key in ("left", "right"):
                world, depth = world.move(key), depth + 1
            show(screen(world, depth))
    return world


def _score(world: World, best: Best) -> str:
    girl = world.girl
    label = "Final fortune" if girl.game_over else "Fortune so far"
    score = f"{label}: {girl.fortune:,}   Best possible: {best.fortune:,}"
    if girl.game_over and girl.fortune < best.fortune:
        return f"{score}\nBest path: {best.path}"
    return f"{score}   A perfect game!" if girl.rewarded else score

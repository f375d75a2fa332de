"""`load` and `save`, which pass each kind of game file to its own module."""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from .._core import World, whole
from . import maze
from .disk import read_toml, write_whole
from .tables import Table, in_place, suggestion

#: The version of the files that this release writes, and the highest that it reads.
FORMAT = 1

DEFAULT_KIND = "slot"

#: For each `kind`, what makes a game from the rest of the file's keys and the file's path.
READERS: dict[str, Callable[[Table, Path], Any]] = {
    "maze": maze.read,
}


def load(path: str | os.PathLike[str]) -> Any:
    """Read a game from a TOML file. A file with `kind = "maze"` gives a `World`.

    A mistake in the file is a `ValueError` that names the file and the place.
    """
    file = _as_path(path)
    with in_place(str(file)):
        table = read_toml(file)
        version = whole(table.pop("format", FORMAT), "format", 1)
        if version > FORMAT:
            raise ValueError(
                f"it has format {version}, and this oddsmith reads format {FORMAT}; "
                "upgrade oddsmith"
            )
        if "kind" not in table and "rooms" in table:
            raise ValueError('a file with rooms needs the line kind = "maze" at its top')
        kind = table.pop("kind", DEFAULT_KIND)
        if not isinstance(kind, str) or kind not in READERS:
            raise ValueError(f"unknown kind {kind!r}{suggestion(str(kind), READERS)}")
        return READERS[kind](table, file)


def save(game: object, path: str | os.PathLike[str]) -> None:
    """Write a game to a TOML file that `load` reads back.

    A file of that name is replaced, but only once the new one is complete.
    """
    if isinstance(game, World):
        kind, text = "maze", maze.write(game)
    else:
        raise TypeError(
            f"save() takes a game, such as World(Girl(10, room)), not a {type(game).__name__}"
        )
    write_whole(_as_path(path), f'format = {FORMAT}\nkind = "{kind}"\n{text}')


def _as_path(path: str | os.PathLike[str]) -> Path:
    try:
        return Path(path)
    except TypeError:
        raise TypeError(f"path must be a file's name, not a {type(path).__name__}") from None

"""`load` and `save`, which pass each kind of game file to its own module."""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from .._core import SlotMachine, World, name_of, whole
from .._odds.result import not_a_game
from .._video import VideoSlot
from . import maze, slot, strips, video
from .disk import read_toml, write_whole
from .reels import WORKBOOK_SUFFIXES, split_name
from .tables import Table, choices, prefix_errors
from .writing import to_toml

#: The version of the files that this release writes. It reads the earlier ones too.
FORMAT = 2

DEFAULT_KIND = "slot"

#: For each `kind`, what makes a game from the rest of the file's keys and the file's path.
READERS: dict[str, Callable[[Table, Path], Any]] = {
    "slot": slot.read,
    "video": video.read,
    "maze": maze.read,
}

#: The files that hold reels alone, and never a game.
SPREADSHEETS = (".csv", ".tsv", ".xls", ".ods", *WORKBOOK_SUFFIXES)


def load(path: str | os.PathLike[str]) -> Any:
    """Read a game from a TOML file, whose keys are the arguments of the game's constructor.

    `kind = "slot"`, the default, gives a `SlotMachine`, `"video"` a `VideoSlot` and `"maze"` a
    `World`. A machine's `reels` may name a CSV or XLSX file beside it, with a column for each
    reel. In a file every symbol is text, so 7 comes back as "7".

    A mistake in the file is a `ValueError` that names the file and the place.
    """
    file = Path(path)
    with prefix_errors(str(file)):
        if file.suffix.lower() in SPREADSHEETS:
            raise ValueError(
                "a spreadsheet holds reels, not a whole game; write a TOML file with the pays and "
                f"the line reels = {file.name!r}, and give that"
            )
        table = read_toml(file)
        version = whole(table.pop("format", FORMAT), "format", 1)
        if version > FORMAT:
            raise ValueError(
                f"it has format {version}, and this oddsmith reads format {FORMAT}; "
                "upgrade oddsmith"
            )
        if "kind" not in table and "rooms" in table:
            raise ValueError('a file with rooms needs the line kind = "maze" at its top')
        if "kind" not in table and "scoring" in table:
            raise ValueError('a file with scoring needs the line kind = "video" at its top')
        kind = table.pop("kind", DEFAULT_KIND)
        if not isinstance(kind, str) or kind not in READERS:
            raise ValueError(f"unknown kind {kind!r}{choices(str(kind), READERS)}")
        return READERS[kind](table, file)


def save(game: object, path: str | os.PathLike[str]) -> None:
    """Write a `SlotMachine`, a `VideoSlot` or a `World` to a TOML file that `load` reads back.

    To a name that ends in .csv or .xlsx, it writes only a machine's strips, with a column for each
    reel. A game file can then name that sheet as its `reels`.

    A machine's symbols must be text or whole numbers, and it cannot have methods of its own.
    A file of that name is replaced, but only once the new one is complete.
    """
    if not isinstance(game, SlotMachine | VideoSlot | World):
        raise not_a_game("save() takes a machine or a World", game)
    file = Path(path)
    if file.suffix.lower() in strips.SHEET_SUFFIXES and not isinstance(game, World):
        with prefix_errors(f"the reels of {name_of(game)} cannot be saved"):
            sheet = strips.write(game, file)
        return write_whole(file, sheet)
    if file.suffix.lower() in SPREADSHEETS:
        raise ValueError(
            f"{file.name!r} should end in .toml, or for a machine's reels alone in .csv or .xlsx"
        )
    if isinstance(game, World):
        return write_whole(file, to_toml({"format": FORMAT, "kind": "maze", **maze.write(game)}))
    kind, module = ("video", video) if isinstance(game, VideoSlot) else ("slot", slot)
    with prefix_errors(f"{name_of(game)} cannot be saved"):
        text = to_toml({"format": FORMAT, "kind": kind, **module.write(game)})
    write_whole(file, text)


def reel_files(game: Path) -> list[Path]:
    """The spreadsheets that a game file, which is known to load, takes its reels from."""
    table = read_toml(game)
    values = [part.get("reels") for part in (table, table.get("free_spins", {}))]
    return [game.parent / split_name(value)[0] for value in values if isinstance(value, str)]

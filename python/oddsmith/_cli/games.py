"""Finds the game that a GAME argument names."""

from __future__ import annotations

import os
import runpy
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Any

from .._core import SMA, SMB, SMC, Casino, suggestion

BUILT_IN = {"sma": SMA, "smb": SMB, "smc": SMC, "casino": Casino}


def _split_script(argument: str) -> tuple[str, str] | None:
    """The two parts of `file.py:NAME`, or None for an argument of another form."""
    file, _, name = argument.rpartition(":")
    return (file, name) if file.endswith(".py") else None


@contextmanager
def users_code(*arguments: str) -> Iterator[None]:
    """Keeps what a user's script prints off standard output, and reports its faults by line."""
    folders = {
        Path(script[0]).resolve().parent for script in map(_split_script, arguments) if script
    }
    try:
        with redirect_stdout(sys.stderr):
            yield
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        users_frames = [frame for frame in frames if Path(frame.filename).parent in folders]
        if isinstance(error, SyntaxError) and folders:
            place, text = (error.filename or "", error.lineno), error.msg
        elif users_frames:
            place, text = (users_frames[-1].filename, users_frames[-1].lineno), str(error)
        else:
            raise
        where = f"{Path(place[0]).name}, line {place[1]}"
        raise ValueError(f"{where}: {type(error).__name__}: {text}") from None


def find(argument: str) -> Any:
    """A built-in game, a game file, or a function, class or object in a script."""
    if argument.lower() in BUILT_IN:
        return BUILT_IN[argument.lower()]()
    if script := _split_script(argument):
        return _from_script(Path(script[0]).resolve(), script[1])
    if argument.endswith(".py"):
        raise ValueError(f"name the function, class or object too, as in {argument}:Lucky")
    if argument.lower().endswith(".toml") or os.path.exists(argument):
        from .._files import load

        return load(argument)
    if os.path.isfile(f"{argument}.toml"):
        raise ValueError(f"unknown game {argument!r}; did you mean {argument}.toml?")
    raise ValueError(
        f"unknown game {argument!r}; give sma, smb, smc, casino, a TOML file or file.py:NAME"
    )


def _from_script(path: Path, name: str) -> Any:
    sys.path.insert(0, str(path.parent))
    defined = runpy.run_path(str(path), run_name="oddsmith_script")
    if name not in defined:
        raise ValueError(f"{path.name} defines no {name!r}{suggestion(name, defined)}")
    game = defined[name]
    return game() if isinstance(game, type) else game

"""What the solver learns about users' code as it runs, and the signals that stop a run.

The solver starts by assuming that no variable is read and no loop draws. A branch that shows
otherwise raises `Restart`. Findings move one way only, so the restarts come to an end.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, IntEnum
from types import FrameType, ModuleType
from typing import NamedTuple, NoReturn

from .._core import ImpureError, TooCostlyError, halt, printable
from .current import SESSIONS

#: The file, line and column of what can be rewritten: a loop, fold, tail call or shuffle.
Site = tuple[str, int, int]


class Variable(NamedTuple):
    """A variable by its name, in one scope. It covers that attribute in all objects of a class."""

    #: The loop whose states it is in, or None for the states between calls.
    scope: Site | None
    #: The name of a global or a cell, or of an attribute's class. Empty for a dict's entry.
    owner: str
    #: The attribute or the key. Empty for a global or a cell.
    attribute: str

    def __str__(self) -> str:
        if not self.owner:
            return f"[{self.attribute!r}]"
        return f"{self.owner}.{self.attribute}" if self.attribute else self.owner


class Level(Enum):
    """How much of a changing variable is in the state. It only ever moves down this list."""

    LEFT_OUT = "nothing reads it, though a number or a text may be added to"
    RECORD = "a container that is only added to"
    TESTED = "a whole number that only the loop's test reads"
    KEPT = "a part of the state"


class Hiding(IntEnum):
    """Which values may have stand-ins. It falls at a TypeError, which one may have caused."""

    NONE = 0
    NUMBERS = 1
    ALL = 2


@dataclass
class Findings:
    levels: dict[Variable, Level] = field(default_factory=dict)
    hiding: Hiding = Hiding.ALL
    #: Whether stand-ins are in use, so that the code needs the guards of `rewrite`.
    is_guarded: bool = False
    #: The sites that draw, and those of them that run as written, since they cannot be solved.
    sites: set[Site] = field(default_factory=set)
    unrolled: set[Site] = field(default_factory=set)
    #: The files and lines that need real values: a text formatted there goes elsewhere than to the
    #: output, or a video slot is played there and more than its payout and awards is read.
    reads: set[tuple[str, int]] = field(default_factory=set)
    #: The user's modules that are imported inside functions.
    modules: list[ModuleType] = field(default_factory=list)

    def raise_level(self, variable: Variable, first: Level = Level.KEPT) -> None:
        """A variable was read. One that was left out gets the level `first`, and any other KEPT."""
        is_left_out = self.levels.get(variable, Level.LEFT_OUT) is Level.LEFT_OUT
        self.levels[variable] = first if is_left_out else Level.KEPT

    def hide_less(self) -> None:
        self.hiding = Hiding(self.hiding - 1)


class Restart(Exception):
    """The code must be run again from the start, with more findings."""

    def __init__(self, learn: Callable[[Findings], object]) -> None:
        self.learn = learn


class Unsavable(ImpureError):
    """A state holds something, which the message names, that cannot be saved and brought back."""


class UnsavableIterator(Unsavable):
    """Such as what `enumerate` gives. A list of its items could be saved."""


class NoStates(TooCostlyError):
    """The states of a game, or its table, did not fit in the steps that were allowed."""


def stop(reason: Exception) -> NoReturn:
    """Halts the user's code with `Halted`. The session then raises the `reason`. Code that catches
    it and goes on is stopped by the watchdog."""
    for session in SESSIONS[-1:]:
        session.is_halted = True
    halt(reason)


def restart(learn: Callable[[Findings], object]) -> NoReturn:
    stop(Restart(learn))


def is_ours(frame: FrameType) -> bool:
    return str(frame.f_globals.get("__name__")).partition(".")[0] == "oddsmith"


def users_line() -> str:
    """Such as "line 7 of dice.py", for the innermost call that is not in a standard module."""
    frame = sys._getframe()
    while frame.f_back and (
        is_ours(frame) or frame.f_globals.get("__name__") in sys.stdlib_module_names
    ):
        if frame.f_code.co_name == "_run" and is_ours(frame):  # The user's call has returned.
            return "in what it returns or keeps"
        frame = frame.f_back
    line = f"line {frame.f_lineno} of {os.path.basename(frame.f_code.co_filename)}"
    name = frame.f_code.co_name
    return printable(f"{line}, in {name}" if name.isidentifier() else line)


def refuse(action: str, remedy: str, kind: type[ValueError] = ImpureError) -> NoReturn:
    """Stops the code for good, with a reason such as "it uses `time.time` (line 7...); remedy"."""
    stop(kind(f"it {action} ({users_line()}); {remedy}"))

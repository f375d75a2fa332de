"""The session under way. Only one thread has any at a time."""

from __future__ import annotations

import threading
from typing import TYPE_CHECKING, cast

from .._core import is_followed

if TYPE_CHECKING:
    from .session import Session
    from .solver import Solver

LOCK = threading.RLock()
#: The innermost is last. There are several where a simulated function solves or simulates.
SESSIONS: list[Session] = []


def is_in_session() -> bool:
    return any(session.thread == threading.get_ident() for session in SESSIONS[-1:])


def solver() -> Solver:
    """The session of code that is being followed."""
    return cast("Solver", SESSIONS[-1])


def is_watched() -> bool:
    """Whether the code on this thread is being followed, and is not trusted."""
    return is_followed() and not solver().is_trusting

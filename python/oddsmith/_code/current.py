"""The session (run of users' code) that is under way. Only the holder of `LOCK` has any."""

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
    """Whether this thread's code is being run down every branch, outside any `@trusted` call."""
    return is_followed() and not solver().is_trusting

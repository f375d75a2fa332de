"""Keeps oddsmith's own frames out of the traceback that Ctrl-C prints."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator
from itertools import pairwise
from types import TracebackType
from typing import Any, TypeVar, cast

from .._code.allowed import Ownership

Function = TypeVar("Function", bound=Callable[..., Any])


def interruptible(function: Function) -> Function:
    """For a public function that may run long. If it is interrupted, the traceback has the user's
    frames alone: the call, and the place in the game's own code if that was running."""

    @functools.wraps(function)
    def call(*arguments: Any, **keywords: Any) -> Any:
        try:
            return function(*arguments, **keywords)
        except KeyboardInterrupt as interrupt:
            whole = interrupt.__traceback__
            assert whole is not None
            # A bare `raise` adds no frame. Python 3.10 raises `whole` again, so that is cut too.
            kept = [*users_frames(whole), None]
            for outer, inner in pairwise([whole, *kept]):
                outer.tb_next = inner  # type: ignore[union-attr]
            interrupt.__traceback__ = kept[0]
            interrupt.__suppress_context__ = True
            raise

    return cast("Function", call)


def users_frames(entry: TracebackType | None) -> Iterator[TracebackType]:
    """The entries of a traceback that lie in the user's own code, outermost first."""
    ownership = Ownership([])
    while entry is not None:
        if ownership.has_package(str(entry.tb_frame.f_globals.get("__name__")).partition(".")[0]):
            yield entry
        entry = entry.tb_next

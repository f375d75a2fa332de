"""Stops a call that never returns, from another thread."""

from __future__ import annotations

import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from types import FrameType

from .._core import Halted
from .findings import is_ours

#: The processor time for which one call may run without a sign of progress.
SECONDS = 5
_TICK = 0.05
#: The modules that wait for the core, which has a budget of its own.
_SOLVERS = ("oddsmith._code.chains", "oddsmith._code.video")


class Watchdog:
    """Raises `Halted` on the thread that made it, between `start` and `stop`.

    It does so once a call of the user's has run for too long with the same `progress()`, once so
    many `seconds` have passed in all, or if the code goes on though it `is_halted()`.
    """

    def __init__(
        self, progress: Callable[[], object], is_halted: Callable[[], bool], seconds: float | None
    ) -> None:
        self._progress, self._is_halted = progress, is_halted
        self._deadline = None if seconds is None else time.monotonic() + seconds
        #: Held until `stop`.
        self._running = threading.Lock()
        self._running.acquire()
        self._thread_id, self._base_frame = threading.get_ident(), sys._getframe(1)
        self._thread = threading.Thread(target=self._watch, name="oddsmith watchdog", daemon=True)
        self.has_fired = self.is_late = False

    def start(self) -> None:
        with suppress(RuntimeError):  # In a browser there are no threads.
            self._thread.start()

    def stop(self) -> None:
        """A last `Halted` may interrupt this. If so, it must be called again."""
        with suppress(RuntimeError):
            self._running.release()
        if self._thread.ident is not None:
            self._thread.join()

    def _users_call(self) -> FrameType | None:
        """The outermost call of the user's. None while the core is solving something for it."""
        frame: FrameType | None = sys._current_frames().get(self._thread_id)
        if frame is None or frame.f_globals.get("__name__") in _SOLVERS:
            return None
        outermost = None
        while frame is not None and frame is not self._base_frame:
            outermost = outermost if is_ours(frame) else frame
            frame = frame.f_back
        return outermost

    def _watch(self) -> None:
        last, since, ticks_halted = None, time.process_time(), 0
        while not self._running.acquire(timeout=_TICK):
            call = self._users_call()
            if (now := (call, self._progress())) != last or call is None:
                last, since = now, time.process_time()
            self.is_late = self._deadline is not None and time.monotonic() > self._deadline
            ticks_halted = ticks_halted + 1 if call and self._is_halted() else 0
            is_stuck = ticks_halted > 2 or time.process_time() - since > SECONDS
            if call and (is_stuck or self.is_late):
                self._interrupt()

    def _interrupt(self) -> None:
        import ctypes

        self.has_fired = True
        ctypes.pythonapi.PyThreadState_SetAsyncExc(
            ctypes.c_ulong(self._thread_id), ctypes.py_object(Halted)
        )

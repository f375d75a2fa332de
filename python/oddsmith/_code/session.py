"""Runs users' code in place with its luck and output swapped, and then puts everything back."""

from __future__ import annotations

import builtins
import sys
import threading
import warnings
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from types import FunctionType, ModuleType
from typing import Any, TypeVar

from .._core import (
    GameSpinner,
    Halted,
    Heap,
    ImpureError,
    Machine,
    TooCostlyError,
    is_followed,
    name_of,
    printable,
    take_reason,
)
from .allowed import Ownership
from .bytecode import mentions
from .current import LOCK, SESSIONS
from .findings import Findings, Restart, is_ours, refuse, restart
from .layouts import MODULE, Global, Layouts, Restorable
from .reach import Reach
from .swaps import Swaps
from .watchdog import SECONDS, Watchdog

Found = TypeVar("Found")
AnySession = TypeVar("AnySession", bound="Session")


def who(part: object) -> str:
    """What messages call a machine or a function."""
    if isinstance(part, Machine):
        return printable(name_of(part))
    name = getattr(part, "__name__", "<lambda>")
    return "the function" if name == "<lambda>" else printable(name)


def listed(names: Iterable[str]) -> str:
    shown = [f"`{printable(name)}`" for name in names]
    *most, last = shown if len(shown) <= 4 else [*shown[:3], f"{len(shown) - 3} more"]
    return f"{', '.join(most)} and {last}" if most else last


def warn(message: str) -> None:
    """Warns at the line that called oddsmith."""
    frame, level = sys._getframe(), 1
    while frame.f_back and is_ours(frame):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, stacklevel=level)


def reach_of(roots: Sequence[object], *, any_global: bool = False) -> Reach:
    """What the `roots` lead to. A spinner's run is state only if some code may read it."""
    reach = Reach(roots, Layouts(Ownership(roots)), any_global=any_global)
    has_spinner = any(type(it) is GameSpinner for it in reach.objects.values()) or (
        id(GameSpinner) in reach.objects or "GameSpinner" in reach.loaded
    )
    reads_run = reach.has_computed_names or reach.loaded & {"current_run", "last_spin"}
    if has_spinner and reads_run:
        reach = Reach(roots, reach.layouts.with_runs(), any_global=any_global)
    for value in reach.metadata:
        reach.layouts.codec.fix(value)
    return reach


class Session:
    """One run of a game's functions, machines and strategy. Its work must call them through
    `self.parts`, which has them with their luck swapped."""

    swaps: Swaps

    def __init__(self, parts: Sequence[Any], findings: Findings, reach: Reach) -> None:
        self.parts, self.findings, self.reach = list(parts), findings, reach
        self.layouts, self.thread = reach.layouts, threading.get_ident()
        #: What messages call the part that is running.
        self.subject = who(parts[-1])
        #: Whether the code has been told to stop for good.
        self.is_halted = False
        self._import = builtins.__import__

    def progress(self) -> object:
        """A value that keeps changing while work gets done. The watchdog reads it."""
        return None

    def note_type_error(self) -> None:
        """The user's code has met a TypeError."""

    def restorables(self) -> list[Global | Restorable]:
        """What must be put back besides the objects in reach."""
        found: list[Global | Restorable] = [Global(vars(builtins), "__import__")]
        for value in self.reach.objects.values():
            if type(value) is FunctionType and value.__defaults__:
                found.append(Restorable.attribute(value, "__defaults__"))
            elif type(value) is GameSpinner:
                found.append(_run_of(value))
        return found

    def install(self) -> None:
        self.swaps.install()
        self.parts = [self.swaps.of(part, self.subject) for part in self.parts]
        if any(mentions(function.__code__).has_import for function in self.reach.functions):
            self._namespaces = {id(function.__globals__) for function in self.reach.functions}
            builtins.__import__ = self._swapping_import

    def _swapping_import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        module: ModuleType = self._import(name, globals, locals, fromlist, level)
        if threading.get_ident() != self.thread or id(globals) not in self._namespaces:
            return module
        if self.layouts.of(module) is MODULE and id(module) not in self.reach.objects:
            restart(lambda findings: findings.modules.append(module))
        return self.swaps.of(module)

    def explain(self, error: Exception, is_halt_reason: bool) -> Exception:
        """What to raise for an error. `is_halt_reason` says that it is oddsmith's, from `stop`."""
        if is_halt_reason and type(error) is ImpureError:
            return ImpureError(f"{self.subject} is impure: {error}")
        if is_halt_reason and type(error) is ValueError:
            return ValueError(f"{self.subject} has no odds: {error}")
        return error

    def finish(self) -> None:
        """Makes the last checks of a run that went well."""

    def _run(self: AnySession, work: Callable[[AnySession], Found], seconds: float | None) -> Found:
        watchdog = Watchdog(self.progress, lambda: self.is_halted, seconds)
        try:
            try:
                watchdog.start()
                self.install()
                found = work(self)
                self.finish()
            finally:
                watchdog.stop()
        except (Halted, Exception) as raised:
            error: BaseException | None = raised
        except BaseException:
            take_reason()
            raise
        else:
            error = None
        watchdog.stop()  # Again, in case its `Halted` cut the first call short.
        if (reason := take_reason()) is None and watchdog.has_fired:
            if watchdog.is_late:
                raise TooCostlyError("it takes too long")
            raise NeverReturns(
                f"{self.subject} has not returned after {SECONDS} s; look for an endless loop"
            )
        if (cause := reason or error) is None:
            return found
        assert isinstance(cause, Exception)
        raise self.explain(cause, reason is not None)


class NeverReturns(TooCostlyError):
    """One call took so long that playing call by call is no way out."""


def _run_of(spinner: Any) -> Restorable:
    return Restorable(spinner.__getstate__, spinner.__setstate__)


def run(
    start: Callable[[], AnySession],
    work: Callable[[AnySession], Found],
    seconds: float | None = None,
) -> Found:
    """What `work` finds in a session. A new one is started whenever the findings have grown."""
    if is_followed():
        refuse("solves or simulates a game", "do that before, and use the figure")
    with LOCK:
        while True:
            session = start()
            objects = [*session.reach.objects.values(), *session.restorables()]
            original = Heap(session.layouts.codec, objects)
            try:
                SESSIONS.append(session)
                return original.around(partial(session._run, work, seconds))
            except Restart as signal:
                signal.learn(session.findings)
            finally:
                SESSIONS[:] = [it for it in SESSIONS if it is not session]

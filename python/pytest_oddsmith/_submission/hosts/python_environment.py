"""Stand-ins for the student's input, clock and entropy, and a guard on what she imports.

They run in her process, which serves the rubric's requests: each is one call, or one whole program.
"""

from __future__ import annotations

import builtins
import contextlib
import importlib
import io
import os
import random
import sys
import time
import types
from collections.abc import Callable
from typing import Any

MOST_ENTERS = 1000


class Refusal(BaseException):
    """Ends a request with this very message. `except Exception` does not swallow it."""


class Keyboard(io.TextIOBase):
    """Standard input. If the rubric is `typing`, it gives those lines and then the end of the file.
    If not, a whole program gets so many `enters`, and any other read is refused."""

    def __init__(self, ask: Callable[[], str | None]) -> None:
        self.ask = ask
        self.begin(typing=False)

    def begin(self, typing: bool) -> None:
        self.typing = typing
        self.enters = 0
        self.unanswered = 0
        self.was_asked = False
        self.rest = ""

    def readline(self, size: int | None = -1, /) -> str:  # type: ignore[override]
        line = self.rest or self.next_line()
        end = len(line) if size is None or size < 0 else size
        self.rest = line[end:]
        return line[:end]

    def next_line(self) -> str:
        self.was_asked = True
        if self.typing and not self.unanswered and (line := self.ask()) is not None:
            return line + "\n"
        self.unanswered += 1
        if self.unanswered > (MOST_ENTERS if self.typing else self.enters):
            raise Refusal("waits for input(), but nobody is there to type")
        return "" if self.typing else "\n"

    def read(self, size: int | None = -1, /) -> str:
        if self.typing and (size is None or size < 0):
            return "".join(iter(self.readline, ""))
        return self.readline(size)

    def close(self) -> None:
        """It serves every request, so `exit()` and `with` must leave it open."""

    def input(self, prompt: object = "") -> str:
        if self.typing:
            print(prompt, end="")
        if not (line := self.readline()):
            raise EOFError("EOF when reading a line")
        return line.removesuffix("\n")


class Environment:
    """Patches the standard library so that unseeded generators follow a seed, and nothing waits."""

    def __init__(self, ask: Callable[[], str | None]) -> None:
        self.entropy = random.Random()
        self.keyboard = Keyboard(ask)
        self.stdout = sys.stdout
        self.stdout_copy = os.dup(1)
        self.clock_ahead = 0.0
        self.clock_luck = random.Random()  # apart, so that the number of requests changes no draw
        real_time, real_seed = time.time, random.Random.seed

        def seed(generator: random.Random, a: Any = None, version: int = 2) -> None:
            real_seed(generator, self.entropy.getrandbits(128) if a is None else a, version)

        # Every unseeded generator starts from one of these, `secrets` and numpy's among them.
        vars(os)["urandom"] = vars(random)["_urandom"] = self.entropy.randbytes
        setattr(random.Random, "seed", seed)  # noqa: B010
        vars(random)["seed"] = types.MethodType(seed, vars(random)["_inst"])
        # Sleeping does nothing. The clock jumps ahead with each request, so that code which seeds
        # from it gets other luck each time, as it would in real runs.
        vars(time)["sleep"] = lambda seconds: None
        vars(time)["time"] = lambda: real_time() + self.clock_ahead
        vars(builtins)["input"] = self.keyboard.input

    def seed(self, seed: int) -> None:
        self.entropy.seed(seed)
        random.seed()
        if "numpy.random" in sys.modules:
            sys.modules["numpy.random"].seed(self.entropy.getrandbits(32))

    def begin_request(self, typing: bool) -> None:
        self.clock_ahead += 1 + 1000 * self.clock_luck.random()
        vars(sys)["stdin"] = self.keyboard
        self.keyboard.begin(typing)
        # Students rewrap standard output to mend its encoding, and dropping the wrapper closes it.
        sys.stdout = self.stdout
        os.dup2(self.stdout_copy, 1)
        try:
            self.stdout.flush()
        except ValueError:
            sys.stdout = self.stdout = open(1, "w", encoding="utf-8", closefd=False)  # noqa: SIM115

    def begin_program(self) -> None:
        self.seed(self.entropy.getrandbits(48))
        self.keyboard.enters = MOST_ENTERS

    def flush(self) -> None:
        for stream in (self.stdout, sys.stdout):
            with contextlib.suppress(Exception):
                stream.flush()


class ImportGuard:
    """Keeps the grader, and all of oddsmith but the names allowed, from being imported."""

    def __init__(self, allow: list[str] | str) -> None:
        self.allow = allow
        self.closed = {"pytest_oddsmith"} if allow == "all" else {"pytest_oddsmith", "oddsmith"}
        sys.meta_path.insert(0, self)
        if allow != "all":
            self.stand_in = sys.modules["oddsmith"] = types.ModuleType("oddsmith")
            vars(self.stand_in).update(__all__=list(allow), __path__=[], __getattr__=self.fetch)

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if name.partition(".")[0] in self.closed:
            raise self.forbid(name)

    def forbid(self, name: str) -> ImportError:
        allowed = f"; of oddsmith you may use only {', '.join(self.allow)}"
        hint = allowed if self.allow and self.allow != "all" else ""
        return ImportError(f"{name} is not allowed in this assignment{hint}")

    def fetch(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        if name not in self.allow:
            raise self.forbid(f"oddsmith.{name}")
        if "oddsmith" in self.closed:
            self.open_package()
        value = vars(self.stand_in)[name] = getattr(self.package, name)
        return value

    def open_package(self) -> None:
        """Loads the real package, which imports its parts as it needs them. From now on, it is the
        student's own imports that are guarded."""
        del sys.modules["oddsmith"]
        self.closed.remove("oddsmith")
        real_import, real_import_module = builtins.__import__, importlib.import_module
        self.package = real_import("oddsmith")

        def students_view(name: str) -> types.ModuleType | None:
            caller = str(sys._getframe(2).f_globals.get("__name__"))
            if name.partition(".")[0] != "oddsmith" or caller.partition(".")[0] == "oddsmith":
                return None
            if name != "oddsmith":
                raise self.forbid(name)
            return self.stand_in

        def guarded_import(
            name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
        ) -> Any:
            is_from_c = fromlist == []  # The compiled core imports under the student's frame.
            view = None if is_from_c else students_view(name)
            return view or real_import(name, globals, locals, fromlist, level)

        def guarded_import_module(name: str, package: str | None = None) -> Any:
            return students_view(name) or real_import_module(name, package)

        vars(builtins)["__import__"] = guarded_import
        vars(importlib)["import_module"] = guarded_import_module

    def check(self, found: object) -> None:
        """Refuse a class built on one of oddsmith's that is not allowed, however it was reached."""
        if self.allow == "all" or not isinstance(found, type):
            return
        allowed = [vars(self.stand_in).get(name) for name in self.allow]
        for kind in filter(is_from_oddsmith, found.__mro__):
            if not any(isinstance(each, type) and issubclass(each, kind) for each in allowed):
                raise Refusal(str(self.forbid(f"oddsmith.{kind.__name__}")))


def is_from_oddsmith(kind: type) -> bool:
    return kind.__module__.partition(".")[0] == "oddsmith"

"""The student's process, for Python: answers the grader's requests, and judges nothing.

These files are compiled into the scratch folder, where this one runs as a script on the standard
library alone. Requests are JSON lines on standard input. Each reply is a mark and a JSON line on
standard output, after whatever the student printed. Before its reply, the host may report a
`step`, or ask for `input` and read a `line`. A request with a `reset`, which is a seed, meets the
code afresh. `Host.java` speaks the same protocol.
"""

from __future__ import annotations

import contextlib
import dis
import enum
import functools
import gc
import importlib
import itertools
import json
import numbers
import os
import queue
import re
import sys
import threading
import types
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from . import python_environment, python_modules
else:
    import python_environment
    import python_modules

MARK = b"\x00\x1ereply"
LONG_AGO = 10**9  # the date of the files that the grader laid out
CONTAINERS: dict[str, Any] = {"tuple": tuple, "set": set}
Reply = dict[str, Any]


class Host:
    """A method for each kind of request."""

    def __init__(self, requests: queue.SimpleQueue[bytes]) -> None:
        self.requests = requests
        self.replies = os.fdopen(os.dup(1), "wb")
        self.environment = python_environment.Environment(self.ask_for_input)
        self.modules = python_modules.Modules(self.send)
        folders = set(map(os.path.dirname, self.modules.files))
        self.handed_in = {folder: set(os.listdir(folder)) for folder in folders}
        self.objects: dict[int, object] = {}
        self.latest: list[Any] = []  # the latest call's arguments
        # Text goes back as the very object that it came as, so that `is` works as it does in the
        # student's program. It is None where equal texts came as different objects.
        self.texts: dict[str, str | None] = {}

    def send(self, reply: Reply) -> None:
        self.environment.flush()
        self.replies.write(MARK + json.dumps(reply).encode() + b"\n")
        self.replies.flush()

    def ask_for_input(self) -> str | None:
        self.send({"input": True})
        line: str | None = json.loads(self.requests.get())["line"]
        return line

    def answer(self, request: dict[str, Any]) -> None:
        self.environment.begin_request(request.pop("typing", False))
        self.modules.owner = request.pop("owner", "")
        self.modules.is_loading = request["do"] == "load"
        try:
            if "reset" in request:
                self.reset(request.pop("reset"), request.pop("tidy"))
            reply = getattr(self, request.pop("do"))(**request)
        except BaseException as error:
            reply = self.modules.failure(error)
        reply |= {"notes": self.modules.take_notes(), "asked": self.environment.keyboard.was_asked}
        self.send(reply)

    def hello(self, allow: list[str] | str) -> Reply:
        self.import_guard = python_environment.ImportGuard(allow)
        return {}

    def reset(self, seed: int, tidy: bool) -> None:
        self.objects.clear()
        self.texts.clear()
        self.modules.forget()
        if tidy and not self.delete_new_files():
            gc.collect()  # Windows deletes no open file, and this closes those that were left so.
            self.delete_new_files()
        self.environment.seed(seed)

    def delete_new_files(self) -> bool:
        """Whether all of them went."""
        folder, all_went = os.path.dirname(self.modules.program), True
        for name in set(os.listdir(folder)) - self.handed_in[folder]:
            import shutil  # here, as it would slow every start

            path = os.path.join(folder, name)
            try:
                (shutil.rmtree if os.path.isdir(path) else os.remove)(path)
            except OSError:
                all_went = False
        return all_went

    def load(self, name: str, skip: list[str]) -> Reply:
        self.modules.skip = skip
        try:
            if name:
                self.import_guard.check(self.modules.find(spellings(name.partition(".")[0])))
            else:
                self.modules.classes()
        except python_environment.Refusal as refusal:
            return {"error": str(refusal), "missing": isinstance(refusal, python_modules.Missing)}
        return {"eventful": bool(self.modules.notes) or self.environment.keyboard.was_asked}

    def calls(self, calls: list[list[Any]], count: int) -> Reply:
        """Go round the list until `count` calls are made."""
        results = []
        try:
            cycle = itertools.cycle(
                [(target and self.decode(target), target, *rest) for target, *rest in calls]
            )
            for owner, target, name, args, kwargs in itertools.islice(cycle, count):
                if target is None:
                    function = self.look_up(name)
                elif not callable(function := attribute(owner, name)):
                    raise python_environment.Refusal(
                        f"cannot be called: {name} is the value {function!r:.40}, not a method"
                    )
                self.latest = args = self.decode(args) if args else []
                if kwargs:
                    kwargs = self.decode(kwargs)
                    self.latest = [*args, *kwargs.values()]
                result = function(*args, **kwargs) if kwargs else function(*args)
                results.append(result if type(result) is int else self.encode(result))
        except BaseException as error:
            return {"value": results, **self.modules.failure(error)}
        return {"value": results}

    def get(self, target: Any, name: str) -> Reply:
        try:
            value = attribute(self.decode(target), name)
        except python_environment.Refusal as refusal:
            return {"error": str(refusal), "missing": True}
        return {"value": {"method": name} if is_method(value) else self.encode(value)}

    def variable(self, name: str) -> Reply:
        return {"value": self.encode(self.look_up(name))}

    def arguments(self, count: int) -> Reply:
        return {"value": self.encode(self.latest)}

    def equal(self, values: list[Any]) -> Reply:
        first, second = self.decode(values)
        return {"value": bool(first == second)}

    def outline(self, name: str) -> Reply:
        if not isinstance(kind := self.modules.find([name]), type):
            raise python_environment.Refusal("is not a class")
        return {"value": lineage(kind)}

    def outlines(self) -> Reply:
        kinds = self.modules.classes()
        for kind in kinds:
            self.import_guard.check(kind)
        return {"value": list(map(lineage, kinds))}

    def run(self, arguments: list[str]) -> Reply:
        self.environment.begin_program()
        try:
            self.modules.run_program(arguments)
        except SystemExit as stop:
            return {"value": int(stop.code or 0) if isinstance(stop.code, int | None) else 1}
        return {"value": 0}

    def read(self, name: str) -> Reply:
        python_modules.flush_files(self.modules.loaded.values())
        path = os.path.join(os.path.dirname(self.modules.program), name)
        if not os.path.isfile(path) or os.path.getmtime(path) <= LONG_AGO:
            return {"value": None}
        with open(path, encoding="utf-8", errors="replace") as file:
            return {"value": file.read()}

    def look_up(self, dotted_name: str) -> Any:
        first, *others = dotted_name.split(".")
        return functools.reduce(attribute, others, self.modules.find(spellings(first)))

    def encode(self, value: Any) -> Any:
        if (
            type(value) is str
            and len(value) < 40
            and self.texts.setdefault(value, value) is not value
        ):
            self.texts[value] = None
        if value is None or type(value) in (int, str, float, bool):
            return value
        if not isinstance(value, enum.Enum):
            if type(value).__module__ == "numpy" and hasattr(value, "tolist"):
                items = self.encode(value.tolist())
                return {"array": items} if isinstance(items, list) else items
            if isinstance(value, list):
                return [self.encode(item) for item in value]
            if isinstance(value, tuple):
                return {"tuple": [self.encode(item) for item in value]}
            if isinstance(value, set | frozenset):
                return {"set": [self.encode(item) for item in value]}
            if isinstance(value, dict):
                return {"dict": [[self.encode(key), self.encode(value[key])] for key in value]}
            if isinstance(value, numbers.Integral):
                return int(value)
        text = ""
        if id(value) not in self.objects:
            self.objects[id(value)] = value
            # Only `__str__` is asked: a generated `__repr__` may walk a huge structure.
            with contextlib.suppress(Exception):
                if isinstance(value, enum.Enum):
                    text = str(value.name)
                elif any("__str__" in vars(kind) for kind in type(value).__mro__[:-1]):
                    text = str(value)[:100]
        return {"object": id(value), "class": type(value).__name__, "text": text}

    def decode(self, value: Any) -> Any:
        if isinstance(value, list):
            return [self.decode(item) for item in value]
        if isinstance(value, str):
            return self.texts.get(value) or value
        if not isinstance(value, dict):
            return value
        [(tag, content)] = value.items()
        if tag == "object":
            return self.objects[content]
        kind = sys.modules["numpy"].array if tag == "array" else CONTAINERS.get(tag, dict)
        return kind(self.decode(content))


@functools.cache
def spellings(name: str) -> list[str]:
    if "_" in name:
        return [name, re.sub(r"(?<=\w)_(\w)", lambda found: found[1].upper(), name)]
    if name.islower() or name[0].isupper():
        return [name]
    return [name, re.sub("[A-Z]", lambda found: "_" + found[0].lower(), name)]


def attribute(target: object, name: str) -> Any:
    """A method wins over a variable, for `currentRun()` may return `self.current_run`."""
    found = []
    for spelling in spellings(name):
        try:
            if callable(value := getattr(target, spelling)):
                return value
            found.append(value)
        except AttributeError:
            if isinstance(getattr(type(target), spelling, None), property):
                raise
    if not found:
        names = ", ".join([each for each in dir(target) if not each.startswith("_")][:10])
        raise python_environment.Refusal(f"is not defined; found {names or 'no other name'}")
    return found[0]


def is_method(value: object) -> bool:
    kinds = (types.FunctionType, types.MethodType, types.BuiltinFunctionType)
    return isinstance(value, kinds) or hasattr(value, "__wrapped__")


def lineage(first: type) -> list[list[Any]]:
    return [
        [kind.__name__, *declarations(kind), python_environment.is_from_oddsmith(kind)]
        for kind in first.__mro__
        if kind.__module__ not in ("builtins", "abc", "typing")
    ]


def declarations(kind: type) -> tuple[list[str], list[str]]:
    """The methods that the class declares, and the variables that it declares or they assign."""
    methods: list[str] = []
    variables = list(getattr(kind, "__annotations__", ()))
    for name, value in vars(kind).items():
        function = getattr(value, "__func__", value)
        if isinstance(function, types.FunctionType):
            steps = dis.get_instructions(function)
            variables += [step.argval for step in steps if step.opname == "STORE_ATTR"]
        if not name.startswith("_abc_") and not (name.startswith("__") and name.endswith("__")):
            is_code = callable(function) and not isinstance(function, type)
            (methods if is_code else variables).append(name)
    return methods, variables


def listen(descriptor: int, requests: queue.SimpleQueue[bytes]) -> None:
    """Pass requests on, and when the grader is gone, go too, even from an endless loop."""
    for line in os.fdopen(descriptor, "rb"):
        requests.put(line)
    if sys.platform != "win32":
        os.killpg(0, 9)
    os._exit(1)


def main() -> None:
    requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=listen, args=[os.dup(0), requests], daemon=True).start()
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    for name in sys.argv[1:]:  # before any of the student's files can be found
        with contextlib.suppress(Exception):
            importlib.import_module(name)
    host = Host(requests)
    while True:
        host.answer(json.loads(requests.get()))


if __name__ == "__main__":
    main()

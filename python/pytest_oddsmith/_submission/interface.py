"""What a rubric sees of a student's code."""

from __future__ import annotations

import contextlib
import re
import reprlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from .._errors import MissingAttributeError, SetupError, SubmissionError
from .._words import excerpt
from .project import Address
from .scripted_input import Input, ScriptedInput
from .workspace import Workspace

BATCH_SIZE = 1000
_ONLY_ENTER = "\nIt asked for input, and the grader only presses Enter."
_COLOUR = re.compile(r"\x1b\[[\d;]*[A-Za-z]")
_NUMBER = re.compile(
    r"""
    (?:(?<![\w-])[-\u2212])?  # a minus, unlike the dash of 1-6
    (?<![A-Za-z\d])  # and no part of a name, as in d6
    (?:
        (?:(?<!\d,)[1-9]\d{0,2}(?:,\d{3})+(?!,?\d)|\d{1,300})(?:\.\d+)?
        | (?<!\.)\.\d+
    )
    (?:[eE][-+]?\d+)?
    """,
    re.VERBOSE | re.ASCII,
)
_Call = tuple["Proxy | None", str, Sequence[Any], dict[str, Any]]


@dataclass(frozen=True)
class Run:
    """What the student's program printed, and the status that it ended with."""

    stdout: str
    exit_code: int

    @property
    def numbers(self) -> list[int | float]:
        """The numbers that it printed, in order. "1,000" is one number, and "50%" is 50."""
        texts = _NUMBER.findall(_COLOUR.sub("", self.stdout))
        texts = [text.replace(",", "").replace("\u2212", "-") for text in texts]
        return [int(text) if text.lstrip("-").isdigit() else float(text) for text in texts]


@dataclass(frozen=True)
class Outline:
    """What a class itself declares, constructors aside.

    `ancestors` are the classes above it, nearest first. A `borrowed` class is one of oddsmith's.
    """

    name: str
    methods: frozenset[str]
    variables: frozenset[str]
    borrowed: bool
    ancestors: tuple[Outline, ...] = ()


class Array(list[Any]):
    """A list that is a numpy array in the student's process."""


_CONTAINERS: dict[str, Any] = {"array": Array, "tuple": tuple, "set": set}


@dataclass
class Trace:
    """What one test did with the student's code, from which its feedback is written."""

    names: set[str] = field(default_factory=set)  # that it asked for
    latest: str = ""  # the latest call, and what came of it
    comparison: str = ""  # the latest that failed in an `assert`, with its values
    crash: SubmissionError | None = None  # the latest that came from running the code
    raised: list[str] = field(default_factory=list)  # its exception's class, and those above
    printed_instead: str = ""  # a call that printed, and returned nothing
    has_printing_methods: bool = False
    judges_effects: bool = False  # so printing, or returning nothing, may be what it wants


class Submission:
    """The `submission` fixture: a student's Python or Java, loaded afresh for each test.

    The code runs in a child process. Numbers, text, lists, tuples, sets and dicts cross as values,
    and anything else as a proxy. A method or function is found under its snake_case or its
    camelCase name. A crash or a passed limit raises `SubmissionError`.
    """

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._proxies: dict[tuple[int, int], Proxy] = {}
        self._trace = Trace()
        self._script: ScriptedInput | None = None
        self._printed = ""
        self._latest: tuple[int, int] | None = None  # the latest call's generation and arguments

    @property
    def language(self) -> str:
        """`"python"` or `"java"`."""
        return self._workspace.language

    @property
    def printed(self) -> str:
        """What the latest call, `repeat`, `each` or `run` printed."""
        self._trace.judges_effects = True
        return self._printed

    @property
    def arguments(self) -> list[Any]:
        """The latest call's arguments as it left them, in the order given, keywords last.

        The student's code gets copies, so the rubric's own lists never change.
        """
        self._trace.judges_effects = True
        if self._latest is None:
            raise SetupError("submission.arguments needs a call before it")
        generation, count = self._latest
        if generation != self._workspace.generation:
            raise SubmissionError("The arguments are gone: the code has been loaded again since")
        return list(self._ask({"do": "arguments", "count": count}, "Reading the arguments"))

    def new(self, class_name: str, /, *args: Any, **kwargs: Any) -> Any:
        """Make an object of the student's class, and return its proxy."""
        address = self._load(class_name, len(args), is_class=True)
        return self._call_all([(None, address.name, args, kwargs)], owner=address.owner)[0]

    def call(self, function: str, /, *args: Any, **kwargs: Any) -> Any:
        """Call a top-level function, or in Java a static method, and return its result.

        `"Lottery.draw"` says which class or file has it, in any style of name.
        """
        address = self._load(function, len(args))
        return self._call_all([(None, address.name, args, kwargs)], owner=address.owner)[0]

    def get(self, name: str) -> Any:
        """A module's variable, as `"LIMIT"`, or a class's or a static field, as `"Game.LIMIT"`."""
        return self._ask({"do": "variable", **self._load(name)._asdict()}, name)

    def run(self, *args: object, stdin: Input | None = None, program: str | None = None) -> Run:
        """Run the program from its start with these arguments; gives `stdout` and `exit_code`.

        `numbers` lists the numbers that it printed.

        `stdin` is the lines to type, one for each prompt. Or it is a function, which is given what
        was printed since its last answer, and returns the next line, or None to end the input.
        Without it, Enter is pressed at every prompt.

        `program` is the class or the file to run, in any style of name. By default it is the only
        program, or the one named as the rubric is.
        """
        script = self._script if stdin is None else ScriptedInput(stdin)
        self._trace.names.add("main")
        self._printed = ""
        owner = self._workspace.program(program)
        request = {"do": "run", "owner": owner, "arguments": [str(arg) for arg in args]}
        reply = self._converse(request, "The program", script)
        if not isinstance(status := reply.get("value"), int):
            raise self._failure("The program", reply, script.account() if script else _ONLY_ENTER)
        self._trace.latest = f"The program printed {excerpt(self._printed.strip())}"
        return Run(self._printed, status)

    def read(self, name: str) -> str:
        """The text of a file that the code has written, by the name under which it opened it."""
        self._workspace.require_code()
        self._trace.names.add(name)
        self._trace.judges_effects = True
        text = self._ask({"do": "read", "name": name}, name)
        if text is None:
            raise SubmissionError(f"Your code did not write {name}")
        return str(text).replace("\r\n", "\n")

    def programs(self) -> list[str]:
        """The names of the programs that were handed in, as `run` takes them."""
        return self._workspace.programs()

    @contextlib.contextmanager
    def typing(self, *lines: Any) -> Iterator[None]:
        """Inside this `with`, type these lines when a call asks for input, and then end the input.

        One list of lines, or a function as `run` takes, will also do.
        """
        is_whole = len(lines) == 1 and not isinstance(lines[0], str | int | float)
        outer, self._script = self._script, ScriptedInput(lines[0] if is_whole else lines)
        self._trace.judges_effects = True
        try:
            yield
        finally:
            self._script = outer

    def outline(self, class_name: str) -> Outline:
        """The `name`, `methods`, `variables` and `ancestors` of a class, and if it is `borrowed`.

        Nothing is made, so the class may be abstract.
        """
        address = self._load(class_name, is_class=True)
        return _outline(self._ask({"do": "outline", **address._asdict()}, class_name))

    def outlines(self) -> list[Outline]:
        """The `outline` of each of the student's classes; in Python, of those at the top level."""
        self._load("")
        return list(map(_outline, self._ask({"do": "outlines"}, "Your code")))

    def remark(self, text: str) -> None:
        """Add a remark to the student's report. It costs nothing."""
        self._workspace.notes.remark(text)

    def restart(self) -> None:
        """Load the code afresh, as between tests: globals start over, and proxies stop working."""
        self._workspace.forget()

    def _start_over(self) -> None:
        """As `restart`, and the files that the code has made go too."""
        self._workspace.forget(files_too=True)
        self._proxies.clear()

    def _load(self, name: str, arguments: int | None = None, *, is_class: bool = False) -> Address:
        self._trace.names.add(name)
        return self._workspace.load(name, arguments, is_class=is_class)

    def _converse(self, request: dict[str, Any], subject: str, script: ScriptedInput | None) -> Any:
        try:
            reply, printed = self._workspace.ask(request, subject, script)
        except SubmissionError as error:
            self._printed += error.stdout
            raise
        self._printed += printed
        return reply

    def _failure(self, subject: str, reply: Any, typed: str) -> SubmissionError:
        typed = typed if reply.get("asked") else ""
        error = SubmissionError(f"{subject} {reply.get('error')}{typed}", self._printed)
        error.wanted_input = bool(reply.get("asked"))
        self._trace.crash, self._trace.raised = error, list(map(str, reply.get("raised", ())))
        return error

    def _ask(self, request: dict[str, Any], subject: str) -> Any:
        reply, _ = self._workspace.ask(request, subject)
        if "error" in reply:
            kind = MissingAttributeError if reply.get("missing") else SubmissionError
            raise kind(f"{subject} {reply['error']}")
        return self._decode(reply.get("value"))

    def _call_all(self, one_round: list[_Call], rounds: int = 1, owner: str = "") -> list[Any]:
        calls = one_round * rounds
        results = []
        self._printed = ""
        for start in range(0, len(calls), BATCH_SIZE):
            batch = calls[start : start + BATCH_SIZE]
            cycle = batch[: len(one_round)]  # which the host goes round
            encoded = [self._encode([*call[:2], list(call[2]), call[3] or None]) for call in cycle]
            names = dict.fromkeys(map(_name, cycle))
            subject = " or ".join(names) if len(batch) > 1 else _spell(batch[0])
            if self.language == "java" and any(call[3] for call in cycle):
                raise SetupError(f"the rubric calls {subject}, and Java has no keyword arguments")
            self._latest = (self._workspace.generation, len(batch[-1][2]) + len(batch[-1][3]))
            request = {"do": "calls", "owner": owner, "calls": encoded, "count": len(batch)}
            reply = self._converse(request, subject, self._script)
            values = self._decode(reply.get("value"))
            if not isinstance(values, list) or (len(values) < len(batch)) != ("error" in reply):
                raise SubmissionError(f"{subject} sent the grader something that it cannot read")
            if "error" in reply:
                failed = batch[len(values)]
                self._latest = (self._workspace.generation, len(failed[2]) + len(failed[3]))
                self._trace.has_printing_methods |= bool(self._printed.strip())
                typed = self._script.account() if self._script else ""
                raise self._failure(_spell(failed), reply, typed)
            results += values[: len(batch)]
        if calls:
            self._record(calls, results)
        return results

    def _record(self, calls: Sequence[_Call], results: list[Any]) -> None:
        trace, last = self._trace, results[-1]
        trace.latest = f"{_spell(calls[-1])} returned "
        trace.latest += "nothing" if last is None else reprlib.repr(last)
        if not (lines := self._printed.strip().splitlines()):
            return
        silent = [call for call, result in zip(calls, results, strict=True) if result is None]
        if 0 < len(silent) <= len(lines):
            # Among calls that did return something, there is no telling whose a line is.
            what = reprlib.repr(lines[-1]) if len(silent) == len(calls) else "something"
            trace.printed_instead = f"{_spell(silent[-1])} printed {what}, but returned nothing."
        else:
            trace.has_printing_methods = True

    def _encode(self, value: Any) -> Any:
        if value is None or isinstance(value, (int, float, str)):
            return value
        if isinstance(value, Proxy):
            if value._generation != self._workspace.generation:
                raise SubmissionError(f"{value!r} is gone: the code has been loaded again since")
            return {"object": value._number}
        if isinstance(value, dict):
            return {"dict": [[self._encode(key), self._encode(value[key])] for key in value]}
        if isinstance(value, (list, tuple, set)):
            items = [x if type(x) in (int, str) else self._encode(x) for x in value]
            for tag, kind in _CONTAINERS.items():
                if isinstance(value, kind):
                    return {tag: items}
            return items
        raise TypeError(f"{reprlib.repr(value)} cannot be sent to the student's process")

    def _decode(self, value: Any) -> Any:
        if isinstance(value, list):
            if {list, dict}.isdisjoint(map(type, value)):
                return value
            return [self._decode(x) if type(x) in (list, dict) else x for x in value]
        if not isinstance(value, dict):
            return value
        if "object" in value:
            key = (self._workspace.generation, value["object"])
            if key not in self._proxies:
                self._proxies[key] = Proxy(self, *key, value["class"], value["text"])
            return self._proxies[key]
        [(tag, items)] = value.items()
        return {"dict": dict, "method": _Method, **_CONTAINERS}[tag](self._decode(items))


class _Method(str):
    """The host's answer when the attribute asked for is a method."""


class Proxy:
    """An object in the student's process. Call its methods and read its attributes as usual.

    `==` asks the student's `__eq__` or `equals`; `is` says whether it is the very same object.
    """

    def __init__(
        self, submission: Submission, generation: int, number: int, class_name: str, text: str
    ) -> None:
        self._submission = submission
        self._generation = generation
        self._number = number
        self._class_name = class_name
        self._text = text

    def __setattr__(self, name: str, value: object) -> None:
        if not name.startswith("_"):
            raise SetupError(f"a rubric cannot set {name} on a student's object; call a method")
        super().__setattr__(name, value)

    def repeat(self, method: str | Sequence[str], n: int) -> list[Any]:
        """Call a method `n` times, in batches, and list the results.

        Given several methods, call them in turn `n` times over, and list a tuple for each round.
        """
        names = [method] if isinstance(method, str) else list(method)
        self._submission._trace.names.update(names)
        one_round: list[_Call] = [(self, name, (), {}) for name in names]
        results = self._submission._call_all(one_round, n)
        if isinstance(method, str):
            return results
        return list(zip(*(results[i :: len(names)] for i in range(len(names))), strict=True))

    def each(self, method: str, arguments: Iterable[Any]) -> list[Any]:
        """Call a method of one argument on each of `arguments`, in batches."""
        self._submission._trace.names.add(method)
        return self._submission._call_all([(self, method, [one], {}) for one in arguments])

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        submission = self._submission
        submission._trace.names.add(name)
        request = {"do": "get", "target": submission._encode(self), "name": name}
        value = submission._ask(request, f"{self._class_name}.{name}")
        if not isinstance(value, _Method):
            return value

        def method(*args: Any, **kwargs: Any) -> Any:
            return submission._call_all([(self, name, args, kwargs)])[0]

        method.__qualname__ = f"{self._class_name}.{name}"  # as a failed `assert` shows it
        vars(self)[name] = method  # saves a request next time
        return method

    def __eq__(self, other: object) -> bool:
        request = {"do": "equal", "values": self._submission._encode([self, other])}
        return bool(self._submission._ask(request, f"== on {self._class_name}"))

    def __hash__(self) -> int:
        return id(self)

    def __str__(self) -> str:
        return self._text or repr(self)

    def __repr__(self) -> str:
        return f"<{self._class_name} {self._text}>" if self._text else f"<{self._class_name}>"


def _outline(lineage: list[Any]) -> Outline:
    outlines: tuple[Outline, ...] = ()
    for name, methods, variables, borrowed in reversed(lineage):
        outline = Outline(name, frozenset(methods), frozenset(variables), borrowed, outlines)
        outlines = (outline, *outlines)
    return outlines[0]


def _name(call: _Call) -> str:
    target, name, _, _ = call
    return name if target is None else f"{target._class_name}.{name}"


def _spell(call: _Call) -> str:
    _, _, args, kwargs = call
    arguments = [*map(reprlib.repr, args), *(f"{k}={reprlib.repr(v)}" for k, v in kwargs.items())]
    return f"{_name(call)}({', '.join(arguments)})"

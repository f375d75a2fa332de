"""What a rubric types when the student's code asks for input."""

from __future__ import annotations

import inspect
from collections import deque
from collections.abc import Callable, Iterable

from .._errors import SetupError
from .._words import count

Answer = Callable[[str], object]
Input = str | Iterable[object] | Answer


class ScriptedInput:
    """Types the lines given, or those that a function chooses, and then ends the input."""

    def __init__(self, source: Input) -> None:
        self._answer = source if callable(source) else None
        self._lines: deque[str] = deque()
        self._heard = ""
        self._typed: list[str] = []
        self._has_ended = False
        if isinstance(source, str):
            self._lines.extend(_lines(source) if source else [])
        elif isinstance(source, Iterable) and not isinstance(source, bytes):
            self._lines.extend(line for each in source for line in _lines(each))
        elif not callable(source):
            raise SetupError(f"input is a list of lines or a function, not {source!r}")
        elif inspect.isfunction(source):
            try:
                inspect.signature(source).bind("")
            except TypeError:
                raise SetupError(
                    "a function that answers a prompt takes one argument, what was printed"
                ) from None

    def hear(self, printed: str) -> None:
        self._heard += printed

    def next_line(self) -> str | None:
        if self._answer and not self._lines and not self._has_ended:
            heard, self._heard = self._heard, ""
            if (answer := self._answer(heard)) is not None:
                self._lines.extend(_lines(answer))
        self._has_ended = not self._lines
        if self._has_ended:
            return None
        self._typed.append(self._lines.popleft())
        return self._typed[-1]

    def account(self) -> str:
        """What was typed, to follow the message about a crash."""
        typed = ", ".join(map(repr, self._typed[-8:]))
        if len(self._typed) > 8:
            typed = f"..., {typed}"
        if self._has_ended and typed:
            return f"\nIt asked for more input than the {count(len(self._typed), 'line')}: {typed}."
        if self._has_ended:
            return "\nIt asked for input, and there was none."
        return f"\nThe grader had typed {typed}." if typed else ""


def _lines(value: object) -> list[str]:
    if not isinstance(value, str | int | float):
        raise SetupError(f"a line of input is text or a number, not {value!r}")
    return str(value).replace("\r\n", "\n").removesuffix("\n").split("\n")

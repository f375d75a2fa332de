"""Silences output, and lets a stand-in be printed without reading its value.

A stand-in formats as "?" if the bytecode shows that the text goes straight into a call. The text is
then pending, until that call turns out to be silenced output. If it is any other, the line joins
`Findings.reads`, and after a restart formatting there reads the value.
"""

from __future__ import annotations

import dis
import sys
from bisect import bisect_right
from collections.abc import Callable
from functools import lru_cache
from types import CodeType, FrameType
from typing import Any, NamedTuple

from .._core import is_followed
from .allowed import PLAIN
from .current import is_in_session, solver
from .findings import is_ours, restart
from .stand_ins import Role

_SKIPPED = ("NOP", "EXTENDED_ARG", "KW_NAMES", "NOT_TAKEN", "PRECALL", "JUMP_FORWARD")
_JOINING = ("FORMAT_", "CONVERT_VALUE", "BUILD_STRING", "BUILD_TUPLE", "BINARY_ADD", "BINARY_MOD")
_CALLING = ("CALL", "CALL_KW", "CALL_FUNCTION", "CALL_FUNCTION_KW", "CALL_METHOD")
_UNTRACKABLE = ("SWAP", "COPY", "ROT_", "DUP_", "UNPACK_", "JUMP_BACKWARD", "JUMP_ABSOLUTE")
#: In place of a call's position: the text is what the function returns.
_RETURNED = -1
_MAX_PENDING = 100


class Formatted(NamedTuple):
    """A pending text made from a stand-in, and the positions of the calls that may take it."""

    frame: FrameType
    line: int
    calls: frozenset[int]


@lru_cache(1000)
def _instructions(code: CodeType) -> tuple[list[dis.Instruction], list[int]]:
    instructions = list(dis.get_instructions(code))
    return instructions, [instruction.offset for instruction in instructions]


def _position(frame: FrameType) -> int:
    """The index of the running instruction among those of its code."""
    instructions, offsets = _instructions(frame.f_code)
    position = bisect_right(offsets, frame.f_lasti) - 1
    return position + 1 if instructions[position].opname == "PRECALL" else position


@lru_cache(1000)
def _receivers(code: CodeType, position: int, depth: int = 1) -> frozenset[int] | None:
    """The positions of the calls that may take a text, perhaps joined with others. None if anything
    else may. The text is at `depth` on the stack after this instruction, with 1 for the top."""
    instructions, offsets = _instructions(code)
    instruction = instructions[position]
    if instruction.opname == "JUMP_FORWARD":
        position = offsets.index(instruction.argval) - 1
    position += 1
    instruction = instructions[position]
    name = instruction.opname
    if name in _SKIPPED:
        return _receivers(code, position, depth)
    if name.startswith(_UNTRACKABLE):
        return None
    if name == "RETURN_VALUE":
        return frozenset({_RETURNED})
    opcode, argument = instruction.opcode, instruction.arg
    depth += -(argument or 0) - 1 if name == "CALL" else dis.stack_effect(opcode, argument)
    if name.startswith("POP_JUMP") and depth > 0 and instruction.argval > instruction.offset:
        if_not_taken = _receivers(code, position, depth)
        if_taken = _receivers(code, offsets.index(instruction.argval) - 1, depth)
        return if_not_taken | if_taken if if_not_taken and if_taken else None
    is_lookup = name in ("LOAD_ATTR", "LOAD_METHOD")
    pushed = 1 + dis.stack_effect(opcode, argument) if is_lookup else 1
    if depth > pushed:
        return _receivers(code, position, depth)
    if name.startswith(_JOINING) or (name == "BINARY_OP" and instruction.argrepr in ("+", "%")):
        return _receivers(code, position, 1)
    return frozenset({position}) if name in _CALLING else None


def caller() -> FrameType:
    """The innermost call that is not oddsmith's own."""
    frame = sys._getframe()
    while frame.f_back and is_ours(frame):
        frame = frame.f_back
    return frame


def _is_only_printed() -> bool:
    if not is_followed():
        return False
    session, frame = solver(), caller()
    if session.is_printing:
        return True
    while not is_ours(frame) and frame.f_back:
        if (frame.f_code.co_filename, frame.f_lineno) in session.findings.reads:
            return False
        calls = _receivers(frame.f_code, _position(frame))
        if calls != frozenset({_RETURNED}):
            if len(session.formatted) > _MAX_PENDING:
                check_formatted()
            if calls:
                session.formatted.append(Formatted(frame, frame.f_lineno, calls))
            return bool(calls)
        frame = frame.f_back
    return False


def receive_formatted() -> None:
    """Says that the call under way drops the texts that it is given."""
    if pending := solver().formatted:
        frame = caller()
        position = _position(frame)
        pending[:] = [it for it in pending if it.frame is not frame or position not in it.calls]


def check_formatted() -> None:
    """Starts again if a text went to a call that did not drop it."""
    if lines := {(it.frame.f_code.co_filename, it.line) for it in solver().formatted}:
        restart(lambda findings: findings.reads.update(lines))


class Printable(Role):
    """A stand-in that can be printed without its value."""

    def _text(self, *specification: str) -> Any:
        return "?" if _is_only_printed() else NotImplemented

    on_format = on_str = on_repr = _text

    def on_int(self) -> Any:
        """For `"%d" % value`."""
        frame = caller()
        instruction = _instructions(frame.f_code)[0][_position(frame)]
        is_percent = instruction.opname == "BINARY_MODULO" or instruction.argrepr == "%"
        return 0 if is_percent and _is_only_printed() else NotImplemented

    def on_float(self) -> Any:
        return NotImplemented if Printable.on_int(self) is NotImplemented else 0.0


def silenced(
    output: Callable[..., Any], is_console: Callable[[object], bool]
) -> Callable[..., Any]:
    """A function that drops what it is given, in place of one that writes or waits. Output to a
    `file` other than the console is not dropped."""

    def silent(*values: Any, **options: Any) -> Any:
        file = options.get("file")
        if not is_in_session() or not (file is None or is_console(file)):
            return output(*values, **options)
        if not is_followed():
            _call_str(values)
            return None
        receive_formatted()
        session = solver()
        was_printing, session.is_printing = session.is_printing, True
        try:
            _call_str(values)
        finally:
            session.is_printing = was_printing
        return None

    return silent


def _call_str(values: tuple[object, ...]) -> None:
    """A class's own `__str__` is the user's code like any other, and may draw or raise."""
    for value in values:
        if type(value) not in PLAIN:
            str(value)

"""Silences output, and tells whether a formatted stand-in goes anywhere else.

Formatting does not read a stand-in if the text goes straight into a call, by the bytecode, and that
call then turns out to be one of output. Otherwise its line joins the findings' `reads`.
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
from .current import is_in_session, solver
from .findings import is_ours, restart
from .stand_ins import Role

_PLAIN = frozenset({type(None), bool, int, float, str})
_SKIPPED = ("NOP", "EXTENDED_ARG", "KW_NAMES", "NOT_TAKEN", "PRECALL", "JUMP_FORWARD")
_JOINING = ("FORMAT_", "CONVERT_VALUE", "BUILD_STRING", "BUILD_TUPLE", "BINARY_ADD", "BINARY_MOD")
_CALLING = ("CALL", "CALL_KW", "CALL_FUNCTION", "CALL_FUNCTION_KW", "CALL_METHOD")
_SHUFFLING = ("SWAP", "COPY", "ROT_", "DUP_", "UNPACK_", "JUMP_BACKWARD", "JUMP_ABSOLUTE")
#: In place of a call's position: the text is what the function returns.
_RETURNED = -1
_MAX_PENDING = 100


class Formatted(NamedTuple):
    """A text that was made from a stand-in, on its way to one of some calls."""

    frame: FrameType
    line: int
    calls: frozenset[int]


@lru_cache(1000)
def _instructions(code: CodeType) -> tuple[list[dis.Instruction], list[int]]:
    instructions = list(dis.get_instructions(code))
    return instructions, [instruction.offset for instruction in instructions]


def _position(frame: FrameType) -> int:
    """The place of the running instruction among those of its code."""
    instructions, offsets = _instructions(frame.f_code)
    position = bisect_right(offsets, frame.f_lasti) - 1
    return position + 1 if instructions[position].opname == "PRECALL" else position


@lru_cache(1000)
def _receivers(code: CodeType, position: int, height: int = 1) -> frozenset[int] | None:
    """The calls that take the text which an instruction gives, perhaps joined with others. None if
    anything else may. The text lies so high on the stack, with 1 for the top."""
    instructions, offsets = _instructions(code)
    step = instructions[position]
    if step.opname == "JUMP_FORWARD":
        position = offsets.index(step.argval) - 1
    position += 1
    step = instructions[position]
    name = step.opname
    if name in _SKIPPED:
        return _receivers(code, position, height)
    if name.startswith(_SHUFFLING):
        return None
    if name == "RETURN_VALUE":
        return frozenset({_RETURNED})
    height += -(step.arg or 0) - 1 if name == "CALL" else dis.stack_effect(step.opcode, step.arg)
    if name.startswith("POP_JUMP") and height > 0 and step.argval > step.offset:
        one = _receivers(code, position, height)
        other = _receivers(code, offsets.index(step.argval) - 1, height)
        return one | other if one and other else None
    is_lookup = name in ("LOAD_ATTR", "LOAD_METHOD")
    pushed = 1 + dis.stack_effect(step.opcode, step.arg) if is_lookup else 1
    if height > pushed:
        return _receivers(code, position, height)
    if name.startswith(_JOINING) or (name == "BINARY_OP" and step.argrepr in ("+", "%")):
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
        step = _instructions(frame.f_code)[0][_position(frame)]
        is_percent = step.opname == "BINARY_MODULO" or step.argrepr == "%"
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
            _show(values)
            return None
        receive_formatted()
        session = solver()
        was_printing, session.is_printing = session.is_printing, True
        try:
            _show(values)
        finally:
            session.is_printing = was_printing
        return None

    return silent


def _show(values: tuple[object, ...]) -> None:
    """A class's own `__str__` is the user's code like any other, and may draw or raise."""
    for value in values:
        if type(value) not in _PLAIN:
            str(value)

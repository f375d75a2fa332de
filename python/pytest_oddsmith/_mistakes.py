"""Telling a mistake in the rubric from its tripping over a wrong answer, such as `None + 1`."""

from __future__ import annotations

import ast
import dis
import inspect
import linecache
import traceback
import types
from pathlib import Path
from typing import Any

import pytest

from ._rubrics import HIDDEN
from ._submission.interface import Outline, Proxy, Run, Submission

_GRADER = Path(__file__).parent


def is_a_failed_import(error: BaseException) -> bool:
    """`pytest.importorskip` calls it a skip, which would cost every student the line."""
    codes = (frame.f_code for frame, _ in traceback.walk_tb(error.__traceback__))
    return isinstance(error, ImportError) or pytest.importorskip.__code__ in codes


def is_the_rubrics_mistake(error: BaseException, *, has_used_the_code: bool) -> bool:
    """Whether nothing that a student's code gives could have caused this error."""
    if not has_used_the_code or is_a_failed_import(error):
        return True
    if isinstance(error, OSError | SyntaxError):
        return True
    if isinstance(error, NameError):  # a loop over an empty answer may leave a variable unset
        return not isinstance(error, UnboundLocalError)
    if isinstance(error, AttributeError):
        ours = (types.ModuleType, types.FunctionType, type, Submission, Run, Outline)
        return isinstance(error.obj, ours)
    place = error.__traceback__
    assert place
    while place.tb_next:
        place = place.tb_next
    if isinstance(error, TypeError | ValueError) and _is_refused_by_the_grader(place):
        return True
    return isinstance(error, TypeError) and any(
        not _fits(call, place.tb_frame) for call in _calls_at(place)
    )


def place_of(error: BaseException, folder: Path) -> str:
    """As in " at test_dice.py, line 7": the last line in the rubric's folder that it passed."""
    frames = traceback.extract_tb(error.__traceback__)
    ours = [frame for frame in frames if Path(frame.filename).parent in (folder, folder / HIDDEN)]
    return f" at {Path(ours[-1].filename).name}, line {ours[-1].lineno}" if ours else ""


def _is_refused_by_the_grader(place: types.TracebackType) -> bool:
    """Whether one of our own functions raised it on purpose, about its arguments."""
    code = place.tb_frame.f_code
    folder = Path(code.co_filename).parent
    is_ours = folder in (_GRADER, _GRADER / "_submission")
    return is_ours and dis.opname[code.co_code[place.tb_lasti]] == "RAISE_VARARGS"


def _calls_at(place: types.TracebackType) -> list[ast.Call]:
    tree = ast.parse("".join(linecache.getlines(place.tb_frame.f_code.co_filename)))
    calls = [node for node in ast.walk(tree) if isinstance(node, ast.Call)]
    return [call for call in calls if call.lineno <= place.tb_lineno <= (call.end_lineno or 0)]


def _fits(call: ast.Call, frame: types.FrameType) -> bool:
    """False if the function called cannot take these keywords or this many arguments."""
    try:
        signature = inspect.signature(_look_up(call.func, frame))
    except (TypeError, ValueError):  # it is the student's, or tells no signature
        return True
    plain = [argument for argument in call.args if not isinstance(argument, ast.Starred)]
    named = {keyword.arg: None for keyword in call.keywords if keyword.arg}
    is_whole = len(plain) + len(named) == len(call.args) + len(call.keywords)
    try:
        (signature.bind if is_whole else signature.bind_partial)(*plain, **named)
    except TypeError:
        return False
    return True


def _look_up(node: ast.expr, frame: types.FrameType) -> Any:
    """What a name or a dotted name stands for, without running the student's code; or None."""
    if isinstance(node, ast.Name):
        return (frame.f_builtins | frame.f_globals | dict(frame.f_locals)).get(node.id)
    if not isinstance(node, ast.Attribute):
        return None
    owner = _look_up(node.value, frame)
    if isinstance(owner, types.ModuleType):
        return getattr(owner, node.attr, None)
    method = vars(Submission if isinstance(owner, Submission) else Proxy).get(node.attr)
    is_plain = isinstance(method, types.FunctionType)
    if is_plain and (owner is None or isinstance(owner, Submission | Proxy)):
        return types.MethodType(method, object())  # type: ignore[arg-type]
    return None

"""Tells a student why a test of the rubric earned no points."""

from __future__ import annotations

import ast
import linecache
import re
import traceback

import pytest

from ._errors import SubmissionError
from ._submission.interface import Trace
from ._submission.sources import Source
from ._words import excerpt

# What a rubric raises on purpose, to fail a test.
VERDICTS = (AssertionError, SubmissionError, pytest.fail.Exception, pytest.skip.Exception)


def feedback(error: BaseException, trace: Trace, sources: list[Source]) -> str:
    is_java = any(source.language == "java" for source in sources)
    text = _missed_exception(error, trace, is_java) or _bare_assert(error, trace) or _message(error)
    if (
        trace.printed_instead
        and not trace.judges_effects
        and not isinstance(error, SubmissionError)
    ):
        text += f"\n{trace.printed_instead} To give an answer, use return"
        text += ", and declare its type in place of void." if is_java else ", not print."
    if is_java and not isinstance(error, SubmissionError):
        # `None` as a value: after a word, a comma, "=" or a bracket, and not as a sentence begins.
        text = re.sub(r"(?:(?<=[\w,=] )|(?<=[(\[]))None\b", "null", text)
    return _respelled(text, trace.names, "\n".join(source.text for source in sources), is_java)


def _message(error: BaseException) -> str:
    if isinstance(error, AssertionError):
        # pytest adds its own account of an assertion below the rubric's message, and indents it.
        return re.split(r"\nassert ", str(error))[0].replace("\n  ", "\n") or "A check failed."
    if isinstance(error, pytest.skip.Exception):
        return f"Skipped: {error}"
    if isinstance(error, VERDICTS):
        return str(error)
    return f"The rubric could not use what your code gave it ({type(error).__name__}: {error})"


def _bare_assert(error: BaseException, trace: Trace) -> str:
    """The check and its values, if it is an `assert` without a message that has failed."""
    if not isinstance(error, AssertionError):
        return ""
    *_, (frame, line) = traceback.walk_tb(error.__traceback__)
    for node in ast.walk(ast.parse("".join(linecache.getlines(frame.f_code.co_filename)))):
        if isinstance(node, ast.Assert) and node.lineno <= line <= (node.end_lineno or 0):
            break
    else:
        return ""
    if node.msg:
        return ""
    text = [f"This should be true, and is not: {ast.unparse(node.test)}"]
    if isinstance(node.test, ast.Compare) and trace.comparison:
        text.append(f"With the values: {trace.comparison}")
    else:
        names = dict.fromkeys(each.id for each in ast.walk(node) if isinstance(each, ast.Name))
        text += [
            f"{name} is {excerpt(value)}"
            for name in names
            if isinstance(value := frame.f_locals.get(name), int | float | str | list | tuple)
        ]
    return "\n".join(filter(None, [*text, trace.latest]))


def _missed_exception(error: BaseException, trace: Trace, is_java: bool) -> str:
    """What should have been raised, if it is `pytest.raises` that has failed.

    That is read from the locals of its `__exit__`. A student's exception always arrives wrapped in
    a `SubmissionError`, so the wanted kinds are the names in the `match` pattern.
    """
    for frame, _ in traceback.walk_tb(error.__traceback__):
        check = frame.f_locals.get("self")
        if frame.f_code.co_name == "__exit__" and type(check).__name__.startswith("Raises"):
            break
    else:
        return ""
    # Up to pytest 8.3 it is called `match_expr`.
    pattern = getattr(check, "match", None) or getattr(check, "match_expr", "")
    pattern = getattr(pattern, "pattern", pattern) or ""
    names = re.findall(r"\b[A-Z]\w*(?:Error|Exception)\b", pattern)
    # Java's names end in Exception, and Python's in Error.
    fitting = [name for name in names if name.endswith("Exception") == is_java] or names
    wanted = " or ".join(dict.fromkeys(fitting)) or "an exception"
    should = f"should have {'thrown' if is_java else 'raised'} {wanted}"
    if not isinstance(raised := frame.f_locals.get("exc_val"), SubmissionError):
        return f"{trace.latest}; it {should}" if trace.latest else ""
    if raised is not trace.crash:  # the call was never made, or never ended
        return str(raised)
    # Where the right kind was raised, or none is named, it is the message that does not match.
    if pattern and (not fitting or any(name in str(raised) for name in fitting)):
        should += f" that matches {pattern!r}"
    return f"{raised}\nIt {should}."


def _respelled(text: str, names: set[str], code: str, is_java: bool) -> str:
    """With the rubric's snake_case names as the student has them, or as Java would."""
    for name in names:
        if (
            name.islower()
            and "_" in name
            and not re.search(rf"\bdef {name}\b|[\w>\]] {name}\(", code)
        ):
            camel = re.sub(r"(?<=\w)_(\w)", lambda found: found[1].upper(), name)
            if is_java or f"def {camel}(" in code:
                text = re.sub(rf"\b{re.escape(name)}\b", camel, text)
    return text

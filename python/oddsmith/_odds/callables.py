"""Checks that a callable can be a game, and names it."""

from __future__ import annotations

import inspect
import reprlib
from collections.abc import Callable, Iterable
from functools import partial
from types import CoroutineType, GeneratorType
from typing import TypeGuard

RETURN_IT = "if it prints its result, return that too"


def is_function(game: object) -> TypeGuard[Callable[[], object]]:
    """Whether it is a callable other than a class. `solve(SMA)` is a slip for `solve(SMA())`."""
    return callable(game) and not isinstance(game, type)


def name_of(function: object) -> str:
    """Such as "craps", or "race(3)" for a `partial`."""
    if isinstance(function, partial):
        keywords = (f"{key}={_argument(value)}" for key, value in function.keywords.items())
        arguments = [*map(_argument, function.args), *keywords]
        return f"{name_of(function.func)}({', '.join(arguments)})"
    return str(getattr(function, "__name__", type(function).__name__)).strip("<>")


def _argument(value: object) -> str:
    return name_of(value) if callable(value) else reprlib.repr(value)


def check_function(function: Callable[..., object]) -> None:
    """Raises `TypeError` unless a call without arguments can give a result."""
    name = name_of(function)
    if inspect.isgeneratorfunction(function) or inspect.isasyncgenfunction(function):
        raise TypeError(f"{name} is a generator, and a game has one result; use return, not yield")
    if inspect.iscoroutinefunction(function):
        raise TypeError(f"{name} is async, and a game is a plain function; use def, not async def")
    if needed := _needed_arguments(function):
        called = name_of(function.func) if isinstance(function, partial) else name
        raise TypeError(
            f"{name} needs {', '.join(needed)}, and a game is called without arguments; "
            f"give them as in `lambda: {'f' if called == 'lambda' else called}(...)`"
        )


def check_results(name: str, results: Iterable[object]) -> None:
    """Raises `TypeError` if a wrapper, such as a lambda, handed a game on without playing it."""
    for result in results:
        if isinstance(result, GeneratorType | CoroutineType):
            raise TypeError(
                f"{name} returns a {type(result).__name__}, which has not run; "
                "return a number, a word or a tuple"
            )


def _needed_arguments(function: Callable[..., object]) -> list[str]:
    try:
        parameters = inspect.signature(function, follow_wrapped=False).parameters.values()
    except ValueError:  # Some builtins have no signature.
        return []
    return [
        each.name
        for each in parameters
        if each.default is each.empty and each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
    ]

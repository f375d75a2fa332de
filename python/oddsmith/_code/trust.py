"""Functions whose answer depends on their arguments alone: by the user's word, or being cached."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any, NoReturn, ParamSpec, TypeVar

from .._core import is_followed, without_luck
from .current import is_watched, solver
from .findings import refuse
from .layouts import WriteMode
from .stand_ins import kind_of, known

Parameters = ParamSpec("Parameters")
Answer = TypeVar("Answer")


def trusted(function: Callable[Parameters, Answer]) -> Callable[Parameters, Answer]:
    """Gives your word that a function's answer depends on its arguments alone.

    `solve` then lets it use any library, and keep a cache of its own. A draw inside it is an error.
    If the word is false, so are the figures.

    >>> import base64
    >>> @trusted
    ... def prize(symbol):
    ...     return len(base64.b16encode(symbol.encode()))
    >>> solve(lambda: prize("Bell")).mean
    Fraction(8, 1)
    """
    if isinstance(function, staticmethod | classmethod | property | type) or not callable(function):
        raise TypeError(f"@trusted goes directly on a def, not on {function!r}")

    @functools.wraps(function)
    def call(*arguments: Parameters.args, **keywords: Parameters.kwargs) -> Answer:
        if not is_watched():
            return function(*arguments, **keywords)
        return _call_trusted(function, arguments, keywords)  # type: ignore[no-any-return]

    return call


_TRUSTED_CODE = trusted(len).__code__


def is_trusted(function: Any) -> bool:
    return function.__code__ is _TRUSTED_CODE


def _call_trusted(function: Any, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
    session = solver()
    session.is_trusting = True
    try:
        given, named = map(known, arguments), {key: known(it) for key, it in keywords.items()}
        answer = without_luck(functools.partial(function, *given, **named))
    finally:
        session.is_trusting = False
    if not answer:
        name = getattr(function, "__name__", "a function")
        refuse(f"draws inside `{name}`, which is trusted", "draw outside it", ValueError)
    return answer[0]


def checked_cache(cached: Any) -> Callable[..., Any]:
    """In place of a function under `functools.cache`. Each answer is worked out once in each state,
    and must be the same in all of them."""
    answers: dict[Any, tuple[Any, bytes]] = {}
    checked: set[Any] = set()

    def key_of(root: object, with_state: bool) -> bytes:
        session = solver()
        heap = session.memory.heap if with_state else session.memories[0].heap
        with session.layouts.writing(WriteMode.OUTLINE if with_state else WriteMode.RESULT):
            return heap.outline(root, with_state)[0]

    @functools.wraps(cached)
    def call(*arguments: Any, **keywords: Any) -> Any:
        if not is_followed():
            return cached(*arguments, **keywords)
        kinds = map(kind_of, (*arguments, *keywords.values()))  # 1 and 1.0 may differ in answer.
        key, state = (*arguments, ..., *keywords.items(), *kinds), key_of(None, True)
        if (key, solver().memory, state) not in checked:
            answer = without_luck(functools.partial(cached.__wrapped__, *arguments, **keywords))
            if not answer:
                refuse(f"draws inside `{cached.__name__}`, which is cached", "take the cache off")
            outline = key_of(answer[0], False)
            if answers.setdefault(key, (answer[0], outline))[1] != outline or (
                key_of(None, True) != state
            ):
                refuse(
                    f"caches `{cached.__name__}`, which uses changing state", "take the cache off"
                )
            checked.add((key, solver().memory, state))
        value, outline = answers[key]
        if key_of(value, False) != outline:
            refuse(f"changes an answer that `{cached.__name__}` has cached", "change a copy")
        return value

    def manage() -> NoReturn:
        refuse(f"clears or measures the cache of `{cached.__name__}`", "leave that out")

    vars(call).update(cache_clear=manage, cache_info=manage)
    return call

"""What rewritten code calls. It finds this module among its globals, as `rewrite.HELPERS`."""

from __future__ import annotations

import sys
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple

from .current import is_watched, solver
from .deck import Deck
from .findings import Site, restart
from .layouts import attributes_of
from .loops import run
from .luck import FollowedRandom
from .sequences import items, iterable_of
from .stand_ins import identity, known
from .unknowns import is_number

__all__ = ["TypeError", "caught", "identity", "items", "known", "length", "run", "shuffled"]
__all__ += ["folded", "iterable_of", "tail_call"]

# The user's own names may hide these.
length, TypeError = len, TypeError
_FOLDS = frozenset(map(id, (sum, max, min, any, all)))
_NO_TERM = object()


def caught() -> None:
    """A TypeError is about to be handled. It may be the refusal of a stand-in by compiled code."""
    if is_watched():
        solver().note_type_error()


def folded(
    site: Site, function: Any, iterable: Any, terms: Callable[[Any], Any], is_list: bool
) -> Any:
    """`function(term for item in iterable for term in terms(item))`, as a loop if the function is
    one of `_FOLDS`. With `is_list`, the terms are in a list comprehension, which never stops early.
    """
    if id(function) not in _FOLDS or not is_watched() or site in solver().findings.unrolled:
        if is_list:
            return function([term for item in iterable for term in terms(item)])
        return function(term for item in iterable for term in terms(item))
    sequence, place = items(site, iterable), 0
    total: Any = 0 if function is sum else _NO_TERM

    def body() -> int | None:
        nonlocal place, total
        place += 1
        for term in terms(sequence[place - 1]):
            # `sum` rounds floats unlike `+`, and an object may change before its list is whole.
            is_float_sum = function is sum and type(term) is float
            if is_float_sum or ((is_list or function is sum) and not is_number(term)):
                restart(lambda findings: findings.unrolled.add(site))
            if function is sum:
                total += term
            else:
                total = function([term] if total is _NO_TERM else [total, term])
            if not is_list and (total if function is any else function is all and not total):
                return 1
        return None

    kept = ["sequence", "place"] if function is sum else ["sequence", "place", "total"]
    run(site, lambda: place < len(sequence), body, (), (), kept)
    return function([]) if total is _NO_TERM else total


class _TailCall(NamedTuple):
    added: Any
    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    keywords: dict[str, Any]


def tail_call(site: Site, added: Any, function: Any, /, *arguments: Any, **keywords: Any) -> Any:
    """`return added + function(...)`, as a loop. `added` is None if nothing is added.

    This is a trampoline: the outermost call runs the loop, and the inner ones return a `_TailCall`.
    """
    call: Any = _TailCall(added, function, arguments, keywords)
    is_exact = added is None or type(added) in (int, bool, Fraction)
    if not (is_exact and is_watched()) or site in solver().findings.unrolled:
        answer = function(*arguments, **keywords)
        return answer if added is None else added + answer
    if sys._getframe(2).f_code is _call.__code__:
        return call
    total, has_added = added or 0, added is not None
    call = call._replace(added=None)

    def body() -> int | None:
        nonlocal call, total, has_added
        call = _call(call)
        if type(call) is not _TailCall:
            return 1
        if call.added is not None:
            total, has_added, call = total + call.added, True, call._replace(added=None)
        return None

    run(site, lambda: True, body, (), (), ["call"])
    if has_added and type(call) is float:  # A sum of floats depends on how it is grouped.
        restart(lambda findings: findings.unrolled.add(site))
    return total + call if has_added else call


def _call(call: _TailCall) -> Any:
    return call.function(*call.arguments, **call.keywords)


def shuffled(shuffle: Any, get: Callable[[Any], Any], owner: object = None) -> Any:
    """Shuffles the list `get(None)`, and gives what its variable is to hold. If that is an
    attribute of `owner`, it is set here. A list becomes a lazy `Deck` only if nothing else holds
    it, since another holder would not see the shuffle."""
    box = [get(None)]
    is_swapped = getattr(shuffle, "__func__", None) is FollowedRandom.shuffle
    if is_swapped and is_watched() and type(box[0]) is list and solver().may_stand_in():
        # Two references are those of `box` and of the argument.
        holders = sys.getrefcount(box[0]) - 2 - solver().saved_references(id(box[0]))
        attributes = attributes_of(owner) or {}
        names = [name for name, value in attributes.items() if value is box[0]]
        if holders == 1 and (owner is None or names):
            deck = Deck.of(box[0], len(box[0]))
            attributes.update(dict.fromkeys(names, deck))
            return deck
    shuffle(box[0])
    return box[0]

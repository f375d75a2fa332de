"""Turns what a rewritten `for` goes through into a sequence, since a state can hold an index but no
iterator. The loop asks for the length and then for the next item, once a pass."""

from __future__ import annotations

import itertools
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from .current import is_watched, solver
from .deck import ShuffledList
from .findings import Site, restart
from .layouts import held_by

#: For a dict and each of its views, what it gives of an entry.
_PARTS: dict[type, int | slice] = {
    **dict.fromkeys((dict, defaultdict, Counter, type({}.keys())), 0),
    type({}.values()): 1,
    type({}.items()): slice(None),
}


class _Fetched:
    """Any iterable. Asking for the length fetches an item. It cannot be saved."""

    def __init__(self, iterable: Iterable[Any]) -> None:
        self._iterator, self._count, self._item = iter(iterable), 0, None

    def __len__(self) -> int:
        for self._item in self._iterator:  # noqa: B020
            self._count += 1
            break
        return self._count

    def __getitem__(self, index: int) -> Any:
        return self._item


class _Entries:
    """A dict or a view of one. The loop is unrolled if a pass leaves it with other keys."""

    def __init__(self, site: Site, view: Any) -> None:
        self._site, self._part = site, _PARTS[type(view)]
        self._table = view if isinstance(view, dict) else held_by(view)[0]
        self._keys = tuple(dict.keys(self._table))

    def __len__(self) -> int:
        if tuple(dict.keys(self._table)) != self._keys:
            restart(lambda findings: findings.unrolled.add(self._site))
        return len(self._keys)

    def __getitem__(self, index: int) -> Any:
        key = self._keys[index]
        return (key, dict.__getitem__(self._table, key))[self._part]


class _Zipped:
    def __init__(self, *sequences: Any) -> None:
        self._sequences = sequences

    def __len__(self) -> int:
        return min(map(len, self._sequences), default=0)

    def __getitem__(self, index: int) -> tuple[Any, ...]:
        if index >= len(self):
            raise IndexError(index)
        return tuple([sequence[index] for sequence in self._sequences])


def _sequence(site: Site, iterable: Any) -> Any:
    """None if it has no such form."""
    if type(iterable) is range:
        return iterable[: sys.maxsize]
    if type(iterable) in (list, tuple, str, ShuffledList, _Zipped):
        return iterable
    if type(iterable) in _PARTS and is_watched() and site not in solver().findings.unrolled:
        return _Entries(site, iterable)
    return None


def items(site: Site, iterable: Any) -> Any:
    sequence = _sequence(site, iterable)
    return _Fetched(iterable) if sequence is None else sequence


def _count(site: Site, start: object = 0, step: object = 1) -> range | None:
    if type(start) is int and type(step) is int and step:
        return range(start, start + step * sys.maxsize, step)
    return None


def _zip(site: Site, *iterables: object, strict: bool = False) -> _Zipped | None:
    sequences = [_sequence(site, iterable) for iterable in iterables]
    return None if strict or any(it is None for it in sequences) else _Zipped(*sequences)


def _enumerate(site: Site, iterable: object, start: object = 0) -> _Zipped | None:
    return _zip(site, _count(site, start), iterable)


_AS_SEQUENCE: dict[int, Any] = {
    id(itertools.count): _count,
    id(zip): _zip,
    id(enumerate): _enumerate,
}


def iterable_of(site: Site, function: Any, /, *arguments: Any, **keywords: Any) -> Any:
    """What the function gives, or a sequence for `count`, and for `zip` or `enumerate` of some."""
    iterable, as_sequence = function(*arguments, **keywords), _AS_SEQUENCE.get(id(function))
    sequence = as_sequence and as_sequence(site, *arguments, **keywords)
    return iterable if sequence is None else sequence

"""A stand-in for a shuffled list, whose cards are drawn as they are looked at."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from .._core import choose
from .output import Printable
from .stand_ins import StandIn


class ShuffledList(StandIn):
    """Unlike other stand-ins, it changes in place and is part of a state."""

    __slots__ = ()


class Deck(Printable):
    """Each of its `places` is a list with its card, or else is still to be drawn from the `pool`.

    Such a place is None, or an empty list if a slice of the deck shares it.
    """

    def __init__(self, box: list[list[Any]], places: list[Any]) -> None:
        # A state is saved from these two lists, so they are changed, and never replaced.
        self._box, self.places = box, places

    @property
    def pool(self) -> list[Any]:
        return self._box[0]

    @classmethod
    def of(cls, cards: Iterable[Any], count: int) -> ShuffledList:
        """So many of the cards, in a random order."""
        return ShuffledList(cls([list(cards)], [None] * count))

    def shuffle(self, order: Callable[[Any], Any]) -> None:
        """`order` sorts the pool, so that decks with the same cards are one state."""
        if self.places.count(None) == len(self.pool):
            cards = self.pool + [place[0] for place in self.places if place is not None]
        else:
            cards = self.value()
        self._box[0] = sorted(cards, key=order)
        self.places[:] = [None] * len(self.places)

    def _card(self, index: int) -> Any:
        if self.places[index] is None:
            self.places[index] = []
        if not (place := self.places[index]):
            place.append(self.pool.pop(choose(self.pool)))
        return place[0]

    def value(self) -> list[Any]:
        return list(self.on_iter())

    def use(self, operation: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Any:
        cards = self.value()
        try:
            answer = operation(cards, *arguments, **keywords)
        finally:
            self.places[:] = [[card] for card in cards]
        return ShuffledList(self) if answer is cards else answer

    def attribute(self, name: str) -> Any:
        if name == "pop":
            return self._pop
        if name == "append":
            return lambda card: self.places.append([card])
        if name == "copy":
            return self.on_copy
        return partial(self.use, getattr(list, name))

    def kind(self) -> type:
        return list

    def identity(self) -> object:
        return self.places

    def _pop(self, index: int = -1) -> Any:
        if self.places:
            self._card(index)
        return self.places.pop(index)[0]

    def on_copy(self) -> Any:
        return self.on_getitem(slice(None))

    def on_getitem(self, index: Any) -> Any:
        if not isinstance(index, slice):
            return self._card(operator.index(index))
        self.places[index] = [[] if place is None else place for place in self.places[index]]
        return ShuffledList(Deck([self.pool], self.places[index]))

    def on_delitem(self, index: Any) -> None:
        del self.places[index]

    def on_len(self) -> int:
        return len(self.places)

    def on_bool(self) -> bool:
        return bool(self.places)

    def on_iter(self) -> Iterator[Any]:
        index = 0
        while index < len(self.places):
            yield self._card(index)
            index += 1

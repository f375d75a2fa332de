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
    """Each of its `slots` is `[card]`, or else is still to be drawn from the `pool` of unseen
    cards.

    An undrawn slot is None, or `[]` if a slice shares it, so that both will see the same card.
    Drawing a slot when it is first read gives the same distribution as shuffling at the start.
    """

    def __init__(self, box: list[list[Any]], slots: list[Any]) -> None:
        # A state is saved from these two lists, so they are changed, and never replaced. The box
        # holds the pool, which slices share until one of them is shuffled.
        self._box, self.slots = box, slots

    @property
    def pool(self) -> list[Any]:
        return self._box[0]

    @classmethod
    def of(cls, cards: Iterable[Any], count: int) -> ShuffledList:
        """So many of the cards, in a random order."""
        return ShuffledList(cls([list(cards)], [None] * count))

    def shuffle(self, order: Callable[[Any], Any]) -> None:
        """Makes every slot undrawn. `order` sorts the pool, so equal decks are one state."""
        if self.slots.count(None) == len(self.pool):
            cards = self.pool + [slot[0] for slot in self.slots if slot is not None]
        else:
            cards = self.value()
        self._box[0] = sorted(cards, key=order)
        self.slots[:] = [None] * len(self.slots)

    def _card(self, index: int) -> Any:
        if self.slots[index] is None:
            self.slots[index] = []
        if not (slot := self.slots[index]):
            slot.append(self.pool.pop(choose(self.pool)))
        return slot[0]

    def value(self) -> list[Any]:
        return list(self.on_iter())

    def use(self, operation: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Any:
        cards = self.value()
        try:
            answer = operation(cards, *arguments, **keywords)
        finally:
            self.slots[:] = [[card] for card in cards]
        return ShuffledList(self) if answer is cards else answer

    def attribute(self, name: str) -> Any:
        if name == "pop":
            return self._pop
        if name == "append":
            return lambda card: self.slots.append([card])
        if name == "copy":
            return self.on_copy
        return partial(self.use, getattr(list, name))

    def kind(self) -> type:
        return list

    def identity(self) -> object:
        return self.slots

    def _pop(self, index: int = -1) -> Any:
        if self.slots:
            self._card(index)
        return self.slots.pop(index)[0]

    def on_copy(self) -> Any:
        return self.on_getitem(slice(None))

    def on_getitem(self, index: Any) -> Any:
        if not isinstance(index, slice):
            return self._card(operator.index(index))
        self.slots[index] = [[] if slot is None else slot for slot in self.slots[index]]
        return ShuffledList(Deck([self.pool], self.slots[index]))

    def on_delitem(self, index: Any) -> None:
        del self.slots[index]

    def on_len(self) -> int:
        return len(self.slots)

    def on_bool(self) -> bool:
        return bool(self.slots)

    def on_iter(self) -> Iterator[Any]:
        index = 0
        while index < len(self.slots):
            yield self._card(index)
            index += 1

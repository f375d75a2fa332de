"""A copy of a game for a widget to play."""

from __future__ import annotations

from typing import Any, TypeVar, cast

from .._core import Casino, Heap, Machine, SlotMachine
from .casinos import House
from .layouts import CLASS, MODULE, OPAQUE, Global
from .session import reach_of

Game = TypeVar("Game", bound=Machine | Casino)


def twin(game: Game) -> Game:
    """A copy of a machine or a casino, with its own attributes and closures. It shares classes and
    globals, and whatever is a library's."""
    parts: list[Any] = House.of(game).parts if isinstance(game, Casino) else [game]
    reach = reach_of(parts)
    layouts, objects = reach.layouts, reach.objects.values()
    common = [it for it in objects if type(it) is Global or layouts.of(it) in (CLASS, MODULE)]
    opaque = [it for it in objects if layouts.of(it) in (layouts.foreign, OPAQUE)]
    shared = reach.reachable_from(common + opaque) | reach.only_trusted
    shared -= {
        id(it)
        for it in parts
        if layouts.of(it) is not layouts.foreign and not _is_stateless_function(it)
    }
    copies = Heap(layouts.codec, [reach.objects[it] for it in shared]).copy(parts)
    for part, copy in zip(parts, copies, strict=True):
        if isinstance(part, SlotMachine) and part.seed is not None:
            # The copy's seeded plays go on from the same position as the original's.
            native: Any = SlotMachine
            version, position, _ = native.__getstate__(part)["__oddsmith__"]
            native.__setstate__(copy, {"__oddsmith__": (version, position, {})})
    if not isinstance(game, Casino):
        return cast(Game, copies[0])
    strategy = None if game.strategy is None else copies.pop()
    return cast(Game, game.replace(machines=copies, strategy=strategy))


def _is_stateless_function(part: Any) -> bool:
    return getattr(part, "__closure__", True) is None and not (part.__defaults__ or vars(part))

"""The symbols that a search leaves alone."""

from __future__ import annotations

from collections.abc import Hashable, Iterable

from .._core import SlotMachine, items, shown, suggestion
from .._settings import checks
from .._settings.video import each
from .._video import VideoSlot


def scatter_symbols(game: VideoSlot) -> set[Hashable]:
    """Those of the paid spin and those of the free spins."""
    own = game.free_spins.scatter if game.free_spins else None
    return {scatter.symbol for scatter in (*each(game.scatter), *each(own))}


def symbols_of(machine: SlotMachine | VideoSlot) -> list[Hashable]:
    reels = list(machine.reels or ())
    if isinstance(machine, VideoSlot) and machine.free_spins:
        reels += machine.free_spins.reels or ()
    return list(dict.fromkeys(symbol for reel in reels for symbol in reel))


def held_symbols(machine: SlotMachine | VideoSlot, hold: Iterable[Hashable]) -> set[Hashable]:
    given = [hold] if isinstance(hold, str) else items(hold, "hold", "a list of symbols")
    known = symbols_of(machine) if given else []
    for symbol in given:
        if checks.symbol(symbol, "each item of hold") not in known:
            raise ValueError(
                f"cannot hold {shown(symbol)}, which is on no reel{suggestion(symbol, known)}"
            )
    return set(given)

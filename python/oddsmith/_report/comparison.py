"""Several results side by side, and what `tune` changed."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from .._core import SlotMachine, name_of, whole_weights
from .._odds.machine import prize_name
from .._video import VideoSlot
from .._words import counted
from .description import Description, Listing, describe
from .machine import prize_label

_FRACTION = re.compile(r" \(-?\d+/\d+\)$")


def side_by_side(columns: Sequence[tuple[str, object]]) -> Listing:
    """A column for each result under its heading, and a row for each figure that any has."""
    facts = [dict(describe(result).facts) for _, result in columns]
    labels: list[str] = []
    for own in facts:
        place = len(labels)
        for label in reversed(own):
            if label in labels:
                place = labels.index(label)
            else:
                labels.insert(place, label)
    rows = [[label, *(_FRACTION.sub("", own.get(label, "-")) for own in facts)] for label in labels]
    return Listing(["", *(heading for heading, _ in columns)], rows)


def _changes(old: SlotMachine | VideoSlot, new: SlotMachine | VideoSlot) -> Iterator[list[str]]:
    def differing(what: str, before: object, after: object) -> Iterator[list[str]]:
        if before != after:
            yield [what, str(before), str(after)]

    for number, reels in enumerate(zip(old.reels or (), new.reels or (), strict=True), 1):
        if isinstance(old, VideoSlot):
            for stop, symbols in enumerate(zip_longest(*reels, fillvalue="(no stop)")):
                yield from differing(f"reel {number}, stop {stop}", *symbols)
        else:
            before, after = map(whole_weights, reels)
            for symbol, weight in before.items():
                yield from differing(f"reel {number}, weight of {symbol}", weight, after[symbol])
    if isinstance(old, VideoSlot) and isinstance(new, VideoSlot):
        for symbol, row in (old.pays or {}).items():
            for count, pay in row.items():
                yield from differing(prize_label((symbol, count)), pay, new.pays[symbol][count])
    elif isinstance(old, SlotMachine) and isinstance(new, SlotMachine):
        for number, (rule, changed) in enumerate(zip(old.rules, new.rules, strict=True), 1):
            yield from differing(prize_name(rule, number), rule.pays, changed.pays)


def tuning(
    old: SlotMachine | VideoSlot, new: SlotMachine | VideoSlot, odds: Sequence[object]
) -> Description:
    """What changed, and the `odds` before and after."""
    changes = list(_changes(old, new))
    return Description(
        f"{name_of(new)}: {counted(len(changes), 'change')}",
        [],
        [
            Listing(["", "before", "after"], changes),
            side_by_side(list(zip(["before", "after"], odds, strict=True))),
        ],
    )

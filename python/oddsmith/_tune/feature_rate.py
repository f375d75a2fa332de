"""Strips on which free spins start as often as is wanted.

One scatter more or less moves that rate by tens of percent, and one stop more or less on a reel by
one or two. So scatters bring it near, and the reels' lengths do the rest. Stops come and go at a
strip's end, which leaves the others their numbers.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from itertools import islice
from typing import TypeAlias

from .._core import TooCostlyError
from .._odds.video import solve_video
from .._settings.video import each
from .._video import VideoSlot
from .solved import ALLOWANCES
from .symbols import scatter_symbols
from .targets import Targets

Strip: TypeAlias = tuple[Hashable, ...]
Reels: TypeAlias = tuple[Strip, ...]

#: The most scatters, and the most stops, that are added or taken away.
MOST_EDITS = 500
#: On short strips even one stop is coarse, so layouts with up to so many more scatters are tried.
_SPARE_SCATTERS = 5


def with_feature_rate(game: VideoSlot, targets: Targets, held: set[Hashable]) -> VideoSlot:
    """The game with few changes to its strips, so that it meets the `feature_rate` target."""
    editor, wanted = _Editor(game, held), targets.wanted["feature_rate"]
    uncapped, start = game.replace(max_win=None), tuple(map(tuple, game.reels))
    rates: dict[Reels, float] = {}

    def rate(reels: Reels) -> float:
        if reels not in rates:
            try:
                odds = solve_video(uncapped.replace(reels=reels), max(ALLOWANCES))
                rates[reels] = float(odds.feature_rate)
            except TooCostlyError:
                raise
            except ValueError:  # The free spins would never end.
                rates[reels] = math.inf
        return rates[reels]

    def miss(reels: Reels) -> float:
        return abs(rate(reels) - wanted) / targets.tolerance("feature_rate")

    def either_side(reels: Reels, up: Iterator[Reels], down: Iterator[Reels]) -> list[Reels]:
        """Follows the edits that lead to the target, and gives the last two on the way past it."""
        is_low, last = rate(reels) < wanted, [reels]
        for edited in islice(up if is_low else down, MOST_EDITS):
            last = [last[-1], edited]
            if (rate(edited) < wanted) != is_low:
                break
        return last

    if miss(start) < 1:
        return game
    layouts = either_side(start, editor.more_scatters(start), editor.fewer_scatters(start))
    spare = islice(editor.more_scatters(max(layouts, key=rate)), _SPARE_SCATTERS)
    for tier in [layouts, *([it] for it in spare)]:
        found = [reels for reels in tier if miss(reels) < 1] or [
            min(either_side(reels, editor.shorter(reels), editor.longer(reels)), key=miss)
            for reels in tier
        ]
        if met := [reels for reels in found if miss(reels) < 1]:
            return game.replace(reels=min(met, key=lambda reels: _differences(start, reels)))

    possible = [it for it in rates.values() if it < math.inf]
    if min(possible) > wanted:
        reason = "Each reel keeps a scatter and at most doubles; start from longer strips"
    elif max(possible) > wanted:
        reason = "One stop moves it too far; start from longer strips"
    elif len(possible) < len(rates):
        reason = "With more scatters the free spins would never end; award fewer, or set max_spins"
    else:
        reason = "There is no room for more scatters, which are kept a window apart; hold fewer "
        reason += "symbols, or award free spins for fewer scatters"
    nearest = min(possible, key=lambda it: abs(it - wanted))
    raise ValueError(
        f"found no strips with {targets.figure_in_words('feature_rate', wanted)}; the nearest had "
        f"{targets.figure_in_words('feature_rate', nearest)}. {reason}"
    )


def _differences(old: Reels, new: Reels) -> int:
    return sum(
        abs(len(before) - len(after)) + sum(a != b for a, b in zip(before, after, strict=False))
        for before, after in zip(old, new, strict=True)
    )


def _with(reels: Reels, reel: int, strip: Iterable[Hashable]) -> Reels:
    return (*reels[:reel], tuple(strip), *reels[reel + 1 :])


class _Editor:
    """Each public method gives a series of reels, each one edit on from the last.

    The reels take turns, so that they stay alike.
    """

    def __init__(self, game: VideoSlot, held: set[Hashable]) -> None:
        self._rows, self._scatters = game.rows, scatter_symbols(game)
        self._fixed = held | self._scatters
        self._wilds = {wild.symbol for wild in each(game.wild)}
        #: Each reel and symbol that help to start free spins.
        triggers = [
            (reel, scatter.symbol)
            for scatter in each(game.scatter)
            for reel in scatter.reels or range(len(game.reels))
            if scatter.awards and scatter.symbol in game.reels[reel]
        ]
        self._movable = [(reel, symbol) for reel, symbol in triggers if symbol not in held]
        self._reels = sorted({reel for reel, _ in triggers})

    def _fillers(self, strip: Strip) -> Counter[Hashable]:
        """The symbols that make room or fill it: the commoner half of the ordinary ones."""
        counts = Counter(it for it in strip if it not in self._fixed and it not in self._wilds)
        mean = counts.total() / max(len(counts), 1)
        return Counter({symbol: count for symbol, count in counts.items() if count >= mean})

    def _spare_stops(self, strip: Strip) -> list[int]:
        fillers = self._fillers(strip)
        return [stop for stop, symbol in enumerate(strip) if fillers[symbol] > 1]

    def _scatter_stops(self, strip: Strip) -> list[int]:
        return [stop for stop, symbol in enumerate(strip) if symbol in self._scatters]

    def _by_density(self, reels: Reels) -> list[tuple[int, Hashable]]:
        return sorted(self._movable, key=lambda it: reels[it[0]].count(it[1]) / len(reels[it[0]]))

    def more_scatters(self, reels: Reels) -> Iterator[Reels]:
        """A new scatter is as far as can be from the others, and never in view with one."""
        while True:
            for reel, symbol in self._by_density(reels):
                strip, length = reels[reel], len(reels[reel])
                others = self._scatter_stops(strip)
                room = {
                    stop: min(min((stop - it) % length, (it - stop) % length) for it in others)
                    for stop in self._spare_stops(strip)
                }
                if max(room.values(), default=0) >= self._rows:
                    stop = max(room, key=room.__getitem__)
                    yield (reels := _with(reels, reel, [*strip[:stop], symbol, *strip[stop + 1 :]]))
                    break
            else:
                return

    def fewer_scatters(self, reels: Reels) -> Iterator[Reels]:
        while True:
            for reel, symbol in reversed(self._by_density(reels)):
                strip = list(reels[reel])
                if strip.count(symbol) > 1 and (fillers := self._fillers(reels[reel])):
                    strip[strip.index(symbol)] = min(fillers, key=fillers.__getitem__)
                    yield (reels := _with(reels, reel, strip))
                    break
            else:
                return

    def longer(self, reels: Reels) -> Iterator[Reels]:
        """A strip at most doubles. Its new stops repeat its own fillers, from the top."""
        tails = {}
        for reel in self._reels:
            strip, fillers = reels[reel], self._fillers(reels[reel])
            tails[reel] = ([it for it in strip if it in fillers] * len(fillers))[: len(strip)]
        for turn in range(max(map(len, tails.values()), default=0)):
            for reel, tail in tails.items():
                if turn < len(tail):
                    yield (reels := _with(reels, reel, [*reels[reel], tail[turn]]))

    def shorter(self, reels: Reels) -> Iterator[Reels]:
        """It is always a filler that goes: a rarer symbol at the end moves up to take its stop."""
        before = None
        while reels is not before:
            before = reels
            for reel in self._reels:
                strip = list(reels[reel])
                spare, scatters = self._spare_stops(reels[reel]), self._scatter_stops(reels[reel])
                round_the_end = scatters[0] + len(strip) - scatters[-1]
                if spare and strip[-1] not in self._fixed and round_the_end > self._rows:
                    strip[spare[-1]] = strip[-1]
                    yield (reels := _with(reels, reel, strip[:-1]))

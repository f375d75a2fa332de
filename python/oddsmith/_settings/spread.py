"""Lays out a reel's counts of symbols as a strip.

A game file may hold counts, and its odds and seeded play depend on the strip. So what these
functions give must never change.
"""

from collections.abc import Hashable, Mapping

#: The most passes over a strip to even it out.
_PASSES = 50


def spread(counts: Mapping[Hashable, int]) -> tuple[Hashable, ...]:
    """A strip with so many of each symbol, each spread evenly round it."""

    def rarity(symbol: Hashable) -> tuple[int, str]:
        # Other objects may print differently in each run, so they stay in the order given.
        return counts[symbol], str(symbol) if isinstance(symbol, str | int) else ""

    symbols = sorted(filter(counts.get, counts), key=rarity)
    strip = _interleaved([counts[symbol] for symbol in symbols])
    _even_out(strip)
    return tuple(symbols[number] for number in strip)


def _interleaved(counts: list[int]) -> list[int]:
    """Puts each symbol's number in among the earlier ones, by Bresenham's rule."""
    strip: list[int] = []
    for number, count in enumerate(counts):
        earlier, length = iter(strip), len(strip) + count
        strip = [
            number if stop * count % length < count else next(earlier) for stop in range(length)
        ]
    return strip


def _even_out(strip: list[int]) -> None:
    """Swaps neighbours while that lowers the sum, over the symbols, of the mean of 1 / gap."""
    places: dict[int, list[int]] = {}
    for stop, symbol in enumerate(strip):
        places.setdefault(symbol, []).append(stop)
    # For each stop: its symbol's gaps, and which of them lies ahead of it.
    gaps_at: dict[int, tuple[list[int], int]] = {}
    for own in places.values():
        ends = [*own[1:], own[0] + len(strip)]
        gaps = [end - start for start, end in zip(own, ends, strict=True)]
        gaps_at |= {stop: (gaps, ahead) for ahead, stop in enumerate(own)}

    def gain(stop: int, step: int) -> float:
        gaps, index = gaps_at[stop]
        if len(gaps) == 1:
            return 0
        ahead, behind = gaps[index], gaps[index - 1]
        return (1 / ahead + 1 / behind - 1 / (ahead - step) - 1 / (behind + step)) / len(gaps)

    def move(stop: int, step: int) -> None:
        gaps, index = gaps_at[stop]
        gaps[index] -= step
        gaps[index - 1] += step

    for _ in range(_PASSES):
        before = strip.copy()
        for left in range(len(strip)):
            right = (left + 1) % len(strip)
            if strip[left] != strip[right] and gain(left, 1) + gain(right, -1) > 1e-12:
                move(left, 1)
                move(right, -1)
                strip[left], strip[right] = strip[right], strip[left]
                gaps_at[left], gaps_at[right] = gaps_at[right], gaps_at[left]
        if strip == before:
            break

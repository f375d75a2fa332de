"""A video slot as one would write it for numba: lookup tables, and plain loops over them.

The stops come from an inlined xorshift generator, which is quicker than numba's own and than ours.
"""

import math
from typing import Any

import numba
import numpy as np
from oddsmith import Lines, VideoSlot


class Peer:
    """A game of five reels, with its lines starting on the left or with ways."""

    def __init__(self, game: VideoSlot) -> None:
        assert game.wild
        assert game.scatter
        assert game.free_spins
        numbers = {name: n for n, name in enumerate(dict.fromkeys(sum(game.reels, ())))}
        wild = numbers[game.wild.symbol]
        self.cost, self.multiplier = game.cost, game.free_spins.multiplier
        self.lengths = np.array([len(strip) for strip in game.reels], np.uint64)
        # What each reel shows at each stop, in each row.
        shown = np.zeros((5, self.lengths.max(), game.rows), np.int64)
        for reel, strip in enumerate(game.reels):
            for row in range(game.rows):
                shown[reel, : len(strip), row] = np.roll([numbers[it] for it in strip], -row)
        pays = np.zeros((len(numbers), 6), np.int64)
        for name, table in game.pays.items():
            pays[numbers[name]] = _by_count(table, 6)
        cells = 5 * game.rows + 1
        self.scatter = (
            (shown == numbers[game.scatter.symbol]).sum(axis=2),
            _by_count(game.scatter.times_cost, cells) * game.cost,
            _by_count(game.scatter.awards, cells),
        )
        if isinstance(game.scoring, Lines):
            # One lookup a line: each stop holds its digit of every line's index into all the wins.
            digits = [shown[reel][:, np.array(game.scoring.paylines)[:, reel]] for reel in range(5)]
            places = [len(numbers) ** (4 - reel) for reel in range(5)]
            indexes = np.array([it * place for it, place in zip(digits, places, strict=True)])
            wins = _line_wins(pays, wild, game.wild.multiplier)
            self.win, self.tables = _lines, (np.ascontiguousarray(indexes, np.uint32), wins)
        else:
            paid = [numbers[name] for name in game.pays]
            matches = [((shown == symbol) | (shown == wild)).sum(axis=2) for symbol in paid]
            self.win, self.tables = _ways, (np.stack(matches, axis=2).astype(np.uint8), pays[paid])

    def simulate(self, n: int) -> float:
        """The return over `n` rounds."""
        total, _, _ = _rounds(self.win, self.tables, self.scatter, self.lengths, self.multiplier, n)
        return float(total / n / self.cost)

    def enumerate(self) -> tuple[float, float, float]:
        """The return, hit rate and standard deviation, from every stop of the reels."""
        sums = _every_stop(self.win, self.tables, self.scatter, self.lengths.astype(np.int64))
        hits, w, ww, n, nn, wn = sums / self.lengths.prod()
        times = self.multiplier
        mean = times * w / (1 - n)
        square = (times**2 * ww + 2 * times * wn * mean + (nn - n) * mean**2) / (1 - n)
        whole = w + n * mean
        variance = ww + 2 * wn * mean + n * square + (nn - n) * mean**2 - whole**2
        return whole / self.cost, hits, math.sqrt(variance) / self.cost


def _by_count(table: Any, size: int) -> Any:
    return np.maximum.accumulate([table.get(count, 0) for count in range(size)])


def _line_wins(pays: Any, wild: int, multiplier: int) -> Any:
    """The win of every five symbols. The wild must have entries of its own."""
    line = np.indices((len(pays),) * 5).reshape(5, -1)
    wins = np.zeros(line.shape[1], np.int32)
    for symbol, table in enumerate(pays):
        run = np.logical_and.accumulate((line == symbol) | (line == wild))
        mixed = (run & (line == wild)).any(axis=0) & (run & (line != wild)).any(axis=0)
        wins = np.maximum(wins, table[run.sum(axis=0)] * np.where(mixed, multiplier, 1))
    return wins.astype(np.int32)


@numba.njit
def _lines(tables: Any, a: int, b: int, c: int, d: int, e: int) -> Any:
    digits, wins = tables
    win = 0
    for line in range(digits.shape[2]):
        index = digits[0, a, line] + digits[1, b, line] + digits[2, c, line]
        win += wins[index + digits[3, d, line] + digits[4, e, line]]
    return win


@numba.njit
def _ways(tables: Any, a: int, b: int, c: int, d: int, e: int) -> Any:
    """The win by ways, where no run under three pays."""
    matches, pays = tables
    win = 0
    for symbol in range(len(pays)):
        ways = np.int64(matches[0, a, symbol] * matches[1, b, symbol] * matches[2, c, symbol])
        if ways:
            fourth, fifth = np.int64(matches[3, d, symbol]), np.int64(matches[4, e, symbol])
            if not fourth:
                win += ways * pays[symbol, 3]
            elif not fifth:
                win += ways * fourth * pays[symbol, 4]
            else:
                win += ways * fourth * fifth * pays[symbol, 5]
    return win


@numba.njit(inline="always")
def _stop(state: Any, stops: Any) -> Any:
    state ^= state << np.uint64(13)
    state ^= state >> np.uint64(7)
    state ^= state << np.uint64(17)
    return state, (state >> np.uint64(32)) * stops >> np.uint64(32)


@numba.njit
def _rounds(win: Any, tables: Any, scatter: Any, lengths: Any, multiplier: int, n: int) -> Any:
    found, scatter_pays, awards = scatter
    state = np.uint64(88172645463325252)
    total, squares, hits = 0, 0.0, 0
    for _ in range(n):
        payout, left, times = 0, 1, 1
        while left:
            state, a = _stop(state, lengths[0])
            state, b = _stop(state, lengths[1])
            state, c = _stop(state, lengths[2])
            state, d = _stop(state, lengths[3])
            state, e = _stop(state, lengths[4])
            count = found[0, a] + found[1, b] + found[2, c] + found[3, d] + found[4, e]
            payout += times * (win(tables, a, b, c, d, e) + scatter_pays[count])
            left += awards[count] - 1
            times = multiplier
        total += payout
        squares += payout * payout
        hits += payout > 0
    return total, squares, hits


@numba.njit
def _every_stop(win: Any, tables: Any, scatter: Any, lengths: Any) -> Any:
    found, scatter_pays, awards = scatter
    hits = sum_w = sum_ww = sum_n = sum_nn = sum_wn = 0
    for a, b, c, d, e in np.ndindex(lengths[0], lengths[1], lengths[2], lengths[3], lengths[4]):
        count = found[0, a] + found[1, b] + found[2, c] + found[3, d] + found[4, e]
        w, n = win(tables, a, b, c, d, e) + scatter_pays[count], awards[count]
        hits += w + n > 0
        sum_w += w
        sum_ww += w * w
        sum_n += n
        sum_nn += n * n
        sum_wn += w * n
    return np.array([hits, sum_w, sum_ww, sum_n, sum_nn, sum_wn])

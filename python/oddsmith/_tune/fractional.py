"""Weights that meet the targets while they may still be fractions, by Newton's method."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from .search import LOOSENESS, Floats, Search, Setting
from .table import MomentTable

_STEPS = 40
#: How far the logarithm of a weight may move in all.
_REACH = 10


def _newton(
    table: MomentTable, start: Setting, search: Search, logs: Floats, free: NDArray[np.bool_]
) -> Floats | None:
    """Moves the `free` ones among the logarithms of the weights' factors, by the shortest steps."""
    scales = np.array([LOOSENESS, 1, 1])[: len(search.names)]
    logs = logs * free
    passed: list[tuple[float, Floats]] = []
    for _ in range(_STEPS):
        search.count()
        weights = start * np.exp(logs)
        moments = table.moments(weights)
        misses = search.misses(moments)
        if np.abs(misses).max() < 0.5:
            return logs
        chances = weights / table.totals(weights)
        passed.append((float(search.distance(moments)), chances))
        nudged = moments + 1e-6 * (table.given_each_symbol(weights) - moments) * chances[:, None]
        slopes = (search.misses(nudged) - misses[:, None]) * 1e6 * free
        step = np.linalg.lstsq(slopes / scales[:, None], -misses / scales, rcond=1e-6)[0]
        logs = np.clip(logs + step / max(1, np.abs(step).max()), -_REACH, _REACH)
    # It may still be the nearest that the search comes.
    _, chances = min(passed, key=lambda each: each[0])
    search.measure(np.ceil(10_000 * chances).astype(int))
    return None


def fractional_weights(
    table: MomentTable, start: Setting, is_free: NDArray[np.bool_], search: Search, spread: float
) -> Floats | None:
    """Few of them differ from `start`. The search begins at random, about `spread` from there."""
    free = is_free.copy()
    logs = _newton(table, start, search, search.random.normal(0, spread + 0.05, len(start)), free)
    if logs is None:
        return None
    # Only ratios matter, so a reel with no held weight is scaled to leave its middle one alone.
    for reel in np.setdiff1d(table.reel_of, table.reel_of[~is_free]):
        own = logs[table.reel_of == reel]
        logs[table.reel_of == reel] -= np.sort(own)[(len(own) - 1) // 2]
    # Then weights go back to what they were, the least changed first, while the rest can make up.
    failures = 0
    for parameter in np.argsort(np.abs(logs), kind="stable"):
        if not is_free[parameter]:
            continue
        free[parameter] = False
        if (fewer := _newton(table, start, search, logs, free)) is not None:
            logs = fewer
        else:
            free[parameter], failures = True, failures + 1
        if failures == 8:
            break
    weights: Floats = np.exp(logs) * start
    return weights

"""Why a search found no machine, and what to do about it."""

from __future__ import annotations

from .._odds.machine import MachineOdds
from .search import LOOSENESS, Search


def why_not(search: Search, nearest: MachineOdds) -> str:
    reasons = [_cause(search, nearest)]
    taken = -getattr(nearest, "breakdown", {}).get("max win", 0)
    if taken > LOOSENESS * search.targets.tolerance("rtp"):
        reasons.append(f"Its max_win takes {float(taken):.3g} off the return")
    return ". ".join(reasons)


def _cause(search: Search, nearest: MachineOdds) -> str:
    parameters, missed = search.parameters, search.targets.missed(nearest)
    misses = dict(zip(search.names, search.misses(search.reach()), strict=True))
    for name in search.names:
        if misses[name].max() < -1 or misses[name].min() > 1:
            side = "high" if misses[name].max() < 0 else "low"
            return f"No try brought {name} that {side}. {parameters.bounds}"
    if search.is_spent():
        return "The search used all its tries; try another seed, or start nearer to the targets"
    gap = abs(nearest.rtp - search.targets.wanted["rtp"]) / search.targets.tolerance("rtp")
    if len(search.names) == 1 or (missed == ["rtp"] and gap < LOOSENESS):
        return f"Its changes move the return in too large steps; {parameters.finer}"
    return "The targets pull against each other; leave one out, and see where it lands"

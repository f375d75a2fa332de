"""Plots of the odds, with the exact answer drawn over the simulated one.

Each function draws on `ax`, or on a new figure, and returns the matplotlib `Axes`. None changes
the game. Where a game has no exact odds, or they would take long, it draws a simulation instead.
Those that take a list of games compare them, as does a second call with the same `ax`.

>>> plot.ruin(Casino()).get_yscale()
'log'
"""

# `from oddsmith import *` runs these modules, so they import matplotlib and numpy inside functions.
from ._casino import final_reserves, lengths, reserves
from ._machines import convergence, payouts
from ._maze import fortunes, maze
from ._outcomes import outcomes
from ._ruin import ruin
from ._spinner import longest_runs, runs, sectors

__all__ = [
    "convergence",
    "final_reserves",
    "fortunes",
    "lengths",
    "longest_runs",
    "maze",
    "outcomes",
    "payouts",
    "reserves",
    "ruin",
    "runs",
    "sectors",
]

"""The moments of a slot machine for any weights on its reels.

The machine is asked once what each combination pays. Every figure is then a sum over that table,
and linear in the chances on any one reel.
"""

from __future__ import annotations

import math

import numpy as np

from .._code.machines import tabulate
from .._core import SlotMachine, TooCostlyError, cost_of
from .search import Floats, Moments, Setting

MOST_COMBINATIONS = 2_000_000


class MomentTable:
    """Weights are given in one row, reel after reel."""

    def __init__(self, machine: SlotMachine, sizes: list[int]) -> None:
        self.combinations = math.prod(sizes)
        if self.combinations > MOST_COMBINATIONS:
            raise TooCostlyError(
                f"its reels have {self.combinations:,} combinations of symbols, "
                f"and the most is {MOST_COMBINATIONS:,}"
            )
        paid = np.array(tabulate(machine).amounts(), float) / cost_of(machine)
        if len(paid) != self.combinations:
            raise ValueError("a reel has symbols that are equal and yet differ, such as 1 and True")
        self._cells = np.array([paid, paid > 0, paid**2])
        self._ends = np.cumsum(sizes)[:-1]
        self.reel_of = np.repeat(np.arange(len(sizes)), sizes)

    def totals(self, weights: Setting | Floats) -> Floats:
        """For each weight, the sum of its reel's."""
        return np.bincount(self.reel_of, weights)[self.reel_of].astype(float)

    def _chances(self, weights: Setting | Floats) -> list[Floats]:
        return np.split(weights / self.totals(weights), self._ends)

    @staticmethod
    def _summed(cells: Floats, chances: list[Floats]) -> Floats:
        """Sums over the last reels, which have these chances."""
        for reel in reversed(chances):
            cells = cells.reshape(-1, len(reel)) @ reel
        return cells.reshape(3, -1)

    def moments(self, weights: Setting | Floats) -> Moments:
        return self._summed(self._cells, self._chances(weights))[:, 0]

    def given_each_symbol(self, weights: Setting | Floats) -> Moments:
        """For each weight, the moments of the plays that show its symbol on its reel."""
        chances, cells, rows = self._chances(weights), self._cells, []
        for number, reel in enumerate(chances):
            rows.append(self._summed(cells, chances[number + 1 :]).T)
            cells = reel @ cells.reshape(3, len(reel), -1)
        return np.concatenate(rows)

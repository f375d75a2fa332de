"""The exact and the simulated odds of a maze whose doors are picked by the flip of a coin."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from functools import partial

from .._core import World, maze_fortunes, maze_job, maze_mean_and_ruin
from .result import Result, costly
from .simulation import Simulation


class MazeOdds(Result):
    """The exact odds of a girl who picks each door by the flip of a coin, from `solve`.

    For the best that she can do by choosing, see `Room.max_money`.
    """

    _figures = ("mean_fortune", "ruin", "fortunes")
    _world: World

    @costly
    def _mean_and_ruin(self, budget: int) -> list[Fraction]:
        return maze_mean_and_ruin(self._world, budget)

    @costly
    def mean_fortune(self, budget: int) -> Fraction:
        """Her mean final fortune, with a ruin counted as 0."""
        return Fraction(self._figure("_mean_and_ruin", budget)[0])

    @costly
    def ruin(self, budget: int) -> Fraction:
        """The chance that she ends with nothing."""
        return Fraction(self._figure("_mean_and_ruin", budget)[1])

    @costly
    def fortunes(self, budget: int) -> Mapping[int, Fraction]:
        """Each final fortune's chance, in rising order."""
        return dict(maze_fortunes(self._world, budget))


class MazeSample(Result):
    """How `n` simulated walks ended, with each door picked by the flip of a coin, from `simulate`.

    Attributes:
        n: How many walks there were.
        seed: The seed that gives this sample again.
        fortunes: How many walks ended with each fortune, in rising order.
    """

    _figures = ("n", "seed", "mean_fortune", "ruin", "fortunes")
    n: int
    seed: int
    fortunes: Mapping[int, int]

    @property
    def mean_fortune(self) -> float:
        """The mean final fortune, with a ruin counted as 0."""
        return sum(fortune * count for fortune, count in self.fortunes.items()) / self.n

    @property
    def ruin(self) -> float:
        """The share of walks that ended with nothing."""
        return self.fortunes.get(0, 0) / self.n


def solve_world(world: World) -> MazeOdds:
    if not world.girl.game_over:
        world.girl.room.max_money(world.girl.fortune)  # Reports an overflow now, not in `print`.
    return MazeOdds._new(_world=world)


def simulate_world(world: World, simulation: Simulation) -> MazeSample:
    fortunes = simulation.count(partial(maze_job, world), "walks")["fortunes"]
    return MazeSample._new(n=simulation.n, seed=simulation.seed, fortunes=fortunes)

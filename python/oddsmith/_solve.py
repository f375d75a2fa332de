"""`solve` and `simulate`, which pass each kind of game to its own module."""

from __future__ import annotations

from typing import Any

from ._core import choose_seed, whole
from ._results import Result
from ._runs import Run


def solve(game: object, *, spins: int | None = None) -> Result:
    """Work out a game's odds exactly."""
    raise TypeError(f"solve() takes a game, not {game!r}")


def simulate(
    game: object,
    n: int,
    *,
    seed: int | None = None,
    threads: int | None = None,
    executor: Any = None,
    progress: bool | None = None,
) -> Result:
    """Play a game `n` times and count what happens."""
    run = Run(whole(n, "n", 1), choose_seed(seed), threads, executor, progress)
    raise TypeError(f"simulate() takes a game, not {game!r}, for {run}")

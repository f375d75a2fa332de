"""What a simulation needs of a game, to play it in this process or on an executor."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Protocol


class Job(Protocol):
    """A game that is ready to be simulated: a `Job` of the core, or the `Calls` of a function.

    A simulation's plays are split into blocks of `block_size`, each with its own random stream.
    `run` plays the range `blocks` of a simulation of `n` plays, calls `progress` with the number
    of plays done, and gives named histograms.
    """

    @property
    def block_size(self) -> int: ...

    def run(
        self,
        seed: int,
        n: int,
        blocks: tuple[int, int],
        threads: int,
        progress: Callable[[int], None] | None,
    ) -> dict[str, dict[Any, int]]: ...

"""What a simulation needs of a game, to play it here or on an executor."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Protocol


class Job(Protocol):
    """Plays any blocks of a simulation. It is a `Job` of the core, or the `Calls` of a function."""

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

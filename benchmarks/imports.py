"""How long a fresh Python takes to start and import oddsmith, beside icepool."""

import subprocess
import sys
from collections.abc import Iterator

from .timing import Row, in_turns, times

STATEMENTS = ("import icepool", "import oddsmith", "from oddsmith import solve")


def run() -> Iterator[Row]:
    jobs = [
        (lambda _, code=code: subprocess.check_call([sys.executable, "-c", code]), 1)
        for code in STATEMENTS
    ]
    peer, bare, with_solve = (1 / rate for rate in in_turns(*jobs))
    yield times("`import oddsmith`", bare, "`import icepool`", peer, 1)
    yield times("`from oddsmith import solve`", with_solve, "`import icepool`", peer)

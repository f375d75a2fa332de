"""How the benchmarks time work and report it."""

import math
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

#: A function that makes so many plays, and how many to time it on.
Job = tuple[Callable[[int], object], int]


@dataclass(frozen=True)
class Row:
    """One line of the table that `make bench` prints."""

    work: str
    ours: str
    peer: str = ""
    ratio: str = ""
    target: str = ""
    met: bool | None = None


def seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The best wall time of a few runs, so that compiling and a busy moment do not count."""
    best = math.inf
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        best = min(best, time.perf_counter() - start)
    return best


def in_turns(*jobs: Job, turns: int = 7) -> list[float]:
    """The best plays a second of each job. They take turns, as a shared computer's speed drifts."""
    taken = [[n / seconds(partial(work, n), 1) for work, n in jobs] for _ in range(turns)]
    return [max(column) for column in zip(*taken, strict=True)]


def per_second(plays: float) -> str:
    return f"{plays / 1e6:,.0f} M/s" if plays >= 1e8 else f"{plays / 1e6:.3g} M/s"


def duration(time_taken: float) -> str:
    return f"{time_taken:.3g} s" if time_taken >= 1 else f"{time_taken * 1e3:.3g} ms"


def _compared(work: str, ours: str, peer: str, ratio: float, floor: float | None) -> Row:
    times = f"{ratio:,.0f}x" if ratio >= 100 else f"{ratio:.3g}x"
    if floor is None:
        return Row(work, ours, peer, times)
    return Row(work, ours, peer, times, f"at least {floor:g}x", ratio >= floor)


def rates(work: str, ours: float, peer: str, theirs: float, floor: float | None = None) -> Row:
    """Compares two rates. `floor` is the least ratio that meets the target."""
    return _compared(work, per_second(ours), f"{peer}: {per_second(theirs)}", ours / theirs, floor)


def times(work: str, ours: float, peer: str, theirs: float, floor: float | None = None) -> Row:
    """Compares two durations, as how many times faster ours is."""
    return _compared(work, duration(ours), f"{peer}: {duration(theirs)}", theirs / ours, floor)


def two_threads(work: str, play: Callable[..., object], n: int) -> Row:
    """Compares two threads with one."""
    one, two = in_turns(*((partial(play, threads=k), k * n) for k in (1, 2)))
    return rates(f"{work} on two threads", two, "one thread", one, 1.7)


def growth(work: str, small: float, large: float) -> Row:
    """Compares the durations of a job and of one ten times its size."""
    ratio = large / small
    peer = f"a tenth the size: {duration(small)}"
    return Row(work, duration(large), peer, f"{ratio:.3g}x", "about 10x", ratio < 15)


def peak_megabytes(code: str) -> float:
    """The most memory that a fresh Python holds while it runs `code` (Linux)."""
    status = "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    script = f"from oddsmith import *\n{code}\n{status}"
    return int(subprocess.check_output([sys.executable, "-c", script]).split()[-1]) / 1024


def memory(work: str, large: str, peer: str, small: str, ceiling: float) -> Row:
    """Compares the peak memory of two pieces of code. `ceiling` is the highest ratio allowed."""
    ours, theirs = peak_megabytes(large), peak_megabytes(small)
    ratio = ours / theirs
    sizes = f"{ours:.0f} MB", f"{peer}: {theirs:.0f} MB"
    return Row(work, *sizes, f"{ratio:.3g}x", f"at most {ceiling:g}x", ratio <= ceiling)

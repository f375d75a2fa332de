"""How long Ctrl-C takes to be answered."""

import _thread
import signal
import threading
import time
from collections.abc import Callable, Iterator

from oddsmith import SMC, Casino, Rule, SlotMachine, simulate, solve

from .timing import Row, duration


def delay(work: Callable[[], object]) -> float:
    """Seconds from when Ctrl-C is due, which counts the wait for the interpreter's lock too."""
    due = time.perf_counter() + 0.3
    threading.Timer(0.3, _thread.interrupt_main).start()
    try:
        work()
    except KeyboardInterrupt:
        return time.perf_counter() - due
    raise RuntimeError("the work ended before it was interrupted")


def run() -> Iterator[Row]:
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    coin = SlotMachine([[0, 1]], rules=[Rule(2, pattern=[1])])
    long = Casino([coin], tokens=10**12, goal=10**13)
    wide = SlotMachine([range(10**4)] * 50, rules=[Rule(1, alike=[4, 3])])
    work = [
        lambda: simulate(SMC(), 10**15),
        lambda: simulate(long, 1),
        long.visit,
        lambda: solve(wide),
        lambda: solve(Casino([coin], tokens=500, max_attempts=2 * 10**6)),
    ]
    worst = max(map(delay, work))
    yield Row(
        "Ctrl-C, the slowest of five kinds of work", duration(worst), "", "", "0.2 s", worst < 0.2
    )

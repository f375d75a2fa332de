"""Python exits cleanly while a daemon thread is inside a call."""

import subprocess
import sys

import pytest

PROGRAM = """
import atexit, threading, time

atexit.register(lambda: print(solve(SMA()).rtp))  # It runs after oddsmith's own, and must work.

from oddsmith import *

begun = threading.Event()
begin = trusted(begun.set)

class Slow(SlotMachine):
    reels = [range(10)] * 7

    def payout(self, symbols):
        begin()
        return sum(range(999)) % 3

class Stuck(Slow):
    def payout(self, symbols):
        begin()
        while True:
            pass

class Impure(Slow):
    pure = False

def again_and_again():
    while True:
        {call}

threading.Thread(target=again_and_again, daemon=True).start()
begun.wait(30)
time.sleep(0.05)

class Lingering:
    def __del__(self, lock=threading.Lock()):
        # The daemon thread gets its turn while Python shuts down. Windows cannot `sleep` by then.
        lock.acquire()
        lock.acquire(timeout=0.05)

last = Lingering()
"""
CALLS = [
    "solve(Slow())",
    "solve(Stuck())",
    "simulate(Impure(), 10**12)",
    "Slow().play()",
    "Stuck().play()",
    "begun.set(); Slow()",
    "begun.set(); SlotMachine([{'a': 0.25, 'b': 0.5}]).replace(cost=2)",
    "begun.set(); GameSpinner(str(sum(range(n))) for n in range(99))",
    "Casino([Slow()], goal=None, max_attempts=10**7).visit()",
    "probability(SMC(), Slow().payout)",
    "begun.set(); simulate(SMC(), 10**15, threads=1, progress=False)",
]


@pytest.mark.slow
@pytest.mark.parametrize("call", CALLS)
def test_a_daemon_thread_does_not_spoil_the_exit(call):
    program = PROGRAM.format(call=call)
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "27/4\n", "")

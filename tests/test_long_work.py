"""Long work can be interrupted, lets other threads run, and shows its progress."""

import _thread
import sys
import threading
import time
import traceback

import pytest
from games import Lucky, coin, paying, unsolved
from oddsmith import (
    SMC,
    Casino,
    Rule,
    SlotMachine,
    best_strategy,
    plot,
    probability,
    simulate,
    solve,
)


def wide_machine(payout):
    machine = SlotMachine([range(12)] * 7)
    machine.payout = payout
    return machine


def impure(machine):
    machine.pure = False
    return machine


LONG_CASINO = Casino([paying({0: 1, 2: 1})] * 999, tokens=10**12, goal=10**13)
MANY_PAYOUTS = paying(dict.fromkeys(range(0, 999, 3), 1) | {0: 55_000, 2: 1})
WORK = {
    "spins": lambda: simulate(SMC(), 10**15),
    "one simulated visit": lambda: simulate(LONG_CASINO, 1),
    "a visit": LONG_CASINO.visit,
    "call by call": lambda: simulate(impure(SMC()), 10**12),
    "a table of rules": lambda: solve(SlotMachine([range(10**4)] * 50, rules=[Rule(1, alike=3)])),
    "spins reel by reel": lambda: simulate(unsolved(), 10**15),
    "a table of a built-in function": lambda: solve(wide_machine(sum)),
    "an event": lambda: probability(wide_machine(sum), sum),
    "elimination": lambda: solve(Casino([MANY_PAYOUTS], goal=2 * 10**6)),
    "attempt by attempt": lambda: solve(Casino([coin()], tokens=500, max_attempts=10**12)),
    "a strategy": lambda: best_strategy(Casino([MANY_PAYOUTS, Lucky()], goal=10**5)),
}


@pytest.mark.parametrize("name", WORK)
@pytest.mark.usefixtures("interruptible")
def test_another_thread_runs_meanwhile_and_its_ctrl_c_stops_the_work(name):
    finished = []

    def press_ctrl_c():
        # Each of these naps needs the interpreter's lock again.
        for _ in range(5):
            time.sleep(0.02)
        _thread.interrupt_main()

    def work():
        threading.Thread(target=press_ctrl_c).start()
        finished.append(WORK[name]())
        time.sleep(60)

    with pytest.raises(KeyboardInterrupt) as caught:
        work()
    assert not finished
    assert caught.value.__context__ is None


@pytest.mark.parametrize("verb", [solve, lambda game: simulate(game, 5), plot.outcomes])
def test_an_interrupt_shows_the_users_lines_alone(verb):
    def game():
        raise KeyboardInterrupt
        return 1

    with pytest.raises(KeyboardInterrupt) as caught:
        verb(game)
    frames = traceback.extract_tb(caught.tb)
    assert frames[-1].line == "raise KeyboardInterrupt"
    others = {frame.name for frame in frames if frame.filename != __file__}
    assert others == (set() if sys.version_info >= (3, 11) else {"call"})


def test_the_bar_shows_only_when_asked_for_or_watched(capsys):
    simulate(SMC(), 10**6)
    simulate(SMC(), 10**6, progress=False)
    assert capsys.readouterr().err == ""
    for machine in (SMC(), impure(SMC())):
        simulate(machine, 1000, progress=True)
        shown = capsys.readouterr()
        assert "100%" in shown.err
        assert shown.out == ""

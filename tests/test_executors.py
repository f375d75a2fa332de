"""One seed gives one result: on any number of threads, in other processes and on Dask."""

import _thread
import enum
import multiprocessing
import os
import random
import sys
import threading
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pytest
from distributed import Client, LocalCluster
from games import Jackpot, every_game, paying
from hypothesis import given, settings
from hypothesis import strategies as st
from oddsmith import SMC, Casino, SlotMachine, simulate
from oddsmith._odds import executors


def games():
    class Local(SlotMachine):
        """No worker could import this, as with a class in a notebook."""

        reels = ({"a": 1, "b": 10**7}, ["a", "b", "c"], range(99))

        def payout(self, symbols):
            return symbols[2] % 4

    picky = Casino([Local(), SMC()], strategy=lambda reserve: "Local" if reserve % 3 else "SMC")

    class Side(enum.Enum):
        HEADS, TAILS = 1, 2

    def toss():
        return [random.choice(list(Side)), random.randint(1, 3)]

    local = {
        "local class": (Local(), 2_500_001),
        "lambda": (picky, 2001),
        "function": (toss, 25_001),
    }
    return every_game() | local


@pytest.mark.parametrize("name", games())
@settings(max_examples=3)
@given(seed=st.integers(0, 2**300))
def test_threads_change_nothing(name, seed):
    game, n = games()[name]
    one, two, seven = (simulate(game, n, seed=seed, threads=threads) for threads in (1, 2, 7))
    assert one == two == seven


@pytest.fixture(scope="module")
def dask():
    if sys.platform == "win32" and "WINEPREFIX" in os.environ:
        pytest.skip("a Dask cluster stalls under wine")
    settings = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(n_workers=2, **settings) as cluster, Client(cluster) as client:
        yield client


@pytest.fixture(scope="module", params=["threads", "fork", "spawn", "dask", "dask's executor"])
def executor(request):
    if request.param.startswith("dask"):
        client = request.getfixturevalue("dask")
        yield client if request.param == "dask" else client.get_executor()
    elif request.param == "threads":
        with ThreadPoolExecutor(3) as pool:
            yield pool
    else:
        if request.param not in multiprocessing.get_all_start_methods():
            pytest.skip(f"no {request.param} here")
        simulate(SMC(), 10**7, threads=4)  # A lasting thread pool would now hang a forked child.
        with ProcessPoolExecutor(2, multiprocessing.get_context(request.param)) as pool:
            yield pool


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize("name", games())
@pytest.mark.slow
def test_an_executor_changes_nothing(name, executor):
    game, n = games()[name]
    assert simulate(game, n, seed=1, executor=executor) == simulate(game, n, seed=1)


def test_a_function_that_cannot_be_sent_is_refused():
    lock = threading.Lock()
    with ThreadPoolExecutor(1) as pool, pytest.raises(TypeError, match="leave out executor="):
        simulate(lambda: lock.locked(), 9, executor=pool)


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.slow
def test_a_function_that_keeps_state_is_refused(executor):
    pot = [0]

    def rollover():
        pot[0] += random.randint(1, 6)
        return pot[0] % 10

    with pytest.raises(ValueError, match=r"rollover keeps state from call to call.*leave out exec"):
        simulate(rollover, 5000, seed=1, executor=executor)
    assert pot == [0]
    assert simulate(rollover, 5000, seed=1).n == 5000


@pytest.mark.slow
def test_a_worker_killed_mid_run_changes_nothing(dask, monkeypatch):
    victim = next(iter(dask.run(os.getpid).values()))
    reports, spread = [], executors.spread

    def spread_and_kill(task, size, executor, advance):
        def report(done):
            if done > task.n / 10 and not reports:
                os.kill(victim, 9)
                reports.append(done)

        return spread(task, size, executor, report)

    monkeypatch.setattr(executors, "spread", spread_and_kill)
    n = 2 * 10**9
    assert simulate(SMC(), n, seed=1, executor=dask) == simulate(SMC(), n, seed=1)
    assert reports[0] < n
    assert victim not in dask.run(os.getpid).values()


class Stalling(ThreadPoolExecutor):
    """Runs twenty tasks. Later ones wait for ever, and the user presses Ctrl-C."""

    def __init__(self):
        super().__init__(2)
        self.futures, self.most_open = [], 0

    def submit(self, *arguments):
        self.futures.append(super().submit(*arguments) if len(self.futures) < 20 else Future())
        self.most_open = max(self.most_open, sum(not future.done() for future in self.futures))
        if len(self.futures) == 24:
            threading.Timer(0.5, _thread.interrupt_main).start()
        return self.futures[-1]


@pytest.mark.usefixtures("interruptible")
def test_few_tasks_are_in_flight_and_ctrl_c_cancels_them(monkeypatch, capsys):
    monkeypatch.setattr(executors, "TASK_SECONDS", 0.02)
    with Stalling() as pool, pytest.raises(KeyboardInterrupt):
        simulate(SMC(), 10**13, executor=pool, progress=True)
    assert pool.most_open == 4
    assert [future.cancelled() for future in pool.futures[20:]] == [True] * 4
    assert "of 10 trillion plays" in capsys.readouterr().err


def test_a_workers_error_comes_back():
    with ThreadPoolExecutor(1) as pool, pytest.raises(OverflowError, match="reserve"):
        simulate(Casino([paying({2**62: 1})], goal=None, max_attempts=9), 1, executor=pool)


def test_a_worker_of_another_version_is_refused():
    with pytest.raises(RuntimeError, match="install the same"):
        executors.play(executors.Task(b"", seed=1, n=1, threads=1, version="0.0.0"), 0, 1)


def test_what_cannot_be_sent_is_refused():
    impure = Jackpot()
    impure.pure = False
    with ThreadPoolExecutor(1) as pool:
        for game in (impure, Casino([impure]), Casino(strategy=at_random)):
            with pytest.raises(ValueError, match=r"impure.*executor"):
                simulate(game, 10, executor=pool)
    with pytest.raises(TypeError, match="executor must be"):
        simulate(SMC(), 10, executor=4)


def at_random(reserve):
    return np.random.choice(["SMA", "SMB"])

import faulthandler
import gc
import os
import signal
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

os.environ["MPLBACKEND"] = "Agg"
settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=[*HealthCheck]
)
settings.load_profile("seeded")


@pytest.fixture
def capped():
    """Ends a test that runs away, before it takes the computer along: at five minutes, and on
    Linux at 2 GB more than the process has now."""
    faulthandler.dump_traceback_later(300, exit=True, file=sys.__stderr__)
    if sys.platform == "linux":
        import resource

        before = resource.getrlimit(resource.RLIMIT_AS)
        cap = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize() + 2**31
        resource.setrlimit(resource.RLIMIT_AS, (min(cap, before[0] % 2**64), before[1]))
    yield
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_AS, before)
    faulthandler.cancel_dump_traceback_later()


@pytest.fixture
def interruptible():
    """Lets Ctrl-C reach the test. A job started in the background ignores it, and Python drops one
    that lands in code run by the garbage collector, such as Hypothesis's callback."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    gc.disable()
    yield
    gc.enable()
    signal.signal(signal.SIGINT, before)

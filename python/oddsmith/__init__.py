"""Games of chance to play, simulate, solve exactly and grade.

>>> from oddsmith import SMB, Casino, simulate, solve
>>> print(Casino().visit(seed=7))  # one line a win, then the tokens used
>>> solve(SMB()).rtp  # the exact return, as a fraction
>>> simulate(Casino(), 10**6)  # a million visits
"""

from ._core import (
    SMA,
    SMB,
    SMC,
    Casino,
    Machine,
    Play,
    Rule,
    SlotMachine,
    TooCostlyError,
    Visit,
    Win,
)
from ._core import __version__ as __version__
from ._machines import MachineOdds, MachineSample, PrizeOdds, probability
from ._solve import simulate, solve
from ._strategy import best_strategy
from ._visits import VisitOdds, VisitSample

__all__ = [
    "SMA",
    "SMB",
    "SMC",
    "Casino",
    "Machine",
    "MachineOdds",
    "MachineSample",
    "Play",
    "PrizeOdds",
    "Rule",
    "SlotMachine",
    "TooCostlyError",
    "Visit",
    "VisitOdds",
    "VisitSample",
    "Win",
    "best_strategy",
    "probability",
    "simulate",
    "solve",
]

"""Games of chance to play, simulate, solve exactly and grade."""

from ._core import Machine, TooCostlyError
from ._core import __version__ as __version__
from ._machines import MachineOdds, MachineSample, PrizeOdds
from ._solve import simulate, solve

__all__ = [
    "Machine",
    "MachineOdds",
    "MachineSample",
    "PrizeOdds",
    "TooCostlyError",
    "simulate",
    "solve",
]

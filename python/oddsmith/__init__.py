"""Games of chance to play, simulate, solve exactly and grade.

>>> from oddsmith import SMB, Casino, simulate, solve
>>> print(Casino().visit(seed=7))  # one line a win, then the tokens used
>>> solve(SMB()).rtp  # the exact return, as a fraction
>>> simulate(Casino(), 10**6)  # a million visits
"""

from . import plot
from ._code.trust import trusted
from ._core import (
    SMA,
    SMB,
    SMC,
    Anywhere,
    Cascade,
    Casino,
    Clusters,
    ElfRoom,
    FreeSpins,
    GameSpinner,
    Girl,
    Lines,
    Machine,
    MonsterRoom,
    Picture,
    Play,
    Prize,
    Room,
    Round,
    Rule,
    Scatter,
    SlotMachine,
    Step,
    TooCostlyError,
    VideoSlot,
    Visit,
    Ways,
    Wild,
    Win,
    WizardRoom,
    World,
    random_maze,
)
from ._core import __version__ as __version__
from ._files import load, save
from ._odds import simulate, solve
from ._odds.casino import VisitOdds, VisitSample
from ._odds.function import Odds, Sample
from ._odds.machine import MachineOdds, MachineSample, PrizeOdds, probability
from ._odds.maze import MazeOdds, MazeSample
from ._odds.spinner import SpinnerOdds, SpinnerSample, WaitOdds
from ._odds.video import FeatureOdds, VideoOdds
from ._strategy import best_strategy
from ._tune import tune
from ._widgets import widget

__all__ = [
    "SMA",
    "SMB",
    "SMC",
    "Anywhere",
    "Cascade",
    "Casino",
    "Clusters",
    "ElfRoom",
    "FeatureOdds",
    "FreeSpins",
    "GameSpinner",
    "Girl",
    "Lines",
    "Machine",
    "MachineOdds",
    "MachineSample",
    "MazeOdds",
    "MazeSample",
    "MonsterRoom",
    "Odds",
    "Picture",
    "Play",
    "Prize",
    "PrizeOdds",
    "Room",
    "Round",
    "Rule",
    "Sample",
    "Scatter",
    "SlotMachine",
    "SpinnerOdds",
    "SpinnerSample",
    "Step",
    "TooCostlyError",
    "VideoOdds",
    "VideoSlot",
    "Visit",
    "VisitOdds",
    "VisitSample",
    "WaitOdds",
    "Ways",
    "Wild",
    "Win",
    "WizardRoom",
    "World",
    "best_strategy",
    "load",
    "plot",
    "probability",
    "random_maze",
    "save",
    "simulate",
    "solve",
    "trusted",
    "tune",
    "widget",
]

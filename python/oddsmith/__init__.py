"""Games of chance to play, simulate, solve exactly and grade.

>>> from oddsmith import SMB, Casino, simulate, solve
>>> print(Casino().visit(seed=7))  # one line a win, then the tokens used
>>> solve(SMB()).rtp  # the exact return, as a fraction
>>> simulate(Casino(), 10**6)  # a million visits
"""

import importlib as _importlib
import typing as _typing

from ._core import (
    SMA,
    SMB,
    SMC,
    Casino,
    ElfRoom,
    GameSpinner,
    Girl,
    Machine,
    MonsterRoom,
    Picture,
    Play,
    Room,
    SlotMachine,
    TooCostlyError,
    Visit,
    Win,
    WizardRoom,
    World,
    random_maze,
)
from ._core import __version__ as __version__

#: The modules that load on first use, each with its public names. So does `plot`.
_LAZY = {
    "._code.trust": ("trusted",),
    "._files": ("load", "save"),
    "._odds": ("simulate", "solve"),
    "._odds.casino": ("VisitOdds", "VisitSample"),
    "._odds.function": ("Odds", "Sample"),
    "._odds.machine": ("MachineOdds", "MachineSample", "PrizeOdds", "probability"),
    "._odds.maze": ("MazeOdds", "MazeSample"),
    "._odds.spinner": ("SpinnerOdds", "SpinnerSample", "WaitOdds"),
    "._odds.video": ("FeatureOdds", "VideoOdds"),
    "._settings": (
        "Anywhere",
        "Cascade",
        "Clusters",
        "FreeSpins",
        "Lines",
        "Rule",
        "Scatter",
        "Ways",
        "Wild",
    ),
    "._strategy": ("best_strategy",),
    "._tune": ("tune",),
    "._video": ("Prize", "Round", "Step", "VideoSlot"),
    "._widgets": ("widget",),
}

if _typing.TYPE_CHECKING:
    from . import plot
    from ._code.trust import trusted
    from ._files import load, save
    from ._odds import simulate, solve
    from ._odds.casino import VisitOdds, VisitSample
    from ._odds.function import Odds, Sample
    from ._odds.machine import MachineOdds, MachineSample, PrizeOdds, probability
    from ._odds.maze import MazeOdds, MazeSample
    from ._odds.spinner import SpinnerOdds, SpinnerSample, WaitOdds
    from ._odds.video import FeatureOdds, VideoOdds
    from ._settings import Anywhere, Cascade, Clusters, FreeSpins, Lines, Rule, Scatter, Ways, Wild
    from ._strategy import best_strategy
    from ._tune import tune
    from ._video import Prize, Round, Step, VideoSlot
    from ._widgets import widget
else:  # Type checkers would take every misspelt name for one that this finds.

    def __getattr__(name: str) -> object:
        if name == "plot":
            return _importlib.import_module(".plot", __name__)
        for module, names in _LAZY.items():
            if name in names:
                globals()[name] = getattr(_importlib.import_module(module, __name__), name)
                return globals()[name]
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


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

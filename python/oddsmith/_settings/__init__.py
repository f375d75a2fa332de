"""The settings of games, as frozen dataclasses.

A setting is one field. Its check, its `repr`, its pickle and its key in a game file all follow from
that field, and the bindings read it by name. How settings fit together is checked by the core.
"""

from .record import Record
from .rule import Rule
from .video import Anywhere, Cascade, Clusters, FreeSpins, Lines, Scatter, Ways, Wild

__all__ = [
    "Anywhere",
    "Cascade",
    "Clusters",
    "FreeSpins",
    "Lines",
    "Record",
    "Rule",
    "Scatter",
    "Ways",
    "Wild",
]

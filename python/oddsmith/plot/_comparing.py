"""Several games in one plot: given in a list, or drawn one after another on the same axes."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from .._code.session import warn
from .._odds.identity import variables
from .._words import elided
from ._canvas import Canvas, Style

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Data = TypeVar("Data")

_DASHES, _HATCHES = ("-", "--", ":", "-."), ("", "///", "...", "xxx")


@dataclass(frozen=True)
class Entry(Generic[Data]):
    """One game of a plot, with the `data` to draw and the words that describe it."""

    game: object
    data: Data
    #: Words that may tell it from other games, such as "from 50 tokens". Every entry of a plot has
    #: the same traits in the same order, with "" for one that does not apply.
    traits: Sequence[str]
    #: Its figures in words, such as "mean 12.5".
    figures: Sequence[str]
    #: A figure that leads its line in a comparison's legend. A plot of one game leaves it out.
    headline: str = ""


@dataclass(frozen=True)
class Series(Generic[Data]):
    """An entry's data with its legend label and styles. A game on its own has no label."""

    data: Data
    label: str
    line: Style
    fill: Style


class Comparison(Canvas, Generic[Data]):
    """A canvas for some games. It takes over those that the same plot drew on these axes before."""

    def __init__(self, ax: Axes | None, plot: str, entries: Sequence[Entry[Data]]) -> None:
        super().__init__(ax)
        earlier = vars(self.ax).get("_oddsmith")
        if earlier is not None and earlier.plot == plot and earlier._erase():
            entries = [*earlier.entries, *entries]
        self.plot, self.entries = plot, entries
        self.is_one = len(entries) == 1
        self._users_artists = {*self.ax.get_children(), *self.ax.containers}
        self._our_artists: list[Any] = []

        by_trait = list(zip(*(entry.traits for entry in entries), strict=True))
        #: The traits that all the games have.
        self.shared = [trait[0] for trait in by_trait if len(set(trait)) == 1 and trait[0]]
        self.series: list[Series[Data]] = []
        for place, (entry, name) in enumerate(zip(entries, _names(entries), strict=True)):
            figures = ", ".join(filter(None, [entry.headline, *entry.figures]))
            label = f"{name}: {figures}" if figures else name
            # Once the colours run out, each further round of them gets other dashes and hatches.
            lap, colour = divmod(place, len(self.colours))
            line = {"color": self.colours[colour], "ls": _DASHES[lap % 4]}
            fill = {"fc": self.colours[colour], "hatch": _HATCHES[lap % 4]}
            # matplotlib leaves a label that starts with an underscore out of the legend.
            if label.startswith("_"):
                label = "\N{ZERO WIDTH SPACE}" + label
            self.series.append(Series(entry.data, "" if self.is_one else label, line, fill))
        self.legend_rows = 0 if self.is_one else len(entries) + 1

    def subject(self, several: str) -> str:
        """For a title: the name of a lone game, or else these words, such as "each machine"."""
        return self.shared[0] if self.is_one and self.shared else several

    def _erase(self) -> bool:
        """Takes this plot off its axes, and leaves the user's own. False if it is gone already."""
        present = {*self.ax.get_children(), *self.ax.containers}
        if not (parts := [part for part in self._our_artists if part in present]):
            return False
        self.ax.containers[:] = [bars for bars in self.ax.containers if bars not in parts]
        for part in parts:
            if not isinstance(part, tuple):
                part.remove()
        return True

    def finish(self, title: str, findings: Sequence[str], x: str, y: str, **legend: Any) -> Axes:
        """A lone game's figures follow the `findings`. Those of several are in the legend."""
        figures = self.entries[0].figures if self.is_one else []
        ax = super().finish(title, [*findings, *figures], x, y, **legend)
        drawn = [*ax.lines, *ax.patches, *ax.collections, *ax.texts, *ax.containers]
        self._our_artists = [part for part in drawn if part not in self._users_artists]
        vars(ax)["_oddsmith"] = self
        return ax


def _names(entries: Sequence[Entry[Any]]) -> list[str]:
    """A different name for each game: the traits in which the games differ, and where those are
    not enough, a variable such as "stake=16", or else the game's place in the list."""
    by_trait = list(zip(*(entry.traits for entry in entries), strict=True))
    differing = [trait for trait in by_trait if len(set(trait)) > 1]
    if not all(any(trait[place] for trait in differing) for place in range(len(entries))):
        differing.insert(0, by_trait[0])  # The first trait is never empty.
    names = [", ".join(filter(None, traits)) for traits in zip(*differing, strict=True)]

    places_by_name = defaultdict(list)
    for place, name in enumerate(names):
        places_by_name[name].append(place)
    for places in places_by_name.values():
        if len(places) > 1:
            settings = _differing_variables([entries[place].game for place in places])
            for place, setting in zip(places, settings, strict=True):
                names[place] += f" ({setting if settings.count(setting) == 1 else place + 1})"
    return names


def _differing_variables(games: Sequence[object]) -> list[str]:
    """For each game, up to two short variables that tell it from the others, as in "stake=16"."""
    tables: list[dict[str, str]] = [{} for _ in games]
    for game, table in zip(games, tables, strict=True):
        for name, value in variables(game):
            is_small = isinstance(value, int | float | Fraction) and -1e15 < value < 1e15
            is_public = name.isidentifier() and not name.startswith("_")
            if is_public and (is_small or isinstance(value, str)):
                table.setdefault(name, f"{name}={elided(value, 16)}")
    chosen: list[list[str]] = [[] for _ in games]
    for name in tables[0]:
        longer = [
            [*words, table.get(name, "")] for words, table in zip(chosen, tables, strict=True)
        ]
        tells_more = len(set(map(tuple, longer))) > len(set(map(tuple, chosen)))
        if tells_more and len(chosen[0]) < 2 and all(name in table for table in tables):
            chosen = longer
    return [", ".join(words) for words in chosen]


def single_game_canvas(ax: Axes | None, plot: str) -> Canvas:
    """The canvas of a plot that has room for one game only."""
    canvas = Canvas(ax)
    if canvas.ax.has_data() and vars(canvas.ax).get("_oddsmith_alone") == plot:
        warn(f"plot.{plot}() shows one game, and this ax has one already; give each its own ax")
    vars(canvas.ax)["_oddsmith_alone"] = plot
    return canvas

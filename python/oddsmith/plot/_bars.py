"""Draws the chances of whole numbers: simulated ones as bars, and exact ones over them."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count, pairwise
from typing import Any, NamedTuple

from .._odds.distribution import quantile
from .._report.grouping import round_widths
from ._canvas import NO_MATH, Canvas, Style, amount_text, chance_text, counted, text_width
from ._comparing import Comparison

MAX_BARS, _MAX_BINS = 16, 80
#: The chance at either end of a distribution that may lie beyond its plot.
_TAIL = 0.001
#: The least space between the labels over two bars, in ems.
_LABEL_GAP = 0.3
_UNROTATED: Style = {"rotation": 0, "ha": "center"}


@dataclass(frozen=True)
class Chances:
    """The exact chances of some values and how often a sample had them. One may be empty."""

    exact: Mapping[int, Any]
    counts: Mapping[int, int]
    #: What the sample counts, such as "play".
    unit: str
    #: How many of the sample are not in `counts`, such as visits that were not played to the end.
    unknown: int = 0
    #: The name and the value of an upright line in its histogram, such as the median.
    mark: tuple[str, int] | None = None

    @property
    def n(self) -> int:
        return sum(self.counts.values()) + self.unknown

    @property
    def sample_label(self) -> str:
        return f"simulated, {counted(self.n, self.unit)}"

    def shares(self) -> Mapping[int, Any]:
        """The exact chances, or else the sample's."""
        n = self.n
        return self.exact or {value: count / n for value, count in self.counts.items()}

    def mean(self) -> float:
        return math.fsum(value * float(share) for value, share in self.shares().items())

    def between(self, edges: Sequence[int]) -> tuple[list[float], list[float]]:
        """The exact and the simulated chance from each edge up to the next."""

        def sums(weights: Mapping[int, Any], total: int) -> list[float]:
            bins = [0.0] * (len(edges) - 1)
            for value, weight in weights.items():
                if edges[0] <= value < edges[-1]:
                    bins[bisect_right(edges, value) - 1] += float(weight)
            return [weight / total for weight in bins] if weights else []

        return sums(self.exact, 1), sums(self.counts, self.n)


def _values(games: Sequence[Chances]) -> list[Any]:
    return sorted({value for game in games for value in (*game.exact, *game.counts)})


def likely_values(games: Sequence[Chances]) -> list[Any]:
    """The games' values in order, without those that lie in a tail of every game."""
    tables = filter(None, (game.shares() for game in games))
    ends = [quantile(table, share) for table in tables for share in (_TAIL, 1 - _TAIL)]
    low, high = min(ends, default=0), max(ends, default=0)
    return [value for value in _values(games) if low <= value <= high]


def _round_numbers(digits: Sequence[int], stride: int = 1) -> Iterator[int]:
    """Each of the digits times every `stride`-th power of ten: 1, 2, 5, 10, 20 and so on."""
    return (digit * 10**power for power in count(0, stride) for digit in digits)


def even_edges(low: int, high: int, most: int) -> list[int]:
    """The edges of at most `most` ranges of one round width, which hold `low` to `high`."""
    width = next(step for step in _round_numbers([1, 2, 5]) if high // step - low // step < most)
    return list(range(low // width * width, high + width + 1, width))


def _growing_edges(low: int, high: int) -> list[int]:
    """Edges such as 10, 20, 50, 100, or sparser ones if those would be too many."""
    for digits, stride in ([1, 2, 5], 1), ([1, 3], 1), ([1], 1), ([1], 2):
        numbers, edges = _round_numbers(digits, stride), [0]
        while edges[-1] <= high:
            edge = next(numbers)
            edges = [edge] if edge <= low else [*edges, edge]
        if len(edges) <= MAX_BARS:
            break
    return edges


def _groups(values: Sequence[int]) -> tuple[list[int], list[str], bool]:
    """The edges and names of a few bars, and whether they are ranges of one width."""
    if len(values) <= MAX_BARS:
        return [*values, values[-1] + 1], list(map(amount_text, values)), False
    if values[0] < 0:  # Penalties are grouped apart from wins, by their size.
        losses = [value for value in values if value < 0]
        edges, names = losses, list(map(amount_text, losses))
        if len(losses) > 4:
            sizes = range(len(str(-losses[0])), len(str(-losses[-1])) - 1, -1)
            edges = [1 - 10**digits for digits in sizes]
            names = [
                f"{amount_text(1 - 10**size)} to {amount_text(-(10 ** (size - 1)))}"
                for size in sizes
            ]
        more_edges, more_names, _ = _groups(values[len(losses) :] or [0])
        return [*edges, *more_edges], [*names, *more_names], False
    low, high = values[0] or values[1], values[-1]
    is_even = high < 40 * low
    edges = even_edges(low, high, MAX_BARS - 1) if is_even else _growing_edges(low, high)
    if values[0] == 0:  # Winning nothing is an outcome of its own.
        edges = sorted({0, edges[0] or 1, *edges[1:]})

    def name(start: int, end: int) -> str:
        if end == start + 1 or start == values[0] == 0:
            return amount_text(start)
        last = amount_text(end) if end >= 10**6 and "," not in amount_text(end) else f"{end - 1:,}"
        return f"{amount_text(start)}\N{EN DASH}{last}"

    return edges, [name(*ends) for ends in pairwise(edges)], is_even


def exact_marks(
    canvas: Canvas, places: Sequence[float], heights: Sequence[float], name: str
) -> None:
    """Diamonds over a sample's bars."""
    size = 7 if len(places) <= 20 else 4
    look: Style = {"color": canvas.ink, "mec": canvas.paper, "mew": 0.8, "ms": size, "zorder": 3}
    canvas.ax.plot(places, heights, "D", label=name, **look)


class BarLabel(NamedTuple):
    x: float
    y: float
    text: str
    colour: Any


def label_bars(canvas: Canvas, labels: Iterable[BarLabel]) -> None:
    """Writes the labels over their bars, in a size at which no two touch. If that size could not
    be read, it writes none. The limits of the x axis must have been set."""
    shown = sorted((label for label in labels if label.y and label.text), key=lambda it: it.x)
    left, right = canvas.ax.get_xlim()
    size = 0.9 * canvas.font_size
    for one, other in pairwise(shown):
        points_apart = canvas.width * (other.x - one.x) / (right - left)
        ems_needed = (text_width(one.text) + text_width(other.text)) / 2 + _LABEL_GAP
        size = min(size, points_apart / ems_needed)
    if size >= 0.62 * canvas.font_size:
        for x, y, text, colour in shown:
            canvas.label(text, (x, y), (0, 5), va="bottom", fontsize=size, color=colour)


def name_bars(canvas: Canvas, places: Sequence[float], names: Sequence[str]) -> None:
    """Writes each bar's name under it, aslant if they are crowded."""
    is_crowded = (max(map(len, names)) + 1.5) * len(names) > canvas.letters_across()
    slant: Style = {"rotation": 35, "ha": "right", "rotation_mode": "anchor"}
    if 3 * len(names) > canvas.letters_across():
        slant = {"rotation": 90, "fontsize": "small"}
    canvas.ax.set_xticks(places, names, **NO_MATH, **(slant if is_crowded else _UNROTATED))


def bars(
    canvas: Comparison[Chances], values: Sequence[int] = (), *, may_be_log: bool = True
) -> str:
    """A bar for each game at each of these values or of all, which may be grouped in ranges.

    Returns the label of the y axis.
    """
    values = values or _values([game.data for game in canvas.series])
    edges, names, is_even = _groups(values or [0])
    return named_bars(canvas, edges, names, is_even=is_even, may_be_log=may_be_log)


def named_bars(
    canvas: Comparison[Chances],
    edges: Sequence[int],
    names: Sequence[str],
    *,
    is_even: bool = False,
    may_be_log: bool = True,
) -> str:
    """A bar for each game from each edge up to the next. Returns the label of the y axis."""
    ax, games = canvas.ax, len(canvas.series)
    sums = [game.data.between(edges) for game in canvas.series]
    sums = [
        (exact, simulated) if exact or simulated else ([0.0] * len(names), [])
        for exact, simulated in sums
    ]
    tops = [list(map(max, simulated or exact, exact or simulated)) for exact, simulated in sums]
    heights = [height for exact, simulated in sums for height in exact + simulated if height] or [1]
    # A bell shape reads best on a plain scale, however thin its tails.
    is_bell = is_even and sum(5 * top > max(heights) for top in tops[0]) > 1
    log = may_be_log and not is_bell and max(heights) > 200 * min(heights)
    in_percent = canvas.chance_axis(min(heights), max(heights), log=log)

    width = 0.7 if games == 1 else 0.84 / games
    marks_label = "exact"
    labels = []
    for number, (game, (exact, simulated)) in enumerate(zip(canvas.series, sums, strict=True)):
        places = [place + (number - (games - 1) / 2) * width for place in range(len(names))]
        label = game.label or (game.data.sample_label if simulated else None)
        ax.bar(places, simulated or exact, width, label=label, **game.fill)
        if simulated and exact:
            exact_marks(canvas, places, [chance or float("nan") for chance in exact], marks_label)
            marks_label = ""  # The legend names them once.
        for place, top, height in zip(places, tops[number], simulated or exact, strict=True):
            labels.append(
                BarLabel(place, top, _height_text(height, in_percent), game.line["color"])
            )

    name_bars(canvas, range(len(names)), names)
    margin = max(0.7, (5 - len(names) * games) / 2)
    ax.set_xlim(-margin, len(names) - 1 + margin)
    label_bars(canvas, labels)
    ax.xaxis.grid(False)
    return f"{_chance_label(canvas)} (log scale)" if log else _chance_label(canvas)


def _height_text(chance: float, in_percent: bool) -> str:
    """A bar's height as its label: a percentage if the axis is in percent, else a plain number."""
    if not chance:
        return ""
    if in_percent:
        return chance_text(chance)
    return "over 0.999" if 0.9995 <= chance < 1 else f"{chance:.3g}"


def number_line(games: Sequence[Chances]) -> tuple[list[Any], int] | None:
    """The edges of a histogram, and how far apart its values lie if they are whole, or else 0.

    There is none for a few values, nor if a long tail would squeeze most of them into a bar or two.
    """
    if len(likely := likely_values(games)) <= MAX_BARS:
        return None
    low, high = likely[0], likely[-1]
    tables = list(filter(None, (game.shares() for game in games)))
    bulk = max(float(quantile(table, 0.9)) - float(quantile(table, 0.1)) for table in tables)
    if 12 * bulk <= (span := float(high) - float(low)):
        return None
    if any(value != int(value) for value in likely):
        size = next(round_widths(2 * span / min(len(likely), _MAX_BINS)))
        places = range(math.floor(float(low) / size), math.floor(float(high) / size) + 2)
        return [float(place * size) for place in places], 0

    def spacing(values: Iterable[Any]) -> int:
        """The lowest value is left out, since a ruin need not lie on the others' grid."""
        grid = (int(value) for value in values if low < value <= high)
        return math.gcd(*(after - before for before, after in pairwise(grid))) or 1

    # Every bar must span equally many of each game's possible values, or its outline is jagged.
    step, width = spacing(likely), math.lcm(*map(spacing, tables))
    width = width if 8 * width < span else step
    last, offset = divmod(int(high), width)
    edges = even_edges((int(low) - offset) // width, last, _MAX_BINS)
    return [edge * width + offset for edge in edges], step


def distribution(canvas: Comparison[Chances], unit: str) -> str:
    """A histogram where that suits, or else bars. Returns the label of the y axis."""
    games = [game.data for game in canvas.series]
    if line := number_line(games):
        return histogram(canvas, *line, unit)
    likely = likely_values(games)
    return bars(canvas, likely if len(likely) <= MAX_BARS < len(_values(games)) else ())


def histogram(canvas: Comparison[Chances], edges: Sequence[int], step: int, unit: str = "") -> str:
    """Draws on a `number_line`. Returns the label of the y axis."""
    ax, highest = canvas.ax, 0.0
    sides = [edge - step / 2 for edge in edges]
    for game in canvas.series:
        exact, simulated = game.data.between(edges)
        exact = exact if exact or simulated else [0.0] * (len(edges) - 1)
        highest = max(highest, *exact, *simulated)
        colour = game.line["color"]
        if canvas.is_one and simulated:
            ax.stairs(
                simulated, sides, fill=True, color=colour, alpha=0.7, label=game.data.sample_label
            )
        else:
            alpha = 0.35 if canvas.is_one or simulated else 0.15
            ax.stairs(simulated or exact, sides, fill=True, color=colour, alpha=alpha)
        if exact or not canvas.is_one:
            look = game.line | ({"color": canvas.ink} if canvas.is_one and simulated else {})
            ax.stairs(exact or simulated, sides, lw=1.4, label=game.label or "exact", **look)
        if canvas.is_one and (mark := game.data.mark) and edges[0] <= mark[1] <= edges[-1]:
            ax.axvline(mark[1], color=canvas.bad, lw=1.2, ls="--", label=mark[0])
    canvas.chance_axis(0, highest or 1, log=False)
    margin = 0.01 * (sides[-1] - sides[0])
    left = sides[0] - margin
    ax.set_xlim(left if edges[0] < 0 else max(-step, left), sides[-1] + margin)
    if step:
        canvas.integer_ticks(ax.xaxis)
    ax.tick_params(axis="x", labelrotation=0)
    width = edges[1] - edges[0]
    if width <= step:
        return _chance_label(canvas)
    size = amount_text(width) if step else f"{width:g}"
    return f"{_chance_label(canvas)}, per {f'{size} {unit}' if unit else f'range of {size}'}"


def _chance_label(canvas: Comparison[Chances]) -> str:
    every = [game.data for game in canvas.series]
    if not any(chances.exact for chances in every) and any(chances.n for chances in every):
        return f"Share of {every[0].unit}s"
    return "Chance" if any(chances.counts for chances in every) else "Exact chance"

"""Draws the chances of whole numbers: simulated ones as bars, and exact ones over them."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count, pairwise
from typing import Any

from ._canvas import Canvas, Look, brief, counted, rough

MAX_BARS = 16


@dataclass(frozen=True)
class Chances:
    """The exact chances of some values and how often a sample had them. One may be empty."""

    exact: Mapping[int, Any]
    counts: Mapping[int, int]
    #: What the sample counts, such as "play".
    unit: str

    @property
    def n(self) -> int:
        return sum(self.counts.values())

    @property
    def sample_label(self) -> str:
        return f"simulated, {counted(self.n, self.unit)}"

    def values(self) -> list[int]:
        return sorted({*self.exact, *self.counts})

    def between(self, edges: Sequence[int]) -> tuple[list[float], list[float]]:
        """The exact and the simulated chance from each edge up to the next."""

        def sums(weights: Mapping[int, Any], total: int) -> list[float]:
            bins = [0.0] * (len(edges) - 1)
            for value, weight in weights.items():
                if edges[0] <= value < edges[-1]:
                    bins[bisect_right(edges, value) - 1] += float(weight)
            return [weight / total for weight in bins] if weights else []

        return sums(self.exact, 1), sums(self.counts, self.n)

    def quantile(self, share: float) -> int:
        """The least value that reaches this share, of the exact chances if there are any."""
        weights, reached = self.exact or self.counts, 0.0
        enough = share * float(sum(weights.values()))
        for value, weight in weights.items():
            if (reached := reached + weight) >= enough:
                return value
        return max(weights)


def _round_numbers(digits: Sequence[int], stride: int = 1) -> Iterator[int]:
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
        return [*values, values[-1] + 1], list(map(brief, values)), False
    low, high = values[0] or values[1], values[-1]
    is_even = high < 40 * low
    edges = even_edges(low, high, MAX_BARS - 1) if is_even else _growing_edges(low, high)
    if values[0] == 0:  # Winning nothing is an outcome of its own.
        edges = sorted({0, edges[0] or 1, *edges[1:]})

    def name(start: int, end: int) -> str:
        if end == start + 1 or start == values[0] == 0:
            return brief(start)
        last = brief(end) if end >= 10**6 and "," not in brief(end) else f"{end - 1:,}"
        return f"{brief(start)}\N{EN DASH}{last}"

    return edges, [name(*ends) for ends in pairwise(edges)], is_even


def exact_marks(canvas: Canvas, places: Sequence[int], heights: Sequence[float], name: str) -> None:
    """Diamonds over a sample's bars."""
    size = 7 if len(places) <= 20 else 4
    look: Look = {"color": canvas.ink, "mec": canvas.paper, "mew": 0.8, "ms": size, "zorder": 3}
    canvas.ax.plot(places, heights, "D", label=name, **look)


def label_bars(canvas: Canvas, tops: Mapping[int, float], texts: Sequence[str]) -> None:
    """Writes over each bar, if there is room."""
    room = canvas.letters() / (len(tops) + 0.5) / max(map(len, texts))
    if room >= 0.62:
        size = min(room, 0.9) * canvas.font_size
        for (place, top), text in zip(tops.items(), texts, strict=True):
            if top:
                canvas.label(text, (place, top), (0, 5), va="bottom", fontsize=size)


def bars(canvas: Canvas, chances: Chances, *, may_be_log: bool = True) -> bool:
    """A bar for each value, or range of values. Returns whether the scale is logarithmic."""
    ax = canvas.ax
    edges, names, is_even = _groups(chances.values())
    exact, seen = chances.between(edges)
    places = range(len(names))
    label = chances.sample_label if seen else None
    ax.bar(places, seen or exact, 0.7, color=canvas.main, label=label)
    if seen and exact:
        exact_marks(canvas, places, [chance or float("nan") for chance in exact], "exact")
    tops = dict(enumerate(map(max, zip(seen or exact, exact or seen, strict=True))))
    label_bars(canvas, tops, list(map(rough, exact or seen)))

    heights = [height for height in exact + seen if height]
    # A bell shape reads best on a plain scale, however thin its tails.
    is_bell = is_even and sum(5 * top > max(heights) for top in tops.values()) > 1
    log = may_be_log and not is_bell and max(heights) > 200 * min(heights)
    canvas.chances(min(heights), max(heights), log=log)
    is_crowded = (max(map(len, names)) + 1.5) * len(names) > canvas.letters()
    slant: Look = {"rotation": 35, "ha": "right", "rotation_mode": "anchor"}
    ax.set_xticks(places, names, **(slant if is_crowded else {}))
    margin = max(0.7, (5 - len(names)) / 2)
    ax.set_xlim(-margin, len(names) - 1 + margin)
    ax.xaxis.grid(False)
    return log


def histogram(canvas: Canvas, chances: Chances, low: int, high: int) -> int:
    """Draws the values from `low` to `high` on a number line. Returns the width of a bar."""
    ax = canvas.ax
    edges = even_edges(low, high, 100)
    exact, seen = chances.between(edges)
    sides = [edge - 0.5 for edge in edges]
    if seen:
        look: Look = {"color": canvas.main, "alpha": 0.7, "label": chances.sample_label}
        ax.stairs(seen, sides, fill=True, **look)
    else:
        ax.stairs(exact, sides, fill=True, color=canvas.main, alpha=0.35)
    if exact:
        ax.stairs(exact, sides, color=canvas.ink if seen else canvas.main, lw=1.4, label="exact")
    canvas.chances(0, max(exact + seen), log=False)
    margin = max(0.01 * (sides[-1] - sides[0]), (6 - len(sides)) / 2)
    ax.set_xlim(max(-1, sides[0] - margin), sides[-1] + margin)
    canvas.whole_numbers(ax.xaxis)
    return edges[1] - edges[0]


def chance_label(chances: Chances, *, log: bool) -> str:
    label = "Chance" if chances.counts else "Exact chance"
    label = label if chances.exact else f"Share of {chances.unit}s"
    return f"{label} (log scale)" if log else label

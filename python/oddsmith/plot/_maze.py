"""Plots of a maze."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from .._core import World
from .._odds.interrupts import interruptible
from .._odds.maze import MazeSample
from ._bars import Chances, bars
from ._canvas import Canvas, Style, amount_text, chance_text, counted
from ._comparing import Comparison, Entry, single_game_canvas
from ._map import DOORS, Map, Place
from ._sources import NO_EXACT_ODDS, chances_of, check_game, games_of, with_samples

if TYPE_CHECKING:
    from matplotlib.axes import Axes

#: How many columns wide the break in a long maze is.
_GAP = 2
_DOOR_LINES = ("-", (0, (2.5, 2)))


def _abbreviated(amount: int) -> str:
    """An amount in at most five letters, such as "12.5k"."""
    if amount < 10_000:
        return str(amount)
    for power, letter in ((3, "k"), (6, "M"), (9, "B"), (12, "T")):
        if amount < 999.5 * 10**power:
            return f"{amount / 10**power:.3g}{letter}"
    return f"{amount:.0e}".replace("+", "")


def _effect_text(row: tuple[Any, ...]) -> str:
    """What a room does to her fortune, such as "+5". `Map` says what is in a row."""
    if row[0] == "wizard":
        return f"+{_abbreviated(row[1])}\N{MULTIPLICATION SIGN}\n+{_abbreviated(row[2])}"
    return ("+" if row[0] == "elf" else "\N{MINUS SIGN}") + _abbreviated(row[1])


def _columns(count: int, room: int) -> dict[int, float]:
    """The x of each depth that is drawn: all of them, or the first and the last few."""
    if count <= room:
        return {depth: depth for depth in range(count)}
    kept = max(4, int(0.6 * room) - _GAP)
    head, tail = range(kept - kept // 2), range(count - kept // 2, count)
    return {depth: depth for depth in head} | {
        depth: x for x, depth in enumerate(tail, len(head) + _GAP)
    }


def _curve(start: Place, end: Place, bend: float) -> tuple[list[float], list[float]]:
    """A line from one room to another that bulges upwards by `bend`."""
    steps = [step / 16 for step in range(17)]
    ys = [
        start[1] + (end[1] - start[1]) * t * t * (3 - 2 * t) + 4 * bend * t * (1 - t) for t in steps
    ]
    return [start[0] + (end[0] - start[0]) * t for t in steps], ys


def _draw_doors(canvas: Canvas, chart: Map, places: dict[int, Place], size: float) -> None:
    """Draws the doors, and the best path with her fortune after each move."""
    ax = canvas.ax
    best = {move.room: move for move in chart.path}
    for door, name in enumerate(DOORS):
        ax.plot(
            [], [], color=canvas.ink, alpha=0.5, lw=1, ls=_DOOR_LINES[door], label=f"{name} door"
        )
    glow: Style = {"color": canvas.gold, "lw": max(3, size / 4.5), "zorder": 1.8}
    if best:
        ax.plot([], [], label="best path, with her coins", color=canvas.gold, lw=4)
    for before, after in pairwise(chart.path):
        if after.room in places and before.room not in places:  # It comes out of the break.
            x, y = places[after.room]
            ax.plot([x - 0.7, x], [y, y], solid_capstyle="round", **glow)
    for room, (x, y) in places.items():
        doors = chart.doors(room)
        move = best.get(room)
        for door, behind in enumerate(doors):
            up = 1 if DOORS[door] == "left" else -1
            end = places.get(behind, (x + 0.6, y + 0.06 * up))
            is_around = behind in places and (doors[0] == doors[1] or end[0] - x > 1)
            bend = up * min(0.3, 0.08 * (end[0] - x) ** 1.5) if is_around else 0
            line = _curve((x, y), end, bend)
            is_best = move is not None and move.door == door and move.fortune > 0
            alpha = 0.9 if is_best else 0.35
            ax.plot(*line, color=canvas.ink, alpha=alpha, lw=1, ls=_DOOR_LINES[door], zorder=2)
            if is_best:
                ax.plot(*line, solid_capstyle="round", **glow)
        if move is not None:
            box = canvas.label_box() | {"ec": canvas.gold, "alpha": 1, "lw": 1.2}
            look = {"fontsize": max(6, 0.3 * size), "fontweight": "bold", "bbox": box, "zorder": 5}
            canvas.label(_abbreviated(move.fortune), (x, y), (0, size / 2 + 4), va="bottom", **look)


def _draw_rooms(canvas: Canvas, chart: Map, places: dict[int, Place], size: float) -> None:
    from matplotlib.colors import to_rgb

    kinds = {
        "elf": (canvas.good, "o", 1.0),
        "monster": (canvas.bad, "s", 0.88),
        "wizard": (canvas.main, "h", 1.2),
    }
    for kind, (colour, marker, scale) in kinds.items():
        rooms = [room for room in places if chart.rows[room][0] == kind]
        if not rooms:
            continue
        tint = [
            0.25 * own + 0.75 * paper
            for own, paper in zip(to_rgb(colour), canvas.paper, strict=False)
        ]
        look: Style = {"mfc": tint, "mec": colour, "mew": 1.4, "zorder": 3, "clip_on": False}
        xs, ys = zip(*(places[room] for room in rooms), strict=True)
        canvas.ax.plot(xs, ys, marker, ms=scale * size, **look)
        canvas.ax.plot([], [], marker, ms=9 * scale, label=kind, **look)
        for room in rooms:
            sign = _effect_text(chart.rows[room])
            font = size * min(0.31 if kind == "wizard" else 0.38, 1.1 / max(map(len, sign.split())))
            canvas.label(sign, places[room], fontsize=font, linespacing=1, zorder=4)


@interruptible
def maze(world: World, *, ax: Axes | None = None) -> Axes:
    """A map of the rooms ahead of the girl, with her best path and her fortune after each room.

    A maze too long for the page shows its first and last rooms. Where one is too wide, the rooms
    furthest from the best path are left out and counted.
    """
    from matplotlib.transforms import offset_copy

    check_game("maze", world, World)
    chart = Map(world)
    canvas = single_game_canvas(ax, "maze")
    ax = canvas.ax
    depths = _columns(chart.columns, max(7, int(canvas.width / 21)))
    places, left_out = chart.lay_out(depths, max(4, int(canvas.height / 40)))
    width = max(depths.values()) + 1
    xs = [x for x, _ in places.values()]
    size = min(34, 0.78 * canvas.width / width, 0.52 * canvas.height / max(map(xs.count, xs)))
    _draw_doors(canvas, chart, places, size)
    _draw_rooms(canvas, chart, places, size)

    for (before, x), (after, _) in pairwise(depths.items()):
        if after > before + 1:
            words = f"\N{MIDLINE HORIZONTAL ELLIPSIS}\n{after - before - 1:,}\nmore\nlevels"
            canvas.label(words, (x + _GAP / 2 + 0.5, 0), alpha=0.75)
    for depth, count in left_out.items():
        if count:
            look: Style = {"fontsize": "x-small", "alpha": 0.75, "va": "top"}
            canvas.label(f"{_abbreviated(count)}\nmore", (depths[depth], -1.02), **look)
    ax.set_xlim(-0.6, width - 0.4)
    ax.set_ylim(-1.25 if any(left_out.values()) else -1.05, 1.1)
    stride = math.ceil(width * (len(f"{chart.columns:,}") + 1) / canvas.letters_across())
    ticks = [depth for depth in depths if depth % stride == 0]
    ax.set_xticks([depths[depth] for depth in ticks], [f"{depth:,}" for depth in ticks])
    ax.set_yticks([])
    ax.grid(False)
    for side in ("left", "right", "top"):
        ax.spines[side].set_visible(False)

    findings = [counted(len(chart.rows), "room")]
    start = counted(world.girl.fortune, "coin")
    if not chart.path:
        findings.append(f"the game is over, and she has {start}")
    elif (most := chart.path[-1].fortune) == 0:
        findings.append(f"from {start}, every way ruins her")
    else:
        findings.append(f"the best path turns {start} into {amount_text(most)}")
        if 1 < len(chart.path) <= 7:
            findings.append(", ".join(DOORS[move.door] for move in chart.path[:-1]))
        _, times, plus = chart.rows[chart.path[-1].room]
        before = chart.path[-2].fortune if len(chart.path) > 1 else world.girl.fortune
        product = f"{amount_text(times)} \N{MULTIPLICATION SIGN} {amount_text(before)}"
        reward = f"{product} + {amount_text(plus)}"
        findings.append(f"the wizard adds {reward} to her {amount_text(before)}")
    under = offset_copy(ax.transAxes, ax.figure.figure, y=-3.3 * canvas.font_size, units="points")
    below = {"loc": "upper center", "bbox_to_anchor": (0.5, 0), "bbox_transform": under}
    columns = 6 if canvas.letters_across() > 70 else 3 if canvas.letters_across() > 45 else 2
    legend = {"ncols": columns, "frameon": False, "columnspacing": 1.2} | below
    return canvas.finish("A map of the maze", findings, "Depth", "Rooms", **legend)


def _fortunes(world: World, sample: MazeSample | None) -> Entry[Chances]:
    *_, chances = chances_of(world, sample, "fortunes", "walk")
    figures = [f"mean {chances.mean():,.1f}", f"ruin {chance_text(chances.shares().get(0, 0))}"]
    traits = [f"from {counted(world.girl.fortune, 'coin')}"]
    return Entry(world, chances, traits, figures if chances.exact else [*figures, NO_EXACT_ODDS])


@interruptible
def fortunes(
    world: World | Sequence[World],
    sample: MazeSample | Sequence[MazeSample | None] | None = None,
    *,
    ax: Axes | None = None,
) -> Axes:
    """The final fortunes of a girl who flips a coin at each pair of doors.

    It takes a world, or a list of them to compare. With a `sample` from `simulate` for each, its
    shares are the bars and the exact chances are marked over them. Many different fortunes are
    grouped in ranges.
    """
    pairs = with_samples(games_of("fortunes", world, World), sample, MazeSample)
    canvas = Comparison(ax, "fortunes", [_fortunes(*pair) for pair in pairs])
    y = bars(canvas)
    title = "Her final fortune, with doors picked by coin flip"
    return canvas.finish(title, canvas.shared, "Final fortune (coins)", y)

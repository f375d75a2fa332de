"""Draws a slot machine round its reels: its name, meters and lever, and what it remembers."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from markupsafe import Markup

from .._report.markup import DARK, FAINT, GOLD, PALE, fitted, label, tag
from .._words import elided
from .memory import in_lines
from .reels import Grid

_BODY, _LOSS = "#9c2338", "#ff8f7a"
_TOP, _SIDE, _LEVER = 72, 26, 46
#: The letters in a line of what a machine remembers, and that line's height.
_LETTERS, _LINE = 34, 21


@dataclass(frozen=True)
class Panel:
    """A machine's name, what its meters read, and its memory in words."""

    name: str
    meters: Mapping[str, int | None]
    memory: Sequence[str] = ()


class Drawing(NamedTuple):
    shapes: Markup
    width: float
    height: float


def changing(before: Markup | None, after: Markup) -> Markup:
    """The browser shows `before` in place of `after` until the animation ends, so that the outcome
    is not given away."""
    if before is None:
        return after
    return tag("g", before, class_="before", visibility="hidden") + tag("g", after, class_="after")


def meter(x: float, y: float, width: float, name: str, figure: str, colour: str = PALE) -> Markup:
    return tag(
        "g",
        tag("rect", x=x, y=y, width=width, height=52, rx=8, fill=DARK),
        label(x + width / 2, y + 12, fitted(name, width - 24, 10), name.upper(), FAINT),
        label(x + width / 2, y + 34, fitted(figure, width - 10, 22), figure, colour),
    )


def _panel(panel: Panel, y: float, across: float) -> Markup:
    width = (across - 2 * _SIDE + 16 + 10) / len(panel.meters) - 10
    parts = []
    for place, (name, amount) in enumerate(panel.meters.items()):
        figure = "" if amount is None else f"{amount:,}".replace("-", "\N{MINUS SIGN}")
        colour = PALE if name != "won" or not amount else GOLD if amount > 0 else _LOSS
        parts.append(meter(_SIDE - 8 + place * (width + 10), y, width, name, figure, colour))
    name = elided(panel.name, 32)
    if lines := in_lines(panel.memory, _LETTERS):
        parts.append(label(across / 2, 19, fitted(name, across - 100, 20), name, GOLD))
        for place, line in enumerate(lines):
            size = fitted(line, across - 2 * _SIDE, 20 if len(lines) == 1 else 15)
            parts.append(label(across / 2, 47 + place * _LINE, size, line, PALE))
    else:
        parts.append(label(across / 2, 33, fitted(name, across - 100, 26), name, GOLD))
    return tag("g", *parts)


def _lever(x: float, y: float, action: str, is_pulled: bool) -> Markup:
    arm = tag(
        "g",
        tag("rect", x=-4, y=-84, width=8, height=84, rx=4, fill="#a9b0bd"),
        tag("circle", cy=-88, r=15, fill="#e23a3a"),
        tag("circle", cx=-5, cy=-93, r=4, fill="#fff", opacity=0.55),
        class_="lever" if is_pulled else "",
    )
    return tag(
        "g",
        tag("rect", x=-26, y=-106, width=48, height=130, fill="#000", opacity=0),
        arm,
        tag("rect", x=-26, y=-16, width=36, height=36, rx=8, fill="#6f7685"),
        transform=f"translate({x} {y})",
        data_action=action,
    )


def cabinet(
    reels: Markup, grid: Grid, action: str, panel: Panel, before: Panel | None = None
) -> Drawing:
    """The lever sends `action`. A machine that is being played has a panel from `before` too."""
    lines = max(len(in_lines(each.memory, _LETTERS)) for each in (panel, before or panel))
    top = _TOP + _LINE * max(0, lines - 1)
    width, bottom = max(grid.width, 324) + 2 * _SIDE, top + grid.height
    height = bottom + 92
    window = {"x": _SIDE - 8, "y": top - 8, "width": width - 2 * _SIDE + 16, "rx": 12}
    window["height"] = grid.height + 16
    glow = {"fill": "none", "stroke": GOLD, "stroke_width": 4, "class_": "after glow"}
    has_won = before is not None and (panel.meters["won"] or 0) > (before.meters["won"] or 0)
    shown_before = None if before is None else _panel(before, bottom + 22, width)
    shapes = tag(
        "g",
        _lever(width + 22, max(150, (top + bottom) // 2 + 20), action, before is not None),
        tag("rect", width=width, height=height, rx=22, fill=_BODY),
        *(tag("circle", cx=x, cy=24, r=4, fill=GOLD) for x in (22, 36, width - 36, width - 22)),
        tag("rect", fill=DARK, **window),
        tag("rect", **window, **glow) if has_won else "",
        tag("g", reels, transform=f"translate({(width - grid.width) // 2} {top})"),
        changing(shown_before, _panel(panel, bottom + 22, width)),
    )
    return Drawing(shapes, width + _LEVER, height)

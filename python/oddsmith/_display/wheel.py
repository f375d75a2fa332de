"""A spinner as a wheel."""

from __future__ import annotations

import math

from .._core import GameSpinner
from .markup import PALE, Markup, facts, fitted, frame, svg, tag, text
from .words import counted

RADIUS = 130
#: More sectors than this are too thin to draw one by one.
MAX_WEDGES = 60

_FILLS = ("#0072b2", "#c75400", "#00855f", "#b5588f", "#6a4fb8", "#a87400")
_DARK, _GOLD = "#33263d", "#ffd447"


def fill(sector: int, sectors: int) -> str:
    """A sector's colour, which differs from both its neighbours'."""
    meets_the_first = sector == sectors > 1 and sector % len(_FILLS) == 1
    return _FILLS[2 if meets_the_first else (sector - 1) % len(_FILLS)]


def angle(sector: int | None, sectors: int) -> float:
    """How far the wheel is turned, in degrees, when this sector is under the pointer."""
    return 0.0 if sector is None else -360 * (sector - 0.5) / sectors


def wheel(spinner: GameSpinner, before: int | None = None) -> Markup:
    """The wheel round the origin, at its last spin. A widget turns it there from `before`."""
    sectors, last = spinner.sectors, spinner.last_spin
    count = min(sectors, MAX_WEDGES)
    rim = [
        f"{RADIUS * math.sin(turn):.2f} {-RADIUS * math.cos(turn):.2f}"
        for turn in (math.tau * wedge / count for wedge in range(count + 1))
    ]
    parts = [tag("circle", r=RADIUS, fill=fill(1, sectors))]
    for wedge in range(count if count > 1 else 0):
        shape = f"M0 0L{rim[wedge]}A{RADIUS} {RADIUS} 0 0 1 {rim[wedge + 1]}z"
        parts.append(tag("path", d=shape, fill=fill(wedge + 1, count), stroke=PALE, stroke_width=1))
    size = min(34, 400 / count)
    for sector in range(1, sectors + 1 if sectors == count else 0):
        turned = f"rotate({-angle(sector, sectors):.2f})"
        parts.append(text(0, 16 + 0.6 * size - RADIUS, size, str(sector), "#fff", transform=turned))
    stop, number = angle(last, sectors), "?" if last is None else str(last)
    return tag(
        "g",
        tag("circle", r=RADIUS + 8, fill=_DARK, stroke=_GOLD, stroke_width=3),
        tag(
            "g",
            *parts,
            transform=f"rotate({stop:.2f})",
            data_from=angle(before, sectors),
            data_to=stop,
        ),
        tag("circle", r=38, fill=PALE, stroke=_DARK, stroke_width=4),
        text(0, 0, fitted(number, 64, 38), number, _DARK, class_="after"),
        tag("path", d=f"M-13 {-RADIUS - 16}h26l-13 28z", fill=_GOLD, stroke=_DARK, stroke_width=2),
    )


def card(spinner: GameSpinner) -> Markup:
    title, last = f"Spinner with {counted(spinner.sectors, 'sector')}", spinner.last_spin
    figures = [
        ("last spin", "none yet" if last is None else f"{last:,}"),
        ("current run", f"{spinner.current_run():,}"),
    ]
    picture = svg(
        180, 184, title, tag("g", wheel(spinner), transform="translate(90 95) scale(.62)")
    )
    return frame(title, facts(figures), tag("div", picture, style="margin-top:8px"))

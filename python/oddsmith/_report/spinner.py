"""Describes a spinner, as a wheel, and its odds and samples."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from itertools import accumulate, groupby, pairwise
from typing import Any

from markupsafe import Markup

from .._core import GameSpinner
from .._odds.spinner import Sectors, SpinnerOdds, SpinnerSample, WaitOdds
from .._words import counted, elided
from .description import MAX_ROWS, Description, Listing, Part, describe, shares
from .grouping import worded
from .markup import DARK, GOLD, PALE, fitted, label, svg, tag
from .numbers import NOT_WORKED_OUT, chance, number, with_fraction
from .symbols import COLOURS, is_light, named_colour

RADIUS = 130
#: More numbered sectors than this are not drawn one by one.
MAX_WEDGES = 60
#: Nor, among as many labelled ones, are those of fewer degrees than this.
THINNEST = 1.5

_FILLS = tuple(COLOURS[name] for name in ("blue", "orange", "green", "pink", "purple", "gold"))


def letters_on(fill: str) -> str:
    """The colour for letters on a sector."""
    return DARK if is_light(fill) else "#fff"


def fill(sector: int, sectors: int) -> str:
    """A sector's colour, which differs from both its neighbours'."""
    meets_the_first = sector == sectors > 1 and sector % len(_FILLS) == 1
    return _FILLS[2 if meets_the_first else (sector - 1) % len(_FILLS)]


def fills(spinner: GameSpinner) -> Callable[[Any], str]:
    """Gives each result its colour. A label that names a colour has that one."""
    if spinner._wedges is None:
        return lambda sector: fill(sector, spinner.sectors)
    labels = list(dict.fromkeys(label for label, _ in spinner._wedges))
    named = {label: colour for label in labels if (colour := named_colour(label))}
    spare = [colour for colour in _FILLS if colour not in named.values()] if named else []
    others = (label for label in labels if label not in named)
    return (
        named
        | {
            label: spare[place % len(spare)] if spare else fill(place + 1, len(labels))
            for place, label in enumerate(others)
        }
    ).__getitem__


def _span(spinner: GameSpinner, stop: int) -> tuple[float, float]:
    """Where a sector, counted from 1, begins and ends, in degrees."""
    if (wedges := spinner._wedges) is None:
        return 360 * (stop - 1) / spinner.sectors, 360 * stop / spinner.sectors
    ends = [0, *accumulate(weight for _, weight in wedges)]
    return 360 * ends[stop - 1] / ends[-1], 360 * ends[stop] / ends[-1]


def angle(stop: int | None, spinner: GameSpinner) -> float:
    """How far the wheel is turned, in degrees, when this sector is under the pointer."""
    return 0.0 if stop is None else -sum(_span(spinner, stop)) / 2


def _wedge(start: float, end: float, colour: str) -> Markup:
    if end - start > 359.99:
        return tag("circle", r=RADIUS, fill=colour)
    first, last = (
        f"{RADIUS * math.sin(turn):.2f} {-RADIUS * math.cos(turn):.2f}"
        for turn in map(math.radians, (start, end))
    )
    shape = f"M0 0L{first}A{RADIUS} {RADIUS} 0 {int(end - start > 180)} 1 {last}z"
    return tag("path", d=shape, fill=colour, stroke=PALE, stroke_width=1)


def _lettering(start: float, end: float, words: str, ink: str) -> Markup:
    """A sector's label: upright at the rim if it is short, else along the radius."""
    arc, turned = math.radians(end - start), f"rotate({(start + end) / 2:.2f})"
    # Two letters, 1.7 ems with a margin, fit the sector where it is narrowest: at their foot.
    size = min(34, (RADIUS - 16) * arc / (arc + 1.7))
    if size < 4:
        return Markup()
    if len(words) <= 2:
        return label(0, 16 + 0.6 * size - RADIUS, size, words, ink, transform=turned)
    size = fitted(words, RADIUS - 54, min(0.75 * size, 24))
    return label(RADIUS / 2 + 19, 0, size, words, ink, transform=f"{turned}rotate(-90)")


def _face(spinner: GameSpinner) -> Iterator[Markup]:
    wedges, colour = spinner._wedges, fills(spinner)
    is_numbered = wedges is not None or spinner.sectors <= MAX_WEDGES
    if wedges is None:
        wedges = [(sector, 1) for sector in range(1, min(spinner.sectors, MAX_WEDGES) + 1)]
        colour = partial(fill, sectors=len(wedges))
    ends = [0, *accumulate(weight for _, weight in wedges)]
    spans = list(pairwise(360 * end / ends[-1] for end in ends))
    drawn = 0.0
    for (_, end), (result, weight) in zip(spans, wedges, strict=True):
        # A sliver is taken in by the next sector.
        if weight and (len(wedges) <= MAX_WEDGES or end - drawn >= THINNEST or end == 360):
            yield _wedge(drawn, end, colour(result))
            drawn = end
    if not is_numbered:
        return
    # Among many sectors, neighbours with one label share its lettering.
    keys = range(len(wedges)) if len(wedges) <= MAX_WEDGES else [result for result, _ in wedges]
    for _, stretch in groupby(range(len(wedges)), keys.__getitem__):
        places = list(stretch)
        (start, _), (_, end), (result, _) = spans[places[0]], spans[places[-1]], wedges[places[0]]
        yield _lettering(start, end, elided(result, 14), letters_on(colour(result)))


def wheel(spinner: GameSpinner, before: int | None = None) -> Markup:
    """The wheel round the origin, at its last spin. A widget turns it there from the `_stop` that
    it had `before`."""
    stop, last = angle(spinner._stop, spinner), spinner.last_spin
    shown = "?" if last is None else elided(last, 19 if spinner._wedges is None else 14)
    return tag(
        "g",
        tag("circle", r=RADIUS + 8, fill=DARK, stroke=GOLD, stroke_width=3),
        tag(
            "g",
            *_face(spinner),
            transform=f"rotate({stop:.2f})",
            data_from=angle(before, spinner),
            data_to=stop,
        ),
        tag("circle", r=38, fill=PALE, stroke=DARK, stroke_width=4),
        label(0, 0, fitted(shown, 64, 38), shown, DARK, class_="after"),
        tag("path", d=f"M-13 {-RADIUS - 16}h26l-13 28z", fill=GOLD, stroke=DARK, stroke_width=2),
    )


def _title(sectors: Sectors) -> str:
    if isinstance(sectors, int):
        return f"Spinner with {counted(sectors, 'sector')}"
    labels = list(dict.fromkeys(sectors))
    if len(labels) > 4:
        return f"Spinner with {counted(len(labels), 'result')}"
    return f"Spinner of {', '.join(worded(each, 20) for each in labels)}"


@describe.register
def _spinner(spinner: GameSpinner) -> Description:
    title, last = _title(spinner.sectors), spinner.last_spin
    figures = [
        ("last spin", "none yet" if last is None else worded(last)),
        ("current run", f"{spinner.current_run():,}"),
    ]
    shrunk = tag("g", wheel(spinner), transform="translate(90 95) scale(.62)")
    parts: list[Part] = [svg(180, 184, title, shrunk)]
    if results := spinner._results:
        total = sum(weight for _, weight in results)

        def row(entry: tuple[Any, int]) -> list[str]:
            share = Fraction(entry[1], total)
            return [worded(entry[0]), with_fraction(chance(share), share)]

        parts.append(Listing.of(["result", "chance"], results, row))
    return Description(title, figures, parts)


def _of(odds: SpinnerOdds | WaitOdds) -> str:
    return "" if odds.of is None else f" of {worded(odds.of)}"


@describe.register
def _odds(odds: SpinnerOdds) -> Description:
    runs = odds.longest_runs
    likeliest = sorted(runs, key=runs.__getitem__)[-MAX_ROWS:]
    is_certain = list(runs) == [odds.spins]

    def row(length: int) -> list[str]:
        or_more = sum(share for other, share in runs.items() if other >= length)
        # Rounding must not make a near certainty look like one, nor the other way round.
        or_more = 1.0 if is_certain or length == (odds.of is None) else min(or_more, 1 - 1e-15)
        return [f"{length:,}", chance(runs[length]), chance(or_more)]

    return Description(
        f"{_title(odds.sectors)}, {counted(odds.spins, 'spin')}: exact odds",
        [(f"mean longest run{_of(odds)}", number(odds.mean_longest_run))],
        [Listing.of(["longest run", "chance", "this or longer"], sorted(likeliest), row)],
    )


@describe.register
def _wait(odds: WaitOdds) -> Description:
    what = "alike" if odds.of is None else f"x {worded(odds.of)}"
    median = odds._try_figure("median_spins")
    return Description(
        f"{_title(odds.sectors)}, until {odds.run:,} {what} in a row: exact odds",
        [
            ("mean spins", number(odds.mean_spins)),
            ("median spins", NOT_WORKED_OUT if median is None else f"{median:,}"),
        ],
    )


@describe.register
def _sample(sample: SpinnerSample) -> Description:
    heading = "sector" if isinstance(sample.sectors, int) else "result"
    results = shares(heading, "spins", sample._counts, worded)
    return Description(
        f"{_title(sample.sectors)}: {counted(sample.n, 'simulated spin')}",
        [("longest run", f"{sample.longest_run:,}"), ("seed", str(sample.seed))],
        [(results, shares("run length", "runs", sample.runs))],
    )

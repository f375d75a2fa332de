"""Draws a machine's window: its symbols as they roll, expand or fall, and the wins among them."""

from __future__ import annotations

import textwrap
from collections import Counter
from collections.abc import Sequence

from markupsafe import Markup

from .._core import Machine, printable
from .._report.markup import DARK, GOLD, PALE, fitted, label, tag
from .._report.symbols import icon, ink
from .._report.wins import Cell
from .._settings import Lines
from .._video import VideoSlot
from .._words import elided
from .story import Moment, Window, strips

_WINS = ("#d55e00", "#0072b2", "#009e73", "#b5588f", "#6a4fb8", "#c99000")
#: The ground of a winning cell, and the ring round a scatter that wins free spins.
_WON, _TRIGGER = "#fff3c4", "#c0262d"
_GAP, _MOST_ACROSS = 6, 10
_LETTERS = 30
#: The height of a payline's number, and the places for those beside one cell, from its middle.
_BADGE, _BADGE_SLOTS = 16, (0, -1, 1)
_NO_RESULT = "NO RESULT YET"


class Grid:
    """Where the cells of a window go. Many reels wrap into banks."""

    def __init__(self, window: Window) -> None:
        self.reels, self.rows = len(window), len(window[0]) if window else 1
        self.across = max(1, min(self.reels, _MOST_ACROSS))
        self.cell_width = 104 if self.reels <= 4 else 88 if self.reels <= 5 else 66
        is_single = self.rows == 1 and self.reels <= _MOST_ACROSS
        self.cell_height = 116 if is_single else 66 if self.rows <= 4 else 50
        banks = max(1, -(-self.reels // _MOST_ACROSS))
        self.width = self.across * (self.cell_width + _GAP) - _GAP
        self.height = banks * (self.rows * self.cell_height + _GAP) - _GAP

    def corner(self, reel: int, row: int = 0) -> Cell:
        bank, column = divmod(reel, self.across)
        y = bank * (self.rows * self.cell_height + _GAP) + row * self.cell_height
        return column * (self.cell_width + _GAP), y

    def box(self, cell: Cell, inset: int, **look: object) -> Markup:
        x, y = self.corner(*cell)
        size = {"width": self.cell_width - 2 * inset, "height": self.cell_height - 2 * inset}
        return tag("rect", x=x + inset, y=y + inset, rx=7, **size, **look)


class Reels:
    """The reels of one machine, which keep what they showed last."""

    def __init__(self, machine: Machine) -> None:
        self._strips = strips(machine)
        is_video = isinstance(machine, VideoSlot)
        scoring = getattr(machine, "scoring", None) if is_video else None
        self._paylines = scoring.paylines if isinstance(scoring, Lines) else ()
        names = list({printable(symbol): None for strip in self._strips for symbol in strip[:1000]})
        self._places = {name: place for place, name in enumerate(names)}
        self._uses = Counter(elided(name, _LETTERS) for name in names)
        self._moment: Moment | None = None
        rows = machine.rows if isinstance(machine, VideoSlot) else 1
        self._window: Window = [
            [strip[(reel + row) % len(strip)] for row in range(rows)]
            for reel, strip in enumerate(self._strips or [["?"]] * 3)
        ]
        self.grid = Grid(self._window)

    def still(self) -> Markup:
        """As they stand. Before the first play they show some symbols, small, and no result."""
        if self._moment is not None:
            reels = [self._cells(column) for column in self._window]
            return self._assemble(reels, self._moment, is_animated=False)
        grid, reels = self.grid, []
        small = {"transform": f"translate({grid.cell_width / 4}) scale(0.5)", "opacity": 0.6}
        for reel, column in enumerate(self._window):
            sample = (self._passing(reel, column) * 2)[: 2 * grid.rows]
            reels.append(tag("g", self._cells(sample), **small))
        middle = grid.height / 2
        ribbon = tag("rect", y=middle - 11, width=grid.width, height=22, fill=DARK)
        ribbon += label(
            grid.width / 2, middle, fitted(_NO_RESULT, grid.width, 13), _NO_RESULT, GOLD
        )
        return self._assemble(reels, None, is_animated=False) + ribbon

    def animated(self, moment: Moment) -> Markup:
        """This window, with the attributes by which the browser moves to it from the last one."""
        old, self._window, self._moment = self._window, moment.window, moment
        self.grid = Grid(moment.window)
        reels = []
        for reel, column in enumerate(moment.window):
            before = old[reel] if reel < len(old) else column
            if moment.motion == "spin":
                strip = [*column, *self._passing(reel, column), *before]
                travel = (len(strip) - len(column)) * self.grid.cell_height
                reels.append(tag("g", self._cells(strip), data_travel=travel))
            elif moment.motion == "fall":
                gone = {row for place, row in moment.cleared if place == reel}
                reels.append(self._falling(column, gone))
            else:
                reels.append(self._expanding(column, before))
        return self._assemble(reels, moment, is_animated=True)

    def _passing(self, reel: int, column: Sequence[object]) -> list[object]:
        strip = self._strips[reel] if reel < len(self._strips) else column
        return [strip[(reel + stop) % len(strip)] for stop in range(8 + min(reel, 6))]

    def _falling(self, column: Sequence[object], gone: set[int]) -> Markup:
        """Those that stay sink from their rows, and the new ones come from above the window."""
        origins = [*range(-len(gone), 0), *(row for row in range(len(column)) if row not in gone)]
        height = self.grid.cell_height
        cells = (
            tag("g", self._symbol(symbol, row), data_fall=(row - origin) * height)
            for row, (symbol, origin) in enumerate(zip(column, origins, strict=True))
        )
        return tag("g", *cells)

    def _expanding(self, column: Sequence[object], before: Sequence[object]) -> Markup:
        """Copies of the wild slide out from it, over the symbols that it hides."""
        if list(column) == list(before) or column[0] not in before:
            return self._cells(column)
        origin, height = before.index(column[0]), self.grid.cell_height
        cover = {"width": self.grid.cell_width, "height": height, "fill": "#ffe98a"}
        rows = [{"data_grow": (row - origin) * height} for row in range(len(column))]
        covers = (tag("rect", y=row * height, **cover, **grow) for row, grow in enumerate(rows))
        copies = (tag("g", self._symbol(column[0], row), **grow) for row, grow in enumerate(rows))
        hidden = tag("g", self._cells(before), *covers, class_="before", visibility="hidden")
        return tag("g", hidden, *copies)

    def _cells(self, symbols: Sequence[object]) -> Markup:
        return Markup().join(self._symbol(symbol, row) for row, symbol in enumerate(symbols))

    def _symbol(self, symbol: object, row: int) -> Markup:
        """Each of a machine's symbols has its own words, however long and alike their names."""
        width, height = self.grid.cell_width, self.grid.cell_height
        x, y = width / 2, (row + 0.5) * height
        whole, name = printable(symbol), elided(symbol, _LETTERS)
        if picture := icon(symbol):
            size = fitted(name, width - 8, 5 + height / 16)
            caption = label(x, y + 0.33 * height, size, name, "#5d5168")
            return tag("g", label(x, y - 0.09 * height, 0.46 * height, picture, DARK), caption)
        place = self._places.get(whole)
        if place is not None and self._uses[name] > 1:
            name += f" #{place + 1}"
        lines = (
            textwrap.wrap(name, 10, break_long_words=len(name) > 14) if len(name) > 8 else [name]
        )
        largest = 0.52 * height if len(lines) < 2 else 0.75 * height / len(lines)
        size = min((fitted(line, width - 12, largest) for line in lines), default=largest)
        colour = ink(symbol, None if len(whole) < 3 else place)
        top = y - 0.55 * size * (len(lines) - 1)
        texts = (label(x, top + 1.1 * size * n, size, line, colour) for n, line in enumerate(lines))
        return tag("g", *texts)

    def _assemble(
        self, reels: Sequence[Markup], moment: Moment | None, *, is_animated: bool
    ) -> Markup:
        """The reels side by side, with their wins. If they move, those show once they stop."""
        grid = self.grid
        size = {"width": grid.cell_width, "height": grid.rows * grid.cell_height}
        corners = [grid.corner(reel) for reel in range(len(reels))]
        papers = (tag("rect", x=x, y=y, rx=7, fill=PALE, **size) for x, y in corners)
        clipped = (
            tag("svg", reel, x=x, y=y, style="overflow:hidden", **size)
            for reel, (x, y) in zip(reels, corners, strict=True)
        )
        under = over = Markup()
        if moment and (moment.prizes or moment.triggers):
            under, over = self._wins(moment)
        timing = {"class_": "after"} if is_animated else {}
        return tag("g", *papers, tag("g", under, **timing), *clipped, tag("g", over, **timing))

    def _wins(self, moment: Moment) -> tuple[Markup, Markup]:
        """What goes under the symbols, and what goes over them."""
        grid, lines, numbers = self.grid, [], []
        taken: Counter[Cell] = Counter()
        boxes: dict[Cell, str] = {}
        for place, prize in enumerate(moment.prizes):
            colour = _WINS[place % len(_WINS)]
            if prize.line is not None:
                # Lines that share a stretch both show.
                shift = (place % 5 - 2) * 4 if len(moment.prizes) > 1 else 0
                line, number = self._payline(prize.line, colour, shift, taken)
                lines.append(line)
                numbers.append(number)
            for cell in prize.cells:
                boxes.setdefault(cell, colour)
        for cell in moment.triggers:
            boxes.setdefault(cell, _TRIGGER)
        framed = (grid.box(cell, 4, fill=_WON, stroke=ring) for cell, ring in boxes.items())
        cells = ((reel, row) for reel in range(grid.reels) for row in range(grid.rows))
        faded = (grid.box(cell, 0, fill=PALE, opacity=0.4) for cell in cells if cell not in boxes)
        insets = (self._inset(cell, scatter) for cell, scatter in moment.covered.items())
        look = {"fill": "none", "stroke_width": 4, "stroke_linejoin": "round"}
        return tag("g", *lines, *framed, **look), tag("g", *faded, *insets, *numbers)

    def _payline(
        self, line: int, colour: str, shift: int, taken: Counter[Cell]
    ) -> tuple[Markup, Markup]:
        """A line, and its number at whichever end has room, the left first. `taken` counts the
        numbers that already stand beside each cell."""
        grid, cells = self.grid, list(enumerate(self._paylines[line]))
        corners = [grid.corner(*cell) for cell in cells]
        points = [(x + grid.cell_width / 2, y + grid.cell_height / 2 + shift) for x, y in corners]
        points = [(-10, points[0][1]), *points, (grid.width + 10, points[-1][1])]
        number, words = Markup(), str(line + 1)
        for end in (0, -1):
            if taken[cells[end]] < len(_BADGE_SLOTS):
                x = points[end][0]
                y = (
                    corners[end][1]
                    + grid.cell_height / 2
                    + _BADGE * _BADGE_SLOTS[taken[cells[end]]]
                )
                taken[cells[end]] += 1
                points[end] = x, y
                box = {"x": x - 10, "y": y - _BADGE / 2, "width": 20, "height": _BADGE, "rx": 5}
                number = tag("rect", fill=colour, stroke=PALE, **box)
                number += label(x, y, fitted(words, 17, 12), words, "#fff", class_="line-number")
                break
        path = " ".join(f"{x:g},{y:g}" for x, y in points)
        return tag("polyline", points=path, stroke=colour, class_="payline"), number

    def _inset(self, cell: Cell, scatter: object) -> Markup:
        """A scatter, small, in the corner of the wild that covers it."""
        grid, (x, y) = self.grid, self.grid.corner(*cell)
        return tag(
            "g",
            grid.box((0, 0), 2, fill=_WON, stroke=_TRIGGER, stroke_width=6),
            self._symbol(scatter, 0),
            transform=f"translate({x + 0.62 * grid.cell_width:g} {y}) scale(0.38)",
            class_="covered",
        )

"""The spinner's widget."""

from __future__ import annotations

import copy
from collections import deque
from collections.abc import Callable

from markupsafe import Markup

from .._core import GameSpinner
from .._report.grouping import worded
from .._report.markup import DARK, FAINT, GOLD, PALE, fitted, label, svg, tag
from .._report.spinner import fills, letters_on, wheel
from .._words import shortened
from .cabinet import changing
from .playable import Control, Frame, Playable

_PER_ROW, _ROWS = 6, 3


def _marker(spinner: GameSpinner) -> Callable[[object], str]:
    """Gives a result in few letters: all of them, or the first that tell it apart, or the last."""
    names = [shortened(result, 1000) for result, _ in spinner._results or ()]
    if any(len(name) > 4 for name in names):
        for letters in (1, 2, 3):
            if len({name[:letters] for name in names}) == len(names):
                return lambda result: shortened(result, 1000)[:letters]
    return lambda result: name if len(name := shortened(result, 1000)) <= 4 else f"…{name[-3:]}"


class SpinnerWidget(Playable):
    """A wheel to spin, with its current run and its latest results."""

    _hint = "Space spins the wheel."
    _game: GameSpinner

    def __init__(self, spinner: GameSpinner) -> None:
        super().__init__(copy.deepcopy(spinner))
        self._latest: deque[object] = deque(maxlen=_PER_ROW * _ROWS)
        self._colour, self._mark = fills(spinner), _marker(spinner)
        self._longest = spinner.current_run()
        self._show(self._picture(spinner._stop, self._board()))

    @property
    def game(self) -> GameSpinner:
        """The widget's own copy of the spinner, after the spins made so far."""
        return self._game

    def _controls(self) -> list[Control]:
        return [Control("spin", "Spin", [" ", "Enter"])]

    def _act(self, action: str) -> None:
        before, board = self._game._stop, self._board()
        self._latest.append(self._game.spin())
        self._longest = max(self._longest, self._game.current_run())
        self._show(self._picture(before, board), is_animated=True)

    def _board(self) -> Markup:
        """The runs, and the latest results with the current run ringed."""
        run, parts = self._game.current_run(), []
        for x, name, count, colour in (
            (385, "CURRENT RUN", run, GOLD),
            (499, "LONGEST RUN", self._longest, PALE),
        ):
            parts.append(label(x, 56, 11, name, FAINT))
            parts.append(label(x, 96, fitted(f"{count:,}", 100, 52), f"{count:,}", colour))
        parts.append(label(442, 158, 11, "LATEST SPINS", FAINT))
        for place in range(_PER_ROW * _ROWS):
            x, y = 352 + 36 * (place % _PER_ROW), 192 + 36 * (place // _PER_ROW)
            if place >= len(self._latest):
                parts.append(tag("circle", cx=x, cy=y, r=14, fill="#fff", opacity=0.07))
                continue
            result = self._latest[place]
            is_in_run = len(self._latest) - place <= run
            ring = {"stroke": GOLD, "stroke_width": 3} if is_in_run else {"stroke": FAINT}
            parts.append(tag("circle", cx=x, cy=y, r=14, fill=self._colour(result), **ring))
            mark = self._mark(result)
            parts.append(label(x, y, fitted(mark, 25, 15), mark, letters_on(self._colour(result))))
        return tag("g", *parts)

    def _picture(self, before: int | None, board: Markup) -> Frame:
        last, run = self._game.last_spin, self._game.current_run()
        status = f"It shows {worded(last)}. Current run: {run:,}." if run else "Spin the wheel."
        picture = svg(
            580,
            320,
            status,
            tag("rect", width=580, height=320, rx=18, fill=DARK),
            tag("g", wheel(self._game, before), transform="translate(166 163)", data_action="spin"),
            changing(board, self._board()),
        )
        return Frame(picture, status)

"""The maze's widget."""

from __future__ import annotations

from .._core import WizardRoom, World
from .._report.markup import tag
from .._words import counted
from .playable import Control, Frame, Playable

#: Clear patches over the two doors and their arrows in `World.draw()`, to take a click.
_DOORS = "".join(
    tag("rect", x=x, y=105, width=120, height=185, fill="transparent", data_action=door)
    for door, x in (("left", 20), ("right", 500))
)


class MazeWidget(Playable):
    """A maze to walk with the arrow keys, or by clicking its doors."""

    _hint = "← and → or a click pick a door, and R starts again."
    _game: World

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self._start = world
        self._draw()

    @property
    def game(self) -> World:
        """The world after the moves made so far."""
        return self._game

    def _controls(self) -> list[Control]:
        is_on = not self._game.girl.game_over
        return [
            Control("left", "← Left", ["ArrowLeft"], is_on),
            Control("right", "Right →", ["ArrowRight"], is_on),
            Control("restart", "Start again", ["r", "R"], self._game is not self._start),
        ]

    def _act(self, action: str) -> None:
        self._game = self._start if action == "restart" else self._game.on_key_event(action)
        self._draw()

    def _draw(self) -> None:
        girl, start = self._game.girl, self._start.girl
        status = f"She has {counted(girl.fortune, 'coin')}."
        if girl.game_over:
            status = f"She ends with {counted(girl.fortune, 'coin')}."
        if girl.game_over and not start.game_over:
            best = start.room.max_money(start.fortune)
            status += (
                " No way does better!" if best == girl.fortune else f" The best way gives {best:,}."
            )
        picture = self._game.draw().svg
        if not girl.game_over and not isinstance(girl.room, WizardRoom):
            picture = picture.replace("</svg>", f"{_DOORS}</svg>")
        self._show(Frame(picture, status))

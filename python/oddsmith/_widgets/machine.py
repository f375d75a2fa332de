"""The widget of a slot machine or a video slot."""

from __future__ import annotations

import copy
from collections.abc import Sequence

from markupsafe import Markup

from .._code.copies import twin
from .._core import Machine, cost_of, name_of, play_from, whole
from .._report.markup import svg
from .cabinet import Panel, cabinet
from .memory import MemoryDisplay
from .playable import Control, Frame, Playable, headed
from .reels import Reels
from .story import moments

#: The reserve starts with enough for so many plays.
PLAYS = 50


class MachineWidget(Playable):
    """A machine with a lever to pull, and a reserve to pay from."""

    _hint = "Space pulls the lever."
    _game: Machine

    def __init__(self, machine: Machine) -> None:
        cost, own = cost_of(machine), twin(machine)
        if own is machine:  # As a video slot's is. Its seed's sequence must not move on.
            own = copy.deepcopy(machine)
        super().__init__(own)
        self._reels, self._memory = Reels(own), MemoryDisplay(own)
        self._plays = 0
        self._refill(PLAYS * cost)

    @property
    def game(self) -> Machine:
        """The widget's own copy of the machine, after the plays made so far."""
        return self._game

    @property
    def reserve(self) -> int:
        """The tokens left to play with. Setting it also sets what "Refill" gives."""
        return self._reserve

    @reserve.setter
    def reserve(self, tokens: int) -> None:
        self._refill(whole(tokens, "reserve", 0))

    def _controls(self) -> list[Control]:
        return [
            Control("pull", "Pull the lever", [" ", "Enter"], self._reserve >= self._game.cost),
            Control("refill", "Refill", ["r", "R"], self._reserve != self._start),
        ]

    def _refill(self, tokens: int) -> None:
        self._start = self._reserve = tokens
        panel = self._panel(tokens, None, self._memory.entries())
        self._show(self._picture(self._reels.still(), "Pull the lever." + self._broke(), panel))

    def _broke(self) -> str:
        return "" if self._reserve >= self._game.cost else " Too few tokens are left to play."

    def _panel(self, reserve: int, won: int | None, memory: Sequence[str]) -> Panel:
        meters = {"reserve": reserve, "cost": cost_of(self._game), "won": won}
        return Panel(name_of(self._game), meters, memory)

    def _act(self, action: str) -> None:
        if action == "refill":
            return self._refill(self._start)
        staked, memory = self._reserve - cost_of(self._game), self._memory.entries()
        played, self._reserve = play_from(self._game, self._reserve)
        self._plays += 1
        self._memory.look_again()
        *earlier, last = moments(played)
        frames = []
        for moment in (*earlier, last):
            before = self._panel(staked + moment.won_before, moment.won_before or None, memory)
            after, status = self._panel(staked + moment.won, moment.won, memory), moment.words
            if moment is last:
                after = self._panel(self._reserve, moment.won, self._memory.entries())
                status += self._broke()
            frame = self._picture(self._reels.animated(moment), status, after, before)
            frames.append(frame._replace(record=moment.listed))
        self._show(
            *headed(frames, f"Play {self._plays:,}"), is_animated=True, lingers=last.won != 0
        )

    def _after_error(self, status: str) -> Frame:
        self._reels = Reels(self._game)
        self._memory.look_again()
        panel = self._panel(self._reserve, None, self._memory.entries())
        return self._picture(self._reels.still(), status, panel)

    def _picture(
        self, reels: Markup, status: str, panel: Panel, before: Panel | None = None
    ) -> Frame:
        name = name_of(self._game)
        drawn = cabinet(reels, self._reels.grid, "pull", panel, before)
        return Frame(svg(drawn.width, drawn.height, f"{name}. {status}", drawn.shapes), status)

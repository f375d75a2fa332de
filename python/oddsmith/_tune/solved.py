"""Parameters whose every setting is measured by `solve`."""

from __future__ import annotations

from abc import abstractmethod
from typing import Any

import numpy as np

from .._code.machines import tabulate
from .._core import SlotMachine, TooCostlyError
from .._odds.machine import MachineOdds, slots_odds
from .._odds.video import solve_video
from .._video import VideoSlot
from .search import FIGURES, Floats, Moments, Parameters, Setting
from .targets import Targets

#: By the steps that a figure of the given machine takes at most, how many solves a search may make.
ALLOWANCES = {20_000_000: 1500, 50_000_000: 300}


class SolvedParameters(Parameters):
    def __init__(self, machine: SlotMachine | VideoSlot, start: Setting, targets: Targets) -> None:
        """Raises `TooCostlyError` if the machine as it was given is past every allowance."""
        self._machine, self.start, self.targets = machine, start, targets
        self._is_capped = isinstance(machine, VideoSlot) and machine.max_win is not None
        self._left: dict[bytes, Floats] = {}
        steps, most = ALLOWANCES
        try:
            self._solve(start, list(targets.wanted), steps)
        except TooCostlyError:
            self._solve(start, list(targets.wanted), steps := most)
        # A changed machine may take somewhat more.
        self._steps, self.allowance = 4 * steps, ALLOWANCES[steps]

    @abstractmethod
    def arguments(self, setting: Setting) -> dict[str, Any]:
        """Those of the machine's arguments that a setting decides."""

    def machine(self, setting: Setting) -> SlotMachine | VideoSlot:
        return self._machine.replace(**self.arguments(setting))

    def _solve(self, setting: Setting, names: list[str], steps: int) -> MachineOdds:
        """The odds without any `max_win`."""
        uncapped = {"max_win": None} if self._is_capped else {}
        game = self._machine.replace(**self.arguments(setting) | uncapped)
        odds: MachineOdds
        if isinstance(game, VideoSlot):
            odds = solve_video(game, steps)
        else:
            odds = slots_odds(game, tabulate(game, steps))
        for name in names:
            odds._figure(name, steps)
        return odds

    def odds(self, setting: Setting, names: list[str]) -> MachineOdds | None:
        """With these figures worked out. None if it is no machine, or too costly."""
        try:
            return self._solve(setting, names, self._steps)
        except (ValueError, OverflowError):  # such as free spins without end
            return None

    def left_by_cap(self, setting: Setting) -> Floats:
        key = setting.tobytes()
        if key not in self._left:
            self._left[key] = left = np.ones(3)
            if self._is_capped:
                game = self.machine(setting)
                assert isinstance(game, VideoSlot)
                capped, uncapped = solve_video(game), self._solve(setting, [], self._steps)
                for index, name in enumerate(FIGURES):
                    if name in self.targets.wanted and getattr(capped, name):
                        left[index] = getattr(capped, name) / getattr(uncapped, name)
        return self._left[key]

    def measure(self, setting: Setting) -> Moments | None:
        if (odds := self.odds(setting, list(self.targets.wanted))) is None:
            return None
        if "feature_rate" in self.targets.missed(odds):  # With cascades, any stop can move it.
            return None
        rtp, wanted = float(odds.rtp), self.targets.wanted
        hit_rate = float(odds.hit_rate) if "hit_rate" in wanted else 0
        return np.array([rtp, hit_rate, odds.std**2 + rtp**2 if "std" in wanted else 0])

"""The wins of a video slot's round in words, so that each can be matched to the pay table."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import prod
from typing import Any

from .._settings import Lines, Scatter, Ways
from .._video import Prize, Round, Step, VideoSlot
from .._words import counted, shortened
from .machine import prize_label
from .mechanics import TIMES, parts, pays
from .video import line_name

#: (reel, row), from 0.
Cell = tuple[int, int]

KINDS = {"paid": "paid spin", "free": "free spin", "cascade": "fall"}


def prize_words(prize: Prize) -> str:
    """Such as "3 x Bell on line 2". A line's own `payout` has no symbol."""
    line = "" if prize.line is None else line_name(prize.line)
    if prize.symbol is None and line:
        return line
    return prize_label((shortened(prize.symbol, 24), prize.count)) + (line and f" on {line}")


@dataclass(frozen=True)
class RoundStep:
    """A step, with what only its round knows of it."""

    step: Step
    #: Such as "Paid spin" or "Free spin 3, fall 1".
    name: str = ""
    #: The number of the free spin that it belongs to, or 0 in the paid spin.
    free_spin: int = 0
    #: The free spins that it added.
    awarded: int = 0
    #: None in a round that was copied or made by hand, whose wins then go unexplained.
    game: VideoSlot | None = None

    def wins(self, stake: int = 1) -> list[str]:
        """Such as "3 x A with wild W pays 60 (5 x 4 ways x multiplier 3)", the largest first."""
        prizes = sorted((it for it in self.step.prizes if it.amount), key=lambda it: -it.amount)
        return [self._win(prize, stake) for prize in prizes]

    def award(self) -> str:
        """Such as "3 x Lamp wins 12 free spins". Empty if it won none."""
        if not self.awarded:
            return ""
        counts = Counter(self.step.window[reel][row] for reel, row in self.triggers())
        names = [prize_label((shortened(symbol, 24), count)) for symbol, count in counts.items()]
        return f"{' with '.join(names)} wins {counted(self.awarded, 'free spin')}"

    def triggers(self) -> list[Cell]:
        """The scatters that won its free spins. They are in no `Prize` unless they also pay."""
        found = []
        for scatter in self._scatters() if self.awarded else ():
            cells = [
                (reel, row)
                for reel, symbols in enumerate(self.step.window)
                for row, symbol in enumerate(symbols)
                if symbol == scatter.symbol and (scatter.reels is None or reel in scatter.reels)
            ]
            reached = [count for count in scatter.awards if count <= len(cells)]
            if reached and scatter.awards[max(reached)]:
                found += cells
        return found

    def covered(self) -> dict[Cell, Any]:
        """The winning scatters that an expanded wild lies over. They count all the same."""
        landed, expanded = self.step.window, self.step.expanded or self.step.window
        paying = [cell for it in self.step.prizes if self._is_scatter(it) for cell in it.cells]
        return {
            (reel, row): landed[reel][row]
            for reel, row in (*paying, *self.triggers())
            if landed[reel][row] != expanded[reel][row]
        }

    def _scatters(self) -> Sequence[Scatter]:
        return parts(self.game, free=self.free_spin > 0)[1] if self.game else ()

    def _is_scatter(self, prize: Prize) -> bool:
        return prize.line is None and any(it.symbol == prize.symbol for it in self._scatters())

    def _wilds(self, prize: Prize) -> dict[Cell, int]:
        """The multiplier of each wild among a prize's cells."""
        if self.game is None or prize.symbol is None or self._is_scatter(prize):
            return {}
        wilds = parts(self.game, free=self.free_spin > 0)[0]
        times = {wild.symbol: wild.multiplier for wild in wilds}
        shown = {cell: self._shown(cell) for cell in prize.cells}
        return {cell: times[symbol] for cell, symbol in shown.items() if symbol in times}

    def _shown(self, cell: Cell) -> Any:
        return (self.step.expanded or self.step.window)[cell[0]][cell[1]]

    def _win(self, prize: Prize, stake: int) -> str:
        words, wilds = prize_words(prize), self._wilds(prize)
        stand_ins = (symbol for symbol in map(self._shown, wilds) if symbol != prize.symbol)
        if names := {shortened(symbol, 24): None for symbol in stand_ins}:
            words += f" with wild {' and '.join(names)}"
        words += f" pays {stake * prize.amount:,}"
        if self.game is None:
            return words
        entry = pays(self.game, free=self.free_spin > 0).get(prize.symbol, {}).get(prize.count, [])
        if len(entry) != 1:  # It was drawn, or a line's own `payout` gave it.
            return f"{words} (a drawn prize)" if entry else words
        times, reason = self._scoring_factor(prize, wilds)
        multiplier = prize.amount // (entry[0] * times)
        factors = [(times, reason), (multiplier, "multiplier {:,}"), (stake, "stake {:,}")]
        terms = [name.format(factor) for factor, name in factors if factor > 1]
        return f"{words} ({f' {TIMES} '.join([f'{entry[0]:,}', *terms])})" if terms else words

    def _scoring_factor(self, prize: Prize, wilds: dict[Cell, int]) -> tuple[int, str]:
        """What its ways or its wilds multiply a prize by, and a format that names that number."""
        scoring = self.game.scoring if self.game else None
        if isinstance(scoring, Ways) and not self._is_scatter(prize):
            choices: Counter[int] = Counter()
            for cell in prize.cells:
                choices[cell[0]] += wilds.get(cell, 1)
            is_weighted = any(times > 1 for times in wilds.values())
            return prod(choices.values()), "{:,} for ways and wilds" if is_weighted else "{:,} ways"
        if isinstance(scoring, Lines) and 0 < len(wilds) < len(prize.cells):
            is_product = scoring.wild_multipliers == "product"
            return prod(wilds.values()) if is_product else max(wilds.values()), "wild {:,}"
        return 1, ""


def round_steps(played: Round) -> list[RoundStep]:
    found, spin, free, falls = [], "", 0, 0
    for step, awarded in zip(played.steps, played._awards or [0] * len(played.steps), strict=True):
        if step.kind == "cascade":
            falls += 1
        else:
            spin, falls = KINDS.get(step.kind, step.kind).capitalize(), 0
            if step.kind == "free":
                free += 1
                spin += f" {free:,}"
        name = f"{spin}, fall {falls:,}" if falls else spin
        found.append(RoundStep(step, name, free, awarded, played._game))
    return found

"""A visit to the casino that a person plays, in a notebook or a terminal."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from .._code.copies import twin
from .._core import Casino, ImpureError, Machine, SteppedVisit, Visit, cost_of, name_of
from .._odds.casino import VisitOdds
from .._odds.quick import quick_odds
from .._report.casino import chance_to_show, ending
from .._report.numbers import lone_chance
from .._words import counted, elided, shortened
from .memory import MemoryDisplay
from .story import Moment, moments

#: The machines that have a key.
KEYS = "123456789"
#: The classroom calls its machines by a letter.
_LETTERS = {"sma": "a", "smb": "b", "smc": "c"}


@dataclass(frozen=True)
class Attempt:
    """One play of the machine at this place."""

    machine: int
    stake: int
    #: The reserve once the play was paid for.
    staked: int
    moments: list[Moment]


@dataclass(frozen=True)
class RemainingChance:
    """An exact chance from here on. Without a figure, the note says why."""

    name: str
    figure: str
    note: str


def with_stake(name: str, stake: int) -> str:
    """A machine's name, and the stake unless that is 1."""
    name = elided(name, 32)
    return f"{name}, at a stake of {stake:,}" if stake > 1 else name


def farewell(visit: Visit) -> str:
    """How a visit ended."""
    return f"{ending(visit)}, with {counted(visit.reserve, 'token')}."


def letter_keys(machines: Sequence[Machine]) -> dict[str, int]:
    """The place of each machine that alone has a letter for its name, by that letter in lower
    case. R and Q are kept for starting again and leaving."""
    names = [name_of(machine).lower() for machine in machines]
    names = [_LETTERS.get(name, name) for name in names]
    return {
        name: place
        for place, name in enumerate(names)
        if len(name) == 1 and name.isalpha() and name not in "rq" and names.count(name) == 1
    }


class ManualVisit:
    """A visit in which a person picks each machine. It plays a copy of the casino."""

    def __init__(self, casino: Casino, seed: int | None = None) -> None:
        self.casino = twin(casino)
        self.machines: tuple[Machine, ...] = self.casino.machines
        self.letters = letter_keys(self.machines)
        self.memories = [MemoryDisplay(machine) for machine in self.machines]
        self._stepped = SteppedVisit(self.casino, seed)
        self._refusal = ""
        self._take_stock()

    def _take_stock(self) -> None:
        self.visit = self._stepped.record()
        self.is_over = self._stepped.is_over()
        self._outlook: RemainingChance | None = None

    def can_play(self, machine: int) -> bool:
        return not self.is_over and cost_of(self.machines[machine]) <= self.visit.reserve

    def play(self, machine: int | None) -> Attempt | None:
        """Plays the machine at this place, or the casino's own pick. None if that is to leave."""
        before = self.visit
        try:
            turn = self._stepped.step(machine)
        finally:  # A play that raises an error may have changed a jackpot first.
            self._take_stock()
            for memory in self.memories:  # Machines may share a jackpot.
                memory.look_again()
        if turn is None:
            return None
        machine, stake, played = turn
        staked = before.reserve - (self.visit.tokens_used - before.tokens_used)
        return Attempt(machine, stake, staked, moments(played, stake))

    def lines(self, most: int) -> list[str]:
        """Those of the latest wins."""
        return [shortened(win, 400) for win in self.visit.wins[-most:]] if most > 0 else []

    def outlook(self) -> RemainingChance:
        """The chance of the goal, or of ruin if there is none, if the casino picks from now on."""
        if self._outlook is None:
            name = "chance of ruin" if self.casino.goal is None else "chance of the goal"
            self._outlook = RemainingChance(name, *self._chance())
        return self._outlook

    def _chance(self) -> tuple[str, str]:
        casino, visit = self.casino, self.visit
        if self.is_over:
            aimed_at = "ruin" if casino.goal is None else "goal"
            return lone_chance(float(visit.ending == aimed_at)), "the visit is over"
        if self._refusal:
            return "", self._refusal
        left = None if casino.max_attempts is None else casino.max_attempts - visit.attempts
        try:
            found = quick_odds(casino.replace(tokens=visit.reserve, max_attempts=left))
        except Exception as error:  # The machines may still be fit to play.
            self._refusal = f"no exact chance: {type(error).__name__}: {error}"
        else:
            if found.odds:
                return self._in_words(found.odds)
            self._refusal = "the exact chance takes too long to show here"
            if isinstance(found.refusal, ImpureError):
                self._refusal = f"no exact chance: {found.refusal}"
        return "", self._refusal

    def _in_words(self, odds: VisitOdds) -> tuple[str, str]:
        casino = self.casino
        how = "picking at random" if len(self.machines) > 1 else "playing on"
        how = "following the strategy" if casino.strategy is not None else how
        notes = [f"exact from here, {how}"]
        ruin, success = (lone_chance(chance_to_show(odds, it)) for it in ("ruin", "success"))
        if casino.goal is not None and odds.ruin > 0:
            notes.append(f"ruin {ruin}")
        return ruin if casino.goal is None else success, "; ".join(notes)

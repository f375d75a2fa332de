"""What happened in one play of a machine, moment by moment, in words and windows."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from .._core import Machine, Play
from .._report.rounds import prize_words
from .._report.symbols import faces
from .._video import Prize, Round, Step
from .._words import counted

#: A round of more steps skips to its last.
MAX_STEPS = 40
MAX_REELS = 100

Window = Sequence[Sequence[Any]]
Cell = tuple[int, int]


@dataclass(frozen=True)
class Moment:
    """A window, and how it came from the one before."""

    window: Window
    motion: Literal["spin", "expand", "fall"]
    words: str
    #: What the play has paid until this moment, and with it.
    won_before: int
    won: int
    prizes: Sequence[Prize] = ()
    #: For a fall, the cells of the window before that went.
    cleared: Sequence[Cell] = ()


def strips(machine: Machine) -> list[list[Any]]:
    """Each reel's symbols. A machine with its own `spin` may have no reels."""
    reels = getattr(machine, "reels", None)
    return [list(faces(reel)) or ["?"] for reel in (() if reels is None else reels)][:MAX_REELS]


def moments(played: Play | Round, stake: int = 1) -> list[Moment]:
    """The last one's words say how the whole play went."""
    if isinstance(played, Play):
        window, paid = [[symbol] for symbol in played.symbols[:MAX_REELS]], stake * played.payout
        return [Moment(window, "spin", _outcome(paid), 0, paid)]
    *earlier, last = _round(played, stake)
    if len(played.steps) > 1 or played.payout != played.steps[0].payout:
        total = f"The round paid {last.won:,}"
        if played.payout < sum(step.payout for step in played.steps):
            total += ", the most that it can"
        last = replace(last, words=f"{last.words} {total}.")
    return [*earlier, last]


def _round(played: Round, stake: int) -> Iterator[Moment]:
    steps, awards = played.steps, played._awards or [0] * len(played.steps)
    won = spins = awarded = 0
    for number, step in enumerate(steps):
        spins += step.kind == "free"
        heading = f"Free spin {spins:,} of {awarded:,}. " if spins else ""
        before, won = won, min(won + stake * step.payout, stake * played.payout)
        more = awards[number]
        awarded += more
        if MAX_STEPS - 1 <= number < len(steps) - 1:
            continue
        words = heading + _step(step, stake, more, is_retrigger=awarded > more)
        moment = Moment(step.window, "spin", words, before, won, step.prizes)
        if step.kind == "cascade" and number < MAX_STEPS:
            yield replace(moment, motion="fall", cleared=steps[number - 1].cleared or ())
        elif step.expanded is not None:
            yield Moment(step.window, "spin", f"{heading}A wild expands!", before, before)
            yield replace(moment, window=step.expanded, motion="expand")
        else:
            yield moment


def _step(step: Step, stake: int, spins: int, *, is_retrigger: bool) -> str:
    parts = [_outcome(stake * step.payout, step.prizes, stake)] if step.payout else []
    if step.payout and step.multiplier not in (None, 1):
        parts.insert(0, f"Multiplier \N{MULTIPLICATION SIGN}{step.multiplier:,}.")
    if spins:
        parts.append(counted(spins, "more free spin" if is_retrigger else "free spin") + "!")
    return " ".join(parts) or ("No more wins." if step.kind == "cascade" else "No win.")


def _outcome(paid: int, prizes: Sequence[Prize] = (), stake: int = 1) -> str:
    if paid <= 0:
        return f"A penalty of {counted(-paid, 'token')}!" if paid else "No win."
    best = sorted((prize for prize in prizes if prize.amount), key=lambda prize: -prize.amount)
    reasons = [f"{prize_words(prize)} pays {stake * prize.amount:,}" for prize in best[:3]]
    if len(best) > 3:
        reasons.append(f"and {len(best) - 3} more")
    return f"You win {counted(paid, 'token')}" + (f": {'; '.join(reasons)}." if best else "!")

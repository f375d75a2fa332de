"""What happened in one play of a machine, moment by moment, in words and windows."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from .._core import Machine, Play
from .._report.symbols import faces
from .._report.wins import Cell, RoundStep, round_steps
from .._video import Prize, Round
from .._words import counted

#: A round of more steps skips to its last, and says so.
MAX_STEPS = 40
#: So many of a round's winning steps are listed, and one line sums up the rest.
MAX_LISTED = 10_000
MAX_REELS = 100

Window = Sequence[Sequence[Any]]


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
    #: The scatters that won free spins.
    triggers: Sequence[Cell] = ()
    #: The winning scatters that an expanded wild lies over.
    covered: Mapping[Cell, Any] = field(default_factory=dict)
    #: The lines that it adds to the list of the round's wins, with those of any skipped steps.
    listed: Sequence[str] = ()


def strips(machine: Machine) -> list[list[Any]]:
    """Each reel's symbols. A machine with its own `spin` may have no reels."""
    reels = getattr(machine, "reels", None)
    return [list(faces(reel)) or ["?"] for reel in (() if reels is None else reels)][:MAX_REELS]


def moments(played: Play | Round, stake: int = 1) -> list[Moment]:
    """The last one's words say how the whole play went."""
    if isinstance(played, Play):
        window, paid = [[symbol] for symbol in played.symbols[:MAX_REELS]], stake * played.payout
        return [Moment(window, "spin", _outcome(paid), 0, paid)]
    steps = round_steps(played)
    *earlier, last = _round(steps, stake, stake * played.payout)
    words, total = [last.words], f"The round paid {last.won:,}"
    if is_capped := played.payout < sum(step.payout for step in played.steps):
        total += ", the most that it can"
    if skipped := played.steps[MAX_STEPS - 1 : -1]:
        won = stake * sum(step.payout for step in skipped)
        words.append(f"Skipped: {counted(len(skipped), 'window')} before this, with {won:,} won.")
    if len(steps) > 1 or is_capped:
        words.append(f"{total}.")
        last = replace(last, listed=[*last.listed, f"{total}."])
    return [*earlier, replace(last, words=" ".join(words))]


def _round(steps: Sequence[RoundStep], stake: int, paid: int) -> Iterator[Moment]:
    winning = [number for number, it in enumerate(steps) if it.step.payout or it.awarded]
    to_list, unlisted = set(winning[:MAX_LISTED]), winning[MAX_LISTED:]
    won = awarded = 0
    listed: list[str] = []
    for number, told in enumerate(steps):
        step, is_last = told.step, number == len(steps) - 1
        heading = f"Free spin {told.free_spin:,} of {awarded:,}. " if told.free_spin else ""
        before, won = won, min(won + stake * step.payout, paid)
        awarded += told.awarded
        if number in to_list:
            listed += [f"{told.name}: {win}" for win in (*told.wins(stake), told.award()) if win]
        if number >= MAX_STEPS - 1 and not is_last:
            continue
        if is_last and unlisted:
            rest = stake * sum(steps[at].step.payout for at in unlisted)
            listed.append(f"Not listed: {counted(len(unlisted), 'more window')}, with {rest:,} won")

        moment = Moment(step.window, "spin", f"{heading}A wild expands!", before, before)
        if step.kind == "cascade" and number < MAX_STEPS:  # After a skip, nothing is there to fall.
            moment = replace(moment, motion="fall", cleared=steps[number - 1].step.cleared or ())
        if step.expanded is not None:
            yield moment
            moment = replace(moment, window=step.expanded, motion="expand")
        yield replace(
            moment,
            words=heading + _step(told, stake),
            won=won,
            prizes=step.prizes,
            triggers=told.triggers(),
            covered=told.covered(),
            listed=listed,
        )
        listed = []


def _step(told: RoundStep, stake: int) -> str:
    step = told.step
    parts = [_outcome(stake * step.payout, told.wins(stake))] if step.payout else []
    if step.payout and step.multiplier not in (None, 1):
        parts.insert(0, f"Multiplier \N{MULTIPLICATION SIGN}{step.multiplier:,}.")
    if told.awarded:
        parts.append(f"{told.award()}!")
    return " ".join(parts) or ("No more wins." if step.kind == "cascade" else "No win.")


def _outcome(paid: int, wins: Sequence[str] = ()) -> str:
    if paid <= 0:
        return f"A penalty of {counted(-paid, 'token')}!" if paid else "No win."
    reasons = [*wins[:3], f"and {len(wins) - 3} more"] if len(wins) > 3 else wins
    return f"You win {counted(paid, 'token')}" + (f": {'; '.join(reasons)}." if wins else "!")

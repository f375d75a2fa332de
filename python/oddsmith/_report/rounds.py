"""Describes what playing a video slot gives: a `Round`, and each of its `Step`s."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from .._video import Prize, Round, Step
from .._words import counted, shortened
from .description import Description, Fact, Listing, Part, Window, Windows, describe
from .machine import prize_label
from .mechanics import TIMES
from .video import line_name

#: A longer round shows its first window, and those that won free spins or the most.
MAX_WINDOWS = 12
MAX_WINS = 5

_KINDS = {"paid": "paid spin", "free": "free spin", "cascade": "fall"}


def prize_words(prize: Prize) -> str:
    """Such as "3 x Bell on line 2". A line's own `payout` has no symbol."""
    line = "" if prize.line is None else line_name(prize.line)
    if prize.symbol is None and line:
        return line
    return prize_label((shortened(prize.symbol, 24), prize.count)) + (line and f" on {line}")


@describe.register
def _step(step: Step) -> Description:
    facts = [("payout", f"{step.payout:,}"), ("stops", ", ".join(map(str, step.stops)))]
    facts += [("multiplier", f"{TIMES}{step.multiplier:,}")] if step.multiplier else []
    prizes = Listing.of(["win", "pays"], step.prizes, lambda p: [prize_words(p), f"{p.amount:,}"])
    kind = _KINDS.get(step.kind, step.kind)
    return Description(kind.capitalize(), facts, [Windows([_window(step)]), prizes])


@describe.register
def _round(played: Round) -> Description:
    steps = played.steps
    kinds = Counter(step.kind for step in steps)
    facts: list[Fact] = [("payout", f"{played.payout:,}")]
    if (uncapped := sum(step.payout for step in steps)) > played.payout:
        facts.append(("before the max win", f"{uncapped:,}"))
    facts += [(f"{_KINDS[k]}s", f"{kinds[k]:,}") for k in ("free", "cascade") if kinds[k]]

    awards = played._awards or [0] * len(steps)
    later = sorted(range(1, len(steps)), key=lambda at: (not awards[at], -steps[at].payout))
    names = _names(steps)
    places = sorted([0, *later[: MAX_WINDOWS - 1]])[: len(steps)]
    parts: list[Part] = [Windows([_window(steps[at], names[at], awards[at]) for at in places])]
    if rest := later[MAX_WINDOWS - 1 :]:
        won = sum(steps[place].payout for place in rest)
        parts.append(f"Not shown: {counted(len(rest), 'more window')}, with {won:,} won in all.")
    return Description("Round", facts, parts)


def _names(steps: Sequence[Step]) -> list[str]:
    """Such as "Paid spin" and "Free spin 3, fall 1"."""
    names, spin, free, falls = [], "", 0, 0
    for step in steps:
        if step.kind == "cascade":
            falls += 1
        else:
            spin, falls = _KINDS.get(step.kind, step.kind).capitalize(), 0
            if step.kind == "free":
                free += 1
                spin += f" {free:,}"
        names.append(f"{spin}, fall {falls:,}" if falls else spin)
    return names


def _window(step: Step, name: str = "", awarded: int = 0) -> Window:
    """The window as it was scored. With a name, it has its wins too."""
    won = {cell for prize in step.prizes for cell in prize.cells}
    reels = step.expanded or step.window
    wins = sorted(step.prizes, key=lambda prize: -prize.amount) if name else []
    notes = [f"{prize_words(prize)} pays {prize.amount:,}" for prize in wins[:MAX_WINS]]
    if len(wins) > MAX_WINS:
        notes.append(f"and {len(wins) - MAX_WINS:,} more")
    if awarded:
        notes.append(f"{counted(awarded, 'free spin')} won")
    if step.expanded:
        pairs = enumerate(zip(step.window, step.expanded, strict=True), 1)
        notes += [f"a wild filled reel {reel}" for reel, (old, new) in pairs if old != new]
    times = f" at {TIMES}{step.multiplier:,}" if (step.multiplier or 1) > 1 else ""
    outcome = f"{step.payout:,}" if step.payout or awarded else "no win"
    title = name and f"{name}{times}: {outcome}"
    return Window(title, list(zip(*reels, strict=True)), won, notes)

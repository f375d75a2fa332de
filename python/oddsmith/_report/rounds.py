"""Describes what playing a video slot gives: a `Round`, and each of its `Step`s."""

from __future__ import annotations

from collections import Counter

from .._video import Round, Step
from .._words import counted, shortened
from .description import Description, Fact, Listing, Part, Window, describe
from .mechanics import TIMES
from .wins import KINDS, RoundStep, prize_words, round_steps

#: A longer round shows its first window, and those that won free spins or the most.
MAX_WINDOWS = 12
MAX_WINS = 5


@describe.register
def _step(step: Step) -> Description:
    facts = [("payout", f"{step.payout:,}"), ("stops", ", ".join(map(str, step.stops)))]
    facts += [("multiplier", f"{TIMES}{step.multiplier:,}")] if step.multiplier else []
    prizes = Listing.of(["win", "pays"], step.prizes, lambda p: [prize_words(p), f"{p.amount:,}"])
    kind = KINDS.get(step.kind, step.kind)
    return Description(kind.capitalize(), facts, [_window(RoundStep(step)), prizes])


@describe.register
def _round(played: Round) -> Description:
    steps = played.steps
    kinds = Counter(step.kind for step in steps)
    facts: list[Fact] = [("payout", f"{played.payout:,}")]
    if (uncapped := sum(step.payout for step in steps)) > played.payout:
        facts.append(("before the max win", f"{uncapped:,}"))
    facts += [(f"{KINDS[k]}s", f"{kinds[k]:,}") for k in ("free", "cascade") if kinds[k]]

    told = round_steps(played)
    later = sorted(range(1, len(steps)), key=lambda at: (not told[at].awarded, -steps[at].payout))
    places = sorted([0, *later[: MAX_WINDOWS - 1]])[: len(steps)]
    parts: list[Part] = [tuple(_window(told[at]) for at in places)]
    if rest := later[MAX_WINDOWS - 1 :]:
        won = sum(steps[place].payout for place in rest)
        parts.append(f"Not shown: {counted(len(rest), 'more window')}, with {won:,} won in all.")
    return Description("Round", facts, parts)


def _window(told: RoundStep) -> Window:
    """The window as it was scored. A step of a round has its name and its wins too."""
    step = told.step
    won = {*(cell for prize in step.prizes for cell in prize.cells), *told.triggers()}
    reels = [list(reel) for reel in step.expanded or step.window]
    for (reel, row), scatter in told.covered().items():
        reels[reel][row] = f"{shortened(reels[reel][row], 11)}+{shortened(scatter, 11)}"
    wins = told.wins() if told.name else []
    notes = wins[:MAX_WINS]
    if len(wins) > MAX_WINS:
        notes.append(f"and {len(wins) - MAX_WINS:,} more")
    if told.awarded:
        notes.append(told.award())
    if step.expanded:
        pairs = enumerate(zip(step.window, step.expanded, strict=True), 1)
        notes += [f"a wild filled reel {reel}" for reel, (old, new) in pairs if old != new]
    times = f" at {TIMES}{step.multiplier:,}" if (step.multiplier or 1) > 1 else ""
    outcome = f"{step.payout:,}" if step.payout or told.awarded else "no win"
    title = told.name and f"{told.name}{times}: {outcome}"
    return Window(title, list(zip(*reels, strict=True)), won, notes)

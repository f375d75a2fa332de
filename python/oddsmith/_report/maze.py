"""Describes a maze's odds and samples. The core draws the maze itself."""

from __future__ import annotations

from .._odds.maze import MazeOdds, MazeSample
from .._words import counted
from .description import Description, Listing, describe, shares
from .numbers import NOT_WORKED_OUT, chance, number, with_fraction


@describe.register
def _odds(odds: MazeOdds) -> Description:
    mean, ruin, fortunes = map(odds._try_figure, ("mean_fortune", "ruin", "fortunes"))
    facts = [
        ("mean fortune", with_fraction(number(mean), mean)),
        ("ruin", with_fraction(chance(ruin), ruin)),
    ]
    if fortunes is None:
        facts.append(("fortunes", NOT_WORKED_OUT))
    listing = Listing.of(
        ["final fortune", "chance"],
        fortunes or (),
        lambda fortune: [f"{fortune:,}", chance(fortunes[fortune])],
    )
    title = f"Maze from a fortune of {odds._world.girl.fortune:,}, by coin flip: exact odds"
    return Description(title, facts, [listing])


@describe.register
def _sample(sample: MazeSample) -> Description:
    facts = [
        ("mean fortune", number(sample.mean_fortune)),
        ("ruin", chance(sample.ruin)),
        ("seed", str(sample.seed)),
    ]
    title = f"Maze by coin flip: {counted(sample.n, 'simulated walk')}"
    return Description(title, facts, [shares("final fortune", "walks", sample.fortunes)])

"""Users' own code: a machine's `payout`, and a video slot's feature."""

import itertools
import random
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from oddsmith import SlotMachine, VideoSlot, load, simulate, solve

from .timing import Row, in_turns, rates, seconds, times


class Million(SlotMachine):
    reels = [list(range(100))] * 3

    def payout(self, symbols: tuple[int, ...]) -> int:
        return 8 if len(set(symbols)) == 1 else 0


class WithRandom(SlotMachine):
    reels = [list("abc")] * 3

    def payout(self, symbols: tuple[str, ...]) -> int:
        return random.randrange(10) if len(set(symbols)) == 1 else 0


class WithOurs(WithRandom):
    def payout(self, symbols: tuple[str, ...]) -> int:
        return SlotMachine.random(10) if len(set(symbols)) == 1 else 0


def bare_calls(machine: Million) -> None:
    for symbols in itertools.product(*machine.reels):
        machine.payout(symbols)


LIGHTHOUSE = load(Path(__file__).parents[1] / "examples/lighthouse.toml")


def free_spins_by_hand(game: VideoSlot) -> float:
    first = game.spin()
    won, spins = first.payout, first.awards
    while spins:
        free = game.spin()
        won += 3 * free.payout
        spins += free.awards - 1
    return won / game.cost


def run() -> Iterator[Row]:
    ours, bare = (seconds(partial(work, Million()), 5) for work in (solve, bare_calls))
    yield times("`solve` of a Python `payout`, 10^6 combinations", ours, "bare calls", bare, 0.4)
    jobs = ((partial(simulate, kind(), threads=1), 10**8) for kind in (WithRandom, WithOurs))
    standard, own = in_turns(*jobs)
    yield rates("A `payout` that draws with `random`", standard, "`SlotMachine.random`", own, 0.9)
    by_hand = seconds(lambda: solve(partial(free_spins_by_hand, LIGHTHOUSE.replace())).std)
    built_in = seconds(lambda: solve(LIGHTHOUSE.replace()).std)
    yield times("Lighthouse's free spins as a function: `std`", by_hand, "built in", built_in)

"""What wins alone show of a machine, for the casino's rubric. This file is no part of your work."""

import dataclasses
import functools
import math
import random
from collections import Counter
from itertools import pairwise, permutations, product
from statistics import geometric_mean

from rubric_rules import REELS, SYMBOLS, right_payout, show
from rubric_visits import Win

Spin = tuple[str, ...]
NEVER = 1e-10  # a win is called missing if a right machine would go so long without it this rarely
PRIZES = {"SMA": {2, 100}, "SMB": {10, 100, 500}, "SMC": {10, 100, 1000}}


def pattern(spin: Spin) -> tuple[int, ...]:
    """Which reels agree: (7, 0, 7, 8) and (1, 2, 1, 3) have one pattern."""
    return tuple(map(spin.index, spin))


def is_two_pairs(spin: Spin) -> bool:
    return sorted(Counter(spin).values()) == [2, 2]


@functools.cache
def fair_payouts(machine: str, spin: Spin) -> set[int]:
    """The exercise does not say whether two pairs win once, twice or not at all."""
    if machine == "SMC" and is_two_pairs(spin):
        return {0, 10, 20}
    return {right_payout(machine, spin)}


@functools.cache
def kinds_of(machine: str, spin: Spin) -> list[str]:
    """The kinds of win that this spin belongs to. Each kind is common enough to wait for."""
    if machine != "SMC":
        return [show(spin)]
    [(digit, alike)] = Counter(spin).most_common(1)
    example = show([str("7083"[place]) for place in pattern(spin)])
    if alike == 4:
        return ["four alike, such as (5, 5, 5, 5),"]
    return [f"a spin like {example}", f"{'a pair of' if alike == 2 else 'three'} {digit}s"]


@functools.cache
def kinds_due(machine: str, faces: tuple[Spin, ...]) -> dict[str, tuple[float, int]]:
    """Each kind of win that reels with these faces owe: its share of the wins, and its prize."""
    spins = [spin for spin in product(*faces) if right_payout(machine, spin)]
    owed = [spin for spin in spins if 0 not in fair_payouts(machine, spin)]
    counts = Counter(kind for spin in owed for kind in kinds_of(machine, spin))
    return {
        kind: (counts[kind] / len(spins), right_payout(machine, spin))
        for spin in owed
        for kind in kinds_of(machine, spin)
    }


def are_sorted(spins: list[Spin]) -> bool:
    """Whether the same symbols always stand in the same order, and not for lack of other wins."""
    counts = Counter(spins)
    mixed = sum(count for spin, count in counts.items() if len(set(spin)) > 1)
    return len({tuple(sorted(spin)) for spin in counts}) == len(counts) and mixed > 0.65 * len(
        spins
    )


def is_spun_once(spins: list[Spin]) -> bool:
    """Whether the symbols change so seldom that it can only be from one visit to the next."""
    changes = sum(one != other for one, other in pairwise(spins))
    return len(spins) > 300 and 0 < changes < 0.15 * len(spins)  # right reels: 0.32 or more


class Machine:
    """One machine's wins. Where its symbols cannot be made out, it is known by its amounts."""

    def __init__(self, name: str, wins: list[Win]) -> None:
        self.name = name
        self.wins = [win for win in wins if win.machine == name]
        spins = [win.symbols for win in self.wins if win.symbols]
        attempts = sum(max(0, win.losses_before) + 1 for win in wins)
        self.hit_rate = len(self.wins) * len(REELS) / max(1, attempts)  # if it is picked fairly
        self.is_spun_once = is_spun_once(spins)
        # Right reels agree once in 8 spins at most, even if nothing else is paid.
        self.reels_agree = (
            len(spins) > 100
            and self.hit_rate > 0.25
            and all(len(set(spin)) == 1 for spin in set(spins))
        )
        if are_sorted(spins):
            # Sorting is a fair way to find what is alike. Shuffled, they are as they were spun.
            mix = random.Random(0).sample
            self.wins = [
                dataclasses.replace(win, symbols=tuple(mix(win.symbols, len(win.symbols))))
                for win in self.wins
            ]
        self.examples = {(win.symbols, win.amount): win for win in reversed(self.wins)}
        self.meanings = self.decipher()
        self.spins = {shown: self.spin_of(shown) for shown, _ in self.examples}
        self.is_legible = bool(self.wins) and not self.wrong_symbols() and () not in self.spins
        self.is_respun = self.is_legible and self.shows_other_spins()
        self.is_legible = self.is_legible and not self.is_respun

    def spin_of(self, shown: Spin) -> Spin:
        return tuple(self.meanings.get(symbol, symbol) for symbol in shown)

    def decipher(self) -> dict[str, str]:
        """Letters, numbers, pictures or another language: the meanings that fit the most prizes."""
        shown = {symbol for symbols, _ in self.examples for symbol in symbols}
        codes = sorted(shown - set(SYMBOLS[self.name]))
        free = [symbol for symbol in SYMBOLS[self.name] if symbol not in shown]
        if self.name == "SMC" or len(codes) > len(free):
            return {}

        def fit(meanings: dict[str, str]) -> int:
            return sum(
                right_payout(self.name, [meanings.get(each, each) for each in symbols]) == amount
                for symbols, amount in self.examples
            )

        ways = (dict(zip(codes, way, strict=True)) for way in permutations(free, len(codes)))
        return max(ways, key=fit)

    def wrong_symbols(self) -> str:
        for (shown, _), win in self.examples.items():
            if shown and len(shown) != REELS[self.name]:
                return f"{win.line}\n{self.name} should have {REELS[self.name]} reels"
            if not set(self.spins[shown]) <= set(SYMBOLS[self.name]):
                return f"{win.line}\n{self.name}'s symbols should be {show(SYMBOLS[self.name])}"
        return ""

    def wrong_reels(self) -> str:
        """A counterexample, if the reels are so far off that nobody can say which wins they owe."""
        if self.is_spun_once:
            return (
                f"{self.name} shows the same symbols again and again. Is it spun at each attempt?"
            )
        if self.reels_agree:
            return (
                f"{self.wins[0].line}\n{self.name}'s reels always agree. Does each reel have all "
                "the symbols, and a random number of its own?"
            )
        return self.wrong_symbols()

    def shows_other_spins(self) -> bool:
        """Whether a winning spin comes with different prizes, so that it is not the one spun."""
        paying = Counter(
            shown for shown, _ in self.examples if right_payout(self.name, self.spins[shown])
        )
        is_mixed = sum(amounts > 1 for amounts in paying.values()) > 1
        return is_mixed and {amount for _, amount in self.examples} <= PRIZES[self.name] | {20}

    def faces(self) -> tuple[Spin, ...]:
        """What each reel can show, going by the wins."""
        spins = set(self.spins.values())
        seen = tuple(tuple(sorted(set(reel))) for reel in zip(*spins, strict=True))
        whole = (tuple(SYMBOLS[self.name]),) * REELS[self.name]
        # Whole reels, whose wins with some symbol go unpaid, look the same but win less often.
        # That cannot hide a digit, which also stands beside the pairs of other digits.
        rates = [len(spins) / math.prod(map(len, faces)) for faces in (seen, whole)]
        return whole if self.name != "SMC" and self.hit_rate < geometric_mean(rates) else seen

    def wrong_amount(self) -> str:
        for (shown, amount), win in self.examples.items():
            if self.is_legible:
                if amount not in fair_payouts(self.name, self.spins[shown]):
                    due = right_payout(self.name, self.spins[shown])
                    return f"{win.line}\n{self.name} should pay {due} for {show(self.spins[shown])}"
            elif amount not in PRIZES[self.name] and (self.name, amount) != ("SMC", 20):
                return f"{win.line}\n{self.name} has no prize of {amount}"
        return ""

    def unseen(self) -> list[tuple[float, str]]:
        """The wins that are owed but were never shown: how rarely luck does that, and the words."""
        if self.wrong_reels():
            return []
        if self.is_legible:
            due = kinds_due(self.name, self.faces())
            seen = {kind for spin in self.spins.values() for kind in kinds_of(self.name, spin)}
        else:
            right = kinds_due(self.name, (tuple(SYMBOLS[self.name]),) * REELS[self.name])
            due = {f"one kind of spin ({prize})": (share, prize) for share, prize in right.values()}
            seen = {f"one kind of spin ({amount})" for _, amount in self.examples}
        return sorted(
            (
                (1 - share) ** len(self.wins),
                f"{self.name} never paid {prize}{f' for {kind}' * self.is_legible} "
                f"in {len(self.wins):,} wins",
            )
            for kind, (share, prize) in due.items()
            if kind not in seen
        )

    def never_paid(self) -> str:
        return next((words for chance, words in self.unseen() if chance < NEVER), "")

    def hit_rates(self) -> list[float]:
        """How often it may win, if it wins when it should. Two pairs may or may not count."""
        extra = self.is_legible and not all(right_payout(self.name, s) for s in self.spins.values())
        if not self.wins or extra or self.unseen() or (self.wrong_amount() and not self.is_legible):
            return []
        return {"SMA": [5 / 16], "SMB": [37 / 64], "SMC": [0.496, 0.469]}[self.name]

"""Describes a slot machine, and the odds and samples of any machine."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import groupby
from typing import Any

from markupsafe import Markup

from .._core import ImpureError, Machine, SlotMachine, winners
from .._odds.machine import TUPLE_HINT, MachineOdds, MachineSample, prize_name
from .._odds.quick import QuickOdds, quick_odds
from .._settings import Rule
from .._video import VideoSlot
from .._words import counted, shortened
from .description import Description, Fact, Listing, Part, describe, shares
from .markup import joined, muted, some, tag
from .numbers import chance, number, percent, with_fraction
from .symbols import faces, icon, tile, tiles

#: How long a display waits for a machine's odds, and what the core gets through in about that time
#: for a slot machine and for a video slot.
SECONDS, STEPS, VIDEO_STEPS = 1, 500_000_000, 300_000_000


def odds_to_show(machine: Machine, seconds: float = SECONDS) -> tuple[QuickOdds, str]:
    """Its odds if they come quickly, or else the reason in words."""
    try:
        found = quick_odds(
            machine, VIDEO_STEPS if isinstance(machine, VideoSlot) else STEPS, seconds
        )
    except Exception as error:  # An unfinished machine still has reels to show.
        return QuickOdds(), f"{type(error).__name__}: {error}"
    if isinstance(found.refusal, ImpureError):
        return found, f"{found.refusal}. simulate() can estimate its odds."
    if found.refusal:
        return found, "Its odds take too long to show here; ask solve() or simulate()."
    return found, ""


def prize_label(key: object) -> str:
    """A key of `prizes` in words."""
    if isinstance(key, tuple):
        symbol, count = key
        return f"{count} x {symbol}"
    if isinstance(key, int):
        return f"pays {key:,}" if key >= 0 else f"takes {-key:,}"
    return str(key)


def penalty_notes(result: MachineOdds | MachineSample) -> list[str]:
    """What to know of the return, if there are penalties in it."""
    if not result._penalties or min(result.payouts) >= 0:
        return []
    return [
        "The return counts penalties at face value, though a player loses no more than she has."
    ]


def return_fact(odds: MachineOdds) -> Fact:
    return "return (rtp)", with_fraction(percent(odds.rtp), odds.rtp)


@describe.register(MachineOdds)
def machine_odds(
    odds: MachineOdds, returns: Sequence[Fact] = (), rates: Sequence[Fact] = ()
) -> Description:
    """A kind of machine may add the parts of its return, and the rates of its features."""
    hit_rate = odds._try_figure("hit_rate")
    facts = [
        return_fact(odds),
        *returns,
        ("hit rate", with_fraction(chance(hit_rate), hit_rate)),
        *rates,
        ("standard deviation", number(odds._try_figure("std"))),
        ("cost", f"{odds.cost:,}"),
        ("cycle", f"{odds.cycle:,}"),
    ]

    def row(key: object) -> list[str]:
        prize = odds.prizes[key]
        one_in = number(1 / prize.frequency) if prize.frequency > 1e-300 else "-"
        return [prize_label(key), chance(prize.frequency), one_in, percent(prize.share)]

    prizes = Listing.of(["prize", "frequency", "1 in", "return"], odds.prizes, row)
    return Description(f"{odds.name}: exact odds", facts, [prizes, *penalty_notes(odds)])


@describe.register
def _sample(sample: MachineSample) -> Description:
    low, high = sample.interval()
    facts = [
        ("return (rtp)", percent(sample.rtp)),
        ("95% interval", f"{percent(low)} to {percent(high)}"),
        ("hit rate", chance(sample.hit_rate)),
        ("standard deviation", number(sample.std)),
        ("seed", str(sample.seed)),
    ]
    title = f"{sample.name}: {counted(sample.n, 'simulated play')}"
    payouts = shares("payout", "plays", sample.payouts)
    notes = penalty_notes(sample)
    if not sample._knows_machine:
        notes.append(
            "The interval rests on these plays alone: it is too narrow if a big prize is so rare "
            "that they hold it seldom or never."
        )
    return Description(title, facts, [payouts, *notes])


def machine_card(
    machine: Machine,
    odds: MachineOdds | None,
    reason: str,
    facts: Sequence[Fact],
    parts: Sequence[Part],
) -> Description:
    """What every kind of machine shows, round the facts and parts of its own."""
    figures = [("cost", f"{machine.cost:,}" if isinstance(machine.cost, int) else machine.cost)]
    if odds:
        figures.append(("return (rtp)", percent(odds.rtp)))
        if (hit_rate := odds._try_figure("hit_rate")) is not None:
            figures.append(("hit rate", chance(hit_rate)))
    notes = penalty_notes(odds) if odds else [reason]
    return Description(shortened(machine.name, 80), [*figures, *facts], [*parts, *notes])


@describe.register
def _machine(machine: Machine) -> Description:
    found, reason = odds_to_show(machine)
    parts: list[Part] = []
    if isinstance(machine, SlotMachine):
        # Where the reels or rules are missing or malformed, the card gives that as its reason.
        with suppress(TypeError, AttributeError):
            parts.append(_reels(machine))
            if "payout" not in machine._overridden() and machine.rules:
                parts.append(_rules(machine, None if machine._overridden() else found.odds))
        table = found.table if "payout" in machine._overridden() else None
        if table and (ways := winners(machine, table)):
            parts.append(_examples(found.odds.payouts, ways))
    return machine_card(machine, found.odds, reason, [], parts)


def _reels(machine: SlotMachine) -> Listing:
    """A row for each stretch of equal reels."""
    rows, first = [], 1
    for weights, alike in groupby(list(faces(reel).items()) for reel in machine.reels):
        last = first + len(list(alike)) - 1
        shown, more = some(weights, 14)
        is_even = len({weight for _, weight in weights}) == 1
        stops = (
            tag(
                "span",
                tile(symbol, named=True),
                "" if is_even else muted(f"\N{MULTIPLICATION SIGN}{weight}"),
                style="display:inline-block;margin-right:" + ("2px" if is_even else "8px"),
            )
            for symbol, weight in shown
        )
        rows.append(
            [f"{first}\N{EN DASH}{last}" if last > first else str(first), joined([*stops, more])]
        )
        first = last + 1
    return Listing.of(["reel", "symbols"], rows, list, labels=2)


def _conditions(rule: Rule) -> Iterator[Markup]:
    def place(wanted: Any) -> Markup:
        if isinstance(wanted, list):
            shown, more = some(wanted, 4)
            return joined([joined(map(tile, shown), muted("/")), more, " "])
        return joined([muted("any") if wanted == "*" else tile(wanted), " "])

    if rule.pattern is not None:
        shown, more = some(rule.pattern, 12)
        yield joined([*map(place, shown), more])
    for symbol, count in list((rule.count or {}).items())[:12]:
        yield joined([f"exactly {count} " if count else "no ", tile(symbol)])
    if rule.alike is not None:
        sizes = rule.alike if isinstance(rule.alike, list) else [rule.alike]
        yield joined([" and ".join(map(str, sizes)) + " alike"])


def _rules(machine: SlotMachine, odds: MachineOdds | None) -> Listing:
    keys = [prize_name(rule, number) for number, rule in enumerate(machine.rules, 1)]

    def row(place: int) -> list[str]:
        rule, key = machine.rules[place], keys[place]
        name = muted(f" ({shortened(rule.name, 40)})") if rule.name else ""
        cells = [joined([joined(_conditions(rule), ", ") or "anything", name]), f"{rule.pays:,}"]
        if odds:
            frequency = chance(odds.prizes[key].frequency)
            cells.append(f"{frequency} together" if keys.count(key) > 1 else frequency)
        return cells

    pays = [rule.pays for rule in machine.rules]
    ranked = sorted(range(len(keys)), key=lambda place: (pays[place] >= 0, -abs(pays[place])))
    heading = f"rule (the {'highest' if min(pays) >= 0 else 'first that matches'} counts)"
    return Listing.of([heading, "pays", "chance"][: 2 + bool(odds)], ranked, row)


def _examples(payouts: Mapping[int, Any], ways_to_win: Mapping[int, list[Any]]) -> Part:
    """For a `payout` method, whose rule cannot be read: each amount with some ways to win it."""

    def row(amount: int) -> list[str]:
        ways = ways_to_win[amount]
        letters = sum(3 + (1 if icon(symbol) else len(shortened(symbol, 24))) for symbol in ways[0])
        count = max(1, min(len(ways), 4, 50 // letters))
        # Far apart in the order of the reels, they differ enough to suggest the rule.
        picked = [ways[len(ways) * (2 * place + 1) // (2 * count)] for place in range(count)]
        shown = (tag("span", tiles(way), style="margin-right:12px") for way in picked)
        return [joined([*shown, some(ways, count)[1]]), f"{amount:,}", chance(payouts[amount])]

    amounts = [amount for amount in reversed(list(payouts)) if amount]
    if not amounts:
        return f"Nothing pays. {TUPLE_HINT}."
    return Listing.of(["symbols", "pays", "chance"], amounts, row)

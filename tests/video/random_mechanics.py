"""Small random games in which the further mechanics meet in every combination."""

import itertools
import random
import zlib
from fractions import Fraction

from oddsmith import (
    Anywhere,
    Cascade,
    Clusters,
    FreeSpins,
    Lines,
    Scatter,
    VideoSlot,
    Ways,
    Wild,
    trusted,
)
from video.plain_video import Plain

KINDS = ["left", "both", "anywhere", "ways", "count", "clusters", "payout"]


@trusted
def quirky(line):
    """A payout that no pay table could express."""
    return [0, 0, 0, 0, 1, 2, 5][zlib.crc32("".join(line).encode()) % 7]


def _draft(pick, kind, falls, has_free_spins):
    width, rows = pick.choice([3, 3, 4, 5]), pick.choice([1, 2, 2, 3, 3, 4])
    longest = {3: 7, 4: 4, 5: 3}[width]
    counts_cells = kind in ("count", "clusters")
    cost = pick.choice([2, 4])

    def sometimes(chance=0.4):
        return pick.random() < chance

    def value(choices, chance=0.3):
        if not sometimes(chance):
            return pick.choice(choices)
        return {it: pick.choice([1, 2, Fraction(1, 3)]) for it in pick.sample(choices, 2)}

    def table(least, top, make):
        counts = range(min(least, top), top + 1)
        return {
            count: make() for count in pick.sample(counts, min(len(counts), pick.randint(1, 3)))
        }

    def strips():
        pool = list("AAABBCxxyWVSST" + "xyz" * falls)
        reels = [pick.choices(pool, k=pick.randint(2, longest)) for _ in range(width)]
        if kind == "ways":
            reels[0] = [symbol.replace("W", "A").replace("V", "B") for symbol in reels[0]]
        return reels

    def some(symbols, make):
        parts = [make(symbol) for symbol in pick.sample(symbols, pick.randint(0, 2))]
        return parts[0] if len(parts) == 1 and sometimes() else parts

    def wild(symbol):
        multiplier = 1 if counts_cells else pick.randint(1, 3)
        return Wild(symbol, multiplier=multiplier, expands=not falls and sometimes())

    def scatter(symbol):
        top = min(width * rows, 4)
        times = [0, 1, 3, Fraction(1, 2)]
        return Scatter(
            symbol,
            times_cost=table(2, top, lambda: value(times)) if sometimes(0.7) else None,
            awards=table(pick.randint(1, 2), top, lambda: value([0, 1, 2, 3]))
            if has_free_spins
            else None,
            reels=pick.sample(range(width), 2) if sometimes(0.25) else None,
        )

    def pays():
        paid = list("ABC") + pick.sample("WV", pick.randint(0, 2))
        pick.shuffle(paid)
        top = min(width * rows, 7) if counts_cells else width
        least = pick.choice([2, 3, 4] if counts_cells else [1, 2, 2, 3, 3])
        return {it: table(least, top, lambda: pick.choice([1, 2, 2, 3, 6])) for it in paid}

    paylines = [pick.choices(range(rows), k=width) for _ in range(pick.randint(1, 3))]
    scoring = {"ways": Ways(), "count": Anywhere(), "clusters": Clusters()}.get(kind)
    if kind == "payout":
        scoring = Lines(paylines, payout=quirky)
    elif scoring is None:
        multipliers = pick.choice(["largest", "product"])
        scoring = Lines(paylines, direction=kind, wild_multipliers=multipliers)
    scatters = "SSTW" if not counts_cells else "ST"
    game = {
        "reels": strips(),
        "rows": rows,
        "cost": cost,
        "scoring": scoring,
        "pays": None if kind == "payout" else pays(),
        "wild": some("WV", wild),
        "scatter": some(scatters, scatter),
        "multiplier": value([1, 2, 3], 0.6) if sometimes() else 1,
        "max_win": pick.randint(3, 30) if sometimes(0.3) else None,
    }
    if falls:
        game["cascade"] = Cascade(multipliers=pick.choices([1, 2, 3], k=pick.randint(1, 3)))
    if has_free_spins:
        is_own = sometimes(0.6)
        wins = [(symbol, count) for symbol, runs in (game["pays"] or {}).items() for count in runs]
        game["free_spins"] = FreeSpins(
            multiplier=value([1, 2, 3]),
            retrigger=sometimes(0.8),
            max_spins=pick.randint(1, 5) if sometimes() else None,
            reels=strips() if is_own and sometimes() else None,
            wild=some("WV", wild) if is_own and sometimes() else None,
            scatter=some(scatters, scatter) if is_own and sometimes() else None,
            pays=pays() if is_own and wins and sometimes() else None,
            unmultiplied=[pick.choice(wins)] if is_own and wins and sometimes() else (),
        )
    return game


def _is_brief(game):
    """Whether its cascades and its free spins soon end, so that the twin can follow them."""
    for free in [False, True][: 1 + bool(game.free_spins)]:
        plain, awards = Plain(game, free), []
        for stops in plain.stops():
            falls = list(itertools.islice(plain.falls(stops), 6))
            if len(falls) == 6:
                return False
            awards.append(sum(plain.awards(window) for _, window, _, _ in falls))
        if free and not game.free_spins.max_spins and sum(awards) > 0.5 * len(awards):
            return False
    return True


def mechanics_game(seed):
    """Seeds in a row go through every scoring, with and without cascades and free spins."""
    pick, kind = random.Random(seed), KINDS[seed % 7]
    falls, has_free_spins = seed // 7 % 2 and kind != "payout", seed // 14 % 3 > 0
    refusals = [
        *("on no reel", "endless", "nothing awards any", "listed twice", "never pays as a line"),
        *("no such win", "cannot go with a drawn multiplier"),
    ]
    while True:
        try:
            game = VideoSlot(**_draft(pick, kind, falls, has_free_spins))
        except ValueError as error:
            if any(refusal in str(error) for refusal in refusals):
                continue
            raise
        if _is_brief(game):
            return game

"""The rules of video slots once more, as plainly as they can be put, and small random games.

Nothing here uses oddsmith's evaluation or odds: it only reads a game's settings.
"""

import itertools
import math
import random
from collections import Counter, defaultdict
from fractions import Fraction

from oddsmith import FreeSpins, Lines, Scatter, VideoSlot, Ways, Wild


class Plain:
    """One kind of spin of a game: paid or free."""

    def __init__(self, game, free=False):
        self.game = game
        self.pays = game.pays
        self.free = game.free_spins if free else None
        self.reels = (self.free and self.free.reels) or game.reels
        self.wild = game.wild and game.wild.symbol
        self.paylines = getattr(game.scoring, "paylines", None)

    def window(self, stops):
        return tuple(
            tuple(strip[(stop + row) % len(strip)] for row in range(self.game.rows))
            for strip, stop in zip(self.reels, stops, strict=True)
        )

    def windows(self):
        return map(self.window, itertools.product(*(range(len(strip)) for strip in self.reels)))

    def entry(self, symbol, table, length):
        """The amount and the count of the best entry at or below this length."""
        reached = [(amount, count) for count, amount in table.items() if count <= length]
        amount, count = max(reached, default=(0, 0))
        if self.free and (symbol, count) not in self.free.unmultiplied:
            amount *= self.free.multiplier
        return amount, count

    def runs(self, line, allowed):
        """The reels of each longest stretch of allowed symbols that starts where a run may."""
        for fits, group in itertools.groupby(range(len(line)), lambda reel: line[reel] in allowed):
            reels = list(group)
            if fits and (reels[0] == 0 or self.game.scoring.direction == "anywhere"):
                yield reels

    def line_prizes(self, window):
        for number, rows in enumerate(self.paylines):
            line = [column[row] for column, row in zip(window, rows, strict=True)]
            wins = []
            for order, (symbol, table) in enumerate(self.pays.items()):
                runs = []
                if symbol != self.wild:
                    runs += [
                        (reels, self.game.wild.multiplier if self.wild in shown else 1)
                        for reels in self.runs(line, {symbol, self.wild})
                        if symbol in (shown := [line[reel] for reel in reels])
                    ]
                if symbol == self.wild or self.wild not in self.pays:
                    runs += [(reels, 1) for reels in self.runs(line, {self.wild})]
                for reels, times in runs:
                    amount, count = self.entry(symbol, table, len(reels))
                    rank = (amount * times, count, -order, -reels[-1], -len(reels))
                    wins.append((rank, symbol, tuple((reel, rows[reel]) for reel in reels)))
            if wins:
                (amount, count, *_), symbol, cells = max(wins)
                yield symbol, count, cells, amount, number

    def ways_prizes(self, window):
        for symbol, table in self.pays.items():
            reels = [
                [(reel, row) for row, shown in enumerate(column) if shown in (symbol, self.wild)]
                for reel, column in enumerate(window)
            ]
            run = list(itertools.takewhile(bool, reels))
            amount, count = self.entry(symbol, table, len(run))
            cells = tuple(itertools.chain(*run))
            yield symbol, count, cells, amount * math.prod(map(len, run)), None

    def scatters(self, window):
        return tuple(
            (reel, row)
            for reel, column in enumerate(window)
            for row, shown in enumerate(column)
            if self.game.scatter and shown == self.game.scatter.symbol
        )

    def prizes(self, window):
        """Each win as (symbol, count, cells, amount, line)."""
        prizes = list(self.line_prizes(window) if self.paylines else self.ways_prizes(window))
        if scatter := self.game.scatter:
            cells = self.scatters(window)
            times, count = self.entry(scatter.symbol, scatter.times_cost, len(cells))
            prizes.append((scatter.symbol, count, cells, times * self.game.cost, None))
        return [prize for prize in prizes if prize[3] > 0]

    def awards(self, window):
        if not self.game.scatter or (self.free and not self.free.retrigger):
            return 0
        found = len(self.scatters(window))
        return max(
            (n for count, n in self.game.scatter.awards.items() if count <= found), default=0
        )

    def enumerate(self):
        """The chance of each (payout, awards); and each prize's frequency and mean tokens."""
        scores, wins, tokens = Counter(), Counter(), Counter()
        each = Fraction(1, math.prod(map(len, self.reels)))
        for window, times in Counter(self.windows()).items():
            prizes = self.prizes(window)
            scores[sum(prize[3] for prize in prizes), self.awards(window)] += times
            for symbol, count, _, amount, _ in prizes:
                wins[symbol, count] += times
                tokens[symbol, count] += times * amount
        return [
            Counter({key: value * each for key, value in counter.items()})
            for counter in (scores, wins, tokens)
        ]


def mean(scores, of):
    return sum(chance * of(payout, awards) for (payout, awards), chance in scores.items())


class PlainOdds:
    """A game's odds, from every stop of its reels."""

    def __init__(self, game):
        self.paid, wins, tokens = Plain(game).enumerate()
        self.free, free_wins, free_tokens = (
            Plain(game, free=True).enumerate()
            if game.free_spins
            else (Counter({(0, 0): Fraction(1)}), Counter(), Counter())
        )
        ending = 1 - mean(self.free, lambda w, n: n)
        free_spins = mean(self.paid, lambda w, n: n) / ending
        # A free spin with all that come of it, by the law of total variance.
        each = mean(self.free, lambda w, n: w) / ending
        spread = mean(self.free, lambda w, n: (w + n * each - each) ** 2) / ending
        whole = mean(self.paid, lambda w, n: w + n * each)
        variance = mean(self.paid, lambda w, n: (w + n * each - whole) ** 2 + n * spread)

        self.rtp = whole / game.cost
        self.variance = variance / game.cost**2
        self.hit_rate = 1 - self.paid[0, 0]
        self.feature_rate = mean(self.paid, lambda w, n: n > 0)
        scatter = game.scatter and game.scatter.symbol
        parts = {
            "lines": sum(mean for (symbol, _), mean in tokens.items() if symbol != scatter),
            "scatter": sum(mean for (symbol, _), mean in tokens.items() if symbol == scatter),
            "free spins": free_spins * free_tokens.total(),
        }
        self.breakdown = {part: Fraction(mean) / game.cost for part, mean in parts.items()}
        self.prizes = {
            key: (
                wins[key] + free_spins * free_wins[key],
                (tokens[key] + free_spins * free_tokens[key]) / game.cost,
            )
            for key in wins | (free_wins if free_spins else Counter())
        }

    def payouts_up_to(self, most):
        """The chance of each small payout, following every round one spin at a time."""
        ended = defaultdict(float)
        going = {score: float(chance) for score, chance in self.paid.items()}
        free = [(*score, float(chance)) for score, chance in self.free.items()]
        while going:
            after = defaultdict(float)
            for (won, left), chance in going.items():
                if left == 0:
                    ended[won] += chance
                elif chance > 1e-16:
                    for payout, awards, its_chance in free:
                        if won + payout <= most:
                            after[won + payout, left - 1 + awards] += chance * its_chance
            going = after
        return {won: chance for won, chance in ended.items() if won <= most}


def random_game(seed):
    """A game of a few hundred stops in all. Seeds in a row go through every kind."""
    pick = random.Random(seed)
    kind = ["left", "anywhere", "ways"][seed % 3]
    has_wild, has_scatter, has_free_spins = seed // 3 % 2, seed // 6 % 4 > 0, seed // 6 % 4 > 1
    width, rows = pick.choice([3, 3, 4, 4, 5, 5, 6, 7]), pick.choice([1, 2, 2, 3, 3, 4, 6])
    longest = {3: 9, 4: 6, 5: 4, 6: 3, 7: 3}[width]
    naturals = list("ABC"[: pick.randint(2, 3)])

    def strips():
        pool = naturals * 2 + ["x"] + ["W", "W"] * has_wild + ["S"] * has_scatter
        reels = [pick.choices(pool, k=pick.randint(1, longest)) for _ in range(width)]
        if kind == "ways":
            reels[0] = [symbol.replace("W", "A") for symbol in reels[0]]
        return reels

    def table(top, amounts):
        counts = pick.sample(range(1 if pick.random() < 0.2 else 2, top + 1), pick.randint(1, 2))
        return {count: pick.choice(amounts) for count in counts}

    while True:
        paid = naturals + ["W"] * (has_wild and pick.random() < 0.5)
        pick.shuffle(paid)
        pays = {symbol: table(width, [0, 2, 2, 3, 4, 6, 10]) for symbol in paid}
        paylines = [pick.choices(range(rows), k=width) for _ in range(pick.randint(1, 5))]
        arguments = {
            "rows": rows,
            "cost": pick.randint(1, 4),
            "scoring": Ways() if kind == "ways" else Lines(paylines, direction=kind),
            "pays": pays,
        }
        if has_wild:
            arguments["wild"] = Wild("W", multiplier=1 if kind == "ways" else pick.randint(1, 3))
        if has_scatter:
            top = min(width * rows, 5)
            times_cost = table(top, [0, 1, 2, 5]) if pick.random() < 0.7 else None
            awards = table(top, [1, 2, 3]) if has_free_spins else None
            arguments["scatter"] = Scatter("S", times_cost=times_cost, awards=awards)
        if has_free_spins:
            wins = [(symbol, count) for symbol in pays for count in pays[symbol]]
            wins += [("S", count) for count in times_cost or ()]
            arguments["free_spins"] = FreeSpins(
                multiplier=pick.randint(1, 3),
                reels=strips() if pick.random() < 0.5 else None,
                retrigger=pick.random() < 0.7,
                unmultiplied=pick.sample(wins, pick.randint(0, 2)),
            )
        try:
            game = VideoSlot(strips(), **arguments)
        except ValueError as error:
            if "on no reel" in str(error) or "endless" in str(error):
                continue
            raise
        free = Plain(game, free=True)
        awards = [free.awards(window) for window in free.windows()]
        if sum(awards) <= 0.6 * len(awards):
            return game


def long_game(width, rows, lines, stops, *, direction="left", seed=0, symbols=11):
    """A game of realistic pays and any size. It has ways if `lines` is None."""
    pick = random.Random(seed)
    naturals = [f"s{number}" for number in range(symbols)]
    reels = [pick.choices([*naturals, "W"], k=stops) for _ in range(width)]
    for strip in reels:
        strip[:: 14 * rows] = ["S"] * len(strip[:: 14 * rows])
    if lines is None:
        reels[0] = [symbol.replace("W", "s0") for symbol in reels[0]]
    paylines = [pick.choices(range(rows), k=width) for _ in range(lines or 0)]
    return VideoSlot(
        reels,
        rows=rows,
        cost=lines or 50,
        scoring=Lines(paylines, direction=direction) if lines else Ways(),
        pays={
            symbol: {count: (rank + 2) * (count - 2) ** 2 for count in range(3, width + 1)}
            for rank, symbol in enumerate(naturals)
        },
        wild=Wild("W", multiplier=2 if lines else 1),
        scatter=Scatter("S", times_cost={3: 2, 4: 10}, awards={3: 8}),
        free_spins=FreeSpins(multiplier=2),
    )

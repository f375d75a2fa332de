"""The rules of video slots once more, as plainly as they can be put, and small random games.

Nothing here uses oddsmith's evaluation or odds: it only reads a game's settings.
"""

import itertools
import math
import operator
import random
from collections import Counter, defaultdict
from fractions import Fraction

from oddsmith import Anywhere, FreeSpins, Lines, Scatter, VideoSlot, Ways, Wild


def each(part):
    return list(part) if isinstance(part, tuple) else [part] if part else []


def chances(value, times=1):
    """A fixed or drawn value as the chance of each outcome."""
    weights = value if isinstance(value, dict) else {value: 1}
    total = sum(weights.values())
    return {it * times: Fraction(weight) / total for it, weight in weights.items() if weight}


def average(value):
    return sum(it * chance for it, chance in chances(value).items())


def settled(value, times=1):
    """A number, if there is nothing to draw."""
    outcomes = chances(value, times)
    return outcomes if len(outcomes) > 1 else int(*outcomes)


def combined(one, other, join):
    both = Counter()
    for (a, its_chance), (b, chance) in itertools.product(one.items(), other.items()):
        both[join(a, b)] += its_chance * chance
    return both


class Plain:
    """One kind of spin of a game: paid or free. A prize is (symbol, count, cells, amount, line)."""

    def __init__(self, game, free=False):
        self.game, self.scoring, self.rows = game, game.scoring, game.rows
        self.free = game.free_spins if free else None

        def own(name):
            part = self.free and getattr(self.free, name)
            return getattr(game, name) if part is None else part

        self.reels, self.pays, self.scatters = own("reels"), own("pays"), each(own("scatter"))
        self.wilds = {wild.symbol: wild for wild in each(own("wild"))}
        self.naturals = [symbol for symbol in self.pays if symbol not in self.wilds]
        self.paylines = getattr(game.scoring, "paylines", None)
        multipliers = settled(game.multiplier), settled(self.free.multiplier if self.free else 1)
        self.fixed = [1 if isinstance(it, dict) else it for it in multipliers]
        #: The chances of the product of the multipliers that are drawn.
        self.drawn = {1: 1}
        for multiplier in multipliers:
            if isinstance(multiplier, dict):
                self.drawn = combined(self.drawn, multiplier, lambda a, b: a * b)

    def window(self, stops):
        return tuple(
            tuple(strip[(stop + row) % len(strip)] for row in range(self.rows))
            for strip, stop in zip(self.reels, stops, strict=True)
        )

    def stops(self):
        return itertools.product(*(range(len(strip)) for strip in self.reels))

    def windows(self):
        return map(self.window, self.stops())

    def expanded(self, window):
        def filled(column):
            wilds = [name for name, wild in self.wilds.items() if wild.expands and name in column]
            return (wilds[0],) * self.rows if wilds else column

        return tuple(map(filled, window))

    def times(self, symbol, count):
        spared = self.free and (symbol, count) in self.free.unmultiplied
        return self.fixed[0] * (1 if spared else self.fixed[1])

    def entry(self, symbol, length):
        """The amount and the count of the entry for this length, or else of the nearest below."""
        table = self.pays[symbol]
        count = max((count for count in table if count <= length), default=0)
        amount = table.get(count, 0)
        return amount * self.times(symbol, count), count

    def runs(self, line, allowed, start):
        """The reels of each longest stretch of allowed symbols, if it has the reel `start`."""
        for fits, group in itertools.groupby(range(len(line)), lambda reel: line[reel] in allowed):
            reels = list(group)
            if fits and (start is None or start in reels):
                yield reels

    def best_run(self, line, start):
        wins = []
        combine = math.prod if self.scoring.wild_multipliers == "product" else max
        for order, symbol in enumerate(self.pays):
            runs = []
            if symbol not in self.wilds:
                runs += [
                    (
                        reels,
                        combine([1] + [self.wilds[it].multiplier for it in shown if it != symbol]),
                    )
                    for reels in self.runs(line, {symbol, *self.wilds}, start)
                    if symbol in (shown := [line[reel] for reel in reels])
                ]
            if symbol in self.wilds or not self.wilds.keys() & self.pays.keys():
                runs += [(reels, 1) for reels in self.runs(line, self.wilds, start)]
            for reels, times in runs:
                amount, count = self.entry(symbol, len(reels))
                tie = (
                    [len(reels)] if self.scoring.direction == "both" else [-reels[-1], -len(reels)]
                )
                wins.append(((amount * times, count, -order, *tie), symbol, reels))
        return max(wins, default=None)

    def line_prizes(self, window):
        last = len(window) - 1
        for number, rows in enumerate(self.paylines):
            line = tuple(column[row] for column, row in zip(window, rows, strict=True))
            if self.scoring.payout:
                amount = self.scoring.payout(line) * math.prod(self.fixed)
                yield None, len(line), tuple(enumerate(rows)), amount, number
                continue
            starts = {"left": [0], "both": [0, last], "anywhere": [None]}[self.scoring.direction]
            runs = [run for start in starts if (run := self.best_run(line, start))]
            if all(len(reels) == len(line) for _, _, reels in runs):
                runs = runs[:1]
            for (amount, count, *_), symbol, reels in runs:
                yield symbol, count, tuple((reel, rows[reel]) for reel in reels), amount, number

    def cells(self, window, symbols):
        return tuple(
            (reel, row)
            for reel, column in enumerate(window)
            for row, shown in enumerate(column)
            if shown in symbols
        )

    def ways_prizes(self, window):
        for symbol in self.naturals:
            cells = self.cells(window, {symbol, *self.wilds})
            reels = [[cell for cell in cells if cell[0] == reel] for reel in range(len(window))]
            run = list(itertools.takewhile(bool, reels))
            amount, count = self.entry(symbol, len(run))
            times = {name: wild.multiplier for name, wild in self.wilds.items()}
            ways = math.prod(sum(times.get(window[a][b], 1) for a, b in it) for it in run)
            yield symbol, count, tuple(itertools.chain(*run)), amount * ways, None

    def anywhere_prizes(self, window):
        wild = self.cells(window, self.wilds)
        for symbol in self.naturals:
            cells = self.cells(window, {symbol, *self.wilds})
            amount, count = self.entry(symbol, len(cells))
            if cells != wild:
                yield symbol, count, cells, amount, None
        if paid := [symbol for symbol in self.pays if symbol in self.wilds]:
            symbol = max(paid, key=lambda symbol: self.entry(symbol, len(wild)))
            amount, count = self.entry(symbol, len(wild))
            yield symbol, count, wild, amount, None

    def cluster_prizes(self, window):
        for symbol in self.naturals:
            left = list(self.cells(window, {symbol, *self.wilds}))
            while left:
                cluster = [left.pop()]
                for reel, row in cluster:
                    for cell in [it for it in left if abs(it[0] - reel) + abs(it[1] - row) == 1]:
                        left.remove(cell)
                        cluster.append(cell)
                if any(window[reel][row] == symbol for reel, row in cluster):
                    amount, count = self.entry(symbol, len(cluster))
                    yield symbol, count, tuple(sorted(cluster)), amount, None

    def scatter_wins(self, window, table):
        """Each scatter that wins an entry of that table, with its count, cells and value."""
        for scatter in self.scatters:
            cells = self.cells(window, {scatter.symbol})
            cells = tuple(it for it in cells if scatter.reels is None or it[0] in scatter.reels)
            entries = getattr(scatter, table)
            reached = [count for count in entries if count <= len(cells)]
            if reached and average(entries[max(reached)]):
                count = max(reached)
                yield scatter.symbol, count, cells, entries[count]

    def prizes(self, window, falls=0):
        """Before any drawn multiplier. An amount that is drawn is a mapping of chances."""
        kinds = {Lines: self.line_prizes, Ways: self.ways_prizes, Anywhere: self.anywhere_prizes}
        found = kinds.get(type(self.scoring), self.cluster_prizes)(self.expanded(window))
        rising = self.game.cascade.multipliers if self.game.cascade else [1]
        times = rising[min(falls, len(rising) - 1)]
        prizes = [(*prize[:3], prize[3] * times, prize[4]) for prize in found if prize[3]]
        if not self.paylines:
            entries = [(symbol, count) for symbol in self.pays for count in self.pays[symbol]]
            prizes.sort(key=lambda prize: (entries.index(prize[:2]), prize[2]))
        for symbol, count, cells, value in self.scatter_wins(window, "times_cost"):
            amount = settled(value, self.game.cost * self.times(symbol, count))
            prizes.append((symbol, count, cells, amount, None))
        return prizes

    def award_wins(self, window):
        is_off = self.free and not self.free.retrigger
        return [] if is_off else list(self.scatter_wins(window, "awards"))

    def awards(self, window):
        """Their mean, where they are drawn."""
        return sum(average(win[3]) for win in self.award_wins(window))

    def falls(self, stops):
        """Each window of a spin, with its top row's stops, its prizes and the cells that go."""
        window, tops = self.window(stops), list(stops)
        for falls in itertools.count():
            prizes = self.prizes(window, falls)
            wins = [*prizes, *self.award_wins(window)] if self.game.cascade else []
            gone = sorted({cell for win in wins for cell in win[2]})
            yield tuple(tops), window, prizes, tuple(gone)
            if not gone:
                return
            columns = []
            for reel, (strip, column) in enumerate(zip(self.reels, window, strict=True)):
                kept = [shown for row, shown in enumerate(column) if (reel, row) not in gone]
                while len(kept) < self.rows:
                    tops[reel] = (tops[reel] - 1) % len(strip)
                    kept.insert(0, strip[tops[reel]])
                columns.append(tuple(kept))
            window = tuple(columns)

    def enumerate(self):
        """The chance of each (payout, awards); and each prize's frequency and mean tokens."""
        scores, wins, tokens = Counter(), Counter(), Counter()
        spins = Counter(it if self.game.cascade else self.window(it) for it in self.stops())
        stops_of = {self.window(stops): stops for stops in self.stops()}
        for spin, times in spins.items():
            payouts, awards = {0: times}, {0: 1}
            for _, window, prizes, _ in self.falls(stops_of.get(spin, spin)):
                for symbol, count, _, amount, line in prizes:
                    payouts = combined(payouts, chances(amount), operator.add)
                    key = amount // math.prod(self.fixed) if symbol is None else (symbol, count)
                    is_scatter = line is None and any(symbol == it.symbol for it in self.scatters)
                    wins[key] += times
                    tokens[key, is_scatter] += times * average(amount) * average(self.drawn)
                for win in self.award_wins(window):
                    awards = combined(awards, chances(win[3]), operator.add)
            payouts = combined(payouts, self.drawn, operator.mul)
            scores.update(combined(payouts, awards, lambda payout, spins: (payout, spins)))
        cycle = math.prod(map(len, self.reels))
        return [
            Counter({key: Fraction(value) / cycle for key, value in counter.items()})
            for counter in (scores, wins, tokens)
        ]


def mean(scores, of):
    return sum(chance * of(payout, awards) for (payout, awards), chance in scores.items())


def moments(payouts):
    """The mean and the variance."""
    first, second = (sum(won**n * chance for won, chance in payouts.items()) for n in (1, 2))
    return first, second - first**2


class PlainOdds:
    """A game's odds, from every stop of its reels. Only `follow` heeds `max_win`."""

    def __init__(self, game):
        self.max_spins = game.free_spins and game.free_spins.max_spins
        self.paid, wins, tokens = Plain(game).enumerate()
        self.feature_rate = mean(self.paid, lambda w, n: n > 0)
        self.hit_rate = 1 - self.paid[0, 0]
        self.free, free_wins, free_tokens = (
            Plain(game, free=True).enumerate()
            if self.feature_rate
            else (Counter({(0, 0): Fraction(1)}), Counter(), Counter())
        )
        whole, variance, free_spins = self.figures(self.paid)
        self.rtp = whole / game.cost
        self.variance = variance / game.cost**2
        parts = {
            "lines": sum(mean for (_, is_scatter), mean in tokens.items() if not is_scatter),
            "scatter": sum(mean for (_, is_scatter), mean in tokens.items() if is_scatter),
            "free spins": free_spins * free_tokens.total(),
        }
        self.breakdown = {part: Fraction(mean) / game.cost for part, mean in parts.items()}

        def share(key):
            paid, free = (it[key, False] + it[key, True] for it in (tokens, free_tokens))
            return (paid + free_spins * free) / game.cost

        self.prizes = {
            key: (wins[key] + free_spins * free_wins[key], share(key)) for key in wins | free_wins
        }

    def starts(self):
        """What stands for the paid spin in a feature alone."""
        starts = Counter()
        for (_, awards), chance in self.paid.items():
            if awards:
                starts[0, awards] += chance / self.feature_rate
        return starts

    def figures(self, first):
        """The mean and the variance of what a `first` spin leads to, and its mean free spins."""
        if self.max_spins:
            payouts, free_spins = self.follow(first, math.inf, Fraction)
            return *moments(payouts), free_spins
        ending = 1 - mean(self.free, lambda w, n: n)
        # A free spin with all that come of it, by the law of total variance.
        each = mean(self.free, lambda w, n: w) / ending
        spread = mean(self.free, lambda w, n: (w + n * each - each) ** 2) / ending
        whole = mean(first, lambda w, n: w + n * each)
        variance = mean(first, lambda w, n: (w + n * each - whole) ** 2 + n * spread)
        return whole, variance, mean(first, lambda w, n: n) / ending

    def follow(self, first, cap, number=float):
        """The chance of each payout up to `cap`, and the mean free spins, a spin at a time."""
        ended, played = defaultdict(number), 0
        spin = [(*score, number(chance)) for score, chance in first.items()]
        free = [(*score, number(chance)) for score, chance in self.free.items()]
        going = {(0, 1, self.max_spins or math.inf): 1}
        while going:
            after = defaultdict(number)
            for (won, left, room), chance in going.items():
                for payout, awards, its_chance in spin:
                    more = min(awards, room)
                    if won + payout >= cap or left + more == 1:
                        ended[min(won + payout, cap)] += chance * its_chance
                    else:
                        after[won + payout, left - 1 + more, room - more] += chance * its_chance
            going = {key: it for key, it in after.items() if number is Fraction or it > 1e-16}
            spin, played = free, played + sum(after.values())
        return dict(ended), played

    def payouts_up_to(self, most):
        """The chance of each small payout."""
        payouts, _ = self.follow(self.paid, most + 1)
        return {won: chance for won, chance in payouts.items() if won <= most}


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

"""Small machines that many tests use."""

import math
import subprocess
import sys
from fractions import Fraction

from oddsmith import (
    SMC,
    Casino,
    FreeSpins,
    GameSpinner,
    Girl,
    Lines,
    Rule,
    Scatter,
    SlotMachine,
    VideoSlot,
    Wild,
    World,
    random_maze,
)

VIDEO = {
    "reels": [list("ASBWAB"), list("ASBAWBB"), list("ASWBA")],
    "rows": 2,
    "cost": 4,
    "scoring": Lines([[0, 0, 0], [1, 0, 1]]),
    "pays": {"A": {3: 5}, "B": {2: 1, 3: 3}},
    "wild": Wild("W", multiplier=2),
    "scatter": Scatter("S", times_cost={3: 1}, awards={3: 2}),
    "free_spins": FreeSpins(multiplier=2, unmultiplied=[("A", 3)]),
    "name": "Small",
}


def paying(chances, *, cost=1, name=None):
    """A machine with one reel that pays each amount with the given weight."""
    rules = [Rule(amount, pattern=[amount]) for amount in chances]
    penalties = min(chances) < 0 or None
    return SlotMachine(
        [dict(chances)], rules=rules, cost=cost, name=name, allow_penalties=penalties
    )


def skulls():
    """The fruit machine of a well-known school exercise, on which skulls take tokens."""
    return SlotMachine(
        [["Cherry", "Bell", "Lemon", "Orange", "Star", "Skull"]] * 3,
        rules=[
            Rule(50, alike=2),
            Rule(100, alike=3),
            Rule(500, count={"Bell": 3}),
            Rule(-100, count={"Skull": 2}, name="two skulls"),
            Rule(-(10**9), count={"Skull": 3}, name="three skulls"),
        ],
        cost=20,
        name="Skulls",
        allow_penalties=True,
    )


def even_money(win, bet=1):
    return paying({0: 1 - win, 2 * bet: win}, cost=bet, name=f"bet {bet}")


def coin():
    return even_money(Fraction(1, 2))


def russell_norvig():
    """The machine in an exercise of Russell and Norvig's Artificial Intelligence."""
    threes = {"BAR": 20, "BELL": 15, "LEMON": 5, "CHERRY": 3}
    return SlotMachine(
        [list(threes)] * 3,
        rules=[
            *(Rule(pays, pattern=[symbol] * 3) for symbol, pays in threes.items()),
            Rule(2, pattern=["CHERRY", "CHERRY", "*"]),
            Rule(1, pattern=["CHERRY", "*", "*"], name="one cherry"),
        ],
    )


class Lucky(SlotMachine):
    reels = (("Bell", "Bar", "Cherry"),) * 3

    def payout(self, symbols):
        return 8 if len(set(symbols)) == 1 else 0


class Jackpot(SlotMachine):
    reels = (("7", "blank", "blank"),) * 2

    def __init__(self, pool=0, **settings):
        super().__init__(**settings)
        self.pool = pool

    def payout(self, symbols):
        self.pool += 1
        if symbols != ("7", "7"):
            return 0
        won, self.pool = self.pool, 0
        return won


def unsolved():
    """Thirty coins, no two alike. All tails has a chance of 1/31."""
    coins = [{"heads": 1, "tails": number} for number in range(1, 31)]
    return SlotMachine(coins, rules=[Rule(30, count={"heads": 0})], name="Coins")


def every_game():
    """A game of each kind, with a number of plays that fills several blocks and part of one."""
    return {
        "machine": (SMC(), 5_000_001),
        "casino": (Casino(tokens=2), 10_001),
        "video": (VideoSlot(**VIDEO), 2_500_001),
        "video casino": (Casino([VideoSlot(**VIDEO), SMC()], tokens=9, goal=50), 10_001),
        "spinner": (GameSpinner(2), 5_000_001),
        "uneven spinner": (GameSpinner({"red": 18, "black": 18, "green": 2}), 40_000_001),
        "one sector": (GameSpinner(1), 5_000_001),
        "maze": (World(Girl(10, random_maze(12, seed=1))), 300_001),
    }


def is_plausible(count, n, chance):
    """Whether a count could come from this chance. A true one fails less than once in 10^9."""
    share, chance = count / n, min(1.0, float(chance))
    pairs = [(share, chance), (1 - share, 1 - chance)]
    if any(seen > 0 and due == 0 for seen, due in pairs):
        return False
    return n * sum(seen * math.log(seen / due) for seen, due in pairs if seen > 0) < 21.5


def oddsmith(*arguments, **options):
    """Runs the command."""
    command = [sys.executable, "-m", "oddsmith", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, **options)

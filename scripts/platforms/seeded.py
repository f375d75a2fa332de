"""Prints a digest of what a seed gives in each game. It must be the same on every platform."""

import hashlib
from pathlib import Path

from oddsmith import (
    SMA,
    SMC,
    Casino,
    GameSpinner,
    Girl,
    Rule,
    SlotMachine,
    World,
    load,
    random_maze,
    simulate,
)

EXAMPLES = Path("examples")
SEED = 2**70 + 1


def show(label, value):
    print(label, hashlib.sha256(ascii(value).encode()).hexdigest()[:16])


class Jackpot(SlotMachine):
    reels = [[0, 1, 2]] * 2
    pot = 0

    def payout(self, symbols):
        self.pot = min(self.pot + 1, 4)
        if symbols != (0, 0):
            return 0
        prize, self.pot = self.pot + self.random(3), 0
        return prize


def spins_to_a_six():
    die, spins = GameSpinner(6), 1
    while die.spin() != 6:
        spins += 1
    return spins


show("visit", Casino().visit(seed=SEED).wins)
for sectors in 6, 2**40:
    spinner = GameSpinner(sectors, seed=SEED)
    show(f"spins of {sectors}", [spinner.spin() for _ in range(100)])
    show(f"runs of {sectors}", simulate(spinner, 3_000_001, seed=SEED).runs)
show("uneven runs", simulate(GameSpinner({"a": 18, "b": 18, "c": 1}), 1_000_001, seed=SEED).runs)
show("calls", simulate(spins_to_a_six, 2001, seed=SEED).counts)
show("visits with memory", simulate(Casino([Jackpot()], goal=30), 10_001, seed=SEED).lengths)
show("visits", simulate(Casino(), 100_001, seed=SEED).lengths)
show("walks", simulate(World(Girl(10, random_maze(40, seed=SEED))), 100_001, seed=SEED).fortunes)

machines = {"SMA": SMA(), "SMC": SMC(), "Jackpot": Jackpot()}
machines["dice"] = SlotMachine([range(6)] * 12, rules=[Rule(9, alike=[6]), Rule(1, alike=[4])])
machines |= {path.stem: load(path) for path in sorted(EXAMPLES.glob("*.toml"))}
for name, machine in machines.items():
    if hasattr(machine, "cost"):
        show(f"plays of {name}", Casino([machine], max_attempts=200).visit(seed=SEED).wins)
        show(f"payouts of {name}", simulate(machine, 1_100_001, seed=SEED).payouts)

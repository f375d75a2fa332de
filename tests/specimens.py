"""One object of every kind that users can store, and what each looks like from outside."""

import random
import zlib
from fractions import Fraction

import oddsmith
from games import VIDEO, Jackpot, russell_norvig, skulls
from oddsmith import (
    SMA,
    SMB,
    SMC,
    Anywhere,
    Cascade,
    Casino,
    Clusters,
    ElfRoom,
    FreeSpins,
    GameSpinner,
    Girl,
    Lines,
    Machine,
    MonsterRoom,
    Rule,
    Scatter,
    SlotMachine,
    VideoSlot,
    Ways,
    Wild,
    WizardRoom,
    World,
    best_strategy,
    simulate,
    solve,
)
from systems import Martingale, Mystery, Progressive, table

RULES = [
    Rule(9, pattern=["a", ["a", "b"], "*"], name="nine"),
    Rule(2, count={"b": 1}, alike=[2, 1]),
]
WEIGHTED = [["a", "b", "b"], {"a": Fraction(1, 3), "b": 0.25}, {"a": 1, "b": 5}]
UNEVEN = {"red": 2, "black": Fraction(3, 2), 0: 0.25}
WIZARD = WizardRoom(2, 10)
HALL = ElfRoom(5, MonsterRoom(12, WIZARD, WizardRoom(1, 30)), WIZARD)

#: Video slots with the further mechanics, by what they change in the common one.
MECHANICS = {
    "falling": {
        "reels": [list("ASxBWyAB"), list("AySBxAWBB"), list("AxSyWBxA")],
        "scoring": Clusters(),
        "pays": {"A": {4: 2}, "B": {4: 1, 5: 3}},
        "wild": Wild("W"),
        "cascade": Cascade(multipliers=[1, 2]),
        "free_spins": FreeSpins(multiplier=2),
        "max_win": 20,
    },
    "bonus": {
        "scoring": Lines([[0, 0, 0], [1, 0, 1]], direction="both", wild_multipliers="product"),
        "wild": [Wild("W", multiplier=2, expands=True), Wild("S")],
        "scatter": [Scatter("S", times_cost={2: {0.5: 3, 2: 1}}, awards={2: 2}, reels=[0, 2])],
        "free_spins": FreeSpins(multiplier={1: 2, 3: 1}, wild=[], pays={"A": {2: 1}}, max_spins=5),
        "multiplier": 2,
    },
    "own-payout": {
        "scoring": Lines(
            [[0, 0, 0]], payout=SlotMachine([list("ABSW")] * 3, rules=[Rule(4, alike=[3])])
        ),
        "pays": None,
        "free_spins": None,
    },
}


def played(game):
    for _ in range(5):
        game.spin() if isinstance(game, GameSpinner) else game.play()
    return game


CHECKSUMS = {}


def checksum_prize(symbols):
    """A line's payout in tests/stored/line-payouts-1, with a library and a cache of its own."""
    if symbols not in CHECKSUMS:
        CHECKSUMS[symbols] = zlib.crc32("".join(symbols).encode()) % 5
    return CHECKSUMS[symbols]


def is_six():
    return random.randint(1, 6) == 6


def rolls_to_a_six():
    rolls = 1
    while not is_six():
        rolls += 1
    return rolls


def mixed_results():
    return random.choice(["win", "win", None, -1, 0.5, ("a", 1)])


def may_never_end():
    is_stuck = is_six()
    while is_stuck or not is_six():
        pass
    return 1


def function_results():
    functions = {"yes or no": is_six, "count": rolls_to_a_six, "mixed": mixed_results}
    return {
        **{f"{name} odds": solve(each) for name, each in functions.items()},
        **{f"{name} sample": simulate(each, 100, seed=1) for name, each in functions.items()},
        "given odds": solve(mixed_results).given(lambda result: result in (-1, 0.5)),
        "endless function odds": solve(may_never_end),
    }


def game_files():
    return {
        "slot": SlotMachine(WEIGHTED, rules=RULES, cost=2, name="Weighted"),
        "lines": VideoSlot(**VIDEO),
        "ways": VideoSlot(
            **VIDEO | {"scoring": Ways(), "wild": None, "scatter": None, "free_spins": None}
        ),
        "maze": World(Girl(10, HALL)),
        "penalties": skulls(),
        **{name: VideoSlot(**VIDEO | changes) for name, changes in MECHANICS.items()},
    }


def specimens():
    casino = Casino([SMA(), russell_norvig()], tokens=3, goal=12)
    video, world = VideoSlot(**VIDEO, seed=1), World(Girl(7, HALL))
    round_played = video.play([0, 0, 0])
    mechanics = {name: VideoSlot(**VIDEO | it, seed=1) for name, it in MECHANICS.items()}
    games = {
        **mechanics,
        "machine": SMB(),
        "penalties": skulls(),
        "jackpot": Progressive(),
        "mystery": Mystery(),
        "martingale": table(Martingale(), tokens=4, goal=7),
        "video": video,
        "casino": casino,
        "spinner": GameSpinner(3),
        "uneven": GameSpinner(UNEVEN),
        "maze": world,
    }
    return {
        **{kind.__name__: played(kind(seed=1)) for kind in (SMA, SMB, SMC)},
        "SlotMachine": played(SlotMachine(WEIGHTED, rules=RULES, cost=2, seed=2**70)),
        "penalties": played(skulls().replace(seed=1)),
        "subclass": played(Jackpot(7, seed=1)),
        "Rule": RULES[0],
        "Play": SMC(seed=1).play(),
        "Casino": casino.replace(strategy=best_strategy(casino), max_attempts=50),
        "staked Casino": casino.replace(strategy=best_strategy(casino, stakes=[1, 2, 3])),
        "Visit": casino.visit(seed=3),
        "Win": Casino().visit(seed=1).wins[0],
        "GameSpinner": played(GameSpinner(2, seed=1)),
        "labelled spinner": played(GameSpinner(["win", "lose", "lose"], seed=1)),
        "weighted spinner": played(GameSpinner(UNEVEN, seed=1)),
        "one result odds": solve(GameSpinner(UNEVEN), spins=9, of="red"),
        "WaitOdds": solve(GameSpinner(UNEVEN), run=2),
        "endless odds": solve(Casino([SMA()], tokens=3, goal=None)),
        "ElfRoom": HALL,
        "MonsterRoom": HALL.left,
        "WizardRoom": WIZARD,
        "Girl": Girl(25, WIZARD, rewarded=True),
        "World": world,
        "Picture": world.girl.draw(),
        "VideoSlot": played(video),
        "Ways": Ways(),
        "Anywhere": Anywhere(),
        "Clusters": Clusters(),
        "Cascade": Cascade(multipliers=[1, 2]),
        "FeatureOdds": solve(video).feature,
        **{name: played(game) for name, game in mechanics.items()},
        "falling round": mechanics["falling"].play([6, 5, 7]),
        "expanding round": mechanics["bonus"].play([3, 0, 0]),
        "Wild": Wild("W", multiplier=2),
        **{
            type(VIDEO[name]).__name__: VIDEO[name] for name in ("scoring", "scatter", "free_spins")
        },
        "Round": round_played,
        "Step": round_played.steps[0],
        "Prize": round_played.steps[0].prizes[0],
        "PrizeOdds": solve(SMA()).prizes[2],
        **{f"{name} odds": solve(game) for name, game in games.items()},
        **{f"{name} sample": simulate(game, 100, seed=1) for name, game in games.items()},
        **function_results(),
    }


def outside(value):
    """Plain data of all that a user can read, and of how a seeded game goes on."""
    if isinstance(value, str | int | float | None):
        return value
    if isinstance(value, Fraction):
        return str(value)
    if hasattr(value, "items"):
        return [[outside(key), outside(entry)] for key, entry in value.items()]
    if hasattr(value, "__iter__"):
        return [outside(item) for item in getattr(value, "tolist", lambda: value)()]
    if callable(value):
        return [value(reserve) for reserve in range(15)]
    names = {*dir(value), *getattr(value, "_figures", ())}
    if isinstance(value, oddsmith.Odds | oddsmith.Sample):
        names = set(filter(value._has, names))  # Words have no mean.
    public = [name for name in sorted(names) if not name.startswith("_") and hasattr(value, name)]
    parts = {name: getattr(value, name) for name in public}
    seen = {n: outside(part) for n, part in parts.items() if n == "strategy" or not callable(part)}
    if isinstance(value, Machine | GameSpinner) and value.seed is not None:
        step = value.spin if isinstance(value, GameSpinner) else value.play
        seen["next"] = [outside(step()) for _ in range(6)]
    return {"class": type(value).__name__, **seen}


def public_classes():
    kinds = [getattr(oddsmith, name) for name in oddsmith.__all__]
    abstract = (Machine, oddsmith.Room, oddsmith.TooCostlyError)
    return {kind for kind in kinds if isinstance(kind, type) and kind not in abstract}

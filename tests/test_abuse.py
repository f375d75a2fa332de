"""No argument, damaged pickle or thread makes a public call panic, abort or hang.

A panic in Rust arrives as a BaseException, which nothing here catches.
"""

import copy
import gc
import inspect
import itertools
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction

import matplotlib.pyplot as plt
import numpy as np
import oddsmith as o
import pytest
from games import VIDEO, Lucky, coin
from hypothesis import given, settings
from hypothesis import strategies as st
from specimens import HALL, RULES, WEIGHTED, WIZARD, is_six, outside, specimens

pytestmark = [
    pytest.mark.filterwarnings(
        "ignore::UserWarning", "error::pytest.PytestUnraisableExceptionWarning"
    ),
    pytest.mark.usefixtures("capped"),
]
CLEAR = (TypeError, ValueError, OverflowError)


class Hostile:
    """Fails at whatever is asked of it."""

    def fail(self, *arguments):
        raise ValueError("hostile")

    __repr__ = __str__ = __hash__ = __eq__ = __bool__ = __index__ = __iter__ = __len__ = fail


class Endless:
    def __iter__(self):
        return itertools.count()


NUMBERS = [-1, 0, 1, 2, 7, 2**32, 2**62, 2**63 - 1, 2**63, 2**64, -(2**64), 10**400, 1 << 20_000]
ODD_NUMBERS = [2.0, 2.5, 1e300, 5e-324, float("nan"), float("inf"), 1j, True, np.uint64(2**63)]
EXACT = [Fraction(1, 3), Decimal("1e999999999"), Decimal("1e-999999999"), Decimal("nan")]
TEXTS = ["", "*", "a", "A", "left", "\0\x1b", "\ud800", "x" * 5000, b"a"]
OTHERS = [None, ..., object(), int, len, Hostile(), Endless(), range(10**30), np.ones((2, 2))]
EMPTY = [[], (), {}, set(), [[]]]
NASTY = [*NUMBERS, *ODD_NUMBERS, *EXACT, *TEXTS, *OTHERS, *EMPTY, o.SMA(), o.SMA, WIZARD, o.Ways()]
DAMAGE = [*NUMBERS, None, "a", [], {}, 2.5, -1.0, 0.0, float("nan"), float("inf")]


def calls():
    """Each public call, with arguments that are right."""
    video, casino = o.VideoSlot(**VIDEO), o.Casino([coin()], tokens=2, goal=5)
    girl, machine = o.Girl(9, HALL), o.SlotMachine(WEIGHTED, rules=RULES)
    slots = {"reels": WEIGHTED, "rules": RULES, "cost": 1, "name": "x", "seed": 1}
    visit = {"tokens": 2, "goal": 5, "max_attempts": 9, "strategy": lambda reserve: "bet 1"}
    options = {"seed": 1, "threads": 2, "executor": None, "progress": False}
    free = {
        "multiplier": 2,
        "reels": VIDEO["reels"],
        "retrigger": False,
        **{name: VIDEO[name] for name in ("wild", "scatter", "pays")},
        "max_spins": 5,
        "unmultiplied": [("A", 3)],
    }

    falling = {"wild": o.Wild("W"), "cascade": o.Cascade(), "pays": {"A": {3: 5}}}

    def in_video(name, kind):
        return lambda **parts: o.VideoSlot(**VIDEO | {name: kind(**parts)})

    def in_machine(**parts):
        return o.SlotMachine(WEIGHTED, rules=[o.Rule(**parts)])

    def set_later(**parts):
        changed = Lucky()
        vars(changed).update(parts)
        return changed

    return {
        "SlotMachine": (o.SlotMachine, slots),
        "attributes": (set_later, slots | {"pure": True}),
        **{kind.__name__: (kind, {"reels": WEIGHTED, "cost": 1}) for kind in (o.SMA, o.SMB, o.SMC)},
        "payout": (lambda symbols: machine.payout(symbols), {"symbols": ("a", "b", "a")}),
        "overrides": (
            lambda spun, paid: set_later(spin=lambda: spun, payout=lambda symbols: paid),
            {"spun": ("a",), "paid": 1},
        ),
        "random": (o.SlotMachine.random, {"n": 6}),
        "Rule": (
            in_machine,
            {"pays": 1, "pattern": ["a", ["b"], "*"], "count": {"a": 1}, "alike": [2], "name": "x"},
        ),
        "Play": (o.Play, {"symbols": ("a",), "payout": 1}),
        "Casino": (o.Casino, {"machines": [coin()], **visit}),
        "strategy": (lambda answer: casino.replace(strategy=lambda r: answer), {"answer": None}),
        "visit": (casino.visit, {"seed": 1}),
        "best_strategy": (
            lambda casino, reserve: o.best_strategy(casino)(reserve),
            {"casino": casino, "reserve": 1},
        ),
        "trusted": (o.trusted, {"function": len}),
        "probability": (o.probability, {"slot_machine": machine, "event": len}),
        "solve": (o.solve, {"game": o.GameSpinner(2), "spins": 5, "of": 1}),
        "wait": (o.solve, {"game": o.GameSpinner({"a": 1, "b": 2}), "run": 2, "of": "a"}),
        "labels": (o.GameSpinner, {"sectors": ["a", "b"]}),
        "weights": (o.GameSpinner, {"sectors": {"a": 1, "b": 0.5}}),
        "replace": (machine.replace, {"cost": 2, "rules": [o.Rule(-1)], "allow_penalties": True}),
        "visits' interval": (o.simulate(casino, 9).interval, {"figure": "ruin", "confidence": 0.9}),
        "simulate": (lambda **rest: o.simulate(n=9, **rest), {"game": machine, **options}),
        "interval": (o.solve(machine).interval, {"n": 9, "confidence": 0.9}),
        "GameSpinner": (o.GameSpinner, {"sectors": 3, "seed": 1}),
        "spins": (o.GameSpinner(3).spins, {"n": 3}),
        "ElfRoom": (o.ElfRoom, {"gift": 1, "left": HALL, "right": WIZARD}),
        "MonsterRoom": (o.MonsterRoom, {"plunder": 1, "left": HALL, "right": WIZARD}),
        "WizardRoom": (o.WizardRoom, {"times": 1, "plus": 1}),
        "max_money": (HALL.max_money, {"fortune": 1}),
        "best_path": (HALL.best_path, {"fortune": 1}),
        "Girl": (
            lambda **parts: o.World(o.Girl(**parts)),
            {"fortune": 1, "room": WIZARD, "rewarded": False},
        ),
        "next_move": (girl.next_move, {"door": "left"}),
        "World": (o.World, {"girl": girl}),
        "on_key_event": (o.World(girl).on_key_event, {"key": "left"}),
        "random_maze": (o.random_maze, {"depth": 2, "seed": 1}),
        "VideoSlot": (
            o.VideoSlot,
            VIDEO | {"seed": 1, "multiplier": {1: 2, 2: 1}, "max_win": 9, "cascade": None},
        ),
        "VideoSlot of clusters": (o.VideoSlot, VIDEO | {"scoring": o.Clusters()} | falling),
        "VideoSlot paying anywhere": (o.VideoSlot, VIDEO | {"scoring": o.Anywhere()} | falling),
        "Cascade": (o.Cascade, {"multipliers": [1, 2]}),
        "Lines": (
            in_video("scoring", o.Lines),
            {
                "paylines": [[0, 1, 0]],
                "direction": "left",
                "wild_multipliers": "largest",
                "payout": None,
            },
        ),
        "Wild": (in_video("wild", o.Wild), {"symbol": "W", "multiplier": 2, "expands": True}),
        "Scatter": (
            in_video("scatter", o.Scatter),
            {"symbol": "S", "times_cost": {2: 1}, "awards": {3: 2}, "reels": [0, 1, 2]},
        ),
        "FreeSpins": (in_video("free_spins", o.FreeSpins), free),
        "window": (video.window, {"stops": [0, 1, 2]}),
        "evaluate": (video.evaluate, {"window": video.window([0, 1, 2])}),
        "play": (video.play, {"stops": [0, 1, 2]}),
        "widget": (lambda game: o.widget(game).game, {"game": machine}),
        "tune": (
            o.tune,
            {
                "machine": coin(),
                "rtp": 0.8,
                "hit_rate": 0.4,
                "std": 0.98,
                "feature_rate": None,
                "hold": [],
                "change": "reels",
                "seed": 1,
            },
        ),
        "load": (o.load, {"path": "absent.toml"}),
        "save": (o.save, {"game": machine, "path": "saved.toml"}),
    }


def use(value, allowed):
    """Does with a value all that is quick, whatever its size."""
    if isinstance(value, o.Room):
        value = o.World(o.Girl(3, value))
    steps = [repr, str, hash, copy.deepcopy, lambda it: it == it]
    if isinstance(value, o.Machine | o.Casino | o.GameSpinner | o.World):
        steps += [lambda it: use(o.solve(it), allowed), lambda it: repr(o.simulate(it, 3, seed=1))]
    names = ["to_dict", "play", "spin", "visit", "draw", "_repr_html_"]
    methods = [name for name in names if hasattr(type(value), name)]
    steps += [lambda it, name=name: str(getattr(it, name)()) for name in methods]
    for step in steps:
        with suppress(*allowed):
            step(value)


def places(tree, path=(), broad=2):
    """The path to each part of nested lists, tuples and dicts, keys too.

    Deeper than `broad`, only the first two items of each are taken.
    """
    if path:
        yield path
    if type(tree) is dict:
        for key, part in list(tree.items())[: 12 if len(path) < broad else 2]:
            yield from places(part, (*path, key), broad)
            if path:
                yield (*path, (..., key))
    elif type(tree) in (list, tuple):
        for index, part in enumerate(tree[: 5 if len(path) <= broad else 2]):
            yield from places(part, (*path, index), broad)


def swapped(tree, path, value):
    if not path:
        return value
    step, *rest = path
    if type(tree) is not dict:
        return type(tree)([*tree[:step], swapped(tree[step], rest, value), *tree[step + 1 :]])
    if isinstance(step, tuple) and step[0] is ...:
        return {value if key == step[1] else key: part for key, part in tree.items()}
    return tree | {step: swapped(tree[step], rest, value)}


def attempt(call, arguments, changes):
    with suppress(*CLEAR, LookupError):  # An earlier change may have removed a later one's place.
        for path, value in changes:
            arguments = swapped(arguments, path, value)
    try:
        result = call(**arguments)
    except (*CLEAR, OSError):
        return
    use(result, CLEAR)


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_every_public_function_and_constructor_is_covered():
    returned = {"Machine", "Room", "Picture", "Visit", "Win", "Round", "Step", "Prize"}
    elsewhere = {"Ways", "Anywhere", "Clusters", "plot"}
    names = {name for name in o.__all__ if not name.endswith(("Odds", "Sample", "Error"))}
    assert names - set(calls()) <= returned | elsewhere


@pytest.mark.parametrize("name", calls())
@pytest.mark.slow
def test_any_one_wrong_value_gets_a_clear_error_or_works(name):
    call, arguments = calls()[name]
    if name != "load":
        call(**arguments)
    for path, value in itertools.product(places(arguments), NASTY):
        attempt(call, arguments, [(path, value)])


@pytest.mark.parametrize("name", o.plot.__all__)
def test_so_does_one_in_a_plot(name):
    right = {"machine": o.SMA(), "casino": o.Casino([coin()], tokens=2, goal=5), "seed": 1}
    right |= {"spinner": o.GameSpinner(3), "world": o.World(o.Girl(7, HALL))}
    right |= {
        "n": 9,
        "spins": 9,
        "visits": 2,
        "sample": None,
        "of": 1,
        "ax": None,
        "function": is_six,
    }
    draw = getattr(o.plot, name)
    arguments = {key: right[key] for key in inspect.signature(draw).parameters}
    assert draw(**arguments).has_data()
    for key, value in itertools.product(arguments, NASTY):
        is_long_work = key == "n" and type(value) is int and 2**32 <= value < 2**63
        if not is_long_work:
            with suppress(*CLEAR):
                draw(**arguments | {key: value})
            plt.close("all")


@settings(max_examples=500)
@given(st.data())
@pytest.mark.slow
def test_so_do_several_at_once(data):
    call, arguments = CALLS[data.draw(st.sampled_from(sorted(CALLS)))]
    change = st.tuples(st.sampled_from(list(places(arguments))), st.sampled_from(NUMBERS))
    attempt(call, arguments, data.draw(st.lists(change, min_size=2, max_size=4)))


CALLS = calls()


@pytest.mark.parametrize("name", specimens())
@pytest.mark.slow
def test_a_damaged_pickle_is_refused_or_harmless(name):
    make, *parts = specimens()[name].__reduce_ex__(4)[:3]
    for path, value in itertools.product(places(parts, broad=4), DAMAGE):
        with suppress(Exception):
            arguments, *state = swapped(parts, path, value)
            restored = make(*arguments)
            if state and state[0] is not None:
                restored.__setstate__(state[0])
            use(restored, [Exception])


@pytest.mark.parametrize("name", ["SMA", "Casino", "GameSpinner", "World", "ElfRoom", "maze odds"])
def test_a_pickle_from_a_later_release_is_refused(name):
    value = specimens()[name]
    make, arguments, *state = value.__reduce__()
    restore, later = make, (99, *arguments[1:])
    if name in ("SMA", "maze odds"):
        restore = value.__setstate__
        later = [{"__oddsmith__": (99, "anything")} if name == "SMA" else (99, *state[0][1:])]
    with pytest.raises(ValueError, match=r"version 99.*upgrade"):
        restore(*later)


@pytest.mark.slow
def test_threads_can_share_everything():
    shared = list(specimens().values())

    def work(_):
        for value in shared:
            use(value, CLEAR)
            outside(value)
            pickle.dumps(value)
        gc.collect()

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            assert len(list(pool.map(work, range(8)))) == 8
    finally:
        sys.setswitchinterval(interval)


def test_threads_that_share_a_seeded_game_share_its_sequence():
    for make, method in [
        (lambda: o.SMC(seed=1), "spin"),
        (lambda: o.GameSpinner(999, seed=1), "spin"),
    ]:
        shared, alone = getattr(make(), method), getattr(make(), method)
        with ThreadPoolExecutor(4) as pool:
            parts = pool.map(lambda _, step=shared: [step() for _ in range(20_000)], range(4))
        assert sorted(itertools.chain(*parts)) == sorted(alone() for _ in range(80_000))

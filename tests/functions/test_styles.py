"""Small machines and strategies, written in many styles, against a plain twin of each."""

import itertools
import random
import types
import warnings
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import pytest
from games import is_plausible
from hypothesis import given, settings
from hypothesis import strategies as st
from oddsmith import Casino, simulate, solve

GOAL = 5

IMPORTS = """
import array, collections, dataclasses, enum, fractions, functools, random, secrets, time, types
import numpy as np
from oddsmith import GameSpinner, SlotMachine, trusted
"""


@dataclass(frozen=True)
class Style:
    """Where a function keeps a number: lines of code for each scope, and how it is reached."""

    variable: str
    module: str = ""
    factory: str = ""
    body: str = ""
    init: str = "pass"
    declare: str = "pass"
    decorator: str = ""
    read: str = "{}"
    write: str = "{}"


def attribute(value, variable, **more):
    return Style(f"self.kept{variable}", init=f"self.kept = {value}", **more)


STYLES = {
    "attribute": attribute("0", ""),
    "shadowed class attribute": Style("self.kept", body="kept = 0"),
    "slot": attribute("0", "", body="__slots__ = ('kept',)"),
    "dataclass": Style(
        "self.kept", body="kept: int = 0", decorator="@dataclasses.dataclass(eq=False)"
    ),
    "nested": attribute("{'all': [[0]]}", "['all'][0][0]"),
    "namespace": attribute("types.SimpleNamespace(n=0)", ".n"),
    "helper object": attribute("Box()", ".n", module="class Box: n = 0"),
    "deque": attribute("collections.deque([0], 1)", "[0]"),
    "counter": attribute("collections.Counter()", "['n']"),
    "ordered dict": attribute("collections.OrderedDict(n=0)", "['n']"),
    "numpy array": attribute("np.zeros(2, int)", "[1]", read="int({})"),
    "array": attribute("array.array('i', [0])", "[0]"),
    "new list": attribute("[]", "", read="len({})", write="[None] * {}"),
    "new set": attribute("set()", "", read="len({})", write="set(range({}))"),
    "fraction": attribute("0", "", read="int(3 * {})", write="fractions.Fraction({}, 3)"),
    "equal values": attribute(
        "1", "", read="[int, bool, float].index(type({}))", write="[1, True, 1.0][{}]"
    ),
    "enum": attribute(
        "Mode(0)",
        "",
        read="{}.value",
        write="Mode({})",
        module="Mode = enum.Enum('Mode', 'A B C', start=0)",
    ),
    "sentinels": attribute(
        "MODES[0]",
        "",
        read="MODES.index({})",
        write="MODES[{}]",
        module="class Mode: pass\nMODES = [Mode(), Mode(), Mode()]",
    ),
    "new function": attribute("lambda: 0", "", read="{}()", write="(lambda n: lambda: n)({})"),
    "closure": Style("kept", factory="kept = 0", declare="nonlocal kept"),
    "closed list": Style("kept[0]", factory="kept = [0]"),
    "class variable": Style("type(self).kept", body="kept = 0"),
    "class list": Style("self.kept[0]", body="kept = [0]"),
    "global": Style("kept", module="kept = 0", declare="global kept"),
    "global dict": Style("KEPT['n']", module="KEPT = {'n': 0}"),
    "module variable": Style("helper.kept"),
    "with a count and a log": attribute(
        "0",
        "",
        body="plays, log = 0, []",
        declare="self.plays += 1; self.log.append(given); print(f'{self.plays}', time.time())",
    ),
    "with a dead value": attribute("0", "", declare="self.last = [given]; time.sleep(0)"),
    "behind trusted code": attribute(
        "'0'",
        "",
        read="decoded({})",
        write="str({})",
        module="import ast\ndecoded = trusted(lambda text: ast.literal_eval(text))",
    ),
    "behind a cache": attribute(
        "'0'",
        "",
        read="parse({})",
        write="str({})",
        module="parse = functools.cache(lambda text: int(text))",
    ),
}
#: For strategies that are plain functions.
FUNCTION_STYLES = {
    "function's closure": STYLES["closure"],
    "function's list": STYLES["closed list"],
    "function's attribute": Style("answer.kept", body="answer.kept = 0"),
    "function's global": STYLES["global"],
}

#: Each gives 0 or 1: an expression, and what it needs in the module and in the factory.
DRAWS = {
    "none": ("0", "", ""),
    "SlotMachine.random": ("SlotMachine.random(2)", "", ""),
    "random": ("random.randrange(2)", "", ""),
    "global Random": ("RNG.randrange(2)", "RNG = random.Random(SEED)", ""),
    "closed Random": ("rng.randrange(2)", "", "rng = random.Random(SEED)"),
    "bound method": ("draw(1)", "", "draw = random.Random(SEED).getrandbits"),
    "partial": ("draw()", "", "draw = functools.partial(random.Random(SEED).getrandbits, 1)"),
    "module's Random": ("helper.rng.randrange(2)", "", ""),
    "secrets": ("secrets.randbelow(2)", "", ""),
    "fresh Random": ("random.Random().randrange(2)", "", ""),
    "imported by name": ("choice([0, 1])", "from random import choice", ""),
    "uniform": ("int(random.random() < 0.5)", "", ""),
    "sample": ("random.sample([0, 1], 2)[1]", "", ""),
    "SystemRandom": ("rng.randint(0, 1)", "", "rng = random.SystemRandom()"),
    "spinner": ("WHEEL.spin() - 1", "WHEEL = GameSpinner(2, seed=SEED)", ""),
    "another machine": ("coin.spin()[0]", "", "coin = SlotMachine([[0, 1]])"),
    "numpy": ("int(np.random.randint(2))", "", ""),
    "closed Generator": ("int(rng.integers(2))", "", "rng = np.random.default_rng(SEED)"),
    "global Generator": ("int(RNG.integers(2))", "RNG = np.random.default_rng(SEED)", ""),
}

STEP = """
        {style.declare}
        result, after = TABLE[{read}, {argument}, {draw}]
        {style.variable} = {write}
        return result
"""
CLASS = """
    {style.decorator}
    class Game({base}):
        {style.body}
        def __init__(self):
            {style.init}
        def {method}(self, given):
{step}
    return Game()
"""
FUNCTION = """
    def answer(given):
{step}
    {style.body}
    return answer
"""


@dataclass
class Written:
    """A function of its state, an argument and a draw, which gives a result and the next state."""

    table: dict
    style: str
    draw: str
    is_machine: bool

    @property
    def is_followed(self):
        return self.draw not in ("numpy", "closed Generator", "global Generator")

    def branches(self, state, argument):
        draws = [0] if self.draw == "none" else [0, 1]
        return [(*self.table[state, argument, draw], 1 / len(draws)) for draw in draws]

    @cached_property
    def code(self):
        style, (draw, in_module, in_factory) = (
            (STYLES | FUNCTION_STYLES)[self.style],
            DRAWS[self.draw],
        )
        step = STEP.format(
            style=style,
            read=style.read.format(style.variable),
            write=style.write.format("after"),
            argument="given[0]" if self.is_machine else "given",
            draw=draw,
        )
        if self.style in FUNCTION_STYLES:
            made = FUNCTION.format(style=style, step=step)
        else:
            base, method = ("SlotMachine", "payout") if self.is_machine else ("object", "__call__")
            made = CLASS.format(
                style=style, step=step.replace("\n ", "\n     "), base=base, method=method
            )
        lines = [
            IMPORTS,
            style.module,
            in_module,
            "def make():",
            f"    {style.factory}",
            f"    {in_factory}",
        ]
        return compile("\n".join([*lines, made]), "<student>", "exec")

    def make(self, seed=1):
        """A fresh one, with fresh globals and generators."""
        helper = types.ModuleType("helper")
        helper.kept, helper.rng = 0, random.Random(seed)
        scope = {"__name__": "student", "TABLE": self.table, "SEED": seed, "helper": helper}
        exec(self.code, scope)
        made = scope["make"]()
        if self.is_machine:
            made.reels, made.name = [[0, 1, 1]], "m"
        return made


@st.composite
def written(draw, is_machine, styles=None, draws=None):
    styles = styles or list(STYLES if is_machine else STYLES | FUNCTION_STYLES)
    draws = draws or ["none"] * 12 + list(DRAWS)
    dice, table = draw(st.randoms(use_true_random=True)), {}
    for state, argument, drawn in itertools.product(range(3), range(GOAL), range(2)):
        if is_machine:  # The first symbol always loses, and leads back to the first state.
            entry = (dice.randrange(5), dice.randrange(3)) if argument else (0, 0)
        else:
            bets = ["m", *(("m", stake) for stake in range(1, argument + 1))]
            entry = dice.choice([None, *bets * 3]), dice.randrange(3)
        table[state, argument, drawn] = entry
    return Written(table, draw(st.sampled_from(styles)), draw(st.sampled_from(draws)), is_machine)


def plays(machine, state):
    return [
        (payout, after, chance * weight / 3)
        for symbol, weight in ((0, 1), (1, 2))
        for payout, after, chance in machine.branches(state, symbol)
    ]


def plain_long_run(machine):
    now = {0: 1.0}
    for _ in range(100):
        after, payouts = Counter(), Counter()
        for state, mass in now.items():
            for payout, next_state, chance in plays(machine, state):
                after[next_state] += mass * chance
                payouts[payout] += mass * chance
        now = after
    return dict(payouts)


def plain_visit(machine, strategy, tokens, max_attempts):
    now, figures = {(tokens, 0, 0): 1.0}, Counter()
    for attempt in itertools.count():
        after = Counter()
        for (reserve, kept, mind), mass in now.items():
            if not 0 < reserve < GOAL or attempt == max_attempts:
                figures["ruin" if not reserve else "success" if reserve >= GOAL else "stopped"] += (
                    mass
                )
                figures["mean_reserve"] += mass * reserve
                continue
            for bet, next_mind, share in strategy.branches(mind, reserve):
                if bet is None:
                    figures.update(stopped=mass * share, mean_reserve=mass * share * reserve)
                    continue
                stake = 1 if bet == "m" else bet[1]
                figures["mean_attempts"] += mass * share
                for payout, next_kept, chance in plays(machine, kept):
                    after[reserve + stake * (payout - 1), next_kept, next_mind] += (
                        mass * share * chance
                    )
        if sum((now := after).values()) < 1e-14:
            return figures


def attempt(verb, *arguments, **options):
    """The result, or None for a refusal, and whether there was a warning."""
    with warnings.catch_warnings(record=True) as said:
        warnings.simplefilter("always")
        try:
            found = verb(*arguments, **options)
            return found, any("never pays" not in str(it.message) for it in said)
        except ValueError as error:
            if "is impure" not in str(error):
                raise
            return None, False


def check_machine(machine):
    made, due = machine.make(), plain_long_run(machine)
    odds, warned = attempt(solve, made)
    assert (bool(odds), warned) == (machine.is_followed, False)
    if odds:
        assert dict(odds.payouts) == pytest.approx(due, abs=1e-12)
    sample, _ = attempt(simulate, made, 3000, seed=1)
    low, high = sample.interval(confidence=1 - 1e-8)
    assert low <= sum(amount * chance for amount, chance in due.items()) <= high


def check_casino(machine, strategy, tokens, max_attempts, visits):
    def casino(seed):
        parts = {"machines": [machine.make(seed)], "strategy": strategy.make(seed + 1)}
        return Casino(**parts, tokens=tokens, goal=GOAL, max_attempts=max_attempts)

    due, made = plain_visit(machine, strategy, tokens, max_attempts), casino(0)
    is_followed = machine.is_followed and strategy.is_followed
    odds, warned = attempt(solve, made)
    assert (bool(odds), warned) == (is_followed, False)
    if odds:
        for name in ("ruin", "success", "stopped", "mean_attempts", "mean_reserve"):
            assert getattr(odds, name) == pytest.approx(due[name], abs=1e-11)
        assert odds.ruin_by_tokens[1] == pytest.approx(
            plain_visit(machine, strategy, 1, max_attempts)["ruin"]
        )

    # What `solve` was given must be as it was, or this would start from other states.
    sample, warned = attempt(simulate, made, 600, seed=1)
    assert not (warned and is_followed)
    endings = Counter(casino(2 * seed).visit(seed).ending for seed in range(visits))
    for name, ending in {"ruin": "ruin", "success": "goal", "stopped": "stopped"}.items():
        assert is_plausible(endings[ending], visits, due[name])
        assert is_plausible(round(getattr(sample, name) * 600), 600, due[name])


@pytest.mark.slow
@pytest.mark.parametrize("style", STYLES)
@settings(max_examples=3)
@given(data=st.data())
def test_a_machine_in_each_style_has_the_long_run_of_its_twin(style, data):
    check_machine(data.draw(written(True, [style])))


@pytest.mark.slow
@pytest.mark.parametrize("draw", DRAWS)
@settings(max_examples=2)
@given(data=st.data())
def test_each_kind_of_generator_is_followed_or_played_afresh_in_each_visit(draw, data):
    machine, strategy = (data.draw(written(it, ["attribute"], [draw])) for it in (True, False))
    check_casino(machine, strategy, 2, None, visits=5)


@pytest.mark.slow
@settings(max_examples=80)
@given(written(True), written(False), st.integers(1, 4), st.none() | st.integers(0, 6))
def test_solve_simulate_and_real_visits_agree_with_the_twin(machine, strategy, tokens, most):
    check_casino(machine, strategy, tokens, most, visits=25)

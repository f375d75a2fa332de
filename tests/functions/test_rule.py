"""Each row of the rule for users' code, as it holds for a machine or a strategy."""

import base64
import contextlib
import cProfile
import datetime
import enum
import functools
import itertools
import logging
import math
import os
import queue
import random
import secrets
import sys
import threading
import time
import types
import uuid
import weakref
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from random import choice

import numpy as np
import pandas as pd
import pytest
from games import Lucky, is_plausible
from oddsmith import (
    SMA,
    Casino,
    GameSpinner,
    SlotMachine,
    TooCostlyError,
    probability,
    simulate,
    solve,
    trusted,
    tune,
)
from oddsmith._code import session, watchdog
from systems import Martingale, Mystery, Progressive, table

HALF = Fraction(1, 2)
helper = types.ModuleType("helper")
helper.rng, helper.generator = random.Random(1), np.random.default_rng(1)
DICE = types.SimpleNamespace(rng=random.Random(1), old=np.random.RandomState(1))
SYSTEM, LOGGER, WHEEL = random.SystemRandom(), logging.getLogger("casino"), GameSpinner(4, seed=1)
LOG, SEEN, CACHE, calls, peak = [], Counter(), {}, 0, 0
TICKETS = (ticket for ticket in range(9))


def paid_by(function):
    """A machine with two stops, that pays what the function gives."""

    class Own(SlotMachine):
        def payout(self, symbols):
            return int(function())

    return Own([[0, 1]])


# Luck


def by_default(rng=random.Random(1)):  # noqa: B008
    return rng.randrange(4)


def imported_inside():
    from random import randrange

    return randrange(4)


def swallowed():
    with contextlib.suppress(BaseException):
        return random.randrange(4)


def shuffled():
    cards = [0, 1, 2, 3]
    random.shuffle(cards)
    return cards[2]


#: Each gives 0, 1, 2 or 3.
QUARTERS = [
    lambda: random.randint(0, 3),
    lambda: choice([0, 1, 2, 3]),
    lambda: random.choices(range(4), cum_weights=[2, 4, 6, 8])[0],
    lambda: random.sample(range(4), 3)[1],
    lambda: random.getrandbits(2),
    lambda: int(random.random() * 4),
    lambda: math.ceil(random.uniform(-1, 3)),
    lambda: 3 - random.random() * 8 // 2,
    lambda: helper.rng.randrange(4),
    lambda: DICE.rng.randrange(4),
    lambda: SYSTEM.randrange(4),
    lambda: random.Random().randrange(4),
    lambda: secrets.randbelow(4),
    lambda: secrets.choice(range(4)),
    lambda: SlotMachine.random(4),
    lambda: WHEEL.spin() - 1,
    lambda: GameSpinner([0, 1, 2, 3]).spin(),
    lambda: SlotMachine([range(4)]).spin()[0],
    lambda: defaultdict(functools.partial(random.randrange, 4))[0],
    functools.partial(random.randrange, 4),
    by_default,
    imported_inside,
    swallowed,
    shuffled,
]


@pytest.mark.parametrize("draw", QUARTERS)
def test_luck_is_followed_and_replayed_under_any_spelling(draw):
    states = random.getstate(), helper.rng.getstate(), WHEEL.__reduce__()[2]
    machine = paid_by(draw)
    assert solve(machine).payouts == dict.fromkeys(range(4), Fraction(1, 4))
    machine.pure = False
    sample = simulate(machine, 400, seed=1)
    assert is_plausible(sample.payouts[0], 400, 1 / 4)
    assert sample == simulate(machine, 400, seed=1) != simulate(machine, 400, seed=2)
    assert (random.getstate(), helper.rng.getstate(), WHEEL.__reduce__()[2]) == states


def test_a_float_chance_gives_floats_and_is_simulated_from_a_table():
    machine = paid_by(lambda: 1000 * (SYSTEM.random() < 0.001))
    assert type(solve(machine).rtp) is float
    assert solve(machine).rtp == pytest.approx(1, rel=1e-14)
    assert is_plausible(simulate(machine, 10**8, seed=1).payouts[1000], 10**8, 0.001)


def test_a_number_of_numpys_may_be_compared_with_a_random_float():
    chance = np.float64(0.25)
    assert solve(lambda: chance > random.random()).mean == 0.25


def test_the_play_of_another_machine_is_followed():
    other = SMA(seed=1)
    assert solve(paid_by(lambda: other.play().payout)).rtp == Fraction(108, 16)


def test_the_event_of_a_probability_may_draw():
    def shows_the_third_door(doors):
        return doors[1] == 1 and random.choice([it for it in (1, 2, 3) if it not in doors]) == 3

    assert probability(SlotMachine([[1, 2, 3]] * 2), shows_the_third_door) == Fraction(1, 6)


def test_loops_counters_and_shuffles_work_in_a_payout_and_a_strategy():
    def rolls_to_a_six():
        rolls = 1
        while random.randint(1, 6) != 6:
            rolls += 1
        return rolls

    def on_a_red_card(reserve):
        deck = ["red", "black"] * 26
        random.shuffle(deck)
        return "bet" if deck.pop() == "red" else None

    odds = solve(paid_by(rolls_to_a_six))
    assert (odds.rtp, odds.variance) == pytest.approx((6, 30), rel=1e-12)
    assert solve(table(on_a_red_card, HALF, tokens=1, goal=2)).success == pytest.approx(1 / 4)


# What is refused


def on_a_thread():
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(random.random).result()


def printed_and_used():
    now = time.time()
    print(now)
    return now > 1


def careless():
    try:
        return next(TICKETS)
    except:  # noqa: E722
        return 1


@pytest.mark.parametrize(
    ("use", "name"),
    [
        (lambda: helper.generator.random(), "`helper.generator`.*Python's `random`"),
        (lambda: DICE.old.rand(), "`DICE.old`.*Python's `random`"),
        (lambda: np.random.randint(2), "`numpy.random.randint`"),
        (lambda: np.empty(1)[0], "`numpy.empty`"),
        (on_a_thread, "`ThreadPoolExecutor`"),
        (lambda: os.environ.get("PRIZE", 0), "`os.environ`"),
        (lambda: uuid.uuid4().int, "`uuid.uuid4`"),
        (lambda: open(__file__).read(), "`open`"),  # noqa: SIM115
        (lambda: globals()["calls"], "`globals`"),
        (lambda: eval("1"), "`eval`"),
        (lambda: sys.modules["random"].random(), "`sys.modules`"),
        (lambda: solve(Lucky()).rtp, "`solve`"),
        (lambda: Casino().visit().attempts, "draws cannot be followed"),
        (lambda: time.time() % 2, "`time.time`.*count plays"),
        (printed_and_used, "`time.time`"),
        (lambda: datetime.datetime.now().hour, "`datetime.now`"),
        (lambda: random.gauss(5, 1), "`gauss`"),
        (lambda: random.random() ** 2, "random float"),
        (lambda: random.random() < random.random(), "random float"),
        (careless, "`TICKETS`.*a list and a place in it"),
    ],
)
def test_anything_else_is_refused_by_name_however_rarely_it_is_used(use, name):
    with pytest.raises(ValueError, match=f"Own is impure: .*{name}"):
        solve(paid_by(lambda: random.randrange(1000) == 999 and use()))
    assert TICKETS.gi_frame.f_locals.get("ticket") is None


def test_a_refusal_gives_the_line():
    line = printed_and_used.__code__.co_firstlineno + 3
    with pytest.raises(ValueError, match=f"line {line} of test_rule.py, in printed_and_used"):
        solve(paid_by(printed_and_used))


@pytest.mark.parametrize("verb", [solve, functools.partial(simulate, n=10)])
@pytest.mark.parametrize("game", [paid_by, lambda function: function])
@pytest.mark.parametrize(
    ("use", "reason"),
    [
        (lambda: input("Your bet? "), "asks for input"),
        (lambda: random.seed(1) or 1, "seeds a generator"),
        (lambda: random.Random(1).random() < 0.5, "seeds a generator"),
    ],
)
def test_both_verbs_refuse_input_and_seeding(verb, game, use, reason):
    with pytest.raises(ValueError, match=reason):
        verb(game(use))


def test_a_loop_that_swallows_a_refusal_is_stopped():
    def patient():
        while True:
            try:
                return int(input("A number? "))
            except:  # noqa: E722
                print("Try again.")

    with pytest.raises(ValueError, match="asks for input"):
        solve(patient)


@pytest.mark.parametrize("verb", [solve, functools.partial(simulate, n=10)])
def test_a_call_that_never_returns_is_stopped(verb, monkeypatch):
    def stuck():
        while calls >= 0:
            pass

    for module in (session, watchdog):
        monkeypatch.setattr(module, "SECONDS", 0.1)
    with pytest.raises(TooCostlyError, match="has not returned"):
        verb(paid_by(stuck))


# Output and computation


@functools.cache
def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


def timed():
    start = time.perf_counter()
    time.sleep(60)
    print(f"it took {time.perf_counter() - start:.2f} s")
    return 1


ODDS = solve(Casino(tokens=2, goal=9))


@pytest.mark.parametrize("pure", [True, False])
@pytest.mark.parametrize(
    "one",
    [
        lambda: logging.getLogger("casino").warning("a spin") or 1,
        lambda: logging.error("a spin") or 1,
        lambda: print(time.strftime("%H:%M"), "a spin", file=sys.stderr) or 1,
        lambda: LOGGER.critical(datetime.datetime.now()) or 1,
        timed,
        lambda: TICKETS is not None and helper.generator is not None,
        lambda: ODDS.ruin_by_tokens[0],
        lambda: datetime.date(2000, 1, 1).day,
        lambda: fibonacci(60) - fibonacci(59) - fibonacci(58) + 1,
        lambda: np.sum(np.array([[3, 4], [-6, 0]])),
        lambda: len(list(itertools.permutations("a"))) * math.comb(5, 5),
    ],
)
def test_output_is_dropped_and_computation_is_run(one, pure, recwarn, capsys, caplog):
    machine = paid_by(one)
    machine.pure = pure
    assert (solve(machine) if pure else simulate(machine, 5)).rtp == 1
    assert (len(recwarn), *capsys.readouterr(), caplog.text) == (0, "", "", "")


def test_a_profiler_changes_nothing_and_goes_on():
    with cProfile.Profile() as profile:
        assert solve(paid_by(QUARTERS[0])).rtp == Fraction(3, 2)
        by_default()
    assert any("by_default" in str(entry.code) for entry in profile.getstats())


def test_trusted_code_may_use_a_library_and_keep_a_cache():
    class Tabled(SlotMachine):
        def __init__(self):
            super().__init__([range(60)] * 2)
            self.pays, self.cache = pd.Series({0: 60 * 60}), {}

        @trusted
        def payout(self, symbols):
            if sum(symbols) not in self.cache:
                self.cache[sum(symbols)] = self.pays.get(sum(symbols), len(base64.b64encode(b"")))
            return self.cache[sum(symbols)]

    machine = Tabled()
    assert (solve(machine).rtp, machine.cache) == (1, {})
    Tabled.payout = Tabled.payout.__wrapped__
    with pytest.raises(ValueError, match=r"`self.pays`.*@oddsmith.trusted"):
        solve(machine)


@pytest.mark.parametrize("mark", [trusted, functools.cache])
def test_a_draw_in_a_trusted_or_a_cached_function_is_an_error(mark):
    with pytest.raises(ValueError, match="draws inside `by_default`"):
        solve(paid_by(mark(by_default)))


def test_a_cache_may_not_read_changing_state():
    class Stale(Lucky):
        turn = 0

        def payout(self, symbols):
            self.turn = (self.turn + 1) % 3
            return self.prize(symbols)

        @functools.cache  # noqa: B019
        def prize(self, symbols):
            return self.turn

    with pytest.raises(ValueError, match="caches `prize`, which uses changing state"):
        solve(Stale())
    assert Stale.prize.cache_info().currsize == 0


# State


def count_globally():
    global calls
    calls += 1


def records():
    log, count = [], 0.0

    def counted():
        nonlocal count
        count -= 0.5
        print("You have %.1f, or " % count + str(count), f"{count / 2:.2f}")  # noqa: UP031

    def tallied():
        SEEN[random.randrange(3)] += 1

    return [lambda: log.append(time.time()), counted, tallied, lambda seen=[]: seen.append(1)]


@pytest.mark.parametrize("note", [lambda: LOG.append(1), count_globally, *records()])
def test_a_log_or_a_count_that_no_answer_reads_is_no_state(note, recwarn):
    assert solve(paid_by(lambda: note() or 3)).rtp == 3
    assert solve(table(lambda _: note() or "bet", HALF, tokens=1, goal=4)).success == pytest.approx(
        1 / 4
    )
    assert (LOG, SEEN, calls, len(recwarn)) == ([], {}, 0, 0)


def test_a_machine_with_a_purse_still_has_a_table():
    class Purse(Lucky):
        balance, plays, last = 100, 0, ()

        def payout(self, symbols):
            won = super().payout(symbols)
            self.balance += won - 1
            self.plays += 1
            self.last = symbols
            print(f"play {self.plays}: you have {self.balance}")
            return won

    assert solve(tune(Purse(), rtp=0.5)).rtp == pytest.approx(0.5, abs=0.05)


def swallows_type_errors(count):
    try:
        return len(bytes.fromhex(count))
    except TypeError:
        return 0


@pytest.mark.parametrize(
    "reads",
    [
        lambda me: f"{me.plays}".endswith("9"),
        lambda me: LOG.count(f"{me.plays}") or len({str(me.plays): 0}.keys() & {"9"}),
        lambda me: vars(me)["plays"] == 9,
        lambda me: me.plays is int("9"),
        lambda me: swallows_type_errors(me.text),
    ],
)
def test_a_count_that_is_read_in_any_way_is_state(reads):
    class Tenth(SlotMachine):
        plays, text = 0, ""

        def payout(self, symbols):
            self.plays += 1
            won = 10 * reads(self)
            self.text = "00" if symbols == (0,) else ""
            self.plays -= 10 * (random.randrange(1) + next(self.turns()))
            return won

        def turns(self):
            self.turn = (getattr(self, "turn", 0) + 1) % 10
            yield self.turn == 0

    assert solve(Tenth([range(10)])).rtp == 1


def test_a_rare_prize_by_a_global_count_is_never_assumed_away():
    def every_thousandth():
        global calls
        calls = (calls + 1) % 1000
        return 1000 * (calls == 0)

    assert (solve(paid_by(every_thousandth)).rtp, calls) == (pytest.approx(1), 0)


def test_a_defaultdict_that_is_read_is_refused_with_a_remedy_that_works():
    machine, pays = SlotMachine([list("abc")] * 3), defaultdict(int, {("a", "a", "a"): 20})
    machine.payout = lambda row: pays[row]
    with pytest.raises(TooCostlyError, match=r"look up with `\.get"):
        solve(machine)
    machine.payout = lambda row: pays.get(row, 0)
    assert solve(machine).rtp == Fraction(20, 27)


def test_texts_that_hash_alike_are_different_states():
    class Toggle(SlotMachine):
        state = "ab"

        def payout(self, symbols):
            self.state = "\u6261" if self.state == "ab" else "ab"
            return 10 * (self.state == "ab")

    assert solve(Toggle([[0]])).rtp == 5


def trailing(reserve):
    global peak
    peak = max(peak, reserve)
    return "bet" if reserve > peak - 2 else None


@pytest.mark.parametrize("pure", [True, False])
def test_each_visit_starts_from_the_globals_as_they_stand(pure, monkeypatch, recwarn):
    # She gains a token before she is two under her peak with a chance of 2/3.
    casino, due = table(trailing, HALF, tokens=10, goal=13), (2 / 3) ** 3
    assert solve(casino).success == pytest.approx(due)
    monkeypatch.setattr(trailing, "pure", pure, raising=False)
    assert is_plausible(round(simulate(casino, 3000, seed=1).success * 3000), 3000, due)
    assert (peak, len(recwarn)) == (0, 0)


def hiding_places():
    """Functions that count their calls, each in a place that is easily missed."""
    seen, line, own, box = {}, queue.Queue(), threading.local(), Martingale()
    keys, boxed, own.calls = seen.keys(), weakref.ref(box), []

    @functools.singledispatch
    def by_type(value):
        return box

    by_type.register(int, lambda _, calls=[]: calls.append(1) or len(calls))

    class Tally:
        def count(self, calls=[]):  # noqa: B006
            calls.append(1)
            return len(calls)

    class Symbol(enum.Enum):
        BELL = 1

        def __init__(self, value):
            self.seen = 0

    def count_weakly():
        boxed().stake += 1
        return box.stake - 1

    def count_on_a_member():
        Symbol.BELL.seen += 1
        return Symbol.BELL.seen

    return [
        lambda: seen.setdefault(len(seen)) or len(keys),
        lambda: line.put(1) or line.qsize(),
        lambda: own.calls.append(1) or len(own.calls),
        lambda: by_type(1),
        Tally().count,
        count_weakly,
        count_on_a_member,
    ]


@pytest.mark.parametrize("count", hiding_places())
def test_state_is_followed_behind_a_view_a_queue_or_a_default(count):
    casino = table(lambda _: "bet" if count() <= 3 else None, tokens=5, goal=10)
    assert solve(casino).lengths == pytest.approx({3: 1})
    assert simulate(casino, 20).lengths == {3: 20}
    assert count() == 1


def test_a_machine_and_a_strategy_share_globals():
    class Telling(SlotMachine):
        def payout(self, symbols):
            CACHE["last"] = symbols[0]
            return 2 * (symbols[0] == "W")

    def until_a_loss(reserve):
        return None if CACHE.get("last") == "L" else "Telling"

    casino = Casino([Telling([list("LW")])], tokens=5, goal=8, strategy=until_a_loss)
    assert (solve(casino).success, CACHE) == (pytest.approx(1 / 8), {})


@pytest.mark.parametrize("change", ["reels", "pays"])
@pytest.mark.parametrize("machine", [Progressive(), Mystery(), paid_by(time.time)])
def test_only_a_pure_machine_is_tuned(machine, change):
    with pytest.raises(ValueError, match="cannot be tuned"):
        tune(machine, rtp=0.9, change=change)


@pytest.mark.parametrize("pure", [True, False])
@pytest.mark.parametrize("ending", [None, KeyboardInterrupt, KeyError])
def test_nothing_of_the_users_is_changed_however_the_call_ends(pure, ending):
    seen = 0

    class Base(Lucky):
        pool, log = 0, []

        def payout(self, symbols):
            nonlocal seen
            for _ in range(random.randint(1, 2)):
                seen += random.randrange(2)
            type(self).pool += 1
            self.log.append(symbols)
            self.own.append(symbols)
            if ending:
                raise ending
            return 1

    class Sub(Base):
        pass

    machine, names, code = Sub(), set(vars(Sub)), Base.payout.__code__
    machine.own, machine.pure, before = [], pure, dict(globals())
    with pytest.raises(ending) if ending else contextlib.nullcontext():
        solve(machine) if pure else simulate(machine, 100)
    assert (seen, Sub.pool, Base.log, machine.own, set(vars(Sub))) == (0, 0, [], [], names)
    assert Base.payout.__code__ is code
    assert globals().keys() == before.keys()
    assert all(globals()[name] is value for name, value in before.items())


def test_threads_take_turns_with_what_a_method_closes_over():
    is_hot = False

    class Hot(Lucky):
        def payout(self, symbols):
            nonlocal is_hot
            won, is_hot = is_hot, symbols[0] == "Bell"
            return int(won)

    with ThreadPoolExecutor(4) as pool:
        assert {odds.rtp for odds in pool.map(solve, [Hot()] * 8)} == {Fraction(1, 3)}
    assert not is_hot


def test_another_thread_really_draws_and_prints_meanwhile(capsys):
    def bystander():
        print(random.randint(7, 7), time.time() > 0)

    @trusted
    def wait_for_it():
        with ThreadPoolExecutor(1) as pool:
            pool.submit(bystander).result()
        return 1

    assert solve(lambda: wait_for_it() or bystander()).mean == 1
    assert capsys.readouterr().out == "7 True\n"


@pytest.mark.filterwarnings("ignore:.*impure")
@pytest.mark.parametrize("kind", [np.random.default_rng, np.random.RandomState])
def test_numpys_generators_are_seeded_by_simulate_and_never_rewound(kind):
    rng = kind(1)
    coin = paid_by(lambda: 2 * (rng.random() < np.random.rand()))
    casino = Casino([coin], tokens=2, goal=4)
    sample = simulate(casino, 400, seed=1)
    assert is_plausible(sample.lengths[2], 400, 1 / 2)
    assert sample == simulate(casino, 400, seed=1)
    assert len({simulate(coin, 1000, seed=seed).rtp for seed in range(5)}) > 2
    assert rng.random() == kind(1).random()


def test_an_iterator_is_refused_by_solve_and_starts_afresh_in_each_visit():
    stakes = iter([1, 2, 3])
    casino = table(lambda _: ("bet", next(stakes)), 0, tokens=6, goal=9)
    with pytest.raises(ValueError, match=r"uses `stakes`.*a list and a place in it"):
        solve(casino)
    with pytest.warns(UserWarning, match="`stakes`"):
        assert simulate(casino, 5).lengths == {3: 5}
    assert list(stakes) == [1, 2, 3]


@pytest.mark.filterwarnings("ignore:.*impure")
def test_a_generator_function_under_way_is_not_used_up():
    stakes = (stake for stake in [1, 2])
    with pytest.raises(ValueError, match="uses up `stakes`"):
        simulate(table(lambda _: ("bet", next(stakes))), 1)
    assert next(stakes) == 1


@pytest.mark.filterwarnings("ignore:.*impure")
def test_a_casino_may_read_a_librarys_object_but_not_change_it():
    bets = pd.DataFrame({"made": [0]})

    def counting(reserve):
        bets.loc[0, "made"] += 1
        return "bet" if bets.loc[0, "made"] <= 3 else None

    def reading(reserve):
        return "bet" if bets.loc[0, "made"] == bets.sum().iloc[0] == 0 else None

    assert simulate(table(reading, 0, tokens=2, goal=9), 5).lengths == {2: 5}
    with pytest.raises(ValueError, match="changes `bets`, which cannot be put back"):
        simulate(table(counting, tokens=5, goal=10), 20)


def test_a_lock_is_no_obstacle():
    lock = threading.Lock()

    def careful(reserve):
        with lock:
            return "bet"

    assert solve(table(careful, HALF, tokens=1, goal=4)).success == pytest.approx(1 / 4)

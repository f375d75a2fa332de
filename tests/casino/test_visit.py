import copy
import itertools
import pickle
import re
from collections import Counter

import pytest
from games import Jackpot, coin, is_plausible, paying
from oddsmith import SMA, SMB, Casino, Play, simulate, solve
from systems import Martingale

LINE = r"at #(\d+) SM[ABC] paid (\d+) - Output: \([\w ,]+\) - Current player's reserve: (\d+)"


def test_a_seed_gives_the_same_visit_in_every_release():
    lines = str(Casino().visit(seed=7)).splitlines()
    assert [lines[0], *lines[-2:]] == [
        "at #2 SMC paid 10 - Output: (5, 7, 6, 5) - Current player's reserve: 58",
        "at #51 SMB paid 100 - Output: (Orange, Cherry, Watermelon)"
        " - Current player's reserve: 1051",
        "Total tokens used: 51",
    ]


@pytest.mark.parametrize("seed", range(20))
def test_a_visit_keeps_its_books(seed):
    visit = Casino(tokens=2).visit(seed)
    *lines, total = str(visit).splitlines()
    assert total == f"Total tokens used: {visit.attempts}"
    paid = {win.attempt: win.amount for win in visit.wins}
    reserves = [2]
    for attempt in range(1, visit.attempts + 1):
        reserves.append(reserves[-1] - 1 + paid.get(attempt, 0))
    assert visit.reserves.tolist() == reserves
    assert all(0 < reserve < 1000 for reserve in reserves[:-1])
    assert visit.ending == ("ruin" if reserves[-1] == 0 else "goal")
    assert visit.reserve == reserves[-1] not in range(1, 1000)
    printed = [tuple(map(int, re.fullmatch(LINE, line).groups())) for line in lines]
    assert printed == [(attempt, amount, reserves[attempt]) for attempt, amount in paid.items()]


def test_the_player_picks_evenly_among_what_she_can_afford():
    machines = [paying({cost: 1}, cost=cost, name=str(cost)) for cost in (1, 9, 2, 3)]
    visit = Casino(machines, tokens=3, max_attempts=3000).visit(seed=1)
    picks = Counter(win.machine for win in visit.wins)
    assert all(is_plausible(picks[name], 3000, 1 / 3) for name in "123")
    assert visit.tokens_used == sum(int(name) * count for name, count in picks.items())
    assert visit.ending == "stopped"


@pytest.mark.parametrize(
    ("settings", "ending"),
    [
        ({"tokens": 1000, "goal": 1000}, "goal"),
        ({"tokens": 5000, "goal": 1000}, "goal"),
        ({"tokens": 0}, "ruin"),
        ({"tokens": 4, "machines": [SMA(cost=5)]}, "ruin"),
        ({"tokens": 4, "goal": 3, "machines": [SMA(cost=5)]}, "goal"),
        ({"max_attempts": 0}, "stopped"),
        ({"strategy": lambda reserve: None}, "stopped"),
    ],
)
def test_a_visit_may_have_no_attempts(settings, ending):
    casino = Casino(**settings)
    visit = casino.visit()
    assert (visit.ending, visit.attempts, str(visit)) == (ending, 0, "Total tokens used: 0")
    for result in (solve(casino), simulate(casino, 1)):
        assert getattr(result, {"goal": "success"}.get(ending, ending)) == 1
        assert (result.lengths, result.median_attempts) == ({0: 1}, 0)
        assert result.mean_reserve == casino.tokens


def test_a_visit_carries_its_seed_and_leaves_a_machines_stream_alone():
    machine = SMB(seed=1)
    casino = Casino([machine])
    visit = casino.visit()
    assert casino.visit(visit.seed) == visit
    assert machine.spin() == SMB(seed=1).spin()


def test_a_visit_plays_the_machines_themselves_but_a_simulation_plays_fresh_copies():
    machine = Jackpot(pool=500)
    casino = Casino([machine], tokens=400, goal=450)
    sample = simulate(casino, 50, seed=1)
    assert (sample.mean_reserve, machine.pool) == (900, 500)
    assert (casino.visit(seed=1).reserve, machine.pool) == (900, 0)


def test_a_strategy_that_keeps_state_starts_each_visit_from_it():
    class Patient:
        left = 3

        def __call__(self, reserve):
            self.left -= 1
            return "SMA" if self.left >= 0 else None

    casino = Casino(strategy=Patient())
    assert solve(casino).lengths == {3: pytest.approx(1)}
    assert simulate(casino, 20).lengths == {3: 20}


def test_casinos_and_visits_can_be_copied():
    casino = Casino(tokens=3, max_attempts=99)
    for clone in (copy.deepcopy, lambda value: pickle.loads(pickle.dumps(value))):
        assert clone(casino).visit(5) == clone(casino.visit(5)) == casino.visit(5)
    assert repr(casino.replace(goal=None)) == (
        "Casino([SMA(), SMB(), SMC()], tokens=3, goal=None, max_attempts=99)"
    )
    with pytest.raises(AttributeError):
        casino.tokens = 5


CALLS = [Casino.visit, solve, lambda casino: simulate(casino, 1)]


@pytest.mark.parametrize("call", CALLS)
@pytest.mark.parametrize(
    "casino",
    [
        Casino([paying({1: 1})]),
        Casino([paying({1: 1}), paying({0: 1}, cost=5)], tokens=7),
        Casino([paying({1: 1}), paying({0: 3, 9: 1}, cost=3)], tokens=20_000, goal=30_000),
        Casino(
            [paying({0: 1}, name="down"), paying({2: 1}, name="up")],
            strategy=lambda reserve: "up" if reserve < 10 else "down",
        ),
    ],
)
def test_a_visit_that_can_never_end_is_refused(casino, call):
    with pytest.raises(ValueError, match="can never end"):
        call(casino)


def test_a_trap_that_cannot_be_reached_is_no_obstacle():
    machines = [paying({1: 1}, name="trap"), paying({0: 1, 4: 1}, cost=2, name="coin")]
    casino = Casino(machines, tokens=2, goal=8, strategy=lambda r: "trap" if r % 2 else "coin")
    assert solve(casino).success == pytest.approx(1 / 4)
    assert solve(casino).ruin_by_tokens.tolist() == pytest.approx(
        [1, 0, 0.75, 0, 0.5, 0, 0.25, 0, 0]
    )


@pytest.mark.parametrize("call", CALLS)
@pytest.mark.parametrize(
    ("answer", "error", "message"),
    [
        ("smb", ValueError, "picked 'smb'.*did you mean 'SMB'"),
        ("SMA", ValueError, "picked 'SMA', which costs 60"),
        (1, TypeError, "name or None, not 1"),
    ],
)
def test_a_strategys_bad_answer_is_an_error(answer, error, message, call):
    with pytest.raises(error, match=message):
        call(Casino([SMA(cost=60), SMB()], strategy=lambda reserve: answer))


@pytest.mark.parametrize("call", [Casino.visit, CALLS[2]])
def test_a_reserve_never_wraps_round(call):
    with pytest.raises(OverflowError, match="reserve"):
        call(Casino([paying({2**62: 1})], goal=None, max_attempts=9))


@pytest.mark.slow
def test_a_visit_stops_at_ten_million_attempts():
    machine = SMA()
    machine.play = itertools.repeat(Play((), 0)).__next__
    with pytest.raises(ValueError, match=r"10,000,000 attempts.*simulate"):
        Casino([machine], tokens=10**8, goal=10**9).visit()


@pytest.mark.parametrize(
    ("settings", "error", "message"),
    [
        ({"machines": []}, ValueError, "at least one"),
        ({"machines": SMA()}, TypeError, "list of machines"),
        ({"machines": [SMA]}, TypeError, r"write SMA\(\)"),
        ({"machines": ["SMA"]}, TypeError, "machine 1 .* not 'SMA'"),
        ({"tokens": -1}, ValueError, "tokens must be at least 0, not -1"),
        ({"tokens": None}, TypeError, "tokens"),
        ({"goal": 0}, ValueError, "goal must be at least 1"),
        ({"strategy": "SMA"}, TypeError, "strategy must be a function"),
        ({"strategy": Martingale}, TypeError, r"write Martingale\(\) to make one"),
        ({"machines": [SMA(), SMA()], "strategy": str}, ValueError, "two machines are called SMA"),
    ],
)
def test_a_bad_casino_is_refused_when_it_is_made(settings, error, message):
    with pytest.raises(error, match=message):
        Casino(**settings)


@pytest.mark.parametrize("seed", range(5))
def test_a_visit_is_the_same_whether_or_not_a_machine_overrides_a_method(seed):
    class Overriding(SMB):
        name = "SMB"

        def spin(self):
            return super().spin()

    others = [SMA(cost=30), paying({0: 5, 1: 2, -3: 1}), coin()]
    terms = {"tokens": 40, "goal": None, "max_attempts": 300}
    visit = Casino([SMB(cost=45), *others], **terms).visit(seed)
    assert visit == Casino([Overriding(cost=45), *others], **terms).visit(seed)


def test_a_visit_asks_a_computed_cost_at_every_attempt():
    class Dearer(SMA):
        reels = (("Moon",),)
        prices = itertools.count(1)
        cost = property(lambda self: next(self.prices))

    steps = Casino([Dearer()], tokens=999, max_attempts=3).visit().reserves
    assert steps[0] - steps[1] < steps[1] - steps[2] < steps[2] - steps[3]


def test_pandas_gives_each_field_of_a_win_a_column():
    import pandas as pd

    wins = Casino().visit(seed=7).wins
    table = pd.DataFrame(wins)
    assert list(table.columns) == ["attempt", "machine", "amount", "symbols", "reserve"]
    assert (len(table), table.iloc[0].tolist()) == (len(wins), [2, "SMC", 10, (5, 7, 6, 5), 58])

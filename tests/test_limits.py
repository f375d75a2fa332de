"""Just past each limit in the manual comes a refusal that names it, under a cap on memory.

The limits of a visit, of video slots and of files are with their other tests.
"""

import pytest
from games import coin, paying
from oddsmith import (
    SMC,
    Casino,
    ElfRoom,
    GameSpinner,
    Girl,
    Rule,
    SlotMachine,
    TooCostlyError,
    WizardRoom,
    World,
    best_strategy,
    probability,
    random_maze,
    simulate,
    solve,
)

pytestmark = pytest.mark.usefixtures("capped")
ANY = [Rule(1, alike=1)]
MOST = "9,223,372,036,854,775,807"


def machine(reels, rules=ANY):
    return SlotMachine(reels, rules=rules)


def paying_its_symbol(symbols):
    made = SlotMachine([range(symbols)])
    made.payout = sum
    return made


def costing(cost):
    return SlotMachine([[0, 0, 1]], rules=[Rule(2 * cost + 1, pattern=[1])], cost=cost)


#: A call that takes a size, the largest size that works, and what the refusal of the next says.
EDGES = {
    "an amount": (lambda n: Rule(n, alike=1), 2**63 - 1, MOST),
    "a reserve": (lambda n: Casino(tokens=n, goal=5), 2**63 - 1, MOST),
    "a fortune": (lambda n: Girl(n, WizardRoom()), 2**63 - 1, MOST),
    "a gift": (ElfRoom(1, *[WizardRoom(0, 0)] * 2).max_money, 2**63 - 2, MOST),
    "stops": (lambda n: machine([[0] * n]), 10**6, "1,000,000"),
    "threads": (lambda n: simulate(SMC(), 9, threads=n), 1024, "1,?024"),
    "reels": (lambda n: machine([[0]] * n), 100, "100"),
    "rules": (lambda n: machine([[0]], ANY * n), 10_000, "10,?000"),
    "weights": (lambda n: machine([{0: n - 2**63, 1: 2**63}]), 2**64 - 1, "64 bits"),
    "payouts": (lambda n: solve(paying_its_symbol(n)), 100_000, "100,000"),
    "machines": (lambda n: Casino([coin()] * n), 1000, "1,?000"),
    "sectors": (GameSpinner, 2**63 - 1, MOST),
    "run": (lambda n: solve(GameSpinner(1), run=n), 10**6, "1,000,000"),
    "counts": (lambda n: simulate(GameSpinner(n), 9).counts, 10**6, "1,000,000"),
}
#: Here the largest size that works takes too long for a test, and is left to the benchmarks.
PAST = {
    "n": (lambda: simulate(SMC(), 2**63), MOST),
    "combinations": (lambda: probability(machine([range(5000), range(10_001)]), sum), "50,000,000"),
    "a strategy": (lambda: solve(Casino(goal=10**7 + 2, strategy=lambda _: "SMA")), "10,000,000"),
    "a goal": (lambda: solve(Casino(goal=13 * 10**6)), "60,000,000"),
    "a goal at cost 100": (
        lambda: solve(Casino([costing(100)], tokens=100, goal=6 * 10**5)),
        "60,",
    ),
    "the best strategy": (lambda: best_strategy(Casino(goal=10**7)), "60,000,000"),
    "lengths": (
        lambda: solve(Casino([paying({0: 1, 1: 10**9})], tokens=1, goal=2)).lengths,
        "10,000,000",
    ),
    "spins": (lambda: GameSpinner(2).spins(10**8 + 1), "100,000,000"),
    "a wait's lengths": (lambda: solve(GameSpinner(6), run=7, of=1).lengths, "3,000,000"),
    "depth": (lambda: random_maze(10**6 + 1), "1,000,000"),
}


@pytest.mark.parametrize("name", EDGES)
@pytest.mark.slow
def test_the_limit_itself_works_and_one_more_is_refused(name):
    call, limit, message = EDGES[name]
    call(limit)
    with pytest.raises((ValueError, OverflowError), match=message):
        call(limit + 1)


@pytest.mark.parametrize("name", PAST)
def test_a_job_past_its_limit_is_refused(name):
    call, message = PAST[name]
    with pytest.raises((ValueError, OverflowError), match=message):
        call()


@pytest.mark.slow
def test_a_maze_with_too_many_fortunes_is_refused_for_its_memory():
    room = WizardRoom()
    for power in range(60):
        room = ElfRoom(0, ElfRoom(2**power, room, room), room)
    with pytest.raises(TooCostlyError, match="too many different fortunes"):
        _ = solve(World(Girl(1, room))).fortunes

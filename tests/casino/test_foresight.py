"""Work that cannot fit the budget is refused before the steps are spent, and no other work."""

from fractions import Fraction

import pytest
from games import paying
from oddsmith import Casino, TooCostlyError, _core, solve

#: So many steps take minutes. Only a refusal that is foreseen lets these tests end.
AMPLE = 10**11


def chain(weights, tokens=1000, goal=None, max_attempts=None):
    total = sum(weights.values())
    odds = {
        "cost": 1,
        "chances": [(amount, weight / total) for amount, weight in sorted(weights.items())],
        "edge": 1 - Fraction(sum(amount * weight for amount, weight in weights.items()), total),
    }
    settings = {"tokens": tokens, "goal": goal, "max_attempts": max_attempts}
    return _core.ReserveChain([odds], settings, None)


def test_a_large_penalty_without_a_goal_is_refused():
    machine = paying({-4000: 1, 0: 500, 2: 30, 5000: 5})
    with pytest.raises(TooCostlyError, match="too many steps"):
        solve(Casino([machine], goal=None))


def test_as_large_a_penalty_with_small_prizes_is_still_solved():
    assert solve(Casino([paying({-4000: 1, 0: 50, 3: 35})], goal=None)).ruin == pytest.approx(1)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("figure", "steps", "game"),
    [
        ("ends", 2 * 10**10, chain({-1000: 1, 0: 500, 2: 30, 1000: 5}, goal=50_000)),
        ("ends", AMPLE, chain({0: 1, 2: 1}, tokens=10, goal=10**5, max_attempts=10**7)),
        ("ends", AMPLE, chain({0: 50, 2: 49, 100: 1}, goal=10**7, max_attempts=10**7)),
        ("final_reserves", AMPLE, chain({0: 1, 2: 1}, tokens=10, goal=10**5, max_attempts=10**7)),
        ("final_reserves", AMPLE, chain({0: 10**5, 10**5: 1}, goal=10**6)),
    ],
)
def test_other_hopeless_work_is_refused(figure, steps, game):
    with pytest.raises(TooCostlyError, match="too many steps"):
        getattr(game, figure)(steps)


def test_a_limit_on_attempts_that_no_visit_reaches_costs_nothing():
    ends = chain({0: 1, 2: 1}, tokens=3, goal=12, max_attempts=10**15).ends(10**8)
    assert (ends["success"], ends["mean_attempts"]) == pytest.approx((3 / 12, 3 * 9))

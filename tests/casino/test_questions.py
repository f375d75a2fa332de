"""What a class asks of a visit."""

import math
import pickle
from pathlib import Path

import pytest
from games import coin, is_plausible, paying
from oddsmith import Casino, simulate, solve

STORED = Path(__file__).parents[1] / "stored" / "format-1"


@pytest.mark.parametrize(("bets", "chance"), [(34, 0.5961534907), (1000, 0.3961392033)])
def test_ahead_after_bets_on_one_number(bets, chance):
    casino = Casino([paying({36: 1, 0: 37})], tokens=bets, goal=None, max_attempts=bets)

    def ahead(result):
        return sum(share for left, share in result.final_reserves.items() if left > bets)

    assert ahead(solve(casino)) == pytest.approx(chance, abs=5e-11)
    assert is_plausible(ahead(simulate(casino, 50_000, seed=1)), 50_000, chance)


def test_final_reserves_cost_no_more_for_huge_prizes():
    ticket = paying({0: 97, 10**9 + 7: 2, 10**15: 1})
    reserves = solve(Casino([ticket], tokens=20, goal=None, max_attempts=20)).final_reserves
    assert len(reserves) == math.comb(22, 2)
    assert list(reserves) == sorted(reserves)
    assert reserves[10**15 + 10**9 + 7] == pytest.approx(20 * 19 * 0.01 * 0.02 * 0.97**18)


def test_final_reserves_of_the_classroom_casino_add_up():
    odds = solve(Casino())
    assert odds.final_reserves[0] == pytest.approx(4.152374415e-13, rel=1e-9, abs=0)
    mean = sum(left * chance for left, chance in odds.final_reserves.items())
    assert mean == pytest.approx(1161.864695, rel=1e-9)


def test_a_samples_interval_is_wilsons():
    sample = simulate(Casino([coin()], tokens=1, goal=4), 200, seed=1)
    for figure in ("ruin", "success"):
        # Its ends are the chances from which the sample lies just 2.5758 standard errors away.
        share = getattr(sample, figure)
        low, high = sample.interval(figure, confidence=0.99)
        errors = [(share - end) / math.sqrt(end * (1 - end) / 200) for end in (low, high)]
        assert errors == pytest.approx([2.5758293, -2.5758293])
    with pytest.raises(ValueError, match=r"figure must be .* not 'goal'"):
        sample.interval("goal")
    with pytest.raises(ValueError, match="confidence"):
        sample.interval(confidence=95)


def test_a_sample_without_a_ruin_does_not_claim_that_there_is_none():
    sample = simulate(Casino(), 1000, seed=1)
    assert sample.interval() == (0, pytest.approx(3.8414588 / 1003.8414588))
    assert sample.interval("success") == (pytest.approx(1000 / 1003.8414588), 1)
    for shown in (str(sample), sample._repr_html_()):
        assert "0% (95% interval 0% to 0.383%)" in shown
        assert "100% (95% interval 99.617% to 100%)" in shown


def test_a_start_at_or_over_the_default_goal_is_refused_when_played():
    replaced = Casino().replace().replace(tokens=5000)
    for casino in (Casino(tokens=1000), replaced, pickle.loads(pickle.dumps(replaced))):
        for use in (Casino.visit, solve, lambda casino: simulate(casino, 5)):
            with pytest.raises(ValueError, match=r"default goal of 1,000.*higher goal"):
                use(casino)


def test_each_remedy_for_the_default_goal_gives_a_visit():
    casino = Casino([coin()], tokens=1000)
    assert solve(casino.replace(goal=4000)).success == pytest.approx(1 / 4)
    assert simulate(casino.replace(goal=None, max_attempts=7), 5).lengths == {7: 5}
    assert solve(casino.replace(goal=1000)).success == solve(Casino(tokens=9, goal=9)).success == 1


def test_results_of_the_first_release_answer_what_they_can():
    odds, sample = (
        pickle.loads((STORED / f"casino-{kind}.pickle").read_bytes()) for kind in ("odds", "sample")
    )
    assert (odds.endless, odds.final_reserves[0]) == (0, pytest.approx(odds.ruin))
    with pytest.raises(AttributeError, match=r"earlier release.*run simulate\(\) again"):
        _ = sample.final_reserves
    assert sample.to_dict()["final_reserves"] is None
    assert "95% interval" in str(sample)

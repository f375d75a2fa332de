import itertools
import json
import math
import pickle
from collections import Counter
from fractions import Fraction

import pytest
from games import Lucky, is_plausible, paying, russell_norvig
from hypothesis import given
from hypothesis import strategies as st
from oddsmith import (
    SMA,
    SMB,
    SMC,
    MachineOdds,
    Rule,
    SlotMachine,
    _core,
    probability,
    simulate,
    solve,
)


@pytest.mark.parametrize(
    ("machine", "ways", "rtp"),
    [
        (SMA, {0: 11, 2: 4, 100: 1}, Fraction(27, 4)),
        (SMB, {0: 27, 10: 27, 100: 6, 500: 4}, Fraction(1435, 32)),
        (SMC, {0: 5040, 10: 4590, 100: 360, 1000: 10}, Fraction(919, 100)),
    ],
)
def test_the_classroom_machines_have_their_known_odds(machine, ways, rtp):
    odds = solve(machine())
    assert odds.cycle == sum(ways.values())
    assert [(amount, p * odds.cycle) for amount, p in odds.payouts.items()] == list(ways.items())
    assert odds.rtp == rtp
    assert list(odds.prizes) == list(ways)[1:]
    assert Counter(map(machine().payout, itertools.product(*machine.reels))) == ways


def test_the_textbook_machine_has_its_published_odds():
    odds = solve(russell_norvig())
    assert (odds.rtp, odds.hit_rate) == (Fraction(61, 64), Fraction(19, 64))
    assert list(odds.prizes) == [*(f"rule {n}" for n in range(1, 6)), "one cherry"]
    assert odds.prizes["one cherry"].frequency == Fraction(12, 64)
    assert odds.prizes["rule 1"].share == Fraction(20, 64)


def test_variance_is_in_units_of_the_cost():
    odds = solve(paying({0: 1, 20: 1}, cost=5))
    assert (odds.rtp, odds.variance, odds.std) == (2, 4, 2)
    assert odds.interval(100) == (40 * 4 / 100, 60 * 4 / 100)  # The binomial's quantiles.
    assert odds.interval(10**6) == pytest.approx((2 - 0.003919928, 2 + 0.003919928))
    assert odds.interval(1, confidence=0.99)[0] == 0


def test_a_float_weight_is_its_printed_decimal():
    odds = solve(paying({0: 0.97, 30: 0.03}))
    assert (odds.rtp, odds.cycle) == (Fraction(9, 10), 100)


def test_a_cycle_may_pass_128_bits():
    machine = SlotMachine([{"a": 1, "b": 2**64 - 2}] * 3, rules=[Rule(1, count={"a": 3})])
    assert solve(machine).rtp == Fraction(1, (2**64 - 1) ** 3)
    assert simulate(machine, 1000, seed=1).payouts == {0: 1000}


def test_probability_of_an_event():
    assert probability(SMC(), lambda symbols: len(set(symbols)) == 4) == Fraction(5040, 10**4)
    assert probability(SlotMachine([{"a": 1, "b": 3}] * 2), lambda s: "a" in s) == Fraction(7, 16)


def plain_match(rule, symbols):
    sizes = sorted(Counter(symbols).values(), reverse=True)
    alike = [rule.alike] if isinstance(rule.alike, int) else sorted(rule.alike or [], reverse=True)
    return (
        all(want == "*" or s in want for want, s in zip(rule.pattern or [], symbols, strict=False))
        and all(symbols.count(symbol) == n for symbol, n in (rule.count or {}).items())
        and sizes[: len(alike)] == alike
    )


@st.composite
def machines(draw):
    stops = st.lists(st.sampled_from("abcd"), min_size=1, max_size=5)
    weight = st.integers(1, 9) | st.integers(1, 10**6)
    weights = st.dictionaries(st.sampled_from("abcd"), weight, min_size=1)
    kinds = draw(st.lists(stops | weights, min_size=1, max_size=4))
    reels = kinds + draw(st.lists(st.sampled_from(kinds), max_size=5 - len(kinds)))
    symbol = st.sampled_from(sorted({symbol for reel in reels for symbol in reel}))
    place = st.just("*") | symbol | st.lists(symbol, min_size=1, max_size=3)
    sizes = st.lists(st.integers(1, 3), min_size=1).filter(lambda sizes: sum(sizes) <= len(reels))
    counts = st.dictionaries(symbol, st.integers(0, 1), max_size=len(reels))
    rule = st.builds(
        Rule,
        st.integers(0, 20),
        pattern=st.none() | st.lists(place, min_size=len(reels), max_size=len(reels)),
        count=st.none() | st.dictionaries(symbol, st.integers(0, len(reels)), max_size=1) | counts,
        alike=st.none() | st.integers(1, len(reels)) | sizes,
    )
    rules = draw(st.lists(rule, min_size=1, max_size=5))
    return SlotMachine(reels, rules=rules, cost=draw(st.integers(1, 5)))


@given(machines())
@pytest.mark.slow
def test_solve_agrees_with_brute_force(machine):
    reels = [Counter(reel) for reel in machine.reels]
    payouts, frequencies = Counter(), Counter()
    for symbols in itertools.product(*reels):
        chance = math.prod(Fraction(r[s], r.total()) for r, s in zip(reels, symbols, strict=True))
        rules = enumerate(machine.rules, 1)
        matches = [(rule.pays, -number) for number, rule in rules if plain_match(rule, symbols)]
        pays, number = max(matches, default=(0, 0))
        assert machine.payout(symbols) == pays
        payouts[pays] += chance
        frequencies[f"rule {-number}"] += chance
    odds = solve(machine)
    assert list(odds.payouts.items()) == sorted(payouts.items())
    assert odds.rtp == sum(pays * chance for pays, chance in payouts.items()) / machine.cost
    assert odds.variance == sum(
        (Fraction(pays, machine.cost) - odds.rtp) ** 2 * chance for pays, chance in payouts.items()
    )
    assert all(prize.frequency == frequencies[name] for name, prize in odds.prizes.items())
    assert sum(prize.share for prize in odds.prizes.values()) == odds.rtp


@given(machines(), st.integers(0, 2**70))
@pytest.mark.slow
def test_simulate_and_play_agree_with_solve(machine, seed):
    odds, sample = solve(machine), simulate(machine, 200_001, seed=seed)
    spins = _core.spins_job(_core.UnsolvedMachine.of(machine, "not tried"))
    spun = spins.run(seed, 20_001, (0, 1), 1, None)["payouts"]
    machine.seed = seed
    played = Counter(machine.play().payout for _ in range(500))
    assert sum(sample.payouts.values()) == 200_001
    for amount in {*odds.payouts, *sample.payouts, *played, *spun}:
        assert is_plausible(spun.get(amount, 0), 20_001, odds.payouts.get(amount, 0))
        assert is_plausible(sample.payouts.get(amount, 0), sample.n, odds.payouts.get(amount, 0))
        assert is_plausible(played[amount], 500, odds.payouts.get(amount, 0))


def test_a_billion_spins_show_no_bias():
    sample = simulate(SMC(), 10**9, seed=1)
    for amount, ways in {0: 5040, 10: 4590, 100: 360, 1000: 10}.items():
        assert is_plausible(sample.payouts[amount], 10**9, ways / 10**4)


def test_a_sample_works_out_its_figures_from_its_counts():
    sample = simulate(paying({0: 1, 4: 1}, cost=2), 1000, seed=1)
    share = sample.payouts[4] / 1000
    assert (sample.rtp, sample.hit_rate) == (2 * share, share)
    assert sample.std == pytest.approx(2 * math.sqrt(share * (1 - share)))
    assert sample.interval()[1] == pytest.approx(sample.rtp + 2 * (531 - 500) / 1000)


def test_results_are_read_only_values():
    odds = solve(Lucky())
    assert pickle.loads(pickle.dumps(odds)) == odds != solve(SMA())
    with pytest.raises(AttributeError, match="read-only"):
        odds.rtp = 1
    with pytest.raises(TypeError, match="read-only"):
        odds.payouts[0] = 1
    with pytest.raises(TypeError, match="solve"):
        MachineOdds()


def test_to_dict_is_ready_for_json():
    data = solve(SMA()).to_dict()
    assert json.loads(json.dumps(data)) == data
    assert (data["rtp"], data["rtp_exact"], data["payouts_exact"]["2"]) == (6.75, "27/4", "1/4")
    assert data["prizes"][1]["share_exact"] == "25/4"
    assert simulate(SMA(), 1, seed=2**70).to_dict()["seed"] == str(2**70)


def test_a_result_prints_short_and_safe():
    machine = paying(dict.fromkeys(range(500), 1), name="\x1b[2Jmany")
    for result in (solve(machine), simulate(machine, 10**5, seed=1)):
        assert len(str(result).splitlines()) < 25
        assert str(result).startswith("\\u{1b}[2Jmany")

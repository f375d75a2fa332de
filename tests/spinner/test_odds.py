import json
import math
import pickle
from collections import Counter
from decimal import Decimal, localcontext
from itertools import groupby, product

import numpy as np
import pytest
from oddsmith import GameSpinner, TooCostlyError, simulate, solve
from scipy.stats import chisquare


def longest_runs(sectors, spins):
    return solve(GameSpinner(sectors), spins=spins).longest_runs


def sequences_within(sectors, spins, longest):
    """Counts the sequences with no run over `longest`, by the length of their last run."""
    ways, window = [0], 0
    for spin in range(spins):
        window += ways[spin] - (ways[spin - longest] if spin >= longest else 0)
        one_run = sectors if spin < longest else 0
        ways.append(one_run + window * (sectors - 1))
    return ways[-1]


def chance_within(sectors, spins, longest):
    """The same as a chance, by a power of the matrix that takes one run length to the next."""
    step = np.full((longest, longest), Decimal(0))
    step[:, 0] = 1 - 1 / Decimal(sectors)
    step[range(longest - 1), range(1, longest)] = 1 / Decimal(sectors)
    return np.linalg.matrix_power(step, spins - 1)[0].sum()


def test_the_known_figures_for_coin_flips():
    odds = solve(GameSpinner(2), spins=200)
    six_or_more = sum(chance for length, chance in odds.longest_runs.items() if length >= 6)
    assert six_or_more == pytest.approx(0.9653128011, abs=1e-10)
    assert odds.mean_longest_run == pytest.approx(7.977011783, abs=1e-9)
    assert longest_runs(2, 10**6)[15] == pytest.approx(2.353514870e-7, rel=1e-9, abs=0)
    assert "96.5313%" in str(odds)


@pytest.mark.parametrize(("sectors", "spins"), [(1, 5), (2, 1), (2, 2), (2, 12), (3, 7), (6, 4)])
def test_small_cases_agree_with_listing_every_sequence(sectors, spins):
    everything = product(range(sectors), repeat=spins)
    counts = Counter(max(len(list(run)) for _, run in groupby(each)) for each in everything)
    expected = {length: counts[length] / sectors**spins for length in sorted(counts)}
    odds = solve(GameSpinner(sectors), spins=spins)
    assert list(odds.longest_runs) == list(expected)
    assert odds.longest_runs == pytest.approx(expected, rel=1e-12, abs=0)
    assert odds.mean_longest_run == pytest.approx(sum(k * p for k, p in expected.items()))


@pytest.mark.parametrize("sectors", [2, 3, 10])
@pytest.mark.parametrize("spins", [70, 990, 2001, 2002])
def test_both_tails_keep_their_digits(sectors, spins):
    chances = longest_runs(sectors, spins)
    for length in [*range(1, 16), 30, 56, 57, 58, 64, 69, 70, 100, 300, 990]:
        within = [sequences_within(sectors, spins, k) for k in (length, length - 1)]
        exact = (within[0] - within[1]) / sectors**spins
        assert chances.get(length, 0) == pytest.approx(exact, rel=1e-10, abs=1e-307)


@pytest.mark.parametrize(
    ("sectors", "spins", "lengths"),
    [
        (1000, 10**18, [6, 7, 12]),
        (2**32, 10**12, [1, 2, 3, 10]),
        (2**63 - 1, 2**63 - 1, [1, 2, 5]),
    ],
)
def test_huge_cases_agree_with_long_arithmetic(sectors, spins, lengths):
    chances = longest_runs(sectors, spins)
    assert math.fsum(chances.values()) == pytest.approx(1, abs=1e-12)
    with localcontext() as context:
        context.prec = 120
        for length in lengths:
            shorter = chance_within(sectors, spins, length - 1) if length > 1 else 0
            exact = float(chance_within(sectors, spins, length) - shorter)
            assert chances[length] == pytest.approx(exact, rel=1e-10, abs=0)


def test_spins_is_a_hundred_by_default_and_at_least_one():
    assert solve(GameSpinner(6)) == solve(GameSpinner(6), spins=100)
    with pytest.raises(ValueError, match="spins must be at least 1, not 0"):
        solve(GameSpinner(6), spins=0)


@pytest.mark.parametrize("sectors", [2, 3, 10, 128, 129, 5000])
def test_a_sample_has_even_sectors_and_geometric_runs(sectors):
    n = 30_000_001  # More than one block for any spinner.
    sample = simulate(GameSpinner(sectors), n, seed=sectors)
    assert list(sample.counts) == list(range(1, sectors + 1))
    assert sum(sample.counts.values()) == n
    assert sum(length * count for length, count in sample.runs.items()) == n
    assert sample.longest_run == list(sample.runs)[-1]
    assert chisquare(list(sample.counts.values())).pvalue > 0.001

    all_runs, cut = sum(sample.runs.values()), int(math.log(n / 100, sectors)) + 1
    seen = [sample.runs[length] for length in range(1, cut)]
    expected = [all_runs * (sectors - 1) / sectors**length for length in range(1, cut)]
    rest = [[*counts, all_runs - sum(counts)] for counts in (seen, expected)]
    assert chisquare(*rest).pvalue > 0.001


def test_one_sector_gives_one_run():
    sample = simulate(GameSpinner(1), 10**9)
    assert (sample.counts, sample.runs, sample.longest_run) == ({1: 10**9}, {10**9: 1}, 10**9)


def test_a_seed_gives_one_sample_on_any_number_of_threads():
    one, three = (simulate(GameSpinner(10), 3 * 10**7, seed=1, threads=n) for n in (1, 3))
    assert one == three != simulate(GameSpinner(10), 3 * 10**7, seed=2)


def test_simulating_neither_uses_nor_changes_the_spinners_run():
    spinner = GameSpinner(1)
    spinner.spins(5)
    assert simulate(spinner, 3).runs == {3: 1}
    assert spinner.current_run() == 5


def test_past_a_million_sectors_only_counts_is_too_costly():
    assert sum(simulate(GameSpinner(10**6), 50).counts.values()) == 50
    sample = simulate(GameSpinner(10**6 + 1), 50, seed=1)
    assert (sample.runs, sample.to_dict()["counts"]) == ({1: 50}, None)
    assert "1,000,001 sectors" in str(sample)
    with pytest.raises(TooCostlyError, match="at most 1,000,000 sectors"):
        _ = sample.counts


def test_results_survive_a_pickle_and_json():
    for result in (solve(GameSpinner(3)), simulate(GameSpinner(3), 100)):
        assert pickle.loads(pickle.dumps(result)) == result
        assert json.loads(json.dumps(result.to_dict())) == result.to_dict()

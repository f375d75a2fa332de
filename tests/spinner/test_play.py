import copy
import pickle
from itertools import groupby

import numpy as np
import pytest
from oddsmith import GameSpinner
from scipy.stats import chisquare


def test_a_new_spinner_has_no_run():
    spinner = GameSpinner(4)
    assert (spinner.sectors, spinner.seed) == (4, None)
    assert (spinner.last_spin, spinner.current_run()) == (None, 0)
    assert repr(spinner) == "GameSpinner(4)"
    assert repr(GameSpinner(4, seed=7)) == "GameSpinner(4, seed=7)"


def test_the_run_counts_equal_results_in_a_row():
    spinner = GameSpinner(4, seed=6024)
    seen = [(spinner.spin(), spinner.current_run()) for _ in range(7)]
    assert seen == list(zip([3, 3, 4, 3, 1, 1, 1], [1, 2, 1, 1, 1, 2, 3], strict=True))
    assert spinner.last_spin == 1


@pytest.mark.parametrize("sectors", [10, 2**32, 2**63 - 1])
def test_seed_zero_spins_the_published_chacha12_keystream(sectors):
    # draft-strombergson-chacha-test-vectors, TC1: a 256-bit key of zeros, 12 rounds.
    keystream = bytes.fromhex("9bf49a6a0755f953811fce125f2683d50429c3bb49e074147e0089a52eae155f")
    words = np.frombuffer(keystream, "<u8").tolist()
    expected = [1 + (word * sectors >> 64) for word in words]
    assert GameSpinner(sectors, seed=0).spins(4).tolist() == expected


@pytest.mark.parametrize("sectors", [1, 2, 10, 2**40])
@pytest.mark.parametrize("n", [0, 1, 70_000])
def test_spins_is_that_many_calls_of_spin(sectors, n):
    bulk, single = GameSpinner(sectors, seed=5), GameSpinner(sectors, seed=5)
    first = bulk.spin()
    spins = bulk.spins(n)
    assert spins.dtype == np.int64
    assert [first, *spins] == [single.spin() for _ in range(n + 1)]
    last, run = next((key, len(list(run))) for key, run in groupby([*spins[::-1], first]))
    assert (bulk.last_spin, bulk.current_run()) == (last, run)
    assert bulk.spin() == single.spin()


def test_every_sector_is_as_likely():
    sectors, counts = np.unique(GameSpinner(7, seed=1).spins(70_000), return_counts=True)
    assert sectors.tolist() == [1, 2, 3, 4, 5, 6, 7]
    assert chisquare(counts).pvalue > 0.001


@pytest.mark.parametrize(
    "duplicate", [copy.copy, copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))]
)
def test_a_copy_goes_on_alike_only_with_a_seed(duplicate):
    for seed in (2**300, None):
        spinner = GameSpinner(2, seed=seed)
        spinner.spins(33)
        twin = duplicate(spinner)
        assert (twin.last_spin, twin.current_run()) == (spinner.last_spin, spinner.current_run())
        assert (twin.spins(200) == spinner.spins(200)).all() == (seed is not None)


@pytest.mark.parametrize(
    "state", [None, (1, 1), (5, 1, 0), (None, 1, 0), (1, 0, 0), (1, 2**64 - 1, 0), (1, 1, None)]
)
def test_a_damaged_pickle_is_an_error(state):
    with pytest.raises(ValueError, match="spinner"):
        GameSpinner(4, seed=1).__setstate__(state)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: GameSpinner(0), ValueError, "sectors must be at least 1, not 0"),
        (lambda: GameSpinner(2.5), ValueError, "sectors must be a whole number, not 2.5"),
        (lambda: GameSpinner("4"), TypeError, "sectors must be a whole number, not '4'"),
        (lambda: GameSpinner(2**63), OverflowError, "sectors must be at most"),
        (lambda: GameSpinner(4, seed=-1), ValueError, "seed must be at least 0"),
        (lambda: GameSpinner(4).spins(-1), ValueError, "n must be at least 0"),
        (lambda: GameSpinner(4).spins(10**12), ValueError, r"at most 100,000,000.*simulate\(\)"),
        (lambda: setattr(GameSpinner(4), "sectors", 5), AttributeError, "sectors"),
    ],
)
def test_a_wrong_argument_is_named(call, error, message):
    with pytest.raises(error, match=message):
        call()

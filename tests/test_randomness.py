"""The tests that gaming labs run on final outcomes, each also shown to catch a broken source."""

import numpy as np
import pytest
from games import paying
from oddsmith import Casino, GameSpinner, SlotMachine, _core, simulate
from scipy import stats

N = 200_000
ALARM = 1e-6
# 2^64 is 2 2/3 times this, so a modulo favours two thirds of the range by 3 to 2.
AWKWARD = 3 * 2**61


def binned(draws, size, most):
    """Draws from 0 to size - 1 in at most `most` equal bins, and the number of bins."""
    bins = max(count for count in range(1, most + 1) if size % count == 0)
    return np.asarray(draws, np.int64) // (size // bins), bins


def even_cells(cells, count):
    """Two-sided: counts that are too even are as suspect as uneven ones."""
    p = stats.chisquare(np.bincount(cells, minlength=count)).pvalue
    return 2 * min(p, 1 - p) if count > 20 else p


def frequency(draws, size):
    return even_cells(*binned(draws, size, 100))


def remainders(draws, size):
    """Scaling without rejection is even from afar, but favours some remainders."""
    return even_cells(np.asarray(draws, np.int64) % 3, 3) if size % 3 == 0 else 1


def independence(first, second, size):
    (first, bins), (second, _) = binned(first, size, 40), binned(second, size, 40)
    return even_cells(first * bins + second, bins**2)


def pairs(draws, size):
    return independence(draws[0::2], draws[1::2], size)


def serial_correlation(draws, size):
    values = np.asarray(draws, float) / size
    lags = (1, 2, 3, 4, 8, 32, 64)
    return len(lags) * min(stats.pearsonr(values[:-lag], values[lag:]).pvalue for lag in lags)


def runs(draws, size):
    """Wald and Wolfowitz: the number of runs below and above the middle."""
    high = np.asarray(draws, np.int64) >= size // 2
    n, mixed = len(high), 2.0 * high.sum() * (~high).sum()
    count = 1 + np.count_nonzero(high[1:] != high[:-1])
    z = (count - mixed / n - 1) / np.sqrt(mixed * (mixed - n) / (n**2 * (n - 1)))
    return 2 * stats.norm.sf(abs(z))


BATTERY = [frequency, remainders, pairs, serial_correlation, runs]


def failures(draws, size):
    return {test.__name__ for test in BATTERY if not test(draws, size) > ALARM}


def spinner(size, seed=1, n=N):
    return GameSpinner(size, seed=seed).spins(n) - 1


def reel(size):
    machine = SlotMachine([range(size)], seed=2)
    return [machine.spin()[0] for _ in range(N)]


def static_method(size):
    class Draws(SlotMachine):
        def spin(self):
            return tuple(SlotMachine.random(size) for _ in range(N))

        def payout(self, symbols):
            return 0

    return Draws(seed=3).play().symbols


def machines_picked(size):
    machines = [paying({1: 1}, name=str(number)) for number in range(size)]
    return [int(win.machine) for win in Casino(machines, max_attempts=N).visit(seed=4).wins]


@pytest.mark.parametrize(
    ("source", "size"),
    [
        *((spinner, size) for size in (2, 10, 37, 3 * 2**30, AWKWARD)),
        *((reel, size) for size in (10, 96)),
        *((static_method, size) for size in (6, AWKWARD)),
        (machines_picked, 3),
    ],
)
@pytest.mark.slow
def test_play_passes_the_battery(source, size):
    assert failures(source(size), size) == set()


def test_reels_are_independent():
    machine = SlotMachine([range(10)] * 4, seed=5)
    reels = np.array([machine.spin() for _ in range(N)]).T
    for first in range(4):
        for second in range(first):
            assert independence(reels[first], reels[second], 10) > ALARM


@pytest.mark.parametrize("start", [0, 2**64 - 10_000, 2**256 - 10_000])
def test_nearby_seeds_are_unrelated(start):
    firsts = [GameSpinner(30, seed=start + step).spin() - 1 for step in range(20_000)]
    assert failures(firsts, 30) == set()
    for bit in (0, 1, 32, 64, 255, 256, 600):
        assert independence(spinner(10, start), spinner(10, start ^ 1 << bit), 10) > ALARM


def first_play_of_block(job, index):
    (payout,) = job.run(6, index * job.block_size + 1, (index, index + 1), 1, None)["payouts"]
    return payout


@pytest.mark.slow
def test_blocks_of_a_simulation_are_independent():
    job = _core.spins_job(_core.plain_table(paying(dict.fromkeys(range(6), 1)), 10**9))
    assert failures([first_play_of_block(job, index) for index in range(4000)], 6) == set()
    # Whole blocks vary as a binomial does, and each without regard to the one before.
    blocks = [job.run(6, 2**40, (index, index + 1), 1, None)["payouts"][0] for index in range(600)]
    evened = (stats.binom.cdf(blocks, job.block_size, 1 / 6) * 4).astype(int)
    assert failures(evened, 4) == set()


@pytest.mark.parametrize("weight", [1, 1000, 2**62])
def test_simulation_is_unbiased_where_a_modulo_is_not(weight):
    thirds = paying(dict.fromkeys(range(3), weight))
    assert stats.chisquare([*simulate(thirds, 3 * 10**7, seed=7).payouts.values()]).pvalue > ALARM
    visits = simulate(Casino([thirds], tokens=1, goal=2, max_attempts=1), 10**7, seed=7)
    endings = np.rint(np.array([visits.ruin, visits.stopped, visits.success]) * visits.n)
    assert stats.chisquare(endings).pvalue > ALARM


def words():
    return np.random.default_rng(1).integers(2**64, size=N, dtype=np.uint64).tolist()


def sticky():
    """One spin in thirty repeats the last."""
    draws = spinner(10)
    draws[1::30] = draws[0::30]
    return draws


@pytest.mark.parametrize(
    ("broken", "size", "caught_by"),
    [
        (lambda: [word % AWKWARD for word in words()], AWKWARD, {"frequency"}),
        (lambda: [word * AWKWARD >> 64 for word in words()], AWKWARD, {"remainders"}),
        (lambda: [word % 256 % 37 for word in words()], 37, {"frequency"}),
        (lambda: np.arange(N) * 7 % 37, 37, {"frequency", "pairs", "serial_correlation"}),
        (sticky, 10, {"pairs", "serial_correlation", "runs"}),
        # Seeds, or blocks, that start a linear congruential generator one apart.
        (lambda: [48271 * seed % (2**31 - 1) * 30 >> 31 for seed in range(N)], 30, {"runs"}),
    ],
)
def test_the_battery_fails_a_broken_sampler(broken, size, caught_by):
    assert caught_by <= failures(broken(), size)


def test_the_battery_fails_reels_that_share_a_byte():
    byte = np.array(words(), np.uint64) % 256
    assert independence(byte * 10 // 256, byte % 10, 10) < ALARM

"""An interval holds the truth as often as it says, with a rare prize or an opening bonus."""

import pickle
import random

import numpy as np
import pytest
from games import paying
from oddsmith import Rule, SlotMachine, VideoSlot, Ways, simulate, solve
from scipy import stats

RUNS = 4000
#: 95%, less three and a half standard errors of so many runs.
ENOUGH = 0.938
CAVEAT = "rests on these plays alone"


class Opening(SlotMachine):
    """Pays `factor` times as much through so many `stages`, each of which ends once in `stay`."""

    def __init__(self, weights, stages, stay, factor):
        super().__init__([weights])
        self.stages, self.stay, self.factor = stages, stay, factor

    def payout(self, symbols):
        if self.stages and self.random(self.stay) == 0:
            self.stages -= 1
        return symbols[0] * (self.factor if self.stages else 1)


def returns(weights, n, stages=0, stay=1, factor=1):
    """The returns of many runs of `n` plays, drawn without oddsmith."""
    rng, amounts = np.random.default_rng(1), np.array(list(weights))
    chances = np.array(list(weights.values())) / sum(weights.values())
    opening = np.clip(rng.geometric(1 / stay, (RUNS, stages)).sum(axis=1) - 1, 0, n)
    early, late = (rng.multinomial(plays, chances) @ amounts for plays in (opening, n - opening))
    return (factor * early + late) / n


def share_inside(values, interval):
    return np.mean((interval[0] <= values) & (values <= interval[1]))


def random_weights(rng):
    rarity = 10 ** rng.randint(2, 7)
    top = rng.randint(rarity // 10, rarity)
    return {0: rarity, 1: rarity // rng.randint(2, 5), rng.randint(2, 9): rarity // 20, top: 1}


@pytest.mark.parametrize("n", [1, 10, 1000, 10**4, 10**5])
@pytest.mark.parametrize("rarity", [2, 50, 10**4])
def test_one_prize_has_the_quantiles_of_the_binomial(n, rarity):
    low, high = stats.binom.interval(0.95, n, 1 / rarity)
    found = solve(paying({0: rarity - 1, 7: 1})).interval(n)
    assert found == pytest.approx((7 * low / n, 7 * high / n), abs=0.01 * 7 * (high - low) / n)


@pytest.mark.parametrize("seed", range(30))
def test_the_range_holds_with_a_rare_prize(seed):
    rng = random.Random(seed)
    weights, n = random_weights(rng), int(10 ** rng.uniform(0, 9))
    drawn, (low, high) = returns(weights, n), solve(paying(weights)).interval(n)
    assert share_inside(drawn, (low, high)) > ENOUGH
    assert high - low <= 1.1 * np.ptp(np.quantile(drawn, [0.01, 0.99]))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(30))
def test_the_range_holds_with_an_opening_bonus_too(seed):
    rng = random.Random(seed)
    weights = rng.choice([random_weights(rng), {0: 1, 1: 1}])
    opening = rng.choice([1, 2, 8, 30]), rng.choice([1, 10, 100, 2000]), rng.choice([0, 4, 50])
    odds = solve(Opening(weights, *opening))
    for n in (10, 300, 10**4, 10**6):
        assert share_inside(returns(weights, n, *opening), odds.interval(n)) > ENOUGH


@pytest.mark.slow
@pytest.mark.parametrize(
    ("machine", "n", "rtp"),
    [
        (paying({50_000: 1, 1: 30_000, 0: 69_999}), 10_000, 0.8),
        (Opening({0: 1, 1: 1}, 1, 100, 4), 1000, 0.5),
        (Opening({0: 6999, 1: 3000, 5000: 1}, 9, 20, 4), 1000, 0.8),
    ],
)
def test_samples_hold_the_true_return(machine, n, rtp):
    intervals = [simulate(machine, n, seed=seed).interval() for seed in range(200)]
    assert sum(low <= rtp <= high for low, high in intervals) >= 181  # 190, less three deviations


@pytest.mark.slow
def test_the_range_holds_with_an_opening_discount():
    class Discounted(SlotMachine):
        def payout(self, symbols):
            if self.random(50) == 0:
                self.cost = 5
            return 4 * symbols[0]

    odds, rng = solve(Discounted([[0, 1]], cost=1)), np.random.default_rng(1)
    for n in (10, 100, 1000, 10**5):
        cheap = np.minimum(rng.geometric(1 / 50, RUNS), n)
        drawn = 4 * rng.binomial(n, 1 / 2, RUNS) / (cheap + 5 * (n - cheap))
        assert share_inside(drawn, odds.interval(n)) > ENOUGH
    assert np.ptp(odds.interval(n)) < 1.2 * np.ptp(np.quantile(drawn, [0.025, 0.975]))


def test_a_prize_too_rare_to_count_does_not_blur_the_range():
    low, high = solve(paying({0: 10**7, 1: 10**7, 10**9: 1})).interval(1000)
    assert (low * 1000, high * 1000) == pytest.approx(stats.binom.interval(0.95, 1000, 0.5), abs=1)


def test_a_video_slots_sample_allows_for_a_prize_that_never_came_up():
    game = VideoSlot(
        [["A"] + ["B"] * 49] * 3, rows=1, cost=1, scoring=Ways(), pays={"A": {3: 100_000}}
    )
    sample = simulate(game, 10_000, seed=1)
    assert sample.rtp == 0
    assert sample.interval()[1] >= 100_000 / 50**3
    assert pickle.loads(pickle.dumps(sample)).interval() == sample.interval()


def test_a_sample_says_when_a_rare_prize_cannot_be_known():
    class Impure(SlotMachine):
        pure = False

        def payout(self, symbols):
            return int(symbols == ("H",))

    unknown = simulate(Impure([["H", "T"]]), 100, seed=1)
    known = simulate(SlotMachine([["H", "T"]], rules=[Rule(1, pattern=["H"])]), 100, seed=1)
    assert CAVEAT in " ".join(str(unknown).split())
    assert CAVEAT in unknown._repr_html_()
    assert CAVEAT not in " ".join(str(known).split())

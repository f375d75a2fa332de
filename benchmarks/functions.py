"""Games that are plain functions: `solve` beside plain calls and icepool, and `simulate`."""

import ast
import inspect
import math
import random
import statistics
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial

import icepool
from icepool import Die, Reroll
from oddsmith import simulate, solve

from tests.functions import course

from .timing import Row, duration, in_turns, rates, seconds, times

Game = Callable[[], object]

CALLS = 100_000


def has_loop(game: Game) -> bool:
    nodes = ast.walk(ast.parse(inspect.getsource(game)))
    return any(isinstance(node, ast.While | ast.For | ast.GeneratorExp) for node in nodes)


def plain_loop(game: Game, n: int) -> Counter[object]:
    counts: Counter[object] = Counter()
    for _ in range(n):
        counts[game()] += 1
    return counts


def calls_in(game: Game, time_allowed: float) -> int:
    """About how many calls take so many seconds."""
    n = 10
    while (taken := seconds(partial(plain_loop, game, n), 1)) < time_allowed / 10:
        n *= 4
    return math.ceil(n * time_allowed / taken)


def exact_mean(game: Game) -> float:
    return float(solve(game).mean)


def simulated(game: Game, n: int) -> object:
    return simulate(game, n, seed=1, progress=False)


def beside_plain_calls() -> Iterator[Row]:
    taken = {game: seconds(partial(exact_mean, game), 2) for game in course.MEANS}
    ratios = []
    for game in filter(has_loop, course.MEANS):
        # 100,000 calls of the longest game take minutes, so fewer are timed.
        n = calls_in(game, 0.3)
        plain = seconds(partial(plain_loop, game, n), 2) * CALLS / n
        ratios.append(plain / taken[game])
        yield times(f"The mean of `{game.__name__}`", taken[game], f"{CALLS:,} calls", plain)
    median = statistics.median(ratios)
    work = f"The median of those {len(ratios)} games with a loop"
    yield Row(work, "", f"{CALLS:,} calls", f"{median:.3g}x", "at least 30x", median >= 30)
    slowest = max(taken, key=taken.__getitem__)
    work = f"The slowest of all {len(taken)} games, `{slowest.__name__}`"
    yield Row(work, duration(taken[slowest]), target="at most 3 s", met=taken[slowest] <= 3)


# The dice games in icepool's own terms. Each builds its dice anew, since a die keeps a cache.


def die(sides: int) -> Die[int]:
    return Die(range(1, sides + 1))


def chuck_a_luck() -> float:
    return (3 @ (die(6) == 6)).map({0: -1}).mean()


def risk() -> float:
    def wins_both(attack: tuple[int, ...], defence: tuple[int, ...]) -> bool:
        return attack[0] > defence[0] and attack[1] > defence[1]

    return icepool.map(wins_both, die(6).pool(3).highest(2), die(6).pool(2)).mean()


def craps() -> float:
    roll = 2 @ die(6)

    def from_point(point: int) -> object:
        if point in (2, 3, 7, 11, 12):
            return point in (7, 11)
        return roll.map(lambda total: total == point if total in (point, 7) else Reroll)

    return roll.map(from_point).mean()


def dice_duel() -> float:
    return (9 @ die(4) > 6 @ die(6)).mean()


def yahtzee() -> float:
    six = die(6)

    def roll_the_rest(kept: int) -> object:
        return icepool.Pool([1] * kept + [six] * (5 - kept)).largest_count()

    return (Die([0]).map(roll_the_rest, repeat=3) == 5).mean()


def coupons() -> float:
    def buy(held: int, toy: int) -> int:
        return held + (toy > held)

    return Die([0]).mean_time_to_absorb(buy, die(5))


def chutes() -> float:
    def move(square: int, roll: int) -> int:
        return course.JUMPS.get(square + roll, square + roll) if square + roll <= 100 else square

    return Die([0]).mean_time_to_absorb(move, die(6))


def beside_icepool() -> Iterator[Row]:
    for peer in (chuck_a_luck, risk, craps, dice_duel, yahtzee, coupons, chutes):
        game = getattr(course, peer.__name__)
        assert math.isclose(exact_mean(game), peer(), rel_tol=1e-9), game.__name__
        ours = seconds(partial(exact_mean, game))
        yield times(f"The mean of `{game.__name__}`", ours, "icepool", seconds(peer))


def flip() -> bool:
    return random.random() < 0.5


def run() -> Iterator[Row]:
    yield from beside_plain_calls()
    yield from beside_icepool()
    for game in (flip, course.craps, course.monty_hall, course.chutes):
        n = calls_in(game, 0.3)
        ours, plain = in_turns((partial(simulated, game), n), (partial(plain_loop, game), n))
        yield rates(f"`simulate`, calls of `{game.__name__}`", ours, "a plain loop", plain, 0.9)

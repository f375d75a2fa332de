"""The generators that replace every `random.Random`: one that branches, and one that is seeded."""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import pairwise
from numbers import Integral
from typing import Any, NoReturn

from .._core import choose, is_followed
from .current import is_in_session, solver
from .deck import Deck, ShuffledList
from .findings import refuse
from .stand_ins import StandIn, known, role_of
from .uniform import Interval, Uniform

#: Steps for making the stand-in of a random float, and for using it.
UNIFORM_STEPS = 4000
#: It draws for threads that are not followed, and checks arguments as `random` does.
_REAL = random.Random()
_CONTINUOUS = (
    "betavariate expovariate gammavariate gauss lognormvariate normalvariate paretovariate "
    "triangular vonmisesvariate weibullvariate"
).split()


def refuse_seeding() -> NoReturn:
    refuse(
        "seeds a generator, so every call would go the same way",
        "seed it outside the game, or give simulate() a seed",
        ValueError,
    )


class ReplayedRandom(random.Random):
    """A generator that only oddsmith may seed."""

    def __init__(self) -> None:
        self.start("")

    def start(self, seed: str) -> None:
        super().seed(seed)

    def seed(self, a: Any = None, version: int = 2) -> None:
        if not is_in_session():
            random.seed(a, version)
        elif a is not None:
            refuse_seeding()

    def setstate(self, state: Any) -> None:
        refuse_seeding() if is_in_session() else random.setstate(state)

    def __deepcopy__(self, memo: object = None) -> ReplayedRandom:
        return self

    __copy__ = __deepcopy__


def _weight(weight: Any) -> Any:
    weight = known(weight)
    if isinstance(weight, Integral):
        return int(weight)
    return weight if isinstance(weight, Fraction) else float(weight)


class FollowedRandom(ReplayedRandom):
    """Each draw branches. On a thread that is not being followed, it really draws."""

    def random(self) -> Any:
        if not is_followed():
            return _REAL.random()
        solver().follower.spend(UNIFORM_STEPS)
        return StandIn(Uniform(Interval()))

    def _randbelow(self, n: int) -> int:
        return choose(range(n)) if is_followed() else _REAL.randrange(n)

    def getrandbits(self, k: int) -> int:
        return self._randbelow(1 << k)

    def randint(self, a: int, b: int) -> int:
        if type(a) is int is type(b) and a <= b and is_followed():
            return a + choose(range(a, b + 1))
        return super().randint(a, b)

    def choice(self, seq: Any) -> Any:
        return seq[choose(seq)] if is_followed() and len(seq) else super().choice(seq)

    def choices(
        self, population: Any, weights: Any = None, *, cum_weights: Any = None, k: int = 1
    ) -> list[Any]:
        if not is_followed():
            return _REAL.choices(population, weights, cum_weights=cum_weights, k=k)
        if weights is None and cum_weights is None:
            return [self.choice(population) for _ in range(k)]
        if isinstance(weights, int):
            raise TypeError(f"The number of choices must be a keyword argument: k={weights}")
        weights = None if weights is None else list(map(_weight, weights))
        totals = None if cum_weights is None else list(map(_weight, cum_weights))
        _REAL.choices(range(len(population)), weights, cum_weights=totals, k=0)
        if weights is None:
            weights = [high - low for low, high in pairwise([0, *(totals or ())])]
        if min(weights) < 0:
            refuse("draws with a negative weight", "weights must be 0 or more", ValueError)
        return [population[choose(population, weights, sum(weights))] for _ in range(k)]

    def sample(self, population: Any, k: int, *, counts: Any = None) -> Any:
        if not is_followed():
            return _REAL.sample(population, k, counts=counts)
        k, counts = known(k), None if counts is None else list(map(known, counts))
        is_sequence = isinstance(population, Sequence)
        _REAL.sample(range(len(population)) if is_sequence else population, k, counts=counts)
        if counts is not None:
            pairs = zip(population, counts, strict=True)
            population = [card for card, count in pairs for _ in range(count)]
        solver().follower.spend(20 * len(population))
        deck = Deck.of(population, k)
        return deck if solver().may_stand_in() else known(deck)

    def shuffle(self, x: Any) -> None:  # type: ignore[override, unused-ignore]
        if not is_followed():
            _REAL.shuffle(x)
        elif type(x) is ShuffledList:
            heap, deck = solver().memory.heap, role_of(x)
            assert isinstance(deck, Deck)
            deck.shuffle(lambda card: heap.outline(card, False)[0])
        else:
            solver().note(
                "A list that outlives the call, or has two names, is shuffled in full; "
                "shuffle a copy, as in `deck = list(DECK)`"
            )
            for index, card in enumerate(known(Deck.of(x, len(x)))):
                x[index] = card

    def binomialvariate(self, n: int = 1, p: Any = 0.5) -> int:
        n, p = known(n), _weight(p)
        if not is_followed() or n < 0 or not 0 <= p <= 1:
            return _REAL.binomialvariate(n, p)  # type: ignore[attr-defined, no-any-return, unused-ignore]
        exact = Fraction(p)
        chances = [math.comb(n, k) * exact**k * (1 - exact) ** (n - k) for k in range(n + 1)]
        return choose(range(n + 1), chances, 1.0 if type(p) is float else 1)

    def getstate(self) -> Any:
        if is_followed():
            refuse("reads a generator's state", "leave that out")
        return random.getstate()


def _continuous(name: str) -> Callable[..., float]:
    def draw(self: FollowedRandom, *arguments: Any, **keywords: Any) -> Any:
        if is_followed():
            refuse(f"draws with `{name}`, which has no end of results", "draw whole numbers")
        return getattr(_REAL, name)(*arguments, **keywords)

    return draw


for _name in _CONTINUOUS:
    setattr(FollowedRandom, _name, _continuous(_name))

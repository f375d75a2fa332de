"""A plain function as the game: the chances of its results, and counts of them in real calls."""

from __future__ import annotations

import math
import reprlib
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import partial
from numbers import Integral, Real
from typing import Any, NamedTuple

from .._core import ImpureError, TooCostlyError, on_stream
from . import playing
from .allowed import PLAIN
from .chains import Chance, Reward
from .counters import Operations, apply_operations, as_sum, scale_and_shift
from .findings import Findings, stop
from .layouts import WriteMode
from .repeats import alike_in_every_state
from .session import listed, who
from .solver import Solver, check_declared, solve
from .stand_ins import is_stand_in, known

#: The budget of steps for solving a function, which is about 5 s.
LIMIT = 6_000_000_000
#: The calls in a block, which has a random stream of its own. It fixes what a seed gives.
BLOCK_SIZE = 1000
#: The chance that may be left out, in searches that each go twice as deep.
_DEPTHS = (1e-14, 1e-28, 1e-56)
#: The chance that the table of a counter may leave out.
_TABLE_DEPTH = 1e-20
#: A moment has settled if a deeper search moves it by less than this share.
_TOLERANCE = 1e-9


class _Counted(NamedTuple):
    """A result that is a loop's counter, kept as a distribution and not drawn."""

    reward: Reward
    operations: Operations


def _hashable(result: Any) -> Any:
    if is_stand_in(result):
        result = known(result)
    if type(result) is list or type(result) is tuple:
        return tuple([it if type(it) in PLAIN else _hashable(it) for it in result])
    return result


def _unhashable_error(name: str, result: object) -> TypeError:
    remedy = "frozenset(...)" if isinstance(result, set) else "a number, a word or a tuple"
    return TypeError(
        f"{name} returns {reprlib.repr(result)}, which cannot be counted since a "
        f"{type(result).__name__} cannot be hashed; return {remedy}"
    )


def _result_of(solver: Solver) -> Any:
    result = solver.parts[0]()
    if type(result) in PLAIN:
        return result
    if (total := as_sum(result)) and isinstance(reward := total.reward(), Reward):
        return _Counted(reward, total.operations)
    result = _hashable(result)
    if type(result) is not tuple or not PLAIN.issuperset(map(type, result)):
        with solver.layouts.writing(WriteMode.RESULT):
            result = solver.without_stand_ins(result)
    if _is_unhashable(result):
        stop(_unhashable_error(solver.subject, result))
    return result


def _is_number(result: object) -> bool:
    """Whether a result can be averaged, which `inf` and `nan` cannot."""
    if isinstance(result, float | Decimal):
        return Decimal(result).is_finite()
    is_bool = type(result).__name__ in ("bool", "bool_")  # numpy's is no `Real`.
    return is_bool or isinstance(result, Real | _Counted)


class _Moments(NamedTuple):
    mean: Any
    variance: Any
    #: About the mean size of a result, whatever its sign.
    size: Any


@dataclass
class _Search:
    """What one search found: the chance of each result."""

    results: dict[Any, Any]
    endless: Chance
    left_out: float

    def moments(self) -> _Moments:
        parts = [(chance, *_moments_of(result)) for result, chance in self.results.items()]
        if self.left_out or any(type(it) is float for part in parts for it in part):
            parts = [tuple(map(float, part)) for part in parts]
        total: Any = math.fsum if parts and type(parts[0][0]) is float else sum
        mean = total(chance * its_mean for chance, its_mean, _ in parts)
        variance = total(chance * (var + (it - mean) ** 2) for chance, it, var in parts)
        size = total(chance * (abs(it) + min(var, 1)) for chance, it, var in parts)
        return _Moments(mean, variance, size)

    def largest(self) -> float:
        """The size of the largest result, or of the largest step of a counter."""
        counted = (it for it in self.results if isinstance(it, _Counted))
        steps = [it.reward.largest_step() * scale_and_shift(it.operations)[0] for it in counted]
        return float(max(map(abs, [0, *steps, *(_moments_of(it)[0] for it in self.results)])))


def _moments_of(result: Any) -> tuple[Any, Any]:
    if isinstance(result, Fraction | Decimal):
        return Fraction(result), 0
    if isinstance(result, Real) and not isinstance(result, Integral):
        return float(result), 0
    if not isinstance(result, _Counted):
        return Fraction(int(result)), 0
    mean, variance = result.reward.moments(LIMIT)
    scale, shift = scale_and_shift(result.operations)
    return mean * scale + shift, variance * scale**2


def _search(solver: Solver) -> _Search:
    memory = solver.begin()
    results = alike_in_every_state(
        lambda state: solver.outcomes(state, partial(_result_of, solver), True)
    )
    if results is None:
        names = memory.busiest_variables() or ["a variable"]
        raise ImpureError(
            f"{solver.subject} changes {listed(names)}, which its next call reads, so its calls "
            "are not one game. Make that inside the function, or change a copy, as in "
            "`deck = list(DECK)`. If it is a cache, mark the function "
            "that keeps it @oddsmith.trusted"
        )
    return _Search(results.chances, results.endless, float(results.left_out))


class Solution:
    """The distribution of what a function returns. None of the user's code is run to read it."""

    def __init__(self, name: str, search: Callable[[float], _Search]) -> None:
        self._found = search(_DEPTHS[0])
        self.is_numeric = all(map(_is_number, self._found.results))
        self._moments: dict[str, Any] = {}
        self._name = name
        if not self._found.left_out:
            return
        # Search deeper until the mean settles. A moment that does not stays None.
        self._moments = dict.fromkeys(("mean", "variance"))
        for depth in _DEPTHS[1:]:
            try:
                shallow, self._found = self._found, search(depth)
                self.is_numeric = all(map(_is_number, self._found.results))
                if self.is_numeric:
                    self._moments = _settled_moments(shallow, self._found)
            except (TooCostlyError, OverflowError):
                break
            if not self.is_numeric or self._moments["mean"] is not None:
                break

    @property
    def endless(self) -> Chance:
        return self._found.endless

    @property
    def left_out(self) -> float:
        return self._found.left_out

    def chances(self, steps: int) -> tuple[dict[Any, Any], float]:
        """Each result's chance, and the chance that was left out."""
        chances: dict[Any, Any] = defaultdict(int)
        left_out = self.left_out
        for result, chance in self._found.results.items():
            if isinstance(result, _Counted):
                table, lost = result.reward.table(_TABLE_DEPTH, steps)
                left_out += chance * lost
                for total, share in table.items():
                    chances[apply_operations(total, result.operations)] += chance * share
            else:
                chances[result] += chance
        if left_out or any(type(it) is float for it in chances.values()):
            return {result: float(chance) for result, chance in chances.items()}, float(left_out)
        return dict(chances), 0.0

    def _moment(self, name: str) -> Chance:
        if not self._moments:
            self._moments = self._found.moments()._asdict()
        if self._moments[name] is None:
            raise TooCostlyError(
                f"the {name} of {self._name} does not settle as ever rarer results are counted, so "
                "it may have none; put a limit on the game"
            )
        return self._moments[name]  # type: ignore[no-any-return]

    def mean(self) -> Chance:
        return self._moment("mean")

    def variance(self) -> Chance:
        return self._moment("variance")


def _settled_moments(shallow: _Search, deep: _Search) -> dict[str, float | None]:
    """The mean and the variance, each unless it moved between two searches, or would if what is
    still left out were as large as the largest result."""
    before, (mean, variance, size), largest = shallow.moments(), deep.moments(), deep.largest()
    has_mean = max(abs(mean - before.mean), deep.left_out * largest) <= _TOLERANCE * size
    moved = max(abs(variance - before.variance), deep.left_out * largest**2)
    has_variance = has_mean and moved <= _TOLERANCE * variance + (1e-12 * mean) ** 2
    return {"mean": mean if has_mean else None, "variance": variance if has_variance else None}


def solve_function(function: Callable[[], object], steps: int = LIMIT) -> Solution:
    check_declared([(who(function), function)])
    findings = Findings()

    def search(negligible: float) -> _Search:
        return solve([function], _search, steps, negligible=negligible, findings=findings)

    return Solution(who(function), search)


def count_results(
    function: Callable[[], object],
    n: int,
    seed: int,
    *,
    first_block: int = 0,
    advance: Callable[[int], None] = lambda done: None,
    refuse_state: bool = False,
) -> Counter[Any]:
    """How often each result comes up in `n` real calls. Each block of `BLOCK_SIZE` calls has a
    random stream of its own, numbered from `first_block`.

    `refuse_state` is for a worker's share of a simulation: it refuses a function that keeps state
    from call to call.
    """

    def count(session: playing.Playing) -> Counter[Any]:
        counts, call = Counter[Any](), session.parts[0]
        for done in range(0, n, BLOCK_SIZE):
            session.seed(seed, stream := first_block + done // BLOCK_SIZE)
            calls = min(BLOCK_SIZE, n - done)
            results = on_stream(seed, stream, partial(_results, call, calls))
            try:
                counts.update(results)
            except TypeError:
                result = next(filter(_is_unhashable, results))
                raise _unhashable_error(who(function), result) from None
            session.raise_if_halted()
            advance(done + calls)
        if refuse_state and session.heap.changes():
            raise ValueError(
                f"{who(function)} keeps state from call to call, which workers cannot share; "
                "leave out executor="
            )
        return counts

    return playing.play([function], count)


def _results(call: Callable[[], Any], n: int) -> list[Any]:
    return [it if type(it := call()) in PLAIN else _hashable(it) for _ in range(n)]


def _is_unhashable(result: object) -> bool:
    try:
        hash(result)
    except TypeError:
        return True
    return False

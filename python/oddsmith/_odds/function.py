"""The exact and the simulated odds of a game that is a plain function."""

from __future__ import annotations

import math
import reprlib
from collections.abc import Callable, Hashable, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any

from .._code import games
from .._core import TooCostlyError
from .callables import RETURN_IT, check_function, check_results, name_of
from .calls import count_calls
from .confidence import normal_quantile, student_quantile, wilson
from .distribution import is_number, mean_and_variance, quantile, tidied, total
from .result import LIMIT, MOMENT, Result, costly
from .simulation import Simulation

#: The share of a figure by which what was left out may move it: nine digits stay right.
_TOLERANCE = 1e-9

_OF_NUMBERS = ("mean", "variance", "std", "median")


def _as_predicate(condition: Any) -> Callable[[Any], object]:
    """A condition as a function of the result."""
    if callable(condition):
        return condition  # type: ignore[no-any-return]
    wanted = _as_result(condition)
    if not isinstance(wanted, Hashable):
        raise TypeError(
            f"give one result or a function of the result, not {reprlib.repr(condition)}; "
            f"for several, write `lambda result: result in {reprlib.repr(condition)}`"
        )
    return lambda result: result == wanted


def _as_result(value: object) -> object:
    return tuple(map(_as_result, value)) if isinstance(value, list | tuple) else value


def _matching(condition: object, weights: Mapping[Any, Any]) -> dict[Any, Any]:
    test = _as_predicate(condition)
    return {result: weight for result, weight in weights.items() if test(result)}


class _FunctionResult(Result):
    """What the odds and a sample of a function share."""

    name: str
    #: Whether it comes from `given`.
    _is_given: bool
    #: Whether every result is a number.
    _is_numeric: bool

    def _has(self, name: str) -> bool:
        """Whether there is such a figure, whatever it costs."""
        return self._is_numeric or name not in _OF_NUMBERS

    def _try_figure(self, name: str, budget: int = MOMENT // 4) -> Any:
        """The default budget is a second, since a game whose results are words has no figure to
        print other than its table."""
        return super()._try_figure(name, budget) if self._has(name) else None

    def _check_numbers(self, figure: str) -> None:
        if self._is_numeric:
            return
        table = self._try_figure("counts" if "counts" in self._figures else "chances") or ()
        words = [result for result in table if not is_number(result)]
        problem = f"{self.name} has no {figure}, since its results are not all numbers"
        if not words:
            raise TypeError(f"{problem}; ask for a chance()")
        shown = reprlib.repr(words[0])
        remedy = f"ask for chance({shown})"
        if words == [None]:
            remedy = "leave that out with given(lambda result: result is not None)"
        raise TypeError(f"{problem}: one is {shown}; {remedy}")

    def _plain(self, name: str, value: Any) -> dict[str, Any]:
        if isinstance(value, Mapping) and len(set(map(str, value))) < len(value):
            # 1 and "1" would be one key.
            value = {repr(result): weight for result, weight in value.items()}
        return super()._plain(name, float(value) if isinstance(value, Decimal) else value)


class Odds(_FunctionResult):
    """The exact odds of what a function returns, from `solve`.

    Figures are fractions where the game is small and no float gave a chance, as one does in
    `random() < 0.1`. Otherwise they are floats, right to nine digits. A figure that could be wrong
    for what was `left_out` raises `TooCostlyError`.

    >>> import random
    >>> odds = solve(lambda: random.randint(1, 6) + random.randint(1, 6))
    >>> odds.mean, odds.chance(7), odds.given(lambda total: total > 9).chance(12)
    (Fraction(7, 1), Fraction(1, 6), Fraction(1, 6))

    Attributes:
        name: The function's name.
        endless: The chance that it never returns.
    """

    _figures = ("name", *_OF_NUMBERS, "endless", "left_out", "chances")
    endless: Fraction | float
    #: The "mean" and "variance" of numbers. In place of one that is refused stands the reason.
    _moments: Mapping[str, Fraction | float | str]

    @costly
    def _table(self, budget: int) -> tuple[dict[Any, Any], float]:
        """The chances, and the chance that they leave out."""
        solution = self._known.get("_solution")
        if solution is None:
            raise TooCostlyError("it was too costly when these odds were pickled")
        chances, left_out = solution.chances(budget)
        return tidied(chances), left_out

    @costly
    def chances(self, budget: int) -> Mapping[Any, Fraction | float]:
        """Each result's chance, in rising order where results have one.

        With `endless` and `left_out` they add up to 1.
        """
        return dict(self._figure("_table", budget)[0])

    @costly
    def left_out(self, budget: int) -> float:
        """The chance that is missing from `chances`, where a game could go on without bound.

        It is 0 if the table is whole. Otherwise any result's true chance may be that much higher.
        """
        return float(self._figure("_table", budget)[1])

    def _has(self, name: str) -> bool:
        return super()._has(name) and not (self.endless and name in _OF_NUMBERS)

    def _try_figure(self, name: str, budget: int = MOMENT // 4) -> Any:
        if name == "median" and self._try_figure("chances", budget) is None:
            return None
        return super()._try_figure(name, budget)

    def _check_numbers(self, figure: str) -> None:
        if self.endless:
            problem = f"{self.name} has no {figure}, since it never returns"
            if self.endless == 1:
                raise ValueError(problem)
            raise ValueError(
                f"{problem} with a chance of {float(self.endless):.3g}; for the calls that do "
                "return, ask given(lambda result: True)"
            )
        super()._check_numbers(figure)

    def _moment(self, name: str) -> Fraction | float:
        self._check_numbers(name)
        if isinstance(moment := self._moments[name], str):
            raise TooCostlyError(moment)
        return moment

    @property
    def mean(self) -> Fraction | float:
        """The mean result. True counts as 1. Words have none, nor has a game that may never end."""
        return self._moment("mean")

    @property
    def variance(self) -> Fraction | float:
        """The variance of the result."""
        return self._moment("variance")

    @property
    def std(self) -> float:
        """The standard deviation of the result."""
        self._check_numbers("standard deviation")
        return math.sqrt(self.variance)

    @property
    def median(self) -> Any:
        """The least result that is reached or undercut half the time."""
        return self._quantile(Fraction(1, 2), "median")

    def quantile(self, share: float | Fraction) -> Any:
        """The least result with at least that chance, such as 0.95, of one no higher."""
        return self._quantile(share, "quantile")

    def _quantile(self, share: float | Fraction, figure: str) -> Any:
        self._check_numbers(figure)
        if not self.left_out:
            return quantile(self.chances, share)
        lowest = quantile({-math.inf: self.left_out, **self.chances}, share)
        if lowest != quantile({**self.chances, math.inf: self.left_out}, share):
            raise TooCostlyError(f"{self._left_out_text()}, which could move this {figure}")
        return lowest

    def _left_out_text(self) -> str:
        return f"a chance of {self.left_out:.2g} was left out of the odds of {self.name}"

    def _select(self, condition: object) -> tuple[dict[Any, Any], Any]:
        """The results that meet a condition, and their whole chance."""
        chances = _matching(condition, self.chances)
        zero = 0 * next(iter(self.chances.values()), self.endless)
        chance = zero + total(chances.values())
        if self.left_out > _TOLERANCE * chance:
            raise TooCostlyError(
                f"{self._left_out_text()}, so this chance is not known to nine digits: it lies "
                f"between {float(chance):.9g} and {chance + self.left_out:.9g}"
            )
        return chances, min(chance, zero + 1)

    def chance(self, condition: object) -> Fraction | float:
        """The chance of one result, as in `chance("win")`, or of all that meet a condition, as in
        `chance(lambda turns: turns <= 10)`. A call that never returns meets none."""
        return self._select(condition)[1]  # type: ignore[no-any-return]

    def given(self, condition: object) -> Odds:
        """The odds among the calls that return a result which meets a condition, as in
        `given(lambda result: result is not None)`."""
        chances, chance = self._select(condition)
        if not chance:
            raise ValueError(f"no result of {self.name} meets the condition, so it gives no odds")
        chances = {result: each / chance for result, each in chances.items()}
        left_out, is_numeric = self.left_out / chance if self.left_out else 0.0, _numeric(chances)
        odds = Odds._new(
            name=self.name,
            endless=0 * chance,
            _is_given=True,
            _is_numeric=is_numeric,
            _moments=_moments_of_table(chances, left_out) if is_numeric else {},
        )
        odds._known["_table"] = chances, left_out
        return odds

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Odds):
            return NotImplemented
        return vars(self) == vars(other) and self._whole_table() == other._whole_table()

    def _whole_table(self) -> tuple[Any, Any]:
        return self._try_figure("chances", LIMIT), self._try_figure("left_out", LIMIT)

    def __reduce__(self) -> tuple[Any, ...]:
        self._whole_table()  # A pickle holds the table, and not the solver that works it out.
        return super().__reduce__()


def _numeric(weights: Mapping[Any, Any]) -> bool:
    return all(map(is_number, weights))


def _moments_of_table(chances: Mapping[Any, Any], left_out: float) -> dict[str, Any]:
    """The mean and the variance, each unless the chance that was left out would move its ninth
    digit by lying twice as far from the mean as any result in the table."""
    mean, variance = mean_and_variance(chances)
    moments = {"mean": mean, "variance": variance}
    if left_out:
        far = 2 * max(abs(float(result) - mean) for result in chances)
        reason = f"a chance of {left_out:.2g} was left out, which could move this"
        if left_out * far > _TOLERANCE * max(abs(mean), math.sqrt(variance)):
            moments["mean"] = f"{reason} mean"
        if left_out * far * far > _TOLERANCE * variance:
            moments["variance"] = f"{reason} variance"
    return moments


class Sample(_FunctionResult):
    """What `n` calls of a function returned, from `simulate`.

    >>> import random
    >>> sample = simulate(lambda: random.random() < 0.25, 10_000, seed=1)
    >>> low, high = sample.interval(confidence=0.9999)
    >>> low < 0.25 < high
    True

    Attributes:
        name: The function's name.
        n: How many calls there were. After `given`, how many met the condition.
        seed: The seed that gives this sample again.
        counts: How often each result came up, in rising order where results have one.
    """

    _figures = ("name", "n", "seed", *_OF_NUMBERS, "counts")
    n: int
    seed: int
    counts: Mapping[Any, int]

    @classmethod
    def _of(cls, name: str, seed: int, counts: Mapping[Any, int], is_given: bool) -> Sample:
        return cls._new(
            name=name,
            n=sum(counts.values()),
            seed=seed,
            counts=counts,
            _is_given=is_given,
            _is_numeric=_numeric(counts),
        )

    def _numbers(self, figure: str) -> Mapping[Any, int]:
        self._check_numbers(figure)
        return self.counts

    def _moments(self, figure: str) -> tuple[Any, Any]:
        if "_moments" not in self._known:
            self._known["_moments"] = mean_and_variance(self._numbers(figure))
        return self._known["_moments"]  # type: ignore[no-any-return]

    @property
    def chances(self) -> Mapping[Any, float]:
        """Each result's share of the calls."""
        return {result: count / self.n for result, count in self.counts.items()}

    @property
    def mean(self) -> float:
        """The mean result. True counts as 1, and words have no mean."""
        return float(self._moments("mean")[0])

    @property
    def variance(self) -> float:
        """The variance of the results, which divides by `n`."""
        return float(self._moments("variance")[1])

    @property
    def std(self) -> float:
        """The standard deviation of the results."""
        return math.sqrt(self._moments("standard deviation")[1])

    @property
    def median(self) -> Any:
        """The least result that half of the calls reached or undercut."""
        return quantile(self._numbers("median"), Fraction(1, 2))

    def quantile(self, share: float | Fraction) -> Any:
        """The least result that at least that share of the calls, such as 0.95, did not exceed."""
        return quantile(self._numbers("quantile"), share)

    def chance(self, condition: object) -> float:
        """The share of calls with one result, as in `chance("win")`, or with any that meets a
        condition, as in `chance(lambda turns: turns <= 10)`."""
        return sum(_matching(condition, self.counts).values()) / self.n

    def given(self, condition: object) -> Sample:
        """The sample of those calls whose result meets a condition."""
        if not (counts := _matching(condition, self.counts)):
            raise ValueError(
                f"no result in this sample of {self.name} meets the condition; "
                "if one can, simulate more calls"
            )
        return Sample._of(self.name, self.seed, counts, is_given=True)

    def interval(self, *, confidence: float = 0.95) -> tuple[float, float]:
        """The range in which the true mean lies, with that confidence, if calls are independent.

        For a yes or no, it is Wilson's interval for the chance of True, corrected for continuity,
        which holds even if there was none. For other numbers it is Student's, and it cannot know
        of a rare prize that came up only a few times, or never. It is unbounded if there were
        fewer than 20 calls, or all gave the same number.
        """
        if self._numbers("interval for a mean").keys() <= {False, True}:
            hits = self.counts.get(True, 0)
            z = normal_quantile(confidence)
            # For continuity, each end is that of half a hit further out.
            low = wilson(max(0, hits - 0.5) / self.n, self.n, z)[0]
            return low, wilson(min(self.n, hits + 0.5) / self.n, self.n, z)[1]
        spread = student_quantile(confidence, max(1, self.n - 1))
        if self.n < 20 or len(self.counts) == 1:
            return -math.inf, math.inf
        margin = spread * self.std / math.sqrt(self.n - 1)
        return self.mean - margin, self.mean + margin


def solve_function(function: Callable[[], object], budget: int = games.LIMIT) -> Odds:
    check_function(function)
    solution = games.solve_function(function, budget)
    moments: dict[str, Any] = {}
    if solution.is_numeric and not solution.endless:
        for name, work in {"mean": solution.mean, "variance": solution.variance}.items():
            try:
                moments[name] = work()
            except TooCostlyError as reason:
                moments[name] = str(reason)
    odds = Odds._new(
        name=name_of(function),
        endless=solution.endless,
        _is_given=False,
        _is_numeric=solution.is_numeric,
        _moments=moments,
    )
    odds._known["_solution"] = solution
    if not solution.is_numeric:
        results = list(odds._try_figure("chances") or ())
        check_results(odds.name, results)
        if results == [None] and not odds.endless:
            raise TypeError(f"{odds.name} always returns None; {RETURN_IT}")
    return odds


def simulate_function(function: Callable[[], object], simulation: Simulation) -> Sample:
    check_function(function)
    name, counts = name_of(function), count_calls(function, simulation)
    check_results(name, counts)
    return Sample._of(name, simulation.seed, tidied(counts), is_given=False)

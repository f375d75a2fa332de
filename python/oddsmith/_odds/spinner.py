"""The exact and the simulated odds of a spinner's runs."""

from __future__ import annotations

import reprlib
from collections.abc import Hashable, Mapping
from functools import partial
from numbers import Integral
from typing import Any, TypeAlias

from .._core import (
    MAX_COUNTED_SECTORS,
    GameSpinner,
    RunOdds,
    TooCostlyError,
    spinner_job,
    suggestion,
    whole,
)
from .result import LIMIT, Result, costly
from .simulation import Simulation

DEFAULT_SPINS = 100

#: A spinner's `sectors`, as a result keeps them.
Sectors: TypeAlias = int | tuple[Any, ...] | Mapping[Any, Any]


def _plain_label(label: object) -> object:
    if isinstance(label, Integral):
        return int(label)
    return None if label is None else str(label)


class _SpinnerResult(Result):
    sectors: Sectors

    def _plain(self, name: str, value: Any) -> dict[str, Any]:
        if name == "of":
            value = _plain_label(value)
        elif name == "sectors" and isinstance(value, Mapping):
            value = {label: float(weight) for label, weight in value.items()}
        elif name == "sectors" and isinstance(value, tuple):
            value = list(map(_plain_label, value))
        return super()._plain(name, value)


class SpinnerOdds(_SpinnerResult):
    """The exact odds of the longest run of equal results in some spins, from `solve`.

    Attributes:
        sectors: The spinner's sectors: their number, labels or weights.
        spins: How many spins the odds are for.
        of: The one result whose runs count, or None for all.
        longest_runs: Each length's chance of being the longest, in rising order. The chance of
            some run of 6 or more is the sum of the entries from 6 on. With `of`, it may be 0 long.
        mean_longest_run: The mean length of the longest run.
    """

    _figures = ("sectors", "spins", "of", "mean_longest_run", "longest_runs")
    spins: int
    of: Any
    longest_runs: Mapping[int, float]
    mean_longest_run: float

    def __setstate__(self, state: tuple[int, dict[str, Any], dict[str, Any]]) -> None:
        super().__setstate__(state)
        vars(self).setdefault("of", None)  # Release 0.1 counted all runs.


class WaitOdds(_SpinnerResult):
    """The exact odds of the wait for a spinner's first run of some length, from `solve`.

    The wait is counted in spins, up to and including the one that completes the run.

    Attributes:
        sectors: The spinner's sectors: their number, labels or weights.
        run: The length that is waited for.
        of: The one result whose run counts, or None for any.
        mean_spins: How many spins it takes, on average.
    """

    _figures = ("sectors", "run", "of", "mean_spins", "median_spins", "lengths")
    run: int
    of: Any
    mean_spins: float
    _weights: int | list[int]
    _place: int | None

    @costly
    def median_spins(self, budget: int) -> int:
        """The fewest spins within which the run comes half the time."""
        return RunOdds(self._weights, self._place).median_wait(self.run, budget)

    @costly
    def lengths(self, budget: int) -> Mapping[int, float]:
        """The chance of each number of spins. It stops where less than 1e-9 is left."""
        chances = RunOdds(self._weights, self._place).wait_lengths(self.run, budget)
        return {spins: chance for spins, chance in enumerate(chances, 1) if chance}


class SpinnerSample(_SpinnerResult):
    """What `n` simulated spins gave, from `simulate`.

    Attributes:
        sectors: The spinner's sectors: their number, labels or weights.
        n: How many spins there were.
        seed: The seed that gives this sample again.
        runs: How many whole runs had each length, the last run too, in rising order.
    """

    _figures = ("sectors", "n", "seed", "longest_run", "runs", "counts")
    n: int
    seed: int
    runs: Mapping[int, int]
    _counts: Mapping[Any, int]

    @property
    def counts(self) -> Mapping[Any, int]:
        """How often each result came up. It is not kept for more than a million sectors."""
        if isinstance(self.sectors, int) and self.sectors > MAX_COUNTED_SECTORS:
            raise TooCostlyError(
                f"counts is kept for at most {MAX_COUNTED_SECTORS:,} sectors, not "
                f"{self.sectors:,}; spins() gives the results themselves"
            )
        return self._counts

    @property
    def longest_run(self) -> int:
        """The length of the longest run."""
        return max(self.runs)


def _sectors(spinner: GameSpinner) -> Sectors:
    sectors = spinner.sectors
    return tuple(sectors) if isinstance(sectors, list) else sectors


def _weights(spinner: GameSpinner) -> int | list[int]:
    results = spinner._results
    return int(spinner.sectors) if results is None else [weight for _, weight in results]


def _find(spinner: GameSpinner, of: object) -> tuple[Any, int]:
    """The spinner's own label that equals `of`, and its index among the weights. A label of weight
    0 is not among them, and gets the index after the last."""
    if spinner._wedges is None:
        if (sector := whole(of, "of", 1)) > spinner.sectors:
            raise ValueError(f"of must be a sector from 1 to {spinner.sectors:,}, not {sector:,}")
        return sector, sector - 1
    if not isinstance(of, Hashable):
        raise TypeError(f"of must be one of the spinner's labels, not {reprlib.repr(of)}")
    labels = {label: label for label, _ in reversed(spinner._wedges)}
    if of not in labels:
        raise ValueError(f"the spinner has no label {reprlib.repr(of)}{suggestion(of, labels)}")
    places = {label: place for place, (label, _) in enumerate(spinner._results or ())}
    return labels[of], places.get(of, len(places))


def solve_spinner(
    spinner: GameSpinner, spins: int | None, of: object = None, run: int | None = None
) -> SpinnerOdds | WaitOdds:
    if spins is not None and run is not None:
        raise TypeError(
            "give spins= for the longest run in so many spins, or run= for the wait for a run that "
            "long, but not both"
        )
    of, place = (None, None) if of is None else _find(spinner, of)
    weights = _weights(spinner)
    runs, asked = RunOdds(weights, place), {"sectors": _sectors(spinner), "of": of}
    try:
        if run is not None:
            run = whole(run, "run", 1)
            mean = runs.mean_wait(run, LIMIT)
            return WaitOdds._new(**asked, run=run, mean_spins=mean, _weights=weights, _place=place)
        spins = DEFAULT_SPINS if spins is None else whole(spins, "spins", 1)
        chances, mean = runs.longest(spins, LIMIT)
    except TooCostlyError as error:
        raise TooCostlyError(f"this spinner's runs are too costly to solve: {error}") from None
    return SpinnerOdds._new(**asked, spins=spins, longest_runs=dict(chances), mean_longest_run=mean)


def simulate_spinner(spinner: GameSpinner, simulation: Simulation) -> SpinnerSample:
    tally = simulation.count(partial(spinner_job, _weights(spinner)), "spins")
    counts, results = tally["sectors"], spinner._results
    if results is not None:
        counts = {results[number - 1][0]: count for number, count in counts.items()}
    return SpinnerSample._new(
        sectors=_sectors(spinner),
        n=simulation.n,
        seed=simulation.seed,
        runs=tally["runs"],
        _counts=counts,
    )

"""The exact and the simulated odds of a visit to a casino.

A visit is one player's session, an attempt is one play of a machine in it, and her reserve is the
tokens that she has.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Mapping
from fractions import Fraction
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from .. import _core
from .._code import playing
from .._code.casinos import CasinoSnapshot, House, Tables
from .._core import Casino, TooCostlyError
from .._mapping import ReadOnlyDict
from .confidence import normal_quantile, wilson
from .distribution import quantile
from .result import LIMIT, MOMENT, OutdatedError, Result, costly
from .simulation import CallByCall, Counts, Simulation, allowance
from .video import compiled_odds

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_ENDINGS = ("ruin", "success", "stopped")
_COMMON_FIGURES = ("mean_attempts", "median_attempts", "mean_reserve", "lengths", "final_reserves")
#: A chance this near to a half counts as a half, since sums of floats are rounded.
_HALF_MARGIN = 1e-12


class VisitTerms(NamedTuple):
    """How a casino's visits start, and what ends them."""

    tokens: int
    goal: int | None
    max_attempts: int | None

    def __reduce__(self) -> tuple[Any, ...]:
        return tuple, (tuple(self),)  # Stored pickles name no private class.


class _VisitResult(Result):
    _settings: VisitTerms

    def __setstate__(self, state: tuple[int, dict[str, Any], dict[str, Any]]) -> None:
        super().__setstate__(state)
        vars(self)["_settings"] = VisitTerms(*self._settings)


class VisitOdds(_VisitResult):
    """The exact odds of a visit to a casino, from `solve`, as floats good to nine digits.

    Attributes:
        ruin: The chance that the player ends unable to afford any machine.
        success: The chance that she reaches the goal.
        stopped: The chance that she leaves, or reaches `max_attempts`.
        endless: The chance that she plays for ever, as she may without a goal.
        mean_attempts: How many times she plays, on average. It is `inf` in fair or favourable play
            without a goal.
        mean_reserve: Her tokens at the end, on average; `inf` if the visit may be endless.
    """

    _figures = (*_ENDINGS, "endless", *_COMMON_FIGURES, "ruin_by_tokens")
    ruin: float
    success: float
    stopped: float
    endless: float
    mean_attempts: float
    mean_reserve: float
    _machines: list[_core._Odds]
    _plan: _core._Plan | None
    #: A `VisitGraph`'s data. It replaces `_machines` and `_plan` where a machine or the strategy
    #: has memory, so that the reserve alone is not the state of a visit.
    _graph: bytes | None = None

    def __setstate__(self, state: tuple[int, dict[str, Any], dict[str, Any]]) -> None:
        super().__setstate__(state)
        # Release 0.1 knew no endless visits, and kept each machine as a tuple.
        vars(self).setdefault("endless", 0.0)
        vars(self)["_machines"] = [
            {"cost": odds[0], "chances": odds[1], "edge": Fraction(odds[2])}
            if type(odds) is tuple
            else odds
            for odds in vars(self)["_machines"]
        ]

    def __reduce__(self) -> tuple[Any, ...]:
        if self._graph:  # Work this out now: it needs the user's code, which a pickle leaves out.
            self._try_figure("ruin_by_tokens", MOMENT // 4)
        return super().__reduce__()

    def _lengths(self, tail: float, budget: int) -> list[float]:
        """The chance of each number of attempts from 0 up, until at most `tail` is left."""
        chain = _core.VisitGraph(self._graph) if self._graph else self._chain()
        return chain.lengths(tail, self.mean_attempts, budget)

    def _chain(self) -> _core.ReserveChain:
        return _core.ReserveChain(self._machines, self._settings._asdict(), self._plan)

    def _half_never_end(self) -> bool:
        return self.endless > 0.5 - _HALF_MARGIN

    @costly
    def median_attempts(self, budget: int) -> int | None:
        """The fewest attempts within which half of all visits end; None if half never do."""
        if self._half_never_end():
            return None
        half = 0.5 + _HALF_MARGIN
        if self._graph:
            return len(self._lengths(half, budget)) - 1
        return self._chain().median(half, self.endless, self.mean_attempts, budget)

    @costly
    def lengths(self, budget: int) -> Mapping[int, float]:
        """The chance of each number of attempts.

        Without `max_attempts` it stops where less than 1e-9 is left of the visits that end.
        """
        ending = self.ruin + self.success + self.stopped
        if not ending:
            return {}
        tail = 1e-9 * ending if self._settings.max_attempts is None else 0
        chances = self._lengths(tail, budget)
        return {attempts: share for attempts, share in enumerate(chances) if share}

    @costly
    def final_reserves(self, budget: int) -> Mapping[int, float]:
        """The chance of ending with each number of tokens, in rising order.

        The chance of ending ahead is the sum of the entries over the casino's `tokens`.
        """
        if self._graph:
            return dict(_core.VisitGraph(self._graph).summary(budget)["final_reserves"])
        return dict(self._chain().final_reserves(budget))

    @costly
    def ruin_by_tokens(self, budget: int) -> NDArray[np.float64]:
        """A numpy array of the chance of ruin from each start: 0 tokens up to the goal.

        Without a goal it stops at the casino's `tokens`. Each start has the memory that the
        machines and the strategy had when they were solved.
        """
        if not self._graph:
            return self._chain().ruin_by_tokens(budget)
        if "_casino" not in self._known:
            raise TooCostlyError("a stored result no longer has its casino; solve that again")
        import numpy as np

        return np.array(self._known["_casino"].ruin_by_tokens(budget))


class VisitSample(_VisitResult):
    """How `n` simulated visits to a casino went, from `simulate`.

    Attributes:
        n: How many visits there were.
        seed: The seed that gives this sample again.
        ruin: The share that ended with no machine affordable.
        success: The share that reached the goal.
        stopped: The share in which the player left, or reached `max_attempts`.
        mean_reserve: Her tokens at the end, on average.
        lengths: How many visits had each number of attempts, in rising order.
    """

    _figures = ("n", "seed", *_ENDINGS, *_COMMON_FIGURES)
    n: int
    seed: int
    ruin: float
    success: float
    stopped: float
    mean_reserve: float
    lengths: Mapping[int, int]

    @cached_property  # Only a sample that lacks the attribute gets here.
    def final_reserves(self) -> Mapping[int, int]:
        """How many visits ended with each number of tokens, in rising order."""
        raise OutdatedError(
            "this VisitSample was stored by an earlier release, which did not keep final_reserves; "
            "run simulate() again"
        )

    @property
    def mean_attempts(self) -> float:
        """How many times the player played, on average."""
        return sum(attempts * count for attempts, count in self.lengths.items()) / self.n

    @property
    def median_attempts(self) -> int:
        """The fewest attempts within which half of the visits ended."""
        return int(quantile(self.lengths, 0.5))

    def interval(
        self, figure: Literal["ruin", "success", "stopped"] = "ruin", *, confidence: float = 0.95
    ) -> tuple[float, float]:
        """The range in which the true chance of that ending lies, with that confidence.

        It is Wilson's interval, which still says something when the sample has no such visit.
        """
        if figure not in _ENDINGS:
            raise ValueError(f'figure must be "ruin", "success" or "stopped", not {figure!r}')
        return wilson(getattr(self, figure), self.n, normal_quantile(confidence))


def _settings(casino: Casino) -> VisitTerms:
    return VisitTerms(casino.tokens, casino.goal, casino.max_attempts)


def solve_casino(casino: Casino, budget: int = LIMIT) -> VisitOdds:
    casino._check_settings()
    house, settings = House.of(casino), _settings(casino)
    found = house.study(budget, whole=False)
    try:
        if isinstance(found, _core.VisitGraph):
            return _graph_odds(found, house, settings, budget)
        _core.refuse_trap((found.machines, found.plan), house.settings)
        machines = [compiled_odds(machine, budget) for machine in found.machines]
        ends = _core.ReserveChain(machines, house.settings, found.plan).ends(budget)
    except TooCostlyError as error:
        raise TooCostlyError(f"this casino is too costly to solve: {error}") from None
    return VisitOdds._new(**ends, _machines=machines, _settings=settings, _plan=found.plan)


def _graph_odds(
    graph: _core.VisitGraph, house: House, settings: VisitTerms, budget: int
) -> VisitOdds:
    ends: dict[str, Any] = dict(graph.summary(budget))
    reserves = ReadOnlyDict(dict(ends.pop("final_reserves")))
    odds = VisitOdds._new(
        **ends,
        endless=0.0,
        mean_reserve=math.fsum(reserve * chance for reserve, chance in reserves.items()),
        _machines=[],
        _plan=None,
        _settings=settings,
        _graph=graph.data,
    )
    odds._known.update(final_reserves=reserves, _casino=CasinoSnapshot(house))
    return odds


def _count_visits(house: House, simulation: Simulation) -> Counts:
    prepare, steps = partial(house.study, whole=True), allowance(0)
    found = simulation.prepare(prepare, steps, house.parts)
    if isinstance(found, CallByCall) and found.ran_out_of_steps:
        worth = allowance(playing.guess_attempts(house, simulation.n))
        if worth > 2 * steps:
            found = simulation.prepare(prepare, worth, house.parts)
    if isinstance(found, CallByCall):
        with simulation.bar("visits") as advance:
            return playing.visit_each(house, simulation.n, simulation.seed, advance)
    if isinstance(found, Tables):
        _core.refuse_trap((found.machines, found.plan), house.settings)
        make_job = partial(_core.visits_job, found.machines, house.settings, found.plan)
    else:
        make_job = partial(_core.graph_job, found.data)
    return simulation.count(make_job, "visits")


def simulate_casino(casino: Casino, simulation: Simulation) -> VisitSample:
    casino._check_playable()
    counts = _count_visits(House.of(casino), simulation)
    ends = [counts[f"reserves_at_{ending}"] for ending in ("goal", "ruin", "stop")]
    success, ruin, stopped = (sum(end.values()) / simulation.n for end in ends)
    reserves = sum(map(Counter, ends), Counter[int]())
    kept = sum(reserve * count for reserve, count in reserves.items())
    return VisitSample._new(
        n=simulation.n,
        seed=simulation.seed,
        ruin=ruin,
        success=success,
        stopped=stopped,
        mean_reserve=kept / simulation.n,
        lengths=counts["lengths"],
        final_reserves=dict(sorted(reserves.items())),
        _settings=_settings(casino),
    )

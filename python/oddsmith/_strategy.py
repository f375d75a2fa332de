"""The strategy with the best chance of reaching a casino's goal."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import islice
from typing import Any

from . import _core
from ._code.machines import compiled
from ._core import Casino, TooCostlyError
from ._odds.interrupts import interruptible
from ._odds.result import LIMIT, not_a_game
from ._odds.video import compiled_odds

#: The most pairs of a machine and a stake to choose from.
MAX_BETS = 10_000

Choice = str | tuple[str, int] | None


def _words(choice: Choice) -> str:
    return f"{choice[1]} on {choice[0]}" if isinstance(choice, tuple) else choice or "leave"


@dataclass(frozen=True, repr=False)
class Strategy:
    """Call it with a reserve to get the machine to play, perhaps with a stake, or None to leave."""

    #: From each of these reserves on, the choice at the same place. The last is the goal.
    _starts: tuple[int, ...]
    _choices: tuple[Choice, ...]

    def __call__(self, reserve: int) -> Choice:
        # Below the first start, place -1 is the choice at the goal, which is None as well.
        return self._choices[bisect_right(self._starts, _core.whole(reserve, "reserve", 0)) - 1]

    def __repr__(self) -> str:
        runs = list(zip(self._choices, self._starts, self._starts[1:], strict=False))
        if len(runs) == 1:
            return f"<strategy: {_core.printable(_words(runs[0][0]))} at every reserve>"
        parts = [
            f"{_words(name)} at {start}" + (f" to {end - 1}" if end - start > 1 else "")
            for name, start, end in runs[:8]
        ]
        more = [f"and {len(runs) - 8:,} more"] if len(runs) > 8 else []
        return f"<strategy: {_core.printable(', '.join(parts + more) or 'nothing to play')}>"

    def __reduce__(self) -> tuple[Any, ...]:
        # Stored pickles name this class and its module, so both names are permanent.
        return _core.rebuild, (_core.PICKLE_VERSION, Strategy, vars(self))


def _read_stakes(stakes: object) -> list[int]:
    if isinstance(stakes, str | bytes) or not isinstance(stakes, Iterable):
        raise TypeError(
            f"stakes must be a list of whole numbers, such as range(1, 11), not {stakes!r}"
        )
    given = [_core.whole(stake, "a stake", 1) for stake in islice(stakes, 10**6 + 1)]
    if not 0 < len(given) <= 10**6:
        raise ValueError("stakes must have from 1 to 1,000,000 entries, as range(1, 11) has")
    return sorted(set(given))


def _staked(odds: _core._Odds, stake: int) -> _core._Odds:
    """A bet as a machine of its own. An amount beyond all reserves does what the largest does."""
    most = 2**63 - 1
    chances = [
        (max(-most, min(most, amount * stake)), chance) for amount, chance in odds["chances"]
    ]
    return {**odds, "cost": odds["cost"] * stake, "chances": chances}


@interruptible
def best_strategy(casino: Casino, *, stakes: Iterable[int] = (1,)) -> Callable[[int], Any]:
    """The strategy with the best chance of reaching the casino's goal, from every reserve.

    With `stakes` other than 1 it chooses among those too, and answers `(name, stake)`. On a true
    tie it takes the least stake, and then the first machine that can win. The casino needs a goal,
    no `max_attempts`, and machines that have different names and no memory. Its own strategy is
    ignored.

    >>> casino = Casino()
    >>> solve(casino.replace(strategy=best_strategy(casino))).ruin
    1.8326...e-19
    """
    if not isinstance(casino, Casino):
        raise not_a_game("best_strategy() takes a Casino", casino)
    if casino.goal is None or casino.max_attempts is not None:
        raise ValueError(
            "best_strategy() needs a goal and no max_attempts, not "
            f"goal={casino.goal} and max_attempts={casino.max_attempts}"
        )
    names, stakes = casino._names(), _read_stakes(stakes)
    try:
        machines = [compiled_odds(compiled(machine), LIMIT) for machine in casino.machines]
        bets = [
            (place, stake)
            for stake in stakes
            for place, odds in enumerate(machines)
            if odds["cost"] * stake < casino.goal
        ]
        if len(bets) > MAX_BETS:
            raise TooCostlyError(
                f"it has {len(bets):,} bets to choose from, and the limit is {MAX_BETS:,}"
            )
        staked = [_staked(machines[place], stake) for place, stake in bets]
        plan = _core.best_plan(staked, casino.goal, LIMIT) if bets else []
    except TooCostlyError as error:
        raise TooCostlyError(f"the best strategy is too costly to find: {error}") from None
    except _core.ImpureError as error:
        raise ValueError(
            f"best_strategy() needs machines whose plays are all alike, but {error}"
        ) from None
    answers: list[Choice] = [
        names[at] if stakes == [1] else (names[at], stake) for at, stake in bets
    ]
    choices = (None if bet is None else answers[bet] for _, bet in plan)
    return Strategy((*(start for start, _ in plan), casino.goal), (*choices, None))

"""Tells whether a function's calls have one distribution, though they change its state."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple

from .chains import ENDLESS, LEFT_OUT, Chance

#: Calls that lead to more states than this are not taken to be alike.
MAX_STATES = 24


class Answers(NamedTuple):
    chances: dict[Any, Any]
    endless: Chance
    left_out: Chance

    def is_like(self, other: Answers) -> bool:
        if self.chances.keys() != other.chances.keys():
            return False
        pairs = ((chance, other.chances[answer]) for answer, chance in self.chances.items())
        return all(
            math.isclose(one, two, rel_tol=1e-12) if type(one) is float else one == two
            for one, two in pairs
        )


def alike_in_every_state(outcomes: Callable[[int], list[tuple[Any, Any]]]) -> Answers | None:
    """The chances of the answers, if they are the same from each state that calls can lead to. Then
    the calls are independent too. `outcomes(state)` is as for `Solver.outcomes`."""
    states, first = [0], None
    for state in states:
        chances: dict[Any, Any] = defaultdict(int)
        unanswered: dict[int, Any] = {ENDLESS: Fraction(0), LEFT_OUT: 0}
        seen = dict.fromkeys(states)
        for outcome, chance in outcomes(state):
            if type(outcome) is int:
                unanswered[outcome] = chance
            else:
                chances[outcome[0]] += chance
                seen[outcome[1]] = None
        answers = Answers(dict(chances), *unanswered.values())
        first = first or answers
        if len(seen) > MAX_STATES or not answers.is_like(first):
            return None
        states[:] = seen  # The loop goes on to the new ones.
    return first

"""Stand-ins for numbers that a loop only adds to. Sums and multiples of them stay symbolic."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partialmethod
from typing import Any, NamedTuple, NoReturn

from .._core import choose, end_branch
from .chains import LEFT_OUT, Chance, Distribution, Gain, Reward, SolvedLoop
from .current import solver
from .findings import Level, Variable, restart
from .stand_ins import StandIn, role_of
from .unknowns import NUMBERS, Numeric, UnknownNumber

#: Arithmetic with a plain number, which comes after the sum: an operator and its second operand.
Steps = tuple[tuple[Callable[[Any, Any], Any], Any], ...]


def pick(chances: Sequence[Chance]) -> int:
    """Draws the place of one of the chances. A draw among bytes is not shown in errors."""
    return choose(bytes(len(chances)), chances, 1) if len(chances) > 1 else 0


class Start:
    """The value that a counter has when a pass through its loop begins."""

    def __init__(self, unknown: UnknownNumber) -> None:
        self.unknown = unknown

    def value(self) -> NoReturn:
        variable = self.unknown.variable
        level = Level.TESTED if solver().testing == variable.scope else Level.KEPT
        restart(lambda findings: findings.raise_level(variable, level))


class Source:
    """Where some whole numbers come from in this branch, each of which is drawn on first use.

    They depend on each other, so only one of them can be drawn.
    """

    def __init__(self) -> None:
        self.drawn: dict[int, int] = {}

    def gain(self, counter: int) -> Distribution:
        raise NotImplementedError

    def keep(self, counter: int) -> NoReturn:
        """Starts again, with this counter in the state."""
        raise NotImplementedError

    def narrow(self, test: Callable[[int], bool]) -> bool | None:
        """Draws only whether a test holds that is monotone in the number. None if it cannot."""
        return None

    def draw(self, counter: int) -> int:
        if counter not in self.drawn:
            if self.drawn:
                self.keep(counter)
            totals, chances = solver().table_of(self.gain(counter))
            if (place := pick(chances)) == len(totals):
                end_branch(LEFT_OUT)
            self.drawn[counter] = totals[place]
        return self.drawn[counter]


class Exit(Source):
    """The way in which one run of a loop ended."""

    def __init__(self, loop: SolvedLoop, ending: int, variables: Sequence[Variable]) -> None:
        super().__init__()
        self._loop, self._ending, self._variables = loop, ending, variables

    def gain(self, counter: int) -> Gain:
        return Gain(self._loop, self._ending, counter)

    def keep(self, counter: int) -> NoReturn:
        restart(lambda findings: findings.raise_level(self._variables[counter]))


class Added(NamedTuple):
    """One number of a source, such as what one run of a loop added to a counter."""

    source: Source
    counter: int

    def value(self) -> int:
        return self.source.draw(self.counter)


class Sum(Numeric):
    """A whole `constant` and whole multiples of some `terms`, and then some `steps`."""

    def __init__(self, constant: int, terms: dict[Start | Added, int], steps: Steps = ()) -> None:
        self.constant, self.terms, self.steps = constant, terms, steps

    def value(self) -> Any:
        total = self.constant + sum(times * term.value() for term, times in self.terms.items())
        return after_steps(total, self.steps)

    def saved(self, stand_in: StandIn) -> list[Any]:
        starts = (term.unknown.stand_in for term in self.terms if isinstance(term, Start))
        return [*starts][:1] or [self.value()]

    def reward(self, start: Start | None = None) -> int | Reward | None:
        """The sum without the `start` of its own counter, and before its steps. None if it is not
        that start and a reward."""
        constant, terms = self.constant, dict[Source, tuple[Distribution, int]]()
        if start is not None and (self.terms.get(start) != 1 or self.steps):
            return None
        for term, times in self.terms.items():
            if isinstance(term, Start):
                if term is not start:
                    return None
            elif term.source.drawn:
                constant += times * term.value()
            elif term.source in terms:
                term.source.keep(term.counter)
            else:
                terms[term.source] = term.source.gain(term.counter), times
        return Reward(constant, tuple(terms.values())) if terms else constant

    def _then(self, operation: Callable[[Any, Any], Any], number: object) -> Any:
        if type(number) not in NUMBERS:
            return NotImplemented
        return StandIn(Sum(self.constant, self.terms, (*self.steps, (operation, number))))

    def on_add(self, other: Any) -> Any:
        if type(other) in (int, bool) and not self.steps:
            return StandIn(Sum(self.constant + other, self.terms))
        role = role_of(other) if type(other) is StandIn else None
        if isinstance(role, Sum) and not (self.steps or role.steps):
            terms = self.terms | {it: self.terms.get(it, 0) + n for it, n in role.terms.items()}
            return StandIn(Sum(self.constant + role.constant, terms))
        return other if isinstance(role, UnknownNumber) else self._then(operator.add, other)

    def on_mul(self, other: Any) -> Any:
        if type(other) is int and not self.steps:
            terms = {term: times * other for term, times in self.terms.items()}
            return StandIn(Sum(self.constant * other, terms))
        return self._then(operator.mul, other)

    def on_neg(self) -> Any:
        return self.on_mul(-1)

    def on_sub(self, other: Any) -> Any:
        role = role_of(other) if type(other) is StandIn else None
        if type(other) in (*NUMBERS, bool) or isinstance(role, Sum | UnknownNumber):
            return self.on_add(other * -1)
        return NotImplemented

    def on_rsub(self, other: Any) -> Any:
        return self.on_neg() + other if type(other) in NUMBERS else NotImplemented

    def on_truediv(self, other: Any) -> Any:
        is_safe = type(other) in NUMBERS and other != 0
        return self._then(operator.truediv, other) if is_safe else NotImplemented

    def _compare(self, comparison: Callable[[Any, Any], bool], other: Any) -> Any:
        [(term, times), *others] = self.terms.items()
        if others or not isinstance(term, Added) or type(other) not in NUMBERS:
            return NotImplemented
        holds = term.source.narrow(
            lambda it: comparison(after_steps(self.constant + times * it, self.steps), other)
        )
        return NotImplemented if holds is None else holds

    def on_eq(self, other: Any) -> Any:
        at_least = self.on_ge(other)
        return self.on_le(other) if at_least is True else at_least

    def on_ne(self, other: Any) -> Any:
        is_equal = self.on_eq(other)
        return NotImplemented if is_equal is NotImplemented else not is_equal

    on_lt, on_le = partialmethod(_compare, operator.lt), partialmethod(_compare, operator.le)
    on_gt, on_ge = partialmethod(_compare, operator.gt), partialmethod(_compare, operator.ge)
    on_bool = partialmethod(on_ne, 0)
    on_radd = on_iadd = on_add
    on_rmul = on_imul = on_mul
    on_isub = on_sub


def as_sum(value: object) -> Sum | None:
    role = role_of(value) if type(value) is StandIn else None
    return role if isinstance(role, Sum) else None


def after_steps(total: Any, steps: Steps) -> Any:
    for operation, number in steps:
        total = operation(total, number)
    return total


def as_line(steps: Steps) -> tuple[Any, Any]:
    """The scale and the shift that the steps come to: fractions, unless a step has a float."""
    shift = after_steps(Fraction(0), steps)
    scale = after_steps(Fraction(1), tuple(it for it in steps if it[0] is not operator.add))
    return scale, shift

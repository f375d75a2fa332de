"""Stand-ins for counters: whole numbers that a loop only adds to.

A counter is held as a symbolic `Sum`. Inside a pass through its loop, that is `Start + amount`,
which shows what the pass added without knowing the count. After the loop it has a `Deferred` term,
the loop's total, which is drawn only if the code needs the number. So a counter costs no states.
"""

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

#: Arithmetic that is applied to a sum afterwards: pairs of an operator and a plain number.
Operations = tuple[tuple[Callable[[Any, Any], Any], Any], ...]


def pick(chances: Sequence[Chance]) -> int:
    """Draws the index of one of the chances. The options are bytes, so errors do not show it."""
    return choose(bytes(len(chances)), chances, 1) if len(chances) > 1 else 0


class Start:
    """A counter's value when a pass begins. Reading it puts the counter in the loop's state."""

    def __init__(self, unknown: UnknownNumber) -> None:
        self.unknown = unknown

    def value(self) -> NoReturn:
        variable = self.unknown.variable
        level = Level.TESTED if solver().loop_under_test == variable.scope else Level.KEPT
        restart(lambda findings: findings.raise_level(variable, level))


class DeferredDraws:
    """Some whole numbers of this branch, by their counter's index, each drawn on first use.

    They depend on each other, and only their marginal distributions are known. So just one may be
    drawn, and asking for a second restarts with that counter in the state.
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
            if (index := pick(chances)) == len(totals):
                end_branch(LEFT_OUT)
            self.drawn[counter] = totals[index]
        return self.drawn[counter]


class LoopTotals(DeferredDraws):
    """The totals of the counters in one run of a loop, given its ending."""

    def __init__(self, loop: SolvedLoop, ending: int, variables: Sequence[Variable]) -> None:
        super().__init__()
        self._loop, self._ending, self._variables = loop, ending, variables

    def gain(self, counter: int) -> Gain:
        return Gain(self._loop, self._ending, counter)

    def keep(self, counter: int) -> NoReturn:
        restart(lambda findings: findings.raise_level(self._variables[counter]))


class Deferred(NamedTuple):
    """One number of a `DeferredDraws`, such as what one run of a loop added to a counter."""

    source: DeferredDraws
    counter: int

    def value(self) -> int:
        return self.source.draw(self.counter)


class Sum(Numeric):
    """A whole `constant` plus each of the `terms` times its factor, and then some `operations`."""

    def __init__(
        self, constant: int, terms: dict[Start | Deferred, int], operations: Operations = ()
    ) -> None:
        self.constant, self.terms, self.operations = constant, terms, operations

    def value(self) -> Any:
        total = self.constant + sum(times * term.value() for term, times in self.terms.items())
        return apply_operations(total, self.operations)

    def saved(self, stand_in: StandIn) -> list[Any]:
        """A sum with a `Start` is saved as that unknown. Any other is drawn, and saved so."""
        starts = (term.unknown.stand_in for term in self.terms if isinstance(term, Start))
        return [*starts][:1] or [self.value()]

    def reward(self, start: Start | None = None) -> int | Reward | None:
        """The sum less the `start` of its own counter, before any operations. None unless it is
        that start, once, plus a reward."""
        constant, terms = self.constant, dict[DeferredDraws, tuple[Distribution, int]]()
        if start is not None and (self.terms.get(start) != 1 or self.operations):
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

    def _followed_by(self, operation: Callable[[Any, Any], Any], number: object) -> Any:
        if type(number) not in NUMBERS:
            return NotImplemented
        return StandIn(Sum(self.constant, self.terms, (*self.operations, (operation, number))))

    def on_add(self, other: Any) -> Any:
        if type(other) in (int, bool) and not self.operations:
            return StandIn(Sum(self.constant + other, self.terms))
        role = role_of(other) if type(other) is StandIn else None
        if isinstance(role, Sum) and not (self.operations or role.operations):
            terms = self.terms | {it: self.terms.get(it, 0) + n for it, n in role.terms.items()}
            return StandIn(Sum(self.constant + role.constant, terms))
        return other if isinstance(role, UnknownNumber) else self._followed_by(operator.add, other)

    def on_mul(self, other: Any) -> Any:
        if type(other) is int and not self.operations:
            terms = {term: times * other for term, times in self.terms.items()}
            return StandIn(Sum(self.constant * other, terms))
        return self._followed_by(operator.mul, other)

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
        return self._followed_by(operator.truediv, other) if is_safe else NotImplemented

    def _compare(self, comparison: Callable[[Any, Any], bool], other: Any) -> Any:
        """Draws only the comparison's answer, if the sum has one term and that can be narrowed."""
        [(term, times), *others] = self.terms.items()
        if others or not isinstance(term, Deferred) or type(other) not in NUMBERS:
            return NotImplemented
        holds = term.source.narrow(
            lambda it: comparison(
                apply_operations(self.constant + times * it, self.operations), other
            )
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


def apply_operations(total: Any, operations: Operations) -> Any:
    for operation, number in operations:
        total = operation(total, number)
    return total


def scale_and_shift(operations: Operations) -> tuple[Any, Any]:
    """The operations as `scale * x + shift`, in fractions unless an operand is a float."""
    shift = apply_operations(Fraction(0), operations)
    scalings = tuple(it for it in operations if it[0] is not operator.add)
    return apply_operations(Fraction(1), scalings), shift

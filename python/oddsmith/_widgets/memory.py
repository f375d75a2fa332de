"""What a machine remembers, in words."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from numbers import Number

from .._code.bytecode import mentions
from .._code.reach import Reach
from .._code.session import reach_of
from .._code.variables import owner_of, values_of
from .._core import Machine, is_plain
from .._words import counted, elided

#: The most variables shown. The rest are counted.
MAX_SHOWN = 24


def _variables(reach: Reach) -> Iterator[tuple[str, object]]:
    """Each under the name that its user knows it by. An instance's come after its class's."""
    layouts, cells = reach.layouts, reach.cell_names()
    for holder in sorted(reach.objects.values(), key=lambda it: not isinstance(it, type)):
        layout, name = layouts.of(holder), reach.names[id(holder)]
        if layouts.can_change(holder) and owner_of(holder, layout, cells):
            for attribute, value in values_of(layout, layouts.codec.read(holder)).items():
                owner = "" if isinstance(holder, type) else name
                yield f"{owner}.{attribute}" if attribute else name, value
        elif layouts.can_change(holder) and name.isidentifier():  # A default argument.
            yield name, holder


def _worded(value: object) -> str | None:
    """None for an object, whose own attributes are shown instead."""
    if type(value) is int and abs(value) < 2**63:
        return f"{value:,}"
    if isinstance(value, float):
        return f"{value:,.8g}"
    if value is None or isinstance(value, Number | str):
        return elided(value, 20)
    if not isinstance(value, Collection) or getattr(value, "ndim", 1) == 0:
        return None
    is_short = len(value) <= 4 and len(words := elided(value, 99)) <= 30
    return words if is_short else counted(len(value), "item")


class MemoryDisplay:
    """The variables that a machine's code assigns, and any others that a play has changed."""

    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._assigned: set[str] = set()
        self._changed: set[str] = set()
        self._values = self._read()

    def _read(self) -> dict[str, str]:
        if is_plain(self._machine):
            return {}
        reach = reach_of([self._machine])
        functions = (it for it in reach.functions if it.__name__ != "__init__")
        self._assigned = {name for it in functions for name in mentions(it.__code__).stored}
        return {
            name.removeprefix("self.").lstrip("."): words
            for name, value in _variables(reach)
            if (words := _worded(value)) is not None
        }

    def look_again(self) -> None:
        before, self._values = self._values, self._read()
        self._changed.update(name for name, now in self._values.items() if now != before.get(name))

    def entries(self) -> list[str]:
        """Such as "pool: 12"."""
        shown = [
            f"{elided(name, 30)}: {words}"
            for name, words in self._values.items()
            if name in self._changed or name.rpartition(".")[2] in self._assigned
        ]
        rest = len(shown) - MAX_SHOWN
        return [*shown[:MAX_SHOWN], f"and {rest:,} more"] if rest > 0 else shown


def in_lines(entries: Sequence[str], width: int) -> list[str]:
    """As many entries to a line as fit in `width` letters. None is split."""
    lines: list[str] = []
    for entry in entries:
        if lines and len(joined := f"{lines[-1]}, {entry}") <= width:
            lines[-1] = joined
        else:
            lines.append(entry)
    return lines

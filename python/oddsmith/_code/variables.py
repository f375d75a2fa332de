"""The variables that objects have: attributes, cells, globals, defaults, and entries of dicts."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from types import CellType
from typing import Any

from .layouts import ABSENT, FUNCTION, MODULE, Layout, attributes_of, read_member

#: A dict with more entries is a table, and not a bundle of variables.
_MAX_ENTRIES = 20


def owner_of(holder: Any, layout: Layout, cell_names: Mapping[int, str]) -> str | None:
    """The `Variable.owner` of an object's variables. None if it can have none."""
    if layout.kind == "cell":
        return cell_names.get(id(holder))
    if layout.kind == "global":
        return str(holder.name)
    if layout.kind == "class" or layout is MODULE:
        return str(holder.__name__)
    if layout is FUNCTION:
        return f"the defaults of {holder.__name__}"
    if layout.kind == "instance" or layout.members:
        return type(holder).__name__
    return "" if layout.kind == "dict" else None


def values_of(layout: Layout, row: list[Any]) -> dict[str, Any]:
    """The variables in an object's row, by their `attribute`."""
    if layout.kind in ("cell", "global"):
        return {"": row[0]} if row else {}
    if layout is FUNCTION:
        return {str(index): value for index, value in enumerate(row[3] or ())}
    if layout.members:
        return {it.__name__: value for it, value in zip(layout.members, row[1:], strict=False)}
    if layout.kind == "dict" and len(row) > 2 * _MAX_ENTRIES:
        return {}
    items = row[1:] if layout.kind == "instance" else row
    pairs = zip(items[::2], items[1::2], strict=True)
    return {key: value for key, value in pairs if type(key) is str and key}


def read_cell(cell: CellType) -> Any:
    try:
        return cell.cell_contents
    except ValueError:
        return ABSENT


def _set_default(function: Any, index: int, value: object) -> None:
    defaults = function.__defaults__
    function.__defaults__ = (*defaults[:index], value, *defaults[index + 1 :])


def accessors(
    holder: Any, layout: Layout, attribute: str
) -> tuple[Callable[[], Any], Callable[[Any], None]] | None:
    """Functions that get and set one of its variables, bypassing any method of the user's."""
    if layout.kind == "cell":
        return partial(read_cell, holder), partial(setattr, holder, "cell_contents")
    if layout.kind == "class":
        get = partial(layout.namespace(holder).get, attribute, ABSENT)
        is_descriptor = hasattr(type(get()), "__get__")
        return None if is_descriptor else (get, partial(type.__setattr__, holder, attribute))
    if layout is FUNCTION:
        index = int(attribute)
        if index >= len(holder.__defaults__ or ()):
            return None
        return lambda: holder.__defaults__[index], partial(_set_default, holder, index)
    if layout.members:
        member = next((it for it in layout.members if it.__name__ == attribute), None)
        return member and (partial(read_member, member, holder), partial(member.__set__, holder))
    if layout.kind == "dict" and attribute not in holder:
        return None
    if layout.kind == "global":
        holder, attribute = holder.namespace, holder.name
    elif layout.kind == "instance":
        holder = attributes_of(holder)
    return partial(holder.get, attribute, ABSENT), partial(holder.__setitem__, attribute)

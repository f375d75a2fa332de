"""A read-only dict, and pandas' tables. Every layer uses them, so this imports nothing of ours."""

from typing import Any, NoReturn, TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")


class ReadOnlyDict(dict[Key, Value]):
    """A dict that cannot be changed. Its copies and pickles are plain dicts."""

    def _refuse(self, *args: object, **kwargs: object) -> NoReturn:
        raise TypeError(
            "this mapping is read-only; copy.deepcopy gives a copy to change, "
            "which a game takes as in game.replace(pays=...)"
        )

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)


def frame(columns: dict[str, Any]) -> Any:
    """A pandas `DataFrame` of these columns."""
    try:
        import pandas  # type: ignore[import-untyped,unused-ignore]
    except ModuleNotFoundError as error:
        raise ImportError("to_frame() needs pandas; run: pip install pandas") from error
    return pandas.DataFrame(columns)

"""`Record`, the base of the frozen dataclasses that users make, print and pickle."""

from collections.abc import Callable
from dataclasses import MISSING, Field, field, fields
from typing import Any, ClassVar

from .._core import PICKLE_VERSION, rebuild

#: Takes a user's value and what to call it in a message. Gives the value as it is kept, or raises.
Check = Callable[[Any, str], Any]


def setting(check: Check, default: Any = MISSING, *, what: str = "", hash: bool = True) -> Any:
    """A field whose value must pass `check`. Messages call it `what`, or else by its name.

    Where there is a `default`, None stands for it. A value that has no hash needs `hash=False`.
    """
    metadata = {"check": check, "what": what, "default": default}
    # A dataclass refuses a dict as a default, so the signature has None in its place.
    return field(
        default=None if isinstance(default, dict) else default, hash=hash, metadata=metadata
    )


def _default(of: Field[Any]) -> Any:
    return of.metadata.get("default", of.default)


class Record:
    """An object that is its constructor's arguments and no more."""

    __dataclass_fields__: ClassVar[dict[str, Field[Any]]]

    def __init_subclass__(cls) -> None:
        # The core reads the fields alone, so it would ignore a subclass's methods.
        if not cls.__module__.startswith("oddsmith."):
            raise TypeError(f"{cls.__mro__[1].__name__} cannot be subclassed")
        cls.__module__ = "oddsmith"  # Pickles then name the public path.

    def __post_init__(self) -> None:
        values = vars(self)
        for each in fields(self):
            value = values[each.name]
            if value is None and each.default is not MISSING:
                values[each.name] = _default(each)
            elif check := each.metadata.get("check"):
                values[each.name] = check(value, each.metadata["what"] or each.name)

    def _arguments(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self)}

    def _given(self) -> dict[str, Any]:
        """The arguments that differ from their defaults."""
        return {
            each.name: getattr(self, each.name)
            for each in fields(self)
            if each.default is MISSING or getattr(self, each.name) != _default(each)
        }

    def __repr__(self) -> str:
        unnamed = {it.name for it in fields(self) if it.default is MISSING and not it.kw_only}
        parts = (
            repr(value) if name in unnamed else f"{name}={value!r}"
            for name, value in self._given().items()
        )
        return f"{type(self).__name__}({', '.join(parts)})"

    def __reduce__(self) -> tuple[Any, ...]:
        return rebuild, (PICKLE_VERSION, type(self), self._arguments())

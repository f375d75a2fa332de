"""Whose code is the user's own, and which libraries only compute."""

from __future__ import annotations

import os
import random
import sys
import types
from collections.abc import Iterable
from functools import cache, partial
from typing import Any

from .._core import SlotMachine

#: The types whose values hold no other object.
PLAIN = frozenset({type(None), bool, int, float, str, bytes})
#: The standard modules that only compute.
COMPUTING = frozenset(
    "abc array bisect builtins cmath collections contextlib copy dataclasses datetime decimal "
    "enum fractions functools heapq itertools json math numbers operator queue re reprlib "
    "statistics string textwrap types typing unicodedata weakref weakrefset".split()
)
#: The names in those modules that do more than compute.
_EXCEPTIONS = frozenset(
    "eval exec compile globals locals __import__ input open chdir getcontext setcontext NormalDist "
    "kde_random".split()
)
#: The functions of numpy that only compute, besides its ufuncs and its types of numbers.
_NUMPY = frozenset(
    "all allclose amax amin any append arange argmax argmin argsort argwhere around array "
    "array_equal asarray average bincount clip column_stack concatenate convolve copy "
    "count_nonzero cumprod cumsum delete diag diagonal diff digitize dot dtype eye flatnonzero "
    "flip fliplr flipud full full_like hstack identity insert intersect1d isclose isin linspace "
    "max mean median min ndarray ndim nonzero ones ones_like outer percentile prod ptp quantile "
    "ravel repeat reshape roll rot90 round round_ searchsorted setdiff1d shape size sort stack "
    "std sum take tile trace transpose union1d unique var vstack where zeros zeros_like".split()
)
_STANDARD_LIBRARY = os.path.dirname(random.__file__)
_HEAP_TYPE, _IMMUTABLE_TYPE = 1 << 9, 1 << 8


def package_of(value: Any) -> str:
    """The top package in which a function or a class was written."""
    if isinstance(value, types.FunctionType):
        return str(value.__globals__.get("__name__")).partition(".")[0]
    return str(getattr(value, "__module__", None)).partition(".")[0]


def is_written_in_python(kind: type) -> bool:
    """By its flags. Some compiled classes pass too, but those have a compiled `__new__`."""
    return kind.__flags__ & (_HEAP_TYPE | _IMMUTABLE_TYPE) == _HEAP_TYPE


def is_allowed(value: Any) -> bool:
    """Whether a library's function or class only computes."""
    package, name = package_of(value), getattr(value, "__name__", "")
    if isinstance(value, type) and issubclass(value, BaseException):
        return True
    if package == "oddsmith":  # Its classes and their methods, but not `solve` and its like.
        wraps_other_code = package_of(getattr(value, "__wrapped__", value)) != "oddsmith"
        is_inner = "." in value.__qualname__ or name[0] == "_" or wraps_other_code
        return isinstance(value, type) or is_inner or name in ("trusted", "rebuild")
    if package.lstrip("_") in COMPUTING:
        return name not in _EXCEPTIONS
    return value is SlotMachine.random or is_numpy_arithmetic(value)


def is_numpy_arithmetic(value: Any) -> bool:
    if (numpy := sys.modules.get("numpy")) is None:
        return False
    if isinstance(value, type) and issubclass(value, numpy.generic | numpy.dtype):
        return True
    return isinstance(value, numpy.ufunc) or id(value) in _numpy_functions(numpy)


@cache
def _numpy_functions(numpy: types.ModuleType) -> frozenset[int]:
    return frozenset(id(value) for name, value in vars(numpy).items() if name in _NUMPY)


class Ownership:
    """Code is the user's if it is neither Python's own nor installed, or if it is in the same
    package as one of the game's `parts`."""

    def __init__(self, parts: Iterable[object]) -> None:
        self._game_packages = {package_of(_definition(part)) for part in parts} - {"numpy"}

    def has_package(self, package: str) -> bool:
        if package == "oddsmith" or package in sys.builtin_module_names:
            return False
        module = sys.modules.get(package)
        file = getattr(module, "__file__", None) or next(iter(getattr(module, "__path__", ())), "")
        # A student may well call her file code.py or queue.py.
        shadows_standard = file.endswith(".py") and not file.startswith(_STANDARD_LIBRARY)
        if package in sys.stdlib_module_names and not shadows_standard:
            return False
        is_installed = "site-packages" in file or "dist-packages" in file
        return package in self._game_packages or not is_installed

    def has_class(self, kind: type) -> bool:
        if not is_written_in_python(kind):
            return False
        # A class that a library makes for the user may bear the name of the library's module.
        is_in_module = getattr(sys.modules.get(kind.__module__), kind.__name__, None) is kind
        is_generated = kind.__module__ in ("builtins", "types", "abc") and not is_in_module
        return is_generated or self.has_package(package_of(kind))


def _definition(part: Any) -> object:
    """The function or the class that a part of a game was written as."""
    if isinstance(part, partial | types.MethodType):
        return _definition(part.func if isinstance(part, partial) else part.__func__)
    return part if isinstance(part, types.FunctionType) else type(part)

"""Symbols and numbers in files. Every symbol is text, and so is a number that TOML lacks."""

from __future__ import annotations

import re
import reprlib
import unicodedata
from collections.abc import Hashable, Iterable
from fractions import Fraction
from functools import lru_cache
from numbers import Integral
from typing import Any

from .._core import exact_weight

_NUMBER = re.compile(r"\d{1,700}(\.\d{1,700}| */ *0*[1-9]\d{0,700})?", re.ASCII)


def read_number(value: Any) -> Any:
    """Text such as "5", "0.5" or "1/3" as a number. Anything else is left as it is."""
    if not isinstance(value, str) or not _NUMBER.fullmatch(value.strip()):
        return value
    number = Fraction(value.replace(" ", ""))
    return number.numerator if number.denominator == 1 else number


def write_number(number: Any) -> int | float | str:
    exact = exact_weight(number)
    if not hasattr(number, "denominator") and Fraction(repr(float(exact))) == exact:
        return float(exact)
    if exact.denominator == 1 and exact < 2**63:
        return exact.numerator
    return f"{exact.numerator}/{exact.denominator}"


def read_symbol(value: object, what: str) -> str:
    """A TOML value as a symbol. `7`, `7.0` and `"7"` are the same one."""
    if isinstance(value, str):
        return value
    if type(value) is int or (isinstance(value, float) and value.is_integer()):
        return str(int(value))
    raise ValueError(f"{what} must be text in quotes or a whole number, not {reprlib.repr(value)}")


@lru_cache(maxsize=4096)
def folded(symbol: str) -> str:
    """What is left of a symbol without its capitals, outer spaces and the like."""
    return re.sub(r"\s+", " ", unicodedata.normalize("NFKC", symbol)).strip().casefold()


def spellings(reels: Iterable[Iterable[Hashable]]) -> dict[Hashable, str]:
    """The text that `save` writes for each symbol of these reels."""
    texts: dict[Hashable, str] = {}
    owners: dict[str, Hashable] = {}
    for reel in reels:
        for symbol in reel:
            if isinstance(symbol, str):
                text = str.__str__(symbol)  # An enum's value, not its name.
            elif isinstance(symbol, Integral) and not isinstance(symbol, bool):
                text = str(int(symbol))
            else:
                raise ValueError(
                    f"a file's symbols are text or whole numbers, and {reprlib.repr(symbol)} is "
                    "neither"
                )
            if owners.setdefault(text, symbol) != symbol:
                raise ValueError(f"{owners[text]!r} and {symbol!r} would be one symbol in a file")
            texts[symbol] = text
    return texts

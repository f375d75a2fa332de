"""The casino's rules, for its rubric. This file is no part of your work."""

import functools
import re
from collections.abc import Sequence

START, GOAL = 50, 1000
REELS = {"SMA": 4, "SMB": 3, "SMC": 4}
SYMBOLS = {
    "SMA": ["Sun", "Moon"],
    "SMB": ["Orange", "Cherry", "Watermelon", "Question Mark"],
    "SMC": list("0123456789"),
}


def right_payout(machine: str, symbols: Sequence[str]) -> int:
    alike = max(map(symbols.count, symbols), default=0)
    if machine == "SMA":
        return {1: 2, 4: 100}.get(symbols.count("Sun"), 0)
    if machine == "SMC":
        return {2: 10, 3: 100, 4: 1000}.get(alike, 0)
    if alike == 3:
        return 500
    if symbols.count("Question Mark") == 1:
        return 10
    return 100 if alike == 1 else 0


@functools.lru_cache
def plain(text: str) -> str:
    return re.sub(r"[\s_]", "", text).lower()


NAMES = {plain(symbol): symbol for symbols in SYMBOLS.values() for symbol in symbols}
NAMES["?"] = "Question Mark"


def show(symbols: Sequence[str]) -> str:
    return f"({', '.join(symbols)})"

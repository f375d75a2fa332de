"""The symbols on reels, with a picture or a colour to know each by."""

from __future__ import annotations

import re
import zlib
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Any

from markupsafe import Markup

from .._words import elided
from .markup import DARK, PALE, some, tag

#: A reel that was set later has not been checked, and may be endless. Play refuses a longer one.
MAX_STOPS = 1_000_000

_ICONS = {
    "apple": "🍎",
    "banana": "🍌",
    "bell": "🔔",
    "cherry": "🍒",
    "clover": "🍀",
    "crown": "👑",
    "diamond": "💎",
    "gem": "💎",
    "grape": "🍇",
    "grapes": "🍇",
    "heart": "❤️",
    "lemon": "🍋",
    "melon": "🍈",
    "moon": "🌘",
    "orange": "🍊",
    "peach": "🍑",
    "pear": "🍐",
    "question mark": "❓",
    "star": "⭐",
    "strawberry": "🍓",
    "sun": "☀️",
    "watermelon": "🍉",
}

#: Dark enough to read on a pale reel.
INKS = (
    "#0b62a4",
    "#b84a00",
    "#00795a",
    "#a23b7c",
    "#6a4fb8",
    "#c0262d",
    "#77620a",
    "#0e7480",
    "#4a4a55",
    "#4d7a12",
)

#: The colours that a symbol or a spinner's label may name.
COLOURS = {
    "black": "#17191d",
    "blue": "#0072b2",
    "bronze": "#96602a",
    "brown": "#7a4a21",
    "cyan": "#5fd8e8",
    "gold": "#a87400",
    "gray": "#6b7280",
    "green": "#00855f",
    "grey": "#6b7280",
    "indigo": "#3f3d9e",
    "lime": "#a5dc3c",
    "magenta": "#b81fa0",
    "navy": "#1b2f6e",
    "orange": "#c75400",
    "pink": "#b5588f",
    "purple": "#6a4fb8",
    "red": "#c62828",
    "silver": "#c4c8d0",
    "teal": "#0e7480",
    "turquoise": "#4fd6c4",
    "violet": "#8a45c4",
    "white": "#ffffff",
    "yellow": "#f7d730",
}


def named_colour(name: object) -> str | None:
    """The colour that a name such as "red" or "Red 7" gives. None unless it names just one."""
    words = re.findall(r"[^\W\d_]+", elided(name, 40).lower())
    named = {COLOURS[word] for word in words if word in COLOURS}
    return named.pop() if len(named) == 1 else None


def is_light(colour: str) -> bool:
    """Whether white is hard to read against a "#rrggbb", by its luma."""
    red, green, blue = bytes.fromhex(colour[1:])
    return 0.299 * red + 0.587 * green + 0.114 * blue > 150


def faces(reel: Any) -> dict[Any, Any]:
    """Each symbol of a reel, with its weight."""
    if isinstance(reel, Mapping):
        return {symbol: weight for symbol, weight in reel.items() if weight}
    return Counter(islice(reel, MAX_STOPS))


def icon(symbol: object) -> str | None:
    """The emoji for a well-known symbol."""
    return _ICONS.get(symbol.lower()) if isinstance(symbol, str) else None


def ink(symbol: object, place: int | None = None) -> str:
    """The colour that a symbol names, or black if that is too light for a pale reel. Any other
    symbol's colour goes by its `place` among a machine's symbols, or else by its text."""
    if named := named_colour(symbol):
        return DARK if is_light(named) else named
    if place is None:
        name = elided(symbol, 40)
        place = int(name) if name.isdecimal() else zlib.crc32(name.encode())
    return INKS[place % len(INKS)]


def tile(symbol: object, *, named: bool = False) -> Markup:
    """A symbol as it looks on a reel. One with a picture has its name only if `named`."""
    name, picture = elided(symbol, 24), icon(symbol)
    words = name if picture is None else f"{picture} {name}" if named else picture
    style = (
        "display:inline-block;min-width:1.3em;margin:1px 2px 1px 0;padding:0 4px;text-align:center;"
        f"border:1px solid rgba(128,128,128,0.45);border-radius:5px;background-color:{PALE};"
        f"color:{DARK if picture else ink(symbol)};font-weight:600;white-space:nowrap"
    )
    return tag(
        "span",
        words if words.strip() else "\N{NO-BREAK SPACE}",
        title=elided(symbol, 200),
        style=style,
    )


def tiles(symbols: Sequence[object]) -> Markup:
    shown, more = some(symbols, 12)
    return tag("span", *map(tile, shown), more, style="display:inline-block")

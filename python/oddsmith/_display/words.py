"""Users' names and symbols as short text, with a picture or a colour to know each by."""

from __future__ import annotations

import zlib

from .._core import printable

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
_INKS = (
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


def shortened(value: object, most: int) -> str:
    """At most `most` letters of it, none of which is a control character or is barred from XML."""
    text = printable(value).translate({0xFFFE: "\ufffd", 0xFFFF: "\ufffd"})
    return text if len(text) <= most else text[: most - 1] + "…"


def icon(symbol: object) -> str | None:
    """The emoji for a well-known symbol."""
    return _ICONS.get(symbol.lower()) if isinstance(symbol, str) else None


def ink(symbol: object) -> str:
    """A colour that depends only on the symbol's text."""
    name = shortened(symbol, 40)
    return _INKS[(int(name) if name.isdecimal() else zlib.crc32(name.encode())) % len(_INKS)]


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'' if count == 1 else 's'}"

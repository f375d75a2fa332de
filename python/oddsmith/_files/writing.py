"""Lays out TOML for people to edit: a short table on one line, and a strip on a few."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from typing import Any

from .tables import Section

WIDTH = 100
#: The lists that get a line for each item.
TALL = ("reels", "paylines")
_BARE_KEY = re.compile(r"[A-Za-z0-9_-]+")
_ENCODER = json.JSONEncoder(ensure_ascii=False)


def to_toml(keys: Mapping[str, Any], prefix: str = "") -> str:
    """A file's text: short values, then tall lists, then sections. A value of None is left out."""
    short = tall = sections = ""
    for key, value in keys.items():
        name, first = prefix + key, value[0] if isinstance(value, list | tuple) and value else None
        if isinstance(value, Section):
            sections += f"\n[{name}]\n{to_toml(value, f'{name}.')}"
        elif isinstance(first, Section):
            sections += "".join(f"\n[[{name}]]\n{to_toml(each, f'{name}.')}" for each in value)
        elif key in TALL and isinstance(first, list | tuple | Mapping):
            tall += f"{key} = [\n{''.join(map(_item, value))}]\n"
        elif value is not None:
            short += f"{_pair(key, value)}\n"
    text = short + tall + sections
    if lone := re.search("[\ud800-\udfff]", text):
        raise ValueError(f"{lone[0]!r} is not valid Unicode")
    return text


def _pair(key: object, value: object) -> str:
    name = str(key)
    return f"{name if _BARE_KEY.fullmatch(name) else _inline(name)} = {_inline(value)}"


def _inline(value: Any) -> str:
    if isinstance(value, Mapping):
        return f"{{ {', '.join(map(_pair, value, value.values()))} }}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_inline, value))}]"
    # JSON writes text, numbers and booleans as TOML does, but leaves the control character DEL.
    return _ENCODER.encode(value).replace("\x7f", "\\u007f")


def _item(value: object) -> str:
    """One item of a tall list, on as few lines as will do."""
    if len(line := f"  {_inline(value)},") <= WIDTH or not isinstance(value, list | tuple):
        return f"{line}\n"
    lines = ["  ["]
    for word in map(_inline, value):
        if len(lines) == 1 or len(lines[-1]) + len(word) + 2 > WIDTH:
            lines.append("   ")
        lines[-1] += f" {word},"
    return "\n".join([*lines, "  ],\n"])

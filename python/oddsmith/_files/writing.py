"""Writes TOML for people to edit: a short table on one line, and a strip on a few."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping

WIDTH = 100


def quoted(text: str) -> str:
    """JSON's escapes are TOML's too. What cannot be seen is spelled out."""
    letters = json.dumps(text, ensure_ascii=False)
    if letters.isprintable():
        return letters
    if re.search("[\ud800-\udfff]", text):
        raise ValueError(f"{text!r} is not valid Unicode")
    return "".join(each if each.isprintable() else _escaped(ord(each)) for each in letters)


def _escaped(code: int) -> str:
    return f"\\u{code:04X}" if code <= 0xFFFF else f"\\U{code:08X}"


def _key(key: object) -> str:
    return str(key) if re.fullmatch(r"[A-Za-z0-9_-]+", str(key)) else quoted(str(key))


def _inline(value: object) -> str:
    if isinstance(value, str):
        return quoted(value)
    if isinstance(value, Mapping):
        pairs = ", ".join(f"{_key(key)} = {_inline(each)}" for key, each in value.items())
        return f"{{ {pairs} }}" if pairs else "{}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_inline, value))}]"
    return str(value).lower()


def _item(value: object) -> list[str]:
    """The lines of one item of a list that has a line for each."""
    line = f"  {_inline(value)},"
    if len(line) <= WIDTH or not isinstance(value, list | tuple):
        return [line]
    lines: list[str] = []
    for word in map(_inline, value):
        if not lines or len(lines[-1]) + len(word) + 2 > WIDTH:
            lines.append("   ")
        lines[-1] += f" {word},"
    return ["  [", *lines, "  ],"]


def section(heading: str, table: Mapping[str, object], *, tall: str = "") -> str:
    """A table under its heading, without its keys that are None. The `tall` key's list gets a line
    for each item."""
    lines = ["", heading] if heading else []
    for key, value in table.items():
        if key == tall and isinstance(value, list | tuple):
            lines += [f"{key} = [", *(line for item in value for line in _item(item)), "]"]
        elif value is not None:
            lines.append(f"{_key(key)} = {_inline(value)}")
    return "".join(f"{line}\n" for line in lines)

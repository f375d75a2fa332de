"""Writes docs/reference/api.md from the docstrings of the public names."""

import importlib
import inspect
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

PAGE = Path(__file__).resolve().parent.parent / "docs" / "reference" / "api.md"
MODULES = ("oddsmith", "oddsmith.plot", "pytest_oddsmith")
INTRODUCTION = """\
# API reference

Every public name, with the text that `help()` shows. `scripts/reference.py` makes this page.
"""
# Users get these from other calls, so their constructors are not shown.
RETURNED = re.compile(r"\w*(Odds|Sample|Error)|Machine|Room|Picture|Visit|Win|Round|Step|Prize")


def signature(value: Any) -> str:
    try:
        parameters = inspect.signature(value).parameters.values()
    except (TypeError, ValueError):
        return ""
    bare = [one.replace(annotation=one.empty) for one in parameters if one.name != "self"]
    return str(inspect.Signature(bare))


def prose(text: str) -> str:
    """A docstring as Markdown: sections become lists, and examples become code."""
    blocks = []
    for block in inspect.cleandoc(text).split("\n\n"):
        if block.startswith(">>>"):
            block = f"```text\n{block}\n```"
        elif re.match(r"[A-Z]\w+:\n {4}", block):
            block = re.sub(r"\n {8}", " ", block)
            block = re.sub(r"\n {4}(\w+):", r"\n- `\1`:", block).replace("\n", "\n\n", 1)
        blocks.append(block)
    return "\n\n".join(blocks)


def members(kind: type) -> Iterator[str]:
    for name in sorted(dir(kind)):
        owner = next(base for base in kind.__mro__ if name in vars(base))
        is_own = owner is kind or owner.__name__ == "Result"
        value = getattr(kind, name, None)
        is_described = callable(value) or inspect.isdatadescriptor(value)
        if is_own and is_described and not name.startswith("_") and value.__doc__:
            call = signature(value) if callable(value) else ""
            text = " ".join(value.__doc__.split(">>>")[0].split())
            yield f"- `.{name}{call}`: {text}"


def entry(name: str, value: Any) -> str:
    parts = [f"### {name}"]
    if callable(value) and not RETURNED.fullmatch(name):
        parts.append(f"`{name}{signature(value)}`")
    parts.append(prose(value.__doc__))
    if isinstance(value, type):
        parts.append("\n".join(members(value)))
    return "\n\n".join(filter(None, parts))


def page() -> str:
    parts = [INTRODUCTION.strip()]
    for module in map(importlib.import_module, MODULES):
        parts.append(f"## {module.__name__}")
        values = {name: getattr(module, name) for name in sorted(module.__all__, key=str.lower)}
        parts += [entry(*item) for item in values.items() if not inspect.ismodule(item[1])]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")

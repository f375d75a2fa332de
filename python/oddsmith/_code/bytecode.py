"""What the bytecode of a function mentions, with that of the functions inside it."""

from __future__ import annotations

import dis
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from types import CodeType

#: Instructions that test a value's type or catch an exception, which a stand-in cannot notice.
_UNNOTICED = ("MATCH_SEQUENCE", "MATCH_MAPPING", "PUSH_EXC_INFO", "SETUP_FINALLY", "SETUP_WITH")
_GLOBAL_READS = ("LOAD_GLOBAL", "LOAD_NAME", "LOAD_FROM_DICT_OR_GLOBALS")
_STORES = ("STORE_ATTR", "STORE_DEREF", "STORE_GLOBAL")


@dataclass
class Mentions:
    #: The globals that it reads or assigns, as an ordered set.
    globals: dict[str, None] = field(default_factory=dict)
    changed_globals: set[str] = field(default_factory=set)
    #: Every name that it loads, and every text among its constants.
    loaded: set[str] = field(default_factory=set)
    #: The attributes, globals and cells that it assigns.
    stored: set[str] = field(default_factory=set)
    has_import: bool = False
    has_loop: bool = False
    #: Whether it could tell a stand-in from its value, without the guards of `rewrite`.
    needs_guards: bool = False


def nested(code: CodeType) -> Iterator[CodeType]:
    """The code, and all that is defined in it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested(constant)


@lru_cache(2000)
def mentions(code: CodeType) -> Mentions:
    found = Mentions()
    for each in nested(code):
        instructions = list(dis.get_instructions(each))
        for before, instruction in pairwise([instructions[0], *instructions]):
            name, argument = instruction.opname, instruction.argval
            if name in ("STORE_GLOBAL", "DELETE_GLOBAL"):
                found.changed_globals.add(argument)
            if name in _GLOBAL_READS or name.endswith("_GLOBAL"):
                found.globals[argument] = None
            if name in _STORES:
                found.stored.add(argument)
            elif isinstance(argument, str):
                found.loaded.add(argument)
            found.has_import |= name == "IMPORT_NAME"
            found.has_loop |= "JUMP" in name and argument <= instruction.offset
            constant = before.argval if before.opname == "LOAD_CONST" else ...
            is_singleton = constant is None or type(constant) is bool
            found.needs_guards |= name in _UNNOTICED or (name == "IS_OP" and not is_singleton)
    return found

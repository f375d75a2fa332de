"""Files of `SlotMachine`s: reels, and rules that say what wins."""

from __future__ import annotations

import re
from collections.abc import Hashable, Mapping
from pathlib import Path
from typing import Any

from .._core import SlotMachine, allows_penalties, cost_of, name_of
from .._settings import Rule
from .._settings.rule import pattern, symbol_counts
from .fields import Writers, read_fields, write_fields
from .reels import ReelReader
from .tables import Section, Table, as_list, as_table, check_keys, prefix_errors
from .values import read_symbol, spellings, write_number

#: Keys that every machine's file may have. `load` takes out `kind` and `format`, which are listed
#: so that a misspelling of either gets "did you mean".
COMMON_KEYS = ("name", "seed", "kind", "format")


def read(table: Table, path: Path) -> SlotMachine:
    check_keys(table, ["reels", "rules"], ["cost", "allow_penalties", *COMMON_KEYS])
    rules = []
    wanted = "a list of tables, each under the line [[rules]]"
    for number, rule in enumerate(as_list(table["rules"], "rules", wanted), 1):
        with prefix_errors(f"rule {number}"):
            rules.append(Rule(**read_fields(Rule, as_table(rule, "it"), {pattern: _read_pattern})))
    if not rules:
        raise ValueError("rules is empty, so nothing says what wins")
    named = (symbol for rule in rules for symbol in rule._symbols())
    reels = ReelReader(path, named).read(table["reels"])
    penalties = table.get("allow_penalties")
    for number, rule in enumerate(rules, 1):
        if rule.pays < 0 and not penalties:
            raise ValueError(
                f"rule {number}: pays must be at least 0, not {rule.pays}. The cost is taken off "
                "for you: if your amounts are net results, make the stake the machine's cost and "
                "add it to every amount, so that a loss pays 0. Only for a penalty on top of the "
                "cost, put allow_penalties = true at the top of the file"
            )
    identity = read_identity(table, path)
    return SlotMachine(
        reels, rules=rules, cost=table.get("cost"), allow_penalties=penalties, **identity
    )


def read_identity(table: Table, path: Path) -> Table:
    """A machine's `name` and `seed`. A seed too large for TOML is in quotes."""
    seed = table.get("seed")
    if isinstance(seed, str) and re.fullmatch(r"[0-9]{1,4000}", seed):
        seed = int(seed)
    return {"name": table.get("name", path.stem), "seed": seed}


def write_identity(name: str, seed: int | None) -> Table:
    return {"name": name, "seed": seed if seed is None or seed < 2**63 else str(seed)}


def _read_pattern(value: object, key: str) -> list[Any]:
    what = "a symbol of the pattern"
    return [
        [read_symbol(each, what) for each in place]
        if isinstance(place, list)
        else read_symbol(place, what)
        for place in as_list(value, key, "a list with an entry for each reel")
    ]


def write(machine: SlotMachine) -> Table:
    if overridden := machine._overridden():
        raise ValueError(
            f"it has its own {' and '.join(overridden)}, and a file cannot hold code; "
            "give a SlotMachine rules instead, or use pickle"
        )
    if not machine.pure:
        raise ValueError("it sets pure = False, which a file cannot hold")
    # A new machine checks the settings as they stand, without moving this one's stream.
    penalties = allows_penalties(machine) or None
    SlotMachine(
        machine.reels, rules=machine.rules, name=name_of(machine), allow_penalties=penalties
    ).play()
    texts = spellings(machine.reels)
    reels = [
        {texts[symbol]: write_number(weight) for symbol, weight in reel.items()}
        if isinstance(reel, Mapping)
        else [texts[symbol] for symbol in reel]
        for reel in machine.reels
    ]
    rules = [_write_rule(rule, texts) for rule in machine.rules]
    identity = write_identity(name_of(machine), machine.seed)
    return {
        **identity,
        "cost": cost_of(machine),
        "allow_penalties": penalties,
        "reels": reels,
        "rules": rules,
    }


def _write_rule(rule: Rule, texts: Mapping[Hashable, str]) -> Table:
    def written(place: Any) -> str | list[str]:
        if isinstance(place, list | tuple | frozenset):
            return [texts[symbol] for symbol in place]
        return texts.get(place, "*")

    writers: Writers = {
        pattern: lambda places: list(map(written, places)),
        symbol_counts: lambda counts: {texts[symbol]: count for symbol, count in counts.items()},
    }
    return Section({"name": rule.name} | write_fields(rule, writers))

"""Files of `VideoSlot`s: how each kind of value looks in TOML. The keys are the settings."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from .._core import SlotMachine
from .._settings import checks, video
from .._video import VideoSlot
from . import slot
from .fields import Readers, Writers, read_fields, write_fields
from .reels import ReelReader
from .slot import COMMON_KEYS, read_identity, write_identity
from .tables import Section, Table, as_list, as_table, choices, prefix_errors
from .values import read_number, read_symbol, spellings, write_number


def read(table: Table, path: Path) -> VideoSlot:
    file = _GameFile(path)
    readers: Readers = {
        checks.symbol: file.symbol,
        checks.strips: file.strips,
        checks.pay_table: file.pay_table,
        checks.drawn: _drawn,
        video.times_cost: _drawn_by_count,
        video.awards: _drawn_by_count,
        video.wins: _wins,
        video.line_payout: file.machine,
    }
    arguments = read_fields(VideoSlot, table, readers, COMMON_KEYS)
    file.check_reels()
    return VideoSlot(**arguments | read_identity(table, path))


class _GameFile:
    """Notes the symbols that a file names, which tell a sheet's reels from its other cells."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._named: list[str] = []
        self._on_reels: dict[str, None] = {}

    @cached_property
    def _reader(self) -> ReelReader:
        return ReelReader(self._path, self._named)

    def strips(self, value: object, key: str) -> list[Any]:
        reels = self._reader.read(value)
        self._on_reels |= {symbol: None for reel in reels for symbol in reel}
        return reels

    def check_reels(self) -> None:
        """Refuses the reels of another game, of which `VideoSlot` would only warn."""
        if self._named and self._on_reels and self._on_reels.keys().isdisjoint(self._named):
            hint = choices(self._named[0], self._on_reels)
            raise ValueError(f"no reel has {self._named[0]!r} or any other of its symbols{hint}")

    def symbol(self, value: object, key: str) -> str:
        self._named.append(read_symbol(value, key))
        return self._named[-1]

    def pay_table(self, value: object, key: str) -> Table:
        rows = as_table(value, key)
        self._named += rows
        with prefix_errors(f"[{key}]"):
            return {symbol: _by_count(row, repr(symbol)) for symbol, row in rows.items()}

    def machine(self, value: object, key: str) -> SlotMachine:
        table = as_table(value, key)
        with prefix_errors(f"[{key}]"):
            return slot.read(table, self._path)


def _by_count(value: object, what: str) -> dict[int, Any]:
    """A table such as `{ 3 = 10 }`, whose keys TOML gives as text."""
    table = as_table(value, what)
    for key in table:
        if not re.fullmatch(r"[1-9][0-9]{0,8}", key):
            raise ValueError(
                f"{what} must map counts from 1 up, as in {{ 3 = 10, 4 = 50 }}, "
                f"but has {key!r:.100}"
            )
    return {int(key): amount for key, amount in table.items()}


def _drawn(value: Any, what: str) -> Any:
    """A number, or a table from values to weights."""
    if not isinstance(value, dict):
        return read_number(value)
    if any(isinstance(weight, dict) for weight in value.values()):
        raise ValueError(f'in {what}, a value with a point needs quotes, as in {{ "0.5" = 3 }}')
    weights = {read_number(key): _drawn(weight, what) for key, weight in value.items()}
    if len(weights) < len(value):
        raise ValueError(f"{what} has the same value twice")
    return weights


def _drawn_by_count(value: object, key: str) -> dict[int, Any]:
    return {count: _drawn(it, f"{key}[{count}]") for count, it in _by_count(value, key).items()}


def _wins(value: object, key: str) -> list[Any]:
    wins = as_list(value, key, 'a list of pairs, such as [["Queen", 5]]')
    for win in wins:
        if isinstance(win, list) and win:
            win[0] = read_symbol(win[0], f"a symbol in {key}")
    return wins


def write(game: VideoSlot) -> Table:
    free = game.free_spins or video.FreeSpins()
    texts = spellings([*game.reels, *(free.reels or ()), game.pays, free.pays or ()])
    writers: Writers = {
        checks.symbol: texts.get,
        checks.strips: lambda reels: [[texts[symbol] for symbol in reel] for reel in reels],
        checks.pay_table: lambda pays: Section({texts[name]: row for name, row in pays.items()}),
        checks.drawn: _written,
        video.times_cost: _written,
        video.awards: _written,
        video.wins: lambda wins: [[texts[symbol], count] for symbol, count in wins],
        video.line_payout: _write_machine,
    }
    identity = write_identity(game.name, game.seed)
    keys = identity | write_fields(game, writers) | identity
    return {**keys, "pays": keys.get("pays", Section())}


def _write_machine(payout: object) -> Section:
    if not isinstance(payout, SlotMachine):
        raise ValueError(
            "its lines have their own payout, and a file cannot hold code; "
            "give a SlotMachine with rules as the payout instead, or use pickle"
        )
    return Section(slot.write(payout))


def _written(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {_written(key): _written(entry) for key, entry in value.items()}
    return write_number(value)

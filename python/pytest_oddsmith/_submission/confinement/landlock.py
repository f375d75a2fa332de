"""Landlock: the files that a process may open, and the processes that it may reach."""

from __future__ import annotations

import contextlib
import functools
import os
import re
import stat
import struct
import sys
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from . import kernel

assert sys.platform == "linux"

SCOPES_SIGNALS = 6  # the first version that does
_EXECUTE, _WRITE, _READ, _LIST, _TRUNCATE = 1, 2, 4, 8, 1 << 14
_MAKE_DEVICES = 1 << 6 | 1 << 11
_FOR_A_FILE = _EXECUTE | _WRITE | _READ | _TRUNCATE


@functools.cache
def version() -> int:
    """Of the kernel's interface; 0 where there is none."""
    try:
        return kernel.call("landlock_create_ruleset", None, 0, 1)
    except OSError:
        return 0


def make_ruleset(
    writable: Iterable[Path],
    readable: Iterable[Path],
    listable: Iterable[Path],
    private: Collection[Path],
    held: contextlib.ExitStack,
) -> int:
    """A descriptor for rules that allow these paths, and what is beneath them, and no others.

    What is `private` is left out of any readable folder that holds it. The paths have no links.
    The rules hold until `held` is closed.
    """
    rights = (1 << {1: 13, 2: 14}.get(version(), 15)) - 1
    tcp = 3 if version() >= 4 else 0
    scopes = 3 if version() >= SCOPES_SIGNALS else 0
    ruleset = kernel.call("landlock_create_ruleset", struct.pack("QQQ", rights, tcp, scopes), 24, 0)
    held.callback(os.close, ruleset)
    for path in writable:
        _allow(ruleset, path, rights & ~_MAKE_DEVICES, held)
    hidden = set(map(str, private))
    above = {str(parent) for path in private for parent in path.parents}
    for root in readable:
        for part in _parts(str(root), hidden, above):
            _allow(ruleset, part, _EXECUTE | _READ | _LIST, held)
    for path in listable:
        if path not in private:
            _allow(ruleset, path, _LIST, held)
    return ruleset


def enforce(ruleset: int) -> None:
    kernel.call("landlock_restrict_self", ruleset, 0)


def _parts(path: str, hidden: set[str], above: set[str]) -> Iterator[str]:
    """Rules can only allow, so a folder with something hidden in it is allowed piece by piece."""
    if path in hidden:
        return
    if path not in above:
        yield path
        return
    with contextlib.suppress(OSError), os.scandir(path) as entries:
        for entry in entries:
            if not entry.is_symlink():
                yield from _parts(entry.path, hidden, above)


def _allow(ruleset: int, path: str | Path, rights: int, held: contextlib.ExitStack) -> None:
    try:
        descriptor = os.open(path, os.O_PATH)
    except OSError:  # few systems have every path that is listed
        return
    try:
        status = os.fstat(descriptor)
        if status.st_dev in _9p_devices():
            held.callback(os.close, os.dup(descriptor))
        if not stat.S_ISDIR(status.st_mode):
            rights &= _FOR_A_FILE
        if rights:
            kernel.call("landlock_add_rule", ruleset, 1, struct.pack("=Qi", rights, descriptor), 0)
    finally:
        os.close(descriptor)


@functools.cache
def _9p_devices() -> set[int]:
    """On 9p, as under WSL2's /mnt/c, a rule holds only while its path is kept open."""
    mounts = Path("/proc/self/mountinfo").read_bytes()
    numbers = re.findall(rb"^\d+ \d+ (\d+):(\d+) .* - 9p ", mounts, re.MULTILINE)
    return {os.makedev(int(major), int(minor)) for major, minor in numbers}

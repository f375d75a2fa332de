"""Bounding the processes and the disk that a confined process group uses."""

from __future__ import annotations

import contextlib
import os
import select
import signal
import stat
import sys
import threading
import time
from collections.abc import Iterator
from pathlib import Path

from . import seccomp

assert sys.platform == "linux"

MOST_PROCESSES = 32
MOST_THREADS = 256
MOST_MEGABYTES = 256
MOST_FILES = 10_000
_SECONDS_BETWEEN_LOOKS = 0.05


class ResourceMonitor:
    """A thread that answers each `fork`, and ends the group if its folder grows too large.

    It keeps `held` open until the group is ended.
    """

    def __init__(
        self, group: int, folder: Path, listener: int | None, held: contextlib.ExitStack
    ) -> None:
        self._held = held
        self.breach = ""  # completes the sentence "Your code ..."
        self._group, self._folder, self._listener = group, folder, listener
        self._has_forked = listener is None
        self._is_over = False
        threading.Thread(target=self._run, daemon=True).start()

    def end(self) -> None:
        self._is_over = True
        self._held.close()

    def _run(self) -> None:
        poll = select.poll()
        if self._listener is not None:
            poll.register(self._listener, select.POLLIN)
        next_look = time.monotonic() + _SECONDS_BETWEEN_LOOKS
        try:
            while not self._is_over and not self.breach:
                for listener, events in poll.poll(1000 * _SECONDS_BETWEEN_LOOKS):
                    if not events & select.POLLIN:
                        return  # the last of its processes has gone
                    seccomp.answer(listener, self._has_room)
                if time.monotonic() >= next_look:
                    self.breach = self._look_at_disk()
                    next_look = time.monotonic() + _SECONDS_BETWEEN_LOOKS
            if not self._is_over:
                with contextlib.suppress(OSError):
                    os.killpg(self._group, signal.SIGKILL)
        finally:
            if self._listener is not None:
                os.close(self._listener)

    def _members(self) -> list[int]:
        if not self._has_forked:
            return [self._group]
        members = []
        for pid in map(int, filter(str.isdigit, os.listdir("/proc"))):
            with contextlib.suppress(OSError):
                if os.getpgid(pid) == self._group:
                    members.append(pid)
        return members

    def _has_room(self, is_thread: bool) -> bool:
        self._has_forked |= not is_thread
        members = self._members()
        threads = sum(len(_listing(f"/proc/{pid}/task")) for pid in members)
        return threads < MOST_THREADS and (is_thread or len(members) < MOST_PROCESSES)

    def _look_at_disk(self) -> str:
        sizes = {}
        try:
            for count, file in enumerate(self._files(), 1):
                sizes[file.st_dev, file.st_ino] = file.st_blocks * 512
                if count > MOST_FILES:
                    return f"made more than {MOST_FILES:,} files"
        except OSError:
            return "made a folder that cannot be read"
        if sum(sizes.values()) > MOST_MEGABYTES * 2**20:
            return f"filled its folder with more than {MOST_MEGABYTES} MB of files"
        return ""

    def _files(self) -> Iterator[os.stat_result]:
        """Those in the folder, and those that are deleted but still open."""
        gone = contextlib.suppress(FileNotFoundError, NotADirectoryError)
        folders = [str(self._folder)]
        while folders:
            with gone, os.scandir(folders.pop()) as entries:
                for entry in entries:
                    with gone:
                        yield entry.stat(follow_symlinks=False)
                        if entry.is_dir(follow_symlinks=False):
                            folders.append(entry.path)
        for pid in self._members():
            for descriptor in _listing(f"/proc/{pid}/fd"):
                with contextlib.suppress(OSError):
                    file = os.stat(f"/proc/{pid}/fd/{descriptor}")
                    if stat.S_ISREG(file.st_mode) and file.st_nlink == 0:
                        yield file


def _listing(folder: str) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:  # the process has ended
        return []

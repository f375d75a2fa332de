"""Takes over the terminal for a game: single keys in, whole screens out."""

from __future__ import annotations

import os
import re
import shutil
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import takewhile

# To the second screen with no cursor, and back.
ENTER, LEAVE = "\x1b[?1049h\x1b[?25l", "\x1b[?25h\x1b[?1049l"

#: Ctrl-C, Ctrl-D and Ctrl-\ end the keys.
ENDS = ("\x03", "\x04", "\x1c")

# A special key is a sequence that starts with Escape; its last letter tells the arrows apart.
_KEY = re.compile(rb"\x1b(?:\[\[?|O)[0-?]*[ -/]*[@-~]|.", re.DOTALL)
_UNFINISHED = re.compile(rb"\x1b(?:(?:\[\[?|O)[0-?]*[ -/]*)?")


def posix_keys(read: Callable[[], bytes]) -> Iterator[str]:
    """The keys in a terminal's bytes, which may come split anywhere, until `read` gives none."""
    pending = b""
    while more := read():
        pending += more
        while not _UNFINISHED.fullmatch(pending) and (match := _KEY.match(pending)):
            key, pending = match[0], pending[match.end() :]
            if len(key) == 1:
                yield key.decode("latin-1")
            elif key.endswith((b"C", b"D")) and not key.startswith(b"\x1b[["):
                yield "left" if key.endswith(b"D") else "right"


def windows_keys(read: Callable[[], str]) -> Iterator[str]:
    """The keys in a Windows console's letters, where a special key is a prefix and a code."""
    while letter := read():
        if letter not in "\0\xe0":
            yield letter
        elif arrow := {"K": "left", "M": "right"}.get(read()):
            yield arrow


if sys.platform == "win32":

    @contextmanager
    def _keyboard() -> Iterator[Iterator[str]]:
        import ctypes
        import msvcrt
        from ctypes import wintypes

        kernel = ctypes.windll.kernel32
        console = wintypes.HANDLE(msvcrt.get_osfhandle(sys.stdout.fileno()))
        mode = wintypes.DWORD()
        kernel.GetConsoleMode(console, ctypes.byref(mode))
        try:
            kernel.SetConsoleMode(console, mode.value | 4)  # Obey escape sequences.
            yield windows_keys(msvcrt.getwch)
        finally:
            kernel.SetConsoleMode(console, mode.value)

else:

    @contextmanager
    def _keyboard() -> Iterator[Iterator[str]]:
        import termios

        terminal = sys.stdin.fileno()
        saved, modes = termios.tcgetattr(terminal), termios.tcgetattr(terminal)
        # Without ISIG, Ctrl-C is a key, and Ctrl-Z cannot leave the shell on our screen.
        modes[3] &= ~(termios.ECHO | termios.ICANON | termios.ISIG)
        modes[6][termios.VMIN], modes[6][termios.VTIME] = 1, 0
        # Being killed then unwinds through `finally`, like any other way out.
        on_kill = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
        try:
            termios.tcsetattr(terminal, termios.TCSANOW, modes)
            yield posix_keys(lambda: os.read(terminal, 64))
        finally:
            signal.signal(signal.SIGTERM, on_kill)
            with suppress(termios.error):  # The terminal may have gone.
                termios.tcsetattr(terminal, termios.TCSAFLUSH, saved)


def has_terminal() -> bool:
    return all(stream is not None and stream.isatty() for stream in (sys.stdin, sys.stdout))


@contextmanager
def full_screen() -> Iterator[Iterator[str]]:
    """Gives the keys as they are pressed: "left" and "right" for the arrows, else a letter.

    However the block is left, the terminal is put back as it was.
    """
    with _keyboard() as keys:
        try:
            print(ENTER, end="", flush=True)
            yield takewhile(lambda key: key not in ENDS, keys)
        finally:
            print(LEAVE, end="", flush=True)


def show(text: str) -> None:
    """Draws over the screen. What does not fit is cut from the top and the right."""
    columns, rows = shutil.get_terminal_size()
    lines = [f"\x1b[K{line[:columns]}" for line in text.split("\n")[-rows:]]
    print("\x1b[H" + "\n".join(lines) + "\x1b[J", end="", flush=True)

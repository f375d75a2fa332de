"""Takes over the terminal for a game: single keys in, whole screens out."""

from __future__ import annotations

import asyncio
import shutil
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import takewhile

from prompt_toolkit.input import Input, create_input
from prompt_toolkit.keys import Keys
from prompt_toolkit.output import create_output

# The escape codes that switch to the terminal's alternate screen and hide the cursor, and back.
ENTER, LEAVE = "\x1b[?1049h\x1b[?25l", "\x1b[?25h\x1b[?1049l"

#: The keys that quit any game.
QUIT_KEYS = ("q", "Q", Keys.ControlC, Keys.ControlD, Keys.ControlBackslash)


def read_keys(keyboard: Input) -> Iterator[str]:
    """A letter for each key, or a name such as "left", until the terminal is closed."""

    async def wait() -> None:
        ready = asyncio.Event()
        with keyboard.attach(ready.set):
            await ready.wait()

    while not keyboard.closed:
        asyncio.run(wait())
        for press in keyboard.read_keys():
            yield press.key.value if isinstance(press.key, Keys) else press.key


@contextmanager
def full_screen() -> Iterator[Iterator[str]]:
    """Gives the keys as they are pressed. On any way out, the terminal is put back as it was."""
    keyboard = create_input()
    # SIGTERM is turned into SystemExit, so that `finally` puts the terminal back then too.
    earlier_handler = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    with keyboard.raw_mode():
        try:
            _write(ENTER)
            yield takewhile(lambda key: key not in QUIT_KEYS, read_keys(keyboard))
        finally:
            _write(LEAVE)
            signal.signal(signal.SIGTERM, earlier_handler)


def show(text: str) -> None:
    """Draws over the screen. What does not fit is cut from the top and the right."""
    columns, rows = shutil.get_terminal_size()
    lines = [f"\x1b[K{line[:columns]}" for line in text.split("\n")[-rows:]]
    _write("\x1b[H" + "\r\n".join(lines) + "\x1b[J")


def _write(codes: str) -> None:
    screen = create_output()  # This also turns on escape codes in a Windows console.
    screen.write_raw(codes)
    screen.flush()

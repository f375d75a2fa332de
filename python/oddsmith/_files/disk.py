"""Reads files as people save them, and writes them whole or not at all."""

from __future__ import annotations

import os
import re
import shutil
import sys
from pathlib import Path

from .._core import decode
from .tables import Table

#: The largest file that is read, in bytes.
MAX_SIZE = 500_000_000

#: The start of a key of 30 parts. tomllib needs memory for the square of their number.
_DEEP_KEY = re.compile(
    r"""^[ \t\[]*(?:(?:[\w-]+|"(?:[^"\\\n]|\\.)*"|'[^'\n]*')[ \t]*\.[ \t]*){30}""", re.MULTILINE
)


def read_bytes(path: Path, limit: int) -> bytes:
    data = bytearray()
    with path.open("rb") as file:
        while part := file.read(1 << 20):
            data += part
            if len(data) > limit:
                raise ValueError(f"it is larger than {limit // 10**6} MB")
    return bytes(data)


def read_text(path: Path, limit: int = MAX_SIZE) -> str:
    """A file's text, with line ends made `\\n`.

    A game has too few words to detect a language from, and its `£` could as well be a Polish `Ł`.
    So the encoding of a Western country wins in doubt.
    """
    return checked_text(decode(read_bytes(path, limit), "uk"))


def checked_text(text: str) -> str:
    if "\0" in text:
        raise ValueError("it is not a text file; save it as plain text in UTF-8")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_toml(path: Path) -> Table:
    """A TOML file's keys and values."""
    if sys.version_info >= (3, 11):
        import tomllib
    else:
        import tomli as tomllib

    text = read_text(path)
    if _DEEP_KEY.search(text):
        raise ValueError("its lists or tables are nested too deeply")
    try:
        table = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise ValueError(f"it is not valid TOML: {error}{_hint(text, str(error))}") from None
    if not table:
        raise ValueError("it is empty")
    return table


def _hint(text: str, error: str) -> str:
    """Names what a word processor or a web page has slipped into the line that an error is in."""
    place = re.search(r"line (\d+)", error)
    line = text.split("\n")[int(place[1]) - 1 if place else -1]
    if re.search("[\u2018\u2019\u201c\u201d\u201e]", line):
        return '; that line has curly quotes, where TOML needs straight ones (")'
    if re.search("[\u00a0\u2000-\u200b\u202f\u3000\ufeff]", line):
        return "; that line has a no-break or invisible space, so type it again"
    if re.search(r'"[^"]*\\', line):
        return "; in quotes a backslash starts an escape, so write a path with /"
    return ""


def write_whole(path: Path, content: str | bytes) -> None:
    """Writes a draft beside `path`, and then puts it in its place in one step."""
    target = Path(os.path.realpath(path))  # A link stays a link.
    draft = target.parent / f".oddsmith-{os.urandom(8).hex()}.tmp"
    data = content.encode() if isinstance(content, str) else content
    try:
        if target.exists():
            if not target.is_file():  # A device or a pipe must not be replaced.
                target.write_bytes(data)
                return
            target.open("ab").close()  # Nor must a read-only file.
        try:
            with draft.open("xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None

"""Reading what was handed in, as files, folders and zips, into memory and within limits."""

from __future__ import annotations

import contextlib
import functools
import io
import os
import re
import shutil
import stat
import tempfile
import unicodedata
import zipfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, NoReturn

from .._errors import SetupError, SubmissionError

MOST_MEGABYTES = 50
MOST_FILES = 2000
DEEPEST_ZIP = 3
_CLUTTER = {"__macosx", "__pycache__", "node_modules", "site-packages", "venv"}
_CLUTTER |= {"desktop.ini", "thumbs.db"}


@dataclass(frozen=True)
class Entry:
    """A file on disk or in a zip, not yet read. A folder has nothing to `open`."""

    path: str
    open: Callable[[], IO[bytes]] | None


def is_clutter(path: str) -> bool:
    """Whether an editor, a tool or the operating system left this file, and not a student."""
    return any(
        part.lower() in _CLUTTER or (part.startswith(".") and part not in (".", ".."))
        for part in path.split("/")
    )


def escapes(path: str) -> bool:
    return ".." in path.split("/") or bool(re.match(r"/|[A-Za-z]:/", path))


def folder_entries(folder: Path, *, deep: bool = True) -> Iterator[Entry]:
    """What a folder holds. Links are left out: one could point at the teacher's solution.

    A folder that cannot be listed holds one file, `*`, which cannot be opened.
    """
    errors: list[OSError] = []
    for parent, folders, files in os.walk(folder, onerror=errors.append):
        folders[:] = sorted(name for name in folders if deep and not is_clutter(name))
        for name in [*folders, *sorted(files)]:
            path = Path(parent, name)
            relative = _tidy(path.relative_to(folder).as_posix())
            if name in folders:
                yield Entry(relative, None)
            elif path.is_file() and not path.is_symlink():
                yield Entry(relative, _opener(path))
    for error in errors:
        if Path(error.filename) == folder:
            _give_up(error)
        inside = Path(error.filename, "*").relative_to(folder)
        yield Entry(_tidy(inside.as_posix()), functools.partial(_give_up, error))


def _give_up(error: OSError) -> NoReturn:
    """The cause is the teacher's permissions or disk, and not what was handed in."""
    raise SetupError(f"{error.filename} cannot be read: {error.strerror}") from error


def _opener(path: Path) -> Callable[[], IO[bytes]]:
    def open_it() -> IO[bytes]:
        try:
            return path.open("rb")
        except OSError as error:
            _give_up(error)

    return open_it


def zip_entries(archive: zipfile.ZipFile) -> Iterator[Entry]:
    for member in archive.infolist():
        name = member.filename
        if not member.flag_bits & 0x800:  # macOS writes UTF-8 names without saying so
            with contextlib.suppress(UnicodeError):
                name = name.encode("cp437").decode()
        name = _tidy(name)
        opener = None if name.endswith("/") else functools.partial(_unzip, archive, member)
        yield Entry(name.rstrip("/"), opener)


def _unzip(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    # zipfile unpacks any other method whole, however little is asked for.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError("its compression is unusual; zip it again with Deflate")
    return archive.open(member)


def _tidy(name: str) -> str:
    name = name.encode(errors="replace").decode().replace("\\", "/")
    return unicodedata.normalize("NFC", re.sub(r"(?<![^/])\./", "", name))


def read_submission(path: Path, *, deep: bool = True) -> dict[str, bytes]:
    """The files of a submission that is one file, a folder or a zip, by relative path.

    Unless `deep`, the folders and zips inside a folder are left alone.
    """
    if path.is_dir():
        entries = folder_entries(path, deep=deep)
        return read_entries(e for e in entries if deep or not e.path.lower().endswith(".zip"))
    return read_entries([Entry(_tidy(path.name).lstrip("."), _opener(path))])


def read_entries(entries: Iterable[Entry]) -> dict[str, bytes]:
    """Read the files, with the contents of any zip in place of the zip."""
    files: dict[str, bytes] = {}
    room = MOST_MEGABYTES * 2**20
    count = 0

    def read(entries: Iterable[Entry], prefix: str, depth: int) -> None:
        nonlocal room, count
        for entry in entries:
            if escapes(entry.path):
                raise SubmissionError(f"Refused: the zip holds {entry.path}, outside its folder.")
            if entry.open is None or is_clutter(entry.path):
                continue
            path = prefix + entry.path
            try:
                with entry.open() as file:
                    data = file.read(room + 1)  # a zip's own word on sizes is not trusted
                room, count = room - len(data), count + 1
                if room < 0:
                    raise SubmissionError(f"Refused: it unpacks to more than {MOST_MEGABYTES} MB.")
                if count > MOST_FILES:
                    raise SubmissionError(f"Refused: it holds more than {MOST_FILES:,} files.")
                if not _is_zip(path, data):
                    files[path] = data
                elif depth == DEEPEST_ZIP:
                    raise SubmissionError(f"Refused: zips are nested more than {depth} deep.")
                else:
                    with zipfile.ZipFile(io.BytesIO(data)) as archive:
                        # Two zips may hold the same names, so any but the first gets a folder.
                        folder = f"{path}.d/" if files else ""
                        read(zip_entries(archive), folder, depth + 1)
            except (SetupError, SubmissionError):
                raise
            except Exception as error:  # zipfile and its codecs have many ways to say "damaged"
                raise SubmissionError(f"{path} cannot be read: {error}") from error

    read(entries, "", 0)
    return files


def _is_zip(path: str, data: bytes) -> bool:
    """Documents and jars are zips inside, but hold no code to grade."""
    suffix = os.path.splitext(path)[1].lower()
    return suffix == ".zip" or (suffix in ("", ".py", ".java") and data.startswith(b"PK\x03\x04"))


def require_room() -> None:
    """Code that fails on a full disk is not at fault, so this gives no score."""
    if shutil.disk_usage(tempfile.gettempdir()).free < 2**20:
        raise SetupError(
            f"the temporary folder {tempfile.gettempdir()} is full; free some space there, or set "
            "TMPDIR to another folder"
        )


def write_files(files: dict[str, bytes], folder: Path) -> None:
    for path, data in files.items():
        target = folder.joinpath(*portable(path).split("/"))
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(data)
        except (FileExistsError, IsADirectoryError, NotADirectoryError) as error:
            raise SubmissionError(f"{path} is both a file and a folder.") from error
        except OSError:
            require_room()
            raise


def zipped(files: dict[str, bytes]) -> bytes:
    """A zip whose scripts can be run. It has no dates, so the same files give the same bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            member = zipfile.ZipInfo(name)
            member.create_system = 3  # Unix, or the mode below means nothing
            mode = 0o755 if data.startswith(b"#!") else 0o644
            member.external_attr = (stat.S_IFREG | mode) << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def portable(path: str) -> str:
    """The relative path, changed as little as lets every operating system store it."""
    parts = []
    for part in filter(None, path.split("/")):
        part = re.sub(r'[\x00-\x1f<>:"\\|?*]|[. ]$', "_", part)
        part = re.sub(r"(?i)^(con|prn|aux|nul|com\d|lpt\d)(?=\.|$)", r"\1_", part)
        parts.append(part.encode()[-200:].decode(errors="ignore"))
    return "/".join(parts)

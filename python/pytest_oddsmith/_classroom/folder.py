"""The gradebook's folder: one run at a time, no file half written, and no edit overwritten."""

from __future__ import annotations

import contextlib
import hashlib
import itertools
import json
import os
import shutil
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import filelock

from .._errors import SetupError
from .adjustments import ADJUSTMENTS, HEADER
from .gradebook import GRADES
from .imports import IMPORT_FILES
from .records import FORMAT, Ledger
from .sheets import write_sheet

_OWN = ".oddsmith"
LEDGER = f"{_OWN}/marks.json"


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def read_ledger(out: Path) -> Ledger | None:
    """The ledger of the gradebook in `out`. None if it is missing or damaged."""
    try:
        fields = json.loads((out / LEDGER).read_bytes())
        if fields["format"] <= FORMAT:
            return Ledger.from_json(fields)
    except (FileNotFoundError, NotADirectoryError, ValueError, LookupError, TypeError):
        return None
    raise SetupError(f"{out} was written by a later oddsmith; upgrade, or give another --out")


class Folder:
    def __init__(self, path: Path, tell: Callable[[str], None]) -> None:
        self.path = path
        self.tell = tell
        self._drafts = path / _OWN / "drafts"
        self._serial = itertools.count()
        self._backup: Path | None = None

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other runs out. The system frees the lock when the process ends, however it ends."""
        lock = filelock.FileLock(self.path / _OWN / "lock")
        try:
            lock.acquire(blocking=False)
        except filelock.Timeout:
            raise SetupError(
                f"another run is grading into {self.path}; wait until it has ended"
            ) from None
        try:
            yield
        finally:
            shutil.rmtree(self._drafts, ignore_errors=True)
            lock.release()

    def contents(self) -> list[str]:
        """The files of a gradebook that are here, whoever wrote them."""
        names = [GRADES, "faults.csv", *IMPORT_FILES, ADJUSTMENTS, LEDGER]
        names += [f"feedback/{path.name}" for path in sorted(self.path.glob("feedback/*.txt"))]
        return [name for name in names if (self.path / name).is_file()]

    def has_adjustments(self, ledger: Ledger) -> bool:
        """Whether to read adjustments.csv. Once it has been claimed, it waits to be emptied."""
        return self._digest_of(ADJUSTMENTS) not in ("", *ledger.file_digests.get(ADJUSTMENTS, []))

    def back_up(self, names: list[str]) -> Path:
        """Copy files to this run's backup, which is a folder laid out like the gradebook."""
        if self._backup is None or any((self._backup / name).exists() for name in names):
            stamp = time.strftime("%Y-%m-%d_%H-%M-%S")
            paths = (self.path / "backups" / f"{stamp}{'+' * n}" for n in itertools.count())
            self._backup = next(path for path in paths if not path.exists())
        for name in names:
            data = (self.path / name).read_bytes()
            backup_name = (self._backup / name).relative_to(self.path).as_posix()
            self._put(self._draft(backup_name, data), backup_name)
        return self._backup

    def claim(self, ledger: Ledger, names: list[str]) -> None:
        """Count these files as the grader's own, so that `publish` may replace or remove them."""
        for name in names:
            if name != LEDGER:
                ledger.file_digests[name] = [self._digest_of(name)]

    def publish(self, ledger: Ledger, files: dict[str, bytes]) -> None:
        """Store the ledger, and make the folder show `files`.

        No system replaces several files in one step. So all are drafted first; those about to
        change are taken away; grades.csv is replaced; and then the others come back. Wherever that
        is cut short, grades.csv is whole and no file disagrees with it, and the next run writes
        what is missing.
        """
        if ADJUSTMENTS in ledger.file_digests or not (self.path / ADJUSTMENTS).exists():
            files = files | {ADJUSTMENTS: write_sheet([HEADER])}
        wanted = {name: digest(data) for name, data in files.items()}
        outdated, edited = self._changes(ledger, wanted)
        final_digests = {name: [wanted[name]] for name in wanted if name != ADJUSTMENTS}
        if edited:
            self._keep_edits(edited)
        # Until the end, both the old and the new text of a file count as the grader's.
        ledger.file_digests |= {
            name: [wanted.get(name, ""), found] for name, found in outdated.items()
        }
        self._store(ledger)

        drafts = {name: self._draft(name, files[name]) for name in outdated if name in files}
        set_aside = {}
        try:
            for name, found in outdated.items():
                if found and name != GRADES:
                    aside = self._drafts / str(next(self._serial))
                    with self._naming(name):
                        self._drafts.mkdir(exist_ok=True)
                        os.replace(self.path / name, aside)
                    set_aside[name] = aside
            if GRADES in drafts:
                self._put(drafts.pop(GRADES), GRADES)
        except OSError:
            # On Windows, a file that is open in Excel can be neither moved nor replaced.
            for name, aside in set_aside.items():
                self._put(aside, name)
            raise
        for name, draft in drafts.items():
            self._put(draft, name)
        if ledger.file_digests != final_digests:
            ledger.file_digests = final_digests
            self._store(ledger)

    def _changes(self, ledger: Ledger, wanted: dict[str, str]) -> tuple[dict[str, str], list[str]]:
        """The files that must change, with the digests that they have now, and the edited ones."""
        outdated, edited = {}, []
        for name in sorted({*wanted, *ledger.file_digests}):
            found, written = self._digest_of(name), ledger.file_digests.get(name, [])
            is_edited = bool(found) and found not in written
            # What a teacher has added to a student's feedback stays until there is new feedback.
            is_current = name.startswith("feedback/") and written == [wanted.get(name)]
            if found == wanted.get(name, "") or (is_edited and (is_current or name == ADJUSTMENTS)):
                continue
            outdated[name] = found
            if is_edited:
                edited.append(name)
        return outdated, edited

    def _keep_edits(self, names: list[str]) -> None:
        backup = self.back_up(names)
        for name in names:
            advice = (
                f" A correction lasts if it is in {ADJUSTMENTS}." if name.endswith(".csv") else ""
            )
            self.tell(f"{name} had been edited, and is kept as {backup / name}.{advice}")

    def _digest_of(self, name: str) -> str:
        try:
            return digest((self.path / name).read_bytes())
        except FileNotFoundError:
            return ""

    def _store(self, ledger: Ledger) -> None:
        self._put(self._draft("", ledger.to_json()), LEDGER)

    def _draft(self, name: str, data: bytes) -> Path:
        draft = self._drafts / str(next(self._serial))
        with self._naming(name):
            self._drafts.mkdir(exist_ok=True)
            with draft.open("wb") as file:
                file.write(data)
                if not name.startswith(
                    "feedback/"
                ):  # feedback can be written again from the ledger
                    file.flush()
                    os.fsync(file.fileno())
        return draft

    def _put(self, draft: Path, name: str) -> None:
        with self._naming("" if name == LEDGER else name):
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
            os.replace(draft, self.path / name)

    @contextlib.contextmanager
    def _naming(self, name: str) -> Iterator[None]:
        """Have an error name the file that the teacher knows, and not its draft."""
        try:
            yield
        except OSError as error:
            raise OSError(error.errno, error.strerror, str(self.path / name)) from None

"""Telling whose files are whose in a class's download."""

from __future__ import annotations

import contextlib
import functools
import io
import os
import re
import zipfile
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import takewhile
from pathlib import Path
from typing import IO

from .._errors import SetupError, SubmissionError
from .._submission.sources import decode, has_code
from .._submission.unpacking import (
    MOST_MEGABYTES,
    Entry,
    escapes,
    folder_entries,
    is_clutter,
    read_entries,
    zip_entries,
)
from .._words import did_you_mean, plain
from . import textbox
from .people import Person, name_key
from .platforms import PLATFORMS, check_platform, recognise

_CODE_SUFFIXES = (".py", ".pyw", ".ipynb", ".java")
#: The kinds of file in whose guise feedback can go back to Canvas, the best first.
_REPLY_SUFFIXES = (".py", ".pyw", ".java", ".txt", ".ipynb", ".zip")
#: A file, and what its path says.
_Found = tuple[Entry, dict[str, str]]


@dataclass
class Student:
    """One student's part of a download: the attempt that counts."""

    name: str
    id: str = ""
    platform: str = "plain"
    files: dict[str, Entry] = field(default_factory=dict)  # by the name that the student gave
    late: bool = False
    attempt: list[int] = field(default_factory=list)  # the latest; a later one is greater
    notes: list[str] = field(default_factory=list)
    held: str = ""  # why only the teacher can grade this
    box: Entry | None = None  # the page around a text box
    receipt: Entry | None = None  # the platform's account of the attempt
    assignment: str = ""  # its name on the platform, if the download gives it
    reply: str = ""  # the name under which Canvas takes a file of feedback

    @property
    def person(self) -> Person:
        return Person.on(self.platform, self.name, self.id)

    @property
    def is_loose(self) -> bool:
        """Whether the work lies at the top of the download, and not in a folder."""
        return bool(self.files) and not any("/" in entry.path for entry in self.files.values())

    def read(self) -> tuple[dict[str, bytes], list[str]]:
        """The files to grade, and notes on them."""
        files = read_entries(replace(entry, path=path) for path, entry in self.files.items())
        if self.box:
            typed = textbox.text_of_page(_text(self.box))
        else:
            typed = textbox.text_of_receipt(_text(self.receipt)) if self.receipt else ""
        if not (pasted := textbox.as_file(typed)):
            return files, []
        if any(path.lower().endswith(_CODE_SUFFIXES) for path in files):
            return files, ["the text box has code too, which was not graded"]
        return files | pasted, ["the code was pasted into a text box"]


def _text(entry: Entry) -> str:
    assert entry.open
    with entry.open() as file:
        return decode(file.read(2**20))


@contextlib.contextmanager
def open_download(
    download: Path, platform: str | None, known: Collection[str], assignment: str
) -> Iterator[list[Student]]:
    """The students of a zip or folder, whose files can be read until the block ends."""
    with contextlib.ExitStack() as stack:
        if download.is_dir():
            entries = folder_entries(download)
        else:
            try:
                entries = zip_entries(stack.enter_context(zipfile.ZipFile(download)))
            except (zipfile.BadZipFile, UnicodeError, NotImplementedError) as error:
                raise SetupError(
                    f"{download} is no folder, and no zip that can be read; if it is the class's "
                    "zip, download it again"
                ) from error
        students = find_students(
            (Entry(e.path, e.open and functools.partial(_fetch, e, download)) for e in entries),
            zipped=not download.is_dir(),
            platform=platform,
            known=known,
            assignment=assignment,
        )
        if not students:
            raise SetupError(f"{download} holds no submissions")
        yield students


def _fetch(entry: Entry, download: Path) -> IO[bytes]:
    """Damage to the download, unlike damage inside a student's own zip, is not the student's."""
    assert entry.open
    try:
        with entry.open() as file:
            return io.BytesIO(file.read(MOST_MEGABYTES * 2**20 + 1))
    except SetupError:
        raise
    except Exception as error:  # zipfile and its codecs have many ways to say "damaged"
        cause = error.strerror if isinstance(error, OSError) and error.strerror else error
        raise SetupError(
            f"{entry.path} cannot be read from {download} ({cause}); download it again"
        ) from error


def find_students(
    entries: Iterable[Entry],
    *,
    zipped: bool,
    platform: str | None = None,
    known: Collection[str] = (),
    assignment: str = "",
) -> list[Student]:
    """Everyone in the download. `known` are the names of the students who were graded before."""
    entries = [entry for entry in entries if entry.path and not is_clutter(entry.path)]
    entries = _unwrapped(entries, zipped or platform == "classroom", known)
    if platform is None:
        platform = recognise((entry.path for entry in entries if entry.open), known)
    platform = check_platform(platform)
    if not PLATFORMS[platform].forms:
        platform = "plain"
    groups: dict[tuple[str, str, str], list[_Found]] = defaultdict(list)
    for entry in entries:
        if parts := PLATFORMS[platform].read(entry.path):
            groups[platform, parts["name"], parts.get("id", "")].append((entry, parts))
        elif platform == "plain" or (entry.open and not PLATFORMS[platform].is_extra(entry.path)):
            parts = _plain_parts(entry)
            groups["plain", parts["name"], ""].append((entry, parts))
    if groups and all(source != platform for source, _, _ in groups):
        raise SetupError(f"no file is named as {PLATFORMS[platform].title} names them; see --from")

    titles = {parts.get("assignment", "") for found in groups.values() for _, parts in found} - {""}
    title = _chosen_assignment(titles, assignment) if titles else ""
    students = [
        _student(
            Student(name, id, source, assignment=title),
            [(entry, parts) for entry, parts in found if parts.get("assignment", title) == title],
        )
        for (source, name, id), found in groups.items()
    ]
    ids = Counter(student.id for student in students if student.platform == "canvas")
    for student in students:
        if student.id and ids[student.id] > 1:  # an import would give one of them the other's mark
            student.notes.append(f"its id, {student.id}, is on another student's files too")
            student.id = student.reply = ""
        if student.platform != platform:
            student.notes.append(f"not named as {PLATFORMS[platform].title} names its files")
    _name_by_user([student for student in students if student.platform == "blackboard"], known)
    return sorted(students, key=lambda student: (student.name.casefold(), student.name, student.id))


def _plain_parts(entry: Entry) -> dict[str, str]:
    path = entry.path
    first, _, rest = path.lstrip("./").partition("/")
    is_file = not rest and entry.open is not None
    name = os.path.splitext(first)[0] if is_file else first
    file = path if is_file or escapes(path) else rest
    return {"name": name or path} | ({"file": file} if file else {})


def _chosen_assignment(titles: set[str], wanted: str) -> str:
    fits = [title for title in titles if not wanted or name_key(title) == name_key(wanted)]
    if wanted in titles or len(fits) == 1:
        return wanted if wanted in titles else fits[0]
    names = ", ".join(f'"{plain(title, one_line=True)}"' for title in sorted(titles))
    if not wanted:
        raise SetupError(
            f"the download holds several assignments; give --assignment one of {names}"
        )
    advice = plain(did_you_mean(wanted, titles)) or f"; give --assignment one of {names}"
    raise SetupError(f'the download has no assignment "{wanted}"{advice}')


def _student(blank: Student, found: list[_Found]) -> Student:
    """The student's last attempt that has code, or else the last that has files, or the last."""
    order = PLATFORMS[blank.platform].order
    times = sorted(
        {parts.get("attempt", "") for _, parts in found} or {""}, key=order, reverse=True
    )
    attempts = [
        _attempt(
            blank, [(entry, parts) for entry, parts in found if parts.get("attempt", "") == time]
        )
        for time in times
    ]
    student = attempts[0]
    if len(attempts) > 1 and not all(map(order, times)):
        student.held = f"which attempt is the latest cannot be told: {', '.join(sorted(times))}"
    elif len(attempts) > 1:
        with_files = (attempt for attempt in attempts if _file_names(attempt))
        student = next(filter(_has_code, attempts), None) or next(with_files, student)
        if left_out := set().union(*map(_file_names, attempts)) - _file_names(student):
            student.notes.append(f"not graded, from another attempt: {', '.join(sorted(left_out))}")
    student.attempt = order(times[0])
    return student


def _file_names(student: Student) -> set[str]:
    return {name for name, entry in student.files.items() if entry.open}


def _has_code(attempt: Student) -> bool:
    try:
        return has_code(attempt.read()[0])
    except SubmissionError:
        return False
    except SetupError:  # The download is damaged, and an earlier attempt must not hide that.
        return True


def _attempt(blank: Student, found: list[_Found]) -> Student:
    """The student with the files of one attempt."""
    student = replace(blank, files={}, notes=[])
    links, replies = [], {}
    for entry, parts in found:
        student.late |= "late" in parts
        if "file" in parts:
            name = parts["file"]
            taken = name in student.files and "serial" in parts
            student.files[f"{parts['serial']}_{name}" if taken else name] = entry
            if "serial" in parts:  # Canvas reads the ids in a name, and ignores the rest of it.
                suffix = os.path.splitext(name)[1].lower()
                replies[suffix] = f"{entry.path.removesuffix(name)}feedback{suffix}"
        elif "box" in parts and entry.open:
            student.box = entry
        elif "receipt" in parts and entry.open:
            student.receipt = entry
        elif "link" in parts:
            links.append(entry.path)
    if links and not student.files:
        student.held = f"a link was handed in: see {links[0]}"
    student.reply = next((replies[suffix] for suffix in _REPLY_SUFFIXES if suffix in replies), "")
    if renaming := PLATFORMS[student.platform].renaming:
        student.files = _first_names(student.files, renaming)
    return student


def _first_names(files: dict[str, Entry], renaming: str) -> dict[str, Entry]:
    """Undo the renaming of `helper.py` to `helper-1.py`, unless two files would share the name."""
    first = {name: re.sub(renaming, "", name) for name in files}
    uses = Counter(name.casefold() for name in first.values())
    named = {}
    for name, entry in files.items():
        if uses[first[name].casefold()] > 1:
            named[name] = entry
        else:
            named[first[name]] = entry
            if not name.lower().endswith((*_CODE_SUFFIXES, ".zip")):
                named[name] = entry  # code may open `level-1.txt` by that very name
    return named


def _name_by_user(students: list[Student], known: Collection[str]) -> None:
    """Blackboard joins the assignment and the user name with `_`, which both may hold.

    A receipt's first line has the user name. Failing that, what all share is the assignment.
    """
    columns = zip(*(student.name.split("_")[:-1] for student in students), strict=False)
    shared = "_".join(words[0] for words in takewhile(lambda it: len(set(it)) == 1, columns))
    for student in students:
        users = []
        with contextlib.suppress(SetupError):  # reading the student's files will tell of it
            if student.receipt:
                users = re.findall(r"\(([^()]+)\)", _text(student.receipt).partition("\n")[0])
        users += sorted(known, key=len, reverse=True) if len(students) == 1 else []
        fitting = (user for user in users if student.name.endswith(f"_{user}"))
        student.name = student.id = next(fitting, student.name.removeprefix(f"{shared}_"))


def _unwrapped(entries: list[Entry], zipped: bool, known: Collection[str]) -> list[Entry]:
    """Look inside a single folder that holds the whole class, as zipping or unzipping leaves."""
    tops = {entry.path.partition("/")[0] for entry in entries}
    if len(tops) != 1 or escapes((top := tops.pop()) or "/") or top in known:
        return entries
    inner = [replace(e, path=e.path.partition("/")[2]) for e in entries if "/" in e.path]
    if not inner or _has_known_form([entry for entry in entries if "/" in entry.path]):
        return entries
    deeper = _unwrapped(inner, False, known)
    names = {entry.path.partition("/")[0] for entry in inner}
    loose_files = [e for e in inner if e.open and "/" not in e.path and e.path[-4:] != ".zip"]
    # Otherwise it is a class of one, whose folder this is.
    is_class = _has_known_form(deeper) or (len(names) > 1 and (zipped or not loose_files))
    return deeper if is_class else entries


def _has_known_form(entries: list[Entry]) -> bool:
    return any(platform.read(entry.path) for entry in entries for platform in PLATFORMS.values())

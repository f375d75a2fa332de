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
from .._submission.sources import SUFFIXES, decode, has_code, suffix_for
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

#: Feedback goes to Canvas as a reply to one of the student's files, of the first of these types.
_REPLY_SUFFIXES = (".py", ".pyw", ".java", ".txt", ".ipynb", ".zip")
#: A file, and the parts of its path: the groups that `Platform` describes.
_Found = tuple[Entry, dict[str, str]]


@dataclass
class Student:
    """One student's part of a download: the attempt that counts."""

    name: str
    id: str = ""
    platform: str = "plain"
    files: dict[str, Entry] = field(default_factory=dict)  # by the name that the student gave
    late: bool = False
    attempt_order: list[int] = field(default_factory=list)  # the sort key of the latest attempt
    notes: list[str] = field(default_factory=list)
    hold_reason: str = ""  # why only the teacher can grade this
    text_box: Entry | None = None  # the HTML page that has what was typed on the platform
    receipt: Entry | None = None  # the platform's account of the attempt
    assignment: str = ""  # its name on the platform, if the download gives it
    reply_name: str = ""  # the file name under which Canvas accepts this student's feedback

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
        if self.text_box:
            typed = textbox.text_of_page(_text(self.text_box))
        else:
            typed = textbox.text_of_receipt(_text(self.receipt)) if self.receipt else ""
        if not (suffix := suffix_for(typed)):
            return files, []
        if any(path.lower().endswith(tuple(SUFFIXES)) for path in files):
            return files, ["the text box has code too, which was not graded"]
        pasted = {f"text_box{suffix}": typed.encode(errors="replace")}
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
    """Open an entry. Damage to the download is a `SetupError`, so it costs no student a mark."""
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
    """Everyone in the download. `known` are the names in the ledger and on the roster."""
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
            student.id = student.reply_name = ""
        if student.platform != platform:
            student.notes.append(f"not named as {PLATFORMS[platform].title} names its files")
    _name_by_user([student for student in students if student.platform == "blackboard"], known)
    return sorted(students, key=lambda student: (student.name.casefold(), student.name, student.id))


def _plain_parts(entry: Entry) -> dict[str, str]:
    """The parts of a path that no platform made: its top folder or file names the student."""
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


def _student(identity: Student, found: list[_Found]) -> Student:
    """The student's last attempt that has code, or else the last that has files, or the last."""
    attempt_key = PLATFORMS[identity.platform].attempt_key
    labels = sorted(
        {parts.get("attempt", "") for _, parts in found} or {""}, key=attempt_key, reverse=True
    )
    attempts = [
        _attempt(
            identity,
            [(entry, parts) for entry, parts in found if parts.get("attempt", "") == label],
        )
        for label in labels
    ]
    student = attempts[0]
    if len(attempts) > 1 and not all(map(attempt_key, labels)):
        student.hold_reason = (
            f"which attempt is the latest cannot be told: {', '.join(sorted(labels))}"
        )
    elif len(attempts) > 1:
        with_files = (attempt for attempt in attempts if _file_names(attempt))
        student = next(filter(_has_code, attempts), None) or next(with_files, student)
        if left_out := set().union(*map(_file_names, attempts)) - _file_names(student):
            student.notes.append(f"not graded, from another attempt: {', '.join(sorted(left_out))}")
    student.attempt_order = attempt_key(labels[0])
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


def _attempt(identity: Student, found: list[_Found]) -> Student:
    """The student with the files of one attempt."""
    student = replace(identity, files={}, notes=[])
    links, replies = [], {}
    for entry, parts in found:
        student.late |= "late" in parts
        if "file" in parts:
            name = parts["file"]
            is_taken = name in student.files and "serial" in parts
            student.files[f"{parts['serial']}_{name}" if is_taken else name] = entry
            if "serial" in parts:  # Canvas reads the ids in a name, and ignores the rest of it.
                suffix = os.path.splitext(name)[1].lower()
                replies[suffix] = f"{entry.path.removesuffix(name)}feedback{suffix}"
        elif "box" in parts and entry.open:
            student.text_box = entry
        elif "receipt" in parts and entry.open:
            student.receipt = entry
        elif "link" in parts:
            links.append(entry.path)
    if links and not student.files:
        student.hold_reason = f"a link was handed in: see {links[0]}"
    student.reply_name = next(
        (replies[suffix] for suffix in _REPLY_SUFFIXES if suffix in replies), ""
    )
    if renaming := PLATFORMS[student.platform].renaming:
        student.files = _original_names(student.files, renaming)
    return student


def _original_names(files: dict[str, Entry], renaming: str) -> dict[str, Entry]:
    """Undo the renaming of `helper.py` to `helper-1.py`, unless two files would share the name."""
    original = {name: re.sub(renaming, "", name) for name in files}
    uses = Counter(name.casefold() for name in original.values())
    renamed = {}
    for name, entry in files.items():
        if uses[original[name].casefold()] > 1:
            renamed[name] = entry
        else:
            renamed[original[name]] = entry
            if not name.lower().endswith((*SUFFIXES, ".zip")):
                renamed[name] = entry  # code may open `level-1.txt` by that very name
    return renamed


def _name_by_user(students: list[Student], known: Collection[str]) -> None:
    """Cut each name from Blackboard, "assignment_user", down to the user name. Both may hold a `_`.

    The user name is in the first line of a receipt. Failing that, a lone student is matched with
    the `known` names, and otherwise the prefix that all students share is the assignment.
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
    # A folder that is not a class is the folder of the download's only student.
    is_class = _has_known_form(deeper) or (len(names) > 1 and (zipped or not loose_files))
    return deeper if is_class else entries


def _has_known_form(entries: list[Entry]) -> bool:
    return any(platform.read(entry.path) for entry in entries for platform in PLATFORMS.values())

"""How each platform names the files of a class's download. A new platform is a row of the table."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import PurePosixPath

from .._errors import SetupError
from .._words import did_you_mean, plain


@dataclass(frozen=True)
class Platform:
    """`forms` are regular expressions. The first to match a whole path gives it these groups:

    `name` and `id` are the student's, and `file` is what the student called it. `late` is there
    if it was. `attempt` tells attempts apart, `serial` is a number that no two files share, and a
    `box` is a page around what was typed into a text box. A `link` points to work elsewhere, and a
    `receipt` is the platform's own account of an attempt. `assignment` is there if a download can
    hold several.
    """

    title: str
    forms: tuple[str, ...] = ()
    #: The sort key of an `attempt`, by which a later one is greater. Empty if it cannot be read.
    attempt_key: Callable[[str], list[int]] = lambda attempt: list(
        map(int, re.findall(r"\d+", attempt))
    )
    #: A pattern for the platform's own files, which are no student's work.
    extras: str = ""
    #: A pattern for what it adds to the name of a file that is handed in again.
    renaming: str = ""

    def read(self, path: str) -> dict[str, str] | None:
        for form in self.forms:
            if found := re.fullmatch(form, path):
                return {group: text for group, text in found.groupdict().items() if text}
        return None

    def is_extra(self, path: str) -> bool:
        return bool(re.fullmatch(self.extras, path))

    def fitting(self, paths: Iterable[str]) -> set[str]:
        """The paths that have one of its forms, but for any that share a `serial`."""
        read = {path: parts for path in paths if (parts := self.read(path))}
        uses = defaultdict(set)
        for path, parts in read.items():
            uses[parts.get("serial", path)].add(path)
        return {path for same in uses.values() if len(same) == 1 for path in same}


def _brightspace_time(text: str) -> list[int]:
    """From "Sep 24, 2024 926 PM" or "24 September 2024 2126"."""
    months = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
    words = [word[:3] for word in re.findall(r"[^\W\d]+", text.lower())]
    numbers = re.findall(r"\d+", text)
    if len(numbers) != 3 or not words or words[0] not in months:
        return []
    day, year, time = map(int, numbers)
    if words[-1] in ("am", "pm"):
        time = time % 1200 + 1200 * (words[-1] == "pm")
    return [year, months.index(words[0]), day, time]


_LATE = r"(?:_(?P<late>LATE|late))?"
_CANVAS_PAGE = r"_(?:(?P<box>text)|(?P<link>link))\.html"
_CANVAS_FILE = r"_(?P<serial>\d+)_(?P<file>[^/]+)"
_CANVAS_ANONYMOUS = r"(?:(?P<late>LATE)_)?(?P<name>anon_[A-Za-z0-9]{5})"
_UUID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_BRIGHTSPACE_TIME = r"(?P<attempt>[^/-]+? \d{4} \d{3,4}(?:\s[AP]M)?)"
_BRIGHTSPACE_REST = rf" - (?P<name>[^/]+?) ?- {_BRIGHTSPACE_TIME}(?:(?:/| - )(?P<file>.*))?"
_TEAMS_ROOT = r"(?:[^/]+/)*?Submitted files/"
_TEAMS_WORK = r"(?P<name>[^/]+)/(?P<assignment>[^/]+)/"

PLATFORMS = {
    "moodle": Platform(
        "Moodle",
        (
            r"(?P<name>[^/]+?)(?:_(?P<id>\d+))?_assignsubmission_(?:file|onlinetext|comments)_?/?"
            r"(?:(?P<box>onlinetext\.html)|(?P<file>.*))",
        ),
    ),
    "blackboard": Platform(
        "Blackboard",
        (
            r"(?P<name>[^/]+?_[^/]+?)_[^\W\d_][^/_]*_(?P<attempt>\d{4}(?:-\d\d){5})"
            r"(?:_(?P<file>.+)|(?P<receipt>\.txt))",
        ),
    ),
    "brightspace": Platform(
        "Brightspace",
        # Some sites put the school's own number for the student before the name.
        (rf"\d+-\d+ - (?P<id>[^/ ]+){_BRIGHTSPACE_REST}", rf"(?P<id>\d+)-\d+{_BRIGHTSPACE_REST}"),
        attempt_key=_brightspace_time,
        extras=r"index\.html",
    ),
    "schoology": Platform(
        "Schoology",
        (
            r"(?P<name>[^/]+) - (?P<id>[^/]*)/Revision (?P<attempt>\d+) - (?:(?P<late>Late)|[^/]+)"
            r"(?:/(?P<file>.*))?",
        ),
    ),
    "teams": Platform(
        "Teams",
        (
            rf"(?:{_TEAMS_ROOT})?{_TEAMS_WORK}Version (?P<attempt>\d+)(?:/(?P<file>.*))?",
            rf"{_TEAMS_ROOT}{_TEAMS_WORK}(?P<file>.+)",
        ),
        extras=r"(?:[^/]+/)*Working files/.*",
    ),
    # Canvas comes last, as other platforms' names can have two numbers in them too.
    "canvas": Platform(
        "Canvas",
        (
            _CANVAS_ANONYMOUS + _CANVAS_PAGE,
            _CANVAS_ANONYMOUS + _CANVAS_FILE,
            rf"(?P<name>(?:(?!_\d{{3,}}_)[^/])+?){_LATE}_(?P<id>\d+){_CANVAS_PAGE}",
            # In "group_2_101_9001_a.py", the short number before two others is part of the name.
            rf"(?P<name>[^/]+?(?:_\d\d?(?=_\d+_\d{{3,}}_))?){_LATE}_(?P<id>\d+){_CANVAS_FILE}",
        ),
        renaming=rf"(?:-{_UUID}|-\d\d?|[ _]?\(\d\d?\))+(?=\.\w+$)",
    ),
    "classroom": Platform("Google Classroom"),
    "plain": Platform("a file, folder or zip for each student"),
}


def check_platform(name: str) -> str:
    if name.lower() not in PLATFORMS:
        raise SetupError(
            f"--from takes {', '.join(sorted(PLATFORMS))}, not {name!r}"
            + did_you_mean(name, PLATFORMS)
        )
    return name.lower()


def recognise(paths: Iterable[str], known: Iterable[str] = ()) -> str:
    """The platform that all the files come from. `known` are the names of students met before."""
    paths = set(paths)
    # A class graded as hw_3_2026_bob shows that a lone hw_3_2026_cat.py is not from Canvas.
    other_names = set(known) - {PurePosixPath(path).stem for path in paths}
    fits = {}
    for name, platform in PLATFORMS.items():
        work = {path for path in paths if not platform.is_extra(path)}
        fits[name] = platform.fitting(work | other_names) & work
        if work and fits[name] == work:
            return name
    name = max(fits, key=lambda name: len(fits[name]))
    if not fits[name]:
        return "plain"
    stray = min(path for path in paths - fits[name] if not PLATFORMS[name].is_extra(path))
    raise SetupError(
        f"{plain(min(fits[name]), one_line=True)} looks like a file from {PLATFORMS[name].title}, "
        f"but {plain(stray, one_line=True)} does not fit with that; add --from {name} or "
        "--from plain"
    )

"""Files that the teacher provides, and what becomes of the copies that students hand back."""

from __future__ import annotations

import re
import zlib
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

from .._rubrics import assignment_of, modules_of, statement_and_starters, support_of
from .sources import SUFFIXES, Source, decode

_STAMP = re.compile(rb"\n(?:#|//) Starter file (\w{8})\. .*\s*\Z")


def stamped(name: str, starter: bytes) -> bytes:
    """A starter file with a last line by which it can be told, anywhere, if it is untouched."""
    comment = "#" if name.endswith(".py") else "//"
    line = f"{comment} Starter file {_digest(starter)}. The grader skips it until you change it."
    return starter.rstrip() + f"\n\n{line}\n".encode()


def _digest(code: bytes) -> str:
    return f"{zlib.crc32(b' '.join(code.split())):08x}"


def _is_untouched(code: bytes) -> bool:
    stamp = _STAMP.search(code)
    return stamp is not None and stamp[1].decode() == _digest(code[: stamp.start()])


@dataclass(frozen=True)
class TeacherFiles:
    """A rubric's own modules, and its support files, by their paths from its folder."""

    modules: dict[str, bytes] = field(default_factory=dict)
    support: dict[str, bytes] = field(default_factory=dict)
    starters: frozenset[str] = frozenset()  # their digests

    @classmethod
    def of(cls, rubric: Path) -> TeacherFiles:
        modules = {path.relative_to(rubric.parent).as_posix(): path for path in modules_of(rubric)}
        modules.pop(f"{assignment_of(rubric)}.py", None)  # the student's, whoever imports it
        return cls(
            {name: path.read_bytes() for name, path in modules.items()},
            {name: path.read_bytes() for name, path in support_of(rubric).items()},
            frozenset(map(_digest, statement_and_starters(rubric).values())),
        )

    def removed_from(self, files: dict[str, bytes]) -> dict[str, bytes]:
        """The student's own files, without the starter files of a language that she never used."""
        files = {path: data for path, data in files.items() if not self._is_copy(path, data)}
        for suffix in (".java", ".py"):
            code = [path for path in files if path.endswith(suffix)]
            others = {path: data for path, data in files.items() if path not in code}
            has_more = any(path.endswith(tuple(SUFFIXES)) for path in others)
            if has_more and all(_is_untouched(files[path]) for path in code):
                files = others
        return files

    def _is_copy(self, path: str, data: bytes) -> bool:
        if any(f"/{path}".endswith(f"/{name}") for name in self.support):
            return True
        # A student may have a `helpers.py` of her own, or the teacher's from before a correction.
        lines = {line.strip() for line in data.splitlines()} - {b""} if path.endswith(".py") else ()
        return any(
            2 * len(set(map(bytes.strip, code.splitlines())).intersection(lines)) >= len(lines)
            for name, code in self.modules.items()
            if f"/{path}".endswith(f"/{name}")
        )

    def added_to(
        self, files: dict[str, bytes], sources: list[Source]
    ) -> tuple[dict[str, bytes], list[Source]]:
        """Support files go wherever the code may look for them; code is loaded with hers."""
        folders = {PurePosixPath(), *(PurePosixPath(source.path).parent for source in sources)}
        files, more = dict(files), []
        for name, data in self.support.items():
            language = SUFFIXES.get(PurePosixPath(name).suffix)
            if language == sources[0].language:
                path = str(PurePosixPath(sources[0].path).parent / name)
                more.append(
                    Source(path, sources[0].language, {path: decode(data)}, is_teachers=True)
                )
            elif language not in ("python", "java"):
                files |= {str(folder / name): data for folder in folders}
        own = [replace(each, is_teachers=self._is_starter(each)) for each in sources]
        return files, [*own, *more]

    def _is_starter(self, source: Source) -> bool:
        code = source.text.encode()
        return _is_untouched(code) or _digest(code) in self.starters

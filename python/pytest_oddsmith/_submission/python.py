"""Laying out a Python submission for `hosts/python_host.py`."""

from __future__ import annotations

import contextlib
import functools
import importlib.machinery
import importlib.util
import json
import marshal
import re
import shutil
import site
import sys
import sysconfig
from pathlib import Path, PurePosixPath

from .process import FONT_CACHE, Scratch
from .project import Candidate, Project, same_name
from .sources import Source
from .unpacking import portable, write_files

_HOSTS = Path(__file__).with_name("hosts")
_DOES_SOMETHING = re.compile(r"^(if|for|while|try|with)\b|^[\w.]+\(", re.MULTILINE)
_IS_A_TEST = re.compile(r"^\s*(import|from) (pytest|unittest|setuptools)\b", re.MULTILINE)
_DRAWS = re.compile(r"^\s*(import|from) .*\b(matplotlib|pylab|seaborn)\b|\.(plot|hist)[.(]", re.M)


class PythonProject(Project):
    """A scratch folder with the student's files and the host."""

    placement = "at the top level of its file"

    def __init__(
        self,
        sources: list[Source],
        files: dict[str, bytes],
        assignment: str,
        scratch: Scratch,
        cache: Path | None,
    ) -> None:
        super().__init__(sources, assignment)
        self._folder, self._cache = scratch.folder, cache
        self._draws = any(_DRAWS.search(source.text) for source in sources)
        self.greeting = {}
        modules: dict[str, Source] = {}
        for source in sources:
            path = PurePosixPath(portable(source.path)).with_suffix(".py")
            while str(path) in modules:  # a notebook beside its export
                path = path.with_stem(path.stem + "_")
            modules[str(path)] = source
        self._files = [Candidate(source.stem, path, source) for path, source in modules.items()]
        self.paths = {path: source.path for path, source in modules.items()}
        # The code on disk is for `import` to find. What runs is the decoded text in the manifest.
        data = {path: data for path, data in files.items() if not path.endswith(".py")}
        code = {path: source.text.encode() for path, source in modules.items()}
        write_files(data | code, scratch.folder / "work")
        manifest = {
            "modules": {path: source.cells for path, source in modules.items()},
            "program": self.programs()[0].owner,
        }
        (scratch.folder / "manifest.json").write_text(json.dumps(manifest))
        write_files(compiled_host(), scratch.folder / "host")
        if self._draws and cache:
            _copy_font_cache(cache, scratch.folder)
        scratch.programs, scratch.imports = _installation(), import_folders()
        scratch.hand_over()

    def command(self, megabytes: int) -> list[str]:
        """What starts the host. matplotlib lists the fonts then, before any time is charged."""
        ahead = ["matplotlib.font_manager"] if self._draws else []
        return [sys.executable, "-B", str(self._folder / "host" / "python_host.pyc"), *ahead]

    def classes(self) -> list[str]:
        return self._names_after("class")

    def functions(self) -> list[str]:
        return [name for name in self._names_after("def") if not name.startswith("_")]

    def _names_after(self, keyword: str) -> list[str]:
        text = "\n".join(source.text for source in self._sources if not source.is_teachers)
        return re.findall(rf"^[ \t]*{keyword} +(\w+)", text, re.MULTILINE)

    def _definers(self, name: str, arguments: int | None) -> list[Candidate]:
        for pattern in (r"^(?:class|def) +(\w+)", r"^(\w+) *[:=]"):
            if files := [
                file
                for file in self._files
                if any(
                    found[0] == name[0] and same_name(found, name)
                    for found in re.findall(pattern, file.source.text, re.MULTILINE)
                )
            ]:
                return _without_tests(files)
        return []

    def _programs(self) -> list[Candidate]:
        programs = [file for file in self._files if _is_program(file.source, self._sources)]
        return _without_tests(programs) or self._files[:1]

    def on_first_start(self) -> None:
        """Save matplotlib's list of fonts for the next student."""
        if self._draws and self._cache:
            _copy_font_cache(self._folder, self._cache)


@functools.cache
def compiled_host() -> dict[str, bytes]:
    """Its files as bytecode, which spares each start from compiling them."""
    files = {}
    for path in _HOSTS.glob("*.py"):
        code = importlib.machinery.SourceFileLoader(path.stem, str(path)).get_code(path.stem)
        files[f"{path.stem}.pyc"] = importlib.util.MAGIC_NUMBER + bytes(12) + marshal.dumps(code)
    return files


def _copy_font_cache(source: Path, target: Path) -> None:
    with contextlib.suppress(FileNotFoundError):
        shutil.copytree(source / FONT_CACHE, target / FONT_CACHE, dirs_exist_ok=True)


def _installation() -> list[Path]:
    """Python's own files. A prefix may hold others too, if it is a home or a course's folder."""
    parts = ["bin", "lib", "lib64", "pyvenv.cfg", "etc/fonts", "share/zoneinfo"]
    prefixes = {sys.prefix, sys.base_prefix, sys.base_exec_prefix}
    paths = [Path(sys.executable), *(Path(prefix, part) for prefix in prefixes for part in parts)]
    with contextlib.suppress(OSError):  # and the libraries that it was built with
        mapped = Path("/proc/self/maps").read_text(errors="replace")
        paths += map(Path, set(re.findall(r" (/.*/lib(?:64)?)/[^/\n]*\.so[.\d]*$", mapped, re.M)))
    return paths


@functools.cache
def import_folders() -> list[Path]:
    """Where the host finds modules. Our own `sys.path` may also have the teacher's folders."""
    folders = list(map(Path, site.getsitepackages()))
    if site.ENABLE_USER_SITE:
        folders.append(Path(site.getusersitepackages()))
    for file in [file for folder in folders for file in folder.glob("*.pth")]:
        with contextlib.suppress(OSError):
            lines = map(str.strip, file.read_text(errors="replace").splitlines())
            folders += [file.parent / x for x in lines if x and not x.startswith(("#", "import "))]
    # Outside a virtual environment the grader, which is hidden, lies beneath the standard library.
    return [*folders, Path(sysconfig.get_path("stdlib"))]


def _is_program(source: Source, sources: list[Source]) -> bool:
    """A file that another imports is a program too only if it asks whether it is being run."""
    if not _DOES_SOMETHING.search(source.text):
        return False
    importing = rf"^\s*(import [\w., ]*|from [\w.]*)\b{re.escape(source.stem)}\b"
    others = [other.text for other in sources if other is not source and not _is_test(other)]
    return "__main__" in source.text or not re.search(importing, "\n".join(others), re.MULTILINE)


def _is_test(source: Source) -> bool:
    return source.stem == "conftest" or bool(_IS_A_TEST.search(source.text))


def _without_tests(files: list[Candidate]) -> list[Candidate]:
    return [file for file in files if not _is_test(file.source)] or files

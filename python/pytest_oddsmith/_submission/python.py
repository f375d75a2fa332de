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
from typing import Any

from .process import FONT_CACHE, Scratch
from .sources import Source
from .unpacking import portable, write_files

_HOSTS = Path(__file__).with_name("hosts")
_DOES_SOMETHING = re.compile(r"^(if|for|while|try|with)\b|^[\w.]+\(", re.MULTILINE)
_IS_A_TEST = re.compile(r"^\s*(import|from) (pytest|unittest|setuptools)\b", re.MULTILINE)
_DRAWS = re.compile(r"^\s*(import|from) .*\b(matplotlib|pylab|seaborn)\b|\.(plot|hist)[.(]", re.M)


class PythonProject:
    """A scratch folder with the student's files and the host."""

    def __init__(
        self,
        sources: list[Source],
        files: dict[str, bytes],
        assignment: str,
        scratch: Scratch,
        cache: Path | None,
    ) -> None:
        self._folder, self._cache = scratch.folder, cache
        self._draws = any(_DRAWS.search(source.text) for source in sources)
        self.greeting: dict[str, Any] = {}
        modules: dict[str, Source] = {}
        for source in sources:
            path = PurePosixPath(portable(source.path)).with_suffix(".py")
            while str(path) in modules:  # a notebook beside its export
                path = path.with_stem(path.stem + "_")
            modules[str(path)] = source
        # The code on disk is for `import` to find. What runs is the decoded text in the manifest.
        data = {path: data for path, data in files.items() if not path.endswith(".py")}
        code = {path: source.text.encode() for path, source in modules.items()}
        write_files(data | code, scratch.folder / "work")
        manifest = {
            "modules": {path: source.cells for path, source in modules.items()},
            "names": {path: source.path for path, source in modules.items()},
            "program": min(modules, key=lambda path: _rank(modules[path], sources, assignment)),
        }
        (scratch.folder / "manifest.json").write_text(json.dumps(manifest))
        write_files(compiled_host(), scratch.folder / "host")
        if self._draws and cache:
            _copy_font_cache(cache, scratch.folder)
        scratch.programs, scratch.imports = _installation(), _import_folders()
        scratch.hand_over()

    def command(self, megabytes: int) -> list[str]:
        """What starts the host. matplotlib lists the fonts then, before any time is charged."""
        ahead = ["matplotlib.font_manager"] if self._draws else []
        return [sys.executable, "-B", str(self._folder / "host" / "python_host.pyc"), *ahead]

    def keep_font_cache(self) -> None:
        """Save it for the next student. Call this only before this one's code has run."""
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


def _import_folders() -> list[Path]:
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


def _rank(source: Source, sources: list[Source], assignment: str) -> tuple[bool, ...]:
    """Lowest for the file that is likeliest to be the program."""
    importing = re.compile(rf"^\s*(import|from) [\w.]*\b{re.escape(source.stem)}\b", re.MULTILINE)
    return (
        not _DOES_SOMETHING.search(source.text),
        source.stem == "conftest" or bool(_IS_A_TEST.search(source.text)),
        not re.search("argv|argparse", source.text),
        source.stem.lower().strip("_") not in (assignment, "main"),
        any(importing.search(other.text) for other in sources if other is not source),
    )

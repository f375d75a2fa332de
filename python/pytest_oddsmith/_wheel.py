"""The grader as a wheel of its own, for students who have neither oddsmith nor Rust."""

from __future__ import annotations

import base64
import hashlib
import zlib
from importlib import metadata
from pathlib import Path

from ._submission.unpacking import zipped

#: All that the grader imports, as pyproject.toml declares it.
REQUIRES = ("pytest>=8",)
_PACKAGE = Path(__file__).parent
# The package gets a folder of its own, which Python searches after oddsmith's. So the two share no
# file, either can be uninstalled, and an old handout never replaces a teacher's grader.
_NAME = "oddsmith-grader"
#: Whether this copy came from that wheel, which means that oddsmith is not installed.
STANDS_ALONE = _PACKAGE.parent.name == _NAME


def student_files() -> dict[str, bytes]:
    """The wheel, and a `requirements.txt` that installs it."""
    name, wheel = _grader_wheel()
    requirements = f"# In this folder, run: python -m pip install -r requirements.txt\n./{name}\n"
    return {name: wheel, "requirements.txt": requirements.encode()}


def grader_files() -> dict[str, bytes]:
    """This package, by path from the folder that holds it."""
    return {
        path.relative_to(_PACKAGE.parent).as_posix(): path.read_bytes()
        for path in sorted(_PACKAGE.rglob("*"))
        if path.is_file() and "__pycache__" not in path.parts
    }


def _grader_wheel() -> tuple[str, bytes]:
    files = {
        f"{_NAME}/{name}": data
        for name, data in grader_files().items()
        # Students need neither the other assignments' rubrics nor the teacher's commands.
        if not Path(name).match("test_*.py") and "_classroom" not in Path(name).parts
    }
    oddsmith = metadata.distribution("oddsmith")
    # pip skips a wheel whose version is installed, so another grader needs another version.
    version = f"{oddsmith.version}.post{zlib.crc32(b''.join(files.values()))}"
    stem = f"{_NAME.replace('-', '_')}-{version}"
    texts = {
        "METADATA": [
            "Metadata-Version: 2.1",
            f"Name: {_NAME}",
            f"Version: {version}",
            "Summary: The grader of oddsmith, for checking an assignment with pytest",
            f"Requires-Python: {oddsmith.metadata['Requires-Python']}",
            *(f"Requires-Dist: {each}" for each in REQUIRES),
        ],
        "WHEEL": ["Wheel-Version: 1.0", "Root-Is-Purelib: true", "Tag: py3-none-any"],
        # pytest loads one plugin of a name, so this and oddsmith's never both run.
        "entry_points.txt": ["[pytest11]", "oddsmith = pytest_oddsmith._plugin"],
        "LICENSE": (oddsmith.read_text("licenses/LICENSE") or "").splitlines(),
    }
    files[f"{_NAME}.pth"] = _lines([_NAME])
    files |= {f"{stem}.dist-info/{name}": _lines(lines) for name, lines in texts.items()}
    record = f"{stem}.dist-info/RECORD"
    files[record] = _lines([*(_entry(*file) for file in files.items()), f"{record},,"])
    return f"{stem}-py3-none-any.whl", zipped(files)


def _lines(lines: list[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()


def _entry(name: str, data: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
    return f"{name},sha256={digest},{len(data)}"

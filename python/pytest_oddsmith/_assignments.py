"""The assignments that come with the grader: a statement, starter files and a rubric each."""

from __future__ import annotations

from pathlib import Path

from ._errors import SetupError

NAMES = ("casino", "spinner", "maze")
_FOLDER = Path(__file__).with_name("assignments")


def find_rubric(rubric: str) -> Path:
    """The file for an assignment's name, or the teacher's own file."""
    if rubric in NAMES:
        return _FOLDER / rubric / f"test_{rubric}.py"
    path = Path(rubric)
    if path.suffix != ".py" or not path.is_file():
        raise SetupError(f"no rubric {rubric!r}: give {', '.join(NAMES)}, or a pytest file (.py)")
    return path.resolve()


def assignment_of(rubric: Path) -> str:
    """`test_dice.py` grades the assignment `dice`, whose starter file is `dice.py`."""
    return rubric.stem.removeprefix("test_")


def starter_lines() -> set[str]:
    return {
        line.strip()
        for name in NAMES
        for path in _handout_files(name)
        if path.suffix == ".java" or path.stem == name
        for line in path.read_text("utf-8").splitlines()
    }


def write_handout(name: str, folder: Path) -> list[Path]:
    """Write all of an assignment's files, or none if any of them is already there."""
    if name not in NAMES:
        raise SetupError(f"no assignment {name!r}: choose from {', '.join(NAMES)}")
    copies = {folder / path.name: path for path in _handout_files(name)}
    if taken := [path.name for path in copies if path.exists() or path.is_symlink()]:
        raise FileExistsError(f"{folder} already holds {', '.join(taken)}; nothing was written")
    folder.mkdir(parents=True, exist_ok=True)
    for copy, original in copies.items():
        with copy.open("xb") as file:
            file.write(original.read_bytes())
    return list(copies)


def _handout_files(name: str) -> list[Path]:
    return sorted(path for path in (_FOLDER / name).iterdir() if path.is_file())

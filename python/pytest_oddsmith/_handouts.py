"""What students are handed: an assignment's statement, starter files and rubric, and the grader."""

from __future__ import annotations

import tempfile
from pathlib import Path

from ._errors import SetupError
from ._hiding import without_hidden_tests
from ._rubrics import ASSIGNMENTS, files_of, find_rubric, statement_and_starters
from ._runner import blank_report, grade
from ._submission.teacher_files import stamped
from ._submission.unpacking import write_files
from ._wheel import student_files
from ._words import did_you_mean


def write_handout(name: str, folder: Path) -> list[Path]:
    """Write all of an assignment's files, or none if any of them is already there."""
    if name not in ASSIGNMENTS and not name.endswith(".py"):
        raise SetupError(
            f"no assignment {name!r}: give {', '.join(ASSIGNMENTS)}, or a pytest file (.py)"
            + did_you_mean(name, ASSIGNMENTS)
        )
    rubric = find_rubric(name)
    files = {file: path.read_bytes() for file, path in statement_and_starters(rubric).items()}
    if name not in ASSIGNMENTS:
        files = _checked(rubric, files)
    for file, path in files_of(rubric, without_hidden_tests).items():
        files[file] = without_hidden_tests(path)
    copies = {folder / file: data for file, data in sorted((files | student_files()).items())}
    if taken := [path.name for path in copies if path.exists() or path.is_symlink()]:
        raise FileExistsError(f"{folder} already holds {', '.join(taken)}; nothing was written")
    for copy, data in copies.items():
        copy.parent.mkdir(parents=True, exist_ok=True)
        with copy.open("xb") as file_on_disk:
            file_on_disk.write(data)
    return list(copies)


def _checked(rubric: Path, files: dict[str, bytes]) -> dict[str, bytes]:
    """A teacher's statement and starter files, once it is sure that they are not her solution."""
    blank_report(rubric)
    files = {name: data for name, data in files.items() if name not in files_of(rubric)}
    by_language = [
        {name: data for name, data in files.items() if name.endswith(suffix)}
        for suffix in (".py", ".java")
    ]
    for starters in filter(None, by_language):
        with tempfile.TemporaryDirectory() as folder:
            write_files(starters, Path(folder))
            report = grade(rubric, Path(folder))
        if report.score == report.max_score > 0:
            raise SetupError(
                f"{', '.join(starters)} would be handed out to start from, but earns full marks; "
                "move the solution out of the rubric's folder"
            )
        if all(by_language):
            files |= {name: stamped(name, data) for name, data in starters.items()}
    return files

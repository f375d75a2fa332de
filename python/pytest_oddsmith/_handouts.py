"""What students are handed: an assignment's statement, starter files and rubric, and the grader."""

from __future__ import annotations

import tempfile
from pathlib import Path

from ._errors import SetupError
from ._observations import files_for_students
from ._rubrics import (
    ASSIGNMENTS,
    HIDDEN,
    SOLUTION,
    STARTER,
    assignment_of,
    files_of,
    find_rubric,
    hidden_markers,
    modules_of,
    statement_and_starters,
    support_of,
)
from ._runner import checked_observations, grade
from ._submission.teacher_files import stamped
from ._submission.unpacking import write_files
from ._wheel import student_files
from ._words import listing


def write_handout(name: str, folder: Path) -> list[Path]:
    """Write all of an assignment's files, or none if any of them is already there."""
    rubric = find_rubric(name)
    files = statement_and_starters(rubric)
    if name not in ASSIGNMENTS:
        _refuse_leaks(rubric)
        with checked_observations(rubric) as store:
            files |= _checked_starters(rubric, files, store)
            files |= files_for_students(rubric, store, hidden=False)
    files |= {name: path.read_bytes() for name, path in files_of(rubric, hidden=False).items()}
    copies = {folder / file: data for file, data in sorted((files | student_files()).items())}
    if taken := [path.name for path in copies if path.exists() or path.is_symlink()]:
        raise FileExistsError(f"{folder} already holds {', '.join(taken)}; nothing was written")
    for copy, data in copies.items():
        copy.parent.mkdir(parents=True, exist_ok=True)
        with copy.open("xb") as file_on_disk:
            file_on_disk.write(data)
    return list(copies)


def _refuse_leaks(rubric: Path) -> None:
    """Raise `SetupError` with all that must move before this folder can be handed out."""
    problems = [
        f"{module.name} hides a test at line {line}; move that test, and all that only it uses, "
        f"to {HIDDEN}/test_{assignment_of(rubric)}.py"
        for module in modules_of(rubric, hidden=False)
        for line in hidden_markers(module)
    ]
    code = [rubric.with_name(f"{assignment_of(rubric)}.py"), *sorted(rubric.parent.glob("*.java"))]
    support = support_of(rubric).values()
    problems += [
        f"{path.name} lies beside the rubric; move it to {STARTER}/ if students start from it, "
        f"or to {SOLUTION}/ if it is your answer"
        for path in code
        if path.is_file() and path != rubric and path not in support
    ]
    problems += [
        f"{rubric.name} uses {name}, but {private}/ is never handed out; move that file beside "
        f"the rubric, or the test to {HIDDEN}/"
        for name, path in files_of(rubric, hidden=False).items()
        for private in (HIDDEN, SOLUTION)
        if path.resolve().is_relative_to(rubric.with_name(private).resolve())
    ]
    if problems:
        raise SetupError("\n".join(["nothing was written.", *problems]))


def _checked_starters(rubric: Path, files: dict[str, bytes], store: Path) -> dict[str, bytes]:
    """The starter files that are code, once it is sure that they are not a solution."""
    by_language = [
        {name: data for name, data in files.items() if name.endswith(suffix)}
        for suffix in (".py", ".java")
    ]
    for starters in filter(None, by_language):
        with tempfile.TemporaryDirectory() as folder:
            write_files(starters, Path(folder))
            try:
                report = grade(rubric, Path(folder), observations=store)
            except SetupError:  # as for want of a JDK, or of the classes that students will write
                continue
        if report.score == report.max_score > 0:
            raise SetupError(
                f"{listing(starters)} would be handed out to start from, but earns full marks; "
                f"move it from {STARTER}/ to {SOLUTION}/"
            )
    python, java = by_language
    return {name: stamped(name, data) for name, data in (python | java).items() if python and java}

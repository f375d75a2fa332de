"""Finding the code among a student's files, however it was named and saved."""

from __future__ import annotations

import ast
import codecs
import io
import json
import re
import tokenize
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import PurePosixPath

from .._errors import LeftForTeacherError, SubmissionError
from .._rubrics import starter_lines
from .notes import Notes

SUFFIXES = {".py": "python", ".pyw": "python", ".ipynb": "notebook", ".java": "java"}
_SIGNS = {
    ".ipynb": r'(?s)\A\s*\{.*"cell_type"',
    ".java": r"(?m)^[ \t\w]*\b(?:class \w+[\w\s,<>]*|void main\(.*\)\s*)\{",
    ".py": r"(?m)^[ \t]*(?:(?:class|def) \w+.*:|(?:from [\w.]+ )?import \w|print\(|\w+ = [\w.]+\()",
}
_MAGIC_LINE = re.compile(r"(\s*)(?:[%!?]|[\w, ]+=\s*[%!]|[\w.]+\?\??\s*$|(?:pip|conda|cd|ls)\b)")
_MAGICS_THAT_RUN_PYTHON = {"time", "timeit", "capture", "prun"}


@dataclass(frozen=True)
class Source:
    """One file of code. `cells` maps a label for messages to text; only a notebook has several."""

    path: str
    language: str
    cells: dict[str, str]
    is_teachers: bool = False  # a support file, or a starter file that was never changed

    @property
    def text(self) -> str:
        return "\n".join(self.cells.values())

    @property
    def stem(self) -> str:
        return PurePosixPath(self.path).stem


def decode(data: bytes) -> str:
    """Text in the encoding that its first bytes or its `# coding:` line give, or in UTF-8. What is
    not valid in that is read as Windows-1252, which leaves code in ASCII whole."""
    try:
        # Like JSON, code begins in ASCII, so zero bytes show UTF-16 and UTF-32 without a mark too.
        encoding: str = json.detect_encoding(data)
        if encoding == "utf-8":
            encoding, _ = tokenize.detect_encoding(io.BytesIO(data).readline)
        return _tidy(data.decode(encoding))
    except (SyntaxError, UnicodeError, LookupError):
        return _tidy(data.removeprefix(codecs.BOM_UTF8).decode("cp1252", errors="replace"))


def _tidy(text: str) -> str:
    text = text.encode(errors="replace").decode()  # without lone surrogates
    return re.sub(r"\r*\n|\r", "\n", text).lstrip("\ufeff").rstrip("\x1a\0")


def find_sources(
    files: dict[str, bytes], assignment: str, notes: Notes, *, handout: bool = False
) -> list[Source]:
    """The student's code, all in one language, the likeliest file first.

    Starter files that were never changed give way to anything else, except that in the `handout`
    folder, where other Python may lie about, they give way only to Java or a notebook.
    """
    sources: list[Source] = []
    problems = []
    for path, kind in _kinds_of(files).items():
        text = decode(files[path])
        if "\0" in text:
            raise LeftForTeacherError(f"{path} is not text in any encoding that the grader reads.")
        if kind == "notebook":
            try:
                sources += _read_notebook(path, text)
            except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
                problems.append(f"{path} is not a notebook that can be read ({error}).")
        elif not _is_for_a_tool(path, text):
            sources.append(Source(path, kind, {path: text}))
    if not sources:
        found = f" Found only: {', '.join(list(files)[:5])}." if files else ""
        raise SubmissionError(
            " ".join(problems) or f"No Python file, notebook or Java file was handed in.{found}"
        )
    for problem in problems:
        notes.remark(problem)
        notes.flag("not_compiled", problem)

    starters = starter_lines()
    work = {source.path: _own_work(source, starters) for source in sources}
    changed = [source for source in sources if work[source.path]]
    if any(not (handout and source.path.endswith(".py")) for source in changed):
        sources = changed
    by_language = [[s for s in sources if s.language == name] for name in ("python", "java")]
    sources = max(filter(None, by_language), key=lambda some: sum(work[s.path] for s in some))
    if len({source.language for source in changed}) > 1:
        language = sources[0].language.title()
        notes.remark(f"Of your Python and Java, the {language} was graded.")
        notes.flag("chosen", f"It has both Python and Java; the {language} was graded.")
    return sorted(
        sources,
        key=lambda s: (s.stem.lower() != assignment, s.path.count("/"), len(s.path), s.path),
    )


def _own_work(source: Source, starters: list[set[str]]) -> int:
    """How many lines are neither a starter file's nor a comment, such as the student's name."""

    def code(lines: Iterable[str]) -> set[str]:
        return {line for line in lines if line and not line.startswith(("#", "//", "/*", "*"))}

    lines = code(line.strip() for line in source.text.split("\n"))
    # An empty `__init__.py` matters, and so does a class moved out of a starter file as it was.
    is_needed = source.stem == "__init__" or (lines and lines not in map(code, starters))
    return len(lines.difference(*starters)) or int(bool(is_needed))


def has_code(files: dict[str, bytes]) -> bool:
    return bool(_kinds_of(files))


def _kinds_of(files: dict[str, bytes]) -> dict[str, str]:
    """The kind of each file that is code by its name; or if there is none, by its text."""
    suffixes = {path: PurePosixPath(path).suffix.lower() for path in files}
    if SUFFIXES.keys().isdisjoint(suffixes.values()):
        suffixes = {path: _suffix_of_file(decode(data)) for path, data in files.items()}
    return {path: SUFFIXES[suffix] for path, suffix in suffixes.items() if suffix in SUFFIXES}


def _suffix_of_file(text: str) -> str:
    """Notes may quote code, so Python that defines nothing at its top level must also parse."""
    suffix = suffix_for(text)
    is_script = suffix == ".py" and not re.search(r"(?m)^(?:class|def) \w+.*:", text)
    return "" if is_script and _syntax_error(text) else suffix


def suffix_for(text: str) -> str:
    """That of the kind of code that it looks like, or nothing."""
    is_text = "\0" not in text
    return next(
        (suffix for suffix, sign in _SIGNS.items() if is_text and re.search(sign, text)), ""
    )


def _is_for_a_tool(path: str, text: str) -> bool:
    """Students hand the rubric back with their work, and Eclipse adds a file to every project."""
    name = PurePosixPath(path).name
    if name in ("module-info.java", "package-info.java"):
        return True
    return name.startswith("test_") and bool(re.search(r"pytest_oddsmith|mark\.points", text))


def _read_notebook(path: str, text: str) -> list[Source]:
    """The notebook's code cells, and any Python files that it writes with `%%writefile`."""
    cells = {}
    written = {}
    code_cells = [
        cell for cell in json.loads(text, strict=False)["cells"] if cell["cell_type"] == "code"
    ]
    for number, cell in enumerate(code_cells, 1):
        label = f"{path}, code cell {number}"
        code = _tidy("".join(cell["source"]))
        if magic := re.match(r"\s*%%(\w+)(.*)", code):
            code = "\n" * magic[0].count("\n") + code[magic.end() :]
            if magic[1] in ("writefile", "file") and (name := re.search(r"\w+\.py", magic[2])):
                written[name[0]] = Source(name[0], "python", {label: code})
            if magic[1] not in _MAGICS_THAT_RUN_PYTHON:
                continue
        cells[label] = _without_magic_lines(code)
    return [Source(path, "python", cells), *written.values()]


def _without_magic_lines(code: str) -> str:
    """Blank only the lines that Python rejects: `% n` may well continue an expression."""
    lines = code.split("\n")
    for _ in range(200):
        if not (error := _syntax_error("\n".join(lines))):
            break
        index = min(error.lineno or 1, len(lines)) - 1
        if not (magic := _MAGIC_LINE.match(lines[index])):
            break
        while lines[index].endswith("\\") and index + 1 < len(lines):
            lines[index], index = "", index + 1
        lines[index] = magic[1] + "pass"
    return "\n".join(lines)


def _syntax_error(code: str) -> SyntaxError | None:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            ast.parse(code)
    except SyntaxError as error:
        return error
    except (ValueError, RecursionError, MemoryError):
        pass  # the student's process meets the same error, and reports it
    return None

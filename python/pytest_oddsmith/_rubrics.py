"""Finding an assignment's rubric, and the other files of its folder.

Beside the rubric lie its helper modules and support files, `README.md`, and three folders:
`starter` is handed out, and `solution` and `hidden` never are.
"""

from __future__ import annotations

import ast
import functools
import sys
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from ._errors import SetupError
from ._submission.unpacking import folder_entries, is_clutter
from ._words import did_you_mean, listing

STARTER, SOLUTION, HIDDEN = "starter", "solution", "hidden"
_FOLDER = Path(__file__).with_name("assignments")
#: Each built-in assignment's rubric. The two casinos share a folder, for they share helpers.
ASSIGNMENTS = {
    "casino": _FOLDER / "casino/test_casino.py",
    "casino-original": _FOLDER / "casino/test_casino_original.py",
    "spinner": _FOLDER / "spinner/test_spinner.py",
    "maze": _FOLDER / "maze/test_maze.py",
}


def find_rubric(assignment: str) -> Path:
    """The rubric of a built-in assignment, or of the teacher's folder; or her file itself."""
    if assignment in ASSIGNMENTS:
        return ASSIGNMENTS[assignment]
    path = Path(assignment)
    if path.is_dir():
        rubrics = sorted(path.glob("test_*.py"))
        if len(rubrics) != 1:
            found = listing(rubric.name for rubric in rubrics) or "no test_*.py"
            raise SetupError(f"{path} holds {found}; give the path of the rubric")
        [path] = rubrics
    if path.suffix != ".py" or not path.is_file():
        raise SetupError(
            f"no assignment {assignment!r}: give {', '.join(ASSIGNMENTS)}, a folder, or a pytest "
            f"file (.py){did_you_mean(assignment, ASSIGNMENTS)}"
        )
    return path.resolve()


def assignment_of(rubric: Path) -> str:
    """`test_dice.py` grades the assignment `dice`."""
    return rubric.stem.removeprefix("test_")


def statement_and_starters(rubric: Path) -> dict[str, bytes]:
    """What students start from, by its path in a handout."""
    if rubric == ASSIGNMENTS["casino-original"]:
        return {"README.md": rubric.with_name("README-original.md").read_bytes()}
    statement = rubric.with_name("README.md")
    files = {statement.name: statement.read_bytes()} if statement.is_file() else {}
    return files | _folder_files(rubric.with_name(STARTER))


def solution_files(rubric: Path) -> dict[str, bytes]:
    return _folder_files(rubric.with_name(SOLUTION))


def _folder_files(folder: Path) -> dict[str, bytes]:
    files = {}
    for entry in folder_entries(folder) if folder.is_dir() else ():
        if entry.open and not is_clutter(entry.path):
            with entry.open() as file:
                files[entry.path] = file.read()
    return files


@functools.cache
def starter_lines() -> list[set[str]]:
    """The lines of each built-in starter file."""
    return [
        {line.strip() for line in path.read_text("utf-8").splitlines()}
        for path in _FOLDER.glob(f"*/{STARTER}/*")
        if path.is_file()
    ]


def hidden_tests(rubric: Path) -> list[Path]:
    return sorted(rubric.with_name(HIDDEN).glob("test_*.py"))


def files_of(rubric: Path, *, hidden: bool = True) -> dict[str, Path]:
    """The tests, their helper modules and their support files, by paths from the rubric's folder.

    They are found from the tests' text. Nothing is run.
    """
    paths = [*modules_of(rubric, hidden=hidden), *support_of(rubric, hidden=hidden).values()]
    if hidden:  # where a test may also keep its answers
        paths += _files_beneath(rubric.with_name(HIDDEN))
    return {path.relative_to(rubric.parent).as_posix(): path for path in paths}


def modules_of(rubric: Path, *, hidden: bool = True) -> list[Path]:
    """The tests, and the modules and packages beside them that they import, however indirectly."""
    modules = [rubric, *hidden_tests(rubric)] if hidden else [rubric]
    folders = {module.parent for module in modules}
    for module in modules:
        for name in _imported(module.read_bytes()):
            for place in sorted(folder / name for folder in folders):
                found = [place.with_suffix(".py"), *sorted(place.rglob("*.py"))]
                modules += [path for path in found if path.is_file() and path not in modules]
    return modules


def support_of(rubric: Path, *, hidden: bool = True) -> dict[str, Path]:
    """What the tests name in `pytest.mark.oddsmith(files=...)`, by its path beside the code."""
    support: dict[str, Path] = {}
    for module in modules_of(rubric, hidden=hidden):
        for name in _support_names(module.read_bytes()):
            folder = rubric.parent
            if module.parent == folder / HIDDEN and (module.parent / name).exists():
                folder = module.parent
            path = folder / name
            if ".." in PurePosixPath(name).parts or folder not in path.parents:
                raise SetupError(f"the support file {name!r} must lie in the rubric's folder")
            if not path.exists():
                raise SetupError(
                    f"{module.name} names the support file {name!r}, which is not beside it"
                    + did_you_mean(name, (each.name for each in folder.iterdir()))
                )
            support |= {file.relative_to(folder).as_posix(): file for file in _files_beneath(path)}
    return support


def _files_beneath(path: Path) -> list[Path]:
    paths = [path, *sorted(path.rglob("[!.]*"))]
    return [each for each in paths if each.is_file() and each.suffix != ".pyc"]


def hidden_markers(module: Path) -> list[int]:
    """The lines on which it says `points(..., hidden=True)`."""
    given = _marker_arguments(_parse(module.read_bytes()), "points", "hidden")
    return sorted(each.lineno for each in given if ast.unparse(each) != "False")


def _parse(code: bytes) -> ast.Module:
    try:
        return ast.parse(code)
    except (SyntaxError, ValueError):  # pytest reports it, with its place
        return ast.Module([], [])


@functools.cache
def _imported(code: bytes) -> list[str]:
    names = []
    for node in ast.walk(_parse(code)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            names.append(node.module)
    tops = (name.partition(".")[0] for name in names)
    return [top for top in tops if top not in {*sys.stdlib_module_names, __package__}]


def _support_names(code: bytes) -> Iterator[str]:
    tree = _parse(code if b"files" in code else b"")
    constants = {
        ast.unparse(node.targets[0]): node.value
        for node in tree.body
        if isinstance(node, ast.Assign)
    }

    def value_of(node: ast.expr) -> ast.expr:
        return constants.get(node.id, node) if isinstance(node, ast.Name) else node

    for given in _marker_arguments(tree, "oddsmith", "files"):
        listed = value_of(given)
        for node in map(value_of, getattr(listed, "elts", [ast.Constant(None)])):
            if not (isinstance(node, ast.Constant) and isinstance(node.value, str)):
                raise SetupError(
                    'files takes a list of names that are written out, as in files=["words.txt"], '
                    f"not {ast.unparse(given)}"
                )
            yield node.value


def _marker_arguments(tree: ast.AST, marker: str, keyword: str) -> list[ast.expr]:
    """What is given for this keyword, wherever in the tree the marker is called."""
    return [
        argument.value
        for node in ast.walk(tree)
        if isinstance(node, ast.Call) and ast.unparse(node.func).split(".")[-1] == marker
        for argument in node.keywords
        if argument.arg == keyword
    ]

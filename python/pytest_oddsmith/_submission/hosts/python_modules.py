"""Loading the student's Python files, a statement at a time, and explaining what goes wrong."""

from __future__ import annotations
import __future__

import ast
import contextlib
import importlib
import importlib.machinery
import io
import json
import os
import re
import sys
import types
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .python_environment import Refusal
else:
    from python_environment import Refusal

IMPORTS = (ast.Import, ast.ImportFrom)
DEFINITIONS = (ast.ClassDef, ast.FunctionDef, *IMPORTS)
# Where a statement stands, its kind, and its code or the reason that it has none.
Statement = tuple[str, type, "types.CodeType | Exception"]


class Missing(Refusal):
    """No file defines the name that the rubric asks for."""


class Modules:
    """The import system's finder and loader for the student's files."""

    def __init__(self, send: Callable[[dict[str, Any]], None]) -> None:
        with open("manifest.json", encoding="utf-8") as file:
            manifest = json.load(file)
        self.root = root = os.path.abspath("work")
        self.files: dict[str, dict[str, str]] = {
            self.path_of(path): cells for path, cells in manifest["modules"].items()
        }
        self.program = self.path_of(manifest["program"])
        self.owner = ""  # the file that the request is about, if it names one
        self.texts = {label: text for cells in self.files.values() for label, text in cells.items()}
        self.folders = list(dict.fromkeys(map(self.import_root, self.files)))
        self.send = send
        self.skip: list[str] = []
        self.as_program = False
        self.is_loading = False  # whether loading is all that the request is for
        self.compiled: dict[str, list[Statement]] = {}
        self.loaded: dict[str, types.ModuleType] = {}
        self.failures: list[tuple[str, str]] = []
        self.notes: list[tuple[str, str]] = []  # each a kind, and a text or a name
        self.found: dict[str, list[str]] = {}
        sys.path[:] = [*sys.path[1:], *self.folders, *map(os.path.dirname, self.folders), root]
        sys.meta_path.insert(sys.meta_path.index(importlib.machinery.PathFinder), self)
        sys.argv = [self.program]
        os.chdir(os.path.dirname(self.program))

    def path_of(self, relative: str) -> str:
        return os.path.normpath(os.path.join(self.root, relative))

    def import_root(self, path: str) -> str:
        folder = os.path.dirname(path)
        while os.path.join(folder, "__init__.py") in self.files:
            folder = os.path.dirname(folder)
        return folder

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: object = None
    ) -> importlib.machinery.ModuleSpec | None:
        if name in sys.stdlib_module_names:  # a student's `random.py` still needs the real one
            return None
        folders = path or [*self.folders, *map(os.path.dirname, self.files)]
        spec = importlib.machinery.PathFinder.find_spec(name, folders)
        if spec is None or spec.origin not in self.files:
            return None
        vars(spec)["loader"] = self
        return spec

    def create_module(self, spec: object) -> None:
        return None

    def exec_module(self, module: types.ModuleType) -> None:
        """Run every statement. Outside a program, one that fails costs only itself."""
        path = str(module.__file__)
        self.loaded[path] = module
        reports_steps = self.is_loading or path not in self.compiled
        for place, kind, code in self.statements(path):
            is_definition = kind in DEFINITIONS
            if self.as_program:
                execute(code, module)
            elif place not in self.skip and (
                is_definition or "all but definitions" not in self.skip
            ):
                if reports_steps:
                    self.send({"step": place, "imports": kind in IMPORTS})
                try:
                    execute(code, module)
                except BaseException as error:
                    subject = "Your code" if isinstance(error, SyntaxError) else "The top level"
                    remark = f"{subject} {self.explain(error)}"
                    self.notes.append(("remark", remark))
                    if is_definition:
                        self.failures.append((path, remark))

    def statements(self, path: str) -> list[Statement]:
        if path not in self.compiled:
            self.compiled[path] = [
                statement for cell in self.files[path].items() for statement in compile_cell(*cell)
            ]
        return self.compiled[path]

    def find(self, names: list[str]) -> Any:
        """The class or function with one of these names, from the likeliest file that has it."""
        either = "|".join(map(re.escape, names))
        defining = self.files_with(rf"^\s*(class|def)\s+({either})\b")
        assigning = self.files_with(rf"^({either})\s*[:=,]")
        mentioning = self.files_with(rf"\b({either})\b|import \*")
        owners = [self.path_of(self.owner)] if self.owner else []
        for path in dict.fromkeys([*owners, *defining, *assigning, *mentioning]):
            namespace = vars(self.loaded.get(path) or self.load(path))
            for name in filter(namespace.__contains__, names):
                found = namespace[name]
                # A demo may have given the class's name to an object, as in `SMA = SMA()`.
                return type(found) if type(found).__name__ == name else found
        if not mentioning and isinstance(error := self.first_error(self.program), SyntaxError):
            self.notes.append(("remark", f"Your code {self.explain(error)}"))
        failures = sorted(self.failures, key=lambda failure: failure[0] not in defining)
        causes = [remark for _, remark in failures[:2]]
        raise Missing("\n".join([f"{names[0]} is not defined.", *causes]))

    def first_error(self, path: str) -> Exception | None:
        return next((x for _, _, x in self.statements(path) if isinstance(x, Exception)), None)

    def classes(self) -> list[type]:
        """Those at the top level of any file, in the order in which they are defined."""
        kinds = []
        for path in self.files_with(r"^\s*class\s+\w"):
            module = self.loaded.get(path) or self.load(path)
            for name, value in list(vars(module).items()):
                kind = type(value) if type(value).__name__ == name else value
                if isinstance(kind, type) and kind.__module__ == module.__name__:
                    kinds.append(kind)
        return list(dict.fromkeys(kinds))

    def files_with(self, pattern: str) -> list[str]:
        if pattern not in self.found:
            search = re.compile(pattern, re.MULTILINE).search
            files = self.files.items()
            self.found[pattern] = [
                path for path, cells in files if any(map(search, cells.values()))
            ]
        return self.found[pattern]

    def module_name(self, path: str) -> str:
        name = os.path.relpath(path, self.import_root(path)).removesuffix(".py")
        return name.replace(os.sep, ".").removesuffix(".__init__")

    def load(self, path: str) -> types.ModuleType:
        name = self.module_name(path)
        if "." in name and self.import_root(path) != os.path.dirname(path):
            importlib.import_module(name)
        elif name in sys.modules or name in sys.stdlib_module_names or name == "numpy":
            name = f"submission_{len(self.loaded)}"
        if path not in self.loaded:
            module = sys.modules[name] = types.ModuleType(name)
            module.__file__ = path
            if os.path.basename(path) == "__init__.py":
                module.__path__ = [os.path.dirname(path)]
            self.exec_module(module)
        return self.loaded[path]

    def forget(self) -> dict[str, types.ModuleType]:
        """Take the student's modules out of `sys.modules`, and return them."""
        modules = {module.__name__: module for module in self.loaded.values()}
        for name in modules:
            sys.modules.pop(name, None)
        self.loaded, self.failures = {}, []
        return modules

    def run_program(self, arguments: list[str]) -> None:
        """Run the owner in modules of its own. A notebook goes on after a cell that fails."""
        if self.program != self.path_of(self.owner):
            self.program = self.path_of(self.owner)
            os.chdir(os.path.dirname(self.program))
        loaded, failures = self.loaded, self.failures
        outer = self.forget() | {"__main__": sys.modules["__main__"]}
        main = sys.modules["__main__"] = types.ModuleType("__main__")
        main.__file__ = self.program
        if self.import_root(self.program) != os.path.dirname(self.program):
            main.__package__ = self.module_name(self.program).rpartition(".")[0]
        sys.argv, self.as_program = [self.program, *arguments], True
        errors = []
        try:
            for _, _, code in self.statements(self.program):
                try:
                    execute(code, main)
                except Exception as error:
                    errors.append(error)
                    if len(self.files[self.program]) == 1:
                        break
            if errors:
                raise errors[0]
        finally:
            flush_files([main, *self.forget().values()])
            sys.modules.update(outer)
            sys.argv, self.as_program = [self.program], False
            self.loaded, self.failures = loaded, failures

    def take_notes(self) -> list[tuple[str, str]]:
        """Each once, and of the remarks only the first few."""
        notes, self.notes = list(dict.fromkeys(self.notes)), []
        excess = [note for note in notes if note[0] == "remark"][3:]
        return [note for note in notes if note not in excess]

    def failure(self, error: BaseException) -> dict[str, Any]:
        """A reply. For an exception from the student's own code, it names the classes `raised`."""
        is_ordinary = isinstance(error, Exception) and not isinstance(
            error, SyntaxError | MemoryError
        )
        kinds = type(error).__mro__ if is_ordinary and self.place_of(error) else ()
        return {"error": self.explain(error), "raised": [kind.__name__ for kind in kinds]}

    def place_of(self, error: BaseException) -> tuple[str, int] | None:
        place = None
        trace = error.__traceback__
        while trace:
            if trace.tb_frame.f_code.co_filename in self.texts:
                place = (trace.tb_frame.f_code.co_filename, trace.tb_lineno)
            trace = trace.tb_next
        return place

    def explain(self, error: BaseException) -> str:
        """The rest of a sentence whose subject is the student's code."""
        place = self.place_of(error)
        if isinstance(error, ModuleNotFoundError) and error.name:
            self.notes.append(("absent", error.name.partition(".")[0]))
        if isinstance(error, SyntaxError) and error.filename in self.texts:
            place = (str(error.filename), error.lineno or 1)
            what = f"has a syntax error: {error.msg}"
            self.notes.append(("not_compiled", f"{error.filename} has a syntax error."))
        elif isinstance(error, Refusal):
            what = str(error)
        elif isinstance(error, SystemExit):
            what = "called sys.exit()"
        elif isinstance(error, MemoryError):
            what = "ran out of memory"
        else:
            message = str(error).replace(self.root + os.sep, "")
            what = f"raised {type(error).__name__}: {message[:300]}".removesuffix(": ")
        if place:
            line = "".join(self.texts[place[0]].split("\n")[place[1] - 1 : place[1]]).strip()
            what += f" ({place[0]}, line {place[1]}: {line[:100]})"
        return what


def flush_files(modules: Iterable[types.ModuleType]) -> None:
    """Python's own exit would write out a file that was never closed."""
    for module in modules:
        for value in list(vars(module).values()):
            if isinstance(value, io.TextIOWrapper | io.BufferedWriter):
                with contextlib.suppress(OSError, ValueError):
                    value.flush()


def execute(code: types.CodeType | Exception, module: types.ModuleType) -> None:
    if isinstance(code, Exception):
        raise code.with_traceback(None)
    exec(code, vars(module))


def compile_cell(label: str, text: str) -> list[Statement]:
    try:
        body = ast.parse(text, label).body
    except Exception as error:
        return [(label, ast.ClassDef, error)]  # any definition may be lost with it
    flags = 0
    statements: list[Statement] = []
    for node in body:
        code: types.CodeType | Exception
        try:
            code = compile(ast.Module([node], []), label, "exec", flags, dont_inherit=True)
            flags |= code.co_flags & __future__.annotations.compiler_flag
        except Exception as error:
            code = error
        statements.append((f"{label}, line {node.lineno}", type(node), code))
    return statements

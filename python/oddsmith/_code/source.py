"""Finds the source of a function, and compiles it again with rewritten sites.

A source is believed only if it compiles to the very code that is running.
"""

from __future__ import annotations
import __future__

import ast
import linecache
import pickle
import warnings
from collections.abc import Callable, Iterable
from functools import lru_cache
from types import CodeType, FunctionType

from .bytecode import nested
from .findings import Site
from .rewrite import ITEM, Rewriter


def _compile(statements: list[ast.stmt], like: CodeType) -> CodeType:
    flags = like.co_flags & __future__.annotations.compiler_flag | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # The user has seen them when it was first compiled.
        module = ast.Module(statements, [])
        return compile(module, like.co_filename, "exec", flags, dont_inherit=True)  # type: ignore[no-any-return]


def _namesakes(module: CodeType, code: CodeType) -> list[CodeType]:
    """The code in `module` with the name and the line of `code`. Only lambdas can be several."""
    found = (it for it in nested(module) if it.co_varnames[:1] != (ITEM,))
    return [
        it for it in found if (it.co_name, it.co_firstlineno) == (code.co_name, code.co_firstlineno)
    ]


@lru_cache(20)
def _parse(text: str) -> list[ast.stmt]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return ast.parse(text).body


class Source:
    """The top-level `statement` that defines some `code`, at this `index` of `_namesakes`."""

    def __init__(self, code: CodeType, statement: ast.stmt, index: int) -> None:
        self._code, self._tree, self._index = code, pickle.dumps(statement), index
        #: The last line of each site in the statement.
        self.sites: dict[Site, int] = {}
        self._rewrite(self._note_site, guards=False)
        self._compiled: dict[tuple[frozenset[Site], bool], CodeType | None] = {}

    def _note_site(self, site: Site, last_line: int) -> bool:
        self.sites[site] = last_line
        return False

    def _rewrite(self, wanted: Callable[[Site, int], bool], guards: bool) -> list[ast.stmt]:
        module = ast.Module([pickle.loads(self._tree)], [])
        Rewriter(self._code.co_filename, wanted, guards).visit(module)
        return module.body

    def rewritten(self, sites: Iterable[Site], guards: bool) -> CodeType | None:
        key = frozenset(self.sites.keys() & sites), guards
        if key not in self._compiled:
            statements = self._rewrite(lambda site, last_line: site in key[0], guards)
            try:
                code = _namesakes(_compile(statements, self._code), self._code)[self._index]
            except (SyntaxError, IndexError):  # Such as blocks that are now nested too deeply.
                code = None
            is_sound = code is not None and code.co_freevars == self._code.co_freevars
            self._compiled[key] = code if is_sound else None
        return self._compiled[key]


def source_of(function: FunctionType, code: CodeType) -> Source | None:
    """The source of a function's original `code`. None if it is missing, or has been edited."""
    linecache.checkcache(code.co_filename)
    lines = linecache.getlines(code.co_filename, function.__globals__)
    return _source_in("".join(lines), code, code.co_filename)


@lru_cache(500)
def _source_in(text: str, code: CodeType, file: str) -> Source | None:
    """`file` is only for the cache's key: code objects from two files can be equal."""
    try:
        statements = _parse(text)
        statement = next(it for it in statements if (it.end_lineno or 0) >= code.co_firstlineno)
        # A file's imports change how calls are compiled. IPython compiles each statement alone.
        imports = [it for it in statements if isinstance(it, ast.Import | ast.ImportFrom)]
        for context in ([*imports, statement], [statement], statements):
            if code in (namesakes := _namesakes(_compile(context, code), code)):
                return Source(code, statement, namesakes.index(code))
    except (SyntaxError, ValueError, StopIteration, RecursionError):
        pass
    return None

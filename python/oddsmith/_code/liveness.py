"""Which local variables are dead at each loop: assigned again before they are read."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator
from typing import NamedTuple

SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Lambda)
Names = frozenset[str]


def in_scope(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """The nodes and those under them, but for inner scopes and the targets of comprehensions."""
    for node in nodes:
        yield node
        if isinstance(node, ast.comprehension):
            yield from in_scope([node.iter, *node.ifs])
        elif not isinstance(node, SCOPES):
            yield from in_scope(ast.iter_child_nodes(node))


def assigned(nodes: Iterable[ast.AST]) -> set[str]:
    names = set()
    for node in in_scope(nodes):
        if isinstance(node, ast.Name):
            names.add(None if isinstance(node.ctx, ast.Load) else node.id)
        elif isinstance(node, ast.alias):
            names.add((node.asname or node.name).partition(".")[0])
        else:  # A definition, a handler or a pattern.
            names.add(getattr(node, "name", None) or getattr(node, "rest", None))
    return {name for name in names if isinstance(name, str)}


def _read(*nodes: ast.AST | None) -> Names:
    found = set()
    for node in (inner for it in nodes if it for inner in ast.walk(it)):
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Store):
            found.add(node.id)
        elif isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
            found.add(node.target.id)
        elif isinstance(node, ast.Nonlocal):
            found.update(node.names)
    return frozenset(found)


def _overwritten(target: ast.expr) -> Names:
    if isinstance(target, ast.Tuple | ast.List):
        return frozenset().union(*map(_overwritten, target.elts))
    return frozenset([target.id] if isinstance(target, ast.Name) else [])


class _Jumps(NamedTuple):
    """The variables that are live at the targets of a statement's jumps."""

    on_break: Names
    on_continue: Names
    #: What handlers and inner functions may read at any moment.
    always: Names


class Liveness:
    """Backward liveness analysis. In a `try`, `with` or `match`, no assignment kills a variable."""

    def __init__(self, function: ast.FunctionDef) -> None:
        own = list(in_scope(function.body))
        self.declarations = [it for it in own if isinstance(it, ast.Global | ast.Nonlocal)]
        declared = {name for it in self.declarations for name in it.names}
        parameters = [it.arg for it in ast.walk(function.args) if isinstance(it, ast.arg)]
        self.locals = (assigned(function.body) | set(parameters)) - declared
        always = _read(*(it for it in own if isinstance(it, (*SCOPES, ast.GeneratorExp))))
        if "super" in _read(function):
            always |= frozenset(parameters)
        #: For each loop, what is live at its head and once it is left.
        self._live: dict[ast.stmt, tuple[Names, Names]] = {}
        self._live_before(function.body, always, _Jumps(always, always, always))

    def dead(self, loop: ast.stmt) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The variables that are dead at the loop's head, and those that are dead after it."""
        at_head, after = self._live[loop]
        return tuple(sorted(self.locals - at_head)), tuple(sorted(self.locals - after))

    def _live_before(self, block: list[ast.stmt], live: Names, jumps: _Jumps) -> Names:
        for statement in reversed(block):
            live = self._live_before_statement(statement, live, jumps) | jumps.always
        return live

    def _live_before_statement(self, node: ast.stmt, live: Names, jumps: _Jumps) -> Names:
        if isinstance(node, ast.Assign):
            return live.difference(*map(_overwritten, node.targets)) | _read(node)
        if isinstance(node, ast.AnnAssign) and node.value:
            return live - _overwritten(node.target) | _read(node)
        if isinstance(node, ast.Return | ast.Raise):
            return _read(node)
        if isinstance(node, ast.Break | ast.Continue):
            return jumps.on_break if isinstance(node, ast.Break) else jumps.on_continue
        if isinstance(node, ast.If):
            if_true = self._live_before(node.body, live, jumps)
            return if_true | self._live_before(node.orelse, live, jumps) | _read(node.test)
        if isinstance(node, ast.While | ast.For):
            return self._live_before_loop(node, live, jumps)
        loops = [it for it in in_scope([node]) if isinstance(it, ast.While | ast.For)]
        live |= _read(node) | jumps.always
        if any(isinstance(it, ast.Break | ast.Continue) for it in in_scope([node])):
            live |= jumps.on_break | jumps.on_continue
        self._live.update(dict.fromkeys(loops, (live, live)))
        return live

    def _live_before_loop(self, loop: ast.While | ast.For, live: Names, jumps: _Jumps) -> Names:
        is_while = isinstance(loop, ast.While)
        after_test = self._live_before(loop.orelse, live, jumps) | jumps.always
        head, earlier = after_test, None
        while head != earlier:
            earlier = head
            body = self._live_before(loop.body, head, _Jumps(live, head, jumps.always))
            if isinstance(loop, ast.While):
                head |= body | _read(loop.test)
            else:
                head |= body - _overwritten(loop.target) | _read(loop.target)
        # What a `return` gives is worked out after the loop.
        returned = _read(*(it for it in in_scope(loop.body) if isinstance(it, ast.Return)))
        self._live[loop] = head, live | after_test | returned
        return head if is_while else head | _read(getattr(loop, "iter", None))

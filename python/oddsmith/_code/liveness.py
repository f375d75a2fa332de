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


class _Onward(NamedTuple):
    """What is live where a statement may jump to."""

    on_break: Names
    on_continue: Names
    #: What handlers and inner functions may read at any moment.
    always: Names


class Liveness:
    """The usual backward analysis. It gives up inside `try`, `with` and `match`."""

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
        self._before(function.body, always, _Onward(always, always, always))

    def dead(self, loop: ast.stmt) -> tuple[tuple[str, ...], tuple[str, ...]]:
        at_head, after = self._live[loop]
        return tuple(sorted(self.locals - at_head)), tuple(sorted(self.locals - after))

    def _before(self, block: list[ast.stmt], live: Names, onward: _Onward) -> Names:
        for statement in reversed(block):
            live = self._before_one(statement, live, onward) | onward.always
        return live

    def _before_one(self, node: ast.stmt, live: Names, onward: _Onward) -> Names:
        if isinstance(node, ast.Assign):
            return live.difference(*map(_overwritten, node.targets)) | _read(node)
        if isinstance(node, ast.AnnAssign) and node.value:
            return live - _overwritten(node.target) | _read(node)
        if isinstance(node, ast.Return | ast.Raise):
            return _read(node)
        if isinstance(node, ast.Break | ast.Continue):
            return onward.on_break if isinstance(node, ast.Break) else onward.on_continue
        if isinstance(node, ast.If):
            either = self._before(node.body, live, onward) | self._before(node.orelse, live, onward)
            return either | _read(node.test)
        if isinstance(node, ast.While | ast.For):
            return self._before_loop(node, live, onward)
        loops = [it for it in in_scope([node]) if isinstance(it, ast.While | ast.For)]
        live |= _read(node) | onward.always
        if any(isinstance(it, ast.Break | ast.Continue) for it in in_scope([node])):
            live |= onward.on_break | onward.on_continue
        self._live.update(dict.fromkeys(loops, (live, live)))
        return live

    def _before_loop(self, loop: ast.While | ast.For, live: Names, onward: _Onward) -> Names:
        is_while = isinstance(loop, ast.While)
        after_test = self._before(loop.orelse, live, onward) | onward.always
        head, earlier = after_test, None
        while head != earlier:
            earlier = head
            body = self._before(loop.body, head, _Onward(live, head, onward.always))
            if isinstance(loop, ast.While):
                head |= body | _read(loop.test)
            else:
                head |= body - _overwritten(loop.target) | _read(loop.target)
        # What a `return` gives is worked out after the loop.
        returned = _read(*(it for it in in_scope(loop.body) if isinstance(it, ast.Return)))
        self._live[loop] = head, live | after_test | returned
        return head if is_while else head | _read(getattr(loop, "iter", None))

"""Rewrites the syntax tree of users' functions, so that the solver can step in.

A loop becomes two closures and a call of `loops.run`. A fold such as `sum(... for ...)`, a tail
call and a shuffle become calls of `helpers`. Each such construct is a *site*. *Guards* are calls
put around the uses that a stand-in cannot notice: `is`, `match`, and a TypeError that is caught.
New names begin with "<", as no name of the user's can.
"""

from __future__ import annotations

import ast
from collections.abc import Callable
from typing import Any

from .findings import Site
from .liveness import SCOPES, Liveness, assigned, in_scope

HELPERS, RESULT, ITEM = "<oddsmith>", "<result>", "<item>"
_BREAK = 1
_FOLDS = ("sum", "max", "min", "any", "all")
_SUSPENDING = (ast.Yield, ast.YieldFrom, ast.Await, ast.AsyncFor, ast.AsyncWith)
_TRY_OR_WITH = tuple(getattr(ast, it) for it in ("Try", "TryStar", "With") if hasattr(ast, it))


def _load(name: str) -> ast.Name:
    return ast.Name(name, ast.Load())


def _assign(name: str, value: ast.expr) -> ast.Assign:
    return ast.Assign([ast.Name(name, ast.Store())], value)


def _constant(value: Any) -> ast.Constant:
    return ast.Constant(value)


def _helper(name: str, *arguments: ast.expr) -> ast.Call:
    return ast.Call(ast.Attribute(_load(HELPERS), name, ast.Load()), list(arguments), [])


def _parameters(*names: str) -> ast.arguments:
    return ast.arguments([], [ast.arg(name) for name in names], None, [], [], None, [])


def _function(name: str, body: list[ast.stmt]) -> ast.stmt:
    definition: Any = ast.parse("def f(): pass").body[0]
    for node in ast.walk(definition):
        for position in node._attributes:
            delattr(node, position)
    definition.name, definition.body = name, body
    return definition  # type: ignore[no-any-return]


def _iterable(site: ast.Constant, node: ast.expr) -> ast.expr:
    """What a `for` goes through. A call that may be of `enumerate`, `zip` or `count` is wrapped."""
    match node:
        case ast.Call(ast.Name(name) | ast.Attribute(_, name) as function, arguments, keywords):
            if name in ("enumerate", "zip", "count"):
                node = _helper("iterable_of", site, function, *arguments)
                node.keywords = keywords
    return node


def _suspends(node: ast.AST) -> bool:
    return any(isinstance(it, _SUSPENDING) for it in in_scope(ast.iter_child_nodes(node)))


def _located(nodes: list[Any], old: Any) -> list[Any]:
    """Gives new nodes the line of the one that they replace."""
    node: Any
    for node in (inner for it in nodes for inner in ast.walk(it)):
        if "lineno" in node._attributes and not hasattr(node, "lineno"):
            node.lineno = node.end_lineno = old.lineno
            node.col_offset = node.end_col_offset = 0
    return nodes


class _Exits(ast.NodeTransformer):
    """Turns `continue`, `break` and `return` in a loop's body into returns of an exit code."""

    def __init__(self) -> None:
        #: The statements to run after the loop, for the exit codes after `_BREAK`.
        self.returns: list[ast.Return] = []
        self._inner_loops = self._try_depth = 0

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, (*SCOPES, ast.expr)):
            return node
        if isinstance(node, ast.Break | ast.Continue) and not self._inner_loops:
            exit_code = _BREAK if isinstance(node, ast.Break) else None
            return _located([ast.Return(_constant(exit_code))], node)
        if isinstance(node, ast.Return):
            return self._leave(node)
        if isinstance(node, ast.AnnAssign):  # A nonlocal name cannot be annotated.
            return _located(
                [ast.Assign([node.target], node.value) if node.value else ast.Pass()], node
            )
        if isinstance(node, ast.While | ast.For):
            self._inner_loops += 1
            node.body = self.block(node.body)
            self._inner_loops -= 1
            node.orelse = self.block(node.orelse)
            return node
        is_try_or_with = isinstance(node, _TRY_OR_WITH)
        self._try_depth += is_try_or_with
        self.generic_visit(node)
        self._try_depth -= is_try_or_with
        return node

    def block(self, statements: list[ast.stmt]) -> list[ast.stmt]:
        module = ast.Module(statements, [])
        self.generic_visit(module)
        return module.body

    def _leave(self, node: ast.Return) -> list[ast.stmt]:
        """For a `return`. Its value is worked out after the loop, where the counters have their
        totals, unless that would take it out of a `try` or a `with`."""
        first: list[ast.stmt] = []
        if self._try_depth and node.value:
            first, node.value = [_assign(RESULT, node.value)], _load(RESULT)
        self.returns.append(node)
        return _located([*first, ast.Return(_constant(_BREAK + len(self.returns)))], node)


class Rewriter(ast.NodeTransformer):
    """Rewrites those sites of a `file` that are `wanted`, given the site and its last line."""

    def __init__(self, file: str, wanted: Callable[[Site, int], bool], guards: bool) -> None:
        self._file, self._wanted, self._guards = file, wanted, guards
        self._function: ast.FunctionDef | None = None
        self._liveness: Liveness | None = None
        self._try_depth = 0

    def _site(self, node: ast.stmt | ast.expr) -> ast.Constant | None:
        site = self._file, node.lineno, node.col_offset
        return _constant(site) if self._wanted(site, node.end_lineno or node.lineno) else None

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, _TRY_OR_WITH):
            return self._visit_try_or_with(node)
        if not isinstance(node, SCOPES):
            return super().visit(node)
        outer = self._function, self._liveness, self._try_depth
        self._function = node if isinstance(node, ast.FunctionDef) else None
        self._liveness, self._try_depth = Liveness(self._function) if self._function else None, 0
        self.generic_visit(node)
        if self._function and self._liveness:
            self._function.body[:0] = self._liveness.declarations
        self._function, self._liveness, self._try_depth = outer
        return node

    def visit_Global(self, node: ast.Global | ast.Nonlocal) -> Any:
        """A function's declarations move to its top."""
        return ast.copy_location(ast.Pass(), node) if self._function else node

    visit_Nonlocal = visit_Global

    def _visit_try_or_with(self, node: Any) -> Any:
        self._try_depth += 1
        self.generic_visit(node)
        self._try_depth -= 1
        if self._guards:
            kind = ast.Attribute(_load(HELPERS), "TypeError", ast.Load())
            handler = ast.ExceptHandler(kind, None, [ast.Expr(_helper("caught")), ast.Raise()])
            node.body = _located([ast.Try(node.body, [handler], [], [])], node)
        return node

    def visit_Compare(self, node: ast.Compare) -> Any:
        self.generic_visit(node)
        last = node.comparators[-1]
        is_singleton = isinstance(last, ast.Constant) and type(last.value) in (type(None), bool)
        has_is = any(isinstance(it, ast.Is | ast.IsNot) for it in node.ops)
        if self._guards and has_is and not (is_singleton and len(node.ops) == 1):
            sides = [_helper("identity", it) for it in (node.left, *node.comparators)]
            node.left, *node.comparators = _located(sides, node)
        return node

    def visit_Match(self, node: ast.Match) -> Any:
        self.generic_visit(node)
        if self._guards:
            [node.subject] = _located([_helper("known", node.subject)], node)
        return node

    def visit_Call(self, node: ast.Call) -> Any:
        self.generic_visit(node)
        match node:
            case ast.Call(ast.Name("super"), [], []) if self._function:
                # Inside a closure, `super()` does not find its arguments.
                parameters = self._function.args.posonlyargs + self._function.args.args
                names = ["__class__", parameters[0].arg] if parameters else []
                node.args = _located([_load(name) for name in names], node)
            case ast.Call(ast.Name(name), [ast.GeneratorExp() | ast.ListComp() as terms], []):
                first = terms.generators[0]
                binds = any(isinstance(it, ast.NamedExpr) for it in ast.walk(terms))
                is_fold = name in _FOLDS and not (binds or first.is_async or _suspends(node))
                if is_fold and (site := self._site(node)):
                    iterable = _iterable(site, first.iter)
                    first.iter = ast.Tuple([_load(ITEM)], ast.Load())
                    of_item = ast.Lambda(_parameters(ITEM), terms)
                    is_list = _constant(isinstance(terms, ast.ListComp))
                    call = _helper("folded", site, node.func, iterable, of_item, is_list)
                    return _located([call], node)[0]
        return node

    def visit_Expr(self, node: ast.Expr) -> Any:
        self.generic_visit(node)
        match node.value:
            case ast.Call(
                ast.Name("shuffle") | ast.Attribute(_, "shuffle") as shuffle, [cards], []
            ):
                # `shuffled` counts references. The lambda makes the variable a cell, which has one.
                call = _helper("shuffled", shuffle, ast.Lambda(_parameters(ITEM), cards))
                own = self._liveness.locals if self._liveness else set()
                match cards:
                    case ast.Name(name) if name in own and self._site(node):
                        return _located([_assign(name, call)], node)
                    case ast.Attribute(ast.Name(owner)) if own and self._site(node):
                        call.args.append(_load(owner))
                        return _located([ast.Expr(call)], node)
        return node

    def visit_Return(self, node: ast.Return) -> Any:
        self.generic_visit(node)
        if node.value and self._function and not self._try_depth and not _suspends(self._function):
            node.value = self._tail(node.value)
        return node

    def _tail(self, value: ast.expr) -> ast.expr:
        added: ast.expr = _constant(None)
        call = value
        match value:
            case ast.IfExp():
                value.body, value.orelse = self._tail(value.body), self._tail(value.orelse)
            case ast.BinOp(ast.Call() as call, ast.Add(), ast.Constant(int()) as added):
                pass
            case ast.BinOp(added, ast.Add(), ast.Call() as call):
                pass
        match call:
            case ast.Call(ast.Name(name) | ast.Attribute(_, name) as function, arguments, keywords):
                if name == getattr(self._function, "name", None) and (site := self._site(value)):
                    tail = _helper("tail_call", site, added, function, *arguments)
                    tail.keywords = keywords
                    return _located([tail], value)[0]  # type: ignore[no-any-return]
        return value

    def visit_While(self, node: ast.While | ast.For) -> Any:
        """A loop becomes `def test`, `def body`, `exit_code = run(site, test, body, ...)`, and an
        `if` for the `else` and for each `return`. A `for` first becomes a `while` over an index."""
        self.generic_visit(node)
        liveness = self._liveness
        if liveness is None or _suspends(node) or not (site := self._site(node)):
            return node
        exits = _Exits()
        body, before, after = exits.block(node.body), list[ast.stmt](), list[ast.stmt]()
        items, index, test_name, body_name, exit_code = (
            f"<{name} {node.lineno}:{node.col_offset}>"
            for name in ("items", "index", "test", "body", "exit")
        )
        if isinstance(node, ast.For):
            sequence = _helper("items", site, _iterable(site, node.iter))
            before = [_assign(items, sequence), _assign(index, _constant(0))]
            after = [ast.Delete([ast.Name(items, ast.Del())])]
            test: ast.expr = ast.Compare(
                _load(index), [ast.Lt()], [_helper("length", _load(items))]
            )
            body[:0] = [
                ast.Assign([node.target], ast.Subscript(_load(items), _load(index), ast.Load())),
                ast.AugAssign(ast.Name(index, ast.Store()), ast.Add(), _constant(1)),
            ]
        else:
            test = node.test
        names = {it for it in assigned([test, *body]) if it[0] != "<" or it in (index, RESULT)}
        globals_ = [it for it in liveness.declarations if isinstance(it, ast.Global)]
        names -= {name for it in globals_ for name in it.names}
        declarations: list[ast.stmt] = [
            *globals_,
            *([ast.Nonlocal(sorted(names))] if names else []),
        ]
        # `nonlocal` needs an assignment in the outer function, though it never runs.
        bound = [_assign(name, _constant(None)) for name in sorted(names)]
        call = _helper("run", site, _load(test_name), _load(body_name))
        call.args += map(_constant, liveness.dead(node))
        outcomes = {0: node.orelse} | {_BREAK + at: [it] for at, it in enumerate(exits.returns, 1)}
        statements = [
            *before,
            ast.If(_constant(False), [*bound, ast.Pass()], []),
            _function(test_name, [*declarations, ast.Return(test)]),
            _function(body_name, [*declarations, *body]),
            _assign(exit_code, call),
            *after,
        ]
        for number, block in outcomes.items():
            is_it = ast.Compare(_load(exit_code), [ast.Eq()], [_constant(number)])
            statements += [ast.If(is_it, list(block), [])] if block else []
        return _located(statements, node)

    visit_For = visit_While

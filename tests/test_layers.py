"""The package's imports run one way."""

import ast
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import oddsmith

PACKAGE = Path(oddsmith.__file__).parent

#: From the top down. A module imports from its own line and those below.
LAYERS = [
    {"__main__", ""},
    {"_cli"},
    {"plot", "_widgets", "_tune"},
    {"_report"},
    {"_odds", "_files", "_strategy"},
    {"_code"},
    {"_words", "_mapping"},
    {"_core"},
]


def imports():
    """What each module imports from the package when it runs, inside functions too."""
    files = {
        ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts): path
        for path in [*PACKAGE.rglob("*.py"), PACKAGE / "_core.pyi"]
    }
    graph = {name.removesuffix(".__init__"): set() for name in files}
    for name, path in files.items():
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
                for statement in node.body:
                    statement.names = []
            elif isinstance(node, ast.ImportFrom):
                source = resolve_name(
                    "." * node.level + (node.module or ""), name.rpartition(".")[0]
                )
                named = (f"{source}.{alias.name}" for alias in node.names)
                targets = {each if each in graph else source for each in named}
                graph[name.removesuffix(".__init__")] |= targets & graph.keys()
    return graph


def depth(module):
    part = f"{module}.".split(".")[1]
    return next(place for place, layer in enumerate(LAYERS) if part in layer)


def test_no_module_imports_from_a_layer_above():
    pairs = [(user, used) for user, targets in imports().items() for used in targets]
    assert ("oddsmith._report.par.figures", "oddsmith._odds") in pairs
    assert [(user, used) for user, used in pairs if depth(used) < depth(user)] == []


def test_imports_make_no_circle():
    order = list(TopologicalSorter(imports()).static_order())  # A circle raises CycleError.
    assert order.index("oddsmith._core") < order.index("oddsmith")

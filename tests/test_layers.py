"""The package's imports run one way."""

import ast
import re
import subprocess
import sys
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import oddsmith
import pytest

PACKAGE = Path(oddsmith.__file__).parent

#: From the top down. A module imports from its own line and those below.
LAYERS = [
    {"__main__", ""},
    {"_cli"},
    {"plot", "_widgets", "_tune"},
    {"_report"},
    {"_odds", "_files", "_strategy"},
    {"_video"},
    {"_code"},
    {"_settings"},
    {"_words", "_mapping"},
    {"_core"},
]


def imports():
    """What each module imports from the package when it runs, inside functions too."""
    files = {
        ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts): path
        for path in PACKAGE.rglob("*.py")
    }
    graph = {name.removesuffix(".__init__"): set() for name in [*files, "oddsmith._core"]}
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
    # The one import that goes up: a result prints itself with the layer above.
    graph["oddsmith._odds.result"].remove("oddsmith._report")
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


def test_the_bindings_reach_the_package_through_upcalls_alone():
    sources = (Path(__file__).parents[1] / "src").rglob("*.rs")
    names_a_module = re.compile(r'"oddsmith\.(?!_core)').search
    assert [it.name for it in sources if names_a_module(it.read_text("utf-8"))] == ["upcalls.rs"]


@pytest.mark.parametrize("module", ["oddsmith", "oddsmith._cli"])
def test_importing_loads_no_solver_report_or_plot(module):
    script = f"import sys, {module}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    lazy = {f"oddsmith.{it}" for it in ("_code", "_odds", "_report", "_files", "_tune", "plot")}
    assert "oddsmith._core" in loaded
    assert lazy.isdisjoint(loaded)


def test_every_public_name_loads_and_is_offered_for_completion():
    script = """
import oddsmith
assert set(oddsmith.__all__) <= set(dir(oddsmith))
assert not hasattr(oddsmith, "slove")
assert oddsmith.solve(lambda: oddsmith.trusted(abs)(-2)).mean == 2
from oddsmith import *
print(solve(SMA()))
"""
    assert "SMA" in subprocess.check_output([sys.executable, "-c", script], text=True)

"""No import cycle leaves its folder or is large, late imports included, and the prover loads in any order."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest
from scipy.sparse import dok_array
from scipy.sparse.csgraph import connected_components

ROOT = Path(__file__).parents[1]
FOLDERS = {"_root": "specbound"} | {
    name: f"specbound.{name}" for name in ("theory", "numerics", "checks", "cli")
}
LARGEST_CYCLE = 12


def source_modules():
    modules = {}
    for folder, package in FOLDERS.items():
        for path in (ROOT / folder).rglob("*.py"):
            parts = path.relative_to(ROOT / folder).with_suffix("").parts
            modules[".".join([package, *parts]).removesuffix(".__init__")] = path
    return modules


def imported_by(source, modules):
    for statement in ast.walk(ast.parse(source)):
        if isinstance(statement, ast.Import):
            yield from (alias.name for alias in statement.names)
        elif isinstance(statement, ast.ImportFrom):
            assert not statement.level, "a relative import would escape this test"
            for alias in statement.names:
                submodule = f"{statement.module}.{alias.name}"
                yield submodule if submodule in modules else statement.module


def cycles(sources):
    names = sorted(sources)
    graph = dok_array((len(names), len(names)))
    for name, source in sources.items():
        for imported in set(imported_by(source, sources)) & sources.keys():
            graph[names.index(name), names.index(imported)] = 1
    count, labels = connected_components(graph, connection="strong")
    groups = [
        [name for name, own in zip(names, labels, strict=True) if own == label] for label in range(count)
    ]
    return [group for group in groups if len(group) > 1]


def test_a_late_import_counts_towards_a_cycle():
    sources = {"p.a": "from p import b", "p.b": "def f():\n    from p.a import g", "p.c": "import p.a"}
    assert cycles(sources) == [["p.a", "p.b"]]


def test_every_cycle_is_small_and_stays_in_its_folder():
    modules = source_modules()
    sources = {name: path.read_text("utf-8") for name, path in modules.items()}
    for cycle in cycles(sources):
        assert len({modules[name].parent for name in cycle}) == 1, cycle
        assert len(cycle) <= LARGEST_CYCLE, cycle


LOAD_EACH_FIRST = """
import importlib, sys, types
package, folder, *names = sys.argv[1:]
for name in names:
    for loaded in [each for each in sys.modules if each.startswith(package)]:
        del sys.modules[loaded]
    # An empty package, since the real one would load the modules in its own order.
    sys.modules[package] = types.ModuleType(package)
    sys.modules[package].__path__ = [folder]
    importlib.import_module(name)
"""


@pytest.mark.parametrize("layer", ["core", "algebra", "analysis", "moves", "search"])
def test_any_module_of_the_prover_can_be_loaded_first(layer):
    package = "specbound.checks.tactics"
    names = [name for name in source_modules() if name.startswith(f"{package}.{layer}.")]
    assert names
    command = [sys.executable, "-c", LOAD_EACH_FIRST, package, str(ROOT / "checks/tactics"), *names]
    subprocess.run(command, check=True)

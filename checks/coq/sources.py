"""The shipped .v files, and which of them a generated module needs."""

import re
from collections.abc import Mapping
from graphlib import TopologicalSorter
from importlib.resources import files

# A sentence may run over several lines, and ends at its full stop.
_REQUIRE = re.compile(r"^From Specbound Require(?: Import| Export)?([^.]*)\.", re.MULTILINE)


def shipped(folder: str) -> dict[str, str]:
    """The text of each module in a folder of this package, by name."""
    paths = sorted((files("specbound.checks.coq") / folder).iterdir(), key=lambda path: path.name)
    return {
        path.name.removesuffix(".v"): path.read_text(encoding="utf-8")
        for path in paths
        if path.name.endswith(".v")
    }


def imports(text: str) -> list[str]:
    """The modules of the project that a module requires."""
    return " ".join(_REQUIRE.findall(text)).split()


def with_library(modules: Mapping[str, str]) -> dict[str, str]:
    """The modules and the library files that they need, each after those that it requires."""
    available = shipped("library") | dict(modules)
    needed: dict[str, list[str]] = {}
    waiting = list(modules)
    while waiting:
        module = waiting.pop(0)
        if module not in needed:
            needed[module] = imports(available[module])
            waiting += needed[module]
    return {module: available[module] for module in TopologicalSorter(needed).static_order()}

"""The shipped .v files, and which of them a generated module needs."""

import re
from collections.abc import Iterable, Mapping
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


def needed_by(wanted: Iterable[str], available: Mapping[str, str]) -> dict[str, str]:
    """The wanted modules and the available ones that they need, each after those that it requires."""
    needed: dict[str, list[str]] = {}
    waiting = list(wanted)
    while waiting:
        module = waiting.pop(0)
        if module not in needed:
            needed[module] = [name for name in imports(available[module]) if name in available]
            waiting += needed[module]
    return {module: available[module] for module in TopologicalSorter(needed).static_order()}


def with_library(modules: Mapping[str, str]) -> dict[str, str]:
    """The modules and the library files that they need."""
    return needed_by(modules, shipped("library") | dict(modules))

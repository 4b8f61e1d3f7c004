"""The axioms, one subject a file. Each is a theorem of the Coq library that we ship."""

from collections.abc import Iterator, Mapping
from functools import cache
from importlib import import_module
from types import MappingProxyType

from specbound.checks.kernel.axioms.table import TABLE
from specbound.theory.logic.terms import Term

import_module(f"{__name__}.reals")
REAL_AXIOMS: Mapping[str, Term] = MappingProxyType(dict(TABLE))


@cache
def _whole_table() -> Mapping[str, Term]:
    for subject in ("counting", "logic", "vectors", "matrices", "sets", "probability", "functions"):
        import_module(f"{__name__}.{subject}")
    return dict(TABLE)


class _Axioms(Mapping[str, Term]):
    """Builds the other subjects only when one is asked for, since most claims need none."""

    def __getitem__(self, name: str) -> Term:
        return REAL_AXIOMS[name] if name in REAL_AXIOMS else _whole_table()[name]

    def __iter__(self) -> Iterator[str]:
        return iter(_whole_table())

    def __len__(self) -> int:
        return len(_whole_table())


AXIOMS: Mapping[str, Term] = _Axioms()

"""The axioms, one subject a file. Each is a theorem of the Coq library that we ship."""

from collections.abc import Mapping
from importlib import import_module
from types import MappingProxyType

from specbound.checks.kernel.axioms.table import TABLE
from specbound.theory.logic.terms import Term

import_module(f"{__name__}.reals")
REAL_AXIOMS: Mapping[str, Term] = MappingProxyType(dict(TABLE))
for _subject in ("counting", "logic", "vectors", "matrices", "sets", "probability", "functions"):
    import_module(f"{__name__}.{_subject}")
AXIOMS: Mapping[str, Term] = MappingProxyType(dict(TABLE))

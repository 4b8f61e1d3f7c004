"""Evidence against a claim. Searches only suggest; exact or Arb arithmetic confirms whatever is returned."""

from specbound.checks.refutation.repairs import Repair, find_repair
from specbound.checks.refutation.search import Counterexample, find_point, refute, refute_at_a_glance
from specbound.checks.refutation.undefined import UndefinedPoint, find_undefined

__all__ = [
    "Counterexample",
    "Repair",
    "UndefinedPoint",
    "find_point",
    "find_repair",
    "find_undefined",
    "refute",
    "refute_at_a_glance",
]

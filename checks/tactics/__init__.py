"""Proof search. Nothing here is trusted: it builds proofs for the kernel to check."""

# The tactics call one another, and `search` is the module from which they load without a cycle.
from specbound.checks.tactics.search import dispatch as _search  # noqa: F401
from specbound.checks.tactics.search.automatic import Search, find_contradiction, find_proof
from specbound.checks.tactics.search.explanation import explain
from specbound.checks.tactics.search.outline import ProofFailed, citation, follow_outline

__all__ = [
    "ProofFailed",
    "Search",
    "citation",
    "explain",
    "find_contradiction",
    "find_proof",
    "follow_outline",
]

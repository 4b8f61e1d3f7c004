"""Proof search. Nothing here is trusted: it builds proofs for the kernel to check."""

from specbound.checks.tactics.proving import find_contradiction, find_proof
from specbound.checks.tactics.search.automatic import (
    Search,
    search_contradiction,
)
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
    "search_contradiction",
]

"""Coq as an independent checker of the axiom table and of certificates; see docs/coq.md."""

from specbound.checks.coq.compiler import require_coq
from specbound.checks.coq.verdict import CoqReport, check_with_coq, export_to_coq

__all__ = ["CoqReport", "check_with_coq", "export_to_coq", "require_coq"]

"""Counterexamples made of small vectors, matrices, sets, distributions and simple functions.

Trusted: `definitions`, `model`, `evaluation`, `operators`, `analysis`, `quantifiers` and `cases`.
The others only suggest a model, or describe it.
"""

from specbound.checks.refutation.objects.findings import find_counterexample, find_fault, find_model

__all__ = ["find_counterexample", "find_fault", "find_model"]

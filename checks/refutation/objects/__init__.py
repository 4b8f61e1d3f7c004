"""Counterexamples made of small vectors, matrices, sets, distributions and simple functions.

A model gives every symbol a meaning. `drawing`, `moves`, `mending` and `search` only suggest one;
`confirmation` checks it, and docs/refutation.md lists the code on which that rests.
"""

from specbound.checks.refutation.objects.findings import find_counterexample, find_fault, find_model

__all__ = ["find_counterexample", "find_fault", "find_model"]

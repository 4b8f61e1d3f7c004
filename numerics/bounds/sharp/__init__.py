"""Bounds beyond the paper. `formulas` has each one, and `bound` looks for the least."""

"""Theorem 4.1: covering a class of linear maps."""

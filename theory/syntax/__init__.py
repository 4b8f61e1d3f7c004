"""Formulas to and from text, LaTeX and sympy. Nothing here knows the paper."""

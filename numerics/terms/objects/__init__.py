"""Vectors, matrices and simple functions over exact numbers, Arb balls and unknowns."""

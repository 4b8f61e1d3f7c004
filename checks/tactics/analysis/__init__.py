"""Derivatives and integrals, and the tree of goals that moves extend."""

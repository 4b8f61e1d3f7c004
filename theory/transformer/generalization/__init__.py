"""Theorem 3.1: from one layer to the generalization gap."""

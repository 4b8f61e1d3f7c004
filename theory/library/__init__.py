"""Vocabulary and general facts that any derivation may use."""

"""Deciding users' claims: the order of the searches, the process that runs them, and batches."""

"""Instances of laws and of hypotheses, suggested by the terms of a goal."""

"""The search itself, with or without an outline."""

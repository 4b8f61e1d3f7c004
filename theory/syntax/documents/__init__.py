"""A LaTeX project, read in stages: source, structure, roles, and context. Each keeps files and lines."""

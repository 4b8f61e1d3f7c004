"""LaTeX that keeps the order and grouping written. It needs only amsmath and amssymb."""

"""`check` on LaTeX: from the steps of a paper, through their premises, to verdicts."""

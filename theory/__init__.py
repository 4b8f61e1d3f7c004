"""What is claimed: terms, statements, derivations, regimes and LaTeX."""

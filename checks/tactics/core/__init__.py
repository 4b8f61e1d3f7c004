"""Facts, contexts and polynomials: the data on which every tactic works."""

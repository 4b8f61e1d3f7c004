"""Whether claims hold: the kernel, tactics, counterexamples and cross-checks."""

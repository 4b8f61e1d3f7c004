"""Values of terms in floats, mpmath and Arb."""

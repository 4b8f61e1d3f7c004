"""What users get of the derivation: sympy quantities, regime tables and manuscripts."""

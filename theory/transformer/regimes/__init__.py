"""The bounds for identical layers, derived from the statements by substitution and summation."""

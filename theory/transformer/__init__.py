"""The paper's derivation, and our sharper bounds."""

"""The main theorems about real matrices and a concrete Transformer, proved in Coq with no cited fact."""

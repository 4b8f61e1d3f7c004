"""An upper bound on the true error of a trained reference Transformer, without torch."""

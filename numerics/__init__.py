"""What things evaluate to: bounds, spectra, checkpoints and covers."""

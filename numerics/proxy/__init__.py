"""The spectrum-adaptive proxy of a checkpoint, and the norm-based proxies beside it."""

"""Cross-checks on formulas, small models and packings. They can fail, but never prove."""

"""Property tests of a user's own bounds, with Hypothesis. They can fail, but never prove."""

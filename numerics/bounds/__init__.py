"""The bounds in mpmath: a deliberate second copy of the formulas, which never imports `theory`.

`bounds` checks its input and confirms every digit. The other modules take numbers that are already
in range, and compute at mpmath's current precision.
"""

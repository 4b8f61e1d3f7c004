"""The prover for vectors, matrices, random values, sets and functions.

It brings terms to normal form (`forms`), adds the instances of laws that they suggest (`instances`),
descends through what both sides share (`descents`), and leaves the arithmetic to the scalar prover.
"""

"""Bounds beyond the paper. `facts` has the further classical results that they assume."""

from specbound.theory.transformer.sharp import allocation, bilinear, facts, gaps, softmax, tails, uniform

STEPS = tuple(
    step for module in (facts, tails, bilinear, softmax, allocation, gaps, uniform) for step in module.STEPS
)

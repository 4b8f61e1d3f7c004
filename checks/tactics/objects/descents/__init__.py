"""Ways to reduce a comparison to simpler ones.

A descent proves its subgoals and yields lists of facts. Arithmetic then has to reach the goal from one
list, so a descent may guess.
"""

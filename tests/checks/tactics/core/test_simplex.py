from random import Random

import numpy as np
from flint import fmpq
from scipy.optimize import linprog

from specbound.checks.tactics.core.simplex import vanishing_combination


def test_it_finds_a_combination_exactly_when_scipy_does():
    random, outcomes = Random(0), set()
    for _ in range(200):
        rows, count = random.randint(1, 4), random.randint(1, 7)
        matrix = [[random.choice([0, 0, 1, -1, 2, -3]) for _ in range(count)] for _ in range(rows)]
        strict = [random.random() < 0.4 for _ in range(count)]
        columns = [{i: fmpq(row[j]) for i, row in enumerate(matrix) if row[j]} for j in range(count)]

        weights = vanishing_combination(columns, strict, lambda work: None)
        feasible = linprog(np.zeros(count), A_eq=[*matrix, strict], b_eq=[0] * rows + [1]).success
        assert (weights is not None) == feasible
        outcomes.add(feasible)
        if weights is not None:
            assert min(weights.values()) >= 0 and any(strict[j] and weights[j] > 0 for j in weights)
            assert all(sum(weight * row[j] for j, weight in weights.items()) == 0 for row in matrix)
    assert outcomes == {True, False}

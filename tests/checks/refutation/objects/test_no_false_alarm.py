"""No law of the kernel is refuted, and the operators agree with an evaluator in numpy."""

import math
from random import Random

import numpy as np
import pytest
from flint import arb, fmpq

from specbound.checks.kernel.axioms import AXIOMS, REAL_AXIOMS
from specbound.checks.kernel.sorts import at_sorts
from specbound.checks.refutation.objects import evaluation, find_counterexample
from specbound.checks.refutation.screen import Budget
from specbound.numerics.terms.objects import arrays
from specbound.numerics.terms.objects.functions import PROFILES, Curve
from specbound.theory.logic.problem import Problem
from specbound.theory.logic.signature import SIGNATURE

LAWS = [name for name in AXIOMS if name not in REAL_AXIOMS]


def test_the_tables_cover_or_decline_each_row():
    covered = {"num", *evaluation.ON_TERMS, *evaluation.ON_VALUES, *arrays.OPERATIONS}
    assert SIGNATURE.keys() - covered == set(evaluation.DECLINED)


def test_no_law_is_refuted():
    for name in LAWS:
        law = at_sorts(AXIOMS[name], {"'a": "point", "'b": "label", "'c": "real"})
        assert find_counterexample(Problem(law), Budget(math.inf, 0.005), 0) is None, name


@pytest.mark.parametrize("seed", range(20))
def test_spectra_agree_with_numpy(seed):
    entries = np.random.default_rng(seed).integers(-2, 3, (1 + seed % 3, 1 + seed % 4))
    matrix = tuple(tuple(map(fmpq, row)) for row in entries.tolist())
    for place, expected in enumerate(np.linalg.svd(entries, compute_uv=False), 1):
        exact = arb(arrays.OPERATIONS["singular_value"](matrix, fmpq(place)))
        blurred = arrays.OPERATIONS["singular_value"](arrays.scale(arb(2).sqrt(), matrix), fmpq(place))
        assert float(exact) == pytest.approx(expected, abs=1e-9)
        assert blurred.overlaps(exact * arb(2).sqrt())


@pytest.mark.parametrize("profile", PROFILES)
def test_a_curve_has_the_regularity_that_it_declares(profile):
    random = Random(profile)

    def number():
        return fmpq(random.randint(-24, 24), 8)

    for _ in range(200):
        curve = Curve(
            profile,
            number(),
            *[number() * random.randint(0, 1) for _ in range(3)],
            (number(),),
            random.random() < 0.5,
        )
        x, step = (
            (number(), number()),
            (fmpq(3, 5), fmpq(4, 5)) if random.random() < 0.3 else (fmpq(1), fmpq(0)),
        )
        length = random.choice([fmpq(1, 1000), fmpq(1, 4), fmpq(2)])
        before, here, after = (curve(arrays.plus(x, arrays.scale(k * length, step))) for k in (-1, 0, 1))
        least, most, steepest, is_differentiable = curve.regularity
        curvature, slope = (
            float((before - 2 * here + after) / length**2),
            float((after - before) / (2 * length)),
        )
        assert least is None or curvature >= float(least) - 1e-6
        assert most is None or curvature <= float(most) + 1e-6
        assert steepest is None or abs(slope) <= float(steepest) + 1e-6
        if is_differentiable and length < fmpq(1, 100):
            assert float(arrays.inner(curve.gradient(x), step)) == pytest.approx(slope, rel=1e-3, abs=1e-2)

from specbound.checks.tactics.algebra import normal_form, sampling
from specbound.checks.tactics.core.context import Effort
from specbound.checks.tactics.search import dispatch
from specbound.theory.logic.terms import node, var


def test_an_operator_that_samples_cannot_compute_is_an_unknown_and_not_a_power():
    x = var("x")
    ctx = dispatch.new_context(Effort(), x.free)
    poly = normal_form.normalize(ctx, node("unheard_of", x, 2))
    assert sampling.is_leaf(poly.atom)
    assert sampling.samples(ctx, poly).direction(poly) == 0

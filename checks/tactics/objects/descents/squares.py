"""Squares both sides, or completes a square."""

from fractions import Fraction

from specbound.checks.tactics.core.facts import Fact, assumed, by_cases, combine, noted
from specbound.checks.tactics.core.polynomials import fraction
from specbound.checks.tactics.objects.basis.conditions import evident
from specbound.checks.tactics.objects.basis.consequences import FALSE
from specbound.checks.tactics.objects.basis.laws import law
from specbound.checks.tactics.objects.basis.patterns import oriented
from specbound.checks.tactics.objects.descents.comparison import Comparison, Findings
from specbound.checks.tactics.objects.forms.normal_form import normal
from specbound.checks.tactics.objects.forms.products import is_simple
from specbound.theory.logic.objects import is_scalar, norm, plus, scale
from specbound.theory.logic.terms import Term, alike, as_term

_MAX_TERMS = 3


def _by_squares(goal: Comparison, x: Term, y: Term) -> Fact | None:
    sign = evident(goal.scope, as_term(0) <= y)
    squares = sign and goal.prove(goal.scope, x**2 <= y**2)
    if not (sign and squares):
        return None
    holds, fails = assumed(x <= y), assumed(y < x)
    products = [(Fraction(1), [fails, fails]), (Fraction(2), [fails, sign]), (Fraction(1), [squares])]
    impossible = Fact(x <= y, "absurd", [Fact(FALSE, "combine", products=products)])
    return noted(by_cases((holds, holds), (fails, impossible)), "squaring both sides")


def both_sides(goal: Comparison) -> Findings:
    """Worth trying where squaring multiplies out a norm or removes a root."""
    atoms = [
        atom for atom in goal.gaps[-1].atoms if 1 in goal.gaps[-1].by_power(atom) and not is_scalar(atom.term)
    ]
    if any(
        atom.kind == "sqrt" or (atom.kind == "norm" and not is_simple(atom.term.args[0])) for atom in atoms
    ):
        x, y = oriented(goal.formula).args
        if x.op == "pow" or len(goal.gaps[0]) > _MAX_TERMS:
            return
        below = _by_squares(goal, x, y)
        above = _by_squares(goal, y, x) if below and goal.is_equation else None
        yield list(filter(None, [below, above]))


def without_root(goal: Comparison) -> Findings:
    """Raises both sides to the power that undoes a root, such as that of a Schatten norm."""
    sides = oriented(goal.formula).args
    roots = [side.args[1] for side in sides if side.op == "pow" and not is_scalar(side)]
    degrees = [1 / value for root in roots if (value := goal.scope.expand(root).value) and 0 < value < 1]
    for degree in degrees[:1]:
        power = as_term(fraction(degree))
        raised = [
            side.args[0]
            if side.op == "pow" and goal.scope.expand(side.args[1] * power).value == 1
            else side**power
            for side in sides
        ]
        yield list(filter(None, [goal.prove(goal.scope, goal.between(*raised))]))


def completed(goal: Comparison) -> Findings:
    """Takes a vector out of a quadratic form, by subtracting a square that holds all its terms."""
    gap = goal.gaps[-1]
    for size in [atom for atom in gap.atoms if atom.kind == "norm" and not goal.is_equation]:
        vector, powers = size.term.args[0], gap.by_power(size)
        products = [a for a in gap.atoms if a.kind == "inner" and any(alike(vector, s) for s in a.term.args)]
        slopes = [linear[0] for atom in products if (linear := gap.linear_in(atom))]
        if powers.keys() - {0} != {2} or not products or len(slopes) < len(products):
            continue
        if not (positive := evident(goal.scope, as_term(0) < powers[2].term)):
            continue
        root = scale((powers[2] * 2).term, vector)
        for atom, slope in zip(products, slopes, strict=True):
            first, second = atom.term.args
            root = plus(root, scale(slope.term, second if alike(vector, first) else first))
        rest = powers[2] * gap * 4 - normal(goal.scope, norm(root) ** 2)
        if remainder := goal.prove(goal.scope, as_term(0) <= rest.term):
            square = noted(law("square_nonnegative", x=norm(root)), "completing a square")
            yield [combine(as_term(0) <= norm(root) ** 2 + rest.term, square, remainder), positive]
        return

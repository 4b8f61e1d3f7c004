"""What convexity, smoothness and the Lipschitz property say at the points where a function is evaluated."""

from collections.abc import Iterator
from itertools import combinations, islice, permutations

from specbound.checks.tactics.core.facts import Fact, noted, prefix
from specbound.checks.tactics.core.polynomials import ONE
from specbound.checks.tactics.objects.basis.binders import range_of
from specbound.checks.tactics.objects.basis.conditions import by_law, concluding, evident, specialized
from specbound.checks.tactics.objects.basis.patterns import match, oriented
from specbound.checks.tactics.objects.basis.polynomials import divided, is_object
from specbound.checks.tactics.objects.basis.scope import ProofScope
from specbound.checks.tactics.objects.forms.normal_form import normal
from specbound.checks.tactics.objects.instances.reasons import reason_for
from specbound.checks.tactics.objects.instances.survey import Survey
from specbound.theory.logic.objects import is_scalar, minus, scale
from specbound.theory.logic.signature import sort_of
from specbound.theory.logic.sorts import REAL, VECTOR
from specbound.theory.logic.terms import Term, alike, apply, forall, node, var

_MAX_POINTS = 5
_PROPERTIES = ("convex", "concave", "strongly_convex", "smooth", "lipschitz", "differentiable")
_POINT = "_point"


def _uses(survey: Survey, statement: Term) -> Iterator[tuple[dict, Term]]:
    """Where the function of a property, which may be quantified, is evaluated or differentiated."""
    subject = prefix(statement)[2].args[0]
    point = var(_POINT, subject.symbol_sorts[0])
    template = forall([point], [], statement)
    for pattern in (apply(subject, point), node("gradient", subject, point)):
        for term in survey.terms(pattern.op):
            binding = match(pattern, term, template)
            if binding and point.symbol in binding:
                yield binding, binding.pop(point.symbol)


def _properties(survey: Survey) -> Iterator[tuple[Term, list[Term]]]:
    """Each property that holds, with the points in play."""
    for op in _PROPERTIES:
        for fact in concluding(survey.scope, op):
            points: dict[Term, dict[Term, None]] = {}
            for binding, point in _uses(survey, fact.formula):
                if found := specialized(survey.scope, fact, binding):
                    points.setdefault(found.formula, {})[survey.tidy(point)] = None
            for formula, found_points in points.items():
                yield formula, list(found_points)[:_MAX_POINTS]


def _chords(survey: Survey, name: str, points: list[Term], values: dict[str, Term]) -> Iterator[Fact]:
    """Where one point lies between two others."""
    for x, y in combinations(points, 2):
        for z in points:
            if z is x or z is y or not survey.is_new(x, y, z):
                continue
            top, bottom = (normal(survey.scope, minus(point, y)) for point in (z, x))
            t = divided(top, bottom) if top and bottom else None
            if t is not None and not any(map(is_object, t.atoms)):
                yield from survey.law(f"{name}_chord", x=x, y=y, t=t.term, **values)
            elif (
                sort_of(z) == REAL
                and is_scalar(values["f"])
                and evident(survey.scope, node("ne", bottom.term, 0))
            ):
                yield from survey.law(f"{name}_chord", x=x, y=y, t=top.term / bottom.term, **values)


def _averages(survey: Survey, name: str, f: Term, points: list[Term]) -> Iterator[Fact]:
    """Jensen's inequality, at a weighted sum or under an expectation."""
    for point in filter(survey.is_new, points):
        poly = survey.scope.expand(point)
        sums = [atom for atom in poly.atoms if atom.kind in ("sum", "total")]
        linear = poly.linear_in(sums[0]) if len(sums) == 1 else None
        span = range_of(survey.scope, sums[0].term) if linear and not linear[1] else None
        body = span.scope.expand(span.body(sums[0].term)) if span else ONE
        for atom in body.atoms if span and linear else ():
            weight = divided(body, atom.poly)
            if span and linear and weight is not None and sort_of(atom.term) == sort_of(point):
                values = span.values(t=(linear[0] * weight).term, x=atom.term)
                yield from survey.law(f"{name}_sum", f=f, **values)
    for mean in survey.focused("expectation"):
        span = range_of(survey.scope, mean)
        point = var(_POINT, f.symbol_sorts[0])
        binding = span and match(
            apply(f, point), span.body(mean), forall([point], [], node("eq", point, point))
        )
        if span and binding:
            yield from survey.law(f"{name}_jensen", f=f, **span.values(X=binding[point.symbol]))


def _of_pairs(survey: Survey, formula: Term, points: list[Term]) -> Iterator[Fact]:
    f, space = formula.args[0], formula.args[0].symbol_sorts[0]
    values = {"f": f, "L": formula.args[-1], "m": formula.args[-1]}
    slopes = [survey.tidy(each.args[1]) for each in survey.terms("gradient") if alike(each.args[0], f)]
    for x, y in permutations(points, 2):
        is_first = points.index(x) < points.index(y)
        if not survey.is_new(f, x, y):
            continue
        if formula.op == "lipschitz" and is_first:
            yield from survey.law(f"{space}_{sort_of(f.args[0])}_lipschitz", x=x, y=y, **values)
        if formula.op in ("convex", "concave", "strongly_convex", "smooth") and x in slopes:
            yield from survey.law(f"{space}_{formula.op}_tangent", x=x, y=y, **values)
        if formula.op == "smooth" and x in slopes and y in slopes:
            yield from survey.law(f"{space}_smooth_convex", x=x, y=y, **values)
            yield from survey.law(f"{space}_smooth_gradient", x=x, y=y, **values) if is_first else ()
    for x in filter(survey.is_new, slopes):
        if formula.op == "lipschitz" and sort_of(f.args[0]) == REAL:
            yield from survey.law(f"{space}_lipschitz_gradient", x=x, **values)
        if formula.op == "smooth" and _has_lower_bound(survey, f):
            step = minus(x, scale(1 / formula.args[1], node("gradient", f, x)))
            yield from survey.law(f"{space}_smooth_tangent", x=x, y=step, **values)


def _has_lower_bound(survey: Survey, f: Term) -> bool:
    """Whether a hypothesis speaks of the function at every point, as one about its minimum does."""
    quantified = [fact.formula for op in ("le", "ge") for fact in concluding(survey.scope, op)]
    return any(each.op == "forall" and each.sorts == f.sorts and f.free <= each.free for each in quantified)


def vanishing_gradients(scope: ProofScope) -> Iterator[Fact]:
    """At each point that a hypothesis makes a minimum of a differentiable function."""
    for fact in scope.object_facts:
        bound, _, stated = prefix(fact.formula)
        ordered = oriented(stated)
        if (
            len(bound) == 1
            and ordered.op == "le"
            and ordered.args[1].op == "sym"
            and fact.formula.op == "forall"
        ):
            f = Term("lambda", ordered.args[1:], fact.formula.name, sorts=fact.formula.sorts)
            binding = match(ordered.args[1], ordered.args[0], fact.formula) if not bound[0][1] else None
            space = f.symbol_sorts[0]
            names = (f"{space}_gradient_at_minimum", "gradient_at_minimum_in_space")[: 1 + (space == VECTOR)]
            for name in names if binding and space in (REAL, VECTOR) else ():
                if binding and (found := by_law(scope, name, f=f, x=binding[bound[0]])):
                    yield noted(found, reason_for(name))


def instances(survey: Survey) -> Iterator[Fact]:
    for formula, points in _properties(survey):
        f, name = formula.args[0], f"{formula.args[0].symbol_sorts[0]}_{formula.op}"
        yield from _of_pairs(survey, formula, points)
        if formula.op in ("convex", "concave", "strongly_convex"):
            yield from _chords(survey, name, points, {"f": f, "m": formula.args[-1]})
    for op in ("convex", "concave", "strongly_convex"):
        for fact in concluding(survey.scope, op):
            points = [survey.tidy(point) for _, point in islice(_uses(survey, fact.formula), _MAX_POINTS)]
            if fact.formula.op == op:
                f = fact.formula.args[0]
                yield from _averages(survey, f"{f.symbol_sorts[0]}_{op.removeprefix('strongly_')}", f, points)

"""Continuity and derivatives, proved from the axiom that each operation has."""

from __future__ import annotations

from specbound.checks.kernel import AXIOMS
from specbound.checks.tactics.algebra import hypotheses, normal_form, sum_forms
from specbound.checks.tactics.core import matching, subgoals
from specbound.checks.tactics.core.context import Context
from specbound.checks.tactics.core.facts import Fact, axiom, axiom_premises, flipped, introduce
from specbound.checks.tactics.core.polynomials import ONE, ZERO, Atom, Poly, power, single, times, total
from specbound.checks.tactics.core.subgoals import Attempt
from specbound.theory.logic.terms import Term, TermLike, apply, canonical, forall, function, node, substitute


def by_axiom(ctx: Context, name: str, prove: Attempt, *given: Fact, **values: TermLike) -> Fact | None:
    """Instantiate an axiom, proving the premises that come after those given."""
    premises = list(given)
    for premise in axiom_premises(name, values)[len(given) :]:
        fact = prove(ctx, premise)
        if fact is None:
            return None
        premises.append(fact)
    return axiom(name, *premises, **values)


def _ways(body: Term, variable: Term) -> list[tuple[str, int, dict[str, Term]]]:
    """Axioms that may apply: the operation's name, how many arguments vary, and other values."""
    if variable.symbol not in body.free:
        return [("constant", 0, {"c": body})]
    if body is variable:
        return [("identity", 0, {})]
    if body.op == "sqrt":
        return [("closed_sqrt", 1, {}), ("sqrt", 1, {})]
    if body.op == "mul" and body.args[0] is variable and body.args[1] is node("log", variable):
        return [("t_log_t", 0, {}), ("mul", 2, {})]
    if body.op != "pow" or variable.symbol in body.args[1].free:
        return [(body.op, len(body.args), {})]
    exponent = body.args[1]
    ways = [("natural_power", 1, {"n": exponent}), ("pow", 2, {}), ("closed_pow", 1, {"y": exponent})]
    return ways if exponent.op == "num" else [ways[1], ways[0], ways[2]]


class _Smoothness:
    """Proves `continuous` or `derivative` formulas at one point."""

    def __init__(self, ctx: Context, kind: str, variable: Term, point: Term, prove: Attempt) -> None:
        self.ctx, self.kind, self.variable, self.point, self.prove = ctx, kind, variable, point, prove
        self._done: dict[Term, Fact | None] = {}

    def of(self, body: Term) -> Fact | None:
        if body not in self._done:
            self.ctx.effort.spend(10)
            self._done[body] = self._given(body) or self._composed(body)
        return self._done[body]

    def _given(self, body: Term) -> Fact | None:
        if self.kind != "continuous" or self.variable.symbol not in body.free:
            return None
        formula = node("continuous", function(self.variable, body), self.point)
        return self.ctx.facts.get(canonical(formula)) or matching.backwards(self.ctx, formula)

    def _composed(self, body: Term) -> Fact | None:
        varies = self.variable.symbol in body.free
        if varies and body.op == "sum":
            return self._sum(body)
        if varies and body.op == "sym" and body.args:
            return self._defined(body)
        for operation, count, others in _ways(body, self.variable):
            name = f"{self.kind}_{operation}"
            parts = [self.of(argument) for argument in body.args[:count]] if name in AXIOMS else [None]
            inner = [part for part in parts if part]
            if len(inner) < len(parts):
                continue
            values = {"x": self.point, **others}
            for part, family, slope in zip(inner, "fg", "uv", strict=False):
                values |= {family: part.formula.args[0], slope: part.formula.args[-1]}
            if fact := by_axiom(self.ctx, name, self.prove, *inner, **values):
                return fact
        return None

    def _sum(self, body: Term) -> Fact | None:
        limits = sum_forms.whole_limits(self.ctx, body)
        if limits is None or self.variable.symbol in body.args[1].free | body.args[2].free:
            return None
        span = sum_forms.range_of(self.ctx, body)
        variable = span.ctx.fresh("s")
        summand = apply(substitute(body.args[0], {self.variable.symbol: variable}), span.index)
        inner = hypotheses.extend(span.ctx, [], [variable.symbol])
        each = _Smoothness(inner, self.kind, variable, self.point, self.prove).of(summand)
        if each is None:
            return None
        f, g = function(span.index, function(variable, summand)), function(span.index, each.formula.args[-1])
        low, high = body.args[1:]
        return axiom(
            f"{self.kind}_sum", *limits, span.everywhere(each), f=f, g=g, a=low, b=high, x=self.point
        )

    def _defined(self, body: Term) -> Fact | None:
        """A family is continuous if its definition, which must hold everywhere, is."""
        equation = matching.unfolding(self.ctx, body) if self.kind == "continuous" else None
        inner = equation and self.of(equation.formula.args[1])
        if not equation or not inner:
            return None
        same = flipped(equation)
        everywhere = introduce(forall([self.variable], [], same.formula), [], same)
        f, g = inner.formula.args[0], function(self.variable, body)
        return axiom("continuous_congruence", everywhere, inner, f=f, g=g, x=self.point)


def smooth(ctx: Context, kind: str, f: Term, point: Term, prove: Attempt) -> Fact | None:
    """`continuous(f, point)`, or `derivative(f, point, slope)` with the slope that the rules give."""
    variable = ctx.fresh("s")
    inner = hypotheses.extend(ctx, [], [variable.symbol])
    return _Smoothness(inner, kind, variable, point, prove).of(apply(f, variable))


def with_slope(ctx: Context, derivative: Fact, slope: Term, equation: Fact | None = None) -> Fact:
    f, point, own = derivative.formula.args
    same = equation or normal_form.equal(ctx, own, slope)
    return axiom("derivative_congruence", derivative, same, f=f, x=point, u=own, v=slope)


def continuous_on(ctx: Context, kind: str, f: Term, low: Term, high: Term) -> Fact | None:
    span = sum_forms.between(ctx, kind, low, high)
    fact = smooth(span.ctx, "continuous", f, span.index, subgoals.shallow)
    return fact and span.everywhere(fact)


def _slope_of_atom(ctx: Context, atom: Atom, variable: Atom) -> Poly | None:
    if atom == variable:
        return ONE
    inner = slope(ctx, atom.args[0], variable) if atom.kind in ("base", "exp", "log") else None
    if inner is None or atom.kind == "base":
        return inner
    return inner * (
        power(atom, 1) if atom.kind == "exp" else power(normal_form.base_atom(ctx, atom.args[0]), -1)
    )


def slope(ctx: Context, poly: Poly, variable: Atom) -> Poly | None:
    """The derivative of a normal form, without proof, if every atom that varies is smooth."""
    slopes = {a: _slope_of_atom(ctx, a, variable) for a in poly.atoms if variable.term.symbol in a.term.free}
    if None in slopes.values():
        return None
    pieces = [
        single(times(monomial, ((atom, -1),)), coefficient) * (slopes[atom] or ZERO) * exponent
        for monomial, coefficient in poly
        for atom, exponent in monomial
        if atom in slopes
    ]
    return total(pieces).tidy

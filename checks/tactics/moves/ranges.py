"""Rewriting a sum, a product or an integral: in closed form, or cut into parts."""

from __future__ import annotations

from collections.abc import Iterator

from specbound.checks.tactics.algebra import hypotheses, normal_form, ring, signs, sum_forms
from specbound.checks.tactics.analysis import calculus, integrals
from specbound.checks.tactics.analysis.goal_tree import Goal, Reduction
from specbound.checks.tactics.core import subgoals
from specbound.checks.tactics.core.context import Context, PolyBound
from specbound.checks.tactics.core.facts import Fact, axiom, chain, combine, congruent, flipped
from specbound.checks.tactics.core.polynomials import Atom, Poly, single
from specbound.checks.tactics.core.readable import readable_term
from specbound.checks.tactics.moves import cases, sliding
from specbound.theory.logic.terms import BIG_OPERATORS, Term, apply, eq, floor, function, node
from specbound.theory.syntax.printing import show

_HEAD_LENGTHS = (4, 12, 36)


def _as_exponential(ctx: Context, term: Term) -> Fact | None:
    """A product of positive terms is the exponential of a sum."""
    values = dict(zip("fab", term.args, strict=True))
    positive = calculus.by_axiom(ctx, "product_positive", subgoals.shallow, **values)
    law = positive and calculus.by_axiom(ctx, "product_log", subgoals.shallow, **values)
    if not positive or not law:
        return None
    inverse = axiom("exp_log", positive, x=term)
    return chain(flipped(inverse), congruent(inverse.formula.args[0], {0: law}))


def _value(ctx: Context, term: Term) -> Fact | None:
    if term.op == "integral":
        return integrals.value(ctx, *term.args)
    if term.op == "product":
        return _as_exponential(ctx, term)
    span, limits = sum_forms.range_of(ctx, term), sum_forms.whole_limits(ctx, term)
    body, k = apply(term.args[0], span.index), span.index
    primitive = integrals.antidifference(span, normal_form.normalize(span.ctx, body))
    counted = signs.compare(ctx, term.args[1] <= term.args[2] + 1)
    if primitive is None or not limits or not counted:
        return None
    change = apply(primitive, k + 1) - apply(primitive, k)
    each = span.everywhere(normal_form.equal(span.ctx, body, change))
    same = sum_forms.law("congruence", term, *limits, each, g=function(k, change))
    return chain(same, axiom("sum_telescope", *limits, counted, f=primitive, a=term.args[1], b=term.args[2]))


def rewritten(goal: Goal, atom: Atom, equation: Fact, note: str) -> Reduction:
    # An axiom's instance may name the bound variable otherwise.
    rule = combine(eq(atom.term, equation.formula.args[1]), equations=[(1, equation)])
    return cases.given(goal, hypotheses.rewriting(goal.ctx, rule), note)


def closed_form(goal: Goal) -> Iterator[Reduction]:
    for atom in goal.poly.deep_atoms:
        if atom.kind in BIG_OPERATORS and (equation := _value(goal.ctx, atom.term)):
            yield rewritten(goal, atom, equation, f"the {atom.kind} in closed form")
            return


def _with_longer_head(goal: Goal, term: Term, weight: PolyBound, length: int) -> Reduction | None:
    """Write out the first terms of a sum that is made longer by as many, so that they surely exist."""
    ctx, (f, low, high) = goal.ctx, term.args
    splits = [
        calculus.by_axiom(ctx, "sum_split", subgoals.evident, f=f, a=low, b=high + length, c=cut)
        for cut in (high, low + (length - 1))
    ]
    extra = sum_forms.sign(ctx, node("sum", f, high + 1, high + length), False)
    if not splits[0] or not splits[1] or not extra:
        return None
    fact = combine(term <= splits[1].formula.args[1], extra, equations=[(1, splits[1]), (-1, splits[0])])
    slack = ring.as_bound(ctx, fact)

    def finish(rest: PolyBound) -> PolyBound:
        return ring.derived(ctx, goal.poly, [(1, [weight, slack]), (1, [rest])])

    rest = goal.like((goal.poly - slack.poly * weight.poly).tidy)
    return Reduction([rest], finish, f"add up the first {length} terms")


def peel(goal: Goal) -> Iterator[Reduction]:
    for atom in goal.poly.atoms:
        if atom.kind == "sum" and atom.term.args[1].op == "num" and atom.term.args[1].value <= 2:
            if equation := sum_forms.peeled(goal.ctx, atom.term, "first"):
                yield rewritten(goal, atom, equation, "take out the first term")
            parts = goal.poly.linear_in(atom)
            closed = parts and not parts[0].free | parts[1].free
            if parts and closed and (weight := signs.bound(goal.ctx, -parts[0], False)):
                yield from filter(
                    None, (_with_longer_head(goal, atom.term, weight, n) for n in _HEAD_LENGTHS)
                )


def maybe_empty(goal: Goal) -> Iterator[Reduction]:
    """A range that may be empty is, or else has a first and a last term."""
    for atom in goal.poly.deep_atoms:
        if atom.kind in ("sum", "product") and not signs.compare(
            goal.ctx, atom.term.args[1] <= atom.term.args[2]
        ):
            yield cases.on(goal, atom.term.args[2] <= atom.term.args[1] - 1)
            return


def _kinks(ctx: Context, index: Atom, body: Poly) -> Iterator[Poly]:
    """Where the body changes its character: at a kink, or where one term of a sum overtakes the other."""
    for inner in body.atoms:
        sides = inner.args if inner.kind in ("min", "max") else ()
        if inner.kind == "base" and len(inner.poly) == 2:
            sides = tuple(single(monomial, abs(coefficient)) for monomial, coefficient in inner.poly)
        gap = inner.args[0] if inner.kind == "abs" else sides[0] - sides[1] if sides else None
        if gap and (cut := sliding.root(ctx, gap, index)) is not None:
            yield cut


def _cut_at(goal: Goal, atom: Atom, cut: Term) -> Reduction | None:
    ctx, (f, low, high) = goal.ctx, atom.term.args
    inside = (low <= cut + int(atom.kind == "sum"), cut <= high)
    gaps = [normal_form.normalize(ctx, ring.gap_term(condition)) for condition in inside]
    if not all((goal.samples.signs(gap) > 0).any() for gap in gaps):
        return None
    for condition in inside:
        if not subgoals.shallow(ctx, condition):
            return cases.on(goal, condition)
    equation = calculus.by_axiom(ctx, f"{atom.kind}_split", subgoals.shallow, f=f, a=low, b=high, c=cut)
    if not equation:
        return None
    return rewritten(goal, atom, equation, f"cut the {atom.kind} at {show(readable_term(cut))}")


def split(goal: Goal) -> Iterator[Reduction]:
    """Cut the only sum or integral in two, so that each part can have its own bound."""
    explicit = [atom for atom in goal.poly.atoms if atom.body and atom.kind != "product"]
    if len(explicit) == 1 and (atom := explicit[0]).body:
        span = sum_forms.range_of(goal.ctx, atom.term)
        body = normal_form.normalize(span.ctx, apply(atom.term.args[0], span.index))
        cuts, (low, high) = [*_kinks(span.ctx, integrals.index_atom(span), body)], atom.args
        if not cuts and atom.kind == "integral" and not low.free and high.free:
            cuts = [low + 1, low + 2]
        for cut in dict.fromkeys(cuts):
            yield from filter(
                None, [_cut_at(goal, atom, floor(cut.term) if atom.kind == "sum" else cut.term)]
            )

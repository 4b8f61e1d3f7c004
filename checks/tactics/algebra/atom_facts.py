"""What each kind of atom brings to linear arithmetic. An operation declares only its own facts."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction

from specbound.checks.tactics.algebra import counting, integers, normal_form, ring, signs, sum_forms
from specbound.checks.tactics.core import matching
from specbound.checks.tactics.core.context import Context, PolyBound, relation_for, remembered
from specbound.checks.tactics.core.facts import Fact, axiom
from specbound.checks.tactics.core.operands import equates_objects
from specbound.checks.tactics.core.polynomials import ONE, Atom, Poly, power
from specbound.theory.logic.terms import BIG_OPERATORS, COMPARISONS, Term, as_term, node

_MAX_NESTING = 4


def _against(ctx: Context, atom: Atom, level: int, law: str, value: str) -> PolyBound | None:
    """Compare an increasing function with its value where its argument is `level`."""
    known = signs.sign(ctx, atom.args[0] - level)
    positive = law == "log" and signs.bound(ctx, atom.args[0], True)
    if known is None or positive is None:
        return None
    direction, gap = known
    ends = [as_term(level), atom.args[0].term][::direction]

    def derive(formula: Term) -> Fact:
        premises = [ring.restate(ctx, gap.fact, node(gap.relation, *ends))]
        if positive:
            premises.insert(0, ring.positive_number(1) if direction > 0 else positive.fact)
        ordered = axiom(f"{law}_{gap.relation}", *premises, x=ends[0], y=ends[1])
        return ring.conclude(ctx, formula, [(1, [ordered])], [(-direction, axiom(value))])

    return PolyBound((atom.poly - (1 - level)) * direction, gap.relation, derive)


def _from_axiom(poly: Poly, ctx: Context, fact: Fact) -> PolyBound:
    return PolyBound(poly, matching.rising(fact.formula).op, lambda formula: ring.restate(ctx, fact, formula))


def _stated_sign(ctx: Context, atom: Atom, strict: bool) -> Fact | None:
    """From a hypothesis such as `forall k, s[k] > 0`, without the others, which may need this sign."""
    positive = matching.backwards(ctx, node("lt", 0, atom.term))
    return positive if positive or strict else matching.backwards(ctx, node("le", 0, atom.term))


def evident_sign(ctx: Context, atom: Atom, poly: Poly, strict: bool) -> PolyBound | None:
    """`poly` is the atom or its negative."""
    result, upward = None, poly == atom.poly
    if atom.kind == "exp" and upward:
        result = _from_axiom(poly, ctx, axiom("exp_positive", x=atom.args[0].term))
    elif atom.kind == "log":
        result = _against(ctx, atom, 1, "log", "log_one")
    elif atom.kind == "factorial" and upward:
        fact = counting.from_lemma(ctx, "factorial-positive", atom.term)
        result = _from_axiom(poly, ctx, fact) if fact else None
    elif atom.kind in BIG_OPERATORS and upward:
        fact = sum_forms.sign(ctx, atom.term, strict)
        result = _from_axiom(poly, ctx, fact) if fact else None
    elif atom.kind == "sym" and atom.args and upward and (fact := _stated_sign(ctx, atom, strict)):
        result = _from_axiom(poly, ctx, fact)
    elif atom.kind == "sym" and (equation := matching.unfolding(ctx, atom.term)):
        value = equation.formula.args[1]
        signed = signs.compare(ctx, node(relation_for(strict), *[as_term(0), value][:: 1 if upward else -1]))
        if signed:
            equations = [(-1 if upward else 1, equation)]
            result = PolyBound(
                poly, relation_for(strict), lambda f: ring.conclude(ctx, f, [(1, [signed])], equations)
            )
    return result if result and result.poly == poly else None


def _extremum(ctx: Context, atom: Atom) -> Iterator[Fact]:
    side = "below" if atom.kind == "min" else "above"
    for which in ("left", "right"):
        yield axiom(f"{atom.kind}_{side}_{which}", x=atom.term.args[0], y=atom.term.args[-1])
    if atom.kind == "abs":
        return
    # The other side: the extremum is beyond a level if both arguments are.
    for level in (0, 1):
        known = [signs.sign(ctx, argument - level) for argument in atom.args]
        direction = 1 if atom.kind == "min" else -1
        if all(item and item[0] == direction for item in known):
            yield _beyond_level(ctx, atom, level, direction, [item[1] for item in known if item])


def _beyond_level(ctx: Context, atom: Atom, level: int, direction: int, arguments: list[PolyBound]) -> Fact:
    relation = "lt" if all(argument.strict for argument in arguments) else "le"
    formula = node(relation, *[as_term(level), atom.term][::direction])

    def branch(position: int, equation: Fact) -> Fact:
        return ring.conclude(ctx, formula, [(1, [arguments[position].fact])], [(-direction, equation)])

    return normal_form.over_branches(atom.term, branch)


def _rounding(ctx: Context, atom: Atom) -> Iterator[Fact]:
    for name in ("floor_le", "floor_gt") if atom.kind == "floor" else ("ceil_ge", "ceil_lt"):
        yield axiom(name, x=atom.term.args[0])
    # A whole number that is above -1 or 0 is at least the next one.
    for level in (1, 0):
        inner = atom.args[0] - (level if atom.kind == "floor" else level - 1)
        if above := signs.bound(ctx, inner, atom.kind == "ceil"):
            law = axiom("floor_gt" if atom.kind == "floor" else "ceil_ge", x=atom.term.args[0])
            strict = ring.conclude(ctx, node("lt", level - 1, atom.term), [(1, [above.fact]), (1, [law])])
            if rounded := integers.strengthened(ctx, strict):
                yield rounded
            return


def _power(ctx: Context, atom: Atom) -> Iterator[Fact]:
    x, y = atom.term.args
    base, exponent = signs.compare(ctx, node("le", 0, x)), signs.compare(ctx, node("le", 0, y))
    if base and exponent:
        yield axiom("power_nonnegative", base, exponent, x=x, y=y)
    if base and y is as_term(Fraction(1, 2)):
        yield axiom("sqrt_square", base, x=x)


def _factorial(ctx: Context, atom: Atom) -> Iterator[Fact]:
    return filter(None, [counting.from_lemma(ctx, "factorial-at-least-one", atom.term)])


def _instances(ctx: Context, atom: Atom) -> Iterator[Fact]:
    for fact in matching.instances(ctx, atom.term):
        if fact.formula.op in COMPARISONS and fact.formula.op != "ne" and not equates_objects(fact.formula):
            yield integers.strengthened(ctx, fact) or fact


_FACTS: dict[str, Callable[[Context, Atom], Iterator[Fact]]] = {
    **dict.fromkeys(("min", "max", "abs"), _extremum),
    **dict.fromkeys(("floor", "ceil"), _rounding),
    **dict.fromkeys(("sym", *BIG_OPERATORS), _instances),
    "pow": _power,
    "factorial": _factorial,
}


def about(ctx: Context, atom: Atom) -> list[PolyBound] | None:
    if atom.kind != "sym" or not atom.args:
        return _about(ctx, atom)
    # Under a recurrence such as |u[k+1]| <= |u[k]|, normalizing each instance asks for the next.
    nesting = ctx.effort.nested_instances
    if nesting >= _MAX_NESTING:
        return None
    with ctx.effort.setting(nested_instances=nesting + 1):
        return _about(ctx, atom)


@remembered(inherited=True)
def _about(ctx: Context, atom: Atom) -> list[PolyBound] | None:
    if atom.kind == "exp":
        unit = _against(ctx, atom, 0, "exp", "exp_zero")
        return [unit] if unit else []
    if atom.kind == "base":
        # Left in terms of the base, for those who raise it to the base's power.
        known = signs.sign(ctx, atom.poly - 1) if atom.poly.free else None
        return [ring.derived(ctx, (power(atom, 1) - ONE) * known[0], [(1, [known[1]])])] if known else []
    return [ring.as_bound(ctx, fact) for fact in _FACTS[atom.kind](ctx, atom)] if atom.kind in _FACTS else []

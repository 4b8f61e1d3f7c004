"""Extends a context with facts, sorting each into the place where tactics look for it."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence

from specbound.checks.tactics.algebra import integers, normal_form, ring, signs
from specbound.checks.tactics.core.context import Context, Hypothesis, PolyBound, remembered
from specbound.checks.tactics.core.facts import (
    Fact,
    assumed,
    axiom,
    by_cases,
    chain,
    flipped,
    negation,
    prefix,
)
from specbound.checks.tactics.core.operands import equates_objects, is_unknown
from specbound.checks.tactics.core.polynomials import Atom, Exponent, raised, single
from specbound.theory.logic.terms import COMPARISONS, Symbol, Term, canonical, eq, node, subterms

_SMALL_DEFINITION, _SHORT_FACT, _SHORT_SIGN = 9, 16, 40
_POLYNOMIAL_OPS = frozenset(("num", "sym", "add", "sub", "mul", "neg", *COMPARISONS))
Defined = Symbol | Term


def _mentions(ctx: Context, term: Term, defined: Defined) -> bool:
    """Whether unfolding the term could lead back to what is being defined."""
    seen: set[Defined] = set()
    waiting = [term]
    while waiting:
        current = waiting.pop()
        for key in [*current.free, *subterms(current)]:
            if key == defined:
                return True
            if key in ctx.definitions and key not in seen:
                seen.add(key)
                waiting.append(prefix(ctx.definitions[key].formula)[2].args[1])
    return False


def _as_definition(ctx: Context, fact: Fact) -> tuple[Defined, Fact] | None:
    bound, _, equation = prefix(fact.formula)
    if equation.op != "eq":
        return None
    left, right = equation.args
    defined: Defined = left
    if equation is not fact.formula:
        indices = [index.symbol for index in left.args if index.op == "sym"]
        if left.op != "sym" or not bound or sorted(indices) != sorted(bound) or len(bound) != len(left.args):
            return None
        defined = left.symbol
    elif not is_unknown(left):
        return _as_definition(ctx, flipped(fact)) if right.op == "sym" and ctx.unfolds_at_once else None
    elif left.args:
        defined, _, derive = normal_form.with_normal_arguments(ctx, left)
        fact = fact if defined is left else chain(flipped(derive()), fact)
    if defined in ctx.definitions or (left.op == "sym" and left.args and left.symbol in ctx.definitions):
        return None
    return None if _mentions(ctx, right, defined) else (defined, fact)


def solved(ctx: Context, equation: PolyBound) -> Fact | None:
    """The equation solved for a variable that occurs only linearly, with a number as its coefficient."""
    for atom in equation.poly.atoms:
        parts = equation.poly.linear_in(atom) if atom.kind == "sym" and not atom.args else None
        if parts and parts[0].value and atom.term.symbol not in parts[1].free:
            value = parts[1] * (-1 / parts[0].value)
            weight = single((), -1 / parts[0].value).term
            return ring.conclude(ctx, eq(atom.term, value.term), equations=[(weight, equation.fact)])
    return None


def _is_positive(ctx: Context, atom: Atom, exponent: Exponent) -> bool:
    return signs.strict_sign(ctx, atom.poly) > 0 or (
        exponent % 2 == 0 and bool(signs.nonzero(ctx, atom.poly))
    )


def _without_absolute_value(ctx: Context, known: PolyBound) -> list[PolyBound]:
    """`x <= c` and `-x <= c` from `|x| <= c`, which linear arithmetic would not look for under x."""
    sizes = [atom for atom in known.poly.atoms if atom.kind == "abs"]
    parts = known.poly.linear_in(sizes[0]) if len(sizes) == 1 and known.relation != "eq" else None
    weight = -parts[0].value if parts and parts[0].value is not None else 0
    if weight <= 0:
        return []
    laws = [axiom(f"abs_above_{side}", x=sizes[0].term.args[0]) for side in ("left", "right")]
    return [
        ring.derived(ctx, known.poly + law.poly * weight, [(1, [known]), (weight, [law])])
        for law in (ring.as_bound(ctx, fact) for fact in laws)
    ]


def _sharpened(ctx: Context, distinct: Fact) -> Fact | None:
    """`x < y` from `x != y` and `x <= y`, unless it is evident already."""
    x, y = distinct.formula.args
    signed = signs.sign(ctx, normal_form.normalize(ctx, x - y))
    if signed is None or signed[1].strict or not signed[1].poly:
        return None
    holds = assumed(y < x if signed[0] > 0 else x < y)
    fails = assumed(negation(holds.formula))
    products = [(1, [axiom("square_positive", distinct, x=x, y=y)]), (1, [fails, signed[1].fact])]
    absurdity = ring.conclude(ctx, node("lt", 0, 0), products)
    return by_cases((holds, holds), (fails, Fact(holds.formula, "absurd", [absurdity])))


def _normalized(ctx: Context, fact: Fact) -> Hypothesis:
    doubts = ctx.doubts
    bounds = [ring.as_bound(ctx, fact)]
    settled = ctx.doubts == doubts
    if rounded := integers.strengthened(ctx, fact):
        bounds.append(ring.as_bound(ctx, rounded))
    first = bounds[0]
    if any(atom.kind == "base" for atom in first.poly.atoms) or len(first.poly) > 1 and first.poly.cleared[1]:
        numerator, content = first.poly.cleared
        if first.relation == "eq":
            if all(signs.strict_sign(ctx, atom.poly) for atom, _ in content):
                inverse = single(raised(content, -1))
                equation = first.fact
                bounds.append(
                    PolyBound(
                        numerator, "eq", lambda f: ring.conclude(ctx, f, (), [(inverse.term, equation)])
                    )
                )
        elif content and all(_is_positive(ctx, *factor) for factor in content):
            inverse_sign = signs.monomial_sign(ctx, raised(content, -1))
            bounds += [ring.derived(ctx, numerator, [(1, [first, inverse_sign[1]])])] if inverse_sign else []
    bounds += _without_absolute_value(ctx, first) if ctx.unfolds_at_once else []
    return Hypothesis(
        fact, tuple(bounds), settled, frozenset(_subjects(atom.term for atom in first.poly.atoms))
    )


def _subjects(terms: Iterable[Term]) -> set[Symbol]:
    """What a fact about these terms informs us of: a family, but not its indices."""
    found: set[Symbol] = set()
    for term in terms:
        found |= (
            {term.symbol} if term.op == "sym" else term.free if term.op == "lambda" else _subjects(term.args)
        )
    return found


def _informed(ctx: Context, subjects: set[Symbol]) -> set[Symbol]:
    """Also the symbols that a hypothesis or a definition ties to them."""
    tied = [
        h.subjects for h in ctx.hypotheses if len(h.subjects) <= 4 and not subjects.isdisjoint(h.subjects)
    ]
    informed = subjects.union(*tied)
    for key, fact in ctx.definitions.items():
        if not informed.isdisjoint(fact.formula.free):
            informed |= {key} if isinstance(key, tuple) else _subjects([key])
    return informed


def _with(ctx: Context, hypothesis: Hypothesis, new: frozenset[Symbol] = frozenset()) -> Context:
    """A new context, so that a hypothesis is never used in the proof of its own normal form."""
    ctx = ctx.child(_informed(ctx, {*(hypothesis.subjects & new or hypothesis.subjects)}))
    ctx.hypotheses = (*[other for other in ctx.hypotheses if other.fact is not hypothesis.fact], hypothesis)
    for known in hypothesis.bounds:
        if known.strict and known.poly.value is None:
            signs.record(ctx, known)
    return ctx


@remembered()
def _bulky_bounds(ctx: Context) -> list[PolyBound]:
    found = []
    for fact in ctx.bulky:
        key = (_bulky_bounds, fact, normal_form.normalize(ctx, ring.gap_term(fact.formula)))
        if key not in ctx.lasting:
            ctx.lasting[key] = _normalized(ctx, fact).bounds
        found += ctx.lasting[key]
    return found


def bounds(ctx: Context) -> list[PolyBound]:
    """Every comparison among the hypotheses, in normal form."""
    return [*ctx.short_bounds, *(_bulky_bounds(ctx) or ())]


def _length(term: Term) -> int:
    return 1 if is_unknown(term) else 1 + sum(map(_length, term.args))


def _is_bulky(ctx: Context, formula: Term) -> bool:
    is_sign = any(side.op == "num" for side in formula.args)
    return not ctx.unfolds_at_once and _length(formula) > (_SHORT_SIGN if is_sign else _SHORT_FACT)


def _difficulty(fact: Fact) -> tuple[bool, int]:
    return any(term.op not in _POLYNOMIAL_OPS for term in subterms(fact.formula)), fact.formula.size


def _holds(fact: Fact, defined: Collection[Defined]) -> bool:
    return any(term in defined for term in subterms(fact.formula) if term.args)


def unfold(ctx: Context, defined: Collection[Defined]) -> Context:
    """Apply these definitions as rewrites from now on."""
    ctx = ctx.child()
    ctx.unfolded |= frozenset(defined)
    # A term's indices may only match once normalized, so anything with its symbols may change.
    symbols = {key for key in defined if isinstance(key, tuple)}
    symbols.update(
        *[{key.symbol} if key.op == "sym" else key.free for key in defined if isinstance(key, Term)]
    )

    def changes(free: frozenset[Symbol]) -> bool:
        return not symbols or not symbols.isdisjoint(free)

    ctx.tentative = {key: entry for key, entry in ctx.tentative.items() if not changes(entry[0])}
    stale = {term for term, (poly, _) in ctx.normal_forms.items() if changes(term.free | poly.free)}
    ctx.normal_forms = {term: entry for term, entry in ctx.normal_forms.items() if term not in stale}
    for hypothesis in sorted(ctx.hypotheses, key=lambda hypothesis: _difficulty(hypothesis.fact)):
        if any(changes(known.poly.free) for known in hypothesis.bounds) or _holds(hypothesis.fact, defined):
            ctx = _with(ctx, _normalized(ctx, hypothesis.fact))
    return ctx


def rewriting(ctx: Context, equation: Fact) -> Context:
    """Rewrite the equation's left side, which may be any term, from now on."""
    ctx = ctx.child()
    ctx.definitions = {**ctx.definitions, equation.formula.args[0]: equation}
    return unfold(ctx, [equation.formula.args[0]])


def with_sign_of(ctx: Context, equation: Fact) -> Context:
    """Give the variable on the left of an equation the sign and the wholeness of its value."""
    name, value = equation.formula.args
    signed, whole = signs.sign(ctx, normal_form.normalize(ctx, value)), integers.whole(ctx, value)
    facts = [axiom("integer_congruence", flipped(equation), whole, x=value, y=name)] if whole else []
    if signed:
        formula = node(signed[1].relation, 0, signed[0] * name)
        facts.append(ring.conclude(ctx, formula, [(1, [signed[1].fact])], [(-signed[0], equation)]))
    return extend(ctx, facts)


def _filed(ctx: Context, facts: Sequence[Fact], eagerly: bool) -> tuple[list[Fact], list[Defined]]:
    """File what needs no normal form. Returns the short comparisons, and the definitions to unfold."""
    comparisons, at_once = [], []
    for fact in facts:
        op, definition = fact.formula.op, _as_definition(ctx, fact)
        if definition:
            ctx.definitions = {**ctx.definitions, definition[0]: definition[1]}
            value = prefix(fact.formula)[2].args[1]
            is_short = op == "eq" and value.size == 1
            if eagerly or ctx.unfolds_at_once or is_short:
                at_once.append(definition[0])
            elif op == "eq" and _length(value) <= _SMALL_DEFINITION and not equates_objects(fact.formula):
                comparisons.append(fact)
        elif equates_objects(fact.formula):
            continue
        elif op == "integer":
            ctx.integers += (fact,)
        elif op == "ne":
            ctx.nonzeros += (fact,)
        elif op in COMPARISONS and _is_bulky(ctx, fact.formula) and not eagerly:
            ctx.bulky += (fact,)
        elif op in COMPARISONS:
            comparisons.append(fact)
        elif op in ("forall", "implies"):
            ctx.universals += (fact,)
    return comparisons, at_once


def extend(
    ctx: Context, facts: Sequence[Fact], symbols: Iterable[Symbol] = (), eagerly: bool = False
) -> Context:
    """A context with these facts and these new symbols. With `eagerly`, their definitions apply at once."""
    new = frozenset(symbols)
    # Facts about a new symbol say little of the old ones that they mention.
    telling = [fact.formula for fact in facts if fact.formula.free.isdisjoint(new)]
    telling = [
        prefix(formula)[2]
        for formula in telling
        if formula.op not in COMPARISONS or not _is_bulky(ctx, formula)
    ]
    informed = _informed(ctx, _subjects(telling)) | new
    ctx = ctx.child(informed)
    ctx.symbols |= new
    ctx.facts = {**{canonical(fact.formula): fact for fact in facts}, **ctx.facts}
    comparisons, at_once = _filed(ctx, facts, eagerly)
    ctx = unfold(ctx, at_once) if at_once else ctx.child(informed)
    for fact in sorted(comparisons, key=_difficulty):
        hypothesis = _normalized(ctx, fact)
        rule = solved(ctx, hypothesis.bounds[0]) if fact.formula.op == "eq" and ctx.unfolds_at_once else None
        ctx = extend(ctx, [rule]) if rule and _as_definition(ctx, rule) else _with(ctx, hypothesis, new)
    for hypothesis in ctx.hypotheses:
        if (
            not hypothesis.settled
            and [hypothesis.fact] != list(facts)
            and not informed.isdisjoint(hypothesis.subjects)
        ):
            again = _normalized(ctx, hypothesis.fact)
            ctx = ctx if again.bounds[0].poly == hypothesis.bounds[0].poly else _with(ctx, again)
    for distinct in ctx.nonzeros if ctx.unfolds_at_once else ():
        sharper = None if informed.isdisjoint(distinct.formula.free) else _sharpened(ctx, distinct)
        if sharper and canonical(sharper.formula) not in ctx.facts:
            return extend(ctx, [sharper])
    return ctx


def keeping(ctx: Context, kept: Collection[Hypothesis]) -> Context:
    """Hide the other hypotheses from the search."""
    ctx = ctx.child()
    ctx.hypotheses = tuple(hypothesis for hypothesis in ctx.hypotheses if hypothesis in kept)
    return ctx

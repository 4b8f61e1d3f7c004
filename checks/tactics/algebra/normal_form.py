"""Normal forms, with proof: powers, roots, logarithms and exponentials of positive terms.

A power of a positive base is `exp(y log x)`, a logarithm splits over the factors of its argument, and
an exponential over the terms of its own. Where a sign is unknown the subterm stays an atom, and the
context's `doubts` rises to say that more hypotheses might do better.
"""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from operator import mul

from flint import fmpq

from specbound.checks.kernel.expansion import MAX_EXPONENT, is_expanded_power
from specbound.checks.tactics.algebra import (
    counting,
    integers,
    positivity,
    power_forms,
    ring,
    signs,
    sum_forms,
)
from specbound.checks.tactics.core import matching
from specbound.checks.tactics.core.context import Context, PolyBound
from specbound.checks.tactics.core.facts import (
    Fact,
    Unjustified,
    assumed,
    axiom,
    by_cases,
    chain,
    combine,
    congruent,
    deferred,
    flipped,
    negation,
    reflexive,
    whole_number,
)
from specbound.checks.tactics.core.operands import equates_objects, is_unknown, operands, with_operands
from specbound.checks.tactics.core.polynomials import (
    ONE,
    ZERO,
    Atom,
    Exponent,
    Monomial,
    Poly,
    TooLarge,
    constant,
    exponent_of,
    factor_term,
    partial_fractions,
    power,
    raised,
    single,
    times,
    total,
)
from specbound.theory.logic.terms import Term, alike, as_term, canonical, eq, exp, log, node

# A subterm's value, and the derivation of `subterm == value.term`.
Opened = tuple[Poly, Callable[[], Fact]]


def arithmetic(term: Term, visit: Callable[[Term], Poly]) -> Poly | None:
    """The operations that the kernel expands itself."""
    if term.op == "num":
        return constant(term.value)
    if term.op == "neg":
        return -visit(term.args[0])
    if term.op == "add":
        return visit(term.args[0]) + visit(term.args[1])
    if term.op == "sub":
        return visit(term.args[0]) - visit(term.args[1])
    if term.op == "mul":
        return visit(term.args[0]) * visit(term.args[1])
    if term.op == "div" and term.args[1].op == "num" and term.args[1].value:
        return visit(term.args[0]) * (1 / term.args[1].value)
    if is_expanded_power(term):
        return visit(term.args[0]) ** int(term.args[1].value)
    return None


def _entry(ctx: Context, term: Term) -> tuple[Poly, Fact | None]:
    if term in ctx.normal_forms:
        return ctx.normal_forms[term]
    if term in ctx.tentative:
        ctx.doubts += 1
        return ctx.tentative[term][1]
    doubts = ctx.doubts
    entry = _compute(ctx, term)
    # A nested call may have got there first, and proofs may already rest on its answer.
    if term in ctx.tentative or term in ctx.normal_forms:
        return _entry(ctx, term)
    if ctx.doubts == doubts:
        ctx.normal_forms[term] = entry
    else:
        ctx.tentative[term] = term.free | entry[0].free, entry
    return entry


def normalize(ctx: Context, term: Term) -> Poly:
    return _entry(ctx, term)[0]


def opening(ctx: Context, term: Term) -> Fact | None:
    """For a subterm that the kernel does not expand, the equation with its normal form, unless it is one."""
    return _entry(ctx, term)[1]


def as_factor(ctx: Context, term: Term) -> tuple[Atom, Exponent] | None:
    """The atom and exponent that a power stands for, if its base is known well enough to have one."""
    atom = ctx.effort.atoms.get(canonical(term.args[0]))
    if atom is None or term.args[1].op != "num":
        return None
    exponent = exponent_of(term.args[1].value)
    known = signs.positive_atom(ctx, atom) or (exponent.denominator == 1 and signs.nonzero(ctx, atom.poly))
    return (atom, exponent) if known else None


def _compute(ctx: Context, term: Term) -> tuple[Poly, Fact | None]:
    ctx.effort.spend(2)
    if term in ctx.unfolded:
        value, derive = rewritten(ctx, ctx.definitions[term])
    elif (result := arithmetic(term, lambda argument: normalize(ctx, argument))) is not None:
        ctx.effort.spend(len(result) // 2)
        return result.tidy, None
    elif term.op == "div" and term.args[0] is not as_term(1):
        return (normalize(ctx, term.args[0]) * normalize(ctx, 1 / term.args[1])).tidy, None
    else:
        value, derive = (_symbol if is_unknown(term) else _OPENERS.get(term.op, opaque))(ctx, term)
    return value.tidy, None if alike(value.term, term) else deferred(eq(term, value.term), derive)


def equal(ctx: Context, left: Term, right: Term) -> Fact:
    """An equation between terms with the same normal form."""
    if equates_objects(eq(left, right)):
        first, second = (opening(ctx, side) or reflexive(side) for side in (left, right))
        return chain(first, flipped(second))
    return ring.conclude(ctx, eq(left, right))


def rewritten(ctx: Context, equation: Fact) -> Opened:
    """The left side of an equation has the normal form of its right side."""
    right = equation.formula.args[1]
    value = normalize(ctx, right)
    return value, lambda: chain(equation, equal(ctx, right, value.term))


def with_normal_arguments(ctx: Context, term: Term) -> tuple[Term, tuple[Poly, ...], Callable[[], Fact]]:
    old = operands(term)
    polys = {i: normalize(ctx, part) for i, part in enumerate(old) if part.op not in ("lambda", "forall")}
    new = [polys[i].term if i in polys else part for i, part in enumerate(old)]
    changed = [i for i in polys if new[i] is not old[i]]
    return (
        with_operands(term, new),
        (*polys.values(),),
        lambda: congruent(term, {i: equal(ctx, old[i], new[i]) for i in changed}),
    )


def opaque(ctx: Context, term: Term) -> Opened:
    new, args, derive = with_normal_arguments(ctx, term)
    return power(ctx.effort.atom(new, args=args), 1), derive


def doubtful(ctx: Context, term: Term) -> Opened:
    ctx.doubts += 1
    return opaque(ctx, term)


def _symbol(ctx: Context, term: Term) -> Opened:
    if term.op == "sym" and term.symbol in ctx.unfolded and (equation := matching.unfolding(ctx, term)):
        return rewritten(ctx, equation)
    new, args, derive = with_normal_arguments(ctx, term)
    if new in ctx.unfolded:
        value, onward = rewritten(ctx, ctx.definitions[new])
        return value, lambda: chain(derive(), onward())
    return power(ctx.effort.atom(new, "sym", args), 1), derive


def base_atom(ctx: Context, poly: Poly) -> Atom:
    return poly.atom if poly.atom is not None else ctx.effort.atom(poly.term, "base", (poly,))


def _prime_powers(ctx: Context, value: fmpq) -> Monomial:
    pairs = [(p, e) for p, e in value.p.factor_smooth(12)] + [(p, -e) for p, e in value.q.factor_smooth(12)]
    return tuple(sorted((base_atom(ctx, constant(fmpq(prime))), int(exponent)) for prime, exponent in pairs))


def as_product(ctx: Context, poly: Poly, positive: bool) -> tuple[fmpq, Monomial] | None:
    """`poly` as a number times powers of atoms that are all positive, or else all nonzero."""
    scale, content, sums = poly.factors
    monomial: Monomial = ()
    unsigned = ONE
    for part, exponent in [*[(atom.poly, exponent) for atom, exponent in content], *sums]:
        sign = signs.strict_sign(ctx, part)
        if not sign:
            ctx.doubts += 1
            if positive:
                if exponent.denominator != 1 or exponent < 0:
                    return None
                unsigned *= part ** int(exponent)
                continue
            if not signs.nonzero(ctx, part):
                return None
        if sign < 0 and exponent.denominator != 1:
            return None
        scale = -scale if sign < 0 and exponent % 2 else scale
        monomial = times(monomial, ((base_atom(ctx, -part if sign < 0 else part), exponent),))
    if unsigned != ONE:
        unsigned, scale = (unsigned * (1 if scale > 0 else -1)).tidy, abs(scale)
        if not signs.positive_part(ctx, poly, unsigned, scale, monomial):
            return None
        monomial = times(monomial, ((base_atom(ctx, unsigned), 1),))
    return (scale, monomial) if scale > 0 or (scale < 0 and not positive) else None


def positive_monomial(ctx: Context, poly: Poly) -> Monomial | None:
    product = as_product(ctx, poly, positive=True)
    return None if product is None else times(product[1], _prime_powers(ctx, product[0]))


def _log_of_atom(ctx: Context, atom: Atom) -> Poly:
    return (
        atom.args[0] if atom.kind == "exp" else power(ctx.effort.atom(log(atom.term), args=(atom.poly,)), 1)
    )


def log_of_monomial(ctx: Context, monomial: Monomial) -> Poly:
    return total(_log_of_atom(ctx, atom) * exponent for atom, exponent in monomial)


def _log_law(ctx: Context, monomial: Monomial) -> tuple[Fact, Fact]:
    """That the monomial is positive, and that its logarithm is the sum of its factors'."""
    ordered = sorted(monomial, key=lambda factor: factor[0].key)
    factors, positives = [factor_term(*factor) for factor in ordered], list[Fact]()
    equations: list[tuple[Exponent, Fact]] = [] if monomial else [(1, axiom("log_one"))]
    for (atom, exponent), factor in zip(ordered, factors, strict=True):
        positive = signs.positive_atom(ctx, atom)
        if positive is None:
            raise Unjustified(f"{atom} is not known to be positive")
        if exponent != 1:
            equations.append((1, axiom("power_log", positive, x=atom.term, y=exponent)))
            positive = axiom("power_positive", positive, x=atom.term, y=exponent)
        if atom.kind == "exp":
            equations.append((exponent, axiom("log_exp", x=atom.term.args[0])))
        if positives:
            before = positives[-1].formula.args[1]
            equations.append((1, axiom("log_mul", positives[-1], positive, x=before, y=factor)))
            positive = Fact(
                node("lt", 0, before * factor), "combine", products=[(Fraction(1), [positives[-1], positive])]
            )
        positives.append(positive)
    product = reduce(mul, factors) if factors else as_term(1)
    law = combine(eq(log(product), log_of_monomial(ctx, monomial).term), equations=equations)
    return positives[-1] if positives else ring.positive_number(1), law


def _log_equation(ctx: Context, argument: Term, monomial: Monomial) -> Fact:
    law = _log_law(ctx, monomial)[1]
    product = law.formula.args[0].args[0]
    return (
        law
        if product is argument
        else chain(congruent(log(argument), {0: equal(ctx, argument, product)}), law)
    )


def _argument(ctx: Context, term: Term) -> Poly:
    """The normal form of a term whose sign matters. The sign may be plain only in the term as written."""
    poly = normalize(ctx, term)
    if len(poly) > 1 and (fact := positivity.nonnegative(ctx, term)):
        signs.record(ctx, PolyBound(poly, fact.formula.op, lambda formula: ring.restate(ctx, fact, formula)))
    return poly


def _log(ctx: Context, term: Term) -> Opened:
    monomial = positive_monomial(ctx, _argument(ctx, term.args[0]))
    if monomial is None:
        return doubtful(ctx, term)
    return log_of_monomial(ctx, monomial), lambda: _log_equation(ctx, term.args[0], monomial)


def exp_monomial(ctx: Context, exponent: Poly) -> Monomial:
    monomial: Monomial = ()
    for part, coefficient in partial_fractions(exponent):
        argument = single(part)
        inner = argument.atom
        if inner is not None and inner.kind == "log" and signs.strict_sign(ctx, inner.args[0]) > 0:
            atom = base_atom(ctx, inner.args[0])
        else:
            atom = ctx.effort.atom(exp(argument.term), args=(argument,))
        monomial = times(monomial, ((atom, exponent_of(coefficient)),))
    return monomial


def _exp_equation(ctx: Context, monomial: Monomial, exponent: Fact) -> Fact:
    """`exp(x) == monomial`, given that x equals the sum of the logarithms of its factors."""
    positive, law = _log_law(ctx, monomial)
    inverse = axiom("exp_log", positive, x=positive.formula.args[1])
    return chain(congruent(exp(exponent.formula.args[0]), {0: chain(exponent, flipped(law))}), inverse)


def _exp(ctx: Context, term: Term) -> Opened:
    monomial = exp_monomial(ctx, normalize(ctx, term.args[0]))
    logarithm = log_of_monomial(ctx, monomial)
    return single(monomial), lambda: _exp_equation(ctx, monomial, equal(ctx, term.args[0], logarithm.term))


def _reciprocal(ctx: Context, divisor: Term) -> Opened | None:
    poly = _argument(ctx, divisor)
    # The whole may be positive though one of its factors has no evident sign.
    product = as_product(ctx, poly, positive=False) or as_product(ctx, poly, positive=True)
    if product is None:
        return None
    value = single(raised(product[1], -1), 1 / product[0])
    return value, lambda: axiom(
        "inverse_unique", equal(ctx, divisor * value.term, as_term(1)), x=divisor, y=value.term
    )


def _inverse(ctx: Context, term: Term) -> Opened:
    return _reciprocal(ctx, term.args[1]) or doubtful(ctx, term)


def _positive_power(ctx: Context, term: Term, base: Monomial, exponent: Poly) -> Opened:
    x, y = term.args
    logarithm = log_of_monomial(ctx, base)
    if exponent.value is not None:
        monomial = raised(base, exponent_of(exponent.value))
    else:
        monomial = exp_monomial(ctx, (exponent * logarithm).tidy)

    def derive() -> Fact:
        positive = ring.restate(ctx, _log_law(ctx, base)[0], node("lt", 0, x))
        product = equal(ctx, y * log(x), log_of_monomial(ctx, monomial).term)
        return chain(axiom("power_exp", positive, x=x, y=y), _exp_equation(ctx, monomial, product))

    return single(monomial), derive


def _negative_integer_power(ctx: Context, term: Term, degree: int) -> Opened | None:
    x, nonzero = term.args[0], signs.nonzero_term(ctx, term.args[0])
    opened = nonzero and _reciprocal(ctx, x**degree)
    if not nonzero or not opened:
        return None

    def derive() -> Fact:
        whole, exponents = (
            (whole_number(degree), whole_number(-degree)),
            combine(eq(as_term(degree) + -degree, 0)),
        )
        law = axiom("power_add_integer", nonzero, *whole, exponents, x=x, y=degree, z=-degree, c=0)
        unit = combine(eq(x**degree * term, 1), equations=[(1, law)])
        return chain(flipped(axiom("inverse_unique", unit, x=x**degree, y=term)), opened[1]())

    return opened[0], derive


def _one_factor_off(ctx: Context, term: Term, n: Term) -> Fact | None:
    """`x^(n + 1) == x * x^n`, which holds for a base of any sign."""
    whole = integers.whole(ctx, n)
    natural = whole and signs.compare(ctx, node("le", 0, n))
    if not whole or not natural or normalize(ctx, n).terms.get((), 0) > 4:
        return None
    step = axiom("power_step", whole, natural, x=term.args[0], n=n)
    return chain(congruent(term, {1: equal(ctx, term.args[1], n + 1)}), step)


def _power(ctx: Context, term: Term) -> Opened:
    x, y = term.args
    base, exponent = _argument(ctx, x), normalize(ctx, y)
    if not exponent.value and len(exponent) > 1:
        reduced = partial_fractions(exponent)
        exponent = reduced if reduced.value is not None else exponent
    if exponent.value is not None and exponent.value.q == 1 and y.op != "num":
        return rewritten(ctx, congruent(term, {1: equal(ctx, y, exponent.term)}))
    if (monomial := positive_monomial(ctx, base)) is not None:
        try:
            opened = _positive_power(ctx, term, monomial, exponent)
            if opened[0].tidy:
                return opened
        except TooLarge:
            return opaque(ctx, term)
    if (zero := signs.vanishing(ctx, x)) and (positive := signs.compare(ctx, node("lt", 0, y))):
        return ZERO, lambda: chain(congruent(term, {0: zero}), axiom("power_of_zero", positive, y=y))
    # In a sum over k below n, `c^(n - k)` is to look like its neighbour `c^(n - 1 - k)`.
    counts_down = any(monomial and coefficient < 0 for monomial, coefficient in exponent)
    has_spare_factor = y.free and exponent.terms.get((), 0) >= (0 if counts_down else 1)
    if has_spare_factor and (step := _one_factor_off(ctx, term, (exponent - 1).term)):
        return rewritten(ctx, step)
    if y.op == "num" and y.value.denominator == 1 and -MAX_EXPONENT <= y.value < 0:
        return _negative_integer_power(ctx, term, int(-y.value)) or doubtful(ctx, term)
    by_law = (
        power_forms.natural(ctx, term, base, exponent)
        or power_forms.of_monomial(ctx, term, base)
        or power_forms.without_positive_factor(ctx, term, base)
    )
    return by_law or doubtful(ctx, term)


def _sqrt(ctx: Context, term: Term) -> Opened:
    nonnegative = signs.compare(ctx, node("le", 0, term.args[0]))
    if nonnegative is None:
        return doubtful(ctx, term)
    return rewritten(ctx, axiom("sqrt_power", nonnegative, x=term.args[0]))


def branches(term: Term) -> list[tuple[str, Term]]:
    """The axioms that evaluate a `min`, `max` or `abs`, with the condition of each."""
    x, y = term.args[0], term.args[-1]
    conditions = {"min": (x <= y, y <= x), "max": (y <= x, x <= y), "abs": (x <= 0, as_term(0) <= x)}
    return list(zip((f"{term.op}_left", f"{term.op}_right"), conditions[term.op], strict=True))


def over_branches(term: Term, branch: Callable[[int, Fact], Fact]) -> Fact:
    """One comparison, derived from each of the two equations that can evaluate the term."""
    (first, condition), (second, opposite) = branches(term)
    values = {"x": term.args[0], "y": term.args[-1]}
    holds, fails = assumed(condition), assumed(negation(condition))
    left, right = axiom(first, holds, **values), axiom(second, combine(opposite, fails), **values)
    return by_cases((holds, branch(0, left)), (fails, branch(1, right)))


def _piecewise(ctx: Context, term: Term) -> Opened:
    for name, condition in branches(term):
        if holds := signs.compare(ctx, condition):
            return rewritten(ctx, axiom(name, holds, x=term.args[0], y=term.args[-1]))
    return doubtful(ctx, term)


def _rounding(ctx: Context, term: Term) -> Opened:
    equation = integers.exact_rounding(ctx, term)
    return rewritten(ctx, equation) if equation else opaque(ctx, term)


_OPENERS: dict[str, Callable[[Context, Term], Opened]] = {
    "div": _inverse,
    "log": _log,
    "exp": _exp,
    "pow": _power,
    "sqrt": _sqrt,
    **dict.fromkeys(("min", "max", "abs"), _piecewise),
    **dict.fromkeys(("floor", "ceil"), _rounding),
    "factorial": lambda ctx, term: counting.factorial(ctx, term),
    "binomial": lambda ctx, term: counting.binomial(ctx, term),
    "integral": lambda ctx, term: sum_forms.normalize_integral(ctx, term),
    **dict.fromkeys(("sum", "product"), lambda ctx, term: sum_forms.normalize(ctx, term)),
}

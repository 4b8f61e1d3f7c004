"""The normal form of a term of any sort.

A number becomes a polynomial in atoms, and a vector or a matrix a linear combination of products. Whatever
is linear or bilinear is multiplied out, so `norm(x + y)^2` is `norm(x)^2 + 2*inner(x, y) + norm(y)^2`.
"""

from collections.abc import Iterator

from specbound.checks.tactics.core.facts import Fact, combine
from specbound.checks.tactics.core.polynomials import ONE, Poly, TooLarge, power, single, total
from specbound.checks.tactics.objects.basis.binders import ADDITIVE, Span, range_of, weighted
from specbound.checks.tactics.objects.basis.conditions import by_law, law_matching
from specbound.checks.tactics.objects.basis.equations import (
    by_algebra,
    carried,
    is_trivial,
    lazily,
    left,
    right,
    same,
    symmetric,
    transitive,
    with_arguments,
    with_each_operand,
)
from specbound.checks.tactics.objects.basis.laws import conclusion, law
from specbound.checks.tactics.objects.basis.polynomials import (
    LINEAR_OPERATIONS,
    common_factor,
    divided,
    is_arithmetic,
    is_object,
    parts,
    written,
)
from specbound.checks.tactics.objects.basis.scope import ProofScope
from specbound.checks.tactics.objects.forms import definitions, ends, linearity, means, products, shifts
from specbound.theory.logic.objects import is_scalar, scale
from specbound.theory.logic.signature import sort_of
from specbound.theory.logic.sorts import REAL
from specbound.theory.logic.terms import Term, alike, as_term

NORMS = ("norm", "norm_1", "norm_inf", "norm_p", "spectral_norm", "norm_2_1", "norm_2_inf", "norm_1_1")
_MAX_TERMS = 400
_LINEAR_IN = {
    **dict.fromkeys(("inner", "matvec", "matmul", "outer"), (0, 1)),
    **dict.fromkeys(("transpose", "trace", "entry"), (0,)),
}
# The laws that rewrite a term from left to right, by its operator.
_REWRITES = {
    "transpose": ["transpose_twice", "transpose_matmul", "transpose_outer", "transpose_identity"],
    "matvec": ["matvec_matmul", "matvec_outer", "matvec_identity"],
    "matmul": ["matmul_associative", "matmul_outer", "outer_matmul", "identity_matmul", "matmul_identity"],
    "trace": ["trace_matmul", "trace_transpose", "trace_outer", "trace_identity"],
    "entry": ["entry_vector_of"],
    "norm": ["norm_transpose"],
    "spectral_norm": ["spectral_norm_transpose", "spectral_gram", "spectral_outer", "spectral_identity"],
    "norm_1_1": ["norm_1_1_transpose"],
    "norm_p": ["norm_p_one", "norm_p_two"],
    "rank": ["rank_transpose", "rank_zero"],
    "schatten": ["schatten_zero", "schatten_two", "schatten_transpose"],
    "singular_value": ["singular_first"],
    "indicator": ["indicator_not", "indicator_and", "indicator_or"],
    "probability": ["probability_definition"],
    "variance": ["variance_definition"],
    "covariance": ["covariance_definition"],
    "set_sum": ["set_sum_range"],
    "exp": ["exp_zero"],
}


def norm_name(term: Term) -> str:
    """The stem of the laws about this norm."""
    return f"{sort_of(term.args[0])}_norm" if term.op == "norm" else term.op


def normalize(scope: ProofScope, term: Term) -> Fact:
    """The equation between the term and its normal form."""
    scope = scope.home(term)
    key = (normalize, term)
    if key not in scope.memory:
        scope.setting.effort.spend(1)
        # A term that is met again while it is being rewritten stays as it is.
        scope.memory[key] = same(term)
        try:
            equation = _normalize(scope, term)
        finally:
            del scope.memory[key]
        scope.memory[key] = equation
        scope.memory.setdefault((normalize, right(equation)), same(right(equation)))
    return scope.memory[key]


def normal(scope: ProofScope, term: Term) -> Poly:
    return scope.expand(right(normalize(scope, term)))


def equal(scope: ProofScope, first: Term, second: Term) -> Fact | None:
    """The equation between two terms that have one normal form."""
    one, other = normalize(scope, first), normalize(scope, second)
    return transitive(one, symmetric(other)) if alike(right(one), right(other)) else None


def sides(scope: ProofScope, formula: Term) -> list[Fact]:
    return [normalize(scope, side) for side in formula.args]


def normalized_fact(scope: ProofScope, fact: Fact) -> Fact:
    """A comparison with both sides in normal form."""
    equations = sides(scope, fact.formula)
    return carried(fact, fact.formula.with_args(map(right, equations)), equations)


def _then(scope: ProofScope, step: Fact) -> Fact:
    return step if is_trivial(step) else transitive(step, normalize(scope, right(step)))


def _normalize(scope: ProofScope, term: Term) -> Fact:
    if term.op == "num":
        return same(term)
    # That the root is defined may show only as it is written.
    is_squared_root = term.op == "pow" and term.args[0].op == "sqrt" and term.args[1] is as_term(2)
    if is_squared_root and (square := by_law(scope, "sqrt_square", x=term.args[0].args[0])):
        return _then(scope, square)
    arguments = with_each_operand(term, lambda each: normalize(scope, each))
    term = right(arguments)
    if is_arithmetic(term):
        return transitive(arguments, _polynomial(scope, term))
    if term.op in LINEAR_OPERATIONS:
        return transitive(arguments, linearity.rearranged(term, written(scope.expand(term), sort_of(term))))
    step = next((each for each in _steps(scope, term) if each and not is_trivial(each)), None)
    if step:
        return transitive(arguments, _then(scope, step))
    # Atoms that differ only in the names of bound variables become one term.
    return lazily(left(arguments), scope.expand.atom(term).term, lambda: arguments)


def _square(scope: ProofScope, atom: Term) -> Fact | None:
    """The square of an atom without that atom, where it can be so written."""
    if known := definitions.unfolded(scope, atom**2, normalize):
        return known
    if atom.op == "abs":
        return law("abs_square", c=atom.args[0])
    if atom.op == "indicator":
        return law("indicator_square", p=atom.args[0])
    if atom.op == "sqrt":
        return by_law(scope, "sqrt_square", x=atom.args[0])
    if atom.op == "norm" and not products.is_simple(atom.args[0]):
        return symmetric(law(f"{norm_name(atom)}_square", x=atom.args[0]))
    return None


def _polynomial(scope: ProofScope, term: Term) -> Fact:
    poly = scope.expand(term)
    if len(poly) > _MAX_TERMS:
        raise TooLarge
    for atom in dict.fromkeys(atom for monomial, _ in poly for atom, exponent in monomial if exponent >= 2):
        square = _square(scope, atom.term)
        square = square and _then(scope, square)
        if square and (change := scope.expand(right(square)) - power(atom, 2)):
            multiple = total(rest * power(atom, n - 2) for n, rest in poly.by_power(atom).items() if n >= 2)
            step = by_algebra(term, (poly + multiple * change).term, (multiple.term, square))
            return transitive(step, _polynomial(scope, right(step)))
    return lazily(term, poly.term, lambda: by_algebra(term, poly.term))


def _steps(scope: ProofScope, term: Term) -> Iterator[Fact | None]:
    """Ways to rewrite a term whose arguments are in normal form. The first that changes it is taken."""
    for place in _LINEAR_IN.get(term.op, ()):
        if term.args[place].op in LINEAR_OPERATIONS and (term.op, term.args[place].op) != (
            "trace",
            "zero_matrix",
        ):
            yield linearity.distributed(scope, term, place)
    yield definitions.unfolded(scope, term, normalize)
    for name in _REWRITES.get(term.op, ()):
        yield law_matching(scope, name, conclusion(name).args[0], term)
    if term.op in (*NORMS, "abs"):
        yield from _factor_taken_out(scope, term)
    if term.op == "inner":
        yield products.inner_product(scope, term, normalize)
    if term.op in (*ADDITIVE, "total", "product") and (span := range_of(scope, term)):
        yield from _under_binder(span, term)


def _factor_taken_out(scope: ProofScope, term: Term) -> Iterator[Fact | None]:
    """A norm or an absolute value loses the common factor of its argument, and with it the sign."""
    argument, sort = term.args[0], sort_of(term.args[0])
    poly = scope.expand(argument)
    if sort == REAL and (is_scalar(argument) or (poly.atom and poly.atom.kind in NORMS)):
        yield by_law(scope, "abs_right", x=argument)
        yield by_law(scope, "abs_left", x=argument) if argument.op == "num" else None
    if not poly:
        factor, rest = poly, poly
    elif sort == REAL:
        shared = common_factor(poly, poly.atoms[: -1 if len(poly) == 1 else None])
        factor = single(shared, poly.lead[1])
    else:
        coefficients = [coefficient for coefficient, _ in parts(poly)]
        shared = common_factor(poly, [atom for atom in poly.atoms if not is_object(atom)])
        factor = single(shared, coefficients[0].lead[1])
        if all(divided(each, coefficients[0]) is not None for each in coefficients):
            factor = coefficients[0]
    if factor == ONE or (sort == REAL and poly.value is not None):
        return
    if poly and sort == REAL:
        rest = divided(poly, factor) or ONE
    elif poly:
        rest = total((divided(each, factor) or ONE) * atom.poly for each, atom in parts(poly))
    c, x = factor.term, written(rest, sort)
    if sort == REAL:
        yield transitive(with_arguments(term, {0: by_algebra(argument, c * x)}), law("abs_mul", c=c, d=x))
    elif scaling := by_law(scope, f"{norm_name(term)}_scale", c=c, x=x, p=term.args[-1]):
        step = transitive(with_arguments(term, {0: linearity.rearranged(argument, scale(c, x))}), scaling)
        if not poly:
            vanishes = law("abs_right", combine(c <= c), x=c)
            step = transitive(step, by_algebra(right(step), c, (term, vanishes)))
        yield step


def _under_binder(span: Span, term: Term) -> Iterator[Fact | None]:
    scope, body = span.outer, span.body(term)
    yield ends.taken_off(span, term)
    pointwise = normalize(span.scope, body)
    if not alike(body, right(pointwise)):
        yield span.rewritten(term, pointwise)
    if sort_of(term) != REAL:
        yield linearity.split_objects(span, term)
        name = f"{term.op}_matvec"
        yield law_matching(scope, name, conclusion(name).args[0], term)
        yield shifts.of_total(span, term, normalize) if term.op == "total" else None
        return
    if not span.varies(body):
        yield by_law(scope, f"{term.op}_constant", c=body, **span.values())
    if term.op == "product" or body is as_term(1):
        return
    groups = scope.expand(body).grouped(lambda atom: span.varies(atom.term)) or {(): Poly({})}
    if list(groups.values()) != [ONE]:
        pieces = [(weight.term, single(monomial).term) for monomial, weight in groups.items()]
        yield span.split(by_algebra(body, weighted(pieces)), pieces)
    elif term.op == "expectation":
        yield means.of_monomial(span, term, normalize)

"""The few lemmas from which every regime follows: summing over identical layers, and comparing orders."""

from fractions import Fraction

from specbound.theory.logic.hints import Have, Use
from specbound.theory.logic.statement import Claim, Step
from specbound.theory.logic.terms import (
    Family,
    Sum,
    Term,
    TermLike,
    as_term,
    eq,
    forall,
    function,
    node,
    variables,
)
from specbound.theory.transformer.constants import ALPHA, L, alpha, counts, in_every_layer, k, l
from specbound.theory.transformer.constants import rho as layer_rho
from specbound.theory.transformer.regimes.baselines import BOUNDS
from specbound.theory.transformer.regimes.summation import CASES, Case, rho

c, d, e, g, m, q, s, x, y, z, K = variables("c d theta g m q s x y z K")
f = Family("f")
THREE_HALVES = Fraction(3, 2)


def geometric(exponent: TermLike) -> Term:
    return Sum(rho ** (as_term(exponent) * k), k, 0, L - 1)


GEOMETRIC = geometric(e)
_RATIO = (*counts(L), rho > 0, e > 0)
SAME_RHO = forall([l], [], eq(layer_rho[l], rho))
_LAYERS = (*counts(L), rho > 0, SAME_RHO)
_TERMS: dict[str, TermLike] = {"f": function(k, rho ** (e * k)), "a": 0, "b": L - 1}


def within(factor: Term, first: Term, second: Term) -> tuple[Term, Term]:
    """Each is at most `factor` times the other."""
    return first <= factor * second, second <= factor * first


def both_ways(factor: Term, first: Term, second: Term) -> Term:
    return node("chain", *within(factor, first, second))


def growth(case: Case, e: TermLike) -> tuple[Term, Term]:
    """The order of the geometric sum with ratio rho^e, and a factor within which it has that order."""
    return {
        "<1": (as_term(1), 1 / (1 - rho**e)),
        "=1": (L, as_term(1)),
        ">1": (rho ** (e * L), rho**e + 1 / (rho**e - 1)),
    }[case]


CASE_NAMES: dict[Case, str] = {"<1": "below-1", "=1": "at-1", ">1": "above-1"}

LAYER_SUM = Step(
    "layer-sum",
    "Summing over identical layers",
    "reconstructed",
    r"When every layer has the same $\rho$, $\alpha_\ell = \rho^{L-\ell}$, so a summand that is a power of "
    r"$\alpha_\ell$ gives a geometric sum.",
    (
        Claim(
            "identical-alpha",
            in_every_layer(eq(alpha[l], rho ** (L - l))),
            _LAYERS,
            (ALPHA,),
            (
                Use(ALPHA.formula),
                Use("product_congruence", f=function(k, layer_rho[k]), g=function(k, rho), a=l + 1, b=L),
                Use("product_constant", c=rho, a=l + 1, b=L),
            ),
        ),
        Claim(
            "identical-alpha-positive",
            in_every_layer(alpha[l] > 0),
            _LAYERS,
            (ALPHA,),
            (Use("identical-alpha"),),
        ),
        Claim(
            "layer-sum-constant",
            eq(Sum(f[l], l, 1, L), c * L),
            (*counts(L), in_every_layer(eq(f[l], c))),
            proof=(Use("sum_congruence", g=function(l, c), a=1, b=L), Use("sum_constant", a=1, b=L)),
        ),
        Claim(
            "layer-sum",
            eq(Sum(f[l], l, 1, L), c * GEOMETRIC),
            (*_LAYERS, in_every_layer(eq(f[l], c * alpha[l] ** e))),
            (ALPHA,),
            (
                Use("identical-alpha"),
                Use("sum_congruence", g=function(l, c * rho ** (e * (L - l))), a=1, b=L),
                Use("sum_reverse", f=function(l, c * rho ** (e * (L - l))), a=1, b=L, c=L),
            ),
        ),
    ),
    quantities=(BOUNDS["sum"], BOUNDS["rss"]),
)

_CASE_PROOFS = {
    "<1": (
        Use("ratio-below-1"),
        Use("geometric-closed"),
        Use("geometric-first"),
        Use("below-quotient", x=GEOMETRIC, y=1, z=1 - rho**e),
    ),
    "=1": (
        Use("sum_congruence", **_TERMS, g=function(k, 1)),
        Use("sum_constant", c=1, a=0, b=L - 1),
    ),
    ">1": (
        Use("ratio-above-1"),
        Use("geometric-closed"),
        Use("geometric-first"),
        Use("below-quotient", x=GEOMETRIC, y=rho ** (e * L), z=rho**e - 1),
        Have(rho ** (e * L) <= rho**e * GEOMETRIC),
    ),
}

GEOMETRIC_SUM = Step(
    "geometric-sum",
    "The order of a geometric sum",
    "classical",
    r"A geometric sum of $L$ terms has the order of its first term, of $L$, or of its last term.",
    (
        Claim("below-quotient", x <= y / z, (z > 0, z * x <= y)),
        Claim("ratio-below-1", 1 - rho**e > 0, (rho > 0, e > 0, rho < 1)),
        Claim("ratio-above-1", rho**e - 1 > 0, (e > 0, rho > 1)),
        *(
            Claim(
                f"factor-{CASE_NAMES[case]}",
                growth(case, e)[1] > 0,
                (rho > 0, e > 0, CASES[case]),
                proof=(Use(f"ratio-{CASE_NAMES[case]}"),),
            )
            for case in ("<1", ">1")
        ),
        Claim("geometric-first", GEOMETRIC >= 1, _RATIO, proof=(Use("sum_term_le", **_TERMS, j=0),)),
        Claim(
            "geometric-closed",
            eq((rho**e - 1) * GEOMETRIC, rho ** (e * L) - 1),
            _RATIO,
            proof=(Use("sum_telescope", **_TERMS),),
        ),
        *(
            Claim(
                f"geometric-{CASE_NAMES[case]}",
                both_ways(growth(case, e)[1], GEOMETRIC, growth(case, e)[0]),
                (*_RATIO, condition),
                proof=_CASE_PROOFS[case],
            )
            for case, condition in CASES.items()
        ),
    ),
)


def product_factor(c: Term) -> Term:
    return c + 1 / c


def baseline_factor(c: Term) -> Term:
    return (1 + c) ** THREE_HALVES + 1 / c**THREE_HALVES


def _raised(small: Term, large: Term) -> Use:
    return Use("power_le", x=small, y=large, z=q)


ORDER_RULES = Step(
    "order-rules",
    "Rules for orders",
    "classical",
    "A constant factor does not change an order, nor does adding 1 to something that is at least 1, and "
    "orders pass through powers. Equals may replace equals.",
    (
        Claim("substitution", eq(f[x], z), (eq(x, y), eq(f[y], z)), proof=(Use("congruence"),)),
        Claim("order-factor-positive", K * d**q > 0, (K > 0, d > 0)),
        Claim("order-of-multiple", both_ways(product_factor(c), x, z), (c > 0, z > 0, eq(x, c * z))),
        Claim(
            "order-of-baseline",
            both_ways(baseline_factor(c), x, z),
            (c > 0, m >= 1, eq(x, (1 + c * m) ** THREE_HALVES), eq(z, m**THREE_HALVES)),
            proof=(
                Use("power_le", x=1 + c * m, y=(1 + c) * m, z=THREE_HALVES),
                Use("power_le", x=c * m, y=1 + c * m, z=THREE_HALVES),
                Have(x > 0),
                Have(z > 0),
                Have(x <= (1 + c) ** THREE_HALVES * z),
                Have(z <= x / c**THREE_HALVES),
            ),
        ),
        Claim(
            "order-of-power",
            both_ways(K * d**q, x, y),
            (
                *(each > 0 for each in (K, d, g, m, q, s)),
                *within(K, x, z),
                *within(d, s, g),
                eq(z, m * s**q),
                eq(y, m * g**q),
            ),
            proof=(_raised(s, d * g), _raised(g, d * s), Have(z <= d**q * y), Have(y <= d**q * z)),
        ),
    ),
)

STEPS = (LAYER_SUM, GEOMETRIC_SUM, ORDER_RULES)

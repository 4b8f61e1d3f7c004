"""Factorials and binomial coefficients, and the Taylor polynomials of the exponential."""

from fractions import Fraction

from specbound.theory.library.lemmas.entry import (
    Lemma,
    c,
    d,
    j,
    k,
    m,
    n,
    natural,
    of_k,
    total,
    x,
    y,
    zero,
)
from specbound.theory.logic.hints import Cases, Have, Hint, Induct, Use
from specbound.theory.logic.terms import (
    Term,
    eq,
    exp,
    forall,
    integer,
    log,
    node,
    substitute,
)


def factorial(number: Term) -> Term:
    return node("factorial", number)


def binomial(top: Term, bottom: Term) -> Term:
    return node("binomial", top, bottom)


_ORDERED = (*natural(m), integer(n), m <= n)
_POSITIVE = (integer(n), 1 <= n)
_CHOICE = (integer(n), *natural(m), m <= n)
_STIRLING = (n + Fraction(1, 2)) * log(n) - n
_FACTORS = "bounding the factors of a factorial"
_BINOMIAL = "a bound on the binomial coefficient"


def _binomial_term(size: Term, index: Term = k) -> Term:
    return binomial(size, index) * x**index * y ** (size - index)


def _share(index: Term) -> Term:
    """The part of a term of `(x + y)^(n + 1)` that comes from the factor x."""
    return index / (n + 1) * _binomial_term(n + 1, index)


def _from_one(claim: Term, *step: Hint) -> tuple[Hint, ...]:
    """Induction on n from 1. The step goes from m to m + 1."""
    general = forall([m], [integer(m), 1 <= m], substitute(claim, {n.symbol: m}))
    return Have(general, Induct(step=step), name="at each m"), Use("at each m", m=n)


_EXPANSION = eq(total(_binomial_term(n), 0, n), (x + y) ** n)
_NEW_TERMS = _binomial_term(n + 1) - (x + y) * _binomial_term(n)

LEMMAS = (
    Lemma("factorial-at-least-one", _FACTORS, natural(n), 1 <= factorial(n)),
    Lemma(
        "factorial-positive",
        _FACTORS,
        natural(n),
        zero < factorial(n),
        proof=(Use("factorial-at-least-one"),),
    ),
    Lemma(
        "factorial-whole",
        _FACTORS,
        natural(n),
        integer(factorial(n)),
        proof=(Have(forall([m], natural(m), integer(factorial(m))), Induct()),),
    ),
    Lemma("factorial-lowered", _FACTORS, natural(n), eq(factorial(n), factorial(n + 1) / (n + 1))),
    Lemma(
        "binomial-quotient",
        "the formula for a binomial coefficient",
        (integer(n), *natural(k), k <= n),
        eq(binomial(n, k), factorial(n) / (factorial(k) * factorial(n - k))),
        proof=(Use("binomial_factorials"),),
    ),
    Lemma(
        "factorial-increasing",
        _FACTORS,
        _ORDERED,
        factorial(m) <= factorial(n),
        triggers=((factorial(m), factorial(n)),),
    ),
    Lemma(
        "factorial-ratio-below",
        _FACTORS,
        _ORDERED,
        factorial(m) * (m + 1) ** (n - m) <= factorial(n),
        triggers=((factorial(m), factorial(n)),),
    ),
    Lemma(
        "factorial-ratio-above",
        _FACTORS,
        _ORDERED,
        factorial(n) <= factorial(m) * n ** (n - m),
        triggers=((factorial(m), factorial(n)),),
        proof=(
            Have(forall([c], [n <= c], factorial(n) <= factorial(m) * c ** (n - m)), name="any base"),
            Use("any base", c=n),
        ),
    ),
    Lemma("log-above-fraction", "a bound on the logarithm", (zero <= x,), 2 * x / (2 + x) <= log(1 + x)),
    Lemma(
        "log-below-fraction",
        "a bound on the logarithm",
        (zero <= x,),
        log(1 + x) <= 2 * x / (2 + x) * (1 + x**2 / (12 * (1 + x))),
    ),
    Lemma(
        "stirling-above",
        "Stirling's bound",
        _POSITIVE,
        log(factorial(n)) <= _STIRLING + 1,
        triggers=((factorial(n),),),
        proof=_from_one(log(factorial(n)) <= _STIRLING + 1, Use("log-above-fraction", x=1 / m)),
    ),
    Lemma(
        "stirling-below",
        "Stirling's bound",
        _POSITIVE,
        _STIRLING + Fraction(11, 12) + 1 / (12 * n) <= log(factorial(n)),
        triggers=((factorial(n),),),
        proof=_from_one(
            _STIRLING + Fraction(11, 12) + 1 / (12 * n) <= log(factorial(n)),
            Use("log-below-fraction", x=1 / m),
        ),
    ),
    Lemma(
        "factorial-above-power",
        "Stirling's bound",
        _POSITIVE,
        (n / exp(1)) ** n <= factorial(n),
        triggers=((factorial(n),),),
        proof=(Use("stirling-below"),),
    ),
    Lemma(
        "binomial-above",
        _BINOMIAL,
        (*_CHOICE, 1 <= m),
        binomial(n, m) <= (exp(1) * n / m) ** m,
        triggers=((binomial(n, m),),),
        proof=(
            Have(binomial(n, m) <= n**m / factorial(m), Use("factorial-ratio-above", m=n - m)),
            Have(n**m / factorial(m) <= (exp(1) * n / m) ** m, Use("factorial-above-power", n=m)),
        ),
    ),
    Lemma(
        "binomial-below",
        _BINOMIAL,
        (*_CHOICE, 1 <= m),
        (n / m) ** m <= binomial(n, m),
        triggers=((binomial(n, m),),),
        proof=(
            Have(
                forall([j], [integer(j), zero <= j, j <= m], (n / m) ** j <= binomial(n - m + j, j)),
                Induct(step=(Use("previous"), Have(n / m <= (n - m + j + 1) / (j + 1)))),
                name="up to m",
            ),
            Use("up to m", j=m),
        ),
    ),
    Lemma(
        "binomial-increasing",
        _BINOMIAL,
        (*natural(j), *_ORDERED),
        binomial(m, j) <= binomial(n, j),
        triggers=((binomial(m, j), binomial(n, j)),),
        proof=(Cases(m < j, otherwise=(Have(binomial(m, j) <= binomial(n, j)),)),),
    ),
    Lemma(
        "binomial-theorem",
        "the binomial theorem",
        natural(m),
        substitute(_EXPANSION, {n.symbol: m}),
        triggers=((total(binomial(m, k) * x**k * y ** (m - k), 0, m),),),
        proof=(
            Have(
                forall([n], natural(n), _EXPANSION),
                Induct(
                    step=(
                        Use(
                            "sum_congruence", f=of_k(_NEW_TERMS), g=of_k(_share(k) - _share(k + 1)), a=0, b=n
                        ),
                        Use("sum_telescope", f=of_k(-_share(k)), a=0, b=n),
                        Use("sum_last", f=of_k(_binomial_term(n + 1)), a=0, b=n + 1),
                    )
                ),
                name="at each n",
            ),
            Use("at each n", n=m),
        ),
    ),
    Lemma(
        "binomial-theorem-with-one",
        "the binomial theorem",
        natural(m),
        eq(total(binomial(m, k) * x**k, 0, m), (x + 1) ** m),
        triggers=((total(binomial(m, k) * x**k, 0, m),),),
        proof=(Use("binomial-theorem", y=1),),
    ),
    Lemma(
        "binomials-added",
        "the binomial theorem",
        natural(m),
        eq(total(binomial(m, k), 0, m), 2**m),
        triggers=((total(binomial(m, k), 0, d),),),
        proof=(Use("binomial-theorem-with-one", x=1),),
    ),
    Lemma(
        "binomial-below-power-of-two",
        _BINOMIAL,
        _CHOICE,
        binomial(n, m) <= 2**n,
        triggers=((binomial(n, m),),),
        proof=(Use("binomials-added", m=n), Use("term-below-sum", f=of_k(binomial(n, k)), a=0, b=n, j=m)),
    ),
    Lemma(
        "first-binomials-added",
        "the bound in Sauer's lemma",
        (*_CHOICE, 1 <= m),
        total(binomial(n, k), 0, m) <= (exp(1) * n / m) ** m,
        triggers=((total(binomial(n, k), 0, m),),),
        proof=(
            Have((m / n) ** m * total(binomial(n, k), 0, m) <= total(binomial(n, k) * (m / n) ** k, 0, m)),
            Have(
                total(binomial(n, k) * (m / n) ** k, 0, m) <= (m / n + 1) ** n,
                Use("binomial-theorem-with-one", m=n, x=m / n),
                Use("sum_split", f=of_k(binomial(n, k) * (m / n) ** k), a=0, b=n, c=m),
            ),
            Have(
                (m / n + 1) ** n <= exp(m),
                Use("log_tangent", x=m / n + 1),
                Have(n * log(m / n + 1) <= m),
                Use("exp_le", x=n * log(m / n + 1), y=m),
            ),
            Have((m / n) ** m * total(binomial(n, k), 0, m) <= exp(m)),
        ),
    ),
    *[
        Lemma(
            f"log-{name}",
            title,
            (*_CHOICE, 1 <= m),
            log(size) <= m * log(exp(1) * n / m),
            triggers=((size,),),
            proof=(Use(name), Use("log_le", x=size, y=(exp(1) * n / m) ** m)),
        )
        for name, title, size in [
            ("binomial-above", _BINOMIAL, binomial(n, m)),
            ("first-binomials-added", "the bound in Sauer's lemma", total(binomial(n, k), 0, m)),
        ]
    ],
)

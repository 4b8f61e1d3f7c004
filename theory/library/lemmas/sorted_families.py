"""Chebyshev's inequality for the sums of two monotone families."""

from specbound.theory.library.lemmas.entry import (
    COUNTED,
    Lemma,
    a,
    b,
    count,
    each,
    f,
    g,
    inductively,
    j,
    k,
    n,
    of_k,
    summing,
    total,
    x,
    y,
    zero,
)
from specbound.theory.logic.hints import Have, Use
from specbound.theory.logic.terms import Family, Term, forall, integer

F, G, MIXED = total(f[k]), total(g[k]), total(f[k] * g[k])
_CHEBYSHEV = "Chebyshev's sum inequality"
_TRIGGERS = ((F, G, MIXED),)


def _each_pair(formula: Term) -> Term:
    return forall([k, j], [integer(k), integer(j), a <= k, k <= j, j <= b], formula)


def _rising(family: Family) -> Term:
    return _each_pair(family[k] <= family[j])


def _falling(family: Family) -> Term:
    return _each_pair(family[j] <= family[k])


LEMMAS = (
    Lemma(
        "chebyshev-step",
        _CHEBYSHEV,
        (*COUNTED, each(f[k] <= x), each(g[k] <= y)),
        x * G + y * F <= count * x * y + MIXED,
        proof=summing(0, (x - f[k]) * (y - g[k]), Have(zero <= x - f[k]), Have(zero <= y - g[k])),
    ),
    Lemma(
        "chebyshev-rising",
        _CHEBYSHEV,
        (*COUNTED, _rising(f), _rising(g)),
        F * G <= count * MIXED,
        _TRIGGERS,
        inductively(
            F * G <= count * MIXED,
            Use("chebyshev-step", b=n, x=f[n + 1], y=g[n + 1]),
            *[Use("sum_last", f=of_k(body), b=n + 1) for body in (f[k], g[k], f[k] * g[k])],
        ),
    ),
    Lemma(
        "chebyshev-falling",
        _CHEBYSHEV,
        (*COUNTED, _falling(f), _falling(g)),
        F * G <= count * MIXED,
        _TRIGGERS,
        (
            *[Have(_each_pair(-family[k] <= -family[j]), Have(family[j] <= family[k])) for family in (f, g)],
            Use("chebyshev-rising", f=of_k(-f[k]), g=of_k(-g[k])),
        ),
    ),
    Lemma(
        "chebyshev-opposite",
        _CHEBYSHEV,
        (*COUNTED, _rising(f), _falling(g)),
        count * MIXED <= F * G,
        _TRIGGERS,
        (Have(_each_pair(-g[k] <= -g[j]), Have(g[j] <= g[k])), Use("chebyshev-rising", g=of_k(-g[k]))),
    ),
)

"""The inequalities of Cauchy and Schwarz, Hölder and Minkowski, and comparisons of norms.

Several bound a summand `h` by others. In that form one entry covers weights, roots and absolute values.
"""

from specbound.theory.library.lemmas.entry import (
    COUNTED,
    Lemma,
    a,
    c,
    count,
    d,
    each,
    f,
    g,
    h,
    inductively,
    j,
    k,
    n,
    of_k,
    p,
    q,
    summing,
    t,
    total,
    u,
    v,
    x,
    y,
    zero,
)
from specbound.theory.logic.hints import Cases, Generalize, Have, Hint, Use
from specbound.theory.logic.terms import Term, eq, function, sqrt, substitute

F, G, H = total(f[k]), total(g[k]), total(h[k])
_NONNEGATIVE = (each(zero <= f[k]), each(zero <= g[k]))
_DOMINATED = (*COUNTED, *_NONNEGATIVE, each(h[k] ** 2 <= f[k] * g[k]))
_CONJUGATE = (1 < p, 1 < q, eq(1 / p + 1 / q, 1))
_CAUCHY = "the Cauchy-Schwarz inequality"


def _norm(body: Term, exponent: Term) -> Term:
    return total(body**exponent) ** (1 / exponent)


def _so_far(body: Term) -> Term:
    return total(body, a, n)


def _with_next(body: Term) -> Term:
    return total(body, a, n + 1)


_POWERS_OF_F, _POWERS_OF_G = total(f[k] ** p), total(g[k] ** p)

_BY_CONVEXITY = summing(
    (f[k] + g[k]) ** p,
    (u + v) ** (p - 1) * (f[k] ** p / u ** (p - 1) + g[k] ** p / v ** (p - 1)),
    Use("minkowski-two-terms", x=f[k], y=g[k]),
)
_SHARES = (
    Have(eq(_POWERS_OF_F / u ** (p - 1), u)),
    Have(eq(_POWERS_OF_G / v ** (p - 1), v)),
    Have(
        (u + v) ** (p - 1) * (_POWERS_OF_F / u ** (p - 1) + _POWERS_OF_G / v ** (p - 1)) <= (u + v) ** p,
        Generalize(_POWERS_OF_F, _POWERS_OF_G),
    ),
)


def _vanishing(small: Term, other: Term) -> tuple[Hint, ...]:
    """Minkowski's inequality where one norm is zero."""
    at_one_index = (
        Use("term-below-sum", f=function(j, substitute(small, {k.symbol: j}) ** p), j=k),
        Have(small <= 0, Cases(small <= 0)),
    )
    return summing((f[k] + g[k]) ** p, other**p, *at_one_index)


LEMMAS = (
    Lemma(
        "cauchy-schwarz-two-terms",
        _CAUCHY,
        (zero <= x, zero <= y, zero <= u, zero <= v, c**2 <= x * y, d**2 <= u * v),
        (c + d) ** 2 <= (x + u) * (y + v),
        proof=(
            Have(
                (2 * c * d) ** 2 <= (x * v + u * y) ** 2,
                Have(c**2 * d**2 <= x * y * (u * v)),
                Use("square_nonnegative", x=x * v - u * y),
            ),
            Use("root-of-square", x=2 * c * d, y=x * v + u * y),
        ),
    ),
    Lemma(
        "cauchy-schwarz",
        _CAUCHY,
        _DOMINATED,
        H**2 <= F * G,
        triggers=((F, G, H),),
        proof=inductively(
            H**2 <= F * G,
            *[Use("sum_last", f=of_k(body[k]), b=n + 1) for body in (f, g, h)],
            Use(
                "cauchy-schwarz-two-terms",
                x=_so_far(f[k]),
                y=_so_far(g[k]),
                c=_so_far(h[k]),
                u=f[n + 1],
                v=g[n + 1],
                d=h[n + 1],
            ),
        ),
    ),
    Lemma(
        "cauchy-schwarz-with-roots",
        _CAUCHY,
        _DOMINATED,
        abs(H) <= sqrt(F) * sqrt(G),
        triggers=((F, G, H),),
        proof=(Use("cauchy-schwarz"), Use("root-of-square", x=H, y=sqrt(F) * sqrt(G))),
    ),
    Lemma(
        "cauchy-schwarz-against-ones",
        _CAUCHY,
        (*COUNTED, each(h[k] ** 2 <= f[k])),
        H**2 <= count * F,
        triggers=((F, H),),
        proof=(Have(each(zero <= f[k]), Have(h[k] ** 2 <= f[k])), Use("cauchy-schwarz", g=of_k(1))),
    ),
    Lemma(
        "cauchy-schwarz-of-reciprocals",
        _CAUCHY,
        (*COUNTED, *_NONNEGATIVE, each(1 <= f[k] * g[k])),
        count**2 <= F * G,
        triggers=((F, G),),
        proof=(Use("cauchy-schwarz", h=of_k(1)),),
    ),
    Lemma(
        "triangle",
        "the triangle inequality",
        COUNTED,
        sqrt(total((f[k] + g[k]) ** 2)) <= sqrt(total(f[k] ** 2)) + sqrt(total(g[k] ** 2)),
        triggers=((total(f[k] ** 2), total(g[k] ** 2), total((f[k] + g[k]) ** 2)),),
        proof=(
            Use("cauchy-schwarz-with-roots", f=of_k(f[k] ** 2), g=of_k(g[k] ** 2), h=of_k(f[k] * g[k])),
            Use(
                "root-of-square",
                x=sqrt(total((f[k] + g[k]) ** 2)),
                y=sqrt(total(f[k] ** 2)) + sqrt(total(g[k] ** 2)),
            ),
        ),
    ),
    Lemma(
        "triangle-of-sizes",
        "the triangle inequality",
        (*COUNTED, each(abs(h[k]) <= abs(f[k]) + abs(g[k]))),
        sqrt(total(h[k] ** 2)) <= sqrt(total(f[k] ** 2)) + sqrt(total(g[k] ** 2)),
        triggers=((total(f[k] ** 2), total(g[k] ** 2), total(h[k] ** 2)),),
        proof=(
            Use("triangle", f=of_k(abs(f[k])), g=of_k(abs(g[k]))),
            *summing(
                h[k] ** 2,
                (abs(f[k]) + abs(g[k])) ** 2,
                Have(abs(h[k]) <= abs(f[k]) + abs(g[k])),
                Use("power_le", x=abs(h[k]), y=abs(f[k]) + abs(g[k]), z=2),
                Use("abs_square", c=h[k]),
            ),
            Have(sqrt(total(h[k] ** 2)) <= sqrt(total((abs(f[k]) + abs(g[k])) ** 2))),
            *[Have(sqrt(total(abs(member) ** 2)) <= sqrt(total(member**2))) for member in (f[k], g[k])],
        ),
    ),
    Lemma(
        "squares-below-square",
        "comparing the 2-norm with the 1-norm",
        (*COUNTED, each(zero <= f[k]), each(g[k] <= f[k] ** 2)),
        G <= F**2,
        triggers=((F, G),),
    ),
    Lemma(
        "powers-below-power",
        "comparing a norm with the 1-norm",
        (*COUNTED, each(zero <= f[k]), 1 <= p),
        total(f[k] ** p) <= F**p,
        triggers=((total(f[k] ** p), F),),
        proof=inductively(
            total(f[k] ** p) <= F**p,
            Use("power-superadditive", x=_so_far(f[k]), y=f[n + 1], c=_with_next(f[k])),
        ),
    ),
    Lemma(
        "power-below-powers",
        "the subadditivity of a root",
        (*COUNTED, each(zero <= f[k]), zero < p, p <= 1),
        F**p <= total(f[k] ** p),
        triggers=((total(f[k] ** p), F),),
        proof=inductively(
            F**p <= total(f[k] ** p),
            Use("power-subadditive", x=_so_far(f[k]), y=f[n + 1], c=_with_next(f[k])),
        ),
    ),
    Lemma(
        "holder-interpolation",
        "Hölder's inequality",
        (*COUNTED, *_NONNEGATIVE, zero < t, t < 1, each(h[k] <= f[k] ** t * g[k] ** (1 - t))),
        H <= F**t * G ** (1 - t),
        triggers=((F**t, F, G, H),),
        proof=inductively(
            H <= F**t * G ** (1 - t),
            Use(
                "holder-two-terms",
                x=_so_far(f[k]),
                y=_so_far(g[k]),
                u=f[n + 1],
                v=g[n + 1],
                m=_with_next(f[k]),
                n=_with_next(g[k]),
            ),
        ),
    ),
    Lemma(
        "holder",
        "Hölder's inequality",
        (*COUNTED, *_NONNEGATIVE, *_CONJUGATE, each(abs(h[k]) <= f[k] * g[k])),
        abs(H) <= _norm(f[k], p) * _norm(g[k], q),
        triggers=((total(f[k] ** p), total(g[k] ** q), H),),
        proof=(
            Have(eq(1 - 1 / p, 1 / q)),
            Have(
                each(abs(h[k]) <= (f[k] ** p) ** (1 / p) * (g[k] ** q) ** (1 - 1 / p)),
                Use("congruence", f=function(t, (g[k] ** q) ** t), x=1 - 1 / p, y=1 / q),
                Use("root-of-power", x=f[k]),
                Use("root-of-power", x=g[k], p=q),
                Have(abs(h[k]) <= f[k] * g[k]),
            ),
            Use("holder-interpolation", f=of_k(f[k] ** p), g=of_k(g[k] ** q), h=of_k(abs(h[k])), t=1 / p),
            Use("congruence", f=function(t, total(g[k] ** q) ** t), x=1 - 1 / p, y=1 / q),
            Use("absolute-value-of-sum", f=of_k(h[k])),
        ),
    ),
    Lemma(
        "cauchy-schwarz-in-unit-balls",
        _CAUCHY,
        (*_DOMINATED, F <= 1, G <= 1),
        H <= 1,
        triggers=((F, G, H),),
        proof=(Use("cauchy-schwarz"), Have(F * G <= 1), Use("below-by-squares", x=H, y=1)),
    ),
    Lemma(
        "below-roots-of-fractions",
        "bounding each factor by 1",
        (zero <= x, x <= 1, zero <= y, y <= 1, zero < u, zero < v, c <= x**u * y**v),
        c <= 1,
        proof=(Use("power_le", y=1, z=u), Use("power_le", x=y, y=1, z=v), Have(x**u * y**v <= 1)),
    ),
    Lemma(
        "holder-in-unit-balls",
        "Hölder's inequality",
        (
            *COUNTED,
            *_NONNEGATIVE,
            *_CONJUGATE,
            each(abs(h[k]) <= f[k] * g[k]),
            _POWERS_OF_F <= 1,
            total(g[k] ** q) <= 1,
        ),
        abs(H) <= 1,
        triggers=((total(f[k] ** p), total(g[k] ** q), H),),
        proof=(
            Use("holder"),
            Use("below-roots-of-fractions", c=abs(H), x=_POWERS_OF_F, y=total(g[k] ** q), u=1 / p, v=1 / q),
        ),
    ),
    Lemma(
        "norms-decrease",
        "comparing the norms",
        (*COUNTED, each(zero <= f[k]), zero < p, p <= q),
        _norm(f[k], q) <= _norm(f[k], p),
        triggers=((total(f[k] ** p), total(f[k] ** q)),),
        proof=(
            Have(1 <= q / p),
            Use("powers-below-power", f=of_k(f[k] ** p), p=q / p),
            *summing(f[k] ** q, (f[k] ** p) ** (q / p), Cases(f[k] <= 0, then=(Have(eq(f[k], 0)),))),
            Use("power_le", x=total(f[k] ** q), y=_POWERS_OF_F ** (q / p), z=1 / q),
            Have((_POWERS_OF_F ** (q / p)) ** (1 / q) <= _norm(f[k], p), Generalize(_POWERS_OF_F)),
        ),
    ),
    Lemma(
        "minkowski-scaled",
        "Minkowski's inequality",
        (
            *COUNTED,
            *_NONNEGATIVE,
            1 <= p,
            zero <= u,
            zero <= v,
            eq(_POWERS_OF_F, u**p),
            eq(_POWERS_OF_G, v**p),
        ),
        total((f[k] + g[k]) ** p) <= (u + v) ** p,
        proof=(
            Cases(
                u <= 0,
                then=_vanishing(f[k], g[k]),
                otherwise=(Cases(v <= 0, then=_vanishing(g[k], f[k]), otherwise=(*_BY_CONVEXITY, *_SHARES)),),
            ),
        ),
    ),
    Lemma(
        "minkowski",
        "Minkowski's inequality",
        (*COUNTED, *_NONNEGATIVE, 1 <= p, each(zero <= h[k]), each(h[k] <= f[k] + g[k])),
        _norm(h[k], p) <= _norm(f[k], p) + _norm(g[k], p),
        triggers=((total(f[k] ** p), total(g[k] ** p), total(h[k] ** p)),),
        proof=(
            Use("minkowski-scaled", u=_norm(f[k], p), v=_norm(g[k], p)),
            *summing(h[k] ** p, (f[k] + g[k]) ** p, Use("power_le", x=h[k], y=f[k] + g[k], z=p)),
            Use("power_le", x=total(h[k] ** p), y=(_norm(f[k], p) + _norm(g[k], p)) ** p, z=1 / p),
            Use("root-of-power", x=_norm(f[k], p) + _norm(g[k], p)),
        ),
    ),
)

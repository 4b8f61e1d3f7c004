"""Sums and products as such: cutting, shifting and exchanging their ranges, and comparing their terms."""

from specbound.theory.library.lemmas.entry import (
    COUNTED,
    NONEMPTY,
    WHOLE,
    Lemma,
    a,
    b,
    c,
    count,
    d,
    each,
    f,
    g,
    j,
    k,
    m,
    n,
    product,
    total,
    zero,
)
from specbound.theory.logic.hints import Have, Use
from specbound.theory.logic.terms import Sum, Term, eq, integer, node

_CUT = (*WHOLE, integer(c), a <= c + 1, c <= b)
_MEMBER = (*WHOLE, integer(j), a <= j, j <= b)


def _of_both_kinds(kind: str, joined: str) -> tuple[Lemma, ...]:
    """The laws that sums and products share. `joined` is the operation between their terms."""
    over = total if kind == "sum" else product
    whole, head, tail = over(f[k]), over(f[k], a, c), over(f[k], c + 1, b)
    before, after = over(f[k], a, j - 1), over(f[k], j + 1, b)

    def join(first: Term, second: Term) -> Term:
        return node(joined, first, second)

    return (
        Lemma(
            f"{kind}-cut",
            f"cutting the {kind} in two",
            _CUT,
            eq(whole, join(head, tail)),
            triggers=((whole, head), (whole, tail)),
            proof=(Use(f"{kind}_split"),),
        ),
        Lemma(
            f"{kind}-around-a-term",
            f"taking one term out of the {kind}",
            _MEMBER,
            eq(whole, join(join(before, f[j]), after)),
            triggers=((before, after),),
            proof=(Use(f"{kind}_split", c=j), Use(f"{kind}_last", b=j)),
        ),
        Lemma(
            f"{kind}-shifted",
            "shifting the index",
            (*WHOLE, integer(c)),
            eq(whole, over(f[k + c], a - c, b - c)),
            triggers=((whole, over(f[k + c], a - c, d)),),
            proof=(Use(f"{kind}_shift"),),
        ),
        Lemma(
            f"{kind}-reversed",
            "reversing the order of the terms",
            (*WHOLE, integer(c)),
            eq(whole, over(f[c - k], c - b, c - a)),
            triggers=((whole, over(f[c - k], c - b, d)),),
            proof=(Use(f"{kind}_reverse"),),
        ),
        Lemma(
            f"{kind}-of-next-terms",
            "telescoping",
            COUNTED,
            eq(join(over(f[k + 1]), f[a]), join(whole, f[b + 1])),
            triggers=((whole, over(f[k + 1])),),
        ),
    )


_RECTANGLE = total(Sum(f[k, j], j, c, d))
_LOWER_TRIANGLE = total(Sum(f[k, j], j, a, k))
_UPPER_TRIANGLE = Sum(total(f[k, j], j, b), j, a, b)

LEMMAS = (
    *_of_both_kinds("sum", "add"),
    *_of_both_kinds("product", "mul"),
    Lemma(
        "sum-exchanged",
        "exchanging the sums",
        (*COUNTED, integer(c), integer(d)),
        eq(_RECTANGLE, Sum(total(f[k, j]), j, c, d)),
        triggers=((_RECTANGLE,),),
    ),
    Lemma(
        "sum-exchanged-on-a-triangle",
        "exchanging the sums",
        COUNTED,
        eq(_LOWER_TRIANGLE, _UPPER_TRIANGLE),
        triggers=((_LOWER_TRIANGLE,), (_UPPER_TRIANGLE,)),
    ),
    Lemma(
        "term-below-sum",
        "keeping one term of a sum",
        (*_MEMBER, each(zero <= f[k])),
        f[j] <= total(f[k]),
        triggers=((total(f[k]), j),),
        proof=(Use("sum_term_le"),),
    ),
    *[
        Lemma(
            f"sum-{side}-repeated-term",
            f"bounding each term by the {extreme}",
            (*COUNTED, each(term_by_term)),
            added_up,
            triggers=((total(f[k]), j),),
        )
        for side, extreme, term_by_term, added_up in [
            ("below", "largest", f[k] <= f[j], total(f[k]) <= count * f[j]),
            ("above", "smallest", f[j] <= f[k], count * f[j] <= total(f[k])),
        ]
    ],
    Lemma(
        "part-below-sum",
        "keeping some terms of a sum",
        (*WHOLE, *map(integer, (m, n, c)), a <= m + c, m <= n + 1, n + c <= b, each(zero <= f[k])),
        total(f[k + c], m, n) <= total(f[k]),
        triggers=((total(f[k + c], m, n), total(f[k])),),
        proof=(
            Use("sum-shifted", a=m + c, b=n + c),
            Use("sum_split", c=n + c),
            Use("sum_split", b=n + c, c=m + c - 1),
            Have(zero <= total(f[k], a, m + c - 1)),
            Have(zero <= total(f[k], n + c + 1, b)),
        ),
    ),
    Lemma("absolute-value-of-sum", "the triangle inequality", WHOLE, abs(total(f[k])) <= total(abs(f[k]))),
    Lemma(
        "sum-strictly-below",
        "comparing the sums term by term",
        (*NONEMPTY, each(f[k] < g[k])),
        total(f[k]) < total(g[k]),
        triggers=((total(f[k]), total(g[k])),),
    ),
    Lemma(
        "sum-of-products",
        "multiplying out two sums",
        (*COUNTED, each(zero <= f[k]), each(zero <= g[k])),
        total(f[k] * g[k]) <= total(f[k]) * total(g[k]),
        triggers=((total(f[k] * g[k]), total(f[k]), total(g[k])),),
    ),
    Lemma(
        "product-of-products",
        "reordering the factors",
        COUNTED,
        eq(product(f[k] * g[k]), product(f[k]) * product(g[k])),
        triggers=((product(f[k]), product(g[k]), product(f[k] * g[k])),),
    ),
    Lemma(
        "product-below",
        "comparing the products factor by factor",
        (*WHOLE, each(zero <= f[k]), each(f[k] <= g[k])),
        product(f[k]) <= product(g[k]),
        triggers=((product(f[k]), product(g[k])),),
        proof=(Use("product_le"),),
    ),
    Lemma(
        "product-at-least-one",
        "bounding each factor by 1",
        (*COUNTED, each(1 <= f[k])),
        1 <= product(f[k]),
        triggers=((product(f[k]),),),
    ),
    Lemma(
        "product-at-most-one",
        "bounding each factor by 1",
        (*COUNTED, each(zero <= f[k]), each(f[k] <= 1)),
        product(f[k]) <= 1,
        triggers=((product(f[k]),),),
    ),
)

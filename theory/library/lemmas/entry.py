"""What an entry of the lemma library is, and the notation that the entries share."""

from __future__ import annotations

from dataclasses import dataclass

from specbound.theory.logic.hints import Have, Hint, Induct, Use
from specbound.theory.logic.problem import Problem
from specbound.theory.logic.terms import (
    Family,
    Product,
    Sum,
    Term,
    TermLike,
    as_term,
    forall,
    function,
    implies,
    integer,
    substitute,
    variables,
)


@dataclass(frozen=True)
class Lemma:
    """A general fact. `title` names it in a proof that is shown, after the word "by".

    `proof` holds hints, and is empty if the prover needs none. The prover tries the lemma by itself wherever
    all the patterns of one of its `triggers` match terms of a goal or of its hypotheses. They are matched in
    order, and must give each symbol a value. A lone variable matches any index of a family.
    """

    name: str
    title: str
    hypotheses: tuple[Term, ...]
    conclusion: Term
    triggers: tuple[tuple[Term, ...], ...] = ()
    proof: tuple[Hint, ...] = ()

    @property
    def problem(self) -> Problem:
        return Problem(self.conclusion, self.hypotheses)

    @property
    def statement(self) -> Term:
        body = implies(self.hypotheses, self.conclusion)
        return forall(sorted(body.free), [], body)


a, b, c, d, j, k, m, n, p, q, t, u, v, x, y = variables("a b c d j k m n p q t u v x y")
f, g, h, w = map(Family, "fghw")
zero = as_term(0)

# Sums and products run over the integers k from a to b. There are `count` of them, if the range is COUNTED.
WHOLE = (integer(a), integer(b))
COUNTED = (*WHOLE, a <= b + 1)
NONEMPTY = (*WHOLE, a <= b)
count = b - a + 1


def total(body: TermLike, low: TermLike = a, high: TermLike = b) -> Term:
    return Sum(body, k, low, high)


def product(body: TermLike, low: TermLike = a, high: TermLike = b) -> Term:
    return Product(body, k, low, high)


def each(formula: Term) -> Term:
    return forall([k], [integer(k), a <= k, k <= b], formula)


def of_k(body: TermLike) -> Term:
    return function(k, body)


def natural(number: Term) -> tuple[Term, Term]:
    return integer(number), zero <= number


def summing(smaller: TermLike, larger: TermLike, *proof: Hint) -> tuple[Hint, ...]:
    """Hints that prove an inequality at each index, and add it up."""
    return Have(each(as_term(smaller) <= larger), *proof), Use("sum_le", f=of_k(smaller), g=of_k(larger))


def inductively(claim: Term, *step: Hint) -> tuple[Hint, ...]:
    """Hints that prove a claim about a COUNTED range. The step goes from the upper limit n to n + 1."""
    general = forall([n], [integer(n), a - 1 <= n, n <= b], substitute(claim, {b.symbol: n}))
    return Have(general, Induct(step=(Use("previous"), *step)), name="at each n"), Use("at each n", n=b)

"""Sums, products and expectations, which all visit a function over a range."""

from collections.abc import Sequence
from functools import reduce
from operator import add

from specbound.checks.tactics.core.facts import Fact, assumed, introduce
from specbound.checks.tactics.core.polynomials import Monomial, Poly
from specbound.checks.tactics.objects.basis.conditions import evident
from specbound.checks.tactics.objects.basis.equations import by_algebra, lazily, left, right
from specbound.checks.tactics.objects.basis.laws import law
from specbound.checks.tactics.objects.basis.scope import ProofScope, remembered
from specbound.theory.logic.signature import operator, sort_of
from specbound.theory.logic.sorts import REAL
from specbound.theory.logic.terms import Term, apply, forall, fresh_name, function, integer, var

ADDITIVE = ("sum", "set_sum", "expectation")
_OVER_INTEGERS = ("sum", "product", "total")


def function_of(term: Term) -> Term:
    return term.args[0 if term.op in _OVER_INTEGERS else 1]


def domain_of(term: Term) -> tuple[Term, ...]:
    """The limits, the set or the law."""
    return term.args[1:] if term.op in _OVER_INTEGERS else term.args[:1]


class Span:
    """A new variable in a domain, and the scope in which it lies there."""

    def __init__(self, outer: ProofScope, domain: tuple[Term, ...], limits: Sequence[Fact]) -> None:
        self.outer, self.domain, self.limits = outer, domain, limits
        kind, _, element = sort_of(domain[0]).partition(" of ")
        stem, op = {REAL: ("k", "sum"), "set": ("h", "set_sum"), "law": ("omega", "expectation")}[kind]
        self.op, self.variable = op, var(fresh_name(stem, outer.symbols), element or REAL)
        arguments = [self.variable, *domain] if kind == REAL else [*domain, self.variable]
        self.premises = [assumed(each) for each in operator(op).visits(self.variable, *arguments)]
        self.scope = outer.child(self.premises, [self.variable.symbol], only_binds=True)
        self.scope.ranging[domain] = self.variable

    def body(self, term: Term) -> Term:
        return apply(function_of(term), self.variable)

    def varies(self, term: Term) -> bool:
        return self.variable.symbol in term.free

    def by_variation(self, poly: Poly) -> dict[Monomial, Poly]:
        """The constant coefficient of each product of atoms that vary."""
        return poly.grouped(lambda atom: self.varies(atom.term))

    def of(self, body: Term, op: str = "") -> Term:
        """The sum or the expectation of the body, or another operator on it."""
        op = op or ("total" if self.op == "sum" and sort_of(body) != REAL else self.op)
        visited = function(self.variable, body)
        return Term(op, (visited, *self.domain) if op in _OVER_INTEGERS else (*self.domain, visited))

    def everywhere(self, fact: Fact) -> Fact:
        formula = forall([self.variable], [premise.formula for premise in self.premises], fact.formula)
        return introduce(formula, self.premises, fact)

    def values(self, **bodies: Term) -> dict[str, Term]:
        """The domain and these functions, under the names that the laws give them."""
        names = {"sum": ("a", "b"), "set_sum": ("S",), "expectation": ("P",)}[self.op]
        functions = {name: function(self.variable, body) for name, body in bodies.items()}
        return {**dict(zip(names, self.domain, strict=True)), **functions}

    def rewritten(self, term: Term, pointwise: Fact) -> Fact:
        """The term equals the one with the equation's right side as its body."""
        sort = sort_of(term)
        name = f"{term.op}_congruence" if sort == REAL else f"{sort}_{term.op}_congruence"
        if left(pointwise) is right(pointwise):
            return lazily(term, term, lambda: pointwise)
        values = self.values(f=left(pointwise), g=right(pointwise))
        after = self.of(right(pointwise), term.op)
        return lazily(term, after, lambda: law(name, *self.limits, self.everywhere(pointwise), **values))

    def lifted(self, pointwise: Fact) -> Fact:
        """An equation or an `a <= b` between bodies, as one between their sums or expectations."""
        name = f"{self.op}_{'congruence' if pointwise.formula.op == 'eq' else pointwise.formula.op}"
        values = self.values(f=left(pointwise), g=right(pointwise))
        return law(name, *self.limits, self.everywhere(pointwise), **values)

    def split(self, pointwise: Fact, pieces: Sequence[tuple[Term, Term]]) -> Fact:
        """From `body == weighted(pieces)`, with constant weights: the same of their sums or expectations."""
        before = self.of(left(pointwise))
        after = reduce(add, [weight * self.of(piece) for weight, piece in pieces])

        def derive() -> Fact:
            steps = [self.lifted(pointwise)]
            for count, (weight, piece) in enumerate(pieces):
                if count:
                    values = self.values(f=weighted(pieces[:count]), g=weight * piece)
                    steps.append(law(f"{self.op}_add", *self.limits, **values))
                steps.append(law(f"{self.op}_scale", *self.limits, c=weight, **self.values(f=piece)))
            return by_algebra(before, after, *[(1, step) for step in steps])

        return lazily(before, after, derive)


def weighted(pieces: Sequence[tuple[Term, Term]]) -> Term:
    return reduce(add, [weight * piece for weight, piece in pieces])


@remembered
def _range(scope: ProofScope, domain: tuple[Term, ...]) -> Span | None:
    limits = [evident(scope, integer(limit)) for limit in domain if len(domain) == 2]
    return Span(scope, domain, list(filter(None, limits))) if all(limits) else None


def range_of(scope: ProofScope, term: Term) -> Span | None:
    """None if the limits are not known to be integers."""
    return _range(scope, domain_of(term))

"""The expectation of one monomial: sums come out, constants come out, and independent factors part."""

from collections.abc import Iterator

from specbound.checks.tactics.core.facts import Fact, prefix
from specbound.checks.tactics.core.polynomials import Monomial, Poly, single, total
from specbound.checks.tactics.objects.basis.binders import Span, range_of
from specbound.checks.tactics.objects.basis.conditions import by_law, concluding, specialized
from specbound.checks.tactics.objects.basis.equations import right, symmetric, transitive, with_arguments
from specbound.checks.tactics.objects.basis.laws import law
from specbound.checks.tactics.objects.basis.patterns import match
from specbound.checks.tactics.objects.forms.linearity import entered
from specbound.checks.tactics.objects.forms.products import Normalize
from specbound.theory.logic.objects import inner, matvec, scale, transpose
from specbound.theory.logic.signature import sort_of
from specbound.theory.logic.terms import Term, alike, apply, as_term, function, subterms, var

_VALUE = "_value"


def replaced(term: Term, old: Term, new: Term) -> Term:
    """The term with `new` wherever `old` occurs. No binder of the term may capture a symbol of `new`."""
    if not old.free <= term.free:
        return term
    return new if alike(term, old) else term.with_args(replaced(each, old, new) for each in term.args)


class _Mean:
    def __init__(self, span: Span, term: Term, normalize: Normalize) -> None:
        self.span, self.term, self.normalize, self.scope = span, term, normalize, span.outer
        self.body, self.expand = span.body(term), span.scope.expand
        self.factors: Monomial = self.expand(self.body).lead[0]

    def via(self, body: Term, step: Fact | None) -> Fact | None:
        """A step about the expectation of another way of writing the body."""
        if step is None:
            return None
        own, other = (self.normalize(self.span.scope, each) for each in (self.body, body))
        if not alike(right(own), right(other)):
            return None
        return transitive(self.span.rewritten(self.term, transitive(own, symmetric(other))), step)

    def through(self, body: Term, value: Term) -> Term | None:
        """The body as a function of one random value, if that is all that is random in it."""
        variable = var(_VALUE, sort_of(value))
        result = replaced(body, value, variable)
        return None if self.span.varies(result) else function(variable, result)

    def depends_only_on(self, body: Term, value: Term) -> bool:
        return self.through(body, value) is not None

    def steps(self) -> Iterator[Fact | None]:
        yield self._constant_in_exponent()
        for family in concluding(self.scope, "independent_family"):
            yield self._of_independent_family(family) if family.formula.op == "independent_family" else None
        for pair in self._independent_pairs():
            yield self._parted(pair)
        for atom, _ in self.factors:
            yield self._sum_taken_out(atom.term) if atom.kind in ("sum", "set_sum") else None
        yield self._constant_vector_taken_out()

    def _others(self, factor: Term) -> Term:
        atom = self.expand.atom(factor)
        return single(
            tuple((each, n - (each == atom)) for each, n in self.factors if (each, n) != (atom, 1))
        ).term

    def _split_exponential(self, atom: Term, first: Poly) -> Fact | None:
        """The body with the exponential written as a product, of which `first` is the first exponent."""
        x, y = first.term, (self.expand(atom.args[0]) - first).term
        regrouped = with_arguments(atom, {0: symmetric(self.normalize(self.span.scope, x + y))})
        whole = self.body if alike(self.body, atom) else atom * self._others(atom)
        step = transitive(regrouped, law("exp_add", x=x, y=y))
        pointwise = step if whole is self.body else with_arguments(whole, {0: step})
        return self.via(whole, self.span.rewritten(self.span.of(whole), pointwise))

    def _constant_in_exponent(self) -> Fact | None:
        for atom, _ in self.factors:
            groups = (
                self.expand(atom.term.args[0]).grouped(lambda a: self.span.varies(a.term))
                if atom.kind == "exp"
                else {}
            )
            if () in groups:
                return self._split_exponential(atom.term, groups[()])
        return None

    def _of_independent_family(self, family: Fact) -> Fact | None:
        law_of_family, members, low, high = family.formula.args
        indices = range_of(self.span.scope, Term("sum", (members, low, high)))
        if law_of_family is not self.span.domain[0] or indices is None or len(self.factors) != 1:
            return None
        found = self._termwise(indices)
        member = apply(members, indices.variable, self.span.variable)
        if found is None or (part := self.through(found[1], member)) is None:
            return None
        values = {
            "P": law_of_family,
            "X": members,
            "a": low,
            "b": high,
            "f": function(indices.variable, part),
        }
        step = by_law(self.scope, f"independent_family_{found[0]}", **values)
        return step and self.via(self.span.body(step.formula.args[0]), step)

    def _termwise(self, indices: Span) -> tuple[str, Term] | None:
        """Which law about a family fits the body, and the general term."""
        ((atom, exponent),) = self.factors
        whole = atom.term.args[0] if atom.kind == "norm" else atom.term
        if whole.op in ("sum", "total", "product") and whole.args[1:] == indices.domain:
            name = "product" if whole.op == "product" else f"{sort_of(whole)}_square"
            return (name, indices.body(whole)) if exponent == (1 if whole.op == "product" else 2) else None
        if atom.kind != "exp" or exponent != 1:
            return None
        groups = self.expand(whole.args[0]).grouped(lambda each: self.span.varies(each.term))
        sums = [(single(monomial).term, weight) for monomial, weight in groups.items()]
        if not all(each.op == "sum" and each.args[1:] == indices.domain for each, _ in sums):
            return None
        return "exp", total(weight * self.expand(indices.body(each)) for each, weight in sums).term

    def _independent_pairs(self) -> Iterator[Fact]:
        values = [
            each for each in subterms(self.body) if each.op == "sym" and self.span.variable in each.args
        ]
        values = [
            function(self.span.variable, each) for each in values if each.free <= self.span.scope.symbols
        ]
        pairs = [(first, second) for first in values for second in values if first is not second]
        for fact in concluding(self.scope, "independent"):
            stated = prefix(fact.formula)[2]
            if stated is fact.formula:
                yield fact
            for pair in pairs if stated is not fact.formula else ():
                binding = match(stated, stated.with_args([*self.span.domain, *pair]), fact.formula)
                yield from filter(None, [binding and specialized(self.scope, fact, binding)])
        for fact in concluding(self.scope, "independent_family"):
            if fact.formula.op == "independent_family":
                yield from self._members_apart(fact, pairs)

    def _members_apart(self, family: Fact, pairs: list[tuple[Term, Term]]) -> Iterator[Fact]:
        P, members, a, b = family.formula.args
        for first, second in pairs:
            for i, j in zip(first.args[0].args, second.args[0].args, strict=False):
                if sort_of(i) == sort_of(a) == sort_of(j) and i is not j and alike(apply(members, i), first):
                    yield from filter(
                        None, [by_law(self.scope, "independent_pair", P=P, X=members, a=a, b=b, i=i, j=j)]
                    )

    def _parted(self, independence: Fact) -> Fact | None:
        P, X, Y = independence.formula.args
        if P is not self.span.domain[0]:
            return None
        x, y = apply(X, self.span.variable), apply(Y, self.span.variable)
        for atom, _ in self.factors:
            exponent = self.expand(atom.term.args[0]) if atom.kind == "exp" else Poly({})
            own = Poly({m: c for m, c in exponent if self.depends_only_on(single(m).term, x)})
            if own and own != exponent and self.depends_only_on((exponent - own).term, y):
                return self._split_exponential(atom.term, own)
        of_x = tuple(factor for factor in self.factors if self.depends_only_on(factor[0].term, x))
        of_y = tuple(factor for factor in self.factors if factor not in of_x)
        name, sides = "independent_product", [single(of_x).term, single(of_y).term]
        if self.body.op == "inner" and sort_of(self.body.args[0]) == "vector":
            first, second = self.body.args
            name, sides = (
                "independent_inner",
                [first, second] if self.depends_only_on(first, x) else [second, first],
            )
        f, g = self.through(sides[0], x), self.through(sides[1], y)
        if f is None or g is None or not all(map(self.span.varies, sides)):
            return None
        step = law(name, independence, P=P, X=X, Y=Y, f=f, g=g)
        return self.via(self.span.body(step.formula.args[0]), step)

    def _sum_taken_out(self, factor: Term) -> Fact | None:
        indices = range_of(self.span.scope, factor)
        if indices is None or any(map(self.span.varies, indices.domain)):
            return None
        body = self._others(factor) * indices.body(factor)
        values = {**indices.values(), "f": function(indices.variable, function(self.span.variable, body))}
        step = by_law(self.scope, f"expectation_{factor.op}", P=self.span.domain[0], **values)
        return self.via(indices.of(body), step)

    def _constant_vector_taken_out(self) -> Fact | None:
        products = [(atom.term, exponent) for atom, exponent in self.factors if atom.kind == "inner"]
        if len(products) != 1 or products[0][1] != 1:
            return None
        random, fixed = sorted(products[0][0].args, key=lambda side: not self.span.varies(side))
        while random.op == "matvec" and not self.span.varies(random.args[0]):
            random, fixed = random.args[1], matvec(transpose(random.args[0]), fixed)
        others = self._others(products[0][0])
        random = random if others is as_term(1) else scale(others, random)
        if self.span.varies(fixed):
            return None
        return self.via(inner(random, fixed), symmetric(entered(self.span, self.span.of(random), fixed)))


def of_monomial(span: Span, term: Term, normalize: Normalize) -> Fact | None:
    """One step for an expectation whose body is a product of random factors."""
    return next(filter(None, _Mean(span, term, normalize).steps()), None)

"""Reduces a comparison to simpler ones, through what its two sides share.

A descent proves its subgoals and returns facts. Arithmetic then has to reach the goal from those, so a
descent may guess.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from specbound.checks.tactics.core.facts import Fact, combine, noted
from specbound.checks.tactics.core.polynomials import Poly, power, total
from specbound.checks.tactics.objects.basis.binders import ADDITIVE, Range, domain_of, range_of
from specbound.checks.tactics.objects.basis.conditions import evident
from specbound.checks.tactics.objects.basis.equations import with_arguments
from specbound.checks.tactics.objects.basis.laws import law
from specbound.checks.tactics.objects.basis.patterns import oriented
from specbound.checks.tactics.objects.basis.polynomials import common_factor, divided
from specbound.checks.tactics.objects.basis.scope import Scope
from specbound.checks.tactics.objects.forms.normal_form import normal
from specbound.theory.logic.objects import cardinality, indicator, is_scalar, norm, plus, scale
from specbound.theory.logic.signature import sort_of
from specbound.theory.logic.sorts import REAL
from specbound.theory.logic.terms import Term, alike, as_term, eq, node, subterms

Prove = Callable[[Scope, Term], Fact | None]
_MAX_PAIRS = 4
_LINEAR = (*ADDITIVE, "probability")
_WORDS = {"sum": "term by term", "set_sum": "term by term", "expectation": "outcome by outcome"}


def sides_of(gap: Poly) -> tuple[Poly, Poly]:
    """The smaller and the larger side of `0 <= gap`, with positive coefficients."""
    return Poly({m: -c for m, c in gap if c < 0}), Poly({m: c for m, c in gap if c > 0})


def _body(span: Range, term: Term) -> Term:
    return indicator(span.body(term)) if term.op == "probability" else span.body(term)


@dataclass
class Descent:
    scope: Scope
    goal: Term
    prove: Prove

    @property
    def relation(self) -> str:
        return "eq" if self.goal.op == "eq" else "le"

    def gaps(self) -> list[Poly]:
        """The larger side minus the smaller: as written, which keeps squares and norms whole, and normalized."""
        small, large = oriented(self.goal).args
        return list(dict.fromkeys([self.scope.expand(large - small), normal(self.scope, large - small)]))

    def merged(self, gap: Poly) -> Iterator[list[Fact]]:
        """Puts everything under one sum or one expectation, and compares the bodies."""
        spans = [range_of(self.scope, atom.term) for atom in gap.atoms if atom.kind in _LINEAR]
        for span in dict.fromkeys(filter(None, spans)):
            own = {a for a in gap.atoms if a.kind in _LINEAR and domain_of(a.term) == span.domain}
            if all(is_scalar(atom.term) for atom in own) and is_scalar(gap.term):
                continue
            groups = gap.grouped(own.__contains__)
            linear = {
                monomial[0][0]: weight
                for monomial, weight in groups.items()
                if [n for _, n in monomial] == [1]
            }
            body = total(
                weight * span.scope.expand(_body(span, atom.term)) for atom, weight in linear.items()
            )
            rest = gap - total(weight * power(atom, 1) for atom, weight in linear.items())
            for share in self._shares(span, rest) if linear else ():
                small, large = sides_of(body + share)
                is_strict = span.op == "expectation" and self.goal.op in ("lt", "gt")
                pointwise = self.prove(
                    span.scope, node("lt" if is_strict else self.relation, small.term, large.term)
                )
                if pointwise:
                    yield [noted(span.lifted(pointwise), _WORDS[span.op])]
                    break

    def _shares(self, span: Range, rest: Poly) -> Iterator[Poly]:
        """What each term of a sum may take of the part of the goal that is outside it."""
        if span.op == "expectation" or not rest:
            yield rest
            return
        count = cardinality(*span.domain) if span.op == "set_sum" else span.domain[1] - span.domain[0] + 1
        if not any(each.op in (*ADDITIVE, "total") for each in subterms(rest.term)):
            yield self.scope.expand(rest.term / normal(self.scope, count).term)
        yield Poly({})

    def with_hypothesis(self, gap: Poly, facts: Sequence[Fact]) -> Iterator[list[Fact]]:
        """Trades a constant for the sum or the expectation that a hypothesis bounds by it, and then merges."""
        tries = 0
        for fact in facts:
            ordered = oriented(fact.formula)
            if ordered.op not in ("le", "lt", "eq"):
                continue
            known = self.scope.expand(ordered.args[1] - ordered.args[0])
            outside = known.grouped(lambda atom: atom.kind in ADDITIVE).get((), Poly({}))
            wanted = gap.grouped(lambda atom: atom.kind in ADDITIVE).get((), Poly({}))
            if outside == known or not outside or not wanted or tries == _MAX_PAIRS:
                continue
            tries += 1
            exact = divided(wanted, outside)
            weight = exact if exact is not None else self.scope.expand(wanted.term / outside.term)
            if exact is not None or evident(self.scope, node("ne", outside.term, 0)):
                if ordered.op == "eq" or evident(self.scope, as_term(0) <= weight.term):
                    for found in self.merged(gap - wanted - weight * (known - outside)):
                        yield [*found, fact]

    def paired(self, gap: Poly, others: Sequence[Term] = ()) -> list[Fact]:
        """Compares the atoms on the smaller side with those of the same kind on the larger."""
        small, large = (
            [atom.term for atom in side.atoms if not is_scalar(atom.term)] for side in sides_of(gap)
        )
        small, large = [a for a in small if a not in large], [a for a in large if a not in small]
        pairs = [(a, b) for a in small for b in large]
        if others:
            pairs = [*[(a, b) for a in small for b in others], *[(a, b) for a in others for b in large]]
        pairs = [(a, b) for a, b in pairs if (a.op, a.name) == (b.op, b.name) and not alike(a, b)]
        pairs.sort(key=lambda pair: len(pair[0].free ^ pair[1].free))
        found: dict[Term, Fact] = {}
        for a, b in pairs[:_MAX_PAIRS]:
            if a not in found and (fact := self._same_head(a, b)):
                found[a] = fact
        return list(found.values())

    def _same_head(self, small: Term, large: Term) -> Fact | None:
        if small.op in (*_LINEAR, "product"):
            return self._same_binder(small, large)
        if small.op in ("supremum", "infimum"):
            is_whole_goal = {small, large} == set(self.goal.args)
            return None if is_whole_goal else self.prove(self.scope, node(self.relation, small, large))
        different = [
            (at, a, b)
            for at, (a, b) in enumerate(zip(small.args, large.args, strict=False))
            if not alike(a, b)
        ]
        if len(different) != 1 or sort_of(different[0][1]) != REAL:
            return None
        place, a, b = different[0]
        if self.relation == "le" and small.op in ("exp", "log", "sqrt", "pow", "max", "min", "div"):
            return self.prove(self.scope, b <= a if small.op == "div" else a <= b)
        equation = self.prove(self.scope, eq(a, b))
        return equation and with_arguments(small, {place: equation})

    def _same_binder(self, small: Term, large: Term) -> Fact | None:
        span = range_of(self.scope, small)
        if span is None or domain_of(large) != span.domain:
            return None
        f, g = _body(span, small), _body(span, large)
        pointwise = self.prove(span.scope, node(self.relation, f, g))
        if pointwise is None or small.op != "product":
            return pointwise and noted(span.lifted(pointwise), _WORDS[span.op])
        if self.relation == "eq":
            return noted(span.rewritten(small, pointwise), "factor by factor")
        sign = self.prove(span.scope, as_term(0) <= f)
        premises = [*span.limits, *[span.everywhere(each) for each in (sign, pointwise) if each]]
        return sign and noted(law("product_le", *premises, **span.values(f=f, g=g)), "factor by factor")

    def cancelled(self, gap: Poly) -> list[Fact]:
        """Drops a factor that all terms share."""
        shared = common_factor(gap, gap.atoms) if len(gap) > 1 else ()
        if (
            not shared
            or all(is_scalar(atom.term) and atom.kind == "sym" for atom, _ in shared)
            and len(gap) > 2
        ):
            return []
        small, large = sides_of(gap.shifted(tuple((atom, -exponent) for atom, exponent in shared)))
        return list(filter(None, [self.prove(self.scope, node(self.relation, small.term, large.term))]))

    def member_by_member(self, gap: Poly) -> Iterator[list[Fact]]:
        """A supremum on the smaller side, or an infimum on the larger, is bounded at each member."""
        for atom in gap.atoms:
            linear = gap.linear_in(atom) if atom.kind in ("supremum", "infimum") else None
            if linear is None or self.relation == "eq":
                continue
            is_above = atom.kind == "supremum"
            weight, rest = (-linear[0], linear[1]) if is_above else (linear[0], -linear[1])
            span = range_of(self.scope, atom.term)
            sign = span and evident(self.scope, as_term(0) <= weight.term)
            inhabited = sign and evident(self.scope, node("nonempty", atom.term.args[0]))
            if not (span and sign and inhabited):
                continue
            value = weight.term * span.body(atom.term)
            if each := self.prove(span.scope, node("le" if is_above else "ge", value, rest.term)):
                values = span.values(f=span.body(atom.term))
                bound = law(
                    f"{atom.kind}_tight",
                    inhabited,
                    sign,
                    span.everywhere(each),
                    c=rest.term,
                    d=weight.term,
                    **values,
                )
                yield [noted(bound, "member by member")]

    def completed_square(self, gap: Poly) -> list[Fact]:
        """Takes a vector out of a quadratic form, by subtracting a square that holds all its terms."""
        for size in [atom for atom in gap.atoms if atom.kind == "norm"] if self.relation == "le" else ():
            vector, powers = size.term.args[0], gap.by_power(size)
            products = [
                a for a in gap.atoms if a.kind == "inner" and any(alike(vector, side) for side in a.term.args)
            ]
            slopes = [gap.linear_in(atom) for atom in products]
            if powers.keys() - {0} != {2} or not products or not all(slopes):
                continue
            leading = powers[2]
            if not (positive := evident(self.scope, as_term(0) < leading.term)):
                continue
            root = scale((leading * 2).term, vector)
            for atom, slope in zip(products, filter(None, slopes), strict=True):
                root = plus(root, scale(slope[0].term, atom.term.args[alike(vector, atom.term.args[0])]))
            rest = leading * gap * 4 - normal(self.scope, norm(root) ** 2)
            if remainder := self.prove(self.scope, as_term(0) <= rest.term):
                square = noted(law("square_nonnegative", x=norm(root)), "completing a square")
                return [combine(as_term(0) <= norm(root) ** 2 + rest.term, square, remainder), positive]
            return []
        return []

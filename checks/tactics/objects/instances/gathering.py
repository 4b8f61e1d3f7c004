"""Collects the facts that bear on a goal, and brings them to normal form for the scalar prover."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache

from specbound.checks.tactics.core.facts import Fact, combine, instantiate
from specbound.checks.tactics.core.polynomials import single
from specbound.checks.tactics.objects.arithmetic import is_arithmetical, is_opaque
from specbound.checks.tactics.objects.basis.binders import ADDITIVE, Range, range_of
from specbound.checks.tactics.objects.basis.conditions import Opened, evident
from specbound.checks.tactics.objects.basis.consequences import ORDERS
from specbound.checks.tactics.objects.basis.equations import right
from specbound.checks.tactics.objects.basis.patterns import oriented
from specbound.checks.tactics.objects.basis.polynomials import outline, quotient
from specbound.checks.tactics.objects.basis.scope import Scope, remembered
from specbound.checks.tactics.objects.forms.normal_form import normal, normalized_fact, sides
from specbound.checks.tactics.objects.instances import chances, extrema, functions, given, norms, triangles
from specbound.checks.tactics.objects.instances.survey import Survey
from specbound.theory.logic.objects import is_scalar
from specbound.theory.logic.signature import sort_of
from specbound.theory.logic.sorts import FORMULA, REAL
from specbound.theory.logic.terms import COMPARISONS, Symbol, Term, as_term, canonical, node

Source = Callable[[Survey], Iterable[Fact]]
_MAX_FACTS = 90
_RELATIONS = (*COMPARISONS, "integer", "power_defined")
# Each round sees the terms that the last one brought in, and the later ones only follow those up.
_FIRST: Sequence[Source] = (given.instances, functions.instances, extrema.instances)
_ROUNDS: Sequence[Sequence[Source]] = (
    (*_FIRST, chances.instances, triangles.instances, norms.instances),
    (*_FIRST, chances.instances, triangles.instances, norms.instances),
    (given.instances, triangles.instances, norms.instances),
)


@lru_cache(maxsize=1 << 14)
def atoms_of(term: Term) -> tuple[Term, ...]:
    """The outermost numbers that the scalar prover does not know, apart from those that vary under a binder."""
    if is_scalar(term):
        return ()
    if is_opaque(term) and term.op not in ("lambda", "forall"):
        return (term,)
    inside = [atom for argument in term.args for atom in atoms_of(argument)]
    is_binder = term.op in ("lambda", "forall")
    return tuple(dict.fromkeys(atom for atom in inside if not is_binder or term.symbol not in atom.free))


@lru_cache(maxsize=1 << 14)
def _outlines_under_binders(term: Term, is_bound: bool = False) -> frozenset[str]:
    if is_scalar(term) or (is_opaque(term) and term.op not in ("lambda", "forall")):
        return frozenset([outline(canonical(term))] if is_bound and not is_scalar(term) else [])
    is_bound = is_bound or term.op in ("lambda", "forall")
    return frozenset[str]().union(*[_outlines_under_binders(each, is_bound) for each in term.args])


@remembered
def _prepared(scope: Scope, fact: Fact) -> Fact | None:
    """The fact in normal form, if it is about numbers and says anything."""
    if not is_arithmetical(fact.formula):
        return None
    if fact.formula.op in _RELATIONS:
        tidied = normalized_fact(scope, fact)
        is_empty = (
            tidied.formula.op in ("le", "ge", "eq") and tidied.formula.args[0] is tidied.formula.args[1]
        )
        return None if is_empty else tidied
    if fact.formula.op not in ("forall", "implies"):
        return fact
    inner = Opened(scope, fact.formula)
    instance = instantiate(fact, inner.variables, inner.premises)
    tidied_instance = _prepared(inner.scope, instance)
    return tidied_instance and inner.closed(tidied_instance)


def _about_atoms(scope: Scope, formulas: Iterable[Term]) -> list[Fact]:
    """The signs of the atoms, and the squares of Euclidean norms."""
    found: list[Fact | None] = []
    waiting = [atom for formula in formulas for atom in atoms_of(formula)]
    seen: set[Term] = set()
    for atom in waiting:
        if canonical(atom) not in seen:
            seen.add(canonical(atom))
            found += [*norms.signs(scope, atom), *chances.signs(atom), *extrema.signs(scope, atom)]
            if _is_linked(scope, atom, waiting):
                found.append(norms.square_of(scope, atom))
                waiting += _under_square(scope, atom)
    return [fact for fact in found if fact]


class Gathering:
    def __init__(
        self, scope: Scope, seeds: Sequence[Term], focus: Symbol | None = None, nesting: int = 0
    ) -> None:
        self.scope, self.survey, self.nesting = scope, Survey(scope, focus), nesting
        self._seen: set[Term] = set()
        # Each fact as it was stated, with what arithmetic is told of it.
        self.found: dict[Fact, list[Fact]] = {}
        self._seeds, self._anchors = seeds, [self._tidy(seed) for seed in seeds]
        for seed, anchor in zip(seeds, self._anchors, strict=True):
            self._survey(seed, [anchor])
        for fact in scope.object_facts if focus is None else ():
            self.admit(fact)
        self.run([given.instances])
        self._hypotheses = set(self.found)

    def _tidy(self, seed: Term) -> Term:
        if sort_of(seed) != FORMULA:
            return self.survey.tidy(seed)
        return seed.with_args(map(right, sides(self.scope, seed))) if seed.op in _RELATIONS else seed

    def _survey(self, stated: Term, tidied: Sequence[Term]) -> None:
        for term in (stated, *tidied):
            self.survey.add(term)
        self.survey.atoms.update(dict.fromkeys(atom for term in tidied for atom in atoms_of(term)))

    def admit(self, fact: Fact) -> None:
        formula = fact.formula
        if canonical(formula) in self._seen or len(self.found) > _MAX_FACTS:
            return
        self._seen.add(canonical(formula))
        if formula.op == "eq" and sort_of(formula.args[0]) != REAL:
            for consequence in list(norms.of_equation(self.survey, fact)):
                self.admit(consequence)
        elif is_arithmetical(formula):
            tidied = [_prepared(self.scope, each) for each in norms.without_abs(self.survey, fact)]
            known = {each.formula for listed in self.found.values() for each in listed}
            if new := [each for each in tidied if each and each.formula not in known]:
                self.found[fact] = new
            if formula.op != "forall":
                self._survey(formula, [each.formula for each in new])

    def run(self, sources: Sequence[Source]) -> bool:
        """Whether the sources gave anything new."""
        before = len(self._seen)
        for source in sources:
            for fact in list(source(self.survey)):
                self.admit(fact)
        return len(self._seen) > before

    def with_laws(self, rounds: int) -> "Gathering":
        for sources in _ROUNDS[:rounds]:
            has_grown = self.run([*sources, *([self._from_under_binders] if self.nesting < 2 else [])])
            while self.run([norms.of_products]):
                has_grown = True
            if not has_grown:
                break
        return self

    def _from_under_binders(self, survey: Survey) -> Iterator[Fact]:
        bodies: dict[Range, list[Term]] = {}
        for term in survey.focused(*ADDITIVE, "product"):
            if not is_scalar(term) and sort_of(term) == REAL and (span := range_of(self.scope, term)):
                bodies.setdefault(span, []).append(span.body(term))
        for span, listed in bodies.items():
            context = [seed for seed in self._seeds if seed.op in _RELATIONS]
            inner = Gathering(
                span.scope, [*listed, *context], span.variable.symbol, self.nesting + 1
            ).with_laws(2)
            pointwise = [fact for fact in inner.pointwise() if span.varies(fact.formula)]
            for fact in pointwise:
                if span.op == "sum":
                    yield span.everywhere(fact)
                if fact.formula.op in (*ORDERS, "eq") and not (span.op == "sum" and is_scalar(fact.formula)):
                    yield from _lifted(span, fact, listed)

    def _useful(self) -> dict[Fact, list[Fact]]:
        """Without the instances of laws that have an atom of which nothing else speaks."""
        useful = dict(self.found)
        formulas = [*self._anchors, *[each.formula for listed in useful.values() for each in listed]]
        families = frozenset[str]().union(*map(_outlines_under_binders, formulas))
        anchored = {atom for anchor in self._anchors for atom in atoms_of(anchor)}
        anchored.update(atom for each in list(anchored) for atom in _under_square(self.scope, each))
        atoms = {
            fact: {atom for each in listed for atom in atoms_of(each.formula)}
            for fact, listed in useful.items()
        }
        while True:
            counts = Counter(atom for fact in useful for atom in atoms[fact])
            lonely = {
                atom for atom in counts if counts[atom] < 2 and outline(canonical(atom)) not in families
            } - anchored
            lonely = {atom for atom in lonely if not _is_linked(self.scope, atom, counts.keys() | anchored)}
            dropped = [fact for fact in useful if atoms[fact] & lonely and fact not in self._hypotheses]
            if not dropped:
                return useful
            for fact in dropped:
                del useful[fact]

    def facts(self, extra: Sequence[Fact] = ()) -> list[Fact]:
        """What arithmetic is told, in normal form."""
        tidied = [each for listed in self._useful().values() for each in listed]
        tidied += filter(None, (_prepared(self.scope, fact) for fact in extra))
        return [*_about_atoms(self.scope, [*self._anchors, *[fact.formula for fact in tidied]]), *tidied]

    def pointwise(self) -> list[Fact]:
        """The same facts as they were stated, so that a survey outside the binder sees their terms."""
        useful = self._useful()
        formulas = [*self._anchors, *[each.formula for listed in useful.values() for each in listed]]
        stated = [each for fact in useful for each in norms.without_abs(self.survey, fact)]
        return [*_about_atoms(self.scope, formulas), *stated]


def _under_square(scope: Scope, atom: Term) -> tuple[Term, ...]:
    square = norms.square_of(scope, atom) if atom.op == "norm" else None
    return atoms_of(right(square)) if square else ()


def _is_linked(scope: Scope, atom: Term, others: Collection[Term]) -> bool:
    """Whether the atom is a norm whose square, multiplied out, has only inner products that are in play."""
    parts = _under_square(scope, atom)
    return bool(parts) and all(each in others for each in parts if each.op == "inner")


def _lifted(span: Range, fact: Fact, bodies: Sequence[Term]) -> Iterator[Fact]:
    """A pointwise fact under the sum or the expectation, times whatever makes it speak of one of the bodies."""
    ordered = oriented(fact.formula)
    relation = "eq" if ordered.op == "eq" else "le"
    gap = normal(span.scope, ordered.args[1] - ordered.args[0])
    own = [monomial for monomial in gap.grouped(lambda atom: span.varies(atom.term)) if monomial]
    wanted = [
        each
        for body in bodies
        for each in span.scope.expand(body).grouped(lambda atom: span.varies(atom.term))
    ]
    cofactors = [quotient(monomial, part) for monomial in wanted for part in own]
    for cofactor in dict.fromkeys(each for each in cofactors if each is not None):
        factor = single(cofactor).term
        formula = node(relation, *[side if not cofactor else factor * side for side in ordered.args])
        if relation == "eq":
            yield span.lifted(combine(formula, equations=[(factor, fact)]))
        elif not cofactor:
            yield span.lifted(combine(formula, fact))
        elif sign := evident(span.scope, as_term(0) <= factor):
            yield span.lifted(Fact(formula, "combine", products=[(Fraction(1), [sign, fact])]))

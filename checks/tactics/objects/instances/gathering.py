"""Collects the facts that bear on a goal, and brings them to normal form for the scalar prover."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence

from specbound.checks.tactics.core.facts import Fact, instantiate
from specbound.checks.tactics.objects.arithmetic import is_arithmetical
from specbound.checks.tactics.objects.basis.binders import ADDITIVE, Span, range_of
from specbound.checks.tactics.objects.basis.conditions import Opened
from specbound.checks.tactics.objects.basis.consequences import ORDERS
from specbound.checks.tactics.objects.basis.equations import right
from specbound.checks.tactics.objects.basis.polynomials import LINEAR_OPERATIONS, outline
from specbound.checks.tactics.objects.basis.scope import ProofScope, remembered
from specbound.checks.tactics.objects.forms.normal_form import NORMS, normalized_fact, sides
from specbound.checks.tactics.objects.instances import (
    chances,
    extrema,
    functions,
    given,
    inner_products,
    lifting,
    norms,
    spectra,
    triangles,
)
from specbound.checks.tactics.objects.instances.atoms import (
    about_atoms,
    atoms_of,
    is_linked,
    outlines_under_binders,
    under_square,
)
from specbound.checks.tactics.objects.instances.survey import Survey
from specbound.theory.logic.objects import is_scalar
from specbound.theory.logic.signature import sort_of
from specbound.theory.logic.sorts import FORMULA, REAL
from specbound.theory.logic.terms import COMPARISONS, Symbol, Term, canonical

Source = Callable[[Survey], Iterable[Fact]]
MAX_NESTING = 2
_MAX_FACTS = 90
_RELATIONS = (*COMPARISONS, "integer", "power_defined")
# Each round sees the terms that the last one brought in, and the later ones only follow those up.
_FIRST: Sequence[Source] = (given.instances, functions.instances, extrema.instances, chances.instances)
_SPECULATIVE: Sequence[Source] = (triangles.instances, inner_products.instances)
_ROUNDS: Sequence[Sequence[Source]] = (
    (*_FIRST, *_SPECULATIVE, norms.instances, spectra.instances),
    (*_FIRST, *_SPECULATIVE, norms.instances, spectra.instances),
    (given.instances, *_SPECULATIVE, norms.instances, spectra.instances),
)


def _is_plain(size: Term) -> bool:
    """Whether the norm is of something other than a product, a sum or an expectation."""
    return size.args[0].op in ("sym", "gradient", *LINEAR_OPERATIONS)


@remembered
def _prepared(scope: ProofScope, fact: Fact) -> Fact | None:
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


class Gathering:
    """The facts for a goal, which is the one seed. Under a binder the seeds are the bodies in play."""

    def __init__(
        self, scope: ProofScope, seeds: Sequence[Term], focus: Symbol | None = None, nesting: int = 0
    ) -> None:
        self.scope, self.survey, self.nesting = scope, Survey(scope, focus), nesting
        self._seen: set[Term] = set()
        self._is_speculating = False
        # Each fact as it was stated, with what arithmetic is told of it.
        self.found: dict[Fact, list[Fact]] = {}
        self._seeds, self._anchors = seeds, [self._tidy(seed) for seed in seeds]
        for seed, anchor in zip(seeds, self._anchors, strict=True):
            self._survey(seed, [anchor])
        for fact in scope.known.values() if focus is None else ():
            if not is_scalar(fact.formula):
                self.admit(fact)
            elif fact.formula.op != "forall" and any(arity for _, arity in fact.formula.free):
                self.survey.add(fact.formula)
        self.run([given.instances])
        self._hypotheses = set(self.found)

    def _tidy(self, seed: Term) -> Term:
        if sort_of(seed) != FORMULA:
            return self.survey.tidy(seed)
        return seed.with_args(map(right, sides(self.scope, seed))) if seed.op in _RELATIONS else seed

    def _survey(self, stated: Term, tidied: Sequence[Term]) -> None:
        for term in (stated, *tidied):
            self.survey.add(term)
        if not self._is_speculating:
            atoms = dict.fromkeys(atom for term in tidied for atom in atoms_of(term))
            self.survey.incidental.difference_update(atoms)
            self.survey.atoms.update(atoms)

    def admit(self, fact: Fact) -> None:
        formula = fact.formula
        if canonical(formula) in self._seen or len(self.found) > _MAX_FACTS:
            return
        self._seen.add(canonical(formula))
        if formula.op == "eq" and sort_of(formula.args[0]) != REAL:
            if canonical(formula) in self.scope.known:
                self.survey.add(formula)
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
            self._is_speculating = source in _SPECULATIVE
            known = set(self.survey.terms(*NORMS))
            for fact in list(source(self.survey)):
                self.admit(fact)
            if self._is_speculating:
                new = [size for size in self.survey.terms(*NORMS) if size not in known]
                self.survey.incidental.update(size for size in new if _is_plain(size))
        return len(self._seen) > before

    def with_laws(self, rounds: int) -> "Gathering":
        for sources in _ROUNDS[:rounds]:
            has_grown = self.run(
                [*sources, *([self._from_under_binders] if self.nesting < MAX_NESTING else [])]
            )
            while self.run([norms.of_products]):
                has_grown = True
            if not has_grown:
                break
        return self

    def _from_under_binders(self, survey: Survey) -> Iterator[Fact]:
        bodies: dict[Span, list[Term]] = {}
        has_extremum = bool(survey.terms("supremum", "infimum"))
        for term in survey.focused(*ADDITIVE, "product"):
            is_relevant = sort_of(term) == REAL and (has_extremum or not is_scalar(term))
            if is_relevant and (span := range_of(self.scope, term)):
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
                if fact.formula.op in (*ORDERS, "eq"):
                    yield from lifting.lifted(span, fact, listed)
            yield from lifting.products(span, pointwise, listed)
            yield from lifting.factorwise(span, pointwise, survey.terms("product"))

    def _useful(self) -> dict[Fact, list[Fact]]:
        """Without the instances of laws that have an atom of which nothing else speaks."""
        useful = dict(self.found)
        formulas = [*self._anchors, *[each.formula for listed in useful.values() for each in listed]]
        families = frozenset[str]().union(*map(outlines_under_binders, formulas))
        anchored = {atom for anchor in self._anchors for atom in atoms_of(anchor)}
        anchored.update(atom for each in list(anchored) for atom in under_square(self.scope, each))
        atoms = {
            fact: {atom for each in listed for atom in atoms_of(each.formula)}
            for fact, listed in useful.items()
        }
        while True:
            counts = Counter(atom for fact in useful for atom in atoms[fact])
            lonely = {
                atom for atom in counts if counts[atom] < 2 and outline(canonical(atom)) not in families
            } - anchored
            lonely = {atom for atom in lonely if not is_linked(self.scope, atom, counts.keys() | anchored)}
            dropped = [fact for fact in useful if atoms[fact] & lonely and fact not in self._hypotheses]
            if not dropped:
                return useful
            for fact in dropped:
                del useful[fact]

    def facts(self, extra: Sequence[Fact] = ()) -> list[Fact]:
        """What arithmetic is told, in normal form."""
        tidied = [each for listed in self._useful().values() for each in listed]
        tidied += filter(None, (_prepared(self.scope, fact) for fact in extra))
        powers = [each for fact in tidied for each in norms.raised(self.survey, fact, self._anchors)]
        tidied += filter(None, (_prepared(self.scope, fact) for fact in powers))
        return [*about_atoms(self.scope, [*self._anchors, *[fact.formula for fact in tidied]]), *tidied]

    def pointwise(self) -> list[Fact]:
        """The same facts as they were stated, so that a survey outside the binder sees their terms."""
        useful = self._useful()
        formulas = [*self._anchors, *[each.formula for listed in useful.values() for each in listed]]
        stated = [each for fact in useful for each in norms.without_abs(self.survey, fact)]
        return [*about_atoms(self.scope, formulas), *stated]

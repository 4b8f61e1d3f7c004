"""The terms that are in play for one goal."""

from collections.abc import Iterable, Iterator

from specbound.checks.kernel import AXIOMS
from specbound.checks.tactics.core.facts import Fact, noted
from specbound.checks.tactics.objects.basis.conditions import by_law, law_at
from specbound.checks.tactics.objects.basis.equations import right
from specbound.checks.tactics.objects.basis.laws import conclusion
from specbound.checks.tactics.objects.basis.patterns import match
from specbound.checks.tactics.objects.basis.scope import ProofScope
from specbound.checks.tactics.objects.forms.normal_form import normal, normalize
from specbound.checks.tactics.objects.instances.reasons import reason_for
from specbound.theory.logic.signature import sort_of
from specbound.theory.logic.terms import Symbol, Term, TermLike, canonical, subterms

# A family and one of its places.
Slot = tuple[Symbol, int]


def slots(term: Term) -> Iterator[tuple[Slot, Term]]:
    """What a term gives to a family. A gradient gives its point to the function."""
    if term.op == "sym":
        yield from (((term.symbol, place), index) for place, index in enumerate(term.args))
    elif term.op == "gradient" and (body := term.args[0].args[0]).op == "sym":
        places = [place for place, index in enumerate(body.args) if index.symbol == term.args[0].symbol]
        yield from (((body.symbol, place), term.args[1]) for place in places)


class Survey:
    """Under a binder only the terms that vary with its variable, the `focus`, can suggest anything new."""

    def __init__(self, scope: ProofScope, focus: Symbol | None = None) -> None:
        self.scope, self.focus = scope, focus
        self._terms: dict[str, dict[Term, Term]] = {}
        self._visited: set[tuple[Term, frozenset[Symbol]]] = set()
        self.given: dict[Slot, dict[Term, None]] = {}
        self.operators: set[str] = set()
        # The atoms of normal forms. A norm that is only ever squared is not among them.
        self.atoms: dict[Term, None] = {}
        # Norms that only a speculative instance has brought in. They suggest no further speculation.
        self.incidental: set[Term] = set()

    def add(self, term: Term, bound: frozenset[Symbol] = frozenset()) -> None:
        if (term, bound) in self._visited:
            return
        self._visited.add((term, bound))
        self.operators.add(term.op)
        if bound.isdisjoint(term.free):
            self._terms.setdefault(term.op, {}).setdefault(canonical(term), term)
        for slot, value in slots(term):
            if bound.isdisjoint(value.free):
                self.given.setdefault(slot, {})[self.tidy(value)] = None
        for argument in term.args:
            self.add(argument, bound | {term.symbol} if term.op in ("lambda", "forall") else bound)

    def tidy(self, term: Term) -> Term:
        return right(normalize(self.scope, term))

    def terms(self, *ops: str) -> list[Term]:
        return [term for op in ops for term in self._terms.get(op, {}).values()]

    def is_new(self, *terms: Term) -> bool:
        return self.focus is None or any(self.focus in term.free for term in terms)

    def focused(self, *ops: str) -> list[Term]:
        return [term for term in self.terms(*ops) if self.is_new(term)]

    def has(self, term: Term) -> bool:
        return canonical(term) in self._terms.get(term.op, {})

    def speaks_of(self, term: Term, kinds: Iterable[str], every: bool = True) -> bool:
        """Whether the atoms of these kinds in the term's normal form are in play: all, or else some."""
        found = [self.has(atom.term) for atom in normal(self.scope, term).atoms if atom.kind in kinds]
        return bool(found) and (all(found) if every else any(found))

    def measured(self, sort: str, *norms: str) -> list[Term]:
        """The objects of this sort whose norms are in play, up to a factor."""
        atoms = [
            each
            for term in self.terms(*norms)
            if term not in self.incidental
            for each in normal(self.scope, term).atoms
        ]
        found = [atom.term.args[0] for atom in atoms if atom.kind in norms]
        return [each for each in dict.fromkeys(found) if sort_of(each) == sort]

    def law(self, name: str, /, **values: TermLike) -> Iterator[Fact]:
        """The law's instance, if its premises are evident."""
        if fact := by_law(self.scope, name, **values):
            yield noted(fact, reason_for(name))

    def triggered(self, table: dict[str, list[str]]) -> Iterator[Fact]:
        """Each law at each term that matches the first use of the table's operator in its conclusion."""
        for op, names in table.items():
            for term in self.focused(op):
                for name in names:
                    pattern = next(each for each in subterms(conclusion(name)) if each.op == op)
                    binding = match(pattern, term, AXIOMS[name])
                    if binding is not None and (fact := law_at(self.scope, name, binding)):
                        yield noted(fact, reason_for(name))

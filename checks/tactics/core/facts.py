"""Derivations as a graph of facts, and their layout as the lines of a proof.

Nothing here is trusted. A fact may be deferred, so that a search pays only for those that it keeps.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache, lru_cache, reduce

from specbound.checks.kernel import AXIOMS, Line
from specbound.checks.kernel.sorts import at_sorts
from specbound.checks.tactics.core.caching import cached_property
from specbound.checks.tactics.core.operands import equates_objects, operands, with_operands
from specbound.theory.logic.objects import is_scalar
from specbound.theory.logic.signature import sort_of
from specbound.theory.logic.sorts import ANY
from specbound.theory.logic.terms import (
    Symbol,
    Term,
    TermLike,
    as_term,
    eq,
    fresh_name,
    function,
    implies,
    integer,
    substitute,
    var,
)

# The rule of a fact from the library. Its proof is written out, unless the ledger holds it by its name.
LEMMA = "lemma"
_ONE = Fraction(1)


class Unjustified(Exception):
    """A step that the search took for granted could not be written out."""


@dataclass(eq=False)
class Fact:
    formula: Term
    rule: str
    facts: Sequence[Fact] = ()
    terms: Sequence[Term] = ()
    name: str = ""
    products: Sequence[tuple[Fraction, Sequence[Fact]]] = ()
    premises: Sequence[Fact] = ()
    derive: Callable[[], Fact] | None = None


def assumed(formula: Term) -> Fact:
    return Fact(formula, "assume")


def deferred(formula: Term, derive: Callable[[], Fact], note: str = "") -> Fact:
    return Fact(formula, "deferred", name=note, derive=derive)


def noted(fact: Fact, note: str) -> Fact:
    """The same fact, marked as a step that a reader of the proof should see."""
    return deferred(fact.formula, lambda: fact, note)


def recall(name: str, formula: Term) -> Fact:
    return Fact(formula, "recall", name=name)


class _Instance(Fact):
    """Its formula is worked out when it is read, which for most that a search considers is never."""

    def __init__(self, fact: Fact, terms: Sequence[Term], premises: Sequence[Fact]) -> None:
        self.rule, self.facts, self.terms = "instantiate", (fact, *premises), tuple(terms)

    @cached_property
    def formula(self) -> Term:  # type: ignore[override]
        return _instance_of(self.facts[0].formula, tuple(self.terms), len(self.facts) - 1)


@lru_cache(maxsize=4096)
def _instance_of(formula: Term, terms: tuple[Term, ...], premises: int) -> Term:
    waiting, values = list(terms), {}
    for _ in range(len(terms) + premises):
        if formula.op == "forall":
            values[formula.symbol] = waiting.pop(0)
        formula = formula.args[-1]
    return substitute(formula, values)


def instantiate(fact: Fact, terms: Sequence[Term], premises: Sequence[Fact]) -> Fact:
    return _Instance(fact, terms, premises)


def prefix(formula: Term) -> tuple[list[Symbol], list[Term], Term]:
    """A formula's bound symbols, its premises and its conclusion."""
    bound, premises = [], []
    while formula.op in ("forall", "implies"):
        if formula.op == "forall":
            bound.append(formula.symbol)
        else:
            premises.append(formula.args[0])
        formula = formula.args[-1]
    return bound, premises, formula


def binders(formula: Term) -> list[Term]:
    """The `forall` terms of a formula's prefix, which carry the sorts of its bound symbols."""
    found = []
    while formula.op in ("forall", "implies"):
        found += [formula] if formula.op == "forall" else []
        formula = formula.args[-1]
    return found


@cache
def _prefix_of_axiom(name: str) -> tuple[list[Symbol], list[Term], Term]:
    return prefix(AXIOMS[name])


def axiom(name: str, /, *premises: Fact, **values: TermLike) -> Fact:
    terms = [as_term(values[symbol]) for symbol, _ in _prefix_of_axiom(name)[0]]
    return instantiate(recall(name, AXIOMS[name]), terms, premises)


def axiom_premises(name: str, values: Mapping[str, TermLike]) -> list[Term]:
    bound, premises, _ = _prefix_of_axiom(name)
    replacements = {symbol: as_term(values[symbol[0]]) for symbol in bound}
    return [substitute(premise, replacements) for premise in premises]


def combine(formula: Term, *inequalities: Fact, equations: Sequence[tuple[TermLike, Fact]] = ()) -> Fact:
    """A plain sum, with no rewriting: each inequality once, each equation times its multiplier."""
    multipliers = [as_term(multiplier) for multiplier, _ in equations]
    products = [(_ONE, [fact]) for fact in inequalities]
    return Fact(formula, "combine", [fact for _, fact in equations], multipliers, products=products)


def weakened(fact: Fact) -> Fact:
    """`a <= b` from `a < b` or from itself."""
    return combine(Term("le", fact.formula.args), fact) if fact.formula.op == "lt" else fact


def _law_of_equality(name: str, subject: Term) -> Fact:
    return recall(name, at_sorts(AXIOMS[name], {ANY: sort_of(subject)}))


def reflexive(term: Term) -> Fact:
    if equates_objects(eq(term, term)):
        return instantiate(_law_of_equality("reflexivity", term), [term], [])
    return combine(eq(term, term))


def substituted(fact: Fact, position: int, equation: Fact) -> Fact:
    """The fact with one of its operands rewritten by an equation of any sort."""
    parts = operands(fact.formula)
    return _substituted(fact, equation, lambda hole: with_operands(fact.formula, _put(hole, position, parts)))


def _put(new: Term, position: int, parts: Sequence[Term]) -> list[Term]:
    return [*parts[:position], new, *parts[position + 1 :]]


def _substituted(fact: Fact, equation: Fact, around: Callable[[Term], Term]) -> Fact:
    """From `around(old)` and `old == new`, `around(new)`."""
    old, new = equation.formula.args
    hole = var(fresh_name("z", fact.formula.free), sort_of(old))
    values = [function(hole, around(hole)), old, new]
    return instantiate(_law_of_equality("substitution", old), values, [equation, fact])


def chain(*equations: Fact) -> Fact:
    """`a == c` from `a == b` and `b == c`."""
    if equates_objects(equations[0].formula):
        return reduce(lambda so_far, onward: substituted(so_far, 1, onward), equations)
    formula = eq(equations[0].formula.args[0], equations[-1].formula.args[1])
    return equations[0] if len(equations) == 1 else combine(formula, equations=[(1, e) for e in equations])


def flipped(equation: Fact) -> Fact:
    if equates_objects(equation.formula):
        return substituted(reflexive(equation.formula.args[0]), 0, equation)
    return combine(eq(*reversed(equation.formula.args)), equations=[(-1, equation)])


def _rewritten_operand(term: Term, position: int, equation: Fact) -> Fact:
    def with_hole(hole: Term) -> Term:
        return with_operands(term, _put(hole, position, operands(term)))

    if not is_scalar(term):
        return _substituted(reflexive(term), equation, lambda hole: eq(term, with_hole(hole)))
    hole, (old, new) = var(fresh_name("z", term.free)), equation.formula.args
    return axiom("congruence", equation, f=function(hole, with_hole(hole)), x=old, y=new)


def congruent(term: Term, equations: Mapping[int, Fact]) -> Fact:
    """The term equals itself with the operands at these positions rewritten."""
    steps = []
    for position, equation in equations.items():
        steps.append(_rewritten_operand(term, position, equation))
        term = steps[-1].formula.args[1]
    return chain(*steps) if steps else reflexive(term)


def whole_number(value: TermLike) -> Fact:
    return Fact(integer(value), "enclose")


def introduce(formula: Term, premises: Sequence[Fact], conclusion: Fact) -> Fact:
    return Fact(formula, "introduce", [conclusion], premises=premises)


def negation(inequality: Term) -> Term:
    opposites = {"le": "lt", "lt": "le", "ge": "gt", "gt": "ge"}
    return Term(opposites[inequality.op], inequality.args[::-1])


def by_cases(first: tuple[Fact, Fact], second: tuple[Fact, Fact]) -> Fact:
    """Each case is an assumed condition and the comparison that follows from it."""
    arms = [introduce(implies([case.formula], fact.formula), [case], fact) for case, fact in (first, second)]
    return Fact(first[1].formula, "cases", arms)


@dataclass
class _Block:
    symbols: frozenset[Symbol]
    premises: Sequence[Fact]
    entries: list[Fact] = field(default_factory=list)
    by_formula: dict[Term, Fact] = field(default_factory=dict)


class _Layout:
    """Places each fact once, in the outermost block that has its assumptions and symbols."""

    def __init__(self, ledger: Container[str]) -> None:
        self._ledger = ledger
        self._needs: dict[Fact, tuple[frozenset[Fact], frozenset[Symbol]]] = {}
        self._resolved: dict[Fact, Fact] = {}
        self._blocks: dict[Fact, _Block] = {}

    def _resolve(self, fact: Fact) -> Fact:
        if fact.derive is None:
            return fact
        if fact.rule == LEMMA and fact.name in self._ledger:
            return self._resolved.setdefault(fact, recall(fact.name, fact.formula))
        if fact not in self._resolved:
            self._resolved[fact] = actual = self._resolve(fact.derive())
            if fact.name and actual.rule not in ("recall", "assume"):
                actual.name = actual.name or fact.name
        return self._resolved[fact]

    def _needed(self, fact: Fact) -> tuple[frozenset[Fact], frozenset[Symbol]]:
        fact = self._resolve(fact)
        if fact not in self._needs:
            below = [
                self._needed(child) for child in [*fact.facts, *(f for _, p in fact.products for f in p)]
            ]
            assumptions = frozenset([fact] if fact.rule == "assume" else []).union(*[a for a, _ in below])
            symbols = fact.formula.free.union(*[s for _, s in below], *[term.free for term in fact.terms])
            if fact.rule == "introduce":
                assumptions, symbols = assumptions - {*fact.premises}, symbols - {*prefix(fact.formula)[0]}
            self._needs[fact] = assumptions, symbols
        return self._needs[fact]

    def place(self, fact: Fact, blocks: list[_Block]) -> Fact:
        """A copy of the fact that is in scope in the innermost block, and refers to placed facts only."""
        if fact.rule == "assume":
            return fact
        for block in blocks:
            if fact.formula in block.by_formula:
                return block.by_formula[fact.formula]
        fact = self._resolve(fact)
        if fact.rule == "assume":
            return fact
        assumptions, symbols = self._needed(fact)
        while len(blocks) > 1 and assumptions.isdisjoint(blocks[-1].premises):
            if not symbols.isdisjoint(blocks[-1].symbols):
                break
            blocks = blocks[:-1]
        inner = blocks
        if fact.rule == "introduce":
            inner = [*blocks, _Block(frozenset(prefix(fact.formula)[0]), fact.premises)]
        facts = [self.place(child, inner) for child in fact.facts]
        products = [(weight, [self.place(f, inner) for f in factors]) for weight, factors in fact.products]
        placed = Fact(fact.formula, fact.rule, facts, fact.terms, fact.name, products)
        if inner is not blocks:
            self._blocks[placed] = inner[-1]
        blocks[-1].entries.append(placed)
        blocks[-1].by_formula[fact.formula] = placed
        return placed

    def number(self, block: _Block, positions: dict[Fact, int], start: int) -> tuple[Line, ...]:
        positions.update({premise: start + offset for offset, premise in enumerate(block.premises)})
        start += len(block.premises)
        lines: list[Line] = []
        for fact in block.entries:
            here = start + len(lines)
            inner = self.number(self._blocks[fact], positions, here) if fact in self._blocks else ()
            facts = tuple(positions[child] for child in fact.facts)
            products = tuple((w, tuple(positions[f] for f in factors)) for w, factors in fact.products)
            lines.append(Line(fact.rule, fact.formula, facts, tuple(fact.terms), fact.name, products, inner))
            positions[fact] = here
        return tuple(lines)


def lay_out(
    assumptions: Sequence[Fact], results: Sequence[Fact], ledger: Container[str] = ()
) -> tuple[Line, ...]:
    layout, root = _Layout(ledger), _Block(frozenset(), assumptions)
    for result in results:
        layout.place(result, [root])
    return layout.number(root, {}, 0)

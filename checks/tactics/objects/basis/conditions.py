"""Side conditions, proved with little search: shapes, memberships, ranges and signs."""

from collections.abc import Iterator

from specbound.checks.kernel import AXIOMS
from specbound.checks.tactics.core.facts import Fact, assumed, instantiate, introduce, prefix
from specbound.checks.tactics.objects.basis.consequences import ORDERS, with_consequences
from specbound.checks.tactics.objects.basis.laws import binding_of, conclusion, recalled
from specbound.checks.tactics.objects.basis.patterns import Binding, match, unknowns_of
from specbound.checks.tactics.objects.basis.scope import ProofScope, remembered
from specbound.checks.tactics.search import dispatch
from specbound.theory.logic.objects import is_scalar
from specbound.theory.logic.signature import sort_of
from specbound.theory.logic.sorts import VECTOR
from specbound.theory.logic.terms import (
    Symbol,
    Term,
    TermLike,
    alike,
    canonical,
    fresh_name,
    generic,
    node,
    renamed,
    substitute,
    subterms,
)

_SHAPES = ("in_space", "has_shape")
_SHAPE_LAWS = {
    "in_space": [f"space_{op}" for op in ("plus", "minus", "scale", "matvec", "column", "vector_of")],
    "has_shape": [
        f"shape_{op}" for op in ("transpose", "plus", "minus", "scale", "matmul", "outer", "identity")
    ],
}
# The laws that conclude a formula from simpler ones, by its operator.
INTRODUCTIONS = {
    "and": ["and_intro"],
    "or": ["or_left", "or_right"],
    "member": ["range_intro", "such_that_intro"],
    "finite": ["range_finite"],
    "has_supremum": ["supremum_of_finite"],
    "has_infimum": ["infimum_of_finite"],
    "in_space": ["space_total"],
    "integer": ["rank_integer", "cardinality_integer", "covering_integer"],
}


class Opened:
    """A quantified formula with its variables made fresh and its premises assumed."""

    def __init__(self, outer: ProofScope, formula: Term, only_binds: bool = False) -> None:
        symbols: set[Symbol] = set()
        layers, self.premises = [], []
        while formula.op in ("forall", "implies"):
            if formula.op == "implies":
                self.premises.append(assumed(formula.args[0]))
            elif formula.symbol in outer.symbols | symbols:
                formula = renamed(formula, fresh_name(formula.name, outer.symbols | symbols | formula.free))
            symbols |= {formula.symbol} if formula.op == "forall" else set()
            layers.append(formula)
            formula = formula.args[-1]
        self.conclusion, self._layers = formula, layers
        self.variables = [generic(*each.symbol, each.sorts) for each in layers if each.op == "forall"]
        self.scope = outer.child(self.premises, symbols, only_binds)

    def closed(self, fact: Fact) -> Fact:
        """The fact, under the same quantifiers and premises."""
        formula = fact.formula
        for layer in reversed(self._layers):
            formula = layer.with_args([*layer.args[:-1], formula])
        return introduce(formula, self.premises, fact)


@remembered
def opened(scope: ProofScope, formula: Term) -> Opened:
    return Opened(scope, formula)


def completed(scope: ProofScope, statement: Term, binding: Binding) -> Binding | None:
    """A value for every symbol of the statement. Dimensions are inferred from its premises about shapes."""
    unknowns = unknowns_of(statement)
    for premise in prefix(statement)[1] if len(binding) < len(unknowns) else ():
        if premise.op in _SHAPES and (premise.args[0].free & unknowns.keys()) <= binding.keys():
            known = shape(scope, substitute(premise.args[0], binding))
            for pattern, size in zip(premise.args[1:], known.formula.args[1:] if known else (), strict=False):
                binding = match(pattern, size, statement, binding) or binding
    return binding if len(binding) == len(unknowns) else None


def specialized(scope: ProofScope, fact: Fact, binding: Binding) -> Fact | None:
    """The fact at these values, if its premises are evident there."""
    values = completed(scope, fact.formula, binding)
    if values is None:
        return None
    bound, wanted, _ = prefix(fact.formula)
    premises = []
    for premise in wanted:
        if (proved := evident(scope, substitute(premise, values))) is None:
            return None
        premises.append(proved)
    return instantiate(fact, [values[symbol] for symbol in bound], premises) if bound or premises else fact


def law_at(scope: ProofScope, name: str, binding: Binding) -> Fact | None:
    return specialized(scope, recalled(name, binding), binding)


def by_law(scope: ProofScope, name: str, /, **values: TermLike) -> Fact | None:
    return law_at(scope, name, binding_of(name, **values))


def law_matching(scope: ProofScope, name: str, pattern: Term, term: Term) -> Fact | None:
    """The law where a part of it is the term."""
    binding = match(pattern, term, AXIOMS[name])
    return None if binding is None else law_at(scope, name, binding)


@remembered
def concluding(scope: ProofScope, op: str) -> list[Fact]:
    """The facts, quantified or not, whose conclusion has this operator."""
    return [fact for fact in scope.known.values() if prefix(fact.formula)[2].op == op]


def shape(scope: ProofScope, term: Term) -> Fact | None:
    """The dimension of a vector or the shape of a matrix."""
    return _shape(scope.home(term), term)


@remembered
def _shape(scope: ProofScope, term: Term) -> Fact | None:
    op = "in_space" if sort_of(term) == VECTOR else "has_shape"
    for fact in concluding(scope, op):
        binding = match(prefix(fact.formula)[2].args[0], term, fact.formula)
        found = binding is not None and specialized(scope, fact, binding)
        if found and alike(found.formula.args[0], term):
            return found
    if term.op == "total" and term.args[0].args[0].op != "total":
        return next(filter(None, (evident(scope, each) for each in _guessed_spaces(scope, term))), None)
    laws = (law_matching(scope, name, conclusion(name).args[0], term) for name in _SHAPE_LAWS[op])
    return next(filter(None, laws), None)


def _guessed_spaces(scope: ProofScope, vector: Term) -> Iterator[Term]:
    sizes = [prefix(fact.formula)[2].args[1] for fact in concluding(scope, "in_space")]
    for size in dict.fromkeys(sizes) if sort_of(vector) == VECTOR else ():
        if size.free <= scope.symbols:
            yield Term("in_space", (vector, size))


def _backwards(scope: ProofScope, goal: Term) -> Iterator[Fact | None]:
    for fact in concluding(scope, goal.op) or ():
        binding = match(prefix(fact.formula)[2], goal, fact.formula)
        yield None if binding is None else specialized(scope, fact, binding)
    if goal.op in _SHAPES:
        yield shape(scope, goal.args[0])
    for name in INTRODUCTIONS.get(goal.op, ()):
        yield law_matching(scope, name, conclusion(name), goal)
    if goal.op == "nonempty":
        yield from _inhabited(scope, goal.args[0])
    if goal.op == "differentiable":
        yield from _from_property(scope, "smooth", goal.args[0])
    if goal.op == "convex":
        for fact in _from_property(scope, "strongly_convex", goal.args[0]):
            if fact.formula.op == "strongly_convex":
                name = f"{goal.args[0].symbol_sorts[0]}_strongly_convex_convex"
                yield by_law(scope.child([fact]), name, f=goal.args[0], m=fact.formula.args[1])


def _from_property(scope: ProofScope, op: str, subject: Term) -> Iterator[Fact]:
    """What follows from the facts with this operator whose first argument is the subject."""
    for fact in concluding(scope, op):
        binding = match(prefix(fact.formula)[2].args[0], subject, fact.formula)
        # What holds at every outcome, or every index, holds at the one in hand.
        in_hand = {each.symbol_sorts: each for each in scope.ranging.values()}
        binders = unknowns_of(fact.formula).items()
        others = {
            symbol: in_hand[each.symbol_sorts] for symbol, each in binders if each.symbol_sorts in in_hand
        }
        if binding is not None and (found := specialized(scope, fact, others | binding)):
            yield from with_consequences([found])


def _inhabited(scope: ProofScope, elements: Term) -> Iterator[Fact | None]:
    for op in ("has_supremum", "has_infimum"):
        yield from _from_property(scope, op, elements)
    if elements.op == "range":
        yield by_law(scope, "nonempty_intro", S=elements, y=elements.args[0])
    if elements.op == "such_that":
        sizes = [each.args[1] for each in subterms(elements) if each.op == "in_space"]
        origins = [node("scale", 0, node("column", node("identity", size), 1)) for size in sizes]
        for guess in [*simple_values(scope, elements.args[0].symbol_sorts[0]), *origins]:
            yield by_law(scope, "nonempty_intro", S=elements, y=guess)


def simple_values(scope: ProofScope, sort: str) -> list[Term]:
    """Zero, and the variables of this sort."""
    declared = {
        symbol: sorts for fact in scope.known.values() for symbol, sorts in fact.formula.declared.items()
    }
    named = [Term("sym", name=name, sorts=sorts) for (name, _), sorts in declared.items() if sorts == (sort,)]
    if sort == "real":
        return [Term("num"), Term("num") + 1]
    return [*[Term("scale", (Term("num"), each)) for each in named[:1] if sort == VECTOR], *named]


def evident(scope: ProofScope, formula: Term) -> Fact | None:
    home = scope if formula.op == "nonempty" else scope.home(formula)
    return scope.known.get(canonical(formula)) or _evident(home, formula)


@remembered
def _evident(scope: ProofScope, formula: Term) -> Fact | None:
    scope.setting.effort.spend(1)
    # That weights add up to 1 may take a closed form.
    depth = 1 if formula.op == "eq" and formula.args[0].op == "sum" else 0
    if is_scalar(formula) and (fact := dispatch.deepening(scope.numbers, formula, depth)):
        return fact
    if formula.op in ("forall", "implies"):
        inner = opened(scope, formula)
        fact = evident(inner.scope, inner.conclusion)
        return fact and inner.closed(fact)
    for fact in _backwards(scope, formula) if not is_scalar(formula) else ():
        if fact and alike(fact.formula, formula):
            return fact
    if formula.op in (*ORDERS, "eq", "ne", "power_defined") and not is_scalar(formula):
        return scope.setting.compare(scope, formula)
    return None

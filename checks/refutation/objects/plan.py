"""What the hypotheses say about how each symbol should be built."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from specbound.checks.refutation.objects.definitions import Recurrence, find_rules
from specbound.checks.refutation.objects.guards import concluding, conjuncts, guards_of, unquantified
from specbound.numerics.terms.objects.numbers import Number, from_value
from specbound.theory.logic.domains import obligations
from specbound.theory.logic.sorts import MATRIX, REAL, VECTOR, Sort, Sorts
from specbound.theory.logic.terms import Symbol, Term, eq, node, substitute, subterms, var

PROPERTIES = ("convex", "concave", "differentiable", "strongly_convex", "smooth", "lipschitz")
# The dimension of vectors and matrices of which none is stated.
DIMENSION = var("#dimension")
_MIRRORED = {"le": "ge", "lt": "gt", "ge": "le", "gt": "lt", "ne": "ne"}
# For each operator, its arguments that count something.
_COUNTS = {
    **dict.fromkeys(["sum", "product", "total", "range", "independent_family"], slice(-2, None)),
    **dict.fromkeys(
        ["in_space", "has_shape", "entry", "column", "vector_of", "singular_value"], slice(1, None)
    ),
    **dict.fromkeys(["identity", "factorial", "binomial"], slice(None)),
}


class Dimensions(NamedTuple):
    """The dimensions of a symbol's values, as terms in the variables that stand at its indices."""

    variables: tuple[Symbol | None, ...]
    sizes: tuple[Term, ...]


def is_abstract(sort: Sort) -> bool:
    return sort not in (REAL, VECTOR, MATRIX) and " of " not in sort


class DrawingPlan:
    """`checks` are formulas which, with the `rules`, imply the hypotheses. The rest guides the drawing."""

    def __init__(self, hypotheses: Iterable[Term], subject: Sequence[Term]) -> None:
        given = list(dict.fromkeys(part for hypothesis in hypotheses for part in _split(hypothesis)))
        self.sorts: dict[Symbol, Sorts] = {DIMENSION.symbol: (REAL,)}
        for formula in (*given, *subject):
            for symbol in sorted(formula.free):
                self.sorts[symbol] = formula.declared.get(symbol, (REAL,) * (symbol[1] + 1))
        self.mentioned = {symbol for formula in subject for symbol in formula.free}
        self.shapes: dict[Symbol, Dimensions] = {}
        self.sizes: set[Symbol] = {DIMENSION.symbol}
        self.integers: set[Symbol] = set()
        self.bounds: dict[Symbol, list[tuple[str, Number]]] = defaultdict(list)
        # Symbols that a hypothesis puts above something.
        self.ceilings: set[Symbol] = set()
        self.properties: dict[Symbol, set[str]] = defaultdict(set)
        # The place of the argument, in functions that must be given by a formula and in those that may.
        self.analytic: dict[Symbol, int] = {}
        self.quantified: dict[Symbol, int] = {}
        # The place of the outcome, in random values that get a coin of their own.
        self.independent: dict[Symbol, int] = {}
        # Symbols whose hypotheses are most easily met by fair signs.
        self.balanced: set[Symbol] = set()
        self.bounds_chances = any(part.op == "probability" for each in given for part in subterms(each))
        for hypothesis in given:
            self._read_hypothesis(hypothesis)
        for part in (part for formula in (*given, *subject) for part in subterms(formula)):
            self._read_part(part)
        self.rules = find_rules(given, self.independent)
        self._follow_rules()
        stated = [size for shape in self.shapes.values() for size in shape.sizes if not size.args]
        usable = (size for size in stated if size.free <= self.sorts.keys() - self.rules.keys())
        self.dimension = next(usable, DIMENSION)
        defining = {rule.hypothesis: rule for rule in self.rules.values()}
        checks = [self._check(defining[each]) if each in defining else each for each in given]
        self.checks = sorted([each for each in checks if each is not None], key=lambda each: each.size)
        # Those that the search must work for. The others nearly always hold by construction.
        self.screened = [each for each in self.checks if each in given and not self._is_built_in(each)]

    def _is_built_in(self, hypothesis: Term) -> bool:
        conclusion = unquantified(hypothesis)[2]
        if conclusion.op in ("in_space", "has_shape") and conclusion.args[0].op == "sym":
            shape = self.shapes.get(conclusion.args[0].symbol)
            return shape is not None and shape.sizes == conclusion.args[1:]
        if conclusion.op in ("independent", "independent_family"):
            return all(part.op in ("sym", "lambda", "num", conclusion.op) for part in subterms(conclusion))
        return False

    def shape(self, symbol: Symbol) -> Dimensions:
        count = 2 if self.sorts[symbol][-1].endswith(MATRIX) else 1
        return self.shapes.get(symbol) or Dimensions((None,) * symbol[1], (self.dimension,) * count)

    def _check(self, rule: Recurrence) -> Term | None:
        """A rule's value is defined. That of a recurrence also keeps its shape, which the induction uses."""
        sort = rule.member.symbol_sorts[-1]
        if rule.is_recurrence and sort in (VECTOR, MATRIX):
            shape = self.shape(rule.member.symbol)
            at_member = {name: i for name, i in zip(shape.variables, rule.member.args, strict=True) if name}
            sizes = [substitute(size, at_member) for size in shape.sizes]
            check = node("in_space" if sort == VECTOR else "has_shape", rule.value, *sizes)
            return concluding(rule.hypothesis, check)
        return (
            concluding(rule.hypothesis, eq(rule.value, rule.value)) if obligations(rule.hypothesis) else None
        )

    def _read_hypothesis(self, hypothesis: Term) -> None:
        binders, _, conclusion = unquantified(hypothesis)
        bound = {binder.symbol for binder in binders}
        is_declaration = conclusion.op in ("in_space", "has_shape") and conclusion.args[0].op == "sym"
        self.mentioned |= hypothesis.free - ({conclusion.args[0].symbol} if is_declaration else set())
        operators = {part.op for part in subterms(conclusion)}
        if operators & {"or", "eq"} or operators >= {"expectation", "exp"}:
            self.balanced |= {s for s in hypothesis.free if any(map(is_abstract, self.sorts[s][:-1]))}
        if conclusion.op in _MIRRORED:
            for op, (left, right) in (
                (conclusion.op, conclusion.args),
                (_MIRRORED[conclusion.op], conclusion.args[::-1]),
            ):
                if left.op == "sym" and right.op == "num":
                    self.bounds[left.symbol].append((op, from_value(right.value)))
                elif left.op == "sym" and op in ("ge", "gt") and not left.args and (right.args or binders):
                    self.ceilings.add(left.symbol)
        elif conclusion.op in ("lipschitz", "smooth") and conclusion.args[1].op == "sym":
            self.ceilings.add(conclusion.args[1].symbol)
        if conclusion.op in PROPERTIES:
            self.properties[conclusion.args[0].args[0].symbol].add(conclusion.op)
        elif conclusion.args and (member := conclusion.args[0]).op == "sym":
            if conclusion.op == "integer":
                self.integers.add(member.symbol)
            elif conclusion.op in ("in_space", "has_shape"):
                variables = [i.symbol if i.op == "sym" and i.symbol in bound else None for i in member.args]
                if all(size.free & bound <= set(variables) for size in conclusion.args[1:]):
                    self.shapes.setdefault(member.symbol, Dimensions((*variables,), conclusion.args[1:]))
        for binder in binders:
            if not guards_of(binder).is_integer and not guards_of(binder).sets:
                self._note_functions(self.quantified, binder)

    def _read_part(self, part: Term) -> None:
        counts = part.args[_COUNTS[part.op]] if part.op in _COUNTS else []
        if part.op == "forall" and guards_of(part).is_integer:
            counts = guards_of(part).highs
        for count in counts:
            self.sizes |= _counted(count)
        if part.op in (*PROPERTIES, "gradient"):
            self._note_functions(self.analytic, part.args[0])
        elif part.op in ("independent", "independent_family"):
            for value in part.args[1:] if part.op == "independent" else part.args[1].args:
                for member, place in _applied_to(value, value.symbol):
                    if is_abstract(member.symbol_sorts[place]):
                        self.independent.setdefault(member.symbol, place)

    def _note_functions(
        self, places: dict[Symbol, int], binder: Term, variable: Symbol | None = None
    ) -> None:
        for member, place in _applied_to(binder, variable or binder.symbol):
            if {member.symbol_sorts[place], member.symbol_sorts[-1]} <= {REAL, VECTOR}:
                places.setdefault(member.symbol, place)

    def _follow_rules(self) -> None:
        """A function is differentiated through those by which it is defined."""
        for _ in self.rules:
            for symbol, rule in self.rules.items():
                if symbol in self.analytic:
                    self._note_functions(self.analytic, rule.value, rule.variables[self.analytic[symbol]])


def _split(hypothesis: Term) -> Iterator[Term]:
    conclusion = unquantified(hypothesis)[2]
    return (concluding(hypothesis, part) for part in conjuncts(conclusion))


def _counted(count: Term) -> set[Symbol]:
    if count.op in ("add", "sub", "mul"):
        return _counted(count.args[0]) | _counted(count.args[1])
    return {count.symbol} if count.op == "sym" else set()


def _applied_to(term: Term, variable: Symbol) -> Iterator[tuple[Term, int]]:
    """Members of families with an index that depends on the variable, and its place."""
    for part in subterms(term):
        if part.op == "sym":
            yield from ((part, place) for place, index in enumerate(part.args) if variable in index.free)

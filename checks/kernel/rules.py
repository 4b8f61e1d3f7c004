"""The rules of inference. Each takes a line and the facts that it refers to, and accepts or raises."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction

from specbound.checks.kernel.axioms import AXIOMS
from specbound.checks.kernel.enclosure import sufficient_precision
from specbound.checks.kernel.expansion import Expander, Polynomial, add, as_coefficient
from specbound.checks.kernel.proof import Line, Malformed, Rejected, demand
from specbound.checks.kernel.sorts import at_sorts, check_replacement, check_sort, sorts_chosen, symbols_of
from specbound.theory.logic.signature import sort_of
from specbound.theory.logic.sorts import FORMULA, REAL, Sorts
from specbound.theory.logic.terms import (
    Symbol,
    Term,
    alike,
    canonical,
    exact,
    forall,
    implies,
    integer,
    node,
    substitute,
)
from specbound.theory.logic.work import spend


def _expect(actual: Term, expected: Term, role: str) -> None:
    demand(alike(actual, expected), f"{role} is not the formula that the rule needs")


def recalls_axiom(line: Line) -> bool:
    """Whether the line states the axiom that it names, at some choice of the axiom's sorts."""
    if line.rule != "recall" or line.name not in AXIOMS:
        return False
    chosen = sorts_chosen(AXIOMS[line.name], line.formula)
    return alike(line.formula, at_sorts(AXIOMS[line.name], chosen) if chosen else AXIOMS[line.name])


def _instantiate(line: Line, facts: Sequence[Term]) -> None:
    """The first fact, with `terms` for its quantified symbols and the other facts for its premises."""
    demand(len(facts) > 0, "there is no fact to instantiate")
    formula, terms, premises = facts[0], list(line.terms), list(facts[1:])
    values: dict[Symbol, Term] = {}
    while terms or premises:
        if formula.op == "forall" and terms:
            check_replacement(terms[0], formula)
            values[formula.symbol] = terms.pop(0)
        elif formula.op == "implies" and premises:
            _expect(premises.pop(0), substitute(formula.args[0], values), "a premise")
        else:
            raise Rejected("the terms and premises do not fit the fact")
        formula = formula.args[-1]
    _expect(line.formula, substitute(formula, values), "the conclusion")


def _cases(line: Line, facts: Sequence[Term]) -> None:
    """The formula follows from an inequality, and from its negation."""
    demand(len(facts) == 2 and facts[0].op == "implies", "two implications are needed")
    condition = canonical(facts[0].args[0])
    demand(condition.op in ("le", "lt"), "the condition is not an inequality")
    negation = node("lt" if condition.op == "le" else "le", *reversed(condition.args))
    _expect(facts[0].args[1], line.formula, "the first case")
    _expect(facts[1], implies([negation], line.formula), "the second case")


def _absurd(line: Line, facts: Sequence[Term]) -> None:
    """Anything follows from `0 < 0`."""
    demand(len(facts) == 1, "one fact is needed")
    _expect(facts[0], node("lt", 0, 0), "the contradiction")


def _induction(line: Line, facts: Sequence[Term]) -> None:
    """P holds at all integers from `a` on: `a` is an integer, P holds there, and P passes from k to k + 1."""
    goal = line.formula
    demand(len(facts) == 3 and facts[0].op == "integer", "an integer start, a base and a step are needed")
    demand(goal.op == "forall" and goal.symbol[1] == 0, "the formula does not range over a variable")
    demand(goal.args[0].op == "implies" and goal.args[0].args[1].op == "implies", "the range is missing")
    index, start, claim = Term("sym", name=goal.name), facts[0].args[0], goal.args[0].args[1].args[1]
    demand(index.symbol not in start.free, "the start depends on the index")
    in_range = [integer(index), start <= index]
    _expect(goal, forall([index], in_range, claim), "the conclusion")
    _expect(facts[1], substitute(claim, {index.symbol: start}), "the base case")
    following = substitute(claim, {index.symbol: index + 1})
    _expect(facts[2], forall([index], [*in_range, claim], following), "the step")


def _enclose(line: Line, facts: Sequence[Term]) -> None:
    """A literal is an integer, or an inequality holds on a box given by facts `a <= x`, `x <= b`."""
    goal = canonical(line.formula)
    if goal.op == "integer":
        demand(goal.args[0].op == "num" and goal.args[0].value.denominator == 1, "not an integer literal")
        return
    demand(goal.op in ("le", "lt") and len(facts) % 2 == 0, "an inequality and pairs of bounds are needed")
    box = {}
    for below, above in zip(map(canonical, facts[::2]), map(canonical, facts[1::2]), strict=True):
        demand(below.op == above.op == "le", "a bound is not of the form a <= x")
        (low, variable), (same, high) = below.args, above.args
        demand(variable is same and variable.op == "sym", "a pair of bounds is not about one symbol")
        demand(low.op == high.op == "num" and low.value <= high.value, "the bounds are not ordered literals")
        box[variable] = (low.value, high.value)
    precision = sufficient_precision(goal.args[0], goal.args[1], goal.op == "lt", box)
    demand(precision is not None, "the enclosures are not in order")


_SIMPLE_RULES: dict[str, Callable[[Line, Sequence[Term]], None]] = {
    "instantiate": _instantiate,
    "cases": _cases,
    "absurd": _absurd,
    "induction": _induction,
    "enclose": _enclose,
}


class Scope:
    """The symbols and facts that a line may use. Every fact speaks only of the declared symbols."""

    def __init__(
        self, symbols: Mapping[Symbol, Sorts], facts: Sequence[Term], named: Mapping[str, Sequence[Term]]
    ) -> None:
        self.symbols, self.facts, self.named = dict(symbols), list(facts), named

    def extend(self, lines: Sequence[Line]) -> None:
        for number, line in enumerate(lines, 1):
            try:
                self._check(line)
            except Rejected as error:
                raise type(error)(f"line {number} ({line.rule}): {error}") from None
            self.facts.append(line.formula)

    def _fetch(self, positions: Sequence[int]) -> list[Term]:
        demand(all(0 <= position < len(self.facts) for position in positions), "a fact is not in scope")
        return [self.facts[position] for position in positions]

    def _check(self, line: Line) -> None:
        check_sort(line.formula, FORMULA)
        spend(10)
        mentioned = symbols_of([line.formula, *line.terms])
        demand(mentioned.items() <= self.symbols.items(), "a symbol is not in scope")
        if line.rule == "recall":
            self._recall(line)
        elif line.rule == "introduce":
            self._introduce(line)
        elif line.rule == "combine":
            self._combine(line)
        else:
            demand(line.rule in _SIMPLE_RULES, "there is no such rule", Malformed)
            _SIMPLE_RULES[line.rule](line, self._fetch(line.facts))

    def _recall(self, line: Line) -> None:
        statements = self.named.get(line.name, ())
        spend(len(statements))
        is_stated = recalls_axiom(line) or any(alike(line.formula, known) for known in statements)
        demand(is_stated, f"{line.name!r} does not say this")

    def _introduce(self, line: Line) -> None:
        """The block, given all the formula's variables and premises, reaches its conclusion."""
        inner, formula = Scope(self.symbols, self.facts, self.named), line.formula
        spend((len(self.facts) + len(self.symbols)) // 32)
        while formula.op in ("forall", "implies"):
            spend(2)
            if formula.op == "forall":
                demand(formula.symbol not in inner.symbols, f"{formula.name} is not a fresh symbol")
                inner.symbols[formula.symbol] = formula.sorts
            else:
                inner.facts.append(formula.args[0])
            formula = formula.args[-1]
        inner.extend(line.block)
        demand(len(line.facts) == 1, "one fact of the block must be named as its conclusion")
        _expect(inner._fetch(line.facts)[0], formula, "the block's conclusion")

    def _combine(self, line: Line) -> None:
        """Write each comparison as `0 <= g`, `0 < g` or `0 == g`. The formula's g is then the sum of
        `weight * (a product of inequalities' g)` over `products` and of `term * (an equation's g)` over
        `terms` and `facts`. It is strict if one product has only strict factors.
        """
        expander = Expander()

        def gap(formula: Term, relations: tuple[str, ...]) -> Polynomial:
            comparison = canonical(formula)
            demand(comparison.op in relations, f"a formula with {comparison.op} cannot be combined here")
            demand(sort_of(formula.args[0]) == REAL, "only comparisons of numbers can be combined")
            return add(expander.expand(comparison.args[1]), expander.expand(comparison.args[0]), -1)

        relation, strict = canonical(line.formula).op, False
        rest = gap(line.formula, ("le", "lt", "eq"))
        demand(relation != "eq" or not line.products, "an equation does not follow from inequalities")
        for weight, positions in line.products:
            demand(isinstance(weight, Fraction) and weight > 0, "a weight is not a positive rational")
            factors = self._fetch(positions)
            product: Polynomial = {(): as_coefficient(exact(weight))}
            for factor in factors:
                product = expander.multiply(product, gap(factor, ("le", "lt")))
            rest = add(rest, product, -1)
            strict = strict or all(canonical(factor).op == "lt" for factor in factors)
        demand(len(line.terms) == len(line.facts), "each equation needs one multiplier")
        for multiplier, equation in zip(line.terms, self._fetch(line.facts), strict=True):
            check_sort(multiplier, REAL)
            rest = add(rest, expander.multiply(expander.expand(multiplier), gap(equation, ("eq",))), -1)
        demand(not rest, "the combination does not add up to the formula")
        demand(strict or relation != "lt", "no product is strictly positive")

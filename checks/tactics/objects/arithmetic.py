"""Hands a comparison to the scalar prover, with a new symbol for each number that is about objects."""

from collections.abc import Iterable, Sequence
from functools import reduce

from specbound.checks.tactics.algebra import hypotheses
from specbound.checks.tactics.core.caching import cached_property
from specbound.checks.tactics.core.context import BudgetSpent, Context
from specbound.checks.tactics.core.facts import Fact, assumed, deferred, instantiate, introduce
from specbound.checks.tactics.core.polynomials import TooLarge
from specbound.checks.tactics.objects.basis.consequences import ORDERS
from specbound.checks.tactics.objects.basis.laws import law
from specbound.checks.tactics.objects.basis.scope import ProofScope
from specbound.checks.tactics.objects.multiples import Multiples
from specbound.checks.tactics.search import dispatch
from specbound.theory.logic.objects import SCALAR_OPERATORS, is_scalar
from specbound.theory.logic.signature import sort_of
from specbound.theory.logic.sorts import REAL
from specbound.theory.logic.terms import Symbol, Term, canonical, forall, function, var

_WORK_PER_FACT = 50
_DEPTHS = (dispatch.EVIDENT, 0, 0.5, 1, *[1 + step / 3 for step in range(1, 16)])


def is_opaque(term: Term) -> bool:
    """Whether the scalar prover would not know the term's own operator or symbol."""
    return term.op not in SCALAR_OPERATORS or bool(term.sorts)


def is_arithmetical(formula: Term) -> bool:
    """Whether the formula is about numbers, though these may be norms, expectations and the like."""
    if formula.op in ("forall", "implies"):
        return not formula.sorts and all(map(is_arithmetical, formula.args))
    return not is_opaque(formula) and all(sort_of(side).split(" -> ")[-1] == REAL for side in formula.args)


def _template(term: Term, bound: frozenset[Symbol]) -> tuple[Term, list[Term]]:
    """The term as a function of its numeric indices, and those indices."""
    indices: list[Term] = []

    def visit(part: Term, inside: frozenset[Symbol], is_index: bool) -> Term:
        is_bound_variable = part.op == "sym" and not part.args and part.symbol in bound
        if (is_index or is_bound_variable) and part.free.isdisjoint(inside) and sort_of(part) == REAL:
            if part not in indices:
                indices.append(part)
            return var(f"_index{indices.index(part)}")
        inside |= {part.symbol} if part.op in ("lambda", "forall") else set()
        return part.with_args(
            visit(each, inside, part.op in ("sym", "entry", "column", "singular_value")) for each in part.args
        )

    body = visit(term, frozenset(), False)
    places = reversed(range(len(indices)))
    return reduce(lambda inner, place: function(var(f"_index{place}"), inner), places, body), indices


class _Abstraction:
    """Terms of one template become one family if it occurs under a binder, and otherwise each a variable."""

    def __init__(self, formulas: Iterable[Term]) -> None:
        self._symbols: dict[Term, Symbol] = {}
        self.meanings: dict[Symbol, Term] = {}
        self._families: set[Term] = set()
        for formula in formulas:
            self._find_families(formula, frozenset())

    def _find_families(self, term: Term, bound: frozenset[Symbol]) -> None:
        if is_scalar(term):
            return
        if is_opaque(term):
            if not bound.isdisjoint(term.free):
                self._families.add(canonical(_template(term, bound)[0]))
            return
        for argument in term.args:
            self._find_families(argument, bound | {term.symbol} if term.op in ("lambda", "forall") else bound)

    def __call__(self, term: Term, bound: frozenset[Symbol] = frozenset()) -> Term:
        if is_scalar(term):
            return term
        if not is_opaque(term):
            bound |= {term.symbol} if term.op in ("lambda", "forall") else set()
            return term.with_args(self(argument, bound) for argument in term.args)
        meaning, indices = _template(term, bound)
        if bound.isdisjoint(term.free) and canonical(meaning) not in self._families:
            meaning, indices = term, []
        symbol = self._symbols.setdefault(canonical(meaning), (f"_atom{len(self._symbols)}", len(indices)))
        self.meanings.setdefault(symbol, meaning)
        return Term("sym", tuple(self(index, bound) for index in indices), symbol[0])


class Arithmetic:
    """The scalar prover with these facts, which are in normal form, for goals like those `expected`."""

    def __init__(self, scope: ProofScope, facts: Sequence[Fact], expected: Iterable[Term]) -> None:
        self._scope, self._facts, self._expected = scope, facts, list(expected)
        self._multiples = Multiples(scope, facts)
        self._given_up: set[tuple[Term, float, float]] = set()
        self._tried: set[Term] = set()
        self._ctx: Context | None = None

    @cached_property
    def _abstract(self) -> _Abstraction:
        return _Abstraction([*[fact.formula for fact in self._facts], *self._expected])

    @cached_property
    def _originals(self) -> dict[Fact, Fact]:
        """Each fact, under the premise that stands for it."""
        return {assumed(self._abstract(fact.formula)): fact for fact in self._facts}

    def _by_multiples(self, formula: Term) -> Fact | None:
        if formula.op != "eq":
            return self._multiples.prove(formula) if formula.op in ORDERS else None
        x, y = formula.args
        below = self._multiples.prove(x <= y)
        above = below and self._multiples.prove(y <= x)
        return law("antisymmetry", below, above, x=x, y=y) if below and above else None

    def _context_for(self, goal: Term) -> Context:
        if self._ctx is None:
            self._ctx = hypotheses.extend(self._scope.numbers, list(self._originals), self._abstract.meanings)
        elif not goal.free <= self._ctx.symbols:
            self._ctx = hypotheses.extend(self._ctx, [], goal.free - self._ctx.symbols)
        return self._ctx

    def prove(self, formula: Term, depth: float, work: float) -> Fact | None:
        """Search to this depth, with at most this much work."""
        if formula not in self._tried and (fact := self._by_multiples(formula)):
            return fact
        self._tried.add(formula)
        if not work or (formula, depth, work) in self._given_up:
            return None
        self._given_up.add((formula, depth, work))
        goal, effort = self._abstract(formula), self._scope.setting.effort
        allowed = effort.allowance
        effort.allowance = min(allowed, effort.spent + work + _WORK_PER_FACT * len(self._originals))
        try:
            ctx = self._context_for(goal)
            found = next(
                filter(None, (dispatch.prove(ctx, goal, each) for each in _DEPTHS if each <= depth)), None
            )
        except (BudgetSpent, TooLarge, RecursionError):
            # A search that is cut short leaves its moves half tried, so the next one starts afresh.
            found, self._ctx = None, None
        finally:
            effort.allowance = allowed
        effort.spend(0)
        if found:
            self._given_up.remove((formula, depth, work))
        return found and deferred(formula, lambda: self._restored(found))

    def _restored(self, found: Fact) -> Fact:
        """The proof holds for all values of the new symbols, and so for what they stand for."""
        given = set(self._scope.known.values())
        copies: dict[Fact, Fact] = {}
        mentioned: set[Symbol] = set()

        def written_out(fact: Fact) -> Fact:
            """Without its notes, which would show the new symbols to a reader."""
            if fact not in copies:
                mentioned.update(fact.formula.free, *[term.free for term in fact.terms])
                if fact in given or fact.rule == "assume":
                    copies[fact] = fact
                elif fact.derive is not None:
                    copies[fact] = written_out(fact.derive())
                else:
                    products = [(weight, [*map(written_out, factors)]) for weight, factors in fact.products]
                    name = fact.name if fact.rule == "recall" else ""
                    facts = [*map(written_out, fact.facts)]
                    copies[fact] = Fact(
                        fact.formula, fact.rule, facts, fact.terms, name, products, fact.premises
                    )
            return copies[fact]

        conclusion = written_out(found)
        premises = [each for each in self._originals if each in copies]
        symbols = [symbol for symbol in self._abstract.meanings if symbol in mentioned]
        if not symbols and not premises:
            return conclusion
        general = forall(symbols, [premise.formula for premise in premises], conclusion.formula)
        meanings = [self._abstract.meanings[symbol] for symbol in symbols]
        return instantiate(
            introduce(general, premises, conclusion), meanings, [self._originals[p] for p in premises]
        )

"""Definitions as terms, written out only where that has one meaning."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from specbound.theory.logic.terms import Symbol, Term, as_term, eq, substitute, subterms
from specbound.theory.syntax.documents.context.facts import PaperFact
from specbound.theory.syntax.source import MAX_DEPTH, MAX_LENGTH, ReadError

_MAX_SIZE = 2 * MAX_LENGTH


@dataclass(frozen=True)
class Rule:
    """`head` equals `value`, for all values of the `variables`."""

    head: Term
    value: Term
    variables: frozenset[Symbol]

    @property
    def can_be_written_out(self) -> bool:
        """`x[t + 1]` in terms of `x[t]` can. `S[t]` in terms of `S[t - 1]` would never end."""
        is_recursive = self.head.symbol in self.value.free
        return not is_recursive or any(index.op == "add" for index in self.head.args)

    def value_at(self, term: Term) -> Term | None:
        if term.op != "sym" or term.symbol != self.head.symbol or term.sorts != self.head.sorts:
            return None
        values: dict[Symbol, Term] = {}
        for pattern, index in zip(self.head.args, term.args, strict=True):
            if (
                pattern.op == "add"
                and pattern.args[0].symbol in self.variables
                and pattern.args[1].op == "num"
            ):
                if index.op == "add" and index.args[1] is pattern.args[1]:
                    pattern, index = pattern.args[0], index.args[0]
                elif index.op == "num" and index.value > pattern.args[1].value:
                    pattern, index = pattern.args[0], as_term(index.value - pattern.args[1].value)
            if pattern.op == "sym" and not pattern.args and pattern.symbol in self.variables:
                if values.setdefault(pattern.symbol, index) is not index:
                    return None
            elif pattern is not index:
                return None
        return substitute(self.value, values)

    def instances(self, term: Term) -> Iterator[Term]:
        """The equation at each place where the term has the head, outside all binders."""
        for part in subterms(term):
            is_base_case = any(index.op == "num" and index.value < 1 for index in part.args)
            if part.free <= term.free and not is_base_case and (value := self.value_at(part)) is not None:
                yield eq(part, value)


def rule_of(equation: Term, general: Collection[str], arguments: Collection[str]) -> Rule | None:
    """None if the equation is no plain definition. `general` names what may be its parameters."""
    bound = set()
    while equation.op == "forall":
        bound.add(equation.symbol)
        equation = equation.args[0]
    if equation.op != "eq" or equation.args[0].op != "sym":
        return None
    head, value = equation.args
    inside = frozenset().union(*[index.free for index in head.args])
    variables = {symbol for symbol in inside if symbol in bound or not symbol[1] and symbol[0] in general}
    # An index that the value does not have is one member's, as in `x_T = 0`.
    variables = {symbol for symbol in variables if symbol in value.free | bound or symbol[0] in arguments}
    return Rule(head, value, frozenset(variables)) if bound <= variables and value is not head else None


class Rewriter:
    """Writes definitions out. `used` collects those that were needed."""

    def __init__(self, rules: Mapping[PaperFact, Rule]) -> None:
        self._rules: dict[Symbol, list[tuple[PaperFact, Rule]]] = {}
        # A definition of one member comes before that of its whole family.
        for key, rule in sorted(reversed(list(rules.items())), key=lambda item: len(item[1].variables)):
            if rule.can_be_written_out:
                self._rules.setdefault(rule.head.symbol, []).append((key, rule))
        self.used: dict[PaperFact, None] = {}

    def written_out(self, term: Term) -> Term:
        """Raises `ReadError` if that is ambiguous or too large."""
        return self._visit(term, frozenset(), 0, {})

    def _visit(
        self, term: Term, bound: frozenset[Symbol], depth: int, done: dict[Sequence[object], Term]
    ) -> Term:
        if self._rules.keys().isdisjoint(term.free - bound):
            return term
        if (term, bound) in done:
            return done[term, bound]
        if depth > MAX_DEPTH:
            raise _too_large()
        inner = bound | {term.symbol} if term.op in ("lambda", "forall") else bound
        result = term.with_args([self._visit(argument, inner, depth + 1, done) for argument in term.args])
        for key, rule in (
            self._rules.get(term.symbol, ()) if term.op == "sym" and term.symbol not in bound else ()
        ):
            if (value := rule.value_at(result)) is not None and _is_in_reach(rule, bound):
                self.used[key] = None
                result = self._visit(value, bound, depth + 1, done)
                break
        if result.size > _MAX_SIZE:
            raise _too_large()
        done[term, bound] = result
        return result


def _too_large() -> ReadError:
    return ReadError(
        "with its definitions written out, this is too large or nested too deeply", "", 0, "too large"
    )


def _is_in_reach(rule: Rule, bound: frozenset[Symbol]) -> bool:
    """`g[t]`, defined for one `t`, is unknown where `t` is bound.

    With `u := x^2`, the integral of `u` over `x` may or may not have a constant integrand, and is refused.
    """
    captured = (rule.value.free | rule.head.free) - rule.variables & bound
    for index, _ in sorted(captured - rule.head.free):
        name = rule.head.name
        cause = (
            f"ambiguous: {name} is defined in terms of {index}, and is used where {index} is bound; "
            f"define {name}[{index}] if it varies with {index}, or rename the bound variable"
        )
        raise ReadError(cause, "", 0, "ambiguous")
    return not captured

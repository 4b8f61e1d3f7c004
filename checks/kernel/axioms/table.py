"""The table into which each subject enters its axioms."""

from specbound.theory.logic.terms import Term, TermLike, as_term, forall, implies, integer, node, variables

TABLE: dict[str, Term] = {}

zero = as_term(0)
a, b, k = variables("a b k")
limits = (integer(a), integer(b))


def axiom(name: str, *premises_then_conclusion: Term) -> None:
    """Enter a fact, quantified over all its symbols in alphabetical order."""
    body = implies(premises_then_conclusion[:-1], premises_then_conclusion[-1])
    TABLE[name] = forall(sorted(body.free), [], body)


def ne(left: TermLike, right: TermLike) -> Term:
    return node("ne", left, right)


def at_each_index(formula: Term) -> Term:
    """For every integer `k` from `a` to `b`."""
    return forall([k], [integer(k), a <= k, k <= b], formula)

"""Terms from their parts, in the same way for every notation."""

from collections.abc import Sequence
from fractions import Fraction

from specbound.theory.logic.terms import COMPARISONS, Term, as_term, node

RELATIONS = {
    "<=": "le", "<": "lt", ">=": "ge", ">": "gt", "==": "eq", "=": "eq", "!=": "ne",
    "<~": "lesssim", ">~": "gtrsim",
}  # fmt: skip
FORMULAS = (
    *COMPARISONS,
    "integer",
    "power_defined",
    "continuous",
    "derivative",
    "integrable",
    "implies",
    "forall",
)
CLAIMS = ("chain", "lesssim", "increasing", "decreasing")
# While a text is read, `x \in S` is the term "member": x, then the formulas that say so.


def is_number(term: Term) -> bool:
    """Whether the term stands for a real number, not for a statement or a function."""
    return term.op not in (*FORMULAS, *CLAIMS, "lambda", "member")


def negative(term: Term) -> Term:
    """`-2` is one number, as it is in a term built in Python."""
    return as_term(-term.value) if term.op == "num" and term.value > 0 else -term


def quotient(top: Term, bottom: Term) -> Term:
    """A fraction in lowest terms is one number; `2/4` and `1/0` stay as they are written."""
    if top.op == bottom.op == "num" and top.value.denominator == bottom.value.denominator == 1:
        numerator, denominator = int(top.value), int(bottom.value)
        if denominator > 1 and Fraction(numerator, denominator).denominator == denominator:
            return as_term(Fraction(numerator, denominator))
    return top / bottom


def related(sides: Sequence[Term], relations: Sequence[str]) -> Term:
    """One comparison, or the chain of several."""
    links = [
        node("lesssim", right, left) if relation == "gtrsim" else node(relation, left, right)
        for left, relation, right in zip(sides, relations, sides[1:], strict=False)
    ]
    return links[0] if len(links) == 1 else node("chain", *links)


def conjuncts(formula: Term) -> list[Term]:
    """The formula without chains: a chain that is concluded gives one formula for each link."""
    if formula.op == "chain":
        return list(formula.args)
    if formula.op == "member":
        return list(formula.args[1:])
    if formula.op in ("forall", "implies"):
        return [formula.with_args((*formula.args[:-1], link)) for link in conjuncts(formula.args[-1])]
    return [formula]


def depth(term: Term) -> int:
    """Counted level by level, since the term may be too deep to recurse into."""
    level, count = {term}, 0
    while level:
        level, count = {arg for parent in level for arg in parent.args}, count + 1
    return count

"""One formula for the three kinds of matrix, where the derivation has one for each.

The families `C_QK[l]`, `C_V[l]` and `C_M[l]` become `C_j[j, l]`, whose first index is a kind.
"""

from collections.abc import Iterable, Sequence

from specbound.theory.logic.statement import Definition
from specbound.theory.logic.terms import Family, Term, function, substitute, var
from specbound.theory.transformer.constants import KINDS

ANY_KIND = var("<j>")
# The constructors of `kind` in Statements.v, and its two functions on kinds.
CONSTRUCTORS = {kind.name: var(f"Kind_{kind.name}") for kind in KINDS}
_OVER_KINDS, _BY_KIND = Family("over_kinds"), Family("by_kind")
OF_THE_LANGUAGE = frozenset(
    [ANY_KIND.symbol, ("over_kinds", 1), ("by_kind", 4), *(each.symbol for each in CONSTRUCTORS.values())]
)


def kind_of(term: Term) -> Term | None:
    """The constructor for a member of a family such as `C_V`."""
    return CONSTRUCTORS.get(term.symbol[0].rpartition("_")[2]) if term.op == "sym" and term.args else None


def indexed_by_kind(term: Term) -> Term:
    parts = tuple(map(indexed_by_kind, term.args))
    kind = kind_of(term)
    if kind is not None:
        return Family(f"{term.symbol[0].rpartition('_')[0]}_j")[(kind, *parts)]
    if term.op == "add" and parts[0].op == "add":
        summand = _common_form([*parts[0].args, parts[1]])
        if summand is not None and ANY_KIND.symbol in summand.free:
            return _OVER_KINDS[function(ANY_KIND, summand)]
    return term.with_args(parts)


def for_any_kind(term: Term) -> Term:
    return substitute(term, {each.symbol: ANY_KIND for each in CONSTRUCTORS.values()})


def _at_each_kind(term: Term) -> list[Term]:
    return [substitute(term, {ANY_KIND.symbol: each}) for each in CONSTRUCTORS.values()]


def _common_form(terms: Sequence[Term]) -> Term | None:
    """The term in `j` that gives these three, if there is one."""
    common = for_any_kind(terms[0])
    return common if _at_each_kind(common) == list(terms) else None


def merged_definitions(definitions: Iterable[Definition]) -> list[Definition]:
    values = {indexed_by_kind(each.symbol): indexed_by_kind(each.value) for each in definitions}
    merged = []
    for symbol in dict.fromkeys(map(for_any_kind, values)):
        if ANY_KIND.symbol not in symbol.free:
            merged.append(Definition(symbol, values[symbol]))
            continue
        each = [values[member] for member in _at_each_kind(symbol)]
        common = _common_form(each)
        merged.append(Definition(symbol, _BY_KIND[(ANY_KIND, *each)] if common is None else common))
    return merged


def merged_hypotheses(hypotheses: Iterable[Term]) -> list[Term]:
    """A hypothesis on one kind of matrix must be there for all three."""
    stated = list(map(indexed_by_kind, hypotheses))
    merged = list(dict.fromkeys(map(for_any_kind, stated)))
    if {each for fact in merged for each in _at_each_kind(fact)} != set(stated):
        raise ValueError("the hypotheses differ between the kinds of matrix")
    return merged

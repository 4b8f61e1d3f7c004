"""Well-formedness: names, sorts and arguments are those that the signature allows."""

import re
from collections.abc import Iterable
from functools import lru_cache, partial

from specbound.checks.kernel.proof import Malformed, demand
from specbound.theory.logic.signature import IllSorted, sort_of
from specbound.theory.logic.sorts import CLAIM, FORMULA, REAL, Sort, Sorts, filled, fits
from specbound.theory.logic.terms import Symbol, Term
from specbound.theory.logic.work import spend

MAX_INDICES = 16
_NAME = re.compile(r"[^\W\d][\w']{0,99}")
_VALUE_SORT = re.compile(rf"((set|law) of ){{0,4}}(?!({FORMULA}|{CLAIM})$)[a-z_]{{1,30}}")
_require = partial(demand, failure=Malformed)


@lru_cache(maxsize=1 << 16)
def _check_labels(term: Term) -> None:
    named = term.op in ("sym", "lambda", "forall")
    _require(
        bool(_NAME.fullmatch(term.name)) if named else not term.name, f"{term.name!r} is not a valid name"
    )
    if term.op == "forall":
        _require(term.value in range(MAX_INDICES + 1), "a bound family has an invalid number of indices")
    else:
        _require(term.op == "num" or term.value == 0, f"{term.op} carries no value")
    _require(term.op != "sym" or len(term.args) <= MAX_INDICES, f"{term.name} has too many indices")
    if term.sorts:
        _require(named and len(term.sorts) == term.symbol[1] + 1, f"{term.op} has the wrong number of sorts")
        # A symbol may stand for a formula, but no function takes one.
        is_predicate = term.op != "lambda" and term.sorts[-1] == FORMULA
        values = term.sorts[:-1] if is_predicate else term.sorts
        _require(all(map(_VALUE_SORT.fullmatch, values)), f"{term.name} has an invalid sort")
    for argument in term.args:
        _check_labels(argument)


def check_sort(term: Term, sort: Sort) -> None:
    _check_labels(term)
    try:
        found = sort_of(term)
    except IllSorted as error:
        raise Malformed(str(error)) from None
    _require(found == sort, f"expected a {sort}, got a {found}")


def check_replacement(term: Term, binder: Term) -> None:
    """A replacement for a symbol is a value under one function for each index."""
    check_sort(term, " -> ".join(binder.symbol_sorts))


def check_claim(claim: Term) -> None:
    if claim.op == "chain":
        _check_labels(claim)
        _require(len(claim.args) > 0, "a chain is empty")
        for link in claim.args:
            check_sort(link, CLAIM if link.op == "lesssim" else FORMULA)
    elif claim.op in ("lesssim", "increasing", "decreasing"):
        check_sort(claim, CLAIM)
        moving = claim.args[1]
        is_member = moving.op == "sym" and all(moving.symbol not in index.free for index in moving.args)
        is_real = all(sort == REAL for sort in moving.sorts)
        _require(claim.op == "lesssim" or (is_member and is_real), "expected a variable")
    else:
        check_sort(claim, FORMULA)


def symbols_of(terms: Iterable[Term]) -> dict[Symbol, Sorts]:
    """The free symbols with their sorts, which must be the same in all the terms."""
    found: dict[Symbol, Sorts] = {}
    for term in terms:
        spend(1 + len(term.free) // 4)
        for symbol in term.free:
            sorts = term.declared.get(symbol, ())
            if found.setdefault(symbol, sorts) != sorts:
                raise Malformed(f"{symbol[0]} is used with two different sorts")
    return found


def at_sorts(term: Term, chosen: dict[Sort, Sort]) -> Term:
    """A law with sorts in place of its variables for sorts."""
    sorts = tuple(filled(sort, chosen) for sort in term.sorts)
    return Term(term.op, tuple(at_sorts(each, chosen) for each in term.args), term.name, term.value, sorts)


def sorts_chosen(law: Term, instance: Term) -> dict[Sort, Sort]:
    """The sorts that an instance of the law has put for its variables, read off their leading binders."""
    chosen: dict[Sort, Sort] = {}
    while law.op == instance.op == "forall":
        for pattern, sort in zip(law.sorts, instance.symbol_sorts, strict=False):
            fits(pattern, sort, chosen)
        law, instance = law.args[0], instance.args[0]
    return chosen

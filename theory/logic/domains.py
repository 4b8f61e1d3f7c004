"""The conditions under which a term has a value. Part of the trusted base.

The logic is total, so `1/0` is some number. A claim is nevertheless proved only together with
obligations which show that no such value is ever used.
"""

from collections.abc import Iterator

from specbound.theory.logic.signature import operator
from specbound.theory.logic.terms import Term, apply, forall, fresh_variable, implies
from specbound.theory.logic.work import spend


def _function_obligations(term: Term, function: Term) -> Iterator[Term]:
    if term.op in ("continuous", "derivative"):
        yield from obligations(apply(function, term.args[1]))
        return
    variable = fresh_variable(function, term.free)
    inside = operator(term.op).visits(variable, *term.args)
    for obligation in obligations(apply(function, variable)):
        yield forall([variable], inside, obligation)


def obligations(term: Term) -> list[Term]:
    """Formulas which together say that the term is defined, those of inner subterms first."""
    if term.op in ("forall", "lambda"):
        inner = obligations(term.args[0])
        return [Term("forall", (each,), term.name, term.value, term.sorts) for each in inner]
    if term.op in ("implies", "and"):
        guarded = [implies(term.args[:1], each) for each in obligations(term.args[1])]
        return guarded if term.op == "implies" else [*obligations(term.args[0]), *guarded]
    found = [each for argument in term.args if argument.op != "lambda" for each in obligations(argument)]
    spend(2 + len(found) // 4)
    if term.op not in ("sym", "chain"):
        found += operator(term.op).domain(*term.args)
    for argument in term.args:
        found += _function_obligations(term, argument) if argument.op == "lambda" else ()
    return list(dict.fromkeys(found))

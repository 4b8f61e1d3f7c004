"""Problems without quantifiers or families, each of whose points is a point of the given problem.

Variables in indices and limits get small integer values, sums are written out, and each `C[2]` that
remains becomes a variable of that name. `C[else]` is the value at every index not listed.
"""

import math
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import islice, product
from typing import NamedTuple

from specbound.checks.refutation.isolation import tidy
from specbound.checks.refutation.witnesses import Witness, at
from specbound.numerics.terms.rigorous import Truth, Undecided, Undefined, truth
from specbound.numerics.terms.rigorous.formulas import bounded_range
from specbound.numerics.terms.rigorous.values import Evaluator
from specbound.theory.logic.problem import Problem
from specbound.theory.logic.statement import Definition, expand
from specbound.theory.logic.terms import Term, apply, as_term, fresh_name, generic, substitute, subterms, var

_SIZES = (1, 2, 3, 0, 5)
_MOST_INSTANCES = 12
# What stops this many sizes that the assumptions allow is most likely no matter of size.
_MOST_FAILURES = 40
_LONGEST = 40
_ELSE = var("else")


class Instance(NamedTuple):
    problem: Problem
    fixed: Witness


def instances(problem: Problem) -> list[Instance]:
    problem = _without_definitions(_opened(problem))
    parts = [part for formula in (problem.claim, *problem.assume) for part in subterms(formula)]
    if not any(part.op == "forall" or (part.op == "sym" and part.args) for part in parts):
        return [Instance(problem, {})]
    free = problem.free
    names = sorted({name for term in _discrete(parts) for name, arity in term.free & free if not arity})
    choices = sorted(
        islice(product(_SIZES, repeat=len(names)), 4000), key=lambda c: sum(map(_SIZES.index, c))
    )
    on_sizes = [each for each in problem.assume if each.free <= {(name, 0) for name in names}]
    found: list[Instance] = []
    failures = 0
    for sizes in choices:
        fixed = dict(zip(names, map(as_term, sizes), strict=True))
        if all(_may_hold(each, *[(name, fixed[name]) for name, _ in each.free]) for each in on_sizes):
            instance = _instance(problem, fixed)
            found += [] if instance is None else [instance]
            failures += instance is None
        if len(found) == _MOST_INSTANCES or failures == _MOST_FAILURES:
            break
    return found


@lru_cache(maxsize=1024)
def _may_hold(formula: Term, *sizes: tuple[str, Term]) -> bool:
    return truth(at(formula, dict(sizes)), {}) is not Truth.FALSE


def _opened(problem: Problem) -> Problem:
    """The variables and premises of a quantified claim join those of the problem."""
    claim, assume = problem.claim, problem.assume
    while claim.op in ("forall", "implies"):
        if claim.op == "implies":
            claim, assume = claim.args[1], (*assume, claim.args[0])
        else:
            name = fresh_name(claim.name, claim.free.union(*[formula.free for formula in assume]))
            claim = substitute(claim.args[0], {claim.symbol: generic(name, int(claim.value))})
    return Problem(claim, assume, problem.constants)


def _without_definitions(problem: Problem) -> Problem:
    """Write out each family that an assumption defines at all indices."""
    for formula in problem.assume:
        indices: list[Term] = []
        body = formula
        while body.op == "forall" and not body.value:
            indices, body = [*indices, var(body.name)], body.args[0]
        if indices and body.op == "eq" and body.args[0].name not in problem.constants:
            symbol, value = body.args
            distinct = len(set(indices)) == len(indices)
            if (
                symbol.op == "sym"
                and symbol.args == (*indices,)
                and distinct
                and symbol.symbol not in value.free
                and not _moves(problem.claim, symbol)
            ):
                definition = [Definition(symbol, value)]
                assume = tuple(expand(other, definition) for other in problem.assume if other is not formula)
                return _without_definitions(
                    Problem(expand(problem.claim, definition), assume, problem.constants)
                )
    return problem


def _moves(claim: Term, member: Term) -> bool:
    return claim.op in ("increasing", "decreasing") and claim.args[1].symbol == member.symbol


def _discrete(parts: Iterable[Term]) -> Iterator[Term]:
    for part in parts:
        if part.op in ("sym", "sum", "product"):
            yield from part.args if part.op == "sym" else part.args[1:]
        elif part.op == "forall":
            yield from (premise for premise in _premises(part) if not _entries([premise]))


def _premises(formula: Term) -> Iterator[Term]:
    while formula.op in ("forall", "implies"):
        yield from formula.args[:-1]
        formula = formula.args[-1]


def _entries(formulas: Iterable[Term]) -> list[Term]:
    return [part for formula in formulas for part in subterms(formula) if part.op == "sym" and part.args]


def _instance(problem: Problem, fixed: Witness) -> Instance | None:
    if any(_moves(problem.claim, var(name)) for name in fixed):
        return None
    unbounded: list[Term] = []
    try:
        claim = _written_out(at(problem.claim, fixed))
        assume = [part for formula in problem.assume for part in _ground(at(formula, fixed), unbounded)]
        indices = dict.fromkeys(entry.args[0] for entry in _entries([claim, *assume]) if len(entry.args) == 1)
        for formula in unbounded:
            assume += _everywhere(formula, indices)
        flat = [_flattened(formula) for formula in (claim, *assume)]
    except Undecided:
        return None
    if any(not formula.free and truth(formula, {}) is not Truth.TRUE for formula in flat[1:]):
        return None
    # A constant that may depend on a family may depend on each of its entries.
    entries = {
        name for formula in flat for name, _ in formula.free if name.split("[")[0] in problem.constants
    }
    return Instance(Problem(flat[0], tuple(flat[1:]), (*problem.constants, *sorted(entries))), fixed)


def _ground(formula: Term, unbounded: list[Term] | None) -> list[Term]:
    """Formulas that imply this one, apart from those that it adds to `unbounded`."""
    if formula.op == "implies":
        premise = formula.args[0]
        idle = not premise.free and truth(premise, {}) is Truth.FALSE
        return [] if idle else _ground(formula.args[1], unbounded)
    if formula.op != "forall":
        return [_written_out(formula)]
    try:
        cases = bounded_range(formula, Evaluator({}))
    except (Undecided, Undefined, KeyError):
        if unbounded is None:
            raise Undecided from None
        unbounded.append(formula)
        return []
    if len(cases) > _LONGEST:
        raise Undecided
    bodies = (substitute(formula.args[0], {formula.symbol: as_term(k)}) for k in cases)
    return [part for body in bodies for part in _ground(body, unbounded)]


def _everywhere(formula: Term, indices: Iterable[Term]) -> list[Term]:
    """A condition on the entries at one index holds everywhere if it does at those listed and at `else`."""
    conclusion = formula.args[0]
    while conclusion.op == "implies":
        conclusion = conclusion.args[1]
    elsewhere = _flattened(substitute(conclusion, {formula.symbol: _ELSE}))
    if formula.value or conclusion.op == "forall" or _ELSE.symbol in elsewhere.free | formula.free:
        raise Undecided
    if any(entry.args != (var(formula.name),) for entry in _entries([formula])):
        raise Undecided
    bodies = (substitute(formula.args[0], {formula.symbol: index}) for index in indices)
    return [elsewhere, *[part for body in bodies for part in _ground(body, None)]]


def _written_out(term: Term) -> Term:
    if term.op in ("sum", "product") and _entries([term]):
        low, high = (_number(_written_out(limit)) for limit in term.args[1:])
        if low.denominator != 1 or high.denominator != 1 or high - low > _LONGEST:
            raise Undecided
        values = [_written_out(apply(term.args[0], as_term(k))) for k in range(int(low), int(high) + 1)]
        return sum(values, as_term(0)) if term.op == "sum" else math.prod(values, start=as_term(1))
    if term.op == "sym":
        return term.with_args(as_term(_number(index)) for index in term.args)
    return term.with_args(map(_written_out, term.args))


def _number(term: Term) -> Fraction:
    value = tidy(term)
    if value.op != "num":
        raise Undecided
    return value.value


def _flattened(term: Term) -> Term:
    if term.op == "sym" and term.args:
        if not all(index.op == "num" or index is _ELSE for index in term.args):
            raise Undecided
        return var(f"{term.name}[{', '.join(map(repr, term.args))}]")
    return term.with_args(map(_flattened, term.args))

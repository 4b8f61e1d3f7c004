"""What an author takes for granted at a step, and the signs that are only worth suggesting."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from specbound.checks.claims.papers.choices import Choice
from specbound.checks.claims.papers.premises import indices_in
from specbound.theory.logic.conventions import conclusion_of
from specbound.theory.logic.domains import obligations
from specbound.theory.logic.terms import (
    COMPARISONS,
    Term,
    as_term,
    canonical,
    forall,
    fresh_name,
    integer,
    node,
    substitute,
    subterms,
    var,
)

_SUMS = ("sum", "total", "product", "range")
_CONVERGENCE = ("summable", "integrable")
_ZERO = as_term(0)


def granted(choice: Choice, sizes: Iterable[Term]) -> tuple[Term, ...]:
    """The claim is defined, a sum up to `n` has a term, and an index is one of those that its family has."""
    claim = choice.claim
    counts = [
        part.args[-2] <= part.args[-1]
        for part in subterms(claim)
        if part.op in _SUMS
        and part.args[-2].op == "num"
        and part.args[-2].value <= 1
        and part.args[-1].op == "sym"
        and part.args[-1].free <= claim.free
    ]
    counts += [as_term(1) <= size for size in sizes if size.free <= claim.free]
    conditions = [*definedness(claim), *_presupposed(choice), *counts, *_ranges_of_indices(choice)]
    known = {_facing(formula) for formula in choice.formulas}
    simplest = _strengthened([each for each in dict.fromkeys(conditions) if each.free], known)
    return tuple(dict.fromkeys(each for each in simplest if _facing(each) not in known))


def _facing(formula: Term) -> Term:
    mirrored = {"ge": "le", "gt": "lt"}.get(formula.op)
    return canonical(node(mirrored, *formula.args[::-1]) if mirrored else formula)


@lru_cache(maxsize=1 << 12)
def definedness(formula: Term) -> list[Term]:
    """That the formula has a value, in the simplest conditions."""
    conditions = (each for each in obligations(formula) if _may_be_granted(conclusion_of(each)))
    return [part for condition in conditions for part in _elementary(condition)]


def _may_be_granted(condition: Term) -> bool:
    """That a known function converges is a matter of fact, and so is the order of an integral's limits."""
    if condition.op not in _CONVERGENCE:
        return True
    function, *limits = condition.args
    is_unknown = any(
        part.op in ("sym", "gradient") and part.args and function.symbol in part.free
        for part in subterms(function)
    )
    is_in_order = all(limit.op == "num" for limit in limits) and limits[0].value <= limits[-1].value
    return is_unknown and is_in_order


def _elementary(condition: Term) -> Iterator[Term]:
    """`2*a*b != 0` is `a != 0` and `b != 0`, which a reader and the prover both take in faster."""
    if condition.op == "forall":
        inner = condition
        while inner.op in ("forall", "implies") and (inner is condition or inner.op == "implies"):
            inner = inner.args[-1]
        for part in _elementary(inner):
            yield _in_place_of(inner, part, condition) if condition.symbol in part.free else part
        return
    term = condition.args[0] if condition.op == "ne" and condition.args[1] is _ZERO else None
    if term is None:
        yield condition
    elif term.op in ("mul", "div", "neg", "abs") or term.op == "pow" and _is_nonzero_number(term.args[1]):
        for factor in term.args[: 1 + (term.op == "mul")]:
            yield from _elementary(node("ne", factor, 0))
    elif term.op == "sqrt":
        yield _ZERO < term.args[0]
    elif term.op != "exp":
        yield condition


def _is_nonzero_number(term: Term) -> bool:
    return term.op == "num" and term.value != 0


def _in_place_of(old: Term, new: Term, formula: Term) -> Term:
    if formula is old:
        return new
    return formula.with_args([*formula.args[:-1], _in_place_of(old, new, formula.args[-1])])


def _presupposed(choice: Choice) -> Iterator[Term]:
    """A hypothesis about `1/sqrt(n)` presupposes that the `n` of the claim is positive."""
    for premise in choice.premises:
        if premise.facts and premise.formula.op in COMPARISONS:
            for condition in definedness(premise.formula):
                is_plain = all(
                    side.op == "num" or side.op == "sym" and not side.args for side in condition.args
                )
                if is_plain and condition.op in ("le", "lt", "ne") and condition.free <= choice.claim.free:
                    yield condition


def _strengthened(conditions: list[Term], known: set[Term]) -> Iterator[Term]:
    """With `0 <= a`, the condition `a != 0` is `0 < a`, which then says all."""
    held = known | set(map(_facing, conditions))
    for condition in conditions:
        term = next((side for side in condition.args if side is not _ZERO), _ZERO)
        positive, weaker = _ZERO < term, (node("ne", term, 0), _ZERO <= term)
        if condition.op not in ("ne", "le") or condition not in weaker:
            yield condition
        elif canonical(positive) in held or held.issuperset(map(canonical, weaker)):
            yield positive
        else:
            yield condition


def _ranges_of_indices(choice: Choice) -> Iterator[Term]:
    constrained = frozenset().union(
        *[each.formula.free for each in choice.premises if not indices_in(each.formula)]
    )
    for index, families in indices_in(choice.claim).items():
        for premise in choice.premises if index.symbol not in constrained else ():
            binder = premise.formula
            if (
                binder.op == "forall"
                and not premise.is_general
                and families & indices_in(binder.args[0]).get(var(binder.name), set())
            ):
                yield from (
                    substitute(guard, {binder.symbol: index})
                    for guard in _guards(binder.args[0])
                    if guard.free <= binder.free | {binder.symbol}
                    and not any(arity for _, arity in guard.free)
                )


def _guards(formula: Term) -> Iterable[Term]:
    while formula.op == "implies":
        yield formula.args[0]
        formula = formula.args[1]


def positive(choice: Choice, families: bool = False) -> tuple[Term, ...]:
    """That the numbers whose sign no hypothesis gives are positive, as most of a paper's constants are."""
    stated = [conclusion_of(each.formula) for each in choice.premises if each.facts]
    signed = {
        side.symbol for each in stated if each.op in COMPARISONS for side in each.args if side.op == "sym"
    }
    signed.update(*[each.free for each in stated if each.op in COMPARISONS and len(each.free) == 1])
    real = choice.claim.free - signed - choice.claim.declared.keys()
    found = [var(name) > 0 for name, arity in sorted(real) if not arity]
    members = (
        part for part in subterms(choice.claim) if part.op == "sym" and part.args and part.symbol in real
    )
    found += [part > 0 for part in members if part.free <= choice.claim.free and indices_in(part)]
    for whole in subterms(choice.claim) if families else ():
        if whole.op in ("sum", "product") and whole.free <= choice.claim.free:
            index, (_, low, high) = var(fresh_name("i", choice.claim.free)), whole.args
            summed = (Term("sym", (index,), name) for name, arity in sorted(whole.free & real) if arity == 1)
            found += [
                forall([index], [integer(index), low <= index, index <= high], each > 0) for each in summed
            ]
    return tuple(dict.fromkeys(found))

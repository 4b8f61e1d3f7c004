"""Proving a formula by proving a more general one, in which a term has become a variable."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from itertools import permutations
from math import comb, prod

from specbound.checks.kernel.expansion import MAX_EXPONENT
from specbound.checks.tactics.algebra import hypotheses, scopes
from specbound.checks.tactics.core import matching, subgoals
from specbound.checks.tactics.core.context import Context, remembered
from specbound.checks.tactics.core.facts import (
    Fact,
    assumed,
    combine,
    flipped,
    instantiate,
    introduce,
    prefix,
    whole_number,
)
from specbound.checks.tactics.core.polynomials import TooLarge
from specbound.theory.logic.signature import is_natural_literal
from specbound.theory.logic.terms import Term, as_term, eq, forall, integer, node, subterms

# From this exponent on, the power of a sum is better left unexpanded.
_LARGE_EXPONENT = 12
# Numbers of terms: more than a goal of the search may have, and more than is worth computing.
_LONG_EXPANSION, _HOPELESS_EXPANSION = 120, 3_000

Closer = Callable[[Fact], Fact]


def with_variable_for(ctx: Context, subterm: Term) -> tuple[Context, Closer]:
    """A context in which the term is rewritten to a new variable, and the way back out of it."""
    name = ctx.fresh("v")
    equation, inner = assumed(eq(name, subterm)), ctx.child()
    inner.symbols |= {name.symbol}

    def close(fact: Fact) -> Fact:
        general = introduce(forall([name], [equation.formula], fact.formula), [equation], fact)
        return instantiate(general, [subterm], [combine(eq(subterm, subterm))])

    return hypotheses.rewriting(hypotheses.with_sign_of(inner, equation), flipped(equation)), close


def large_exponents(formula: Term) -> list[Term]:
    powers = [term for term in subterms(formula) if term.op == "pow" and is_natural_literal(term.args[1])]
    of_sums = [term for term in powers if any(part.op in ("add", "sub") for part in subterms(term.args[0]))]
    return list(dict.fromkeys(term.args[1] for term in of_sums if term.args[1].value >= _LARGE_EXPONENT))


def is_too_large_to_expand(formula: Term) -> bool:
    return any(exponent.value > MAX_EXPONENT for exponent in large_exponents(formula))


def _replaced(term: Term, old: Term, new: Term) -> Term:
    return new if term is old else term.with_args(_replaced(argument, old, new) for argument in term.args)


def by_symbolic_exponent(ctx: Context, formula: Term, depth: float) -> Fact | None:
    """Write a large literal exponent as an integer that is bounded by it from both sides."""
    literal, name = large_exponents(formula)[0], ctx.fresh("exponent")
    pinned = [integer(name), literal <= name, name <= literal]
    with suppress(TooLarge), ctx.effort.setting(may_induct=False):
        if general := ctx.prover(ctx, forall([name], pinned, _replaced(formula, literal, name)), depth):
            same = combine(literal <= literal)
            return instantiate(general, [literal], [whole_number(literal), same, same])
    return None


def _length_expanded(term: Term) -> int:
    """A bound on the number of its terms, once it is multiplied out."""
    if term.op == "pow" and is_natural_literal(term.args[1]):
        length = _length_expanded(term.args[0])
        return comb(length + int(term.args[1].value) - 1, length - 1)
    lengths = map(_length_expanded, term.args)
    return sum(lengths) if term.op in ("add", "sub", "neg") else prod(lengths) if term.op == "mul" else 1


def _outermost_powers(term: Term) -> list[Term]:
    """Those of sums, with a literal exponent."""
    if term.op == "pow" and _length_expanded(term) > 1:
        return [term]
    inner = [argument for argument in term.args if argument.op not in ("lambda", "forall")]
    return [power for argument in inner for power in _outermost_powers(argument)]


def has_long_power(formula: Term) -> bool:
    return any(_length_expanded(power) > _LONG_EXPANSION for power in _outermost_powers(formula))


def is_far_too_long(formula: Term) -> bool:
    return any(_length_expanded(side) > _HOPELESS_EXPANSION for side in formula.args)


@remembered()
def _with_bases_named(ctx: Context, formula: Term) -> tuple[Term, list[Term], list[Fact]]:
    """The general formula, and the values and premises that make it this one."""
    bases = dict.fromkeys(power.args[0] for power in _outermost_powers(formula))
    names = {base: ctx.fresh(f"base{position}") for position, base in enumerate(bases)}
    premises, facts = [], []
    for small, large in permutations([*names, as_term(0), as_term(1)], 2):
        for relation in ("lt", "le") if small in names or large in names else ():
            with ctx.effort.setting(frugal=True):
                fact = subgoals.deepening(ctx, node(relation, small, large), 0)
            if fact:
                premises.append(node(relation, names.get(small, small), names.get(large, large)))
                facts.append(fact)
                break
    for base in sorted(names, key=lambda base: -base.size):
        formula = _replaced(formula, base, names[base])
    return forall(list(names.values()), premises, formula), list(names), facts


def by_naming_bases(ctx: Context, formula: Term, depth: float) -> Fact | None:
    """Keep of the base of each power only how it compares with 0, 1 and the others."""
    with suppress(TooLarge):
        general, bases, premises = _with_bases_named(ctx, formula)
        if fact := ctx.prover(ctx, general, depth):
            return instantiate(fact, bases, premises)
    return None


def moving_member(formula: Term) -> tuple[Term, Term] | None:
    """`s[1]` and `t[1]`, if the formula is about a family t that equals s at every other index."""
    for premise in prefix(formula)[1]:
        bound, guards, agreement = prefix(premise)
        if len(bound) == 1 and [guard.op for guard in guards] == ["ne"] and agreement.op == "eq":
            index, place = guards[0].args
            if all(side.op == "sym" and side.args == (index,) for side in agreement.args):
                return agreement.args[1].with_args([place]), agreement.args[0].with_args([place])
    return None


@remembered()
def _around_member(
    ctx: Context, formula: Term, members: tuple[Term, Term]
) -> tuple[Context, Term, list[Closer]]:
    cutting = ctx.child(None)
    cutting.singled_out = {member.symbol: member.args[0] for member in members}
    cutting.normal_forms = {
        term: entry for term, entry in ctx.normal_forms.items() if members[0].symbol not in term.free
    }
    opened = scopes.opened(cutting, formula)
    inner, closers = opened.ctx, [opened.close]
    for member in members:
        inner = hypotheses.extend(inner, list(matching.instances(inner, member)))
        inner, close = with_variable_for(inner, member)
        closers.insert(0, close)
    return inner, opened.conclusion, closers


def by_one_member(ctx: Context, formula: Term, depth: float) -> Fact | None:
    """Cut each sum and product around the member that moves, which leaves a claim about two numbers."""
    members = moving_member(formula)
    if members is None or depth == subgoals.EVIDENT:
        return None
    inner, conclusion, closers = _around_member(ctx, formula, members)
    fact = ctx.prover(inner, conclusion, depth)
    for close in closers:
        fact = fact and close(fact)
    return fact

"""From a step's premises to a job: which sets of them to try, and where a witness would mean something."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from specbound.checks.claims.papers.jobs import Candidate, Job
from specbound.checks.claims.papers.premises import Premise, Premises, bearing_on, indices_in
from specbound.theory.logic.conventions import conclusion_of, presumptions
from specbound.theory.logic.domains import obligations
from specbound.theory.logic.problem import Problem
from specbound.theory.logic.terms import (
    COMPARISONS,
    Term,
    as_term,
    canonical,
    forall,
    fresh_name,
    function,
    integer,
    node,
    substitute,
    subterms,
    var,
)
from specbound.theory.syntax.documents.context import PaperFact
from specbound.theory.syntax.documents.context.definitions import Rewriter
from specbound.theory.syntax.source import ReadError

_MOST_EARLIER = 5
_GAMMA = ("Gamma", 1)
_ARITHMETIC = (
    "num",
    "add",
    "sub",
    "mul",
    "div",
    "neg",
    "pow",
    "lambda",
    "forall",
    "implies",
    "le",
    "lt",
    "ge",
    "gt",
    "eq",
    "plus",
    "minus",
    "scale",
)
_SUMS = ("sum", "total", "product", "range")


@lru_cache(maxsize=1 << 12)
def _presumed(formula: Term) -> list[Term]:
    return presumptions([formula])


_obligations = lru_cache(maxsize=1 << 8)(obligations)


@dataclass(frozen=True)
class Choice:
    """A claim with premises. `definitions` are those that were written out in the claim."""

    claim: Term
    premises: tuple[Premise, ...]
    definitions: tuple[PaperFact, ...] = ()

    @property
    def facts(self) -> list[PaperFact]:
        return [*self.definitions, *(fact for premise in self.premises for fact in premise.facts)]

    @cached_property
    def formulas(self) -> tuple[Term, ...]:
        listed = [premise.formula for premise in self.premises]
        return tuple(
            dict.fromkeys([*listed, *(each for term in (self.claim, *listed) for each in _presumed(term))])
        )


@dataclass(frozen=True)
class Plan:
    """`choices` go with the job's candidates. A witness must meet `region`, but not what is `left_out`."""

    job: Job
    choices: tuple[Choice, ...]
    region: Choice
    left_out: tuple[Premise, ...]


def plan(premises: Premises, earlier: Sequence[Premise], constants: tuple[str, ...], seconds: float) -> Plan:
    """Raises `ReadError` if the definitions cannot be written out in the claim."""
    claim = premises.claim
    given = [*premises.given, *premises.recurrences()]
    unfolded = _written_out(premises, claim, given)
    choices = [Choice(claim, _connected(claim, given)), unfolded]
    if any(fact.is_explicit and fact.is_displayed for fact in unfolded.definitions):
        choices.reverse()
    if chosen := _most_relevant(claim, unfolded.claim, earlier):
        choices.append(Choice(claim, _connected(claim, [*given, *chosen])))
        choices.append(_written_out(premises, claim, [*given, *chosen]))
    distinct = {(choice.claim, choice.formulas): choice for choice in reversed(choices)}
    choices = [choice for choice in choices if distinct[choice.claim, choice.formulas] is choice]
    constants = constants if claim.op == "lesssim" else ()
    candidates = tuple(_candidate(choice, constants, premises.sizes) for choice in choices)
    particular = [
        premise
        for premise in earlier
        if not premise.is_general and (premise.is_cited or not premise.facts[0].statement)
    ]
    region, left_out = _without_idle(_written_out(premises, claim, [*given, *particular]))
    job = Job(candidates, _searchable(region, premises, constants), _positive(region, families=True), seconds)
    return Plan(job, tuple(choices), region, left_out)


def _searchable(region: Choice, premises: Premises, constants: tuple[str, ...]) -> Problem | None:
    """None if the claim has a symbol whose values a search cannot make up.

    The gamma function is known at the integers, so with it the search stays on those.
    """
    readings = [premises.meaning, *(premises.readings[fact] for fact in region.definitions)]
    opaque = {name for reading in readings for name in reading.opaque}
    if opaque - {"the function Gamma"}:
        return None
    searched, defined = _candidate(region, constants, premises.sizes), _obligations(region.claim)
    ranges = [each for each in searched.granted if each.op == "integer" or each not in defined]
    claim, assume = region.claim, [*searched.problem.assume, *ranges]
    if opaque:
        arguments = [part.args[0] for part in subterms(claim) if part.op == "sym" and part.symbol == _GAMMA]
        letters = {symbol for argument in arguments for symbol in argument.free & claim.free if not symbol[1]}
        factorial = {_GAMMA: function(var("z"), node("factorial", var("z") - 1))}
        claim, assume = substitute(claim, factorial), [substitute(each, factorial) for each in assume]
        assume += [integer(var(name)) for name, _ in sorted(letters)]
    return replace(searched.problem, claim=claim, assume=tuple(assume))


def _written_out(premises: Premises, claim: Term, listed: Iterable[Premise]) -> Choice:
    rewriter = Rewriter(premises.rules)
    claim = rewriter.written_out(claim)
    definitions = tuple(rewriter.used)
    rewritten = []
    for premise in listed:
        rewriter.used = {}
        with suppress(ReadError):
            formula = rewriter.written_out(premise.formula)
            rewritten.append(replace(premise, formula=formula, facts=(*premise.facts, *rewriter.used)))
    return Choice(claim, _connected(claim, rewritten), definitions)


def _connected(claim: Term, listed: Sequence[Premise]) -> tuple[Premise, ...]:
    """Those that share a symbol with the claim, directly or through each other, and all from comments."""
    always = {each for each in listed if each.is_general or any(fact.is_comment for fact in each.facts)}
    seeds = [claim, *(each.formula for each in always)]
    linked = set(bearing_on(seeds, [each.formula for each in listed]))
    kept = [each for each in listed if each in always or each.formula in linked]
    return tuple({premise.formula: premise for premise in reversed(kept)}.values())[::-1]


@lru_cache(maxsize=1 << 12)
def _features(term: Term) -> set[object]:
    """Its parts that are not arithmetic, whole and by their heads."""
    parts = [part for part in subterms(term) if part.op not in _ARITHMETIC]
    return {canonical(part) for part in parts if part.args} | {
        part.symbol if part.op == "sym" else part.op for part in parts
    }


def _most_relevant(claim: Term, unfolded: Term, earlier: Sequence[Premise]) -> list[Premise]:
    """What the text points to comes first, and then what shares most with the claim."""
    wanted = _features(claim) | _features(unfolded)

    def score(premise: Premise) -> float:
        features = _features(conclusion_of(premise.formula))
        if premise.formula.op == "forall":
            features = {
                feature
                for feature in features
                if feature in wanted or isinstance(feature, str) or feature in premise.formula.free
            }
        return len(features & wanted) / (len(features) + 1) + 0.4 * premise.is_cited

    return [
        premise
        for premise in sorted(earlier, key=score, reverse=True)[:_MOST_EARLIER]
        if score(premise) > 0.4
    ]


def _without_idle(choice: Choice) -> tuple[Choice, tuple[Premise, ...]]:
    """A premise with a function or, if it is a claim, any symbol of its own can mostly be met by that symbol.

    It only slows the search for a witness, as does an earlier line of algebra.
    What the comments assume is always kept.
    """

    def has_other_function(premise: Premise) -> bool:
        is_comment = any(fact.is_comment for fact in premise.facts[:1])
        return not is_comment and any(arity for _, arity in premise.formula.free - choice.claim.free)

    def is_identity(premise: Premise) -> bool:
        formula, is_claim = premise.formula, any(fact.role == "claim" for fact in premise.facts)
        is_compound = formula.op == "eq" and all(side.op != "sym" for side in formula.args)
        return is_claim and is_compound and not any(arity for _, arity in formula.free)

    simple = [each for each in choice.premises if not has_other_function(each) and not is_identity(each)]
    held = _connected(
        choice.claim, [each for each in simple if not any(fact.role == "claim" for fact in each.facts)]
    )
    symbols = choice.claim.free.union(*[premise.formula.free for premise in held])
    ties = [
        each
        for each in simple
        if each.formula.op == "eq"
        and each.formula.args[0].op == "sym"
        and not each.formula.free.isdisjoint(choice.claim.free)
    ]
    kept = _connected(
        choice.claim,
        [each for each in simple if each in held or each in ties or each.formula.free <= symbols],
    )
    left_out = tuple(premise for premise in choice.premises if premise.facts and premise not in kept)
    return replace(choice, premises=kept), left_out


def _candidate(choice: Choice, constants: tuple[str, ...], sizes: Iterable[Term]) -> Candidate:
    assume = choice.formulas
    problem = Problem(
        choice.claim,
        assume,
        tuple(
            name
            for name in constants
            if (name, 0) in choice.claim.free.union(*[each.free for each in assume])
        ),
    )
    known = set(map(canonical, assume))
    granted = [
        each
        for each in dict.fromkeys(
            [
                *_taken_for_granted(choice),
                *(as_term(1) <= size for size in sizes if size.free <= choice.claim.free),
            ]
        )
        if canonical(each) not in known and each.free
    ]
    bounded = {each.args[1] for each in granted if each.op in ("le", "lt")}
    signs = [
        each for each in _positive(choice) if canonical(each) not in known and each.args[0] not in bounded
    ]
    return Candidate(problem, tuple(granted), tuple(signs))


def _taken_for_granted(choice: Choice) -> Iterable[Term]:
    """The claim is defined, a sum up to `n` has a term, and an index is one of those that its family has."""
    claim = choice.claim
    yield from (
        each for each in _obligations(claim) if conclusion_of(each).op not in ("summable", "integrable")
    )
    for part in subterms(claim):
        if (
            part.op in _SUMS
            and part.args[-2].op == "num"
            and part.args[-2].value <= 1
            and part.args[-1].op == "sym"
            and part.args[-1].free <= claim.free
        ):
            yield part.args[-2] <= part.args[-1]
    constrained = frozenset().union(
        *[each.formula.free for each in choice.premises if not indices_in(each.formula)]
    )
    for index, families in indices_in(claim).items():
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


def _positive(choice: Choice, families: bool = False) -> tuple[Term, ...]:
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

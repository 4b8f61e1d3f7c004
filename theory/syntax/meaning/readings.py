"""Reading a side, a relation, a hypothesis or a definition in an environment."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from specbound.theory.logic.objects import is_scalar
from specbound.theory.logic.signature import IllSorted, sort_of
from specbound.theory.logic.sorts import REAL, Sort
from specbound.theory.logic.terms import Term, forall, generic, substitute, subterms
from specbound.theory.syntax.meaning import statements
from specbound.theory.syntax.meaning.arithmetic import Misfit
from specbound.theory.syntax.meaning.building import Builder
from specbound.theory.syntax.meaning.environment import Environment, Resolved
from specbound.theory.syntax.meaning.facts import VALUE, Guess
from specbound.theory.syntax.meaning.known_sorts import slot_of
from specbound.theory.syntax.meaning.scope import NameScope, compared
from specbound.theory.syntax.parsing import Parsed, Side, parse
from specbound.theory.syntax.parsing.tree import Node, bare, is_variable, items_of, letter
from specbound.theory.syntax.source import MAX_DEPTH, MAX_LENGTH, ReadError, Source

_MAX_NAME, _MAX_INDICES = 100, 16
CLAIMS = ("lesssim", "increasing", "decreasing")


@dataclass(frozen=True)
class Reading:
    """`implied` is what the notation takes for granted, to be added to the assumptions.

    `opaque` names what was read as an unknown function. Where there is any, a counterexample means nothing.
    """

    term: Term
    sort: Sort
    guesses: tuple[Guess, ...] = ()
    implied: tuple[Term, ...] = ()
    opaque: tuple[str, ...] = ()


@dataclass(frozen=True)
class ReadHypothesis:
    """`environment` has what it declares, and `subjects` are the stems that it mentions."""

    formulas: tuple[Term, ...]
    environment: Environment
    subjects: frozenset[str]
    guesses: tuple[Guess, ...] = ()
    implied: tuple[Term, ...] = ()
    opaque: tuple[str, ...] = ()


def depth(term: Term) -> int:
    """Counted level by level, since the term may be too deep to recurse into."""
    level, count = {term}, 0
    while level:
        level, count = {arg for parent in level for arg in parent.args}, count + 1
    return count


@contextmanager
def located(source: Source, position: int) -> Iterator[None]:
    try:
        yield
    except RecursionError:
        raise source.too_deep(position) from None
    except (Misfit, IllSorted) as misfit:
        raise source.error(f"sorts do not fit: {misfit}", position, "sorts") from None


def checked(term: Term, source: Source, position: int) -> Term:
    """The term, if it is within the limits of the reader and the kernel."""
    if depth(term) > MAX_DEPTH or term.size > 2 * MAX_LENGTH:
        raise source.too_deep(position)
    for part in subterms(term):
        if len(part.name) > _MAX_NAME or part.op == "sym" and len(part.args) > _MAX_INDICES:
            cause = f"a symbol may have at most {_MAX_NAME} characters and {_MAX_INDICES} indices"
            raise source.error(cause, position, "too large")
    for part in term.args if term.op == "chain" else [term]:
        sort_of(part)
    return term


def for_every_outcome(formula: Term, builder: Builder) -> Term:
    is_open = builder.outcome.symbol in formula.free and formula.op not in CLAIMS
    return forall([builder.outcome], [], formula) if is_open else formula


def _notes(
    terms: Sequence[Term], builder: Builder, scopes: Iterable[NameScope]
) -> tuple[tuple[Guess, ...], tuple[Term, ...], tuple[str, ...]]:
    scopes, implied = list(scopes), builder.implied
    if not all(map(is_scalar, terms)):
        from specbound.theory.logic.conventions import presumptions

        implied = [*implied, *(for_every_outcome(each, builder) for each in presumptions(terms))]
    guesses = [*(guess for scope in scopes for guess in scope.guesses), *builder.guesses]
    opaque = [*(name for scope in scopes for name in scope.opaque), *builder.opaque]
    return tuple(dict.fromkeys(guesses)), tuple(dict.fromkeys(implied)), tuple(dict.fromkeys(opaque))


def read_side(side: Parsed, environment: Environment) -> Reading:
    """An expression. A random value in it is taken at the free outcome."""
    expression, resolver = environment.resolved(side)
    with located(side.source, side.start):
        builder = environment.builder(side, [expression])
        term = checked(builder.value(expression), side.source, side.start)
        return Reading(term, sort_of(term), *_notes([term], builder, [resolver]))


def read_relation(left: Side, kind: str, right: Side, environment: Environment) -> Reading:
    """`kind` is that of a `Sign`. The sides may come from different formulas."""
    try:
        return _relation(left, kind, right, environment)
    except ReadError as error:
        if error.kind != "sorts" or environment.facts.is_strict:
            raise
        try:
            alone = Environment(replace(environment.facts, sorts={}, declared={}, guessed=frozenset()))
            return _kept_apart(_relation(left, kind, right, alone), environment)
        except ReadError:
            raise error from None


def _kept_apart(reading: Reading, environment: Environment) -> Reading:
    """A paper may use a letter with another sort than it has nearby. It is then another symbol."""
    facts, renamed = environment.facts, {}
    for name, count in reading.term.free:
        sorts = reading.term.declared.get((name, count), ())
        usual = [
            facts.declared.get(slot) or facts.sorts.get(slot)
            for slot in ((name, count, place) for place in (*range(count), VALUE))
        ]
        is_random = name in facts.random or name in facts.seems_random
        if is_random or any(
            sort and sort != found for sort, found in zip(usual, sorts or [REAL] * (count + 1), strict=True)
        ):
            initials = "".join(sort[0] for sort in sorts) or "r"
            renamed[name, count] = generic(f"{name.replace(chr(39), '_prime')}_as_{initials}", count, sorts)
    implied = tuple(substitute(formula, renamed) for formula in reading.implied)
    return replace(
        reading,
        term=substitute(reading.term, renamed),
        implied=implied,
        opaque=(*reading.opaque, "a letter with two sorts"),
    )


def _relation(left: Side, kind: str, right: Side, environment: Environment) -> Reading:
    first, resolver = environment.resolved(left, right)
    with located(right.source, right.start):
        if kind in ("in", "notin", "subset") or kind in statements.UNSUPPORTED:
            other = environment.resolver(right, left)
            if right.tree.kind != "list" or len(right.tree.args) > 1:
                raise right.source.error("expected one formula", right.start, "several formulas")
            whole = statements.relation(kind, first, right.tree.args[0], other)
        else:
            second, other = environment.resolved(right, left)
            whole = statements.related(kind, first, second, other)
        builder = environment.builder(left, [whole])
        builder.term(first)
        builder.source = right.source
        term = checked(for_every_outcome(builder.formula(whole), builder), right.source, right.start)
        return Reading(term, sort_of(term), *_notes([term], builder, [resolver, other]))


def read_hypothesis(formula: Parsed | str, environment: Environment) -> ReadHypothesis:
    """A list of statements and declarations."""
    text = parse(formula) if isinstance(formula, str) else formula
    return _hypothesis(text, environment, text.mentions)


def _hypothesis(text: Parsed, environment: Environment, subjects: frozenset[str]) -> ReadHypothesis:
    environment = environment.learning(environment.resolved(text, as_statements=True))
    return _stated(environment.resolved(text, as_statements=True), text, environment, subjects)


def _stated(
    resolved: Resolved, text: Parsed, environment: Environment, subjects: frozenset[str]
) -> ReadHypothesis:
    source = resolved.resolver.source
    with located(source, text.start):
        builder = environment.builder(text, [resolved.expression])
        formulas = [
            checked(for_every_outcome(each, builder), source, text.start)
            for each in builder.formulas(resolved.expression)
        ]
        if any(each.op in CLAIMS for each in formulas):
            raise source.error("an assumption is a comparison, a chain of them or integer(...)", text.start)
        return ReadHypothesis(
            tuple(formulas), environment, subjects, *_notes(formulas, builder, [resolved.resolver])
        )


def quantified(conditions: Parsed | str, formula: Parsed | str, environment: Environment) -> ReadHypothesis:
    """The formula for all values of the variables that the conditions introduce."""
    texts = [part if isinstance(part, str) else part.text for part in (conditions, formula)]
    return read_hypothesis(rf"\forall {texts[0].strip().rstrip(',.')} : {texts[1]}", environment)


def read_definition(
    left: Side, right: Side, environment: Environment, over_indices: bool = False
) -> ReadHypothesis:
    """The equation for all of the left side's arguments, and with `over_indices` for all its indices."""
    head = left.head
    if head is None:
        raise left.source.error("only a symbol can be defined", left.start, "not a definition")
    if head.is_applied:
        environment = environment.declaring(left, function=True)
    elif head.stem in ("e", "pi") and not head.parameters:
        environment = environment.declaring(left, function=False)
    tree = left.tree.args[0]
    symbol = bare(items_of(tree)[0]) if items_of(tree) else bare(tree)
    indices = (
        {bare(index).text for script in symbol.args for index in script.args if is_variable(bare(index))}
        if symbol.kind == "symbol"
        else set()
    )
    names = [
        name
        for name in dict.fromkeys(head.parameters)
        if head.is_pattern and (over_indices or name not in indices)
    ]
    first, second = environment.resolver(left, right), environment.resolver(right, left)
    with (
        located(right.source, right.start),
        first.binding([letter(name, left.start) for name in names]) as variables,
    ):
        second.bound = first.bound
        if right.tree.kind != "list" or len(right.tree.args) > 1:
            raise right.source.error("expected one formula", right.start, "several formulas")
        defined = first.expression(tree)
        statement = compared("eq", defined, second.expression(right.tree.args[0]))
        for variable in reversed(variables):
            statement = Node("forall", variable.position, (variable, statement))
        second.guesses += first.guesses
        defined = defined.args[0] if defined.kind == "component" else defined
        found = environment.builder(right, [statement]).sorts.get(slot_of(defined))
        if found and slot_of(defined) not in environment.facts.sorts:
            environment = Environment(
                replace(environment.facts, sorts={**environment.facts.sorts, slot_of(defined): found})
            )
    return _stated(Resolved(statement, second), right, environment, frozenset({head.stem}))

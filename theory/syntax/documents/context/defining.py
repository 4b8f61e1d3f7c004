"""Telling a definition from a claimed equation, and what a new definition ends."""

from dataclasses import replace

from specbound.theory.syntax.documents.context.facts import PaperFact
from specbound.theory.syntax.documents.context.memory import Memory
from specbound.theory.syntax.documents.context.symbols import (
    DefinedHead,
    defined_head,
    is_marked,
    mentions,
    states_a_sort,
)
from specbound.theory.syntax.documents.roles import Declaration, Utterance


def head_of(utterance: Utterance) -> DefinedHead | None:
    return defined_head(utterance.links[0]) if len(utterance.links) == 1 else None


def is_defined(memory: Memory, head: DefinedHead) -> bool:
    others = (defined_head(old.links[0]) for old in memory.in_force.definitions[head.stem])
    return any(other and (other.is_general or other.name == head.name) for other in others)


def introduces_a_name(memory: Memory, utterance: Utterance, head: DefinedHead) -> bool:
    """Whether a claimed `=` has on its left a symbol of which nothing has been said but its sort and name."""
    in_force, scope, link = memory.in_force, memory.scope, utterance.links[0]
    if head.is_explicit:
        return not (is_marked(link) and is_defined(memory, head))
    if link.sign != "=" or utterance.stance != "asserted" or not head.is_pattern:
        return False
    is_described = any(
        doubt.concern != "mention" and doubt.latex == head.side and not memory.is_alongside(doubt)
        for doubt in in_force.doubts.about(head.stem)
    )
    if is_described and scope.kind == "proof" and not utterance.is_rule:
        return False
    if utterance.is_inferred:
        is_concluded = scope.kind == "statement" or not utterance.is_displayed or bool(utterance.refs)
        if is_concluded or head.is_recursive or in_force.doubts.about(head.stem):
            return False
    elif head.is_successor and utterance.is_rule or head.is_recursive:
        return head.is_member and (utterance.is_rule or not is_defined(memory, head))
    known = in_force.premises.about(head.stem) + in_force.claims.about(head.stem)
    known += (
        [claim for claim in scope.statement.claims if head.stem in claim.mentions] if scope.statement else []
    )
    return not any(map(_says_something, known)) and not is_defined(memory, head)


def _says_something(fact: PaperFact) -> bool:
    is_relation = fact.role in ("hypothesis", "claim") and bool(fact.links)
    return fact.is_comment or is_relation and not states_a_sort(fact.latex)


def define(memory: Memory, utterance: Utterance, head: DefinedHead) -> None:
    in_force = memory.in_force
    # After `Z_i = ...` in the same sentence, `Z_n = ...` is about the last member alone.
    siblings = [
        defined_head(old.links[0])
        for old in in_force.definitions[head.stem]
        if old.serial > memory.sentence_start
    ]
    if not head.is_recursive and any(
        each and each.is_general and each.parameters != head.parameters for each in siblings
    ):
        head = head._replace(parameters=head.arguments, is_pattern=False)
    for old in list(in_force.definitions[head.stem]):
        is_other_case = bool(utterance.conditions and old.conditions) and old.serial > memory.sentence_start
        if not is_other_case and _replaces(head, defined_head(old.links[0])):
            end_definition(memory, old)
    if head.is_whole and not head.is_recursive and utterance.reach not in ("afterthought", "sentence"):
        _end_hypotheses_on(memory, head.stem)
    if head.arguments or head.stem in ("e", "pi"):
        words = Declaration(head.side, function=bool(head.arguments))
        memory.declare(head.side, utterance.place, frozenset([head.stem]), words)
    fact = memory.uttered("definition", utterance, defines=head.stem, is_explicit=head.is_explicit)
    fact.mentions = (fact.mentions - frozenset(head.arguments)) | {head.stem}
    indices = (
        [] if head.is_recursive else [each for each in head.parameters if not _hides_in(memory, each, fact)]
    )
    fact.general = memory.unfixed(fact.mentions - {head.stem}).union(head.arguments, indices)
    if head.is_recursive and (utterance.is_rule or utterance.reach == "scope"):
        fact.general |= {each for each in head.parameters if not _hides_in(memory, each, fact)}
    if not head.is_pattern and head.is_member:
        fact.general -= mentions(head.side)
    memory.paper.context.append(fact)
    in_force.add(fact, "scope" if utterance.reach == "variable" else utterance.reach)


def without_side_remarks(utterance: Utterance, head: DefinedHead) -> tuple[Utterance, list[Utterance]]:
    """In "define f(x) = ax for a > 0", the condition is a hypothesis of its own."""
    remarks = [
        condition
        for condition in utterance.conditions
        if condition.links and head.parameters and mentions(condition.latex).isdisjoint(head.parameters)
    ]
    if utterance.is_displayed:
        return utterance, []
    plain = replace(utterance, role="hypothesis", conditions=())
    own = tuple(condition for condition in utterance.conditions if condition not in remarks)
    return replace(utterance, conditions=own), [
        replace(plain, latex=each.latex, links=each.links) for each in remarks
    ]


def _replaces(new: DefinedHead, old: DefinedHead | None) -> bool:
    if old is None or old.name == new.name:
        return True
    return new.is_general and (old.is_general or not new.is_recursive)


def _hides_in(memory: Memory, index: str, fact: PaperFact) -> bool:
    """Whether the value has a name that was defined at one value of this index."""
    others = memory.in_force.premises.about(index)
    return any(other.defines in fact.mentions and index not in other.general for other in others)


def end_definition(memory: Memory, old: PaperFact) -> None:
    """What was said in terms of the old meaning goes with it."""
    memory.in_force.end(old)
    head = defined_head(old.links[0])
    # A new update for the iterates leaves what is said of them as it is.
    for fact in [] if head and head.is_successor else memory.in_force.premises.about(old.defines, None):
        is_dependent = fact.role in ("hypothesis", "definition") and fact.defines != old.defines
        if is_dependent and fact.serial > old.serial and not fact.is_comment:
            memory.in_force.end(fact)
            memory.doubt(fact)


def _end_hypotheses_on(memory: Memory, stem: str) -> None:
    """What was assumed of a symbol is not inherited by the value that it is given."""
    for fact in memory.in_force.premises.about(stem, None):
        if fact.role == "hypothesis" and not fact.is_comment and not memory.is_alongside(fact):
            memory.in_force.end(fact)
            memory.doubt(fact)

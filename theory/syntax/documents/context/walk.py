"""The walk through a document's blocks, which opens and closes scopes and ties proofs to statements."""

import re
from collections.abc import Collection
from dataclasses import replace
from itertools import zip_longest

from specbound.theory.syntax.documents.context.claiming import Claims
from specbound.theory.syntax.documents.context.facts import Paper, PaperFact, Passage, Statement
from specbound.theory.syntax.documents.context.memory import Memory
from specbound.theory.syntax.documents.context.recording import Recording
from specbound.theory.syntax.documents.context.scopes import TextScope
from specbound.theory.syntax.documents.roles.cues import ALTERNATIVES
from specbound.theory.syntax.documents.source import Omission
from specbound.theory.syntax.documents.structure import Closing, Comment, Document, Label, Opening, Sentence

_SENTENCES_IN_A_PASSAGE = 40
_PROOF_CLAIMS_FOR_A_STATEMENT = 30
_PARAGRAPH_LEVEL = 4
_SAME_SETTING = re.compile(
    r"\b(assumptions?|hypothes[ie]s|conditions?|setting|notations?|as) (\w+ ){0,2}(of|in) (\w+ )?REF"
)
_ENDS_IN_A_FORMULA = re.compile(r"§\d+\W*$")
_ENDS_IN_A_CONDITION = re.compile(
    r"(\b(if|when|whenever|provided|long as|for|where|with|and|that|assum\w+|suppos\w+|let|fix|given|"
    r"satisfying)\b[^§]*|§\d+ ,? ?)§\d+\W*$"
)
_EXCEPTION = re.compile(r"\b(except|without|but|apart|instead)\b")


def paper_of(document: Document) -> Paper:
    walk = _Walk(document)
    for block, following in zip_longest(document.blocks, document.blocks[1:]):
        if isinstance(block, Sentence):
            walk.sentence(
                block, isinstance(following, Sentence) and following.phrase.text.startswith("then ")
            )
        elif isinstance(block, Opening):
            walk.open(block)
        elif isinstance(block, Closing):
            walk.close()
        elif isinstance(block, Label):
            walk.label(block.name)
        else:
            walk.comment(block)
    return walk.memory.paper


class _Walk:
    def __init__(self, document: Document) -> None:
        self.memory = Memory(Paper(omissions=list(document.omissions)))
        self.in_force, self.claims = self.memory.in_force, Claims(self.memory)
        self.statements: dict[str, Statement] = {}
        self.is_skipping = False
        self.sentences_in_passage = 0
        self.last_words = self.last_formula = ""
        if any("included file" in omission.reason for omission in document.omissions):
            self.memory.scope.unsure = "an included file is missing"

    def sentence(self, sentence: Sentence, precedes_then: bool) -> None:
        scope, self.last_words = self.memory.scope, sentence.phrase.text
        self.last_formula = sentence.phrase.maths[-1].latex if sentence.phrase.maths else ""
        if scope.kind in ("section", None):
            self.sentences_in_passage += 1
            if self.sentences_in_passage > _SENTENCES_IN_A_PASSAGE:
                scope.passage, self.sentences_in_passage = Passage(nearby=scope.passage.formulas), 0
        if scope.kind == "statement":
            self._take_hypotheses_of_cited(sentence, scope)
        displays = [math for math in sentence.phrase.maths if math.is_displayed and self.is_skipping]
        skipped = [math for math in displays if math.display == displays[0].display]
        if skipped:
            self.is_skipping = False
            omission = Omission(skipped[0].place, skipped[-1].last_line, "marked with `% skip`", False)
            self.memory.paper.omissions.append(omission)
        is_premise = precedes_then and scope.kind == "statement" and not scope.claims
        is_premise &= not re.search(r"\b(then|moreover|further\w*|hence|thus)\b", sentence.phrase.text)
        Recording(sentence, self.memory, self.claims, is_premise).enter(skipped)

    def _take_hypotheses_of_cited(self, sentence: Sentence, scope: TextScope) -> None:
        """As in "under the assumptions of Theorem 2"."""
        text = sentence.phrase.text
        for name in sentence.phrase.refs:
            if name in self.statements and _SAME_SETTING.search(text) and not _EXCEPTION.search(text):
                self._resume(self.statements[name].facts)
            elif name not in self.claims.assumptions:
                scope.unsure = "its statement refers to another"

    def comment(self, comment: Comment) -> None:
        if comment.kind == "skip":
            self.is_skipping = True
        elif comment.kind == "forget":
            self.in_force.end_everything()
        else:
            self.memory.comment(comment)

    def label(self, name: str) -> None:
        scope = self.in_force.innermost("statement", "assumption", "definition", "proof", "section")
        if scope is not None and scope.kind == "statement" and scope.statement:
            self.statements[name] = scope.statement
            self.claims.labelled[name] = scope.statement.claims
        elif scope is not None:
            scope.labels.append(name)

    def open(self, opening: Opening) -> None:
        self.claims.end_explanation()
        outer, kind = self.memory.scope, opening.kind
        scope = TextScope(kind, outer.passage, opening.level, outer.statement)
        scope.has_alternatives = kind == "list" and bool(ALTERNATIVES.search(self.last_words))
        if kind == "section" and not opening.level:
            outer.reinterpreted.clear()
            self.memory.forget_prose()
        has_own_sorts = kind in ("section", "statement", "remark", "definition", "assumption")
        if has_own_sorts and self.in_force.innermost("proof") is None:
            scope.passage, self.sentences_in_passage = Passage(nearby=outer.passage.formulas), 0
        if kind == "statement":
            scope.statement = Statement(self.memory.next_serial(), scope.passage)
        if kind == "unsure":
            scope.unsure, scope.withholds_claims = (
                "it stands in a conditional whose outcome is not known",
                True,
            )
        self.in_force.scopes.append(scope)
        if kind == "proof":
            self._open_proof(opening, scope, outer)
        if opening.title.maths or kind in ("item", "section") and opening.title:
            Recording(Sentence(opening.title, opening.place), self.memory, self.claims).enter(is_title=True)

    def _open_proof(self, opening: Opening, scope: TextScope, outer: TextScope) -> None:
        lemmas, title = self.claims.lemmas, opening.title
        named = [self.statements.get(name) for name in title.refs if name not in self.claims.assumptions]
        is_last_open = bool(lemmas) and not lemmas[-1].has_proof
        is_under_its_heading = outer.kind == "proof" and outer.is_heading and not named
        if is_under_its_heading and not (is_last_open and lemmas[-1].serial > outer.serial):
            return
        scope.is_heading, scope.serial = bool(opening.level), self.memory.next_serial()
        if named or "of" in title.text.split():
            scope.statement = named[0] if named else None
        else:
            scope.statement = lemmas[-1] if is_last_open else None
        if scope.statement is not None:
            scope.passage, scope.unsure = scope.statement.passage, scope.statement.unsure
            scope.refs += scope.statement.refs
            scope.reinterpreted += scope.statement.reinterpreted
            self._resume(scope.statement.facts)
        elif lemmas or title:
            scope.unsure = "the statement that is being proved was not found"

    def _make_room_for(self, facts: Collection[PaperFact]) -> None:
        self.memory.sentence_start = self.memory.next_serial()
        stems = frozenset().union(*[fact.introduces | {fact.defines} for fact in facts]) - {""}
        self.memory.reintroduce(sorted(stems), keeping=set(facts))

    def _resume(self, facts: list[PaperFact]) -> None:
        self._make_room_for(facts)
        for fact in facts:
            if not self.in_force.holds(fact):
                self.in_force.add(fact, "scope")

    def close(self) -> None:
        self.claims.end_explanation()
        scope = self.in_force.close()
        outer = self.memory.scope
        if scope.kind not in ("proof", "unsure", "aside"):
            for comment in (fact for fact in scope.facts if fact.is_comment):
                self.in_force.add(comment, "scope")
        if scope.kind == "statement" and scope.statement:
            self._close_statement(scope, scope.statement)
        elif scope.kind == "proof" and scope.statement and scope.statement is not outer.statement:
            self._close_proof(scope, scope.statement)
        elif scope.kind != "proof":
            self._keep_what_outlasts(scope)
        if scope.kind in ("proof", "list", "item", "section") and scope.statement is outer.statement:
            outer.claims += scope.claims

    def _close_statement(self, scope: TextScope, statement: Statement) -> None:
        statement.facts += [fact for fact in scope.facts if fact.role != "claim" and not fact.is_comment]
        if not statement.steps and _ENDS_IN_A_FORMULA.search(self.last_words):
            self._withhold_conclusion(statement)
        statement.refs, statement.unsure = scope.refs, scope.unsure
        statement.reinterpreted = scope.reinterpreted
        self.claims.lemmas.append(statement)

    def _withhold_conclusion(self, statement: Statement) -> None:
        """A statement concludes something, and its proof must not assume that."""
        stated = [number for number, fact in enumerate(statement.facts) if fact.links]
        if not stated or (last := statement.facts[stated[-1]]).role != "hypothesis":
            return
        relates_at_the_end = last.latex == self.last_formula and len(last.mentions) > 1
        is_concluded = relates_at_the_end and not _ENDS_IN_A_CONDITION.search(self.last_words)
        if is_concluded or last.is_displayed and last is statement.facts[-1]:
            statement.facts[stated[-1]] = replace(last, role="doubt")

    def _close_proof(self, scope: TextScope, statement: Statement) -> None:
        """A statement is decided from the claims of its proof."""
        statement.has_proof = True
        last = scope.claims[::-1][:_PROOF_CLAIMS_FOR_A_STATEMENT]
        for step in statement.steps:
            step.earlier[:0] = self.claims.as_premises(last, still={*step.claim.given, *statement.facts})
            step.appeals = True

    def _keep_what_outlasts(self, scope: TextScope) -> None:
        facts = [fact for fact in scope.facts if not fact.is_comment]
        for name in scope.labels if scope.kind == "assumption" else ():
            self.claims.assumptions[name] = facts
        defined = frozenset().union(*[fact.mentions for fact in facts if fact.defines])
        kept = dict.fromkeys(fact for fact in facts if self._outlasts(fact, scope, defined))
        self._make_room_for(kept)
        for fact in facts:
            if fact in kept:
                self.in_force.add(fact, "standing" if scope.facts[fact] == "standing" else "scope")
            elif fact.role in ("hypothesis", "definition") and scope.kind != "remark":
                self.memory.doubt(fact)
        # A definition from an earlier section may have lapsed, so it refutes nothing.
        for fact in kept if scope.kind in ("section", "algorithm", "aside") else ():
            if fact.defines:
                self.memory.doubt(fact, frozenset([fact.defines]))

    def _outlasts(self, fact: PaperFact, scope: TextScope, defined: frozenset[str]) -> bool:
        reach, is_in_proof = scope.facts[fact], self.in_force.innermost("proof") is not None
        if scope.kind in ("remark", "unsure") or scope.kind == "aside" and not fact.is_displayed:
            return False
        if scope.kind == "item" and self.memory.scope.has_alternatives:
            return fact.role == "doubt"
        is_listed_hypothesis = (
            scope.kind == "item" and scope.statement and not is_in_proof and not scope.claims
        )
        is_run_in_heading = scope.kind == "section" and scope.level == _PARAGRAPH_LEVEL and reach == "scope"
        if reach == "standing" or scope.kind == "list" or is_listed_hypothesis or is_run_in_heading:
            return not (is_in_proof and fact.role == "hypothesis" and scope.kind == "section")
        if scope.kind == "definition":
            return fact.role != "claim" and fact.mentions <= defined and reach != "sentence"
        return fact.role in ("definition", "declaration", "doubt") and reach == "scope" and not is_in_proof

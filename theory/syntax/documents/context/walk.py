"""The walk through a document's blocks, which opens and closes scopes and ties proofs to statements."""

from specbound.theory.syntax.documents.context.facts import Fact, Paper, Passage, Statement
from specbound.theory.syntax.documents.context.recording import Recorder
from specbound.theory.syntax.documents.context.scopes import Scope
from specbound.theory.syntax.documents.source import Omission
from specbound.theory.syntax.documents.structure import Closing, Comment, Document, Label, Opening, Sentence

_SENTENCES_IN_A_PASSAGE = 40
_PROOF_CLAIMS_FOR_A_STATEMENT = 30


def paper_of(document: Document) -> Paper:
    walk = _Walk(document)
    for block in document.blocks:
        if isinstance(block, Sentence):
            walk.sentence(block)
        elif isinstance(block, Opening):
            walk.open(block)
        elif isinstance(block, Closing):
            walk.close()
        elif isinstance(block, Label):
            walk.label(block.name)
        else:
            walk.comment(block)
    return walk.recorder.paper


class _Walk:
    def __init__(self, document: Document) -> None:
        self.recorder = Recorder(Paper(omissions=list(document.omissions)))
        self.in_force = self.recorder.in_force
        self.statements: dict[str, Statement] = {}
        self.is_skipping = False
        self.sentences_in_passage = 0
        if any("included file" in omission.reason for omission in document.omissions):
            self.in_force.scopes[0].unsure = "an included file is missing"

    def sentence(self, sentence: Sentence) -> None:
        scope = self.in_force.scopes[-1]
        if scope.kind in ("section", None):
            self.sentences_in_passage += 1
            if self.sentences_in_passage > _SENTENCES_IN_A_PASSAGE:
                scope.passage, self.sentences_in_passage = Passage(nearby=scope.passage.formulas), 0
        self._take_hypotheses_of_cited(sentence)
        displays = [math for math in sentence.phrase.maths if math.is_displayed]
        skipped = (
            [math for math in displays if math.display == displays[0].display] if self.is_skipping else []
        )
        if skipped:
            self.is_skipping = False
            omission = Omission(skipped[0].place, skipped[-1].last_line, "marked with `% skip`", False)
            self.recorder.paper.omissions.append(omission)
        self.recorder.sentence(sentence, {link for math in skipped for link in math.links} | set(skipped))

    def _take_hypotheses_of_cited(self, sentence: Sentence) -> None:
        """As in "under the assumptions of Theorem 2"."""
        scope = self.in_force.scopes[-1]
        if scope.kind != "statement":
            return
        for name in sentence.phrase.refs:
            if name in self.statements and self.recorder.takes_over_setting(sentence.phrase.text):
                self._resume(self.statements[name], scope)
            elif name not in self.recorder.assumptions:
                scope.unsure = "its statement refers to another"

    def comment(self, comment: Comment) -> None:
        if comment.kind == "skip":
            self.is_skipping = True
        elif comment.kind == "forget":
            self.recorder.forget_everything()
        else:
            self.recorder.comment(comment)

    def label(self, name: str) -> None:
        scope = self.in_force.innermost("statement", "assumption", "definition", "proof", "section")
        if scope is not None and scope.kind == "statement" and scope.statement:
            self.statements[name] = scope.statement
            self.recorder.labelled[name] = scope.statement.claims
        elif scope is not None:
            scope.labels.append(name)

    def open(self, opening: Opening) -> None:
        outer = self.in_force.scopes[-1]
        scope = Scope(opening.kind, outer.passage, opening.level, outer.statement, unsure=outer.unsure)
        is_in_proof = self.in_force.innermost("proof") is not None
        if opening.kind == "section" and not opening.level:
            self.recorder.forget_prose()
        if opening.kind in ("section", "statement", "remark", "definition", "assumption") and not is_in_proof:
            scope.passage, self.sentences_in_passage = Passage(nearby=outer.passage.formulas), 0
        if opening.kind == "statement":
            scope.statement = Statement(self.recorder.next_serial(), scope.passage)
        if opening.kind == "unsure":
            scope.unsure = "it stands in a conditional whose outcome is not known"
        self.in_force.scopes.append(scope)
        if opening.kind == "proof":
            self._open_proof(opening, scope)
        if opening.title.maths or opening.kind in ("item", "section") and opening.title:
            self.recorder.sentence(Sentence(opening.title, opening.place), set(), is_title=True)

    def _open_proof(self, opening: Opening, scope: Scope) -> None:
        outer, lemmas = self.in_force.scopes[-2], self.recorder.lemmas
        named = [
            self.statements.get(name) for name in opening.title.refs if name not in self.recorder.assumptions
        ]
        if (
            outer.kind == "proof"
            and outer.statement
            and not outer.statement.has_proof
            and not named
            and not outer.facts
        ):
            return
        if named or "of" in opening.title.text.split() and opening.title.text != "proof of concept":
            scope.statement = named[0] if named else None
        else:
            scope.statement = lemmas[-1] if lemmas and not lemmas[-1].has_proof else None
        if scope.statement is not None:
            scope.passage = scope.statement.passage
            scope.refs += scope.statement.refs
            self._resume(scope.statement, scope)
        elif lemmas or opening.title:
            scope.unsure = "the statement that is being proved was not found"

    def _resume(self, statement: Statement, scope: Scope) -> None:
        for fact in statement.facts:
            self.recorder.reintroduce(fact.introduces | ({fact.defines} - {""}), keeping=statement.facts)
        for fact in statement.facts:
            if not self.in_force.holds(fact):
                self.in_force.add(fact, "scope", scope)

    def close(self) -> None:
        scope = self.in_force.close()
        outer = self.in_force.scopes[-1]
        for fact, reach in scope.facts.items():
            if fact.is_comment and scope.kind not in ("proof", "unsure", "aside"):
                self.in_force.add(fact, "scope")
        if scope.kind == "statement" and scope.statement:
            scope.statement.facts += [
                fact for fact in scope.facts if fact.role != "claim" and not fact.is_comment
            ]
            scope.statement.refs += scope.refs
            self.recorder.lemmas.append(scope.statement)
        elif scope.kind == "proof" and scope.statement and scope.statement is not outer.statement:
            scope.statement.has_proof = True
            for step in scope.statement.steps:
                last = reversed(scope.claims[-_PROOF_CLAIMS_FOR_A_STATEMENT:])
                step.earlier[:0] = self.recorder.as_premises(
                    last, still={*step.claim.given, *scope.statement.facts}
                )
                step.appeals = True
        elif scope.kind != "proof":
            self._keep_what_outlasts(scope, outer)
        if scope.kind in ("proof", "list", "item", "section") and scope.statement is outer.statement:
            outer.claims += scope.claims

    def _keep_what_outlasts(self, scope: Scope, outer: Scope) -> None:
        facts = [fact for fact in scope.facts if not fact.is_comment]
        defined = frozenset().union(*[fact.mentions for fact in facts if fact.defines])
        for name in scope.labels if scope.kind == "assumption" else ():
            self.recorder.assumptions[name] = facts
        for fact in facts:
            reach = scope.facts[fact]
            is_listed = (
                scope.kind == "list"
                or scope.kind == "item"
                and outer.statement is not None
                and self.in_force.innermost("proof") is None
                and not scope.claims
            )
            if scope.kind in ("remark", "unsure") or scope.kind == "aside" and not fact.is_displayed:
                is_kept = False
            elif (
                reach == "standing"
                or is_listed
                or scope.kind == "section"
                and scope.level == 4
                and reach == "scope"
            ):
                is_kept = True
            elif scope.kind == "definition":
                is_kept = fact.role != "claim" and fact.mentions <= defined and reach != "sentence"
            else:
                is_kept = (
                    fact.role in ("definition", "declaration", "doubt")
                    and reach == "scope"
                    and self.in_force.innermost("proof") is None
                )
            if is_kept:
                self.recorder.reintroduce(fact.introduces | ({fact.defines} - {""}), keeping=facts)
                self.in_force.add(fact, reach if reach == "standing" else "scope")
            elif fact.role in ("hypothesis", "definition") and scope.kind != "remark":
                self.recorder.doubt(fact)
        if scope.kind in ("section", "algorithm", "aside"):
            self._distrust([fact for fact in facts if fact.defines])

    def _distrust(self, definitions: list[Fact]) -> None:
        """A definition from an earlier section may have lapsed, so it refutes nothing."""
        for fact in definitions:
            self.recorder.doubt(fact, frozenset([fact.defines]))

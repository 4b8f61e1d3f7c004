"""Making facts, and the rules by which a symbol loses its past."""

from collections.abc import Collection, Iterable
from itertools import count
from typing import Any

from specbound.theory.syntax.documents.context.facts import FactRole, Paper, PaperFact, Setting
from specbound.theory.syntax.documents.context.scopes import InForce, TextScope
from specbound.theory.syntax.documents.context.symbols import defined_head, mentions, subject_stems
from specbound.theory.syntax.documents.roles import Declaration, Utterance
from specbound.theory.syntax.documents.roles.subjects import subject_of
from specbound.theory.syntax.documents.roles.utterances import Concern, Reach
from specbound.theory.syntax.documents.source import Place
from specbound.theory.syntax.documents.structure import Comment
from specbound.theory.syntax.parsing import parse_typed


class Memory:
    """Facts are numbered as they are made. Those from `sentence_start` on belong to the sentence at hand."""

    def __init__(self, paper: Paper) -> None:
        self.paper, self.in_force = paper, InForce()
        self._serials, self.sentence_start = count(), 0

    @property
    def scope(self) -> TextScope:
        return self.in_force.scopes[-1]

    def next_serial(self) -> int:
        return next(self._serials)

    def fact(self, role: FactRole, latex: str, place: Place, **fields: Any) -> PaperFact:
        fields.setdefault("last_line", place.line)
        fields["setting"] = Setting(self.scope.passage, self.in_force.declared)
        fields["mentions"] = fields.get("mentions") or mentions(latex)
        return PaperFact(role, latex, place, serial=self.next_serial(), **fields)

    def uttered(self, role: FactRole, utterance: Utterance, **fields: Any) -> PaperFact:
        """The conditions of a claim become hypotheses. Those of anything else bind their variables."""
        if role != "claim":
            conditions = tuple(condition.latex for condition in utterance.conditions)
            subjects = (subject_stems(subject_of(condition) or "") for condition in utterance.conditions)
            stems = mentions(utterance.latex).union(*map(mentions, conditions))
            fields |= {"conditions": conditions, "mentions": stems.difference(*subjects) or stems}
        fields |= {"last_line": utterance.last_line, "links": utterance.links}
        return self.fact(
            role, utterance.latex, utterance.place, is_displayed=utterance.is_displayed, **fields
        )

    def doubt(
        self,
        about: PaperFact,
        stems: frozenset[str] | None = None,
        reach: Reach = "scope",
        concern: Concern = "mention",
    ) -> None:
        """Leave a trace of something that is not in force, but may be meant to be."""
        doubt = self.fact(
            "doubt", about.latex, about.place, mentions=stems or about.mentions, concern=concern
        )
        doubt.is_a_case = reach == "supposition"
        self.in_force.add(doubt, reach)

    def declare(
        self, latex: str, place: Place, stems: frozenset[str], words: Declaration | None = None
    ) -> None:
        """Without `words`, the LaTeX is a formula such as `x \\in \\mathbb{R}^d`."""
        known = self.in_force.premises.about(min(stems)) if stems else []
        is_repeated = any(
            old.role == "declaration" and (old.latex, old.declaration) == (latex, words) for old in known
        )
        if stems and not is_repeated:
            self.in_force.add(
                self.fact("declaration", latex, place, mentions=stems, declaration=words), "scope"
            )

    def is_alongside(self, fact: PaperFact) -> bool:
        """Whether the fact is from the sentence, or the statement, that is being read."""
        statement = self.scope.statement if self.scope.kind == "statement" else None
        return fact.serial > (statement.serial if statement else self.sentence_start)

    def reintroduce(self, stems: Iterable[str], keeping: Collection[PaperFact] = ()) -> None:
        """A symbol that is introduced again loses its past."""
        in_force = self.in_force
        for stem in stems:
            for fact in in_force.premises.about(stem, None) + in_force.doubts.about(stem, None):
                if fact in keeping or self.is_alongside(fact) or self._outlasts(fact, stem):
                    continue
                in_force.end(fact)
                if fact.role != "declaration" and fact.mentions - {stem}:
                    self.doubt(fact, fact.mentions - {stem})

    def _outlasts(self, fact: PaperFact, stem: str) -> bool:
        """An update outlasts the naming of its iterates, and a definition that of its parameters."""
        head = defined_head(fact.links[0]) if fact.defines else None
        is_parameter = fact.defines != stem and not self.in_force.definitions[stem]
        return fact.is_comment or head is not None and (head.is_successor or is_parameter)

    def unfixed(self, stems: frozenset[str]) -> frozenset[str]:
        """The stems that the text has not tied to one value, so that a formula may be meant for all."""
        return frozenset(stem for stem in stems if not self._is_fixed(stem, stems))

    def _is_fixed(self, stem: str, beside: frozenset[str]) -> bool:
        doubts, premises = self.in_force.doubts.about(stem), self.in_force.premises.about(stem)
        is_described = any(
            each.concern == "description" and stem in subject_stems(each.latex) for each in doubts
        )
        is_introduced = any(stem in fact.introduces or fact.defines == stem for fact in premises)
        is_hidden_in_a_name = any(fact.defines in beside and stem not in fact.general for fact in premises)
        return is_described or is_introduced or is_hidden_in_a_name

    def forget_prose(self) -> None:
        for scope in self.in_force.scopes:
            for fact, reach in list(scope.facts.items()):
                if not fact.is_comment and reach != "standing":
                    self.in_force.end(fact)

    def retract(self) -> None:
        """The text takes back a hypothesis, and which one is not known. Under a heading it may be older."""
        is_section = self.scope.kind == "section"
        scopes = [each for each in self.in_force.scopes if each.kind == "section"] if is_section else []
        outer = [fact for each in scopes[:-1] for fact, reach in each.facts.items() if reach == "scope"]
        facts = [*outer, *self.scope.facts]
        for fact in [fact for fact in facts if fact.role == "hypothesis" and not fact.is_comment]:
            is_of_the_statement = self.scope.statement is not None and fact in self.scope.statement.facts
            if not is_of_the_statement:
                self.in_force.end(fact)
                self.doubt(fact)

    def comment(self, comment: Comment) -> None:
        """A comment is the author's own reading of its symbols, so earlier doubts about them are over."""
        stems = parse_typed(comment.text).mentions
        role: FactRole = "hypothesis" if comment.kind == "assume" else "condition"
        definitions = tuple(fact for stem in sorted(stems) for fact in self.in_force.definitions[stem])
        latex = " " * comment.column + comment.text
        fact = self.fact(role, latex, comment.place, mentions=stems, is_comment=True, given=definitions)
        self.in_force.add(fact, "scope")
        self.paper.context.append(fact)
        for stem in stems if role == "hypothesis" else ():
            for doubt in self.in_force.doubts.about(stem, None):
                self.in_force.end(doubt)
                if doubt.mentions - stems:
                    self.doubt(doubt, doubt.mentions - stems)

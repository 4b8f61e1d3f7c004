"""The frames of a sentence: which formulas it assumes, defines and claims."""

import re
from dataclasses import replace
from typing import Any

from specbound.theory.syntax.documents.roles import cues
from specbound.theory.syntax.documents.roles.conclusions import is_conclusion
from specbound.theory.syntax.documents.roles.descriptions import INDEPENDENT
from specbound.theory.syntax.documents.roles.notation import reinterpreted
from specbound.theory.syntax.documents.roles.paraphrases import paraphrased
from specbound.theory.syntax.documents.roles.parts import (
    ASSUMING,
    Part,
    attach_quantifiers,
    parts_of,
    stated_by,
)
from specbound.theory.syntax.documents.roles.plainness import (
    is_of_some_members,
    is_plainly_assumed,
    may_close_a_case,
)
from specbound.theory.syntax.documents.roles.subjects import Description, subject_of
from specbound.theory.syntax.documents.roles.utterances import (
    Concern,
    Reach,
    Role,
    SentenceReading,
    Stance,
    Utterance,
)
from specbound.theory.syntax.documents.structure import Link, Math, Phrase
from specbound.theory.syntax.documents.structure.blocks import ScopeKind
from specbound.theory.syntax.parsing import parse

_QUANTIFIER = re.compile(r"\b(all|any|every|each|arbitrary|whatever|fixed)\b")
_AS_A_NOUN = re.compile(r" (is|are|be|denotes?|has|satisfies|concentrates)\b")
_AFTER_A_NOUN = re.compile(
    r"\b(the|an?) ((?!(that|inequality|fact|identity|bound|formula|relation|equality|estimate) )\w+ ){1,3}$"
)
_SAYS_MORE_OF_ANOTHER = re.compile(
    r"\b(such that|satisf\w+|with|so that|of|on|in|from|to|at|by|where|that)\b"
)
_WORDS_OF_A_CONDITION = re.compile(
    r"\b(for|all|any|every|each|and|if|when|whenever|provided|that|with|such|st|where|integers?|real|"
    r"positive|almost surely|as)\b|§\d+|\W"
)
_GIVES_A_REASON = re.compile(r"\W*(§|(since|because|as|by|using)\b)")
_VALUE_OF_A_LETTER = re.compile(r"\\?[A-Za-z]+ ?= ?[+-]?[\w\\.^*{}]{1,8}")
_COUNTS = re.compile(rf" ({cues.COUNTED})\b")
_OPENS_A_CLAUSE = re.compile(r"(^|\b(clearly|obviously|also|moreover|furthermore|indeed|now|but) (, )?)$")
_NEW_MEANING = re.compile(r"(^(now )?(replace|rescale|redefine)|\bfrom (here|now) on( ,)?) $")
# "For any such u" and "for every u as above", with `@` for the symbol.
_NARROWED_BY_A_POINTER = re.compile(r"\bsuch (\w+ )?@|@ (as (above|before|in)|of (this|that))\b")
_SHORT = 30
_REACHES: dict[str, Reach] = {"if": "sentence", "suppose": "supposition", "choose": "supposition"}


def reading_of(phrase: Phrase, scope: ScopeKind, is_premise: bool = False) -> SentenceReading:
    """`scope` is the kind of the environment that the sentence stands in.

    It `is_premise` if it comes before the "Then" of a statement, and so assumes what it says.
    """
    text = paraphrased(phrase.text)
    phrase = replace(phrase, text=text)
    reading = SentenceReading(
        ends_case=bool(cues.NEW_CASE.search(text)),
        supposes_the_contrary=bool(cues.CONTRARY.search(text) and re.search(r"suppos|assum|\bby\b", text)),
        conditions_on_an_event=bool(cues.CONDITIONING.search(text)),
        appeals=bool(cues.APPEAL.search(text)),
        explains=bool(cues.EXPLANATION.match(text)),
        dismisses_case=bool(cues.DISMISSAL.search(text, 1)),
        may_close_a_case=may_close_a_case(text),
        retracts=bool(cues.RETRACTION.search(text + " .")) and "loss of generality" not in text,
        reinterprets=reinterpreted(phrase),
    )
    return _SentenceReader(phrase, scope, reading, is_premise).read() if phrase.maths else reading


class _SentenceReader:
    def __init__(self, phrase: Phrase, scope: ScopeKind, reading: SentenceReading, is_premise: bool) -> None:
        self.phrase, self.text, self.scope, self.reading = phrase, phrase.text, scope, reading
        self.parts = parts_of(
            phrase, scope, is_premise and not any(math.is_displayed for math in phrase.maths)
        )
        self.defines_property = scope not in ("statement", "proof") and cues.DEFINES_A_PROPERTY.search(
            self.text
        )
        self.conclusions: set[Part] = set()

    def read(self) -> SentenceReading:
        if cues.CHANGING.search(self.text):
            self.reading.changing_constants = [
                part.math.latex for part in self.parts if not part.math.is_displayed
            ]
        self._join_independent()
        if not self.defines_property:
            attach_quantifiers(self.parts, self.phrase, self.scope)
        for previous, part in zip([None, *self.parts], self.parts, strict=False):
            if part.description and part.description.declaration and not self._is_denied(part):
                self.reading.declarations.append(part.description.declaration)
            if part.description and _NEW_MEANING.search(self.text, 0, part.slot.start()):
                self.reading.introduced.append(part.description.subject)
            if is_conclusion(part, previous, previous in self.conclusions, self.scope):
                self.conclusions.add(part)
            if not part.is_attached:
                self._doubt_unless_described(part)
                self._add(part)
        return self.reading

    def _join_independent(self) -> None:
        """In "X and Y are independent", the property is one of the pair."""
        described = [part.description for part in self.parts if part.description]
        alone = [each for each in described if INDEPENDENT.replace("@", each.subject) in each.formulas]
        alone = [each for each in alone if "," not in each.subject]
        groups: dict[int, list[Description]] = {}
        for each in alone:
            each.formulas.remove(INDEPENDENT.replace("@", each.subject))
            groups.setdefault(each.predicate_end, []).append(each)
        for group in (group for group in groups.values() if len(group) > 1):
            group[-1].formulas.append(INDEPENDENT.replace("@", ", ".join(each.subject for each in group)))

    def _is_denied(self, part: Part) -> bool:
        """A denial or a hedge reaches from its clause to the end of the sentence."""
        end = part.slot.start()
        if part.mood in ASSUMING or not part.math.is_displayed:
            stop = re.compile(r" [,;] |$").search(self.text, part.slot.end())
            end = min(
                [other.clause for other in self.parts if other.clause > end] + [stop.start() if stop else end]
            )
        return bool(cues.DENIAL.search(self.text, 0, end))

    def _has_qualifier(self, part: Part) -> bool:
        """Such as "in expectation". That of a conclusion does not reach its hypotheses."""
        text, math = self.text, part.math
        is_a_range = subject_of(math) and not math.is_displayed and len(math.latex) < _SHORT
        if part.mood in ("let", "for", "where") and is_a_range:
            return bool(cues.QUALIFIER.search(part.lead + text[part.slot.end() :].partition(" , ")[0][:50]))
        ends = [r"\bthen\b", " , "][: (part.mood in ASSUMING) + (part.mood == "if")]
        end = next(filter(None, (re.compile(each).search(text, part.slot.end()) for each in ends)), None)
        return bool(cues.QUALIFIER.search(text[: end.start()] if end else f"{text} {math.conditions.text}"))

    def _has_proviso(self, part: Part) -> bool:
        """The "for" of "write y = 2x for the width" is none, and a sort holds in any case."""
        signs = [link.sign for link in part.math.links]
        is_naming = part.mood in ("define", "let", "choose") and signs[:1] in (["="], [r"\in"])
        return bool(signs and not is_naming and cues.PROVISO.match(self.text, part.slot.end()))

    def _is_narrowed(self, part: Part) -> bool:
        """Whether the formula only describes something, holds in places, or is a case that is over."""
        if self._has_proviso(part):
            return True
        if part.mood not in ASSUMING and (part.math.is_displayed or part.mood == "for"):
            return False
        is_relation, end = bool(part.math.links), part.slot.end()
        words = self.text[self.text.rfind(" let ", 0, part.clause + 5) + 1 : part.slot.start()]
        is_embedded = (
            is_relation
            and cues.EMBEDDING.search(words if part.mood == "if" else part.lead)
            and not part.lead.endswith("so that ")
            and not _COUNTS.match(self.text, end)
        )
        is_narrowed = is_relation and cues.NARROWING.match(self.text, end) and not part.conditions
        next_formula = next(
            (other.slot.start() for other in self.parts if other.slot.start() > end and other.math.links),
            len(self.text),
        )
        is_dismissed = part.mood in ("if", "suppose") and cues.DISMISSAL.search(self.text, end, next_formula)
        return bool(is_embedded or is_narrowed or is_dismissed)

    def _stance(self, part: Part) -> Stance:
        text, start = self.text, part.slot.start()
        is_equivalence = re.search(r"\b(IFF|iff|only (if|when)|(exactly|precisely) (if|when))\b", text)
        is_antecedent = part.mood == "none" and text[part.slot.end() :].lstrip(" ,").startswith("IMPLIES")
        if part.is_qualified or part.mood == "some" or is_equivalence or self._is_denied(part):
            return "qualified"
        if self._has_qualifier(part) or self._is_narrowed(part):
            return "qualified"
        is_assumed = part.mood in ASSUMING and part not in self.conclusions
        if is_assumed and not is_plainly_assumed(part):
            return "qualified"
        if is_antecedent:
            return "supposed"
        wishes = list(cues.WISH.finditer(text, 0, start))
        return (
            "wished" if wishes and not cues.END_OF_WISH.search(text, wishes[-1].end(), start) else "asserted"
        )

    def _reach(self, part: Part) -> Reach:
        is_added = (
            part.mood == "if"
            and not part.lead.startswith("with")
            and cues.AFTERTHOUGHT.search(self.text, 0, part.slot.start())
        )
        if is_added and self.scope == "statement" or cues.EXAMPLE.search(self.text, 0, part.slot.start()):
            return "afterthought"
        if part.mood == "for":
            return "variable" if _QUANTIFIER.search(part.lead) else "sentence"
        is_equation = bool(part.math.links) and part.math.links[0].sign == "="
        opens_case = re.search(r"\bcase\b" if is_equation else r"\b(case|first)\b", self.text[: part.clause])
        if part.mood == "let" and self.scope == "proof" and opens_case:
            return "supposition"
        is_standing = self.scope == "assumption" or self.scope != "proof" and cues.STANDING.search(self.text)
        if is_standing and part.mood != "if":
            return "standing"
        return (
            "scope"
            if part.math.is_displayed and part.lead.startswith("with")
            else _REACHES.get(part.mood, "scope")
        )

    def _utter(self, role: Role, part: Part, **changes: Any) -> None:
        math = part.math
        plain = Utterance(role, math.latex, math.place, math.last_line, math.links, math.is_displayed)
        self.reading.utterances.append(replace(plain, **{"reach": self._reach(part), **changes}))

    def _doubt_unless_described(self, part: Part) -> None:
        description, links = part.description, part.math.links
        if description is not None and cues.DEPENDENCE.match(self.text, part.slot.end()):
            self._utter("doubt", part, latex=description.subject, links=(), concern="description")
        if (
            description is not None
            and part.mood == "for"
            and _NARROWED_BY_A_POINTER.search(f"{part.lead}@{self.text[part.slot.end() :]}")
        ):
            self._utter("doubt", part, latex=description.subject, links=(), concern="description")
        if description is None and not part.states_something and not part.math.is_displayed:
            self._utter("doubt", part, concern="hypothesis" if part.mood in ASSUMING else "mention")
        elif description is not None and not description.is_whole:
            concern: Concern = "hypothesis" if description.declaration else "description"
            if links or description.is_a_number:
                has_sort = description.declaration or description.is_a_number or links[0].sign == "="
                concern = "mention" if has_sort else "name"
            is_named = description.has_predicate or part.mood in (*ASSUMING, "for")
            self._utter(
                "doubt", part, latex=description.subject, links=(), concern=concern if is_named else "mention"
            )

    def _add(self, part: Part) -> None:
        stance = self._stance(part)
        is_assumed = part.mood in (*ASSUMING, "for") and part not in self.conclusions
        is_in_force = stance != "qualified" and not self.reading.supposes_the_contrary
        if is_assumed and is_in_force and not self.defines_property:
            self._introduce(part)
        for latex in part.description.formulas if part.description else ():
            role: Role = "hypothesis" if is_assumed and is_in_force and not self.defines_property else "doubt"
            domain = part.description.domain if part.description and "operatorname" in latex else ""
            if (
                part.mood == "since"
                and stance == "asserted"
                and not domain
                and self._is_a_reason(part, latex)
            ):
                link = Link(latex, "", "", part.math.place)
                self._utter("claim", part, latex=latex, links=(link,), is_inferred=True, is_reason=True)
            concern: Concern = "hypothesis" if is_assumed else "mention"
            self._utter(role, part, latex=latex, links=(), concern=concern, domain=domain)
        if part.states_something:
            self._add_relation(part, stance, is_assumed, is_in_force)
        elif part.math.is_displayed:
            self._utter("claim", part)

    def _is_a_reason(self, part: Part, latex: str) -> bool:
        """As in "since f is convex", which claims that in words."""
        is_said = bool(part.description and part.description.has_predicate) and not part.conditions
        return is_said and self.scope == "proof" and "=" not in latex and "independent" not in latex

    def _add_relation(self, part: Part, stance: Stance, is_assumed: bool, is_in_force: bool) -> None:
        conditions, is_understood = self._beside(part)
        stance = stance if is_understood else "qualified"
        kind = next((sign.kind for sign in parse(part.math.latex).signs), "")
        is_explicit = kind.startswith("define") and "def" not in part.math.links[0].sign
        if is_explicit and is_understood and not self._is_denied(part):
            self._lay_down_first("definition", part, conditions, stance)
        elif self.defines_property and part.mood != "let" and " if " in self.text[: part.slot.start()]:
            self._utter("condition", part, conditions=conditions)
        elif not is_assumed:
            self._claim(part, part.math.links, conditions, stance)
        elif not (is_in_force and is_understood):
            self._utter("condition", part, conditions=conditions)
        elif kind in ("eq", "defines") and part.mood != "for":
            is_supposed = part.mood in ("if", "suppose") and not part.lead.startswith("with")
            self._lay_down_first("hypothesis" if is_supposed else "definition", part, conditions, stance)
        elif "_" in part.math.latex and not conditions and is_of_some_members(part):
            self._utter("hypothesis", part, is_particular=True)
            self._utter("doubt", part, concern="mention")
        else:
            self._utter("hypothesis", part, conditions=conditions)

    def _introduce(self, part: Part) -> None:
        description, links = part.description, part.math.links
        if description is None or links and links[0].sign == "=" or not links and part.lead.strip() == "fix":
            return
        is_quantified = part.mood == "for" and _QUANTIFIER.search(part.lead)
        is_explained = part.mood in ("define", "where") and description.has_predicate
        own_words = re.split(" and | , ", part.lead)[-1].removeprefix("where")
        if (part.mood == "let" or is_quantified or is_explained) and not _SAYS_MORE_OF_ANOTHER.search(
            own_words
        ):
            self.reading.introduced.append(description.subject)
            self.reading.quantified += [description.subject] if is_quantified else []

    def _beside(self, part: Part) -> tuple[tuple[Math, ...], bool]:
        """The formula's conditions, with those in its display, and whether all of these were understood."""
        beside = part.math.conditions
        others = parts_of(beside, "remark")
        found = [math for other in others for math in stated_by(other, beside, others)]
        return (*part.conditions, *found), not _WORDS_OF_A_CONDITION.sub("", beside.text)

    def _lay_down_first(self, role: Role, part: Part, conditions: tuple[Math, ...], stance: Stance) -> None:
        """In `a = b \\le c`, only the first relation is laid down. The rest is claimed."""
        first, *others = part.math.links
        if not others or not part.math.is_displayed and "," in first.right:
            self._utter(role, part, conditions=conditions)
            return
        self._utter(
            role, part, latex=first.latex, links=(first,), conditions=conditions, last_line=first.place.line
        )
        if self.scope == "statement" and not part.math.is_displayed and part.mood in ("let", "suppose", "if"):
            for link in others:
                self._utter("hypothesis", part, latex=link.latex, links=(link,), conditions=conditions)
        else:
            self._claim(part, tuple(others), conditions, stance)

    def _claim(
        self, part: Part, links: tuple[Link, ...], conditions: tuple[Math, ...], stance: Stance
    ) -> None:
        is_inferred = part.mood in ("infer", "since")
        if not part.math.is_displayed:
            self._claim_inline(part, links, conditions, stance)
            return
        is_rule = len(part.math.links) == 1 and bool(
            cues.ALGORITHM.search(self.text) or self.scope == "algorithm"
        )
        for link in links:
            self._add_reasons(link.remark, conditions)
            self._utter(
                "claim",
                part,
                latex=link.latex,
                links=(link,),
                place=link.place,
                last_line=link.place.line,
                conditions=conditions,
                stance=stance,
                refs=(*link.remark.refs, *self.phrase.refs),
                is_inferred=is_inferred and not is_rule or link is not part.math.links[0],
                is_rule=is_rule,
            )

    def _claim_inline(
        self, part: Part, links: tuple[Link, ...], conditions: tuple[Math, ...], stance: Stance
    ) -> None:
        """The `s = 1` of "from s = 1" asserts nothing, and "the sum Z = ..." names something."""
        if not links:
            self._utter("doubt", part, concern="mention")
            return
        latex = links[0].left + "".join(f" {link.sign} {link.right}" for link in links)
        is_noun = _AS_A_NOUN.match(self.text, part.slot.end()) or _AFTER_A_NOUN.search(part.lead)
        is_inferred = part.mood in ("infer", "since") and not is_noun
        is_announced = part.mood != "none" or self.scope == "statement" or _OPENS_A_CLAUSE.search(part.lead)
        names_something = is_noun and links[0].sign == "=" and "case" not in part.lead
        if self.scope == "statement" and part.mood != "infer":
            # With no "then" before it, this may be a hypothesis of the statement.
            self._utter("doubt", part, concern="mention")
        if not names_something and (_VALUE_OF_A_LETTER.fullmatch(part.math.latex) or not is_announced):
            stance = "qualified"
        self._utter(
            "claim",
            part,
            latex=latex,
            links=links,
            conditions=conditions,
            stance=stance,
            is_inferred=is_inferred,
            is_reason=part.mood in ("since", "where"),
        )

    def _add_reasons(self, remark: Phrase, conditions: tuple[Math, ...]) -> None:
        """The formulas of a remark such as "(since x > 0)"."""
        for math in remark.maths:
            if [sign.kind for sign in parse(math.latex).signs] == ["defines"]:
                self.reading.utterances.append(
                    Utterance("definition", math.latex, math.place, math.last_line, math.links)
                )
                continue
            is_reason = _GIVES_A_REASON.match(remark.text) and not _VALUE_OF_A_LETTER.fullmatch(math.latex)
            self.reading.utterances.append(
                Utterance(
                    "claim" if math.links else "doubt",
                    math.latex,
                    math.place,
                    math.last_line,
                    math.links,
                    stance="asserted" if is_reason and " with " not in remark.text else "qualified",
                    conditions=conditions,
                    is_inferred=True,
                    concern="mention",
                )
            )

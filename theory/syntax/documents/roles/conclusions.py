"""Telling what a clause assumes from what the rest of its sentence concludes."""

import re

from specbound.theory.syntax.documents.roles.parts import ASSUMING, Part
from specbound.theory.syntax.documents.roles.subjects import subject_of
from specbound.theory.syntax.documents.structure.blocks import ScopeKind

_ANNOUNCES_A_DISPLAY = re.compile(
    r"(\b((suppose|assume) (now|first|next|also)|"
    r"that|if|let|where|suppose|assume|set|choose|take|satisf\w+|obeys?|when|whenever|provided|by|be|"
    r"setting|choosing|with|ie|is|in)|\bfor .*) (: |, )?$"
)
_MAIN_CLAUSE = re.compile(r"§\d+ , (the|its|their|this|it|our) [^§,]*\b(satisf\w+|obeys?|is|are)\b[^§,]*$")
# In "descent with step size h satisfies", the verb is not that of the "with".
_VERB_OF_THE_SENTENCE = re.compile(
    r"§\d+ (?!.*\b(that|which|and) (\w+ )?(satisf|obey))[^§]*\b(satisf(y|ies)|obeys?)\b[^§]*$"
)
# A "that" which none of these words governs belongs to a verb of claiming.
_ANOTHER_VERB = re.compile(
    r"\b(?!(suppos\w+|assum\w+|such|so|case|provided|given|first|now|next|further|also|moreover|instead|"
    r"generality|contradiction|induction|inductively) )[a-z]+ that (: |, )?$"
)
_LAYS_DOWN = re.compile(
    r"(\b(suppos\w+|assum\w+|let|set|setting|choos\w+|take|pick|fix|given|provided)( \w+){0,2} that|"
    r"\b(suppos\w+|assum\w+|let|set|setting|choos\w+|take|pick|fix)( now| first| next| also)?|"
    r"\b(if|when|whenever|provided|where|with|satisf\w+|obeys?|ie|and|for which|in which|case|st|"
    r"(such|so|case|property|enough) that|assumption that)|\bfor [^,]*§\d+|^) ?(: |, )?$"
)
# A sentence that opens with one of these has its main clause still to come.
_SUBORDINATE = re.compile(r"(if|when|whenever|given|assuming|provided|choosing|setting|taking|letting)\b")
_ENDS_THE_SENTENCE = re.compile(r"( holds| \w+ly| is (true|valid))?( for (\w+ ){0,3}§\d+)? ?\.? *$")
_JOINS_CONDITIONS = re.compile(r"\b(and|with|where|whose|which|such|satisfying|for|if|when|of|in)\b")
_A_VERB = re.compile(r"\b(satisf(y|ies)|obeys?|has|have|achieves?|attains?|makes?)\b")
_INEQUALITY = re.compile(r"[<>]|\\[lg]e(q|qslant)?")


def _may_be_laid_down_in_a_proof(part: Part, previous: Part | None) -> bool:
    """A proof's display is a step, unless it gives a symbol its value or follows listed words."""
    links = part.math.links
    if not links or subject_of(part.math) and (links[0].sign == "=" or links[0].sign == r"\in"):
        return True
    if part.mood == "define" or ":" in links[0].sign:
        return not _INEQUALITY.fullmatch(links[0].sign) and not re.search(r"\brewrit|\bas defined", part.lead)
    has_a_value = previous and previous.clause == part.clause and "=" in previous.math.latex
    return bool(_LAYS_DOWN.search(part.lead)) and not (
        has_a_value and re.search(r"so that (: )?$", part.lead)
    )


def _is_main_clause(part: Part, previous: Part | None) -> bool:
    """As in "if a > 0 the bound x ≤ a holds", or "a layer with input a satisfies r ≤ a"."""
    text = part.slot.string
    if not part.math.links or not _ENDS_THE_SENTENCE.match(text, part.slot.end()):
        return False
    if previous is None:
        return part.clause == 0 and part.mood == "if" and bool(_SUBORDINATE.match(text))
    between = text[previous.slot.end() : part.slot.start()]
    if previous.clause != part.clause or _JOINS_CONDITIONS.search(between):
        return False
    if part.lead.startswith("with "):
        return bool(_A_VERB.search(between)) and "that" not in between
    is_listed = not between.strip(" ,") and subject_of(part.math) is not None
    return part.clause == 0 and bool(_SUBORDINATE.match(text)) and not is_listed


def is_conclusion(part: Part, previous: Part | None, follows_one: bool, scope: ScopeKind) -> bool:
    """Whether a formula after "let" or "where" stands outside that clause, or gives a reason."""
    math = part.math
    if part.mood == "where" and math.links and not math.is_displayed:
        names_nothing = subject_of(math) is None and scope == "proof"
        return names_nothing or bool(re.search(r"REF|\b(inequality|equality|step|line)\b", part.lead))
    if not math.is_displayed and scope == "statement":
        return _is_main_clause(part, previous)
    if not math.is_displayed or scope == "assumption":
        return False
    if previous and previous.math.is_displayed and re.search(r"§\d+ (, )?(and )?$", part.lead):
        return follows_one
    if scope == "proof" and not _may_be_laid_down_in_a_proof(part, previous):
        return True
    if part.mood == "define":
        return False
    if part.lead.startswith("with ") and _VERB_OF_THE_SENTENCE.search(part.lead):
        return True
    is_with_a_bound = re.search(r"\bwith (: )?$", part.lead) and math.links and math.links[0].sign != "="
    if scope == "proof" and (
        _MAIN_CLAUSE.search(part.lead) or _ANOTHER_VERB.search(part.lead) or is_with_a_bound
    ):
        return True
    is_announced = (
        _ANNOUNCES_A_DISPLAY.search(part.lead) or not part.lead.strip(" ,:") and part.outer in ASSUMING
    )
    return part.mood == "for" or not is_announced

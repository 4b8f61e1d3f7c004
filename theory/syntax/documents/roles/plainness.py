"""The words that may stand around a hypothesis. Any other may weaken it, so that it is not taken."""

import re

from specbound.theory.syntax.documents.roles.cues import COUNTED
from specbound.theory.syntax.documents.roles.parts import Part

# All that may come before "assume" in its clause: who assumes, and when.
_SPEAKER = re.compile(
    r"((and|then|now|next|first|second|finally|also|further\w*|moreover|additionally|so|thus|hence|"
    r"therefore|here|again|instead|but|however|indeed|throughout|henceforth|otherwise|conversely|if|where|"
    r"when|since|because|as|that|wlog|in (addition|particular|general|fact)|as (before|usual|above)|"
    r"from (now|here) on|(for|by) (the )?(\w+ (of )?)?\w+|without (any )?loss of generality|"
    r"in (what follows|the (sequel|following))|to (this end|\w+( the \w+)?)|case \w+|"
    r"(in|throughout) (the (rest|remainder) of )?(this|the|our) \w+|"
    r"we|us|let|let's|i|you|one (can|may)|may|can|shall|will|must|do|always|simply|just|only|still|safely|"
    r"(need|have|continue|are going|are free|suffices|is \w+) to|it|REF|CITE|\d+|[a-z]|[^\w ]+) )*"
)
_MOST_WORDS = 16
_ASSUMES = re.compile(r"(suppos|assum)(e|ing)\b|require\b")
_KIND_OF_FORMULA = re.compile(
    r"\b(?:the|an?) ((?:(?!(?:the|an?|that|and|with) )[a-z-]+ )*)"
    r"(?:bound|inequality|relation|estimate|condition|assumption|property|guarantee|constraint) (?:: )?$"
)
_NEUTRAL_KIND = re.compile(
    r"((following|usual|standard|same|simple|mild|additional|uniform|deterministic|pointwise|almost|sure|"
    r"upper|lower|norm|gradient|lipschitz|smoothness|growth|margin|step|size|descent|contraction|moment|"
    r"variance|recursive|recurrence|boundedness|stability|normalization|tail|noise|one|two|sided|-) )*"
)
# In "the negation of a ≤ b", the formula is spoken of and not said.
_SPOKEN_OF = re.compile(r"(?<!case )(?<!loss )\bof (the (\w+ ){1,2})?$")
_OF_ONE_MEMBER = re.compile(r"(?<!there )(?<!, )\b(an?|one) ([a-z-]+ ){1,3}(satisfies|has|obeys) (: )?$")
_ADVERB = (
    r"(?!(uniformly|surely|strictly|additionally|finally|respectively|equivalently|simultaneously|namely|"
    r"deterministically|identically|independently|actually|clearly|arbitrarily|strongly|continuously|"
    r"mutually|linearly|consequently|similarly|specifically|family|apply|imply|multiply) )\w+ly\b"
)
# English has few prepositions of exception, so these can be listed.
_EXCEPTING = re.compile(
    r"( holds?| is (true|valid|satisfied))?( [,(])? "
    r"(apart|aside|save|except\w*|excluding|barring|modulo|but (only|for)|other than|albeit|(al)?though|"
    rf"in (the|an?|some) ([a-z-]+ )*sense(?! that)|{_ADVERB}(?= *([,.;)]|$)))"
)
_ENDS_A_CLAUSE = re.compile(
    r"( holds?| (is|be) (true|valid|satisfied))?( (almost surely|uniformly|everywhere|always|pointwise))*"
    r"( *$| [^a-z]| (and|for|where|such|st|so|then|we|it|there|in|on|at|over|if|when|whenever|provided|"
    r"with (probability|respect|equality|(\w+ ){0,3}§\d+)|as(?! \w)|as (for|in|before|above|well|desired)|"
    r"(be|is|are) (an?|the|some|even|odd|fixed|given|constants?|such|arbitrary|small|large|chosen|known|"
    r"finite|integers?|reals?|numbers|positive|non\w*|independent|iid|in|as|§\d+)|has|have|satisf\w+|"
    r"denotes?|throughout|by|since|because|which|to|the|an?|this|its|our|one|all|every|each|any|let|"
    rf"implies|ie|times|{COUNTED})\b)"
)
_SUBJECT = re.compile(
    r"(?:^|\b(?:that|assume|suppose|and|let|if) )((?:[a-z-]+ )+?)(?:satisf\w+|has|have|obeys?) "
)
_MEMBER = "layer|round|iteration|iterate|step|arm|block|head|coordinate|entry|example|sample|epoch|term|index"
# The subjects of a hypothesis that is about a whole family.
_WHOLE_FAMILY = re.compile(
    r"(((that|also|further|now|moreover|in addition|we|assume|suppose) )*"
    r"((each|every|any|all) ([a-z-]+ )+|(we|it|they|one|which|whose( \w+)+) |"
    r"((the|its|their|our|these|both|stochastic|weight|loss|noise|step|learning|spectral|operator|lipschitz|"
    r"input|feature|sub|-|gradient|error|reward|sequence|algorithm|data|rate|size|noise|network|iterates|"
    r"(sub)?gradients|losses|errors|rewards|weights|matrices|vectors|inputs|features|norms|constants|sizes|"
    rf"stepsizes?|rates|sequences|functions|coefficients|variables|increments|entries|({_MEMBER})s|of) )+))?"
)
_AT_ONE_MEMBER = re.compile(
    rf"\b(in|at|on|for|during) (the|an?|one|this|that) ([a-z-]+ ){{0,3}}({_MEMBER})\b(?! (size|-))"
)
# A phrase of place or time, such as "at initialization", unless it names a formula or narrows nothing.
_CIRCUMSTANCE = (
    r"(in|on|at|for|under|after|before|during|until|from (some|an?)|(when|if)(?! we)|whatever|back)\b"
    r"(?! ([a-z-]+ ){0,4}?(§|REF|CITE|(each|every|all|any|this|that|these|such|above|particular|addition|"
    r"fact|turn|words|view|light|order|hand|term|side|step|line|inequality|equality|definition|assumption|"
    r"hypothesis|construction|simplicity|brevity|convenience|now|moment|generality|instance|example)s?\b))"
)
_IN_A_CIRCUMSTANCE = re.compile(rf"(suppos|assum)\w+ (\w+ )?that (, )?{_CIRCUMSTANCE}")
_IN_PLACES = re.compile(r"(outside|off|away from|apart from|except|near)\b.*(, |\bwe )$|.*\bevent (, )?$")
_TURNS_AWAY = re.compile(
    rf"((now|next|then|thus|hence|and|,) )*({_CIRCUMSTANCE}|"
    r"altogether|overall|returning|to (sum up|summari[sz]e|conclude)|putting (\w+ ){1,3}together)"
)
# A sentence without a formula that only says what is done next.
_ANNOUNCES = re.compile(
    r"((now|next|first|then|so|thus|here|again|,) )*"
    r"(we (?!are |have |get |obtain |conclude |reach |arrive )|let us |to |consider |recall |note |observe |"
    r"this is (possible|no|without)|the (idea|proof|plan|strategy|argument|rest)\b)|\W*(\w+\W*){0,2}$"
)


def is_plainly_assumed(part: Part) -> bool:
    text, links, before = part.slot.string, part.math.links, part.own_words
    if _ASSUMES.match(part.lead) and not _has_a_plain_speaker(text[: part.clause]):
        return False
    if _IN_A_CIRCUMSTANCE.match(part.lead) or _IN_PLACES.match(text[: part.clause]):
        return False
    naming = (r"\in",) if part.mood == "suppose" else (r"\in", "=")
    if part.mood == "define" or all(link.sign in naming for link in links):
        return True
    kind = _KIND_OF_FORMULA.search(before)
    if kind and not _NEUTRAL_KIND.fullmatch(kind[1]) or _EXCEPTING.match(text, part.slot.end()):
        return False
    if part.mood not in ("suppose", "if") or part.lead.startswith("with "):
        return True
    is_weakened = (
        _SPOKEN_OF.search(before) or _OF_ONE_MEMBER.search(before) or re.search(_ADVERB + " $", before)
    )
    return not is_weakened and bool(_ENDS_A_CLAUSE.match(text, part.slot.end()))


def _has_a_plain_speaker(before: str) -> bool:
    clause = re.split(r"§\d+ |[,;:(] |\b(?:and|but|so|where|if) ", before)[-1]
    return clause.count(" ") <= _MOST_WORDS and bool(_SPEAKER.fullmatch(clause))


def is_of_some_members(part: Part) -> bool:
    """As in "the top layer satisfies", after which a free index does not stand for every index."""
    subject = _SUBJECT.search(part.own_words.lstrip())
    is_singled_out = _AT_ONE_MEMBER.search(part.slot.string, 0, part.slot.start())
    return bool(is_singled_out or subject and not _WHOLE_FAMILY.fullmatch(subject[1]))


def may_close_a_case(sentence: str) -> bool:
    """As "But the loss is positive" does, and one that opens with "For negative inputs"."""
    return bool(_TURNS_AWAY.match(sentence)) or "§" not in sentence and not _ANNOUNCES.match(sentence)

"""The symbols that a formula is about, and the record of what words say of them."""

import re
from dataclasses import dataclass, field

from specbound.theory.syntax.documents.roles.utterances import Declaration
from specbound.theory.syntax.documents.structure import Math

_STOPS = (
    "of on in over with for that which whose such satisfying satisfy satisfies to from at by where if then "
    "so as "
    "let suppose assume fix given consider is are be we have has denote denotes when since between under "
    "choose take define write put pick hence thus containing using about around into onto through than"
)
_PARAMETER = r"§\d+ (?:- )?(?=smooth|lipschitz|strongly|sub|dimensional)"
WORD = rf"(?:{_PARAMETER}|(?!(?:{_STOPS.replace(' ', '|')})\b)[\w'-]+ )"
VERB = r"(?:(?:is|are) (?:assumed|taken) to be|be|is|are|denotes?|stands? for|to be)"
SYMBOL = (
    r"(?:\\(?:hat|widehat|bar|overline|tilde|widetilde|vec|math[a-z]+|bm|boldsymbol|cal|bf) ?|\{)*"
    r"(?:\\(?!dots|ldots|cdots|infty|ell_\{?(?:[12p]|\\infty)\}?$)[A-Za-z]+|[A-Za-z])\}*"
    r"(?:'|[_^] ?(?:\{(?:[^{}]|\{[^{}]*\})*\}|\\[A-Za-z]+|[\w*+-]))*\}*"
)
_LIST = re.compile(rf"{SYMBOL}(?: ?, ?(?:{SYMBOL}|\\[lc]?dots[cb]?|\.\.\.))*")
_SUBJECT = re.compile(
    rf"({_LIST.pattern})(?:\((?:\\cdot|{_LIST.pattern})\))? ?(?:$|:(?!=)|\\colon|[<>=]|\\(?:in|[lg]eq?|sim|"
    rf"subset|subseteq)\b)"
)
_BETWEEN = re.compile(rf"-?[\d.]+ ?(?:<|\\leq?) ?({_LIST.pattern}) ?(?:$|<|\\leq?\b)")
NUMBERED = re.compile(r"(.+?)_\{?([01])\}?,.*(?:dots|\.\.\.).*, ?\1_\{?([^{}]+)\}?")


@dataclass
class Description:
    """`formulas` state its properties. It `is_whole` if no word about the symbol was passed over."""

    subject: str
    declaration: Declaration | None = None
    formulas: list[str] = field(default_factory=list)
    is_whole: bool = True
    has_predicate: bool = False
    # Symbols that share a predicate have the same.
    predicate_end: int = 0
    is_a_number: bool = False
    # The LaTeX of the set on which a function has its properties, unless that is the whole space.
    domain: str = ""
    used_slots: set[int] = field(default_factory=set)


def subject_of(math: Math) -> str | None:
    """The symbols that a formula such as `x, y`, `n \\ge 1` or `f: A \\to B` is about."""
    match = _SUBJECT.match(math.latex) or _BETWEEN.match(math.latex)
    return match[1].strip() if match else None


def for_each(subject: str, *formulas: str) -> list[str]:
    if numbered := NUMBERED.fullmatch(subject):
        stem, first, last = numbered.groups()
        index = "j" if "i" in (stem, last) else "i"
        each = rf"\forall {index} \in \{{{first}, \dots, {last}\}}: "
        return [each + formula.replace("@", f"{stem}_{index}") for formula in formulas]
    return (
        []
        if "dots" in subject
        else [formula.replace("@", one) for one in subject.split(",") for formula in formulas]
    )

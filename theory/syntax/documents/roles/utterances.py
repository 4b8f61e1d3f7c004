"""The parts of a sentence, each with its role."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

from specbound.theory.syntax.documents.source import Place
from specbound.theory.syntax.documents.structure import Link, Math

# A `condition` is in force nowhere, like the one that defines a property. A `doubt` was not understood.
Role: TypeAlias = Literal["hypothesis", "definition", "claim", "condition", "doubt"]
# How long a hypothesis lasts. A `supposition` may be one case among several, and `standing` has no end.
# An `afterthought` lasts for its sentence, and unlike a statement's condition does not reach the proof.
Reach: TypeAlias = Literal["afterthought", "sentence", "variable", "supposition", "scope", "standing"]
# A `wished` claim is yet to be shown. A `qualified` one is not asserted as it stands, and one that is
# `supposed` stands before an arrow of implication.
Stance: TypeAlias = Literal["asserted", "wished", "qualified", "supposed"]
# What a doubt is about. A `mention` only names a symbol, and a `name` calls a bounded number something.
# A `description` may give a symbol any sort or property, and a `hypothesis` may assume anything of it.
Concern: TypeAlias = Literal["mention", "name", "description", "hypothesis"]


class Declaration(NamedTuple):
    """What words say of the sort of the symbols in `latex`. None is for what they leave open."""

    latex: str
    sort: str | None = None
    random: bool | None = None
    function: bool | None = None


@dataclass(frozen=True, eq=False)
class Utterance:
    """A formula with its role. `links` are its relation signs, and are empty if it was made from words.

    `conditions` come from its own "for all" or "if", and `refs` are the labels that are cited for it.
    """

    role: Role
    latex: str
    place: Place
    last_line: int
    links: tuple[Link, ...] = ()
    is_displayed: bool = False
    reach: Reach = "scope"
    stance: Stance = "asserted"
    conditions: tuple[Math, ...] = ()
    refs: tuple[str, ...] = ()
    # Whether words such as "we obtain" say that it follows from something, so that an `=` is no definition.
    is_inferred: bool = False
    # Whether it stands alone in a sentence about an algorithm's update.
    is_rule: bool = False
    # Whether it is given as the reason for something, as after "since".
    is_reason: bool = False
    # Whether words single out some members of a family, so that its free index is not for all.
    is_particular: bool = False
    concern: Concern = "hypothesis"
    # The LaTeX of the set on which a function is said to have this property.
    domain: str = ""


@dataclass
class SentenceReading:
    """`introduced` holds the LaTeX of the symbols that the sentence brings in anew."""

    utterances: list[Utterance] = field(default_factory=list)
    declarations: list[Declaration] = field(default_factory=list)
    introduced: list[str] = field(default_factory=list)
    # Those of them that it introduces with "for any" or the like.
    quantified: list[str] = field(default_factory=list)
    changing_constants: list[str] = field(default_factory=list)
    # Whether a case ends before the sentence or with it, and whether it takes back a hypothesis.
    ends_case: bool = False
    dismisses_case: bool = False
    may_close_a_case: bool = False
    retracts: bool = False
    # Patterns of the LaTeX to which it gives a meaning other than the usual.
    reinterprets: list[str] = field(default_factory=list)
    supposes_the_contrary: bool = False
    # Whether what follows it is claimed only on some event.
    conditions_on_an_event: bool = False
    # Whether it appeals to something by words alone, such as "the update rule" or a citation.
    appeals: bool = False
    # Whether it gives the reasons for the display before it.
    explains: bool = False

"""The things that a document says, and the steps that are to be decided."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple, TypeAlias

from specbound.theory.syntax.documents.roles import Declaration
from specbound.theory.syntax.documents.roles.utterances import Concern, Stance
from specbound.theory.syntax.documents.source import Omission, Place
from specbound.theory.syntax.documents.structure import Link

_SIZE = re.compile(
    r"\\(?:sum|prod)(?:\\limits)?_\{ ?\\?\w+ ?= ?1 ?\} ?\^ ?\{? ?([dmnKLMNT])(?![_\w]|\^| ?[-+])"
)

FactRole: TypeAlias = Literal["hypothesis", "definition", "claim", "condition", "doubt", "declaration"]


@dataclass(eq=False)
class Passage:
    """Formulas whose symbols have the same sorts: a statement with its proof, or a stretch of text."""

    formulas: list[str] = field(default_factory=list)
    nearby: list[str] = field(default_factory=list)
    # Whether it is outside all sections and statements.
    is_bare: bool = False

    @cached_property
    def sizes(self) -> frozenset[str]:
        """The letters up to which its sums, and those nearby, count from 1. Ask once the text is read."""
        return frozenset(
            letter for formula in (*self.formulas, *self.nearby) for letter in _SIZE.findall(formula)
        )


@dataclass(frozen=True)
class Setting:
    """What decides the sorts at some place."""

    passage: Passage
    declarations: tuple[PaperFact, ...]


@dataclass(eq=False)
class PaperFact:
    """Something that the text says. `mentions` holds the stems of its symbols: `x` and `t` for `x_t`."""

    role: FactRole
    latex: str
    place: Place
    last_line: int
    mentions: frozenset[str]
    setting: Setting
    serial: int
    links: tuple[Link, ...] = ()
    is_displayed: bool = False
    is_comment: bool = False
    concern: Concern = "hypothesis"
    declaration: Declaration | None = None
    # The LaTeX of a hypothesis's or definition's own "for all" and "if".
    conditions: tuple[str, ...] = ()
    # The stem that a definition defines, and whether it does so with `:=` or the like.
    defines: str = ""
    is_explicit: bool = False
    # The stems for all of whose values it is meant, if they are indices, and those that it introduces.
    general: frozenset[str] = frozenset()
    introduces: frozenset[str] = frozenset()
    # For a hypothesis or its trace: whether it is one case, and the set on which a function has the property.
    is_a_case: bool = False
    domain: str = ""
    # For a claim: what was in force, which of that is the range of its "for any", and for a chain, its links.
    given: tuple[PaperFact, ...] = ()
    ranges: tuple[PaperFact, ...] = ()
    parts: tuple[PaperFact, ...] = ()
    stance: Stance = "asserted"
    statement: Statement | None = None


@dataclass(eq=False)
class Statement:
    """A lemma or the like. `facts` is what it assumes, defines and declares."""

    serial: int
    passage: Passage
    facts: list[PaperFact] = field(default_factory=list)
    claims: list[PaperFact] = field(default_factory=list)
    steps: list[PaperStep] = field(default_factory=list)
    refs: list[str] = field(default_factory=list)
    unsure: str = ""
    reinterpreted: list[str] = field(default_factory=list)
    has_proof: bool = False


class Earlier(NamedTuple):
    """A claim as a premise. What it rested on and has `lapsed` becomes its condition.

    `renewed` holds those of its stems that have been given another meaning since.
    """

    claim: PaperFact
    lapsed: tuple[PaperFact, ...]
    renewed: frozenset[str]
    is_cited: bool = False


@dataclass(eq=False)
class PaperStep:
    """A claimed relation. `claim.given` is in force, and the `earlier` claims may be used.

    `unsure` says why the context may be incomplete, apart from the doubts in force. It `appeals` if words
    give a reason for it, and `cites` if a reference does.
    """

    id: str
    claim: PaperFact
    earlier: list[Earlier] = field(default_factory=list)
    changing: frozenset[str] = frozenset()
    unsure: str = ""
    appeals: bool = False
    cites: bool = False
    # Patterns of its notation to which the text gives a meaning that the reading does not follow.
    reinterpreted: frozenset[str] = frozenset()
    previous: PaperStep | None = None

    @property
    def place(self) -> Place:
        return self.claim.place


@dataclass
class Paper:
    """`steps` are displayed. `asides` are the inline claims, which are decided only if a proof uses them."""

    steps: list[PaperStep] = field(default_factory=list)
    asides: dict[PaperFact, PaperStep] = field(default_factory=dict)
    context: list[PaperFact] = field(default_factory=list)
    expressions: list[PaperFact] = field(default_factory=list)
    omissions: list[Omission] = field(default_factory=list)
    formulas: list[str] = field(default_factory=list)

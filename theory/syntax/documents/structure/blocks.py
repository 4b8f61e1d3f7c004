"""What a document is made of. Mathematics is still LaTeX here, with no macro left in it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from specbound.theory.syntax.documents.source import Omission, Place

SLOT = re.compile(r"§(\d+)")

ScopeKind: TypeAlias = Literal[
    "section", "statement", "proof", "definition", "assumption", "remark", "list", "item", "algorithm",
    "aside", "unsure",
]  # fmt: skip


@dataclass(frozen=True)
class Phrase:
    """Lower-case words and punctuation, one space apart. `§0` is `maths[0]`, and `REF` a reference."""

    text: str = ""
    maths: tuple[Math, ...] = ()
    refs: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.text)

    def __add__(self, other: Phrase) -> Phrase:
        shifted = SLOT.sub(lambda slot: f"§{int(slot[1]) + len(self.maths)}", other.text)
        return Phrase(f"{self.text} {shifted}".strip(), self.maths + other.maths, self.refs + other.refs)

    def all_maths(self) -> Iterator[Math]:
        """Those beside a row included."""
        for math in self.maths:
            yield math
            for beside in (math.conditions, *(link.remark for link in math.links)):
                yield from beside.all_maths()


@dataclass(frozen=True, eq=False)
class Link:
    """One relation sign with the expressions on either side. `obstacle` says why it has no sure reading."""

    left: str
    sign: str
    right: str
    place: Place
    label: str = ""
    remark: Phrase = Phrase()
    obstacle: str = ""

    @property
    def latex(self) -> str:
        return f"{self.left} {self.sign} {self.right}"


@dataclass(frozen=True, eq=False)
class Math:
    """An expression, or a chain of relations. `conditions` stand beside it in its `display`, a number."""

    latex: str
    place: Place
    last_line: int
    is_displayed: bool = False
    links: tuple[Link, ...] = ()
    conditions: Phrase = Phrase()
    display: int = 0


@dataclass(frozen=True)
class Sentence:
    phrase: Phrase
    place: Place
    begins_paragraph: bool = False


@dataclass(frozen=True)
class Opening:
    """`level` is that of its heading, if it has one: 0 for a chapter, down to 4 for a paragraph."""

    kind: ScopeKind
    place: Place
    title: Phrase = Phrase()
    level: int = 0


@dataclass(frozen=True)
class Closing:
    """The end of the innermost open scope."""


@dataclass(frozen=True)
class Label:
    name: str


@dataclass(frozen=True)
class Comment:
    """A comment that is addressed to `check`. Its text begins in `column`."""

    kind: Literal["assume", "constants", "forget", "skip"]
    text: str
    place: Place
    column: int = 0


Block: TypeAlias = Sentence | Opening | Closing | Label | Comment


@dataclass
class Document:
    """Every `Opening` has its `Closing`."""

    blocks: list[Block] = field(default_factory=list)
    omissions: list[Omission] = field(default_factory=list)

    def maths(self) -> Iterator[Math]:
        for block in self.blocks:
            if isinstance(block, Sentence | Opening):
                yield from (block.phrase if isinstance(block, Sentence) else block.title).all_maths()

"""From tokens to a document: scopes, sentences, and the formulas in them, row by row."""

from specbound.theory.syntax.documents.structure.blocks import (
    Block,
    Closing,
    Comment,
    Document,
    Label,
    Link,
    Math,
    Opening,
    Phrase,
    Sentence,
)
from specbound.theory.syntax.documents.structure.outline import document_of

__all__ = [
    "Block",
    "Closing",
    "Comment",
    "Document",
    "Label",
    "Link",
    "Math",
    "Opening",
    "Phrase",
    "Sentence",
    "document_of",
]

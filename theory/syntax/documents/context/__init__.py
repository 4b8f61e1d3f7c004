"""What is in force at each step of a document: hypotheses, definitions, earlier claims and doubts."""

from specbound.theory.syntax.documents.context.facts import Paper, PaperFact, PaperStep, Setting
from specbound.theory.syntax.documents.context.walk import paper_of

__all__ = ["PaperFact", "Paper", "Setting", "PaperStep", "paper_of"]

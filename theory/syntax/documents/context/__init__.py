"""What is in force at each step of a document: hypotheses, definitions, earlier claims and doubts."""

from specbound.theory.syntax.documents.context.facts import Fact, Paper, Setting, Step
from specbound.theory.syntax.documents.context.walk import paper_of

__all__ = ["Fact", "Paper", "Setting", "Step", "paper_of"]

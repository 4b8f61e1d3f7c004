"""What each formula of a sentence is there for. One sentence is read at a time, with no memory of others."""

from specbound.theory.syntax.documents.roles.sentences import reading_of
from specbound.theory.syntax.documents.roles.utterances import Declaration, SentenceReading, Utterance

__all__ = ["Declaration", "SentenceReading", "Utterance", "reading_of"]

"""From the files of a project to the tokens that TeX would typeset. No TeX is run."""

from specbound.theory.syntax.documents.source.expansion import LiveSource, live_source
from specbound.theory.syntax.documents.source.tokens import Omission, Place, TexToken

__all__ = ["LiveSource", "Omission", "Place", "TexToken", "live_source"]

"""The pieces of a display's rows, joined into chains of relations with their remarks and conditions."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate

from specbound.theory.syntax.documents.source.tokens import Place, Stream, TexToken, spelled
from specbound.theory.syntax.documents.structure import signs
from specbound.theory.syntax.documents.structure.blocks import Link, Math, Phrase
from specbound.theory.syntax.documents.structure.prose import math_of
from specbound.theory.syntax.documents.structure.rows import (
    Row,
    RowSplitter,
    Run,
    ends_open,
    is_wide,
    rows_of,
)
from specbound.theory.syntax.documents.structure.signs import OPERATORS, has_relation, is_relation, visible

_CONDITION = re.compile(
    r"(\( )?(for|if(?! and only)|when|whenever|provided|assuming|unless|otherwise|else|wp|whp|almost|a ?s$|"
    r"on|"
    r"in expectation|with (high )?prob\w*|as long as|there exists)\b"
)
_REASON = re.compile(r"\(|(by|since|because|as(?! well)|using|from(?! which)|see|cf|due|REF|CITE)\b")
_JOINS_FORMULAS = re.compile(
    r"(and|or|where|with|so|thus|hence|then|therefore|ie|while|but|as well|from which|which|implies|iff|"
    r"if and only|IMPLIES|IFF|would follow|st|subject|such)\b"
)
_RANGE = re.compile(r"[^=<>]{1,20}(\\in\b.*|=.*(dots|\.\.\.).*)|\\?[A-Za-z]+ ?(\\[lg]eq?|[<>]) ?\d+")
_NEGATIONS = {"<": r"\ge", ">": r"\le", r"\le": ">", r"\leq": ">", r"\ge": "<", r"\geq": "<", "=": r"\ne"}
_TWO_READINGS = "ambiguous: the minus sign after a gap may continue the formula or begin a new formula"
_WORDS_INSIDE = "words stand between the terms of this side, not the text of a remark after them"
_MAY_BE_LOGICAL = 'ambiguous: this can be a min or max in a chain, or "and" or "or" between two conditions'
_DOT = "ambiguous: a full stop before a digit may be a product or a decimal point"
_SKIPPED_ROWS = "the rows before this one are left out as dots"


@dataclass
class _Chain:
    """`links` lack their sides until the chain is complete."""

    place: Place
    sides: list[list[TexToken]] = field(default_factory=lambda: [[]])
    links: list[Link] = field(default_factory=list)
    conditions: Phrase = Phrase()
    last_line: int = 0
    depth: int = 0
    is_ambiguous: bool = False
    # For each link, the number of the run of mathematics that has its sign.
    rows: list[int] = field(default_factory=list)
    runs: int = 0

    def extend(self, tokens: Iterable[TexToken]) -> None:
        self.sides[-1].append(TexToken(" ", self.place))
        self.runs += 1
        for token in tokens:
            if not self.depth and is_relation(token.text):
                self.rows.append(self.runs)
                self.links.append(Link("", token.text, "", token.place))
                self.sides.append([])
            else:
                self.sides[-1].append(token)
            self.depth = max(self.depth + signs.nesting(token.text), 0)
            self.last_line = token.place.line

    def maths(self) -> Iterator[Math]:
        sides = [spelled(side) for side in self.sides]
        links = [
            replace(
                link, left=left, right=right, obstacle=_TWO_READINGS if self.is_ambiguous else link.obstacle
            )
            for link, left, right in zip(self.links, sides, sides[1:], strict=False)
        ]
        for index, side in enumerate(self.sides[1:-1]):
            is_on_one_row = self.rows[index] == self.rows[index + 1]
            if is_on_one_row and any(token.text in signs.LATTICE for token in signs.outside_brackets(side)):
                links[index : index + 2] = [
                    replace(each, obstacle=_MAY_BE_LOGICAL) for each in links[index : index + 2]
                ]
        for index, side in enumerate(self.sides):
            if _has_dot_as_product(visible(side)):
                beside = slice(max(index - 1, 0), index + 1)
                links[beside] = [replace(each, obstacle=_DOT) for each in links[beside]]
        latex = sides[0] + "".join(f" {link.sign} {link.right}" for link in links)
        whole = Math(latex, self.place, self.last_line, True, tuple(links), self.conditions)
        cases = _cases(self.sides[-1]) if links else None
        if cases is None:
            yield whole
            return
        if links[:-1]:
            yield replace(
                whole, latex=latex.removesuffix(f" {links[-1].sign} {sides[-1]}"), links=tuple(links[:-1])
            )
        for value, condition in cases:
            link = replace(links[-1], right=spelled(value))
            yield replace(whole, latex=link.latex, links=(link,), conditions=condition + self.conditions)


def _has_dot_as_product(side: list[TexToken]) -> bool:
    texts = [token.text for token in side]
    triples = zip(texts, texts[1:], texts[2:], strict=False)
    return any(
        dot == "." and after.isdigit() and (before.isalpha() or before in ")}")
        for before, dot, after in triples
    )


def _cases(side: list[TexToken]) -> list[tuple[list[TexToken], Phrase]] | None:
    """The values and conditions of a side that is one `cases` environment."""
    stream = Stream(side)
    if not stream.accept(r"\begin") or (name := stream.word()) not in ("cases", "dcases"):
        return None
    body = stream.until(r"\end", "{", name, "}")
    if body is None or visible(stream.take() for _ in range(len(stream))):
        return None
    found: list[tuple[list[TexToken], Phrase]] = []
    for row in (row for row in rows_of(body) if visible(row.tokens)):
        cells = Stream(row.tokens)
        value, condition = cells.until("&"), Phrase()
        if value is None or has_relation(value):
            return None
        for piece in RowSplitter([cells.take() for _ in range(len(cells))], 0).pieces:
            condition += _slot(piece) if isinstance(piece, Run) else piece
        words = condition.text.strip(" .,;")
        if words in ("otherwise", "else") and len(found) == 1 and len(found[0][1].maths) == 1:
            condition = _negated(found[0][1]) or condition
        elif words.startswith("§"):
            condition = Phrase("if") + condition
        while value and value[-1].text in (*signs.SPACES, ","):
            value.pop()
        found.append((value, condition))
    return found or None


def _negated(condition: Phrase) -> Phrase | None:
    links = condition.maths[0].links
    if len(links) != 1 or links[0].sign not in _NEGATIONS or condition.text.strip(" .,;") != "if §0":
        return None
    link = replace(links[0], sign=_NEGATIONS[links[0].sign])
    return Phrase("if §0", (replace(condition.maths[0], latex=link.latex, links=(link,)),))


def _slot(run: Run) -> Phrase:
    return Phrase("§0", (math_of(run.tokens),))


def _bracketed(run: Run) -> Phrase | None:
    """A run in round brackets, as words and formulas."""
    inner = [token for token in run.tokens if token.text not in (r"\left", r"\right", r"\big", r"\Big")]
    if not inner or inner[0].text != "(" or inner[-1].text != ")" or list(signs.outside_brackets(inner)):
        return None
    phrase = Phrase()
    for piece in RowSplitter([TexToken(r"\quad", inner[0].place), *inner[1:-1]], 0).pieces:
        phrase += _slot(piece) if isinstance(piece, Run) else piece
    return phrase


def phrase_of_display(body: Sequence[TexToken], environment: str) -> Phrase:
    """The display as a part of its sentence."""
    reader = _DisplayReader(environment)
    for row in rows_of(body):
        reader.add_row(row)
    phrase = Phrase()
    for part in reader.parts:
        for piece in [part] if isinstance(part, Phrase) else [Phrase("§0", (math,)) for math in part.maths()]:
            phrase += piece
    return phrase


class _DisplayReader:
    def __init__(self, environment: str) -> None:
        self.environment = environment
        self.parts: list[Phrase | _Chain] = []
        self.chain: _Chain | None = None
        self.is_closed = False
        # What the words and formulas after a row's own formula are: "", "remark" or "condition".
        self.beside = ""
        self.skips_rows = False
        # For the row at hand: the links that it adds, and whether its own formula has begun.
        self.row_links: list[tuple[_Chain, int]] = []
        self.row_has_formula = False

    def add_row(self, row: Row) -> None:
        if row.words_before:
            self.parts.append(row.words_before)
            self.is_closed = True
        if (shown := visible(row.tokens)) and all(token.text in signs.DOTS for token in shown):
            self.is_closed = self.skips_rows = True
            return
        splitter = RowSplitter(row.tokens, self.chain.depth if self.chain else 0)
        self.beside, self.row_links, self.row_has_formula = "", [], False
        previous: Run | Phrase | None = None
        for piece in splitter.pieces:
            if isinstance(piece, Run):
                self._add_run(piece, previous)
            else:
                self._add_words(piece)
            previous = piece
        if self.chain is not None:
            self.chain.depth = splitter.depth
            if _CONDITION.match(row.tag.text) and len(self.chain.links) == 1:
                self.chain.conditions += row.tag
            else:
                self._remark(row.tag)
            self._label(row.label)

    def _label(self, label: str) -> None:
        assert self.chain
        for chain, index in self.row_links or [(self.chain, len(self.chain.links) - 1)]:
            if label and index >= 0:
                chain.links[index] = replace(chain.links[index], label=label)

    def _remark(self, phrase: Phrase) -> None:
        if self.chain and self.chain.links:
            link = self.chain.links[-1]
            self.chain.links[-1] = replace(link, remark=link.remark + phrase)
        elif phrase:
            self.parts.append(phrase)

    def _add_words(self, words: Phrase) -> None:
        is_after_formula = self.row_has_formula and self.chain is not None and bool(self.chain.links)
        if words.text in (",", ";", ".", ":"):
            self.is_closed = True
            if self.beside == "condition" and words.text == "," and self.chain:
                self.chain.conditions += words
            elif self.beside != "remark" or words.text == ".":
                self.parts.append(words)
            return
        words = replace(words, text=words.text.lstrip(" ,.;") or words.text)
        if not is_after_formula or words.text in ("IMPLIES", "IFF"):
            self.beside = ""
        elif not self.beside and words.text.startswith("(") and self.chain and len(self.chain.links) > 1:
            self.beside = "remark"
        elif not self.beside or self.beside == "condition" and _REASON.match(words.text):
            self.beside = (
                "condition"
                if _CONDITION.match(words.text)
                else ""
                if _JOINS_FORMULAS.match(words.text)
                else "remark"
            )
        self._add_beside(words)

    def _add_beside(self, phrase: Phrase) -> None:
        if self.beside == "condition" and self.chain:
            self.chain.conditions += phrase
        elif self.beside == "remark":
            self._remark(phrase)
        else:
            self.parts.append(phrase)
            self.is_closed = True

    def _add_run(self, run: Run, previous: Run | Phrase | None) -> None:
        is_after_words = isinstance(previous, Phrase) and previous.text not in (",", ";", ".", ":")
        if self.chain and is_relation(run.first) or not self.row_has_formula and self._continues(run):
            self.beside = ""
            self._extend(run)
        elif (
            is_after_words and self.beside == "remark" and not self._is_reason() and has_relation(run.tokens)
        ):
            self._begin(run)
        elif is_after_words and self.beside == "remark" and run.first in OPERATORS and self.chain:
            self.chain.links[-1] = replace(self.chain.links[-1], obstacle=_WORDS_INSIDE)
            self._extend(run)
        elif is_after_words and self.beside:
            self._add_beside(_slot(run))
        elif is_after_words and isinstance(previous, Phrase) and previous.text in ("for all", "there exists"):
            self.parts.append(_slot(run))
        elif not self.row_has_formula or is_after_words:
            self._begin(run)
        else:
            self._add_unannounced(run)

    def _is_reason(self) -> bool:
        return bool(self.chain and self.chain.links and _REASON.match(self.chain.links[-1].remark.text))

    def _add_unannounced(self, run: Run) -> None:
        """A run that follows the row's formula after only a gap or a comma."""
        assert self.chain
        bracketed = _bracketed(run)
        is_range = _RANGE.fullmatch(spelled(run.tokens)) and not _RANGE.fullmatch(
            next(self.chain.maths()).latex
        )
        if bracketed is not None and not (bracketed.text.startswith("§") and bracketed.maths[0].links):
            self.beside = "condition" if _CONDITION.match(bracketed.text) else "remark"
            self._add_beside(bracketed)
        elif self.chain.links and (
            bracketed is not None or is_range or self.beside == "condition" and not is_wide(run.gap)
        ):
            opening = Phrase("and" if self.beside == "condition" else "for")
            self.beside = "condition"
            self._add_beside(opening + (bracketed or _slot(run)))
        elif self.beside and not has_relation(run.tokens):
            self._add_beside(_slot(run))
        else:
            is_ambiguous = run.first == "-" and not self.is_closed
            self.chain.is_ambiguous |= is_ambiguous
            self._begin(run)
            self.chain.is_ambiguous = is_ambiguous

    def _begin(self, run: Run) -> None:
        self.chain, self.beside = _Chain(run.tokens[0].place), ""
        self.parts.append(self.chain)
        self._extend(run)

    def _extend(self, run: Run) -> None:
        assert self.chain
        count = len(self.chain.links)
        if (
            self.chain.depth
            and is_relation(run.first)
            and has_relation(run.tokens)
            and self._is_balanced(run)
        ):
            self.chain.depth = 0
        self.chain.extend(run.tokens)
        if self.skips_rows and is_relation(run.first) and len(self.chain.links) > count:
            self.chain.links[count] = replace(self.chain.links[count], obstacle=_SKIPPED_ROWS)
        self.skips_rows = False
        self.row_links += [(self.chain, index) for index in range(count, len(self.chain.links))]
        self.row_has_formula, self.is_closed = True, False

    @staticmethod
    def _is_balanced(run: Run) -> bool:
        return min(accumulate(signs.nesting(token.text) for token in run.tokens)) >= 0

    def _continues(self, run: Run) -> bool:
        """Whether the first mathematics of a row carries on the last side of the row above."""
        if self.chain is None:
            return False
        tail = visible(self.chain.sides[-1])
        if self.chain.depth or not tail or ends_open(tail):
            return True
        if self.is_closed:
            return False
        if not has_relation(run.tokens):
            return True
        if not self.chain.links:
            return run.first in OPERATORS or self.environment == "multline"
        if run.first != "-" and (run.first != "+" or self.environment != "gather"):
            return run.first in OPERATORS
        # A row such as `-x &\le y` begins a chain, but `&\quad - x \le y` carries on the row above.
        if self.environment == "multline" or is_wide(run.gap):
            return True
        self.chain.is_ambiguous |= self.environment != "gather" and "&" in run.gap
        return self.chain.is_ambiguous

"""Terms, formulas and claims as LaTeX, in the order and grouping written."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from enum import IntEnum

from specbound.theory.logic.terms import Term, as_term, node, var
from specbound.theory.syntax.latex import objects
from specbound.theory.syntax.latex.boxes import (
    SCRIPT_SCALE,
    Box,
    atom,
    break_lines,
    fenced,
    prefixed,
    row,
    suffixed,
)
from specbound.theory.syntax.latex.symbols import decimal_latex, split_name
from specbound.theory.syntax.printing import is_outcome

# The text width of the plain `article` class, which is the narrowest in common use on one column.
ARTICLE_WIDTH = 345.0

_RELATIONS = {
    "le": r"\le",
    "lt": "<",
    "ge": r"\ge",
    "gt": ">",
    "eq": "=",
    "ne": r"\ne",
    "lesssim": r"\lesssim",
}
_FENCES = {"abs": (r"\lvert", r"\rvert"), "floor": (r"\lfloor", r"\rfloor"), "ceil": (r"\lceil", r"\rceil")}
_PHRASES = {
    "integer": r"#1 \in \mathbb{Z}",
    "increasing": r"#1 \ \text{is nondecreasing in}\  #2",
    "decreasing": r"#1 \ \text{is nonincreasing in}\  #2",
    "continuous": r"#1 \ \text{is continuous at}\  #2",
    "derivative": r"#1 \ \text{has, at}\  #2 \text{, the derivative}\  #3",
    "integrable": r"#1 \ \text{is integrable from}\  #2 \ \text{to}\  #3",
    "power_defined": r"#1 \ \text{to the power}\  #2 \ \text{is defined}",
}
_TEMPLATES = _PHRASES | objects.PHRASES | objects.OPEN | objects.POWERS | objects.ATOMS
_FLIPPED = {"ge": "le", "gt": "lt"}
_SUM, _PRODUCT, _POWER, _ATOM = range(4)
_INDEX_NAME = re.compile(r"[ijklmnJKL](_?\d+)?")
# A time is a subscript too, on the letters of sequences and before another argument.
_TIME_NAME = re.compile(r"[ijklmnJKLtT](_?\d+)?")
_SEQUENCE_LETTERS = (*"abcguvwxyzXYZ", "alpha", "beta", "gamma", "delta", "eta", "theta", "xi")


class Style(IntEnum):
    """Outside a display, as in running text or within a fraction or an exponent, quotients take a slash."""

    DISPLAY = 0
    TEXT = 1
    SCRIPT = 2


def to_latex(term: Term, notation: Mapping[str, str] | None = None) -> str:
    """A term, formula or claim on one line, without dollar signs.

    `notation` gives some names their own LaTeX, in which `#1`, `#2`, ... stand for a family's indices.
    """
    return Typesetter(notation).box(term).tex


def display(boxes: Sequence[Box], width: float = ARTICLE_WIDTH, end: str = "", packed: bool = True) -> str:
    """Formulas with commas between them. Long ones break, and short ones share a line if `packed`."""
    rows: list[str] = []
    used = width
    for position, unpunctuated in enumerate(boxes, 1):
        box = suffixed(unpunctuated, atom(end if position == len(boxes) else ","))
        used += box.width + 20
        if packed and used <= 0.9 * width:
            rows[-1] += r" \qquad " + box.tex
        else:
            lines = break_lines(box, 0.98 * width)
            # The star keeps a formula on one page, unless it is too long for that.
            rows.append(f" \\\\{'*' * (len(lines) < 9)}\n  & ".join(lines))
            used = box.width
    if len(rows) == 1 and "\n" not in rows[0]:
        return f"\\[ {rows[0]} \\]"
    return "\\begin{align*}\n" + " \\\\\n".join(f"  & {each}" for each in rows) + "\n\\end{align*}"


def notebook_display(boxes: Sequence[Box]) -> str:
    """The same in the subset of LaTeX that both MathJax and KaTeX render."""
    lines = [line for box in boxes for line in break_lines(box, 1.5 * ARTICLE_WIDTH)]
    return "$$\\begin{aligned}\n" + " \\\\\n".join(f"& {line}" for line in lines) + "\n\\end{aligned}$$"


class Typesetter:
    def __init__(self, notation: Mapping[str, str] | None = None) -> None:
        self._notation = notation or {}
        self._done: dict[tuple[Term, Style], Box] = {}

    def box(self, term: Term, style: Style = Style.DISPLAY) -> Box:
        if (term, style) not in self._done:
            self._done[term, style] = self._build(objects.as_written(term), style)
        return self._done[term, style]

    def is_phrase(self, formula: Term) -> bool:
        """Whether the notation writes this comparison in words or signs of its own."""
        subject = formula.args[0]
        return formula is (subject >= 1) and f"{subject.name}>=1" in self._notation

    def conditions(self, formulas: Iterable[Term]) -> list[Box]:
        """Hypotheses, with a lower and an upper bound on one term joined into a chain."""
        merged: list[Term] = []
        for formula in formulas:
            last = merged[-1] if merged else formula
            lower = node(_FLIPPED[last.op], *last.args[::-1]) if last.op in _FLIPPED else last
            if merged and {lower.op, formula.op} <= {"le", "lt"} and lower.args[1] is formula.args[0]:
                merged[-1] = node("chain", lower, formula)
            else:
                merged.append(formula)
        return [self.box(formula, Style.TEXT) for formula in merged]

    def _build(self, term: Term, style: Style) -> Box:
        op, args = term.op, term.args
        if op == "ge" and self.is_phrase(term):
            return self._fill(self._notation[f"{args[0].name}>=1"], args[0].args, style)
        if op in _RELATIONS or op == "chain":
            return self._chain(args if op == "chain" else (term,), style)
        if op in _TEMPLATES:
            return self._fill(_TEMPLATES[op], args, style)
        if op in objects.ENCLOSED:
            before, left, right, after = objects.ENCLOSED[op]
            inside = fenced(self.box(args[0], style), left, right, plain=bool(style))
            return suffixed(prefixed(self._fill(before, args, style), inside), self._fill(after, args, style))
        if op in _FENCES:
            return fenced(self.box(args[0], style), *_FENCES[op], plain=bool(style))
        if op in ("sum", "product", "integral"):
            return self._big_operator(term, style)
        if op in ("min", "max"):
            operands = [self.box(operand, style) for operand in _operands(term)]
            return prefixed(atom("\\" + op), fenced(listed(operands), r"\{", r"\}", plain=bool(style)))
        if op in ("log", "exp"):
            bare = _is_open(term)
            argument = self.box(args[0], style) if bare else self._fenced(args[0], style)
            return prefixed(atom("\\" + op), argument)
        if op in ("add", "sub"):
            return self._sum(term, style)
        if op == "neg":
            return prefixed(Box("-", 7.8), self._summand(args[0], style))
        if op == "lambda":
            return fenced(prefixed(atom(self.box(var(term.name)).tex + r" \mapsto"), self.box(args[0])))
        if op in ("forall", "implies"):
            return self._quantified(term)
        builders = {
            "num": self._number,
            "sym": self._symbol,
            "mul": self._product,
            "div": self._quotient,
            "pow": self._power,
            "sqrt": self._root,
        }
        return atom(r"\pi") if op == "pi" else builders[op](term, style)

    def _fenced(self, term: Term, style: Style) -> Box:
        return fenced(self.box(term, style), plain=bool(style))

    def _operand(self, term: Term, level: int, style: Style) -> Box:
        return self.box(term, style) if self._level(term, style) >= level else self._fenced(term, style)

    def _summand(self, term: Term, style: Style) -> Box:
        """A term after a plus or minus sign, where a quotient with a slash needs no brackets."""
        box = self.box(term, style)
        is_quotient = term.op in ("div", "num") and not box.tex.startswith("-")
        return box if is_quotient else self._operand(term, _PRODUCT, style)

    def _level(self, term: Term, style: Style) -> int:
        """How tightly the printed term holds together."""
        if term.op == "num":
            digits = decimal_latex(abs(term.value))
            if term.value < 0 or (style and digits is None):
                return _SUM
            return _PRODUCT if digits is None or "^" in digits else _ATOM
        if term.op in ("add", "sub", "neg") or (style and term.op == "div"):
            return _SUM
        if term.op == "mul" and self.box(term, style).tex.startswith("-"):
            return _SUM
        if term.op in ("mul", "div", "sum", "product", "integral", *objects.OPEN):
            return _PRODUCT
        if term.op in objects.POWERS or term.op in objects.ENCLOSED and objects.ENCLOSED[term.op][0]:
            return _POWER
        if term.op == "sym":
            template = self._notation.get(term.name, "")
            if re.search(r"\+|\\oplus|\\circ", template):
                return _SUM
            is_raised = re.search(r"\^|'|^\\log", template or split_name(term.name)[0]) or "_up" in term.name
            return _POWER if is_raised else _ATOM
        return _POWER if term.op in ("pow", "sqrt", "log", "exp", "min", "max") else _ATOM

    def _script(self, mark: str, term: Term) -> Box:
        inner = self.box(term, Style.SCRIPT)
        return Box(f"{mark}{{{inner.tex}}}", SCRIPT_SCALE * inner.width + 0.5, 12)

    def _number(self, term: Term, style: Style) -> Box:
        if term.value < 0:
            return prefixed(Box("-", 7.8), self.box(as_term(-term.value), style))
        digits = decimal_latex(term.value)
        if digits is None:
            return self._quotient(as_term(term.value.numerator) / term.value.denominator, style)
        return atom(digits)

    def _symbol(self, term: Term, style: Style) -> Box:
        template = self._notation.get(term.name)
        if template is not None and len(set(re.findall(r"#\d", template))) == len(term.args):
            return self._fill(template, term.args, style)
        letter, subscripts = split_name(term.name)
        if term.args and subscripts[-1:] == [r"\mathrm{up}"]:
            letter = f"{{{letter}}}" * ("^" in letter or "'" in letter) or letter
            letter += f"^{{({self.box(term.args[0], Style.SCRIPT).tex})}}"
            subscripts, term = subscripts[:-1], term.with_args(term.args[1:])
        is_sequence = len(term.args) > 1 or term.name.partition("_")[0] in _SEQUENCE_LETTERS
        are_indices = [
            _is_index(index, _TIME_NAME if is_sequence and not place else _INDEX_NAME)
            for place, index in enumerate(term.args)
        ]
        count = [*are_indices, False].index(False)
        if letter.startswith(r"\mathrm"):
            count = 0
        subscript = ",".join(subscripts + [self.box(index, Style.SCRIPT).tex for index in term.args[:count]])
        head = atom(letter)
        if subscript:
            head = Box(f"{letter}_{{{subscript}}}", head.width + SCRIPT_SCALE * atom(subscript).width + 0.5)
        arguments = [self.box(argument, style) for argument in term.args[count:]]
        return prefixed(head, fenced(listed(arguments), plain=bool(style))) if arguments else head

    def _fill(self, template: str, args: Sequence[Term], style: Style) -> Box:
        """A line may break inside an argument unless the template puts it between braces."""
        pieces: list[Box] = []
        pending = ""
        for text in re.split(r"(#\d)", template):
            if not text.startswith("#"):
                pending += text
            elif pending.count("{") > pending.count("}"):
                pending += self.box(args[int(text[1]) - 1], Style.SCRIPT).tex
            else:
                pieces.append(
                    prefixed(atom(pending.lstrip()), self.box(args[int(text[1]) - 1], style or Style.TEXT))
                )
                pending = ""
        return suffixed(row(pieces), atom(pending.lstrip())) if pieces else atom(pending)

    def _sum(self, term: Term, style: Style) -> Box:
        pieces: list[Box] = []
        while term.op in ("add", "sub"):
            operand = self._summand(term.args[1], style)
            pieces.append(
                prefixed(
                    Box("+" if term.op == "add" else "-", 7.8 if style is Style.SCRIPT else 12.3), operand
                )
            )
            term = term.args[0]
        return row([self.box(term, style), *reversed(pieces)])

    def _product(self, term: Term, style: Style) -> Box:
        factors = _operands(term)
        pieces: list[Box] = []
        for position, factor in enumerate(factors):
            followed = position + 1 < len(factors)
            if followed and factor.op == "log":
                box = prefixed(atom(r"\log"), self._fenced(factor.args[0], style))
            elif factor.op == "mul" or (followed and _is_open(factor)):
                box = self._fenced(factor, style)
            elif not position and (
                factor.op == "neg" or (factor.op == "num" and factor.value.denominator == 1)
            ):
                box = self.box(factor, style)
            else:
                box = self._operand(factor, _PRODUCT, style)
            if position:
                sign = atom(_times(factors[position - 1], pieces[-1], box))
                if factor.op in ("mul", "neg", "num") and factors[position - 1].op == "sym":
                    sign = atom(r"\cdot")
                box = replace(prefixed(sign, box), lead=r"\times")
            pieces.append(box)
        return row(pieces)

    def _quotient(self, term: Term, style: Style) -> Box:
        top, bottom = term.args
        dividend = self._fenced(top, style) if _is_open(top) else self._operand(top, _PRODUCT, style)
        divisor = self._operand(bottom, _POWER, style)
        if style:
            return row([dividend, prefixed(atom("/"), divisor)])
        above, below = self.box(top, Style.TEXT), self.box(bottom, Style.TEXT)
        slashed = fenced(row([dividend, prefixed(Box(r"\big/", 5.8), divisor)]))
        width = max(above.width, below.width) + 2.4
        height = min(above.height + below.height + 2, 30)
        return Box(rf"\frac{{{above.tex}}}{{{below.tex}}}", width, height, slashed.parts)

    def _power(self, term: Term, style: Style) -> Box:
        base, exponent = term.args
        raised = self._script("^", exponent)
        box = suffixed(self._operand(base, _ATOM, style), raised)
        if raised.width < 150:
            return box
        spelled = listed([self.box(base, style), self.box(exponent, style)])
        return replace(box, parts=prefixed(atom(r"\operatorname{pow}"), fenced(spelled)).parts)

    def _root(self, term: Term, style: Style) -> Box:
        inner = self.box(term.args[0], style)
        as_power = suffixed(fenced(inner), Box("^{1/2}", 12.6))
        return Box(rf"\sqrt{{{inner.tex}}}", inner.width + 10.6, inner.height + 2, as_power.parts)

    def _big_operator(self, term: Term, style: Style) -> Box:
        function, low, high = term.args
        index, start, end = (
            self.box(var(function.name)),
            self.box(low, Style.SCRIPT),
            self.box(high, Style.SCRIPT),
        )
        body = self._operand(function.args[0], _PRODUCT, style)
        if term.op == "integral":
            width = 12.2 + SCRIPT_SCALE * max(start.width, end.width)
            sign = Box(rf"\int_{{{start.tex}}}^{{{end.tex}}}", width, 24)
            return suffixed(prefixed(sign, body), atom(rf"\,\mathrm{{d}}{index.tex}"))
        # Inside a fraction the limits stand beside the sign, which is the wider arrangement.
        width = 12.8 + SCRIPT_SCALE * max(index.width + 7.8 + start.width, end.width)
        name = r"\sum" if term.op == "sum" else r"\prod"
        return prefixed(Box(f"{name}_{{{index.tex}={start.tex}}}^{{{end.tex}}}", width, 26), body)

    def _chain(self, links: Sequence[Term], style: Style) -> Box:
        pieces: list[Box] = []
        for position, link in enumerate(links):
            left, right = link.args
            if not position:
                pieces.append(self.box(left, style))
            elif left is not links[position - 1].args[1]:
                pieces.append(prefixed(atom(r"\quad \text{and} \quad"), self.box(left, style)))
            pieces.append(prefixed(atom(_RELATIONS[link.op]), self.box(right, style)))
        return row(pieces)

    def _quantified(self, term: Term) -> Box:
        bound, given, term = quantifiers(term)
        integers = [node("integer", variable) for variable in bound]
        whole = bool(bound) and set(integers) <= set(given)
        premises = [premise for premise in given if not (whole and premise in integers)]
        nested = ("forall", "implies")
        conditions = self.conditions(premise for premise in premises if premise.op not in nested)
        conditions += [fenced(self.box(premise)) for premise in premises if premise.op in nested]
        clauses = []
        if bound:
            opening = rf"\quad \text{{for all{' integers' * whole}}}\ "
            clauses.append(prefixed(atom(opening), listed([self.box(variable) for variable in bound])))
        if conditions:
            opening = r"\ \text{with}\ " if bound else r"\quad \text{if}\ "
            clauses.append(prefixed(atom(opening), listed(conditions, r",\ ")))
        return row([fenced(self.box(term)) if term.op in nested else self.box(term), row(clauses)])


def quantifiers(formula: Term) -> tuple[tuple[Term, ...], tuple[Term, ...], Term]:
    """The bound variables, the premises and the conclusion, taken as deep as no variable is captured."""
    bound: list[Term] = []
    premises: list[Term] = []
    while formula.op == "implies" or (
        formula.op == "forall" and not any(formula.symbol in each.free for each in (*bound, *premises))
    ):
        if formula.op == "implies":
            premises.append(formula.args[0])
        elif not is_outcome(formula):
            bound.append(var(formula.name, formula.symbol_sorts[-1]))
        formula = formula.args[-1]
    return tuple(bound), tuple(premises), formula


def listed(boxes: Sequence[Box], comma: str = ",") -> Box:
    return row([*(suffixed(box, atom(comma)) for box in boxes[:-1]), boxes[-1]])


def _operands(term: Term) -> list[Term]:
    op, operands = term.op, []
    while term.op == op:
        term, last = term.args
        operands.append(last)
    return [term, *reversed(operands)]


def _times(factor: Term, left: Box, right: Box) -> str:
    """What separates two factors: digits must not run together, nor words, nor a root and what follows."""
    is_fraction = right.tex.startswith(r"\frac")
    if (
        re.match(r"\d|\\frac\{\d+\}\{\d+\}", right.tex)
        or (is_fraction and factor.op == "num")
        or left.tex == "1"
    ):
        return r"\cdot"
    if re.match(r"\\(log|exp|min|max|sum|prod|int)(?![a-z])", right.tex):
        return ""
    has_word = re.match(r"(\\, )?\\mathrm", left.tex) or right.tex.startswith(r"\mathrm")
    return r"\," if has_word or is_fraction or factor.op in ("sqrt", "div", "log", "exp") else ""


def _is_open(term: Term) -> bool:
    """Whether a factor written after the term would seem to be part of it."""
    if term.op == "log":
        argument = term.args[0]
        if argument.op == "num":
            return argument.value.denominator == 1 and 0 <= argument.value < 10**6
        return argument.op == "sym" and all(map(_is_index, argument.args))
    return term.op in ("sum", "product", *objects.OPEN) or (
        term.op in ("mul", "neg") and _is_open(term.args[-1])
    )


def _is_index(term: Term, names: re.Pattern[str] = _INDEX_NAME) -> bool:
    """Whether a family's argument counts something, and so belongs in a subscript."""
    if term.op in ("add", "sub", "mul"):
        return all(_is_index(part, names) for part in term.args)
    if term.op == "num":
        return term.value.denominator == 1
    return term.op == "sym" and not term.args and bool(names.fullmatch(term.name))

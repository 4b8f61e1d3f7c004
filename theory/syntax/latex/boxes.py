"""Pieces of a formula with their estimated widths, and the breaking of long ones into lines."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

# Points in 10 pt Computer Modern, rounded up: an overestimate only breaks a line early.
_WIDTHS = {
    **dict.fromkeys(["+", "-", r"\times"], 12.3),
    **dict.fromkeys(["=", "<", ">", r"\le", r"\ge", r"\ne", r"\lesssim", r"\asymp", r"\in"], 13.4),
    **dict.fromkeys("mwMWNHKX", 9.8),
    **dict.fromkeys("()[]ijlt", 4.0),
    **dict.fromkeys([",", ".", "'", "|", " ", r"\ ", r"\;"], 4.0),
    **dict.fromkeys(["{", "}", "_", "^", r"\mathrm", r"\mathcal", r"\mathbb", r"\text", r"\mathit"], 0.0),
    **{r"\,": 1.7, r"\quad": 10.0, r"\qquad": 20.0, r"\cdot": 7.3, r"\implies": 27.5, r"\operatorname": 1.7},
    **{r"\log": 14.7, r"\exp": 17.0, r"\min": 18.4, r"\max": 20.3, r"\ell": 4.2, r"\oplus": 12.3},
}
_NEEDLESS_SPACE = re.compile(r"(?<=[(\[/]) |(?<!\\) (?=[)\],.^_/])")
SCRIPT_SCALE = 0.8
_INDENT = 10.0
_SIZES = ("", r"\big", r"\Big", r"\bigg", r"\Bigg")
_DELIMITER_WIDTHS = (4.5, 5.9, 6.7, 7.5, 8.1)
# The tallest content, in points, that each size of delimiter encloses well.
_DELIMITER_HEIGHTS = (10.5, 14.0, 20.0, 29.0)


@dataclass(frozen=True)
class Box:
    """`parts`, if any, say the same in pieces, and a line may break before any but the first.

    `lead` is written before a box that starts a line, such as the sign of a product.
    """

    tex: str
    width: float
    height: float = 10.0
    parts: tuple[Box, ...] = ()
    lead: str = ""


def measure(tex: str) -> float:
    words = re.sub(r"\\text\{[^}]*\}", lambda match: match[0].replace(" ", r"\ "), tex)
    return sum(_width(token) for token in re.findall(r"\\[A-Za-z]+|\\.|\S", words))


def _width(token: str) -> float:
    if token in _WIDTHS:
        return _WIDTHS[token]
    return 8.2 if token.lstrip("\\")[:1].isupper() else 6.4 if len(token) > 1 else 5.3


def atom(tex: str) -> Box:
    return Box(tex, measure(tex))


def _concatenate(boxes: Sequence[Box], parts: tuple[Box, ...]) -> Box:
    tex = " ".join(box.tex for box in boxes if box.tex)
    tex = _NEEDLESS_SPACE.sub("", tex)
    return Box(tex, sum(box.width for box in boxes), max(box.height for box in boxes), parts, boxes[0].lead)


def row(boxes: Iterable[Box]) -> Box:
    """Side by side, with a possible break between any two."""
    listed = tuple(boxes)
    return listed[0] if len(listed) == 1 else _concatenate(listed, listed)


def prefixed(prefix: Box, box: Box) -> Box:
    """The prefix stays on the line on which the box starts."""
    return _concatenate([prefix, box], box.parts and (prefixed(prefix, box.parts[0]), *box.parts[1:]))


def suffixed(box: Box, suffix: Box) -> Box:
    return _concatenate([box, suffix], box.parts and (*box.parts[:-1], suffixed(box.parts[-1], suffix)))


def fenced(box: Box, left: str = "(", right: str = ")", plain: bool = False) -> Box:
    """Delimiters of a fixed size, since a line cannot break between \\left and \\right."""
    size = 0 if plain else sum(box.height > height for height in _DELIMITER_HEIGHTS)
    ends = [
        Box(f"{_SIZES[size]}{side}{tex}" if size else tex, _DELIMITER_WIDTHS[size], box.height + 1)
        for side, tex in (("l", left), ("r", right))
    ]
    return suffixed(prefixed(ends[0], box), ends[1])


def _first(box: Box) -> Box:
    return _first(box.parts[0]) if box.parts else box


def break_lines(box: Box, width: float) -> list[str]:
    """The box as lines of at most `width` points, broken as far out in the formula as is possible."""
    lines: list[list[str]] = [[]]
    used = start = 0.0

    def place(piece: Box, depth: int) -> None:
        nonlocal used, start
        if used + piece.width > width:
            indent = min(depth, 3)
            margin = indent * _INDENT + measure(piece.lead)
            fits_alone = margin + piece.width <= width
            # Opening a piece is better than leaving a nearly empty line above it.
            has_room = used == start or used + _first(piece).width <= width
            if piece.parts and has_room and used - start < (0.15 if fits_alone else 0.5) * width:
                for position, part in enumerate(piece.parts):
                    place(part if position else replace(part, lead=piece.lead), depth + bool(position))
                return
            if used > start:
                lines.append([r"\quad" * indent, piece.lead])
                used = start = margin
            if not fits_alone and piece.parts:
                place(piece, depth)
                return
        tex = piece.tex
        if piece.lead and used == start:
            tex = tex.removeprefix(r"\cdot ").removeprefix(r"\, ")
        lines[-1].append(tex)
        used += piece.width

    place(box, 0)
    return [" ".join(filter(None, line)) for line in lines]

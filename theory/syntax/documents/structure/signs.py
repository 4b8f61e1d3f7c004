"""What a token is to the layout of mathematics: a relation, an operator, a bracket or a gap."""

import re
from collections.abc import Iterable, Iterator, Sequence

from specbound.theory.syntax.documents.source.tokens import (
    Place,
    Stream,
    TexToken,
    braced,
    is_comment,
    spelled,
)


def _commands(names: str) -> frozenset[str]:
    return frozenset("\\" + name for name in names.split())


RELATIONS = frozenset("=<>≤≥≠≲≳≈∈∉⊂⊆∼≔⩽⩾≦≧≜") | _commands(
    "le leq leqslant leqq ge geq geqslant geqq lt gt ne neq nleq ngeq nless ngtr lesssim gtrsim lessapprox "
    "gtrapprox approx asymp sim simeq cong equiv propto ll gg coloneqq coloneq eqqcolon eqcolon triangleq "
    "doteq in notin subset subseteq subsetneq supset supseteq succeq preceq succ prec succcurlyeq "
    "preccurlyeq gets leftarrow"
)
CONNECTIVES = {
    **dict.fromkeys([*_commands("implies Rightarrow Longrightarrow"), "⇒", "⟹"], "IMPLIES"),
    **dict.fromkeys([*_commands("iff Leftrightarrow Longleftrightarrow"), "⇔", "⟺"], "IFF"),
    **dict.fromkeys(_commands("impliedby Leftarrow Longleftarrow"), "would follow from"),
    **dict.fromkeys([r"\forall", "∀"], "for all"),
    **dict.fromkeys([r"\exists", "∃"], "there exists"),
    r"\therefore": "therefore",
    r"\because": "because",
}
OPERATORS = frozenset("+-*/−·×") | _commands("cdot times pm mp div circ wedge vee cup cap otimes setminus")
LATTICE = frozenset("∧∨") | _commands("wedge vee land lor")
THIN_SPACES = frozenset(["~", "\\ ", r"\,", r"\;", r"\:", r"\>", r"\enspace", r"\thinspace"])
WIDE_SPACES = _commands("quad qquad hfill")
SPACES = THIN_SPACES | WIDE_SPACES | {" ", "&", r"\!"}
TEXT = _commands("text textrm textit textnormal textup textsf textbf textsc mbox hbox emph")
REFERENCES = _commands("ref eqref cref Cref autoref pageref vref nameref prettyref pref labelcref")
DOTS = _commands("dots ldots cdots vdots dotsc dotsb")
_OPENING = frozenset("([{⟨") | _commands("{ langle lbrace lbrack lfloor lceil begin")
_CLOSING = frozenset(")]}⟩") | _commands("} rangle rbrace rbrack rfloor rceil end")
_STACKED = _commands("overset stackrel underset")
_WITHOUT_EFFECT = _commands(
    "nonumber notag displaystyle textstyle qedhere allowbreak allowdisplaybreaks nobreak par small "
    "footnotesize scriptsize normalsize tiny large scriptstyle scriptscriptstyle noindent centering "
    "footnotemark"
)
_INVISIBLE_WITH_ARGUMENT = _commands("color vphantom vspace footnote")
_TRANSPARENT = _commands("ensuremath lefteqn mathrel boxed shoveleft shoveright smash")
_ANGLES = {"<": r"\langle", ">": r"\rangle"}
_SIZED = re.compile(r"\\(left|right|[bB]igg?[lr]?)")
_SPELLED_SIGN = re.compile(r"[<>:]=|=:")


_BOXES = _commands("raisebox scalebox")
_SIZED_BAR = re.compile(r" ?\. ?\\right ?\|(?! ?[_^])")
_KERNS = (r"\kern", r"\mkern", r"\hskip", r"\mskip")
_DIMENSION = re.compile(r" ?-?\d*\.?\d+ ?(mu|pt|em|ex|mm|cm)")
_WIDE = re.compile(r"[1-9][\d.]* ?(em|cm)|[1-9]\d[\d.]* ?(mu|pt|mm)")


def nesting(text: str) -> int:
    return (text in _OPENING) - (text in _CLOSING)


def is_relation(text: str) -> bool:
    """Signs of several tokens are one token by now."""
    return text in RELATIONS or bool(_SPELLED_SIGN.fullmatch(text)) or text.startswith(_JOINED)


_JOINED = (*(command + "{" for command in _STACKED), r"\not ")


def visible(tokens: Iterable[TexToken]) -> list[TexToken]:
    return [token for token in tokens if token.text not in SPACES]


def outside_brackets(tokens: Iterable[TexToken]) -> Iterator[TexToken]:
    depth = 0
    for token in tokens:
        change = nesting(token.text)
        if not depth and not change:
            yield token
        depth = max(depth + change, 0)


def has_relation(tokens: Iterable[TexToken]) -> bool:
    return any(is_relation(token.text) for token in outside_brackets(tokens))


def _sign_within(tokens: Sequence[TexToken]) -> str | None:
    shown = [token for token in visible(normalized(tokens)) if token.text not in ("{", "}")]
    return shown[0].text if len(shown) == 1 and is_relation(shown[0].text) else None


def normalized(tokens: Iterable[TexToken]) -> list[TexToken]:
    """Mathematics without what changes only its look, and with each relation sign as one token."""
    stream, result = Stream(tokens), list[TexToken]()
    while stream:
        token = text, place = stream.take()
        if text in _WITHOUT_EFFECT or is_comment(text) or text == "{" and _takes_empty_group(stream, result):
            continue
        if text in _INVISIBLE_WITH_ARGUMENT:
            stream.accept("*")
            stream.optional()
            stream.argument()
        elif text in (r"\displaybreak", r"\MoveEqLeft"):
            stream.optional()
        elif text in (r"\hspace", r"\phantom", r"\hphantom"):
            stream.accept("*")
            width = stream.word()
            is_thin = re.fullmatch(r"-.*|[0-4]?\.?\d*(?<![5-9])\s*(pt|mu)|[01]?\.?\d?\s*mm", width)
            result.append(TexToken(r"\," if is_thin else r"\quad", place))
        elif text in _KERNS and (kern := _DIMENSION.match("".join(map(stream.peek, range(12))))):
            stream.shorten_to(len(stream) - kern.end())
            result += [TexToken(r"\quad", place)] * bool(_WIDE.fullmatch(kern[0].strip()))
        elif text == r"\left" and _takes_a_sized_bar(stream):
            result.append(TexToken(r"\mid", place))
        elif text in _BOXES and (boxed := _mathematics_in_a_box(stream, place)):
            stream.put_back(boxed)
        elif text == r"\left" and (cases := _array_as_cases(stream, place)):
            stream.put_back(cases)
        elif text == r"\textcolor" or text in _TRANSPARENT:
            if text == r"\textcolor":
                stream.optional()
                stream.argument()
            inside = stream.argument()
            is_argument = bool(result) and result[-1].text in ("^", "_") or stream.peek() in ("^", "_")
            stream.put_back(braced(inside, place) if is_argument and text != r"\ensuremath" else inside)
        elif text in _STACKED:
            mark, base = stream.argument(), stream.argument()
            if sign := _sign_within(base):
                result.append(TexToken(f"{text}{{{spelled(mark)}}}{{{sign}}}", place))
            else:
                result += [token, *braced(mark, place), *braced(base, place)]
        elif text in _ANGLES and (shown := visible(result[-2:])) and _SIZED.fullmatch(shown[-1].text):
            result.append(TexToken(_ANGLES[text], place))
        elif text == r"\not" and stream.peek(int(stream.peek() == " ")) in RELATIONS:
            result.append(TexToken(rf"\not {stream.word()}", place))
        elif text == r"\mathop" and (stream.peek() == ":" or stream.peek(1) + stream.peek(2) == ":}"):
            stream.put_back(stream.argument())
        elif text in (r"\vcentcolon", r"\colon") and stream.peek() == "=":
            stream.put_back([TexToken(":", place)])
        elif _SPELLED_SIGN.fullmatch(text + stream.peek()) or text + stream.peek() == "!=":
            result.append(TexToken(text + stream.take().text, place))
        elif (
            text == "{"
            and stream.peek(1) == "}"
            and stream.peek() in RELATIONS
            and not _awaits_argument(result)
        ):
            result.append(stream.take())
            stream.take()
        else:
            result.append(token)
    return result


def _takes_a_sized_bar(stream: Stream) -> bool:
    """After `\\left`: the `.\\right|` of a condition. With a script it is an evaluation."""
    ahead = "".join(map(stream.peek, range(8)))
    if bar := _SIZED_BAR.match(ahead):
        stream.until("|")
    return bool(bar)


def _mathematics_in_a_box(stream: Stream, place: Place) -> list[TexToken] | None:
    size, inside = stream.argument(), stream.argument()
    if [token.text == "$" for token in inside] == [True, *[False] * (len(inside) - 2), True]:
        return inside[1:-1]
    stream.put_back([*braced(size, place), *braced(inside, place)])
    return None


def _array_as_cases(stream: Stream, place: Place) -> list[TexToken] | None:
    """After `\\left`: a brace, an array of two columns and `\\right.`, which is how `cases` is also typed."""
    if r"\{" not in (stream.peek(), stream.peek(1)) or (inside := stream.until(r"\right", ".")) is None:
        return None
    array = Stream(inside)
    is_array = array.accept(r"\{") and array.accept(r"\begin") and array.word() == "array"
    has_two_columns = is_array and re.fullmatch("[lcr ]{2,3}", array.word())
    rows = array.until(r"\end", "{", "array", "}") if has_two_columns else None
    if rows is None or visible(array.take() for _ in range(len(array))):
        stream.put_back([*inside, TexToken(r"\right", place), TexToken(".", place)])
        return None
    name = braced([TexToken("cases", place)], place)
    return [TexToken(r"\begin", place), *name, *rows, TexToken(r"\end", place), *name]


def _awaits_argument(before: Sequence[TexToken]) -> bool:
    return bool(before) and before[-1].text in ("^", "_")


def _takes_empty_group(stream: Stream, before: Sequence[TexToken]) -> bool:
    """Drops the `}` of a `{}` that only spaces a sign."""
    ahead = 1 + (stream.peek(1) == " ")
    neighbours = (stream.peek(ahead), *(token.text for token in visible(before[-3:])[-1:]))
    is_spacing = stream.peek() == "}" and any(is_relation(text) or text in OPERATORS for text in neighbours)
    return is_spacing and not _awaits_argument(before) and stream.accept("}")

"""Following includes, macros and conditionals, which leaves the tokens that would be typeset."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from specbound import InputError
from specbound.theory.syntax.documents.source import conditionals
from specbound.theory.syntax.documents.source.definers import DEFINERS, PACKAGES, texts
from specbound.theory.syntax.documents.source.files import SourceFiles
from specbound.theory.syntax.documents.source.macros import IN_DOUBT, Macro, MacroTable
from specbound.theory.syntax.documents.source.tokens import (
    DIRECTIVE,
    END_UNSURE,
    UNSURE,
    Omission,
    Place,
    Stream,
    TexToken,
    braced,
    is_command,
    is_comment,
    made,
    spelled,
)

MAX_EXPANSION = 100_000
MAX_TOKENS = 4_000_000
_MAX_NESTING = 40
# In `\frac1\total` the whole macro is the argument, however long its body.
_ARGUMENT_COUNTS = {
    "\\" + name: count
    for count, names in [
        (2, "frac dfrac tfrac nicefrac binom"),
        (1, "sqrt hat widehat bar overline tilde widetilde vec mathbf boldsymbol bm mathcal mathrm"),
    ]
    for name in names.split()
}
_TEST_WITH_BRANCHES = re.compile(
    r"\\(If(Boolean|NoValue|Value)(TF|T|F)|if(thenelse|toggle|bool|strempty|blank))"
)
_OPENS_DISPLAY = re.compile(r"\\\[|\$\$|\\(begin\{)?(equation|align|gather|multline|eqnarray|displaymath)")
# Styles patch these, as for line numbers, and leave their meaning.
_STANDARD_ENVIRONMENT = re.compile(
    r"(proof|document|equation|align|gather|multline|eqnarray|flalign|alignat)\*?"
)


@dataclass
class LiveSource:
    """`theorems` maps the environments that the project declares to their printed names."""

    tokens: list[TexToken] = field(default_factory=list)
    omissions: list[Omission] = field(default_factory=list)
    theorems: dict[str, str] = field(default_factory=dict)
    texts: dict[str, str] = field(default_factory=dict)


_START_OF_THE_TEXT = (r"\input", r"\include", r"\part", r"\chapter", r"\section", r"\maketitle", r"\begin")


def live_source(main: Path, preambles: Iterable[Path] = ()) -> LiveSource:
    """Of the `preambles`, only the definitions are taken."""
    expander = _Expander(SourceFiles(main))
    for preamble in preambles:
        expander.read_file(preamble, is_typeset=False)
    expander.read_file(main, is_typeset=True)
    return expander.source


class _Runaway(Exception):
    """A macro has passed the limit on what one use may expand to."""


class _Expander:
    def __init__(self, project: SourceFiles) -> None:
        self.project, self.macros = project, MacroTable()
        self.source = LiveSource(texts=project.texts)
        self.stream, self.output = Stream(()), self.source.tokens
        self.is_typeset = True
        # For each open conditional, whether its outcome is known.
        self.branches: list[bool] = []
        self.allowance, self.total, self.nesting, self.file_depth = MAX_EXPANSION, 0, 0, 0

    def read_file(self, path: Path, is_typeset: bool) -> None:
        tokens = self.project.enter(path)
        outer = self.stream, self.output, self.is_typeset, self.branches
        self.stream, self.is_typeset = Stream(tokens), is_typeset and self.is_typeset
        if not self.is_typeset:
            self.output, self.branches = [], list(self.branches)
        self.file_depth += 1
        try:
            self._read_to_the_end()
        finally:
            self.stream, self.output, self.is_typeset, self.branches = outer
            self.file_depth -= 1
            self.project.leave()

    def _read_to_the_end(self) -> None:
        """The allowance is renewed whenever the file itself advances."""
        unread = len(self.stream)
        while self.stream:
            if len(self.stream) <= unread:
                self.allowance, written = MAX_EXPANSION, len(self.output)
            token = self.stream.take()
            unread = min(unread, len(self.stream))
            try:
                self._process(token)
            except _Runaway:
                del self.output[written:]
                self.stream.shorten_to(min(unread, len(self.stream)))
                self.output.append(token)
                self.macros.set(token.text, IN_DOUBT, is_global=True)
                limit = f"the limit of {MAX_EXPANSION:,} tokens"
                self._omit(token.place, f"the macro {token.text} expands beyond {limit}", self.is_typeset)
            self._spend(1, token.place)

    def _spend(self, count: int, place: Place) -> None:
        self.total += count
        if self.total > MAX_TOKENS:
            raise InputError(
                f"{place}: with its macros written out, the project has over {MAX_TOKENS:,} tokens"
            )

    def _omit(self, place: Place, reason: str, blocking: bool = False) -> None:
        self.source.omissions.append(Omission(place, place.line, reason, blocking))

    def _process(self, token: TexToken) -> None:
        name, place = token
        if not is_command(name):
            self._character(token)
            return
        macro = self.macros.get(name)
        if macro is IN_DOUBT and not name.startswith(r"\if"):
            self.output.append(TexToken(name + "@undecided", place))
        elif macro is not None and not macro.primitive:
            self._expand(token, macro)
        else:
            self._primitive(
                TexToken(name if macro in (None, IN_DOUBT) or not macro else macro.primitive, place)
            )

    def _character(self, token: TexToken) -> None:
        if token.text == "{":
            self.macros.open_group()
        elif token.text == "}":
            self.macros.close_group()
        elif is_comment(token.text) and (match := DIRECTIVE.match(token.text)):
            content = made(token.text[match.end() :], token.place)
            if any(self.macros.get(text) for text, _ in content):
                token = TexToken(f"{match[0]} {spelled(self._fully_expanded(content))}", token.place)
        self.output.append(token)

    def _expand(self, token: TexToken, macro: Macro) -> None:
        arguments = macro.arguments(self.stream, token.place)
        if arguments is None:
            self.output.append(token)
            return
        self.allowance -= 1 + len(macro.body)
        # An argument may be pages long, so only its further copies count.
        self.allowance -= max(macro.body.count("#") - len(arguments), 0) * max(map(len, arguments), default=0)
        if self.allowance < 0:
            raise _Runaway
        result = macro.applied(arguments, token.place)
        self._spend(len(result), token.place)
        if macro.body and macro.body[0].isalpha() and self.output and self.output[-1].text.isalpha():
            # The letters of a body do not join their neighbours into a word.
            result.insert(0, TexToken(" ", token.place))
        self.stream.put_back(result)

    def _expand_next(self, once: bool = False) -> None:
        while self.stream:
            macro = self.macros.get(self.stream.peek())
            if (
                self.stream.peek() in (r"\csname", r"\expandafter")
                or macro is not None
                and not macro.primitive
            ):
                self._nested(self.stream.take())
            else:
                return
            if once:
                return

    def _nested(self, token: TexToken) -> None:
        self.nesting += 1
        try:
            if self.nesting > _MAX_NESTING:
                raise _Runaway
            self._process(token)
        finally:
            self.nesting -= 1

    def _fully_expanded(self, tokens: list[TexToken]) -> list[TexToken]:
        outer = self.stream, self.output
        self.stream, self.output = Stream(tokens), []
        try:
            while self.stream:
                self._nested(self.stream.take())
            return self.output
        finally:
            self.stream, self.output = outer

    def _primitive(self, token: TexToken) -> None:
        name, place = token
        stream = self.stream
        if name in DEFINERS or name == r"\let":
            self._define(token, is_global=name in (r"\gdef", r"\xdef"))
        elif name == r"\global" and (stream.peek() in DEFINERS or stream.peek() == r"\let"):
            self._define(stream.take(), is_global=True)
        elif name in (r"\begin", r"\end"):
            self._environment(token)
        elif name in (r"\input", r"\include", r"\subfile", r"\import", r"\subimport"):
            self._include(token)
        elif name in (r"\usepackage", r"\RequirePackage", r"\documentclass"):
            self._load_packages(token)
        elif name in (r"\newtheorem", r"\declaretheorem", r"\spnewtheorem"):
            self._declare_theorem(name)
        elif _TEST_WITH_BRANCHES.fullmatch(name):
            self._choose_argument(token)
        elif conditionals.is_conditional(name, self.macros) or name in (r"\else", r"\fi"):
            self._conditional(token)
        elif name == r"\expandafter" and stream:
            stream.skip_spaces()
            held = [stream.take()] if stream else []
            self._expand_next(once=True)
            stream.put_back(held)
        elif name == r"\csname":
            letters = self._fully_expanded(stream.until(r"\endcsname", within_paragraph=True) or [])
            stream.put_back([TexToken("\\" + (spelled(letters).replace(" ", "") or "relax"), place)])
        elif name == r"\noexpand" and stream:
            self.output.append(stream.take())
        elif name == r"\foreach":
            self._loop(place)
        elif name == r"\endinput":
            stream.shorten_to(0)
        elif name in (r"\begingroup", r"\endgroup"):
            (self.macros.open_group if name == r"\begingroup" else self.macros.close_group)()
        elif name not in (r"\xspace", r"\protect", r"\relax", r"\long", r"\ignorespaces"):
            self.output.append(token)
            self._brace_arguments(_ARGUMENT_COUNTS.get(name, 0), place)

    def _brace_arguments(self, count: int, place: Place) -> None:
        arguments: list[TexToken] = []
        for _ in range(count):
            self.stream.skip_spaces()
            if self.stream.peek() in ("[", "}", ""):
                break
            is_whole = self.stream.peek() == "{" or self.macros.get(self.stream.peek())
            arguments += braced(self.stream.argument(), place) if is_whole else [self.stream.take()]
        self.stream.put_back(arguments)

    def _define(self, token: TexToken, is_global: bool) -> None:
        if token.text == r"\let":
            name = self.stream.word()
            self.stream.accept("=")
            other = self.stream.word()
            alias = Macro(primitive=other) if is_command(other) else Macro((other,) if other else ())
            found = [(name, self.macros.get(other) or alias)]
        else:
            found = list(DEFINERS[token.text](self.stream))
        for name, macro in found:
            old = self.macros.get(name)
            if token.text.lower().startswith(r"\provide") and old is not None:
                continue
            if token.text in (r"\edef", r"\xdef") and not macro.parameters:
                macro = replace(macro, body=texts(self._fully_expanded(macro.applied([], token.place))))
            # A first definition in a branch that may not be taken is the only one under which a use compiles.
            is_doubtful = not all(self.branches) and (old not in (None, macro) or name.startswith(r"\if"))
            self.macros.set(name, IN_DOUBT if is_doubtful else macro, is_global)

    def _environment(self, token: TexToken) -> None:
        """One of the project's own is written out if it opens a display or another environment."""
        name, place = spelled(self._fully_expanded(self.stream.argument())), token.place
        opening = self.macros.get(f"begin{{{name}}}")
        code = "".join(opening.body) if opening else ""
        wraps_theorem = any(rf"\begin{{{inner}}}" in code for inner in ("proof", *self.source.theorems))
        is_written_out = bool(_OPENS_DISPLAY.search(code)) or wraps_theorem or not code.strip()
        is_written_out &= not _STANDARD_ENVIRONMENT.fullmatch(name)
        if token.text == r"\end":
            self.macros.close_group()
        elif name != "document":
            self.macros.open_group()
        macro = self.macros.get(f"{token.text[1:]}{{{name}}}")
        if macro is not None and not macro.primitive and is_written_out:
            self._expand(token, macro)
            return
        self.output += [token, *braced([TexToken(name or " ", place)], place)]
        if opening and token.text == r"\begin" and any(text in DEFINERS for text in opening.body):
            # Its own definitions hold inside it.
            self._fully_expanded(opening.applied([[]] * 9, place))
        if name == "document" and token.text == r"\begin" and not self.is_typeset:
            self._keep_leading_definitions()
        elif name == "document" and token.text == r"\end":
            self.stream.shorten_to(0)
            if self.file_depth > 1 and self.is_typeset:
                del self.output[-4:]

    def _keep_leading_definitions(self) -> None:
        """Some editors put the macros after `\\begin{document}`. What follows them belongs to one chapter."""
        leading = []
        while self.stream and self.stream.peek() not in _START_OF_THE_TEXT:
            leading.append(self.stream.take())
        self.stream.shorten_to(0)
        self.stream.put_back(leading)

    def _include(self, token: TexToken) -> None:
        self.stream.skip_spaces()
        folder = self.stream.word() + "/" if token.text.endswith("import") else ""
        if self.stream.peek() == "{":
            written = self.stream.argument()
        else:
            written = []
            while self.stream.peek() and re.fullmatch(r"[\w./-]", self.stream.peek()):
                written.append(self.stream.take())
        name = folder + spelled(self._fully_expanded(written)).strip('"')
        if (path := self.project.find(name, ".tex")) is not None:
            self._follow(path, token.place, is_typeset=True)
        else:
            self._omit(token.place, f"the included file {name} was not found")

    def _follow(self, path: Path, place: Place, is_typeset: bool) -> None:
        try:
            self.read_file(path, is_typeset)
        except InputError as error:
            if self.total > MAX_TOKENS:
                raise
            self._omit(place, str(error), blocking=is_typeset)

    def _load_packages(self, token: TexToken) -> None:
        self.stream.optional()
        suffix = ".cls" if token.text == r"\documentclass" else ".sty"
        for name in map(str.strip, spelled(self._fully_expanded(self.stream.argument())).split(",")):
            path = self.project.find(name, suffix)
            if path is None:
                self._fully_expanded(made(PACKAGES.get(name, ""), token.place))
            elif not self.project.was_read(path):
                self._follow(path, token.place, is_typeset=False)

    def _declare_theorem(self, command: str) -> None:
        self.stream.accept("*")
        self.stream.optional()
        name = self.stream.word()
        self.stream.optional()
        title = name if command == r"\declaretheorem" else self.stream.word()
        self.stream.optional()
        self.source.theorems[name] = title

    def _conditional(self, token: TexToken) -> None:
        name, place = token
        if name in (r"\else", r"\fi"):
            if self.branches and not self.branches[-1]:
                self.output += [TexToken(END_UNSURE, place)] + [TexToken(UNSURE, place)] * (name == r"\else")
            elif self.branches and name == r"\else":
                name = conditionals.skip_branch(self.stream, self.macros) or name
            if self.branches and name == r"\fi":
                self.branches.pop()
            return
        if name == r"\ifmmode":
            inside = self.stream.until(r"\else") or []
            conditionals.skip_branch(self.stream, self.macros)
            self.stream.put_back([TexToken(r"\ensuremath", place), *braced(inside, place)])
            return
        holds = conditionals.outcome(name, self.stream, self.macros, self._expand_next)
        end = conditionals.skip_branch(self.stream, self.macros) if holds is False else r"\else"
        if end is None:
            self._omit(place, rf"this {name} has no \fi", blocking=self.is_typeset)
        if holds is None or end is None:
            self.output.append(TexToken(UNSURE, place))
        if end != r"\fi":
            self.branches.append(holds is not None and end is not None)

    def _choose_argument(self, token: TexToken) -> None:
        name, place = token
        holds = conditionals.outcome_of_test(name, self.stream.argument())
        is_one_sided = name.startswith(r"\If") and not name.endswith("TF")
        if_true = [] if is_one_sided and name.endswith("F") else self.stream.argument()
        if_false = [] if is_one_sided and name.endswith("T") else self.stream.argument()
        if holds is None:
            self.stream.put_back(
                [
                    TexToken(r"\ifunknown", place),
                    *if_true,
                    TexToken(r"\else", place),
                    *if_false,
                    TexToken(r"\fi", place),
                ]
            )
        else:
            self.stream.put_back(if_true if holds else if_false)

    def _loop(self, place: Place) -> None:
        """`\\foreach \\x in {A,...,Z}`, with which authors define a macro for each letter."""
        header = self.stream.until("i", "n", within_paragraph=True) or []
        values, body = self.stream.word().replace(" ", ""), self.stream.argument()
        if letters := re.fullmatch(r"([A-Za-z]),\.\.\.,([A-Za-z])", values):
            values = ",".join(map(chr, range(ord(letters[1]), ord(letters[2]) + 1)))
        if not any(token.text in DEFINERS for token in body):
            self.stream.put_back(body)
            return
        for value in values.split(","):
            self.macros.set(spelled(header), Macro(texts(made(value, place))))
            self._fully_expanded(body)
        self.macros.set(spelled(header), None)

from pathlib import Path

import pytest

from specbound.theory.syntax.documents.source.tokens import spelled


def text_of(source):
    return spelled(source.tokens).replace(" ", "")


@pytest.mark.parametrize(
    ("latex", "expected"),
    [
        (r"\newcommand{\n}[2][2]{|#2|_#1} \n{x} \n[1]{y}", "|x|_2|y|_1"),
        (r"\def\p(#1,#2){#2-#1} \p(a,b)", "b-a"),
        (r"\def\al#1\eal{[#1]} \al x \eal", "[x]"),
        (r"\def\a{1} \let\b\a \def\a{2} \b\a", "12"),
        (r"\let\oldle\le \renewcommand{\le}{\oldle} \le", r"\le"),
        (r"\def\a{1} \providecommand{\a}{2} \a", "1"),
        (
            r"\NewDocumentCommand{\f}{s o m}{\IfBooleanT{#1}{*}\IfValueTF{#2}{#2}{0}#3} \f*[1]{x}\f{y}",
            "*1x0y",
        ),
        (r"\DeclarePairedDelimiterX{\ip}[2]{<}{>}{#1,#2} \ip*{a}{b}", r"\left<a,b\right>"),
        (r"\def\mk#1{\expandafter\def\csname c#1\endcsname{\mathcal{#1}}} \mk{A} \cA", r"\mathcal{A}"),
        (r"\foreach \x in {A,...,C}{\expandafter\xdef\csname b\x\endcsname{\x}} \bB", "B"),
        (r"\newif\ifshort \ifshort a\else b\fi \shorttrue \ifshort c\else d\fi", "bc"),
        (r"\def\v{1} \ifnum\v=1 a\else b\fi \ifnum\v>1 c\fi", "a"),
        (r"\ifx\draft\undefined a\else b\fi \ifdefined\draft c\fi", "a"),
        (r"\iffalse \iftrue a\else b\fi \newif\ifx \fi c", "c"),
        (r"\ifthenelse{\equal{a}{b}}{yes}{no}", "no"),
        ("a % b \\input{c}\n\\verb|$|\\begin{comment}d\\end{comment}e", "ae"),
        (r"\newcommand\s{a+1} \frac1\s", r"\frac1{a+1}"),
    ],
)
def test_what_tex_would_typeset(project, latex, expected):
    assert text_of(project(latex)) == expected


def test_tokens_keep_their_file_and_line(project):
    source = project("\\usepackage{m}\n\\input{part}\nz", m_sty="\\def\\w#1{y#1} lost", part_tex="\n\\w{\nx}")
    places = [(text, Path(place.file).name, place.line) for text, place in source.tokens if text.isalpha()]
    assert places == [("y", "part.tex", 2), ("x", "part.tex", 3), ("z", "main.tex", 3)]


def test_a_preamble_gives_only_its_macros(project):
    whole = r"\def\a{1} text \begin{document} \def\b{2} \input{main} \def\a{3} \end{document}"
    assert text_of(project(r"\a\b", ["whole.tex"], whole_tex=whole)) == "12"


@pytest.mark.parametrize(
    ("latex", "reason"),
    [
        (r"\input{absent}", "absent was not found"),
        (r"\input{/dev/zero}", "was not found"),
        (r"\input{main}", "includes itself"),
        (r"\def\a{\a\a}\a", "expands beyond the limit"),
        (r"\def\a#1{\a{#1#1}}\a{x}", "expands beyond the limit"),
        (r"\def\a{\csname\a\endcsname}\a", "expands beyond the limit"),
        (r"\iffalse", r"has no \fi"),
    ],
)
def test_a_fault_is_reported_and_the_rest_goes_on(project, latex, reason):
    source = project(latex + " rest")
    assert text_of(source).endswith("rest") and reason in source.omissions[0].reason

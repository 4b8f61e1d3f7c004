import re
import shutil
import subprocess
from dataclasses import replace

import pytest

from specbound import InputError
from specbound.checks import typeset_theorem
from specbound.checks.verification import theorem_latex
from specbound.theory import quantity, regime_table, step
from specbound.theory.syntax.latex.formulas import ARTICLE_WIDTH, Typesetter, display
from specbound.theory.syntax.reading import read_term
from specbound.theory.transformer.derivation import steps
from specbound.theory.views.manuscripts.documents import typeset
from specbound.theory.views.manuscripts.frame import framed
from specbound.theory.views.manuscripts.theorems import MAIN_THEOREMS
from specbound.theory.views.regime_table import custom_regime

NAMES = ["regimes", "rank", "spectral", "frobenius", *(each.id for each in steps())]
ARTICLE = "\\documentclass{article}\\usepackage{amsmath,amssymb}\\begin{document}\n%s\n\\end{document}\n"


@pytest.fixture
def faults(tmp_path, require):
    """The errors and overfull boxes that pdflatex reports for a document."""
    require(shutil.which("pdflatex"), "pdflatex")

    def compile_document(source):
        (tmp_path / "paper.tex").write_text(source, encoding="utf-8")
        command = ["pdflatex", "-interaction=nonstopmode", "-draftmode", "paper.tex"]
        finished = subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=300)
        log = (tmp_path / "paper.log").read_text(encoding="latin-1")
        found = re.findall(r"^(?:!|Overfull|Missing character).*\n.*", log, re.MULTILINE)
        assert found or finished.returncode == 0
        return found

    return compile_document


def test_an_overfull_box_is_noticed(faults):
    assert "Overfull" in faults(ARTICLE % rf"\[ {' + '.join('x' * 80)} \]")[0]


def test_every_fragment_fits_a_plain_article(faults):
    assert faults(ARTICLE % "\n".join(typeset(name) for name in [*NAMES, "derivation"])) == []


def test_every_standalone_document_fits(faults):
    # They share a preamble, so one run of pdflatex serves for all.
    parts = [re.split(r"\\(?:begin|end)\{document\}", typeset(name, standalone=True)) for name in NAMES]
    (preamble,) = {preamble for preamble, _, _ in parts}
    bodies = "\\newpage".join(body for _, body, _ in parts)
    assert faults(f"{preamble}\\begin{{document}}{bodies}\\end{{document}}") == []


def test_the_derivation(specbound, faults):
    document = specbound("latex", "derivation", "--standalone").out
    assert faults(document) == []
    for each in steps():
        assert rf"\texttt{{{each.id}}}, {each.provenance}" in document


def test_the_derivation_reads_as_an_appendix():
    text = typeset("derivation")
    labels = re.findall(r"\\label\{(.*?)\}", text)
    assert len(labels) == len(set(labels))
    assert set(re.findall(r"\\ref\{(.*?)\}", text)) <= set(labels)
    assert text.rindex(r"\begin{theorem}") < text.index(r"\begin{lemma}")
    assert text.count(r"\emph{Proof.}") == text.count(r"\begin{lemma}")
    assert text.count(r"\emph{Proof of Theorem") == text.count(r"\begin{theorem}")
    assert text.count(r"0 < \delta < 1") == 1
    assert re.findall(r"\\mathrm\{[A-Za-z]*[a-z][A-Z]\w*\}|Deviates|Misleads|0/\(0", text) == []


def test_awkward_formulas_fit(faults):
    total = " + ".join(f"W_{index}*gamma" for index in range(25))
    product = "*".join(f"(1 + M_{index})" for index in range(20))
    texts = [f"sqrt(({total})/({product}))", f"x^({total})", f"log(1 + Sum(k*exp({product}), (k, 1, n)))^2"]
    formulas = display([Typesetter().box(read_term(text)) for text in texts])
    mixed = custom_regime({"QK": 0, "V": 2, "M": 1}, {"QK": "r", "V": "F^2", "M": "S"}, name="50%_mixed")
    assert faults(ARTICLE % (formulas + typeset(mixed))) == []


def test_a_theorem_shows_its_formula_and_provenance(specbound):
    latex = specbound("latex", "theorem-4.1", "--json").json["latex"]
    assert r"\le H = \log 2 + \kappa a^{2/(p + 2)} b^{p/(p + 2)}" in latex
    assert r"G = \sqrt{m} + \sqrt{2 \log (2 K)}" in latex
    assert "not the paper's wording" in latex
    assert "documentclass" not in latex


def test_a_cited_step_says_so(specbound):
    assert "Cited, not proved here" in specbound("latex", "cover-sum").out


def test_an_unknown_name(specbound):
    outcome = specbound("latex", "theorem4.1")
    assert outcome.code == 2
    assert "did you mean theorem-4.1" in outcome.err


def test_any_name_of_a_regime_compiles(faults):
    names = ["ε-rank", "Émile’s ℓ₂ ≤ ∞", "低秩", "a]b\n\\end{document}", "ß²"]
    fragments = [typeset(custom_regime(0, "r", name=name)) for name in names]
    assert r"$\varepsilon$-rank" in fragments[0]
    assert "(U+4F4E)" in fragments[2]
    assert faults(ARTICLE % "\n".join(fragments)) == []


def test_whatever_the_python_interface_returns_is_typeset_as_itself(faults):
    at_one = quantity("H").subs(p=1)
    lemma = step("low-rank-cover")
    parts = [
        at_one,
        at_one.expression,
        lemma,
        lemma.claims["low-rank-cover"],
        regime_table("rank")["rss"],
        "gap-sum",
    ]
    fragments = list(map(typeset, parts))
    assert r"H = \log 2 + \kappa a^{2/3} b^{1/3}" in fragments[0]
    assert fragments[2] == typeset("low-rank-cover")
    assert not any("Main theorems" in fragment for fragment in fragments)
    assert faults(ARTICLE % "\n".join(fragments)) == []


@pytest.mark.parametrize("subject", [42, None, ["rank"], b"rank"])
def test_anything_else_is_refused(subject):
    for function in (typeset, typeset_theorem):
        with pytest.raises(InputError, match=type(subject).__name__):
            function(subject)


def test_a_regimes_theorem(specbound):
    latex = specbound("latex", "rank", "--theorem").out
    assert latex.count(r"\begin{theorem}") == 1
    assert r"with probability at least $1 - \delta$" in latex
    assert r"T_{\mathrm{rss}} = \sqrt{3 L r N}" in latex
    assert "not their wording" in latex


def test_a_users_theorem_is_proved_before_it_is_typeset(specbound, faults):
    outcome = specbound("latex", "ε-nuclear", "p=q", "p_M=0", "S=k*N", "rho=1", "--theorem", "--standalone")
    assert r"\rho = 1" in outcome.out
    assert faults(outcome.out) == []


def test_a_wrong_complexity_is_refused(monkeypatch):
    right = theorem_latex.exact_bound
    monkeypatch.setattr(theorem_latex, "exact_bound", lambda *arguments: right(*arguments) * 99 / 100)
    with pytest.raises(InputError, match="was not proved"):
        typeset_theorem("rank")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("split", "Choose from theorem-4.1"),
        ("regimes L=3", "one regime"),
        ("mine p=1 S=1-N", "contradict"),
        ("mine p=1 S=delta", "needs the name delta"),
    ],
)
def test_what_has_no_theorem(specbound, arguments, message):
    outcome = specbound("latex", *arguments.split(), "--theorem")
    assert outcome.code == 2
    assert message in outcome.err


def test_the_main_theorems_fit_a_plain_article(faults):
    bodies = [build().body(ARTICLE_WIDTH) for build in MAIN_THEOREMS.values()]
    fragments = [framed(f"\\begin{{theorem}}{body}\\end{{theorem}}", False, ("theorem",)) for body in bodies]
    assert faults(ARTICLE % "\n".join(fragments)) == []


def test_a_theorem_must_put_every_hypothesis_and_symbol_into_words():
    theorem = MAIN_THEOREMS["theorem-3.1"]()
    for passage in (each for each in theorem.passages if each.facts):
        with pytest.raises(ValueError, match="no passage"):
            replace(theorem, passages=tuple(each for each in theorem.passages if each is not passage))
    with pytest.raises(ValueError, match="does not say what rho is"):
        replace(theorem, definitions=tuple(each for each in theorem.definitions if each.symbol.name != "rho"))

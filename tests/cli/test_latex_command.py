import re
import shutil
import subprocess

import pytest

from specbound.theory.syntax.latex.formulas import Typesetter, display
from specbound.theory.syntax.reading import read_term
from specbound.theory.transformer.derivation import steps
from specbound.theory.views.manuscripts.documents import typeset
from specbound.theory.views.regime_table import custom_regime

NAMES = ["regimes", "rank", "spectral", "frobenius", *(step.id for step in steps())]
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
    for step in steps():
        assert rf"\texttt{{{step.id}}}, {step.provenance}" in document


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

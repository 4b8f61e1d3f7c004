"""Coq proves every law, and accepts certificates about objects of every sort."""

import re
import time
from dataclasses import replace
from fractions import Fraction

import pytest

from specbound.checks.coq import operators, project
from specbound.checks.coq.axioms import law_files
from specbound.checks.coq.project import CoqProject
from specbound.checks.coq.verdict import ALLOWED_ASSUMPTIONS, judge
from specbound.checks.kernel import AXIOMS, REAL_AXIOMS, Citation, Ledger, Line, Proof
from specbound.checks.kernel.sorts import at_sorts
from specbound.checks.tactics import find_proof
from specbound.theory.logic.objects import matmul, norm, transpose
from specbound.theory.logic.problem import Problem
from specbound.theory.logic.signature import SIGNATURE
from specbound.theory.logic.sorts import ANY, MATRIX, OTHER, REAL, THIRD
from specbound.theory.logic.terms import Family, eq, forall, function, node, variables
from specbound.theory.syntax.reading import read_claim as formula
from specbound.theory.syntax.reading import read_problem

SCALAR = Proof("scalar", read_problem("x <= x"), (Line("combine", formula("x <= x")),))


def accepted_by_kernel_and_coq(entries, compiler):
    Ledger(entries)
    report = judge(CoqProject(entries), compiler)
    assert report.errors == {}
    assert report.theorems == {entry.name: "accepted" for entry in entries if isinstance(entry, Proof)}
    return report


def test_the_export_has_every_row_of_the_signature():
    rows = [*operators.INFIX, *operators.FUNCTIONS, *operators.SPECIAL, *operators.DECLINED]
    assert SIGNATURE.keys() - rows == set(), "checks/coq/operators.py lacks these"
    assert sorted(rows) == sorted(SIGNATURE)


def recall_at(name, *sorts):
    return Line(
        "recall", at_sorts(AXIOMS[name], dict(zip((ANY, OTHER, THIRD), sorts, strict=False))), name=name
    )


def same_size(name, sort):
    """Equal things of a sort have the same size."""
    x, y, z = variables("x y z", sort)
    size = Family("size", sort, REAL)
    claim = size[x] <= size[y]
    motive = function(z, size[x] <= size[z])
    lines = (
        recall_at("substitution", sort),
        Line("combine", size[x] <= size[x]),
        Line("instantiate", claim, (1, 0, 2), (motive, x, y)),
    )
    return Proof(name, Problem(claim, (eq(x, y),)), lines)


def test_laws_are_recalled_at_any_sort(compiler):
    sorts = ["real", "vector", "matrix", "point", "set", "fun", "set of vector", "law of set of data_set"]
    entries = [same_size(f"at {sort}", sort) for sort in sorts]
    accepted_by_kernel_and_coq(entries, compiler)
    theorems = " ".join(CoqProject(entries).modules()["Theorems"].split())
    assert "forall (point : Type) (x y : point) (size : point -> R), x = y :> point -> size x <=" in theorems


def test_cited_facts_and_lemmas_keep_their_sorts(compiler):
    net, other = variables("net other", "network")
    loss, weights = Family("loss", "network", REAL), Family("W", "network", MATRIX)
    cited = Citation("small", forall([net], [], loss[net] <= norm(weights[net])))
    bound, trivial = loss[other] <= norm(weights[other]), node("le", 0, 1)
    lines = (
        Line("recall", cited.formula, name="small"),
        Line("instantiate", bound, (0,), (other,)),
        Line("combine", trivial, products=((Fraction(1), ()),)),
    )
    chain = Proof("chain", Problem(node("chain", trivial, bound)), lines)
    # The first link does not mention `other`, so Coq needs some network to recall it.
    user = Proof("user", Problem(trivial), (Line("recall", trivial, name="chain"),))
    second = Proof("second", Problem(trivial), (Line("recall", trivial, name="user"),))
    accepted_by_kernel_and_coq([cited, chain, user, second], compiler)


def test_a_project_holds_only_the_library_files_that_it_needs():
    assert CoqProject([SCALAR]).modules().keys().isdisjoint(["Objects", "Laws", "LogicLaws"])
    modules = CoqProject([same_size("sizes", "vector")]).modules()
    assert [module for module in modules if module.endswith("Laws")] == ["LogicLaws", "Laws"]


def test_every_law_is_proved_from_the_allowed_assumptions(compiler):
    assert AXIOMS.keys() - REAL_AXIOMS.keys() - law_files().keys() == set(), "no library/*Laws.v has these"
    audited = re.findall(r"let _ := \w+\.(\w+) in", CoqProject([], every_law=True).modules()["Theorems"])
    assert audited == list(AXIOMS)
    # A proof spells operators otherwise than a statement does, so each law is also restated in one.
    restated = []
    for name in AXIOMS:
        law = recall_at(name, "set of vector", "point", "real")
        restated += [law, Line("instantiate", law.formula, (len(restated),))]
    report = accepted_by_kernel_and_coq([replace(SCALAR, lines=(*restated, *SCALAR.lines))], compiler)
    assert set(report.assumptions) == ALLOWED_ASSUMPTIONS


OBJECT_CLAIMS = [
    (r"\|x + y\|_2^2 \le 2\|x\|_2^2 + 2\|y\|_2^2", [r"x, y \in \mathbb{R}^d"]),
    (r"\|AB\|_F \le \|A\|_2 \|B\|_F", [r"A, B \in \mathbb{R}^{d \times d}"]),
    (r"\mathbb{P}(X \ge t) \le e^{-st} \mathbb{E}[e^{sX}]", ["random(X)", "s > 0"]),
    (r"\mathbb{E}[XY] = \mathbb{E}[X] \mathbb{E}[Y]", ["random(X, Y)", "independent(X, Y)"]),
    (r"\sup_{h \in H} (f(h) + g(h)) \le (\sup_{h \in H} f(h)) + \sup_{h \in H} g(h)", []),
]


def test_the_provers_certificates_about_objects_are_accepted(compiler):
    proofs = [
        find_proof(read_problem(claim, assume), time.monotonic() + 30, name=f"claim {number}").proof
        for number, (claim, assume) in enumerate(OBJECT_CLAIMS)
    ]
    assert None not in proofs
    accepted_by_kernel_and_coq(proofs, compiler)


A, B = variables("A B", MATRIX)


@pytest.mark.parametrize(
    ("name", "false_law"),
    [
        ("transpose_matmul", eq(transpose(matmul(A, B)), matmul(transpose(A), transpose(B)))),
        ("never_proved", eq(matmul(A, B), matmul(B, A))),
    ],
)
def test_a_false_law_is_rejected(compiler, monkeypatch, name, false_law):
    monkeypatch.setattr(project, "AXIOMS", {**REAL_AXIOMS, name: forall([A, B], [], false_law)})
    report = judge(CoqProject([SCALAR], every_law=True), compiler)
    assert list(report.errors) == [f"Laws.v ({name})"]
    assert report.theorems == {"scalar": "unchecked"}


def test_an_entry_may_have_the_name_of_a_law(compiler):
    entry = same_size("substitution", "vector")
    law, statement = recall_at("substitution", "point"), Ledger([entry])["substitution"].statements[0]
    lines = (law, Line("recall", statement, name="substitution"))
    accepted_by_kernel_and_coq([entry, Proof("both", Problem(statement), lines)], compiler)

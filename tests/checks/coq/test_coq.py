"""Coq accepts what the kernel does, and refuses false things that never went through the kernel."""

import json
import re
import time
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest

from specbound import InputError
from specbound.checks.coq import check_with_coq, export_to_coq, project
from specbound.checks.coq.project import CoqProject
from specbound.checks.coq.verdict import ALLOWED_ASSUMPTIONS, judge
from specbound.checks.kernel import REAL_AXIOMS, Citation, Ledger, Line, Proof, Rejected, obligations
from specbound.checks.tactics import find_proof
from specbound.theory.logic.problem import Problem
from specbound.theory.logic.terms import Family, node, var
from specbound.theory.syntax.reading import read_claim as formula
from specbound.theory.syntax.reading import read_problem
from specbound.theory.syntax.reading import read_term as term

ONE = Fraction(1)


def combine(text, *products, equations=None):
    """A product is a tuple of positions, after its weight if that is not 1."""
    weighted = [(p[0], p[1:]) if p and isinstance(p[0], Fraction) else (ONE, p) for p in products]
    equations = equations or {}
    multipliers = tuple(map(term, equations.values()))
    return Line("combine", formula(text), tuple(equations), multipliers, products=tuple(weighted))


def recall(name):
    return Line("recall", REAL_AXIOMS[name], name=name)


def instantiate(text, facts, *terms):
    return Line("instantiate", formula(text), facts, tuple(map(term, terms)))


def proof(name, claim, assume, *lines):
    return Proof(name, read_problem(claim, assume), lines)


def enclosed(name, claim, *bounds):
    """That the claim is defined is assumed, so that one line is the whole proof."""
    problem = Problem(formula(claim), (*map(formula, bounds), *obligations(formula(claim))))
    return Proof(name, problem, (Line("enclose", problem.claim, tuple(range(len(bounds)))),))


AM_GM = proof(
    "am-gm",
    "a*b <= (a^2 + b^2)/2",
    [],
    recall("square_nonnegative"),
    instantiate("(a - b)^2 >= 0", (0,), "a - b"),
    combine("a*b <= (a^2 + b^2)/2", (Fraction(1, 2), 1)),
)
QUOTIENT = proof(
    "quotient",
    "0 < y/x*x + 1/3",
    ["x != 0", "y >= 0"],
    recall("inverse"),
    instantiate("x * (1/x) == 1", (2, 0), "x"),
    combine("0 < y/x*x + 1/3", (1,), (Fraction(1, 3),), equations={3: "-y"}),
)
CASES = proof(
    "cases",
    "0 <= x*x",
    [],
    Line("introduce", formula("implies(0 < x, 0 <= x*x)"), (1,), block=(combine("0 <= x*x", (0, 0)),)),
    Line("introduce", formula("implies(x <= 0, 0 <= x*x)"), (2,), block=(combine("0 <= x*x", (1, 1)),)),
    Line("cases", formula("0 <= x*x"), (0, 1)),
)
ABSURD = proof(
    "absurd",
    "x == 7",
    ["x < 0", "0 <= x"],
    combine("0 < 0", (0,), (1,)),
    Line("absurd", formula("x == 7"), (2,)),
)
GROWTH = "forall(k, integer(k), 0 <= k, 0 <= f[k])"
INDUCTION = proof(
    "induction",
    GROWTH,
    ["0 <= f[0]", "forall(j, f[j] <= f[j + 1])"],
    Line("enclose", formula("integer(0)")),
    Line(
        "introduce",
        formula("forall(n, integer(n), 0 <= n, 0 <= f[n], 0 <= f[n + 1])"),
        (7,),
        block=(instantiate("f[n] <= f[n + 1]", (1,), "n"), combine("0 <= f[n + 1]", (5,), (6,))),
    ),
    Line("induction", formula(GROWTH), (2, 0, 3)),
)
CITED = Citation("cited", formula("forall(t, N[t] <= t)"))
USES_CITED = proof(
    "uses-cited",
    "N[x] <= x <= x + 1",
    [],
    Line("recall", CITED.formula, name="cited"),
    instantiate("N[x] <= x", (0,), "x"),
    combine("x <= x + 1", ()),
)
USES_LEMMA = proof(
    "uses-lemma",
    "2 <= 2 + 1",
    [],
    Line("recall", formula("forall(x, x <= x + 1)"), name="uses-cited"),
    instantiate("2 <= 2 + 1", (0,), "2"),
)
EVERY_RULE = [AM_GM, QUOTIENT, CASES, ABSURD, INDUCTION, CITED, USES_CITED, USES_LEMMA]


def accepted_by_kernel_and_coq(entries, compiler):
    Ledger(entries)
    report = judge(CoqProject(entries), compiler)
    assert report.errors == {}
    assert report.theorems == {entry.name: "accepted" for entry in entries if isinstance(entry, Proof)}
    return report


def test_a_proof_that_holds_a_library_lemma_or_orders_its_variables_is_accepted(compiler):
    cauchy = read_problem("Sum(a[i], (i, 1, n))^2 <= n*Sum(a[i]^2, (i, 1, n))", ["integer(n)", "n >= 1"])
    schur = read_problem("a*(a - b)*(a - c) + b*(b - a)*(b - c) + c*(c - a)*(c - b) >= 0", ["a, b, c >= 0"])
    proofs = [
        find_proof(cauchy, float("inf"), name="cauchy").proof,
        find_proof(schur, float("inf"), name="schur").proof,
    ]
    assert any(line.name == "lemma cauchy-schwarz-against-ones" for line in proofs[0].lines)
    assert any("order of the variables" in line.name for line in proofs[1].lines)
    accepted_by_kernel_and_coq(proofs, compiler)


def test_the_axiom_table_and_every_rule_are_accepted(compiler):
    enclosures = [
        enclosed("constants", "pi + sqrt(2) < exp(1) + log(7)"),
        enclosed("box", "pi*x^2/(1 - y) >= 0", "-1 <= x", "x <= 1/3", "-2 <= y", "1/2 >= y"),
        enclosed("exactly tight", "exp(0) + sqrt(4) + log(1) + x^0 <= 4", "0 <= x", "x <= 0"),
        enclosed("nearly tight", "1 < exp(1e-30)"),
    ]
    report = accepted_by_kernel_and_coq([*EVERY_RULE, *enclosures], compiler)
    assert set(report.assumptions) == ALLOWED_ASSUMPTIONS
    assert report.summary == "Coq accepted 11 of 11 theorems and the axiom table"
    assert CoqProject([]).modules()["Axioms"].count("\nTheorem ") == len(REAL_AXIOMS)


def reflexive(name, value):
    claim = node("le", value, value)
    return Proof(name, Problem(claim, tuple(obligations(claim))), (Line("combine", claim),))


def test_awkward_names_and_literals(compiler):
    words = "S O I R exp ln sum fun at in mod by is of o Type Axioms λ Σ Π π block "
    words += "fact0 term0 lemma0 step0 Add s _ _x x' ε ϵ 変数 C C_"
    symbols = [*map(var, words.split()), Family("C")[var("C")], Family("C")[1, 2], Family("exp")[0]]
    numbers = [node("neg", 2), node("pow", -2, 2), node("mul", Fraction(-1, 3), 10**80), node("div", 1, 3)]
    entries = [
        reflexive("deep", sum([var("x")] * 250, term("1e-500"))),
        reflexive("x. Admitted. Axiom cheat : False. (*", sum(symbols + numbers, term("exp(log(x))"))),
        reflexive('*) "\n', var("x")),
        reflexive("", var("x")),
        reflexive("x", var("x")),
        reflexive("4.1", var("x")),
        reflexive("4-1", var("x")),
    ]
    accepted_by_kernel_and_coq(entries, compiler)
    modules = CoqProject(entries).modules()
    assert "Axiom cheat" not in modules["Theorems"] + modules["Proofs1"]
    assert " S " in modules["Theorems"] and " ε " in modules["Theorems"]


def test_the_provers_certificates_are_accepted(compiler):
    rows = map(json.loads, (Path(__file__).parents[2] / "data" / "claims.jsonl").read_text().splitlines())
    proofs = {}
    for row in rows:
        if row["truth"] and row["topic"] not in proofs:
            problem = read_problem(row["claim"], row["assume"], row.get("constants", ()))
            if found := find_proof(problem, time.monotonic() + 10, name=row["id"]).proof:
                proofs[row["topic"]] = found
    assert len(proofs) >= 6
    accepted_by_kernel_and_coq(list(proofs.values()), compiler)


def test_a_proof_of_thousands_of_lines_does_not_overflow_the_stack(compiler):
    lines = [Line("enclose", formula("integer(1)"))] * 12_000
    exported = CoqProject([proof("long", "integer(1)", [], *lines)]).modules()
    del exported["Theorems"]
    assert compiler.compile(exported, lambda _: None) == []


def test_false_certificates_that_bypass_the_kernel_are_rejected(compiler):
    wrong_weight = combine("a*b <= (a^2 + b^2)/2", (Fraction(1, 3), 1))
    false = [
        replace(AM_GM, name="wrong weight", lines=(*AM_GM.lines[:2], wrong_weight)),
        replace(AM_GM, name="moved", problem=read_problem("a*b <= (a^2 + b^2)/3")),
        proof("negative weight", "x <= 0", ["0 <= x"], combine("x <= 0", (-ONE, 0))),
        proof("not strict", "0 < x", ["0 <= x"], combine("0 < x", (0,))),
        proof("undefined", "1/x <= 1/x", [], combine("1/x <= 1/x")),
    ]
    for entry in false:
        with pytest.raises(Rejected):
            Ledger([entry])
    statement = formula("forall(x, 0 <= x, 0 < x)")
    built_on_one = Proof("built on it", Problem(statement), (Line("recall", statement, name="not strict"),))
    report = judge(CoqProject([*false, built_on_one, AM_GM]), compiler)
    assert report.theorems == {entry.name: "rejected" for entry in false} | {
        "built on it": "unchecked",
        "am-gm": "accepted",
    }
    assert not report.ok and report.errors.keys() == {entry.name for entry in false}


def test_a_false_enclosure_is_rejected(compiler):
    report = judge(CoqProject([enclosed("false", "x*x <= 3", "-2 <= x", "x <= 1")]), compiler)
    assert report.theorems == {"false": "rejected"}


def test_powers_and_quotients_mean_what_ours_do(compiler):
    meanings = """
Require Import Reals Lra.
From Specbound Require Import Syntax Elementary.
Goal 0 ^ 0 = 1. Proof. now rewrite power_integer. Qed.
Goal 0 ^ (1 / 2) = 0. Proof. apply power_of_zero. lra. Qed.
Goal (-2) ^ 3 = -8. Proof. rewrite power_integer. simpl. lra. Qed.
Goal 2 ^ (-2) = 1 / 4. Proof. rewrite power_integer. simpl. lra. Qed.
Goal 1 / 0 = 0. Proof. unfold Rdiv. rewrite Rinv_0. lra. Qed.
Goal ~ power_defined 0 (-1). Proof. unfold power_defined. lra. Qed.
Goal ~ power_defined (-1) (1 / 2).
Proof. intros [| [| [_ I]]]; try lra. generalize (integer_gap 0 _ (integer_literal 0) I). lra. Qed.
"""
    library = {
        name: text for name, text in CoqProject([]).modules().items() if name not in ("Proofs1", "Theorems")
    }
    assert compiler.compile({**library, "Meanings": meanings}, lambda _: None) == []


@pytest.mark.parametrize("smuggled", ["Proof. Admitted.", "Proof. Axiom cheat : False. destruct cheat. Qed."])
def test_a_smuggled_assumption_is_rejected(compiler, smuggled):
    exported = CoqProject([proof("false", "1 <= 0", [], combine("1 <= 0"))])
    lemma = exported._lemmas["false"]
    exported._lemmas["false"] = replace(lemma, text=lemma.text.partition("Proof.")[0] + smuggled, steps={})
    report = judge(exported, compiler)
    assert report.theorems == {"false": "unchecked"} and not report.ok
    assert "not allowed: Proofs1." in report.errors["Theorems.v"]


def test_a_false_axiom_is_rejected(compiler, monkeypatch):
    monkeypatch.setattr(
        project, "AXIOMS", {**REAL_AXIOMS, "log_tangent": formula("forall(x, log(x) <= x - 1)")}
    )
    report = judge(CoqProject([AM_GM]), compiler)
    assert list(report.errors) == ["Axioms.v (log_tangent)"]
    assert report.theorems == {"am-gm": "unchecked"}


def test_cited_facts_are_hypotheses_and_statements_read_as_written(tmp_path):
    export_to_coq(EVERY_RULE, tmp_path / "new folder")
    theorems = (tmp_path / "new folder" / "Theorems.v").read_text()
    assert "Definition cited (N : R -> R) : Prop :=\n  forall (t : R),\n  N t <= t.\n" in theorems
    assert "Theorem uses_lemma :\n  forall (N : R -> R),\n  cited N ->\n  2 <= 2 + 1.\n" in theorems
    assert "  0 <= y ->\n  0 < y / x * x + 1 / 3 /\\\n  (* The claim is defined. *)\n  x <> 0.\n" in theorems
    for path in (tmp_path / "new folder").glob("*.v"):
        assert not re.search(r"\b(Axiom|Admitted|admit|Parameter|Conjecture)\b", path.read_text())


def test_a_family_keeps_its_name_unless_a_variable_of_the_same_theorem_has_it():
    entries = [reflexive("C", term("C")), reflexive("alone", term("C[1]")), reflexive("both", term("C[C]"))]
    theorems = CoqProject(entries).modules()["Theorems"]
    assert "Theorem C_ :\n  forall (C : R),\n  C <= C.\n" in theorems
    assert "Theorem alone :\n  forall (C : R -> R),\n  C 1 <= C 1.\n" in theorems
    assert "Theorem both :\n  forall (C : R) (C__ : R -> R),\n  C__ C <= C__ C.\n" in theorems


def test_an_export_replaces_an_earlier_one_but_no_other_file(tmp_path):
    export_to_coq([AM_GM], tmp_path / "ours")
    export_to_coq([CASES], tmp_path / "ours")
    assert "Theorem cases" in (tmp_path / "ours" / "Theorems.v").read_text()
    (tmp_path / "Sums.v").write_text("mine")
    with pytest.raises(InputError, match="Sums.v is not from an earlier export"):
        export_to_coq([AM_GM], tmp_path)
    assert (tmp_path / "Sums.v").read_text() == "mine"
    with pytest.raises(InputError, match="cannot write"):
        export_to_coq([AM_GM], tmp_path / "Sums.v")


def test_without_coq_the_message_says_how_to_install_it(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(InputError, match="apt-get install .* libcoq-interval"):
        check_with_coq([AM_GM])

"""The Transformer of Statements.v is the one that `certify` runs: Coq encloses its output on a network."""

import shutil
from fractions import Fraction

import numpy as np

from specbound.checks.coq.compiler import Compiler
from specbound.checks.coq.unconditional.headlines import statements_text
from specbound.numerics.certification.margins import ACTIVATIONS, outputs
from specbound.numerics.certification.weights import Weights

WIDTH, TOKENS = 2, 3
INPUT = np.array([[0.75, -0.5], [0.25, 1.0], [-0.875, 0.375]])
LAYERS = np.array(
    [
        [[[1.5, -2.0], [0.5, 1.0]], [[2.0, 0.5], [-1.0, 1.25]], [[0.5, 1.5], [-0.75, 0.25]]],
        [[[-1.0, 2.5], [1.5, 0.5]], [[1.0, -0.5], [0.75, 0.25]], [[0.5, -1.0], [1.25, 2.0]]],
    ]
)
READOUT = np.array([0.75, -1.25])
# Interval arithmetic widens an enclosure by less than this factor in each stage.
FIRST_RADIUS, WIDENING = Fraction(1, 10**14), 16

PRELUDE = """
Require Import Reals Lra List.
From Interval Require Import Tactic.
From Specbound Require Import Statements.
Local Open Scope R_scope.
Definition of_rows (rows : list (list R)) : matrix := fun i j => nth j (nth i rows nil) 0.
Lemma max_by_abs a b : Rmax a b = (a + b + Rabs (a - b)) / 2.
Proof. unfold Rmax. destruct Rle_dec; split_Rabs; lra. Qed.
Ltac each_entry := intros X Bounds; decompose [and] Bounds; clear Bounds;
  cbv [attention activate softmax project norm dot mul Sum of_rows nth]; rewrite ?max_by_abs;
  repeat match goal with |- _ /\\ _ => split end; interval with (i_prec 70).
"""


def number(value):
    return "({} / {})".format(*Fraction(value).as_integer_ratio())


def listed(items):
    return f"({' :: '.join(items)} :: nil)"


def matrix(rows):
    return f"(of_rows {listed(listed(map(number, row)) for row in rows)})"


def around(rows, name, radius):
    return " /\\ ".join(
        f"{number(Fraction(value) - radius)} <= {name} {i}%nat {j}%nat <= {number(Fraction(value) + radius)}"
        for (i, j), value in np.ndenumerate(rows)
    )


def project(rows):
    return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1)


def stages():
    """Each stage as a Coq function of `X`, with its values. These only guide Coq, which checks them."""
    rows = INPUT
    for qk, v, m in LAYERS:
        scores = np.exp(rows @ qk @ rows.T)
        rows = scores / scores.sum(axis=1, keepdims=True) @ rows
        yield f"attention {WIDTH} {TOKENS} X {matrix(qk)}", rows
        rows = np.maximum(project(rows @ v), 0)
        yield f"activate {WIDTH} (Rmax 0) X {matrix(v)}", rows
        rows = project(rows @ m)
        yield f"(fun i => project {WIDTH} (mul {WIDTH} (X i) {matrix(m)}))", rows


def enclosure(value, tolerance):
    text, before, radius = [PRELUDE], INPUT, FIRST_RADIUS
    text.append(f"Lemma start : {around(INPUT, matrix(INPUT), radius)}.")
    text.append("Proof. cbv [of_rows nth]. lra. Qed.")
    proof = "start"
    for position, (function, rows) in enumerate(stages()):
        assumed, radius = around(before, "X", radius), radius * WIDENING
        text.append(
            f"Lemma stage{position} : forall X : matrix, {assumed} -> {around(rows, function, radius)}."
        )
        text.append("Proof. each_entry. Qed.")
        before, proof = rows, f"(stage{position} _ {proof})"
    first, second = (f"by_matrix j {' '.join(map(matrix, layer))}" for layer in LAYERS)
    text.append(f"""
Definition by_matrix j (a b c : matrix) := match j with Kind_QK => a | Kind_V => b | Kind_M => c end.
Definition f := {{| weights := fun j l => if Rlt_dec l (3 / 2) then {first} else {second};
  readout := {matrix([READOUT])} 0%nat |}}.
Lemma last_stage : forall X : matrix, {around(before, "X", radius)} ->
  Rabs (dot {WIDTH} (X 0%nat) (readout f) - {number(value)}) <= {number(tolerance)}.
Proof. cbv [f readout]. each_entry. Qed.
Theorem enclosed :
  Rabs (output {WIDTH} {TOKENS} 2 (Rmax 0) f {matrix(INPUT)} - {number(value)}) <= {number(tolerance)}.
Proof.
  apply last_stage. cbv [hidden weights f INR].
  destruct (Rlt_dec (0 + 1) (3 / 2)); [| lra]. destruct (Rlt_dec (1 + 1) (3 / 2)); [lra |].
  exact {proof}.
Qed.
""")
    return "\n".join(text)


def test_the_network_takes_both_branches_of_the_projection_and_of_relu():
    values = [rows for _, rows in stages()]
    lengths = np.linalg.norm(np.concatenate(values[2::3]), axis=1)
    assert np.isclose(lengths.max(), 1) and lengths.min() < 0.9
    assert (np.concatenate(values[1::3]) == 0).any() and values[-1][0].all()


def test_coq_encloses_the_numerical_output(require, tmp_path):
    require(shutil.which("coqc") or shutil.which("rocq"), "Coq")
    (value,) = outputs(Weights(tuple(map(tuple, LAYERS)), READOUT), INPUT[None], ACTIVATIONS["relu"])
    modules = {"Statements": statements_text(), "Enclosed": enclosure(value, Fraction(1, 10**6))}
    assert abs(value) > 0.1
    assert Compiler(tmp_path).compile(modules, lambda _: None) == []

(** The notations of exported files, and hints that keep the checking of their proofs quick. *)

Require Export Rdefinitions Rbasic_fun R_sqrt Rtrigo_def.
Require Rpower Rtrigo1.
From Specbound Require Export Language Polynomials Rules.
#[global] Open Scope R_scope.

Notation ln := Rpower.ln.
Notation PI := Rtrigo1.PI.

(** Coq's own equality. Naming its type saves inferring it, which is slow in a long proof. *)
Notation "x = y" := (@eq R x y) : type_scope.
Notation "x <> y" := (not (@eq R x y)) : type_scope.

Notation "x ;; rest" := (@cons R x rest) (at level 60, right associativity).
Notation NoAtoms := (@nil R).
Notation Given := (@cons comparison).
Notation NoFacts := (@nil comparison).

(** [test] is run on [step] by Coq's virtual machine. *)
Notation computed lemma test atoms step :=
  (let s := step in lemma atoms s (@eq_refl bool true <: @eq bool (test s) true)) (only parsing).
Notation by_combination atoms step := (computed combination_correct adds_up atoms step) (only parsing).

(** To compare two terms, Coq should evaluate the reflected one, and unfold no real function. *)
#[global] Strategy expand [step_claim follows holds value atom_value literal_value BinInt.Z.of_N].
#[global] Strategy 100 [Rminus Rdiv IZR Rle].
#[global] Strategy 1000 [Rinv exp Rpower.ln sqrt Rabs Rmin Rmax Rtrigo1.PI power floor ceil sum product
  integral integer power_defined continuous derivative integrable factorial binomial summable series].

(** Expressions as data, and a verified test that one of them is the zero polynomial. *)

Require Import Reals QArith Qreals Lra Ring_polynom.
From Specbound Require Import Language Elementary.
Local Open Scope R_scope.

Inductive literal := Whole (n : Z) | Ratio (n : Z) (d : positive).

(** [Atom i] stands for the term at position [i] of a list. The order of the arguments of each
    operator is the order in the term, so that [value] computes to that very term. *)
Inductive expression :=
  | Atom (i : nat)
  | Lit (c : literal)
  | Neg (a : expression)
  | Add (a b : expression)
  | Sub (a b : expression)
  | Mul (a b : expression)
  | Div (a : expression) (c : literal)
  | Pow (a : expression) (n : N).

Definition literal_value c := match c with Whole n => IZR n | Ratio n d => IZR n / IZR (Zpos d) end.

Fixpoint atom_value (atoms : list R) (i : nat) {struct i} : R :=
  match i, atoms with
  | _, nil => 0
  | O, cons x _ => x
  | S j, cons _ rest => atom_value rest j
  end.

Fixpoint value (atoms : list R) (e : expression) : R :=
  match e with
  | Atom i => atom_value atoms i
  | Lit c => literal_value c
  | Neg a => - value atoms a
  | Add a b => value atoms a + value atoms b
  | Sub a b => value atoms a - value atoms b
  | Mul a b => value atoms a * value atoms b
  | Div a c => value atoms a / literal_value c
  | Pow a n => value atoms a ^ IZR (Z.of_N n)
  end.

Definition rational c : Q := match c with Whole n => n # 1 | Ratio n d => n # d end.

Lemma rational_correct c : Q2R (rational c) = literal_value c.
Proof. destruct c; unfold Q2R; simpl; [field | easy]. Qed.

Fixpoint polynomial (e : expression) : PExpr Q :=
  match e with
  | Atom i => PEX Q (Pos.of_succ_nat i)
  | Lit c => PEc (rational c)
  | Neg a => PEopp (polynomial a)
  | Add a b => PEadd (polynomial a) (polynomial b)
  | Sub a b => PEsub (polynomial a) (polynomial b)
  | Mul a b => PEmul (polynomial a) (polynomial b)
  | Div a c => PEmul (polynomial a) (PEc (/ rational c)%Q)
  | Pow a n => PEpow (polynomial a) n
  end.

(** Sums are reduced, since denominators would otherwise multiply up. *)
Definition is_zero (e : expression) : bool :=
  Peq Qeq_bool (norm_aux 0%Q 1%Q Qplus' Qmult Qminus' Qopp Qeq_bool (polynomial e)) (Pc 0%Q).

Lemma Q2R_inverse q : Q2R (/ q) = / Q2R q.
Proof.
  destruct (Qeq_dec q 0) as [E | N]; [| now apply Q2R_inv].
  rewrite (Qeq_eqR _ _ (Qinv_comp _ _ E)), (Qeq_eqR _ _ E). unfold Q2R. simpl.
  now rewrite Rmult_0_l, Rinv_0.
Qed.

Lemma atom_position atoms i : BinList.nth 0 (Pos.of_succ_nat i) atoms = atom_value atoms i.
Proof.
  assert (next : forall p (l : list R), BinList.nth 0 (Pos.succ p) l = BinList.nth 0 p (List.tl l)).
  { induction p as [p IH | p IH |]; intros l; simpl; try easy.
    rewrite IH, BinList.jump_succ. simpl. now rewrite <- !BinList.jump_tl. }
  revert atoms. induction i as [| i IH]; intros [| x rest]; simpl; rewrite ?next, ?IH; try easy.
  now destruct i.
Qed.

Lemma polynomial_correct atoms e :
  PEeval 0 1 Rplus Rmult Rminus Ropp Q2R N.to_nat pow atoms (polynomial e) = value atoms e.
Proof.
  induction e; simpl; rewrite ?Q2R_inverse, ?rational_correct, ?IHe, ?IHe1, ?IHe2; try easy.
  - apply atom_position.
  - now rewrite <- N_nat_Z, <- INR_IZR_INZ, power_natural.
Qed.

Lemma rationals_embed :
  ring_morph 0 1 Rplus Rmult Rminus Ropp eq 0%Q 1%Q Qplus' Qmult Qminus' Qopp Qeq_bool Q2R.
Proof.
  split; intros; try (unfold Q2R; simpl; lra).
  - now rewrite (Qeq_eqR _ _ (Qplus'_correct x y)), Q2R_plus.
  - now rewrite (Qeq_eqR _ _ (Qminus'_correct x y)), Q2R_minus.
  - apply Q2R_mult.
  - apply Q2R_opp.
  - now apply Qeq_eqR, Qeq_bool_iff.
Qed.

Lemma is_zero_correct atoms e : is_zero e = true -> value atoms e = 0.
Proof.
  intros H. pose (extensional := Eq_ext Rplus Rmult Ropp).
  pose (ring := Rth_ARth (Eqsth R) extensional RTheory).
  rewrite <- polynomial_correct, (norm_aux_spec (Eqsth R) extensional ring rationals_embed R_power_theory).
  rewrite (Peq_ok (Eqsth R) extensional rationals_embed _ _ H atoms). apply (morph0 rationals_embed).
Qed.

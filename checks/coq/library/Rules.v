(** One lemma for each rule of specbound's kernel. The rule [enclose] continues in Enclosures.v, and
    [recall], [instantiate] and [introduce] are Coq's own naming, application and abstraction. *)

Require Import Reals Lra Lia List Bool.
From Specbound Require Import Language Elementary Polynomials.
Local Open Scope R_scope.

Lemma by_cases (x y : R) (P : Prop) : (x <= y -> P) -> (y < x -> P) -> P.
Proof. destruct (Rle_or_lt x y); auto. Qed.

Lemma by_cases_strict (x y : R) (P : Prop) : (x < y -> P) -> (y <= x -> P) -> P.
Proof. destruct (Rlt_or_le x y); auto. Qed.

Lemma by_absurdity (P : Prop) : 0 < 0 -> P.
Proof. intros H. now apply Rlt_irrefl in H. Qed.

Definition by_induction := integer_induction.
Definition by_literal := integer_literal.

(** * The rule [combine] *)

Inductive comparison := Le (a b : expression) | Lt (a b : expression) | Eq (a b : expression).

Definition holds (atoms : list R) (c : comparison) : Prop :=
  match c with
  | Le a b => value atoms a <= value atoms b
  | Lt a b => value atoms a < value atoms b
  | Eq a b => value atoms a = value atoms b
  end.

Definition gap (c : comparison) : expression := match c with Le a b | Lt a b | Eq a b => Sub b a end.

(** A sum of products of the facts' gaps. A fact is named by its position. *)
Inductive combination :=
  | Nothing
  | Weight (c : literal)
  | TimesGap (fact : nat) (rest : combination)
  | Multiple (fact : nat) (multiplier : expression)
  | Summed (first rest : combination).

Inductive sign := Zero | Nonnegative | Positive | Unknown.

Definition has_sign (s : sign) (x : R) : Prop :=
  match s with Zero => x = 0 | Nonnegative => 0 <= x | Positive => 0 < x | Unknown => True end.

Definition gap_sign c := match c with Le _ _ => Nonnegative | Lt _ _ => Positive | Eq _ _ => Zero end.

Definition sign_of_sum s t :=
  match s, t with
  | Unknown, _ | _, Unknown => Unknown
  | Positive, _ | _, Positive => Positive
  | Zero, Zero => Zero
  | _, _ => Nonnegative
  end.

Definition sign_of_product s t :=
  match s, t with
  | Zero, _ | _, Zero => Zero
  | Unknown, _ | _, Unknown => Unknown
  | Positive, Positive => Positive
  | _, _ => Nonnegative
  end.

Definition implies_sign s t : bool :=
  match s, t with
  | Zero, Zero | Positive, Positive | (Zero | Nonnegative | Positive), Nonnegative => true
  | _, _ => false
  end.

Definition fact_at (facts : list comparison) i := nth i facts (Eq (Lit (Whole 0)) (Lit (Whole 0))).

Fixpoint total facts (c : combination) : expression :=
  match c with
  | Nothing => Lit (Whole 0)
  | Weight w => Lit w
  | TimesGap i rest => Mul (gap (fact_at facts i)) (total facts rest)
  | Multiple i multiplier => Mul (gap (fact_at facts i)) multiplier
  | Summed first rest => Add (total facts first) (total facts rest)
  end.

Fixpoint total_sign facts (c : combination) : sign :=
  match c with
  | Nothing => Zero
  | Weight (Whole (Zpos _) | Ratio (Zpos _) _) => Positive
  | Weight _ => Unknown
  | TimesGap i rest => sign_of_product (gap_sign (fact_at facts i)) (total_sign facts rest)
  | Multiple i _ => sign_of_product (gap_sign (fact_at facts i)) Unknown
  | Summed first rest => sign_of_sum (total_sign facts first) (total_sign facts rest)
  end.

Lemma holds_iff atoms c : holds atoms c <-> has_sign (gap_sign c) (value atoms (gap c)).
Proof. destruct c; simpl; lra. Qed.

Lemma sign_of_product_correct s t x y :
  has_sign s x -> has_sign t y -> has_sign (sign_of_product s t) (x * y).
Proof.
  destruct s, t; simpl; intros; subst; try apply Rmult_le_pos; try apply Rmult_lt_0_compat; lra.
Qed.

Lemma total_sign_correct atoms facts c :
  (forall i, holds atoms (fact_at facts i)) -> has_sign (total_sign facts c) (value atoms (total facts c)).
Proof.
  intros H. induction c as [| w | i rest IH | i m | first IH rest IH']; cbn [total total_sign value].
  - easy.
  - destruct w as [[| n | n] | [| n | n] d]; simpl; try easy; try apply Rdiv_lt_0_compat; now apply IZR_lt.
  - apply sign_of_product_correct; [apply holds_iff, H | easy].
  - apply sign_of_product_correct; [apply holds_iff, H | easy].
  - destruct (total_sign facts first), (total_sign facts rest); simpl in *; lra.
Qed.

Fixpoint follows (atoms : list R) (facts : list comparison) (goal : comparison) : Prop :=
  match facts with
  | nil => holds atoms goal
  | cons fact rest => holds atoms fact -> follows atoms rest goal
  end.

Lemma follows_from_all atoms facts goal :
  ((forall i, holds atoms (fact_at facts i)) -> holds atoms goal) -> follows atoms facts goal.
Proof.
  induction facts as [| fact rest IH]; simpl; intros H.
  - apply H. now intros [| i].
  - intros first. apply IH. intros others. apply H. intros [| i]; [exact first | apply others].
Qed.

Inductive step := Step (goal : comparison) (facts : list comparison) (reason : combination).

Definition step_claim atoms (s : step) : Prop := let (goal, facts, _) := s in follows atoms facts goal.

Definition adds_up (s : step) : bool :=
  let (goal, facts, reason) := s in
  implies_sign (total_sign facts reason) (gap_sign goal) && is_zero (Sub (gap goal) (total facts reason)).

Lemma combination_correct atoms s : adds_up s = true -> step_claim atoms s.
Proof.
  destruct s as [goal facts reason]. intros [S E]%andb_prop. apply follows_from_all. intros H.
  apply (is_zero_correct atoms), Rminus_diag_uniq in E. apply holds_iff.
  generalize (total_sign_correct atoms facts reason H). fold (value atoms) in E. rewrite <- E.
  destruct (total_sign facts reason), (gap_sign goal); simpl in *; try easy; lra.
Qed.

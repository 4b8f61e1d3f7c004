(** The rule [enclose], by the verified interval arithmetic of the library Interval.

    Its floats are built on Coq's own integers, so nothing is assumed about machine arithmetic. *)

Require Import Reals Lra List Bool.
From Interval Require Import Xreal Interval Specific_ops Specific_stdz Float_full.
From Specbound Require Import Language Elementary Polynomials.
Local Open Scope R_scope.

Module F := SpecificFloat StdZRadix2.
Module I := FloatIntervalFull F.
Module J := IntervalExt I.

Inductive expression :=
  | Atom (i : nat)
  | Lit (c : literal)
  | Pi
  | Neg (a : expression)
  | Exp (a : expression)
  | Log (a : expression)
  | Sqrt (a : expression)
  | Add (a b : expression)
  | Sub (a b : expression)
  | Mul (a b : expression)
  | Div (a b : expression)
  | Pow (a : expression) (n : N).

Fixpoint value (atoms : list R) (e : expression) : R :=
  match e with
  | Atom i => atom_value atoms i
  | Lit c => literal_value c
  | Pi => PI
  | Neg a => - value atoms a
  | Exp a => exp (value atoms a)
  | Log a => ln (value atoms a)
  | Sqrt a => sqrt (value atoms a)
  | Add a b => value atoms a + value atoms b
  | Sub a b => value atoms a - value atoms b
  | Mul a b => value atoms a * value atoms b
  | Div a b => value atoms a / value atoms b
  | Pow a n => value atoms a ^ IZR (Z.of_N n)
  end.

(** The least and the greatest value of each atom. *)
Inductive box := Closed | Between (low high : literal) (rest : box).

Notation within interval x := (contains (I.convert interval) (Xreal x)).

Section AtPrecision.
  Variable precision : I.precision.

  Definition enclose_literal c : I.type :=
    match c with
    | Whole n => I.fromZ precision n
    | Ratio n d => I.div precision (I.fromZ precision n) (I.fromZ precision (Zpos d))
    end.

  Fixpoint enclose_atom (b : box) (i : nat) : I.type :=
    match b, i with
    | Closed, _ => I.nai
    | Between low high _, O => I.join (enclose_literal low) (enclose_literal high)
    | Between _ _ rest, S j => enclose_atom rest j
    end.

  Fixpoint enclose (b : box) (e : expression) : I.type :=
    match e with
    | Atom i => enclose_atom b i
    | Lit c => enclose_literal c
    | Pi => I.pi precision
    | Neg x => I.neg (enclose b x)
    | Exp x => I.exp precision (enclose b x)
    | Log x => I.ln precision (enclose b x)
    | Sqrt x => I.sqrt precision (enclose b x)
    | Add x y => I.add precision (enclose b x) (enclose b y)
    | Sub x y => I.sub precision (enclose b x) (enclose b y)
    | Mul x y => I.mul precision (enclose b x) (enclose b y)
    | Div x y => I.div precision (enclose b x) (enclose b y)
    | Pow x n => I.power_int precision (enclose b x) (Z.of_N n)
    end.

  Lemma enclose_literal_correct c : within (enclose_literal c) (literal_value c).
  Proof. destruct c; [| apply J.div_correct]; apply I.fromZ_correct. Qed.

  Lemma enclose_correct atoms b e :
    (forall i, within (enclose_atom b i) (atom_value atoms i)) -> within (enclose b e) (value atoms e).
  Proof.
    intros H. induction e; cbn [enclose value].
    - apply H.
    - apply enclose_literal_correct.
    - apply I.pi_correct.
    - now apply J.neg_correct.
    - now apply J.exp_correct.
    - now apply J.ln_correct.
    - now apply J.sqrt_correct.
    - now apply J.add_correct.
    - now apply J.sub_correct.
    - now apply J.mul_correct.
    - now apply J.div_correct.
    - rewrite power_integer. now apply J.power_int_correct.
  Qed.
End AtPrecision.

(** [goal] holds if each atom lies between its bounds. *)
Fixpoint on_box (atoms : list R) (b : box) (goal : Prop) : Prop :=
  match b, atoms with
  | Closed, _ => goal
  | Between _ _ _, nil => True
  | Between low high rest, cons x others =>
      literal_value low <= x -> x <= literal_value high -> on_box others rest goal
  end.

Lemma on_box_correct precision b (goal : Prop) : forall atoms,
  ((forall i, within (enclose_atom precision b i) (atom_value atoms i)) -> goal) -> on_box atoms b goal.
Proof.
  induction b as [| low high rest IH]; intros [| x others] H; try (apply H; now intros []); [easy |].
  intros above below. apply IH. intros later. apply H. intros [| i]; [| apply later].
  eapply J.join_correct; [apply enclose_literal_correct .. | easy].
Qed.

Inductive step := Step (strict : bool) (smaller larger : expression) (bounds : box).

Definition step_claim atoms (s : step) : Prop :=
  let (strict, smaller, larger, bounds) := s in
  on_box atoms bounds
    (if strict then value atoms smaller < value atoms larger else value atoms smaller <= value atoms larger).

Definition separated_at (s : step) (bits : positive) : bool :=
  let (strict, smaller, larger, bounds) := s in
  let gap := enclose (F.PtoP bits) bounds (Sub larger smaller) in
  if strict then match I.sign_strict gap with Xgt => true | _ => false end
  else match I.sign_large gap with Xgt | Xeq => true | _ => false end.

(** A cheap first try, then somewhat more than each precision that the kernel tries. *)
Definition separated (s : step) : bool :=
  if separated_at s 24 then true else if separated_at s 112 then true
  else if separated_at s 384 then true else separated_at s 1408.

Lemma separated_at_correct atoms s bits : separated_at s bits = true -> step_claim atoms s.
Proof.
  destruct s as [strict smaller larger bounds]. intros S. apply (on_box_correct (F.PtoP bits)). intros H.
  apply (enclose_correct _ _ _ (Sub larger smaller)) in H. unfold separated_at in S. cbn [value] in H.
  set (gap := enclose _ _ _) in *. destruct strict.
  - generalize (I.sign_strict_correct gap). destruct (I.sign_strict gap); try discriminate S.
    intros sign. destruct (sign _ H) as [_ P]. simpl in P. lra.
  - generalize (I.sign_large_correct gap). destruct (I.sign_large gap); try discriminate S; intros sign.
    + injection (sign _ H). lra.
    + destruct (sign _ H) as [_ P]. simpl in P. lra.
Qed.

Lemma enclosure_correct atoms s : separated s = true -> step_claim atoms s.
Proof.
  unfold separated. intros H.
  repeat match type of H with
  | (if ?test then _ else _) = true =>
      destruct test eqn:E in H; [exact (separated_at_correct _ _ _ E) | clear E]
  end.
  exact (separated_at_correct _ _ _ H).
Qed.

#[global] Strategy expand [step_claim on_box value].

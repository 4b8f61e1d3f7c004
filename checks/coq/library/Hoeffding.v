(** Jensen's inequality for the exponential, and Hoeffding's lemma. *)

From Coquelicot Require Import Coquelicot.
From Specbound Require Export Chance.

Lemma rises_from_zero (f slope : R -> R) : (forall x, is_derive f x (slope x)) ->
  (forall x, 0 <= x -> 0 <= slope x) -> f 0 = 0 -> forall x, 0 <= x -> 0 <= f x.
Proof.
  intros Derive Rising Zero x [Hx | <-]; [| lra].
  destruct (MVT_cor2 f slope 0 x Hx) as (c & Eq & Hc); [intros; now apply is_derive_Reals |].
  specialize (Rising c ltac:(lra)). nra.
Qed.

(** The difference of the logarithms vanishes at 0 with its derivative, and its second derivative is a
    square. *)
Lemma hoeffding_two_points t h : 0 <= t <= 1 -> 0 <= h -> 1 - t + t * exp h <= exp (t * h + h * h / 8).
Proof.
  intros Ht Hh. assert (Pos : forall x, 0 < 1 - t + t * exp x) by (intros x; pose proof (exp_pos x); nra).
  rewrite <- (exp_ln _ (Pos h)). apply exp_monotone.
  enough (0 <= t * h + h * h / 8 - ln (1 - t + t * exp h)) by lra. revert h Hh.
  apply (rises_from_zero _ (fun x => t + x / 4 - t * exp x / (1 - t + t * exp x))).
  - intros x. specialize (Pos x). auto_derive; [lra | simpl; field; lra].
  - apply (rises_from_zero _ (fun x => (1 / 2 - t * exp x / (1 - t + t * exp x)) ^ 2)).
    + intros x. specialize (Pos x). auto_derive; [lra | simpl; field; lra].
    + intros x _. apply pow2_ge_0.
    + rewrite exp_0. field. lra.
  - rewrite exp_0. replace (1 - t + t * 1) with 1 by ring. rewrite ln_1. lra.
Qed.

Lemma exp_above_tangent a x : exp a * (1 + (x - a)) <= exp x.
Proof.
  replace x with (a + (x - a)) at 2 by ring. rewrite exp_plus.
  apply Rmult_le_compat_l; [apply exp_nonnegative | apply exp_ineq1_le].
Qed.

Lemma exp_below_chord t c : 0 <= t <= 1 -> exp (c * t) <= 1 - t + t * exp c.
Proof.
  intros Ht. pose proof (exp_above_tangent (c * t) 0) as At_zero. rewrite exp_0 in At_zero.
  pose proof (exp_above_tangent (c * t) c) as At_c.
  apply (Rmult_le_compat_l (1 - t)) in At_zero; [| lra]. apply (Rmult_le_compat_l t) in At_c; lra.
Qed.

Lemma jensen_exp {X} (P : law X) f : proper P -> exp (mean P f) <= mean P (fun x => exp (f x)).
Proof.
  intros HP. set (a := mean P f).
  eapply Rle_trans; [| apply mean_le; auto; intros x _; apply (exp_above_tangent a)].
  rewrite (mean_affine P HP (exp a) (exp a * (1 - a)) f) by (intros; ring). fold a. lra.
Qed.

(** The values of [f] lie in an interval of length [c]. *)
Theorem hoeffding_lemma {X} (P : law X) f c : proper P -> 0 < c ->
  (forall x y, drawn P x -> drawn P y -> f x - f y <= c) ->
  mean P (fun x => exp (f x)) <= exp (mean P f + c * c / 8).
Proof.
  intros HP Hc Spread. destruct (Max_attained (map snd P) (fun x => - f x)) as (y & Hy & Lowest).
  { destruct P; [destruct HP; simpl in *; lra | easy]. }
  set (t x := (f x - f y) / c). assert (Eq : forall x, f x = c * t x + f y) by (intros; unfold t; field; lra).
  assert (Range : forall x, drawn P x -> 0 <= t x <= 1).
  { intros x Hx. pose proof (Max_ge _ (fun x => - f x) x Hx). specialize (Spread x y Hx Hy).
    specialize (Eq x). simpl in *. nra. }
  clearbody t. set (low := f y) in *. clearbody low. rewrite (mean_affine P HP _ _ _ _ Eq).
  apply Rle_trans with (mean P (fun x => exp low * (1 - t x + t x * exp c))).
  - apply mean_le; auto. intros x Hx. rewrite Eq, exp_plus, Rmult_comm.
    apply Rmult_le_compat_l; auto using exp_nonnegative, exp_below_chord.
  - rewrite mean_scale, (mean_affine P HP (exp c - 1) 1 t) by (intros; ring).
    replace (c * mean P t + low + c * c / 8) with (low + (mean P t * c + c * c / 8)) by ring.
    rewrite exp_plus. apply Rmult_le_compat_l; [apply exp_nonnegative |].
    eapply Rle_trans; [| apply hoeffding_two_points]; try lra.
    split; [apply mean_above | apply mean_below]; auto; apply Range.
Qed.

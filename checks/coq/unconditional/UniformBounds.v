(** The gap and the error of a class fixed in advance, from a union bound over its uniform cover. *)

From Specbound Require Import Elementary.
From Specbound Require Export UniformCover Chernoff.

Definition error s t f : R := chance (source t) (fun x => label t x * predict s t f x <= 0).

Definition margin_error s t f Z margin : R :=
  average Z (fun x => indicator (label t x * predict s t f x <= margin)).

Definition error_within s t f Z margin budget : Prop := forall rate, margin_error s t f Z margin <= rate ->
  error s t f <= rate \/ (error s t f < 1 /\ kl rate (error s t f) <= budget).

Lemma error_within_budget s t f Z margin budget : fits s t -> length Z = samples s ->
  ~ diverges (margin_error s t f Z margin) (error s t f) budget -> error_within s t f Z margin budget.
Proof.
  intros (Valid & HP & _) Size Within rate Le. assert (Range := chance_range _ HP _ : 0 <= error s t f <= 1).
  apply within_budget; [| lra |].
  - eapply Rle_trans; [| exact Le]. apply Rmult_le_pos.
    + apply total_nonnegative. intros x. apply indicator_range.
    + left. apply Rinv_0_lt_compat. rewrite Size. now apply some_samples.
  - intros Far. apply Within, (diverges_monotone _ _ _ _ _ _ Far); lra.
Qed.

Section Fixed.
Variables (s : setting) (t : task) (c : parameters).
Hypotheses (Fits : fits s t) (Admissible : admissible s c).

(** If each bad network makes its centre bad, the bad samples are as rare as [exp U] bad centres. *)
Lemma union_over_centres (Bad : network -> list (example t) -> Prop)
  (Bad_centre : (example t -> R) -> list (example t) -> Prop) level : 0 <= level ->
  (forall f g Z, 0 < INR (length Z) -> (forall x, Rabs (predict s t f x - g x) <= C_w c * u s c) ->
    Bad f Z -> Bad_centre g Z) ->
  (forall g, chance (sampling s t) (Bad_centre g) <= level) ->
  chance (sampling s t) (fun Z => exists f, in_truncated_class s c f /\ Bad f Z) <= exp (U s c) * level.
Proof.
  intros Hlevel Transfer Each. pose proof Fits as (Valid & HP & _).
  destruct (output_cover s t c Fits Admissible) as (centres & Few & Cover).
  apply Rle_trans with (INR (length centres) * level); [| nra].
  eapply Rle_trans; [apply chance_monotone | apply (union_bound _ (iid_proper _ HP _) centres Bad_centre)];
    auto.
  intros Z Size%iid_length (f & Hf & Fails). destruct (Cover f Hf) as (g & Hg & Near). exists g. split; auto.
  apply (Transfer f); auto. rewrite Size. now apply some_samples.
Qed.

Lemma gap_of_centre f g Z e : 0 < INR (length Z) -> (forall x, Rabs (predict s t f x - g x) <= e) ->
  gap s t f Z <= 2 * L_loss s * e + Rabs (shortfall (source t) Z (fun x => loss t x (g x))).
Proof.
  intros Some Near. pose proof Fits as (Valid & HP & _ & _ & _ & _ & Lipschitz & _).
  assert (Shift : forall a b, (forall x, a x <= 1 * b x + L_loss s * e) ->
    mean (source t) a <= 1 * mean (source t) b + L_loss s * e /\
      average Z a <= 1 * average Z b + L_loss s * e).
  { intros a b Le. rewrite <- (mean_affine _ HP _ _ b _ (fun x => eq_refl)).
    rewrite <- (average_affine Z _ _ b _ Some (fun x => eq_refl)). auto using mean_le, average_le. }
  assert (Close : forall x, - (L_loss s * e) <= loss t x (predict s t f x) - loss t x (g x) <= L_loss s * e).
  { intros x. apply abs_between, (Rle_trans _ _ _ (Lipschitz x _ _)), Rmult_le_compat_l, Near.
    left. apply (L_loss_gt_0 Valid). }
  destruct (Shift (fun x => loss t x (predict s t f x)) (fun x => loss t x (g x))) as [Mean_up Average_up].
  { intros x. specialize (Close x). lra. }
  destruct (Shift (fun x => loss t x (g x)) (fun x => loss t x (predict s t f x)))
    as [Mean_down Average_down].
  { intros x. specialize (Close x). lra. }
  unfold gap, shortfall. split_Rabs; lra.
Qed.

Theorem uniform_gap : likely s t (delta s * exp (- Omega c))
  (fun Z => forall f, in_truncated_class s c f -> gap s t f Z <= bound_gap s c).
Proof.
  pose proof Fits as (Valid & HP & _ & _ & _ & _ & _ & Range). setting_signs Valid.
  apply (likely_unless s t _ (fun Z => exists f, in_truncated_class s c f /\
    bound_gap s c < gap s t f Z) _ HP).
  2: { intros Z _ None f Hf. apply Rnot_lt_le. intros Large. apply None. eauto. }
  pose proof (uniform_entropy_nonnegative Admissible). pose proof (Omega_ge_0 Admissible).
  destruct (deviation_for_level (n s) (B_loss s) (delta s) (U s c + Omega c)) as [Positive Level]; try lra.
  rewrite <- Rplus_assoc, (Rplus_comm (ln _)) in Positive, Level. unfold bound_gap.
  set (slack := B_loss s * sqrt _) in *. clearbody slack.
  replace (delta s * exp (- Omega c)) with (exp (U s c) * (delta s * exp (- (U s c + Omega c))))
    by (rewrite Ropp_plus_distr, exp_plus, (exp_Ropp (U s c)); field; apply Rgt_not_eq, exp_pos).
  apply (union_over_centres _ (fun g Z => slack < Rabs (shortfall (source t) Z (fun x => loss t x (g x))))).
  - apply Rmult_le_pos; [lra | apply exp_nonnegative].
  - intros f g Z Some Near Large. generalize (gap_of_centre f g Z _ Some Near). lra.
  - intros g. rewrite <- Level. apply hoeffding_two_sides; auto using some_samples.
Qed.

(** An error of [f] is within [C_w u] of one for its centre, and that within [2 C_w u] of one for [f]. *)
Theorem misleading_is_rare margin : 2 * C_w c * u s c <= margin ->
  chance (sampling s t) (fun Z => exists f, in_truncated_class s c f /\
    diverges (margin_error s t f Z margin) (error s t f) (budget s c)) <= delta s * exp (- Omega c).
Proof.
  intros Wide. pose proof Fits as (Valid & HP & _ & _ & _ & Label & _). setting_signs Valid.
  set (nearly_wrong (g : example t -> R) x := label t x * g x <= C_w c * u s c).
  replace (delta s * exp (- Omega c)) with (exp (U s c) * exp (- (n s * budget s c))).
  2: { rewrite <- exp_plus, <- (exp_ln (delta s)), <- exp_plus by lra. f_equal. unfold budget.
       replace (1 / delta s) with (/ delta s) by lra. rewrite ln_Rinv by lra. field. lra. }
  apply (union_over_centres _ (fun g Z => diverges (average Z (fun x => indicator (nearly_wrong g x)))
    (chance (source t) (nearly_wrong g)) (budget s c))); [apply exp_nonnegative | |].
  - intros f g Z Some Near Far.
    assert (Close : forall x, - (1 * (C_w c * u s c)) <= label t x * (predict s t f x - g x)
      <= 1 * (C_w c * u s c)).
    { intros x. apply abs_between. rewrite Rabs_mult. apply Rmult_le_compat; auto using Rabs_pos. }
    apply (diverges_monotone _ _ _ _ _ _ Far); [| split; [| now apply chance_range] | lra];
      unfold nearly_wrong.
    + apply average_le; auto. intros x. apply indicator_monotone. specialize (Close x). lra.
    + apply chance_monotone; auto. intros x _. specialize (Close x). lra.
  - intros g. apply chernoff; auto using some_samples.
Qed.

Theorem uniform_error : likely s t (delta s * exp (- Omega c))
  (fun Z => forall f, in_truncated_class s c f -> error_within s t f Z (2 * C_w c * u s c) (budget s c)).
Proof.
  apply (likely_unless s t _ _ _ (proj1 (proj2 Fits)) (misleading_is_rare _ (Rle_refl _))).
  intros Z Size None f Hf. apply error_within_budget; auto. intros Far. apply None. eauto.
Qed.
End Fixed.

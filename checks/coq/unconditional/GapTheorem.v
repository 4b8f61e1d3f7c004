(** Theorem 3.1, for a class fixed in advance. *)

From Specbound Require Import Elementary.
From Specbound Require Export SampleCover.

Section Gap.
Variables (s : setting) (t : task) (c : parameters).
Hypotheses (Fits : fits s t) (Admissible : admissible s c).

Lemma continuous_entropy u : 1 / sqrt (n s) <= u <= 1 -> continuity_pt (E s c) u.
Proof.
  intros [Above Below].
  assert (Kappa : forall j l, integer l -> 1 <= l -> l <= L s -> 0 < kappa_j c j l).
  { intros j. apply (kappa_positive Admissible (S_j c j) _ (p_j c j)); try reflexivity;
      intros; now apply Admissible. }
  apply (entropy_continuous Admissible); auto using (width_positive Admissible);
    intros; now apply (scale_positive Admissible).
Qed.

Lemma output_bounded f x : in_schatten_class s c f -> Rabs (predict s t f x) <= C_w c.
Proof.
  intros [Short _]. rewrite <- (Rmult_1_l (C_w c)). apply dot_le; auto.
  rewrite <- (last_row_bound (proj1 Fits)). apply (state_rows s t), (some_tokens (proj1 Fits)). exact Fits.
Qed.

Lemma rademacher_bound F Z : F <> nil ->
  (forall g, In g F -> exists f, in_schatten_class s c f /\ g = predict s t f) -> length Z = samples s ->
  complexity (samples s) F Z <= INR (samples s) * R_integral s c.
Proof.
  intros HF Members Size. pose proof (some_samples (proj1 Fits)) as Hn. pose proof (sqrt_lt_R0 _ Hn) as Hroot.
  assert (Cut : 0 < 1 / sqrt (n s) <= 1).
  { split; [apply Rdiv_lt_0_compat; [lra | exact Hroot] | apply (cut_in_range Admissible)]. }
  rewrite <- Size at 1. eapply Rle_trans.
  - apply (dudley Z F ltac:(now rewrite Size) HF (1 / sqrt (n s)) (C_w c) (E s c) (C_w_gt_0 Admissible) Cut).
    + intros g x Hg _. destruct (Members g Hg) as (f & Hf & ->). now apply output_bounded.
    + apply continuous_entropy.
    + intros u Hu. eapply (covered_map _ (fun g : example t -> R => g)).
      * apply (output_cover s t c Z u); auto. lra.
      * intros g Hg. destruct (Members g Hg) as (f & Hf & ->). eauto.
      * apply Rle_refl.
  - right. unfold R_integral. fold (I_integral s c). unfold n. rewrite Size.
    pose proof (sqrt_sqrt _ (Rlt_le _ _ Hn)) as Square. revert Square Hroot.
    generalize (sqrt (INR (samples s))). intros root <- Hroot. field. lra.
Qed.

Theorem large_gap_is_rare :
  chance (sampling s t) (fun Z => exists f, in_schatten_class s c f /\ bound_integral s c < gap s t f Z)
  <= delta s * exp (- Omega c).
Proof.
  pose proof Fits as (Valid & HP & _ & _ & _ & _ & Lipschitz & Range). setting_signs Valid.
  destruct (deviation_for_level (n s) (B_loss s) (delta s) (Omega c)) as [Positive <-];
    try lra; eauto with admissible.
  eapply Rle_trans; [| apply (gap_from_complexity (source t)
    (fun g => exists f, in_schatten_class s c f /\ g = predict s t f) (samples s) (L_loss s) (B_loss s)
    (R_integral s c) _ HP (some_samples Valid) ltac:(lra) ltac:(lra) Positive rademacher_bound (loss t));
      auto].
  apply chance_monotone; auto. intros Z _ (f & Hf & Large). exists (predict s t f). eauto.
Qed.

(** The bound rises with the entropy integral. *)
Lemma bound_monotone I I' : I <= I' ->
  2 * L_loss s * (C_w c / sqrt (n s) * (4 + 12 * I)) <= 2 * L_loss s * (C_w c / sqrt (n s) * (4 + 12 * I')).
Proof.
  intros Le. setting_signs (proj1 Admissible). apply Rmult_le_compat_l, Rmult_le_compat_l; try lra.
  left. apply Rdiv_lt_0_compat; [apply (C_w_gt_0 Admissible) | apply sqrt_lt_R0; lra].
Qed.

Lemma three_forms g : g <= bound_integral s c ->
  g <= bound_integral s c /\ g <= bound_sum s c /\ (largest_index s c -> g <= bound_rss s c).
Proof.
  intros Le. split; [exact Le | split; [| intros Largest]];
    apply (Rle_trans _ _ _ Le), Rplus_le_compat_r, bound_monotone.
  - apply (entropy_integral_sum Admissible).
  - apply (entropy_integral_rss Admissible); try (now apply Largest); intros; now apply Largest.
Qed.

Theorem theorem_3_1 : likely s t (delta s * exp (- Omega c)) (fun Z => forall f, in_schatten_class s c f ->
  gap s t f Z <= bound_integral s c /\ gap s t f Z <= bound_sum s c /\
  (largest_index s c -> gap s t f Z <= bound_rss s c)).
Proof.
  apply (likely_unless s t _ _ _ (proj1 (proj2 Fits)) large_gap_is_rare). intros Z _ None f Hf.
  apply three_forms, Rnot_lt_le. intros Large. apply None. eauto.
Qed.
End Gap.

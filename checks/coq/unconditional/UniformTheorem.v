(** The guarantee of [certify]: the uniform cover, with its class and its margin chosen after training. *)

From Specbound Require UniformBounds.
From Specbound Require Import Elementary Chernoff HiddenCover ChosenFormulas.

(** 1 at a rank below [N], and 0 at the rank [N]. *)
Definition truncated s (rank : R) : R := Rmin (N s - rank) 1.

Lemma truncated_cases s rank : integer rank -> rank <= N s -> truncated s rank = 0 \/ truncated s rank = 1.
Proof.
  intros Whole [Lt | ->]; unfold truncated; [right; apply Rmin_right | left; rewrite Rmin_left; lra].
  generalize (integer_gap rank (N s) Whole (integer_of_natural _) Lt). lra.
Qed.

(** The exponent of a tail is chosen, and paid for, only below the rank [N]. *)
Lemma tail_affordable s rank : integer rank /\ 0 <= rank <= N s ->
  affordable (fun k => exists exponent, integer exponent /\ k = truncated s rank * exponent)
    (fun k => truncated s rank * omega k).
Proof.
  intros (Whole & _ & High). destruct (truncated_cases s rank Whole High) as [-> | ->].
  - apply (affordable_image (fun k => k) _ _ (forced_affordable 0)).
    intros k (exponent & _ & ->). exists 0. lra.
  - apply (affordable_image (fun k => k) _ _ integers_affordable).
    intros k (exponent & Integer & ->). exists exponent. rewrite !Rmult_1_l. auto using Rle_refl.
Qed.

Lemma class_admissible {s c} : admissible s c -> UniformFormulas.admissible s (class s c).
Proof.
  intros Admissible. pose proof (proj1 Admissible) as Valid. setting_signs Valid.
  assert (Base : 0 < eta s) by (unfold eta; generalize (Rdiv_lt_0_compat 1 (8 * L s)); lra).
  assert (Truncated : forall j l, is_layer s l -> 0 <= truncated s (r_j c j l)).
  { intros j l Layer. generalize (r_j_le_N Admissible j l Layer). intros High. apply Rmin_glb; lra. }
  split; [exact Valid |]. simpl. split; [apply (e_w_gt_0 Admissible) |]. split; [now apply power_positive |].
  split.
  - do 2 (apply Rplus_le_le_0_compat; [| apply omega_nonnegative]). apply sum_layers_nonnegative.
    intros l Layer. unfold over_kinds. repeat apply Rplus_le_le_0_compat; try apply omega_nonnegative;
      try (apply Rmult_le_pos; [now apply Truncated | apply omega_nonnegative]); apply ln_nonnegative; lra.
  - intros j l Layer. repeat split; eauto with admissible; try now apply power_positive.
    apply Rmult_le_pos; [now apply Truncated | left; apply power_positive; lra].
Qed.

Section Certify.
Variables (s : setting) (t : task).
Hypothesis Fits : fits s t.

Definition misleads c Z : Prop := exists f, UniformCover.in_truncated_class s (class s c) f /\
  diverges (UniformBounds.margin_error s t f Z (margin s c)) (UniformBounds.error s t f) (budget s c).

Let choice c j l := (i_j c j l, (r_j c j l, truncated s (r_j c j l) * k_j c j l)).
Let once c := (i_w c, k_margin c).

(** The radii are no choice: they change only the budget, and so cost nothing. *)
Lemma same_choices c c' Z : admissible s c -> once c = once c' ->
  (forall j l, is_layer s l -> choice c j l = choice c' j l) -> budget s c' <= budget s c ->
  misleads c Z -> misleads c' Z.
Proof.
  intros Admissible [= Same_readout Same_margin] Same Le (f & [Readout Matrices] & Far). exists f.
  split; [split |]; simpl in *.
  - unfold C_w. now rewrite <- Same_readout.
  - intros j l Layer. injection (Same j l Layer) as Same_i Same_r Same_k. rewrite <- Same_r in Same_k.
    replace (tau_j s c' j l) with (tau_j s c j l);
      [unfold C_j; rewrite <- Same_i, <- Same_r; now apply Matrices |].
    unfold tau_j. rewrite <- Same_r. fold (truncated s (r_j c j l)).
    destruct (truncated_cases s (r_j c j l)) as [Eq | Eq]; eauto with admissible; rewrite Eq in *; [ring |].
    do 2 f_equal. lra.
  - unfold margin, C_w. rewrite <- Same_readout, <- Same_margin.
    apply (diverges_monotone _ _ _ _ _ _ Far); [apply Rle_refl | | exact Le].
    split; [apply Rle_refl | apply chance_range, Fits].
Qed.

Lemma some_class_misleads : chance (sampling s t) (fun Z => exists c, admissible s c /\
  misleads c Z) <= delta s.
Proof.
  pose proof Fits as (Valid & HP & _).
  pose proof (range_affordable (N s) (N_integer Valid) (pos_INR _)) as Rank.
  apply (choose_after_training s _ _ misleads _ choice once
    (both_affordable integers_affordable (dependent_affordable _ _ Rank (tail_affordable s)))
    (both_affordable integers_affordable integers_affordable)).
  - auto.
  - left. apply (delta_gt_0 Valid).
  - intros c Admissible. simpl. repeat split; eauto with admissible.
  - intros c c' Admissible Admissible' Same_once Same.
    destruct (Rle_dec (budget s c') (budget s c)); [left | right]; intros Z; apply same_choices; auto;
      try lra.
    intros j l Layer. symmetry. auto.
  - intros c Admissible. eapply Rle_trans.
    { apply (UniformBounds.misleading_is_rare s t _ Fits (class_admissible Admissible)), Admissible. }
    apply Rmult_le_compat_l, exp_monotone, Ropp_le_contravar; [left; apply (delta_gt_0 Valid) |].
    simpl. rewrite <- Rplus_assoc. apply Rplus_le_compat_r, Rplus_le_compat_r, sum_layers_le. intros l Layer.
    enough (Each : forall j, let share := truncated s (r_j c j l) in
      share * omega (share * k_j c j l) = share * omega (k_j c j l)).
    { unfold over_kinds. rewrite !Each. unfold omega, truncated. lra. }
    intros j. simpl. destruct (truncated_cases s (r_j c j l)) as [-> | ->]; eauto with admissible;
      rewrite ?Rmult_1_l; ring.
Qed.

Theorem certified : likely s t (delta s) (fun Z => forall f c, admissible s c ->
  UniformCover.in_truncated_class s (class s c) f ->
  UniformBounds.error_within s t f Z (margin s c) (budget s c)).
Proof.
  apply (likely_unless s t _ _ _ (proj1 (proj2 Fits)) some_class_misleads).
  intros Z Size None f c Admissible Member. apply UniformBounds.error_within_budget; auto.
  intros Far. apply None. exists c. split; auto. exists f. auto.
Qed.
End Certify.

Definition uniform_cover s t Fits :=
  conj (fun c Admissible => conj (UniformBounds.uniform_gap s t c Fits Admissible)
    (UniformBounds.uniform_error s t c Fits Admissible)) (certified s t Fits).

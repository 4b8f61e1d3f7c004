(** Theorem 3.1 for all indices on the grid and all radii at once. *)

From Specbound Require GapTheorem.
From Specbound Require Import Elementary.
From Specbound Require Export Schatten HiddenCover Peeling PostHocFormulas.

Definition measured_by s c f : Prop :=
  norm (width s) (readout f) <= sigma_w c /\ forall j l, is_layer s l ->
  schatten (width s) (width s) (p_j c j l) (Sigma_j c j l) (sigma_j c j l) (weights f j l).

Lemma rounded_up base x : 1 < base -> 0 < x -> x <= base ^ ceil (ln x / ln base) <= base * x.
Proof.
  intros Hbase Hx. assert (Pos : 0 < ln base) by (rewrite <- ln_1; apply ln_increasing; lra).
  assert (Eq : ln x = ln x / ln base * ln base) by (field; lra). set (exact := ln x / ln base) in *.
  pose proof (ceil_ge exact). pose proof (ceil_lt exact).
  rewrite power_exp, <- (exp_ln (base * x)), ln_mult by nra. rewrite <- (exp_ln x Hx) at 1.
  split; apply exp_monotone; nra.
Qed.

Lemma eta_above_one {s} : valid s -> 1 < eta s.
Proof. intros Valid. setting_signs Valid. unfold eta. generalize (Rdiv_lt_0_compat 1 (8 * L s)). lra. Qed.

Lemma grid_size {s} : valid s -> integer (M s) /\ 1 <= M s.
Proof.
  intros Valid. setting_signs Valid. split; [apply integer_ceil |]. unfold M.
  generalize (ceil_ge (L s + ln (N s))) (ln_nonnegative (N s)). lra.
Qed.

(** The price of one matrix is that of its index, its Schatten radius and its norm. *)
Lemma price_of_choices s c : Omega s c
  = sum (fun l => over_kinds (fun j => ln (2 * M s + 1) + (omega (k_j c j l) + omega (i_j s c j l)))) 1 (L s)
    + omega (i_w s c).
Proof.
  rewrite (sum_layers_affine s (fun l => over_kinds (fun j => omega (k_j c j l) + omega (i_j s c j l))) _
    (3 * ln (2 * M s + 1))) by (intros l; unfold over_kinds; ring).
  unfold Omega, omega. ring.
Qed.

Lemma class_admissible {s c} : admissible s c -> GapFormulas.admissible s (class s c).
Proof.
  intros Admissible. pose proof (proj1 Admissible) as Valid. pose proof (eta_above_one Valid).
  split; [exact Valid |]. simpl. split; [apply power_positive; lra |]. split.
  - rewrite price_of_choices. apply Rplus_le_le_0_compat; [| apply omega_nonnegative].
    apply sum_layers_nonnegative. intros l _. destruct (grid_size Valid). unfold over_kinds.
    repeat apply Rplus_le_le_0_compat; try apply omega_nonnegative; apply ln_nonnegative; lra.
  - intros j l Layer. repeat split; eauto with admissible; apply power_positive; lra.
Qed.

Lemma in_rounded_class {s c f} : admissible s c -> measured_by s c f ->
  SampleCover.in_schatten_class s (class s c) f.
Proof.
  intros Admissible [Readout Matrices]. pose proof (eta_above_one (proj1 Admissible)). split.
  - apply (Rle_trans _ _ _ Readout), rounded_up; eauto with admissible.
  - intros j l Layer. apply (schatten_weaken _ _ _ _ _ _ _ _ (Matrices j l Layer));
      apply rounded_up; eauto with admissible; lra.
Qed.

Section Grid.
Variables (s : setting) (t : task).
Hypothesis Fits : fits s t.

Definition fails c Z : Prop :=
  exists f, SampleCover.in_schatten_class s (class s c) f /\ bound_integral s c < gap s t f Z.

Let choice c j l := (p_j c j l * M s, (k_j c j l, i_j s c j l)).

Lemma same_choices c c' Z : i_w s c = i_w s c' -> (forall j l, is_layer s l ->
  choice c j l = choice c' j l) ->
  bound_integral s c' <= bound_integral s c -> fails c Z -> fails c' Z.
Proof.
  intros Same_readout Same Le (f & [Readout Matrices] & Large). exists f. split; [split | lra]; simpl in *.
  - unfold C_w. now rewrite <- Same_readout.
  - intros j l Layer. injection (Same j l Layer) as Same_p Same_k Same_i.
    apply Rmult_eq_reg_r in Same_p; [| destruct (grid_size (proj1 Fits)); lra].
    unfold S_j, C_j. rewrite <- Same_p, <- Same_k, <- Same_i. now apply Matrices.
Qed.

Theorem some_class_fails :
  chance (sampling s t) (fun Z => exists c, (admissible s c /\ on_the_grid s c) /\ fails c Z) <= delta s.
Proof.
  pose proof Fits as (Valid & HP & _). destruct (grid_size Valid) as [Whole Fine].
  pose proof (range_affordable (2 * M s) (integer_mul _ _ (integer_literal 2) Whole) ltac:(lra)) as Index.
  apply (choose_after_training s _ _ fails _ choice (i_w s)
    (both_affordable Index (both_affordable integers_affordable integers_affordable)) integers_affordable).
  - auto.
  - left. apply (delta_gt_0 Valid).
  - intros c [Admissible Grid]. split; [apply integer_ceil |]. intros j l Layer. simpl.
    generalize (p_j_ge_0 Admissible j l Layer) (p_j_le_2 Admissible j l Layer). intros Low High.
    repeat split; try apply integer_ceil; auto; nra.
  - intros c c' _ _ Same_readout Same.
    destruct (Rle_dec (bound_integral s c') (bound_integral s c)); [left | right]; intros Z;
      apply same_choices; auto; try lra. intros j l Layer. symmetry. auto.
  - intros c [Admissible _]. cbn [choice fst snd]. rewrite <- price_of_choices.
    apply (GapTheorem.large_gap_is_rare s t (class s c) Fits (class_admissible Admissible)).
Qed.
End Grid.

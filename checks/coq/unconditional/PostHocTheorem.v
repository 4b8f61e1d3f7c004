(** From the grid to any indices: round each one up, and bound what that costs without mentioning it. *)

From Specbound Require GapTheorem.
From Specbound Require Import Elementary.
From Specbound Require Export PostHocGrid.

Definition next_on_grid (M p : R) : R := ceil (p * M) / M.

Lemma next_on_grid_facts M p : let q := next_on_grid M p in integer M -> 1 <= M -> p <= 2 ->
  integer (q * M) /\ p <= q /\ q <= p + 1 / M /\ q <= 2.
Proof.
  intros q Whole Fine Hp. assert (Eq : q * M = ceil (p * M)) by (unfold q, next_on_grid; field; lra).
  pose proof (ceil_ge (p * M)). pose proof (ceil_lt (p * M)). assert (1 / M * M = 1) by (field; lra).
  rewrite Eq. repeat split; [apply integer_ceil | nra | nra |].
  assert (ceil (p * M) + 1 <= 2 * M + 1); [| nra].
  apply integer_gap; auto using integer_ceil, integer_mul. nra.
Qed.

Lemma exponent_bounded N norm q S : 0 < norm -> 1 <= N -> 0 <= q <= 2 -> norm ^ q <= S <= N * norm ^ q ->
  Rabs (ceil (ln S / ln 2)) <= 1 + (ln N + 2 * Rabs (ln norm)) / ln 2.
Proof.
  intros Hnorm HN Hq [Low High]. pose proof (power_positive norm q Hnorm). pose proof (ln_nonnegative N HN).
  apply ln_monotone in High; [| lra]. apply ln_monotone in Low; [| lra].
  rewrite ln_mult in High by lra. rewrite power_log in Low, High by lra.
  assert (Size : - (ln N + 2 * Rabs (ln norm)) <= ln S <= ln N + 2 * Rabs (ln norm)) by (split_Rabs; nra).
  pose proof (Rinv_0_lt_compat (ln 2) ltac:(pose proof ln_lt_2; lra)).
  apply abs_between. generalize (ceil_ge (ln S / ln 2)) (ceil_lt (ln S / ln 2)). unfold Rdiv. nra.
Qed.

Lemma gains_positive {s c} : GapFormulas.admissible s c -> forall j l, is_layer s l ->
  0 < GapFormulas.gamma_j s c j l /\ 0 < GapFormulas.alpha s c l /\ 0 < GapFormulas.Lambda_j s c j l.
Proof.
  intros Admissible j l Layer. setting_signs (proj1 Admissible).
  pose proof (fun j => GapFormulas.C_j_gt_0 Admissible j l Layer) as Norms. repeat split.
  - destruct j; unfold GapFormulas.gamma_j; simpl; repeat apply Rmult_lt_0_compat;
      auto; repeat apply power_positive; lra.
  - apply (GapFormulas.alpha_positive Admissible l (GapFormulas.rho_positive Admissible)); destruct Layer;
      easy || lra.
  - rewrite <- ln_1. apply ln_increasing; [lra |].
    pose proof (SampleCover.scale_positive Admissible j l Layer).
    rewrite <- (Rplus_0_r 1) at 1. apply Rplus_lt_compat_l.
    repeat (assumption || apply Rmult_lt_0_compat); auto; try apply sqrt_lt_R0; lra.
Qed.

Section AnyIndex.
Variables (s : setting) (c : parameters).
Hypotheses (Admissible : admissible s c) (Nonzero : nonzero s c).
Let Valid := proj1 Admissible.
Let q j l := next_on_grid (M s) (p_j c j l).

Definition raised : parameters := {| p_j := q; p_max := 2; sigma_j := sigma_j c; sigma_w := sigma_w c;
  Sigma_j := fun j l => sigma_j c j l ^ (q j l - p_j c j l) * Sigma_j c j l |}.

Lemma raised_index j l : is_layer s l ->
  integer (q j l * M s) /\ p_j c j l <= q j l /\ q j l <= p_j c j l + 1 / M s /\ q j l <= 2.
Proof. intros Layer. apply next_on_grid_facts; try apply (grid_size Valid). eauto with admissible. Qed.

Lemma raised_admissible : admissible s raised /\ on_the_grid s raised.
Proof.
  split; [| intros j l Layer; now apply raised_index].
  split; [exact Valid |]. split; [apply (sigma_w_gt_0 Admissible) |]. intros j l Layer. simpl.
  pose proof (raised_index j l Layer). pose proof (p_j_ge_0 Admissible j l Layer).
  repeat split; try lra; [| apply Rmult_lt_0_compat; [apply power_positive |]]; eauto with admissible.
Qed.

Lemma raised_measures f : measured_by s c f -> measured_by s raised f.
Proof.
  intros [Readout Matrices]. split; [exact Readout |]. intros j l Layer.
  apply (schatten_raise _ _ _ _ _ _ _ (Matrices j l Layer));
    [now apply raised_index | apply (sigma_j_gt_0 Admissible j l Layer)].
Qed.

Lemma raised_price : Omega s raised <= Omega_max s c.
Proof.
  apply Rplus_le_compat_r, Rplus_le_compat_l, sum_layers_le. intros l Layer.
  enough (Each : forall j, omega (k_j raised j l) <= omega (K_j s c j l)).
  { generalize (Each Kind_QK) (Each Kind_V) (Each Kind_M). change (i_j s raised) with (i_j s c).
    unfold over_kinds, omega. lra. }
  intros j. pose proof (sigma_j_gt_0 Admissible j l Layer) as Hnorm. pose proof (raised_index j l Layer).
  pose proof (p_j_ge_0 Admissible j l Layer). destruct (Nonzero j l Layer) as [Low High].
  apply omega_monotone, (exponent_bounded (N s) (sigma_j c j l) (q j l) _ Hnorm (N_ge_1 Valid)); [lra |].
  simpl. rewrite <- (power_add (q j l) _ (q j l - p_j c j l) (p_j c j l) Hnorm) by ring.
  pose proof (power_positive _ (q j l - p_j c j l) Hnorm). nra.
Qed.

Lemma raised_contribution j l : is_layer s l ->
  (1 + q j l / 2) * GapFormulas.t_j s (class s raised) j l <= w_j s c j l * T_j s c j l.
Proof.
  intros Layer. destruct (gains_positive (class_admissible Admissible) j l Layer)
    as (Gamma & Alpha & Logarithm).
  destruct (raised_index j l Layer) as (_ & Above & Close & Capped), (grid_size Valid) as [_ Fine].
  pose proof (Sigma_j_gt_0 (proj1 raised_admissible) j l Layer) as Raised.
  destruct (rounded_up 2 _ ltac:(lra) Raised) as [Rounded Doubled].
  exact (post_hoc_any_index Admissible _ (Sigma_j c j l) (Sigma_j raised j l) (S_j raised j l) _ _ _
    (p_j c j l) (q j l) _ (sigma_j c j l) Gamma Alpha Logarithm (Rlt_le_trans _ _ _ Rlt_0_1 Fine)
    (p_j_ge_0 Admissible j l Layer) Above Close Capped (sigma_j_gt_0 Admissible j l Layer)
    (Sigma_j_gt_0 Admissible j l Layer) (proj1 (Nonzero j l Layer)) Raised (Rle_refl _)
    (Rlt_le_trans _ _ _ Raised Rounded) Doubled eq_refl eq_refl).
Qed.

Theorem raised_bound : bound_sum s raised <= bound_any s c.
Proof.
  setting_signs Valid. apply Rplus_le_compat.
  - apply (GapTheorem.bound_monotone s (class s raised) (class_admissible (proj1 raised_admissible))).
    apply Rplus_le_compat_r, sum_layers_le. intros l Layer.
    pose proof (fun j => raised_contribution j l Layer) as Each.
    exact (Rplus_le_compat _ _ _ _ (Rplus_le_compat _ _ _ _ (Each Kind_QK) (Each Kind_V)) (Each Kind_M)).
  - apply Rmult_le_compat_l, sqrt_le_1_alt, Rmult_le_compat_r, Rplus_le_compat_l, raised_price; [lra |].
    left. apply Rinv_0_lt_compat. lra.
Qed.
End AnyIndex.

Theorem one_event s t : fits s t -> likely s t (delta s) (fun Z => forall f c,
  admissible s c -> measured_by s c f ->
  (on_the_grid s c -> gap s t f Z <= bound_integral s c /\ gap s t f Z <= bound_sum s c /\
    (largest_index s c -> gap s t f Z <= bound_rss s c)) /\
  (nonzero s c -> gap s t f Z <= bound_any s c)).
Proof.
  intros Fits. apply (likely_unless s t _ _ _ (proj1 (proj2 Fits)) (some_class_fails s t Fits)).
  intros Z _ None f.
  assert (Grid : forall c, admissible s c -> measured_by s c f -> on_the_grid s c ->
    gap s t f Z <= bound_integral s c /\ gap s t f Z <= bound_sum s c /\
    (largest_index s c -> gap s t f Z <= bound_rss s c)).
  { intros c Admissible Measured On_grid. apply (GapTheorem.three_forms s _ (class_admissible Admissible)).
    apply Rnot_lt_le. intros Large. apply None. exists c. split; auto.
    exists f. split; [now apply in_rounded_class | exact Large]. }
  intros c Admissible Measured. split; [now apply Grid |]. intros Nonzero.
  destruct (raised_admissible s c Admissible) as [Raised On_grid].
  apply Rle_trans with (bound_sum s (raised s c)); [| now apply raised_bound].
  now apply (Grid _ Raised (raised_measures s c Admissible f Measured) On_grid).
Qed.

Definition post_hoc := conj one_event own_class.

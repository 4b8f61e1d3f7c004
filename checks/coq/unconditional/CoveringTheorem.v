(** Theorem 4.1. The best threshold comes from the kernel's certificate. *)

From Specbound Require Import Elementary Schatten EntropyFormulas.

Section Covering.
Variables (c : parameters) (rows columns count : nat) (X : matrix).
Hypothesis Admissible : admissible c.
Hypotheses (Eq_d : d c = INR rows) (Eq_m : m c = INR columns) (Eq_K : K c = INR count).
Hypothesis Rows : forall k, (k < count)%nat -> norm rows (X k) <= B c.
Let has_cover := covered (near_on rows columns count X (epsilon c)) (schatten rows columns (p c) (S c) (C c)).

Lemma costs_nonnegative : 0 <= a c /\ 0 <= b c.
Proof.
  split; [apply (head_cost_nonnegative Admissible) | apply (tail_cost_nonnegative Admissible)].
  apply Rmin_glb; auto with admissible.
Qed.

Lemma cover_at_any_threshold tau : 0 < tau -> has_cover (2 * exp (a c * tau ^ (- p c) + b c * tau ^ 2)).
Proof.
  intros Htau. pose proof (C_ge_0 Admissible). pose proof (B_ge_0 Admissible).
  pose proof (epsilon_gt_0 Admissible). destruct (Rle_dec (C c * B c) (epsilon c)) as [Tiny | Large].
  - apply (covered_one _ (fun _ _ => 0)).
    + destruct costs_nonnegative. pose proof (power_positive tau (- p c) Htau).
      pose proof (power_positive tau 2 Htau). pose proof (exp_ineq1_le (a c * tau ^ (- p c) + b c * tau ^ 2)).
      nra.
    + intros W [HW _] k Hk. rewrite distance_of_images. eapply Rle_trans; [| exact Tiny].
      apply spectral_apply; auto. apply (spectral_ext _ _ _ _ _ HW). intros. unfold difference. ring.
  - unfold a, b, q, G, Lambda. rewrite Eq_d, Eq_m, Eq_K.
    apply cover_at_threshold; auto with admissible; try nra.
    apply (INR_le 1). rewrite <- Eq_K. apply (K_ge_1 Admissible).
Qed.

(** Otherwise every cover has more than [exp entropy] centres, which puts [entropy] below the infimum
    over thresholds. *)
Theorem schatten_cover : has_cover (exp (entropy c)).
Proof.
  destruct (nat_floor (exp (entropy c)) (exp_nonnegative _)) as (k & Below & Above). pose proof (pos_INR k).
  apply NNPP. intros No_cover. enough (Le : ln (INR k + 1) - ln 2 <= entropy c - ln 2).
  { apply Rplus_le_reg_r, exp_monotone in Le. rewrite exp_ln in Le; lra. }
  eapply Rle_trans; [apply (threshold_greatest Admissible); try apply costs_nonnegative |].
  2: { unfold entropy. lra. }
  intros tau Htau. destruct (cover_at_any_threshold tau Htau) as (centres & Few & Cover).
  destruct (le_lt_dec (length centres) k) as [Short | Long].
  - apply le_INR in Short. destruct No_cover. exists centres. split; auto. lra.
  - apply le_INR in Long. rewrite S_INR in Long. apply (Rle_trans _ _ _ Long), ln_monotone in Few; [| lra].
    rewrite ln_mult, ln_exp in Few; try apply exp_pos; lra.
Qed.
End Covering.

Definition theorem_4_1 := schatten_cover.

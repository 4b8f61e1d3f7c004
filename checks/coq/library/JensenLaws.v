(** The inequalities of Jensen, for the usual functions and norms, and of Hoelder. *)

From Specbound Require Import Powers ExpectationLaws SpectralNormLaws.

Lemma log_below_tangent x m : 0 < x -> 0 < m -> ln x <= ln m + / m * (x - m).
Proof.
  intros Hx Hm. assert (Ratio : 0 < x / m) by now apply Rdiv_lt_0_compat.
  replace x with (m * (x / m)) at 1 by (field; lra). rewrite ln_mult by easy.
  replace (/ m * (x - m)) with (x / m - 1) by (field; lra). pose proof (log_tangent _ Ratio). lra.
Qed.

Lemma mean_holder {X} (l : list (R * X)) f g t : (forall a, In a l -> 0 <= fst a) ->
  (forall w, 0 <= f w) -> (forall w, 0 <= g w) -> 0 < t < 1 ->
  0 <= mean l f /\ 0 <= mean l g /\
    mean l (fun w => f w ^ t * g w ^ (1 - t)) <= mean l f ^ t * mean l g ^ (1 - t).
Proof.
  intros Weights Hf Hg Ht. induction l as [| [s w] l IH]; simpl; [rewrite power_of_zero; lra |].
  destruct IH as (RestF & RestG & IH); [intros; apply Weights; now right |].
  assert (Hs : 0 <= s) by (apply (Weights (s, w)); now left).
  pose proof (Rmult_le_pos _ _ Hs (Hf w)) as FirstF. pose proof (Rmult_le_pos _ _ Hs (Hg w)) as FirstG.
  do 2 (split; [lra |]). set (pair (x y : R) (i : nat) := if i then x else y).
  lapply (Sum_holder 2 (pair (s * f w) (mean l f)) (pair (s * g w) (mean l g)) t); [| now intros [| i]].
  intros Two. lapply Two; [clear Two | now intros [| i]]. simpl.
  rewrite !Rplus_0_l, !power_of_product by (auto; lra).
  replace (s * (f w ^ t * g w ^ (1 - t))) with (s ^ (t + (1 - t)) * (f w ^ t * g w ^ (1 - t))).
  - rewrite power_split; lra.
  - replace (t + (1 - t)) with 1 by ring. now rewrite power_one.
Qed.

Section OneLaw.
Context {X : Type} (P : law X).
Implicit Types f g : X -> R.
Let HP := weights_proper X P.

Lemma line_at_mean f c slope : expectation P (fun w => c + slope * (f w - expectation P f)) = c.
Proof.
  unfold expectation. rewrite (mean_affine _ HP slope (c - slope * mean (outcomes P) f) f); intros; ring.
Qed.

Lemma expectation_positive f : (forall w, 0 < f w) -> 0 < expectation P f.
Proof. intros Pos. rewrite <- (expectation_constant P 0). now apply expectation_lt. Qed.

Lemma jensen_abs f : Rabs (expectation P f) <= expectation P (fun w => Rabs (f w)).
Proof.
  assert (Opposite : -1 * expectation P f <= expectation P (fun w => Rabs (f w))).
  { rewrite <- expectation_scale. apply expectation_le. intros w. split_Rabs; lra. }
  pose proof (expectation_le P f (fun w => Rabs (f w)) (fun w => Rle_abs _)). apply abs_between. lra.
Qed.

Lemma jensen_exp f : exp (expectation P f) <= expectation P (fun w => exp (f w)).
Proof. now apply Hoeffding.jensen_exp. Qed.

Lemma jensen_log f : (forall w, 0 < f w) -> expectation P (fun w => ln (f w)) <= ln (expectation P f).
Proof.
  intros Pos. rewrite <- (line_at_mean f (ln (expectation P f)) (/ expectation P f)).
  apply expectation_le. auto using log_below_tangent, expectation_positive.
Qed.

Lemma jensen_entropy f : (forall w, 0 < f w) ->
  expectation P f * ln (expectation P f) <= expectation P (fun w => f w * ln (f w)).
Proof.
  intros Pos. rewrite <- (line_at_mean f (_ * _) (ln (expectation P f) + 1)). apply expectation_le. intros w.
  pose proof (log_below_tangent _ _ (expectation_positive f Pos) (Pos w)) as Le. specialize (Pos w).
  apply (Rmult_le_compat_l (f w)) in Le; [| lra].
  rewrite Rmult_plus_distr_l, <- Rmult_assoc, Rinv_r in Le; lra.
Qed.

Lemma jensen_inverse f : (forall w, 0 < f w) -> 1 / expectation P f <= expectation P (fun w => 1 / f w).
Proof.
  intros Pos. pose proof (expectation_positive f Pos) as Hm. set (m := expectation P f) in *.
  rewrite <- (line_at_mean f (1 / m) (- / (m * m))). apply expectation_le. intros w. fold m.
  specialize (Pos w).
  apply (Rmult_le_reg_r (f w * (m * m))); [auto using Rmult_lt_0_compat |].
  replace (1 / f w * _) with (m * m) by (field; lra).
  replace (_ * (f w * _)) with (m * m - Rsqr (f w - m)) by (unfold Rsqr; field; lra).
  pose proof (Rle_0_sqr (f w - m)). lra.
Qed.

Lemma jensen_root c f : (forall w, 0 <= f w) -> 0 < c -> c <= 1 ->
  expectation P (fun w => f w ^ c) <= expectation P f ^ c.
Proof.
  intros Pos Hc [Below | ->]; [| rewrite power_one; apply expectation_le; intros w; rewrite power_one; lra].
  destruct (mean_holder _ f (fun _ => 1) c (proj1 HP) Pos (fun _ => Rle_0_1) (conj Hc Below)) as (_ & _ & Le).
  rewrite (proj2 HP), power_of_one, Rmult_1_r in Le.
  eapply Rle_trans; [apply expectation_le | apply Le]. intros w. simpl. lra.
Qed.

Lemma jensen_sqrt f : (forall w, 0 <= f w) -> expectation P (fun w => sqrt (f w)) <= sqrt (expectation P f).
Proof.
  intros Pos. rewrite sqrt_power, (expectation_congruence P _ _ (fun w => sqrt_power _ (Pos w)))
    by now apply mean_above.
  apply jensen_root; auto; lra.
Qed.

Lemma jensen_power c f : (forall w, 0 <= f w) -> 1 <= c ->
  expectation P f ^ c <= expectation P (fun w => f w ^ c).
Proof.
  intros Pos Hc. destruct (ratio_range 1 c Rlt_0_1 Hc) as [Low High].
  assert (Powers : forall w, 0 <= f w ^ c) by (intros w; apply power_nonnegative; [easy | lra]).
  rewrite <- (power_of_root (expectation P (fun w => f w ^ c)) c); [| now apply mean_above | lra].
  apply power_le; [now apply mean_above | | lra]. eapply Rle_trans; [| now apply jensen_root].
  apply expectation_le. intros w. rewrite root_of_power; auto; lra.
Qed.

Lemma expectation_holder a b f g : 1 < a -> 1 < b -> 1 / a + 1 / b = 1 ->
  expectation P (fun w => Rabs (f w * g w))
  <= expectation P (fun w => Rabs (f w) ^ a) ^ (1 / a) * expectation P (fun w => Rabs (g w) ^ b) ^ (1 / b).
Proof.
  intros Ha Hb Dual. pose proof (inverse_positive a). pose proof (inverse_positive b).
  assert (Other : 1 / b = 1 - 1 / a) by lra. rewrite Other.
  eapply Rle_trans; [| apply mean_holder; try apply HP; intros; try apply power_nonnegative; auto; lra].
  apply expectation_le. intros w. rewrite <- Other, !root_of_power, Rabs_mult by (auto; lra). lra.
Qed.

(** * Norms *)

Lemma size_expected {E : space} {HE : euclidean E} (N : E -> R) : is_norm N ->
  forall f : X -> E, N (expected P f) <= expectation P (fun w => N (f w)).
Proof.
  intros HN f. unfold expected, expectation. generalize (proj1 HP). clear HP.
  induction (outcomes P) as [| a l IH]; simpl; intros Weights; [right; now apply size_origin |].
  eapply Rle_trans; [apply (size_triangle N HN) |]. rewrite (size_scale N HN), Rabs_pos_eq by auto.
  apply Rplus_le_compat_l. auto.
Qed.

Definition jensen_vector_norm := size_expected _ (@norm_is_norm vectors _).
Definition jensen_vector_norm_1 := size_expected _ norm_1_is_norm.
Definition jensen_vector_norm_inf := size_expected _ norm_inf_is_norm.
Definition jensen_matrix_norm := size_expected _ (@norm_is_norm matrices _).
Definition jensen_matrix_spectral_norm := size_expected _ spectral_is_norm.
End OneLaw.

Lemma expectation_matvec {X} A (P : law X) (f : X -> vector) :
  expected P (fun w => matvec A (f w)) = matvec A (expected P f).
Proof.
  linear. rewrite matvec_adjoint, !vector_inner_expectation. apply mean_ext. intros w. apply matvec_adjoint.
Qed.

(** Covers in spectral norm hold on all inputs at once: [exp U] functions come within [C_w u] everywhere. *)

From Specbound Require Import Elementary.
From Specbound Require Export Truncation HiddenCover UniformFormulas.

(** The spectral norm is at most [C], and the singular values after the first [rank] are at most [tau]. *)
Definition nearly_of_rank d m (rank tau C : R) W : Prop := spectral_le d m W C /\
  exists r sigma, spectrum d m W r sigma /\ forall k, (k < r)%nat -> rank <= INR k -> sigma k <= tau.

Definition in_truncated_class s c f : Prop :=
  norm (width s) (readout f) <= C_w c /\ forall j l, is_layer s l ->
  nearly_of_rank (width s) (width s) (r_j c j l) (tau_j c j l) (C_j c j l) (weights f j l).

(** Cover all the entries, or the two thin factors of the head. *)
Theorem truncated_cover d rank tau C e : 0 <= tau -> 0 < C -> 0 < e ->
  covered (fun W V => spectral_le d d (difference W V) (e + tau)) (nearly_of_rank d d (INR rank) tau C)
    (exp (Rmin (INR d ^ 2 * ln (1 + 2 * C / e)) (2 * INR rank * INR d * ln (1 + 4 * C / e)))).
Proof.
  intros Htau HC He. apply Rmin_case.
  - apply (covered_map _ (fun V : matrix => V) _ _ _ _ _ (ball_cover d d C e ltac:(lra) He)).
    + intros W [HW _]. exists W. split; auto. intros V [_ Near]. apply (spectral_weaken _ _ _ _ _ Near). lra.
    + rewrite power_two. apply Rle_refl.
  - apply (covered_map _ (fun V : matrix => V) _ _ _ _ _ (thin_cover d d rank C e HC He)).
    + intros W (HW & r & sigma & Spectrum & Small).
      destruct (truncation d d W r sigma C rank tau) as (head & tail & Thin & Tail & _ & Eq); auto; try lra.
      { intros k [Late Hk]. auto using le_INR. }
      exists head. split; auto. intros V Near.
      apply (spectral_ext d d (fun i j => 1 * difference head V i j + 1 * tail i j)).
      * apply (spectral_combination d d 1 1 _ _ _ _ _ _ Near Tail); [easy | rewrite Rabs_R1; lra].
      * intros i j Hi Hj. unfold difference. rewrite Eq by easy. ring.
    + apply exp_monotone. lra.
Qed.

Section Uniform.
Variables (s : setting) (t : task) (c : parameters).
Hypotheses (Fits : fits s t) (Admissible : admissible s c).
Let class := in_truncated_class s c.
Let error j l := e_j c j l + tau_j c j l.
Let cost j l := Rmin (N s ^ 2 * ln (1 + 2 * C_j c j l / e_j c j l))
  (2 * r_j c j l * N s * ln (1 + 4 * C_j c j l / e_j c j l)).
Let spent k := sum (fun l => over_kinds (fun j => g_j s c j l * error j l)) 1 k.

Lemma error_positive j l : is_layer s l -> 0 < error j l.
Proof. intros Layer. apply Rplus_lt_le_0_compat; eauto with admissible. Qed.

Lemma truncated_coverable j l : is_layer s l ->
  coverable s t class (fun _ => True) (fun f => weights f j l) (C_j c j l) (error j l) (cost j l).
Proof.
  intros Layer. assert (Member := fun f (Hf : class f) => proj2 Hf j l Layer).
  split; [left; eauto with admissible |]. split; [apply Member |]. intros Y b Hb Rows.
  destruct (natural_of_integer (r_j c j l)) as [rank Rank]; eauto with admissible.
  unfold cost. rewrite Rank in *. eapply (covered_map _ (fun V : matrix => V)); [| | apply Rle_refl].
  - apply (truncated_cover (width s) rank (tau_j c j l) (C_j c j l) (e_j c j l)); eauto with admissible.
  - intros f Hf. exists (weights f j l). split; [now apply Member |]. intros V Near x i _ Hi.
    rewrite distance_of_images, Rmult_comm. apply spectral_apply; auto. left. now apply error_positive.
Qed.

Lemma input_bound k : B_in s (INR k + 1) = row_bound s k.
Proof.
  destruct k; [simpl; rewrite Rplus_0_l; apply (first_input_bound Admissible) |].
  apply (later_input_bound Admissible), (le_INR 1). lia.
Qed.

(** The certificate on the errors has no tails, so it is applied with each tail added to its radius. *)
Definition widened : parameters := {| e_j := error; C_j := C_j c; C_w := C_w c; Omega := Omega c;
  e_w := e_w c; r_j := r_j c; tau_j := tau_j c |}.

Lemma widened_admissible : admissible s widened.
Proof.
  split; [apply Admissible |]. simpl. repeat split; eauto with admissible. now apply error_positive.
Qed.

Lemma hidden_cover k : (k <= depth s)%nat ->
  covered (tracks s t (fun _ => True) k (spent (INR k) / alpha s c (INR k))) class
    (exp (sum (fun l => over_kinds (fun j => cost j l)) 1 (INR k))).
Proof.
  assert (Start : spent (INR 0) / alpha s c (INR 0) = 0) by (unfold spent, Rdiv; rewrite sum_no_layers; ring).
  induction k as [| k IH]; intros Hk; [rewrite Start, sum_no_layers; now apply input_cover |].
  pose proof (next_layer s k Hk) as Layer.
  assert (Shares := any_error_shares widened_admissible (INR k) (integer_of_natural k) (pos_INR k)
    ltac:(apply Layer)).
  change (alpha s widened) with (alpha s c) in Shares. change (g_j s widened) with (g_j s c) in Shares.
  cbn [C_j e_j widened] in Shares.
  rewrite input_bound in Shares. rewrite sum_next_layer, S_INR.
  eapply (next_cover s t class _ Fits k 1 (spent (INR k) / alpha s c (INR k)));
    [lra | now intros -> | apply IH; lia | intros j; apply (truncated_coverable j _ Layer) |].
  unfold spent, over_kinds in *. cbv beta. lra.
Qed.

Theorem output_cover :
  covered (fun f g => forall x, Rabs (predict s t f x - g x) <= C_w c * u s c) class (exp (U s c)).
Proof.
  pose proof (proj1 Fits) as Valid. pose proof (some_tokens Valid) as HT.
  pose proof (C_w_gt_0 Admissible). pose proof (e_w_gt_0 Admissible).
  unfold U. rewrite exp_plus.
  apply (covered_chain _ _ _ _ _ (hidden_cover (depth s) (le_n _)) (exp_nonnegative _)).
  intros Y _ _ [Rows _]. rewrite (last_row_bound Valid) in Rows.
  apply (covered_map _ (fun (w : matrix) x => mul (width s) (Y x O) w O) _ _ _ _ _
    (ball_cover (width s) 1 (C_w c) (C_w c * e_w c) ltac:(lra) ltac:(nra))).
  - intros f [[Short _] [_ Close]]. exists (column (readout f)).
    split; [apply spectral_of_energy; [lra | now apply column_energy] |].
    intros w [_ Near] x. specialize (Close x O Logic.I HT). fold (L s) in Close.
    rewrite (alpha_last Admissible) in Close.
    apply (spectral_apply _ _ _ _ (Y x O) 1) in Near; [| nra | auto]. rewrite <- distance_of_images in Near.
    apply (Rle_trans _ _ _ (entry_le_norm 1 _ O (le_n 1))) in Near.
    apply (Rle_trans _ _ _ (readout_step _ _ _ _ _ _ _ _ Short Close Near)).
    change (u s c) with (spent (L s) + e_w c). lra.
  - replace (2 * C_w c / (C_w c * e_w c)) with (2 / e_w c) by (field; lra). apply exp_monotone.
    unfold N. simpl. lra.
Qed.
End Uniform.

(** A matrix is two thin factors and a tail, and the factors have a small cover in spectral norm. *)

From Specbound Require Export Orthonormal Volume.

Definition times (k : nat) (U V : matrix) : matrix := fun i => mul k (U i) V.

(** [W] factors through [k] dimensions, with norms 1 and [C]. *)
Definition thin (d m k : nat) (C : R) (W : matrix) : Prop :=
  exists U V, spectral_le d k U 1 /\ spectral_le k m V C /\ W = times k U V.

Section Combination.
Variables (d m r : nat) (U V : matrix) (z : vector).
Hypotheses (HU : orthonormal d r U) (HV : orthonormal m r V).

(** The matrix with the singular vectors [U] and [V], and the values [z]. *)
Definition assembled : matrix := fun i j => Sum r (fun t => z t * U t i * V t j).

Lemma assembled_spectral c : 0 <= c -> (forall t, (t < r)%nat -> 0 <= z t <= c) ->
  spectral_le d m assembled c.
Proof.
  intros Hc Small x. rewrite (norm_ext m _ (mul r (fun t => z t * dot d x (U t)) V)).
  - unfold norm at 1. rewrite pythagoras by easy.
    eapply Rle_trans; [apply (norm_dominated r _ (fun t => dot d x (U t)) c Hc) |].
    + intros t Ht. specialize (Small t Ht). rewrite Rabs_mult, (Rabs_pos_eq (z t)) by lra.
      apply Rmult_le_compat_r; [apply Rabs_pos | lra].
    + now apply Rmult_le_compat_l, sqrt_le_1_alt, bessel.
  - intros j _. transitivity (dot d x (mul r (fun t => z t * V t j) U)).
    + apply Sum_ext. intros i _. f_equal. unfold assembled, mul. termwise.
    + rewrite dot_mul. unfold mul. termwise.
Qed.

Lemma assembled_energy : energy d m assembled = dot r z z.
Proof.
  transitivity (Sum m (fun j => dot r (fun t => z t * V t j) (fun t => z t * V t j))).
  - apply Sum_ext. intros j _. rewrite <- (pythagoras d r _ U HU). apply Sum_ext. intros i _.
    unfold assembled, mul. f_equal; termwise.
  - unfold dot. rewrite Sum_swap. apply Sum_ext. intros t Ht.
    rewrite <- (Rmult_1_r (z t * z t)), <- (orthonormal_unit m r V t HV Ht). unfold dot. termwise.
Qed.
End Combination.

(** The largest singular value bounds the spectral norm. *)
Lemma spectral_of_spectrum d m W r sigma c : spectrum d m W r sigma -> 0 <= c ->
  (forall t, (t < r)%nat -> sigma t <= c) -> spectral_le d m W c.
Proof.
  intros Spectrum Hc Small. pose proof Spectrum as (_ & U & V & HU & HV & Eq).
  apply (spectral_ext d m (assembled r U V sigma)); auto. apply assembled_spectral; auto.
  intros t Ht. pose proof (singular_value_positive _ _ _ _ _ t Spectrum Ht). split; auto; lra.
Qed.

Lemma head_is_thin d m r U V sigma C k : orthonormal d r U -> orthonormal m r V -> 0 <= C ->
  (forall t, (t < r)%nat -> 0 <= sigma t <= C) ->
  exists H, thin d m k C H /\ forall i j, H i j = assembled (Nat.min k r) U V sigma i j.
Proof.
  intros HU HV HC Range. set (h := Nat.min k r). assert (Hh : (h <= r)%nat) by lia.
  set (left_factor i t := if lt_dec t r then U t i else 0).
  set (right_factor t j := if lt_dec t r then sigma t * V t j else 0).
  exists (times k left_factor right_factor). split; [exists left_factor, right_factor; repeat split |].
  - intros x. rewrite Rmult_1_l. apply sqrt_le_1_alt.
    eapply Rle_trans; [| apply (bessel d h x U), (orthonormal_fewer d r); auto].
    unfold h. rewrite <- Sum_cut. apply Sum_le. intros t _. unfold mul, left_factor.
    destruct lt_dec; [apply Rle_refl | rewrite Sum_zero by (intros; ring); lra].
  - intros x. pose proof (norm_nonnegative k x). rewrite (norm_ext m _ (mul h (fun t => x t * sigma t) V)).
    2: { intros j _. unfold mul, h, right_factor. rewrite <- Sum_cut. apply Sum_ext. intros t _.
         destruct lt_dec; ring. }
    apply norm_le; [nra |]. rewrite pythagoras by now apply (orthonormal_fewer m r).
    apply Rle_trans with (C * C * dot k x x); [| rewrite <- norm_square; lra].
    unfold dot, h. rewrite <- Sum_cut. merge_sums. apply Sum_le. intros t _. assert (0 <= x t * x t) by nra.
    destruct lt_dec as [Ht | Beyond]; [| nra]. specialize (Range t Ht).
    assert (sigma t * sigma t <= C * C) by nra. nra.
  - intros i j. unfold times, mul, assembled, h, left_factor, right_factor. rewrite <- Sum_cut.
    apply Sum_ext. intros t _. destruct lt_dec; ring.
Qed.

(** Cut the spectrum after [k] values. *)
Theorem truncation d m W r sigma C k tau : spectrum d m W r sigma -> spectral_le d m W C -> 0 <= C ->
  0 <= tau -> (forall t, (k <= t < r)%nat -> sigma t <= tau) ->
  exists head tail, thin d m k C head /\ spectral_le d m tail tau /\
    energy d m tail <= Rmin (INR d) (INR m) * (tau * tau) /\
    forall i j, (i < d)%nat -> (j < m)%nat -> W i j = head i j + tail i j.
Proof.
  intros Spectrum HW HC Htau Small. pose proof Spectrum as (_ & U & V & HU & HV & Eq).
  assert (Range : forall t, (t < r)%nat -> 0 <= sigma t <= C).
  { intros t Ht. split; [left; eapply singular_value_positive | eapply singular_value_le]; eauto. }
  destruct (head_is_thin d m r U V sigma C k HU HV HC Range) as (head & Thin & Head).
  set (z t := if lt_dec t k then 0 else sigma t).
  assert (Tail : forall t, (t < r)%nat -> 0 <= z t <= tau).
  { intros t Ht. unfold z. destruct lt_dec; [lra |]. split; [now apply Range | apply Small; lia]. }
  exists head, (assembled r U V z). repeat split; auto using assembled_spectral.
  - rewrite assembled_energy by easy. apply Rle_trans with (Sum r (fun _ => tau * tau)).
    + apply Sum_le. intros t Ht. specialize (Tail t Ht). nra.
    + rewrite Sum_const. apply Rmult_le_compat_r; [nra |]. apply Rmin_glb; eapply orthonormal_count; eauto.
  - intros i j Hi Hj. rewrite Eq, Head by easy. unfold assembled. rewrite Nat.min_comm, <- Sum_cut.
    merge_sums. apply Sum_ext. intros t _. unfold z. destruct lt_dec; ring.
Qed.

Lemma spectral_times d k m U V a b : spectral_le d k U a -> spectral_le k m V b -> 0 <= b ->
  spectral_le d m (times k U V) (b * a).
Proof.
  intros HU HV Hb x. unfold times.
  rewrite <- (norm_ext m _ _ (fun j _ => mul_mul d k x U V j)), Rmult_assoc.
  now apply spectral_apply.
Qed.

(** The volume bound, with its count as an exponential. *)
Lemma ball_cover d m C e : 0 <= C -> 0 < e ->
  covered (fun W V => spectral_le d m V C /\ spectral_le d m (difference W V) e)
    (fun W => spectral_le d m W C) (exp (INR d * INR m * ln (1 + 2 * C / e))).
Proof.
  intros HC He. apply (covered_subset _ _ _ _ _ (volume_bound d m e He C HC)); auto.
  assert (0 <= 2 * C / e) by (apply Rmult_le_pos; [lra | left; now apply Rinv_0_lt_compat]).
  rewrite <- Rpower_pow, mult_INR by lra. apply exp_monotone. lra.
Qed.

(** Cover the two factors within [e / (2C)] and [e / 2]. *)
Theorem thin_cover d m k C e : 0 < C -> 0 < e ->
  covered (fun W V => spectral_le d m (difference W V) e) (thin d m k C)
    (exp (INR k * (INR d + INR m) * ln (1 + 4 * C / e))).
Proof.
  intros HC He. assert (Hshare : 0 < e / (2 * C)) by (apply Rdiv_lt_0_compat; lra).
  apply (covered_map _ (fun b => times k (fst b) (snd b)) _ _ _ _ _ (covered_pair
    (ball_cover d k 1 (e / (2 * C)) ltac:(lra) Hshare) (ball_cover k m C (e / 2) ltac:(lra) ltac:(lra)))).
  - intros W (U & V & HU & HV & ->). exists (U, V). split; auto.
    intros [U' V'] [[HU' Near_U] [_ Near_V]]. simpl in *.
    apply (spectral_combination d m 1 1 _ _ _ _ _ _ (spectral_times _ _ _ _ _ _ _ Near_U HV ltac:(lra))
      (spectral_times _ _ _ _ _ _ _ HU' Near_V ltac:(lra))).
    + intros i j. unfold times, difference, mul. termwise.
    + rewrite Rabs_R1. right. field. lra.
  - replace (2 * 1 / (e / (2 * C))) with (4 * C / e) by (field; lra).
    replace (2 * C / (e / 2)) with (4 * C / e) by (field; lra). rewrite <- exp_plus. apply exp_monotone. lra.
Qed.

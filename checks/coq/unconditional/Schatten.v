(** Schatten classes, and their cover at one threshold for the singular values. *)

From Specbound Require Import Language Elementary.
From Specbound Require Export Truncation Frobenius.
From Specbound Require Svd.
Local Infix "^" := power : R_scope.

(** The spectral norm is at most [C], and the [p]-th powers of the singular values add up to at most [S]. *)
Definition schatten (d m : nat) (p S C : R) (W : matrix) : Prop :=
  spectral_le d m W C /\ exists r sigma, spectrum d m W r sigma /\ Sum r (fun k => sigma k ^ p) <= S.

Lemma schatten_weaken d m p S C S' C' W : schatten d m p S C W -> S <= S' -> C <= C' ->
  schatten d m p S' C' W.
Proof.
  intros (HW & r & sigma & Spectrum & Total) HS HC. split; [now apply (spectral_weaken d m W C) |].
  exists r, sigma. split; auto. lra.
Qed.

Lemma schatten_raise d m p q S C W : schatten d m p S C W -> p <= q -> 0 < C ->
  schatten d m q (C ^ (q - p) * S) C W.
Proof.
  intros (HW & r & sigma & Spectrum & Total) Hpq HC. split; auto. exists r, sigma. split; auto.
  pose proof (power_positive C (q - p) HC).
  apply Rle_trans with (C ^ (q - p) * Sum r (fun k => sigma k ^ p)); [| nra].
  rewrite <- Sum_scale. apply Sum_le. intros k Hk.
  pose proof (singular_value_positive _ _ _ _ _ k Spectrum Hk) as Pos.
  rewrite <- (power_add q (sigma k) (q - p) p) by lra.
  apply Rmult_le_compat_r; [left; now apply power_positive |].
  apply power_le; try lra. eapply singular_value_le; eauto.
Qed.

(** Every matrix has a spectrum. Unless it is empty, the matrix lies in the class of its own quantities. *)
Theorem own_class d m W : exists r sigma, spectrum d m W r sigma /\ forall p, (0 < r)%nat -> 0 <= p ->
  let S := Sum r (fun k => sigma k ^ p) in
  schatten d m p S (sigma O) W /\ sigma O ^ p <= S <= INR d * sigma O ^ p.
Proof.
  destruct (Svd.spectrum_exists d m W) as (r & sigma & Spectrum). exists r, sigma. split; auto.
  intros p Hr Hp S. pose proof Spectrum as (Sorted & U & V & HU & _).
  assert (Range : forall k, (k < r)%nat -> 0 < sigma k <= sigma O) by (intros k Hk; apply Sorted; lia).
  pose proof (Range O Hr) as [Top _]. repeat split.
  - apply (spectral_of_spectrum d m W r sigma); auto; [lra | apply Range].
  - exists r, sigma. split; [easy | apply Rle_refl].
  - apply (Sum_term_le r (fun k => sigma k ^ p)); auto. intros k Hk. left. now apply power_positive, Range.
  - apply Rle_trans with (Sum r (fun _ => sigma O ^ p)).
    + apply Sum_le. intros k Hk. specialize (Range k Hk). apply power_le; lra.
    + rewrite Sum_const. apply Rmult_le_compat_r; [left; now apply power_positive |].
      now apply (orthonormal_count d r U).
Qed.

(** Markov's inequality: [k + 1] values above [tau] would add up to more than [S]. *)
Lemma late_values_small d m W r sigma p S tau k t : spectrum d m W r sigma -> 0 <= p -> 0 < tau ->
  Sum r (fun k => sigma k ^ p) <= S -> S * tau ^ (- p) < INR k + 1 -> (k <= t < r)%nat -> sigma t <= tau.
Proof.
  intros [Sorted _] Hp Htau Total Few Ht. apply Rnot_lt_le. intros Large.
  pose proof (power_positive tau (- p) Htau).
  assert (Inverse : tau ^ p * tau ^ (- p) = 1) by (rewrite (power_add 0), power_integer; simpl; lra).
  enough (Many : (INR k + 1) * tau ^ p <= S).
  { apply (Rmult_le_compat_r (tau ^ (- p))) in Many; [rewrite Rmult_assoc, Inverse in Many |]; lra. }
  replace r with (1 + k + (r - (1 + k)))%nat in Total by lia. rewrite Sum_split in Total.
  eapply Rle_trans; [| exact Total]. rewrite <- S_INR, <- Sum_const, <- (Rplus_0_r (Sum _ _)).
  apply Rplus_le_compat.
  - apply Sum_le. intros i Hi. pose proof (Sorted i t ltac:(lia)). apply power_le; lra.
  - apply Sum_nonnegative. intros i Hi. left. apply power_positive, (Sorted O). lia.
Qed.

(** The head and the tail are each covered within [e / 2]. *)
Theorem cover_at_threshold d m K X p S C B e tau : let G := sqrt (INR m) + sqrt (2 * ln (2 * INR K)) in
  (1 <= K)%nat -> 0 <= p -> 0 <= S -> 0 < C -> 0 < B -> 0 < e -> 0 < tau ->
  (forall k, (k < K)%nat -> norm d (X k) <= B) ->
  covered (near_on d m K X e) (schatten d m p S C)
    (2 * exp (S * (INR d + INR m) * ln (1 + 8 * C * B / e) * tau ^ (- p)
      + 8 * Rmin (INR d) (INR m) * B ^ 2 * G ^ 2 / e ^ 2 * tau ^ 2)).
Proof.
  intros G HK Hp HS HC HB He Htau Rows. pose proof (power_positive tau (- p) Htau).
  destruct (nat_floor (S * tau ^ (- p))) as (k & Below & Above); [nra |].
  assert (Hshare : 0 < e / (2 * B)) by (apply Rdiv_lt_0_compat; lra).
  set (q := Rmin (INR d) (INR m)). assert (Hq : 0 <= q) by (apply Rmin_glb; apply pos_INR).
  apply (covered_map _ (fun (b : matrix * matrix) i j => fst b i j + snd b i j) _ _ _ _ _ (covered_pair
    (thin_cover d m k C _ HC Hshare)
    (frobenius_cover d m K X B (q * (tau * tau)) (e / 2) HK HB ltac:(nra) ltac:(lra) Rows))).
  - intros W (HW & r & sigma & Spectrum & Total).
    destruct (truncation d m W r sigma C k tau) as (head & tail & Thin & _ & Energy & Eq); auto; try lra.
    { intros t Ht. now apply (late_values_small d m W r sigma p S tau k). }
    exists (head, tail). split; auto. intros [head' tail'] [Near_head Near_tail] t Ht. simpl in *.
    eapply Rle_trans; [apply (norm_add m (mul d (X t) (difference head head'))
      (fun j => mul d (X t) tail j - mul d (X t) tail' j)) |].
    + intros j Hj. unfold mul, difference. merge_sums. apply Sum_ext. intros i Hi. rewrite Eq by easy. ring.
    + replace e with (e / (2 * B) * B + e / 2) by (field; lra).
      apply Rplus_le_compat; [apply spectral_apply; auto; lra | now apply Near_tail].
  - replace (4 * C / (e / (2 * B))) with (8 * C * B / e) by (field; lra).
    rewrite Rmult_comm, Rmult_assoc, <- exp_plus, Rplus_comm.
    apply Rmult_le_compat_l, exp_monotone, Rplus_le_compat; [lra | |].
    + assert (0 < 8 * C * B / e) by (apply Rdiv_lt_0_compat; nra).
      pose proof (ln_nonnegative (1 + 8 * C * B / e) ltac:(lra)). pose proof (pos_INR d).
      pose proof (pos_INR m).
      assert (0 <= (INR d + INR m) * ln (1 + 8 * C * B / e)) by nra. nra.
    + fold G. rewrite !power_two. right. field. lra.
Qed.

(** Every matrix has a singular value decomposition. It has as many terms as the rank, and its values are
    the same in all decompositions. *)

From Specbound Require Svd.
From Specbound Require Export RankLaws SpectralNormLaws.
Implicit Types (A B : matrix) (x y : vector) (u v : nat -> vector).

(** * Orthonormal vectors *)

Definition combination r (c : nat -> R) u : vector := added r (fun k => scale (c k) (u k)).

Lemma inner_combination r c u y : inner (combination r c u) y = Sum r (fun k => c k * inner (u k) y).
Proof.
  unfold combination. rewrite (@inner_added vectors _). apply Sum_ext. intros k _. apply inner_scale.
Qed.

Lemma orthonormal_unit r u k : orthonormal r u -> (k < r)%nat -> norm (u k) = 1.
Proof. intros Hu Hk. apply norm_unit. rewrite Hu by easy. now destruct Nat.eq_dec. Qed.

Lemma coefficient r c u k : orthonormal r u -> (k < r)%nat -> Sum r (fun l => c l * inner (u l) (u k)) = c k.
Proof.
  intros Hu Hk. rewrite (Sum_single r _ k Hk); intros; rewrite Hu by easy; destruct Nat.eq_dec; try easy;
    ring.
Qed.

Lemma pythagoras r c u : orthonormal r u ->
  inner (combination r c u) (combination r c u) = Sum r (fun k => c k * c k).
Proof.
  intros Hu. rewrite inner_combination. apply Sum_ext. intros k Hk.
  now rewrite inner_symmetric, inner_combination, coefficient.
Qed.

Lemma bessel r u x : orthonormal r u -> Sum r (fun k => inner (u k) x * inner (u k) x) <= inner x x.
Proof.
  intros Hu. generalize (inner_nonnegative (minus x (combination r (fun k => inner (u k) x) u))). bilinear.
  rewrite pythagoras, (inner_symmetric x (combination _ _ _)), inner_combination by easy. lra.
Qed.

(** Gaussian elimination: [n] equations in [n + 1] unknowns have a solution other than zero. *)
Lemma nonzero_solution n : forall M : nat -> nat -> R, exists c,
  (exists i, (i < S n)%nat /\ c i <> 0) /\ forall l, (l < n)%nat -> Sum (S n) (fun i => c i * M l i) = 0.
Proof.
  induction n as [| n IH]; intros M.
  { exists (fun _ => 1). split; [exists O; split; [lia | lra] | lia]. }
  destruct (classic (exists p, (p < S n)%nat /\ M p (S n) <> 0)) as [(p & Hp & Pivot) | None].
  - set (other l := if Nat.eq_dec l p then n else l).
    destruct (IH (fun l i => M (other l) i - M (other l) (S n) / M p (S n) * M p i)) as
      (c & (i & Hi & Ci) & Solves).
    set (last := - Sum (S n) (fun i => c i * M p i) / M p (S n)).
    exists (fun i => if lt_dec i (S n) then c i else last).
    split; [exists i; destruct lt_dec; [auto | lia] |].
    intros l Hl. transitivity (Sum (S n) (fun i => c i * M l i) + last * M l (S n)).
    { apply (f_equal2 Rplus); [apply (Sum_ext (S n)); intros k Hk |]; destruct lt_dec; auto; lia. }
    destruct (Nat.eq_dec l p) as [-> | Other]; [unfold last; now field |].
    assert (exists k, (k < n)%nat /\ other k = l) as (k & Hk & <-).
    { exists (if Nat.eq_dec l n then p else l). unfold other.
      destruct (Nat.eq_dec l n); destruct Nat.eq_dec; lia. }
    rewrite <- (Solves k Hk). transitivity (Sum (S n) (fun i => c i * M (other k) i)
      - M (other k) (S n) / M p (S n) * Sum (S n) (fun i => c i * M p i));
          [unfold last; now field | termwise].
  - exists (fun i => if Nat.eq_dec i (S n) then 1 else 0). split.
    + exists (S n). destruct Nat.eq_dec; [split; [lia | lra] | easy].
    + intros l Hl. apply Sum_zero. intros i _. destruct Nat.eq_dec as [-> | _]; [| ring].
      apply NNPP. intros Nonzero. apply None. exists l. split; [easy | lra].
Qed.

(** * What one decomposition shows *)

Lemma decomposes_by_form A r s u v : (forall k l, (k <= l < r)%nat -> 0 < s l <= s k) ->
  orthonormal r u -> orthonormal r v ->
  (forall x y, inner (matvec A x) y = Sum r (fun k => s k * inner (v k) x * inner (u k) y)) ->
  decomposes A r s u v.
Proof.
  intros Sorted Hu Hv Form. split; auto. apply (has_form_sum A r (fun k => scale (s k) (u k))).
  intros x y. rewrite Form. apply Sum_ext. intros k _. bilinear. ring.
Qed.

Section OneDecomposition.
Context {A r s u v} (D : decomposes A r s u v).

Lemma value_positive k : (k < r)%nat -> 0 < s k.
Proof. intros Hk. apply (values_sorted _ _ _ _ _ D k k). lia. Qed.

Lemma decomposed_form x y : inner (matvec A x) y = Sum r (fun k => s k * inner (v k) x * inner (u k) y).
Proof.
  rewrite (terms_add_up _ _ _ _ _ D), (form_of_outers r (fun k => scale (s k) (u k))).
  apply Sum_ext. intros k _. bilinear. ring.
Qed.

Lemma decomposed_inner B : inner A B = Sum r (fun k => s k * inner (matvec B (v k)) (u k)).
Proof.
  rewrite (terms_add_up _ _ _ _ _ D), inner_added. apply Sum_ext. intros k _.
  now rewrite inner_symmetric, <- matvec_inner, inner_scale_right.
Qed.

Lemma decomposed_trace : trace A = Sum r (fun k => s k * inner (u k) (v k)).
Proof.
  rewrite (terms_add_up _ _ _ _ _ D), trace_added. apply Sum_ext. intros k _.
  now rewrite trace_outer, inner_scale.
Qed.

Lemma singular_pair k : (k < r)%nat -> matvec A (v k) = scale (s k) (u k).
Proof.
  intros Hk. apply extensionality. intros y. rewrite decomposed_form, inner_scale.
  rewrite <- (coefficient r (fun l => s l * inner (u l) y) v k (right_orthonormal _ _ _ _ _ D) Hk). termwise.
Qed.

Lemma image_square x :
  inner (matvec A x) (matvec A x) = Sum r (fun k => s k * inner (v k) x * (s k * inner (v k) x)).
Proof.
  replace (matvec A x) with (combination r (fun k => s k * inner (v k) x) u); [apply pythagoras, D |].
  linear. now rewrite inner_combination, decomposed_form.
Qed.

(** [A] stretches by at most [c] if no larger value has its vector along [x]. *)
Lemma image_below c x : (forall k, (k < r)%nat -> s k <= c \/ inner (v k) x = 0) ->
  inner (matvec A x) (matvec A x) <= c * c * inner x x.
Proof.
  intros Small. eapply Rle_trans; [| apply Rmult_le_compat_l; [nra | apply (bessel r v), D]].
  rewrite image_square, <- Sum_scale. apply Sum_le. intros k Hk. destruct (Small k Hk) as [Le | ->]; [| lra].
  pose proof (value_positive k Hk). assert (s k * s k <= c * c) by nra.
  assert (0 <= inner (v k) x * inner (v k) x) by nra. nra.
Qed.

(** No [k] equations rule out every vector that [A] stretches by [s k]. *)
Lemma stretched k (b : nat -> vector) : (k < r)%nat -> exists x, 0 < inner x x /\
  (forall l, (l < k)%nat -> inner (b l) x = 0) /\ s k * s k * inner x x <= inner (matvec A x) (matvec A x).
Proof.
  intros Hk. destruct (nonzero_solution k (fun l i => inner (v i) (b l))) as (c & (i & Hi & Ci) & Solves).
  assert (Hv : orthonormal (S k) v) by (intros l m Hl Hm; apply D; lia).
  exists (combination (S k) c v). rewrite pythagoras by easy. repeat split.
  - apply Rlt_le_trans with (c i * c i); [nra |]. apply (Sum_term_le _ (fun i => c i * c i)); auto.
    intros; nra.
  - intros l Hl. rewrite inner_symmetric, inner_combination. auto.
  - rewrite image_square, <- Sum_scale.
    eapply Rle_trans; [| apply (Sum_longer (S k)); [lia | intros; apply Rle_0_sqr]].
    apply Sum_le. intros l Hl. rewrite inner_symmetric, inner_combination, coefficient by easy.
    assert (0 < s k <= s l) by (apply D; lia). assert (s k * s k <= s l * s l) by nra.
    assert (0 <= c l * c l) by nra. nra.
Qed.

Lemma decomposed_rank : rank A = INR r.
Proof.
  apply Rle_antisym; [apply least_le; exists (fun k => scale (s k) (u k)), v; apply D |].
  destruct (rank_attained A) as (k & a & b & -> & Form). apply le_INR, Nat.nlt_ge. intros Hk.
  destruct (stretched k b Hk) as (x & Pos & Killed & Large). pose proof (value_positive k Hk).
  rewrite Form, Sum_zero in Large; [assert (0 < s k * s k) by nra; nra |]. intros l Hl.
  rewrite Killed by easy. ring.
Qed.

Lemma decomposed_transpose : decomposes (transpose A) r s v u.
Proof.
  apply decomposes_by_form; try apply D. intros x y. rewrite form_transpose, decomposed_form. termwise.
Qed.
End OneDecomposition.

(** * Existence and uniqueness *)

Theorem decomposition_exists A : exists r s u v, decomposes A r s u v.
Proof.
  destruct (matrix_ends A) as [n HA].
  destruct (Svd.spectrum_exists n n (cells A)) as (r & s & Sorted & U & V & HU & HV & Eq).
  assert (Lifted : forall W, Orthonormal.orthonormal n r W -> orthonormal r (fun k => truncated n (W k))).
  { intros W HW k l Hk Hl. rewrite <- HW, (inner_at n) by auto using fits_truncated.
    apply Sum_ext. intros i Hi. now rewrite !truncated_below. }
  exists r, s, (fun k => truncated n (U k)), (fun k => truncated n (V k)). split; auto.
  apply matrix_ext. intros i j. rewrite added_cell.
  destruct (classic ((i < n)%nat /\ (j < n)%nat)) as [[Hi Hj] | Outside].
  - rewrite Eq by easy. apply Sum_ext. intros k _. cellwise. now rewrite !truncated_below.
  - rewrite HA, Sum_zero; auto; [| lia]. intros k _. cellwise. rewrite !truncated_coordinates.
    do 2 destruct lt_dec; try ring. tauto.
Qed.

Lemma values_le {A r s u v s' u' v'} k :
  decomposes A r s u v -> decomposes A r s' u' v' -> (k < r)%nat -> s k <= s' k.
Proof.
  intros D D' Hk. destruct (stretched D k v' Hk) as (x & Pos & Killed & Large).
  apply le_by_squares; [left; now apply (value_positive D') |]. apply (Rmult_le_reg_r _ _ _ Pos).
  apply (Rle_trans _ _ _ Large), (image_below D'). intros l Hl.
  destruct (lt_dec l k); [auto | left]. apply (values_sorted _ _ _ _ _ D'). lia.
Qed.

Theorem decomposed_value {A r s u v} i : decomposes A r s u v ->
  singular_value A i = if lt_dec (place i) r then s (place i) else 0.
Proof.
  intros D. apply the_unique; [now exists r, s, u, v |]. intros c (r' & s' & u' & v' & D' & ->).
  assert (r' = r) as -> by (apply INR_eq; now rewrite <- (decomposed_rank D), <- (decomposed_rank D')).
  destruct lt_dec; [| easy]. apply Rle_antisym; eapply values_le; eauto.
Qed.

Lemma decomposed_schatten {A r s u v} p : decomposes A r s u v -> schatten A p = Sum r (fun k => s k ^ p).
Proof.
  intros D. unfold schatten. rewrite sum_from_one, (decomposed_rank D), natural_INR. apply Sum_ext.
  intros k Hk.
  rewrite (decomposed_value _ D), place_from_one. now destruct lt_dec.
Qed.

(** Orthonormal rows, and what it means for numbers to be the singular values of a matrix. *)

From Specbound Require Export Matrices.

(** The first [r] rows of [U], of length [n], are orthonormal. *)
Definition orthonormal (n r : nat) (U : matrix) : Prop :=
  forall k l, (k < r)%nat -> (l < r)%nat -> dot n (U k) (U l) = if Nat.eq_dec k l then 1 else 0.

(** [sigma 0 >= ... >= sigma (r - 1) > 0] are the nonzero singular values of the [d] by [m] matrix [W]. *)
Definition spectrum (d m : nat) (W : matrix) (r : nat) (sigma : vector) : Prop :=
  (forall k l, (k <= l < r)%nat -> 0 < sigma l <= sigma k) /\
  exists U V, orthonormal d r U /\ orthonormal m r V /\
    forall i j, (i < d)%nat -> (j < m)%nat -> W i j = Sum r (fun k => sigma k * U k i * V k j).

Lemma orthonormal_unit n r U k : orthonormal n r U -> (k < r)%nat -> dot n (U k) (U k) = 1.
Proof. intros HU Hk. rewrite HU by easy. now destruct Nat.eq_dec. Qed.

Lemma orthonormal_fewer n r h U : orthonormal n r U -> (h <= r)%nat -> orthonormal n h U.
Proof. intros HU Le k l Hk Hl. apply HU; lia. Qed.

Lemma orthonormal_extend n r U u : orthonormal n r U -> dot n u u = 1 ->
  (forall k, (k < r)%nat -> dot n (U k) u = 0) ->
  orthonormal n (S r) (fun k => if lt_dec k r then U k else u).
Proof.
  intros HU Unit Orthogonal k l Hk Hl.
  destruct (lt_dec k r), (lt_dec l r); auto; destruct Nat.eq_dec; auto; try lia. rewrite dot_comm. auto.
Qed.

Lemma coefficient n r c U k : orthonormal n r U -> (k < r)%nat -> dot n (U k) (mul r c U) = c k.
Proof.
  intros HU Hk. rewrite dot_mul, (Sum_single r _ k Hk).
  - rewrite (orthonormal_unit n r) by easy. ring.
  - intros l Hl Other. rewrite HU by easy. destruct Nat.eq_dec; [lia | ring].
Qed.

Lemma pythagoras n r c U : orthonormal n r U -> dot n (mul r c U) (mul r c U) = dot r c c.
Proof. intros HU. rewrite dot_mul. apply Sum_ext. intros k Hk. now rewrite dot_comm, coefficient. Qed.

Lemma bessel n r x U : orthonormal n r U -> Sum r (fun k => dot n x (U k) * dot n x (U k)) <= dot n x x.
Proof.
  intros HU. set (c k := dot n x (U k)).
  pose proof (dot_nonnegative n (fun i => 1 * x i + -1 * mul r c U i)) as Square.
  rewrite dot_expand, pythagoras, dot_mul in Square by easy. unfold dot at 3, c in Square. lra.
Qed.

(** Bessel's inequality at each coordinate vector. *)
Lemma orthonormal_count n r U : orthonormal n r U -> INR r <= INR n.
Proof.
  intros HU. rewrite <- (Rmult_1_r (INR r)), <- (Rmult_1_r (INR n)), <- !Sum_const.
  rewrite <- (Sum_ext r _ _ (fun k => orthonormal_unit n r U k HU)).
  unfold dot. rewrite Sum_swap. apply Sum_le. intros i Hi.
  pose proof (bessel n r (basis i) U HU) as Le. rewrite <- norm_square, norm_basis in Le by easy.
  erewrite Sum_ext in Le by (intros k _; now rewrite dot_basis). lra.
Qed.

Lemma singular_value_positive d m W r sigma k : spectrum d m W r sigma -> (k < r)%nat -> 0 < sigma k.
Proof. intros [Sorted _] Hk. apply (Sorted k k). lia. Qed.

Lemma singular_value_le d m W r sigma C k :
  spectrum d m W r sigma -> spectral_le d m W C -> (k < r)%nat -> sigma k <= C.
Proof.
  intros (_ & U & V & HU & HV & Eq) HW Hk. specialize (HW (U k)).
  rewrite (norm_scale m (sigma k) (V k)) in HW.
  - unfold norm in HW. rewrite (orthonormal_unit d r), (orthonormal_unit m r), sqrt_1 in HW by easy.
    pose proof (Rle_abs (sigma k)). lra.
  - intros j Hj. rewrite <- (coefficient d r (fun l => sigma l * V l j) U k HU Hk).
    apply Sum_ext. intros i Hi. rewrite Eq by easy. f_equal. unfold mul. termwise.
Qed.

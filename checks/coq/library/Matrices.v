(** Matrices, as they act on row vectors, and bounds on their spectral and Frobenius norms. *)

From Specbound Require Export Vectors.

(** [W i] is a row, and [W i j] an entry. *)
Definition matrix := nat -> vector.

(** The row vector [x], of length [d], times [W]. *)
Definition mul (d : nat) (x : vector) (W : matrix) : vector := fun j => Sum d (fun i => x i * W i j).

Definition difference (W V : matrix) : matrix := fun i j => W i j - V i j.

(** The squared Frobenius norm of a [d] by [m] matrix. *)
Definition energy (d m : nat) (W : matrix) : R := Sum m (fun j => Sum d (fun i => W i j * W i j)).

(** The [d] by [m] matrix [W] has spectral norm at most [C]. *)
Definition spectral_le (d m : nat) (W : matrix) (C : R) : Prop :=
  forall x, norm m (mul d x W) <= C * norm d x.

(** * Products *)

Lemma dot_mul n r x c U : dot n x (mul r c U) = Sum r (fun k => c k * dot n x (U k)).
Proof.
  unfold dot, mul. transitivity (Sum n (fun i => Sum r (fun k => c k * (x i * U k i)))).
  - apply Sum_ext. intros i _. termwise.
  - rewrite Sum_swap. apply Sum_ext. intros k _. now merge_sums.
Qed.

Lemma mul_mul d k x U V j : mul k (mul d x U) V j = mul d x (fun i => mul k (U i) V) j.
Proof.
  unfold mul. transitivity (Sum k (fun t => Sum d (fun i => x i * (U i t * V t j)))).
  - apply Sum_ext. intros t _. rewrite Rmult_comm. termwise.
  - rewrite Sum_swap. apply Sum_ext. intros i _. now merge_sums.
Qed.

Lemma distance_of_images d m x W V :
  distance m (mul d x W) (mul d x V) = norm m (mul d x (difference W V)).
Proof. apply norm_ext. intros j _. unfold mul, difference. termwise. Qed.

(** * Norms *)

Lemma energy_nonnegative d m W : 0 <= energy d m W.
Proof. apply Sum_nonnegative. intros j _. apply (dot_nonnegative d (fun i => W i j)). Qed.

Lemma spectral_weaken d m W C C' : spectral_le d m W C -> C <= C' -> spectral_le d m W C'.
Proof. intros HW Le x. specialize (HW x). pose proof (norm_nonnegative d x). nra. Qed.

Lemma spectral_ext d m W V C : spectral_le d m W C ->
  (forall i j, (i < d)%nat -> (j < m)%nat -> V i j = W i j) -> spectral_le d m V C.
Proof.
  intros HW Eq x. rewrite (norm_ext m _ (mul d x W)); auto.
  intros j Hj. apply Sum_ext. intros i Hi. now rewrite Eq.
Qed.

Lemma spectral_apply d m W C x b : spectral_le d m W C -> 0 <= C -> norm d x <= b ->
  norm m (mul d x W) <= C * b.
Proof. intros HW HC Hx. specialize (HW x). nra. Qed.

Lemma spectral_distance d m W C x y e : spectral_le d m W C -> 0 <= C -> distance d x y <= e ->
  distance m (mul d x W) (mul d y W) <= C * e.
Proof.
  intros HW HC Near. unfold distance. rewrite (norm_ext m _ (mul d (fun i => x i - y i) W)).
  - now apply spectral_apply.
  - intros j _. unfold mul. termwise.
Qed.

(** The triangle inequality for the spectral norm. *)
Lemma spectral_combination d m a b W V U r s t : spectral_le d m W r -> spectral_le d m V s ->
  (forall i j, U i j = a * W i j + b * V i j) -> Rabs a * r + Rabs b * s <= t -> spectral_le d m U t.
Proof.
  intros HW HV Eq Le x. eapply Rle_trans; [apply (norm_combination m a b (mul d x W) (mul d x V)) |].
  - intros j _. unfold mul. merge_sums. apply Sum_ext. intros i _. rewrite Eq. ring.
  - specialize (HW x). specialize (HV x).
    pose proof (Rabs_pos a). pose proof (Rabs_pos b). pose proof (norm_nonnegative d x). nra.
Qed.

(** The spectral norm is at most the Frobenius norm. *)
Lemma spectral_of_energy d m W F : 0 <= F -> energy d m W <= F * F -> spectral_le d m W F.
Proof.
  intros HF Le x. pose proof (norm_nonnegative d x). apply norm_le; [nra |].
  apply Rle_trans with (dot d x x * energy d m W); [| rewrite <- norm_square; nra].
  unfold energy. rewrite <- Sum_scale. apply Sum_le. intros j _.
  apply (cauchy_schwarz_squared d x (fun i => W i j)).
Qed.

Lemma spectral_entry d m W r i j : spectral_le d m W r -> (i < d)%nat -> (j < m)%nat -> Rabs (W i j) <= r.
Proof.
  intros HW Hi Hj. specialize (HW (basis i)). rewrite norm_basis in HW by easy.
  rewrite <- (dot_basis d i (fun k => W k j) Hi).
  eapply Rle_trans; [apply (entry_le_norm m (mul d (basis i) W) j Hj) | lra].
Qed.

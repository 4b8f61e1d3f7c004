(** The laws of singular values, Schatten norms and semidefinite matrices. *)

From Specbound Require Import Powers Decompositions.
Implicit Types (A B : matrix) (x y : vector) (u v : nat -> vector).

Section OneDecomposition.
Context {A r s u v} (D : decomposes A r s u v).

Lemma value_range k : (k < r)%nat -> 0 <= s k <= spectral_norm A.
Proof.
  intros Hk. pose proof (value_positive D k Hk). generalize (spectral_matvec A (v k)).
  rewrite (singular_pair D), norm_scale, !(orthonormal_unit r), Rabs_pos_eq; try apply D; auto; lra.
Qed.

Lemma spectral_below_values c : 0 <= c -> (forall k, (k < r)%nat -> s k <= c) -> spectral_norm A <= c.
Proof.
  intros Hc Small. apply spectral_below; auto. intros x. apply norm_le; [auto using Rmult_le_pos |].
  eapply Rle_trans; [apply (image_below D c); auto | rewrite <- norm_times_norm; lra].
Qed.

Lemma decomposed_nuclear : schatten A 1 = Sum r s.
Proof. rewrite (decomposed_schatten 1 D). apply Sum_ext. intros k _. apply power_one. Qed.
End OneDecomposition.

(** * Singular values *)

Lemma singular_nonnegative A i : 0 <= singular_value A i.
Proof.
  destruct (decomposition_exists A) as (r & s & u & v & D). rewrite (decomposed_value i D).
  destruct lt_dec; [now apply (value_range D) | lra].
Qed.

Lemma singular_first A : singular_value A 1 = spectral_norm A.
Proof.
  destruct (decomposition_exists A) as (r & s & u & v & D).
  rewrite <- (Rplus_0_r 1), (decomposed_value _ D). change (place (1 + 0)) with (place (1 + INR 0)).
  rewrite place_from_one. destruct lt_dec as [Hr | Hr]; apply Rle_antisym; auto.
  - now apply (value_range D).
  - apply (spectral_below_values D); [now apply (value_range D) |].
    intros k Hk. apply (values_sorted _ _ _ _ _ D). lia.
  - apply (spectral_below_values D); [lra | lia].
Qed.

Lemma singular_decreasing A i j : integer i -> integer j -> 1 <= i -> i <= j ->
  singular_value A j <= singular_value A i.
Proof.
  intros Ii Ij Hi Le. destruct (decomposition_exists A) as (r & s & u & v & D).
  assert (Places : (place i <= place j)%nat).
  { apply INR_le. pose proof (index_place i Ii Hi). pose proof (index_place j Ij). lra. }
  rewrite (decomposed_value j D). destruct lt_dec; [| apply singular_nonnegative].
  rewrite (decomposed_value i D). destruct lt_dec; [apply (values_sorted _ _ _ _ _ D) |]; lia.
Qed.

Lemma singular_positive A i : integer i -> 1 <= i -> i <= rank A -> 0 < singular_value A i.
Proof.
  intros Ii Hi. destruct (decomposition_exists A) as (r & s & u & v & D).
  rewrite (decomposed_value i D), (decomposed_rank D), <- place_lt, natural_INR by auto.
  destruct lt_dec; [apply (value_positive D) | easy].
Qed.

Lemma singular_beyond A i : integer i -> rank A < i -> singular_value A i = 0.
Proof.
  intros Ii. destruct (decomposition_exists A) as (r & s & u & v & D).
  rewrite (decomposed_value i D), (decomposed_rank D). intros Beyond%integer_gap; auto.
  pose proof (pos_INR r).
  destruct lt_dec as [Lt | _]; [| easy]. rewrite <- (natural_INR r) in Lt. apply place_lt in Lt; auto; lra.
Qed.

(** * Sums of their powers *)

Lemma schatten_spectrum A p : schatten A p = sum (fun k => singular_value A k ^ p) 1 (rank A).
Proof. reflexivity. Qed.

Lemma schatten_zero A : schatten A 0 = rank A.
Proof.
  destruct (decomposition_exists A) as (r & s & u & v & D).
  rewrite (decomposed_schatten 0 D), (decomposed_rank D).
  rewrite (Sum_ext r _ (fun _ => 1)), Sum_const; [ring | intros; apply power_zero].
Qed.

Lemma schatten_two A : schatten A 2 = norm A ^ 2.
Proof.
  destruct (decomposition_exists A) as (r & s & u & v & D).
  rewrite <- norm_square, (decomposed_schatten 2 D), (decomposed_inner D). apply Sum_ext. intros k Hk.
  rewrite power_two, (singular_pair D), inner_scale, <- norm_times_norm, (orthonormal_unit r); try apply D;
    auto. ring.
Qed.

Lemma schatten_nonnegative A p : 0 <= schatten A p.
Proof.
  destruct (decomposition_exists A) as (r & s & u & v & D). rewrite (decomposed_schatten p D).
  apply Sum_nonnegative. intros k Hk. left. now apply power_positive, (value_positive D).
Qed.

Lemma schatten_le_schatten A p q :
  0 <= p -> p <= q -> schatten A q <= spectral_norm A ^ (q - p) * schatten A p.
Proof.
  destruct (decomposition_exists A) as (r & s & u & v & D). rewrite !(decomposed_schatten _ D).
  apply Sum_of_higher_powers, (value_range D).
Qed.

Lemma spectral_le_schatten A p : 0 < p -> spectral_norm A ^ p <= schatten A p.
Proof.
  intros Hp. rewrite <- singular_first. destruct (Rlt_or_le (rank A) 1) as [Null | Some].
  - rewrite singular_beyond, power_of_zero by auto. apply schatten_nonnegative.
  - apply (sum_term_le 1 (rank A) (fun k => singular_value A k ^ p)); auto using rank_integer; [lra |].
    intros. apply power_nonnegative; [apply singular_nonnegative | lra].
Qed.

Lemma schatten_le_frobenius A p : 0 < p -> p <= 2 -> schatten A p <= rank A ^ (1 - p / 2) * norm A ^ p.
Proof.
  intros Hp Le. replace (norm A ^ p) with (schatten A 2 ^ (p / 2)).
  - unfold schatten. rewrite !sum_from_one.
    rewrite <- (INR_natural _ (rank_integer A) (rank_nonnegative A)) at 2.
    apply (Sum_power_mean _ (fun k => singular_value A (1 + INR k))); auto using singular_nonnegative.
  - rewrite schatten_two, power_power by (auto; lra). f_equal. field.
Qed.

Lemma frobenius_le_spectral A : norm A <= sqrt (rank A) * spectral_norm A.
Proof.
  apply norm_le; [auto using Rmult_le_pos, sqrt_pos |]. rewrite norm_square, <- schatten_two.
  eapply Rle_trans; [apply (schatten_le_schatten A 0); lra |]. rewrite Rminus_0_r, power_two, schatten_zero.
  rewrite <- (sqrt_sqrt _ (rank_nonnegative A)) at 1. lra.
Qed.

Lemma schatten_transpose A p : schatten (transpose A) p = schatten A p.
Proof.
  destruct (decomposition_exists A) as (r & s & u & v & D).
  now rewrite (decomposed_schatten p D), (decomposed_schatten p (decomposed_transpose D)).
Qed.

Lemma decomposed_scale {A r s u v} c : decomposes A r s u v -> c <> 0 ->
  decomposes (scale c A) r (fun k => Rabs c * s k) (fun k => scale (c / Rabs c) (u k)) v.
Proof.
  intros D Hc%Rabs_pos_lt. apply decomposes_by_form; [| | apply D |].
  - intros k l Hl. pose proof (values_sorted _ _ _ _ _ D k l Hl). nra.
  - intros k l Hk Hl. bilinear. rewrite <- (left_orthonormal _ _ _ _ _ D) by easy. split_Rabs; field; lra.
  - intros x y. rewrite matvec_scale, inner_scale, (decomposed_form D). merge_sums.
    apply Sum_ext. intros k _. bilinear. field. lra.
Qed.

Lemma schatten_scale A c p : 0 < p -> schatten (scale c A) p = Rabs c ^ p * schatten A p.
Proof.
  intros Hp. destruct (Req_dec c 0) as [-> | Hc].
  - replace (scale 0 A) with (@origin matrices) by (linear; ring). unfold schatten at 1.
    change (rank origin) with (rank zero_matrix).
    rewrite rank_zero, sum_empty, Rabs_R0, power_of_zero; auto; lra.
  - destruct (decomposition_exists A) as (r & s & u & v & D).
    rewrite (decomposed_schatten p D), (decomposed_schatten p (decomposed_scale c D Hc)). merge_sums.
    apply Sum_ext. intros k Hk. apply power_of_product; auto. now apply (value_range D).
Qed.

(** * The nuclear norm is the dual of the spectral norm *)

Lemma holder_nuclear A B : Rabs (inner A B) <= schatten A 1 * spectral_norm B.
Proof.
  destruct (decomposition_exists A) as (r & s & u & v & D).
  rewrite (decomposed_nuclear D), (decomposed_inner D), <- Sum_scale_right. apply Sum_abs_le. intros k Hk.
  destruct (value_range D k Hk) as [Pos _]. rewrite Rabs_mult, (Rabs_pos_eq _ Pos).
  apply Rmult_le_compat_l; auto.
  generalize (spectral_form B (v k) (u k)). rewrite !(orthonormal_unit r); try apply D; auto. lra.
Qed.

Lemma nuclear_attained A : exists W : matrix, spectral_norm W <= 1 /\ schatten A 1 = inner A W.
Proof.
  destruct (decomposition_exists A) as (r & s & u & v & D).
  set (W := added r (fun k => outer (scale 1 (u k)) (v k))).
  assert (Unit : decomposes W r (fun _ => 1) u v) by (split; [intros; lra | apply D | apply D | reflexivity]).
  exists W. split; [apply (spectral_below_values Unit); intros; lra |].
  rewrite (decomposed_nuclear D), (decomposed_inner D). apply Sum_ext. intros k Hk.
  rewrite (singular_pair Unit), inner_scale, <- norm_times_norm, (orthonormal_unit r); try apply D; auto.
  ring.
Qed.

Lemma inner_le_nuclear A B c : spectral_norm B <= c -> inner A B <= schatten A 1 * c.
Proof.
  intros Le. eapply Rle_trans; [apply Rle_abs |]. eapply Rle_trans; [apply holder_nuclear |].
  apply Rmult_le_compat_l; auto using schatten_nonnegative.
Qed.

Lemma trace_le_nuclear A : Rabs (trace A) <= schatten A 1.
Proof.
  destruct (decomposition_exists A) as (r & s & u & v & D).
  rewrite (decomposed_nuclear D), (decomposed_trace D). apply Sum_abs_le. intros k Hk.
  destruct (value_range D k Hk) as [Pos _]. rewrite Rabs_mult, (Rabs_pos_eq _ Pos).
  generalize (cauchy_schwarz (u k) (v k)). rewrite !(orthonormal_unit r); try apply D; auto. nra.
Qed.

Lemma frobenius_le_nuclear A : norm A <= schatten A 1.
Proof.
  apply le_of_square; [apply schatten_nonnegative |]. rewrite norm_times_norm.
  apply inner_le_nuclear, spectral_le_frobenius.
Qed.

Lemma nuclear_le_frobenius A : schatten A 1 <= sqrt (rank A) * norm A.
Proof.
  eapply Rle_trans; [apply schatten_le_frobenius; lra |].
  rewrite power_one, sqrt_power by apply rank_nonnegative.
  right. do 2 f_equal. lra.
Qed.

Lemma nuclear_triangle A B : schatten (plus A B) 1 <= schatten A 1 + schatten B 1.
Proof.
  destruct (nuclear_attained (plus A B)) as (W & HW & ->). rewrite inner_plus.
  pose proof (inner_le_nuclear A W 1 HW). pose proof (inner_le_nuclear B W 1 HW). lra.
Qed.

Lemma nuclear_matmul A B : schatten (matmul A B) 1 <= norm A * norm B.
Proof.
  destruct (nuclear_attained (matmul A B)) as (W & HW & ->). rewrite matmul_left.
  eapply Rle_trans; [apply inner_le |]. apply Rmult_le_compat_l; auto.
  eapply Rle_trans; [apply frobenius_matmul_left |]. rewrite norm_transpose. pose proof (norm_nonnegative B).
  nra.
Qed.

Lemma nuclear_matmul_right A B : schatten (matmul A B) 1 <= schatten A 1 * spectral_norm B.
Proof.
  destruct (nuclear_attained (matmul A B)) as (W & HW & ->). rewrite matmul_left. apply inner_le_nuclear.
  eapply Rle_trans; [apply spectral_matmul |]. rewrite spectral_norm_transpose.
  pose proof (spectral_norm_nonnegative B). nra.
Qed.

Lemma nuclear_matmul_left A B : schatten (matmul A B) 1 <= spectral_norm A * schatten B 1.
Proof.
  rewrite <- schatten_transpose, transpose_matmul, <- (schatten_transpose B), <- spectral_norm_transpose,
    Rmult_comm.
  apply nuclear_matmul_right.
Qed.

(** * Semidefinite matrices *)

Lemma semidefinite_symmetric A : semidefinite A -> transpose A = A.
Proof. now intros [Symmetric _]. Qed.

Lemma semidefinite_form A x : semidefinite A -> 0 <= inner x (matvec A x).
Proof. now intros [_ Form]. Qed.

Lemma semidefinite_intro A : transpose A = A -> (forall x, 0 <= inner x (matvec A x)) -> semidefinite A.
Proof. now split. Qed.

(** [A] maps [u k - v k] to a negative multiple of itself, so the two vectors are the same. *)
Lemma semidefinite_trace A : semidefinite A -> schatten A 1 = trace A.
Proof.
  intros [Symmetric Form]. destruct (decomposition_exists A) as (r & s & u & v & D).
  pose proof (decomposed_transpose D) as D'. rewrite Symmetric in D'.
  rewrite (decomposed_nuclear D), (decomposed_trace D). apply Sum_ext. intros k Hk.
  generalize (Form (minus (u k) (v k))), (inner_le (u k) (v k)), (value_positive D k Hk).
  bilinear.
  rewrite !(inner_symmetric _ (matvec A _)), !(matvec_adjoint A (minus _ _)), Symmetric. bilinear.
  rewrite (singular_pair D), (singular_pair D') by easy. bilinear.
  rewrite (inner_symmetric (v k) (u k)), <- !norm_times_norm, !(orthonormal_unit r); try apply D; auto. nra.
Qed.

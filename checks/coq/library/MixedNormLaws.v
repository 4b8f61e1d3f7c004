(** The laws of the matrix norms that are taken column by column, or row by row. *)

From Specbound Require Import SpectralNormLaws.
Implicit Types (A B : matrix) (x : vector).

(** * Sums over the columns *)

Lemma column_sum_is_norm (N : vector -> R) : is_norm N ->
  is_norm (fun A : matrix => Sum_all (fun j => N (column_at A j))).
Proof.
  intros HN. pose proof (size_origin N HN) as Null. split.
  - intros A. destruct (matrix_ends A) as [n HA]. rewrite (over_columns n n) by easy.
    apply Sum_nonnegative. intros j _. apply HN.
  - intros c A. destruct (matrix_ends A) as [n HA]. rewrite !(over_columns n n) by auto.
    merge_sums. apply Sum_le. intros j _. rewrite column_scale. apply HN.
  - intros A B. destruct (common_block A B) as (n & HA & HB). rewrite !(over_columns n n) by auto.
    merge_sums. apply Sum_le. intros j _. rewrite column_plus. apply HN.
Qed.

Lemma norm_2_1_is_norm : is_norm norm_2_1.
Proof. exact (column_sum_is_norm _ norm_is_norm). Qed.

Definition norm_2_1_nonnegative := size_nonnegative _ norm_2_1_is_norm.
Definition norm_2_1_scale := size_scale _ norm_2_1_is_norm.
Definition norm_2_1_triangle := size_triangle _ norm_2_1_is_norm.
Definition norm_2_1_total := size_total _ norm_2_1_is_norm.

Lemma norm_1_1_is_norm : is_norm norm_1_1.
Proof. exact (column_sum_is_norm _ norm_1_is_norm). Qed.

Definition norm_1_1_nonnegative := size_nonnegative _ norm_1_1_is_norm.
Definition norm_1_1_scale := size_scale _ norm_1_1_is_norm.
Definition norm_1_1_triangle := size_triangle _ norm_1_1_is_norm.
Definition norm_1_1_total := size_total _ norm_1_1_is_norm.

Lemma norm_2_1_at m d A : inside m d A -> norm_2_1 A = Sum d (fun j => norm (column_at A j)).
Proof. intros HA. apply (over_columns m d A HA norm), norm_origin. Qed.

Lemma norm_1_1_at m d A : inside m d A -> norm_1_1 A = Sum d (fun j => norm_1 (column_at A j)).
Proof. intros HA. apply (over_columns m d A HA norm_1), (size_origin _ norm_1_is_norm). Qed.

Lemma norm_2_1_columns A d m : has_shape A m d -> norm_2_1 A = sum (fun k => norm (column A k)) 1 d.
Proof.
  intros (_ & _ & HA). rewrite (norm_2_1_at _ _ A HA). symmetry.
  apply (sum_over_places (fun j => norm (column_at A j))).
Qed.

Lemma norm_1_1_columns A d m : has_shape A m d -> norm_1_1 A = sum (fun k => norm_1 (column A k)) 1 d.
Proof.
  intros (_ & _ & HA). rewrite (norm_1_1_at _ _ A HA). symmetry.
  apply (sum_over_places (fun j => norm_1 (column_at A j))).
Qed.

Lemma norm_1_1_transpose A : norm_1_1 (transpose A) = norm_1_1 A.
Proof.
  destruct (matrix_ends A) as [n HA].
  assert (Cells : forall B, inside n n B -> norm_1_1 B = Sum n (fun j => Sum n (fun i => Rabs (B i j)))).
  { intros B HB. rewrite (norm_1_1_at n n B HB). apply Sum_ext. intros j _.
    now rewrite (norm_1_at n), column_coordinates by now apply (fits_column n n). }
  rewrite !Cells by auto. cellwise. apply (Sum_swap n n (fun j i => Rabs (A j i))).
Qed.

Lemma norm_2_1_matmul A B : norm_2_1 (matmul A B) <= spectral_norm A * norm_2_1 B.
Proof.
  destruct (common_block A B) as (n & HA & HB). rewrite !(norm_2_1_at n n) by auto using inside_matmul.
  merge_sums. apply Sum_le. intros j _. rewrite column_matmul. apply spectral_matvec.
Qed.

Lemma frobenius_le_norm_2_1 A : norm A <= norm_2_1 A.
Proof.
  destruct (matrix_ends A) as [n HA]. rewrite (norm_by_columns n n), (norm_2_1_at n n) by easy.
  now apply root_sum_le.
Qed.

Lemma norm_2_1_le_norm_1_1 A : norm_2_1 A <= norm_1_1 A.
Proof.
  destruct (matrix_ends A) as [n HA]. rewrite (norm_1_1_at n n), (norm_2_1_at n n) by easy.
  apply Sum_le. intros j _. apply norm_le_norm_1.
Qed.

Lemma norm_2_1_le_frobenius A d m : has_shape A m d -> norm_2_1 A <= sqrt d * norm A.
Proof.
  intros (_ & Hd & HA). rewrite (norm_by_columns _ _ A HA), (norm_2_1_at _ _ A HA).
  rewrite <- (dimension_natural d Hd) at 2. apply Sum_le_root.
Qed.

Lemma norm_1_1_le_norm_2_1 A d m : has_shape A m d -> norm_1_1 A <= sqrt m * norm_2_1 A.
Proof.
  intros (Hm & _ & HA). rewrite (norm_1_1_at _ _ A HA), (norm_2_1_at _ _ A HA). merge_sums.
  apply Sum_le. intros j _. apply norm_1_le_norm. split; [easy | apply (fits_column _ _ A HA)].
Qed.

(** * The longest row *)

Lemma row_le_spectral A i : norm (row_at A i) <= spectral_norm A.
Proof.
  rewrite <- column_transpose, <- matvec_basis, <- spectral_norm_transpose.
  apply spectral_on_ball. rewrite norm_basis. lra.
Qed.

Lemma row_le_longest A i : norm (row_at A i) <= norm_2_inf A.
Proof.
  apply (supremum_above everything (fun i => norm (row_at A i)) (spectral_norm A)); [| easy].
  intros k _. apply row_le_spectral.
Qed.

Lemma norm_2_inf_below A c : (forall i, norm (row_at A i) <= c) -> norm_2_inf A <= c.
Proof. intros Le. now apply supremum_below with O. Qed.

Lemma norm_2_inf_is_norm : is_norm norm_2_inf.
Proof.
  split.
  - intros A. apply (Rle_trans _ _ _ (norm_nonnegative _) (row_le_longest A O)).
  - intros c A. apply norm_2_inf_below. intros i.
    rewrite <- column_transpose, transpose_scale, column_scale, column_transpose, norm_scale.
    apply Rmult_le_compat_l; auto using row_le_longest.
  - intros A B. apply norm_2_inf_below. intros i.
    rewrite <- column_transpose, transpose_plus, column_plus, !column_transpose.
    eapply Rle_trans; [apply vector_norm_triangle | apply Rplus_le_compat; apply row_le_longest].
Qed.

Definition norm_2_inf_nonnegative := size_nonnegative _ norm_2_inf_is_norm.
Definition norm_2_inf_scale := size_scale _ norm_2_inf_is_norm.
Definition norm_2_inf_triangle := size_triangle _ norm_2_inf_is_norm.
Definition norm_2_inf_total := size_total _ norm_2_inf_is_norm.

Lemma row_le_norm_2_inf A i : norm (column (transpose A) i) <= norm_2_inf A.
Proof. unfold column. rewrite column_transpose. apply row_le_longest. Qed.

Lemma norm_2_inf_le_spectral A : norm_2_inf A <= spectral_norm A.
Proof. apply norm_2_inf_below, row_le_spectral. Qed.

Lemma norm_2_inf_matmul A B : norm_2_inf (matmul A B) <= norm_2_inf A * spectral_norm B.
Proof.
  apply norm_2_inf_below. intros i. rewrite row_matmul. eapply Rle_trans; [apply spectral_matvec |].
  rewrite spectral_norm_transpose, Rmult_comm. apply Rmult_le_compat_r; auto using row_le_longest.
Qed.

Lemma norm_2_inf_matvec A x : norm_inf (matvec A x) <= norm_2_inf A * norm x.
Proof.
  apply norm_inf_below. intros i. rewrite matvec_coordinates. eapply Rle_trans; [apply cauchy_schwarz |].
  apply Rmult_le_compat_r; auto using row_le_longest.
Qed.

Lemma holder_mixed A B : Rabs (inner A B) <= norm_2_1 A * norm_2_inf (transpose B).
Proof.
  destruct (matrix_ends A) as [n HA].
  rewrite (inner_by_columns n n), (norm_2_1_at n n), <- Sum_scale_right by easy.
  apply Sum_abs_le. intros j _. eapply Rle_trans; [apply cauchy_schwarz |].
  apply Rmult_le_compat_l; auto. rewrite <- row_transpose. apply row_le_longest.
Qed.

Lemma frobenius_le_norm_2_inf A d m : has_shape A m d -> norm A <= sqrt m * norm_2_inf A.
Proof.
  intros (Hm & _ & HA%inside_transpose). rewrite <- norm_transpose, (norm_by_columns _ _ _ HA).
  rewrite <- (dimension_natural m Hm) at 2. apply root_sum_bounded; [apply norm_2_inf_nonnegative |].
  intros i. rewrite Rabs_pos_eq, column_transpose by auto. apply row_le_longest.
Qed.

(** The laws of the Frobenius and spectral norms. *)

From Specbound Require Export MatrixLaws.
Implicit Types (A B C : matrix) (x y z : vector).

Definition matrix_norm_square := @norm_square matrices _.
Definition matrix_norm_definite := @norm_definite matrices _.
Definition matrix_cauchy_schwarz := @cauchy_schwarz matrices _.
Definition matrix_norm_nonnegative := @norm_nonnegative matrices _.
Definition matrix_norm_scale := @norm_scale matrices _.
Definition matrix_norm_triangle := size_triangle _ (@norm_is_norm matrices _).
Definition matrix_norm_total := size_total _ (@norm_is_norm matrices _).

Lemma norm_transpose A : norm (transpose A) = norm A.
Proof. now rewrite !norm_root, transpose_inner, transpose_twice. Qed.

Lemma norm_outer x y : norm (outer x y) = norm x * norm y.
Proof.
  rewrite !norm_root, <- matvec_inner, matvec_outer, inner_scale, Rmult_comm.
  apply sqrt_mult_alt, inner_nonnegative.
Qed.

Lemma norm_by_columns m d A : inside m d A ->
  norm A = sqrt (Sum d (fun j => norm (column_at A j) * norm (column_at A j))).
Proof.
  intros HA. rewrite norm_root, (inner_by_columns m d) by easy. f_equal.
  apply Sum_ext. intros j _. now rewrite norm_times_norm.
Qed.

Lemma frobenius_matvec A x : norm (matvec A x) <= norm A * norm x.
Proof.
  apply le_of_square; [auto using Rmult_le_pos |]. rewrite norm_times_norm, matvec_inner.
  eapply Rle_trans; [apply inner_le |]. rewrite norm_outer. lra.
Qed.

(** * The spectral norm is the least factor by which a matrix can stretch *)

Lemma spectral_on_ball A x : norm x <= 1 -> norm (matvec A x) <= spectral_norm A.
Proof.
  apply (supremum_above (fun x : vector => norm x <= 1) (fun x => norm (matvec A x)) (norm A)).
  intros y Hy. pose proof (frobenius_matvec A y). pose proof (norm_nonnegative A). nra.
Qed.

Lemma spectral_norm_nonnegative A : 0 <= spectral_norm A.
Proof. eapply Rle_trans; [| apply (spectral_on_ball A (basis 0))]; [auto | rewrite norm_basis; lra]. Qed.
#[export] Hint Resolve spectral_norm_nonnegative : core.

Lemma spectral_matvec A x : norm (matvec A x) <= spectral_norm A * norm x.
Proof.
  destruct (norm_nonnegative x) as [Pos | Null].
  - pose proof (Rinv_0_lt_compat _ Pos). generalize (spectral_on_ball A (scale (/ norm x) x)).
    rewrite matvec_of_scale, !norm_scale, Rabs_pos_eq, Rinv_l by lra. intros Le.
    apply (Rmult_le_reg_l (/ norm x)); [easy |]. eapply Rle_trans; [apply Le; lra | right; field; lra].
  - generalize (frobenius_matvec A x). rewrite <- Null. lra.
Qed.

Lemma spectral_below A c : 0 <= c -> (forall x, norm (matvec A x) <= c * norm x) -> spectral_norm A <= c.
Proof.
  intros Hc Le. apply supremum_below with (basis 0); [| rewrite norm_basis; lra].
  intros x Hx. specialize (Le x). nra.
Qed.

Lemma spectral_form A x y : Rabs (inner (matvec A x) y) <= spectral_norm A * norm x * norm y.
Proof. eapply Rle_trans; [apply cauchy_schwarz |]. apply Rmult_le_compat_r; auto using spectral_matvec. Qed.

Lemma spectral_norm_transpose A : spectral_norm (transpose A) = spectral_norm A.
Proof.
  enough (Le : forall B, spectral_norm (transpose B) <= spectral_norm B).
  { apply Rle_antisym; [apply Le |]. rewrite <- (transpose_twice A) at 1. apply Le. }
  intros B. apply spectral_below; auto. intros x. apply le_of_square; [auto using Rmult_le_pos |].
  rewrite norm_times_norm, form_transpose. eapply Rle_trans; [apply Rle_abs |].
  eapply Rle_trans; [apply spectral_form | lra].
Qed.

Lemma spectral_is_norm : is_norm spectral_norm.
Proof.
  split; [auto | |].
  - intros c A. apply spectral_below; [auto using Rmult_le_pos |]. intros x.
    rewrite matvec_scale, norm_scale, Rmult_assoc. apply Rmult_le_compat_l; auto using spectral_matvec.
  - intros A B. apply spectral_below; [auto using Rplus_le_le_0_compat |]. intros x. rewrite matvec_plus.
    eapply Rle_trans; [apply vector_norm_triangle |].
    pose proof (spectral_matvec A x). pose proof (spectral_matvec B x). lra.
Qed.

Definition spectral_norm_scale := size_scale _ spectral_is_norm.
Definition spectral_norm_triangle := size_triangle _ spectral_is_norm.
Definition spectral_norm_total := size_total _ spectral_is_norm.

Lemma spectral_le A c d m : has_shape A m d ->
  (forall x, in_space x d -> norm (matvec A x) <= c * norm x) -> spectral_norm A <= c.
Proof.
  intros HA Le. assert (Hc : 0 <= c).
  { destruct HA as (_ & Hd & _). rewrite <- Rmult_1_r, <- (norm_basis 0).
    eapply Rle_trans; [| apply Le]; auto. split; [easy |]. apply (fits_wider 1); [apply fits_truncated |].
    apply natural_lt; [apply Hd | destruct Hd; simpl; lra]. }
  rewrite <- spectral_norm_transpose. apply spectral_below; auto. intros y.
  apply le_of_square; [auto using Rmult_le_pos |]. rewrite norm_times_norm, form_transpose.
  specialize (Le _ (space_matvec _ _ _ y (shape_transpose _ _ _ HA))).
  eapply Rle_trans; [apply inner_le |]. pose proof (norm_nonnegative y). nra.
Qed.

Lemma spectral_le_frobenius A : spectral_norm A <= norm A.
Proof. apply spectral_below; auto using frobenius_matvec. Qed.

(** * Products *)

Lemma spectral_matmul A B : spectral_norm (matmul A B) <= spectral_norm A * spectral_norm B.
Proof.
  apply spectral_below; [auto using Rmult_le_pos |]. intros x. rewrite matvec_matmul, Rmult_assoc.
  eapply Rle_trans; [apply spectral_matvec |]. apply Rmult_le_compat_l; auto using spectral_matvec.
Qed.

Lemma spectral_gram A : spectral_norm (matmul (transpose A) A) = spectral_norm A ^ 2.
Proof.
  rewrite power_two. apply Rle_antisym.
  - rewrite <- (spectral_norm_transpose A) at 1. apply spectral_matmul.
  - set (G := matmul (transpose A) A). pose proof (sqrt_sqrt _ (spectral_norm_nonnegative G)) as Root.
    enough (spectral_norm A <= sqrt (spectral_norm G)) by (pose proof (spectral_norm_nonnegative A); nra).
    apply spectral_below; [apply sqrt_pos |]. intros x. apply norm_le; [auto using Rmult_le_pos, sqrt_pos |].
    rewrite <- form_transpose, <- matvec_matmul. fold G. eapply Rle_trans; [apply Rle_abs |].
    eapply Rle_trans; [apply spectral_form |]. rewrite <- Root at 1. lra.
Qed.

Lemma spectral_outer x y : spectral_norm (outer x y) = norm x * norm y.
Proof.
  apply Rle_antisym; [rewrite <- norm_outer; apply spectral_le_frobenius |].
  generalize (spectral_matvec (outer x y) y).
  rewrite matvec_outer, norm_scale, Rabs_pos_eq, <- norm_times_norm by apply inner_nonnegative.
  destruct (norm_nonnegative y) as [Pos | <-]; [nra | now rewrite (Rmult_0_r (norm x))].
Qed.

Lemma spectral_identity d : integer d -> 1 <= d -> spectral_norm (identity d) = 1.
Proof.
  intros Id Hd. apply Rle_antisym.
  - apply (spectral_le _ _ d d); [now apply shape_identity |]. intros x Hx. rewrite matvec_identity by easy.
    lra.
  - eapply Rle_trans; [| apply (spectral_on_ball _ (basis 0)); rewrite norm_basis; lra].
    eapply Rle_trans; [| apply (coordinate_le_norm _ O)].
    rewrite identity_coordinate, basis_self, indicator_true, Rabs_pos_eq; try lra.
    apply natural_lt; simpl; auto; lra.
Qed.

Lemma inside_matmul n A B : inside n n A -> inside n n B -> inside n n (matmul A B).
Proof. rewrite matmul_cells. apply product_inside. Qed.

Lemma frobenius_matmul_left A B : norm (matmul A B) <= spectral_norm A * norm B.
Proof.
  destruct (common_block A B) as (n & HA & HB). apply norm_le; [auto using Rmult_le_pos |].
  apply Rle_trans with (spectral_norm A * spectral_norm A * inner B B); [| rewrite <- norm_times_norm; lra].
  rewrite !(inner_by_columns n n), <- Sum_scale by auto using inside_matmul. apply Sum_le. intros j _.
  rewrite column_matmul, <- !norm_times_norm. pose proof (spectral_matvec A (column_at B j)).
  pose proof (norm_nonnegative (matvec A (column_at B j))). nra.
Qed.

Lemma frobenius_matmul_right A B : norm (matmul A B) <= norm A * spectral_norm B.
Proof.
  rewrite <- norm_transpose, transpose_matmul, <- (norm_transpose A), <- (spectral_norm_transpose B),
    Rmult_comm.
  apply frobenius_matmul_left.
Qed.

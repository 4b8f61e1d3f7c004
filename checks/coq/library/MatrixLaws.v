(** The laws of matrix algebra: products, transposes, traces and shapes. *)

From Specbound Require Export VectorLaws Cells.
Implicit Types (A B C : matrix) (x y z : vector).

Definition matrix_extensionality := @extensionality matrices _.
Definition matrix_inner_symmetric := @inner_symmetric matrices _.
Definition matrix_inner_zero := @inner_origin matrices _.
Definition matrix_inner_plus := @inner_plus matrices _.
Definition matrix_inner_minus := @inner_minus matrices _.
Definition matrix_inner_scale := @inner_scale matrices _.
Definition matrix_inner_total := @inner_total matrices _.
Definition matrix_total_congruence := @total_congruence matrices _.
Definition matrix_total_shift := @total_shift matrices _.

(** * Transposes *)

Lemma transpose_twice A : transpose (transpose A) = A.
Proof. apply matrix_ext. intros i j. now cellwise. Qed.

Lemma transpose_outer x y : transpose (outer x y) = outer y x.
Proof. apply matrix_ext. intros i j. cellwise. ring. Qed.

Lemma transpose_plus A B : transpose (plus A B) = plus (transpose A) (transpose B).
Proof. apply matrix_ext. intros i j. now cellwise. Qed.

Lemma transpose_scale c A : transpose (scale c A) = scale c (transpose A).
Proof. apply matrix_ext. intros i j. now cellwise. Qed.

Lemma transpose_identity d : transpose (identity d) = identity d.
Proof.
  apply matrix_ext. intros i j. cellwise. rewrite identity_cells.
  apply Rle_antisym; apply indicator_monotone; lia.
Qed.

Lemma transpose_matmul A B : transpose (matmul A B) = matmul (transpose B) (transpose A).
Proof.
  apply matrix_ext. intros i j. cellwise. rewrite !matmul_cells, row_transpose, column_transpose.
  apply inner_symmetric.
Qed.

Lemma transpose_inner A B : inner (transpose A) B = inner A (transpose B).
Proof.
  destruct (matrix_ends A) as [n HA]. rewrite !(inner_by_cells n n) by auto. cellwise.
  apply (Sum_swap n n (fun j i => A j i * B i j)).
Qed.

(** * Products *)

Lemma fits_matvec m d A x : inside m d A -> fits m (matvec A x).
Proof. intros HA i Hi. rewrite matvec_coordinates, (row_beyond m d) by easy. apply inner_origin. Qed.

Lemma form_by_cells n A x y : inside n n A ->
  inner (matvec A x) y = Sum n (fun i => Sum n (fun j => A i j * x j * y i)).
Proof.
  intros HA. rewrite (inner_at n), matvec_coordinates by now apply (fits_matvec n n). apply Sum_ext.
  intros i _.
  rewrite (inner_at n), row_coordinates by now apply (fits_row n n). symmetry. apply Sum_scale_right.
Qed.

Lemma matvec_inner A x y : inner (matvec A x) y = inner A (outer y x).
Proof.
  destruct (matrix_ends A) as [n HA]. rewrite (form_by_cells n), (inner_by_cells n n), Sum_swap by easy.
  cellwise. apply Sum_ext. intros j _. termwise.
Qed.

Lemma form_transpose A x y : inner (matvec (transpose A) x) y = inner (matvec A y) x.
Proof. now rewrite !matvec_inner, transpose_inner, transpose_outer. Qed.

Lemma matvec_adjoint A x y : inner (matvec A x) y = inner x (matvec (transpose A) y).
Proof. now rewrite (inner_symmetric x), form_transpose. Qed.

Lemma matrix_by_forms A B : (forall x y, inner (matvec A x) y = inner (matvec B x) y) -> A = B.
Proof.
  intros Same. apply matrix_by_columns. intros j. rewrite <- !matvec_basis. apply extensionality, Same.
Qed.

Lemma matvec_plus A B x : matvec (plus A B) x = plus (matvec A x) (matvec B x).
Proof. linear. rewrite !matvec_inner. now bilinear. Qed.

Lemma matvec_scale c A x : matvec (scale c A) x = scale c (matvec A x).
Proof. linear. rewrite !matvec_inner. now bilinear. Qed.

Lemma matvec_of_scale c A x : matvec A (scale c x) = scale c (matvec A x).
Proof. linear. rewrite !matvec_adjoint. now bilinear. Qed.

Lemma total_matvec A a b (f : R -> vector) : total (fun k => matvec A (f k)) a b = matvec A (total f a b).
Proof.
  linear. rewrite matvec_adjoint, !vector_inner_total, !sum_as_Sum. apply Sum_ext. intros k _.
  apply matvec_adjoint.
Qed.

Lemma row_matmul A B i : row_at (matmul A B) i = matvec (transpose B) (row_at A i).
Proof. now rewrite <- !column_transpose, transpose_matmul, column_matmul. Qed.

Lemma matvec_matmul A B x : matvec (matmul A B) x = matvec A (matvec B x).
Proof.
  apply vector_ext. intros i. rewrite !matvec_coordinates, row_matmul, form_transpose. apply inner_symmetric.
Qed.

Lemma matvec_outer x y z : matvec (outer x y) z = scale (inner y z) x.
Proof.
  apply vector_ext. intros i. rewrite matvec_coordinates, <- column_transpose, transpose_outer, column_outer.
  cellwise. bilinear. ring.
Qed.

Lemma matmul_right A B C : inner (matmul A B) C = inner B (matmul (transpose A) C).
Proof. apply Sum_all_ext. intros j. rewrite !column_matmul. apply matvec_adjoint. Qed.

Lemma matmul_left A B C : inner (matmul A B) C = inner A (matmul C (transpose B)).
Proof.
  rewrite <- (transpose_twice C) at 1.
  rewrite <- transpose_inner, transpose_matmul, matmul_right, transpose_inner.
  now rewrite transpose_matmul, !transpose_twice.
Qed.

Lemma matmul_associative A B C : matmul (matmul A B) C = matmul A (matmul B C).
Proof. apply matrix_by_columns. intros j. rewrite !column_matmul. apply matvec_matmul. Qed.

Lemma matmul_outer A x y : matmul A (outer x y) = outer (matvec A x) y.
Proof. apply matrix_by_columns. intros j. now rewrite column_matmul, !column_outer, matvec_of_scale. Qed.

Lemma outer_matmul A x y : matmul (outer x y) A = outer x (matvec (transpose A) y).
Proof.
  apply matrix_by_forms. intros a b.
  now rewrite matvec_matmul, !matvec_outer, form_transpose, (inner_symmetric y).
Qed.

(** * Shapes *)

Lemma shape_integer A d m : has_shape A m d -> integer d.
Proof. now intros (_ & [Id _] & _). Qed.

Lemma shape_positive A d m : has_shape A m d -> 1 <= d.
Proof. now intros (_ & [_ Hd] & _). Qed.

Lemma shape_transpose A d m : has_shape A m d -> has_shape (transpose A) d m.
Proof. intros (Hm & Hd & HA). unfold has_shape. auto. Qed.

Lemma shape_plus A B d m : has_shape A m d -> has_shape B m d -> has_shape (plus A B) m d.
Proof. intros (Hm & Hd & HA) (_ & _ & HB). unfold has_shape. auto. Qed.

Lemma shape_minus A B d m : has_shape A m d -> has_shape B m d -> has_shape (minus A B) m d.
Proof. intros (Hm & Hd & HA) (_ & _ & HB). unfold has_shape. auto. Qed.

Lemma shape_scale A c d m : has_shape A m d -> has_shape (scale c A) m d.
Proof. intros (Hm & Hd & HA). unfold has_shape. auto. Qed.

Lemma shape_matmul A B d i m n : has_shape A m d -> has_shape B i n -> has_shape (matmul A B) m n.
Proof.
  intros (Hm & _ & HA) (_ & Hn & HB). unfold has_shape. rewrite matmul_cells. eauto using product_inside.
Qed.

Lemma shape_outer d m x y : in_space x m -> in_space y d -> has_shape (outer x y) m d.
Proof.
  intros [Hm Hx] [Hd Hy]. do 2 (split; [easy |]). cellwise.
  intros i j [Hi | Hj]; [rewrite Hx | rewrite Hy]; auto; ring.
Qed.

Lemma shape_identity d : integer d -> 1 <= d -> has_shape (identity d) d d.
Proof.
  intros Id Hd. do 2 (split; [easy |]). rewrite identity_cells. intros i j Outside. apply indicator_false.
  lia.
Qed.

Lemma space_matvec A d m x : has_shape A m d -> in_space (matvec A x) m.
Proof. intros (Hm & _ & HA). split; eauto using fits_matvec. Qed.

Lemma space_column A d j m : has_shape A m d -> in_space (column A j) m.
Proof. intros (Hm & _ & HA). split; [easy | apply (fits_column _ _ A HA)]. Qed.

Lemma entry_matvec A i x : entry (matvec A x) i = inner (column (transpose A) i) x.
Proof. unfold entry, column. now rewrite matvec_coordinates, column_transpose. Qed.

Lemma entry_transpose A i j : entry (column (transpose A) j) i = entry (column A i) j.
Proof. unfold entry, column. now cellwise. Qed.

Lemma inner_columns A B d m :
  has_shape A m d -> inner A B = sum (fun k => inner (column A k) (column B k)) 1 d.
Proof.
  intros (_ & _ & HA). rewrite (inner_by_columns _ _ A HA). symmetry.
  apply (sum_over_places (fun j => inner (column_at A j) (column_at B j))).
Qed.

(** * The identity *)

Lemma identity_coordinate d x i : matvec (identity d) x i = indicator (i < natural d)%nat * x i.
Proof.
  rewrite matvec_coordinates, (inner_at (S i)); rewrite row_coordinates, identity_cells.
  - rewrite (Sum_single _ _ i); [| lia | intros j _ Other; rewrite indicator_false; [ring | lia]].
    f_equal. apply Rle_antisym; apply indicator_monotone; lia.
  - intros j Hj. apply indicator_false. lia.
Qed.

Lemma matvec_identity d x : in_space x d -> matvec (identity d) x = x.
Proof.
  intros [_ Hx]. apply vector_ext. intros i. rewrite identity_coordinate.
  destruct (indicator_cases (i < natural d)%nat) as [[_ ->] | [Beyond ->]]; [| rewrite Hx by lia]; ring.
Qed.

Lemma identity_matmul A d m : has_shape A m d -> matmul (identity m) A = A.
Proof.
  intros (Hm & _ & HA). apply matrix_by_columns. intros j. rewrite column_matmul. apply matvec_identity.
  split; [easy | apply (fits_column _ _ A HA)].
Qed.

Lemma matmul_identity A d m : has_shape A m d -> matmul A (identity d) = A.
Proof.
  intros HA%shape_transpose%identity_matmul. apply (f_equal transpose) in HA.
  now rewrite transpose_matmul, transpose_identity, transpose_twice in HA.
Qed.

(** * The trace *)

Lemma trace_at m d A : inside m d A -> trace A = Sum d (fun i => A i i).
Proof. intros HA. apply Sum_all_at. intros i Hi. auto. Qed.

Lemma trace_matmul A B : trace (matmul A B) = inner A (transpose B).
Proof.
  rewrite <- transpose_inner. apply Sum_all_ext. intros j. now rewrite matmul_cells, column_transpose.
Qed.

Lemma trace_inner A d m : has_shape A m d -> trace A = inner A (identity d).
Proof. intros HA. now rewrite <- transpose_identity, <- trace_matmul, (matmul_identity A d m). Qed.

Lemma trace_transpose A : trace (transpose A) = trace A.
Proof. apply Sum_all_ext. intros i. now cellwise. Qed.

Lemma trace_outer x y : trace (outer x y) = inner x y.
Proof. apply Sum_all_ext. intros i. now cellwise. Qed.

Lemma trace_plus A B : trace (plus A B) = trace A + trace B.
Proof. destruct (common_block A B) as (n & HA & HB). rewrite !(trace_at n n) by auto. cellwise. termwise. Qed.

Lemma trace_minus A B : trace (minus A B) = trace A - trace B.
Proof. destruct (common_block A B) as (n & HA & HB). rewrite !(trace_at n n) by auto. cellwise. termwise. Qed.

Lemma trace_scale A c : trace (scale c A) = c * trace A.
Proof. destruct (matrix_ends A) as [n HA]. rewrite !(trace_at n n) by auto. cellwise. termwise. Qed.

Lemma trace_added n (f : nat -> matrix) : trace (added n f) = Sum n (fun k => trace (f k)).
Proof.
  induction n as [| n IH]; [now apply (trace_at 0 0) |]. cbn [added Sum]. now rewrite trace_plus, IH.
Qed.

Lemma trace_identity d : integer d -> 1 <= d -> trace (identity d) = d.
Proof.
  intros Id Hd. destruct (shape_identity d Id Hd) as (Size & _ & Inside).
  rewrite (trace_at _ _ _ Inside), (Sum_ext _ _ (fun _ => 1)), Sum_const, dimension_natural; [ring | easy |].
  intros i Hi. rewrite identity_cells. now apply indicator_true.
Qed.

Lemma trace_coordinates A d m : has_shape A m d -> trace A = sum (fun k => entry (column A k) k) 1 d.
Proof.
  intros (_ & _ & HA). unfold entry, column.
  rewrite (trace_at _ _ A HA), (sum_over_places (fun j => column_at A j j)).
  apply Sum_ext. intros j _. now cellwise.
Qed.

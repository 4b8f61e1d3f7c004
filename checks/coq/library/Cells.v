(** The operations on matrices, cell by cell and column by column. The matrices are an inner product space. *)

Require Import FunctionalExtensionality.
From Specbound Require Export Coordinates.

Lemma inside_wider m d m' d' f : inside m d f -> (m <= m')%nat -> (d <= d')%nat -> inside m' d' f.
Proof. intros Hf Rows Columns i j Outside. apply Hf. lia. Qed.

Lemma common_block (A B : matrix) : exists n, inside n n A /\ inside n n B.
Proof.
  destruct (matrix_ends A) as [n HA], (matrix_ends B) as [m HB]. exists (n + m)%nat.
  split; [apply (inside_wider n n) | apply (inside_wider m m)]; auto; lia.
Qed.

Lemma as_matrix_cells m d f : inside m d f -> cells (as_matrix f) = f.
Proof.
  intros Hf. unfold as_matrix. destruct decide as [Ends | Endless]; [easy |].
  destruct Endless. exists (m + d)%nat. apply (inside_wider m d); auto; lia.
Qed.

Lemma matrix_ext (A B : matrix) : (forall i j, A i j = B i j) -> A = B.
Proof.
  destruct A as [f Hf], B as [g Hg]. simpl. intros Same.
  assert (f = g) as -> by (do 2 (apply functional_extensionality; intro); apply Same).
  f_equal. apply proof_irrelevance.
Qed.

(** * Rows and columns *)

Lemma row_coordinates A i : coordinates (row_at A i) = fun j => A i j.
Proof. destruct (matrix_ends A) as [n HA]. apply (as_vector_coordinates n). intros j Hj. auto. Qed.

Lemma column_coordinates A j : coordinates (column_at A j) = fun i => A i j.
Proof. destruct (matrix_ends A) as [n HA]. apply (as_vector_coordinates n). intros i Hi. auto. Qed.

Section OneBlock.
Variables (m d : nat) (A : matrix).
Hypothesis HA : inside m d A.

Lemma fits_row i : fits d (row_at A i).
Proof. intros j Hj. rewrite row_coordinates. auto. Qed.

Lemma fits_column j : fits m (column_at A j).
Proof. intros i Hi. rewrite column_coordinates. auto. Qed.

Lemma row_beyond i : (m <= i)%nat -> row_at A i = origin.
Proof. intros Hi. apply vector_ext. intros j. rewrite row_coordinates. apply HA. auto. Qed.

Lemma column_beyond j : (d <= j)%nat -> column_at A j = origin.
Proof. intros Hj. apply vector_ext. intros i. rewrite column_coordinates. apply HA. auto. Qed.

Lemma over_columns (N : vector -> R) : N origin = 0 ->
  Sum_all (fun j => N (column_at A j)) = Sum d (fun j => N (column_at A j)).
Proof. intros Null. apply Sum_all_at. intros j Hj. now rewrite column_beyond. Qed.

Lemma inner_by_columns (B : matrix) : inner A B = Sum d (fun j => inner (column_at A j) (column_at B j)).
Proof. apply Sum_all_at. intros j Hj. rewrite column_beyond by easy. apply inner_origin. Qed.

Lemma inner_by_cells (B : matrix) : inner A B = Sum d (fun j => Sum m (fun i => A i j * B i j)).
Proof.
  rewrite inner_by_columns. apply Sum_ext. intros j _.
  now rewrite (inner_at m), !column_coordinates by apply fits_column.
Qed.
End OneBlock.

Lemma matrix_by_columns A B : (forall j, column_at A j = column_at B j) -> A = B.
Proof.
  intros Same. apply matrix_ext. intros i j.
  generalize (f_equal (fun x : vector => x i) (Same j)). now rewrite !column_coordinates.
Qed.

(** * Cells *)

Lemma plus_cells (A B : matrix) : cells (plus A B) = fun i j => A i j + B i j.
Proof.
  destruct (common_block A B) as (n & HA & HB). apply (as_matrix_cells n n).
  intros i j Outside. rewrite HA, HB by easy. ring.
Qed.

Lemma minus_cells (A B : matrix) : cells (minus A B) = fun i j => A i j - B i j.
Proof.
  destruct (common_block A B) as (n & HA & HB). apply (as_matrix_cells n n).
  intros i j Outside. rewrite HA, HB by easy. ring.
Qed.

Lemma scale_cells c (A : matrix) : cells (scale c A) = fun i j => c * A i j.
Proof.
  destruct (matrix_ends A) as [n HA]. apply (as_matrix_cells n n). intros i j Outside. rewrite HA by easy.
  ring.
Qed.

Lemma added_cell n (f : nat -> matrix) i j : cells (added n f) i j = Sum n (fun k => f k i j).
Proof. induction n as [| n IH]; [easy |]. cbn [added Sum]. now rewrite plus_cells, <- IH. Qed.

Lemma transpose_cells A : cells (transpose A) = fun i j => A j i.
Proof.
  destruct (matrix_ends A) as [n HA]. apply (as_matrix_cells n n). intros i j Outside. apply HA. tauto.
Qed.

Lemma outer_cells x y : cells (outer x y) = fun i j => x i * y j.
Proof.
  destruct (common_size [x; y]) as (n & Hx & Hy & _). apply (as_matrix_cells n n).
  intros i j [Hi | Hj]; [rewrite Hx | rewrite Hy]; auto; ring.
Qed.

Lemma identity_cells d : cells (identity d) = fun i j => indicator (i = j /\ (i < natural d)%nat).
Proof. apply (as_matrix_cells (natural d) (natural d)). intros i j Outside. apply indicator_false. lia. Qed.

Lemma matvec_coordinates A x : coordinates (matvec A x) = fun i => inner (row_at A i) x.
Proof.
  destruct (matrix_ends A) as [n HA]. apply (as_vector_coordinates n).
  intros i Hi. rewrite (row_beyond n n) by easy. apply inner_origin.
Qed.

Lemma product_inside m d k n (A B : matrix) : inside m d A -> inside k n B ->
  inside m n (fun i j => inner (row_at A i) (column_at B j)).
Proof.
  intros HA HB i j [Hi | Hj]; [rewrite (row_beyond m d) | rewrite (column_beyond k n)]; auto; now bilinear.
Qed.

Lemma matmul_cells A B : cells (matmul A B) = fun i j => inner (row_at A i) (column_at B j).
Proof.
  destruct (common_block A B) as (n & HA & HB). apply (as_matrix_cells n n).
  now apply (product_inside n n n n).
Qed.

(** Writes out the cells and coordinates of every linear operation in the goal. *)
Ltac cellwise := repeat match goal with
  | |- context [coordinates (row_at ?A ?i)] => rewrite (row_coordinates A i)
  | |- context [coordinates (column_at ?A ?j)] => rewrite (column_coordinates A j)
  | |- context [coordinates (plus ?x ?y)] => rewrite (plus_coordinates x y)
  | |- context [coordinates (scale ?c ?x)] => rewrite (scale_coordinates c x)
  | |- context [cells (plus ?A ?B)] => rewrite (plus_cells A B)
  | |- context [cells (minus ?A ?B)] => rewrite (minus_cells A B)
  | |- context [cells (scale ?c ?A)] => rewrite (scale_cells c A)
  | |- context [cells (transpose ?A)] => rewrite (transpose_cells A)
  | |- context [cells (outer ?x ?y)] => rewrite (outer_cells x y)
  end.

Lemma inside_plus m d (A B : matrix) : inside m d A -> inside m d B -> inside m d (cells (plus A B)).
Proof. intros HA HB i j Outside. cellwise. rewrite HA, HB by easy. ring. Qed.

Lemma inside_minus m d (A B : matrix) : inside m d A -> inside m d B -> inside m d (cells (minus A B)).
Proof. intros HA HB i j Outside. cellwise. rewrite HA, HB by easy. ring. Qed.

Lemma inside_scale m d c (A : matrix) : inside m d A -> inside m d (cells (scale c A)).
Proof. intros HA i j Outside. cellwise. rewrite HA by easy. ring. Qed.

Lemma inside_transpose m d (A : matrix) : inside m d A -> inside d m (transpose A).
Proof. intros HA i j Outside. cellwise. apply HA. tauto. Qed.

#[export] Hint Resolve inside_plus inside_minus inside_scale inside_transpose : core.

Lemma column_plus (A B : matrix) j : column_at (plus A B) j = plus (column_at A j) (column_at B j).
Proof. apply vector_ext. intros i. now cellwise. Qed.

Lemma column_scale c (A : matrix) j : column_at (scale c A) j = scale c (column_at A j).
Proof. apply vector_ext. intros i. now cellwise. Qed.

Lemma column_transpose A j : column_at (transpose A) j = row_at A j.
Proof. apply vector_ext. intros i. now cellwise. Qed.

Lemma row_transpose A i : row_at (transpose A) i = column_at A i.
Proof. apply vector_ext. intros j. now cellwise. Qed.

Lemma column_outer x y j : column_at (outer x y) j = scale (y j) x.
Proof. apply vector_ext. intros i. cellwise. ring. Qed.

Lemma column_matmul A B j : column_at (matmul A B) j = matvec A (column_at B j).
Proof. apply vector_ext. intros i. now rewrite column_coordinates, matmul_cells, matvec_coordinates. Qed.

Lemma matvec_basis A j : matvec A (basis j) = column_at A j.
Proof.
  apply vector_ext. intros i. rewrite matvec_coordinates, inner_symmetric, inner_basis. now cellwise.
Qed.

#[export] Instance matrices_euclidean : euclidean matrices.
Proof.
  assert (Linear : forall n a b (A B C Z : matrix), inside n n A -> inside n n B -> inside n n C ->
    (forall i j, C i j = a * A i j + b * B i j) -> inner C Z = a * inner A Z + b * inner B Z).
  { intros n a b A B C Z HA HB HC Eq. rewrite !(inner_by_cells n n) by easy.
    merge_sums. apply Sum_ext. intros j _. merge_sums. apply Sum_ext. intros i _. rewrite Eq. ring. }
  split.
  - intros A B. apply Sum_all_ext. intros j. apply inner_symmetric.
  - intros Z. now apply (inner_by_columns 0 0).
  - intros A B Z. destruct (common_block A B) as (n & HA & HB).
    rewrite (Linear n 1 1 A B); auto; intros; cellwise; ring.
  - intros A B Z. destruct (common_block A B) as (n & HA & HB).
    rewrite (Linear n 1 (-1) A B); auto; intros; cellwise; ring.
  - intros c A Z. destruct (matrix_ends A) as [n HA].
    rewrite (Linear n c 0 A A); auto; intros; cellwise; ring.
  - intros A. destruct (matrix_ends A) as [n HA]. rewrite (inner_by_columns n n) by easy.
    apply Sum_nonnegative. intros j _. apply inner_nonnegative.
  - intros A B Null. apply matrix_by_columns. intros j. apply inner_definite.
    replace (minus (column_at A j) (column_at B j)) with (column_at (minus A B) j)
      by (apply vector_ext; intros i; rewrite minus_coordinates; now cellwise).
    destruct (matrix_ends (minus A B)) as [n Inside].
    rewrite (inner_by_columns n (S (n + j))) in Null by (apply (inside_wider n n); auto; lia).
    apply (Sum_null _ _ j) in Null; [easy | intros; apply inner_nonnegative | lia].
  - easy.
  - intros P A HA Only. destruct (matrix_ends A) as [n Inside].
    assert (Each : forall i j, the (fun c => exists B : matrix, P B /\ c = B i j) = A i j).
    { intros i j. apply the_unique; [eauto |]. intros c (B & HB & ->). now rewrite (Only B HB). }
    apply matrix_ext. intros i j. cbv [the_one matrices]. rewrite (as_matrix_cells n n); [apply Each |].
    intros k l Outside. rewrite Each. auto.
  - exists (outer (basis 0) (basis 0)). rewrite (inner_by_cells 1 1).
    + cbn [Sum]. cellwise. rewrite basis_self. lra.
    + intros i j Outside. cellwise. unfold basis.
      destruct Outside as [Hi | Hj]; [rewrite (fits_truncated _ _ i Hi) | rewrite (fits_truncated _ _ j Hj)];
        ring.
Qed.

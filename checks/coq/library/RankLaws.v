(** The laws of the rank, as the least number of outer products that add up to a matrix. *)

From Specbound Require Export MatrixLaws.
Implicit Types (A B : matrix) (x y : vector) (u v : nat -> vector).

Lemma form_of_outers r u v x y :
  inner (matvec (added r (fun k => outer (u k) (v k))) x) y = Sum r (fun k => inner (v k) x * inner (u k) y).
Proof.
  rewrite matvec_inner, inner_added. apply Sum_ext. intros k _.
  now rewrite <- matvec_inner, matvec_outer, inner_scale.
Qed.

(** [A] is the sum of the first [r] outer products of [u] and [v], as its bilinear form shows. *)
Definition has_form A r u v : Prop :=
  forall x y, inner (matvec A x) y = Sum r (fun k => inner (v k) x * inner (u k) y).

Lemma has_form_sum A r u v : has_form A r u v -> A = added r (fun k => outer (u k) (v k)).
Proof. intros Form. apply matrix_by_forms. intros x y. now rewrite form_of_outers. Qed.

Lemma form_by_columns m d A : inside m d A -> has_form A d (column_at A) basis.
Proof.
  intros HA x y. rewrite <- form_transpose, (inner_at d), matvec_coordinates
    by (apply (fits_matvec d m); auto).
  apply Sum_ext. intros j _. rewrite inner_basis, row_transpose. ring.
Qed.

Lemma rank_below A r u v : has_form A r u v -> rank A <= INR r.
Proof. intros Form. apply least_le. exists u, v. now apply has_form_sum. Qed.

Lemma rank_attained A : exists r u v, rank A = INR r /\ has_form A r u v.
Proof.
  destruct (matrix_ends A) as [n HA].
  destruct (least_correct (sum_of_outers A) n) as (r & Eq & (u & v & Outers) & _).
  - exists (column_at A), basis. now apply has_form_sum, (form_by_columns n).
  - exists r, u, v. split; auto. rewrite Outers. intros x y. apply form_of_outers.
Qed.

Lemma rank_integer A : integer (rank A).
Proof. destruct (rank_attained A) as (r & _ & _ & -> & _). auto. Qed.

Lemma rank_nonnegative A : 0 <= rank A.
Proof. destruct (rank_attained A) as (r & _ & _ & -> & _). apply pos_INR. Qed.

Lemma rank_zero : rank zero_matrix = 0.
Proof. apply Rle_antisym; [apply (least_le _ O); now exists basis, basis | apply rank_nonnegative]. Qed.

Lemma rank_outer x y : rank (outer x y) <= 1.
Proof.
  apply (rank_below _ 1 (fun _ => x) (fun _ => y)). intros a b. rewrite matvec_outer, inner_scale. cbn [Sum].
  ring.
Qed.

Lemma rank_le_columns A d m : has_shape A m d -> rank A <= d.
Proof.
  intros (_ & Hd & HA). rewrite <- (dimension_natural d Hd).
  apply (rank_below _ _ _ _ (form_by_columns _ _ A HA)).
Qed.

Lemma rank_transpose A : rank (transpose A) = rank A.
Proof.
  enough (Le : forall B, rank (transpose B) <= rank B).
  { apply Rle_antisym; [apply Le |]. rewrite <- (transpose_twice A) at 1. apply Le. }
  intros B. destruct (rank_attained B) as (r & u & v & -> & Form). apply (rank_below _ r v u).
  intros x y. rewrite form_transpose, Form. termwise.
Qed.

Lemma rank_scale A c : rank (scale c A) <= rank A.
Proof.
  destruct (rank_attained A) as (r & u & v & -> & Form). apply (rank_below _ r (fun k => scale c (u k)) v).
  intros x y. rewrite matvec_scale, inner_scale, Form. merge_sums. apply Sum_ext. intros k _. bilinear. ring.
Qed.

Lemma rank_plus A B : rank (plus A B) <= rank A + rank B.
Proof.
  destruct (rank_attained A) as (r & u & v & -> & FormA), (rank_attained B) as (r' & u' & v' & -> & FormB).
  set (joined u u' k := if lt_dec k r then u k else u' (k - r)%nat).
  rewrite <- plus_INR. apply (rank_below _ _ (joined u u') (joined v v')). intros x y.
  rewrite matvec_plus, inner_plus, FormA, FormB, Sum_split. unfold joined.
  f_equal; apply Sum_ext; intros k Hk; destruct lt_dec; try lia; [easy |].
  now replace (r + k - r)%nat with k by lia.
Qed.

Lemma rank_matmul_left A B : rank (matmul A B) <= rank A.
Proof.
  destruct (rank_attained A) as (r & u & v & -> & Form).
  apply (rank_below _ r u (fun k => matvec (transpose B) (v k))).
  intros x y. rewrite matvec_matmul, Form. apply Sum_ext. intros k _.
  now rewrite form_transpose, (inner_symmetric (v k)).
Qed.

Lemma rank_matmul_right A B : rank (matmul A B) <= rank B.
Proof. rewrite <- rank_transpose, transpose_matmul, <- (rank_transpose B). apply rank_matmul_left. Qed.

(** The laws of vectors: inner products, coordinates, and the norms 1, 2 and infinity. *)

From Specbound Require Export Coordinates.

Definition abs_mul := Rabs_mult.
Definition abs_triangle := Rabs_triang.

Lemma abs_square c : Rabs c ^ 2 = c ^ 2.
Proof. rewrite !power_two. symmetry. apply Rsqr_abs. Qed.

Definition vector_extensionality := @extensionality vectors _.
Definition vector_inner_symmetric := @inner_symmetric vectors _.
Definition vector_inner_zero := @inner_origin vectors _.
Definition vector_inner_plus := @inner_plus vectors _.
Definition vector_inner_minus := @inner_minus vectors _.
Definition vector_inner_scale := @inner_scale vectors _.
Definition vector_inner_total := @inner_total vectors _.
Definition vector_total_congruence := @total_congruence vectors _.
Definition vector_total_shift := @total_shift vectors _.
Definition vector_norm_square := @norm_square vectors _.
Definition vector_norm_definite := @norm_definite vectors _.
Definition vector_cauchy_schwarz := @cauchy_schwarz vectors _.
Definition vector_norm_nonnegative := @norm_nonnegative vectors _.
Definition vector_norm_scale := @norm_scale vectors _.
Definition vector_norm_triangle := size_triangle _ (@norm_is_norm vectors _).
Definition vector_norm_total := size_total _ (@norm_is_norm vectors _).

(** * Spaces and entries *)

Lemma space_integer d x : in_space x d -> integer d.
Proof. now intros [[Id _] _]. Qed.

Lemma space_positive d x : in_space x d -> 1 <= d.
Proof. now intros [[_ Hd] _]. Qed.

Lemma space_plus d (x y : vector) : in_space x d -> in_space y d -> in_space (plus x y) d.
Proof. intros [Hd Hx] [_ Hy]. split; auto. Qed.

Lemma space_minus d (x y : vector) : in_space x d -> in_space y d -> in_space (minus x y) d.
Proof. intros [Hd Hx] [_ Hy]. split; auto. Qed.

Lemma space_scale c d (x : vector) : in_space x d -> in_space (scale c x) d.
Proof. intros [Hd Hx]. split; auto. Qed.

Lemma space_total a b d (f : R -> vector) : integer d -> 1 <= d -> integer a -> integer b ->
  (forall k, integer k -> a <= k -> k <= b -> in_space (f k) d) -> in_space (total f a b) d.
Proof.
  intros Id Hd Ia Ib Each. split; [easy |]. intros i Hi. unfold total. rewrite added_coordinate.
  apply Sum_zero. intros k Hk. now apply (at_each_index a b _ Ia Ib Each k Hk).
Qed.

Lemma space_vector_of d h : integer d -> 1 <= d -> in_space (vector_of h d) d.
Proof. intros Id Hd. split; [easy | apply (fits_truncated _ (fun i => h (1 + INR i)))]. Qed.

Lemma entry_vector_of d h i : integer d -> integer i -> 1 <= i -> i <= d -> entry (vector_of h d) i = h i.
Proof.
  intros Id Ii Hi Le. rewrite (index_place i Ii Hi) at 2.
  now apply (truncated_below _ (fun i => h (1 + INR i))), place_lt.
Qed.

Lemma entry_zero i : entry zero_vector i = 0.
Proof. easy. Qed.

Lemma entry_plus i (x y : vector) : entry (plus x y) i = entry x i + entry y i.
Proof. unfold entry. now rewrite plus_coordinates. Qed.

Lemma entry_minus i (x y : vector) : entry (minus x y) i = entry x i - entry y i.
Proof. unfold entry. now rewrite minus_coordinates. Qed.

Lemma entry_scale c i (x : vector) : entry (scale c x) i = c * entry x i.
Proof. unfold entry. now rewrite scale_coordinates. Qed.

Lemma entry_total a b (f : R -> vector) i : entry (total f a b) i = sum (fun k => entry (f k) i) a b.
Proof. unfold entry, total. now rewrite added_coordinate, sum_as_Sum. Qed.

Lemma inner_coordinates d (x y : vector) :
  in_space x d -> inner x y = sum (fun k => entry x k * entry y k) 1 d.
Proof.
  intros [_ Hx]. rewrite (inner_at _ x y Hx). symmetry. apply (sum_over_places (fun i => x i * y i)).
Qed.

(** * The sum of the absolute values *)

Lemma norm_1_at n (x : vector) : fits n x -> norm_1 x = Sum n (fun i => Rabs (x i)).
Proof. intros Hx. apply Sum_all_at. intros i Hi. rewrite Hx by easy. apply Rabs_R0. Qed.

Lemma norm_1_coordinates d x : in_space x d -> norm_1 x = sum (fun k => Rabs (entry x k)) 1 d.
Proof.
  intros [_ Hx]. rewrite (norm_1_at _ x Hx). symmetry. apply (sum_over_places (fun i => Rabs (x i))).
Qed.

Lemma norm_1_is_norm : is_norm norm_1.
Proof.
  split.
  - intros x. destruct (vector_ends x) as [n Hx]. rewrite (norm_1_at n) by easy. now apply Sum_nonnegative.
  - intros c x. destruct (vector_ends x) as [n Hx]. rewrite !(norm_1_at n), scale_coordinates by auto.
    merge_sums. apply Sum_le. intros i _. right. apply Rabs_mult.
  - intros x y. destruct (common_size [x; y]) as (n & Hx & Hy & _).
    rewrite !(norm_1_at n), plus_coordinates by auto. merge_sums. apply Sum_le. intros i _. apply Rabs_triang.
Qed.

Definition norm_1_nonnegative := size_nonnegative _ norm_1_is_norm.
Definition norm_1_scale := size_scale _ norm_1_is_norm.
Definition norm_1_triangle := size_triangle _ norm_1_is_norm.
Definition norm_1_total := size_total _ norm_1_is_norm.

(** * The largest absolute value *)

Lemma coordinate_le_norm_inf (x : vector) i : Rabs (x i) <= norm_inf x.
Proof.
  apply (supremum_above everything (fun i => Rabs (x i)) (norm x)); [| easy]. intros.
  apply coordinate_le_norm.
Qed.

Lemma norm_inf_below (x : vector) c : (forall i, Rabs (x i) <= c) -> norm_inf x <= c.
Proof. intros Le. now apply supremum_below with O. Qed.

Lemma norm_inf_is_norm : is_norm norm_inf.
Proof.
  split.
  - intros x. apply (Rle_trans _ _ _ (Rabs_pos _) (coordinate_le_norm_inf x O)).
  - intros c x. apply norm_inf_below. intros i. rewrite scale_coordinates, Rabs_mult.
    apply Rmult_le_compat_l; auto using coordinate_le_norm_inf.
  - intros x y. apply norm_inf_below. intros i. rewrite plus_coordinates.
    eapply Rle_trans; [apply Rabs_triang | apply Rplus_le_compat; apply coordinate_le_norm_inf].
Qed.

Definition norm_inf_nonnegative := size_nonnegative _ norm_inf_is_norm.
Definition norm_inf_scale := size_scale _ norm_inf_is_norm.
Definition norm_inf_triangle := size_triangle _ norm_inf_is_norm.
Definition norm_inf_total := size_total _ norm_inf_is_norm.

Lemma entry_le_norm_inf i x : Rabs (entry x i) <= norm_inf x.
Proof. apply coordinate_le_norm_inf. Qed.

Lemma norm_inf_le c d x : in_space x d ->
  (forall i, integer i -> 1 <= i -> i <= d -> Rabs (entry x i) <= c) -> norm_inf x <= c.
Proof.
  intros [[Id Hd] Hx] Each. apply norm_inf_below. intros k. destruct (lt_dec k (natural d)) as [Hk | Hk].
  - apply natural_lt in Hk; auto. pose proof (pos_INR k). rewrite <- (place_from_one k).
    apply Each; auto; lra.
  - rewrite Hx, Rabs_R0 by lia. apply (Rle_trans _ _ _ (Rabs_pos (entry x 1))), Each; auto; lra.
Qed.

(** * Comparisons *)

Lemma holder_1_inf (x y : vector) : Rabs (inner x y) <= norm_1 x * norm_inf y.
Proof.
  destruct (vector_ends x) as [n Hx]. rewrite (inner_at n), (norm_1_at n), <- Sum_scale_right by easy.
  apply Sum_abs_le. intros i _. rewrite Rabs_mult. apply Rmult_le_compat_l; auto using coordinate_le_norm_inf.
Qed.

Lemma norm_inf_le_norm (x : vector) : norm_inf x <= norm x.
Proof. apply norm_inf_below, coordinate_le_norm. Qed.

Lemma norm_by_sizes n (x : vector) : fits n x -> norm x = sqrt (Sum n (fun i => Rabs (x i) * Rabs (x i))).
Proof. intros Hx. rewrite (norm_at n) by easy. f_equal. apply Sum_ext. intros i _. apply Rsqr_abs. Qed.

Lemma norm_le_norm_1 (x : vector) : norm x <= norm_1 x.
Proof.
  destruct (vector_ends x) as [n Hx]. rewrite (norm_by_sizes n), (norm_1_at n) by easy. now apply root_sum_le.
Qed.

Lemma Sum_le_root n f : Sum n f <= sqrt (INR n) * sqrt (Sum n (fun i => f i * f i)).
Proof.
  generalize (inner_le (truncated n (fun _ => 1)) (truncated n f)).
  rewrite (inner_at n), !(norm_at n) by apply fits_truncated.
  rewrite <- (Rmult_1_r (INR n)), <- Sum_const. intros Le.
  eapply Rle_trans; [| eapply Rle_trans; [apply Le |]]; right; [| do 2 f_equal];
    apply Sum_ext; intros i Hi; rewrite !truncated_below by easy; ring.
Qed.

Lemma norm_1_le_norm d (x : vector) : in_space x d -> norm_1 x <= sqrt d * norm x.
Proof.
  intros [Hd Hx]. rewrite (norm_by_sizes _ x Hx), (norm_1_at _ x Hx).
  rewrite <- (dimension_natural d Hd) at 2.
  apply Sum_le_root.
Qed.

Lemma norm_le_norm_inf d (x : vector) : in_space x d -> norm x <= sqrt d * norm_inf x.
Proof.
  intros [Hd Hx]. rewrite (norm_at _ x Hx). rewrite <- (dimension_natural d Hd) at 2.
  apply root_sum_bounded; [apply norm_inf_nonnegative | apply coordinate_le_norm_inf].
Qed.
